"""Parse a column of cells as numbers, or raise an error that identifies the invalid cell."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...engine.array_types import BoolArray, FloatArray
from ...errors import InputError, Remedy, format_option
from ...text.phrase_formatting import pluralize
from .affixes import (
    COUNT_AFFIX,
    DURATION_AFFIX,
    MULTIPLIER_AFFIX,
    UNIT_AFFIX,
    parse_duration_seconds,
)
from .cell_classification import (
    HEAD_SAMPLE_SIZE,
    MISSING,
    NUMBER,
    TEXT,
    ClassifiedCells,
    classify_cells,
    classify_series,
    is_text_sample,
    parse_float_or_nan,
    stringify_cell,
    translate_strings,
)
from .column_format import ColumnFormat, get_column_option
from .number_formats import ASCII_TRANSLATION, DECIMAL_MARKS, Notation
from .unit_conversion import CellLocator, describe_unit, unify_units

_ParseKey = tuple[int, int, int, bool]

BOOLEAN_CONVERSION = "with yes as 1 and no as 0"

_MAX_MISSING_MARKERS = 5
_COUNT_HEADER = re.compile(
    r"(number of |no\.? |num )?(reviews|ratings|votes|bewertungen|avis|reseñas)( count)?$",
    re.IGNORECASE,
)
# Under these headers, 14:07 is a time of day and 30:12 is a score.
_NON_DURATION_HEADER = re.compile(
    r"\b(start|end|kick.?off|depart\w*|arriv\w*|open\w*|clos\w*|sun(rise|set)|timestamp|time of day"
    r"|uhrzeit|beginn|hora|heure|goals|tore|sk[oó]re|bramki|buts|gole?s?|reti|голы|мячи"
    r"|score|ratio)\b",
    re.IGNORECASE,
)


class ParsedColumn(NamedTuple):
    """A column's numbers, how they were written, and the descriptions of their conversions."""

    values: FloatArray
    format: ColumnFormat
    conversions: Sequence[str]


def parse_values(cells: ClassifiedCells, mark: str) -> FloatArray:
    """Return a column's values, with NaN for cells that are not numbers with decimal `mark`."""
    if cells.values is not None and cells.values_mark in ("", mark):
        is_number = cells.kinds == NUMBER
        return cells.values if is_number.all() else np.where(is_number, cells.values, np.nan)
    values = np.full(len(cells.raw), np.nan)
    is_native = (cells.kinds == NUMBER) & ~cells.match_notation(lambda notation: True)
    values[is_native] = cells.raw[is_native]
    digit_translation = str.maketrans(dict.fromkeys(".,' ") | {mark: "."})
    for key in {_get_parse_key(notation) for notation in cells.notations if notation}:
        rows = _match_parse_key(cells, key, mark)
        prefix_length, suffix_length, exponent, is_duration = key
        texts = cells.raw[rows].tolist()
        if prefix_length or suffix_length or is_duration:
            texts = [
                text[prefix_length : -suffix_length or None] or "0"
                for text in translate_strings(texts, ASCII_TRANSLATION)
            ]
        if is_duration:
            values[rows] = list(map(parse_duration_seconds, texts))
        else:
            # Parsing "880.4e6" is correctly rounded, whereas 880.4 * 1e6 may not be.
            texts = [f"{text}e{exponent}" for text in texts] if exponent else texts
            values[rows] = np.array(
                translate_strings(texts, ASCII_TRANSLATION, digit_translation), float
            )
    values[cells.match_notation(lambda notation: notation.is_negative)] *= -1
    return values


def _match_parse_key(cells: ClassifiedCells, key: _ParseKey, mark: str) -> BoolArray:
    return cells.match_notation(
        lambda notation: mark in notation.marks and _get_parse_key(notation) == key
    )


def _get_parse_key(notation: Notation) -> _ParseKey:
    return (
        notation.prefix_length,
        notation.suffix_length,
        notation.exponent,
        notation.affix == DURATION_AFFIX,
    )


def parse_numbers(
    name: Hashable,
    cells: ClassifiedCells,
    cell_options: Mapping[str, Any],
    separator: str,
    locate_cell: CellLocator,
) -> ParsedColumn:
    """Parse a numeric column of a file or a frame, or raise InputError for its first invalid cell.

    `cell_options` has `decimal`, `na_values` and `units`. Its optional `table_marks` holds the
    unambiguous decimal marks in the table's other columns.
    """
    mark = get_column_option(cell_options["decimal"], name) or _infer_decimal_mark(
        cells, cell_options.get("table_marks", set()), separator, locate_cell
    )
    values = _parse_values_strictly(cells, mark or ".", cell_options["na_values"], locate_cell)
    converted, unit = unify_units(name, cells, values, cell_options["units"], locate_cell)
    affixes = cells.list_affixes()
    has_multiplier = MULTIPLIER_AFFIX in affixes and np.array_equal(
        cells.match_affix(MULTIPLIER_AFFIX), cells.kinds == NUMBER
    )
    if converted is not values:
        affixes = [*(affix for affix in affixes if affix != UNIT_AFFIX), describe_unit(unit)]
    return ParsedColumn(converted, ColumnFormat(unit, mark, has_multiplier), affixes)


def _parse_values_strictly(
    cells: ClassifiedCells, mark: str, na_values: Sequence[str], locate_cell: CellLocator
) -> FloatArray:
    text_rows = np.flatnonzero(cells.kinds == TEXT)
    if len(text_rows):
        row = int(text_rows[0])
        cell = cells.get_text(row)
        count_message = (
            f" The column has {len(text_rows):,} such cells." if len(text_rows) > 1 else ""
        )
        raise InputError(
            f"{locate_cell(row)} holds {quote_cell(cell)} among numbers.{count_message} Correct it,"
            " unless it marks a missing value.",
            *_suggest_na_values(cells.raw[text_rows], na_values),
        )
    has_other_mark = cells.match_notation(lambda notation: mark not in notation.marks)
    for row in np.flatnonzero(has_other_mark)[:1].tolist():
        (other_mark,) = set(DECIMAL_MARKS) - {mark}
        is_mixed = cells.match_decimal_mark(mark).any()
        raise InputError(
            f"{locate_cell(row)} holds {quote_cell(cells.get_text(row))}, which is not a number"
            f" with {format_option('decimal', mark)}. Write all the column's numbers with one"
            f" decimal mark, and pass that as {format_option('decimal')}.",
            *([] if is_mixed else [Remedy(f"Read {other_mark!r} as the mark", decimal=other_mark)]),
        )
    values = parse_values(cells, mark)
    for na_value in map(parse_float_or_nan, na_values):
        values = np.where(values == na_value, np.nan, values)  # `values` may be `cells.values`
    return values


def _suggest_na_values(text_cells: Any, na_values: Sequence[str]) -> list[Remedy]:
    """Return a remedy that adds `text_cells` to `na_values`, if few of them are distinct."""
    markers = list(pd.unique(text_cells))
    if len(markers) > _MAX_MISSING_MARKERS:
        return []
    label = pluralize(len(markers), "It stands for a gap", "They stand for gaps")
    return [Remedy(label, na_values=[*na_values, *markers])]


def add_text_remedy(error: InputError, name: object) -> InputError:
    """Return a copy of `error` with a remedy that reads column `name` as text."""
    text_remedy = Remedy("The column is text", text=[str(name)])
    # Suggest text first for inconvertible units, and for cells such as 5+ or 12A, which are values.
    markers = "".join(str(remedy.get("na_values", [""])[-1]) for remedy in error.remedies)
    is_inconvertible = [type(remedy.get("units")) for remedy in error.remedies] == [dict]
    prefers_text = is_inconvertible or any(map(str.isdigit, markers))
    return InputError(
        error.message,
        *([text_remedy, *error.remedies] if prefers_text else [*error.remedies, text_remedy]),
    )


def _infer_decimal_mark(
    cells: ClassifiedCells, table_marks: set[str], separator: str, locate_cell: CellLocator
) -> str:
    """Infer a column's decimal mark from its cells, or else from the table's other columns.

    `table_marks` holds the unambiguous marks in those columns. Without any, the field `separator`
    indicates the likely locale. Return "" if no number has a mark.
    """
    mark_counts = {mark: np.count_nonzero(cells.match_decimal_mark(mark)) for mark in DECIMAL_MARKS}
    if any(mark_counts.values()):
        return max(DECIMAL_MARKS, key=lambda mark: mark_counts[mark])
    is_ambiguous = cells.match_notation(lambda notation: notation.ambiguous_mark)
    if len(table_marks) == 1:
        return next(iter(table_marks))
    if not is_ambiguous.any():
        return ""
    if "," not in table_marks and _can_assume_point(cells, separator):
        return "."
    row = int(is_ambiguous.argmax())
    cell = cells.get_text(row)
    value_by_mark = {
        mark: stringify_cell(parse_values(classify_cells([cell]), mark)[0])
        for mark in DECIMAL_MARKS
    }
    # In semicolon-separated files, the decimal mark is usually a comma.
    marks = DECIMAL_MARKS[::-1] if separator == ";" else DECIMAL_MARKS
    raise InputError(
        f"{locate_cell(row)} holds {quote_cell(cell)}, which is ambiguous, and no other number"
        " determines the decimal mark.",
        *(Remedy(f"It is {value_by_mark[mark]}", decimal=mark) for mark in marks),
    )


def _can_assume_point(cells: ClassifiedCells, separator: str) -> bool:
    has_comma = cells.match_notation(lambda notation: notation.ambiguous_mark == ",")
    has_point = cells.match_notation(lambda notation: notation.ambiguous_mark == ".")
    if has_comma.any():
        # A three-digit integer or a currency such as $ suggests that the comma groups thousands.
        suggests_grouping = cells.match_notation(
            lambda notation: notation.digit_count == 3 or notation.unit in ("$", "£", "¥", "₹")
        )
        return separator != ";" and not has_point.any() and bool(suggests_grouping.any())
    # Programs write decimals as 1.234. The point may group thousands if the separator is a
    # semicolon, if the column has an integer such as 912, or if it has any integer and the
    # separator is not a comma.
    integers = parse_values(cells, ".")[~has_point & (cells.kinds == NUMBER)]
    if separator == ",":
        return not (np.abs(integers) >= 100).any()
    return separator != ";" and not len(integers)


def should_parse_numbers(name: object, cells: ClassifiedCells) -> bool:
    """Return whether a column is to be read as numbers."""
    if cells.is_numeric and cells.notations and cells.match_affix(DURATION_AFFIX).any():
        return not _NON_DURATION_HEADER.search(str(name).replace("_", " "))
    return cells.is_numeric


def reinterpret_counts(name: object, cells: ClassifiedCells) -> ClassifiedCells:
    """Return `cells` with parenthesized numbers as positive, if `name` is a count of reviews."""
    if not cells.notations or not _COUNT_HEADER.match(str(name).replace("_", " ")):
        return cells
    return replace(
        cells, notations=[notation and _to_count_notation(notation) for notation in cells.notations]
    )


def _to_count_notation(notation: Notation) -> Notation:
    is_parenthesized = notation.is_negative and notation.prefix_length and notation.suffix_length
    if not is_parenthesized or notation.unit:
        return notation
    # A count is an integer, so an ambiguous mark groups thousands.
    marks = tuple(mark for mark in notation.marks if mark != notation.ambiguous_mark)
    return replace(notation, is_negative=False, marks=marks, ambiguous_mark="", affix=COUNT_AFFIX)


def quote_cell(cell: str) -> str:
    """Return a cell in quotes for a message, shortened if it is long."""
    return repr(cell if len(cell) <= 60 else cell[:57] + "...")


def normalize_na_values(na_values: object) -> tuple[str, ...]:
    """Return the option `na_values`, which may be one marker or several, as text."""
    if isinstance(na_values, dict):
        raise InputError(
            f"{format_option('na_values')} takes a list of markers for all columns, not a dict."
        )
    if na_values is None:
        return ()
    na_values = na_values.tolist() if hasattr(na_values, "tolist") else na_values
    if isinstance(na_values, str) or not isinstance(na_values, Iterable):
        na_values = [na_values]
    return tuple(stringify_cell(marker).strip() for marker in na_values)


def parse_text_column(
    column: "pd.Series[Any]", labels: Any, cell_options: Mapping[str, Any]
) -> ParsedColumn | None:
    """Parse a frame's text column, or return None if it is not numeric. Errors name `labels`."""

    def locate_cell(row: int) -> str:
        return f"Row {quote_cell(str(list(labels)[row]))}, column {column.name!r}"

    if is_text_sample(column.iloc[: HEAD_SAMPLE_SIZE + 1].tolist()):
        return None
    cells = reinterpret_counts(column.name, classify_series(column, cell_options["na_values"]))
    if (booleans := cells.parse_booleans()) is not None:
        values = np.where(cells.kinds > MISSING, booleans, np.nan)
        return ParsedColumn(values, ColumnFormat(), [BOOLEAN_CONVERSION])
    if not should_parse_numbers(column.name, cells):
        return None
    return parse_numbers(column.name, cells, cell_options, ",", locate_cell)
