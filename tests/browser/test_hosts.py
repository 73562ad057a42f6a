"""Live hosts other than JupyterLab: state synchronizes between the page and Python."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import READY_SELECTOR
from tests.browser.jupyter import Notebook, run_server, start_jupyterlab, write_notebook

pytestmark = pytest.mark.hosts

# An observer in the kernel copies the first widget's `step` to the second.
CELLS = [
    "import urmc_widgets as urmc; data = urmc.datasets.load('eight_countries')",
    "leader = urmc.explore(data, step=1); leader",
    "follower = urmc.Poles(data, step=1); "
    "leader.observe(lambda change: setattr(follower, 'step', change.new), 'step'); follower",
]


def assert_round_trip(tab, start_step=1):
    tab.wait_for_widgets(2)
    widgets = tab.page.locator(READY_SELECTOR)
    widgets.first.get_by_role("button", name="Next step").click()
    expect(widgets.last).to_have_attribute("data-step", str(start_step + 1))
    expect(tab.page.locator(".urmc")).to_have_count(2)
    expect(tab.page.locator(".urmc-fallback")).to_have_count(0)


def test_notebook_7_synchronizes_state(browser):
    pytest.importorskip("notebook")
    with start_jupyterlab("notebook") as server, Notebook(browser, server, CELLS) as nb:
        assert_round_trip(nb.run_all())
        nb.reload()
        assert_round_trip(nb, start_step=2)
        # Notebook's own settings code throws this on every page, with or without a widget.
        nb.errors[:] = [error for error in nb.errors if "(reading 'schema')" not in error]


def test_voila_synchronizes_state(new_tab, tmp_path):
    pytest.importorskip("voila")
    write_notebook(tmp_path / "app.ipynb", CELLS)
    with run_server(tmp_path, "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1") as url:
        tab = new_tab()
        tab.page.goto(url)
        assert_round_trip(tab)
        # Voila's template requests an icon font.
        tab.requests[:] = [url for url in tab.requests if "fontawesome" not in url]


def test_marimo_synchronizes_state(new_tab, tmp_path):
    pytest.importorskip("marimo")
    cells = "".join(f"\n\n@app.cell\ndef _():\n    {cell}\n    return\n" for cell in CELLS)
    (tmp_path / "app.py").write_text(f"import marimo\n\napp = marimo.App()\n{cells}")
    with run_server(tmp_path, "marimo", "run", "app.py", "--headless") as url:
        # Sessions share a process, so the second visitor's page is never sent the asset.
        for _ in range(2):
            tab = new_tab()
            tab.page.goto(url)
            assert_round_trip(tab)
