"""During a reader's what-if, a saved page's content is recomputed or labelled as the author's."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import click_button, get_attribute_row, open_stage, read_weights
from tests.rpc_client import send_request

CHANGE_COUNT = 8
# Returns the visible text outside every labelled region, inside and outside the widget.
READ_UNLABELLED_TEXT_SCRIPT = """() => {
    const texts = {widget: "", page: ""};
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const {parentElement: parent, data} = walker.currentNode;
        if (parent.checkVisibility() && !parent.closest(":has(> .urmc-baseline-label), .on-screen"))
            texts[parent.closest(".urmc") ? "widget" : "page"] += data;
    }
    return texts;
}"""


def create_explorer():
    """Return an explorer with findings, and with a note that depends on the attributes."""
    table = urmc.datasets.load("countries").select_dtypes("number").dropna().iloc[::6]
    table = table.assign(Copy=table["Income"] + np.arange(len(table)), Skewed=table["Income"] ** 3)
    return urmc.explore(table, attributes=list(table), others="keep", outliers="keep")


def apply_random_change(page, explorer, rng):
    """Apply one change both to the page and to `explorer`."""
    scenario = send_request(explorer, "get_scenario")
    attribute = scenario["attributes"][rng.integers(len(scenario["attributes"]))]
    name, row = attribute["name"], get_attribute_row(page, attribute["name"])
    can_toggle = not attribute["on"] or len(explorer.ranking.weights) > 2
    changes = ["flip_ranking", *["set_attributes_enabled"] * 2 * can_toggle]
    changes += ["set_direction"] * attribute["on"] + ["reset"] * scenario["changed"]
    changes += [change for change in ("undo", "redo") if scenario[change]]
    match change := str(rng.choice(changes)):
        case "set_attributes_enabled":
            send_request(explorer, change, attributes=[name], on=not attribute["on"])
            control = row.get_by_role("checkbox")
        case "set_direction":
            direction = 0 if attribute["direction"] == 1 else 1
            send_request(explorer, change, attribute=name, direction=direction)
            control = row.get_by_role("button", name="higher")
        case _:
            send_request(explorer, change)
            label = "Turn it round" if change == "flip_ranking" else change.title()
            control = page.locator(".urmc").get_by_role("button", name=label).first
    control.dispatch_event("click")
    return change


@pytest.mark.parametrize(("seed", "has_report"), [(0, True), (1, False)])
def test_unlabelled_content_describes_the_displayed_ranking(new_tab, tmp_path, seed, has_report):
    explorer, rng = create_explorer(), np.random.default_rng(seed)
    baseline = explorer.ranking
    explorer.save_html(tmp_path / "page.html", description="A verdict.", report=has_report)
    page = new_tab(reduced_motion="reduce").open(tmp_path / "page.html").page
    findings = [finding.message for finding in baseline.findings]
    assert findings
    page.get_by_role("button", name=" finding").click()
    click_button(page, "Would it hold")
    verdict = page.locator(".urmc-headline:not(:empty)").text_content()
    changes, changed_states = [], []
    for _ in range(CHANGE_COUNT):
        changes.append(apply_random_change(page, explorer, rng))
        ranking, is_changed = explorer.ranking, send_request(explorer, "get_scenario")["changed"]
        changed_states.append(is_changed)
        expect(page.locator("[data-rewards]")).to_contain_text(ranking.rewards)
        expect(page.locator(".urmc-chart-panel")).to_contain_text(
            "the author's ranking" if is_changed else verdict, use_inner_text=True
        )
        assert read_weights(page) == pytest.approx(ranking.weights.to_dict()), changes
        texts = page.evaluate(READ_UNLABELLED_TEXT_SCRIPT)
        assert bool(texts["page"].strip()) != is_changed, changes
        for text in (*findings, verdict, f"{len(findings)} finding"):
            assert (text in texts["widget"]) != is_changed, (text, changes)
        for finding in findings:
            expect(page.locator(".urmc").get_by_text(finding)).to_be_visible()
        notes = page.locator(".urmc-notes li").all_text_contents()
        assert set(notes) <= set(ranking.public_notes), changes
    assert set(changed_states) == {False, True}
    explorer.close()


def test_what_if_labels_the_downloads_and_keeps_the_widget_in_position(new_tab, tmp_path):
    explorer = create_explorer()
    explorer.save_html(tmp_path / "page.html", analyses=False)
    page = new_tab(viewport={"width": 1280, "height": 700}).open(tmp_path / "page.html").page
    expect(page.get_by_role("button", name="Would it hold")).to_have_count(0)
    open_stage(page, "Rank")
    widget_top = page.locator(".urmc").bounding_box()["y"]
    click_button(page, "Turn it round")
    assert page.locator(".urmc").bounding_box()["y"] == pytest.approx(widget_top, abs=1)
    for role in ("button", "link"):
        with page.expect_download() as download:
            page.get_by_role(role, name="Download the author's").click()
        assert download.value.suggested_filename == "authors-ranking.csv"
        labels = pd.read_csv(download.value.path(), index_col=0).index
        assert list(labels) == list(explorer.ranking.table.index)
    page.locator("#appendix tr").last.scroll_into_view_if_needed()
    expect(page.locator(".urmc-baseline-label").last).to_be_in_viewport()
    click_button(page, "Reset")
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()
    explorer.close()
