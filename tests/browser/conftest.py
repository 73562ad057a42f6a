"""Fixtures that open pages and notebooks. A page error or external request fails the test."""

import os
from contextlib import ExitStack

import pytest

from tests.browser.harness import BrowserNotFoundError, Tab, launch_chromium
from tests.browser.jupyter import REPOSITORY_ROOT, Notebook, start_jupyterlab

# A test's page closes before V8's optimizing compilers recover the CPU time that they take.
NO_OPTIMIZER_FLAG = "--js-flags=--no-maglev --no-turbofan"


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            chromium = stack.enter_context(launch_chromium(NO_OPTIMIZER_FLAG))
        except BrowserNotFoundError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        yield chromium


@pytest.fixture(scope="session")
def lab(browser):
    with start_jupyterlab() as server:
        yield server


@pytest.fixture(scope="session")
def lab_tab(browser, lab):
    """The JupyterLab page that the tests share, because loading it takes seconds of CPU time."""
    with Notebook(browser, lab) as tab:
        yield tab


@pytest.fixture
def new_tab(browser):
    """new_tab(**context options) returns an empty Tab."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Tab(browser, **options))


@pytest.fixture
def show(new_tab, tmp_path_factory):
    """show(widget, "#step=2", **context options) saves the widget and returns the rendered Page."""

    def show_widget(widget, fragment="", **options):
        path = tmp_path_factory.mktemp("page") / "widget.html"
        widget.save_html(path, report=False, analyses=False)
        return new_tab(**options).open(path, fragment).page

    return show_widget


@pytest.fixture
def notebook(lab_tab):
    """notebook(*cells, widget_count=1) runs the cells in JupyterLab and returns the Notebook."""
    with ExitStack() as stack:

        def run_notebook(*cells, widget_count=1, **options):
            nb = stack.enter_context(lab_tab.open_temporary(cells, **options))
            return nb.run_all(widget_count)

        yield run_notebook


@pytest.fixture(scope="session")
def axe():
    """axe(page) lists the serious and critical accessibility violations in the widgets."""
    axe_path = REPOSITORY_ROOT / "js/node_modules/axe-core/axe.min.js"
    if not axe_path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No axe-core: run `npm ci` in js/.")

    def find_violations(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe_path.read_text(encoding="utf-8"))
        # Describing and transferring the nodes that pass takes longer than checking them.
        script = "async () => (await axe.run('.urmc', {resultTypes: ['violations']})).violations"
        return [
            f"{violation['id']}: "
            f"{[node['html'] + node['failureSummary'] for node in violation['nodes']]}"
            for violation in page.evaluate(script)
            if violation["impact"] in ("serious", "critical")
        ]

    return find_violations
