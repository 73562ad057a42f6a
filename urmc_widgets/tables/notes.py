"""Structured notes on what was excluded or converted while computing a ranking."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import pandas as pd

from ..errors import Remedy
from ..text.phrase_formatting import format_count, format_list, pluralize

ATTRS_KEY = "urmc_notes"


class NoteKind(StrEnum):
    """What a note reports. The values are stored in pickles, and must not change."""

    # The note was stored without a kind.
    UNKNOWN = "unknown"
    # Reading a file.
    ENCODING_DETECTED = "encoding_detected"
    SHEETS_WITHOUT_TABLE = "sheets_without_table"
    HIDDEN_SHEETS = "hidden_sheets"
    HIDDEN_COLUMNS = "hidden_columns"
    UNCALCULATED_FORMULAS = "uncalculated_formulas"
    STRAY_CELLS = "stray_cells"
    EMPTY_COLUMNS = "empty_columns"
    EMPTY_ROWS = "empty_rows"
    SKIPPED_ROWS = "skipped_rows"
    ROWS_ABOVE_HEADER = "rows_above_header"
    ROWS_BELOW_HEADER = "rows_below_header"
    DIRECTION_ROWS = "direction_rows"
    REPEATED_HEADER_ROWS = "repeated_header_rows"
    MAXIMUM_SCORE_ROWS = "maximum_score_rows"
    FOOTER_ROWS = "footer_rows"
    HEADING_ROWS = "heading_rows"
    AGGREGATE_ROWS = "aggregate_rows"
    POSSIBLE_TOTAL_ROWS = "possible_total_rows"
    # Choosing the objects and attributes.
    PIVOTED = "pivoted"
    TRANSPOSED = "transposed"
    CONVERTED_COLUMNS = "converted_columns"
    UNORDERED_LEVELS = "unordered_levels"
    INFERRED_LABEL = "inferred_label"
    EXCLUDED_ROWS = "excluded_rows"
    EXCLUDED_COLUMNS = "excluded_columns"
    # Fitting and scoring.
    UNRANKED_ROWS = "unranked_rows"
    IMPUTED_VALUES = "imputed_values"
    TRANSFORMED_VALUES = "transformed_values"
    CAPPED_VALUES = "capped_values"
    FLIPPED_WEIGHTS = "flipped_weights"
    UNUSED_DIRECTIONS = "unused_directions"
    UNDEFINED_CORRELATIONS = "undefined_correlations"
    NEAR_DUPLICATE_ATTRIBUTES = "near_duplicate_attributes"
    ZERO_WEIGHTS = "zero_weights"


@dataclass(frozen=True)
class Note:
    """A message for the analyst. `str` returns its text followed by its remedies.

    Attributes
    ----------
    text : str
        The text for the analyst. It names no option, so it is valid in every interface.
    public : str or None
        The text for published output, if it differs from `text`. "" omits the note there.
    remedies : tuple of Remedy
        Options that undo or improve what the note reports, to merge into the call that made it.
    kind : NoteKind
        What the note reports, independent of its wording.

    Examples
    --------
    >>> remedies, kind = (Remedy("Keep it", keep_rows=[8]),), NoteKind.AGGREGATE_ROWS
    >>> note = Note("Left out 'World'.", "Left out 1 row.", remedies, kind=kind)
    >>> str(note), note.public_text
    ("Left out 'World'. Keep it: keep_rows=[8].", 'Left out 1 row.')
    """

    text: str
    public: str | None = None
    remedies: tuple[Remedy, ...] = field(default=(), hash=False)
    kind: NoteKind = field(kw_only=True)

    @property
    def public_text(self) -> str:
        """The text for published output."""
        return self.text if self.public is None else self.public

    def __str__(self) -> str:
        return " ".join(
            [self.text, *(f"{remedy.words}: {remedy.spelt()}." for remedy in self.remedies)]
        )

    def __getstate__(self) -> Mapping[str, Any]:
        return encode_note(self)

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        vars(self).update(vars(decode_note(state)))


def encode_note(note: Note) -> Mapping[str, Any]:
    """Return a note's record. The keys are stored in pickles, and must not change."""
    return {
        "text": note.text,
        "public": note.public,
        "remedies": note.remedies,
        "kind": str(note.kind),
    }


def decode_note(record: Mapping[str, Any]) -> Note:
    """Return the note in a record. Records written by release 0.2.0 have no kind."""
    kind = NoteKind(record.get("kind", NoteKind.UNKNOWN))
    return Note(record["text"], record["public"], record["remedies"], kind=kind)


class _Sentence(str):
    """A note in a frame's `attrs`, which must be JSON-serializable.

    A pickled frame stores the names of this module, this class, its attribute and `Note`.
    """

    note: Note


def attach_notes(frame: pd.DataFrame, notes: Iterable[Note]) -> pd.DataFrame:
    """Store `notes` in `frame.attrs` as strings, and return `frame`."""
    sentences = []
    for note in notes:
        sentences.append(_Sentence(note))
        # The remedies are file-reading options, which do not apply to the resulting frame.
        sentences[-1].note = replace(note, remedies=())
    frame.attrs[ATTRS_KEY] = tuple(sentences)
    return frame


def get_attached_notes(frame: pd.DataFrame) -> tuple[Note, ...]:
    """Return the notes in `frame.attrs`.

    A plain string may contain private data, so its note has no public text.
    """
    return tuple(
        entry
        if isinstance(entry, Note)
        else getattr(entry, "note", Note(str(entry), "", kind=NoteKind.UNKNOWN))
        for entry in frame.attrs.get(ATTRS_KEY, ())
    )


def create_conversion_notes(conversions: Mapping[Hashable, Sequence[str]]) -> list[Note]:
    """Return one note per type of conversion. Its public text omits the column names."""
    names_by_conversion: dict[str, list[Hashable]] = {}
    for name, descriptions in conversions.items():
        for description in descriptions:
            names_by_conversion.setdefault(description, []).append(name)
    return [
        Note(
            f"Read {format_list(names)} {description}.",
            f"Read {format_count(len(names), 'column')} {description}.",
            kind=NoteKind.CONVERTED_COLUMNS,
        )
        for description, names in names_by_conversion.items()
    ]


def format_row_numbers(numbers: Sequence[int]) -> str:
    """Return "row 4", "rows 4 to 9" or "rows 4, 7 and 9", shortened if there are many."""
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    return f"{pluralize(len(numbers), 'row', 'rows')} {format_list(numbers, max_items=6)}"
