"""A widget in a Box, which a converted notebook renders with the page's own widget manager."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import EXTERNAL_URL_PATTERN
from tests.browser.jupyter import write_notebook
from tests.browser.page_helpers import click_button
from tests.browser.test_static_notebooks import CONVERTERS, cdn_handler, run_command

__all__ = ["cdn_handler"]

CELLS = [
    "import ipywidgets, urmc_widgets as urmc",
    "ipywidgets.VBox([urmc.explore(urmc.datasets.load('eight_countries'))])",
]


@pytest.mark.hosts
def test_boxed_explorer_offers_only_what_works_without_a_kernel(new_tab, cdn_handler, tmp_path):
    write_notebook(tmp_path / "index.ipynb", CELLS)
    command, output_name = CONVERTERS["nbconvert"]
    run_command(command, tmp_path)
    path = tmp_path / output_name
    path.write_bytes(re.sub(rb' integrity="[^"]+"', b"", path.read_bytes()))
    tab = new_tab()
    tab.context.route(EXTERNAL_URL_PATTERN, cdn_handler)
    widget = tab.open(path).page.locator(".widget-vbox .urmc")
    expect(widget.locator('[aria-label="Beside the field"] button')).to_have_text(
        ["Ranking", "Why"]
    )
    click_button(widget, "Turn it round")
    expect(widget.locator("[data-rewards]")).to_contain_text("high LEB and IMR")
