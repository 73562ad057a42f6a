"""Saved figures, rendered in a browser that substitutes other fonts."""

import pytest

import urmc_widgets as urmc
from tests.samples import generate_table
from urmc_widgets.charts.theme import DARK

READ_TEXTS_SCRIPT = """() => [...document.querySelectorAll("text")].filter(text =>
    text.textContent && text.getAttribute("opacity") !== "0" && !text.getAttribute("stroke")
).map(text => [text.textContent, text.getAttribute("fill"), text.getBoundingClientRect().toJSON()])
"""
AXIS_TITLES = {
    "scores": {"score"},
    "weights": {"weight"},
    "ranks": {"rank (stretched at both ends)"},
    "distribution": {"score", "objects"},
    "field": set(),
}


@pytest.mark.parametrize("attribute_count", [4, 20])
def test_figures_have_axis_titles_and_untruncated_labels_that_do_not_overlap(
    new_tab, tmp_path, attribute_count
):
    table = generate_table(40, attribute_count)
    table.columns = [f"Household Consumption, {name}" for name in table]
    table.index = [f"Democratic Republic of {label}" for label in table.index]
    ranking, page = urmc.rank(table), new_tab().page
    for name, titles in AXIS_TITLES.items():
        urmc.save_image(getattr(urmc.charts, name)(ranking, palette=DARK), tmp_path / "a.svg")
        style = "<style>body { margin: 0 } text { font-family: 'DejaVu Sans', Verdana }</style>"
        page.set_content(style + (tmp_path / "a.svg").read_text("utf-8"))
        texts, fills, boxes = zip(*page.evaluate(READ_TEXTS_SCRIPT), strict=True)
        frame = page.locator("svg").bounding_box()
        assert titles <= set(texts)
        assert not {"#000", "black"} & set(fills)
        assert not [text for text in texts if "…" in text]
        if name in ("scores", "weights", "field"):
            assert all(any(column in text for text in texts) for column in table)
        for index, (text, box) in enumerate(zip(texts, boxes, strict=True)):
            assert box["left"] > -1, text
            assert box["right"] < frame["width"] + 1, text
            for other_text, other_box in zip(texts[:index], boxes, strict=False):
                overlap_x = min(box["right"], other_box["right"]) - max(
                    box["left"], other_box["left"]
                )
                overlap_y = min(box["bottom"], other_box["bottom"]) - max(
                    box["top"], other_box["top"]
                )
                assert overlap_x <= 0 or overlap_y <= 2, (name, text, other_text)
