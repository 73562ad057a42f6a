"""Convert each request of the schema editor to a change, without ranking it."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...argument_validation import validate_choice
from ...engine.array_types import BoolArray
from ...errors import InputError
from ...ranking.reranking import match_labels
from ...tables.columns.label_selection import build_labels
from ...tables.rows.exclusion import RowReason
from ...text.phrase_formatting import format_list
from ..rpc.protocol import Role
from .baseline import STALE_REQUEST_MESSAGE, Baseline
from .history import Change, History, Reload
from .reloading import create_reload

_ROLES = ("label", "attribute", "time", "ignored")
_HEADER_REASONS = (RowReason.SUBHEADER, RowReason.DIRECTIONS)
_AGGREGATE_REASONS = (RowReason.SUM, RowReason.STATISTIC, RowReason.GROUP)


@dataclass(frozen=True)
class SchemaCommands:
    """The schema editor's commands on `history`. A repeated one returns the current scenario."""

    history: History

    def confirm_schema(self) -> Change:
        """Change nothing. The session then stops withholding the best guess."""
        return Change(self.history.scenario, "")

    def set_role(self, column: str, role: Role) -> Change:
        """Give `column` the `role`. A label that identifies every row replaces the current one."""
        validate_choice("role", role, _ROLES)
        scenario, table = self.history.scenario, self._baseline.input_table
        name, caption = self._baseline.resolve_column(column), f"{column}: {role}"
        label = self._compute_label(name, role)
        if label == table.label and (name in scenario.attribute_order or role != "attribute"):
            is_disabled = name in scenario.attribute_order and role != "attribute"
            disabled = scenario.disabled | {name} if is_disabled else scenario.disabled - {name}
            edited = replace(scenario, disabled=disabled)
            return Change(edited.preserve_orientation(self.history.current.ranking), caption)
        attributes = [other for other in scenario.attributes if other != name]
        if role == "attribute":
            later_names = self._baseline.headers[self._baseline.headers.index(name) :]
            later_indices = (
                index for index, other in enumerate(attributes) if other in later_names
            )
            attributes.insert(next(later_indices, len(attributes)), name)
        options: dict[str, Any] = {"label": label, "attributes": attributes}
        if role == "attribute" and table.source.text_columns:
            options["text"] = [other for other in table.source.text_columns if other != str(name)]
        return self._create_reload(caption, **options)

    def set_header(self, rows: str) -> Change:
        """Read the file with the header in `rows`, a list of numbers. Blank is no header."""
        is_blank = rows.strip().casefold() in ("", "none")
        parts = [] if is_blank else re.split(r"[\s,;]+", rows.strip(" ,;"))
        numbers = sorted({_parse_row_number(part) for part in parts})
        if tuple(numbers) == self._baseline.source.header_rows:
            return self.confirm_schema()
        caption = f"Header: row {format_list(numbers)}" if numbers else "No header"
        header = numbers[0] if len(numbers) == 1 else numbers or False
        skip_rows = [row for row in self._baseline.source.skip_rows if row not in numbers]
        return self._create_reload(caption, can_infer=True, header=header, skip_rows=skip_rows)

    def set_row_range(self, first: str, last: str) -> Change:
        """Read only the rows from `first` to `last`. Without a bound, the reader finds that end."""
        source, (old_first, old_last) = self._baseline.source, self._baseline.row_range
        start = max(source.header_rows, default=0) + 1
        end = max([old_last, *self._find_excluded_rows(tuple(RowReason))])
        bounds = [_parse_row_number(text) if text.strip() else None for text in (first, last)]
        new_first, new_last = bounds[0] or start, bounds[1] or end
        if not start <= new_first <= new_last <= end:
            raise InputError(
                f"The rows under the header are {start:,} to {end:,}. Give a first and a last row"
                f" among them, in that order, not {new_first:,} and {new_last:,}."
            )
        skip_rows = {
            *(row for row in source.skip_rows if row < start or old_first < row < old_last),
            *range(start, new_first),
            *range(new_last + 1, end + 1),
        } - self._find_excluded_rows(_HEADER_REASONS)
        # The rows that a bound adds are kept, even if they look like totals.
        added_rows = {
            row
            for row in {*self._find_excluded_rows(_AGGREGATE_REASONS), *filter(None, bounds)}
            if (bounds[0] or old_first) <= row < old_first or old_last < row <= (bounds[1] or 0)
        }
        keep_rows = {*source.keep_rows, *added_rows} - skip_rows
        is_unchanged = (skip_rows, keep_rows) == ({*source.skip_rows}, {*source.keep_rows})
        if is_unchanged or bounds == [old_first, old_last]:
            return self.confirm_schema()
        caption = f"Rows {new_first:,} to {new_last:,}"
        return self._create_reload(
            caption, skip_rows=sorted(skip_rows), keep_rows=sorted(keep_rows)
        )

    def set_row_kept(self, number: int, kept: bool) -> Change:
        """Read the table again with or without the row `number`."""
        source, table = self._baseline.source, self._baseline.input_table
        is_excluded = any(number in rows.numbers for rows in table.source.excluded_rows)
        if is_excluded != kept:
            return self.confirm_schema()
        if not kept and table.source.original:
            return self._exclude_rows(table.source.row_numbers == number)
        skip_rows, keep_rows = {*source.skip_rows} - {number}, {*source.keep_rows} - {number}
        (keep_rows if kept else skip_rows).add(number)
        return self._create_reload(
            f"Row {number:,} {'ranked' if kept else 'left out'}",
            skip_rows=sorted(skip_rows),
            keep_rows=sorted(keep_rows),
        )

    def exclude_row(self, text: str) -> Change:
        """Exclude the rows whose label is `text`, or else the row with that number."""
        table, text = self._baseline.input_table, text.strip()
        is_match, _ = match_labels(table.labels, [text])
        if not is_match.any() and text.isdecimal() and table.source.original is None:
            is_match = table.source.row_numbers == _parse_row_number(text)
        if not is_match.any():
            raise InputError(f"No row of the ranking has the name or number {text!r:.60}.")
        return self._exclude_rows(is_match)

    def select_layout(self, index: int) -> Change:
        """Read the table with remedy `index` of its layout question."""
        layout = self._baseline.inference.layout
        if layout is None or not 0 <= index < len(layout.question.remedies):
            raise InputError(STALE_REQUEST_MESSAGE)
        if index == layout.remedy_index:
            return self.confirm_schema()
        remedy = layout.question.remedies[index]
        reload = Reload({**layout.read_options, **remedy}, can_infer=True, layout_index=index)
        return Change(self.history.scenario, remedy.words, reload)

    @property
    def _baseline(self) -> Baseline:
        return self.history.scenario.baseline

    def _create_reload(self, caption: str, /, can_infer: bool = False, **options: Any) -> Change:
        scenario = self.history.scenario
        return Change(scenario, caption, create_reload(scenario, options, can_infer=can_infer))

    def _exclude_rows(self, mask: BoolArray) -> Change:
        scenario = self.history.scenario.exclude_rows(np.flatnonzero(mask).tolist())
        return Change(scenario, scenario.filters[-1].format_caption() if scenario.filters else "")

    def _find_excluded_rows(self, reasons: tuple[RowReason, ...]) -> set[int]:
        groups = (rows for rows in self._baseline.source.excluded_rows if rows.reason in reasons)
        return {number for rows in groups for number in rows.numbers}

    def _compute_label(self, name: Hashable, role: Role) -> tuple[Hashable, ...]:
        table = self._baseline.input_table
        other_names = tuple(other for other in table.label if other != name)
        if role in ("attribute", "ignored"):
            return other_names
        if role == "time":
            return (*other_names, name)
        is_time = table.has_time_label and name == table.label[-1]
        if name in table.label and not is_time:
            return table.label
        if build_labels(self._baseline.frame, (name,)).is_unique:
            return (name,)
        index = 0 if is_time else len(other_names) - table.has_time_label
        return (*other_names[:index], name, *other_names[index:])


def _parse_row_number(text: str) -> int:
    digits = text.strip().replace(",", "")
    if not digits.isdecimal() or len(digits) > 12 or int(digits) < 1:
        raise InputError(f"{text.strip()!r:.60} is not a row's number. The first row is 1.")
    return int(digits)
