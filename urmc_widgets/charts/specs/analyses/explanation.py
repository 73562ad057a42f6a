"""The waterfall of an object's gains and losses."""

import altair as alt

from ...theme import Palette
from ..shared_layers import build_cluster_colour, create_expr, encode_x_axis
from .shared_layers import (
    ATTRIBUTE_SELECTED_EXPR,
    build_row_labels,
    build_tooltips,
    build_zero_line,
    create_row_layer,
    stack_analysis_layers,
)


def build_waterfall_spec(palette: Palette, *overlay_layers: alt.Chart) -> alt.LayerChart:
    """Return the spec, with `overlay_layers` on top.

    A row has row, name, value, note, start, stop, positive, estimated and total. A row for a single
    attribute also has attribute.
    """
    rows = create_row_layer(build_tooltips(name="attribute", value="value", note="points"))
    bars = rows.mark_bar(
        height=12,
        fill=create_expr(f"datum.total ? '{palette.ink}' : {build_cluster_colour(palette).expr}"),
        fillOpacity=create_expr("datum.estimated ? 0.3 : 1"),
        stroke=create_expr(f"datum.estimated ? '{palette.ink}' : null"),
        strokeDash=[2, 2],
        strokeWidth=1,
    ).encode(x=encode_x_axis("start", "points"), x2="stop:Q")
    links = (
        rows.transform_filter("!datum.total")
        .transform_calculate(next="datum.row + 1")
        .mark_rule(color=palette.line, aria=False)
        .encode(x="stop:Q", y2="next:O")
    )
    texts = build_row_labels(rows, "name", palette, f"datum.total || {ATTRIBUTE_SELECTED_EXPR}")
    return stack_analysis_layers(build_zero_line(palette), links, bars, *texts, *overlay_layers)


def build_labelled_waterfall_spec(palette: Palette) -> alt.LayerChart:
    """Return the spec with the field `whose` as a caption that names the compared objects."""
    first_row = alt.Chart().transform_filter("datum.row == 0")
    names = first_row.mark_text(align="left", x=0, y=-10, color=palette.ink)
    return build_waterfall_spec(palette, names.encode(text="whose:N"))
