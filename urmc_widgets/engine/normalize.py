"""Equation 1: each value as a percentage of its attribute's maximum."""

from dataclasses import dataclass

import numpy as np

from .array_types import FloatArray
from .option_types import NormalizeOption


@dataclass(frozen=True, eq=False)
class Scale:
    """A linear map for each attribute, from `zero` to 0 and from `zero + span` to 100."""

    zero: FloatArray
    span: FloatArray

    def normalize(self, block: FloatArray) -> FloatArray:
        """Return a block's values as percentages."""
        return (block - self.zero[:, None]) / self.span[:, None] * 100


def fit_scale(low: FloatArray, high: FloatArray, method: NormalizeOption = "max") -> Scale:
    """Return the scale for attributes that range from `low` to `high`.

    "max" is Equation 1. It divides by the largest absolute value, because dividing -4, -2 and -1
    by their maximum would reverse them. "rank" is for values that are percentile ranks already.
    """
    if method == "rank":
        return Scale(np.zeros_like(low), np.full_like(low, 100.0))
    if method == "minmax":
        return Scale(low, high - low)
    return Scale(np.zeros_like(low), np.maximum(np.abs(low), np.abs(high)))
