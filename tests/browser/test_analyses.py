"""The analysis panels: "Why", "Would it hold" and "Other methods"."""

import re

from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import click_button, find_text_layout_errors, get_attribute_row
from tests.samples import load_eight_countries

SETUP_CODE = """
import urmc_widgets as urmc
from tests.samples import load_eight_countries, generate_table
"""


def open_analysis(page, name):
    click_button(page, name)
    panel = page.locator(".urmc-chart-panel")
    expect(panel).to_have_attribute("data-state", "done")
    return panel


def test_analyses_update_with_the_selection_and_the_ranking(notebook):
    nb = notebook(
        SETUP_CODE, "w = urmc.explore(load_eight_countries().assign(published_rank=range(8))); w"
    )
    page, ranking = nb.page, urmc.rank(load_eight_countries())
    panel = open_analysis(page, "Why")
    expect(panel).to_contain_text(ranking.explain("USA", "Ireland").sentence)
    nb.run("w.selected = ['Finland', 'Italy']")
    click_button(panel, "Swap them")
    expect(panel).to_contain_text(ranking.explain("Italy", "Finland").sentence)
    click_button(panel, "Tub")
    nb.wait_for_value("w.selected_attributes", ["Tub"])
    assert not find_text_layout_errors(page)

    panel, stability = open_analysis(page, "Would it hold"), urmc.stability(ranking)
    expect(panel).to_contain_text(stability.sentences()[0])
    expect(panel.locator("text[font-weight='700']", has_text="Finland")).to_be_visible()
    panel.locator(".urmc-chart").get_by_text("Spain").click()
    nb.wait_for_value("w.selected", ["Spain"])
    for index, kind in enumerate(["ranks", "ranks", "weights", "variants", "orders", "leave_outs"]):
        panel.get_by_label("Evidence").select_option(index=index)
        expect(panel).to_contain_text(stability.findings[kind])
        assert not find_text_layout_errors(page)

    panel = open_analysis(page, "Other methods")
    click_button(panel, "TOPSIS")
    expect(panel.locator(".urmc-chart")).to_contain_text("rank under TOPSIS")
    expect(panel.get_by_role("button", name="TOPSIS")).to_be_focused()
    panel.get_by_label("Official ranking").select_option(label="published_rank (lowest is best)")
    expect(panel.locator(".urmc-chart")).to_contain_text("rank under the reference")
    page.get_by_role("button", name="Turn it round").click()
    flipped = ranking.rerank(lower_is_better="GDP", others="follow")
    expect(panel).to_contain_text(urmc.compare(flipped, range(8), reference_is="ranks").findings[0])
    click_button(page, "Ranking")
    expect(open_analysis(page, "Other methods")).to_contain_text("rank under the reference")


def test_slow_resampling_runs_on_request_and_can_be_cancelled(notebook):
    nb = notebook(SETUP_CODE, "w = urmc.explore(generate_table(200_000, 4)); w")
    panel = open_analysis(nb.page, "Would it hold")
    click_button(panel, "Run 1,000 resamples")
    expect(panel.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d+"))
    click_button(panel, "Cancel")
    expect(panel).to_contain_text("Cancelled.")
    nb.wait_for_value(
        "(len(w._dispatcher._paused_jobs), w._analysis_service._cached_stability)", (0, None)
    )
    click_button(panel, "Try again")
    expect(panel.get_by_role("button", name="Run 100 resamples")).to_be_visible()
    nb.run("w.selected = w.ranking.table.index[123_456]")
    sentence = nb.evaluate_expression("w.ranking.explain(w.selected[0]).sentence")
    expect(open_analysis(nb.page, "Why")).to_contain_text(sentence)


def test_saved_page_updates_the_explanation_and_keeps_precomputed_stability(new_tab, tmp_path):
    explorer = urmc.explore(load_eight_countries(), selected="Finland")
    explorer.save_html(tmp_path / "page.html", report=False)
    page, ranking = new_tab().open(tmp_path / "page.html").page, explorer.ranking
    expect(open_analysis(page, "Other methods")).to_contain_text(urmc.compare(ranking).findings[0])
    panel = open_analysis(page, "Why")
    get_attribute_row(page, "IMR").get_by_role("checkbox").uncheck()
    reranked = ranking.rerank(attributes=["GDP", "LEB", "Tub"])
    expect(panel).to_contain_text(reranked.explain("Finland").sentence)
    panel = open_analysis(page, "Would it hold")
    expect(panel).to_contain_text("the author's ranking")
    click_button(page, "Reset")
    expect(panel).to_contain_text(urmc.stability(ranking).sentences()[0])
