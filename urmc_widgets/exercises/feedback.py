"""Check a student's answers and build the feedback."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..engine.array_types import FloatArray
from ..engine.trace import Trace
from ..errors import InputError
from ..ranking.ranking import Ranking
from ..text.phrase_formatting import format_list
from ..text.templating import render_template
from . import answer_parsing, mistake_diagnosis
from .mistake_diagnosis import Mistake
from .options import CASE_LETTERS

_EMPTY_ANSWER_MESSAGE = "There is nothing to check yet."


@dataclass(frozen=True, repr=False)
class Feedback:
    """The result of `Exercise.check`. It is true when the work is `correct`.

    Attributes
    ----------
    correct : bool
        Whether all the provided answers are correct.
    complete : bool
        Whether they are correct and include every final weight, every score and the full order.
    step : int or None
        The first wrong step, from 1, if the mistake can be attributed to a step.
    message : str
        What is wrong and why, or what comes next.
    """

    correct: bool
    complete: bool
    step: int | None
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return render_template(
            "exercises/templates/feedback.html",
            is_empty=self.message.startswith(_EMPTY_ANSWER_MESSAGE),
            is_correct=self.correct,
            message=self.message,
        )


def check_answers(ranking: Ranking, answer: Any, other_answers: dict[str, Any]) -> Feedback:
    """Check the weights in `answer`, and `other_answers`, which is keyed by parameter name."""
    trace, object_names = ranking.trace, list(ranking.labels)
    provided = {name: value for name, value in other_answers.items() if value is not None}
    weights = answer_parsing.parse_weights([] if answer is None else answer, trace)
    normalized = answer_parsing.parse_table(
        provided.get("normalized", []), ranking.normalized, "normalized="
    )
    r = answer_parsing.parse_correlations(
        provided.get("correlations", []), trace, ranking.correlations
    )
    cases = _parse_case_letters(provided.get("cases", ""), trace)
    scores = answer_parsing.parse_row(provided.get("scores", {}), object_names, "the scores")
    order = _parse_order(provided.get("order", ""), object_names)

    is_answered = {
        "normalised values": ~np.isnan(normalized),
        "correlations": ~np.isnan(r),
        "cases": np.array([letter is not None for letter in cases]),
        "weights": ~np.isnan(weights),
        "scores": ~np.isnan(scores),
        "order": np.ones(len(order), dtype=bool),
    }
    answered_parts = [part for part, cells in is_answered.items() if cells.any()]
    if not answered_parts:
        return Feedback(
            False, False, None, f"{_EMPTY_ANSWER_MESSAGE} {_describe_next_step(trace, 0)}"
        )

    final_weights = _extract_final_weights(trace, weights)
    step_mistakes = [
        *mistake_diagnosis.iter_correlation_mistakes(ranking, r),
        *mistake_diagnosis.iter_case_mistakes(trace, cases),
        *mistake_diagnosis.iter_weight_mistakes(trace, weights),
    ]

    def iter_mistakes() -> Iterator[Mistake]:
        yield from mistake_diagnosis.iter_normalized_mistakes(ranking, normalized)
        yield from sorted(step_mistakes, key=lambda mistake: mistake.step or len(trace))
        yield from mistake_diagnosis.iter_score_mistakes(ranking, scores, final_weights)
        yield from mistake_diagnosis.iter_order_mistakes(ranking, order, scores)

    if first_mistake := next(iter_mistakes(), None):
        return Feedback(False, False, first_mistake.step, first_mistake.message)
    missing_parts = _list_missing_parts(trace, final_weights, scores, order)
    advice = (
        _describe_remaining_work(trace, weights, missing_parts)
        if "weights" in answered_parts
        else ""
    )
    verb = "is" if answered_parts == ["order"] else "are"
    summary = f"The {format_list(answered_parts)} that you gave {verb} right."
    return Feedback(True, not missing_parts, None, f"{summary} {advice}".strip())


def _parse_case_letters(answer: Any, trace: Trace) -> list[str | None]:
    letters = "".join(answer_parsing.parse_tokens(answer, "cases="))
    valid_letters = [
        CASE_LETTERS[answer_parsing.find_name_index(letter, CASE_LETTERS)] for letter in letters
    ]
    return answer_parsing.pad_to_step_count(valid_letters, trace)


def _parse_order(answer: Any, object_names: list[str]) -> list[int]:
    order = [
        answer_parsing.find_name_index(name, object_names)
        for name in answer_parsing.parse_tokens(answer, "order=")
    ]
    if duplicates := [object_names[row] for row in sorted(set(order)) if order.count(row) > 1]:
        raise InputError(f"order= has {format_list(duplicates)} more than once.")
    return order


def _extract_final_weights(trace: Trace, weights: FloatArray) -> FloatArray:
    """Return each attribute's last answered weight at or after its final update, or NaN."""
    final_weights = np.full(weights.shape[1], np.nan)
    for pair, row in zip(trace.pairs, weights, strict=True):
        final_weights[pair] = np.nan
        final_weights = np.where(np.isnan(row), final_weights, row)
    return final_weights


def _list_missing_parts(
    trace: Trace, final_weights: FloatArray, scores: FloatArray, order: list[int]
) -> list[str]:
    """Return the names of the parts that a complete answer requires and this one lacks."""
    missing_names = [trace.attributes[index] for index in np.flatnonzero(np.isnan(final_weights))]
    missing_by_part = {
        f"the final weight of {format_list(missing_names)}": missing_names,
        "the scores": np.isnan(scores).any(),
        # The last rank is implied by the others.
        "the order": len(order) < len(scores) - 1,
    }
    return [part for part, is_missing in missing_by_part.items() if is_missing]


def _describe_remaining_work(trace: Trace, weights: FloatArray, missing_parts: list[str]) -> str:
    last_answered_step = int(np.flatnonzero(~np.isnan(weights).all(axis=1))[-1]) + 1
    if last_answered_step < len(trace):
        return _describe_next_step(trace, last_answered_step)
    return f"Still to give: {'; '.join(missing_parts)}." if missing_parts else ""


def _describe_next_step(trace: Trace, completed_count: int) -> str:
    pair = trace[completed_count].pair
    return f"Next is step {completed_count + 1} of {len(trace)}: {format_list(pair)}."
