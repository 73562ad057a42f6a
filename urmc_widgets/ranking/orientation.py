"""Orient a sweep's weights by the rows in `best=`. This is an extension to the paper."""

import numpy as np

from ..engine.array_types import FloatArray, IntArray
from ..engine.directions import compute_orientation
from ..engine.optimized.matrix import Matrix
from ..engine.scoring import RELATIVE_TIE_TOLERANCE, compute_scores
from ..errors import InputError, format_option
lazy from .fitting import FitResult, FittedParameters

# The maximum number of scores that are computed at once.
_MAX_BATCH_SCORES = 1_000_000


def find_orientation(fit_result: FitResult, sweep_weights: FloatArray) -> IntArray:
    """Return the sign that puts the best rows near the top, for each row of (k, m) weights.

    The sign is +1 if the table has no best rows.
    """
    best_values, signs = fit_result.table.best_values, np.ones(len(sweep_weights), dtype=np.intp)
    if best_values is None:
        return signs
    best_scores = score_reference_rows(fit_result.fitted, best_values, sweep_weights)
    if np.isnan(best_scores).all():
        raise InputError(
            f"The rows that {format_option('best')} names have no value for any attribute. "
            "Name other rows."
        )
    batch_size = 1 + _MAX_BATCH_SCORES // len(fit_result.table.labels)
    for start in range(0, len(signs), batch_size):
        batch = slice(start, start + batch_size)
        scores = fit_result.compute_scores(sweep_weights[batch])
        if (is_ranked := ~np.isnan(scores[0])).any():
            signs[batch] = compute_orientation(
                np.nanmean(best_scores[batch], axis=1),
                scores if is_ranked.all() else scores[:, is_ranked],
                RELATIVE_TIE_TOLERANCE * np.abs(sweep_weights[batch]).sum(axis=1),
            )
    return signs


def score_reference_rows(
    fitted: FittedParameters, values: Matrix, weights: FloatArray
) -> FloatArray:
    """Return the scores of rows that may be excluded or unranked. `values` are in input units.

    A value that cannot be imputed or transformed counts as its attribute's mean. A row with no
    usable value scores NaN.
    """
    with np.errstate(all="ignore"):
        block = np.array(
            [
                preprocessing.apply(column)
                for preprocessing, column in zip(fitted.preprocessing, values.values, strict=True)
            ]
        )
    block[np.isinf(block)] = np.nan
    is_empty = np.isnan(block).all(axis=0)
    block = fitted.impute_block(block, block)
    block = np.where(np.isnan(block), fitted.moments.means[:, None], block)
    return np.where(is_empty, np.nan, compute_scores(block, fitted.scale, weights))
