"""Convert each change request to a `CommandResult`, without ranking it or updating the history."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...argument_validation import reject_unknown_options
from ...errors import InputError, format_option
from ...text.phrase_formatting import format_label, format_list
from ..rpc.protocol import Changes, Direction, ObjectId
from .baseline import STALE_REQUEST_MESSAGE
from .edits import add_edit, parse_number_input
from .filters import Filter, RangeFilter, ValueFilter
from .history import Change
from .option_labels import SETTING_NAMES, format_value_caption
from .orientation import confirm_orientation, flip_orientation
from .pending_questions import PendingQuestions
from .reloading import amend_change
from .scenario import Scenario
from .schema_commands import SchemaCommands

# A new change, or an offset by which to move the history's index.
type CommandResult = Change | int

_NO_CHANGE = 0
_DIRECTION_LABELS = {1: "Higher {} is better", -1: "Lower {} is better", 0: "No direction for {}"}
_FLIPPED_LABEL, _CONFIRMED_LABEL = "Turned round", "Best end confirmed"


@dataclass(frozen=True)
class Commands(SchemaCommands, Changes[CommandResult]):
    """The commands on `history`. `scenario_by_revision` has each displayed ranking's scenario."""

    scenario_by_revision: Mapping[int, Scenario]
    questions: PendingQuestions

    def set_attributes_enabled(self, attributes: list[str], on: bool) -> CommandResult:
        """Enable or disable `attributes`."""
        names, disabled = (
            [self._resolve_attribute(name) for name in attributes],
            self._scenario.disabled,
        )
        label = f"{format_list(attributes, max_items=3)} switched {'on' if on else 'off'}"
        scenario = replace(
            self._scenario, disabled=disabled.difference(names) if on else disabled.union(names)
        )
        return Change(scenario.preserve_orientation(self.history.current.ranking), label)

    def move_attribute(self, attribute: str, before: str | None) -> CommandResult:
        """Move `attribute` to just before `before`, or to the end if that is None."""
        if before == attribute:
            return _NO_CHANGE
        name = self._resolve_attribute(attribute)
        attribute_order = [other for other in self._scenario.attribute_order if other != name]
        index = (
            len(attribute_order)
            if before is None
            else attribute_order.index(self._resolve_attribute(before))
        )
        attribute_order.insert(index, name)
        return self._create_change(
            f"{attribute} moved to place {index + 1}", attribute_order=tuple(attribute_order)
        )

    def set_direction(self, attribute: str, direction: Direction) -> CommandResult:
        """Set `direction`: higher is better (1), lower is better (-1), or unspecified (0)."""
        scenario = self._scenario.with_directions({self._resolve_attribute(attribute): direction})
        return Change(scenario, _DIRECTION_LABELS[direction].format(attribute))

    def flip_ranking(self, revision: int) -> CommandResult:
        """Negate every weight, unless the last change already flipped `revision`."""
        if self.history.is_last_change(_FLIPPED_LABEL, self._get_revision_scenario(revision)):
            return _NO_CHANGE
        return Change(
            flip_orientation(self._scenario, self.history.current.ranking), _FLIPPED_LABEL
        )

    def confirm_orientation(self, revision: int) -> CommandResult:
        """Set `best=` to the top rows, if `revision` is current."""
        revision_scenario = self._get_revision_scenario(revision)
        if self.history.is_last_change(_CONFIRMED_LABEL, revision_scenario):
            return _NO_CHANGE
        if revision_scenario != self._scenario:
            raise InputError(STALE_REQUEST_MESSAGE)
        return Change(
            confirm_orientation(revision_scenario, self.history.current.ranking), _CONFIRMED_LABEL
        )

    def set_transform(self, attribute: str, transform: str | None) -> CommandResult:
        """Set the transform of `attribute`, or remove it if `transform` is None."""
        transforms = {**self._scenario.transforms, self._resolve_attribute(attribute): transform}
        active_transforms = {
            name: transform_name for name, transform_name in transforms.items() if transform_name
        }
        return self._create_change(
            f"{attribute}: {format_value_caption('transform', transform)}",
            transforms=active_transforms,
        )

    def set_option(self, option: str, value: str | None) -> CommandResult:
        """Set one of the options in `SETTING_NAMES`."""
        reject_unknown_options([option], SETTING_NAMES)
        return self._create_setting_change(option, value)

    def set_min_coverage(self, percent: str) -> CommandResult:
        """Set the percentage of its values that a row needs in order to be ranked."""
        number = parse_number_input(percent)
        if number is None or not 0 <= number <= 100:
            raise InputError(
                f"The coverage must be a percentage from 0 to 100, not {percent!r:.60}."
            )
        return self._create_setting_change("min_coverage", round(number / 100, 12))

    def filter_range(self, column: str, low: str, high: str) -> CommandResult:
        """Keep the rows with `column` from `low` to `high`. A blank bound is unbounded."""
        name = self._scenario.baseline.resolve_column(column)
        return self._create_filter_change(
            RangeFilter(name, parse_number_input(low), parse_number_input(high))
        )

    def filter_values(self, column: str, values: list[str | None], only: bool) -> CommandResult:
        """Keep the rows with one of `values` if `only` is true, or else the other rows."""
        return self._create_filter_change(
            ValueFilter(self._scenario.baseline.resolve_column(column), tuple(values), only)
        )

    def exclude_objects(self, objects: list[ObjectId]) -> CommandResult:
        """Exclude those of `objects` that are not already excluded."""
        scenario = self._scenario.exclude_rows(
            [self._resolve_baseline_row(object_id) for object_id in objects]
        )
        return (
            _NO_CHANGE
            if scenario is self._scenario
            else Change(scenario, scenario.filters[-1].format_caption())
        )

    def remove_filter(self, id: str) -> CommandResult:
        """Remove the filter `id`, if it exists."""
        filters = {row_filter.id: row_filter for row_filter in self._scenario.filters}
        if (removed_filter := filters.pop(id, None)) is None:
            return _NO_CHANGE
        return self._create_change(
            f"Removed: {removed_filter.format_caption()}", filters=tuple(filters.values())
        )

    def edit_cells(self, object: ObjectId, cells: dict[str, str]) -> CommandResult:
        """Set cells of `object`. `cells` maps attribute names to the entered text."""
        row, edits = self._resolve_baseline_row(object), self._scenario.edits
        label = format_label(self._scenario.baseline.input_table.labels[row])
        table, object_indices = (
            self.history.current.ranking.chosen,
            self.history.current.find_indices([row]),
        )
        for attribute, text in cells.items():
            name = self._resolve_attribute(attribute)
            if name not in table.names or not object_indices:
                raise InputError(f"{attribute} of {label} has left the table, and was not changed.")
            current_value = table.matrix.values[table.names.index(name)][object_indices[0]]
            edits = add_edit(edits, row, name, text, float(current_value), table.levels.get(name))
        entered_values = format_list([text.strip() or "a gap" for text in cells.values()])
        return self._create_change(
            f"{format_list(list(cells))} of {label} set to {entered_values}", edits=edits
        )

    def restore_cells(self) -> CommandResult:
        """Revert every cell edit, and keep the other changes."""
        return self._create_change("Edited cells restored", edits=())

    def reset(self) -> CommandResult:
        """Restore the initial scenario, as a change that can be undone."""
        return Change(self.history.initial_scenario, "Reset")

    def undo(self) -> CommandResult:
        return -1

    def redo(self) -> CommandResult:
        return 1

    def apply_remedy(self, id: str) -> CommandResult:
        """Apply remedy `id` to the change that raised its question, or to a finding's scenario."""
        amendment = self.questions.use_remedy(id)
        return _NO_CHANGE if amendment is None else amend_change(*amendment)

    def dismiss_question(self) -> CommandResult:
        """Change nothing. Every command, including this one, closes the pending question."""
        return _NO_CHANGE

    @property
    def _scenario(self) -> Scenario:
        return self.history.scenario

    def _create_change(self, label: str, **fields: Any) -> Change:
        return Change(replace(self._scenario, **fields), label)

    def _create_setting_change(self, name: str, value: Any) -> Change:
        return self._create_change(
            format_option(name, value).strip("“”"),
            settings={**self._scenario.settings, name: value},
        )

    def _create_filter_change(self, new_filter: Filter) -> Change:
        """Add `new_filter`, replacing any filter on the same column."""
        filters = {
            row_filter.id: row_filter for row_filter in (*self._scenario.filters, new_filter)
        }
        return self._create_change(new_filter.format_caption(), filters=tuple(filters.values()))

    def _resolve_attribute(self, text: str) -> Hashable:
        name = self._scenario.baseline.resolve_column(text)
        if name not in self._scenario.attribute_order:
            raise InputError(STALE_REQUEST_MESSAGE)
        return name

    def _get_revision_scenario(self, revision: int) -> Scenario:
        if revision not in self.scenario_by_revision:
            raise InputError(STALE_REQUEST_MESSAGE)
        return self.scenario_by_revision[revision]

    def _resolve_baseline_row(self, object_id: ObjectId) -> int:
        """Return the baseline row index of `object_id`."""
        revision_scenario = self._get_revision_scenario(object_id["revision"])
        rows = (
            self.history.current.baseline_rows
            if revision_scenario is self._scenario
            else np.flatnonzero(revision_scenario.row_mask)
        )
        if not 0 <= object_id["position"] < len(rows):
            raise InputError(STALE_REQUEST_MESSAGE)
        row = int(rows[object_id["position"]])
        if not (matches := self.history.current.convert_rows([row], revision_scenario.baseline)):
            raise InputError(STALE_REQUEST_MESSAGE)
        return matches[0]
