"""The widget's three charts, in containers of different sizes."""

import urmc_widgets as urmc
from tests.browser.page_helpers import find_text_layout_errors, read_score_rows
from tests.samples import generate_table


def test_charts_fill_their_containers_and_score_rows_are_dropped_last(show):
    table = generate_table(200, 5)
    page = show(urmc.explore(table, selected="object 7"))
    scores = page.locator("[data-chart=scores]")
    layouts = []
    for width, height in [(700, 520), (396, 262), (300, 225), (280, 130)]:
        style = f"width: {width}px; height: {height}px; flex: none"
        page.locator("[data-chart]").evaluate_all(
            f"charts => charts.map(chart => chart.style = '{style}')"
        )
        assert set(find_text_layout_errors(page)) <= {"the widget is too wide"}
        for svg in page.locator("[data-chart] svg:visible").all():
            assert svg.bounding_box()["width"] == width
        rows, texts = read_score_rows(page), scores.locator("text").all_text_contents()
        assert "object 7" in [label for _, label, _ in rows]
        assert not [text for text in texts if "…" in text]
        has_histogram = scores.get_by_text("All 200").is_visible()
        layouts.append((has_histogram, "attribute 1" in texts, len(rows)))
    assert layouts == [(True, True, 13), (False, True, 13), (False, False, 13), (False, False, 7)]
