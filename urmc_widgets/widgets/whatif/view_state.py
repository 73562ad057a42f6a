"""The state of the what-if controls. It names private columns, so it is never stored."""

import numpy as np

from ...text.phrase_formatting import format_label
from ..payloads.pagination import normalize_search_text, replace_nan_with_none
from ..rpc.protocol import ColumnRange, ColumnValues, EditedCells, Question, ScenarioState
from .filters import ExclusionFilter, RangeFilter, ValueFilter, to_string_column
from .history import History
from .option_labels import SETTING_NAMES
from .scenario import Scenario

# A value filter lists at most this many values. The others are found by searching.
MAX_LISTED_VALUES = 100


def build_scenario_state(history: History, question: Question | None) -> ScenarioState:
    """Return the payload of the current scenario and the pending `question`."""
    scenario, ranking = history.scenario, history.current.ranking
    baseline, changes = scenario.baseline, history.changes
    skipped, used_names = {**baseline.ranking.skipped, **ranking.skipped}, set(ranking.used.names)
    settings = {name: getattr(ranking.options, name) for name in SETTING_NAMES}
    next_index = history.current_index + 1
    return {
        "attributes": [
            {
                "name": format_label(name),
                "on": name not in scenario.disabled,
                "direction": scenario.directions.get(name, 0),
                "transform": scenario.transforms.get(name),
                "exclusion_reason": None if name in used_names else skipped.get(name),
            }
            for name in scenario.attribute_order
        ],
        "columns": [format_label(name) for name in baseline.headers],
        "settings": {**settings, "min_coverage": float(settings["min_coverage"])},
        "filters": [
            {
                "id": row_filter.id,
                "caption": row_filter.format_caption(),
                "column": None
                if isinstance(row_filter, ExclusionFilter)
                else format_label(row_filter.column),
            }
            for row_filter in scenario.filters
        ],
        "edits": len(scenario.edits),
        "rows": (len(history.current.baseline_rows), len(baseline.input_table.labels)),
        "changed": scenario != history.initial_scenario,
        "confirmed": ranking.fitted.is_oriented,
        "undo": changes[history.current_index].label,
        "redo": changes[next_index].label if next_index < len(changes) else "",
        "question": question,
    }


def build_filter_state(scenario: Scenario, column: str, search: str) -> ColumnRange | ColumnValues:
    """Return the available values or range of `column`, and its current filter's selection."""
    baseline = scenario.baseline
    name = baseline.resolve_column(column)
    cells = baseline.frame[name]
    filters = (
        row_filter for row_filter in scenario.filters if not isinstance(row_filter, ExclusionFilter)
    )
    current_filter = next((row_filter for row_filter in filters if row_filter.column == name), None)
    if baseline.has_range_filter(name):
        numbers = cells.astype(float)
        low, high = (
            (current_filter.low, current_filter.high)
            if isinstance(current_filter, RangeFilter)
            else (None, None)
        )
        return {
            "range": (_format_bound(numbers.min()), _format_bound(numbers.max())),
            "bounds": (_format_bound(low), _format_bound(high)),
            "missing_count": int(numbers.isna().sum()),
        }
    counts = to_string_column(cells).value_counts(sort=False)
    if query := normalize_search_text(search):
        counts = counts[
            np.array([query in normalize_search_text(text) for text in counts.index], dtype=bool)
        ]
    listed_counts = {
        str(text): int(count) for text, count in counts.nlargest(MAX_LISTED_VALUES).items()
    }
    values: list[tuple[str | None, int]] = [
        (text, listed_counts[text]) for text in sorted(listed_counts, key=normalize_search_text)
    ]
    if not search and cells.hasnans:
        values.append((None, int(cells.isna().sum())))
    return {
        "values": values,
        "omitted_count": len(counts) - len(listed_counts),
        "selected": list(current_filter.values) if isinstance(current_filter, ValueFilter) else [],
        "only": current_filter.is_inclusive if isinstance(current_filter, ValueFilter) else True,
    }


def build_edit_state(history: History, positions: list[int]) -> EditedCells:
    """Return the edited cells, and the constant attributes with their values at `positions`."""
    rows, ranking = history.current.baseline_rows, history.current.ranking
    table, used_names = ranking.chosen, set(ranking.used.names)
    valid_positions = np.array(
        [position for position in positions if position < len(rows)], dtype=np.intp
    )
    return {
        "cells": [
            (int(position), format_label(edit.column))
            for edit in history.scenario.edits
            if edit.column in table.names
            for position in np.flatnonzero(rows == edit.row)
        ],
        "constant_attributes": [
            {
                "name": format_label(name),
                "reason": ranking.skipped[name],
                "index": index,
                "values": replace_nan_with_none(
                    table.matrix.values[index][valid_positions].astype(float)
                ),
            }
            for index, name in enumerate(table.names)
            if name not in used_names
        ],
    }


def _format_bound(number: float | None) -> str:
    return "" if number is None or np.isnan(number) else f"{number:,.15g}"
