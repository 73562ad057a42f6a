"""Algorithm 1: compute the weights by attraction and repulsion between each pair of attributes.

The paper's ten cases reduce to two rules. Both use the weights from before the step.

- r >= 0, attract (A to D): each weight moves by r towards the other's cluster. A weight of 0 is in
  the positive cluster.
- r < 0, repel (E to J): the lower weight moves down by |r| and the higher one up. On a tie the
  first moves up.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .array_types import BoolArray, FloatArray, IntArray

# Weights within this tolerance of each other are tied, and within it of 0 are 0. The results then
# match exact arithmetic, in which 0.3 - 0.1 - 0.2 is 0.
WEIGHT_TOLERANCE = 1e-9
UP, DOWN = 1, -1
# These are arrays because NumPy would convert a Python float on every call.
_ZERO_ARRAY, _TOLERANCE_ARRAY = np.array(0.0), np.array(WEIGHT_TOLERANCE)


@dataclass(frozen=True)
class Case:
    """A cell of the paper's Figure 2. `move_signs` has the sign of each weight's change."""

    letter: str
    is_attraction: bool
    move_signs: tuple[int, int]


CASES = (
    Case("A", True, (UP, UP)),  # both positive
    Case("B", True, (DOWN, DOWN)),  # both negative
    Case("C", True, (DOWN, UP)),  # first positive, second negative
    Case("D", True, (UP, DOWN)),  # first negative, second positive
    Case("E", False, (DOWN, UP)),  # both positive, first lower
    Case("F", False, (UP, DOWN)),  # both positive, first not lower
    Case("G", False, (DOWN, UP)),  # both negative, first lower
    Case("H", False, (UP, DOWN)),  # both negative, first not lower
    Case("I", False, (UP, DOWN)),  # first positive, second negative
    Case("J", False, (DOWN, UP)),  # first negative, second positive
)


def is_negative(weights: FloatArray) -> BoolArray:
    """Return whether each weight is in the negative cluster."""
    return weights < -WEIGHT_TOLERANCE


def compute_moves(
    first: FloatArray, second: FloatArray, r: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the changes to a pair's weights, `first` and `second`, under the two rules.

    Each change has magnitude |r| and the sign of the force on that weight. `WEIGHT_TOLERANCE` is
    added to the force, so that a force of 0 counts as positive.
    """
    return _apply_rules(*np.broadcast_arrays(first, second, r))


def _apply_rules(
    first: FloatArray, second: FloatArray, r: FloatArray
) -> tuple[FloatArray, FloatArray]:
    is_repulsion = r < _ZERO_ARRAY
    force_on_first = np.asarray(second + _TOLERANCE_ARRAY)
    force_on_second = np.asarray(first + _TOLERANCE_ARRAY)
    difference = force_on_second - second
    np.putmask(force_on_first, is_repulsion, difference)
    np.putmask(force_on_second, is_repulsion, -difference)
    return np.copysign(r, force_on_first), np.copysign(r, force_on_second)


def classify_case(first: ArrayLike, second: ArrayLike, r: ArrayLike) -> IntArray:
    """Return the index in `CASES` for the weights `first` and `second` and their correlation.

    Examples
    --------
    >>> CASES[classify_case(0.8, 0.0, -0.39)].letter
    'F'
    """
    first, second = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    is_first_negative, is_first_lower = is_negative(first), is_negative(first - second)
    is_same_cluster = is_first_negative == is_negative(second)
    attraction_case = np.where(is_same_cluster, 0, 2) + is_first_negative
    repulsion_case = np.where(
        is_same_cluster, 4 + 2 * is_first_negative + ~is_first_lower, 8 + is_first_lower
    )
    return np.where(np.asarray(r) >= 0, attraction_case, repulsion_case)


def iter_wavefronts(
    correlations: FloatArray, weights: FloatArray
) -> Iterator[tuple[slice, slice, FloatArray]]:
    """Run Algorithm 1 on `weights` in place, yielding each wavefront before it is applied.

    The paper processes the pairs (i, j) one at a time. A wavefront is all pairs with the same i +
    j. They share no attribute and depend only on pairs with a smaller sum, so updating them
    together gives exactly the same result. Each item is the slice of i, the slice of j, and r.
    """
    m = correlations.shape[-1]
    flat_r = correlations.reshape(*correlations.shape[:-2], m * m)
    for index_sum in range(1, 2 * m - 2):
        start, stop = max(0, index_sum - m + 1), (index_sum + 1) // 2
        first, second = slice(start, stop), slice(index_sum - start, index_sum - stop, -1)
        r = flat_r[..., index_sum + start * (m - 1) : index_sum + stop * (m - 1) : m - 1].copy()
        yield first, second, r
        first_weights, second_weights = weights[..., first], weights[..., second]
        first_move, second_move = _apply_rules(first_weights, second_weights, r)
        first_weights += first_move
        second_weights += second_move


def compute_weights(correlations: ArrayLike) -> FloatArray:
    """Return Algorithm 1's weights for an (m, m) matrix of correlations, or for a batch of them.

    Examples
    --------
    >>> compute_weights([[1, -0.8, 0.5], [-0.8, 1, -0.25], [0.5, -0.25, 1]])
    array([ 1.3 , -1.05,  0.75])
    """
    correlations = np.asarray(correlations, dtype=float)
    weights = np.zeros(correlations.shape[:-1])
    for _ in iter_wavefronts(correlations, weights):
        pass
    return weights
