"""Reject a file's malformed rows, with remedies that change the layout."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...engine.array_types import BoolArray
from ...errors import InputError, Remedy, format_option
from ...text.phrase_formatting import format_count
from ..notes import format_row_numbers
from ..parsing.cell_classification import MISSING, NUMBER, TEXT
from ..parsing.numeric_column import parse_values, quote_cell
from .header_detection import Header
from .raw_table import RawRows

_MAX_REMEDY_ROWS = 50
_MAX_TRANSPOSED_ROWS = 200


def check_field_counts(body: RawRows, header: Header) -> None:
    """Reject a row with too few or too many fields, because its values may be misaligned."""
    if (body.field_counts == header.field_count).all():
        return
    named_count = max(
        (index + 1 for index, name in enumerate(header.names) if name), default=header.field_count
    )
    is_invalid = (body.field_counts < named_count) & (body.count_cells(NUMBER) > 0)
    for cells in body.columns[named_count:]:
        is_invalid |= (body.field_counts > header.field_count) & (cells.kinds > MISSING)
    for row in np.flatnonzero(is_invalid)[:1].tolist():
        check_second_table(body, header, row)
        field_count = body.field_counts[row]
        advice = (
            "Quote any cell that holds the separator"
            if field_count > named_count
            else "Add its empty cells"
        )
        raise InputError(
            f"Row {body.row_numbers[row]}{body.format_label(row)} has"
            f" {format_count(field_count, 'field')} where the header has {header.field_count}."
            f" {advice}, or pass {format_option('header')} if the header is another row.",
            *_suggest_skip_rows(body, is_invalid),
        )


def check_second_table(body: RawRows, header: Header, invalid_row: int) -> None:
    """Reject a row of names, up to `invalid_row`, that is detached or resembles the header."""
    is_header_like = (body.count_cells(NUMBER) == 0) & (body.count_cells(TEXT) > 0)
    for row in np.flatnonzero(is_header_like[: invalid_row + 1])[:_MAX_REMEDY_ROWS].tolist():
        texts, number = body.get_text_cells(row), int(body.row_numbers[row])
        is_detached = row > 0 and number > body.row_numbers[row - 1] + 1
        is_similar = 2 * len(set(texts).intersection(header.cells)) >= len(texts)
        if row > 1 and len(set(texts)) > 1 and (is_detached or is_similar):
            rows = range(number, int(body.row_numbers[-1]) + 1)
            raise InputError(
                f"Row {number} holds {quote_cell(texts[-2])} and {quote_cell(texts[-1])} where"
                " numbers are expected, so a second table seems to start there.",
                Remedy(f"Leave out {format_row_numbers(rows)}", skip_rows=rows),
                Remedy(f"Read the table at row {number}", header=number),
                *_suggest_skip_rows(body, is_header_like),
            )


def diagnose_layout(
    error: InputError, body: RawRows, header: Header, numbers: Sequence[Any]
) -> InputError:
    """Return the likeliest cause of `error`, which is about a cell, with remedies for the layout.

    `numbers` are the rows that are probably aggregates.
    """
    text_counts = body.count_cells(TEXT)
    is_aggregate = np.isin(body.row_numbers, numbers) & (text_counts > 0)
    remedies = [*_suggest_skip_rows(body, is_aggregate)]
    if _is_transposed(body, header):
        remedies.insert(0, Remedy("The columns are the objects", transpose=True))
    is_header_like = (text_counts > 1) & (body.count_cells(NUMBER) == 0)
    for row in np.flatnonzero(is_header_like)[:1].tolist():
        columns = [body.columns[index] for index in body.numeric_indices]
        texts = [
            *dict.fromkeys(cells.get_text(row) for cells in columns if cells.kinds[row] == TEXT)
        ]
        if len(texts) > 1:
            number = int(body.row_numbers[row])
            remedies += _suggest_skip_rows(body, is_header_like)
            if row == 0 and header.row_numbers:
                header_remedies = [
                    Remedy("It is part of the header", header=[*header.row_numbers, number]),
                    Remedy("It is the header", header=number),
                ]
                has_distinct_names = len({*header.names, ""}) > len(header.names)
                position = len(remedies) if has_distinct_names else 0
                remedies[position:position] = header_remedies
            return InputError(
                f"Row {number} holds {quote_cell(texts[0])} and {quote_cell(texts[1])} in numeric"
                " columns.",
                *remedies,
            )
    return InputError(error.message, *remedies, *error.remedies) if remedies else error


@np.errstate(all="ignore")
def _is_transposed(body: RawRows, header: Header) -> bool:
    """Return whether the rows differ in magnitude far more than columns that are named by words."""
    indices, mark = body.numeric_indices, body.infer_decimal_mark()
    names = [header.names[index] for index in indices if index < len(header.names)]
    if len(names) < 3 or len(body.row_numbers) > _MAX_TRANSPOSED_ROWS:
        return False
    logs = np.log([np.abs(parse_values(body.columns[index], mark)) for index in indices])
    logs = logs[:, np.isfinite(logs).all(axis=0)]
    has_periods = 2 * sum(any(map(str.isdigit, name)) for name in names) > len(names)
    # A row whose cells are all words, or all have units, is one measure.
    is_plain = [
        (cells.kinds != TEXT) & ~cells.match_notation(lambda notation: notation.affix)
        for cells in map(body.columns.__getitem__, indices)
    ]
    has_measure_row = (np.mean(is_plain, axis=0) <= 0.25).any()
    return bool(
        has_measure_row
        and not has_periods
        and logs.shape[1] > 1
        and logs.mean(axis=0).std() > 2 * logs.mean(axis=1).std()
    )


def _suggest_skip_rows(body: RawRows, rows: BoolArray) -> list[Remedy]:
    """Return a remedy that skips the invalid `rows`, unless there are none or too many."""
    row_numbers = body.row_numbers[rows].tolist()
    if not 0 < len(row_numbers) <= min(_MAX_REMEDY_ROWS, len(rows) / 2):
        return []
    return [Remedy(f"Leave out {format_row_numbers(row_numbers)}", skip_rows=row_numbers)]
