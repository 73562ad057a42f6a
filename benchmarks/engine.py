"""`rank(frame).ranks` against the alternatives, with a check that the weights agree."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

import urmc_widgets as urmc

from . import recipes
from .timing import Result, create_time_result, format_duration, measure_min_time

MAX_LOWER_BOUND_RATIO = 1.5
MAX_DIAGNOSTICS_RATIO = 1.05
# An alternative runs up to five times, but is not repeated once its total time exceeds this.
TIME_BUDGET_SECONDS = 1.5


@dataclass(frozen=True)
class BenchmarkCase:
    """A table size, and the target speedups over the pandas and NumPy recipes."""

    object_count: int
    attribute_count: int
    missing_fraction: float
    min_pandas_speedup: float
    min_numpy_speedup: float

    def __str__(self) -> str:
        suffix = f", {self.missing_fraction:.0%} gaps" if self.missing_fraction else ""
        return f"{self.object_count:,} × {self.attribute_count:,}{suffix}"


BENCHMARK_CASES = (
    BenchmarkCase(1_000_000, 10, 0, 12, 3),
    BenchmarkCase(500_000, 50, 0, 25, 2),
    BenchmarkCase(500_000, 50, 0.1, 8, 4),
    BenchmarkCase(100_000, 100, 0, 25, 2),
    BenchmarkCase(20_000, 300, 0, 35, 2),
    BenchmarkCase(3_000, 1_000, 0, 35, 2),
    BenchmarkCase(3_000, 1_000, 0.1, 15, 10),
)


def run_benchmarks() -> Iterator[Result]:
    recipes.rank_with_numpy(recipes.generate_table(50, 4, 0.1))  # numbagg compiles on first use
    small_table = recipes.generate_table(171, 4)
    recipes.rank_with_pymcdm(small_table)
    yield create_time_result(
        "171 × 4", measure_min_time(lambda: urmc.rank(small_table).ranks, 200), 0.002
    )
    for case in BENCHMARK_CASES:
        yield from _compare_with_baselines(case)


def _compare_with_baselines(case: BenchmarkCase) -> Iterator[Result]:
    frame = recipes.generate_table(case.object_count, case.attribute_count, case.missing_fraction)
    urmc_seconds = measure_min_time(lambda: urmc.rank(frame).ranks, 7)
    yield create_time_result(f"**{case}**", urmc_seconds)

    no_diagnostics_seconds = measure_min_time(
        lambda: urmc.rank(frame, others="keep", outliers="keep").ranks, 7
    )
    overhead = urmc_seconds / no_diagnostics_seconds
    measurement = (
        f"{format_duration(no_diagnostics_seconds)}: the questions take it to {overhead:.2f}×"
    )
    yield Result(
        "with nothing to ask",
        measurement,
        f"at most {MAX_DIAGNOSTICS_RATIO}×",
        overhead <= MAX_DIAGNOSTICS_RATIO,
    )

    # The recipes impute the mean, which is cheaper than the default `missing="estimate"`.
    ranking = urmc.rank(frame, missing="mean", min_coverage=0)
    for name, recipe, target in (
        ("pandas recipe", recipes.rank_with_pandas, case.min_pandas_speedup),
        ("expert recipe", recipes.rank_with_numpy, case.min_numpy_speedup),
    ):
        seconds, (weights, ranks) = _measure_within_budget(partial(recipe, frame))
        np.testing.assert_allclose(ranking.weights, weights, rtol=0, atol=1e-7)
        # `rank` ties scores that differ only by rounding error, whereas the recipes order them.
        np.testing.assert_allclose(ranking.ranks.to_numpy(float), ranks, rtol=0, atol=2)
        measurement = f"{format_duration(seconds)}: we are {seconds / urmc_seconds:.1f}× as fast"
        yield Result(name, measurement, f"at least {target}×", seconds / urmc_seconds >= target)

    if case.missing_fraction:
        if case.object_count > case.attribute_count**2:
            yield _measure_extra_memory(frame)
        return
    yield _compare_with_pymcdm(frame, urmc_seconds)
    seconds = measure_min_time(partial(recipes.run_lower_bound, frame), 7)
    measurement = f"{format_duration(seconds)}: we take {urmc_seconds / seconds:.2f}× as long"
    if case.object_count > case.attribute_count**2:
        yield Result(
            "floor",
            measurement,
            f"at most {MAX_LOWER_BOUND_RATIO}×",
            urmc_seconds / seconds <= MAX_LOWER_BOUND_RATIO,
        )
    else:
        yield Result("floor", measurement)


def _measure_within_budget[T](call: Callable[[], T]) -> tuple[float, T]:
    """Return the minimum time of `call` within `TIME_BUDGET_SECONDS`, and its result."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < TIME_BUDGET_SECONDS:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def _compare_with_pymcdm(frame: pd.DataFrame, urmc_seconds: float) -> Result:
    """Time pymcdm on a limited number of columns, because it correlates one pair at a time."""
    name, max_columns = "pymcdm (CRITIC, weighted sum)", 20 if len(frame) > 100_000 else 200
    if frame.shape[1] > max_columns:
        frame, name = (
            frame.iloc[:, :max_columns].copy(),
            f"{name}, both on the first {max_columns} columns",
        )
        urmc_seconds = measure_min_time(lambda: urmc.rank(frame).ranks)
    seconds, _ = _measure_within_budget(partial(recipes.rank_with_pymcdm, frame))
    return Result(name, f"{format_duration(seconds)}: we are {seconds / urmc_seconds:.0f}× as fast")


def _measure_extra_memory(frame: pd.DataFrame) -> Result:
    tracemalloc.start()
    urmc.rank(frame).ranks  # noqa: B018
    fraction = tracemalloc.get_traced_memory()[1] / frame.memory_usage().sum()
    tracemalloc.stop()
    return Result("our extra memory", f"{fraction:.0%} of the input", "under 50%", fraction < 0.5)
