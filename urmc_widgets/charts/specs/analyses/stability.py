"""The stability chart specs. analysis/stability/chart_data.py builds the rows."""

import altair as alt

from ...theme import Palette
from ..shared_layers import build_cluster_colour, create_expr, encode_x_axis
from .shared_layers import (
    ATTRIBUTE_SELECTED_EXPR,
    OBJECT_SELECTED_EXPR,
    build_rank_axis,
    build_row_labels,
    build_tooltips,
    build_zero_line,
    create_row_layer,
    stack_analysis_layers,
)

_OBJECT_TOOLTIP_TITLES = {
    "label": "object",
    "rank": "rank",
    "note": "interval",
    "resampled": "by resamples alone",
    "first": "first",
    "in_top": "in the top",
}


def build_rank_interval_spec(palette: Palette) -> alt.LayerChart:
    """Return a spec with one row per object. An `exponent` below 1 stretches the top ranks."""
    scale = alt.Scale(
        type="pow", exponent=create_expr("exponent"), nice=False, zero=False, padding=8
    )
    x = alt.X("low:Q", title="rank", scale=scale, axis=build_rank_axis())
    rows = create_row_layer(build_tooltips(**_OBJECT_TOOLTIP_TITLES))
    colour = create_expr(f"{OBJECT_SELECTED_EXPR} ? '{palette.picked}' : '{palette.ink}'")
    spans = rows.mark_rule(strokeWidth=9, strokeCap="round", color=colour, opacity=0.2)
    return stack_analysis_layers(
        spans.encode(x=x, x2="high:Q"),
        spans.encode(x="resampled_low:Q", x2="resampled_high:Q"),
        rows.mark_circle(size=48, color=colour, opacity=1).encode(x="rank:Q"),
        *build_row_labels(rows, "label", palette, OBJECT_SELECTED_EXPR),
        exponent=1,
        ticks=[1],
    )


def build_rank_spread_spec(palette: Palette) -> alt.LayerChart:
    """Return a spec of the ranks that each object can gain or lose, for ranks 1 to `last`."""
    scale = alt.Scale(domain=create_expr("[0.5, last + 0.5]"), nice=False, zero=False)
    spans = (
        alt.Chart()
        .transform_calculate(up="datum.rank - datum.low", down="datum.rank - datum.high")
        .encode(
            x=alt.X("rank:Q", title="rank", scale=scale, axis=build_rank_axis()),
            y=alt.Y(
                "up:Q",
                title="places gained or lost",
                scale=alt.Scale(domain=create_expr("[-reach, reach]"), padding=8, nice=False),
                axis=alt.Axis(
                    labelExpr="format(datum.value, datum.value ? '+,d' : 'd')",
                    tickCount=create_expr("min(6, 2 * reach)"),
                    labelPadding=6,
                ),
            ),
            y2="down:Q",
            tooltip=build_tooltips(**_OBJECT_TOOLTIP_TITLES),
        )
    )
    thickness = "clamp(width / last * 0.7, 1, 10)"
    selected_spans = spans.transform_filter(OBJECT_SELECTED_EXPR)
    return stack_analysis_layers(
        build_zero_line(palette, "y"),
        spans.mark_rule(strokeWidth=create_expr(thickness), color=palette.muted, opacity=0.55),
        selected_spans.mark_rule(
            strokeWidth=create_expr(f"max(4, {thickness})"), color=palette.picked
        ),
        last=3,
        reach=1,
        ticks=[1],
    )


def build_weight_interval_spec(palette: Palette) -> alt.LayerChart:
    """Return a spec with one row per attribute, showing its weight and its interval."""
    tooltips = build_tooltips(
        name="attribute", shown="weight", interval="interval", often="changes cluster"
    )
    rows, colour = create_row_layer(tooltips), build_cluster_colour(palette)
    spans = rows.mark_rule(strokeWidth=9, strokeCap="round", color=colour, opacity=0.3)
    return stack_analysis_layers(
        build_zero_line(palette),
        spans.encode(x=encode_x_axis("low", "weight", padding=8, nice=False), x2="high:Q"),
        rows.mark_circle(size=48, color=colour, opacity=1).encode(x="weight:Q"),
        *build_row_labels(rows, "name", palette, ATTRIBUTE_SELECTED_EXPR),
    )


def build_column_order_spec(palette: Palette) -> alt.LayerChart:
    """Return a histogram of the orders' correlations. The signal `most` is the largest count."""
    colours = alt.Scale(
        domain=["much the same", "reversed", "different"],
        range=[palette.attract, palette.muted, palette.repel],
    )
    axis = alt.Axis(
        format=",d", tickCount=create_expr("min(4, most)"), labelPadding=6, labelOverlap=True
    )
    bars = alt.Chart().encode(
        x=encode_x_axis("start", "correlation with this ranking", domain=[-1, 1]),
        x2="stop:Q",
        # On a linear scale, the bars of rare outcomes would be too short to see.
        y=alt.Y(
            "orders:Q", title="orders (square-root scale)", scale=alt.Scale(type="sqrt"), axis=axis
        ),
        y2=alt.datum(0),
        color=alt.Color("outcome:N", scale=colours, legend=alt.Legend(orient="top", title=None)),
        tooltip=build_tooltips(outcome="ranking", interval="correlation", orders="orders"),
    )
    return stack_analysis_layers(bars.mark_rect(), most=1)


def build_mean_shift_spec(palette: Palette) -> alt.LayerChart:
    """Return a spec with one bar per trial for its mean rank shift. The x axis ends at `reach`."""
    rows = create_row_layer(
        build_tooltips(name="trial", mean="mean move", longest="longest move", leader="first")
    )
    bars = rows.mark_bar(height=10, color=palette.muted).encode(
        x=encode_x_axis("shift", "mean move, in places", domain=create_expr("[0, reach]")),
        x2=alt.datum(0),
    )
    return stack_analysis_layers(
        bars, *build_row_labels(rows, "name", palette, ATTRIBUTE_SELECTED_EXPR), reach=1
    )
