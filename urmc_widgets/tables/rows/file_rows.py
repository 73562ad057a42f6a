"""Filter a file's rows before parsing, because notes and totals put text among numbers."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.array_types import BoolArray, FloatArray, IntArray
from ...text.phrase_formatting import format_count
from ..columns.header_patterns import classify_header
from ..decisions import Decision, apply_rules
from ..notes import Note, NoteKind
from ..options import ReadOptions
from ..parsing.cell_classification import EMPTY, MISSING, NUMBER, TEXT
from ..parsing.number_formats import classify_cell
from ..parsing.numeric_column import parse_values
from ..readers.header_detection import Header
from ..readers.raw_table import RawRows
from .exclusion import ExcludedRows, RowReason, split_decisions
from .name_patterns import is_group_name
from .profile import MAX_COLUMNS, RowProfile
from .rules import Decisions, decide_rows

_UNAMBIGUOUS_NOTE = re.compile(
    r"""(data\ )?(sources?|notes?|footnotes?|quellen?|fuentes?|fonte|bron|nota|anmerkung(en)?
    |exported|generated|(last\ )?updated|rows|records)\ ?:.* | [#*†‡©]+\ .* | https?://.*""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_LIKELY_NOTE = re.compile(
    r"""[#*†‡©¹²³`].* | \(?(\d{1,2}|[a-z]{1,2})[.)]\ .* | .*(:\ |\ =\ ).*
    | (?i:(foot)?notes?|sources?|(exported|generated|created|copyright|end\ of)\ .*)""",
    re.VERBOSE | re.DOTALL,
)
_MAX_FOOTER_ROWS, _MIN_SENTENCE_WORDS = 1_000, 5


class RowFilter:
    """The rows of `body` that remain, and a record of those that were left out or are uncertain."""

    def __init__(self, body: RawRows, header: Header, options: ReadOptions) -> None:
        self.body, self.header, self.options = body, header, options
        self.excluded_rows = list(header.excluded_rows)
        self.uncertain_rows: tuple[Decision[RowReason], ...] = ()
        self.notes: list[Note] = []
        for rows in header.excluded_rows:
            if rows.reason is RowReason.DIRECTIONS:
                self.body = body.take(body.row_numbers != rows.numbers[0])
        if options.skip_rows:
            is_skipped = np.isin(self.body.row_numbers, options.skip_rows)
            self._drop_rows(is_skipped, RowReason.SKIPPED)
        self._drop_rows(self._find_repeated_headers(), RowReason.REPEATED_HEADER)
        self._drop_empty_rows()
        self._apply_decisions(apply_rules((detect_footers, detect_headings), self))

    def drop_aggregates(self, names: list[str]) -> None:
        """Apply the rules that data frames share. `names` are the columns' names."""
        body, mark = self.body, self.options.shared_decimal or self.body.infer_decimal_mark()
        keys = [index for index, name in enumerate(names) if classify_header(name)]
        measures = [body.columns[index] for index in body.numeric_indices if index not in keys]
        # A first column of codes or years may have the word Total.
        texts = [cells for cells in body.columns if not cells.is_numeric]
        texts += [cells for cells in body.columns[:1] if cells.is_numeric]

        def read_values(rows: IntArray | slice) -> FloatArray:
            columns = [
                parse_values(
                    cells.take(rows),
                    marks.pop() if len(marks := cells.get_decimal_marks()) == 1 else mark,
                )
                for cells in measures[-MAX_COLUMNS:]
            ]
            return np.array(columns, float)

        profile = RowProfile(
            len(body.row_numbers),
            [cells.raw for cells in texts if cells.kinds.max(initial=0) == TEXT],
            read_values,
            (body.columns[index].kinds <= MISSING for index in keys),
        )
        self._apply_decisions(decide_rows(profile), profile)

    def _apply_decisions(
        self, decisions: Mapping[Any, Decision[RowReason]], profile: RowProfile | None = None
    ) -> None:
        if decisions:
            numbers = self.body.row_numbers
            excluded_rows, self.uncertain_rows = split_decisions(
                decisions, numbers, self.options.keep_rows, profile and profile.names
            )
            self.excluded_rows += excluded_rows
            excluded_numbers = [number for rows in excluded_rows for number in rows.numbers]
            self.body = self.body.take(~np.isin(numbers, excluded_numbers))

    def _drop_rows(self, rows: BoolArray, reason: RowReason) -> None:
        if (
            rows.any()
            and (rows := rows & ~np.isin(self.body.row_numbers, self.options.keep_rows)).any()
        ):
            numbers = tuple(self.body.row_numbers[rows].tolist())
            self.excluded_rows.append(ExcludedRows(reason, numbers))
            self.body = self.body.take(~rows)

    def _find_repeated_headers(self) -> BoolArray:
        """Return a mask of the copies of the header, from pagination or concatenated files."""
        columns = [
            pair for pair in zip(self.body.columns, self.header.cells, strict=False) if pair[1]
        ]
        is_repeat = np.zeros(len(self.body.row_numbers), bool)
        texts = [(cells, name) for cells, name in columns if classify_cell(name) == "text"]
        # A repeated header puts a text cell in every column whose name is text.
        if len(columns) > 1 and all(cells.kinds.max(initial=0) == TEXT for cells, _ in texts):
            for row in np.flatnonzero(texts[0][0].raw == texts[0][1]).tolist() if texts else ():
                is_repeat[row] = all(cells.get_text(row) == name for cells, name in columns)
        return is_repeat

    def _drop_empty_rows(self) -> None:
        if any(cells.kinds.min(initial=TEXT) > MISSING for cells in self.body.columns):
            return
        is_filled = np.zeros(len(self.body.row_numbers), bool)
        for cells in self.body.columns:
            is_text_column = not cells.is_numeric and (cells.kinds == TEXT).any()
            is_filled |= cells.kinds > (EMPTY if is_text_column else MISSING)  # NA may be Namibia
        if count := int(np.count_nonzero(~np.trim_zeros(is_filled, "b"))):
            text = f"Left out {format_count(count, 'empty row')}."
            self.notes.append(Note(text, kind=NoteKind.EMPTY_ROWS))
        self.body = self.body.take(is_filled)


def detect_footers(rows: RowFilter) -> Decisions:
    """Detect the trailing rows without numbers, from the first that is a note."""
    body, field_count, row_count = rows.body, rows.header.field_count, len(rows.body.row_numbers)

    def is_data_row(row: int) -> bool:
        is_number = [body.columns[index].kinds[row] == NUMBER for index in body.numeric_indices]
        is_complete = all(is_number) and body.field_counts[row] == field_count
        # "Source: World Bank, 2020" is split at its comma.
        return any(is_number) and (
            is_complete or not _UNAMBIGUOUS_NOTE.fullmatch(body.get_filled_cells(row)[0])
        )

    start = row_count
    while start > max(row_count - _MAX_FOOTER_ROWS, 1) and not is_data_row(start - 1):
        start -= 1
    preceding_rows = range(max(start - 200, 0), start if start < row_count else 0)
    labels = [text for row in preceding_rows for text in body.get_text_cells(row)[:1]]
    # A colon or a sentence does not indicate a note if the labels above have them too.
    has_plain_labels = 20 * sum(map(_is_note_text, labels)) <= len(labels)
    for row in range(start, row_count):
        if _is_note(body, row, body.field_counts[row] != field_count, has_plain_labels):
            yield from (Decision(index, RowReason.FOOTER, True) for index in range(row, row_count))
            return


def _is_note(body: RawRows, row: int, is_ragged: bool, has_plain_labels: bool) -> bool:
    text = body.get_filled_cells(row)[0]
    indices = [index for index, cells in enumerate(body.columns) if cells.kinds[row] == TEXT]
    is_detached = body.row_numbers[row] > body.row_numbers[row - 1] + 1
    if _UNAMBIGUOUS_NOTE.fullmatch(text) or not (body.numeric_indices and indices):
        return bool(_UNAMBIGUOUS_NOTE.fullmatch(text))
    if len(indices) > 1 and not is_ragged:
        # A full-width row with several text cells is an object, except "Author, A. Smith".
        return bool(is_detached and len(indices) == 2 and indices[1] in body.numeric_indices)
    is_misaligned = is_ragged or body.numeric_indices[0] in indices
    return bool(is_detached or is_misaligned or (has_plain_labels and _is_note_text(text)))


def _is_note_text(text: str) -> bool:
    """Return whether `text` has a note marker or is a sentence, with mostly lowercase words."""
    words = text.split()
    is_sentence = len(words) >= _MIN_SENTENCE_WORDS and 2 * sum(map(str.islower, words)) > len(
        words
    )
    return is_sentence or bool(_LIKELY_NOTE.fullmatch(text))


def detect_headings(rows: RowFilter) -> Decisions:
    """Detect the rows whose only cell is a comment or a section's heading."""
    body = rows.body
    if (
        rows.header.field_count < 3
        or sum(cells.kinds.min(initial=TEXT) > MISSING for cells in body.columns) > 1
    ):
        return
    filled_counts = np.zeros(len(body.row_numbers), np.int16)
    for cells in body.columns:
        filled_counts += cells.kinds > MISSING
    for index, cells in enumerate(body.columns):
        for row in np.flatnonzero((filled_counts == 1) & (cells.kinds == TEXT))[
            :_MAX_FOOTER_ROWS
        ].tolist():
            text = cells.get_text(row)
            next_text = cells.get_text(row + 1) if row + 1 < len(filled_counts) else ""
            is_comment = text.startswith("#") or len(text.split()) > 2 * _MIN_SENTENCE_WORDS
            is_styled = text.endswith(":") or (
                text.isupper() and len(text) > 5 and not next_text.isupper()
            )
            if (
                (index == 0 if cells.is_numeric else is_styled and next_text)
                or (is_comment and body.field_counts[row] == 1)
                # An object would have the rank or the code that precedes its name.
                or (index > 0 and is_group_name(next_text))
            ):
                yield Decision(row, RowReason.HEADING, True)
