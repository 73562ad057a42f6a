"""Read a class list: a CSV export from Moodle, Canvas or Blackboard, or a name on each line."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..errors import InputError, format_option
from ..text.phrase_formatting import format_list, to_single_line

MAX_STUDENTS, MAX_NAME_LENGTH = 2000, 200
# Headers in order of preference. Case, spaces and punctuation are ignored.
_FULL_NAME_HEADERS = ("full name", "student name", "student", "name", "names", "students")
_FIRST_NAME_HEADERS = ("first name", "given name", "forename", "first", "name")
_LAST_NAME_HEADERS = ("last name", "surname", "family name", "last")
_IDENTIFIER_HEADERS = (
    *("student id", "student number", "id number", "sis user id", "id", "identifier", "user id"),
    *("username", "sis login id", "email address", "email"),
)
# Canvas exports these rows among the students.
_NON_STUDENT_NAMES = ("Points Possible", "Student, Test", "Test Student")
# In a list with no header, this suggests a second column. "Last, First" does not match.
_COLUMNS_PATTERN = re.compile(r"[;\t]|,\S|,.*[,\d@]|[\d@].*,")


class RosterEntry(NamedTuple):
    """A student's name, and their identifier or an empty string."""

    name: str
    identifier: str = ""


def normalize_name(text: str) -> str:
    """Return `text` in Unicode form NFC, on one line and with single spaces."""
    return " ".join(to_single_line(normalize("NFC", text)).split())


def read_roster(
    path: Path,
    encoding: str = "utf-8-sig",
    name_column: Sequence[str] | None = None,
    id_column: str | None = None,
) -> list[RosterEntry]:
    """Return the students in `path`. `name_column` has the headers whose cells form a name."""
    rows, delimiter = _read_rows(path, encoding)
    header = rows[0] if rows else []
    if name_column:
        name_indices = [_get_column_index(header, name, path) for name in name_column]
    else:
        name_indices = _find_name_indices(header)
    if id_column:
        id_indices = [_get_column_index(header, id_column, path)]
    else:
        id_indices = _find_indices(header, _IDENTIFIER_HEADERS)
    if name_indices and len(header) > 1:
        entries = _read_columns(rows, name_indices, id_indices, path)
    else:
        entries = _read_lines(rows[1:] if name_indices else rows, delimiter, path)
    _validate_entries(entries, path)
    return entries


def _read_rows(path: Path, encoding: str) -> tuple[list[list[str]], str]:
    """Return the rows that are not blank, and the delimiter."""
    contents = path.read_bytes()
    # Blackboard's tab-separated export is UTF-16.
    is_utf_16 = contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = contents.decode("utf-16" if is_utf_16 else encoding).lstrip("\ufeff").lstrip("\r\n")
    except UnicodeError, LookupError:
        raise InputError(
            f"{path.name} is not {encoding} text."
            f" Save it as CSV in UTF-8, or pass {format_option('encoding')}."
        ) from None
    delimiter = max(",;\t", key=re.sub(r'"[^"]*"', "", text).partition("\n")[0].count)
    try:
        rows = list(csv.reader(StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error as error:
        raise InputError(
            f"{path.name} is not valid CSV: {error}. Check its double quotes."
        ) from None
    return [row for row in rows if "".join(row).strip()], delimiter


def _find_indices(header: Sequence[str], candidates: Iterable[str]) -> list[int]:
    keys = [re.sub(r"[\W_]", "", cell).casefold() for cell in header]
    candidate_keys = (re.sub(r"[\W_]", "", candidate).casefold() for candidate in candidates)
    return [keys.index(key) for key in candidate_keys if key in keys]


def _find_name_indices(header: Sequence[str]) -> list[int]:
    first, last = (_find_indices(header, h) for h in (_FIRST_NAME_HEADERS, _LAST_NAME_HEADERS))
    return [first[0], last[0]] if first and last else _find_indices(header, _FULL_NAME_HEADERS)[:1]


def _get_column_index(header: Sequence[str], name: str, path: Path) -> int:
    if not (indices := _find_indices(header, [name])):
        raise InputError(
            f"{path.name} has no column {name!r}. Its first line has {format_list(header, repr)}."
        )
    return indices[0]


def _read_columns(
    rows: list[list[str]], name_indices: list[int], id_indices: list[int], path: Path
) -> list[RosterEntry]:
    header, *body = rows
    records = []
    for row in body:
        if "".join(row[len(header) :]).strip():
            raise InputError(
                f"{path.name} has a row with more cells than its header: {format_list(row, repr)}."
                " Put double quotes around a name that contains the separator."
            )
        cells = [*map(normalize_name, row), *[""] * len(header)]
        name = " ".join(filter(None, (cells[index] for index in name_indices)))
        if name not in _NON_STUDENT_NAMES:
            records.append((name, cells))
    # A platform exports its identifier columns even if they are empty.
    used_indices = [index for index in id_indices if any(cells[index] for _, cells in records)]
    entries = [
        RosterEntry(name, cells[used_indices[0]] if used_indices else "") for name, cells in records
    ]
    if unnamed := [entry.identifier for entry in entries if entry.identifier and not entry.name]:
        raise InputError(
            f"{path.name} has no name for {format_list(unnamed, repr)}."
            " Add the name, or delete the row."
        )
    # A student in two sections has two rows.
    identified = dict.fromkeys(entry if entry.identifier else i for i, entry in enumerate(entries))
    unique_entries = (entries[key] if isinstance(key, int) else key for key in identified)
    return [entry for entry in unique_entries if entry.name]


def _read_lines(rows: list[list[str]], delimiter: str, path: Path) -> list[RosterEntry]:
    lines = [delimiter.join(row).strip(f"{delimiter} \t") for row in rows]
    for row, line in zip(rows, lines, strict=True):
        # The only cell of a row has commas only if it was quoted.
        if _COLUMNS_PATTERN.search(line if len(row) > 1 else line.replace(",", "")):
            raise InputError(
                f"{path.name} seems to have columns, as in {line!r:.80}, but its first line has no"
                " header for the names. If it has a header, pass the names' columns as"
                f" {format_option('name_column')}. If it has none, add one, such as"
                f" {delimiter.join(['Name', 'ID'])!r}. If a name has commas, put it in double"
                " quotes."
            )
    return [RosterEntry(name) for name in map(normalize_name, lines) if name]


def _validate_entries(entries: Sequence[RosterEntry], path: Path) -> None:
    if not 0 < len(entries) <= MAX_STUDENTS or any(
        len(text) > MAX_NAME_LENGTH for entry in entries for text in entry
    ):
        raise InputError(
            f"{path.name} needs a name on each line: from 1 to {MAX_STUDENTS:,} of them,"
            f" of up to {MAX_NAME_LENGTH} characters."
        )
    name_counts = Counter(entry.name for entry in entries)
    identifier_counts = Counter(entry.identifier for entry in entries if entry.identifier)
    duplicates = {name for name, identifier in entries if name_counts[name] > 1 and not identifier}
    duplicates |= {identifier for identifier, count in identifier_counts.items() if count > 1}
    if duplicates:
        raise InputError(
            f"{path.name} has {format_list(sorted(duplicates), repr)} more than once. Make each"
            " unique, for example by adding a student number, or pass a column of unique"
            f" identifiers as {format_option('id_column')}."
        )
