"""Orient the weights to agree with the user's directions. This is an extension to the paper.

A direction is +1 where higher is better, -1 where lower is better, and 0 where it is unspecified.
"""

import numpy as np
from numpy.typing import ArrayLike

from .array_types import BoolArray, FloatArray, IntArray
from .magnetism import WEIGHT_TOLERANCE, is_negative
from .option_types import OthersOption


def is_opposed(weights: ArrayLike, directions: ArrayLike) -> BoolArray:
    """Return whether the dot product of `weights` and `directions` is negative."""
    products = np.asarray(weights, dtype=float) * np.asarray(directions)
    return is_negative(products.sum(axis=-1))


def compute_orientation(
    best_score: ArrayLike, scores: FloatArray, tolerance: ArrayLike
) -> IntArray:
    """Return -1 if `best_score` is below the median of `scores`, and otherwise +1.

    If it equals the median within `tolerance`, as when most objects tie, the mean decides. `scores`
    has shape (n,), or (k, n) for a batch.

    Examples
    --------
    >>> compute_orientation([1, 9], np.array([[1, 5, 9], [1, 5, 9]]), 0).tolist()
    [-1, 1]
    """
    best_score, tolerance = np.asarray(best_score), np.asarray(tolerance)
    margin = best_score - np.median(scores, axis=-1)
    margin = np.where(np.abs(margin) <= tolerance, best_score - scores.mean(axis=-1), margin)
    return np.asarray(np.where(margin < -tolerance, -1, 1))


def orient_weights(weights: ArrayLike, directions: ArrayLike, others: OthersOption) -> FloatArray:
    """Return (m,) weights, or a batch of them, with the signs that `directions` specifies.

    Magnitudes are unchanged. `others` sets the signs of the weights whose direction is 0: "keep"
    leaves them, "higher" makes them positive, and "follow" negates them if `is_opposed` is true.

    Examples
    --------
    >>> for others in ("keep", "follow", "higher"):
    ...     print(orient_weights([2.0, -1.0, 0.5], [-1, 0, 0], others))
    [-2.  -1.   0.5]
    [-2.   1.  -0.5]
    [-2.   1.   0.5]
    """
    weights, directions = np.asarray(weights, dtype=float), np.asarray(directions, dtype=float)
    magnitudes, default_weights = np.abs(weights), weights
    if others == "higher":
        default_weights = magnitudes
    elif others == "follow":
        default_weights = np.where(is_opposed(weights, directions)[..., None], -weights, weights)
    oriented = np.where(directions == 0, default_weights, directions * magnitudes)
    return np.where(magnitudes <= WEIGHT_TOLERANCE, 0.0, oriented)
