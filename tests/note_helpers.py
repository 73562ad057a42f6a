"""Access to the `Note` objects behind the sentences that users see."""

import re

import pandas as pd

from urmc_widgets.tables.notes import get_attached_notes
from urmc_widgets.tables.table import Table

NUMBER_PATTERN = r"-?\d+(?:,\d{3})*(?:\.\d+)?"


def get_notes(result):
    """Return the notes of a Ranking, a Model, a Table, or a frame from `read_table`."""
    if isinstance(result, pd.DataFrame):
        return list(get_attached_notes(result))
    return list(result.notes if isinstance(result, Table) else result._notes)


def get_note_kinds(result):
    return [note.kind for note in get_notes(result)]


def get_note(result, kind):
    """Return the only note of `kind`."""
    (note,) = (note for note in get_notes(result) if note.kind is kind)
    return note


def extract_values(text, terms=()):
    """Return the numbers and the whole-word occurrences of `terms` in `text`, in order.

    Pass every column name or label as `terms`, so that an unexpected one appears in the result.
    """
    terms = sorted(terms, key=len, reverse=True)
    pattern = "|".join([*map(re.escape, terms), NUMBER_PATTERN])
    return [
        match if match in terms else float(match.replace(",", ""))
        for match in re.findall(rf"(?<!\w)(?:{pattern})(?!\w)", text)
    ]


def summarize_notes(result, terms=()):
    """Return `(kind, extract_values(text, terms))` for each note of `result`."""
    return [(note.kind, extract_values(note.text, terms)) for note in get_notes(result)]
