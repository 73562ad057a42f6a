"""The field of poles as an Altair chart."""

from typing import Any

import altair as alt

from ...argument_validation import validate_type
from ...ranking.ranking import Ranking, to_ranking
from ...steps.timeline import StepUnit, Timeline
from .. import data_binding
from ..specs.constants import FOOTER_HEIGHT, HEADER_HEIGHT
from ..specs.shared_layers import create_expr, create_layer, create_single_mark_layer
from ..theme import LIGHT, Palette
from .layout import LINE_HEIGHT, FieldLayout, blend_colours

DEFAULT_FIELD_WIDTH = 720
# The layer name of the gradient background, which is the same at every step.
PANEL_LAYER_NAME = "panel"
_MARGIN = 8


def field(
    ranking: Ranking,
    *,
    step: int | None = None,
    by: StepUnit = "pair",
    sentence: bool = True,
    width: int = DEFAULT_FIELD_WIDTH,
    palette: Palette = LIGHT,
) -> alt.LayerChart:
    """Chart the attributes as magnetic poles, each placed by its weight.

    Parameters
    ----------
    ranking : Ranking
    step : int, optional
        Show the field after this step, with the pair that moved. By default, the final weights.
    by : {"pair", "sweep"}
        With "sweep", a step that ends a sweep shows all of that sweep's pairs.
    sentence : bool
        Whether to show a caption that describes the step, under the field.
    width : int
        In pixels. A wider field fits longer names.
    palette : Palette
        `charts.theme.LIGHT` or `DARK`.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> chart = urmc.charts.field(urmc.rank(urmc.datasets.load("eight_countries")), step=4)
    >>> [(p["name"], round(p["weight"], 2)) for p in chart.datasets["poles"] if p["lead"]]
    [('LEB', -1.16), ('IMR', -0.75)]
    """
    validate_type("sentence", sentence, bool)
    timeline = Timeline(to_ranking(ranking))
    timeline.list_stops(by)  # Raises InputError for an invalid `by`.
    layout = FieldLayout(timeline, width, palette)
    transition = (
        layout.transitions.build_final_transition()
        if step is None
        else layout.transitions.build_transition(timeline.validate_step(step), by)
    )
    chart = build_field_spec(
        layout, caption_line_count=len(layout.wrap_caption(transition)) if sentence else 0
    )
    chart.description = f"Attributes as magnetic poles. {transition.heading}. {transition.sentence}"
    return data_binding.bind_data(
        chart, palette, layout.build_datasets(transition, sentence=sentence)
    )


def build_field_spec(layout: FieldLayout, *, caption_line_count: int) -> alt.LayerChart:
    """Return the spec for the data sets of `layout`, with bottom padding for the caption."""
    bottom_padding = FOOTER_HEIGHT + (
        26 + caption_line_count * LINE_HEIGHT if caption_line_count else 0
    )
    paddings = {"top": HEADER_HEIGHT, "bottom": bottom_padding, "left": 0, "right": 0}
    return alt.LayerChart(
        layer=[
            *_build_background_layers(layout),
            _build_badge_layer(layout),
            *_build_pole_layers(layout),
        ],
        width=layout.width,
        height=layout.height,
        # A size that does not depend on the text keeps the frames of an animation aligned.
        autosize=alt.AutoSizeParams(type="none"),
        padding={side: padding + _MARGIN for side, padding in paddings.items()},
    )


def _build_background_layers(layout: FieldLayout) -> list[alt.Chart]:
    palette, zero_x = layout.palette, layout.weight_to_x(0)
    zero_fraction = zero_x / layout.width
    stops = {
        0: blend_colours(palette.negative, palette.paper, 0.15),
        zero_fraction - 0.04: palette.paper,
        zero_fraction + 0.04: palette.paper,
        1: blend_colours(palette.positive, palette.paper, 0.14),
    }
    gradient_stops = [
        alt.GradientStop(offset=offset, color=colour) for offset, colour in stops.items()
    ]
    panel = create_single_mark_layer().mark_rect(
        x=0,
        x2=layout.width,
        y=-HEADER_HEIGHT,
        y2=layout.height + FOOTER_HEIGHT,
        cornerRadius=8,
        fill=alt.LinearGradient(gradient="linear", stops=gradient_stops, x1=0, x2=1, y1=0, y2=0),
        stroke=palette.grid,
        aria=False,
    )
    axis = create_single_mark_layer().mark_rule(
        y=-2, y2=layout.height + 2, color=palette.line, strokeDash=[4, 4]
    )
    half_thickness = 1 if layout.has_wide_poles else 0.5
    stems = create_layer("poles").mark_rect(
        x=create_expr("datum.x"),
        x2=zero_x,
        y=create_expr(f"datum.y - {half_thickness}"),
        y2=create_expr(f"datum.y + {half_thickness}"),
        fill=create_expr("datum.hue"),
        fillOpacity=0.25,
        aria=False,
    )
    # A symbol of size 4 is drawn in the units of its path, unscaled.
    lines = create_layer("lines").mark_point(
        x=0,
        y=0,
        size=4,
        shape=create_expr("datum.path"),
        stroke=create_expr("datum.hue"),
        strokeWidth=1.3,
        strokeOpacity=create_expr("datum.opacity"),
        opacity=1,
        clip=True,
        aria=False,
    )
    return [panel.properties(name=PANEL_LAYER_NAME), axis.encode(x=alt.value(zero_x)), stems, lines]


def _build_pole_layers(layout: FieldLayout) -> list[alt.Chart]:
    palette = layout.palette
    position = {"x": create_expr("datum.x"), "y": create_expr("datum.y")}
    previous_positions = create_layer("ghosts").mark_point(
        **position,
        size=196,
        fill=palette.paper,
        stroke=palette.muted,
        strokeWidth=1,
        strokeDash=[2.5, 2.5],
        opacity=1,
        aria=False,
    )
    bodies = create_layer("poles").mark_rect(
        x=create_expr("datum.x - datum.half_width"),
        x2=create_expr("datum.x + datum.half_width"),
        y=create_expr("datum.y - datum.half_height"),
        y2=create_expr("datum.y + datum.half_height"),
        cornerRadius=create_expr("datum.half_height"),
        fill=create_expr("datum.fill"),
        stroke=create_expr("datum.edge"),
        strokeWidth=1 if layout.has_wide_poles else 1.5,
    )
    tooltips = [alt.Tooltip("name:N", title="attribute"), alt.Tooltip("weight:Q", format="+.2f")]
    text_style: dict[str, Any] = {
        **position,
        "text": create_expr("datum.text"),
        "align": create_expr("datum.align"),
        "fontSize": create_expr("datum.size"),
        "fontWeight": create_expr("datum.bold ? 600 : 400"),
        "aria": False,
    }
    halos = create_layer("labels").transform_filter("datum.halo")
    return [
        previous_positions,
        bodies.encode(tooltip=tooltips),
        halos.mark_text(**text_style, stroke=palette.paper, strokeWidth=3, strokeJoin="round"),
        create_layer("labels").mark_text(**text_style, color=create_expr("datum.colour")),
    ]


def _build_badge_layer(layout: FieldLayout) -> alt.Chart:
    center_x, center_y = layout.width / 2, -HEADER_HEIGHT / 2
    outline: alt.Chart = create_layer("badge").mark_rect(
        x=create_expr(f"{center_x} - datum.half_width"),
        x2=create_expr(f"{center_x} + datum.half_width"),
        y=center_y - 9.5,
        y2=center_y + 9.5,
        cornerRadius=9.5,
        fill=layout.palette.paper,
        stroke=create_expr("datum.colour"),
        aria=False,
    )
    return outline
