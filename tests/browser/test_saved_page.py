import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.harness import READY_SELECTOR
from tests.browser.page_helpers import click_button, open_stage
from tests.export_helpers import EDGE_CASE_NAMES, create_edge_case_table, read_embedding_snippet


@pytest.fixture
def explorer():
    widget = urmc.explore(urmc.datasets.load("eight_countries"), step=2)
    yield widget
    widget.close()


def test_page_opens_at_the_saved_step_and_plays_without_a_kernel(show, explorer):
    page = show(explorer)
    expect(page.locator(READY_SELECTOR)).to_have_attribute("data-step", "2")
    expect(page.locator(".urmc-fallback")).to_have_count(0)
    page.get_by_role("button", name="Next step").click()
    expect(page.locator(READY_SELECTOR)).to_have_attribute("data-step", "3")


def test_url_fragment_sets_the_step(show, explorer):
    page = show(explorer, "#step=4")
    expect(page.locator(READY_SELECTOR)).to_have_attribute("data-step", "4")
    for fragment, step in [("step=0", 0), ("step=four", 0), ("step=-1", 0), ("step=99", 6)]:
        page.evaluate(f"location.hash = {fragment!r}")
        expect(page.locator(READY_SELECTOR)).to_have_attribute("data-step", str(step))


def test_theme_tracks_the_preferred_color_scheme(show, explorer):
    is_text_light_script = (
        f"+getComputedStyle(document.querySelector({READY_SELECTOR!r})).color.match(/\\d+/) > 128"
    )
    page = show(explorer, color_scheme="dark")
    assert page.evaluate(is_text_light_script)
    page.emulate_media(color_scheme="light")
    page.wait_for_function(f"() => !({is_text_light_script})")


def test_page_fits_a_phone_viewport(show, explorer):
    page = show(explorer, viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    assert page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [360, 360]


def test_documented_iframe_resizes_and_its_step_link_works_repeatedly(new_tab, explorer, tmp_path):
    explorer.save_html(tmp_path / "ranking.html", analyses=False, report=False)
    course_path = tmp_path / "course.html"
    course_path.write_text(
        read_embedding_snippet().replace("<iframe", '<iframe sandbox="allow-scripts"')
    )
    page = new_tab().open(course_path, widget_count=0).page
    frame = page.frame_locator("iframe")
    widget = frame.locator(READY_SELECTOR)
    expect(widget).to_have_attribute("data-step", "2")
    for navigate_away in (
        lambda: click_button(frame, "Next step"),
        lambda: open_stage(frame, "Data"),
        None,
    ):
        page.get_by_role("link").click()
        expect(widget).to_have_attribute("data-step", "4")
        expect(frame.get_by_role("tab", selected=True)).to_have_text("Magnetise")
        if navigate_away:
            navigate_away()
    fits_frame_script = """() => {
        const { scrollWidth, clientWidth, offsetHeight } = document.documentElement;
        return scrollWidth <= clientWidth && Math.abs(offsetHeight - innerHeight) <= 1;
    }"""
    for width in (400, 1200):
        page.set_viewport_size({"width": width, "height": 700})
        page.frames[1].wait_for_function(f"() => innerWidth > {width - 40} && innerWidth < {width}")
        page.frames[1].wait_for_function(fits_frame_script)


def test_report_explains_downloads_its_csv_and_prints(new_tab, axe, tmp_path):
    ranking = urmc.rank(urmc.datasets.load("countries"))
    urmc.explore(ranking).save_html(tmp_path / "report.html", title="Lives")
    phone_options = {"viewport": {"width": 360, "height": 740}, "is_mobile": True}
    page = new_tab(**phone_options).open(tmp_path / "report.html").page
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page = new_tab().open(tmp_path / "report.html").page
    widget = page.locator(READY_SELECTOR)
    assert axe(page) == []

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert list(pd.read_csv(download.value.path(), index_col=0).index) == list(ranking.table.index)

    widget.get_by_placeholder("Find an object").fill("Peru")
    page.keyboard.press("Enter")
    click_button(widget, "Why")
    expect(widget).to_contain_text(ranking.explain("Peru").sentence.split(". ")[0])
    for name, heading in [("Other methods", "Do other methods"), ("Would it hold", "Would it")]:
        section = page.locator(".report", has=page.get_by_role("heading", name=heading))
        verdict = section.locator("p").first.text_content()
        click_button(widget, name)
        expect(widget).to_contain_text(verdict, use_inner_text=True)
    # The verdict applies to the saved ranking, so it must be hidden once the ranking changes.
    click_button(widget, "Turn it round")
    expect(widget).not_to_contain_text(verdict, use_inner_text=True)
    click_button(widget, "Reset")
    expect(widget).to_contain_text(verdict, use_inner_text=True)

    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("#appendix tbody tr:visible")).to_have_count(187)
    expect(widget).to_be_hidden()
    expect(page.get_by_role("heading", name="Lives")).to_have_css("color", "rgb(0, 0, 0)")


def test_summary_is_displayed_without_javascript(new_tab, explorer, tmp_path):
    explorer.save_html(tmp_path / "widget.html", analyses=False, report=False)
    page = new_tab(java_script_enabled=False).open(tmp_path / "widget.html", widget_count=0).page
    expect(page.get_by_role("row", name=re.compile(r"GDP.*\+1.90"))).to_be_visible()
    expect(page.get_by_role("cell", name="Finland")).to_be_visible()


def test_names_are_rendered_as_text(show):
    table = create_edge_case_table()
    page = show(urmc.explore(table, selected=EDGE_CASE_NAMES[:2]))
    pole_names = page.locator("[data-pole]").evaluate_all(
        "poles => poles.map(pole => pole.dataset.pole)"
    )
    assert set(pole_names) == set(table.columns)
    text = page.locator(READY_SELECTOR).text_content()
    assert [name for name in table.columns if name not in text] == []
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
