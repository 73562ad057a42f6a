"""Serialize an analysis for js/src/analysis/chart-panel.ts."""

import json
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from ...analysis.chart_data import ChartData
from ...analysis.report import TableData
from ...steps.timeline import Timeline
from ...text.table_builder import RowSelection


def build_chart_payload(
    chart: ChartData,
    data_key: str,
    sentence: str,
    columns: Mapping[str, str],
    selection_kind: Literal["object", "attribute"] | None = None,
    listed_objects: Sequence[int] | None = None,
) -> dict[str, object]:
    """Return the payload of one chart of a panel, and of its data table.

    `data_key` is the key of the chart's rows in the panel's data. `columns` maps each field of the
    table to its header. The table has `listed_objects` and the selected objects, or every row if
    `listed_objects` is None.
    """
    return {
        "design": chart.spec_name,
        "title": chart.title,
        "subtitle": chart.subtitle,
        "signals": dict(chart.signals),
        "hasRowLayout": "row" in chart.rows,
        "data": data_key,
        "sentence": sentence,
        "columns": list(columns.items()),
        "selectionKind": selection_kind,
        "listedObjects": listed_objects,
    }


def serialize_rows(rows: pd.DataFrame, timeline: Timeline) -> list[dict[str, object]]:
    """Return `rows` as JSON records, with attribute indices converted to pole indices."""
    if "attribute" in rows:
        rows = rows.assign(attribute=[timeline.pole_indices[index] for index in rows["attribute"]])
    records: list[dict[str, object]] = json.loads(
        rows.to_json(orient="records", double_precision=6)
    )
    return records


def build_summary_payload(table_data: TableData) -> dict[str, object]:
    """Return the headers and rows of `table_data` as formatted strings."""
    columns = table_data.format_rows(RowSelection(np.arange(len(table_data))), 3).columns
    rows = zip(*(column.cells for column in columns), strict=True)
    return {
        "columns": [to_sentence_case(column.header) for column in columns],
        "rows": [[to_sentence_case(name), *cells] for name, *cells in rows],
    }


def to_sentence_case(text: str) -> str:
    """Return `text` with its first character in upper case and the rest unchanged."""
    return text[:1].upper() + text[1:]
