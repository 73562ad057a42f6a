"""Format the arithmetic of an exercise as a student would write it."""

from collections.abc import Iterable

from ..engine.trace import Step
from ..ranking.ranking import Ranking


def format_number(number: float, *, sign: bool = False) -> str:
    """Format `number` without trailing zeros.

    >>> format_number(0.1 + 0.2), format_number(-40.0)
    ('0.3', '−40')
    >>> format_number(0.7, sign=True), format_number(-1e-17, sign=True)
    ('+0.7', '0')
    """
    rounded = round(float(number), 4)
    return f"{rounded:{'+' * sign}.10g}".replace("-", "−") if rounded else "0"


def format_sum(terms: Iterable[float]) -> str:
    """Return a sum, such as "4 − 1 + 0"."""
    first, *rest = terms
    return format_number(first) + "".join(
        f" {'−' if x < -1e-9 else '+'} {format_number(abs(x))}" for x in rest
    )


def format_weight_update(step: Step, side: int) -> str:
    """Return the equation that updates the first (0) or the second (1) weight of a pair."""
    before, after = step.before[side], step.after[side]
    return f"{format_sum([before, after - before])} = {format_number(after)}"


def format_correlation_formula(ranking: Ranking, step: Step) -> str:
    """Return the calculation of a step's r."""
    values = ranking.values.to_numpy()[:, ranking.trace.pairs[step.number - 1]]
    first, second = (values - values.mean(axis=0)).T
    squares = f"√({format_number(first @ first)} × {format_number(second @ second)})"
    root = format_number((first @ first * (second @ second)) ** 0.5)
    products = f"({format_sum(first * second)}) ÷ {squares}"
    return f"{products} = {format_number(first @ second)} ÷ {root} = {format_number(step.r)}"


def format_score_formula(ranking: Ranking, row: int) -> str:
    """Return the calculation of the score of the object in `row`."""
    weights, values = ranking.weights.to_numpy(float), ranking.normalized.to_numpy(float)[row]
    products = " + ".join(
        f"{format_number(value)} × "
        + (format_number(weight) if weight >= 0 else f"({format_number(weight)})")
        for value, weight in zip(values.tolist(), weights.tolist(), strict=True)
    )
    terms, score = (values * weights).tolist(), float(values @ weights)
    return f"{products} = {format_sum(terms)} = {format_number(score)}"
