"""Split UTF-8 CSV bytes into columns of strings with PyArrow, keeping ragged rows."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from .raw_table import check_extent

# PyArrow accepts a quote that is never closed. This line closes it and leaves a NUL, which
# decoded text never contains, at the end of that cell. Otherwise it is a record of its own.
_SENTINEL = '\0"'

_BLOCK_BYTES = 1 << 22
_MAX_BLOCK_BYTES = 2**31 - 1
_MAX_SLICE_COUNT = 100


@dataclass(frozen=True)
class Records:
    """CSV records, padded with empty strings to the length of the longest."""

    columns: list[pa.ChunkedArray]
    field_counts: NDArray[np.int32]
    """The length of each record before padding."""
    unclosed_quote: tuple[int, str] | None
    """The row number and text of a cell whose quote is never closed."""


def parse_records(data: bytes, separator: str, expected_width: int, skip_count: int = 0) -> Records:
    """Parse `data`, which ends with a newline, and drop the first `skip_count` records.

    Records of `expected_width` fields are the fastest to parse. A blank line counts as one.
    """
    data = _strip_initial_spaces(data, separator)
    # Appending copies `data`, so it is avoided if the last record cannot have an unclosed quote.
    sentinel_count = int(b'"' in data or not data)
    data += f"{_SENTINEL}\n".encode() * sentinel_count
    table, ragged_rows = _read_table(data, separator, expected_width)
    field_counts = np.full(len(table) + len(ragged_rows), expected_width, np.int32)
    field_counts[[row.number - 1 for row in ragged_rows]] = [
        row.actual_columns for row in ragged_rows
    ]
    # The sentinel's record is always kept, because it may have the unclosed quote.
    record_count = len(field_counts)
    skip_count = min(skip_count, record_count - sentinel_count)
    table = table.slice(np.count_nonzero(field_counts[:skip_count] == expected_width))
    field_counts = field_counts[skip_count:]
    if ragged_rows := [row for row in ragged_rows if row.number > skip_count]:
        table = _insert_ragged_rows(table, ragged_rows, field_counts, separator)
    if not sentinel_count:
        return Records(table.columns, field_counts, None)
    last_cell = table.column(int(field_counts[-1]) - 1)[-1].as_py()
    if last_cell.endswith("\0"):
        return Records(table.columns, field_counts, (record_count, last_cell))
    return Records(table.slice(0, len(table) - 1).columns, field_counts[:-1], None)


def parse_rows(data: bytes, separator: str) -> list[list[str]]:
    """Parse a few complete lines into unpadded rows. A blank line is an empty row."""
    records = parse_records(data, separator, 1)
    padded_rows = zip(*(column.to_pylist() for column in records.columns), strict=True)
    rows = [list(row[:count]) for row, count in zip(padded_rows, records.field_counts, strict=True)]
    return [[] if row == [""] else row for row in rows]


def _strip_initial_spaces(data: bytes, separator: str) -> bytes:
    """Remove spaces that start a field, where they hide a quote or repeat the separator."""
    if separator != " " and (b'"' not in data or b' "' not in data):
        return data
    field_start = rb"(?<![^%b\n])" % re.escape(separator.encode())
    return re.sub(field_start + rb'(?: *+("(?:[^"]++|"")*+")| +)', rb"\1", data)


def _read_table(data: bytes, separator: str, width: int) -> tuple[pa.Table, list[csv.InvalidRow]]:
    """Return the records that have `width` fields, and the other records unparsed."""

    def read_blocks(block_size: int, use_threads: bool) -> tuple[pa.Table, list[csv.InvalidRow]]:
        ragged_rows: list[csv.InvalidRow] = []

        def collect_row(row: csv.InvalidRow) -> str:
            ragged_rows.append(row)
            # With threads, PyArrow does not number the rows. Only the sentinel's number is known.
            return "error" if use_threads and row.text != _SENTINEL else "skip"

        names = list(map(str, range(width)))
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=names, use_threads=use_threads, block_size=block_size),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=collect_row,
            ),
            csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )
        if use_threads:
            return table, [row._replace(number=len(table) + 1) for row in ragged_rows]
        return table, ragged_rows

    if len(data) > _BLOCK_BYTES:
        with suppress(pa.ArrowInvalid):
            return read_blocks(_BLOCK_BYTES, use_threads=True)
    with suppress(pa.ArrowInvalid):  # raised for a record that is longer than a block
        return read_blocks(_BLOCK_BYTES, use_threads=False)
    return read_blocks(min(len(data), _MAX_BLOCK_BYTES), use_threads=False)


def _insert_ragged_rows(
    table: pa.Table,
    ragged_rows: list[csv.InvalidRow],
    field_counts: NDArray[np.int32],
    separator: str,
) -> pa.Table:
    """Return `table` with `ragged_rows` at their positions, padded to one width."""
    is_ragged = field_counts != table.num_columns
    width = max(table.num_columns, int(field_counts.max()))
    check_extent(len(field_counts) - 1, width)
    lines = (f"{row.text}{separator * (width - row.actual_columns)}\n" for row in ragged_rows)
    ragged_table, _ = _read_table("".join(lines).encode(), separator, width)
    padding = [pa.repeat("", len(table))] if width > table.num_columns else []
    columns = table.columns + padding * (width - table.num_columns)
    table = pa.concat_tables([pa.table(columns, ragged_table.column_names), ragged_table])

    order = np.empty(len(table), np.int32)
    order[np.argsort(is_ragged, kind="stable")] = np.arange(len(table))
    slice_starts = np.flatnonzero(np.diff(is_ragged)) + 1
    if len(slice_starts) > _MAX_SLICE_COUNT:
        return table.take(order)
    # Unlike `take`, slices copy no cells.
    slice_bounds = pairwise([0, *slice_starts.tolist(), len(table)])
    return pa.concat_tables(table.slice(order[start], stop - start) for start, stop in slice_bounds)
