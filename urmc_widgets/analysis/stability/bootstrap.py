"""Bootstrap resampling of a ranking's objects, and the resulting rank intervals."""

from dataclasses import dataclass

import numpy as np

from ...engine.array_types import FloatArray
from ...ranking.ranking import Ranking
from ..agreement import compute_top_membership
from ..arguments import ProgressCallback, get_rank_array
from .batch_weights import compute_batch_ranks, compute_batch_weights, iter_rank_batches
from .metrics import compute_trial_metrics
from .resampling import create_correlator, draw_resample_counts, iter_batches

# The maximum number of ranks buffered before all but the two tails are discarded.
_MAX_BUFFERED_RANKS = 8_000_000


@dataclass(frozen=True, eq=False)
class BootstrapResult:
    """Each ranked object's statistics over the resamples, and each resample's trial metrics."""

    low: FloatArray
    high: FloatArray
    first_fraction: FloatArray
    top_fraction: FloatArray
    metrics: FloatArray


def compute_resampled_weights(
    ranking: Ranking, resample_count: int, rng: np.random.Generator, on_progress: ProgressCallback
) -> FloatArray:
    """Return the weights of bootstrap resamples of the preprocessed objects used for fitting."""
    block = ranking.treated.copy_objects()
    if ranking.options.missing == "drop":
        block = block[:, ~np.isnan(block).any(axis=0)]
    m, n = block.shape
    correlator = create_correlator(np.ascontiguousarray(block), ranking.options.correlation)
    weights = np.empty((resample_count, m))
    for batch in iter_batches(resample_count, correlator.cells_per_resample):
        counts = draw_resample_counts(rng, batch.stop - batch.start, n)
        weights[batch] = compute_batch_weights(ranking, correlator(counts))
        on_progress(batch.stop / resample_count)
    return weights


def compute_tail_length(resample_count: int, level: float) -> int:
    """Return the 1-based index of an interval's bound from either end of the sorted resamples."""
    return int(round((resample_count - 1) * (1 - level) / 2, 9)) + 1


def summarize_resampled_ranks(
    ranking: Ranking, weights: FloatArray, level: float, top: int, on_progress: ProgressCallback
) -> BootstrapResult:
    """Rescore the original objects under each resample's weights.

    Only each object's `tail_length` best and worst ranks are stored, since an interval needs no
    more.
    """
    baseline_ranks = get_rank_array(ranking)
    is_ranked = ~np.isnan(baseline_ranks)
    k, n, tail_length = len(weights), int(is_ranked.sum()), compute_tail_length(len(weights), level)
    # Each row holds an object's two tails, followed by the ranks added since the last compaction.
    buffer = np.empty(
        (n, min(k, 2 * tail_length + max(2 * tail_length, _MAX_BUFFERED_RANKS // n))), np.int32
    )
    filled_count, first_counts, top_counts, metrics = 0, np.zeros(n), np.zeros(n), np.empty((3, k))
    for batch in iter_rank_batches(k, len(baseline_ranks)):
        ranks = compute_batch_ranks(ranking, weights[batch], is_ranked)
        first_counts += compute_top_membership(ranks, 1).sum(axis=0)
        top_counts += compute_top_membership(ranks, top).sum(axis=0)
        metrics[:, batch] = compute_trial_metrics(baseline_ranks[is_ranked], ranks, top)
        if filled_count + len(ranks) > buffer.shape[1]:
            buffer[:, :filled_count].sort(axis=1)
            buffer[:, tail_length : 2 * tail_length] = buffer[
                :, filled_count - tail_length : filled_count
            ]
            filled_count = 2 * tail_length
        buffer[:, filled_count : filled_count + len(ranks)] = ranks.T
        filled_count += len(ranks)
        on_progress(batch.stop / k)
    buffer[:, :filled_count].sort(axis=1)
    low, high = (
        buffer[:, tail_length - 1].astype(float),
        buffer[:, filled_count - tail_length].astype(float),
    )
    return BootstrapResult(low, high, first_counts / k, top_counts / k, metrics)
