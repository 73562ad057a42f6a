"""The base class of `Model` and `Ranking`."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, Self

import pandas as pd

from ..tables.notes import Note
from .fitting import FittedParameters
from .notes import build_model_notes
from .options import Options
from .reporting.direction_summary import Side, build_sides, describe_rewards
from .trace import Steps


class BaseResult:
    """The fitted weights, and the correlations, options and steps that produced them."""

    def __init__(self, fitted: FittedParameters) -> None:
        self._fitted = fitted

    @property
    def fitted(self) -> FittedParameters:
        """The fitted parameters, as the arrays that the analyses and the widget use."""
        return self._fitted

    @property
    def options(self) -> Options:
        """The options, as passed."""
        return self._fitted.options

    @property
    def weights(self) -> "pd.Series[float]":
        """Each attribute's weight. Higher values raise a score where it is positive."""
        return pd.Series(self._fitted.weights, self._attribute_names, name="weight", copy=True)

    @property
    def directions(self) -> "pd.Series[int]":
        """+1 where higher was stated to be better, -1 where lower was, and otherwise 0."""
        return pd.Series(
            self._fitted.directions, self._attribute_names, name="direction", copy=True
        )

    @property
    def correlations(self) -> pd.DataFrame:
        """The r of each pair of attributes."""
        return pd.DataFrame(
            self._fitted.correlations, self._attribute_names, self._attribute_names, copy=True
        )

    @cached_property
    def _trace(self) -> Steps:
        names, order = self._fitted.names, self._fitted.order
        return Steps([names[index] for index in order], self._fitted.correlations[order][:, order])

    @property
    def trace(self) -> Steps:
        """Every step of Algorithm 1. Stated directions are applied after its last."""
        return self._trace

    @property
    def rewards(self) -> str:
        """Sentences that list the rewarded attributes and the unconfirmed directions."""
        return describe_rewards(self._fitted)

    @property
    def influence(self) -> "pd.Series[float]":
        """Each attribute's fraction of the spread in scores.

        It is the absolute weight times the standard deviation of the normalised values, divided by
        the sum of those products.
        """
        return pd.Series(self._fitted.influence, self._attribute_names, name="influence")

    @property
    def sides(self) -> tuple[Side, ...]:
        """Each attribute's weight, influence and rewarded direction, and if that is confirmed."""
        return build_sides(self._fitted)

    @property
    def skipped(self) -> dict[Hashable, str]:
        """The excluded columns, each with the reason."""
        return {name: reason.value for name, reason in self._fitted.skipped.items()}

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was imputed, preprocessed, flipped or excluded."""
        return tuple(map(str, self._notes))

    @property
    def public_notes(self) -> tuple[str, ...]:
        """The notes for a published page. Excluded rows and columns are counted, not named."""
        return tuple(filter(None, (note.public_text for note in self._notes)))

    @cached_property
    def _notes(self) -> list[Note]:
        return build_model_notes(self._fitted)

    @property
    def _attribute_names(self) -> "pd.Index[Any]":
        return pd.Index(self._fitted.names, name="attribute", tupleize_cols=False)

    def __copy__(self) -> Self:
        return self  # Results are immutable.
