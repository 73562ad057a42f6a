"""Descriptions of each step, each sweep, and the final sign flip."""

import numpy as np

from ..engine.array_types import BoolArray, FloatArray, IntArray
from ..engine.magnetism import CASES, WEIGHT_TOLERANCE, classify_case, compute_moves, is_negative
from ..engine.trace import Trace
from ..text.number_formatting import format_signed
from ..text.phrase_formatting import format_label, format_list, pluralize

START_DESCRIPTION = "Every attribute starts at weight 0, which counts as the positive cluster."

_ATTRACTION_PREFIX = "{first} and {second} rise together (r = {r})"
_REPULSION_PREFIX = "{first} falls as {second} rises (r = {r}), so they repel"
_FIRST_LOWER_TEMPLATE = (
    _REPULSION_PREFIX + ": the lower weight, {first}, is pushed down and {second} up."
)
_SECOND_LOWER_TEMPLATE = (
    _REPULSION_PREFIX + ": the higher weight, {first}, is pushed up and {second} down."
)
_OPPOSITE_CLUSTERS_TEMPLATE = (
    _ATTRACTION_PREFIX + " but sit in opposite clusters, so each pulls the other towards its side."
)
_TEMPLATE_BY_CASE = {
    "A": _ATTRACTION_PREFIX
    + " and are both positive, so each pulls the other deeper into that cluster.",
    "B": _ATTRACTION_PREFIX
    + " and are both negative, so each pulls the other deeper into that cluster.",
    "C": _OPPOSITE_CLUSTERS_TEMPLATE,
    "D": _OPPOSITE_CLUSTERS_TEMPLATE,
    "E": _FIRST_LOWER_TEMPLATE,
    "F": _SECOND_LOWER_TEMPLATE,
    "G": _FIRST_LOWER_TEMPLATE,
    "H": _SECOND_LOWER_TEMPLATE,
    "I": _REPULSION_PREFIX
    + ": {first} is pushed deeper into the positive cluster, {second} the negative.",
    "J": _REPULSION_PREFIX
    + ": {first} is pushed deeper into the negative cluster, {second} the positive.",
}
# With more flipped attributes than this, the last sentence gives a count instead of their names.
MAX_LISTED_FLIPS = 4
# The view formats these same templates when it has no kernel.
STEP_TEMPLATES = {
    **_TEMPLATE_BY_CASE,
    "from zero": _ATTRACTION_PREFIX
    + " and 0 counts as positive, so each pulls the other into that cluster.",
    "level": _REPULSION_PREFIX
    + ": with level weights the first, {first}, goes up and {second} down.",
    "still": "{first} and {second} show no correlation (r = {r}), so neither moves.",
    "swap": "They swap clusters.",
    "turns positive": "{name} turns positive.",
    "turns negative": "{name} turns negative.",
    "sweep": "{name} meets each of the {count} attributes after it:"
    " it attracts {attracted} and repels {repelled}.",
    "none": "none",
    "last 1": "{name} meets the last attribute, {last}, and they attract.",
    "last -1": "{name} meets the last attribute, {last}, and they repel.",
    "last 0": "{name} meets the last attribute, {last}, and they leave each other be.",
    "turn": "The pairs are done. To follow what was stated to be better, {what}.",
    "turn all": "every weight changes sign",
    "turn counted": "{count} of the {attributes} weights change sign",
    "turn one": "{names} changes sign",
    "turn many": "{names} change sign",
}


def is_positive(weights: FloatArray) -> BoolArray:
    """Return whether each weight is in the positive cluster."""
    return np.logical_not(is_negative(weights))


def build_step_templates(trace: Trace) -> tuple[list[str], IntArray]:
    """Return the distinct templates that `trace` needs, and each step's index into them.

    A template has the placeholders {first}, {second} and {r}, so a few cover any number of steps.
    """
    outcomes, template_indices = classify_steps(trace.before[:, 0], trace.before[:, 1], trace.r)
    return [template for _, template in outcomes], template_indices


def classify_steps(
    first: FloatArray, second: FloatArray, r: FloatArray
) -> tuple[list[tuple[int, str]], IntArray]:
    """Return the steps' distinct (case, template) pairs, and each step's index into them."""
    before = np.array([first, second])
    after = before + compute_moves(first, second, r)
    crossings = is_positive(after).astype(int) - is_positive(before)
    features = np.array(
        [
            classify_case(first, second, r),
            r == 0,
            np.abs(first - second) <= WEIGHT_TOLERANCE,
            (np.abs(before) <= WEIGHT_TOLERANCE).any(axis=0),
            *crossings,
        ]
    )
    # Encode each step as one integer, because `np.unique` over rows is many times slower.
    codes = 12 ** np.arange(len(features)) @ (features + 1)
    _, example_indices, template_indices = np.unique(codes, return_index=True, return_inverse=True)
    return [
        (step[0], _build_template(*step)) for step in features.T[example_indices].tolist()
    ], template_indices


def _build_template(
    case: int, is_uncorrelated: int, is_tied: int, has_zero_weight: int, *crossings: int
) -> str:
    letter = CASES[case].letter
    if is_uncorrelated:
        return STEP_TEMPLATES["still"]
    if is_tied and letter in "FH":
        sentence = STEP_TEMPLATES["level"]
    elif has_zero_weight and letter == "A":
        sentence = STEP_TEMPLATES["from zero"]
    else:
        sentence = STEP_TEMPLATES[letter]
    if all(crossings):
        return f"{sentence} {STEP_TEMPLATES['swap']}"
    for placeholder, crossing in zip(("{first}", "{second}"), crossings, strict=True):
        if crossing:
            crossing_template = STEP_TEMPLATES[
                "turns positive" if crossing > 0 else "turns negative"
            ]
            sentence += " " + crossing_template.format(name=placeholder)
    return sentence


def describe_steps(trace: Trace) -> list[str]:
    """Return the formatted sentence for each step."""
    templates, template_indices = build_step_templates(trace)
    names = list(map(format_label, trace.attributes))
    return [
        templates[index].format(first=names[first], second=names[second], r=format_signed(r))
        for index, (first, second), r in zip(template_indices, trace.pairs, trace.r, strict=True)
    ]


def compute_sweep_ends(attribute_count: int) -> IntArray:
    """Return the last step of each sweep, which pairs one attribute with all later attributes.

    >>> compute_sweep_ends(4).tolist()
    [3, 5, 6]
    """
    return np.cumsum(np.arange(attribute_count - 1, 0, -1, dtype=np.intp))


def describe_sweeps(trace: Trace) -> list[str]:
    """Return a sentence for each sweep."""
    names = list(map(format_label, trace.attributes))
    sentences = []
    for name, r in zip(names, np.split(trace.r, compute_sweep_ends(len(names))[:-1]), strict=False):
        sentences.append(
            STEP_TEMPLATES["sweep" if len(r) > 1 else f"last {int(np.sign(r[0]))}"].format(
                name=name,
                last=names[-1],
                count=len(r),
                attracted=(r > 0).sum() or STEP_TEMPLATES["none"],
                repelled=(r < 0).sum() or STEP_TEMPLATES["none"],
            )
        )
    return sentences


def describe_flip(flipped_names: list[str], attribute_count: int) -> str:
    """Return the sentence for the last frame, in which stated directions flip some weights."""
    count = len(flipped_names)
    plural_key = pluralize(count, "one", "many")
    template_key = (
        "all" if count == attribute_count else "counted" if count > MAX_LISTED_FLIPS else plural_key
    )
    flip_text = STEP_TEMPLATES[f"turn {template_key}"].format(
        names=format_list(flipped_names), count=count, attributes=attribute_count
    )
    return STEP_TEMPLATES["turn"].format(what=flip_text)
