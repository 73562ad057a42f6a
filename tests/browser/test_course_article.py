"""The course's article, from the first chapter to the last."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page_helpers import click_button, find_text_layout_errors
from urmc_widgets.widgets import course_export
from urmc_widgets.widgets.course_article import rank_article_tables

PHONE_OPTIONS = {"viewport": {"width": 390, "height": 800}, "reduced_motion": "reduce"}
# For each chapter: the selector of its control, and the keys that do the task.
TASK_KEYS = {
    "weights": ("input", ["End"]),
    "magnets": ("input", ["Home"]),
    "attraction": ("[data-pole=Y]", ["ArrowLeft"] * 6),
    "repulsion": ("[data-pole=Y]", ["ArrowRight"] * 9),
    "pairs": ("[data-direction]", ["ArrowRight", "ArrowRight", "Enter", *["PageDown"] * 4]),
    "percentages": ("button", ["Enter"]),
    "ranking": ("select", ["J"]),
    "agreement": ("input", ["End"]),
    "useless": ("input", ["End"]),
    "repeats": ("input", ["End"]),
    "independence": ("input", ["End"]),
    "direction": (".course-control button", ["Enter"]),
    "sample": (".urmc-handle", ["Shift+ArrowUp"] * 9),
}


@pytest.fixture(scope="module")
def index_path(tmp_path_factory):
    """Save the article and only one further page, because each takes time to compute."""
    with pytest.MonkeyPatch.context() as patch:
        pages = [course_export._create_missing_values_page()]
        patch.setattr(course_export, "_create_further_pages", lambda: pages)
        return course_export.save_course(tmp_path_factory.mktemp("course"))


def read_scores(chapter):
    rows = chapter.locator("[role=rowgroup] > *").all_inner_texts()
    return {cells[1]: float(cells[-1].replace("−", "-")) for cells in map(str.splitlines, rows)}


def test_every_chapter_is_completed_by_keyboard_on_a_phone(new_tab, index_path, axe):
    page = new_tab(**PHONE_OPTIONS, color_scheme="dark").open(index_path).page
    expect(page.get_by_role("link", name="Start")).to_be_in_viewport()
    for chapter_id, (selector, keys) in TASK_KEYS.items():
        chapter = page.locator(f"#{chapter_id}")
        conclusion, agreements = map(chapter.locator, (".course-conclusion", "[data-agreement]"))
        assert conclusion.is_hidden()
        initial_agreements = agreements.all_text_contents()
        chapter.locator(".urmc").locator(selector).last.focus()
        for key in keys:
            page.keyboard.press(key)
        expect(conclusion).to_be_visible()
        if final_agreements := agreements.all_text_contents():
            claimed = set(re.findall(r"\d\.\d\d", conclusion.text_content()))
            assert set(final_agreements) <= claimed <= {*initial_agreements, *final_agreements}
        chapter.locator("[data-correct]").press("Enter")
    expect(page.locator("nav [data-progress]")).to_have_text("13 of 13")
    expected_scores = rank_article_tables()["sample"].scores.sort_values(ascending=False)
    scores = read_scores(page.locator("#percentages"))
    assert list(scores.items()) == list(expected_scores.round(1).items())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert find_text_layout_errors(page) == []
    assert axe(page) == []


def test_progress_and_position_survive_a_reload(new_tab, index_path):
    page = new_tab(**PHONE_OPTIONS).open(index_path).page
    for chapter_id, answer in [
        ("weights", "Different weights"),
        ("sample", "A few similar countries"),
    ]:
        chapter = page.locator(f"#{chapter_id}")
        click_button(chapter, "Show me")
        click_button(chapter, answer)
    expect(page).to_have_url(re.compile("#sample$"))
    page.reload()
    expect(chapter.locator("h2")).to_be_in_viewport()
    expect(chapter.locator(".course-feedback")).to_contain_text("Not quite.")
    expect(page.locator("nav [data-progress]")).to_have_text("1 of 13")
    expect(page.get_by_role("link", name="Resume")).to_have_attribute(
        "href", re.compile("#magnets$")
    )
    click_button(page, "Clear my progress")
    expect(page.locator("nav [data-progress]")).to_have_text("0 of 13")

    page.get_by_text("Contents").click()
    page.locator("nav").get_by_role("link", name="Missing values").click()
    expect(page.locator("td[data-estimated]")).to_be_in_viewport(ratio=0.95)
