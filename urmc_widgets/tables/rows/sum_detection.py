"""Detect rows that match the sum of other rows too closely to be a coincidence."""

from collections.abc import Iterator
from math import comb

import numpy as np

from ...engine.array_types import BoolArray, FloatArray, IntArray

# The maximum probability of a coincidence: for any row, for one whose name suggests a summary, and
# for one that is called Total and nothing else.
UNNAMED_THRESHOLD, NAMED_THRESHOLD, TOTAL_THRESHOLD = 1e-4, 0.02, 0.25
_MAX_NESTING_DEPTH, _PROBE_COLUMN_COUNT = 4, 2


def has_summary_values(columns: FloatArray, row_count: int) -> bool:
    """Return whether the largest row is near a sum of others, or an end row is near the mean.

    This is a quick, lenient test. `columns` has all `row_count` rows, or a sample with both ends.
    """
    if not len(columns):
        return False
    totals = columns.sum(axis=1)
    if np.isnan(totals).any():
        means = np.nansum(columns, axis=1) / np.isfinite(columns).sum(axis=1)
        columns = np.where(np.isnan(columns), 0, columns)
        totals = columns.sum(axis=1)
    else:
        means = totals / columns.shape[1]
    ends = columns[:, :: columns.shape[1] - 1]
    if columns.shape[1] < row_count:
        estimates = (totals - ends.sum(axis=1)) / columns.shape[1] * row_count
        is_large = (ends.max(axis=1) > estimates / 5) & (columns.min(axis=1) >= 0)
        return 2 * int(is_large.sum()) >= len(columns)
    mean_counts = (np.abs(ends / means[:, None] - 1) < 0.002).sum(axis=0)
    if 2 * mean_counts.max() > len(columns):
        return True
    max_rows = columns.argmax(axis=1)
    # With a grand total and each level of subtotals, a column sums to a multiple of its maximum.
    maxima = columns[np.arange(len(columns)), max_rows]
    ratios = totals / maxima
    multiples = ratios[np.abs(ratios - ratios.round()) < 0.005].round().tolist()
    if 2 in multiples or multiples.count(3) > 1 or multiples.count(4) > 1:
        return True
    row = np.bincount(max_rows).argmax()
    shares = columns[2 * columns[:, row] > maxima][:6]
    if len(shares) < 2:
        return False
    shares = shares / shares[:, row, None]
    return any(
        ((np.abs(side.cumsum(axis=1)[:, 1:] - 1) < 0.005).sum(axis=0) > 1).any()
        for side in (shares[:, :row][:, ::-1], shares[:, row + 1 :])
    )


def compute_resolutions(table: FloatArray) -> FloatArray:
    """Return the unit that each column's numbers are multiples of, such as 0.01 or 1,000."""
    scaled = np.nan_to_num(table[:200]) * 1e6
    max_magnitude = np.abs(scaled).max(axis=0)
    is_integer = np.abs(scaled - scaled.round()) <= 1e-14 * max_magnitude
    is_exact = (max_magnitude < 2**62) & is_integer.all(axis=0)
    gcd = np.gcd.reduce(np.where(is_exact, scaled.round(), 0).astype(np.int64), axis=0) / 1e6
    resolutions: FloatArray = np.where(gcd > 0, gcd, np.maximum(max_magnitude * 1e-15, 1e-300))
    return resolutions


def combine_probabilities(probabilities: FloatArray) -> FloatArray:
    """Combine columns' probabilities. They are correlated, so all but the best count by half."""
    ordered = np.sort(probabilities.clip(max=1), axis=-1)
    return np.asarray(ordered[..., 0] * np.sqrt(ordered[..., 1:].prod(axis=-1)))


def find_sum_rows(
    table: FloatArray, resolutions: FloatArray, thresholds: FloatArray, is_summary: BoolArray
) -> BoolArray:
    """Return a mask of the rows that are the sum of all other rows, or of an adjacent range.

    `thresholds` has each row's maximum probability of a coincidence. A total may omit the rows in
    `is_summary`, such as an average.
    """
    is_sum = np.zeros(len(table), bool)
    # A column that is a multiple of another is no further evidence.
    scaled_columns = (table[:: len(table) // 200 + 1] / resolutions).round().T
    columns = list({cells.tobytes(): index for index, cells in enumerate(scaled_columns)}.values())
    values, resolutions = np.nan_to_num(table[:, columns]), resolutions[columns]
    for _ in range(_MAX_NESTING_DEPTH):
        rows = np.flatnonzero(~is_sum)
        arguments = (values[rows], resolutions, thresholds[rows])
        matches = _find_grand_total(*arguments, is_summary[rows]) or [*_iter_subtotals(*arguments)]
        if not matches:
            break
        is_sum[rows[matches]] = True
    return is_sum


def _find_grand_total(
    values: FloatArray, resolutions: FloatArray, thresholds: FloatArray, is_summary: BoolArray
) -> list[int]:
    rows = np.union1d(values.argmax(axis=0), np.flatnonzero(thresholds > UNNAMED_THRESHOLD))
    for is_term in (np.ones(len(values), bool), ~is_summary):
        terms, own = values[is_term], values[rows] * is_term[rows, None]
        counts = np.count_nonzero(terms, axis=0) - (own != 0)
        probability = _estimate_probability(
            values[rows], terms.sum(axis=0) - own, counts, resolutions
        )
        if (is_match := probability < thresholds[rows]).any():
            return [int(rows[is_match][probability[is_match].argmin()])]
    return []


def _iter_subtotals(
    values: FloatArray, resolutions: FloatArray, thresholds: FloatArray
) -> Iterator[int]:
    """Yield the sums of adjacent ranges, and the rows that divide such a sum into a few parts."""
    row_count = len(values)
    sums: FloatArray = np.pad(values.cumsum(axis=0), ((1, 0), (0, 0)))
    counts: IntArray = np.pad((values != 0).cumsum(axis=0), ((1, 0), (0, 0)))
    # A named row may sum the rows between it and the previous or the next named row.
    named = np.flatnonzero(thresholds > UNNAMED_THRESHOLD)
    for start, stop in (
        (np.r_[0, named + 1][:-1], named),
        (named + 1, np.r_[named, row_count][1:]),
    ):
        probability = _estimate_probability(
            values[named], sums[stop] - sums[start], counts[stop] - counts[start], resolutions
        )
        yield from named[probability < NAMED_THRESHOLD].tolist()
    # Columns with few distinct values, such as ages in a class, often sum by coincidence.
    is_varied = 2 * (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0) >= counts[-1]
    usable = np.flatnonzero(is_varied & (values >= 0).all(axis=0) & (sums[-1] > 0))
    for probe in usable[np.argsort(resolutions[usable] / sums[-1, usable])[:_PROBE_COLUMN_COUNT]]:
        for rows, start, stop in _iter_summed_ranges(sums[:, probe], resolutions[probe]):
            term_counts = counts[stop] - counts[start]
            probability = _estimate_probability(
                values[rows],
                sums[stop] - sums[start],
                term_counts,
                resolutions,
                trial_counts=np.where(is_varied, term_counts, 1e30),
                min_matches=max(2, int(is_varied.sum()) // 3),
            )
            probability *= 2 * np.where(np.isin(rows, named), len(named), row_count)
            for index in np.flatnonzero(probability < thresholds[rows].clip(max=NAMED_THRESHOLD)):
                yield int(rows[index])
                # A country's few regions are sums too if its many towns have the same sum.
                shares = sums[:, probe] / values[rows[index], probe]
                is_summed_twice = shares[-1] < 3.1 and (np.abs(shares - 3) < 1e-4).any()
                if is_summed_twice and 3 * (stop[index] - start[index]) < row_count:
                    yield from range(start[index], stop[index])


def _iter_summed_ranges(
    cumulative_sums: FloatArray, resolution: float
) -> Iterator[tuple[IntArray, IntArray, IntArray]]:
    """Yield (rows, starts, stops) for the values that equal the sum of an adjacent range."""
    values, rows = np.diff(cumulative_sums), np.arange(len(cumulative_sums) - 1)
    tolerance = np.minimum(5 * resolution, values / 200) + resolution / 4
    for edge, sign in ((rows + 1, 1), (rows, -1)):
        target = cumulative_sums[edge] + sign * values
        end = np.searchsorted(cumulative_sums, target - tolerance).clip(0, len(rows))
        is_match = (np.abs(cumulative_sums[end] - target) <= tolerance) & (np.abs(end - edge) > 1)
        if is_match.any():
            yield rows[is_match], np.minimum(edge, end)[is_match], np.maximum(edge, end)[is_match]


def _estimate_probability(
    values: FloatArray,
    sums: FloatArray,
    term_counts: IntArray,
    resolutions: FloatArray,
    *,
    trial_counts: FloatArray | int = 1,
    min_matches: int = 1,
) -> FloatArray:
    """Return the probability that each row of `values` would match `sums` so closely by chance."""
    # Large terms may have been rounded. A rate is not summed, so not every column has to match.
    is_rounded = np.abs(values) > 200 * resolutions * term_counts
    rounding = is_rounded * resolutions * np.sqrt(term_counts.clip(0)) / 2
    deviation = np.abs(values - sums) - resolutions / 4
    is_eligible = (term_counts > 1) & (values != 0)
    has_several_matches = ((deviation <= rounding) & is_eligible).sum(axis=1, keepdims=True) > 1
    is_match = (deviation <= rounding * has_several_matches) & is_eligible
    probabilities = np.where(is_match, (2 * rounding + resolutions) * trial_counts / abs(values), 1)
    match_counts = (probabilities < 1).sum(axis=1)
    filled_counts = np.count_nonzero(values, axis=1)
    combinations = np.array(list(map(comb, filled_counts, match_counts, strict=True)), float)
    probability: FloatArray = combine_probabilities(probabilities) * combinations
    return np.where(match_counts < min_matches, 1, probability)
