"""Equation 2: a score is a weighted sum of normalised values, and the highest ranks first."""

import numpy as np
from numpy.typing import ArrayLike

from .array_types import FloatArray
from .normalize import Scale
from .optimized.moments import MAX_SAFE_MAGNITUDE
from .optimized.sorting import compute_integer_ranks

# Normalised values are at most 100, so this is about 50 rounding errors of the maximum score.
RELATIVE_TIE_TOLERANCE = 1e-12


def compute_scores(block: FloatArray, scale: Scale, weights: FloatArray) -> FloatArray:
    """Return a block's scores for `weights` of shape (m,) or (k, m). A missing value gives NaN."""
    if (
        scale.zero.any()
        or scale.span.min() < 1 / MAX_SAFE_MAGNITUDE
        or scale.span.max() > MAX_SAFE_MAGNITUDE
    ):
        block = scale.normalize(block)
    else:
        # Equation 1, applied to the m weights instead of the m * n values.
        weights = weights / scale.span * 100
    if weights.ndim > 1:
        return np.asarray(weights @ block)
    # BLAS rounds an object's sum differently depending on its index in the block. einsum does not,
    # if there are at least two objects, so identical objects get identical scores.
    object_count = block.shape[1]
    padded = np.repeat(block, 2, axis=1) if object_count == 1 else block
    return np.asarray(np.einsum("j,ji->i", weights, padded)[:object_count])


def compute_influence(weights: FloatArray, standard_deviations: FloatArray) -> FloatArray:
    """Return each attribute's fraction of the spread in scores, or zeros if there is no spread.

    `standard_deviations` are those of the normalised values. An attribute that varies little has
    little influence, even with a large weight.

    Examples
    --------
    >>> compute_influence(np.array([2.0, -1.0]), np.array([5.0, 30.0]))
    array([0.25, 0.75])
    """
    spreads = np.abs(weights) * standard_deviations
    return np.asarray(spreads / (spreads.sum() or 1))


def compute_tie_tolerance(weights: ArrayLike) -> float:
    """Return the maximum difference between two scores that is attributed to rounding error."""
    return RELATIVE_TIE_TOLERANCE * float(np.abs(np.asarray(weights)).sum())


def rank_scores(scores: ArrayLike, tolerance: float) -> FloatArray:
    """Return ranks from 1, or NaN where the score is NaN.

    In descending order, a score within `tolerance` of the one before it shares its rank.

    Examples
    --------
    >>> rank_scores([5, 9, float("nan"), 5, 1], 0.0)
    array([ 2.,  1., nan,  2.,  4.])
    """
    ranks = compute_integer_ranks(np.asarray(scores, dtype=float), tolerance)
    return np.where(ranks > 0, ranks, np.nan)
