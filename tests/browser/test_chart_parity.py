"""The widget and `urmc.charts` share Vega specifications, and must supply the same data."""

import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.browser.page_helpers import click_button, wait_for_animation
from tests.samples import generate_table, load_eight_countries

READ_MARK_DATA_SCRIPT = """(chart, marks) =>
    [...chart.querySelectorAll(marks)].flatMap(({__data__: item}) =>
        item.mark.marktype === "line" ? item.mark.items.map(point => point.datum) : item.datum)"""
DISABLE_ONLY_SCRIPT = """(rows, disabledName) => {
    for (const row of rows) {
        const checkbox = row.querySelector("input[type=checkbox]");
        if (checkbox.checked === (row.dataset.attribute === disabledName)) checkbox.click();
    }
}"""


def assert_mark_data_equal(page, name, mark_selector, expected_rows, columns):
    chart = page.locator(f"[data-chart={name}]")
    chart.locator(mark_selector).first.wait_for(state="attached")
    rendered_rows = chart.evaluate(READ_MARK_DATA_SCRIPT, mark_selector)
    actual, expected = (
        pd.DataFrame(records)[columns].dropna().sort_values(columns, ignore_index=True)
        for records in (rendered_rows, expected_rows)
    )
    pd.testing.assert_frame_equal(actual, expected, check_dtype=False)


def assert_charts_match(page, ranking, by):
    weights, ranks = urmc.charts.weights(ranking, by=by), urmc.charts.ranks(ranking, by=by)
    line_selector = ".mark-line path"
    assert_mark_data_equal(
        page, "ranks", line_selector, ranks.datasets["paths"], ["name", "x", "rank"]
    )
    if len(ranking.weights) > 8:
        click_button(page, "Weights")
    assert_mark_data_equal(
        page, "weights", line_selector, weights.datasets["paths"], ["name", "x", "weight"]
    )
    bars = urmc.charts.scores(ranking).datasets["bars"]
    columns = ["label", "name", "positive", "estimated", "contribution"]
    assert_mark_data_equal(page, "scores", ".mark-rect path", bars, columns)


@pytest.mark.parametrize(("attribute_count", "by"), [(5, "pair"), (53, "pair"), (76, "sweep")])
def test_chart_data_matches_python_for_short_and_long_timelines(show, attribute_count, by):
    ranking = urmc.rank(generate_table(40, attribute_count, missing_fraction=0.02))
    assert_charts_match(show(urmc.explore(ranking, by=by)), ranking, by)


def test_charts_updated_in_place_match_python_after_each_what_if(show):
    table = generate_table(40, 5)
    page = show(urmc.explore(table))
    for disabled_name in ("attribute 1", "attribute 3"):
        # Two changes within one animation frame leave the row count unchanged.
        page.locator("[data-attribute]").evaluate_all(DISABLE_ONLY_SCRIPT, disabled_name)
        wait_for_animation(page)
        assert_charts_match(page, urmc.rank(table.drop(columns=disabled_name)), "pair")


@pytest.mark.parametrize(("step", "by"), [(4, "pair"), (5, "sweep")])
def test_static_field_chart_numbers_steps_like_the_player(show, step, by):
    flipped = urmc.rank(load_eight_countries(), lower_is_better=["IMR", "Tub"], others="follow")
    counter = show(urmc.explore(flipped, step=step, by=by)).locator(".urmc-counter").inner_text()
    assert counter in ("Step 4 of 7", "Sweep 2 of 4")
    assert counter in urmc.charts.field(flipped, step=step, by=by).description
