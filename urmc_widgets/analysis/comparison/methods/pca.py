"""The first principal component: the line with the least squared distance to the objects."""

import numpy as np

from ....engine.array_types import FloatArray


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's projection onto the first component of the standardised attributes."""
    standardized = (scaled - scaled.mean(axis=0)) / scaled.std(axis=0)
    loadings = np.linalg.eigh(standardized.T @ standardized).eigenvectors[:, -1]
    # An eigenvector's sign is arbitrary: choose the one for which higher attribute values are
    # better.
    projections: FloatArray = standardized @ (loadings if loadings.sum() >= 0 else -loadings)
    return projections
