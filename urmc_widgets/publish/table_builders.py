"""The tables that `to_latex` and `to_markdown` export: the paper's, or those of an analysis."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.report import Report
from ..argument_validation import validate_choice, validate_integer
from ..engine.array_types import FloatArray
from ..engine.magnetism import CASES
from ..ranking.notes import IMPUTATION_DESCRIPTIONS
from ..ranking.ranking import Ranking
from ..ranking.reporting.tables import create_object_columns, create_weight_columns
from ..steps.descriptions import describe_flip
from ..steps.timeline import Timeline
from ..text.number_formatting import DASH, format_exact, format_fixed
from ..text.phrase_formatting import format_count, format_label
from ..text.table_builder import (
    RowSelection,
    ValueColumn,
    build_table,
    create_label_column,
    create_text_column,
    select_rows,
)
from ..text.table_model import DAGGER, TextTable

_DEFAULT_DIGITS = 2


def build_export_table(
    result: Ranking | Report,
    table: str | None,
    *,
    digits: int | None,
    top: int | None,
    bottom: int | None,
) -> TextTable:
    """Return the table named `table`, or the main one. `top` and `bottom` limit its rows."""
    if digits is not None:
        validate_integer("digits", digits, 0, 12)
    for name, count in (("top", top), ("bottom", bottom)):
        if count is not None:
            validate_integer(name, count, 1)
    options = _ExportOptions(
        _DEFAULT_DIGITS if digits is None else digits, digits is not None, top or 0, bottom or 0
    )
    if isinstance(result, Ranking):
        build = _BUILDERS[
            validate_choice("table", "ranking" if table is None else table, _BUILDERS)
        ]
        return build(result, options)
    tables = result.tables()
    table_data = tables[
        validate_choice("table", next(iter(tables)) if table is None else table, tables)
    ]
    return table_data.format_rows(options.select_rows(len(table_data)), options.digits)


@dataclass(frozen=True)
class _ExportOptions:
    digits: int
    should_round_data: bool
    top: int
    bottom: int

    def select_rows(self, row_count: int) -> RowSelection:
        return select_rows(row_count, self.top, self.bottom)

    def format_number(self, number: float) -> str:
        return format_fixed(number, self.digits)

    def get_data_formatter(self, values: FloatArray) -> Callable[[float], str]:
        """Return the formatter for an attribute's `values`. Whole numbers get no decimals."""
        has_fractions = (values % 1 > 0).any()
        return self.format_number if self.should_round_data and has_fractions else format_exact


def _build_data_table(ranking: Ranking, options: _ExportOptions) -> TextTable:
    selection = options.select_rows(len(ranking.labels))
    values, _ = ranking.rows(selection.indices)
    labels = create_label_column(ranking.labels[selection.indices], "Object")
    columns = [
        ValueColumn(name, column, options.get_data_formatter(column))
        for name, column in zip(_get_attribute_names(ranking), values.T, strict=True)
    ]
    notes = [f"{DASH} Missing."] if np.isnan(values).any() else []
    return build_table([labels, *columns], selection, notes=notes)


def _build_normalized_table(ranking: Ranking, options: _ExportOptions) -> TextTable:
    selection = options.select_rows(len(ranking.labels))
    values, normalized = ranking.rows(selection.indices)
    is_imputed = np.isnan(values) & ~np.isnan(normalized)
    labels = create_label_column(ranking.labels[selection.indices], "Object")
    columns = [
        ValueColumn(
            name, normalized[:, index], options.format_number, is_imputed=is_imputed[:, index]
        )
        for index, name in enumerate(_get_attribute_names(ranking))
    ]
    notes = []
    if is_imputed.any():
        notes.append(f"{DAGGER} Missing, and {IMPUTATION_DESCRIPTIONS[ranking.options.missing]}.")
    if np.isnan(normalized).any():
        notes.append(f"{DASH} Missing, in a row that is unranked.")
    return build_table([labels, *columns], selection, notes=notes)


def _build_correlations_table(ranking: Ranking, options: _ExportOptions) -> TextTable:
    names = _get_attribute_names(ranking)
    selection = options.select_rows(len(names))
    correlations = ranking.correlations.to_numpy()[selection.indices]
    labels = create_text_column("Attribute", [names[index] for index in selection.indices])
    columns = [
        ValueColumn(name, column, options.format_number)
        for name, column in zip(names, correlations.T, strict=True)
    ]
    notes = ["Spearman’s rank correlation."] if ranking.options.correlation == "spearman" else []
    return build_table([labels, *columns], selection, notes=notes)


def _build_weights_table(ranking: Ranking, options: _ExportOptions) -> TextTable:
    selection = options.select_rows(len(ranking.weights))
    attribute, _, weight, influence = create_weight_columns(
        ranking, options.digits, selection.indices
    )
    columns = [
        replace(attribute, header="Attribute"),
        # The paper prints no plus sign.
        replace(weight, header="Weight", formatter=options.format_number),
        replace(influence, header="Influence"),
    ]
    return build_table(columns, selection, notes=[ranking.rewards])


def _build_ranking_table(ranking: Ranking, options: _ExportOptions) -> TextTable:
    order = ranking.best_first
    unranked_count = len(order) - int(ranking.scores.count())
    # `bottom` counts from the last ranked object, so a limited table has no unranked ones.
    is_limited = bool(options.top or options.bottom)
    selection = options.select_rows(len(order) - unranked_count if is_limited else len(order))
    indices = order[selection.indices]
    rank, label, score = create_object_columns(ranking, indices, options.digits, "Object")
    is_imputed = np.isnan(ranking.rows(indices)[0]).any(axis=1) & ~np.isnan(rank.values)
    notes = [ranking.rewards]
    if is_imputed.any():
        notes.append(
            f"{DAGGER} A missing value was {IMPUTATION_DESCRIPTIONS[ranking.options.missing]}."
        )
    if unranked_count and is_limited:
        objects = format_count(unranked_count, "object")
        notes.append(f"Left out: {objects} with too many missing values to rank.")
    elif unranked_count:
        notes.append(f"{DASH} Too many missing values to rank.")
    columns = [
        label,
        replace(score, header="Score", is_imputed=is_imputed),
        replace(rank, header="Rank"),
    ]
    return build_table(columns, selection, notes=notes)


def _build_trace_table(ranking: Ranking, options: _ExportOptions) -> TextTable:
    trace, timeline = ranking.trace, Timeline(ranking)
    selection = options.select_rows(len(trace))
    steps, names = selection.indices, timeline.names
    columns = [
        ValueColumn("Step", steps + 1),
        ValueColumn("First", trace.pairs[steps, 0], names.__getitem__, is_text=True),
        ValueColumn("Second", trace.pairs[steps, 1], names.__getitem__, is_text=True),
        ValueColumn("r", trace.r[steps], options.format_number),
        ValueColumn("Case", trace.cases[steps], lambda index: CASES[index].letter, is_text=True),
    ]
    for phase, weights in (("before", trace.before[steps]), ("after", trace.after[steps])):
        for side, values in zip(("First", "Second"), weights.T, strict=True):
            columns.append(ValueColumn(f"{side} {phase}", values, options.format_number))
    flipped_names = [names[index] for index in timeline.flipped_poles]
    notes = [describe_flip(flipped_names, len(names))] if flipped_names else []
    return build_table(columns, selection, notes=notes)


_BUILDERS: dict[str, Callable[[Ranking, _ExportOptions], TextTable]] = {
    "data": _build_data_table,
    "normalized": _build_normalized_table,
    "correlations": _build_correlations_table,
    "weights": _build_weights_table,
    "ranking": _build_ranking_table,
    "trace": _build_trace_table,
}


def _get_attribute_names(ranking: Ranking) -> list[str]:
    return [format_label(name) for name in ranking.weights.index]
