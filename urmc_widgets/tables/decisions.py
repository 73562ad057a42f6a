"""The mechanism that the rules for rows and the rules for columns share."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple


class Decision[Reason](NamedTuple):
    """A rule's conclusion that the row or column `target` should not be ranked.

    A decision is certain if the name and the values agree, or if the values cannot be chance. A
    certain one applies without a question. An uncertain one is part of the best guess if
    `is_likely` is true.
    """

    target: Hashable
    reason: Reason
    is_certain: bool
    is_likely: bool = True


type Rule[Subject, Reason] = Callable[[Subject], Iterable[Decision[Reason]]]


def apply_rules[Subject, Reason](
    rules: Iterable[Rule[Subject, Reason]], subject: Subject
) -> dict[Hashable, Decision[Reason]]:
    """Return the strongest decision for each target. Of equally strong ones, the first is kept."""
    decisions: dict[Hashable, Decision[Reason]] = {}
    for rule in rules:
        for decision in rule(subject):
            previous = decisions.get(decision.target)
            if previous is None or _get_strength(decision) > _get_strength(previous):
                decisions[decision.target] = decision
    return decisions


def _get_strength[Reason](decision: Decision[Reason]) -> int:
    return 2 if decision.is_certain else int(decision.is_likely)
