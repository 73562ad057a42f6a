"""The feedback on a graded sheet: its points, and the reason for each field that differs."""

from collections.abc import Sequence

from ..ranking.ranking import Ranking
from ..text.phrase_formatting import format_list
from ..text.templating import render_template
from . import error_messages, worksheet
from .follow_through import FieldGrade
from .form_fields import FieldGroup, FieldKind
from .partial_credit import MAX_POINTS, MAX_UNRELATED_POINTS, SheetGrade, compute_points
from .worked_steps import format_correlation_formula, format_number, format_sum

_TEMPLATE = "exercises/templates/grading.html"
_MAX_ANSWER_LENGTH = 40
_KIND_LABELS: dict[FieldKind, str] = {
    "normalized": "normalised values",
    "r": "values of r",
    "case": "cases",
    "weight": "weights",
    "score": "scores",
}
_REASON_BY_STATUS = {
    "follows": "It follows from your earlier figures, so it earns its points.",
    "blank": "It was left blank.",
    "unreadable": "It could not be read as a number or as one of the choices.",
    "not_followed": "It follows only from errors that are not carried forward.",
    "capped": f"It is past this sheet's limit of {MAX_UNRELATED_POINTS} points.",
}


def render_missing_feedback() -> str:
    """Return the feedback for a student with no submission."""
    return render_template(_TEMPLATE, is_missing=True)


def render_feedback(ranking: Ranking, groups: Sequence[FieldGroup], sheet: SheetGrade) -> str:
    """Return the points, the reason for each difference, and the solution."""
    headings = {field.name: group.heading for group in groups for field in group.fields}
    differences = [
        {
            "box": f"{headings[grade.field.name]}: {grade.field.label}",
            "answer": grade.answer[:_MAX_ANSWER_LENGTH],
            "expected": _format_value(grade.field.expected),
            "reason": describe_grade(ranking, grade),
            "has_credit": grade.has_credit,
        }
        for grade in sheet.grades
        if grade.status != "right"
    ]
    return render_template(
        _TEMPLATE,
        is_missing=False,
        points=[
            (part.capitalize(), f"{format_number(points)} of {MAX_POINTS[part]}")
            for part, points in compute_points(sheet.grades).items()
        ],
        limit=_describe_limit(sheet),
        differences=differences,
        solution_html=worksheet.render_solution(ranking),
    )


def describe_grade(ranking: Ranking, grade: FieldGrade) -> str:
    """Return why a field that differs from its expected value lost or kept its points."""
    field, inputs, derived = grade.field, grade.inputs, _format_value(grade.derived)
    if grade.status == "follows" and field.kind == "place" and grade.answer != derived:
        return "It is in order with the other robots, so it earns its points."
    if grade.status != "wrong":
        return _REASON_BY_STATUS[grade.status]
    match field.kind:
        case "normalized":
            row, column = field.indices
            answer = grade.answer[:_MAX_ANSWER_LENGTH]
            return error_messages.describe_normalized_mistake(ranking, row, column, answer)
        case "r":
            formula = format_correlation_formula(ranking, ranking.trace[field.indices[0]])
            return f"Multiply the deviations from the two means, row by row: r = {formula}."
        case "case":
            return f"{_describe_step_inputs(inputs)} this is case {derived}."
        case "weight":
            before = inputs[1 + field.indices[1]]
            update = format_sum([before, float(grade.derived) - before])
            return f"{_describe_step_inputs(inputs)} this weight becomes {update} = {derived}."
        case "score":
            column_count = len(inputs) // 2
            products = " + ".join(
                f"{format_number(value)} × ({format_number(weight)})"
                for value, weight in zip(inputs[:column_count], inputs[column_count:], strict=True)
            )
            return f"Multiply each normalised value by its final weight: {products} = {derived}."
        case "place":
            scores = {
                name: format_number(score)
                for name, score in zip(field.choices, inputs, strict=True)
            }
            if scores[grade.answer] == scores[derived]:
                return f"{grade.answer} is in another place too."
            return (
                f"Higher scores come first, so {derived} ({scores[derived]}) belongs here,"
                f" and not {grade.answer} ({scores[grade.answer]})."
            )


def _describe_step_inputs(inputs: Sequence[float]) -> str:
    r, first, second = map(format_number, inputs)
    return f"With r = {r}, and weights of {first} and {second} before the step,"


def _describe_limit(sheet: SheetGrade) -> str:
    if not sheet.fits_table:
        return (
            "Too many of your figures do not come from your own table. So no error is"
            f" carried forward, and the sheet earns at most {MAX_UNRELATED_POINTS} points."
        )
    if not sheet.frequent_errors:
        return ""
    counts = [
        f"{error_count} of your {answer_count} {_KIND_LABELS[kind]}"
        for kind, (error_count, answer_count) in sheet.frequent_errors.items()
    ]
    return (
        f"Only occasional errors are carried forward, and {format_list(counts)} are wrong."
        " So later boxes are marked against the corrected values."
    )


def _format_value(value: float | str) -> str:
    return value if isinstance(value, str) else format_number(value)
