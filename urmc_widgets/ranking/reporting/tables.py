"""The summary tables that every display of a ranking or a model shows."""

from dataclasses import replace
from functools import partial
from math import copysign
from typing import NamedTuple

import numpy as np

from ...engine.array_types import FloatArray, IntArray
from ...text.number_formatting import format_fixed, format_percent, format_signed
from ...text.phrase_formatting import format_count
from ...text.result_repr import ResultDisplay
from ...text.state_pruner import attach_state_pruner
from ...text.table_builder import (
    ValueColumn,
    build_table,
    create_label_column,
    create_text_column,
    select_rows,
)
from ...text.table_model import TextTable
lazy from ..base import BaseResult
lazy from ..ranking import Ranking

# With more objects than this, only the top and bottom rows are displayed.
MAX_DISPLAYED_ROWS = 15
TOP_ROW_COUNT, BOTTOM_ROW_COUNT = 10, 3
MAX_NAME_LENGTH = 40


class ObjectColumns(NamedTuple):
    """The columns of the table of objects."""

    rank: ValueColumn
    label: ValueColumn
    score: ValueColumn


class WeightColumns(NamedTuple):
    """The columns of the table of weights."""

    attribute: ValueColumn
    rewards: ValueColumn
    weight: ValueColumn
    influence: ValueColumn


def render_ranking_text(ranking: Ranking) -> str:
    """Return the ranking as plain text."""
    return _build_ranking_display(ranking).to_text()


def render_model_text(model: BaseResult) -> str:
    """Return the model as plain text."""
    return _build_display(model, format_model_title(model)).to_text()


def render_ranking_html(ranking: Ranking) -> str:
    """Return the ranking as HTML."""
    return attach_state_pruner(_build_ranking_display(ranking).to_html())


def render_model_html(model: BaseResult) -> str:
    """Return the model as HTML."""
    return attach_state_pruner(_build_display(model, format_model_title(model)).to_html())


def format_ranking_title(ranking: Ranking) -> str:
    """Return a title with the numbers of objects and attributes."""
    object_count, attribute_count = len(ranking.labels), len(ranking.weights)
    objects_text = format_count(object_count, "object")
    return f"URMC ranking of {objects_text} by {attribute_count:,} attributes"


def format_model_title(model: BaseResult) -> str:
    """Return a title with the number of attributes."""
    return f"URMC weights of {len(model.weights):,} attributes"


def create_object_columns(
    ranking: Ranking, indices: IntArray, digits: int | None = None, label_header: str = "object"
) -> ObjectColumns:
    """Return the columns for the objects at `indices`. `label_header` is for unnamed labels.

    If `digits` is None, thousands are grouped and there are enough decimals to distinguish the
    scores that differ. Otherwise the numbers are machine-readable.
    """
    ranks = ranking.ranks.array[indices].to_numpy(float, na_value=np.nan)
    scores = ranking.scores.to_numpy()[indices].astype(np.float64)
    is_grouped = digits is None
    digits = _choose_decimal_count(ranks, scores) if digits is None else digits
    return ObjectColumns(
        ValueColumn("rank", ranks, lambda rank: format_fixed(rank, 0, is_grouped)),
        create_label_column(ranking.labels[indices], label_header),
        ValueColumn("score", scores, lambda score: format_fixed(score, digits, is_grouped)),
    )


def create_weight_columns(
    result: BaseResult, digits: int, indices: IntArray | None = None
) -> WeightColumns:
    """Return the columns for the attributes at `indices`, or by default for all of them."""
    all_sides = result.sides
    max_influence = max(side.influence for side in all_sides) or 1
    sides = all_sides if indices is None else [all_sides[index] for index in indices]
    bars = [copysign(side.influence / max_influence, side.weight) for side in sides]
    return WeightColumns(
        create_text_column("attribute", [side.attribute for side in sides]),
        ValueColumn("rewards", [side.rewarded or "neither" for side in sides]),
        ValueColumn(
            "weight", [side.weight for side in sides], partial(format_signed, digits=digits)
        ),
        ValueColumn("influence", [side.influence for side in sides], format_percent, bars=bars),
    )


def build_objects_table(
    ranking: Ranking, indices: IntArray, digits: int | None = None
) -> TextTable:
    """Return the table of `create_object_columns`."""
    return build_table(create_object_columns(ranking, indices, digits))


def build_weights_table(
    result: BaseResult, digits: int = 3, indices: IntArray | None = None
) -> TextTable:
    """Return the table of `create_weight_columns`."""
    return build_table(create_weight_columns(result, digits, indices))


def _build_ranking_display(ranking: Ranking) -> ResultDisplay:
    order, ranked_count = ranking.best_first, int(ranking.scores.count())
    if len(order) > MAX_DISPLAYED_ROWS and ranked_count > TOP_ROW_COUNT + BOTTOM_ROW_COUNT:
        selection = select_rows(ranked_count, TOP_ROW_COUNT, BOTTOM_ROW_COUNT)
    else:
        selection = select_rows(min(len(order), MAX_DISPLAYED_ROWS))
    hidden_count = len(order) - len(selection.indices) - selection.omitted_count
    objects_table = build_table(
        create_object_columns(ranking, order[selection.indices]),
        selection,
        caption=f"Not shown: {hidden_count:,} unranked" if hidden_count else "",
    )
    display = _build_display(ranking, format_ranking_title(ranking), objects_table)
    findings = [(finding.message, finding.remedies) for finding in ranking.findings]
    return replace(display, findings=findings)


def _build_display(result: BaseResult, title: str, *object_tables: TextTable) -> ResultDisplay:
    tables = [
        _truncate_text_cells(table) for table in (*object_tables, build_weights_table(result))
    ]
    return ResultDisplay(title, [result.rewards], tables, result.notes)


def _truncate_text_cells(table: TextTable) -> TextTable:
    def truncate_text(text: str) -> str:
        return text if len(text) <= MAX_NAME_LENGTH else text[: MAX_NAME_LENGTH - 1] + "…"

    columns = [
        replace(column, cells=list(map(truncate_text, column.cells))) if column.is_text else column
        for column in table.columns
    ]
    return replace(table, columns=columns)


def _choose_decimal_count(ranks: FloatArray, scores: FloatArray) -> int:
    """Return the number of decimals, from 2 to 12, that distinguishes scores of different rank."""
    distinct_count = len(np.unique(ranks))
    return next((n for n in range(2, 12) if len(np.unique(scores.round(n))) >= distinct_count), 12)
