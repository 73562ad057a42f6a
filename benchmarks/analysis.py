"""Every analysis at 1× and 10× its typical size, and `stability` against a pandas loop."""

import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

import urmc_widgets as urmc
from urmc_widgets.analysis.stability import bootstrap

from .timing import Result, create_time_result, format_duration, measure_min_time

RESAMPLE_COUNT = 1000
RELATED_METHODS = ("ulara", "pagerank", "spec", "mcfs", "two_phase")


def generate_skewed_table(
    object_count: int, attribute_count: int, missing_fraction: float = 0
) -> pd.DataFrame:
    """Return positive, skewed attributes that share one factor, some of them inversely."""
    rng = np.random.default_rng(0)
    common_factor = rng.normal(size=(object_count, 1)) * rng.uniform(-1, 1, attribute_count)
    values = np.exp(0.4 * (common_factor + rng.normal(size=common_factor.shape)))
    values[rng.random(values.shape) < missing_fraction] = np.nan
    return pd.DataFrame(values).add_prefix("a")


def compute_reference_weights(data: pd.DataFrame) -> np.ndarray:
    """Return the weights from pandas' correlations, applying the update rule pair by pair."""
    r, w = data.corr().to_numpy().tolist(), [0.0] * data.shape[1]
    for i, j in combinations(range(len(w)), 2):
        moves_up = (w[j] >= 0, w[i] >= 0) if r[i][j] >= 0 else (w[i] >= w[j], w[i] < w[j])
        w[i] += abs(r[i][j]) if moves_up[0] else -abs(r[i][j])
        w[j] += abs(r[i][j]) if moves_up[1] else -abs(r[i][j])
    return np.array(w)


def compute_intervals_with_pandas(data: pd.DataFrame) -> pd.DataFrame:
    """Return the rank intervals from a naive pandas loop over the same resamples as `stability`."""
    rng = np.random.default_rng(0).spawn(2)[0]
    normalized = data / data.max() * 100
    ranks = []
    for rows in rng.integers(len(data), size=(RESAMPLE_COUNT, len(data))):
        scores = normalized @ compute_reference_weights(data.iloc[rows])
        ranks.append(scores.rank(ascending=False, method="min"))
    resampled_ranks = pd.DataFrame(ranks)
    low = resampled_ranks.quantile(0.025, interpolation="lower")
    high = resampled_ranks.quantile(0.975, interpolation="higher")
    return pd.DataFrame({"low": low, "high": high})


def run_bootstrap_only(ranking: urmc.Ranking) -> None:
    """Run only the bootstrap stage of `stability`, which is what the pandas loop computes."""
    weights = bootstrap.compute_resampled_weights(
        ranking, RESAMPLE_COUNT, np.random.default_rng(0), float
    )
    bootstrap.summarize_resampled_ranks(ranking, weights, 0.95, 10, float)


def benchmark_analyses() -> Iterator[Result]:
    """Time each analysis at 200 × 8, with 10× the objects, and with 10× the attributes."""
    rankings = [
        urmc.rank(generate_skewed_table(*shape)) for shape in ((200, 8), (2000, 8), (200, 80))
    ]
    compare = partial(urmc.compare, progress=False)
    calls = {
        "explain": (lambda ranking: ranking.explain(0), None),
        "movement": (lambda ranking: urmc.movement(ranking, ranking), None),
        "stability": (partial(urmc.stability, progress=False), None),
        "compare": (compare, 0.5),
        **{f"compare by {name}": (partial(compare, methods=name), 1) for name in RELATED_METHODS},
    }
    for name, (call, max_seconds) in calls.items():
        times = [measure_min_time(partial(call, ranking), 2) for ranking in rankings]
        result = create_time_result(f"{name}, 200 × 8; 2,000 × 8; 200 × 80", times[0], max_seconds)
        yield replace(result, measurement="; ".join(map(format_duration, times)))


def run_benchmarks() -> Iterator[Result]:
    stability = partial(urmc.stability, resamples=RESAMPLE_COUNT, progress=False)
    data = generate_skewed_table(200, 8)
    ranking = urmc.rank(data)
    np.testing.assert_array_equal(
        stability(ranking).ranks[["resampled_low", "resampled_high"]].astype(int),
        compute_intervals_with_pandas(data),
    )
    urmc_seconds = measure_min_time(partial(stability, ranking), 9)
    baseline_seconds = measure_min_time(partial(compute_intervals_with_pandas, data), 3)
    yield create_time_result("stability, 200 × 8: all four kinds of trial", urmc_seconds, 0.25)
    bootstrap_seconds = measure_min_time(partial(run_bootstrap_only, ranking), 9)
    yield create_time_result("its resamples alone", bootstrap_seconds)
    yield create_time_result("a pandas loop over the same resamples", baseline_seconds)
    speedup = f"{baseline_seconds / bootstrap_seconds:.1f} × faster"
    yield Result(
        "the resamples against that loop",
        speedup,
        "at least 10 ×",
        baseline_seconds >= 10 * bootstrap_seconds,
    )
    yield from benchmark_analyses()

    incomplete_table = generate_skewed_table(500, 100, 0.05)
    wide_ranking = urmc.rank(incomplete_table, correlation="spearman")
    run_two_resamples = partial(urmc.stability, wide_ranking, resamples=2, orders=1, progress=False)
    yield create_time_result(
        "stability, 2 resamples of 500 × 100, 5% gaps, Spearman",
        measure_min_time(run_two_resamples, 2),
        1,
    )
    for name, variant_ranking in {
        "200 × 8, 5% gaps": urmc.rank(generate_skewed_table(200, 8, 0.05)),
        "200 × 8, 5% gaps, Spearman": urmc.rank(
            generate_skewed_table(200, 8, 0.05), correlation="spearman"
        ),
        "2,000 × 49": urmc.rank(generate_skewed_table(2000, 49)),
        "2,000 × 49, 5% gaps": urmc.rank(generate_skewed_table(2000, 49, 0.05)),
    }.items():
        yield create_time_result(
            f"stability, {name}", measure_min_time(partial(stability, variant_ranking), 2)
        )

    long_ranking = urmc.rank(generate_skewed_table(100_000, 10))
    tracemalloc.start()
    seconds = measure_min_time(partial(stability, long_ranking), 1)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield create_time_result("stability, 100,000 × 10", seconds)
    yield Result("its peak memory", f"{peak_bytes / 1e6:.0f} MB")
    yield create_time_result(
        "compare, 100,000 × 10",
        measure_min_time(partial(urmc.compare, long_ranking, progress=False), 2),
    )
