"""The spec of the scores: one bar per object, split into the attributes' signed contributions."""

from typing import Any

import altair as alt

from ..theme import Palette
from .constants import LEGEND_ROW_HEIGHT
from .shared_layers import (
    build_cluster_colour,
    create_expr,
    create_layer,
    create_single_mark_layer,
    encode_expr,
    encode_x_axis,
    stack_layers,
)

ROW_HEIGHT = 26


def _add_shading(layer: alt.Chart, *groups: str) -> alt.Chart:
    # Hue encodes the cluster, so lightness distinguishes adjacent segments within a cluster.
    return (
        layer.transform_window(
            nth="row_number()", groupby=[*groups, "positive"], sort=[alt.SortField("attribute")]
        )
        .transform_calculate(lit="indexof(selected_attributes, datum.attribute) >= 0")
        .transform_calculate(
            shade="length(selected_attributes) ? (datum.lit ? 1 : 0.22)"
            " : datum.pooled ? 0.22 : [1, 0.5, 0.75, 0.28, 0.88, 0.4, 0.62][(datum.nth - 1) % 7]"
        )
    )


def _format_x_expr(value: str) -> str:
    return f"width * ({value} - low) / (high - low)"


def _create_row_center_expr(offset: str = "0") -> Any:
    return create_expr(f"(datum.row + 0.5) * row_height + {offset}")


def _create_segment_layer() -> alt.Chart:
    return (
        _add_shading(create_layer("bars"), "object")
        .transform_stack(
            ["start", "stop"],
            stack="contribution",
            groupby=["object"],
            sort=[alt.SortField("attribute")],
        )
        .transform_calculate(
            left=_format_x_expr("min(datum.start, datum.stop)"),
            right=_format_x_expr("max(datum.start, datum.stop)"),
        )
        .transform_calculate(room="datum.right - datum.left")
    )


def _build_bars(palette: Palette) -> alt.Chart:
    half_height = "min(8, row_height / 2 - 2)"
    bars: alt.Chart = (
        _create_segment_layer()
        .mark_rect(
            x=create_expr("datum.left"),
            x2=create_expr("datum.right - min(1, datum.room / 4)"),
            y=_create_row_center_expr(f"-{half_height}"),
            y2=_create_row_center_expr(half_height),
            fill=build_cluster_colour(palette),
            fillOpacity=create_expr("datum.shade * (datum.estimated ? 0.3 : 1)"),
            stroke=create_expr(f"datum.estimated ? '{palette.ink}' : null"),
            strokeDash=[2, 2],
            strokeWidth=1,
            cursor="pointer",
            aria=False,
        )
        .encode(
            tooltip=[
                alt.Tooltip("label:N", title="object"),
                alt.Tooltip("name:N", title="attribute"),
                alt.Tooltip("value:N", title="value"),
                alt.Tooltip("contribution:Q", title="adds", format="+,.2f"),
            ]
        )
    )
    return bars


def _build_legend(palette: Palette) -> list[alt.Chart]:
    entries = _add_shading(create_layer("legend")).transform_calculate(
        left="datum.indent - label_width",
        middle=f"height + key_top + datum.line * {LEGEND_ROW_HEIGHT}",
    )
    swatches = entries.mark_rect(
        x=create_expr("datum.left"),
        x2=create_expr("datum.left + 11"),
        y=create_expr("datum.middle - 6"),
        y2=create_expr("datum.middle + 5"),
        fill=build_cluster_colour(palette),
        fillOpacity=create_expr("datum.shade"),
        cursor="pointer",
        aria=False,
    )
    names = entries.mark_text(
        align="left",
        x=create_expr("datum.left + 15"),
        y=create_expr("datum.middle"),
        limit=create_expr("legend_width"),
        color=create_expr(f"datum.lit ? '{palette.ink}' : '{palette.muted}'"),
        fontWeight=create_expr("datum.lit ? 700 : 400"),
        cursor="pointer",
    ).encode(text="text:N", tooltip=alt.Tooltip("name:N", title="attribute"))
    return [swatches, names]


def build_score_axis(palette: Palette) -> alt.Chart:
    """Return the score axis, which standalone charts show under the bars."""
    zero_line: alt.Chart = (
        create_single_mark_layer()
        .transform_calculate(score="0")
        .mark_rule(color=palette.line, aria=False)
    )
    return zero_line.encode(
        encode_x_axis("score", "score", domain=create_expr("[low, high]"), nice=False, zero=False)
    )


def build_segment_numbers(palette: Palette) -> alt.Chart:
    """Return a layer that labels each segment with its attribute's number."""
    numbers: alt.Chart = (
        _create_segment_layer()
        .transform_joinaggregate(score="sum(contribution)", groupby=["object"])
        .transform_calculate(number="datum.attribute + 1", middle="(datum.left + datum.right) / 2")
        .transform_filter(f"abs(datum.middle - {_format_x_expr('datum.score')}) > 12")
        .transform_filter("!datum.pooled && datum.room > 3 + 6 * length('' + datum.number)")
        .mark_text(
            x=create_expr("datum.middle - 0.5"),
            y=_create_row_center_expr("0.5"),
            fontSize=9,
            color=create_expr(
                f"datum.shade > 0.7 && !datum.estimated ? '{palette.paper}' : '{palette.ink}'"
            ),
            aria=False,
        )
    )
    return numbers.encode(text="number:N")


def build_score_bar_spec(palette: Palette, *overlay_layers: alt.Chart) -> alt.LayerChart:
    """Return the spec, with `overlay_layers` between the bars and the score markers.

    `rows` has row, object, label, rank_text, score and follows_omitted (whether objects are omitted
    directly above it). `bars` has row, object, label, attribute, name, positive, value, estimated,
    contribution and pooled (whether it combines several attributes). `legend` has attribute, name,
    positive, text, and its position: line, and indent in pixels.
    """
    selected = "indexof(selected, datum.object) >= 0"
    font_weight = create_expr(f"{selected} ? 700 : 400")
    rows = create_layer("rows")
    scored = rows.transform_filter("isValid(datum.score)")
    tooltips = [
        alt.Tooltip("label:N", title="object"),
        alt.Tooltip("rank_text:N", title="rank"),
        alt.Tooltip("score:Q", title="score", format=",.2f"),
    ]
    span = {"x": create_expr("-label_width - 4"), "x2": create_expr("width + score_width + 4")}
    bands = rows.mark_rect(
        **span,
        y=create_expr("datum.row * row_height + 1"),
        y2=create_expr("(datum.row + 1) * row_height - 1"),
        cornerRadius=5,
        fill=create_expr(f"{selected} ? '{palette.picked_band}' : 'transparent'"),
        cursor="pointer",
        aria=False,
    ).encode(tooltip=tooltips)
    breaks = (
        rows.transform_filter("datum.follows_omitted")
        .mark_rule(**span, color=palette.line, strokeDash=[2, 4], aria=False)
        .encode(y=encode_expr("datum.row * row_height"))
    )
    text_style = {"y": _create_row_center_expr(), "fontWeight": font_weight, "cursor": "pointer"}
    ranks = rows.mark_text(
        align="right", x=create_expr("rank_width - label_width"), color=palette.muted, **text_style
    ).encode(text="rank_text:N", tooltip=tooltips)
    labels = rows.mark_text(
        align="left",
        x=create_expr("rank_width + 6 - label_width"),
        limit=create_expr("label_width - rank_width - 12"),
        **text_style,
    ).encode(text="label:N", tooltip=tooltips)
    totals = (
        rows.transform_calculate(
            total="isValid(datum.score) ? format(datum.score, ',.1f') : 'unranked'"
        )
        .mark_text(
            align="right", x=create_expr("width + score_width"), color=palette.muted, **text_style
        )
        .encode(text="total:N", tooltip=tooltips)
    )
    dots = scored.mark_point(
        x=create_expr(_format_x_expr("datum.score")),
        y=_create_row_center_expr(),
        size=create_expr("row_height < 20 ? 44 : 64"),
        fill=palette.paper,
        stroke=palette.ink,
        strokeWidth=2,
        opacity=1,
        cursor="pointer",
        aria=False,
    ).encode(tooltip=tooltips)
    return stack_layers(
        bands,
        breaks,
        _build_bars(palette),
        *overlay_layers,
        dots,
        ranks,
        labels,
        totals,
        *_build_legend(palette),
        low=-1,
        high=1,
        row_height=ROW_HEIGHT,
        label_width=150,
        rank_width=16,
        score_width=56,
        legend_width=110,
        key_top=14,
        selected=[],
        selected_attributes=[],
    )
