"""The spec of the slope chart: one line per object, from its rank before to its rank after."""

import altair as alt

from ..theme import Palette
from .shared_layers import build_end_labels, create_expr, create_layer, stack_layers


def build_slope_spec(palette: Palette, y_title: str | None = None) -> alt.LayerChart:
    """Return the spec, with an optional title for the rank axis.

    `lines` has object, label, name (the label with its rank change), before and after (its ranks),
    start and stop (its positions among the objects ranked both times), moved and named. The signal
    `last` is the number of those objects.
    """
    selected = "indexof(selected, datum.object) >= 0"
    y = alt.Y(
        "start:Q",
        title=y_title,
        scale=alt.Scale(domain=create_expr("[last + 0.5, 0.5]"), nice=False, zero=False),
        axis=alt.Axis(
            values=create_expr(
                "last <= 12 ? sequence(1, last + 1)"
                " : [1, round(last / 4), round(last / 2), round(last * 3 / 4), last]"
            ),
            format=",d",
            labelPadding=6,
            grid=False,
        ),
    )
    x_axis = alt.Axis(
        values=[0, 1],
        labelExpr="datum.value ? 'after' : 'before'",
        orient="top",
        labelPadding=8,
        labelFlush=True,
    )
    colour = create_expr(
        f"{selected} ? '{palette.picked}' : datum.moved > 0 ? '{palette.attract}'"
        f" : datum.moved < 0 ? '{palette.repel}' : '{palette.muted}'"
    )
    titles = {"label": "object", "before": "before", "after": "after"}
    tooltips = [alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]
    lines = (
        create_layer("lines")
        .transform_calculate(left="0", right="1")
        .mark_rule(
            color=colour,
            strokeWidth=create_expr(f"{selected} ? 3 : datum.named && datum.moved ? 2 : 1"),
            opacity=create_expr(f"{selected} || datum.named ? 0.9 : 0.16"),
            cursor="pointer",
        )
        .encode(
            x=alt.X("left:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=x_axis),
            x2="right:Q",
            y=y,
            y2="stop:Q",
            tooltip=tooltips,
        )
    )
    ends = create_layer("lines").transform_filter(f"datum.named || {selected}")
    pixel = "height * (datum.stop - 0.5) / last"
    labels = build_end_labels(ends, pixel=pixel, key="object", colour=colour)
    return stack_layers(
        lines,
        *(layer.encode(tooltip=tooltips) for layer in labels),
        last=3,
        leader=14,
        label_width=150,
        selected=[],
    )
