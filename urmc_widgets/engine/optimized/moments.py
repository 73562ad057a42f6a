"""The sums from which correlations are computed: single-pass, and mergeable across partitions."""

from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from ..array_types import BoolArray, FloatArray, IntArray
from .matrix import BLOCK_CELLS, Matrix
from .parallel import map_parallel

# The square of a magnitude above this, or below its reciprocal, risks overflow or underflow.
MAX_SAFE_MAGNITUDE = 1e60
# A variance computed by subtraction is recomputed if it is less than this fraction of the
# subtracted term, because of cancellation.
MIN_VARIANCE_FRACTION = 1e-2
MEDIAN_SAMPLE_SIZE = 32


@dataclass(frozen=True, eq=False)
class Moments:
    """The statistics of each pair of attributes, over the objects that have both.

    Entry [j, k] describes attribute j among the objects that also have k. Without missing values it
    is the same for every k, so all pairwise arrays except `sum_of_products` have one column. A
    value x is accumulated as (x - origin) / unit, so that neither a large offset nor an extreme
    scale loses precision.
    """

    object_count: int
    low: FloatArray
    high: FloatArray
    shared_count: FloatArray
    origin: FloatArray
    unit: FloatArray
    scaled_mean: FloatArray
    sum_of_squares: FloatArray
    sum_of_products: FloatArray

    @property
    def present_counts(self) -> FloatArray:
        """Each attribute's number of non-missing values."""
        return _get_diagonal(self.shared_count)

    @property
    def means(self) -> FloatArray:
        """Each attribute's mean, over all its values."""
        offsets = _get_diagonal(self.scaled_mean) * _get_diagonal(self.unit)
        return _get_diagonal(self.origin) + offsets

    @property
    def standard_deviations(self) -> FloatArray:
        """Each attribute's standard deviation, over all its values."""
        scaled_variances = _get_diagonal(self.sum_of_squares) / self.present_counts
        return np.asarray(np.sqrt(scaled_variances) * _get_diagonal(self.unit))

    def select_attributes(self, indices: IntArray) -> Moments:
        """Return the moments of the attributes at `indices`."""
        if len(indices) == len(self.low):
            return self
        pairwise = (
            self.shared_count,
            self.origin,
            self.unit,
            self.scaled_mean,
            self.sum_of_squares,
            self.sum_of_products,
        )
        selected = [
            array[indices] if array.shape[1] == 1 else array[indices][:, indices]
            for array in pairwise
        ]
        return Moments(self.object_count, self.low[indices], self.high[indices], *selected)

    def merge(self, other: Moments) -> Moments:
        """Return the moments of the objects of `self` and `other` (the update of Chan et al.)."""
        count = self.shared_count + other.shared_count
        other_fraction = other.shared_count / np.maximum(count, 1)
        origin = np.where(self.shared_count > 0, self.origin, other.origin)
        origin_offset = np.where(other.shared_count > 0, other.origin - origin, 0.0)
        unit = round_to_power_of_two(
            np.maximum(np.maximum(self.extent, other.extent), np.abs(origin_offset))
        )
        self_scale = np.where(self.extent > 0, self.unit, 0.0) / unit
        other_scale = np.where(other.extent > 0, other.unit, 0.0) / unit
        delta = (
            origin_offset / unit + other.scaled_mean * other_scale - self.scaled_mean * self_scale
        )
        weight = self.shared_count * other_fraction
        return Moments(
            self.object_count + other.object_count,
            np.fmin(self.low, other.low),
            np.fmax(self.high, other.high),
            count,
            origin,
            unit,
            self.scaled_mean * self_scale + delta * other_fraction,
            self.sum_of_squares * self_scale**2
            + other.sum_of_squares * other_scale**2
            + delta**2 * weight,
            self.sum_of_products * (self_scale * self_scale.T)
            + other.sum_of_products * (other_scale * other_scale.T)
            + delta * delta.T * weight,
        )

    @property
    def extent(self) -> FloatArray:
        """The approximate distance of the values from `origin`, in input units."""
        spread = np.sqrt(self.sum_of_squares / np.maximum(self.shared_count, 1))
        return np.asarray((spread + np.abs(self.scaled_mean)) * self.unit)


def _get_diagonal(pairwise: FloatArray) -> FloatArray:
    return pairwise[:, 0] if pairwise.shape[1] == 1 else pairwise.diagonal()


def round_to_power_of_two(magnitudes: FloatArray) -> FloatArray:
    """Return a power of two near each magnitude. Division by a power of two is exact."""
    return np.asarray(np.ldexp(1.0, np.frexp(magnitudes)[1] - 1))


def compute_moments(matrix: Matrix) -> Moments:
    """Return the moments of `matrix`.

    An infinite value appears in `low` or `high`, and makes the other fields invalid.
    """
    origin = _estimate_medians(matrix)
    with np.errstate(all="ignore"):
        moments = _accumulate_moments(matrix, origin, None)
        spread = moments.high - moments.low
        if np.isinf(moments.low).any() or np.isinf(moments.high).any() or np.isinf(spread).any():
            return moments
        is_too_small = (spread > 0) & (spread < 1 / MAX_SAFE_MAGNITUDE)
        if ((spread > MAX_SAFE_MAGNITUDE) | is_too_small).any():
            unit = round_to_power_of_two(np.nan_to_num(spread))[:, None]
            moments = _accumulate_moments(matrix, origin, unit)
        is_imprecise = _find_imprecise_pairs(moments)
        return _recompute_pairs(matrix, moments, is_imprecise) if is_imprecise.any() else moments


def _estimate_medians(matrix: Matrix) -> FloatArray:
    """Return each attribute's median over a small, evenly spaced sample of objects."""
    m, n = matrix.shape
    if n == 0:
        return np.zeros((m, 1))
    sample = np.sort(matrix.copy_objects(slice(None, None, max(1, n // MEDIAN_SAMPLE_SIZE))))
    medians = sample[np.arange(m), (~np.isnan(sample)).sum(axis=1) // 2]
    for attribute_index in np.flatnonzero(np.isnan(medians)).tolist():
        column = matrix.values[attribute_index]
        present_values = np.sort(column[~np.isnan(column)])
        medians[attribute_index] = (
            present_values[len(present_values) // 2] if len(present_values) else 0.0
        )
    return np.asarray(medians[:, None])


def _accumulate_moments(matrix: Matrix, origin: FloatArray, unit: FloatArray | None) -> Moments:
    """Return the moments of (x - origin) / unit. If `unit` is None, it is 1."""
    m, n = matrix.shape
    partitions = [partition for _, partition in matrix.partition_objects()]
    partial_sums = map_parallel(partial(_sum_matrix, origin, unit), partitions)
    low, high, count, sums, squares, products = reduce(_add_sums, partial_sums)
    mean = sums / np.maximum(count, 1)
    # The correction is an outer product, so that [j, k] and [k, j] round identically.
    correction = mean * np.sqrt(count)
    products -= correction * correction.T
    unit = np.ones((m, 1)) if unit is None else unit
    return Moments(n, low, high, count, origin, unit, mean, squares - mean * sums, products)


class _Sums(NamedTuple):
    low: FloatArray
    high: FloatArray
    shared_count: FloatArray
    values: FloatArray
    squares: FloatArray
    products: FloatArray


def _add_sums(first: _Sums, second: _Sums) -> _Sums:
    extremes = np.fmin(first.low, second.low), np.fmax(first.high, second.high)
    return _Sums(*extremes, *map(np.add, first[2:], second[2:], strict=True))


def _sum_matrix(origin: FloatArray, unit: FloatArray | None, matrix: Matrix) -> _Sums:
    """Sum the values, their squares and their products."""
    m, n = matrix.shape
    if not n:
        nans, zeros = np.full(m, np.nan), np.zeros((m, 1))
        return _Sums(nans, nans, zeros, zeros, zeros, np.zeros((m, m)))
    blocks = matrix.iter_blocks()
    block_sums = (_sum_block(block, scratch, origin, unit) for _, block, scratch in blocks)
    return reduce(_add_sums, block_sums)


def _sum_block(
    block: FloatArray, scratch: FloatArray, origin: FloatArray, unit: FloatArray | None
) -> _Sums:
    low, high = block.min(axis=1), np.fmax.reduce(block, axis=1)
    has_missing = np.isnan(low).any()
    low = np.fmin.reduce(block, axis=1) if has_missing else low
    block = np.subtract(block, origin, out=scratch)
    if unit is not None:
        block /= unit
    if not has_missing:
        products, ones = block @ block.T, np.ones((block.shape[1], 1))
        count = np.full(origin.shape, float(len(ones)))
        return _Sums(low, high, count, block @ ones, products.diagonal()[:, None].copy(), products)
    is_present = replace_missing_with_zero(block)
    products = block @ block.T
    # Multiplying by the presence mask sums each attribute over the objects that have the other.
    mask32, mask64 = is_present.astype(np.float32), is_present.astype(np.float64).T
    count, sums = (mask32 @ mask32.T).astype(np.float64), block @ mask64
    return _Sums(low, high, count, sums, np.square(block, out=block) @ mask64, products)


def replace_missing_with_zero(block: FloatArray) -> BoolArray:
    """Replace NaN with 0 in place, and return the mask of non-missing values."""
    is_present: BoolArray = block == block
    # Viewed as an integer, NaN times 0 is 0. Unlike a masked assignment, this does not branch.
    bits = block.view(np.int64)
    np.multiply(bits, is_present, out=bits)
    return is_present


def _find_imprecise_pairs(moments: Moments) -> BoolArray:
    """Return the mask of pairs whose sum of squares lost precision to cancellation or underflow."""
    subtracted = moments.shared_count * moments.scaled_mean**2
    has_cancellation = moments.sum_of_squares < MIN_VARIANCE_FRACTION * subtracted
    is_imprecise = has_cancellation | (moments.sum_of_squares < MAX_SAFE_MAGNITUDE**-4)
    is_varying = (moments.high > moments.low)[:, None]
    return np.asarray(is_imprecise & (moments.shared_count > 0) & is_varying)


def _recompute_pairs(matrix: Matrix, moments: Moments, is_imprecise: BoolArray) -> Moments:
    """Recompute the moments of the pairs in `is_imprecise`, each centred on its own mean."""
    m = len(moments.low)
    pairwise = (
        moments.origin,
        moments.unit,
        moments.scaled_mean,
        moments.sum_of_squares,
        moments.sum_of_products,
    )
    origin, unit, mean, squares, products = (
        np.broadcast_to(array, (m, m)).copy() for array in pairwise
    )
    pairs = np.triu(is_imprecise | is_imprecise.T)
    for j in np.flatnonzero(pairs.any(axis=1)).tolist():
        object_indices = np.flatnonzero(~np.isnan(matrix.values[j]))
        values_j = matrix.values[j][object_indices].astype(np.float64)
        partners = np.flatnonzero(pairs[j])
        batch_size = max(1, BLOCK_CELLS // len(object_indices))
        for start in range(0, len(partners), batch_size):
            k = partners[start : start + batch_size]
            values_k = np.array(
                [matrix.values[index][object_indices] for index in k.tolist()], dtype=np.float64
            )
            is_paired = ~np.isnan(values_k)
            x, origin[j, k], unit[j, k], mean[j, k] = center_values(values_j, is_paired)
            y, origin[k, j], unit[k, j], mean[k, j] = center_values(values_k, is_paired)
            squares[j, k], squares[k, j] = (x * x).sum(axis=1), (y * y).sum(axis=1)
            products[j, k] = products[k, j] = (x * y).sum(axis=1)
    count = np.broadcast_to(moments.shared_count, (m, m))
    return Moments(
        moments.object_count,
        moments.low,
        moments.high,
        count,
        origin,
        unit,
        mean,
        squares,
        products,
    )


def center_values(
    values: FloatArray, is_paired: BoolArray
) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """Centre and scale each row on the values where `is_paired` is true.

    Return the deviations from the mean, and each row's origin, unit and scaled mean.
    """
    origin = np.broadcast_to(values, is_paired.shape)[
        np.arange(len(is_paired)), is_paired.argmax(axis=1)
    ]
    shifted = np.where(is_paired, values - origin[:, None], 0.0)
    unit = round_to_power_of_two(np.abs(shifted).max(axis=1))
    shifted /= unit[:, None]
    mean = shifted.sum(axis=1) / is_paired.sum(axis=1)
    return (shifted - mean[:, None]) * is_paired, origin, unit, mean
