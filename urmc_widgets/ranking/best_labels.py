"""Choose the rows, and their labels for `best=`, that put one end of a ranking at the top."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..engine.array_types import FloatArray, IntArray
from ..engine.directions import compute_orientation
from ..text.phrase_formatting import format_label
from .fitting import FitResult
from .reranking import match_best_labels, match_labels

# The number of rows that name an end of a ranking, if it has at least twice as many.
END_ROW_COUNT = 3
# Scores that are equal to this many decimals are tied.
SCORE_DECIMALS = 8


def select_top_rows(scores: FloatArray) -> IntArray:
    """Return the indices of the rows that name the top end of `scores`, highest first."""
    indices = np.flatnonzero(~np.isnan(scores))
    count = max(1, min(END_ROW_COUNT, len(indices) // 2))
    keys = -scores[indices].round(SCORE_DECIMALS)
    if len(keys) > count:
        is_candidate = keys <= np.partition(keys, count - 1)[count - 1]
        indices, keys = indices[is_candidate], keys[is_candidate]
    return indices[np.argsort(keys, kind="stable")[:count]]


def choose_best_rows(scores: FloatArray, preferred_indices: IntArray) -> IntArray:
    """Return the scored `preferred_indices` if they are above the median, or else the top rows."""
    is_scored = ~np.isnan(scores)
    indices = preferred_indices[is_scored[preferred_indices]]
    is_above = len(indices) and (
        compute_orientation(-scores[indices].mean(), -scores[is_scored], 10**-SCORE_DECIMALS) < 0
    )
    return indices if is_above else select_top_rows(scores)


def format_best_labels(
    labels: "pd.Index[Any]", indices: IntArray, preferred: Sequence[Hashable] = ()
) -> tuple[Hashable, ...]:
    """Return the `best=` that names exactly the rows at `indices`, from `preferred` if it does."""
    is_preferred, unmatched = match_best_labels(labels, preferred)
    if np.array_equal(np.flatnonzero(is_preferred), np.sort(indices)):
        return tuple(label for label in preferred if label not in unmatched)
    # An integer or a text can be written in generated code and on the command line.
    values: list[Hashable] = []
    for index, label in zip(indices.tolist(), labels[indices].tolist(), strict=True):
        value = label if type(label) is int else format_label(label)
        if not labels.is_unique and (is_match := match_labels(labels, [value])[0]).sum() > 1:
            value = f"{value} ({is_match[: index + 1].sum()})"
        values.append(value)
    return tuple(values)


def find_best_rows(fit_result: FitResult) -> IntArray:
    """Return the indices of the objects that `best=` names. Excluded rows are omitted."""
    is_best, _ = match_best_labels(fit_result.table.labels, fit_result.fitted.options.best)
    return np.flatnonzero(is_best)


def compute_oriented_scores(fit_result: FitResult) -> FloatArray:
    """Return the scores after `best=` is applied, and before the directions are."""
    return fit_result.compute_scores(fit_result.fitted.oriented_sweep_weights)


def carry_best_labels(
    fit_result: FitResult, labels: "pd.Index[Any]", indices: IntArray
) -> tuple[Hashable, ...]:
    """Return the `best=` that keeps the orientation of `fit_result` among its objects at `indices`.

    `labels` are the new labels of those objects.
    """
    preferred_indices = np.flatnonzero(np.isin(indices, find_best_rows(fit_result)))
    scores = compute_oriented_scores(fit_result)[indices]
    best_indices = choose_best_rows(scores, preferred_indices)
    return format_best_labels(labels, best_indices, fit_result.fitted.options.best)
