"""Each attribute's rewarded direction and influence, and the sentences that describe them.

A page with no kernel receives `REWARD_TEMPLATES` and the thresholds, and builds the same sentences.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...engine.array_types import BoolArray, FloatArray, IntArray
from ...text.phrase_formatting import format_list, pluralize
from ..fitting import FittedParameters

# An influence is negligible if it is below both `MIN_INFLUENCE` and `MIN_RELATIVE_INFLUENCE` / m.
MIN_INFLUENCE, MIN_RELATIVE_INFLUENCE = 0.01, 0.2
# A cluster with more attributes than this is listed by descending influence.
MAX_UNSORTED_ATTRIBUTES = 5
REWARD_TEMPLATES = {
    "nothing": "This ranking rewards nothing: every weight is 0, so all objects tie.",
    "rewards": "This ranking rewards {sides}.",
    "high": "high {names}",
    "low": "low {names}",
    "both": "{high}, and {low}",
    "slight one": "{names} has next to no influence.",
    "slight many": "{names} have next to no influence.",
    "none confirmed": "No direction has been confirmed.",
    "unconfirmed one": "The direction of {names} has not been confirmed.",
    "unconfirmed many": "The directions of {names} have not been confirmed.",
    "few confirmed one": "Only the direction of {names} has been confirmed.",
    "few confirmed many": "Only the directions of {names} have been confirmed.",
}


@dataclass(frozen=True)
class Side:
    """One attribute's effect on the scores.

    Attributes
    ----------
    attribute : Hashable
    weight : float
    influence : float
        Its fraction of the spread in scores.
    rewarded : {"high", "low"} or None
        The values that raise a score. None if the attribute's influence is negligible.
    confirmed : bool
        Whether the user stated its direction.
    """

    attribute: Hashable
    weight: float
    influence: float
    rewarded: Literal["high", "low"] | None
    confirmed: bool


def build_sides(fitted: FittedParameters) -> tuple[Side, ...]:
    """Return each attribute's `Side`, in the order of the weights."""
    columns = (
        fitted.weights,
        fitted.influence,
        has_influence(fitted.influence),
        fitted.is_confirmed,
    )
    return tuple(
        Side(
            name,
            weight,
            influence,
            ("high" if weight > 0 else "low") if is_influential else None,
            is_confirmed,
        )
        for name, weight, influence, is_influential, is_confirmed in zip(
            fitted.names, *(column.tolist() for column in columns), strict=True
        )
    )


def has_influence(influence: FloatArray) -> BoolArray:
    """Return whether each attribute has enough influence to be described as rewarded."""
    return influence >= min(MIN_INFLUENCE, MIN_RELATIVE_INFLUENCE / len(influence))


def describe_rewards(fitted: FittedParameters, max_names: int | None = None) -> str:
    """Return the sentences on what is rewarded, with at most `max_names` names in each list."""
    if not fitted.weights.any():
        return REWARD_TEMPLATES["nothing"]
    is_influential, max_names = has_influence(fitted.influence), max_names or len(fitted.names)
    sentences = [
        REWARD_TEMPLATES["rewards"].format(
            sides=format_directions(fitted, fitted.weights * is_influential, max_names)
        ),
        _format_sentence("slight", fitted, ~is_influential, max_names),
        describe_confirmation(fitted, max_names),
    ]
    return " ".join(filter(None, sentences))


def describe_confirmation(fitted: FittedParameters, max_names: int = 8) -> str:
    """Return the sentence on unconfirmed directions, or "" if none of them has influence."""
    is_confirmed = fitted.is_confirmed
    is_unconfirmed = has_influence(fitted.influence) & ~is_confirmed
    if not is_confirmed.any():
        return REWARD_TEMPLATES["none confirmed"]
    if is_unconfirmed.sum() <= is_confirmed.sum():
        return _format_sentence("unconfirmed", fitted, is_unconfirmed, max_names)
    return _format_sentence("few confirmed", fitted, is_confirmed, max_names)


def format_directions(fitted: FittedParameters, weights: FloatArray, max_names: int) -> str:
    """Return "high a and b, and low c" for the attributes that are nonzero in `weights`."""
    clauses = {}
    for direction, indices in (
        ("high", np.flatnonzero(weights > 0)),
        ("low", np.flatnonzero(weights < 0)),
    ):
        if len(indices) > MAX_UNSORTED_ATTRIBUTES:
            indices = indices[np.argsort(-fitted.influence[indices].round(9), kind="stable")]
        if len(indices):
            clauses[direction] = REWARD_TEMPLATES[direction].format(
                names=format_names(fitted, indices, max_names)
            )
    return (
        REWARD_TEMPLATES["both"].format(**clauses)
        if len(clauses) == 2
        else "".join(clauses.values())
    )


def format_names(
    fitted: FittedParameters, indices: IntArray | Sequence[int], max_names: int = 8
) -> str:
    """Return the names of the attributes at `indices` as a list in a sentence."""
    return format_list(
        [format_attribute_name(fitted.names[index]) for index in indices], max_items=max_names
    )


def format_attribute_name(name: Hashable) -> str:
    """Return a name for a sentence. An array's columns have only numbers for names."""
    if isinstance(name, int) and name < 1000:
        return f"column {name}"
    return str(name) or "the unnamed column"


def _format_sentence(
    template_prefix: str, fitted: FittedParameters, mask: BoolArray, max_names: int
) -> str:
    indices = np.flatnonzero(mask)
    template = REWARD_TEMPLATES[f"{template_prefix} {pluralize(len(indices), 'one', 'many')}"]
    return template.format(names=format_names(fitted, indices, max_names)) if len(indices) else ""
