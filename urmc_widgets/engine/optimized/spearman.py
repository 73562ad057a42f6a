"""Spearman's correlation: Pearson's r between ranks."""

import numpy as np

from ..array_types import BoolArray, FloatArray, IntArray
from ..correlation import MIN_SHARED_OBJECTS, correlate_sums
from .matrix import Matrix
from .moments import Moments, compute_moments
from .sorting import compute_integer_ranks


def compute_spearman(matrix: Matrix) -> FloatArray:
    """Return Spearman's correlation for every pair, over the objects that have both."""
    ranks = [
        compute_integer_ranks(column.astype(float, copy=False), 0.0) for column in matrix.values
    ]
    moments = compute_moments(Matrix([_compute_centered_ranks(column) for column in ranks]))
    squares = np.broadcast_to(moments.sum_of_squares, moments.sum_of_products.shape).copy()
    products, is_present = moments.sum_of_products.copy(), [column > 0 for column in ranks]
    for j, k in np.argwhere(find_pairs_to_rerank(moments)):
        shared_indices = np.flatnonzero(is_present[j] & is_present[k])
        x = _compute_centered_ranks(ranks[j][shared_indices])
        y = _compute_centered_ranks(ranks[k][shared_indices])
        squares[j, k], squares[k, j] = x @ x, y @ y
        products[j, k] = products[k, j] = x @ y
    return correlate_sums(moments.shared_count, squares, products)


def _compute_centered_ranks(ranks: IntArray) -> FloatArray:
    """Return the objects' ranks among themselves, centred on 0. Ties get their mean rank."""
    tie_counts = np.bincount(ranks)
    tie_counts[0] = 0  # Rank 0 denotes a missing value.
    cumulative_counts = np.cumsum(tie_counts)
    centered_ranks: FloatArray = cumulative_counts - (tie_counts + cumulative_counts[-1]) / 2
    centered_ranks[0] = np.nan
    return centered_ranks[ranks]


def find_pairs_to_rerank(moments: Moments) -> BoolArray:
    """Return the upper-triangular mask of pairs that must be reranked on their shared objects.

    These are the pairs in which one attribute has values for objects that the other lacks.
    """
    has_unshared = moments.shared_count < moments.present_counts[:, None]
    return np.triu((has_unshared | has_unshared.T) & (moments.shared_count >= MIN_SHARED_OBJECTS))
