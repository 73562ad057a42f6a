"""Displayed Altair charts render offline without setup, and their labels are escaped."""

import nbformat
from nbconvert import HTMLExporter
from playwright.sync_api import expect

LABELS = ["</script><b id=x>", "<!--<script>", "$a$ & $b$"]
CELLS = [
    "import altair as alt, urmc_widgets as urmc\n"
    "data = urmc.datasets.load('eight_countries')\n"
    f"ranking = urmc.rank(data.rename(dict(zip(data.index, {LABELS!r}))))\n"
    "urmc.charts.scores(ranking)",
    "urmc.charts.weights(ranking) | urmc.charts.ranks(ranking)",
    "urmc.compare(ranking).chart()",
    "urmc.charts.offline(); alt.Chart(data).mark_point().encode(x='GDP')",
    "print('The', 'end')",
]


def assert_charts_rendered(page):
    charts = page.locator(".vega-embed")
    expect(charts.locator("svg.marks")).to_have_count(4)
    for chart in (charts.nth(0), charts.nth(1)):
        assert set(LABELS) <= set(chart.locator("text").all_text_contents())
    charts.nth(0).get_by_text(LABELS[0]).hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(LABELS[0])
    assert "PCA" in charts.nth(2).locator("option").all_inner_texts()
    expect(page.get_by_text("The end")).to_be_visible()
    assert not page.locator("b#x").count()


def test_charts_render_in_jupyterlab_and_in_an_nbconvert_page(notebook, new_tab, tmp_path):
    nb = notebook(*CELLS, widget_count=0, viewport={"width": 1440, "height": 2600})
    assert_charts_rendered(nb.page)
    nb.reload(widget_count=0)
    assert_charts_rendered(nb.page)

    html, _ = HTMLExporter().from_notebook_node(nbformat.read(nb.path, 4))
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    tab = new_tab().open(tmp_path / "page.html", widget_count=0)
    assert_charts_rendered(tab.page)
    # nbconvert's template requests other libraries.
    assert not [request for request in tab.requests if "vega" in request]
    tab.requests.clear()
