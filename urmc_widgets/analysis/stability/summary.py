"""The sentences that summarise the stability trials."""

from math import factorial
from typing import Any

import numpy as np
import pandas as pd

from ...errors import format_option
from ...text.number_formatting import format_fixed, format_percent, format_significant
from ...text.phrase_formatting import format_count, format_label, format_list, pluralize
from ..agreement import MIN_SIMILAR_CORRELATION
from ..report import format_names
from .results import OUTCOME_LABELS, TRIAL_LABELS, ChartKind, StabilityResults

# An event in more than this fraction of the trials is not attributed to chance.
MAX_CHANCE_FRACTION = 0.05
# The top is stable if each kind of trial retains at least this fraction of it on average.
MIN_TOP_OVERLAP = 0.9
# With fewer trials than this, a frequency is reported as a count instead of a percentage.
_MIN_TRIALS_FOR_PERCENTAGE = 100


def describe_verdict(result: StabilityResults) -> list[str]:
    """Return the headline, then sentences on the trials, the leader, the top and the order."""
    if not result.weights["weight"].any():
        return ["There is no order to hold: every weight is 0, so all objects tie."]
    headline = f"{_format_headline(result)} {_describe_reversals(result)}".strip()
    parts = [
        headline,
        _describe_trials(result),
        _describe_leader(result),
        _describe_top_objects(result),
        _describe_overall_order(result),
    ]
    return list(filter(None, parts))


def describe_findings(result: StabilityResults) -> dict[ChartKind, str]:
    """Return the findings that support the verdict, keyed by the kind of chart that shows each."""
    return {
        "ranks": _describe_rank_intervals(result),
        "weights": _describe_cluster_changes(result),
        "variants": _describe_variants(result),
        "orders": _describe_column_orders(result),
        "leave_outs": _describe_leave_one_out(result),
    }


def get_leader_labels(result: StabilityResults) -> "pd.Index[Any]":
    """Return the label of the first object, or of all that tie for first."""
    return result.ranks.index[result.ranks["rank"].eq(1).to_numpy(bool, na_value=False)]


def _format_headline(result: StabilityResults) -> str:
    """Describe which parts are stable, which are not, and which kinds of trial they fail."""
    # Compare rounded values, so that a failing value is never displayed as meeting the threshold.
    fractions = result.summary.round(2)
    passes = pd.DataFrame(
        {
            "first place": fractions["leader"] >= 1 - MAX_CHANCE_FRACTION,
            f"the top {result.top}": fractions["top_overlap"] >= MIN_TOP_OVERLAP,
            "the overall order": fractions["alike"] >= 1 - MAX_CHANCE_FRACTION,
        }
    ).drop(columns="the top 1", errors="ignore")
    stable_parts, unstable_parts = (
        list(passes.columns[passes.all()]),
        list(passes.columns[~passes.all()]),
    )
    if not unstable_parts:
        return f"In these trials, {format_list(stable_parts)} hold."
    contrast = (
        f", but {format_list(stable_parts)} {pluralize(len(stable_parts), 'does', 'do')}"
        if stable_parts
        else ""
    )
    failed_trials = [TRIAL_LABELS[str(kind)] for kind in passes.index[~passes.all(axis=1)]]
    return (
        f"In these trials, {format_list(unstable_parts)} "
        f"{pluralize(len(unstable_parts), 'does', 'do')} not hold{contrast}. The doubt comes from "
        f"the {format_list(failed_trials)}."
    )


def _describe_reversals(result: StabilityResults) -> str:
    reversed_fractions = {
        "resamples": result.reversals / len(result.resamples),
        # The flipped orders can outnumber those whose outcome is "reversed".
        "orders": max(
            (result.orders["outcome"] == "reversed").mean(),
            result.summary["turned_back"]["orders"] / len(result.orders),
        ),
    }
    descriptions = [
        _format_frequency(result, kind, fraction)
        for kind, fraction in reversed_fractions.items()
        if fraction > MAX_CHANCE_FRACTION
    ]
    if not descriptions:
        return ""
    return (
        f"The ranking comes out upside down in {format_list(descriptions)}, so say which way is "
        "better for each attribute."
    )


def _describe_trials(result: StabilityResults) -> str:
    descriptions = [
        f"{format_count(len(result.resamples), 'resample')} of the objects",
        f"{format_count(len(result.variants), 'variant')} of the method",
        f"{_format_order_count(result)} orders of the columns",
    ]
    if len(result.leave_outs):
        descriptions.append(
            f"leaving out each of {format_count(len(result.leave_outs), 'attribute')}"
        )
    sentence = f"The trials were {format_list(descriptions)}."
    flipped_counts = result.summary["turned_back"]
    if kinds := [TRIAL_LABELS[str(kind)] for kind in flipped_counts.index[flipped_counts > 0]]:
        sentence += f" The {format_list(kinds)} that come out upside down are turned back first."
    return sentence


def _describe_leader(result: StabilityResults) -> str:
    leader_labels = get_leader_labels(result)
    prefix = (
        f"{format_names(leader_labels)} {pluralize(len(leader_labels), 'stays', 'stay')} first in"
    )
    flip_note = ", once those are turned back" * bool(result.summary["turned_back"].any())
    sentence = f"{prefix} {_format_frequency_by_trial(result, 'leader')}{flip_note}."
    fractions = result.ranks["first"].where(result.ranks["rank"].to_numpy(float, na_value=1) > 1)
    if fractions.max() > MAX_CHANCE_FRACTION:
        runner_up = format_label(fractions.index[int(np.nanargmax(fractions))])
        sentence += (
            f" {runner_up} is first in {_format_frequency(result, 'resamples', fractions.max())}."
        )
    return sentence


def _describe_top_objects(result: StabilityResults) -> str:
    if result.top == 1:
        return ""
    retained_counts = result.summary["top_overlap"] * result.top
    stable_count = int((result.ranks["high"] <= result.top).sum())
    if retained_counts.min() == result.top:
        return f"The top {result.top} are the same objects in every trial."
    return (
        f"{stable_count or 'None'} of the top {result.top} "
        f"{pluralize(stable_count, 'stays', 'stay')} there over the whole interval of "
        f"{pluralize(stable_count, 'its rank', 'their ranks')}. The "
        f"{TRIAL_LABELS[str(retained_counts.idxmin())]} change the top {result.top} most: on "
        f"average {format_significant(np.floor(retained_counts.min() * 10 + 1e-9) / 10)} of them "
        "stay."
    )


def _describe_overall_order(result: StabilityResults) -> str:
    return (
        f"The order stays much the same (a correlation of {MIN_SIMILAR_CORRELATION} or more) in "
        f"{_format_frequency_by_trial(result, 'alike')}, and the typical object's interval covers "
        f"{_format_median_width(result, 'low', 'high')} of {result.ranks['rank'].count():,}."
    )


def _format_frequency_by_trial(result: StabilityResults, metric: str) -> str:
    fractions = result.summary[metric]
    if fractions.min() == 1:
        return "every trial"
    descriptions = [
        _format_frequency(result, str(kind), fraction)
        for kind, fraction in fractions[fractions < 1].items()
    ]
    return format_list(
        descriptions + ["in all the other trials"] * (len(descriptions) < len(fractions))
    )


def _format_frequency(result: StabilityResults, kind: str, fraction: float) -> str:
    trial_count = int(result.summary["trials"][kind])
    count = round(trial_count * fraction, 9)
    if trial_count < _MIN_TRIALS_FOR_PERCENTAGE and count.is_integer():
        return f"{int(count) or 'none'} of the {trial_count} {TRIAL_LABELS[kind]}"
    return f"{format_percent(fraction)} of the {TRIAL_LABELS[kind]}"


def _format_median_width(result: StabilityResults, low_column: str, high_column: str) -> str:
    return format_count(
        int(np.ceil((result.ranks[high_column] - result.ranks[low_column]).median())) + 1, "place"
    )


def _format_order_count(result: StabilityResults) -> str:
    is_exhaustive = len(result.orders) == factorial(len(result.weights))
    return f"{'all' if is_exhaustive else 'a sample of'} {len(result.orders):,}"


def _describe_rank_intervals(result: StabilityResults) -> str:
    ranks = result.ranks
    is_wider = (ranks["low"] < ranks["resampled_low"]) | (ranks["high"] > ranks["resampled_high"])
    wider_text = format_significant(is_wider.sum())
    count_text = f"{wider_text} of the {format_significant(ranks['rank'].count())} intervals"
    widened_text = {0: "no interval", ranks["rank"].count(): "every interval"}.get(
        is_wider.sum(), count_text
    )
    sentence = (
        f"In {len(result.resamples):,} resamples, the typical object's "
        f"{format_significant(result.level * 100)}% interval covers "
        f"{_format_median_width(result, 'resampled_low', 'resampled_high')}. Varying the method "
        f"widens {widened_text}."
    )
    if result.reversals:
        sentence += f" {format_count(result.reversals, 'resample')} came out upside down."
    return sentence


def _describe_cluster_changes(result: StabilityResults) -> str:
    changes = result.weights["changes_cluster"].sort_values(ascending=False, kind="stable")
    if not changes.any():
        return "No attribute changes cluster in any resample."
    threshold = format_percent(MAX_CHANCE_FRACTION)
    if changes.iloc[0] <= MAX_CHANCE_FRACTION:
        return f"No attribute changes cluster in more than {threshold} of the resamples."
    descriptions = [
        f"{format_label(name)} ({format_percent(fraction)})"
        for name, fraction in changes[changes > MAX_CHANCE_FRACTION].items()
    ]
    names = format_names(descriptions)
    return f"These change cluster in more than {threshold} of the resamples: {names}."


def _describe_variants(result: StabilityResults) -> str:
    if not result.variants["max_shift"].any():
        return "No variant of the method moves any object past another."
    return _describe_largest_shift(
        result.variants, "The furthest variant of the method is: {}. The order then"
    )


def _describe_column_orders(result: StabilityResults) -> str:
    orders = result.orders
    counts = orders["outcome"].value_counts()
    count_texts = {
        name: "every one" if n == len(orders) else f"{n:,}" for name, n in counts.items()
    }
    parts = [
        f"{label} in {count_texts[name]}" for name, label in OUTCOME_LABELS.items() if counts[name]
    ]
    sentence = (
        f"Trying {_format_order_count(result)} orders of the columns gives {format_list(parts)}."
    )
    if counts["different"]:
        sentence += (
            " The least related has a correlation of "
            f"{format_fixed(orders['agreement'].abs().min())}, whichever way up it is read. With "
            f"{format_option('order', 'strongest')}, every order gives one ranking."
        )
    return sentence


def _describe_leave_one_out(result: StabilityResults) -> str:
    table = result.leave_outs
    if table.empty:
        return "No attribute can be left out, because too little would be left to rank."
    sentence = "Leaving out any one attribute moves no object past another."
    if table["max_shift"].any():
        sentence = _describe_largest_shift(table, "Leaving out {} matters most: the order then")
    if table["reversed"].any():
        reversed_names = format_names(table.index[table["reversed"]])
        sentence += (
            f" Leaving out {reversed_names} also turns it upside down, which is not counted as a "
            "move."
        )
    return sentence


def _describe_largest_shift(trials: pd.DataFrame, prefix_template: str) -> str:
    worst = trials.iloc[int(trials["mean_shift"].argmax())]
    shift_text = format_significant(worst["mean_shift"], digits=2)
    return (
        f"{prefix_template.format(format_label(worst.name))} correlates "
        f"{format_fixed(worst['agreement'], 3)} with this one, and objects move {shift_text} "
        f"{'place' if shift_text == '1' else 'places'} on average."
    )
