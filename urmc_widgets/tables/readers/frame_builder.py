"""Build a data frame of numeric, boolean and text columns from a file's classified cells."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...errors import InputError
from ...text.phrase_formatting import format_count
from ..frame_conversion import deduplicate_headers
from ..notes import Note, NoteKind, create_conversion_notes
from ..options import ReadOptions
from ..parsing.affixes import FOOTNOTE_AFFIX, UNIT_AFFIX
from ..parsing.cell_classification import (
    EMPTY,
    MISSING,
    NUMBER,
    TEXT,
    ClassifiedCells,
    classify_cells,
    is_integral,
    stringify_cell,
)
from ..parsing.column_format import ColumnFormat, attach_formats, get_column_option
from ..parsing.numeric_column import (
    BOOLEAN_CONVERSION,
    add_text_remedy,
    parse_numbers,
    reinterpret_counts,
    should_parse_numbers,
)
from .footnote_markers import strip_column_footnotes, strip_footnote
from .raw_table import RawRows


def build_column_names(names: list[str], width: int, *, has_header: bool) -> list[str]:
    """Return a unique name for each of `width` columns."""
    if not has_header:
        return [f"Column {index + 1}" for index in range(width)]
    stripped = list(map(strip_footnote, names))
    names = stripped if len(set(stripped)) == len(set(names)) else names
    padded = names + [""] * (width - len(names))
    names = [name or f"Unnamed: {index}" for index, name in enumerate(padded)]
    return list(deduplicate_headers(pd.Index(names, dtype=object)))


def split_composite_key(body: RawRows, names: list[str]) -> tuple[RawRows, list[str]]:
    """Split a first column such as Eurostat's `unit,sex,geo\\time`, if several parts vary."""
    keys = names[0].partition("\\")[0].split(",")
    if "\\" not in names[0] or len(keys) < 2 or set(keys) & set(names):
        return body, names
    rows = [str(cell).split(",") for cell in body.columns[0].raw]
    parts = list(zip(*rows, strict=False))
    if set(map(len, rows)) != {len(keys)} or sum(len(set(part)) > 1 for part in parts) < 2:
        return body, names
    columns = [*map(classify_cells, parts), *body.columns[1:]]
    return replace(body, columns=columns), [*keys, *names[1:]]


def build_frame(
    body: RawRows,
    names: list[str],
    options: ReadOptions,
    separator: str,
    allows_text: Callable[[str], bool],
) -> tuple[pd.DataFrame, list[Note]]:
    """Return the table, and notes on the columns that were converted or were empty.

    A column for which `allows_text` is true stays text if it has affixes or invalid cells, or
    boolean literals other than true and false.
    """
    columns = {
        name: reinterpret_counts(name, cells)
        for index, (name, cells) in enumerate(zip(names, body.columns, strict=True))
        if name != f"Unnamed: {index}" or (cells.kinds > MISSING).any()
    }
    text_names = {*options.text, *_find_unit_label_column(columns)}
    text_names |= {
        name for name, cells in columns.items() if cells.list_affixes() and allows_text(name)
    }
    numeric_names = {
        name
        for name in columns
        if name not in text_names and should_parse_numbers(name, columns[name])
    }
    marks = set().union(*(columns[name].get_decimal_marks() for name in numeric_names))
    cell_options = vars(options) | {"table_marks": marks}
    conversions: dict[Hashable, Sequence[str]] = {}
    formats: dict[str, ColumnFormat] = {}

    def build_column(name: str, cells: ClassifiedCells) -> Any:
        if name in text_names:
            return _build_text_column(cells, options)
        if name not in numeric_names:
            return build_non_numeric_column(name, cells)

        def locate_cell(row: int) -> str:
            return f"Row {body.row_numbers[row]}{body.format_label(row)}, column {name!r}"

        try:
            parsed = parse_numbers(name, cells, cell_options, separator, locate_cell)
        except InputError as error:
            if allows_text(name):
                return _build_text_column(cells, options)
            text_count = np.count_nonzero(cells.kinds == TEXT)
            has_mixed_units = any("units" in remedy for remedy in error.remedies)
            has_unit = get_column_option(options.units, name) not in ("", "convert")
            if not has_unit and (text_count > (0 if name == names[0] else 1) or has_mixed_units):
                raise add_text_remedy(error, name) from None
            raise
        conversions[name], formats[name] = parsed.conversions, parsed.format
        return _downcast_to_integers(parsed.values, cells)

    def build_non_numeric_column(name: str, cells: ClassifiedCells) -> Any:
        is_missing = cells.kinds <= MISSING
        if is_missing.all():
            return np.full(len(is_missing), np.nan)
        if (booleans := cells.parse_booleans()) is None:
            column = _build_text_column(cells, options)
            if (stripped := strip_column_footnotes(column)) is not column:
                conversions[name] = [FOOTNOTE_AFFIX]
            return stripped
        if cells.get_text(int(is_missing.argmin())).lower() not in ("true", "false"):
            if allows_text(name):
                return _build_text_column(cells, options)
            conversions[name] = [BOOLEAN_CONVERSION]
        return pd.arrays.BooleanArray(booleans, is_missing) if is_missing.any() else booleans

    frame = pd.DataFrame(
        {name: build_column(name, cells) for name, cells in columns.items()}, copy=False
    )
    empty_count = len(names) - len(columns)
    empty_notes = (
        [
            Note(
                f"Left out {format_count(empty_count, 'empty column')}.",
                kind=NoteKind.EMPTY_COLUMNS,
            )
        ]
        if empty_count
        else []
    )
    return attach_formats(frame, formats), [*empty_notes, *create_conversion_notes(conversions)]


def _find_unit_label_column(columns: dict[str, ClassifiedCells]) -> list[str]:
    """Return the first column's name if it is like "100 m" and is the only possible label."""
    (name, first), *others = columns.items()
    if UNIT_AFFIX not in first.list_affixes() or not all(cells.is_numeric for _, cells in others):
        return []
    return [name] if len(others) > 1 and len(set(first.raw)) == len(first.raw) else []


def _downcast_to_integers(values: NDArray[Any], cells: ClassifiedCells) -> NDArray[Any]:
    """Return `values` as int64 if all of them are integers that it represents exactly."""
    if not is_integral(values):
        return values
    max_magnitude = np.abs(values).max()
    if max_magnitude < 2**53:
        return values.astype(np.int64)
    if (
        max_magnitude < 2**63
        and cells.match_notation(lambda notation: notation.digit_count and not notation.affix).all()
    ):
        return np.array(list(map(int, cells.raw)), np.int64)  # a float would drop digits
    return values


def _build_text_column(cells: ClassifiedCells, options: ReadOptions) -> "pd.Series[Any]":
    """Return a column as text, in which "NA" and "None" are strings, not missing values."""
    texts = cells.raw
    if not isinstance(texts.dtype, pd.StringDtype):
        texts = np.array(texts, object)
        number_rows = np.flatnonzero(cells.kinds == NUMBER)
        texts[number_rows] = [stringify_cell(cell) for cell in texts[number_rows]]
    column = pd.Series(texts, copy=False)
    is_missing = cells.kinds == EMPTY
    if options.na_values:
        is_missing |= column.isin(options.na_values).to_numpy(bool)
    return column.mask(is_missing) if is_missing.any() else column
