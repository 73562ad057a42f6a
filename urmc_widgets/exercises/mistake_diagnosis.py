"""Find the mistakes in a student's answers, and explain them.

Each check yields its mistakes in worksheet order, and skips blank answers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..engine.array_types import FloatArray
from ..engine.magnetism import compute_moves
from ..engine.trace import Step, Trace
from ..ranking.ranking import Ranking
from ..text.phrase_formatting import format_list
from . import error_messages
from .tolerance import INTEGER_TOLERANCE, MAX_TOLERANCE, clamp_tolerance, compute_step_tolerance
from .worked_steps import format_number

_MOVE_MISTAKE_TEMPLATES = {
    (-1, -1): "both weights moved the wrong way",
    (-1, 1): "{0} moved the wrong way",
    (1, -1): "{1} moved the wrong way",
    (0, 0): "neither weight moved",
    (0, 1): "{0} did not move",
    (1, 0): "{1} did not move",
}


@dataclass(frozen=True)
class Mistake:
    """A mistake's message, and the step at which it occurred if that can be determined."""

    message: str
    step: int | None = None


def iter_normalized_mistakes(ranking: Ranking, answers: FloatArray) -> Iterator[Mistake]:
    """Check Equation 1."""
    errors = np.abs(answers - ranking.normalized.to_numpy())
    for row, column in np.argwhere(errors > INTEGER_TOLERANCE).tolist():
        answer = format_number(answers[row, column])
        yield Mistake(error_messages.describe_normalized_mistake(ranking, row, column, answer))


def iter_correlation_mistakes(ranking: Ranking, answers: FloatArray) -> Iterator[Mistake]:
    """Check each step's r."""
    for step, r in zip(ranking.trace, answers, strict=True):
        if abs(r - step.r) > clamp_tolerance(compute_step_tolerance(step.r)):
            yield Mistake(
                error_messages.describe_correlation_mistake(ranking, step, format_number(r)),
                step.number,
            )


def iter_case_mistakes(trace: Trace, answers: list[str | None]) -> Iterator[Mistake]:
    """Check each step's case."""
    for step, letter in zip(trace, answers, strict=True):
        if letter is not None and letter != step.case:
            yield Mistake(error_messages.describe_case_mistake(trace, step, letter), step.number)


def iter_weight_mistakes(trace: Trace, answers: FloatArray) -> Iterator[Mistake]:
    """Check each step's weights against the exact values and the student's previous answers."""
    attribute_count = len(trace.attributes)
    # For each attribute: the error of its last answer, and the rounding tolerance accumulated since
    # the start and since that answer.
    carried_errors, total_tolerance, recent_tolerance = (
        np.zeros(attribute_count),
        np.zeros(attribute_count),
        np.zeros(attribute_count),
    )
    last_checked_steps = np.zeros(attribute_count, dtype=int)
    for step, pair, row in zip(trace, trace.pairs, answers, strict=True):
        total_tolerance[pair] += compute_step_tolerance(step.r)
        recent_tolerance[pair] += compute_step_tolerance(step.r)
        errors = row - trace.weights_at(step.number)
        is_wrong = (np.abs(errors) > clamp_tolerance(total_tolerance)) & (
            np.abs(errors - carried_errors) > clamp_tolerance(recent_tolerance)
        )
        if is_wrong.any():
            attribute = int(is_wrong.argmax())
            yield _diagnose_weight_mistake(
                trace, answers, step, attribute, int(last_checked_steps[attribute])
            )
            return
        is_answered = ~np.isnan(row)
        carried_errors[is_answered] = errors[is_answered]
        recent_tolerance[is_answered] = 0
        last_checked_steps[is_answered] = step.number


def iter_score_mistakes(
    ranking: Ranking, answers: FloatArray, weights: FloatArray
) -> Iterator[Mistake]:
    """Check Equation 2, accepting either the exact weights or the student's final `weights`."""
    expected, exact_weights = ranking.scores, ranking.weights.to_numpy()
    student_scores = ranking.scores_with(np.where(np.isnan(weights), exact_weights, weights))
    is_wrong = (
        np.minimum(np.abs(answers - expected.to_numpy()), np.abs(answers - student_scores))
        > INTEGER_TOLERANCE
    )
    for row in np.flatnonzero(is_wrong).tolist():
        yield Mistake(
            error_messages.describe_score_mistake(ranking, row, format_number(answers[row]))
        )


def iter_order_mistakes(
    ranking: Ranking, answers: list[int], student_scores: FloatArray
) -> Iterator[Mistake]:
    """Check the order, best first, against the exact scores or `student_scores`."""
    names, scores = ranking.labels, ranking.scores.to_numpy()
    student_scores = np.where(np.isnan(student_scores), scores, student_scores)
    unlisted_rows = [row for row in range(len(names)) if row not in answers]
    order = [*answers, *sorted(unlisted_rows, key=lambda row: -student_scores[row])]
    if all(student_scores[upper] >= student_scores[lower] for upper, lower in pairwise(order)):
        return
    for rank, (row, expected) in enumerate(
        zip(answers, np.argsort(-scores).tolist(), strict=False), 1
    ):
        if row != expected:
            yield Mistake(error_messages.describe_rank_mistake(ranking, rank, expected, row))


def _diagnose_weight_mistake(
    trace: Trace, answers: FloatArray, detected_step: Step, attribute: int, last_checked_step: int
) -> Mistake:
    """Explain a weight that is wrong after `detected_step` and correct at `last_checked_step`."""
    name, value = trace.attributes[attribute], answers[detected_step.number - 1, attribute]
    expected = trace.weights_at(detected_step.number)[attribute]
    update_steps = [
        step for step in trace[last_checked_step : detected_step.number] if name in step.pair
    ]
    if not update_steps:
        return Mistake(
            f"{error_messages.format_step_prefix(detected_step)} {name} should still be"
            f" {format_number(expected)}, not {format_number(value)}."
            " Only the two weights of the pair move.",
            detected_step.number,
        )
    if len(update_steps) == 1:
        step, side = update_steps[0], update_steps[0].pair.index(name)
        candidates = error_messages.list_common_weight_mistakes(step, side)
        reason = next(
            (
                reason
                for mistaken_weight, tolerance, reason in candidates
                if abs(value - mistaken_weight) <= tolerance
            ),
            None,
        )
        reason = reason or error_messages.describe_wrong_magnitude(
            step, format_number(abs(value - step.before[side]))
        )
        return Mistake(
            error_messages.describe_weight_mistake(trace, step, side, format_number(value), reason),
            step.number,
        )

    # Some steps have no answer, so search for a single mistake that would produce the answers.
    summary = (
        f"{name} should be {format_number(expected)} after step {detected_step.number},"
        f" not {format_number(value)}."
    )
    if matches := _find_single_move_mistakes(trace, answers[: detected_step.number]):
        step, description = matches[0]
        other_steps = sorted({other.number for other, _ in matches} - {step.number})
        alternatives = (
            f" (So would a slip at step {format_list(other_steps)}.)" if other_steps else ""
        )
        explanation = f"{summary} Your figures follow if {description} here.{alternatives}"
        return Mistake(error_messages.describe_step_mistake(trace, step, explanation), step.number)
    return Mistake(
        f"{summary} It moves at steps {format_list([step.number for step in update_steps])}."
        " Give the weights after each step, to find the first that goes wrong."
    )


def _find_single_move_mistakes(trace: Trace, answers: FloatArray) -> list[tuple[Step, str]]:
    """Return each single mistake that produces `answers` if all other steps are correct."""
    candidates = [
        (step, factors) for step in trace[: len(answers)] for factors in _MOVE_MISTAKE_TEMPLATES
    ]
    weights = np.zeros((len(candidates), len(trace.attributes)))
    is_consistent = np.ones(len(candidates), dtype=bool)
    for step, pair, row in zip(trace, trace.pairs, answers, strict=False):
        factors = np.array(
            [
                candidate_factors if candidate_step.number == step.number else (1, 1)
                for candidate_step, candidate_factors in candidates
            ]
        )
        first, second = weights[:, pair].T
        weights[:, pair] += (
            np.column_stack(compute_moves(first, second, np.array(step.r))) * factors
        )
        is_consistent &= ~(np.abs(weights - row) > MAX_TOLERANCE).any(axis=1)
    matches = [candidates[index] for index in np.flatnonzero(is_consistent)]
    return [
        (step, _MOVE_MISTAKE_TEMPLATES[factors].format(*step.pair)) for step, factors in matches
    ]
