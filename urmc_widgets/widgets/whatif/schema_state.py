"""The schema editor's data. It has the names and values of private columns, so is never stored."""

from collections.abc import Iterator
from itertools import islice

from ...tables.columns.label_selection import is_time_column
from ...tables.rows.exclusion import RowReason
from ...tables.schema import ColumnSchema
from ...text.phrase_formatting import format_count, format_label, format_list, pluralize
from ..payloads.column_summary import summarize_column
from ..rpc import protocol
from .baseline import Baseline
from .inference import describe_uncertain_rows

MAX_LISTED_ROWS = 100
# These rows belong to the header, so only another header can make objects of them.
_HEADER_REASONS = (RowReason.TITLE, RowReason.SUBHEADER, RowReason.DIRECTIONS)


def build_schema_state(baseline: Baseline) -> protocol.SchemaState:
    """Return the columns, the layout and the left-out rows of `baseline`."""
    source, layout = baseline.source, baseline.inference.layout
    rows = list(islice(_iter_listed_rows(baseline), MAX_LISTED_ROWS))
    excluded_count = sum(
        len(group.numbers)
        for group in baseline.input_table.source.excluded_rows
        if group.reason not in _HEADER_REASONS
    )
    is_file = baseline.path is not None
    has_header = is_file and (source.header_rows or "header" in baseline.read_options)
    return {
        "revision": baseline.revision,
        "columns": [_describe_column(baseline, column) for column in baseline.inferred_columns],
        "header": list(source.header_rows) if has_header else None,
        "row_range": baseline.row_range if is_file else None,
        "rows": rows,
        "omitted_row_count": excluded_count - sum(not row["kept"] for row in rows),
        "layout": None
        if layout is None
        else {
            "message": layout.question.message,
            "options": [remedy.words for remedy in layout.question.remedies],
            "selected": layout.remedy_index,
        },
    }


def format_review_prompt(baseline: Baseline) -> str:
    """Return the banner's text, which says what to check in the best guess."""
    counts = {
        "column": sum(not column.certain for column in baseline.inferred_columns),
        "row": len(baseline.inference.uncertain_rows),
    }
    subjects = [
        f"the {format_count(count, f'marked {noun}').removeprefix('1 ')}"
        for noun, count in counts.items()
        if count
    ]
    if layout := baseline.inference.layout:
        subjects.insert(0, "the layout")
    pronoun = pluralize(sum(counts.values()) + bool(layout), "it", "them")
    return f"Check {format_list(subjects)}: the result depends on {pronoun}."


def _describe_column(baseline: Baseline, column: ColumnSchema) -> protocol.SchemaColumn:
    table, name = baseline.input_table, column.name
    histogram, summary = summarize_column(table, name, is_measure=column.role == "attribute")
    is_time_label = table.has_time_label and name == table.label[-1]
    return {
        "name": format_label(name),
        "label_role": "time" if is_time_label else "label" if name in table.label else None,
        "inferred_role": column.role,
        "reason": column.reason,
        "uncertain": not column.certain,
        "is_time": is_time_label or is_time_column(table.source.frame[name]),
        "histogram": histogram,
        "summary": summary,
    }


def _iter_listed_rows(baseline: Baseline) -> Iterator[protocol.ListedRow]:
    """Yield the uncertain rows, the restored rows, and the excluded ones, labelled groups first."""
    source = baseline.input_table.source
    groups = [rows for rows in source.excluded_rows if rows.reason not in _HEADER_REASONS]
    uncertain_reasons = {
        **describe_uncertain_rows(source.uncertain_rows or ()),
        **baseline.inference.uncertain_rows,
    }
    reasons = {**dict.fromkeys(source.keep_rows, "ranked, as asked"), **uncertain_reasons}
    excluded_numbers = {number for rows in groups for number in rows.numbers}
    for rows in sorted(groups, key=lambda rows: not rows.labels):
        for number in rows.numbers[:MAX_LISTED_ROWS]:
            reasons.setdefault(number, rows.reason)
    for number in sorted(reasons, key=lambda number: number not in uncertain_reasons):
        is_kept = number not in excluded_numbers
        if not is_kept or number in source.row_numbers:
            yield {
                "number": number,
                "label": baseline.find_row_label(number),
                "reason": reasons[number],
                "kept": is_kept,
                "uncertain": number in uncertain_reasons,
            }
