"""Trials that permute the order of a ranking's columns."""

from itertools import permutations
from math import factorial

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray, IntArray
from ...ranking.ranking import Ranking
from ..agreement import MIN_SIMILAR_CORRELATION
from ..arguments import ProgressCallback, get_rank_array, scale_progress
from .batch_weights import (
    compute_batch_ranks,
    compute_batch_weights,
    is_reversed,
    iter_rank_batches,
)
from .metrics import compute_trial_metrics
from .resampling import iter_batches
from .results import OUTCOME_LABELS

# With up to this many attributes, all permutations are evaluated: 7! = 5,040.
MAX_EXHAUSTIVE_ATTRIBUTES = 7


def generate_column_orders(
    attribute_count: int, sample_size: int, rng: np.random.Generator
) -> IntArray:
    """Return all permutations if there are few, or else `sample_size` random ones."""
    if attribute_count <= MAX_EXHAUSTIVE_ATTRIBUTES or factorial(attribute_count) <= sample_size:
        return np.array(list(permutations(range(attribute_count))))
    return rng.permuted(np.tile(np.arange(attribute_count), (sample_size, 1)), axis=1)


def run_column_orders(
    ranking: Ranking, orders: IntArray, top: int, on_progress: ProgressCallback
) -> tuple[pd.DataFrame, FloatArray, int]:
    """Return a table of `orders`, their trial metrics, and how many were flipped for the metrics.

    With no `best=` or direction, the first column alone determines the ranking's orientation. The
    metrics are therefore computed after flipping reversed rankings, and the table records which
    were reversed.
    """
    baseline_ranks = get_rank_array(ranking)
    is_ranked = ~np.isnan(baseline_ranks)
    distinct_weights, weight_indices = _compute_distinct_weights(
        ranking, orders, scale_progress(on_progress, 0, 0.3)
    )
    is_oriented = np.bool_(ranking.fitted.orientation or ranking.fitted.directions.any())
    is_flipped = is_reversed(ranking, distinct_weights) & ~is_oriented
    metrics, (agreement, is_same, leader_indices) = np.empty((2, 3, len(distinct_weights)))
    for batch in iter_rank_batches(len(distinct_weights), len(baseline_ranks)):
        ranks = compute_batch_ranks(ranking, distinct_weights[batch], is_ranked)
        is_same[batch], leader_indices[batch] = (
            (ranks == baseline_ranks[is_ranked]).all(axis=1),
            ranks.argmin(axis=1),
        )
        ranks[is_flipped[batch]] = compute_batch_ranks(
            ranking, -distinct_weights[batch][is_flipped[batch]], is_ranked
        )
        metrics[:, batch] = compute_trial_metrics(baseline_ranks[is_ranked], ranks, top)
        agreement[batch] = np.where(is_flipped[batch], -1, 1) * metrics[0, batch]
        on_progress(0.3 + 0.7 * batch.stop / len(distinct_weights))
    outcome = np.select(
        [is_same > 0, agreement >= MIN_SIMILAR_CORRELATION, agreement <= -MIN_SIMILAR_CORRELATION],
        [0, 1, 2],
        3,
    )
    names = np.array(ranking.weights.index, dtype=object)
    leader_rows = np.flatnonzero(is_ranked)[leader_indices.astype(np.intp)][weight_indices]
    table = {
        "order": list(map(tuple, names[orders].tolist())),
        "agreement": agreement[weight_indices],
        "outcome": pd.Categorical.from_codes(
            outcome[weight_indices], pd.Index(list(OUTCOME_LABELS))
        ),
        "first": ranking.labels[leader_rows].tolist(),
    }
    return pd.DataFrame(table), metrics[:, weight_indices], int(is_flipped[weight_indices].sum())


def _compute_distinct_weights(
    ranking: Ranking, orders: IntArray, on_progress: ProgressCallback
) -> tuple[FloatArray, IntArray]:
    """Return the distinct weight vectors, and each order's index into them.

    Many orders give the same weights up to rounding error, and so need ranking only once.
    """
    (k, m), weights = orders.shape, np.empty(orders.shape)
    for batch in iter_batches(k, m * m):
        correlations = np.broadcast_to(
            ranking.fitted.correlations, (batch.stop - batch.start, m, m)
        )
        weights[batch] = compute_batch_weights(ranking, correlations, orders[batch])
        on_progress(batch.stop / k)
    keys = [row.tobytes() for row in weights.round(11) + 0.0]
    weight_indices = pd.factorize(np.array(keys, dtype=object))[0]
    return weights[np.unique(weight_indices, return_index=True)[1]], weight_indices
