"""Analyses of a ranking: explanation, stability, comparison with other methods, and movement."""
