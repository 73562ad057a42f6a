"""The panel that compares URMC with other methods."""

from dataclasses import replace

from ...analysis.comparison import chart_data
from ...analysis.comparison.comparison import Comparison
from ...steps.timeline import Timeline
from ..rpc.protocol import AnalysisPayload
from .chart_payload import (
    build_chart_payload,
    build_summary_payload,
    serialize_rows,
    to_sentence_case,
)

_TOP_OBJECT_COUNT = 20
_MEASURES_DESCRIPTION = (
    "The figures are each method's agreement with URMC: the correlations of their orders and of "
    "their scores, Kendall's tau, and the share of the top that they have in common."
)


def build_comparison_panel(
    timeline: Timeline, result: Comparison, selected_indices: list[int]
) -> AnalysisPayload:
    """Return the agreement table, and a chart for each method in it."""
    methods = chart_data.list_compared_methods(result.ranks)
    top_indices = timeline.ranking.best_first[:_TOP_OBJECT_COUNT].tolist()
    chart = chart_data.build_rank_comparison_data(
        result.ranks, result.titles, methods, [*top_indices, *selected_indices]
    )
    agreement = result.tables()["agreement"]
    agreement = replace(
        agreement,
        rows=result.agreement.loc[methods].rename(result.titles),
        columns={name: column for name, column in agreement.columns.items() if name != "objects"},
    )
    charts = []
    for name in methods:
        title = result.titles[name]
        method_chart = replace(
            chart, title=f"URMC against {title}", signals={**chart.signals, "method": name}
        )
        columns = {"label": "Object", "urmc": "URMC", f"y_{name}": to_sentence_case(title)}
        charts.append(
            build_chart_payload(method_chart, "objects", "", columns, "object", top_indices)
        )
    # The headline extends to the finding on which signs the methods used, because that qualifies
    # the count of methods that agree.
    headline_count = (
        result.findings.index(result.on_signs) + 1 if result.on_signs in result.findings else 1
    )
    return {
        "headline": " ".join(result.findings[:headline_count]),
        "sentences": [*result.findings[headline_count:], _MEASURES_DESCRIPTION, *result.notes],
        "summary": build_summary_payload(agreement),
        "data": {
            "objects": serialize_rows(chart.rows.sort_values("urmc", kind="stable"), timeline)
        },
        "partial": len(chart.rows) < int(result.ranks["urmc"].count()),
        "charts": charts,
    }
