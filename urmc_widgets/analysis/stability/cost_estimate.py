"""Time estimates and size limits for the stability trials."""

from math import factorial

import numpy as np

from ...errors import InputError, Remedy
from ...ranking.ranking import Ranking
from .column_permutations import MAX_EXHAUSTIVE_ATTRIBUTES

MAX_ATTRIBUTES = 300
MAX_TRIALS = 100_000
# Limits on objects × resamples, and on that × attributes². Each corresponds to a few minutes.
MAX_RANKS = 10**9
MAX_PRODUCTS = 2 * 10**12
# The limit on ranks stored for the intervals, at four bytes each.
MAX_STORED_RANKS = 110_000_000


def check_size(ranking: Ranking, resample_count: int, order_count: int, level: float) -> None:
    """Raise `InputError` if the trials would take more than a few minutes or too much memory."""
    attribute_count, object_count = ranking.treated.shape
    if attribute_count > MAX_ATTRIBUTES:
        raise InputError(
            f"The trials take up to {MAX_ATTRIBUTES} attributes, and the ranking has "
            f"{attribute_count:,}. Rank on fewer."
        )
    time_limit = min(
        MAX_TRIALS, MAX_RANKS // object_count, MAX_PRODUCTS // (object_count * attribute_count**2)
    )
    time_limit = min(time_limit, MAX_RANKS // attribute_count**2)
    memory_limit = int((MAX_STORED_RANKS / object_count - 4) / (2 * (1 - level)))
    if resample_count > (max_resamples := min(time_limit, memory_limit)):
        remedy = Remedy(
            f"Draw {max_resamples:,}", resamples=max_resamples, orders=min(order_count, time_limit)
        )
        raise InputError(
            f"{resample_count:,} resamples of {object_count:,} objects by {attribute_count} "
            f"attributes exceed the limit of {max_resamples:,}. Draw fewer, or rank a sample of "
            "the rows.",
            *[remedy] * (max_resamples >= 20),
        )
    if order_count > time_limit:
        raise InputError(
            f"{order_count:,} orders of the columns exceed the limit of {time_limit:,} for a table "
            "of this size.",
            Remedy(f"Try {time_limit:,}", orders=time_limit),
        )


def estimate_stage_seconds(ranking: Ranking, resample_count: int, order_count: int) -> list[float]:
    """Estimate each stage's duration on a laptop, to within a factor of about 3.

    The stages are: correlating the resamples, ranking them, method variants, column orders and
    leave-one-out trials.
    """
    (m, n), moments = ranking.treated.shape, ranking.fitted.moments
    incomplete_count = int((moments.present_counts < n).sum())
    order_count = factorial(m) if m <= MAX_EXHAUSTIVE_ATTRIBUTES else order_count
    sweep_cost, sort_cost = 25 * m * m, n * (50 + m / 4)
    correlation_cost = n * (10 + m * m * (0.4 if incomplete_count else 0.1))
    # With missing values, Spearman's correlation re-ranks the values for each pair of attributes.
    rank_cost = n * m * (1 + incomplete_count) * 10
    if ranking.options.correlation == "spearman":
        correlation_cost += rank_cost
    nanoseconds = [
        resample_count * (correlation_cost + sweep_cost),
        resample_count * sort_cost,
        (60 if incomplete_count else 20) * (3 * sort_cost + 5 * n * m + 3e5)
        + 1e6 * m
        + 2 * rank_cost,
        order_count * (sweep_cost + sort_cost),
        m * (sweep_cost + 3 * sort_cost + 3e5 + (10 * n * m if incomplete_count else 0)),
    ]
    return [duration / 1e9 for duration in nanoseconds]


def compute_progress_boundaries(
    ranking: Ranking, resample_count: int, order_count: int
) -> list[float]:
    """Return the progress fraction at the start of each stage, and at the end of the last."""
    cumulative = np.cumsum([0, *estimate_stage_seconds(ranking, resample_count, order_count)])
    return [float(fraction) for fraction in 0.99 * cumulative / cumulative[-1]]
