"""Homework points. Credit follows an occasional error in work on the student's own table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import ceil
from typing import get_args

from ..ranking.ranking import Ranking
from .follow_through import FieldGrade, grade_fields
from .form_fields import FieldKind, FormField

# Each part's points, which are divided equally among its fields.
RUBRIC: dict[str, tuple[int, tuple[FieldKind, ...]]] = {
    "normalise": (10, ("normalized",)),
    "correlate": (25, ("r",)),
    "magnetise": (40, ("case", "weight")),
    "score": (15, ("score",)),
    "rank": (10, ("place",)),
}
MAX_POINTS = {part: max_points for part, (max_points, _) in RUBRIC.items()}
MAX_POINTS["total"] = sum(MAX_POINTS.values())
# The limit on a sheet that does not fit its table, where a right answer may be a coincidence.
MAX_UNRELATED_POINTS = 20
# A kind's errors are carried if they are at most half of its answers, or at most this many.
_MIN_CARRIED_ERROR_COUNT = 2
# Errors in these kinds are not carried either, or they would pass on the errors that caused them.
_DEPENDENT_KINDS: dict[FieldKind, tuple[FieldKind, ...]] = {
    "normalized": ("score",),
    "r": ("case", "weight", "score"),
    "case": ("weight", "score"),
    "weight": ("score",),
    "score": (),
}
# By chance, about 15% of a sheet's normalised values and correlations fit another table.
_MIN_FITTING_FRACTION = 0.6
# Correlations alone show that a sheet fits, if this many and this fraction of them are right.
_MIN_RIGHT_R_COUNT, _MIN_RIGHT_R_FRACTION = 5, 0.75


@dataclass(frozen=True)
class SheetGrade:
    """A grade for each field, and the reasons for limiting the credit.

    `frequent_errors` has the count of errors and of answers for each kind that is not carried.
    """

    grades: Sequence[FieldGrade]
    fits_table: bool
    frequent_errors: Mapping[FieldKind, tuple[int, int]]


def grade_sheet(
    ranking: Ranking,
    fields: Sequence[FormField],
    answers: Mapping[str, str],
    *,
    is_copied: bool = False,
) -> SheetGrade:
    """Grade `answers`, which has the text of each of `fields` by name.

    `is_copied` limits the credit as for a sheet that does not fit its table.
    """
    all_kinds: set[FieldKind] = set(get_args(FieldKind))
    lenient_grades = grades = grade_fields(ranking, fields, answers, all_kinds)
    if is_copied or not _fits_table(grades):
        grades = grade_fields(ranking, fields, answers, carried_kinds=())
        return SheetGrade(_cap_credit(_label_lost_credit(grades, lenient_grades)), False, {})
    frequent_errors: dict[FieldKind, tuple[int, int]] = {}
    # When one kind is no longer carried, the answers that followed from it become errors too.
    while (found := _count_frequent_errors(grades)).keys() - frequent_errors.keys():
        frequent_errors = found | frequent_errors
        dependent_kinds = {other for kind in frequent_errors for other in _DEPENDENT_KINDS[kind]}
        carried_kinds = all_kinds - frequent_errors.keys() - dependent_kinds
        grades = grade_fields(ranking, fields, answers, carried_kinds)
    return SheetGrade(_label_lost_credit(grades, lenient_grades), True, frequent_errors)


def compute_points(grades: Sequence[FieldGrade]) -> dict[str, float]:
    """Return the points for each part, rounded to one decimal, and their total."""
    points = {}
    for part, (max_points, kinds) in RUBRIC.items():
        has_credit = [grade.has_credit for grade in grades if grade.field.kind in kinds]
        points[part] = round(max_points * sum(has_credit) / len(has_credit), 1)
    return points | {"total": round(sum(points.values()), 1)}


def _count_frequent_errors(grades: Sequence[FieldGrade]) -> dict[FieldKind, tuple[int, int]]:
    """Return the error and answer counts of each kind with too many errors to carry."""
    errors = Counter(grade.field.kind for grade in grades if grade.status == "wrong")
    answers = errors + Counter(grade.field.kind for grade in grades if grade.has_credit)
    return {
        kind: (error_count, answers[kind])
        for kind, error_count in errors.items()
        if kind != "place" and error_count > max(_MIN_CARRIED_ERROR_COUNT, ceil(answers[kind] / 2))
    }


def _fits_table(grades: Sequence[FieldGrade]) -> bool:
    """Return whether the answers that depend only on the table agree with it beyond chance."""
    numbers = [grade for grade in grades if grade.status in ("right", "wrong")]
    r_fits = [grade.has_credit for grade in numbers if grade.field.kind == "r"]
    if sum(r_fits) >= max(_MIN_RIGHT_R_COUNT, _MIN_RIGHT_R_FRACTION * len(r_fits)):
        return True
    columns: dict[int, list[FieldGrade]] = {}
    for grade in numbers:
        if grade.field.kind == "normalized":
            columns.setdefault(grade.field.indices[1], []).append(grade)
    fits = list(r_fits)
    for column in columns.values():
        # A wrong formula, such as one without the factor of 100, still preserves the order.
        is_ordered = _preserves_order(column)
        fits += [is_ordered or grade.has_credit for grade in column]
    return sum(fits) >= _MIN_FITTING_FRACTION * len(fits)


def _preserves_order(column: Sequence[FieldGrade]) -> bool:
    pairs = [
        (float(grade.field.expected), grade.field.parse_number(grade.answer) or 0.0)
        for grade in column
    ]
    return all(first[1] < second[1] for first, second in combinations(sorted(pairs), 2))


def _label_lost_credit(
    grades: Sequence[FieldGrade], lenient_grades: Sequence[FieldGrade]
) -> list[FieldGrade]:
    return [
        replace(grade, status="not_followed")
        if lenient_grade.has_credit and not grade.has_credit
        else grade
        for grade, lenient_grade in zip(grades, lenient_grades, strict=True)
    ]


def _cap_credit(grades: Sequence[FieldGrade]) -> list[FieldGrade]:
    """Withdraw credit, from the last field back, until the total is MAX_UNRELATED_POINTS."""
    capped = list(grades)
    for index in reversed(range(len(capped))):
        if capped[index].has_credit and compute_points(capped)["total"] > MAX_UNRELATED_POINTS:
            capped[index] = replace(capped[index], status="capped")
    return capped
