"""Feedback messages for wrong answers. `answer` is the answer as text, or a placeholder for it."""

from ..engine.trace import Step, Trace
from ..ranking.ranking import Ranking
from ..steps.descriptions import describe_steps
from ..text.phrase_formatting import format_list
from . import worked_steps
from .tolerance import MAX_TOLERANCE, MIN_TOLERANCE
from .worked_steps import format_number


def describe_normalized_mistake(ranking: Ranking, row: int, column: int, answer: str) -> str:
    """Explain Equation 1 for one cell."""
    normalized, values = ranking.normalized, ranking.values.to_numpy()[:, column]
    return (
        f"{normalized.index[row]}'s normalised {normalized.columns[column]} is not {answer}."
        " Divide by the column's largest value and multiply by 100:"
        f" {format_number(values[row])} ÷ {format_number(values.max())} × 100"
        f" = {format_number(normalized.to_numpy()[row, column])}."
    )


def describe_correlation_mistake(ranking: Ranking, step: Step, answer: str) -> str:
    """Explain a step's r."""
    return (
        f"{format_step_prefix(step)} r is not {answer}. Multiply the deviations from the two means,"
        f" row by row: r = {worked_steps.format_correlation_formula(ranking, step)}."
    )


def describe_case_mistake(trace: Trace, step: Step, answer: str) -> str:
    """Explain a step's case."""
    return (
        f"{format_step_prefix(step)} this is case {step.case}, not {answer}. The weights before it"
        f" are {format_list(step.before, format_number)}. {describe_steps(trace)[step.number - 1]}"
    )


def describe_weight_mistake(trace: Trace, step: Step, side: int, answer: str, reason: str) -> str:
    """Explain the first (0) or the second (1) weight after a step."""
    description = (
        f"{step.pair[side]} should be {format_number(step.after[side])}, not {answer}: {reason}."
    )
    return describe_step_mistake(trace, step, description)


def list_common_weight_mistakes(step: Step, side: int) -> list[tuple[float, float, str]]:
    """Return the weight that each common mistake produces, its tolerance and its description."""
    before, move = step.before[side], step.after[side] - step.before[side]
    return [
        (before, MIN_TOLERANCE, "both weights of the pair move"),
        (before - move, MAX_TOLERANCE, "it moved the wrong way"),
        (move, MIN_TOLERANCE, "add the move to the weight that it had before"),
    ]


def describe_wrong_magnitude(step: Step, change: str) -> str:
    """Return the description of a weight error that matches no common mistake."""
    return f"it should move by {format_number(abs(step.r))}, the size of r, and not by {change}"


def describe_score_mistake(ranking: Ranking, row: int, answer: str) -> str:
    """Explain Equation 2 for one object."""
    return (
        f"{ranking.labels[row]}'s score is not {answer}. Multiply each normalised value"
        f" by its weight, and add: {worked_steps.format_score_formula(ranking, row)}."
    )


def describe_rank_mistake(ranking: Ranking, rank: int, expected_row: int, answer_row: int) -> str:
    """Explain why `rank` belongs to the object in `expected_row`."""
    names, scores = ranking.labels, ranking.scores.tolist()
    return (
        f"Place {rank} goes to {names[expected_row]}, not {names[answer_row]}: the higher score"
        f" comes first, and theirs are {format_number(scores[expected_row])}"
        f" and {format_number(scores[answer_row])}."
    )


def describe_step_mistake(trace: Trace, step: Step, description: str) -> str:
    """Return `description`, followed by the step's case and its weight updates."""
    updates = "; ".join(
        f"{name}: {worked_steps.format_weight_update(step, side)}"
        for side, name in enumerate(step.pair)
    )
    reason = describe_steps(trace)[step.number - 1]
    return f"{format_step_prefix(step)} {description} This is case {step.case}. {reason} {updates}."


def format_step_prefix(step: Step) -> str:
    """Return the prefix that identifies `step` in a message."""
    return f"Step {step.number}, {format_list(step.pair)}:"
