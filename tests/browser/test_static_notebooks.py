"""Notebooks converted to HTML by standard tools, and opened with and without a network."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec

import ipywidgets
import pytest
from ipywidgets.embed import dependency_state, embed_minimal_html
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.harness import EXTERNAL_URL_PATTERN, READY_SELECTOR
from tests.browser.jupyter import build_environment, write_notebook
from tests.export_helpers import (
    PRIVATE_STRINGS,
    create_edge_case_table,
    decode_embedded_data,
    write_private_file,
)

CELLS = [
    "import ipywidgets, urmc_widgets as urmc; from tests.export_helpers import *",
    "data = urmc.datasets.load('eight_countries'); shared = urmc.explore(data, step=1); shared",
    "shared",
    "print('The leader is', shared.ranking.table.index[0])",
    "urmc.explore(create_edge_case_table(), selected=EDGE_CASE_NAMES)",
    "urmc.explore(next(__import__('pathlib').Path().glob('*.csv')))",
    "for _ in range(6): display(urmc.explore(data))",
    "ipywidgets.VBox([urmc.Poles(data)])",
    # None of these widgets is displayed when the cell finishes.
    "from IPython.display import clear_output\n"
    "private = data.assign(**{PRIVATE_STRINGS[0]: range(8)})\n"
    "hidden = urmc.explore(private); closed = urmc.explore(private); display(closed)\n"
    "closed.close(); display(urmc.explore(private)); clear_output()",
]
# Ten widgets: one is displayed twice, and the one in a box needs the page's own widget manager.
OFFLINE_WIDGET_COUNT = 10
CONVERTERS = {
    "nbconvert": ("jupyter nbconvert --execute --to html index.ipynb", "index.html"),
    "quarto": ("quarto render index.ipynb --execute --to html", "index.html"),
    "myst_nb": ("sphinx-build -W -C -D extensions=myst_nb . site", "site/index.html"),
}
SLOW_CONVERTERS = [
    pytest.param(converter, marks=pytest.mark.hosts) for converter in ("quarto", "myst_nb")
]
# Maps each CDN URL pattern to the npm package that contains the same files.
CDN_PACKAGES = {
    r"require.*/(require)\.min(\.js)": "requirejs@2.3.7",
    r"jquery@[^/]+/(.*)": "jquery@3.5.1",
    r"html-manager@[^/]+/(.*)": "@jupyter-widgets/html-manager@1.0.15",
    r"anywidget@[^/]+/(.*)": "anywidget@0.11.0",
    r"mathjax/[^/]+/([^?]*)": "mathjax@2.7.7",
}
TYPESET_SCRIPT = """window.MathJax?.Hub &&
    new Promise((resolve) => MathJax.Hub.Queue(["Typeset", MathJax.Hub], resolve))"""


def run_command(command, directory):
    environment = build_environment(directory) | {"QUARTO_PYTHON": sys.executable}
    process = subprocess.run(
        command.split(), cwd=directory, env=environment, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr


def create_notebook(directory):
    write_private_file(directory)
    return write_notebook(directory / "index.ipynb", CELLS)


@pytest.fixture(scope="module", params=["nbconvert", *SLOW_CONVERTERS])
def published_path(request, browser, tmp_path_factory):
    if not (find_spec(request.param) or shutil.which(request.param)):
        pytest.skip(f"{request.param} is not installed")
    directory = tmp_path_factory.mktemp(request.param)
    create_notebook(directory)
    command, output_name = CONVERTERS[request.param]
    run_command(command, directory)
    return directory / output_name


@pytest.fixture(scope="module")
def cdn_handler(tmp_path_factory):
    """Return a Playwright route handler that serves CDN requests from npm packages."""
    package_directories = {}
    for pattern, package in CDN_PACKAGES.items():
        directory = tmp_path_factory.mktemp("npm")
        subprocess.run(["npm", "pack", "--silent", package], cwd=directory, check=True)
        with tarfile.open(next(directory.glob("*.tgz"))) as archive:
            archive.extractall(directory, filter="data")
        package_directories[pattern] = directory / "package"

    def handle_route(route):
        url = route.request.url
        if "/latest.js" in url:
            # The real latest.js looks up the newest MathJax version, and then loads it this way.
            source = json.dumps(url.replace("latest.js", "MathJax.js"))
            script = f"Object.assign(document.createElement('script'), {{src: {source}}})"
            return route.fulfill(
                body=f"document.head.append({script})", content_type="text/javascript"
            )
        for pattern, directory in package_directories.items():
            if match := re.search(pattern, url):
                path = directory / "".join(match.groups())
                return route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})
        return route.fallback()

    return handle_route


def assert_widgets_interactive(page, rendered_count):
    """Assert that `rendered_count` widgets are interactive, and the rest show their fallback."""
    widgets = page.locator(READY_SELECTOR)
    widgets.first.get_by_role("button", name="Next step").click()
    expect(widgets.nth(0)).to_have_attribute("data-step", "2")
    expect(widgets.nth(1)).to_have_attribute("data-step", "2")
    expect(page.locator(".urmc")).to_have_count(rendered_count)
    expect(page.locator(".urmc-fallback:visible")).to_have_count(
        OFFLINE_WIDGET_COUNT + 1 - rendered_count
    )
    text = widgets.nth(2).text_content()
    assert [name for name in create_edge_case_table().columns if name not in text] == []
    assert page.evaluate("window.ran") is None
    panel_buttons = widgets.nth(4).locator('[aria-label="Beside the field"] button')
    expect(panel_buttons).to_have_text(["Ranking", "Why"])
    widgets.nth(4).get_by_role("button", name="Turn it round").click()
    expect(widgets.nth(4).locator("[data-rewards]")).to_contain_text("high LEB and IMR")
    # Each other widget, each fallback and the printed leader gets one label.
    outputs = page.locator(".urmc-baseline-label").locator("..")
    expect(outputs).to_have_count(OFFLINE_WIDGET_COUNT + 1)
    expect(outputs.filter(has_text="The leader is USA")).to_have_count(1)
    expect(outputs.locator("[data-what-if]")).to_have_count(0)
    widgets.nth(4).get_by_role("button", name="Reset").click()
    expect(outputs).to_have_count(0)


def test_widgets_are_interactive_offline(new_tab, published_path):
    tab = new_tab().open(published_path, widget_count=OFFLINE_WIDGET_COUNT)
    assert_widgets_interactive(tab.page, OFFLINE_WIDGET_COUNT)
    # The tools' templates request these libraries, and Quarto's fails without RequireJS.
    tab.requests[:] = [
        url for url in tab.requests if not any(re.search(pattern, url) for pattern in CDN_PACKAGES)
    ]
    tab.errors[:] = [error for error in tab.errors if "define is not defined" not in error]


def test_styles_are_isolated_from_a_widget_of_another_version(new_tab, published_path):
    tab = new_tab().open(published_path, widget_count=OFFLINE_WIDGET_COUNT)
    # Reproduce the markup and the registrations of the first release's loader and view.
    tab.page.evaluate("""() => {
        const el = document.body.appendChild(document.createElement("div"));
        el.innerHTML = '<style>.urmc { rotate: 9deg }</style><div class="urmc" id="old"></div>';
        urmcViews.set("anywidget:old", null);
        urmcDrawn.add("old");
    }""")
    read_style_script = "(root) => [getComputedStyle(root).rotate, getComputedStyle(root).position]"
    assert tab.page.locator("#old").evaluate(read_style_script) == ["9deg", "static"]
    assert tab.page.locator(READY_SELECTOR).first.evaluate(read_style_script) == [
        "none",
        "relative",
    ]
    tab.requests.clear()
    tab.errors[:] = [error for error in tab.errors if "define is not defined" not in error]


@pytest.mark.hosts
def test_widgets_render_once_when_cdns_are_reachable(new_tab, published_path, cdn_handler):
    tab = new_tab()
    tab.context.route(EXTERNAL_URL_PATTERN, cdn_handler)
    # npm's RequireJS is not minified, so it would fail the page's integrity check.
    copy_path = published_path.with_name("unchecked.html")
    copy_path.write_bytes(re.sub(rb' integrity="[^"]+"', b"", published_path.read_bytes()))
    tab.open(copy_path, widget_count=OFFLINE_WIDGET_COUNT + 1)
    tab.page.wait_for_load_state("networkidle")
    tab.page.evaluate(TYPESET_SCRIPT)
    assert_widgets_interactive(tab.page, OFFLINE_WIDGET_COUNT + 1)
    expect(tab.page.locator(".urmc .mjx-chtml")).to_have_count(0)


@pytest.mark.hosts
def test_box_embedded_without_the_bundle_shows_its_fallback(new_tab, cdn_handler, tmp_path):
    ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    box, path = ipywidgets.VBox([urmc.Poles(ranking)]), tmp_path / "box.html"
    embed_minimal_html(path, [box], state=dependency_state([box], drop_defaults=False))
    path.write_bytes(re.sub(rb' integrity="[^"]+"', b"", path.read_bytes()))
    tab = new_tab()
    tab.context.route(EXTERNAL_URL_PATTERN, cdn_handler)
    body = tab.open(path, widget_count=0).page.locator("body")
    expect(body).to_contain_text(ranking.rewards)
    expect(body).not_to_contain_text("kernel")


def test_each_fallback_appears_once_without_javascript(new_tab, published_path):
    tab = new_tab(java_script_enabled=False).open(published_path, widget_count=0)
    expect(tab.page.locator(".urmc-fallback:visible")).to_have_count(OFFLINE_WIDGET_COUNT + 1)
    expect(tab.page.get_by_role("cell", name="Ward 5")).to_have_count(1)
    assert "object at 0x" not in tab.page.content()
    tab.requests.clear()


def test_notebook_with_ten_widgets_is_at_most_1_mb_and_has_no_private_data(tmp_path):
    path = create_notebook(tmp_path)
    run_command("jupyter execute --inplace index.ipynb", tmp_path)
    assert path.stat().st_size <= 1_000_000
    decoded_text = decode_embedded_data(path.read_text(encoding="utf-8"))
    assert "Ward 5" in decoded_text
    assert [
        secret for secret in [*PRIVATE_STRINGS, os.fspath(tmp_path)] if secret in decoded_text
    ] == []
    # Clearing the outputs leaves only the metadata.
    metadata = json.loads(path.read_text(encoding="utf-8"))["metadata"]
    assert re.findall(r"Ward 5|Beds", decode_embedded_data(json.dumps(metadata))) == []
