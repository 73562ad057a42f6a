"""The stability panel: the summary, and a chart for each kind of trial."""

from dataclasses import replace

from ...analysis.stability import chart_data
from ...analysis.stability.stability import Stability
from ...analysis.stability.summary import describe_verdict
from ...steps.timeline import Timeline
from ..rpc.protocol import AnalysisPayload
from .chart_payload import build_chart_payload, build_summary_payload, serialize_rows

_TOP_OBJECT_COUNT, _WIDEST_INTERVAL_COUNT = 10, 20
_OBJECT_HEADERS = {"label": "Object", "rank": "Rank", "note": "Interval", "first": "First"}
_WEIGHT_HEADERS = {"name": "Attribute", "shown": "Weight", "interval": "Interval", "often": "Flips"}
_ORDER_HEADERS = {"outcome": "Ranking", "interval": "Correlation", "orders": "Orders"}
_SHIFT_HEADERS = {"mean": "Mean move", "longest": "Longest", "leader": "First"}


def build_stability_panel(
    timeline: Timeline, result: Stability, selected_indices: list[int]
) -> AnalysisPayload:
    """Return the panel. For a large table it has a subset of objects, including the selected."""
    interval_chart = chart_data.build_rank_interval_data(result, [], _TOP_OBJECT_COUNT)
    top_indices = interval_chart.rows["object"].tolist()
    spread_chart = chart_data.build_rank_spread_data(result, [*top_indices, *selected_indices])
    objects = spread_chart.rows.sort_values("rank", kind="stable")
    widest_indices = objects["object"][
        (objects["high"] - objects["low"]).nlargest(_WIDEST_INTERVAL_COUNT).index
    ]
    charts = {
        "weights": chart_data.build_weight_interval_data(result),
        "variants": chart_data.build_variant_data(result),
        "orders": chart_data.build_column_order_data(result),
        "leave_outs": chart_data.build_leave_one_out_data(result),
    }
    findings, columns = result.findings, {**_OBJECT_HEADERS, "in_top": f"Top {result.top}"}
    headline, *sentences = describe_verdict(result)
    data = {"objects": objects, **{name: chart.rows for name, chart in charts.items()}}
    leave_one_out_headers = {"name": "Without", **_SHIFT_HEADERS}
    return {
        "headline": headline,
        "sentences": sentences,
        "summary": build_summary_payload(result.tables()["summary"]),
        "data": {name: serialize_rows(rows, timeline) for name, rows in data.items()},
        "partial": len(objects) < int(result.ranks["rank"].count()),
        "charts": [
            build_chart_payload(
                replace(interval_chart, subtitle=chart_data.describe_interval_shading(result)),
                "objects",
                findings["ranks"],
                columns,
                "object",
                top_indices,
            ),
            build_chart_payload(
                spread_chart,
                "objects",
                findings["ranks"],
                columns,
                "object",
                widest_indices.tolist(),
            ),
            build_chart_payload(
                charts["weights"], "weights", findings["weights"], _WEIGHT_HEADERS, "attribute"
            ),
            build_chart_payload(
                charts["variants"],
                "variants",
                findings["variants"],
                {"name": "With", **_SHIFT_HEADERS},
            ),
            build_chart_payload(charts["orders"], "orders", findings["orders"], _ORDER_HEADERS),
            build_chart_payload(
                charts["leave_outs"],
                "leave_outs",
                findings["leave_outs"],
                leave_one_out_headers,
                "attribute",
            ),
        ],
    }
