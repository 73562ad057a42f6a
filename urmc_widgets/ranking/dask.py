"""Fit and score a Dask DataFrame by partition, with the same sums as for an in-memory table."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import methodcaller
from typing import Any

import pandas as pd

from ..engine.optimized.moments import Moments
from ..engine.preprocessing import Preprocessing
from ..errors import InputError, Remedy, format_option, import_optional
from ..tables.frame_conversion import deduplicate_headers
from ..tables.parsing.column_conversion import is_text_column
from ..tables.parsing.column_format import get_column_option
from ..tables.source import ROW_OPTIONS
from ..tables.table import Table, load_table
from .diagnostics.ambiguity import fit_or_raise
from .fitting import FittedParameters
from .options import Options
from .prediction import OutsideOption, load_new_rows, score_new_rows
from .preprocessing import apply_preprocessing
from .validation import measure_table

# The number of rows from which each column's role is inferred.
SAMPLE_ROW_COUNT = 5000
MERGE_FAN_IN = 8
_OPTIONS_REQUIRING_SORT = {
    "correlation": ("spearman", Remedy("Use Pearson's r", correlation="pearson")),
    "normalize": ("rank", Remedy("Divide by the largest value", normalize="max")),
    "outliers": ("cap", Remedy("Keep every value", outliers="keep")),
}


def fit_partitions(
    data: Any, options: Options, read_options: Mapping[str, Any]
) -> FittedParameters:
    """Select the attributes from the first rows, and compute moments over all partitions."""
    _get_meta_frame(data)
    _reject_unsupported_options(options)
    _reject_row_options(read_options)
    table = load_table(_read_sample_rows(data), options, read_options, detects_aggregates=False)
    rows = table.source.frame
    _require_decimal(table, [name for name in table.names if rows[name].notna().any()])
    return fit_or_raise(table, options, partial(_measure_partitions, data)).fitted


def score_partitions(
    data: Any,
    fitted: FittedParameters,
    outside: OutsideOption | None,
    read_options: Mapping[str, Any],
) -> Any:
    """Return lazy scores. A missing column or an invalid option raises immediately."""
    meta_frame = _get_meta_frame(data)
    _reject_row_options(read_options)
    table = load_new_rows(fitted, meta_frame, read_options)
    _require_decimal(table, table.names)
    score_new_rows(fitted, table, outside)
    meta = pd.Series(index=meta_frame.index, name="score", dtype=float)
    scorer = partial(_score_partition, fitted, outside, read_options)
    return _select_columns(data, table.names).map_partitions(scorer, meta=meta)


def _reject_unsupported_options(options: Options) -> None:
    for name, (value, remedy) in _OPTIONS_REQUIRING_SORT.items():
        if getattr(options, name) == value:
            raise InputError(
                f"{format_option(name, value)} sorts whole columns, so it is not supported for "
                "a Dask DataFrame.",
                remedy,
            )
    if options.best:
        raise InputError(
            f"{format_option('best')} needs the median of all scores, so it is not supported for a "
            f"Dask DataFrame. State a direction with {format_option('higher_is_better')} instead."
        )
    for name in ("exclude", "pivot", "transpose"):
        if getattr(options, name):
            raise InputError(
                f"{format_option(name)} is not supported for a Dask DataFrame. "
                "Filter or reshape it with Dask."
            )


def _reject_row_options(read_options: Mapping[str, Any]) -> None:
    for name in read_options.keys() & ROW_OPTIONS:
        raise InputError(
            f"{format_option(name)} is not supported for a Dask DataFrame. Filter it with Dask."
        )


def _get_meta_frame(data: Any) -> pd.DataFrame:
    """Return the empty frame that describes the columns of a Dask DataFrame."""
    meta_frame = getattr(data, "_meta", None)
    if not isinstance(meta_frame, pd.DataFrame):
        raise InputError(f"A Dask collection must be a DataFrame, not a {type(data).__name__}.")
    return meta_frame


def _require_decimal(table: Table, names: Sequence[Hashable]) -> None:
    """Require `decimal` for text columns, because partitions could parse "1,234" differently."""
    for name in names:
        is_text = name in table.converted_names and is_text_column(table.source.frame[name])
        if is_text and not get_column_option(table.source.cell_options["decimal"], name):
            raise InputError(
                f"Column {name!r} holds numbers as text. Every partition has to read them alike, "
                "so which is their decimal mark?",
                Remedy("A point", decimal="."),
                Remedy("A comma", decimal=","),
            )


def _read_sample_rows(data: Any) -> pd.DataFrame:
    """Return the first rows. A text column that is empty there is filled from later rows."""
    rows: pd.DataFrame = _read_partition_head(data)
    for index, (name, column) in enumerate(list(rows.items())):
        if len(rows) and is_text_column(column) and column.isna().all():
            later_cells = _read_partition_head(data[name].dropna()).reset_index(drop=True)
            rows.isetitem(index, later_cells.reindex(range(len(rows))).array)
    return rows


def _read_partition_head(data: Any) -> Any:
    """Return the first `SAMPLE_ROW_COUNT` rows of the first non-empty partition."""
    for partition in data.partitions:
        rows = partition.map_partitions(methodcaller("head", SAMPLE_ROW_COUNT)).compute()
        if len(rows):
            break
    return rows


def _select_columns(data: Any, names: Sequence[Hashable]) -> Any:
    """Select the columns in `names`, so that no others are read from disk."""
    headers = data.columns
    return data[list(names)] if deduplicate_headers(headers) is headers else data


def _measure_partitions(
    data: Any, table: Table, complete_only: bool, preprocessing: Sequence[Preprocessing] = ()
) -> Moments:
    delayed = import_optional("dask", extra="dask", purpose="A Dask DataFrame").delayed
    options = Options(label=(), attributes=table.names, ordinal=table.levels)
    # Every partition is converted to the units of the first rows.
    cell_options = {**table.source.cell_options, **table.format_options}
    measurer = partial(_measure_partition, options, cell_options, complete_only, preprocessing)
    moment_parts = [
        delayed(measurer)(partition)
        for partition in _select_columns(data, table.names).to_delayed()
    ]
    while len(moment_parts) > 1:
        starts = range(0, len(moment_parts), MERGE_FAN_IN)
        moment_parts = [
            delayed(_merge_moments)(moment_parts[start : start + MERGE_FAN_IN]) for start in starts
        ]
    moments: Moments = moment_parts[0].compute()
    return moments


def _measure_partition(
    options: Options,
    cell_options: Mapping[str, Any],
    complete_only: bool,
    preprocessing: Sequence[Preprocessing],
    rows: pd.DataFrame,
) -> Moments:
    table = load_table(rows, options, cell_options, detects_aggregates=False)
    return measure_table(
        replace(table, matrix=apply_preprocessing(table, preprocessing)), complete_only
    )


def _merge_moments(moment_parts: Sequence[Moments]) -> Moments:
    return reduce(Moments.merge, moment_parts)


def _score_partition(
    fitted: FittedParameters,
    outside: OutsideOption | None,
    read_options: Mapping[str, Any],
    rows: pd.DataFrame,
) -> "pd.Series[float]":
    scores = score_new_rows(fitted, load_new_rows(fitted, rows, read_options), outside)
    return pd.Series(scores, rows.index, name="score")
