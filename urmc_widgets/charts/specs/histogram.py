"""The histogram of all scores, for tables with too many objects for one bar each."""

import altair as alt

from ..theme import Palette
from .shared_layers import create_expr, create_layer, stack_layers


def build_histogram_spec(palette: Palette, *, titled: bool = False) -> alt.LayerChart:
    """Return the spec. `bins` has start, stop and objects; `marks` has label and score.

    If `titled`, it has a count axis and labels the marked objects, for use as a figure.
    """
    scale = alt.Scale(nice=False, zero=False)
    axis = alt.Axis(grid=False, tickCount=5, labelPadding=4, labelOverlap=True, labelFlush=True)
    # A label that overflows the left edge would lose its minus sign.
    axis.labelBound = 5
    # Where all the scores are 0, as at the start, the one label would otherwise be 0.000000.
    axis.format = ",~f"
    bins = (
        create_layer("bins")
        .transform_filter("datum.objects > 0")
        .transform_joinaggregate(most="max(objects)")
        # The minimum height of 2 pixels keeps a single outlier visible among a million objects.
        .mark_rect(
            y=create_expr("height - max(2, height * datum.objects / datum.most)"),
            y2=create_expr("height"),
            xOffset=0.5,
            x2Offset=-0.5,
            color=palette.line,
            aria=False,
        )
        .encode(
            alt.X("start:Q", title="score" if titled else None, scale=scale, axis=axis),
            x2="stop:Q",
            tooltip=[
                alt.Tooltip("start:Q", title="scores from", format=",.1f"),
                alt.Tooltip("stop:Q", title="to", format=",.1f"),
                alt.Tooltip("objects:Q", title="objects", format=",d"),
            ],
        )
    )
    marks = (
        create_layer("marks")
        .mark_rule(color=palette.picked, strokeWidth=3)
        .encode(alt.X("score:Q"), tooltip=alt.Tooltip("label:N", title="object"))
    )
    if not titled:
        return stack_layers(bins, marks)
    count_axis = alt.Axis(tickCount=3, tickMinStep=1, format=",d", labelPadding=6)
    count_axis_layer = (
        create_layer("bins")
        .mark_rule(opacity=0, aria=False)
        .encode(alt.Y("objects:Q", title="objects", scale=alt.Scale(nice=False), axis=count_axis))
    )
    # Each of the first 12 labels has its own line above the bars, and extends toward the center.
    extends_left = "scale('x', datum.score) > width / 2"
    label_y = create_expr("-14 * datum.level + 5")
    labelled_marks = (
        create_layer("marks")
        .transform_window(level="row_number()")
        .transform_filter("datum.level <= 12")
        .encode(alt.X("score:Q"))
    )
    stems = labelled_marks.mark_rule(color=palette.picked, y=label_y, y2=0, aria=False)
    names = labelled_marks.mark_text(
        y=label_y,
        align=create_expr(f"{extends_left} ? 'right' : 'left'"),
        dx=create_expr(f"{extends_left} ? -4 : 4"),
    )
    return stack_layers(count_axis_layer, bins, marks, stems, names.encode(text="label:N"))
