"""`rank`, `fit` and `score` on other input types and options, and a ranking's lazy results."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import urmc_widgets as urmc

from .recipes import generate_table
from .timing import Result, format_duration, measure_min_time

OBJECT_COUNTS = (100_000, 1_000_000)
ATTRIBUTE_COUNT = 10


def _add_text_labels(frame: pd.DataFrame) -> pd.DataFrame:
    rows = np.arange(len(frame))
    regions = np.array(["north", "south", "east", "west"])[rows % 4]
    return frame.assign(region=regions, name=[f"item {row}" for row in rows])


def _add_missing_values(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.where(np.random.default_rng(1).random(frame.shape) > 0.9)


def _add_ordinal_column(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(a0=pd.qcut(frame["a0"], 3, ["C", "B", "A"]).astype(str))


# Each variant's name, its conversion from a float DataFrame, and its `rank` options.
INPUT_VARIANTS: list[tuple[str, Callable[[pd.DataFrame], Any], dict[str, Any]]] = [
    ("pandas", lambda frame: frame, {}),
    ("Polars", pl.from_pandas, {}),
    ("Polars, text labels", lambda frame: pl.from_pandas(_add_text_labels(frame)), {}),
    ("PyArrow", pa.Table.from_pandas, {}),
    ("row-major array", np.ascontiguousarray, {}),
    ("integers", lambda frame: (frame / frame.max() * 10).astype(int), {}),
    ("float32", lambda frame: frame.astype("float32"), {}),
    ("nullable", lambda frame: frame.astype("Float64"), {}),
    ("text labels", _add_text_labels, {}),
    ("an ordinal", _add_ordinal_column, {"ordinal": {"a0": ["C", "B", "A"]}}),
    ("minmax", lambda frame: frame, {"normalize": "minmax"}),
    ("a logarithm", lambda frame: frame, {"transform": {"a0": "log"}}),
    ("capped", lambda frame: frame, {"outliers": "cap"}),
    ("percentile ranks", lambda frame: frame, {"normalize": "rank"}),
    ("Spearman", lambda frame: frame, {"correlation": "spearman"}),
    ("90% gaps", _add_missing_values, {"min_coverage": 0.1}),
]
RESULT_GETTERS: dict[str, Callable[[urmc.Ranking], object]] = {
    "table": lambda ranking: ranking.table,
    "normalized": lambda ranking: ranking.normalized,
    "contributions": lambda ranking: ranking.contributions,
    "notes": lambda ranking: ranking.notes,
    "findings": lambda ranking: ranking.findings,
    "summary": repr,
    "pickle": pickle.dumps,
}


def run_benchmarks() -> Iterator[Result]:
    frames = [generate_table(object_count, ATTRIBUTE_COUNT) for object_count in OBJECT_COUNTS]
    sizes = " / ".join(f"{object_count:,}" for object_count in OBJECT_COUNTS)
    yield Result(f"**{sizes} rows × {ATTRIBUTE_COUNT}**", "")
    for name, convert, options in INPUT_VARIANTS:
        calls = [_build_calls(convert(frame), options) for frame in frames]
        measurements = (
            f"{call_name} "
            f"{_format_durations(measure_min_time(by_name[call_name], 2) for by_name in calls)}"
            for call_name in calls[0]
        )
        yield Result(name, "; ".join(measurements))

    incomplete_tables = [
        generate_table(object_count, ATTRIBUTE_COUNT, 0.1) for object_count in OBJECT_COUNTS
    ]
    for name, options in (("Spearman", {"correlation": "spearman"}), ("drop", {"missing": "drop"})):
        times = (
            measure_min_time(partial(_compute_ranks, frame, options), 1)
            for frame in incomplete_tables
        )
        yield Result(f"10% gaps, {name}", f"rank {_format_durations(times)}")
    for name, get_result in RESULT_GETTERS.items():
        times = (
            measure_min_time(partial(get_result, urmc.rank(frame)), 1)
            for frame in incomplete_tables
        )
        yield Result(f"10% gaps, a ranking's {name}", _format_durations(times))


def _compute_ranks(table: Any, options: dict[str, Any]) -> object:
    return urmc.rank(table, **options).ranks


def _build_calls(table: Any, options: dict[str, Any]) -> dict[str, Callable[[], object]]:
    return {
        "rank": partial(_compute_ranks, table, options),
        "fit": partial(urmc.fit, table, **options),
        "score": partial(urmc.fit(table, **options).score, table),
    }


def _format_durations(times: Any) -> str:
    return " / ".join(map(format_duration, times))
