"""Equal weights: the baseline for the other weighting methods."""

from ....engine.array_types import FloatArray


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return the mean of each row."""
    means: FloatArray = scaled.mean(axis=1)
    return means
