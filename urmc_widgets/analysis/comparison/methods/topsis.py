"""TOPSIS with equal weights: relative closeness to the best corner of the unit cube."""

import numpy as np

from ....engine.array_types import FloatArray


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's distance to the worst corner over the sum of its distances to both."""
    distance_to_worst = np.linalg.norm(scaled, axis=1)
    distance_to_best = np.linalg.norm(1 - scaled, axis=1)
    closeness: FloatArray = distance_to_worst / (distance_to_worst + distance_to_best)
    return closeness
