"""Build a `TextTable` from columns of values and their formatters."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from .phrase_formatting import format_label
from .table_model import DAGGER, TextColumn, TextTable


@dataclass(frozen=True, eq=False)
class ValueColumn:
    """A column before formatting. `is_text` and `bars` are those of `TextColumn`."""

    header: str
    values: Sequence[Any] | npt.NDArray[Any]
    formatter: Callable[[Any], str] = str
    is_text: bool = False
    bars: Sequence[float] = ()
    # Empty, or for each value whether its cell gets a dagger.
    is_imputed: npt.ArrayLike = ()


@dataclass(frozen=True, eq=False)
class RowSelection:
    """The indices of the rows to show. The other fields are those of `TextTable`."""

    indices: npt.NDArray[np.intp]
    ellipsis_index: int | None = None
    omitted_count: int = 0


def select_rows(row_count: int, top: int = 0, bottom: int = 0) -> RowSelection:
    """Select the first `top` and the last `bottom` rows, or all rows if both are 0.

    >>> select_rows(9, top=2, bottom=1)
    RowSelection(indices=array([0, 1, 8]), ellipsis_index=2, omitted_count=6)
    """
    if not 0 < top + bottom < row_count:
        return RowSelection(np.arange(row_count))
    indices = np.append(np.arange(top), np.arange(row_count - bottom, row_count))
    return RowSelection(indices, top, row_count - len(indices))


def create_text_column(header: str, values: Sequence[object]) -> ValueColumn:
    """Return a column of labels or names."""
    return ValueColumn(header, values, format_label, is_text=True)


def create_label_column(labels: "pd.Index[Any]", default_header: str) -> ValueColumn:
    """Return a column of `labels`, whose header is the index's name or else `default_header`."""
    header = format_label(tuple(name for name in labels.names if name is not None))
    return create_text_column(header or default_header, labels.tolist())


def build_table(
    columns: Iterable[ValueColumn],
    selection: RowSelection | None = None,
    *,
    notes: Sequence[str] = (),
    caption: str = "",
) -> TextTable:
    """Format `columns`. They hold only the rows of `selection`, which positions the ellipsis row.

    >>> table = build_table([ValueColumn("x", [1, 2], "{:.1f}".format, is_imputed=[False, True])])
    >>> list(table.iter_rows())
    [('1.0',), ('†2.0',)]
    """
    text_columns = list(map(_format_column, columns))
    if selection is None:
        return TextTable(text_columns, notes, caption)
    return TextTable(
        text_columns, notes, caption, selection.ellipsis_index, selection.omitted_count
    )


def _format_column(column: ValueColumn) -> TextColumn:
    # Python's numbers format faster than NumPy's scalars.
    values = column.values.tolist() if isinstance(column.values, np.ndarray) else column.values
    cells = list(map(column.formatter, values))
    for index in np.flatnonzero(column.is_imputed).tolist():
        # The dagger is a prefix, so that the decimal points stay aligned.
        cells[index] = DAGGER + cells[index]
    return TextColumn(column.header, cells, column.is_text, column.bars)
