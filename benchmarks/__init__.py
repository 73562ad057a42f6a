"""Benchmarks of the package and its alternatives: `python -m benchmarks [topic ...]`."""
