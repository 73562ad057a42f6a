"""Add a ranking's scores and ranks to the table that was ranked."""

from typing import Any

import numpy as np
import pandas as pd
lazy import narwhals as nw

from ..engine.array_types import BoolArray, FloatArray, IntArray
from ..errors import InputError
from ..tables.frame_conversion import deduplicate_headers, to_pandas
from ..tables.parsing.column_conversion import sample_column
from ..tables.table import Table
from .indexing import to_nullable_ranks


def assign_results(
    data: Any, table: Table, is_included: BoolArray, scores: FloatArray, ranks: IntArray
) -> Any:
    """Return `data` with `scores` and `ranks`, which belong to the included rows of `table`."""
    frame = to_pandas(data)
    if len(frame) == len(scores) < len(is_included):  # such as `Ranking.data`
        table, is_included = table.take(np.flatnonzero(is_included)), is_included[is_included]
    skipped_count = sum(len(rows.numbers) for rows in table.source.excluded_rows)
    positions = np.arange(len(frame))
    if skipped_count and not table.source.path and len(frame) == len(is_included) + skipped_count:
        positions = table.source.row_numbers.to_numpy() - 1
    _check_same_rows(frame if len(positions) == len(frame) else frame.take(positions), table)
    for name in {"score", "rank"}.intersection((*table.names, *table.label)):
        raise InputError(
            f"The table's column {name!r} was used in the ranking, and assign_to would"
            " overwrite it. Rename that column."
        )
    all_scores, all_ranks = np.full(len(frame), np.nan), np.zeros(len(frame), np.intp)
    all_scores[positions[is_included]], all_ranks[positions[is_included]] = scores, ranks
    results = {"score": pd.array(all_scores, "float64"), "rank": to_nullable_ranks(all_ranks)}
    native = nw.from_native(data, pass_through=True)
    if isinstance(data, pd.DataFrame) or not isinstance(native, nw.DataFrame):
        return frame.assign(**results)
    columns = nw.from_arrow(pd.DataFrame(results), backend=native.implementation)
    return native.with_columns(*columns.iter_columns()).to_native()


def _check_same_rows(frame: pd.DataFrame, table: Table) -> None:
    """Raise InputError unless `frame` has the rows of `table`, in the same order."""
    ranked_frame = table.source.frame
    if len(frame) != len(ranked_frame):
        raise InputError(
            f"assign_to matches rows by position, but this table has {len(frame):,} rows and the"
            f" ranked one has {len(ranked_frame):,}. Pass the table that was ranked."
        )
    frame = frame.set_axis(deduplicate_headers(frame.columns), axis=1)
    for name in (*table.label, *table.names):
        if name in frame and name in ranked_frame and frame[name].dtype == ranked_frame[name].dtype:
            cells, ranked_cells = (
                sample_column(part[name]).array for part in (frame, ranked_frame)
            )
            if not cells.equals(ranked_cells):
                raise InputError(
                    f"assign_to matches rows by position, but column {name!r} differs from the"
                    " ranked table's. Pass the table that was ranked, in the same order."
                )
