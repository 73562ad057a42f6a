"""Saved pages in Firefox and WebKit, operated with native pointer events."""

import pytest

import urmc_widgets as urmc
from tests.browser import webdrivers
from tests.browser.harness import READY_SELECTOR
from tests.export_helpers import read_embedding_snippet

pytestmark = [
    pytest.mark.hosts,
    # Selenium leaves a driver's error response open when it requests a shutdown.
    pytest.mark.filterwarnings("ignore:Implicitly cleaning up <HTTPError:ResourceWarning"),
    # Selenium's WebKit driver calls Selenium in a way that it has deprecated.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]

EIGHT_COUNTRIES = urmc.datasets.load("eight_countries")


@pytest.fixture(scope="module", params=[webdrivers.launch_firefox, webdrivers.launch_webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1280, 900)
        yield driver


@pytest.fixture
def open_saved_page(driver, tmp_path):
    """open_saved_page(widget, **options) saves the widget as ranking.html, and opens it."""
    page = webdrivers.WebDriverPage(driver)

    def open_widget(widget, **options):
        path = tmp_path / "ranking.html"
        widget.save_html(path, **options)
        widget.close()
        with path.open("a") as file:
            file.write(webdrivers.ERROR_LISTENER_SCRIPT)
        driver.get(path.as_uri())
        page.find_element(READY_SELECTOR)
        return page

    yield open_widget
    assert driver.execute_script("return window.pageErrors ?? []") == []


def test_report_supports_playback_what_ifs_and_analyses(open_saved_page):
    page = open_saved_page(urmc.explore(EIGHT_COUNTRIES, selected="Finland"))
    page.click_button("Previous step")
    page.find_element('.urmc[data-step="5"]')
    page.click_button("Last step")
    page.find_element('[data-attribute="Tub"] input').click()
    expected = urmc.rank(EIGHT_COUNTRIES.drop(columns="Tub"))
    page.wait_until(
        lambda: page.read_weights() == pytest.approx(expected.weights.to_dict(), abs=1e-9)
    )
    page.click_button("Why")
    page.wait_for_text(expected.explain("Finland").sentence.split(". ")[0])
    page.click_button("Reset")
    page.click_button("Would it hold")
    page.find_element(".urmc-figure svg")
    page.find_element('#urmc-csv[href^="blob:"]')


def test_tooltips_and_dragging_track_the_pointer_in_full_screen(open_saved_page):
    page = open_saved_page(urmc.explore(EIGHT_COUNTRIES), report=False, analyses=False)
    page.click_button("Full screen")
    page.find_element(".urmc:fullscreen")
    page.wait_until(lambda: page.read_zoom() > 1.2)
    try:
        pointer = page.hover_element('[data-chart="scores"] .mark-symbol path')
        tooltip_center = page.get_element_center(".urmc-tooltip")
        assert (
            max(abs(tooltip_center[0] - pointer[0]), abs(tooltip_center[1] - pointer[1]))
            < 200 * page.read_zoom()
        )
        page.drag_element('[aria-label="Move GDP"]', '[aria-label="Move IMR"]')
        page.wait_until(
            lambda: page.read_texts("[data-attribute] label") == ["LEB", "IMR", "GDP", "Tub"]
        )
        assert page.driver.execute_script("return String(getSelection())") == ""
    finally:
        page.driver.execute_script("document.exitFullscreen()")


def test_iframe_resizes_and_its_step_link_works_twice(open_saved_page, tmp_path):
    page = open_saved_page(urmc.lesson(EIGHT_COUNTRIES), analyses=False)
    course_path = tmp_path / "course.html"
    course_path.write_text(read_embedding_snippet().replace("640", "100"))
    page.driver.get(course_path.as_uri())
    for _ in range(2):
        page.wait_until(lambda: int(page.find_element("iframe").get_attribute("height")) > 400)
        page.find_element("a").click()
        page.driver.switch_to.frame(0)
        page.find_element('.urmc[data-step="4"]')
        page.click_button("Next step")
        page.find_element('.urmc[data-step="5"]')
        page.driver.switch_to.default_content()
