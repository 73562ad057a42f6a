"""Detect sentinels such as -999, and values that account for most of a column's variance.

The moments rule out nearly every attribute, so the values of only a few have to be scanned.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...engine.array_types import FloatArray, IntArray
from ...tables.parsing.column_conversion import format_row_label
from ...text.number_formatting import format_exact, format_significant
from ...text.phrase_formatting import format_list, pluralize
from ..fitting import FitResult

# With fewer than `MIN_OBJECT_COUNT` objects, an ordinary value can account for
# `MIN_VARIANCE_FRACTION` of the variance.
MIN_OBJECT_COUNT, MIN_VARIANCE_FRACTION = 20, 0.8
# A value in a larger fraction of the objects is not an outlier, unless it is a sentinel.
MAX_OUTLIER_FRACTION = 0.05
# Up to `MAX_OUTLIER_VALUES` values form one candidate, if they are `MIN_SEPARATION_FACTOR` times as
# far from the median as any other.
MAX_OUTLIER_VALUES, MIN_SEPARATION_FACTOR = 3, 5
MAX_LISTED_ITEMS = 3
# Common codes for a missing value. One is a candidate at any table size and frequency, if it is the
# only negative value, or is beyond the others by `SENTINEL_SEPARATION_FACTOR` times their range.
SENTINEL_VALUES = frozenset(
    {-99, *(sign * (10**nines - 1) for sign in (-1, 1) for nines in range(3, 10))}
)
SENTINEL_SEPARATION_FACTOR = 2
MIN_CODE_REPEATS = 3


@dataclass(frozen=True, eq=False)
class OutlierCandidate:
    """An attribute's extreme input values, the objects that have them, and its other values."""

    attribute_index: int
    values: tuple[float, ...]
    object_indices: IntArray
    other_values: FloatArray
    is_sentinel: bool = False

    @property
    def is_entry_error(self) -> bool:
        """Whether the values are sentinels, have the wrong sign, or are far too large."""
        low, max_magnitude = self.other_values.min(), np.abs(self.other_values).max()
        implausible = (
            value <= 0 < low
            or value < 0 <= low
            or abs(value) > MIN_SEPARATION_FACTOR * max_magnitude
            for value in self.values
        )
        return self.is_sentinel or all(implausible)

    @property
    def is_missing_code(self) -> bool:
        """Whether the value is a sentinel, or an implausible one that recurs, such as -777."""
        recurs = len(self.values) == 1 and len(self.object_indices) >= MIN_CODE_REPEATS
        return self.is_sentinel or (recurs and self.is_entry_error)


def find_outlier_candidates(fit_result: FitResult) -> list[OutlierCandidate]:
    """Return the sentinels, and the values that account for most of an attribute's variance."""
    moments, sentinels = fit_result.fitted.moments, list(_iter_sentinel_candidates(fit_result))
    tail_candidates = []
    counts, means, deviations = moments.present_counts, moments.means, moments.standard_deviations
    for sign, extremes in ((-1, moments.low), (1, moments.high)):
        # The number of objects at this extreme needed to account for `MIN_VARIANCE_FRACTION`.
        with np.errstate(divide="ignore", over="ignore"):
            z = (extremes - means) / deviations
            min_counts = np.ceil(MIN_VARIANCE_FRACTION * counts / z**2)
        is_possible = (counts >= MIN_OBJECT_COUNT) & (min_counts <= MAX_OUTLIER_FRACTION * counts)
        tail_candidates += [
            _find_tail_candidate(fit_result, index, sign, int(min_counts[index]))
            for index in np.flatnonzero(is_possible).tolist()
        ]
    sentinel_indices = {sentinel.attribute_index for sentinel in sentinels}
    other_candidates = [
        candidate
        for candidate in tail_candidates
        if candidate and candidate.attribute_index not in sentinel_indices
    ]
    return sorted([*sentinels, *other_candidates], key=lambda candidate: candidate.attribute_index)


def _iter_sentinel_candidates(fit_result: FitResult) -> Iterator[OutlierCandidate]:
    for extremes in (fit_result.fitted.low, fit_result.fitted.high):
        for index, value in enumerate(extremes.tolist()):
            if value in SENTINEL_VALUES and (
                candidate := _create_candidate(fit_result, index, [value])
            ):
                low, high = float(candidate.other_values.min()), float(candidate.other_values.max())
                distance = max(low - value, value - high)
                if value < 0 <= low or distance > SENTINEL_SEPARATION_FACTOR * (high - low):
                    yield replace(candidate, is_sentinel=True)


def _find_tail_candidate(
    fit_result: FitResult, index: int, sign: int, min_count: int
) -> OutlierCandidate | None:
    fitted, column = fit_result.fitted, fit_result.table.matrix.values[index]
    values = [float((fitted.high if sign > 0 else fitted.low)[index])]
    # A value that hundreds of objects have will appear in a strided sample.
    if min_count > 200 and values[0] not in column[:: min_count // 25 | 1]:
        return None
    # For a distributed table, only the first rows are available, so their count is scaled up.
    scale_factor = max(1, fitted.moments.object_count // len(column))
    if max(1, int(np.count_nonzero(column == values[0])) * scale_factor) < min_count:
        values = (
            _find_separated_values(fit_result, index, sign)
            if min_count <= MAX_OUTLIER_VALUES and scale_factor == 1
            else []
        )
    return _create_candidate(fit_result, index, values)


def _create_candidate(
    fit_result: FitResult, index: int, values: list[float]
) -> OutlierCandidate | None:
    column = fit_result.table.matrix.values[index]
    if not values or not fit_result.is_quantitative(index):
        return None
    is_outlier = np.isin(column, values)
    other_values = column.compress(~is_outlier & (column == column)).astype(float)
    return OutlierCandidate(index, tuple(values), np.flatnonzero(is_outlier), other_values)


def _find_separated_values(fit_result: FitResult, index: int, sign: int) -> list[float]:
    """Return the few well-separated extreme values that account for most of the variance."""
    moments, column = fit_result.fitted.moments, fit_result.preprocessed.values[index].astype(float)
    z = sign * (column - moments.means[index]) / moments.standard_deviations[index]
    distances = z - np.nanmedian(z)
    largest_distances = np.unique(distances[distances > 0])[::-1]
    for count in range(2, min(MAX_OUTLIER_VALUES + 1, len(largest_distances))):
        is_outlier = distances >= largest_distances[count - 1]
        is_separated = (
            largest_distances[count - 1] >= MIN_SEPARATION_FACTOR * largest_distances[count]
        )
        min_sum_of_squares = MIN_VARIANCE_FRACTION * moments.present_counts[index]
        if is_separated and np.square(z[is_outlier]).sum() >= min_sum_of_squares:
            return list(map(float, np.unique(fit_result.table.matrix.values[index][is_outlier])))
    return []


def describe_outliers(fit_result: FitResult, candidates: Sequence[OutlierCandidate]) -> str:
    """Return the sentences that name the candidates' cells and explain their effect."""
    sentences = []
    for candidate in candidates[:MAX_LISTED_ITEMS]:
        name = fit_result.fitted.names[candidate.attribute_index]
        other_values = candidate.other_values
        rows_text = format_list(
            candidate.object_indices.tolist(),
            partial(format_row_label, fit_result.table.labels),
            MAX_LISTED_ITEMS,
        )
        location, adjective = (
            (f" in {rows_text}", "other") if len(candidate.object_indices) else ("", "first")
        )
        values_text = format_value_list(candidate.values)
        sentences.append(
            f"Column {name!r} has {values_text}{location}, while its "
            f"{adjective} values run from {format_significant(other_values.min())} to "
            f"{format_significant(other_values.max())}."
        )
    if omitted_count := len(candidates[MAX_LISTED_ITEMS:]):
        columns_text = pluralize(omitted_count, "column has", "columns have")
        sentences.append(f"{omitted_count:,} more {columns_text} such values.")
    subject = pluralize(count_outlier_cells(candidates), "That cell holds", "Those cells hold")
    possessive = pluralize(len(candidates), "the column's", "each column's")
    reason = f"{subject} most of {possessive} variance, on which its weight and scale depend."
    if any(candidate.is_sentinel for candidate in candidates):
        reason = "Files often write such a number for a missing value."
    return " ".join([*sentences, reason])


def count_outlier_cells(candidates: Sequence[OutlierCandidate]) -> int:
    """Return the number of cells known to hold the candidates' values."""
    return sum(max(1, len(candidate.object_indices)) for candidate in candidates)


def format_value_list(values: Sequence[float]) -> str:
    """Return values of the table as a list in a sentence."""
    return format_list(
        [format_exact(value, grouped=True) for value in values], max_items=MAX_LISTED_ITEMS
    )
