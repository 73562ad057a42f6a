"""The spec of the scatter plot of two attributes."""

import altair as alt

from ..theme import Palette
from .shared_layers import create_expr, create_layer, stack_layers


def build_scatter_plot_spec(palette: Palette) -> alt.LayerChart:
    """Return the spec.

    `points` has object, label, x, y, and together: whether it is on the same side of both means,
    and so adds to r. `means` has one row, with x and y.
    `names` has label, its centre x and y and its width in pixels, and needed: whether it is bold.
    `extents` has the domain of each axis, and `labelled` is whether the axes have tick labels.
    """
    axis = alt.Axis(grid=False, tickCount=4, labelOverlap=True, labelSeparation=6, domain=True)
    axis.domainColor = palette.line
    axis.labelExpr = "labelled ? datum.label : ''"
    # For values that differ only in late decimals, truncate the last digits rather than the first.
    axis.labelLimit = 40
    x_scale, y_scale = (
        alt.Scale(zero=False, nice=False, domain=create_expr(f"extents[{index}]"))
        for index in (0, 1)
    )
    x = alt.X("x:Q", title=None, scale=x_scale, axis=axis)
    y = alt.Y("y:Q", title=None, scale=y_scale, axis=axis)
    means = create_layer("means").mark_rule(color=palette.line, strokeDash=[3, 3], aria=False)
    colour = create_expr(f"datum.together ? '{palette.attract}' : '{palette.repel}'")
    tooltips = [alt.Tooltip("label:N", title="object")]
    points = create_layer("points").encode(x, y, tooltip=tooltips)
    selected = points.transform_filter("indexof(selected, datum.object) >= 0")
    names = create_layer("names").mark_text(
        x=create_expr("datum.x"),
        y=create_expr("datum.y"),
        limit=create_expr("datum.width"),
        fontWeight=create_expr("datum.needed ? 700 : 400"),
    )
    return stack_layers(
        means.encode(x),
        means.encode(y),
        points.mark_point(
            filled=True,
            color=colour,
            size=create_expr("size"),
            opacity=0.75,
            cursor="pointer",
            aria=False,
        ),
        selected.mark_point(color=palette.picked, size=190, strokeWidth=2.5, opacity=1, aria=False),
        names.encode(text="label:N"),
        size=70,
        selected=[],
        extents=[[0, 1], [0, 1]],
        labelled=True,
    )
