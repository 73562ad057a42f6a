"""Every step of Algorithm 1, in the paper's order."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from .array_types import FloatArray, IntArray, make_read_only
from .magnetism import CASES, classify_case, compute_moves, iter_wavefronts


@dataclass(frozen=True)
class Step:
    """The update of one pair: its correlation, its case, and its weights before and after."""

    number: int
    pair: tuple[Hashable, Hashable]
    r: float
    case: str
    before: tuple[float, float]
    after: tuple[float, float]


class Trace(Sequence[Step]):
    """The steps of a sweep, as a sequence of `Step` and as read-only arrays with one row per step.

    Examples
    --------
    >>> trace = Trace(["a", "b"], np.array([[1, -0.5], [-0.5, 1]]))
    >>> trace[0]
    Step(number=1, pair=('a', 'b'), r=-0.5, case='F', before=(0.0, 0.0), after=(0.5, -0.5))
    """

    def __init__(self, attributes: Sequence[Hashable], correlations: FloatArray) -> None:
        self._attributes = tuple(attributes)
        m = len(self._attributes)
        first, second = np.triu_indices(m, 1)
        # weights_before[i, j] is the weight of i before the step that pairs it with j.
        weights_before, weights, indices = np.zeros((m, m)), np.zeros(m), np.arange(m)
        for first_slice, second_slice, _ in iter_wavefronts(correlations, weights):
            weights_before[indices[first_slice], indices[second_slice]] = weights[first_slice]
            weights_before[indices[second_slice], indices[first_slice]] = weights[second_slice]
        self._pairs = np.column_stack([first, second])
        self._r: FloatArray = correlations[first, second]
        self._before = np.column_stack(
            [weights_before[first, second], weights_before[second, first]]
        )

    @property
    def attributes(self) -> tuple[Hashable, ...]:
        """The attributes' names, in the order of the sweep."""
        return self._attributes

    @property
    def pairs(self) -> IntArray:
        """Each step's two attributes, as indices into `attributes`."""
        return make_read_only(self._pairs)

    @property
    def r(self) -> FloatArray:
        """Each step's correlation."""
        return make_read_only(self._r)

    @property
    def cases(self) -> IntArray:
        """Each step's case, from 0 for A to 9 for J."""
        return make_read_only(self._cases)

    @property
    def before(self) -> FloatArray:
        """Each pair's weights before its step."""
        return make_read_only(self._before)

    @property
    def after(self) -> FloatArray:
        """Each pair's weights after its step."""
        return make_read_only(self._after)

    @cached_property
    def _cases(self) -> IntArray:
        return classify_case(self._before[:, 0], self._before[:, 1], self._r)

    @cached_property
    def _after(self) -> FloatArray:
        moves = compute_moves(self._before[:, 0], self._before[:, 1], self._r)
        return np.asarray(self._before + np.column_stack(moves))

    def weights_at(self, step: int) -> FloatArray:
        """Return all the weights after `step` steps, in the order of `attributes`."""
        weights = np.zeros(len(self._attributes))
        if step == 0:
            return weights
        i, j = self._pairs[step - 1].tolist()
        last_index, indices = len(weights) - 1, np.arange(len(weights))
        # The weights before i are final. Those up to j were last updated in a pair with i, and
        # those after j are still to be paired with i.
        weights[:i] = self._after[self._get_step_index(indices[:i], last_index), 0]
        weights[i] = self._after[step - 1, 0]
        weights[i + 1 : j + 1] = self._after[self._get_step_index(i, indices[i + 1 : j + 1]), 1]
        weights[j + 1 :] = self._before[self._get_step_index(i, indices[j + 1 :]), 1]
        return weights

    def _get_step_index(self, first: int | IntArray, second: int | IntArray) -> IntArray:
        """Return the step index of each pair (`first`, `second`)."""
        preceding_count = first * (2 * len(self._attributes) - first - 1) // 2
        return np.asarray(preceding_count + second - first - 1, dtype=np.intp)

    def __len__(self) -> int:
        return len(self._r)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[step_index] for step_index in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"Index {index} is out of range for a trace of {len(self)} steps.")
        first, second = self._pairs[index]
        return Step(
            number=int(index) % len(self) + 1,
            pair=(self._attributes[first], self._attributes[second]),
            r=float(self._r[index]),
            case=CASES[self._cases[index]].letter,
            before=tuple(self._before[index].tolist()),
            after=tuple(self._after[index].tolist()),
        )
