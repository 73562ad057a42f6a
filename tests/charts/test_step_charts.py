from xml.etree import ElementTree

import altair as alt
import pandas as pd
import pytest
import vl_convert

import urmc_widgets as urmc
from tests.samples import generate_table, load_eight_countries

CHART_NAMES = ["weights", "scores", "ranks", "distribution"]


def render_texts(chart):
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_weights_by_sweep_match_the_papers_figure():
    paths = pd.DataFrame(
        urmc.charts.weights(urmc.rank(load_eight_countries()), by="sweep").datasets["paths"]
    )
    leb = paths[paths["name"] == "LEB"]
    assert dict(zip(leb["x"], leb["weight"].round(2), strict=True)) == {
        0: 0,
        1: -0.8,
        2: -1.76,
        3: -1.76,
    }


def test_bar_segments_equal_the_contributions_and_mark_imputed_values():
    ranking = urmc.rank(generate_table(12, 5, missing_fraction=0.1), order="strongest")
    bars = pd.DataFrame(urmc.charts.scores(ranking).datasets["bars"])
    assert bars["estimated"].any()
    for bar in bars.itertuples():
        assert bar.contribution == pytest.approx(ranking.contributions.loc[bar.label, bar.name])
        assert bar.estimated == ranking.estimated.loc[bar.label, bar.name]


def test_a_long_table_shows_the_top_bottom_and_selected_objects_with_their_ranks():
    ranking = urmc.rank(generate_table(2000, 4))
    middle_label = ranking.table.index[999]
    rows = urmc.charts.scores(ranking, selected=middle_label, top=2, bottom=1).datasets["rows"]
    assert [row["rank_text"] for row in rows] == ["1", "2", "1,000", "2,000"]
    assert [row["follows_omitted"] for row in rows] == [False, False, True, True]


def test_a_step_shows_the_scores_of_that_step():
    texts = render_texts(urmc.charts.scores(urmc.rank(load_eight_countries()), step=4))
    assert {"Scores after step 4, by attribute", "137.2", "−25.5"} <= set(texts)


@pytest.mark.parametrize("name", CHART_NAMES)
def test_every_chart_is_a_layer_chart_that_renders_with_two_attributes(name):
    chart = getattr(urmc.charts, name)(urmc.rank(generate_table(3, 2)))
    assert isinstance(chart, alt.LayerChart)
    assert not any("NaN" in (text or "") for text in render_texts(chart))


def test_names_with_special_meaning_in_vega_render_verbatim():
    names = ["a.b", "GDP [usd]", "it's", "constructor"]
    ranking = urmc.rank(load_eight_countries().set_axis(names, axis=1).rename({"UK": "__proto__"}))
    assert set(names) <= set(render_texts(urmc.charts.weights(ranking)))
    assert {*names, "__proto__"} <= set(render_texts(urmc.charts.scores(ranking, step=1)))
    assert "__proto__" in render_texts(urmc.charts.ranks(ranking))


def test_the_smallest_weights_are_pooled_and_segments_sum_to_the_score():
    ranking = urmc.rank(generate_table(12, 60))
    bars = pd.DataFrame(urmc.charts.scores(ranking).datasets["bars"]).groupby("label")
    assert bars.size().max() == 22
    assert bars["contribution"].sum().to_dict() == pytest.approx(ranking.scores.to_dict())


def test_top_zero_shows_only_the_bottom_objects():
    ranking = urmc.rank(generate_table(100, 3))
    rows = urmc.charts.scores(ranking, top=0, bottom=2).datasets["rows"]
    assert [row["rank_text"] for row in rows] == ["99", "100"]


@pytest.mark.parametrize(
    "options",
    [{"normalize": "rank"}, {"outliers": "cap"}, {"transform": {"attribute 2": "log"}}],
)
def test_segments_sum_to_the_scores_with_each_preprocessing_option(options):
    ranking = urmc.rank(generate_table(40, 4, missing_fraction=0.05), **options)
    bars = pd.DataFrame(urmc.charts.scores(ranking).datasets["bars"])
    totals = bars.groupby("label")["contribution"].sum()
    assert totals.tolist() == pytest.approx(ranking.scores[totals.index].tolist())


def test_the_legend_shows_direction_and_influence_except_for_negligible_attributes():
    table = {"a": [1, 2, 3, 4], "b": [8, 6, 4, 2], "c": [1, 5, 5, 1.001]}
    chart = urmc.charts.scores(urmc.rank(table, order="strongest"))
    legend_texts = {entry["text"] for entry in chart.datasets["legend"]}
    assert legend_texts == {"high a: 50%", "low b: 50%", "c: next to no influence"}
    assert "No direction has been confirmed." in " ".join(chart.title.subtitle)
    directed_chart = urmc.charts.scores(urmc.rank(table, lower_is_better="b"))
    assert "low b (stated): 50%" in render_texts(directed_chart)
    assert "confirmed" not in " ".join(directed_chart.title.subtitle)


@pytest.mark.parametrize("attribute_count", [1000, 13, 12])
def test_a_wide_table_defaults_to_sampled_sweeps(attribute_count):
    chart = urmc.charts.weights(urmc.rank(generate_table(15, attribute_count)))
    assert chart.title.text == ("Weights by step" if attribute_count == 12 else "Weights by sweep")
    assert len({row["x"] for row in chart.datasets["paths"]}) <= 70
