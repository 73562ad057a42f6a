"""Imputation of missing values for scoring."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .array_types import FloatArray, IntArray
from .correlation import CORRELATION_DECIMALS, compute_pearson
from .optimized.moments import Moments


@dataclass(frozen=True, eq=False)
class ConstantImputer:
    """Imputes one constant per attribute, such as its mean."""

    values: FloatArray

    def impute_cells(self, block: FloatArray, cells: IntArray) -> FloatArray:
        """Return the imputed values for `cells`, which are flat indices into `block`."""
        return np.asarray(self.values[cells // block.shape[1]])


class RegressionLines(NamedTuple):
    """For each attribute, its least-squares line on one other attribute, the predictor."""

    predictor: IntArray
    predictor_origin: FloatArray
    predictor_unit: FloatArray
    slope: FloatArray
    intercept: FloatArray

    def predict_cells(
        self, block: FloatArray, attribute_indices: IntArray, cells: IntArray
    ) -> FloatArray:
        """Return each cell's estimate, or NaN where the object's predictor is also missing."""
        predictor_offsets = (self.predictor - np.arange(len(block))) * block.shape[1]
        x: FloatArray = block.reshape(-1)[cells + predictor_offsets[attribute_indices]]
        x -= self.predictor_origin[attribute_indices]
        with np.errstate(over="ignore", invalid="ignore"):
            x /= self.predictor_unit[attribute_indices]
            x *= self.slope[attribute_indices]
        x += self.intercept[attribute_indices]
        return x


class RegressionImputer:
    """Imputes from the most strongly correlated attribute for which the object has a value.

    Of predictors with equal |r|, the first in `precedence` is used.
    """

    def __init__(self, moments: Moments, precedence: IntArray) -> None:
        self._moments, self._precedence = moments, precedence
        m = len(precedence)
        # Each integer key encodes a predictor's strength and its precedence, so that one sort
        # orders by both.
        abs_r = np.abs(compute_pearson(moments))
        strength = np.rint(abs_r * 10**CORRELATION_DECIMALS).astype(np.int64)
        np.fill_diagonal(strength, -1)
        self._predictor_keys = np.sort(np.argsort(precedence) - strength * m, axis=1)
        self._lines_cache: dict[int, RegressionLines] = {}

    def fit_lines(self, predictor_rank: int) -> RegressionLines:
        """Return each attribute's line on its predictor of `predictor_rank`, where 0 is the best.

        Each line is fitted on the objects that have both values. If r is 0, it is constant at the
        attribute's mean.
        """
        if predictor_rank not in self._lines_cache:
            moments, m = self._moments, len(self._precedence)
            keys = self._predictor_keys[:, predictor_rank]
            j, k, is_correlated = np.arange(m), self._precedence[keys % m], keys < 0
            pairwise_arrays = (
                moments.origin,
                moments.unit,
                moments.scaled_mean,
                moments.sum_of_squares,
            )
            origin, unit, mean, squares = (
                np.broadcast_to(array, (m, m)) for array in pairwise_arrays
            )
            predictor_squares = np.where(is_correlated, squares[k, j], np.inf)
            slope = moments.sum_of_products[j, k] / predictor_squares * unit[j, k]
            intercept = origin[j, k] + (mean[j, k] * unit[j, k] - slope * mean[k, j])
            intercept = np.where(is_correlated, intercept, moments.means)
            self._lines_cache[predictor_rank] = RegressionLines(
                k, origin[k, j], unit[k, j], slope, intercept
            )
        return self._lines_cache[predictor_rank]

    def impute_cells(self, block: FloatArray, cells: IntArray) -> FloatArray:
        """Return the estimates for `cells`, which are flat indices into `block`."""
        moments, attribute_indices = self._moments, cells // block.shape[1]
        estimates = self.fit_lines(0).predict_cells(block, attribute_indices, cells)
        pending = np.flatnonzero(np.isnan(estimates))
        for predictor_rank in range(1, len(block) - 1):
            if not len(pending):
                break
            predictions = self.fit_lines(predictor_rank).predict_cells(
                block, attribute_indices[pending], cells[pending]
            )
            estimates[pending] = predictions
            pending = pending[np.isnan(predictions)]
        estimates[pending] = moments.means[attribute_indices[pending]]
        np.maximum(estimates, moments.low[attribute_indices], out=estimates)
        np.minimum(estimates, moments.high[attribute_indices], out=estimates)
        return estimates


def impute_missing_values(
    block: FloatArray, imputer: ConstantImputer | RegressionImputer, min_present_count: int
) -> None:
    """Impute in place, except for objects with fewer than `min_present_count` values."""
    should_impute = np.isnan(block)
    should_impute &= should_impute.sum(axis=0, dtype=np.uint16) <= len(block) - min_present_count
    cells = np.flatnonzero(should_impute)
    block.reshape(-1)[cells] = imputer.impute_cells(block, cells)
