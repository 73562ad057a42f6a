"""Trials that exclude each attribute in turn."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray
from ...engine.imputation import impute_missing_values
from ...engine.scoring import compute_scores, compute_tie_tolerance, rank_scores
from ...errors import InputError
from ...ranking.fitting import fit_table
from ...ranking.ranking import Ranking, compute_trial_scores
from ...tables.columns.exclusion_reason import ExclusionReason
from ..arguments import ProgressCallback, get_rank_array
from .batch_weights import compute_batch_weights, is_reversed
from .metrics import build_trial_row, build_trial_table
from .resampling import iter_batches


def run_leave_one_out(ranking: Ranking, top: int, on_progress: ProgressCallback) -> pd.DataFrame:
    """Return the trial metrics for each attribute without which the table can still be ranked."""
    baseline_ranks, names, labels = get_rank_array(ranking), ranking.weights.index, ranking.labels
    rows = {}
    for attribute_index, weights, scores in _iter_trials(ranking) if len(names) > 2 else ():
        # With no `best=` and no remaining direction, the first attribute sets the orientation.
        fitted = ranking.fitted
        is_oriented = fitted.orientation or np.delete(fitted.directions, attribute_index).any()
        is_flipped = not is_oriented and bool(is_reversed(ranking, weights))
        ranks = rank_scores(-scores if is_flipped else scores, compute_tie_tolerance(weights))
        if row := build_trial_row(baseline_ranks, ranks, top, labels):
            rows[attribute_index] = {**row, "reversed": is_flipped}
        on_progress((attribute_index + 1) / len(names))
    return build_trial_table(list(rows.values()), names[list(rows)], "reversed")


def _iter_trials(ranking: Ranking) -> Iterator[tuple[int, FloatArray, FloatArray]]:
    """Yield each attribute's index, with the weights and scores that result from excluding it.

    Setting an attribute's correlations to 0 is equivalent to excluding it, and the other pairs are
    unaffected. Correlations are recomputed only if the exclusion restores rows that were dropped.
    """
    matrix, m = ranking.treated, len(ranking.fitted.names)
    present_counts = matrix.count_present_values()
    is_complete, drops_rows = present_counts.min() == m, ranking.options.missing == "drop"
    for batch in iter_batches(m, m * m):
        is_included = ~np.eye(m, dtype=bool)[batch]
        masked_correlations = ranking.fitted.correlations * (
            is_included[:, :, None] & is_included[:, None, :]
        )
        batch_weights = compute_batch_weights(ranking, masked_correlations)
        for attribute_index, weights in zip(range(m)[batch], batch_weights, strict=True):
            if (
                drops_rows
                and np.isnan(matrix.values[attribute_index][present_counts == m - 1]).any()
            ):
                yield from _refit_without_attribute(ranking, attribute_index)
            elif is_complete or drops_rows:
                yield attribute_index, weights, compute_trial_scores(ranking, weights)
            else:
                yield (
                    attribute_index,
                    weights,
                    _score_without_attribute(ranking, attribute_index, weights),
                )


def _score_without_attribute(
    ranking: Ranking, attribute_index: int, weights: FloatArray
) -> FloatArray:
    """Score with the attribute set to NaN, since it also affects imputation and row coverage."""
    fitted, matrix = ranking.fitted, ranking.treated
    scores = np.empty(matrix.shape[1])
    for row_slice, block, scratch in matrix.iter_blocks():
        scratch[...] = block
        scratch[attribute_index] = np.nan
        impute_missing_values(
            scratch, fitted.imputer, fitted.options.compute_min_present_count(len(weights) - 1)
        )
        scores[row_slice] = compute_scores(scratch, fitted.scale, weights)
    return scores


def _refit_without_attribute(
    ranking: Ranking, attribute_index: int
) -> Iterator[tuple[int, FloatArray, FloatArray]]:
    fitted = ranking.fitted
    transforms = {
        name: preprocessing.transform
        for index, (name, preprocessing) in enumerate(
            zip(fitted.names, fitted.preprocessing, strict=True)
        )
        if preprocessing.transform and index != attribute_index
    }
    options = replace(
        ranking.options, higher_is_better=(), lower_is_better=(), transform=transforms
    )
    exclusions = {fitted.names[attribute_index]: ExclusionReason.LEAVE_ONE_OUT}
    try:
        fit_result = fit_table(ranking.used.exclude_attributes(exclusions), options)
    except InputError:
        return  # The remaining attributes cannot be ranked.
    r = np.insert(
        np.insert(fit_result.fitted.correlations, attribute_index, 0, axis=0),
        attribute_index,
        0,
        axis=1,
    )
    (weights,) = compute_batch_weights(ranking, r[None])
    yield attribute_index, weights, fit_result.compute_scores(np.delete(weights, attribute_index))
