"""Diagnostic checks on the table's rows and values."""

from collections.abc import Hashable

import numpy as np

from ...engine.array_types import FloatArray, IntArray
from ...engine.optimized.moments import replace_missing_with_zero
from ...engine.option_types import TransformOption
from ...errors import Remedy
from ...text.phrase_formatting import pluralize
from ..fitting import FitResult
from ..notes import describe_unranked_reason, iter_coverage_remedies
from ..reporting.direction_summary import format_names
from ..validation import select_fit_objects
from .finding import Finding
from .outlier_detection import describe_outliers, find_outlier_candidates
from .outlier_remedies import create_cap_remedy, create_log_remedy, suggest_outlier_remedies

# The criterion of the COINr package for composite indicators: both the absolute skewness and the
# excess kurtosis exceed these limits.
MAX_SKEWNESS, MAX_EXCESS_KURTOSIS = 2, 3.5
# With fewer values the criterion is unreliable. Kurtosis is undefined for fewer than 4.
MIN_VALUE_COUNT = 10


def check_unranked_rows(fit_result: FitResult) -> Finding | None:
    """Detect that over half of the objects have too few values to be ranked."""
    fitted, n = fit_result.fitted, len(fit_result.table.labels)
    count = (
        0
        if fit_result.is_complete
        else int(
            np.count_nonzero(
                fit_result.table.matrix.count_present_values() < fitted.min_present_count
            )
        )
    )
    if count <= n / 2:
        return None
    reason = describe_unranked_reason(fitted, count)
    message = f"{count:,} of the {n:,} rows have no rank, because {reason}."
    return Finding("unranked", (), message, [*iter_coverage_remedies(fitted, fit_result.table)])


def check_outliers(fit_result: FitResult) -> Finding | None:
    """Find values that account for most of their attribute's variance."""
    if not (candidates := find_outlier_candidates(fit_result)):
        return None
    names = tuple(fit_result.fitted.names[candidate.attribute_index] for candidate in candidates)
    return Finding(
        "outlier",
        names,
        describe_outliers(fit_result, candidates),
        suggest_outlier_remedies(fit_result, candidates),
    )


def check_skewness(fit_result: FitResult) -> Finding | None:
    """Find heavily skewed attributes, other than those with an outlier candidate."""
    fitted = fit_result.fitted
    indices, skewness = find_skewed_attributes(fit_result)
    indices = np.setdiff1d(
        indices, [candidate.attribute_index for candidate in find_outlier_candidates(fit_result)]
    )
    if not len(indices):
        return None
    count, log_indices = len(indices), _select_right_skewed(fit_result, indices, skewness)
    remedies = (
        [create_log_remedy(fitted, log_indices), create_cap_remedy()]
        if log_indices
        else [create_cap_remedy()]
    )
    remedies.append(Remedy("Use each value's rank", normalize="rank"))
    possessive = pluralize(count, "its", "each one's")
    message = (
        f"{format_names(fitted, indices, 20)} {pluralize(count, 'is', 'are')} heavily skewed: "
        f"{possessive} skewness is beyond ±{MAX_SKEWNESS}, so extreme values stretch its scale and "
        "weigh heavily in its correlations."
    )
    return Finding("skewed", tuple(fitted.names[index] for index in indices), message, remedies)


def suggest_log_transforms(fit_result: FitResult) -> dict[Hashable, TransformOption]:
    """Return the `transform` option with a logarithm added for each right-skewed attribute."""
    remedy = create_log_remedy(
        fit_result.fitted, _select_right_skewed(fit_result, *find_skewed_attributes(fit_result))
    )
    return dict(remedy["transform"])


def find_skewed_attributes(fit_result: FitResult) -> tuple[IntArray, FloatArray]:
    """Return the indices of the heavily skewed attributes, and every attribute's skewness.

    Ordinal and binary attributes are never reported, however skewed they are.
    """
    fitted = fit_result.fitted
    skewness, kurtosis = _compute_skewness_and_kurtosis(fit_result)
    is_skewed = (np.abs(skewness) > MAX_SKEWNESS) & (kurtosis > MAX_EXCESS_KURTOSIS)
    has_enough_values = fitted.moments.present_counts >= MIN_VALUE_COUNT
    candidate_indices = np.flatnonzero(is_skewed & has_enough_values).tolist()
    indices = [index for index in candidate_indices if fit_result.is_quantitative(index)]
    return np.array(indices, dtype=np.intp), skewness


def _select_right_skewed(
    fit_result: FitResult, indices: IntArray, skewness: FloatArray
) -> list[int]:
    """Return the untransformed `indices` with positive skew. A logarithm worsens negative skew."""
    preprocessing = fit_result.fitted.preprocessing
    return [
        index
        for index in indices.tolist()
        if skewness[index] > 0 and not preprocessing[index].transform
    ]


def _compute_skewness_and_kurtosis(fit_result: FitResult) -> tuple[FloatArray, FloatArray]:
    """Return each attribute's skewness and excess kurtosis, bias-corrected as in spreadsheets."""
    moments = fit_result.fitted.moments
    means, deviations = moments.means[:, None], moments.standard_deviations[:, None]
    cubes, fourth_powers = np.zeros((2, len(means)))
    complete_only = fit_result.fitted.options.missing == "drop" and not fit_result.is_complete
    for _, block, scratch in select_fit_objects(
        fit_result.preprocessed, complete_only
    ).iter_blocks():
        z = np.subtract(block, means, out=scratch)
        z /= deviations
        replace_missing_with_zero(z)
        squares = z * z
        cubes += np.einsum("ji,ji->j", squares, z)
        fourth_powers += np.einsum("ji,ji->j", squares, squares)
    n = np.maximum(moments.present_counts, 4)
    skewness = cubes / n * np.sqrt(n * (n - 1)) / (n - 2)
    return skewness, ((n + 1) * (fourth_powers / n - 3) + 6) * (n - 1) / ((n - 2) * (n - 3))
