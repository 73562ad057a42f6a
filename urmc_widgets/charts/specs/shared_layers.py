"""Layers and encodings shared by several chart specs."""

from typing import Any

import altair as alt

from ..theme import Palette
from .constants import LINE_LABEL_HEIGHT, MAX_LABELLED_LINES


def create_layer(name: str) -> alt.Chart:
    """Return a layer that reads the data set `name`."""
    # Vega-Lite needs an encoding, even an empty one, on a mark positioned only by expressions.
    return alt.Chart(alt.NamedData(name=name)).encode()


def create_single_mark_layer() -> alt.Chart:
    """Return a layer with one datum, which draws one mark."""
    return alt.Chart(alt.InlineData(values=[{}])).encode()


def create_expr(formula: str) -> Any:
    """Return a Vega expression. Vega-Lite accepts it in more properties than Altair's types do."""
    return alt.ExprRef(expr=formula)


def encode_expr(formula: str) -> Any:
    """Return an encoding that is a Vega expression. A rule is not drawn without one."""
    return alt.value(create_expr(formula))


def stack_layers(*layers: Any, **signals: object) -> alt.LayerChart:
    """Stack `layers`, and declare `signals` with their initial values."""
    params = [alt.param(name=name, value=value) for name, value in signals.items()]
    stack = alt.LayerChart(layer=list(layers), width=320, height=240)
    return stack.add_params(*params)


def build_cluster_colour(palette: Palette) -> Any:
    """Return an expression for the cluster colour of a datum, from its `positive` field."""
    return create_expr(f"datum.positive ? '{palette.positive}' : '{palette.negative}'")


def build_right_margin(right: str) -> alt.Chart:
    """Return a transparent mark that reserves space up to x = `right`, for wider fonts."""
    spacer: alt.Chart = create_single_mark_layer().mark_rect(
        x=0, x2=create_expr(right), y=0, y2=1, fill="transparent", aria=False
    )
    return spacer


def encode_x_axis(field: str, title: str, **scale: Any) -> alt.X:
    """Return a horizontal axis with few enough labels for a narrow chart."""
    axis = alt.Axis(
        tickCount=create_expr("max(2, floor(width / 70))"),
        labelPadding=6,
        labelOverlap=True,
        labelFlush=False,
        labelSeparation=6,
    )
    return alt.X(f"{field}:Q", title=title, scale=alt.Scale(**scale), axis=axis)


def encode_step_axis(title: str | None) -> alt.X:
    """Return the horizontal axis of steps or sweeps, from the signals `first` to `last`."""
    return alt.X(
        "x:Q",
        title=title,
        scale=alt.Scale(domain=create_expr("[first, last]"), nice=False, zero=False),
        axis=alt.Axis(
            grid=False,
            format="d",
            tickCount=create_expr(
                "max(1, min(last - first, floor(width / 22), last > 12 ? 4 : 12))"
            ),
            labelPadding=8,
            labelFlush=False,
            labelOverlap=True,
            labelSeparation=4,
        ),
    )


def build_playhead(palette: Palette) -> list[alt.Chart]:
    """Return a rule at the signal `now`, and a translucent overlay on the later steps."""
    playhead_x = "width * (max(now, first) - first) / max(1, last - first)"
    top, bottom = -6, create_expr("height + 6")
    overlay = (
        create_single_mark_layer()
        .mark_rect(
            x=create_expr(playhead_x),
            x2=create_expr("width + 2"),
            y=top,
            y2=bottom,
            color=palette.paper,
            aria=False,
        )
        .encode(opacity=encode_expr("now < last ? 0.6 : 0"))
    )
    rule = create_single_mark_layer().mark_rule(
        y=top, y2=bottom, color=palette.muted, strokeDash=[3, 3]
    )
    return [
        overlay,
        rule.encode(x=encode_expr(playhead_x), opacity=encode_expr("now < last ? 1 : 0")),
    ]


def build_end_labels(ends: alt.Chart, *, pixel: str, key: str, colour: Any) -> list[alt.Chart]:
    """Return non-overlapping labels, with leader lines, at the right ends of the lines.

    The signals `leader` and `label_width` are in pixels. `pixel` is an expression for the y
    coordinate at which a row's line ends. If not all labels fit, only the highest, the lowest and
    the selected lines are labelled.
    """
    spacing = LINE_LABEL_HEIGHT
    selected = f"indexof(selected, datum.{key}) >= 0"
    top_to_bottom: list[Any] = [alt.SortField("pixel"), alt.SortField(key)]
    unbounded_frame: list[int | None] = [None, None]
    max_labels = f"min((height + 8) / {spacing} + 1, {MAX_LABELLED_LINES})"
    positioned = (
        ends.transform_calculate(pixel=pixel)
        .transform_window(
            place="row_number()", lines="count()", sort=top_to_bottom, frame=unbounded_frame
        )
        .transform_calculate(
            need=f"{selected} ? 0 : min(datum.place, datum.lines + 1 - datum.place)"
        )
        .transform_window(turn="row_number()", sort=[alt.SortField("need"), *top_to_bottom])
        .transform_filter(
            f"datum.turn <= ({max_labels}) * (datum.lines > ({max_labels}) ? 0.7 : 1)"
        )
        .transform_window(
            place="row_number()", lines="count()", sort=top_to_bottom, frame=unbounded_frame
        )
        # After subtracting the height of the labels above, non-overlapping labels have ascending
        # positions. Average the results of resolving overlaps downwards and upwards.
        .transform_calculate(slack=f"datum.pixel - (datum.place - 1) * {spacing}")
        .transform_window(pushed_down="max(slack)", sort=top_to_bottom, frame=[None, 0])
        .transform_window(pushed_up="min(slack)", sort=top_to_bottom, frame=[0, None])
        .transform_calculate(
            label_y="clamp((datum.pushed_down + datum.pushed_up) / 2, -4,"
            f" height + 4 - (datum.lines - 1) * {spacing}) + (datum.place - 1) * {spacing}"
        )
    )
    leaders = positioned.mark_rule(color=colour, opacity=0.45, aria=False).encode(
        x=encode_expr("width + 2"),
        x2=encode_expr("width + leader - 3"),
        y=encode_expr("datum.pixel"),
        y2=encode_expr("datum.label_y"),
    )
    labels = positioned.mark_text(
        align="left",
        x=create_expr("width + leader"),
        y=create_expr("datum.label_y"),
        limit=create_expr("label_width"),
        color=colour,
        fontWeight=create_expr(f"{selected} ? 700 : 400"),
        cursor="pointer",
    ).encode(text="name:N", tooltip=alt.Tooltip("name:N", title=key))
    return [leaders, labels]
