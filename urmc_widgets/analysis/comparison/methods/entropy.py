"""Entropy weights: a weight increases as the attribute's values are distributed less evenly.

Unlike in URMC, each weight is computed from that attribute's values, not from correlations.
"""

import numpy as np

from ....engine.array_types import FloatArray


def compute_weights(scaled: FloatArray) -> FloatArray:
    """Return weights that sum to 1, proportional to 1 minus each column's normalised entropy."""
    proportions = scaled / scaled.sum(axis=0)
    logs = np.log(proportions, out=np.zeros_like(proportions), where=proportions > 0)
    divergence: FloatArray = 1 + (proportions * logs).sum(axis=0) / np.log(len(scaled))
    return divergence / float(divergence.sum())


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's sum under the entropy weights."""
    return np.asarray(scaled @ compute_weights(scaled))
