"""Agreement between two rankings of the same objects. Ranks start at 1; ties get the lowest."""

import numpy as np

from ..engine.array_types import FloatArray, IntArray
from ..engine.scoring import rank_scores

# Two rankings count as similar if their rank correlation is at least this value.
MIN_SIMILAR_CORRELATION = 0.95


def rerank_shared_objects(first: FloatArray, second: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Recompute both rank arrays over only the objects that are ranked in both."""
    is_unranked = np.isnan(first + second)
    if not is_unranked.any():
        return first, second
    return (
        rank_scores(np.where(is_unranked, np.nan, -first), 0),
        rank_scores(np.where(is_unranked, np.nan, -second), 0),
    )


def correlate_ranks(ranks: FloatArray, other_ranks: FloatArray) -> FloatArray:
    """Return Spearman's r of (n,) `ranks` with each of (k, n) `other_ranks`; 0 if all are tied."""
    centred, centred_others = _center_ranks(ranks[None])[0], _center_ranks(other_ranks)
    norms = np.sqrt((centred @ centred) * np.einsum("kn,kn->k", centred_others, centred_others))
    return np.asarray((centred_others @ centred / np.where(norms > 0, norms, 1)).clip(-1, 1))


def _center_ranks(ranks: FloatArray) -> FloatArray:
    """Return `ranks` minus their mean, after giving tied objects their average rank."""
    k, n = ranks.shape
    if (ranks.sum(axis=1) == n * (n + 1) / 2).all():
        return np.asarray(ranks - (n + 1) / 2)
    bin_indices = ranks.astype(np.intp) + n * np.arange(k)[:, None]
    return np.asarray(ranks + (np.bincount(bin_indices.ravel())[bin_indices] - n) / 2 - 1)


def compute_kendall_tau(first: FloatArray, second: FloatArray) -> float:
    """Return Kendall's tau-b, or NaN if all ranks in `first` or in `second` are tied."""
    n = len(first)
    a, b = first.astype(np.intp), second.astype(np.intp)
    sorted_keys = np.sort(a * (n + 1) + b)
    pair_count = n * (n - 1) // 2
    untied_a, untied_b = pair_count - _count_tied_pairs(a), pair_count - _count_tied_pairs(b)
    if not (untied_a and untied_b):
        return np.nan
    untied = untied_a + untied_b - pair_count + _count_tied_pairs(sorted_keys)
    return float(
        (untied - 2 * _count_inversions(sorted_keys % (n + 1)))
        / np.sqrt(float(untied_a * untied_b))
    )


def _count_tied_pairs(values: IntArray) -> int:
    tie_sizes = np.unique(values, return_counts=True)[1]
    return int((tie_sizes * (tie_sizes - 1) // 2).sum())


def _count_inversions(values: IntArray) -> int:
    """Count the inversions in `values` with a merge sort that is vectorised over each level."""
    indices, value_bound = np.arange(len(values)), int(values.max()) + 1
    total, width = 0, 1
    while width < len(values):
        block_offsets = indices // (2 * width) * value_bound
        order = np.argsort(block_offsets + values, kind="stable")
        # In a merge, a value's index decreases by 1 for each greater value that preceded it.
        total += int((order - indices).clip(min=0).sum())
        values, width = values[order], 2 * width
    return total


def compute_top_overlap(ranks: FloatArray, other_ranks: FloatArray, top: int) -> FloatArray:
    """Return the fraction of the `top` best objects that each of (k, n) `other_ranks` retains."""
    membership = compute_top_membership(ranks[None], top)[0]
    top_indices = np.flatnonzero(membership)
    overlap = (
        np.minimum(
            membership[top_indices], compute_top_membership(other_ranks, top)[:, top_indices]
        ).sum(axis=1)
        / membership.sum()
    )
    return np.asarray(overlap.round(12))


def compute_top_membership(ranks: FloatArray, top: int) -> FloatArray:
    """Return each object's membership of the `top` best. Ties at the cutoff get equal fractions.

    >>> compute_top_membership(np.array([[1.0, 2, 2, 4]]), 2)
    array([[1. , 0.5, 0.5, 0. ]])
    """
    membership, flat_indices = np.zeros(ranks.shape), np.flatnonzero(ranks <= top)
    top_ranks = ranks.take(flat_indices)
    tie_groups = flat_indices // ranks.shape[1] * (top + 1) + top_ranks.astype(np.intp)
    membership.put(
        flat_indices, np.minimum(1, (top + 1 - top_ranks) / np.bincount(tie_groups)[tie_groups])
    )
    return membership
