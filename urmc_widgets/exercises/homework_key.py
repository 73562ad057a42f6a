"""The key of a homework: its students and their tables.

These strings are stored in users' files and browsers, and must not change when code is renamed:

- the JSON keys in this module and in `homework._save_student_pages`, and "saved" and "answers",
  which the page's script adds to an answer file;
- the form field names, such as "weight-3-0", which are made of a `FieldKind` and indices, and are
  the keys of "answers" and of the entries in localStorage;
- the values of the select fields: the case letters and the names in `OBJECT_NAMES`;
- the localStorage key, "urmc-quiz-" followed by the student's code or, for a practice quiz, by a
  hash of `Exercise.code`.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ..errors import InputError
from ..ranking.ranking import Ranking
from ..text.atomic_write import write_atomically
from .generator import ATTRIBUTE_NAMES, OBJECT_NAMES, rank_exercise_table

KEY_FILE_NAME = "key.json"
KEY_FORMAT = "urmc-homework"
ANSWERS_FORMAT = "urmc-answers"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Student:
    """A student and their table.

    `code` identifies their answer files, and `identifier` is from the roster, or is empty. A page
    that was distributed before a correction saves one of `former_names`.
    """

    name: str
    file_stem: str
    code: str
    values: list[list[int]]
    identifier: str = ""
    former_names: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """The name, followed by the identifier if there is one."""
        return f"{self.name} (ID {self.identifier})" if self.identifier else self.name

    def compute_ranking(self) -> Ranking:
        """Rank the student's table."""
        columns = list(ATTRIBUTE_NAMES[: len(self.values[0])])
        return rank_exercise_table(
            pd.DataFrame(self.values, pd.Index(OBJECT_NAMES, name="Robot"), columns)
        )


@dataclass(frozen=True)
class HomeworkKey:
    """One homework. It stores the tables, so that later versions grade it identically."""

    code: str
    title: str
    cases: str
    attribute_count: int | None
    students: tuple[Student, ...] = ()
    # Their tables are kept, so that a removal can be undone.
    removed_students: tuple[Student, ...] = ()

    @classmethod
    def read_json(cls, directory: Path) -> Self:
        """Read the key from the homework's `directory`."""
        path = directory / KEY_FILE_NAME
        if not path.is_file():
            raise InputError(
                f"{path} does not exist. Pass the directory that 'urmc homework' wrote."
            )
        try:
            stored = json.loads(path.read_bytes())
            key = cls(
                stored["code"],
                stored["title"],
                stored["cases"],
                stored["attributes"],
                tuple(map(_deserialize_student, stored["students"])),
                tuple(map(_deserialize_student, stored.get("removed", ()))),
            )
            is_valid = (stored["format"], stored["version"]) == (KEY_FORMAT, FORMAT_VERSION)
        except ValueError, TypeError, KeyError:
            is_valid = False
        if not is_valid or not key.students:
            raise InputError(f"{path} is damaged, or was written by a newer urmc-widgets.")
        return key

    def write_json(self, directory: Path) -> None:
        """Write the key to the homework's `directory`."""
        stored = {
            "format": KEY_FORMAT,
            "version": FORMAT_VERSION,
            "code": self.code,
            "title": self.title,
            "cases": self.cases,
            "attributes": self.attribute_count,
            "students": list(map(_serialize_student, self.students)),
        }
        if self.removed_students:
            stored["removed"] = list(map(_serialize_student, self.removed_students))
        with write_atomically(directory / KEY_FILE_NAME) as temporary_path:
            temporary_path.write_text(json.dumps(stored))


def _serialize_student(student: Student) -> dict[str, object]:
    optional = {"id": student.identifier, "former_names": student.former_names}
    return {
        "name": student.name,
        "stem": student.file_stem,
        "code": student.code,
        "values": student.values,
        **{name: value for name, value in optional.items() if value},
    }


def _deserialize_student(entry: dict[str, Any]) -> Student:
    return Student(
        entry["name"],
        entry["stem"],
        entry["code"],
        entry["values"],
        entry.get("id", ""),
        tuple(entry.get("former_names", ())),
    )
