"""Preprocessing of an attribute's values before the paper's algorithm.

Values are capped, then transformed, then replaced by their percentile ranks. Each step is optional
and monotonic.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .array_types import FloatArray
from .option_types import TransformOption

# Tukey's outer fences are this many interquartile ranges beyond the quartiles.
FENCE_IQR_FACTOR = 3


class InvertibleFunction(NamedTuple):
    """An increasing function and its inverse."""

    forward: Callable[[FloatArray], FloatArray]
    inverse: Callable[[FloatArray], FloatArray]


def _make_sign_preserving(
    function: Callable[[FloatArray], FloatArray],
) -> Callable[[FloatArray], FloatArray]:
    return lambda values: np.copysign(function(np.abs(values)), values)


TRANSFORM_FUNCTIONS: dict[TransformOption, InvertibleFunction] = {
    "log": InvertibleFunction(np.log, np.exp),
    "log1p": InvertibleFunction(_make_sign_preserving(np.log1p), _make_sign_preserving(np.expm1)),
    "sqrt": InvertibleFunction(_make_sign_preserving(np.sqrt), _make_sign_preserving(np.square)),
}


@dataclass(frozen=True, eq=False)
class Preprocessing:
    """The fitted preprocessing of one attribute.

    `caps` are the minimum and maximum allowed, in input units. `distinct_values` are the sorted
    unique values after the transform, and `percentiles` are their percentile ranks.
    """

    transform: TransformOption | None = None
    caps: tuple[float, float] | None = None
    distinct_values: FloatArray | None = None
    percentiles: FloatArray | None = None

    def __bool__(self) -> bool:
        return bool(self.transform or self.caps) or self.distinct_values is not None

    def apply(self, values: ArrayLike) -> FloatArray:
        """Return the preprocessed values. NaN stays NaN."""
        preprocessed = np.asarray(values, dtype=float)
        if self.caps:
            preprocessed = preprocessed.clip(*self.caps)
        if self.transform:
            preprocessed = TRANSFORM_FUNCTIONS[self.transform].forward(preprocessed)
        if self.distinct_values is not None and self.percentiles is not None:
            # `np.interp` is many times faster on sorted input.
            order, percentiles = np.argsort(preprocessed), np.empty_like(preprocessed)
            percentiles[order] = np.interp(
                preprocessed[order], self.distinct_values, self.percentiles
            )
            return percentiles
        return preprocessed

    def apply_inverse(self, preprocessed: ArrayLike) -> FloatArray:
        """Return the input values that `apply` maps to `preprocessed`. Capping is not inverted."""
        values = np.asarray(preprocessed, dtype=float)
        if self.distinct_values is not None and self.percentiles is not None:
            values = np.interp(values, self.percentiles, self.distinct_values)
        with np.errstate(over="ignore"):
            return TRANSFORM_FUNCTIONS[self.transform].inverse(values) if self.transform else values


def fit_preprocessing(
    values: FloatArray, transform: TransformOption | None, cap: bool, rank: bool
) -> Preprocessing:
    """Return the preprocessing fitted to one attribute's `values`.

    Examples
    --------
    >>> values = np.array([1, 2, 2, 3, 4, 900.0])
    >>> fit_preprocessing(values, None, cap=True, rank=False).apply(values)
    array([1., 2., 2., 3., 4., 4.])
    >>> fit_preprocessing(values[:4], None, cap=False, rank=True).apply(values[:4])
    array([ 25. ,  62.5,  62.5, 100. ])
    """
    if not cap and not rank:
        return Preprocessing(transform)
    present_values = np.sort(values[~np.isnan(values)])
    caps = (
        _compute_caps(present_values, Preprocessing(transform).apply(present_values))
        if cap
        else None
    )
    if not rank:
        return Preprocessing(transform, caps)
    distinct_values, counts = np.unique(
        Preprocessing(transform, caps).apply(present_values), return_counts=True
    )
    mean_ranks = np.cumsum(counts) - (counts - 1) / 2  # Tied values get their mean rank.
    return Preprocessing(transform, caps, distinct_values, mean_ranks / len(present_values) * 100)


def _compute_caps(
    present_values: FloatArray, transformed: FloatArray
) -> tuple[float, float] | None:
    """Return the minimum and maximum of the sorted `present_values` within Tukey's outer fences.

    The fences are computed on `transformed`. Return None if no value is outside them, or if capping
    would make the attribute constant.
    """
    low, high = np.quantile(transformed, [0.25, 0.75])
    if low == high:
        # With an interquartile range of 0, every other value would be outside the fences.
        low, high = np.quantile(np.unique(transformed), [0.25, 0.75])
    margin = FENCE_IQR_FACTOR * (high - low)
    inliers = present_values[(transformed >= low - margin) & (transformed <= high + margin)]
    should_cap = len(inliers) < len(present_values) and inliers[0] < inliers[-1]
    return (float(inliers[0]), float(inliers[-1])) if should_cap else None
