"""Explanation sentences. The view formats the same `EXPLANATION_TEMPLATES` without a kernel."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..text.number_formatting import format_ordinal, format_significant
from ..text.phrase_formatting import format_label
from .report import format_names

EXPLANATION_TEMPLATES = {
    "alone": "{subject} is {rank} of {objects}, with a score of {score}: {lead}.",
    "above": "{points} points above the average",
    "below": "{points} points below the average",
    "average": "the average",
    "ahead": "{subject} ({rank}) is {points} points ahead of {rival} ({rival_rank}).",
    "behind": "{subject} ({rank}) is {points} points behind {rival} ({rival_rank}).",
    "level": "{subject} ({rank}) is level with {rival} ({rival_rank}).",
    "gains": "It gains most on {best} ({gain}).",
    "loses": "It loses most on {worst} ({loss}).",
    "swings": "It gains most on {best} ({gain}) and loses most on {worst} ({loss}).",
    "closing": "At these weights, {subject} would {tie} with {rival} if its {attribute} {moved} by "
    "{change}, to {needed}.",
    "beyond": "No change in one attribute, within the table's range, would make {subject} {tie} "
    "with {rival}.",
    "draw": "draw level",
    "fall": "fall level",
    "rose": "rose",
    "fell": "fell",
    "estimate": "{subject} has no value for {attributes}, so its score rests on an estimate.",
    "unranked": "{subject} is unranked, because it has no value for {attributes}.",
    "row": "Row {label}",
    # Labels of the waterfall chart.
    "from_average": "What sets it apart from the average",
    "from_versus": "What makes up the difference",
    "dashed": "A dashed bar rests on an estimated value",
    "others": "{count} others",
    "total": "In all",
    "estimated": "{value} (estimated)",
    "against": "{value} against {versus}",
}
# The maximum number of waterfall bars, excluding the total.
MAX_WATERFALL_BARS = 14


@dataclass(frozen=True)
class RankedObject:
    """An object's position in the input, label, rank and score."""

    position: int
    label: Hashable
    rank: int
    score: float

    @property
    def name(self) -> str:
        """The label as text."""
        return format_object_name(self.label)


def format_object_name(label: Hashable) -> str:
    """Format `label` for a sentence, prefixing "Row" if it consists only of digits."""
    text = format_label(label)
    return (
        EXPLANATION_TEMPLATES["row"].format(label=text)
        if text.isascii() and text.isdigit()
        else text
    )


def describe_rank(subject: RankedObject, lead: float, object_count: int) -> str:
    """Describe the rank of `subject`, whose score is `lead` points above the average."""
    template_key = "above" if lead > 0 else "below" if lead < 0 else "average"
    return EXPLANATION_TEMPLATES["alone"].format(
        subject=subject.name,
        rank=format_ordinal(subject.rank),
        objects=format_significant(object_count),
        score=format_significant(subject.score),
        lead=EXPLANATION_TEMPLATES[template_key].format(points=format_significant(abs(lead))),
    )


def describe_score_difference(subject: RankedObject, rival: RankedObject, gap: float) -> str:
    """Describe the score difference `gap` between `rival` and `subject`."""
    return EXPLANATION_TEMPLATES["behind" if gap > 0 else "ahead" if gap < 0 else "level"].format(
        subject=subject.name,
        rank=format_ordinal(subject.rank),
        points=format_significant(abs(gap)),
        rival=rival.name,
        rival_rank=format_ordinal(rival.rank),
    )


def describe_gain_and_loss(difference: "pd.Series[float]") -> str:
    """Describe the largest positive and negative values in `difference`."""
    gain, loss = difference.max(), difference.min()
    if gain <= 0 <= loss:
        return ""
    template_key = "gains" if loss >= 0 else "loses" if gain <= 0 else "swings"
    return EXPLANATION_TEMPLATES[template_key].format(
        best=format_label(difference.idxmax()),
        gain=format_significant(gain, "+"),
        worst=format_label(difference.idxmin()),
        loss=format_significant(loss),
    )


def describe_required_change(
    subject: RankedObject, rival: RankedObject, gap: float, changes: pd.DataFrame
) -> str:
    """Describe the first of `changes` that is within range, or return "" if `gap` is 0."""
    if not gap:
        return ""
    fields = {
        "subject": subject.name,
        "rival": rival.name,
        "tie": EXPLANATION_TEMPLATES["draw" if gap > 0 else "fall"],
    }
    feasible_changes = changes[changes["within_range"]]
    if feasible_changes.empty:
        return EXPLANATION_TEMPLATES["beyond"].format(**fields)
    change, required_value = feasible_changes["change"].iloc[0], feasible_changes["needed"].iloc[0]
    return EXPLANATION_TEMPLATES["closing"].format(
        **fields,
        attribute=format_label(feasible_changes.index[0]),
        moved=EXPLANATION_TEMPLATES["rose" if change > 0 else "fell"],
        change=format_significant(abs(change)),
        needed=format_required_value(required_value, change),
    )


def format_required_value(required_value: float, change: float) -> str:
    """Format `required_value` with enough significant digits for `change` to be visible."""
    extra_digits = int(np.log10(max(1, abs(required_value / change)))) if change else 0
    return format_significant(required_value, digits=min(12, 4 + extra_digits))


def describe_missing_values(
    template_key: str, label: Hashable, is_missing: "pd.Series[Any]"
) -> str:
    """Describe the attributes in which an object has missing values, or return "" if none."""
    attributes = format_names(is_missing.index[is_missing])
    name = format_object_name(label)
    message = EXPLANATION_TEMPLATES[template_key].format(subject=name, attributes=attributes)
    return message * bool(is_missing.any())
