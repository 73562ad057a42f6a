"""A scenario, which is the state that what-ifs change, and its ranking."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...engine.array_types import BoolArray, IntArray
from ...errors import InputError
from ...ranking.best_labels import format_best_labels, select_top_rows
from ...ranking.options import OPTION_NAMES, Options
from ...ranking.ranking import Ranking, rank
from ...tables.frame_conversion import resolve_columns
from ...tables.options import normalize_column_names
from ...tables.parsing.column_format import attach_formats
from ...text.phrase_formatting import format_count, format_label, pluralize
from ..limits import create_displayable_ranking
from ..rpc.protocol import Direction
from .baseline import Baseline
from .edits import Edit, apply_edits
from .filters import ExclusionFilter, Filter
from .option_labels import SETTING_NAMES

_DIRECTION_BY_OPTION: dict[str, Direction] = {"higher_is_better": 1, "lower_is_better": -1}
# These options are already applied to `Baseline.frame`, so they are not applied to its copy.
_RESHAPING_OPTIONS = ("pivot", "transpose", "exclude")


@dataclass(frozen=True)
class Scenario:
    """Everything that a what-if can change.

    A disabled attribute keeps its index in `attribute_order`, its direction and its transform, for
    when it is enabled again. `settings` has the options that are not specific to an attribute.
    """

    baseline: Baseline
    attribute_order: tuple[Hashable, ...]
    disabled: frozenset[Hashable]
    directions: Mapping[Hashable, Direction]
    transforms: Mapping[Hashable, str]
    settings: Mapping[str, Any]
    filters: tuple[Filter, ...] = ()
    edits: tuple[Edit, ...] = ()

    @classmethod
    def from_baseline(cls, baseline: Baseline) -> Self:
        """Return the scenario that reproduces the ranking of `baseline`."""
        options = baseline.ranking.options
        attribute_order = baseline.input_table.names + baseline.unused_columns
        empty_scenario = cls(
            baseline, attribute_order, frozenset(baseline.unused_columns), {}, {}, {}
        )
        names = (*_DIRECTION_BY_OPTION, "transform", "best", *SETTING_NAMES)
        return empty_scenario.with_options({name: getattr(options, name) for name in names})

    @cached_property
    def attributes(self) -> tuple[Hashable, ...]:
        """The enabled attributes, in order."""
        return tuple(name for name in self.attribute_order if name not in self.disabled)

    @cached_property
    def rerank_options(self) -> dict[str, Any]:
        """The options of `rerank` that convert the baseline to this scenario."""
        baseline_options, attributes = self.baseline.ranking.options, self.attributes
        transforms = {
            name: transform for name, transform in self.transforms.items() if name in attributes
        }
        options = {
            **{
                option: tuple(name for name in attributes if self.directions.get(name) == sign)
                for option, sign in _DIRECTION_BY_OPTION.items()
            },
            "transform": transforms or None,
            **self.settings,
        }
        # Without `attributes`, `rank` would select the columns again, and directions affect that.
        has_removed_direction = any(
            name not in self.directions
            for name in self._resolve_columns("", baseline_options.directed)
        )
        if (
            attributes != self.baseline.input_table.names
            or has_removed_direction
            or options.keys() - OPTION_NAMES
        ):
            options |= {"attributes": attributes, **self.baseline.label_option}
        return {
            name: value
            for name, value in options.items()
            if value != getattr(baseline_options, name, None)
            # With `rows=`, `rerank` could replace an inherited `best=`.
            or (name == "best" and value and self.filters)
        }

    @property
    def edited_table_options(self) -> dict[str, Any]:
        """The options of `rank` for the filtered rows of an edited copy of the table."""
        baseline = self.baseline
        options = {
            **get_changed_options(baseline.ranking.options),
            **baseline.cell_options,
            **self.rerank_options,
        }
        # An edited column of ordered categories no longer carries its own levels.
        if any(baseline.frame[edit.column].dtype == "category" for edit in self.edits):
            ordinal_levels = {
                name: levels
                for name in self.attribute_order
                if (levels := baseline.get_levels(name))
            }
            edited_levels = {edit.column: edit.levels for edit in self.edits if edit.levels}
            options["ordinal"] = ordinal_levels | edited_levels
        # The copy's rows are numbered by position, so the rows that were kept need new numbers.
        source = baseline.input_table.source
        kept_numbers = {*source.keep_rows, *options.get("keep_rows", ())}
        if kept_numbers:
            positions = np.flatnonzero(source.row_numbers[self.row_mask].isin(kept_numbers)) + 1
            options["keep_rows"] = sorted({*positions.tolist(), *options.get("keep_rows", ())})
        # With edited values or fewer rows, `rank` might select other columns.
        options["attributes"] = self.attributes
        if len(baseline.headers) > len(baseline.input_table.names):
            options["label"] = baseline.input_table.label
        else:
            options |= baseline.label_option
        return {name: value for name, value in options.items() if name not in _RESHAPING_OPTIONS}

    @property
    def row_mask(self) -> BoolArray:
        """The mask of the rows that pass the filters, which read the unedited table."""
        mask = np.ones(len(self.baseline.input_table.labels), dtype=bool)
        for row_filter in self.filters:
            mask &= row_filter.compute_mask(self.baseline.frame)
        return mask

    def compute_ranking(self) -> tuple[Ranking, IntArray]:
        """Return the ranking, and the baseline row index of each of its objects."""
        baseline, rows = self.baseline, np.flatnonzero(self.row_mask)
        if self == self.from_baseline(baseline):
            return baseline.ranking, rows
        if len(self.attributes) < 2:
            raise InputError("A ranking needs at least 2 attributes, so keep 2 switched on.")
        if len(rows) < 3:
            raise InputError(f"That would leave {len(rows)} of the rows, and a ranking needs 3.")
        if self.edits:
            table = apply_edits(baseline.frame, self.edits)
            table = table.take(rows) if self.filters else table
            table.attrs = {"urmc_notes": baseline.input_table.source.notes}
            attach_formats(table, baseline.input_table.source.formats)
            ranking = rank(table, **self.edited_table_options)
        else:
            ranking = baseline.ranking.rerank(rows if self.filters else None, **self.rerank_options)
        return create_displayable_ranking(ranking), rows

    def describe_public_changes(self) -> list[str]:
        """Return sentences that count the excluded rows and edited values, without naming them."""
        row_mask, sentences = self.row_mask, []
        if excluded_count := int(np.count_nonzero(~row_mask)):
            verb = pluralize(excluded_count, "was", "were")
            sentences.append(f"{excluded_count:,} of the {len(row_mask):,} rows {verb} left out.")
        if edit_count := sum(
            bool(row_mask[edit.row]) and edit.column not in self.disabled for edit in self.edits
        ):
            verb = pluralize(edit_count, "was", "were")
            sentences.append(f"{format_count(edit_count, 'value')} {verb} changed by hand.")
        return sentences

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """Return this scenario with `options` of `rank` applied, such as those of a remedy."""
        scenario = self
        for name, value in options.items():
            if name in _DIRECTION_BY_OPTION:
                sign = _DIRECTION_BY_OPTION[name]
                previous_names = [
                    attribute
                    for attribute in self.attributes
                    if scenario.directions.get(attribute) == sign
                ]
                scenario = scenario.with_directions(dict.fromkeys(previous_names, 0))
                scenario = scenario.with_directions(
                    dict.fromkeys(self._resolve_columns(name, value), sign)
                )
            elif name == "attributes":
                scenario = scenario.with_attributes(self._resolve_columns(name, value))
            elif name == "exclude":
                scenario = scenario.exclude_rows(
                    np.flatnonzero(self.baseline.compute_exclusion_mask(value)).tolist()
                )
            elif name == "transform":
                disabled_transforms = {
                    attribute: transform
                    for attribute, transform in self.transforms.items()
                    if attribute in self.disabled
                }
                new_transforms = {
                    self._resolve_columns(name, [attribute])[0]: transform
                    for attribute, transform in (value or {}).items()
                }
                scenario = replace(scenario, transforms=disabled_transforms | new_transforms)
            else:
                setting = tuple(value) if name == "best" else value
                scenario = replace(scenario, settings={**scenario.settings, name: setting})
        return scenario

    def with_attributes(self, attributes: Sequence[Hashable]) -> Self:
        """Return this scenario with only `attributes` enabled, in that order."""
        disabled, enabled = frozenset(self.attribute_order).difference(attributes), iter(attributes)
        attribute_order = [
            name if name in disabled else next(enabled) for name in self.attribute_order
        ]
        return replace(self, attribute_order=(*attribute_order, *enabled), disabled=disabled)

    def exclude_rows(self, rows: Sequence[int]) -> Self:
        """Return this scenario with a filter for those of `rows` that are not yet excluded."""
        row_mask = self.row_mask
        rows = [row for row in dict.fromkeys(rows) if row_mask[row]]
        labels = tuple(map(format_label, self.baseline.input_table.labels[rows]))
        return (
            replace(self, filters=(*self.filters, ExclusionFilter(tuple(rows), labels)))
            if rows
            else self
        )

    def with_directions(self, directions: Mapping[Hashable, Direction]) -> Self:
        """Return this scenario with `directions` set. A direction of 0 removes the entry."""
        merged_directions = {**self.directions, **directions}
        return replace(
            self, directions={name: sign for name, sign in merged_directions.items() if sign}
        )

    def preserve_orientation(self, previous: Ranking) -> Self:
        """Return this scenario, setting `best=` if every directed attribute is disabled.

        Otherwise, disabling the attribute that the others followed would reverse the ranking.
        """
        if previous.options.others != "follow" or not previous.fitted.directions.any():
            return self
        if any(name in self.directions for name in self.attributes):
            return self
        indices = select_top_rows(previous.run.compute_scores(previous.fitted.weights))
        return self.with_options({"best": format_best_labels(previous.labels, indices)})

    def _resolve_columns(self, option: str, names: Any) -> list[Hashable]:
        return resolve_columns(normalize_column_names(option, names), self.baseline.headers, option)


def get_changed_options(options: Options, reference: Options | None = None) -> dict[str, Any]:
    """Return the `options` that differ from `reference`, or by default from the defaults."""
    reference = reference or Options()
    values = {name: getattr(options, name) for name in OPTION_NAMES}
    return {name: value for name, value in values.items() if value != getattr(reference, name)}
