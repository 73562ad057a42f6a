"""A ranking's numbered steps: the start, one per pair, and the final sign flip if there is one."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
import pandas as pd

from ..argument_validation import validate_choice
from ..engine.array_types import FloatArray, IntArray
from ..engine.normalize import Scale
from ..errors import InputError
from ..ranking.ranking import Ranking, compute_trial_scores
from ..text.phrase_formatting import format_label
from .descriptions import compute_sweep_ends

StepUnit = Literal["pair", "sweep"]
STEP_UNITS: tuple[StepUnit, ...] = ("pair", "sweep")

# With more attributes than this, playing pair by pair takes minutes.
_MAX_PAIR_MODE_ATTRIBUTES = 12


@dataclass(frozen=True)
class Timeline:
    """The steps of `ranking`.

    Its attributes are in sweep order, and an attribute's index in that order is its pole index. The
    ranking's tables may have another order: `column_indices` and `pole_indices` map between the
    two.
    """

    ranking: Ranking

    @cached_property
    def column_indices(self) -> IntArray:
        """For each pole, the index of its attribute in the ranking's tables."""
        return self.ranking.fitted.order

    @cached_property
    def pole_indices(self) -> list[int]:
        """For each attribute in the ranking's tables, its pole index."""
        return [int(pole) for pole in np.argsort(self.column_indices)]

    @cached_property
    def attributes(self) -> "pd.Index[Any]":
        """The attributes' names."""
        return self.ranking.weights.index[self.column_indices]

    def get_pole_index(self, name: Hashable) -> int:
        """Return the pole index of the attribute `name`."""
        return self.pole_indices[self.ranking.fitted.names.index(name)]

    def get_rows(self, row_indices: npt.ArrayLike) -> tuple[FloatArray, FloatArray]:
        """Return the values and normalised values of the objects at `row_indices`, one row each."""
        values, normalized = self.ranking.rows(row_indices)
        return values[:, self.column_indices], normalized[:, self.column_indices]

    @cached_property
    def names(self) -> list[str]:
        """The attributes' names, as text."""
        return [format_label(name) for name in self.attributes]

    @cached_property
    def labels(self) -> "pd.Index[Any]":
        """The objects' labels."""
        return self.ranking.labels

    @cached_property
    def final_weights(self) -> FloatArray:
        """The ranking's final weights, in pole order."""
        return np.asarray(self.ranking.weights, dtype=np.float64)[self.column_indices]

    @property
    def scale(self) -> Scale:
        """Each attribute's offset and divisor in Equation 1, in pole order."""
        scale = self.ranking.fitted.scale
        return Scale(scale.zero[self.column_indices], scale.span[self.column_indices])

    @cached_property
    def flipped_poles(self) -> list[int]:
        """The indices of the poles whose signs the stated directions flip after the last pair."""
        trace = self.ranking.trace
        return np.flatnonzero(trace.weights_at(len(trace)) * self.final_weights < 0).tolist()

    @property
    def last_step(self) -> int:
        """The step that shows the finished ranking."""
        return len(self.ranking.trace) + bool(self.flipped_poles)

    @property
    def default_step_unit(self) -> StepUnit:
        """The step unit used for playback if the user specifies none."""
        return "pair" if len(self.names) <= _MAX_PAIR_MODE_ATTRIBUTES else "sweep"

    def list_stops(self, by: StepUnit) -> list[int]:
        """Return the steps at which playback pauses, from 0 to `last_step`."""
        if validate_choice("by", by, STEP_UNITS) == "pair":
            return list(range(self.last_step + 1))
        return sorted({0, *compute_sweep_ends(len(self.names)).tolist(), self.last_step})

    def validate_step(self, step: object) -> int:
        """Return `step` as an int from 0 to `last_step`. None means `last_step`."""
        if step is None:
            return self.last_step
        if (
            isinstance(step, bool)
            or not isinstance(step, Integral)
            or not 0 <= int(step) <= self.last_step
        ):
            raise InputError(
                f"There is no step {step!r:.60}: use a whole number from 0 (the start)"
                f" to {self.last_step} (the finished ranking)."
            )
        return int(step)

    def clamp_step(self, step: object) -> int:
        """Clamp `step` to [0, `last_step`]. Return `last_step` if it is not an integer."""
        return (
            min(max(int(step), 0), self.last_step) if isinstance(step, Integral) else self.last_step
        )

    def get_weights(self, step: int) -> FloatArray:
        """Return the weights after `step`."""
        return self.final_weights if step == self.last_step else self.ranking.trace.weights_at(step)

    def compute_scores(self, step: int) -> FloatArray:
        """Return every object's score after `step`; NaN for the unranked."""
        return compute_trial_scores(self.ranking, self.get_weights(step)[self.pole_indices])
