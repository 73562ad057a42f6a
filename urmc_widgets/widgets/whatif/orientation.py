"""Store the user's choice of the best end as `best=`, and keep it through later what-ifs."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...engine.array_types import FloatArray, IntArray
from ...errors import InputError
from ...ranking.best_labels import (
    choose_best_rows,
    compute_oriented_scores,
    find_best_rows,
    format_best_labels,
    select_top_rows,
)
from ...ranking.fitting import FittedParameters
from ...ranking.orientation import score_reference_rows
from ...ranking.prediction import load_new_rows
from ...ranking.ranking import Ranking
from ...ranking.reranking import match_best_labels
from ..rpc.protocol import Direction
from .edits import apply_edits
from .scenario import Scenario


def confirm_orientation(scenario: Scenario, ranking: Ranking, sign: int = 1) -> Scenario:
    """Return `scenario` with `best=` set to the top of `ranking`, or its bottom if `sign` is -1."""
    if not ranking.fitted.weights.any():
        raise InputError("Every weight is 0, so all objects tie and neither end is the best.")
    indices = select_top_rows(sign * compute_oriented_scores(ranking.run))
    return scenario.with_options({"best": format_best_labels(ranking.labels, indices)})


def flip_orientation(scenario: Scenario, ranking: Ranking) -> Scenario:
    """Return the scenario that negates every weight of `ranking`, and adds no direction.

    The directions that the user stated are reversed, including "higher" for the rest.
    """
    directions: dict[Hashable, int] = dict(scenario.directions)
    if ranking.options.others == "higher":
        directions = dict.fromkeys(ranking.fitted.names, 1) | directions
        scenario = scenario.with_options({"others": None})
    reversed_directions: dict[Hashable, Direction] = {
        name: -1 if sign > 0 else 1 for name, sign in directions.items()
    }
    return confirm_orientation(scenario.with_directions(reversed_directions), ranking, -1)


def orient_reloaded_scenario(scenario: Scenario, previous: Ranking) -> Scenario:
    """Return `scenario`, whose baseline is new, with `best=` from the best end of `previous`.

    The new baseline may have rows that are better than any of `previous`, so those are scored too.
    """
    fitted, rows = previous.fitted, np.flatnonzero(scenario.row_mask)
    if not fitted.orientation:  # The stated directions determine the best end.
        fitted = replace(fitted, sweep_weights=fitted.weights)
    best = scenario.settings["best"]
    is_best, _ = match_best_labels(scenario.baseline.input_table.labels[rows], best)
    # The previous attributes may be missing or invalid in the new baseline.
    with suppress(InputError):
        best = OrientationReference(scenario, fitted, rows[is_best]).choose_labels(scenario) or best
    return scenario.with_options({"best": best})


@dataclass(frozen=True, eq=False)
class OrientationReference:
    """The `scenario` in which `best=` was set, its fit, and the baseline `rows` that it named.

    A what-if can remove those rows, edit them, or leave only better ones. The fit can score any
    row, so it finds others from the same end.
    """

    scenario: Scenario
    fitted: FittedParameters
    rows: IntArray

    @classmethod
    def from_ranking(cls, scenario: Scenario, ranking: Ranking) -> Self:
        """Return the reference for `ranking`, which is that of `scenario`."""
        rows = np.flatnonzero(scenario.row_mask)[find_best_rows(ranking.run)]
        return cls(scenario, ranking.fitted, rows)

    def orient_scenario(self, scenario: Scenario) -> Scenario:
        """Return `scenario` with a `best=` that names only its own rows, from the chosen end."""
        best = self.fitted.options.best
        if (scenario.filters, scenario.edits) != (self.scenario.filters, self.scenario.edits):
            best = self.choose_labels(scenario) or best
        return scenario.with_options({"best": best})

    def choose_labels(self, scenario: Scenario) -> tuple[Hashable, ...]:
        """Return labels of `scenario` from the chosen end, preferring those of `rows`."""
        rows = np.flatnonzero(scenario.row_mask)
        indices = choose_best_rows(
            self._compute_scores(scenario)[rows], np.flatnonzero(np.isin(rows, self.rows))
        )
        labels = scenario.baseline.input_table.labels[rows]
        return format_best_labels(labels, indices, self.fitted.options.best)

    def _compute_scores(self, scenario: Scenario) -> FloatArray:
        scores = self._baseline_scores.copy()
        if rows := sorted({edit.row for edit in scenario.edits}):
            edited_frame = apply_edits(scenario.baseline.frame, scenario.edits)
            # An invalid edit is reported when the scenario is ranked.
            with suppress(InputError):
                scores[rows] = self._score_frame(edited_frame.take(rows))
        return scores

    @cached_property
    def _baseline_scores(self) -> FloatArray:
        return self._score_frame(self.scenario.baseline.frame)

    def _score_frame(self, frame: object) -> FloatArray:
        table = load_new_rows(replace(self.fitted, label=()), frame, {})
        return score_reference_rows(self.fitted, table.matrix, self.fitted.oriented_sweep_weights)
