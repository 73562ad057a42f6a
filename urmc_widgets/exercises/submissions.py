"""Group a directory's answer files by student, and report the files that cannot be graded."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from .homework_key import ANSWERS_FORMAT, FORMAT_VERSION, HomeworkKey

_MAX_FILE_BYTES = 100_000


@dataclass(frozen=True)
class Submission:
    """An answer file: its relative path, when the page saved it, and each field's text."""

    file_name: str
    saved_at: str
    answers: dict[str, str]


@dataclass(frozen=True)
class Submissions:
    """The submissions by student code, latest first, and an error for each rejected file."""

    by_student: dict[str, list[Submission]]
    errors_by_file: dict[str, str] = field(default_factory=dict)


def collect_submissions(key: HomeworkKey, directory: Path) -> Submissions:
    """Read every file in `directory`, recursively. Students are identified by content."""
    if not directory.is_dir():
        raise InputError(
            f"{directory} is not a directory. Pass the directory with the students' answers."
        )
    submissions = Submissions({student.code: [] for student in key.students})
    for path in sorted(directory.rglob("*")):
        relative_path = path.relative_to(directory)
        if not path.is_file() or any(part.startswith(".") for part in relative_path.parts):
            continue
        # A name that is not UTF-8 has surrogates, which cannot be written to the marks.
        file_name = os.fsencode(relative_path.as_posix()).decode(errors="backslashreplace")
        contents = _read_answer_file(path)
        if contents is None:
            submissions.errors_by_file[file_name] = (
                "unreadable: it is not a file from Save my answers"
            )
        elif mismatch := _describe_mismatch(key, contents):
            submissions.errors_by_file[file_name] = f"mismatched: {mismatch}"
        else:
            submission = Submission(file_name, contents["saved"], contents["answers"])
            submissions.by_student[contents["student"]].append(submission)
    for student_submissions in submissions.by_student.values():
        student_submissions.sort(key=lambda submission: submission.saved_at, reverse=True)
    return submissions


def _read_answer_file(path: Path) -> dict[str, Any] | None:
    try:
        contents = json.loads(path.read_bytes()) if path.stat().st_size <= _MAX_FILE_BYTES else {}
        texts = [contents[field] for field in ("homework", "student", "name", "saved")]
        texts += contents["answers"].values()
        has_supported_format = (contents["format"], contents["version"]) == (
            ANSWERS_FORMAT,
            FORMAT_VERSION,
        )
    except OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError:
        return None
    return (
        contents if has_supported_format and all(isinstance(text, str) for text in texts) else None
    )


def _describe_mismatch(key: HomeworkKey, contents: dict[str, Any]) -> str | None:
    if contents["homework"] != key.code:
        return f"it answers another homework, as {contents['name']!r:.60}"
    if any(student.code == contents["student"] for student in key.removed_students):
        return f"it is from {contents['name']!r:.60}, who was removed"
    if not any(
        student.code == contents["student"]
        and contents["name"] in (student.name, *student.former_names)
        for student in key.students
    ):
        return f"it is not from the page that was made for {contents['name']!r:.60}"
    return None
