"""The record of the rows that are left out of a table, and the notes that report them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from ...errors import Remedy
from ...text.phrase_formatting import format_count, format_list, pluralize
from ..decisions import Decision
from ..notes import Note, NoteKind, format_row_numbers

_MAX_REMEDY_ROWS = 60


class RowReason(StrEnum):
    """Why a row is not an object. The names are stored in pickles, and must not change."""

    SKIPPED = "as asked"
    TITLE = "above the header"
    SUBHEADER = "names or units under the header"
    DIRECTIONS = "directions"
    REPEATED_HEADER = "a copy of the header"
    FOOTER = "notes below the table"
    HEADING = "headings or comments"
    MAXIMUM_SCORES = "full marks"
    SUM = "the sum of other rows"
    STATISTIC = "an average or another statistic of the rows"
    GROUP = "a group of other rows"


class ExcludedRows(NamedTuple):
    """The one-based `numbers` of the rows that were left out for `reason`.

    Only aggregates have `labels`, because a title or a footnote may be private.
    """

    reason: RowReason
    numbers: tuple[int, ...]
    labels: tuple[str, ...] = ()


_NOTE_BY_REASON = frozendict(
    {
        RowReason.SKIPPED: ("as asked", NoteKind.SKIPPED_ROWS),
        RowReason.TITLE: ("above the header", NoteKind.ROWS_ABOVE_HEADER),
        RowReason.SUBHEADER: ("of names or units under the header", NoteKind.ROWS_BELOW_HEADER),
        RowReason.DIRECTIONS: ("of directions", NoteKind.DIRECTION_ROWS),
        RowReason.REPEATED_HEADER: ("repeating the header", NoteKind.REPEATED_HEADER_ROWS),
        RowReason.FOOTER: ("of notes below the table", NoteKind.FOOTER_ROWS),
        RowReason.HEADING: ("of headings or comments", NoteKind.HEADING_ROWS),
        RowReason.MAXIMUM_SCORES: ("of full marks", NoteKind.MAXIMUM_SCORE_ROWS),
    }
)
_AGGREGATE_NOTE = ("of totals or averages", NoteKind.AGGREGATE_ROWS)


def split_decisions(
    decisions: Mapping[Any, Decision[RowReason]],
    row_numbers: Any,
    keep_rows: Collection[int],
    names: Any = None,
) -> tuple[list[ExcludedRows], tuple[Decision[RowReason], ...]]:
    """Return the rows to leave out and the uncertain decisions, by number instead of by index."""
    indices_by_reason: dict[RowReason, list[int]] = {}
    uncertain_rows, keep_rows = [], set(keep_rows)
    for index, decision in sorted(decisions.items()):
        if not decision.is_certain:
            uncertain_rows.append(decision._replace(target=int(row_numbers[index])))
        elif row_numbers[index] not in keep_rows:
            indices_by_reason.setdefault(decision.reason, []).append(index)
    excluded_rows = [
        ExcludedRows(
            reason,
            tuple(row_numbers[indices].tolist()),
            () if names is None or reason in _NOTE_BY_REASON else tuple(names.iloc[indices]),
        )
        for reason, indices in indices_by_reason.items()
    ]
    return excluded_rows, tuple(uncertain_rows)


def create_exclusion_notes(excluded_rows: Iterable[ExcludedRows]) -> list[Note]:
    """Return a note for each kind of excluded row. Its public text has only their count."""
    groups: dict[tuple[str, NoteKind], list[ExcludedRows]] = {}
    for rows in excluded_rows:
        groups.setdefault(_NOTE_BY_REASON.get(rows.reason, _AGGREGATE_NOTE), []).append(rows)
    notes = []
    for (description, kind), group in groups.items():
        numbers = sorted(number for rows in group for number in rows.numbers)
        labels = list(dict.fromkeys(label for rows in group for label in rows.labels if label))
        summary = f"Left out {format_count(len(numbers), 'row')} {description}"
        suffix = f" ({format_list(labels, max_items=4)})" if labels else ""
        note = Note(f"{summary}: {format_row_numbers(numbers)}{suffix}.", f"{summary}.", kind=kind)
        if kind is NoteKind.AGGREGATE_ROWS and len(numbers) <= _MAX_REMEDY_ROWS:
            words = f"Rank {pluralize(len(numbers), 'it', 'them')} too"
            note = replace(note, remedies=(Remedy(words, keep_rows=numbers),))
        notes.append(note)
    return notes
