"""Compute ranks with one sort, by packing each score's index into its low bits."""

import numpy as np

from ..array_types import FloatArray, IntArray


def compute_integer_ranks(scores: FloatArray, tolerance: float) -> IntArray:
    """Return the ranks of `scoring.rank_scores` as integers, with 0 where the score is NaN."""
    is_present = scores == scores
    if not is_present.all() or not is_present.any():
        ranks, indices = np.zeros(len(scores), dtype=np.intp), np.flatnonzero(is_present)
        if len(indices):
            ranks[indices] = compute_integer_ranks(scores[indices], tolerance)
        return ranks
    sorted_ranks = np.arange(len(scores))
    order, uncertain = _argsort_approximately(scores, sorted_ranks, tolerance)
    # Only scores that are close to an adjacent one can be out of order or tied.
    descending_scores = scores[order[uncertain]]
    if (descending_scores[1:] > descending_scores[:-1]).any():
        exact_order = np.argsort(-descending_scores)
        order[uncertain], descending_scores = (
            order[uncertain[exact_order]],
            descending_scores[exact_order],
        )
    tie_starts = uncertain.copy()
    with np.errstate(over="ignore", invalid="ignore"):
        tie_starts[1:] *= descending_scores[:-1] - descending_scores[1:] > tolerance
    sorted_ranks[uncertain] = np.maximum.accumulate(tie_starts)
    sorted_ranks += 1
    ranks = np.empty_like(sorted_ranks)
    ranks[order] = sorted_ranks
    return ranks


def _argsort_approximately(
    scores: FloatArray, indices: IntArray, tolerance: float
) -> tuple[IntArray, IntArray]:
    """Return `indices` by approximately descending score, and where that order is uncertain.

    The second array indexes into the first. `sort` is several times faster than `argsort`, so each
    score's low bits are replaced by its index before sorting.
    """
    keys = np.clip(scores, -1e307, 1e307)
    np.negative(keys, out=keys)
    bits, mask = keys.view(np.int64), (1 << len(keys).bit_length()) - 1
    bits &= ~mask
    bits |= indices
    keys.sort()
    max_error = 4 * mask * np.spacing(max(abs(keys[0]), abs(keys[-1])))
    is_close = np.zeros(len(keys) + 1, dtype=bool)
    np.less_equal(np.diff(keys), tolerance + max_error, out=is_close[1:-1])
    bits &= mask
    return bits.astype(np.intp, copy=False), np.flatnonzero(is_close[1:] | is_close[:-1])
