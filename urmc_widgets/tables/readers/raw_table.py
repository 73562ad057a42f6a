"""Unparsed rows of cells and their size limits, shared by the CSV and Excel readers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...engine.array_types import BoolArray
from ...errors import InputError
from ..parsing.cell_classification import (
    EMPTY,
    TEXT,
    ClassifiedCells,
    classify_cells,
    stringify_cell,
)
from ..parsing.number_formats import unwrap_formula
from ..parsing.numeric_column import quote_cell
from ..parsing.units import BOOLEAN_LITERALS

MAX_BYTES = 1_000_000_000
MAX_CELLS = 100_000_000
MAX_COLUMNS = 16_384

MAX_TOP_ROWS = 200
"""The number of rows that are sampled to detect the separator and the header."""
_MAX_TOP_CELLS = 20_000
_MIN_TOP_ROWS = 8


def check_bytes(byte_count: int, message_prefix: str) -> None:
    """Raise InputError if `byte_count` exceeds `MAX_BYTES`."""
    if byte_count > MAX_BYTES:
        raise InputError(
            f"{message_prefix} {byte_count / 1e6:,.0f} MB, and the limit is"
            f" {MAX_BYTES / 1e6:,.0f} MB. Load the columns that you need into a data frame, and"
            " rank that."
        )


def check_extent(row_count: int, column_count: int) -> None:
    """Raise InputError if a table exceeds `MAX_COLUMNS` or `MAX_CELLS`."""
    if column_count > MAX_COLUMNS or row_count * column_count > MAX_CELLS:
        raise InputError(
            f"The table spans {row_count:,} rows by {column_count:,} columns, and the limits are"
            f" {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Delete any stray cells outside"
            " it, or save a subset of the table."
        )


@dataclass(frozen=True)
class RawRows:
    """The cells below the header."""

    columns: list[ClassifiedCells]
    row_numbers: NDArray[np.integer[Any]]
    """Each row's one-based number, as in a spreadsheet."""
    field_counts: NDArray[np.integer[Any]]
    """The number of fields in each row, before padding to the longest."""

    def take(self, rows: BoolArray) -> Self:
        """Return the rows where the mask `rows` is true."""
        if rows.all():
            return self
        row_count = int(np.count_nonzero(rows))
        selection = slice(row_count) if rows[:row_count].all() else rows  # a slice copies nothing
        columns = [column.take(selection) for column in self.columns]
        return replace(
            self,
            columns=columns,
            row_numbers=self.row_numbers[selection],
            field_counts=self.field_counts[selection],
        )

    @cached_property
    def numeric_indices(self) -> list[int]:
        return [index for index, cells in enumerate(self.columns) if cells.is_numeric]

    def count_cells(self, kind: int) -> NDArray[np.int16]:
        """Return how many cells of one kind each row has in the numeric columns."""
        counts = np.zeros(len(self.row_numbers), np.int16)
        for index in self.numeric_indices:
            counts += self.columns[index].kinds == kind
        return counts

    def infer_decimal_mark(self) -> str:
        """Return the decimal mark that is unambiguous in the most numeric columns, or a point."""
        marks = [
            mark for cells in self.columns for mark in cells.get_decimal_marks() if cells.is_numeric
        ]
        return max(".,", key=marks.count)

    def get_filled_cells(self, row: int) -> list[str]:
        """Return the non-empty cells of a row."""
        return [column.get_text(row) for column in self.columns if column.kinds[row] != EMPTY]

    def format_label(self, row: int) -> str:
        """Return " ('Finland')", to follow a row's number in a message, or "" if it has no name."""
        text_columns = [cells for cells in self.columns if not cells.is_numeric]
        texts = [cells.get_text(row) for cells in text_columns if cells.kinds[row] == TEXT]
        names = [text for text in texts if text.casefold() not in BOOLEAN_LITERALS]
        return f" ({quote_cell(names[0])})" if names else ""

    def get_text_cells(self, row: int) -> list[str]:
        """Return the cells of a row that are not numbers, missing values or booleans."""
        texts = [column.get_text(row) for column in self.columns if column.kinds[row] == TEXT]
        return [text for text in texts if text.casefold() not in BOOLEAN_LITERALS]


def iter_top_rows(rows: Iterable[list[Any]], offset: int = 0) -> Iterator[list[Any]]:
    """Yield the first `offset` rows, and enough further rows to detect the layout."""
    cell_count = 0
    for row_number, row in enumerate(islice(rows, offset + MAX_TOP_ROWS), 1):
        check_extent(1, len(row))
        yield row
        cell_count += len(row) - row.count("")
        if cell_count > _MAX_TOP_CELLS and row_number > offset + _MIN_TOP_ROWS:
            return


def stringify_rows(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    """Return `rows` as stripped strings, without ="..." wrappers."""
    are_strings = all(set(map(type, row)) <= {str} for row in rows)  # always true for a CSV file
    stripped_rows = [
        list(map(str.strip, row if are_strings else map(stringify_cell, row))) for row in rows
    ]
    return [
        list(map(unwrap_formula, row)) if '="' in "".join(row) else row for row in stripped_rows
    ]


def build_raw_rows(
    rows: list[list[Any]], first_row_number: int, width: int, na_values: Sequence[str]
) -> RawRows:
    """Classify `rows` into at least `width` columns, numbering them from `first_row_number`."""
    field_counts = np.fromiter(map(len, rows), np.int64, len(rows))
    width = max(width, int(field_counts.max(initial=0)))
    check_extent(len(rows), width)
    cells = list(chain.from_iterable(row + [""] * (width - len(row)) for row in rows))
    columns = [classify_cells(cells[index::width], na_values) for index in range(width)]
    return RawRows(columns, np.arange(first_row_number, first_row_number + len(rows)), field_counts)
