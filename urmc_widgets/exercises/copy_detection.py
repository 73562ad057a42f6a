"""Find the students whose tables a sheet answers, in place of its own."""

from collections.abc import Sequence
from math import nan

import numpy as np

from .follow_through import FieldGrade
from .form_fields import FormField
from .tolerance import INTEGER_TOLERANCE, MIN_TOLERANCE

# Each kind is compared alone, since a part of a sheet can be copied. Weights and cases are not
# compared: a few correlations determine them, so an honest error can reproduce another table's.
_TOLERANCE_BY_KIND = {
    "normalized": INTEGER_TOLERANCE,
    "r": MIN_TOLERANCE,
    "score": INTEGER_TOLERANCE,
}
# A match needs this fraction of a kind's fields, and this many that are errors on the own table.
# An answer that follows from the student's earlier answers is not an error.
_MIN_MATCHING_FRACTION, _MIN_FOREIGN_COUNT = 0.85, 4


class CopyDetector:
    """Compares a sheet with the expected values of every student in a class."""

    def __init__(self, fields_by_student: Sequence[Sequence[FormField]]) -> None:
        compared_fields = [
            [field for field in fields if field.kind in _TOLERANCE_BY_KIND]
            for fields in fields_by_student
        ]
        self._kinds = np.array([field.kind for field in compared_fields[0]])
        self._tolerances = np.array([_TOLERANCE_BY_KIND[kind] for kind in self._kinds])
        self._expected = np.array(
            [[field.expected for field in fields] for fields in compared_fields], dtype=float
        )

    def find_source(self, grades: Sequence[FieldGrade]) -> int | None:
        """Return the index of another student whose table a sheet matches best, if any."""
        compared = [grade for grade in grades if grade.field.kind in _TOLERANCE_BY_KIND]
        numbers = [grade.field.parse_number(grade.answer) for grade in compared]
        values = np.array([nan if number is None else number for number in numbers])
        is_match = np.abs(self._expected - values) <= self._tolerances
        is_foreign = is_match & np.array([grade.status == "wrong" for grade in compared])
        is_source = np.zeros(len(is_match), dtype=bool)
        for kind in _TOLERANCE_BY_KIND:
            has_kind = self._kinds == kind
            is_source |= (is_match[:, has_kind].mean(axis=1) >= _MIN_MATCHING_FRACTION) & (
                is_foreign[:, has_kind].sum(axis=1) >= _MIN_FOREIGN_COUNT
            )
        return int((is_source * is_match.sum(axis=1)).argmax()) if is_source.any() else None
