"""URMC charts can be configured, composed and displayed like any Altair chart."""

from xml.etree import ElementTree

import altair as alt
import pandas as pd
import vl_convert

import urmc_widgets as urmc
from tests.samples import load_eight_countries
from urmc_widgets.charts.theme import DARK

PAPER_RANKING = urmc.rank(load_eight_countries())
FLIPPED_RANKING = PAPER_RANKING.rerank(lower_is_better=["IMR", "Tub"], others="follow")
USER_CHART = alt.Chart(pd.DataFrame({"weight": [1]})).mark_rule(color="pink").encode(y="weight:Q")


def render_marks(chart):
    """Return every text and shape in the chart's SVG, in coordinates relative to its plot."""
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    svg_attributes = ("d", "transform", "x2", "y2", "fill", "stroke", "font-size", "opacity")
    return {
        (node.text, *map(node.get, svg_attributes))
        for group in svg.iter()
        if any(role in group.get("class", "") for role in ("role-mark", "role-axis-label"))
        for node in group
        if not node.get("fill", "").startswith("url")
    }


def test_concatenated_charts_render_the_same_marks_as_standalone_charts():
    charts = [
        urmc.charts.weights(PAPER_RANKING, step=2, selected="LEB").properties(width=500),
        urmc.charts.weights(FLIPPED_RANKING, palette=DARK),
        urmc.charts.ranks(PAPER_RANKING, selected="UK"),
        urmc.charts.scores(FLIPPED_RANKING).properties(title="Mine"),
        urmc.charts.distribution(PAPER_RANKING, selected="UK"),
        urmc.charts.field(PAPER_RANKING, step=4),
        urmc.charts.slopes(urmc.movement(PAPER_RANKING, FLIPPED_RANKING)),
    ]
    combined_marks = render_marks((USER_CHART | charts[0] | charts[1]) & alt.hconcat(*charts[2:]))
    for chart in charts:
        assert not render_marks(chart) - combined_marks


def test_a_chart_can_be_layered_in_either_order():
    urmc_chart = urmc.charts.weights(PAPER_RANKING)
    for layered in (urmc_chart + USER_CHART, USER_CHART + urmc_chart):
        marks = render_marks(layered)
        assert {mark[0] for mark in marks} >= set(PAPER_RANKING.weights.index)
        assert any("pink" in mark for mark in marks)


def test_configuring_a_chart_overrides_only_the_specified_properties():
    chart = urmc.charts.weights(PAPER_RANKING, palette=DARK)
    axis = chart.configure_axis(labelFontSize=20).to_dict()["config"]["axis"]
    assert (axis["labelFontSize"], axis["labelColor"]) == (20, DARK.muted)
    assert chart.to_dict()["config"]["axis"]["labelFontSize"] == 12


def test_only_outputs_that_contain_a_urmc_chart_embed_vega():
    def uses_cdn(chart):
        return "https://cdn" in chart._repr_mimebundle_()["text/html"]

    urmc_chart = urmc.charts.scores(PAPER_RANKING)
    assert [uses_cdn(chart) for chart in (urmc_chart, USER_CHART | urmc_chart, USER_CHART)] == [
        False,
        False,
        True,
    ]
    assert alt.renderers.active == "default"
    with alt.renderers.enable("colab"):
        assert [uses_cdn(chart) for chart in (urmc_chart, USER_CHART)] == [False, True]
    with alt.renderers.enable("json"):
        assert "application/json" in urmc_chart._repr_mimebundle_()[0]
    with alt.renderers.enable("default"):
        urmc.charts.offline()
        assert not uses_cdn(USER_CHART)
