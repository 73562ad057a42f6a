"""Vectorised correlations for batches of bootstrap resamples.

A resample is a row of counts: the number of times that each object was drawn. Its sums are the
counts times the per-object terms, so a batch of resamples costs one matrix product.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from ...engine.array_types import FloatArray, IntArray
from ...engine.correlation import MIN_SHARED_OBJECTS, compute_pearson, correlate_sums
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.moments import (
    MAX_SAFE_MAGNITUDE,
    MIN_VARIANCE_FRACTION,
    compute_moments,
    round_to_power_of_two,
)

# The approximate maximum size of a working array, whatever the size of the table.
MAX_BATCH_CELLS = 2_000_000


def iter_batches(
    item_count: int, cells_per_item: int, max_cells: int = MAX_BATCH_CELLS
) -> Iterator[slice]:
    """Split `item_count` items into slices of at most `max_cells` cells, and at least one item."""
    batch_size = max(1, max_cells // cells_per_item)
    return (
        slice(start, min(start + batch_size, item_count))
        for start in range(0, item_count, batch_size)
    )


def draw_resample_counts(
    rng: np.random.Generator, resample_count: int, object_count: int
) -> FloatArray:
    """Return the number of times that each object is drawn in each resample."""
    counts = np.empty((resample_count, object_count))
    # `bincount` accesses memory randomly, so it is fastest on batches that fit in the CPU cache.
    for batch in iter_batches(resample_count, object_count, 16_000):
        indices = np.asarray(rng.integers(object_count, size=counts[batch].shape))
        indices += object_count * np.arange(len(indices))[:, None]
        counts[batch] = np.bincount(indices.ravel(), minlength=indices.size).reshape(indices.shape)
    return counts


def create_correlator(block: FloatArray, method: str) -> _PearsonCorrelator | _SpearmanCorrelator:
    """Return a function from (k, n) counts to the (k, m, m) correlations of an (m, n) block.

    Its `cells_per_resample` is the cost of one resample, for choosing a batch size.
    """
    return _SpearmanCorrelator(block) if method == "spearman" else _PearsonCorrelator(block)


class _PearsonCorrelator:
    def __init__(self, block: FloatArray) -> None:
        self.block = block
        self.cells_per_resample = max(block.shape[1], 4 * len(block) ** 2)
        self.is_present = ~np.isnan(block)
        self.has_missing_values = not self.is_present.all()
        centred = np.where(self.is_present, block - np.nanmedian(block, axis=1, keepdims=True), 0)
        magnitudes = np.abs(centred)
        unit = round_to_power_of_two(magnitudes.max(axis=1, keepdims=True))
        self.centred = centred / unit
        # After scaling by an extreme outlier, the squares of the other values would underflow.
        self.has_underflow_risk = bool(
            ((magnitudes > 0) & (magnitudes / unit < 1 / MAX_SAFE_MAGNITUDE)).any()
        )

    def __call__(self, counts: FloatArray) -> FloatArray:
        count, sums, raw_squares, products = self._compute_sums(counts)
        mean = sums / np.maximum(count, 1)
        squares = raw_squares - mean * sums
        r = correlate_sums(count, squares, products - mean * sums.swapaxes(1, 2))
        # That subtraction loses precision if a resample is nearly constant. Recompute those
        # resamples with the engine's numerically stable algorithm.
        is_imprecise = (squares < MIN_VARIANCE_FRACTION * raw_squares) & (
            count >= MIN_SHARED_OBJECTS
        )
        for resample_index in np.flatnonzero(
            is_imprecise.any(axis=(1, 2)) | self.has_underflow_risk
        ):
            resampled_block = np.repeat(self.block, counts[resample_index].astype(np.intp), axis=1)
            r[resample_index] = compute_pearson(compute_moments(Matrix(resampled_block)))
        return r

    def _compute_sums(
        self, counts: FloatArray
    ) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
        """Return each resample's count, sums, squares and products, laid out as in `Moments`."""
        x = self.centred
        products = _sum_cross_products(counts, x, x)
        if not self.has_missing_values:
            count = np.full((len(counts), 1, 1), float(counts.shape[1]))
            return count, (counts @ x.T)[..., None], products.diagonal(0, 1, 2)[..., None], products
        presence = self.is_present.astype(float)
        sums = _sum_cross_products(counts, np.vstack([presence, x, x * x]), presence)
        count, total, squares = np.split(sums, 3, axis=1)
        return count, total, squares, products


def _sum_cross_products(counts: FloatArray, first: FloatArray, second: FloatArray) -> FloatArray:
    """Return each resample's sum of first[j] * second[k] over its objects, for every j and k."""
    sums = np.zeros((len(counts), len(first), len(second)))
    # Either weight the values once per resample, or compute the pairwise products once for all
    # resamples: whichever is cheaper.
    if len(counts) < len(second):
        for total, resample_counts in zip(sums, counts, strict=True):
            total += first @ (second * resample_counts).T
        return sums
    for batch in iter_batches(counts.shape[1], len(first) * len(second), MAX_BATCH_CELLS // 4):
        terms = first[:, None, batch] * second[None, :, batch]
        sums += (counts[:, batch] @ terms.reshape(-1, terms.shape[-1]).T).reshape(sums.shape)
    return sums


class _SpearmanCorrelator:
    def __init__(self, block: FloatArray) -> None:
        self.is_present = ~np.isnan(block)
        self.order = np.argsort(block, axis=1)
        # For each value, the number of values in its column that are lower, and lower or equal.
        self.lower_counts, self.lower_or_equal_counts = (
            np.array([np.searchsorted(np.sort(column), column, side) for column in block])
            for side in ("left", "right")
        )
        # Group attributes with the same missing rows: each pair of groups has one set of shared
        # objects.
        groups: dict[bytes, list[int]] = {}
        for attribute, presence in enumerate(self.is_present):
            groups.setdefault(presence.tobytes(), []).append(attribute)
        self.groups = [np.array(group) for group in groups.values()]
        # The cost grows with the square of the group count. Smaller batches keep progress updates
        # frequent.
        self.cells_per_resample = max(
            block.shape[1] * (1 + len(groups) ** 2 // 30), 4 * len(block) ** 2
        )

    def __call__(self, counts: FloatArray) -> FloatArray:
        m, n = self.is_present.shape
        r = np.empty((len(counts), m, m))
        for first, second in combinations_with_replacement(self.groups, 2):
            attributes = first if first is second else np.concatenate([first, second])
            is_shared = self.is_present[first[0]] & self.is_present[second[0]]
            for batch in iter_batches(len(counts), len(attributes) * n, MAX_BATCH_CELLS // 8):
                matrices = self._correlate_attributes(attributes, counts[batch] * is_shared)
                correlations = matrices[:, : len(first), -len(second) :]
                r[batch, first[:, None], second] = correlations
                r[batch, second[:, None], first] = correlations.swapaxes(1, 2)
        return r

    def _correlate_attributes(self, attributes: IntArray, counts: FloatArray) -> FloatArray:
        """Return the correlations of `attributes`, which must be present in every drawn object."""
        k, n = counts.shape
        count = counts.sum(axis=1, keepdims=True)
        cumulative, centred_ranks = np.zeros((k, n + 1)), np.empty((k, len(attributes), n))
        for index, attribute in enumerate(attributes):
            np.cumsum(counts.take(self.order[attribute], axis=1), axis=1, out=cumulative[:, 1:])
            lower_counts = cumulative.take(self.lower_counts[attribute], axis=1)
            # 2 × (each object's average rank - the mean rank).
            centred_ranks[:, index] = (
                lower_counts
                + cumulative.take(self.lower_or_equal_counts[attribute], axis=1)
                - count
            )
        products = (centred_ranks * counts[:, None]) @ centred_ranks.swapaxes(1, 2)
        return correlate_sums(count[..., None], products.diagonal(0, 1, 2)[..., None], products)
