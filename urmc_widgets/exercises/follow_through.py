"""Grade each field against its expected value, and against the student's own earlier answers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from operator import mul
from typing import Literal

from ..engine.magnetism import CASES, WEIGHT_TOLERANCE, classify_case
from ..ranking.ranking import Ranking
from .form_fields import FieldKind, FormField, find_latest_weight_fields, format_field_name
from .tolerance import INTEGER_TOLERANCE, clamp_tolerance, compute_step_tolerance

# `partial_credit` assigns the last two, to answers that would otherwise earn credit.
GradeStatus = Literal["right", "follows", "wrong", "blank", "unreadable", "not_followed", "capped"]
_CASE_BY_LETTER = {case.letter: case for case in CASES}


@dataclass(frozen=True)
class FieldGrade:
    """A field, the student's answer and its status.

    `derived` is the value that follows from `inputs`, which come from the student's earlier
    answers: for a case or a weight, r and the pair's weights before the step; for a score, the
    normalised values and then the final weights; for a rank, the scores.
    """

    field: FormField
    answer: str
    status: GradeStatus
    derived: float | str
    inputs: Sequence[float] = ()

    @property
    def has_credit(self) -> bool:
        """Whether the field earns its points."""
        return self.status in ("right", "follows")


def grade_fields(
    ranking: Ranking,
    fields: Sequence[FormField],
    answers: Mapping[str, str],
    carried_kinds: Collection[FieldKind],
) -> list[FieldGrade]:
    """Return a grade for each field. Only errors in `carried_kinds` propagate to later fields."""
    grader = _FieldGrader(ranking, fields, answers, carried_kinds)
    grades = [grader.grade_field(field) for field in fields if field.kind != "place"]
    return grades + grader.grade_order([field for field in fields if field.kind == "place"])


class _FieldGrader:
    """Grades fields in the order of the calculation, and records the value that each carries."""

    def __init__(
        self,
        ranking: Ranking,
        fields: Sequence[FormField],
        answers: Mapping[str, str],
        carried_kinds: Collection[FieldKind],
    ) -> None:
        self._ranking, self._carried_kinds = ranking, carried_kinds
        self._answers = {name: answer.strip() for name, answer in answers.items()}
        step_tolerances = clamp_tolerance(
            [compute_step_tolerance(float(field.expected)) for field in fields if field.kind == "r"]
        ).tolist()
        self._tolerances: dict[str, float] = {
            field.name: step_tolerances[field.indices[0]]
            for field in fields
            if field.kind in ("r", "weight")
        }
        step_indices = range(len(step_tolerances) + 1)
        self._weight_names = [find_latest_weight_fields(ranking, index) for index in step_indices]
        # The key None is a weight that has not moved yet.
        self._carried_values: dict[str | None, float] = {None: 0.0}
        # For each carried error, the value that the student should have entered.
        self._corrections: dict[str | None, float] = {}
        self._carried_cases: dict[int, str] = {}

    def grade_field(self, field: FormField) -> FieldGrade:
        answer = self._answers.get(field.name, "")
        variants = list(self._iter_input_variants(self._list_input_names(field)))
        if field.kind == "case":
            return self._grade_case(field, answer, variants)
        candidates = [self._derive_number(field, inputs) for inputs in variants]
        if field.kind == "weight" and (letter := self._carried_cases.get(field.indices[0])):
            candidates += [_apply_case(letter, field.indices[1], inputs) for inputs in variants]
        value = field.parse_number(answer)
        status = self._classify_number(field, value, candidates) if answer else "blank"
        grade = FieldGrade(field, answer, status, candidates[0], variants[0])
        is_carried = grade.has_credit or field.kind in self._carried_kinds
        self._carried_values[field.name] = (
            value if value is not None and is_carried else candidates[0]
        )
        if status == "wrong" and is_carried:
            self._corrections[field.name] = candidates[0]
        return grade

    def grade_order(self, fields: Sequence[FormField]) -> list[FieldGrade]:
        names = fields[0].choices
        answers = [self._answers.get(field.name, "") for field in fields]
        rows = [names.index(answer) if answer in names else None for answer in answers]
        score_names = [format_field_name("score", row) for row in range(len(names))]
        variants = list(self._iter_input_variants(score_names))
        # Without this condition, a guessed order would earn half of the points.
        has_scores = "score" in self._carried_kinds and any(map(self._answers.get, score_names))
        ordered_indices = max(
            (
                _find_ordered_indices(rows, scores, len(rows) // 2 if has_scores else 0)
                for scores in (*variants, self._ranking.scores.tolist())
            ),
            key=len,
        )
        derived_rows = sorted(range(len(names)), key=lambda row: -variants[0][row])
        return [
            FieldGrade(
                field,
                answer,
                _classify_choice(field, answer, index in ordered_indices),
                names[derived_rows[index]],
                variants[0],
            )
            for index, (field, answer) in enumerate(zip(fields, answers, strict=True))
        ]

    def _grade_case(self, field: FormField, answer: str, variants: list[list[float]]) -> FieldGrade:
        letters = list(map(_derive_case, variants))
        status = _classify_choice(field, answer, answer in letters)
        grade = FieldGrade(field, answer, status, letters[0], variants[0])
        if grade.has_credit or (status == "wrong" and "case" in self._carried_kinds):
            self._carried_cases[field.indices[0]] = answer
        return grade

    def _list_input_names(self, field: FormField) -> list[str | None]:
        index = field.indices[0]
        if field.kind in ("case", "weight"):
            weight_names = self._weight_names[index]
            first, second = self._ranking.trace.pairs[index]
            return [format_field_name("r", index), weight_names[first], weight_names[second]]
        if field.kind == "score":
            weight_names = self._weight_names[-1]
            columns = range(len(weight_names))
            cell_names = [format_field_name("normalized", index, column) for column in columns]
            return [*cell_names, *weight_names]
        return []

    def _iter_input_variants(self, names: Sequence[str | None]) -> Iterator[list[float]]:
        """Yield the carried values, then each correction of one: an error may be only a typo."""
        values = [self._carried_values[name] for name in names]
        yield values
        for index, name in enumerate(names):
            if name in self._corrections:
                yield [*values[:index], self._corrections[name], *values[index + 1 :]]

    @staticmethod
    def _derive_number(field: FormField, inputs: list[float]) -> float:
        if field.kind == "weight":
            return _apply_case(_derive_case(inputs), field.indices[1], inputs)
        if field.kind == "score":
            column_count = len(inputs) // 2
            return float(sum(map(mul, inputs[:column_count], inputs[column_count:], strict=True)))
        return float(field.expected)

    def _classify_number(
        self, field: FormField, value: float | None, candidates: list[float]
    ) -> GradeStatus:
        if value is None:
            return "unreadable"
        tolerance = WEIGHT_TOLERANCE + self._tolerances.get(field.name, INTEGER_TOLERANCE)
        if abs(value - float(field.expected)) <= tolerance:
            return "right"
        is_derived = any(abs(value - candidate) <= tolerance for candidate in candidates)
        return "follows" if is_derived else "wrong"


def _derive_case(inputs: Sequence[float]) -> str:
    r, first, second = inputs
    return CASES[int(classify_case(first, second, r))].letter


def _apply_case(letter: str, side: int, inputs: Sequence[float]) -> float:
    r, *weights = inputs
    return weights[side] + _CASE_BY_LETTER[letter].move_signs[side] * abs(r)


def _classify_choice(field: FormField, answer: str, is_derived: bool) -> GradeStatus:
    if answer not in field.choices:
        return "unreadable" if answer else "blank"
    return "right" if answer == field.expected else "follows" if is_derived else "wrong"


def _find_ordered_indices(
    rows: Sequence[int | None], scores: Sequence[float], max_moved_count: int
) -> set[int]:
    """Return the indices at which `rows` is in descending order of `scores`. Ties may permute.

    A misplaced row shifts others, but is one error. So if removing up to `max_moved_count` rows
    leaves the others in order, those count as ordered.

    >>> _find_ordered_indices([1, 2, 3, 0], [9, 7, 7, 1], max_moved_count=1)
    {0, 1, 2}
    >>> _find_ordered_indices([3, 2, 1, 0], [9, 7, 7, 1], max_moved_count=1)
    {1, 2}
    """
    descending_scores = sorted(scores, reverse=True)
    entries = [(index, row) for index, row in enumerate(rows) if row is not None]
    index_by_row = {row: i for i, row in entries if scores[row] == descending_scores[i]}
    for size in range(len(rows) - 1, max(len(index_by_row), len(rows) - max_moved_count - 1), -1):
        for subsequence in combinations(entries, size):
            indices, kept_rows = zip(*subsequence, strict=True)
            if len(set(kept_rows)) == size and all(
                scores[first] >= scores[second] for first, second in pairwise(kept_rows)
            ):
                return set(indices)
    return set(index_by_row.values())
