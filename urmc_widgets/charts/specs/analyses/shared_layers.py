"""Layers and axes shared by the analyses' specs."""

from typing import Any

import altair as alt

from ...theme import Palette
from ..shared_layers import create_expr, create_single_mark_layer, stack_layers

OBJECT_SELECTED_EXPR = "indexof(selected, datum.object) >= 0"
ATTRIBUTE_SELECTED_EXPR = "indexof(selected_attributes, datum.attribute) >= 0"


def stack_analysis_layers(*layers: Any, **signals: object) -> alt.LayerChart:
    """Stack `layers` over the data set `rows`, with the signals common to all analyses."""
    stack = stack_layers(*layers, selected=[], selected_attributes=[], label_width=280, **signals)
    return stack.properties(data=alt.NamedData(name="rows"))


def create_row_layer(tooltip: list[alt.Tooltip]) -> alt.Chart:
    """Return a layer whose y position is the field `row`, counted from the top."""
    return alt.Chart().encode(y=alt.Y("row:O", axis=None, scale=_ROW_SCALE), tooltip=tooltip)


_ROW_SCALE = alt.Scale(type="point", padding=0.5)


def build_row_labels(
    rows: alt.Chart, label_field: str, palette: Palette, bold_expr: str
) -> list[alt.Chart]:
    """Return text layers with `label_field` left of each row and the field `note` right of it."""
    font_weight = create_expr(f"{bold_expr} ? 700 : 400")
    labels = rows.mark_text(
        align="right", x=-10, limit=create_expr("label_width"), fontWeight=font_weight
    )
    notes = rows.mark_text(
        align="left", x=create_expr("width + 10"), color=palette.muted, fontWeight=font_weight
    )
    return [labels.encode(text=f"{label_field}:N"), notes.encode(text="note:N")]


def build_rank_axis() -> alt.Axis:
    """Return an axis whose ticks are the integer ranks in the signal `ticks`."""
    return alt.Axis(
        values=create_expr("ticks"),
        format=",d",
        labelOverlap="greedy",
        labelSeparation=6,
        labelPadding=6,
        labelFlush=False,
    )


def build_zero_line(palette: Palette, channel: str = "x") -> alt.Chart:
    """Return a rule at 0."""
    rule: alt.Chart = create_single_mark_layer().mark_rule(color=palette.line, aria=False)
    return rule.encode(x=alt.datum(0)) if channel == "x" else rule.encode(y=alt.datum(0))


def build_tooltips(**titles: str) -> list[alt.Tooltip]:
    """Return tooltips for a mapping from field name to title. Values are not formatted."""
    return [alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]
