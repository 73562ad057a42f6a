"""The spec of ranks by step: one line per object, with rank 1 at the top."""

import altair as alt

from ..theme import Palette
from .constants import LINE_LABEL_HEIGHT
from .shared_layers import (
    build_end_labels,
    build_playhead,
    create_expr,
    create_layer,
    encode_step_axis,
    stack_layers,
)

# Up to this many ranks, the axis is linear and has as many tick labels as fit.
MAX_LINEAR_AXIS_RANKS = 14


def _format_scaled_rank_expr(rank: str) -> str:
    # With thousands of objects, a linear scale would merge the top ranks into one line. This scale
    # is logarithmic from both ends, which spreads out the top and the bottom.
    return (
        f"(count <= {MAX_LINEAR_AXIS_RANKS} ? {rank} : log({rank} + 0.5) - log(count + 3 - {rank}))"
    )


def _format_depth_expr(rank: str) -> str:
    top, bottom = _format_scaled_rank_expr("1"), _format_scaled_rank_expr("count")
    return f"({_format_scaled_rank_expr(rank)} - {top}) / ({bottom} - {top})"


def build_rank_line_spec(
    palette: Palette, x_title: str | None = None, y_title: str | None = None
) -> alt.LayerChart:
    """Return the spec, with optional axis titles.

    `paths` has object, name, x and rank; `ends` has the last row of each path. The signal `count`
    is the number of ranked objects, and `axis_width` is the width of the widest rank label.
    """
    selected = "indexof(selected, datum.object) >= 0"
    pixel = f"height * {_format_depth_expr('datum.rank')}"
    axis = y_title and alt.Axis(
        title=y_title, labels=False, grid=False, titleX=create_expr("-axis_width")
    )
    paths = (
        create_layer("paths")
        .transform_calculate(depth=_format_depth_expr("datum.rank"))
        .encode(
            encode_step_axis(x_title),
            alt.Y("depth:Q", axis=axis or None, scale=alt.Scale(domain=[1, 0], nice=False)),
            detail="object:N",
            tooltip=alt.Tooltip("name:N", title="object"),
        )
    )
    line_style = alt.LineConfig(strokeJoin="round", cursor="pointer", aria=False).to_dict()
    lines = paths.mark_line(color=palette.line, strokeWidth=1.5, **line_style)
    selected_lines = paths.transform_filter(selected).mark_line(
        color=palette.picked, strokeWidth=3.5, **line_style
    )
    stride = f"ceil({LINE_LABEL_HEIGHT} * (count - 1) / height)"
    ticks = (
        alt.Chart(alt.sequence(1, MAX_LINEAR_AXIS_RANKS + 1, as_="tick"))
        .transform_calculate(
            rank=f"count <= {MAX_LINEAR_AXIS_RANKS} ? 1 + (datum.tick - 1) * {stride}"
            " : [1, 5, count > 200 ? 50 : 0, round(count / 2), count][datum.tick - 1]"
        )
        .transform_filter("datum.rank >= 1 && datum.rank <= count")
        .transform_calculate(pixel=pixel)
        .transform_window(above="lag(pixel)")
        .transform_filter(
            f"datum.rank == 1 || datum.pixel - datum.above >= {LINE_LABEL_HEIGHT - 0.5}"
        )
        .mark_text(
            align="right", x=-7, y=create_expr("datum.pixel"), color=palette.muted, aria=False
        )
        .encode(text=alt.Text("rank:Q", format=",d"))
    )
    colour = create_expr(f"{selected} ? '{palette.ink}' : '{palette.muted}'")
    return stack_layers(
        lines,
        selected_lines,
        ticks,
        *build_playhead(palette),
        *build_end_labels(create_layer("ends"), pixel=pixel, key="object", colour=colour),
        first=1,
        last=2,
        now=2,
        count=3,
        axis_width=30,
        leader=14,
        label_width=120,
        selected=[],
    )
