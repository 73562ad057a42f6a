"""PageRank (Brin and Page): an object links to another once per attribute in which it is worse.

The n² links are never materialised. For one attribute, an object's incoming links are from all
objects with lower values, so the rank that it receives is a cumulative sum.
"""

import numpy as np

from ....engine.array_types import FloatArray

DAMPING_FACTOR = 0.85
# Each iteration multiplies the error by at most DAMPING_FACTOR, so this many leave only rounding
# error.
_MAX_ITERATIONS = 200
_CONVERGENCE_TOLERANCE = 1e-11


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's PageRank, scaled so that the mean is 1."""
    n = len(scaled)
    orders = np.argsort(scaled.T, axis=1)
    sorted_values = np.take_along_axis(scaled.T, orders, axis=1)
    lower_counts, lower_or_equal_counts = (
        np.array(
            [np.searchsorted(*pair, side) for pair in zip(sorted_values, scaled.T, strict=True)]
        )
        for side in ("left", "right")
    )
    out_degrees = (n - lower_or_equal_counts).sum(axis=0)
    rank, cumulative = np.ones(n), np.zeros(n + 1)
    for _ in range(_MAX_ITERATIONS):
        rank_per_link = rank / np.maximum(out_degrees, 1)
        # An object with no outgoing links distributes its rank equally over all objects.
        received = np.full(n, rank[out_degrees == 0].sum() / n)
        for order, lower_count in zip(orders, lower_counts, strict=True):
            np.cumsum(rank_per_link[order], out=cumulative[1:])
            received += cumulative[lower_count]
        rank, previous_rank = 1 - DAMPING_FACTOR + DAMPING_FACTOR * received, rank
        if np.abs(rank - previous_rank).mean() < _CONVERGENCE_TOLERANCE:
            break
    return rank
