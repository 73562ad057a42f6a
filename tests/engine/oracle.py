"""Slow, literal reference implementations that share no code with the engine."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd

TABLE_1 = pd.DataFrame(
    {
        "GDP": [30469, 29644, 30496, 38058, 27750, 27270, 31580, 41674],
        "LEB": [79.09, 80.47, 79.48, 79.4, 81.18, 80.28, 79.3, 77.93],
        "IMR": [3, 6, 3, 6, 3, 13, 6, 2],
        "Tub": [3, 4, 4, 4, 4, 4, 5, 7],
    },
    pd.Index(
        ["Finland", "France", "Germany", "Ireland", "Italy", "Spain", "UK", "USA"], name="country"
    ),
)


def run_algorithm_1(p):
    """Return the weights, and each step's (i, j, case, weights), with the paper's branches."""
    m = len(p)
    w = [0] * m
    steps = []
    for i in range(m):
        for j in range(i + 1, m):
            r = p[i][j]
            if r >= 0:
                if w[i] >= 0 and w[j] >= 0:
                    case, w[i], w[j] = "A", w[i] + r, w[j] + r
                elif w[i] < 0 and w[j] < 0:
                    case, w[i], w[j] = "B", w[i] - r, w[j] - r
                elif w[i] >= 0 and w[j] < 0:
                    case, w[i], w[j] = "C", w[i] - r, w[j] + r
                else:
                    case, w[i], w[j] = "D", w[i] + r, w[j] - r
            elif w[i] >= 0 and w[j] >= 0:
                if w[i] < w[j]:
                    case, w[i], w[j] = "E", w[i] + r, w[j] - r
                else:
                    case, w[i], w[j] = "F", w[i] - r, w[j] + r
            elif w[i] < 0 and w[j] < 0:
                if w[i] < w[j]:
                    case, w[i], w[j] = "G", w[i] + r, w[j] - r
                else:
                    case, w[i], w[j] = "H", w[i] - r, w[j] + r
            elif w[i] >= 0 and w[j] < 0:
                case, w[i], w[j] = "I", w[i] - r, w[j] + r
            else:
                case, w[i], w[j] = "J", w[i] + r, w[j] - r
            steps.append((i, j, case, list(w)))
    return w, steps


def compute_exact_correlations(block):
    """Return Pearson's r between the rows of `block`, in exact fractions up to the square root."""
    r = np.eye(len(block))
    for j, first in enumerate(block):
        for k, second in enumerate(block[:j]):
            is_shared = ~np.isnan(first) & ~np.isnan(second)
            if is_shared.sum() >= 3:
                x, y = _compute_deviations(first[is_shared]), _compute_deviations(second[is_shared])
                if xy := _compute_dot_product(x, y):
                    magnitude = math.sqrt(
                        xy * xy / _compute_dot_product(x, x) / _compute_dot_product(y, y)
                    )
                    r[j, k] = r[k, j] = magnitude if xy > 0 else -magnitude
    return r


def _compute_deviations(values):
    fractions = [Fraction(value) for value in values.tolist()]
    mean = sum(fractions) / len(fractions)
    return [value - mean for value in fractions]


def _compute_dot_product(x, y):
    return sum(a * b for a, b in zip(x, y, strict=True))


def impute_cell_by_cell(frame):
    """Return `frame` with each missing value imputed from its best predictor by `numpy.polyfit`."""
    imputed, strength = frame.copy(), frame.corr().abs()
    for name in frame:
        for row in frame.index[frame[name].isna()]:
            predictors = strength[name][frame.loc[row].notna()]
            if len(predictors):
                pairs = frame[[predictors.idxmax(), name]].dropna().to_numpy()
                value = np.polyval(np.polyfit(*pairs.T, 1), frame.loc[row, predictors.idxmax()])
                imputed.loc[row, name] = np.clip(value, frame[name].min(), frame[name].max())
    return imputed


def generate_random_table(seed, object_count=30, attribute_count=6, missing_fraction=0.0):
    """Return a table of moderately correlated attributes."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(object_count, 2)) @ rng.normal(size=(2, attribute_count))
    values += rng.normal(size=values.shape) + 20
    values[rng.random(values.shape) < missing_fraction] = np.nan
    return pd.DataFrame(values, columns=[f"a{index}" for index in range(attribute_count)])
