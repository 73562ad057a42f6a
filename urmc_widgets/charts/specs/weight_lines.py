"""The spec of weights by step: one line per attribute, as in the paper's Figures 3 to 6."""

import altair as alt

from ..theme import Palette
from .shared_layers import (
    build_cluster_colour,
    build_end_labels,
    build_playhead,
    create_expr,
    create_layer,
    encode_step_axis,
    stack_layers,
)


def build_weight_line_spec(
    palette: Palette, x_title: str | None = None, y_title: str | None = None
) -> alt.LayerChart:
    """Return the spec, with optional axis titles.

    `paths` has attribute, name, positive, x and weight; `ends` has the last row of each path.
    """
    colour = build_cluster_colour(palette)
    selected = "indexof(selected, datum.attribute) >= 0"
    weight = alt.Y(
        "weight:Q",
        title=y_title,
        scale=alt.Scale(domain=create_expr("[low, high]"), nice=False, zero=False),
        axis=alt.Axis(
            tickCount=create_expr("clamp(height / 36, 2, 6)"),
            labelOverlap=True,
            labelPadding=6,
            gridColor=create_expr(f"datum.value == 0 ? '{palette.line}' : '{palette.grid}'"),
        ),
    )
    lines = (
        create_layer("paths")
        .mark_line(
            color=colour,
            strokeWidth=create_expr(f"{selected} ? 3.5 : thickness"),
            opacity=create_expr(f"{selected} || !length(selected) ? 1 : 0.3"),
            strokeJoin="round",
            cursor="pointer",
            aria=False,
        )
        .encode(
            encode_step_axis(x_title),
            weight,
            detail="attribute:N",
            tooltip=alt.Tooltip("name:N", title="attribute"),
        )
    )
    labels = build_end_labels(
        create_layer("ends"),
        pixel="height * (high - datum.weight) / (high - low)",
        key="attribute",
        colour=colour,
    )
    return stack_layers(
        lines,
        *build_playhead(palette),
        *labels,
        first=0,
        last=1,
        now=1,
        low=-1,
        high=1,
        thickness=2,
        leader=14,
        label_width=120,
        selected=[],
    )
