"""ULARA (Klementiev, Roth and Small, 2007): a weighted aggregation of the attributes' ranks.

An attribute's weight increases as its ranks approach the mean ranks of all attributes. This follows
the URMC paper's description. The decay rate of the weights is specific to this implementation.
"""

import numpy as np

from ....engine.array_types import FloatArray
from .scaling import compute_average_ranks


def compute_weights(ranks: FloatArray) -> FloatArray:
    """Return weights that sum to 1, proportional to exp(-disagreement / mean disagreement)."""
    disagreement = np.square(ranks - ranks.mean(axis=1, keepdims=True)).sum(axis=0)
    raw_weights: FloatArray = np.exp(-disagreement / (disagreement.mean() or 1))
    return raw_weights / float(raw_weights.sum())


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's weighted mean rank, where 1 is the worst."""
    ranks = compute_average_ranks(scaled)
    return np.asarray(ranks @ compute_weights(ranks))
