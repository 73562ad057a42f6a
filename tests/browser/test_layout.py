"""The widget fits the viewport of a laptop, a projector and a phone."""

import re

import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import (
    add_long_names,
    click_button,
    get_attribute_row,
    open_stage,
    wait_for_animation,
)
from tests.samples import generate_table, load_eight_countries

LAPTOP_VIEWPORT = {"width": 1100, "height": 800}
MAIN_SELECTORS = [
    "[data-rewards]",
    ".urmc-main-view",
    ".urmc-player",
    "[data-chart=scores]",
    "[data-chart=ranks]",
]


def set_widget_width(page, width=1008):
    page.locator(".urmc").evaluate(f"root => root.style.width = '{width}px'")
    wait_for_animation(page)
    return page


def iter_stages(page):
    for name in page.get_by_role("tab").all_inner_texts():
        open_stage(page, name)
        wait_for_animation(page)
        yield name


def find_obscured_elements(page, selector):
    """Return the matches that are covered or clipped at the center of their top or bottom edge."""
    script = """elements => elements.filter(element => {
        const {left, width, top, bottom} = element.getBoundingClientRect();
        const isHit = y => element.contains(document.elementFromPoint(left + width / 2, y));
        return !(isHit(top + 2) && isHit(bottom - 2));
    }).map(element => element.dataset.attribute ?? element.className)"""
    assert page.locator(selector).count()
    return page.locator(selector).evaluate_all(script)


@pytest.mark.parametrize(
    "table",
    [
        load_eight_countries(),
        generate_table(200, 8),
        add_long_names(generate_table(60, 8)),
        generate_table(60, 15),
    ],
    ids=["4", "8", "long names", "15"],
)
def test_poles_ranking_and_controls_fit_one_viewport(show, table):
    page = set_widget_width(
        show(urmc.explore(table), viewport=LAPTOP_VIEWPORT, reduced_motion="reduce")
    )
    root = page.locator(".urmc")
    root.scroll_into_view_if_needed()
    assert find_obscured_elements(page, ", ".join([*MAIN_SELECTORS, "[data-attribute]"])) == []
    for name in table.columns:
        expect(get_attribute_row(page, name).get_by_role("checkbox")).to_be_checked()
        for direction in ("lower", "higher"):
            expect(
                get_attribute_row(page, name).get_by_role("button", name=direction)
            ).to_be_visible()
    count_truncated_script = (
        "names => names.filter(name => name.scrollWidth > name.clientWidth).length"
    )
    assert page.locator("[data-attribute] bdi").evaluate_all(count_truncated_script) == 0
    expect(page.get_by_role("button", name="Sandbox")).to_have_count(0)
    for name in iter_stages(page):
        assert root.bounding_box()["height"] <= 600, name
    open_stage(set_widget_width(page, 850), "Magnetise")
    assert root.bounding_box()["height"] <= 600
    assert find_obscured_elements(page, ", ".join(MAIN_SELECTORS)) == []


def test_many_attribute_rows_scroll_to_the_current_step_or_collapse_to_dots(show):
    page = set_widget_width(
        show(
            urmc.explore(generate_table(51, 49)), viewport=LAPTOP_VIEWPORT, reduced_motion="reduce"
        )
    )
    page.locator(".urmc").scroll_into_view_if_needed()
    assert page.locator(".urmc").bounding_box()["height"] <= 600
    summary_pattern = (
        r"high .+ and \d+ more, and low .+ and \d+ more\. No direction has been confirmed\.$"
    )
    expect(page.locator("[data-rewards] [aria-hidden]")).to_have_text(re.compile(summary_pattern))
    assert page.locator("[data-rewards]").evaluate("node => node.scrollHeight <= node.clientHeight")
    assert "attribute 1" not in find_obscured_elements(page, "[data-attribute]")
    click_button(page, "Previous step")
    expect(get_attribute_row(page, "attribute 47")).to_be_in_viewport()
    assert (
        find_obscured_elements(page, ", ".join([*MAIN_SELECTORS, ".urmc-captions", ".urmc-ticks"]))
        == []
    )
    page.get_by_label("Find an attribute").fill("TE 20")
    assert "attribute 20" not in find_obscured_elements(page, "[data-attribute]")
    click_button(page, "All 49 at once")
    expect(page.locator(".urmc-field")).to_have_attribute("data-style", "dots")
    click_button(page, "Controls")
    page.locator(".urmc-count").click()
    expect(page.locator(".urmc-sides bdi")).to_have_count(49)


def test_lesson_hides_rewards_until_the_score_stage_and_fits_a_projector(show):
    page = set_widget_width(
        show(urmc.lesson(load_eight_countries()), viewport={"width": 1280, "height": 720})
    )
    root, has_rewards_by_stage = page.locator(".urmc"), []
    for name in iter_stages(page):
        assert root.bounding_box()["height"] <= 600, name
        has_rewards_by_stage.append(page.locator("[data-rewards], [data-rewarded]").count() > 0)
    assert has_rewards_by_stage[:6] == [False, False, False, False, True, True]

    click_button(page, "Full screen")
    expect(page.get_by_label("Leave full screen")).to_be_visible()
    overflow_script = (
        "root => [root.scrollHeight - root.clientHeight, root.scrollWidth - root.clientWidth]"
    )
    for name in iter_stages(page):
        assert root.evaluate(overflow_script) == [0, 0], name
    open_stage(page, "Magnetise")
    assert (
        find_obscured_elements(page, ".urmc-main-view, .urmc-player, .urmc-cards, [data-attribute]")
        == []
    )
    for name in ("Predict", "Sandbox"):
        click_button(page, name)
        assert root.evaluate(overflow_script) == [0, 0], name


def test_controls_poles_and_scores_fit_one_phone_viewport(show):
    page = show(urmc.explore(urmc.datasets.load("states")), viewport={"width": 360, "height": 640})
    page.locator(".urmc-main-view").evaluate("view => view.scrollIntoView()")
    assert (
        find_obscured_elements(
            page, ".urmc-direction-button, [data-pole], .urmc-player, [data-chart=scores]"
        )
        == []
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 360
