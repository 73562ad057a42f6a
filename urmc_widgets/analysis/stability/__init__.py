"""Sensitivity of a ranking to resampled objects, changed columns and method variants."""
