"""What-ifs in a saved page.

tests/widgets/test_offline_parity.py compares the computed values with Python's.
"""

import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import (
    click_button,
    get_attribute_labels,
    get_attribute_row,
    read_score_rows,
    read_weights,
)


def assert_page_matches(page, ranking):
    expect(page.locator("[data-rewards]")).to_contain_text(ranking.rewards.split(".")[0])
    assert read_weights(page) == pytest.approx(ranking.weights.to_dict(), abs=1e-9)
    displayed_ranks = {label: rank for rank, label, _ in read_score_rows(page)}
    assert displayed_ranks == ranking.ranks[list(displayed_ranks)].to_dict()


def test_saved_page_reorders_disables_sets_a_direction_and_resets(show):
    table = urmc.datasets.load("eight_countries")
    page = show(urmc.explore(table))
    page.get_by_role("button", name="Move GDP").press("ArrowDown")
    expect(get_attribute_labels(page)).to_have_text(["LEB", "GDP", "IMR", "Tub"])
    assert_page_matches(page, urmc.rank(table, attributes=["LEB", "GDP", "IMR", "Tub"]))

    get_attribute_row(page, "Tub").get_by_role("checkbox").click()
    without_tub = urmc.rank(table, attributes=["LEB", "GDP", "IMR"])
    assert_page_matches(page, without_tub)

    with pytest.raises(urmc.InputError) as exc_info:
        without_tub.rerank(higher_is_better="GDP")
    page.get_by_role("button", name="higher GDP is better").click()
    expect(page.locator("[data-question]")).to_contain_text(exc_info.value.message)
    assert read_weights(page) == pytest.approx(without_tub.weights.to_dict())
    remedy = exc_info.value.remedies[0]
    click_button(page, remedy.words)
    assert_page_matches(page, without_tub.rerank(higher_is_better="GDP", **remedy))

    click_button(page, "Reset")
    assert_page_matches(page, urmc.rank(table))
    expect(get_attribute_labels(page)).to_have_text(list(table.columns))


def test_attribute_can_be_disabled_in_a_table_with_missing_values(show):
    ranking = urmc.rank(urmc.datasets.load("countries"))
    page = show(urmc.explore(ranking))
    get_attribute_row(page, "Income").get_by_role("checkbox").uncheck()
    assert_page_matches(page, ranking.rerank(attributes=list(ranking.weights.index.drop("Income"))))
    click_button(page, "Reset")
    click_button(page, "Turn it round")
    assert_page_matches(page, ranking.rerank(lower_is_better="Income", others="follow"))


def test_reversed_page_asks_for_the_best_end_and_keeps_the_answer(show):
    states = urmc.datasets.load("states")
    page = show(urmc.explore(states))
    page.locator("[data-question]").get_by_text("New Hampshire, Vermont, Wyoming").click()
    expect(page.locator("[data-question]")).to_have_count(0)
    for name in ("Violent crime", "Murder"):
        get_attribute_row(page, name).get_by_role("checkbox").click()
    expected = urmc.rank(states, attributes=["Graduation", "Poverty"], best="Vermont")
    assert_page_matches(page, expected)
