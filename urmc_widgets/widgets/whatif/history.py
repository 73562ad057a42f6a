"""The history of what-ifs, with undo and redo."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ...engine.array_types import IntArray
from ...ranking.diagnostics.orientation_question import suppress_orientation_question
from ...ranking.ranking import Ranking
from .baseline import Baseline
from .orientation import OrientationReference, orient_reloaded_scenario
from .scenario import Scenario


@dataclass(frozen=True)
class Reload:
    """A request to read the input again with `options`, which include every read option.

    If `can_infer` is true, the roles are inferred again when the current ones do not apply.
    `layout_index` is the remedy of the layout question that it selects.
    """

    options: Mapping[str, Any]
    can_infer: bool = False
    layout_index: int | None = None


@dataclass(frozen=True)
class Change:
    """A scenario, and the label of the change that produced it.

    `reload` is still to be applied to the scenario, and is None in a history.
    `orientation` is set once a later change inherits `best=`, to identify the chosen end.
    """

    scenario: Scenario
    label: str
    reload: Reload | None = None
    orientation: OrientationReference | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class ScenarioResult:
    """A ranking, and the index in `baseline` of each of its objects."""

    ranking: Ranking
    baseline_rows: IntArray
    baseline: Baseline

    @classmethod
    @suppress_orientation_question()
    def from_scenario(cls, scenario: Scenario) -> Self:
        """Rank `scenario`."""
        return cls(*scenario.compute_ranking(), scenario.baseline)

    def convert_rows(self, rows: list[int], baseline: Baseline) -> list[int]:
        """Convert `rows` of `baseline` to rows of this result's baseline, omitting absent ones."""
        if baseline is self.baseline:
            return rows
        return [row for row in self.baseline.find_rows(baseline)[rows].tolist() if row >= 0]

    def find_indices(self, rows: list[int]) -> list[int]:
        """Convert the baseline `rows` to indices in this ranking, omitting filtered rows."""
        max_index = len(self.baseline_rows) - 1
        indices = np.searchsorted(self.baseline_rows, rows).clip(max=max_index).tolist()
        return [
            index
            for index, row in zip(indices, rows, strict=True)
            if self.baseline_rows[index] == row
        ]


@dataclass(frozen=True, eq=False)
class History:
    """An immutable list of changes and the current index. A rejected change leaves it intact.

    Only the baseline, current and previous rankings are kept. Others are computed again.
    """

    changes: tuple[Change, ...]
    current_index: int
    baseline: ScenarioResult
    current: ScenarioResult
    previous: ScenarioResult

    @classmethod
    def from_baseline(cls, baseline: Baseline, settings: Mapping[str, Any]) -> Self:
        """Return the history before any what-if. `settings` apply from the next ranking on."""
        scenario = Scenario.from_baseline(baseline)
        result = ScenarioResult.from_scenario(scenario)
        scenario = scenario.with_options(settings)
        return cls((Change(scenario, ""),), 0, result, result, result)

    @property
    def scenario(self) -> Scenario:
        """The current scenario."""
        return self.changes[self.current_index].scenario

    @property
    def initial_scenario(self) -> Scenario:
        """The scenario of the baseline."""
        return self.changes[0].scenario

    def is_last_change(self, label: str, scenario: Scenario) -> bool:
        """Return whether the last change has `label` and was applied to `scenario`."""
        return (
            self.changes[self.current_index].label == label
            and self.changes[self.current_index - 1].scenario is scenario
        )

    def push_change(self, change: Change) -> Self:
        """Return the history with `change` appended, discarding the undone changes."""
        change = self._inherit_orientation(change)
        if change.scenario == self.scenario:
            return self
        changes = (*self.changes[: self.current_index + 1], change)
        return replace(self, changes=changes).move_index(1)

    def _inherit_orientation(self, change: Change) -> Change:
        """Return `change` with the current best end, unless it sets `best=` itself or resets."""
        best = change.scenario.settings["best"]
        if not best or change.scenario == self.initial_scenario:
            return change
        if change.scenario.baseline is not self.scenario.baseline:
            scenario = orient_reloaded_scenario(change.scenario, self.current.ranking)
            return replace(change, scenario=scenario)
        if best != self.scenario.settings["best"]:
            return change
        orientation = self.changes[self.current_index].orientation
        orientation = orientation or OrientationReference.from_ranking(
            self.scenario, self.current.ranking
        )
        scenario = orientation.orient_scenario(change.scenario)
        return replace(change, scenario=scenario, orientation=orientation)

    def recompute_current(self) -> Self:
        """Return the history with the current scenario ranked again."""
        return replace(self, current=ScenarioResult.from_scenario(self.scenario))

    def move_index(self, offset: int) -> Self:
        """Return the history with its index moved by `offset`, or self if that is out of range."""
        index = self.current_index + offset
        if not offset or not 0 <= index < len(self.changes):
            return self
        return replace(
            self,
            current_index=index,
            current=ScenarioResult.from_scenario(self.changes[index].scenario),
            previous=self.current,
        )
