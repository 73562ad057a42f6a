"""Read the input again with other options, and transfer the what-ifs to the new baseline."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.array_types import IntArray
from ...errors import InputError, Remedy
from ...ranking.best_labels import carry_best_labels
from ...ranking.options import OPTION_NAMES, Options
from ...ranking.reranking import iter_exclude_remedies
from ...tables.options import READ_OPTIONS
from ...text.phrase_formatting import format_label
from .baseline import Baseline
from .best_guess import TABLE_SHAPE_OPTIONS, rank_best_guess
from .filters import ExclusionFilter, Filter
from .history import Change, Reload, ScenarioResult
from .inference import Inference
from .option_labels import SETTING_NAMES
from .scenario import Scenario

# A scenario cannot hold these options, because they change the baseline's rows or labels.
_RELOADING_OPTIONS = frozenset(
    {"label", "pivot", "transpose", "header", "sheet", "skip_rows", "keep_rows"}
)
_MAX_STORED_LABELS = 100


def create_reload(
    scenario: Scenario, options: Mapping[str, Any], *, can_infer: bool = False
) -> Reload:
    """Return the reload that changes `options`, and keeps the other read options of `scenario`."""
    baseline = scenario.baseline
    current_options = {
        **{name: getattr(baseline.ranking.options, name) for name in TABLE_SHAPE_OPTIONS},
        **baseline.read_options,
        **{
            name: value
            for name, value in scenario.settings.items()
            if name in (*READ_OPTIONS, *TABLE_SHAPE_OPTIONS)
        },
    }
    return Reload({**current_options, **options}, can_infer)


def amend_change(change: Change, remedy: Remedy) -> Change:
    """Return `change` with the options of `remedy` applied."""
    label = ": ".join(filter(None, [change.label, remedy.words]))
    if reload := change.reload:
        return Change(change.scenario, label, replace(reload, options={**reload.options, **remedy}))
    if remedy.keys() & _RELOADING_OPTIONS:
        return Change(change.scenario, label, create_reload(change.scenario, remedy))
    return Change(change.scenario.with_options(remedy), label)


def apply_reload(change: Change, current: ScenarioResult) -> Change:
    """Return `change` on the baseline that its reload gives. `current` sets the orientation."""
    if change.reload is None:
        return change
    previous, reload = change.scenario, change.reload
    baseline = _read_baseline(previous, reload)
    excluded_indices = _find_excluded_indices(previous.baseline, baseline, reload)
    table, options = baseline.input_table, baseline.ranking.options
    if remedy := next(iter_exclude_remedies(table, options, excluded_indices), None):
        baseline = _read_baseline(previous, replace(reload, options={**reload.options, **remedy}))
    rows = baseline.find_rows(previous.baseline)
    baseline = replace(baseline, inference=_merge_inference(previous, baseline, reload, rows))
    scenario = _transfer_scenario(previous, baseline, rows)
    if not remedy:
        scenario = scenario.exclude_rows(excluded_indices.tolist())
    if reload.can_infer:
        disabled = scenario.disabled.difference(previous.attributes) | previous.disabled
        scenario = replace(scenario, disabled=disabled.intersection(scenario.attribute_order))
    if current.ranking.options.best or scenario.preserve_orientation(current.ranking) != scenario:
        scenario = scenario.with_options({"best": _choose_best_labels(scenario, current)})
    settings = {name: value for name, value in reload.options.items() if name in SETTING_NAMES}
    return Change(scenario.with_options(settings), change.label)


def _choose_best_labels(scenario: Scenario, current: ScenarioResult) -> tuple[Hashable, ...]:
    """Return labels of `scenario` from the best end of `current`, or () if they share no row."""
    rows = scenario.baseline.find_rows(current.baseline)[current.baseline_rows]
    indices = np.flatnonzero((rows >= 0) & scenario.row_mask[rows])
    labels = scenario.baseline.input_table.labels[rows[indices]]
    return carry_best_labels(current.ranking.run, labels, indices)


def _find_excluded_indices(previous: Baseline, baseline: Baseline, reload: Reload) -> IntArray:
    """Return the rows of `baseline` that `exclude=` removed from `previous`, unless restored."""
    source, old_source = baseline.input_table.source, previous.input_table.source
    if not previous.ranking.options.exclude or not baseline.has_same_row_numbers(previous):
        return np.empty(0, dtype=np.intp)
    restored_numbers = {*reload.options.get("keep_rows", ())}.difference(old_source.keep_rows)
    numbers = {*old_source.excluded_rows[-1].numbers} - restored_numbers
    return np.flatnonzero(source.row_numbers.isin(numbers))


def _read_baseline(scenario: Scenario, reload: Reload) -> Baseline:
    """Rank the input with the roles of `scenario`, apart from those that `reload` infers."""
    previous, label = scenario.baseline, scenario.baseline.input_table.label
    # An input that is a Ranking would keep each option that is not passed.
    options = {name: getattr(Options(), name) for name in OPTION_NAMES}
    options |= {name: scenario.settings[name] for name in SETTING_NAMES}
    accepted_rows = previous.input_table.source.row_numbers if reload.layout_index is None else ()

    def read(answers: dict[str, Any]) -> Baseline:
        if isinstance(answers.get("label"), tuple) and len(answers["label"]) == 1:
            (answers["label"],) = answers["label"]
        return rank_best_guess(previous.snapshot, options, answers, accepted_rows).baseline

    if not reload.can_infer:
        return read({"attributes": scenario.attributes, "label": label, **reload.options})
    with suppress(InputError):
        return read({"label": label or None, **reload.options})
    # The columns may have new names, so omit the current options that refer to them.
    current_options = create_reload(scenario, {}).options if reload.layout_index is None else {}
    return read(
        {
            name: value
            for name, value in reload.options.items()
            if value != current_options.get(name, ...)
            or not (name == "text" or isinstance(value, Mapping))
        }
    )


def _merge_inference(
    scenario: Scenario, baseline: Baseline, reload: Reload, rows: IntArray
) -> Inference:
    """Return the inference of `baseline`, completed with that of the baseline that it replaces."""
    previous = scenario.baseline
    old, new = previous.inference, baseline.inference
    layout = old.layout
    changed_names = {
        name
        for name in READ_OPTIONS
        if baseline.read_options.get(name) != previous.read_options.get(name)
    }
    if layout and (
        reload.layout_index is not None or changed_names & {*layout.question.remedies[0]}
    ):
        layout = replace(layout, remedy_index=reload.layout_index)
    removed_numbers = previous.input_table.source.row_numbers[rows < 0][:_MAX_STORED_LABELS]
    listed_numbers = {*removed_numbers.tolist(), *old.uncertain_rows, *old.row_labels}
    columns = {column.name: column for column in previous.inferred_columns}
    inference = replace(new, columns=new.columns if reload.can_infer else columns, layout=layout)
    if not baseline.has_same_row_numbers(previous):
        return inference
    return replace(
        inference,
        uncertain_rows={**old.uncertain_rows, **new.uncertain_rows},
        row_labels={number: previous.find_row_label(number) for number in listed_numbers},
    )


def _transfer_scenario(previous: Scenario, baseline: Baseline, rows: IntArray) -> Scenario:
    """Return the scenario of `baseline` with the what-ifs whose rows and columns still exist.

    `rows` has the new index of each row of the previous baseline, or -1.
    """
    scenario = Scenario.from_baseline(baseline)
    names = set(scenario.attribute_order)
    surviving_names = [name for name in previous.attribute_order if name in names]
    order = list(dict.fromkeys([*surviving_names, *scenario.attribute_order]))
    return replace(
        scenario,
        attribute_order=tuple(order),
        directions={name: sign for name, sign in previous.directions.items() if name in names},
        transforms={name: value for name, value in previous.transforms.items() if name in names},
        settings={**scenario.settings, **{name: previous.settings[name] for name in SETTING_NAMES}},
        filters=tuple(_iter_transferred_filters(previous, baseline, rows)),
        edits=tuple(
            replace(edit, row=int(rows[edit.row]))
            for edit in previous.edits
            if rows[edit.row] >= 0 and edit.column in names
        ),
    ).with_attributes(baseline.input_table.names)


def _iter_transferred_filters(
    previous: Scenario, baseline: Baseline, rows: IntArray
) -> Iterator[Filter]:
    for row_filter in previous.filters:
        if isinstance(row_filter, ExclusionFilter):
            if indices := [int(rows[row]) for row in row_filter.rows if rows[row] >= 0]:
                labels = map(format_label, baseline.input_table.labels[indices])
                yield ExclusionFilter(tuple(indices), tuple(labels))
        elif (name := row_filter.column) in baseline.headers:
            if baseline.has_range_filter(name) != previous.baseline.has_range_filter(name):
                raise InputError(
                    f"{format_label(name)} would be read as another type of value. Remove its"
                    " filter first."
                )
            yield row_filter
