"""Match ordinal levels, such as Agree and Disagree, to text columns, and infer their order."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError, Remedy, format_option
from ...text.phrase_formatting import format_list
from ..notes import Note, NoteKind
from ..parsing.column_conversion import (
    format_cell_value,
    is_missing_marker,
    is_text_column,
    normalize_text,
    sample_column,
)

Levels = tuple[Hashable, ...]

_MAX_LEVELS = 9
# The levels of common scales, lowest first. "|" separates synonyms.
_SCALES = (
    "strongly disagree, disagree, somewhat disagree|slightly disagree,"
    " neutral|neither agree nor disagree|undecided, somewhat agree|slightly agree, agree,"
    " strongly agree",
    "extremely dissatisfied, very dissatisfied|very unsatisfied, dissatisfied|unsatisfied, somewhat"
    " dissatisfied, neutral|neither satisfied nor dissatisfied, somewhat satisfied, satisfied,"
    " very satisfied, extremely satisfied",
    "never, rarely|seldom, occasionally, sometimes, often|frequently, usually|very often, always",
    "terrible, very poor|very bad, poor|bad, fair, average|ok, good, very good, excellent",
    "none, very low, low, medium|moderate, high, very high",
    "not at all|not, slightly|a little, somewhat, moderately, very, extremely",
    "very unlikely, unlikely, neutral, likely, very likely",
)
_SCALE_INDICES = [
    {answer: index for index, level in enumerate(scale.split(", ")) for answer in level.split("|")}
    for scale in _SCALES
]
_NUMBER_PREFIX = re.compile(r"\(?(\d\d?)\b")
_NEGATION = re.compile(
    r"\b(no[nt]?|nicht|pas|nunca|jamais|nie|niet|não|inte|ikke|не|d[ei]s|un|in)|不|ない"
)


def match_levels(
    frame: pd.DataFrame, names: Sequence[Hashable], levels: Levels, na_values: Sequence[str]
) -> dict[Hashable, Levels]:
    """Map each column in `names` that matches `levels` to those levels.

    A text column matches if most of its cells are levels, so that a mistyped level raises an error
    later.
    """
    known_levels, matches = set(map(normalize_text, levels)), {}
    for name in names:
        cells = list(map(normalize_text, _sample_answers(frame[name], na_values)))
        match_fraction = sum(cell in known_levels for cell in cells) / max(len(cells), 1)
        if match_fraction == 1 or (
            match_fraction > 0.5
            and len(known_levels & {*cells}) > 1
            and is_text_column(frame[name])
        ):
            matches[name] = levels
    return matches


def suggest_levels(
    frame: pd.DataFrame,
    text_columns: Sequence[Hashable],
    attribute_names: Sequence[Hashable],
    na_values: Sequence[str],
) -> list[Note]:
    """Return a note that suggests an order for `text_columns` that share ordinal levels.

    Raise InputError with the same remedies if those columns outnumber `attribute_names`.
    """
    if len(text_columns) < 2:
        return []
    categorical_columns = [
        name for name in text_columns if len(set(map(str, frame[name].iloc[:50].tolist()))) < 20
    ]
    answers = {
        name: set(_sample_answers(frame[name], na_values))
        for name in categorical_columns
        if len(categorical_columns) > 1
    }
    scale_answers = {
        name: values for name, values in answers.items() if 1 < len(values) <= _MAX_LEVELS
    }
    group = max(
        (_find_overlapping_columns(scale_answers, name) for name in list(scale_answers)[:50]),
        key=len,
        default=[],
    )
    spellings = {
        normalize_text(answer): answer for name in group for answer in sorted(scale_answers[name])
    }
    if (
        len(group) < 2
        or not (2 if len(attribute_names) < 2 else 3) <= len(spellings) <= _MAX_LEVELS
    ):
        return []
    order = _find_known_order(sorted(spellings))
    if not order and len(group) <= len(attribute_names):
        return []
    levels = order or sorted(answer for answer in spellings if not _has_missing_marker(answer))
    if len(levels) < 2:
        return []
    orders = [order or _order_by_cooccurrence(frame[group], levels)]
    orders += [] if order else [orders[0][::-1]]
    # An answer that is not on the scale, such as "Do not know", is a missing value.
    gaps = sorted(
        {
            answer
            for name in group
            for answer in scale_answers[name]
            if normalize_text(answer) not in levels
        }
    )
    gap_options = {"na_values": [*na_values, *gaps]} if gaps else {}
    gap_text = f", without {format_list(gaps)}" if gaps else ""
    remedies = [
        Remedy(
            f"From {spellings[candidate[0]]} up to {spellings[candidate[-1]]}{gap_text}",
            ordinal=[spellings[answer] for answer in candidate],
            **gap_options,
        )
        for candidate in orders
    ]
    message = (
        f"{format_list(group, repr, max_items=4)} hold answers in words, which need an order to be"
        " ranked on."
    )
    if len(group) <= len(attribute_names):
        return [Note(message, "", tuple(remedies), kind=NoteKind.UNORDERED_LEVELS)]
    if len(attribute_names) >= 2:
        remedies.append(Remedy("Rank on the numbers alone", attributes=list(attribute_names)))
    raise InputError(
        f"{message} Give their levels, lowest first, as {format_option('ordinal')}.", *remedies
    )


def _sample_answers(column: "pd.Series[Any]", na_values: Sequence[str]) -> list[str]:
    cells = list(map(format_cell_value, sample_column(column).dropna().tolist()))
    # "None" is a missing value in a numeric column, but a valid level in a text column.
    missing_markers = {
        cell
        for cell in set(cells)
        if is_missing_marker(cell, na_values) and cell.casefold() != "none"
    }
    return [cell for cell in cells if cell not in missing_markers]


def _find_overlapping_columns(
    answers: Mapping[Hashable, set[str]], name: Hashable
) -> list[Hashable]:
    """Return the columns that share at least two answers with column `name`.

    Columns that share one, and that have a single further answer in common, are also included.
    """
    extra_answers = {other: values - answers[name] for other, values in answers.items()}
    extra_counts = Counter(map(frozenset, extra_answers.values()))
    return [
        other
        for other, extra in extra_answers.items()
        if len(answers[other] - extra) > 1 or (len(extra) == 1 < extra_counts[frozenset(extra)])
    ]


def _has_missing_marker(answer: str) -> bool:
    return any(is_missing_marker(text, ()) for text in re.findall(r"\((.+?)\)", answer))


def _find_known_order(answers: list[str]) -> list[str]:
    """Return the `answers` that are on a known scale, in its order, or [] if too few are.

    One answer may be off the scale if at least four are on it.
    """
    number_by_answer = {
        answer: int(match[1]) for answer in answers if (match := _NUMBER_PREFIX.match(answer))
    }
    indices = max(number_by_answer, *_SCALE_INDICES, key=lambda scale: len(scale.keys() & answers))
    order = sorted(filter(indices.__contains__, answers), key=indices.__getitem__)
    return order if len(order) >= len(answers) - (len(order) >= 4) else []


def _order_by_cooccurrence(answers: pd.DataFrame, levels: list[str]) -> list[str]:
    """Return `levels` ordered so that those that occur in the same rows are adjacent.

    This is the first axis of a correspondence analysis. The end with more negations comes first.
    """
    cells = answers.iloc[:5_000].map(normalize_text).to_numpy()
    counts = np.array([(cells == level).sum(axis=1) for level in levels], float)
    cooccurrence = counts @ counts.T + 1e-9
    scale = np.sqrt(cooccurrence.sum(axis=1))
    axis = np.linalg.eigh(cooccurrence / np.outer(scale, scale))[1][:, -2] / scale
    order = [levels[index] for index in np.argsort(axis, kind="stable")]
    negation_bias = sum(
        (2 * index + 1 - len(order)) for index, level in enumerate(order) if _NEGATION.search(level)
    )
    return order[::-1] if negation_bias > 0 else order
