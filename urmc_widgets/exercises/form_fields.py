"""The fields of the exercise form, and their grouping into fieldsets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..ranking.ranking import Ranking
from ..text.phrase_formatting import format_list
from .options import CASE_LETTERS

FieldKind = Literal["normalized", "r", "case", "weight", "score", "place"]

# The page uses this as an input's `pattern`, so it must be valid in Python and in JavaScript.
_NUMBER_PATTERN = r"[+\-−–]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][+\-]?\d{1,2})?"
_TO_FLOAT_SYNTAX = str.maketrans("−–,", "--.", "%")


@dataclass(frozen=True)
class FormField:
    """One input of the form.

    `indices` depends on `kind`: a row and a column; a step index, plus the side for a weight; a
    row; or a rank index. All count from 0. A field with `choices` is a select, and any other takes
    a number.
    """

    kind: FieldKind
    indices: tuple[int, ...]
    label: str
    expected: float | str
    choices: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The identifier of the field in pages and answer files."""
        return format_field_name(self.kind, *self.indices)

    @property
    def pattern(self) -> str:
        """The regular expression for a valid number. Only a normalised value is a percentage."""
        return f" *{_NUMBER_PATTERN}{'( *%)?' if self.kind == 'normalized' else ''} *"

    def parse_number(self, answer: str) -> float | None:
        """Return `answer` as a number, or None if it does not match `pattern`.

        >>> field = FormField("normalized", (0, 0), "Bolt", 80)
        >>> [field.parse_number(answer) for answer in ("80 %", "−0,5", "4/5")]
        [80.0, -0.5, None]
        """
        is_valid = re.fullmatch(self.pattern, answer)
        return float(answer.translate(_TO_FLOAT_SYNTAX)) if is_valid else None


@dataclass(frozen=True)
class FieldGroup:
    """The fields of one fieldset, and the attributes whose values they need."""

    heading: str
    fields: tuple[FormField, ...]
    attribute_indices: tuple[int, ...] = ()


def format_field_name(kind: FieldKind, *indices: int) -> str:
    """Return a field's name, such as "weight-3-0"."""
    return "-".join([kind, *map(str, indices)])


def build_field_groups(ranking: Ranking) -> list[FieldGroup]:
    """Return all field groups, in the order in which `check` looks for mistakes."""
    return list(_iter_field_groups(ranking))


def build_form_fields(ranking: Ranking) -> list[FormField]:
    """Return all fields, in the order of their groups."""
    return [field for group in _iter_field_groups(ranking) for field in group.fields]


def _iter_field_groups(ranking: Ranking) -> Iterator[FieldGroup]:
    object_names, names = tuple(map(str, ranking.labels)), list(map(str, ranking.weights.index))
    values, normalized = ranking.values.to_numpy(), ranking.normalized.to_numpy()
    for column, name in enumerate(names):
        cells = (
            FormField("normalized", (row, column), f"{label}, {values[row, column]:g}", expected)
            for row, (label, expected) in enumerate(
                zip(object_names, normalized[:, column], strict=True)
            )
        )
        yield FieldGroup(name, tuple(cells))
    for step_index, step in enumerate(ranking.trace):
        step_fields = (
            FormField("r", (step_index,), "r", step.r),
            FormField("case", (step_index,), "Case", step.case, tuple(CASE_LETTERS)),
            *(
                FormField(
                    "weight", (step_index, side), f"{step.pair[side]} after", step.after[side]
                )
                for side in (0, 1)
            ),
        )
        pair = tuple(ranking.trace.pairs[step_index].tolist())
        yield FieldGroup(f"Step {step.number}: {format_list(step.pair)}", step_fields, pair)
    scores = np.asarray(ranking.scores).tolist()
    score_fields = (
        FormField("score", (row,), object_names[row], score) for row, score in enumerate(scores)
    )
    yield FieldGroup("Scores", tuple(score_fields))
    rank_fields = (
        FormField("place", (index,), f"Place {index + 1}", object_names[row], object_names)
        for index, row in enumerate(ranking.best_first.tolist())
    )
    yield FieldGroup("Ranking", tuple(rank_fields))


def find_latest_weight_fields(ranking: Ranking, step_index: int) -> list[str | None]:
    """Return the field with each attribute's weight before a step, or None before it moves."""
    latest: list[str | None] = [None] * len(ranking.trace.attributes)
    for index, pair in enumerate(ranking.trace.pairs[:step_index].tolist()):
        for side, attribute in enumerate(pair):
            latest[attribute] = format_field_name("weight", index, side)
    return latest
