"""Summarize one column of the input for the schema editor, as a histogram or sample values."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray
from ...errors import InputError
from ...tables.parsing.column_conversion import NumericColumn, convert_column, sample_column
from ...tables.table import Table
from ...text.number_formatting import format_significant
from ...text.phrase_formatting import format_label

_BIN_COUNT = 16
_SAMPLE_VALUE_COUNT = 3
_MAX_SAMPLE_LENGTH = 60


def summarize_column(table: Table, name: Hashable, *, is_measure: bool) -> tuple[list[int], str]:
    """Return the bin counts of column `name` and its range, or no counts and its first values.

    Unless `is_measure` is true, distinct integers are listed, because they identify the rows.
    """
    cells = table.source.frame[name]
    numbers = _parse_numbers(table, name)
    numbers = numbers[np.isfinite(numbers)]
    is_key = not is_measure and len(np.unique(numbers)) == len(numbers) and not (numbers % 1).any()
    if not len(numbers) or is_key or numbers.min() == numbers.max():
        return [], _format_sample(cells)
    low, high = float(numbers.min()), float(numbers.max())
    # Halving first prevents overflow when the range exceeds the largest float.
    fractions = (numbers / 2 - low / 2) / max(high / 2 - low / 2, np.finfo(float).tiny)
    counts, _ = np.histogram(fractions, _BIN_COUNT, (0, 1))
    return counts.tolist(), f"from {format_significant(low)} to {format_significant(high)}"


def _parse_numbers(table: Table, name: Hashable) -> FloatArray:
    """Return an attribute's values, a sample of another numeric column's, or an empty array."""
    if name in table.names:
        return np.asarray(table.matrix.values[table.names.index(name)], dtype=float)
    cells = sample_column(table.source.frame[name])
    with suppress(InputError):
        converted = convert_column(cells, cells.index, None, table.source.cell_options)
        if isinstance(converted, NumericColumn) and name not in table.label:
            return np.asarray(converted.values, dtype=float)
    return np.empty(0)


def _format_sample(cells: "pd.Series[Any]") -> str:
    present_cells = cells.head(1000).dropna() if cells.head(1000).count() else cells.dropna()
    texts = list(dict.fromkeys(map(_format_cell, present_cells.head(100).tolist())))
    suffix = " …" if len(texts) > _SAMPLE_VALUE_COUNT else ""
    return ", ".join(texts[:_SAMPLE_VALUE_COUNT]) + suffix if texts else "no values"


def _format_cell(cell: object) -> str:
    text = format_label(cell)
    return (text.removesuffix(".0") if isinstance(cell, float) else text)[:_MAX_SAMPLE_LENGTH]
