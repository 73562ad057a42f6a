"""CRITIC: a weight increases with the attribute's variation and its conflict with the others.

URMC does the opposite: correlated attributes increase each other's weights.
"""

import numpy as np

from ....engine.array_types import FloatArray


def compute_weights(scaled: FloatArray) -> FloatArray:
    """Return weights that sum to 1, proportional to each column's standard deviation × conflict."""
    conflict = (1 - np.atleast_2d(np.corrcoef(scaled, rowvar=False))).sum(axis=0)
    if conflict.max() < 1e-12:
        # All attributes are identical, so any weights give the same scores.
        conflict = np.ones_like(conflict)
    information: FloatArray = scaled.std(axis=0) * conflict
    return information / float(information.sum())


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's sum under the CRITIC weights."""
    return np.asarray(scaled @ compute_weights(scaled))
