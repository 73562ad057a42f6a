"""Cell edits, which are applied to a copy of the table."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...tables.parsing.cell_classification import EMPTY, MISSING, classify_cells
from ...tables.parsing.numeric_column import parse_text_column, quote_cell
from ...text.phrase_formatting import format_label, format_list

# A single comma before three digits can be a thousands separator or a decimal separator.
_AMBIGUOUS_COMMA = re.compile(r"[^,.]*\d,\d{3}(?!\d)[^,.]*")


@dataclass(frozen=True)
class Edit:
    """A cell's new content: a number, an ordinal level, or None for a missing value.

    `original_value` is the cell's number before any edit, or None if it was missing. `levels` are
    the attribute's ordinal levels, if it has any.
    """

    row: int
    column: Hashable
    cell: Any
    original_value: float | None
    levels: tuple[Hashable, ...] | None


def parse_number_input(text: str) -> float | None:
    """Parse `text` with "." as the decimal separator. Return None for a missing value."""
    if classify_cells([text]).kinds[0] in (EMPTY, MISSING):
        return None
    cell_options = {"decimal": ".", "na_values": (), "units": None}
    try:
        parsed = parse_text_column(pd.Series([text], dtype=object), [""], cell_options)
    except InputError:
        parsed = None
    if parsed is None:
        raise InputError(
            f"{quote_cell(text)} is not a number. Write one such as 1234.5, or nothing."
        )
    return float(parsed.values[0])


def parse_level_input(text: str, levels: Sequence[Hashable]) -> float | None:
    """Return the index of the level whose name or index is `text`, or None if it is blank."""
    names = [format_label(level).strip() for level in levels]
    indices = [str(index) for index in range(len(levels))]
    for candidates in (names, indices):
        if text.strip() in candidates:
            return float(candidates.index(text.strip()))
    if not text.strip():
        return None
    raise InputError(
        f"{quote_cell(text)} is not one of this attribute's levels: {format_list(names)}."
    )


def add_edit(
    edits: tuple[Edit, ...],
    row: int,
    column: Hashable,
    text: str,
    current_value: float,
    levels: tuple[Hashable, ...] | None,
) -> tuple[Edit, ...]:
    """Return `edits` with `current_value` set to `text`. The original value removes the edit."""
    if not levels and _AMBIGUOUS_COMMA.fullmatch(text):
        integer, decimal = (text.strip().replace(",", mark) for mark in ("", "."))
        raise InputError(f"{quote_cell(text)} is ambiguous. Write {integer} or {decimal}.")
    number = parse_level_input(text, levels) if levels else parse_number_input(text)
    current_number = None if np.isnan(current_value) else current_value
    if number == current_number:
        return edits
    original_value = next(
        (edit.original_value for edit in edits if (edit.row, edit.column) == (row, column)),
        current_number,
    )
    other_edits = tuple(edit for edit in edits if (edit.row, edit.column) != (row, column))
    cell = levels[int(number)] if levels and number is not None else number
    return (
        other_edits
        if number == original_value
        else (*other_edits, Edit(row, column, cell, original_value, levels))
    )


def get_required_dtypes(frame: pd.DataFrame, edits: Sequence[Edit]) -> dict[Hashable, type]:
    """Return float or object for each edited column whose dtype cannot hold every edit."""
    required_dtypes: dict[Hashable, type] = {}
    for edit in edits:
        dtype = frame[edit.column].dtype
        is_numeric = dtype.kind in "biuf" and not edit.levels
        if dtype != np.dtype(float if is_numeric else object):
            required_dtypes[edit.column] = float if is_numeric else object
    return required_dtypes


def apply_edits(frame: pd.DataFrame, edits: Sequence[Edit]) -> pd.DataFrame:
    """Return a copy of `frame` with `edits` applied."""
    table = frame.copy(deep=False)
    headers: list[Any] = frame.columns.tolist()
    required_dtypes = get_required_dtypes(frame, edits)
    for name in {edit.column for edit in edits}:
        table[name] = frame[name].astype(required_dtypes.get(name, frame[name].dtype)).copy()
    for edit in edits:
        table.iloc[edit.row, headers.index(edit.column)] = edit.cell
    return table
