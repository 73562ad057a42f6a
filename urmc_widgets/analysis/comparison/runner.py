"""Scoring of a ranking's objects by the comparison methods."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import BoolArray, FloatArray
from ...engine.correlation import MIN_SHARED_OBJECTS
from ...errors import InputError
from ...ranking.ranking import Ranking
from ...text.phrase_formatting import format_count, pluralize
from ..arguments import ProgressCallback
from ..report import format_names
from .methods.registry import Method
from .methods.scaling import scale_to_unit_interval


@dataclass(frozen=True, eq=False)
class MethodScores:
    """Each method's scores, the labels that some methods excluded, and notes on both."""

    scores: dict[str, FloatArray]
    excluded_labels: "pd.Index[Any]"
    notes: list[str]


def run_methods(
    ranking: Ranking, methods: Mapping[str, Method], on_progress: ProgressCallback
) -> MethodScores:
    """Run each method on the values that URMC scored, with the directions that URMC used."""
    fitted, is_ranked = ranking.fitted, ranking.scores.notna().to_numpy()
    signs = np.where(fitted.weights != 0, np.sign(fitted.weights), fitted.is_confirmed * 1.0)
    signs = np.where(fitted.directions != 0, fitted.directions, signs)
    if methods and not signs.any():
        raise InputError(
            "Every weight is 0, so the other methods have no attribute directions to use. "
            "State a direction for each attribute."
        )
    for method in methods.values():
        method.check_requirements(int(is_ranked.sum()), len(signs))
    is_complete = is_ranked & (ranking.used.matrix.count_present_values() == len(signs))
    is_incomplete = is_ranked & ~is_complete
    ranked_frame = _build_unit_frame(ranking, is_ranked, signs)
    complete_frame = (
        _build_unit_frame(ranking, is_complete, signs) if is_incomplete.any() else ranked_frame
    )
    scores = {}
    for name, method in methods.items():
        row_mask, scaled = (
            (is_complete, complete_frame)
            if method.needs_complete_rows
            else (is_ranked, ranked_frame)
        )
        scores[name] = np.full(len(is_ranked), np.nan)
        if not scaled.empty:
            scores[name][row_mask] = method.compute_scores(scaled)
        on_progress(len(scores) / len(methods))

    strict_titles = [method.title for method in methods.values() if method.needs_complete_rows]
    excluded = ranking.labels[is_incomplete & bool(strict_titles)]
    notes = []
    if len(excluded):
        notes.append(
            f"{format_names(strict_titles)} {pluralize(len(strict_titles), 'needs', 'need')} "
            f"complete rows, and left out {format_count(len(excluded), 'object')}: "
            f"{format_names(excluded)}. Agreement is measured on the rest."
        )
    if is_incomplete.any() and len(strict_titles) < len(methods):
        notes.append(
            f"The {'other ' * bool(strict_titles)}methods read the gaps as URMC filled them in."
        )
    if failed_titles := [methods[name].title for name in methods if np.isnan(scores[name]).all()]:
        notes.append(
            f"Too few different objects are left for {format_names(failed_titles)} to rank."
        )
    if methods and not signs.all():
        notes.append(
            f"The other methods leave out {format_names(ranking.weights.index[signs == 0])}: a "
            "weight of 0 does not say which way is better."
        )
    return MethodScores(scores, excluded, notes)


def _build_unit_frame(ranking: Ranking, row_mask: BoolArray, signs: FloatArray) -> pd.DataFrame:
    """Return the rows in `row_mask` scaled to [0, 1], without constant or zero-sign attributes."""
    if row_mask.sum() < MIN_SHARED_OBJECTS:
        return pd.DataFrame()
    values = ranking.normalized.to_numpy()[row_mask]
    is_usable = (signs != 0) & (values.max(axis=0) > values.min(axis=0))
    scaled = scale_to_unit_interval(values[:, is_usable], signs[is_usable])
    return pd.DataFrame(
        scaled, ranking.labels[row_mask], ranking.weights.index[is_usable], copy=False
    )
