"""Tolerances for rounding errors in a student's answers."""

from typing import Any

import numpy as np

# Normalised values and scores may be rounded to integers.
INTEGER_TOLERANCE = 0.5
# The tolerance bounds for an r or a weight. A real mistake changes the value by 0.1 or more.
MIN_TOLERANCE, MAX_TOLERANCE = 0.02, 0.08
# Approximating √10 as 3.2 changes r by 2.4%, and rounding to two decimals by 0.005 more.
_RELATIVE_R_ERROR, _ABSOLUTE_R_ERROR = 0.025, 0.005


def compute_step_tolerance(r: float) -> float:
    """Return the maximum rounding error of one weight update by `r`."""
    return _RELATIVE_R_ERROR * abs(r) + _ABSOLUTE_R_ERROR


def clamp_tolerance(tolerance: Any) -> Any:
    """Clamp an accumulated `tolerance` to the range from MIN_TOLERANCE to MAX_TOLERANCE."""
    return np.clip(tolerance, MIN_TOLERANCE, MAX_TOLERANCE)
