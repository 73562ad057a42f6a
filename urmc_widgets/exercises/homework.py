"""Write a class's homework: a page and a solution for each student, and the key."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..errors import InputError, format_option
from ..text.phrase_formatting import format_count
from . import worksheet
from .enrollment import update_students
from .file_preservation import copy_to_backup
from .form import save_form
from .homework_key import ANSWERS_FORMAT, FORMAT_VERSION, KEY_FILE_NAME, HomeworkKey, Student
from .options import parse_case_letters
from .printable_page import Sheet
from .roster import RosterEntry

_PAGE_DIRECTORY_NAMES = ("students", "solutions")


def create_homework(
    roster: Sequence[RosterEntry],
    output_directory: Path,
    report_progress: Callable[[float], object],
    *,
    title: str | None = None,
    cases: str | Iterable[str] | None = None,
    attributes: int | None = None,
    rename: Sequence[Sequence[str]] = (),
    remove: Sequence[str] = (),
) -> list[str]:
    """Write the key and the missing pages, and return messages about the changes.

    No page is overwritten. Those of a renamed or removed student move to `withdrawn/`.
    """
    previous_key = _load_key(output_directory, title, cases, attributes)
    key, messages = update_students(
        previous_key, roster, rename, remove, lambda fraction: report_progress(fraction / 2)
    )
    _withdraw_pages(previous_key, key, output_directory)
    for name in _PAGE_DIRECTORY_NAMES:
        (output_directory / name).mkdir(parents=True, exist_ok=True)
    # The key is written first, so that every page that exists can be graded.
    key.write_json(output_directory)
    page_count = 0
    for completed_count, student in enumerate(key.students, 1):
        page_path, solution_path = _get_page_paths(student, output_directory)
        page_count += not page_path.exists()
        if not (page_path.exists() and solution_path.exists()):
            _save_student_pages(key, student, page_path, solution_path)
        report_progress((1 + completed_count / len(key.students)) / 2)
    return [
        *messages,
        f"Wrote {format_count(page_count, 'page')} to hand out,"
        f" in {output_directory / _PAGE_DIRECTORY_NAMES[0]}.",
    ]


def _load_key(
    directory: Path, title: str | None, cases: str | Iterable[str] | None, attributes: int | None
) -> HomeworkKey:
    """Return the key in `directory`, or a new one with no students."""
    requested = HomeworkKey(
        secrets.token_hex(8), title or "URMC homework", parse_case_letters(cases), attributes
    )
    if not (directory / KEY_FILE_NAME).exists():
        for name in _PAGE_DIRECTORY_NAMES:
            if any((directory / name).glob("*.html")):
                raise InputError(
                    f"{directory / name} has pages, but {directory / KEY_FILE_NAME} does not exist."
                    " Put the key back, or choose a new output directory."
                )
        return requested
    key = HomeworkKey.read_json(directory)
    conflicts = {
        "title": title is not None and requested.title != key.title,
        "cases": cases is not None and requested.cases != key.cases,
        "attributes": attributes is not None and requested.attribute_count != key.attribute_count,
    }
    for name, has_conflict in conflicts.items():
        if has_conflict:
            raise InputError(
                f"{directory} holds homework that was set with another"
                f" {format_option(name)}, and its pages may have been distributed."
                " Choose a new output directory."
            )
    return key


def _get_page_paths(student: Student, directory: Path) -> list[Path]:
    return [directory / name / f"{student.file_stem}.html" for name in _PAGE_DIRECTORY_NAMES]


def _withdraw_pages(previous_key: HomeworkKey, key: HomeworkKey, directory: Path) -> None:
    """Move the outdated pages, after checking that no other file is in the way of a new one."""
    outdated_paths = _list_existing_pages(previous_key, key, directory)
    for path in _list_existing_pages(key, previous_key, directory):
        if not any(map(path.samefile, outdated_paths)):
            raise InputError(
                f"{path} exists, and {directory / KEY_FILE_NAME} has no record of it."
                " Move that file, or put back the key that it was written with."
            )
    for path in outdated_paths:
        (directory / "withdrawn").mkdir(exist_ok=True)
        copy_to_backup(path, directory / "withdrawn" / path.parent.name)
        path.unlink()


def _list_existing_pages(key: HomeworkKey, other_key: HomeworkKey, directory: Path) -> list[Path]:
    """Return the existing files at the paths of `key`'s students who differ in `other_key`."""
    others = {(student.code, student.name, student.file_stem) for student in other_key.students}
    return [
        path
        for student in key.students
        if (student.code, student.name, student.file_stem) not in others
        for path in _get_page_paths(student, directory)
        if path.exists()
    ]


def _save_student_pages(
    key: HomeworkKey, student: Student, page_path: Path, solution_path: Path
) -> None:
    ranking, title = student.compute_ranking(), f"{key.title}: {student.name}"
    stamp = {"format": ANSWERS_FORMAT, "version": FORMAT_VERSION, "homework": key.code}
    stamp |= {"student": student.code, "name": student.name}
    settings = {
        "key": student.code,
        "handIn": {"file": f"{student.file_stem}.json", "stamp": stamp},
    }
    if not page_path.exists():
        save_form(
            ranking,
            page_path,
            "exercises/templates/homework.html",
            title=title,
            settings=settings,
            student_name=student.label,
        )
    if not solution_path.exists():
        Sheet(f"Solution to {title}", worksheet.render_solution(ranking)).save_html(solution_path)
