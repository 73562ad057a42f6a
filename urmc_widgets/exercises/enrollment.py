"""Update a homework's students from a roster. A student keeps their table through any change."""

import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ..errors import InputError, format_option, format_suggestion
from ..text.phrase_formatting import format_list
from .generator import generate_exercise_table
from .homework_key import HomeworkKey, Student
from .roster import MAX_NAME_LENGTH, RosterEntry, normalize_name

# Characters and names that are invalid in a file name on some operating system.
_INVALID_FILE_NAME_PATTERN = re.compile(r'[<>:"/\\|?*]|^[. ]+|[. ]+$')
_RESERVED_FILE_NAME_PATTERN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_MAX_STEM_LENGTH = 50


def update_students(
    key: HomeworkKey,
    roster: Sequence[RosterEntry],
    renames: Sequence[Sequence[str]],
    removals: Sequence[str],
    report_progress: Callable[[float], object],
) -> tuple[HomeworkKey, list[str]]:
    """Return `key` after `removals`, `renames` and `roster`, and messages about the changes."""
    # In `active`, an empty `file_stem` marks a student who needs new pages.
    active = {student.code: student for student in key.students}
    removed = {student.code: student for student in key.removed_students}
    for text in removals:
        student = _find_student(active.values(), text)
        removed[student.code] = active.pop(student.code)
    for old_text, new_name in renames:
        student = _find_student(active.values(), old_text)
        active[student.code] = _rename_student(student, normalize_name(new_name))
    _check_unique_labels(active.values())
    matches = _match_entries(roster, active.values())
    matches |= _match_entries([entry for entry in roster if entry not in matches], removed.values())
    _check_edits_are_in_roster(key, roster, matches, active)
    _check_identifier_column(key, roster, matches)
    for completed_count, entry in enumerate(roster, 1):
        student = matches.get(entry) or _create_student(key, entry)
        if removed.pop(student.code, None):
            student = replace(student, file_stem="")
        student = replace(student, identifier=entry.identifier or student.identifier)
        active[student.code] = _rename_student(student, entry.name)
        report_progress(completed_count / len(roster))
    updated = replace(
        key,
        students=tuple(_assign_file_stems(list(active.values()))),
        removed_students=tuple(removed.values()),
    )
    return updated, list(_describe_changes(key, updated, matches))


def _find_student(students: Iterable[Student], text: str) -> Student:
    students, text = list(students), normalize_name(text)
    matches = [student for student in students if text == student.label] or [
        student for student in students if text in (student.name, student.identifier)
    ]
    if not matches:
        suggestion = format_suggestion(text, (student.name for student in students))
        raise InputError(f"The homework has no student {text!r}.{suggestion}")
    if len(matches) > 1:
        labels = format_list([student.label for student in matches], repr)
        raise InputError(f"{text!r} matches {labels}. Pass one of those in full.")
    return matches[0]


def _rename_student(student: Student, name: str) -> Student:
    if name == student.name:
        return student
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A new name needs from 1 to {MAX_NAME_LENGTH} characters.")
    former_names = (*student.former_names, student.name)
    return replace(student, name=name, file_stem="", former_names=former_names)


def _create_student(key: HomeworkKey, entry: RosterEntry) -> Student:
    table = generate_exercise_table(secrets.token_hex(), key.cases, key.attribute_count)
    return Student(entry.name, "", secrets.token_hex(8), table.to_numpy().tolist())


def _check_unique_labels(students: Iterable[Student]) -> None:
    for label, count in Counter(student.label for student in students).items():
        if count > 1:
            raise InputError(
                f"{label!r} already has a page. Choose another name, or withdraw that page by"
                f" adding {format_option('remove', label)}."
            )


def _match_entries(
    entries: Sequence[RosterEntry], students: Iterable[Student]
) -> dict[RosterEntry, Student]:
    """Match by identifier, and then by name where either side has no identifier."""
    students = list(students)
    by_identifier = {student.identifier: student for student in students if student.identifier}
    matches = {e: by_identifier[e.identifier] for e in entries if e.identifier in by_identifier}
    matched_codes = {student.code for student in matches.values()}
    by_name: dict[str, list[Student]] = {}
    for student in students:
        if student.code not in matched_codes:
            by_name.setdefault(student.name, []).append(student)
    for entry in [entry for entry in entries if entry not in matches]:
        for student in by_name.get(entry.name, []):
            if entry.identifier and student.identifier:
                continue
            if student.code in matched_codes:
                raise InputError(
                    f"The roster has several students called {entry.name!r}, and one already has a"
                    " page with no identifier. Run the command with only that student's row, and"
                    " then with the whole roster."
                )
            matches[entry] = student
            matched_codes.add(student.code)
            break
    return matches


def _check_edits_are_in_roster(
    key: HomeworkKey,
    roster: Sequence[RosterEntry],
    matches: dict[RosterEntry, Student],
    active: dict[str, Student],
) -> None:
    """Raise InputError if `roster` would undo a removal or a rename, or add the old name again."""
    listed_names = {student.code: entry.name for entry, student in matches.items()}
    unmatched_names = {entry.name for entry in roster if entry not in matches}
    for before in key.students:
        after, listed_name = active.get(before.code), listed_names.get(before.code)
        if after is None:
            is_stale = listed_name is not None
        elif listed_name is None:
            is_stale = after.name != before.name and before.name in unmatched_names
        else:
            is_stale = after.name not in (before.name, listed_name)
        if is_stale:
            action = "Delete" if after is None else "Correct"
            raise InputError(f"The roster still lists {before.label!r}. {action} it there too.")


def _check_identifier_column(
    key: HomeworkKey, roster: Sequence[RosterEntry], matches: dict[RosterEntry, Student]
) -> None:
    """Raise InputError if several students seem to have changed identifier."""
    listed_codes = {student.code for student in matches.values()}
    unlisted_names = {s.name for s in key.students if s.identifier and s.code not in listed_codes}
    names = [e.name for e in roster if e not in matches and e.name in unlisted_names]
    if len(names) > 1:
        raise InputError(
            f"{format_list(names, repr)} already have pages, under other identifiers. Pass the"
            f" column that was used before as {format_option('id_column')}. If they are new"
            " students, list their namesakes in the roster too."
        )


def _assign_file_stems(students: Sequence[Student]) -> Iterator[Student]:
    used_stems = {student.file_stem.casefold() for student in students}
    name_counts = Counter(student.name for student in students)
    for student in students:
        text = student.label if name_counts[student.name] > 1 else student.name
        stem = student.file_stem or _make_unique_file_stem(text, used_stems)
        used_stems.add(stem.casefold())
        yield replace(student, file_stem=stem)


def _make_unique_file_stem(name: str, used_stems: set[str]) -> str:
    """Return a file stem for `name` that is valid on every system and not in `used_stems`."""
    base_name = _INVALID_FILE_NAME_PATTERN.sub("_", name[:_MAX_STEM_LENGTH])
    stem = base_name = (
        f"_{base_name}" if _RESERVED_FILE_NAME_PATTERN.match(base_name) else base_name
    )
    number = 1
    while stem.casefold() in used_stems:
        number += 1
        stem = f"{base_name} ({number})"
    return stem


def _describe_changes(
    before: HomeworkKey, after: HomeworkKey, matches: dict[RosterEntry, Student]
) -> Iterator[str]:
    if not before.students:
        return
    previous = {student.code: student for student in before.students}
    current = {student.code: student for student in after.students}
    if added := [student.label for student in after.students if student.code not in previous]:
        yield f"Added {format_list(added, repr)}."
    for code, student in previous.items():
        if code not in current:
            yield f"Removed {student.label!r}. Listing them again restores their table."
        elif current[code].name != student.name:
            yield f"Renamed {student.name!r} to {current[code].name!r}, with the same table."
    listed_codes = {student.code for student in matches.values()}
    unlisted = [s.label for s in after.students if s.code in previous.keys() - listed_codes]
    if unlisted:
        yield (
            f"Not in this roster, and kept: {format_list(unlisted, repr)}. To change that, pass"
            f" {format_option('remove')} NAME or {format_option('rename')} OLD NEW."
        )
    name_matches = [
        entry.name
        for entry, student in matches.items()
        if student.code in previous and not (entry.identifier and student.identifier)
    ]
    # In a list of late students, or in a run that changes nothing, a known name may be a namesake.
    if name_matches and (unlisted or after == before):
        yield (
            f"No new page for {format_list(name_matches, repr)}, since the name already has one."
            " For a different student, make the name unique, for example by adding a number."
        )
