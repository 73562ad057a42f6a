"""The ranking methods that URMC is compared with.

Each method's module has `compute_scores(scaled)`. It takes complete rows, scaled by
`scaling.scale_to_unit_interval`, and returns a score for each row, higher being better. `registry`
maps names to methods.
"""
