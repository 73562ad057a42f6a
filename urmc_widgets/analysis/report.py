"""The base class of analysis results: sentences, and tables to display or export as text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ..text.number_formatting import DASH, format_percent, format_significant
from ..text.phrase_formatting import format_label, format_list
from ..text.result_repr import ResultDisplay
from ..text.state_pruner import attach_state_pruner
from ..text.table_builder import (
    RowSelection,
    ValueColumn,
    build_table,
    create_label_column,
    select_rows,
)
from ..text.table_model import TextTable

# The number of rows of each table, and of decimals, in a result's repr.
_DISPLAY_ROW_COUNT, _DISPLAY_DIGITS = 10, 3

# Takes a cell and the requested number of decimals, like `format_fixed` and `format_signed`.
CellFormatter = Callable[[Any, int], str]


def format_value_cell(cell: float, _digits: int) -> str:
    """Format a rank, a count, or a value in the input's units."""
    return format_significant(cell)


def format_percent_cell(cell: float, _digits: int) -> str:
    """Format a fraction as a percentage."""
    return format_percent(cell)


def format_boolean_cell(cell: bool, _digits: int) -> str:
    """Format a boolean as "yes" or "no"."""
    return "yes" if cell else "no"


def format_text_cell(cell: object, _digits: int) -> str:
    """Format a label or a name."""
    return format_label(cell)


@dataclass(frozen=True, eq=False)
class TableData:
    """One of a result's tables, before formatting.

    The index of `rows` is the first column, headed by its name or else `index_header`. `columns`
    maps each other displayed column to its header and formatter.
    """

    caption: str
    index_header: str
    rows: pd.DataFrame
    columns: Mapping[str, tuple[str, CellFormatter]]
    notes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def format_rows(self, selection: RowSelection, digits: int) -> TextTable:
        """Return the rows of `selection` as text, with `digits` decimals."""
        rows = self.rows.take(selection.indices)
        columns = [create_label_column(rows.index, self.index_header)]
        for name, (header, cell_formatter) in self.columns.items():
            formatter = partial(_format_cell, cell_formatter, digits)
            columns.append(
                ValueColumn(
                    header, rows[name].tolist(), formatter, cell_formatter is format_text_cell
                )
            )
        return build_table(columns, selection, notes=self.notes, caption=self.caption)


def _format_cell(formatter: CellFormatter, digits: int, cell: Any) -> str:
    return DASH if pd.isna(cell) else formatter(cell, digits)


class Report(ABC):
    """A result that is displayed as its findings, followed by the first rows of each table."""

    # The path of the input file, if any, which an export must not overwrite.
    source: Path | None

    @abstractmethod
    def sentences(self) -> list[str]:
        """Return the findings, the main one first."""

    @abstractmethod
    def tables(self) -> dict[str, TableData]:
        """Return the tables by the names that `to_latex` takes, the main one first."""

    def _build_display(self) -> ResultDisplay:
        headline, *sentences = filter(None, self.sentences())
        return ResultDisplay(
            headline,
            sentences,
            [_format_preview(table) for table in self.tables().values() if len(table)],
        )

    def __repr__(self) -> str:
        return self._build_display().to_text()

    def _repr_html_(self) -> str:
        return attach_state_pruner(self._build_display().to_html("urmc-report"))


def _format_preview(table: TableData) -> TextTable:
    # Omitting two rows would save only one line.
    row_limit = _DISPLAY_ROW_COUNT if len(table) > _DISPLAY_ROW_COUNT + 2 else 0
    return table.format_rows(select_rows(len(table), row_limit), _DISPLAY_DIGITS)


def format_names(names: Iterable[object]) -> str:
    """Format `names` as a list for a sentence. Of more than five, the fifth onward are counted.

    >>> format_names("abc"), format_names("abcdefg")
    ('a, b and c', 'a, b, c, d and 3 more')
    """
    return format_list(list(names), format_label, max_items=5)


def sort_rows(table: pd.DataFrame, sort_keys: "pd.Series[Any]") -> pd.DataFrame:
    """Sort `table` by `sort_keys`. `sort_values` fails if the index has the name of a column."""
    return table.take(sort_keys.reset_index(drop=True).sort_values(kind="stable").index.to_numpy())
