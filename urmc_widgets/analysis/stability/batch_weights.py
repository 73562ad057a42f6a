"""Weights and ranks for a batch of correlation matrices, under one ranking's options."""

from collections.abc import Iterator

import numpy as np

from ...engine.array_types import BoolArray, FloatArray, IntArray
from ...engine.correlation import order_by_strength
from ...engine.directions import orient_weights
from ...engine.magnetism import compute_weights, is_negative
from ...engine.scoring import RELATIVE_TIE_TOLERANCE, compute_tie_tolerance, rank_scores
from ...ranking.fitting import FitResult
from ...ranking.orientation import find_orientation
from ...ranking.ranking import Ranking, compute_trial_scores
from .resampling import iter_batches

# With more objects than this, sorting a batch in one call is no faster than sorting row by row.
_MAX_BATCH_SORT_OBJECTS = 1000
# The maximum number of ranks computed in one batch.
_MAX_BATCH_RANKS = 1_000_000


def compute_batch_weights(
    ranking: Ranking,
    correlations: FloatArray,
    orders: IntArray | None = None,
    fit_result: FitResult | None = None,
) -> FloatArray:
    """Return the weights that `rank` gives, with the ranking's options, to each correlation matrix.

    `orders` has the column order for each matrix. It is ignored if `order="strongest"`.
    `best=` is applied to the scores under `fit_result`, by default that of `ranking`.
    """
    fitted = ranking.fitted
    if ranking.options.order == "strongest":
        orders = order_by_strength(correlations, fitted.names)
    if orders is None:
        sweep_weights = compute_weights(correlations)
    else:
        batch_indices = np.arange(len(orders))[:, None]
        sweep_weights = np.empty(orders.shape)
        sweep_weights[batch_indices, orders] = compute_weights(
            correlations[batch_indices[:, None], orders[..., None], orders[:, None]]
        )
    if fitted.orientation:
        sweep_weights *= find_orientation(fit_result or ranking.run, sweep_weights)[:, None]
    if fitted.orientation or ranking.options.others:
        return orient_weights(sweep_weights, fitted.directions, fitted.others)
    # Where "keep" and "follow" differ, `rank` would raise a question. Use whichever result is
    # closer to the weights of `ranking`.
    keep_weights = orient_weights(sweep_weights, fitted.directions, "keep")
    follow_weights = orient_weights(sweep_weights, fitted.directions, "follow")
    return np.where(
        ((follow_weights - keep_weights) @ fitted.weights > 0)[:, None],
        follow_weights,
        keep_weights,
    )


def is_reversed(ranking: Ranking, weights: FloatArray) -> BoolArray:
    """Return whether each row of `weights` has a negative dot product with `ranking.weights`."""
    return is_negative(weights @ ranking.fitted.weights)


def compute_batch_ranks(ranking: Ranking, weights: FloatArray, is_ranked: BoolArray) -> FloatArray:
    """Return the ranks among the `is_ranked` objects under each row of (k, m) `weights`."""
    scores = compute_trial_scores(ranking, weights)
    scores = scores if is_ranked.all() else scores.compress(is_ranked, axis=1)
    ranks, pending_rows = np.empty(scores.shape), np.arange(len(scores))
    if scores.shape[1] <= _MAX_BATCH_SORT_OBJECTS:
        # In rows with no near-tied scores, the ranks follow directly from the sort order.
        flat_indices = np.argsort(scores, axis=1)
        flat_indices += scores.shape[1] * pending_rows[:, None]
        ranks.reshape(-1)[flat_indices] = np.arange(scores.shape[1], 0.0, -1)
        min_differences = np.diff(scores.take(flat_indices), axis=1).min(axis=1)
        pending_rows = np.flatnonzero(
            min_differences <= 2 * RELATIVE_TIE_TOLERANCE * np.abs(weights).sum(axis=1)
        )
    for row in pending_rows:
        ranks[row] = rank_scores(scores[row], compute_tie_tolerance(weights[row]))
    return ranks


def iter_rank_batches(ranking_count: int, object_count: int) -> Iterator[slice]:
    """Split `ranking_count` rankings into slices that fit in the CPU cache where possible."""
    return iter_batches(
        ranking_count, object_count, min(_MAX_BATCH_RANKS, max(40_000, 50 * object_count))
    )
