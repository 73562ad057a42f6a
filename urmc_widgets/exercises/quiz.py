"""The practice quiz, with the data that its page needs to grade each field as `check` does."""

import os
from hashlib import sha256
from typing import Any

from ..ranking.ranking import Ranking
from . import error_messages
from .form import save_form
from .form_fields import FormField, build_form_fields, find_latest_weight_fields
from .tolerance import INTEGER_TOLERANCE, clamp_tolerance, compute_step_tolerance
from .worked_steps import format_number

_ANSWER_PLACEHOLDER, _CHANGE_PLACEHOLDER = "{given}", "{change}"
_HINTS = {
    "normalized": "Look again at {label}. Which value is the column’s largest? It becomes 100.",
    "r": "Look again at r. Subtract each attribute’s mean first, and mind the products’ signs.",
    "case": "Look again at the case. Is r below 0? What are the signs of the weights before?",
    "score": "Look again at {label}. Use the final weights, and mind the negative ones.",
    "place": "Look again at {label}. The highest score is first, and a negative one is below 0.",
}
_WEIGHT_HINTS = {
    True: "Look again at {name}. The pair attracts, so which side was the other on, before?",
    False: "Look again at {name}. The pair repels, so which of the two was higher, before?",
}


def save_quiz(
    ranking: Ranking, path: str | os.PathLike[str], title: str, code: str, *, show_code: bool = True
) -> None:
    """Write the page. `code` is the call that reproduces the exercise, and its storage key."""
    settings = {
        "key": sha256(code.encode(errors="backslashreplace")).hexdigest()[:16],
        "answers": [build_answer_spec(ranking, field) for field in build_form_fields(ranking)],
        "ending": f"All of it is right. {ranking.rewards}",
    }
    save_form(
        ranking,
        path,
        "exercises/templates/quiz.html",
        title=title,
        settings=settings,
        code=code if show_code else "",
    )


def build_answer_spec(ranking: Ranking, field: FormField) -> dict[str, Any]:
    """Return the fields of `Answer` in js/src/offline/quiz-grading.ts."""
    fields = {"box": field.name, "right": field.expected}
    if field.kind == "weight":
        return fields | _build_weight_spec(ranking, *field.indices)
    return (
        fields
        | {"hint": _HINTS[field.kind].format(label=field.label)}
        | _build_non_weight_spec(ranking, field)
    )


def _build_non_weight_spec(ranking: Ranking, field: FormField) -> dict[str, Any]:
    trace, index = ranking.trace, field.indices[0]
    if field.kind == "normalized":
        return {
            "within": INTEGER_TOLERANCE,
            "fault": error_messages.describe_normalized_mistake(
                ranking, index, field.indices[1], _ANSWER_PLACEHOLDER
            ),
        }
    if field.kind == "r":
        tolerance = clamp_tolerance(compute_step_tolerance(trace[index].r))
        return {
            "within": tolerance,
            "fault": error_messages.describe_correlation_mistake(
                ranking, trace[index], _ANSWER_PLACEHOLDER
            ),
        }
    if field.kind == "case":
        return {
            "fault": error_messages.describe_case_mistake(trace, trace[index], _ANSWER_PLACEHOLDER)
        }
    if field.kind == "score":
        values = ranking.normalized.to_numpy()[index].tolist()
        terms = list(zip(find_latest_weight_fields(ranking, len(trace)), values, strict=True))
        follow_through = {"terms": terms, "within": INTEGER_TOLERANCE}
        return {
            "within": INTEGER_TOLERANCE,
            "carries": follow_through,
            "fault": error_messages.describe_score_mistake(ranking, index, _ANSWER_PLACEHOLDER),
        }
    expected_row = field.choices.index(str(field.expected))
    messages_by_choice = {
        name: error_messages.describe_rank_mistake(ranking, index + 1, expected_row, row)
        for row, name in enumerate(field.choices)
    }
    return {"fault": "", "choices": messages_by_choice}


def _build_weight_spec(ranking: Ranking, step_index: int, side: int) -> dict[str, Any]:
    trace = ranking.trace
    step, name = trace[step_index], trace[step_index].pair[side]
    total_tolerance = sum(
        compute_step_tolerance(earlier.r)
        for earlier in trace[: step_index + 1]
        if name in earlier.pair
    )
    previous_field = find_latest_weight_fields(ranking, step_index)[trace.pairs[step_index, side]]
    magnitude_hint = f" It moves by {format_number(abs(step.r))}."
    return {
        "hint": _WEIGHT_HINTS[step.r >= 0].format(name=name) + magnitude_hint,
        "within": clamp_tolerance(total_tolerance),
        "carries": {
            "terms": [(previous_field, 1)] if previous_field else [],
            "within": clamp_tolerance(compute_step_tolerance(step.r)),
        },
        "before": step.before[side],
        "slips": [
            {
                "near": mistaken_weight,
                "within": tolerance,
                "fault": error_messages.describe_weight_mistake(
                    trace, step, side, _ANSWER_PLACEHOLDER, reason
                ),
            }
            for mistaken_weight, tolerance, reason in error_messages.list_common_weight_mistakes(
                step, side
            )
        ],
        "fault": error_messages.describe_weight_mistake(
            trace,
            step,
            side,
            _ANSWER_PLACEHOLDER,
            error_messages.describe_wrong_magnitude(step, _CHANGE_PLACEHOLDER),
        ),
    }
