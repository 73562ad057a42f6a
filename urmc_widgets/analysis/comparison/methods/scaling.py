"""Scaling, ranking and row sampling shared by the comparison methods."""

import numpy as np
import pandas as pd

from ....engine.array_types import FloatArray


def scale_to_unit_interval(values: FloatArray, signs: FloatArray) -> FloatArray:
    """Scale each column from 0 at its worst value to 1 at its best.

    A column with a negative sign is better when low. No column may be constant.

    Examples
    --------
    >>> scale_to_unit_interval(np.array([[1.0, 10], [2, 30], [5, 50]]), np.array([1, -1])).tolist()
    [[0.0, 1.0], [0.25, 0.5], [1.0, 0.0]]
    """
    # Halve the values so that max - min cannot overflow.
    halves = values * (np.sign(signs) / 2)
    minimums = halves.min(axis=0)
    scaled: FloatArray = (halves - minimums) / (halves.max(axis=0) - minimums)
    return scaled


def compute_average_ranks(scaled: FloatArray) -> FloatArray:
    """Return each value's rank in its column, from 1 for the worst. Ties get their average rank."""
    return pd.DataFrame(scaled).rank().to_numpy()


def sample_rows_evenly(scaled: FloatArray, max_rows: int) -> FloatArray:
    """Return at most `max_rows` rows, evenly spaced from worst to best whatever the row order."""
    # Unequal weights separate rows whose unweighted means would tie.
    order = np.argsort(scaled @ np.sqrt(np.linspace(2, 3, scaled.shape[1])))
    indices = np.linspace(0, len(scaled) - 1, min(max_rows, len(scaled))).astype(int)
    sample: FloatArray = scaled[order[indices]]
    return sample
