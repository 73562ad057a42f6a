"""Format a ranking as lines for a terminal."""

from collections.abc import Iterator

import pandas as pd

from ..ranking.ranking import Ranking
from ..ranking.reporting.tables import build_objects_table, build_weights_table
from ..tables.columns.label_selection import is_label_index
from ..text.table_builder import build_table, create_text_column
from ..text.table_model import TextTable
from ..text.text_table import render_text_table
from .console import escape_controls, format_remedy_lines

_DECIMAL_COUNT = 4


def iter_report_lines(ranking: Ranking, top: int) -> Iterator[str]:
    """Yield the best `top` objects, the weights, what they reward, and the notes."""
    yield from _iter_table_lines(
        build_objects_table(ranking, ranking.best_first[:top], _DECIMAL_COUNT)
    )
    if (omitted_count := len(ranking.labels) - top) > 0:
        yield f"... and {omitted_count:,} more; --top all prints every row."
    yield ""
    yield from iter_summary_lines(ranking)


def iter_summary_lines(ranking: Ranking) -> Iterator[str]:
    """Yield the weights and what they reward, followed by the findings and notes."""
    yield from _iter_table_lines(build_weights_table(ranking, _DECIMAL_COUNT))
    yield ""
    yield escape_controls(ranking.rewards)
    if not any(side.confirmed for side in ranking.sides):
        yield "If that is not what you mean, pass --higher-is-better or --lower-is-better."
    for finding in ranking.findings:
        yield f"Finding: {escape_controls(finding.message)}"
        yield from format_remedy_lines(finding.remedies)
    if not is_label_index(ranking.labels):
        yield "Note: The rows are numbered from 0. To name them by a column, pass --label."
    for note in ranking.notes:
        yield f"Note: {escape_controls(note)}"


def _iter_table_lines(table: TextTable) -> Iterator[str]:
    # Text columns come last, so that wide characters cannot misalign the other columns.
    return render_text_table(
        TextTable(sorted(table.columns, key=lambda column: column.is_text)), escape_controls
    )


def iter_schema_lines(schema: pd.DataFrame) -> Iterator[str]:
    """Yield a schema as a table, without its empty fields."""
    cells = schema.assign(certain=schema["certain"].map({True: "", False: "no"})).reset_index()
    columns = [
        create_text_column(str(field), column.tolist())
        for field, column in cells.items()
        if (column != "").any()
    ]
    yield from render_text_table(build_table(columns), escape_controls)
