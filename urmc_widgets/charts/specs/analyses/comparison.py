"""URMC's ranks against another method's. analysis/comparison/chart_data.py builds the rows."""

from typing import Any

import altair as alt

from ...theme import Palette
from ..shared_layers import create_expr, create_single_mark_layer
from .shared_layers import (
    OBJECT_SELECTED_EXPR,
    build_rank_axis,
    build_tooltips,
    stack_analysis_layers,
)

# With at most this many objects, every object is labelled.
_MAX_FULLY_LABELLED_OBJECTS = 12
_NAME_WIDTH = 110


def build_rank_comparison_spec(palette: Palette, clickable: bool = False) -> alt.LayerChart:
    """Return the spec for the signal `method`. If `clickable`, clicks select objects."""
    domain = create_expr("[1 - max(0.5, last / 50), last + max(0.5, last / 50)]")
    scale: dict[str, Any] = {"domain": domain, "nice": False, "zero": False}
    x = alt.X("urmc:Q", title="rank under URMC", scale=alt.Scale(**scale), axis=build_rank_axis())
    y = alt.Y("y:Q", title=None, scale=alt.Scale(reverse=True, **scale), axis=build_rank_axis())
    base = (
        alt.Chart()
        .transform_calculate(
            y="datum['y_' + method]", level="datum['level_' + method] || datum.urmc"
        )
        .transform_filter("isValid(datum.y) && isFinite(datum.y)")
        .transform_calculate(apart="abs(datum.level - datum.y)", above="datum.y <= datum.level")
    )
    agreement = base.mark_line(color=palette.line, strokeWidth=1, strokeDash=[3, 3], aria=False)
    points = base.encode(
        x=x, y=y, tooltip=build_tooltips(label="object", urmc="URMC", y="the other")
    )
    size = create_expr("last <= 50 ? 70 : last <= 500 ? 30 : 12")
    dots = points.mark_circle(size=size, color=palette.muted, opacity=0.6, cursor="pointer")
    highlighted_expr = OBJECT_SELECTED_EXPR
    if clickable:
        dots = dots.add_params(alt.selection_point("clicked", fields=["object"], empty=False))
        highlighted_expr += (
            " || (isValid(clicked.object) && indexof(clicked.object, datum.object) >= 0)"
        )
    highlighted = points.transform_filter(highlighted_expr).mark_circle(
        size=110, color=palette.picked, stroke=palette.paper, opacity=1
    )
    # An axis title cannot be bound to a signal, so it is a text mark.
    title = create_single_mark_layer().mark_text(
        text=create_expr("'rank under ' + titles[method]"),
        x=create_expr("-18 - 7 * length(format(last, ',d'))"),
        y=create_expr("height / 2"),
        angle=270,
        limit=create_expr("height"),
        color=palette.muted,
    )
    return stack_analysis_layers(
        agreement.encode(x=x, y="level:Q"),
        dots,
        *_build_outlier_labels(points, highlighted_expr, palette),
        highlighted,
        *_build_object_labels(points, highlighted_expr, palette),
        title,
        method="",
        titles={},
        last=3,
        ticks=[1],
    )


def _build_outlier_labels(
    points: alt.Chart, highlighted_expr: str, palette: Palette
) -> list[alt.Chart]:
    """Label the object furthest from the line on each side, offset from the other points."""
    furthest = points.transform_window(
        out="row_number()", groupby=["above"], sort=[alt.SortField("apart", "descending")]
    ).transform_filter(
        f"last > {_MAX_FULLY_LABELLED_OBJECTS} && datum.out == 1 && datum.apart > 0"
        f" && !({highlighted_expr})"
    )
    half_width = "min(width / 4, 4.5 * length(datum.label))"
    offset_x = "scale('x', datum.urmc) + (datum.above ? 80 : -80)"
    x = f"clamp({offset_x}, {half_width}, width - {half_width})"
    # At the plot's edge the label is offset inwards, or it would cover its point.
    direction = "(scale('y', datum.y) < (datum.above ? 24 : height - 24) ? 1 : -1)"
    y = f"clamp(scale('y', datum.y) + 40 * {direction}, 8, height - 8)"
    leaders = furthest.mark_rule(color=palette.line, aria=False).encode(
        x2=alt.value(create_expr(x)),
        y2=alt.value(create_expr(f"{y} - 8 * {direction}")),
    )
    labels = furthest.encode(
        x=alt.value(create_expr(x)), y=alt.value(create_expr(y)), text="label:N"
    )
    return [
        leaders,
        *_build_halo_text(labels, palette, limit=create_expr("width / 2"), color=palette.muted),
    ]


def _build_object_labels(
    points: alt.Chart, highlighted_expr: str, palette: Palette
) -> list[alt.Chart]:
    """Label the highlighted objects, or all objects of a small table."""
    # A label extends away from the line, unless it would then cross the axis.
    x = "scale('x', datum.urmc)"
    extends_left = f"!datum.above && {x} > {_NAME_WIDTH}"
    labels = (
        points.transform_filter(f"last <= {_MAX_FULLY_LABELLED_OBJECTS} || {highlighted_expr}")
        .transform_window(line="row_number()", groupby=["y"])
        .encode(text="label:N")
    )
    text_style: dict[str, Any] = {
        "align": create_expr(f"{extends_left} ? 'right' : 'left'"),
        "dx": create_expr(f"{extends_left} ? -9 : 9"),
        "dy": create_expr("13 * (datum.line - 1)"),
        "fontWeight": create_expr(f"{highlighted_expr} ? 700 : 400"),
        "limit": create_expr(f"max({_NAME_WIDTH}, ({extends_left} ? {x} : width - {x}) - 9)"),
    }
    return _build_halo_text(labels, palette, **text_style)


def _build_halo_text(labels: alt.Chart, palette: Palette, **style: Any) -> list[alt.Chart]:
    """Return a halo layer and a text layer, so that labels are legible over the points."""
    halo = labels.mark_text(
        stroke=palette.paper, strokeWidth=4, strokeJoin="round", aria=False, **style
    )
    return [halo, labels.mark_text(**style)]
