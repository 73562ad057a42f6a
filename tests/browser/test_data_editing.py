import pandas as pd
import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import (
    click_button,
    format_displayed_number,
    get_cell,
    open_stage,
    read_table_rows,
    read_weights,
)
from tests.samples import generate_table, load_eight_countries


def edit_cell(page, row, column, text):
    get_cell(page, row, column).click()
    page.locator("td input").fill(text)
    page.keyboard.press("Enter")


def rank_displayed_table(page):
    """Return Python's ranking of the table that the page's Data stage shows."""
    open_stage(page, "Data")
    rows = {label: list(map(float, values)) for label, *values in read_table_rows(page)}
    return urmc.rank(pd.DataFrame.from_dict(rows, "index", columns=load_eight_countries().columns))


def read_correlate_stage(page):
    """Return the Correlate stage's correlations, weights and ranked objects (best first)."""
    script = (
        "lines => lines.map(line => [parseInt(line.style.translate.slice(3)) || 0, line.innerText])"
    )
    lines = sorted(page.locator(".urmc-places button").evaluate_all(script))
    return read_table_rows(page), read_weights(page), [text.split() for _, text in lines]


def assert_matches_ranking(displayed, ranking):
    correlations, weights, rank_rows = displayed
    assert correlations == [
        [name, *map(format_displayed_number, r)] for name, r in ranking.correlations.iterrows()
    ]
    assert weights == pytest.approx(ranking.weights.to_dict(), abs=1e-9)
    assert rank_rows == [
        [str(ranking.ranks[label]), label, format_displayed_number(ranking.scores[label])]
        for label in ranking.table.index
    ]


def get_point_center(page, row):
    box = page.locator(".mark-symbol").first.locator("path").nth(row).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_dragging_a_point_updates_correlations_weights_and_ranks_as_in_python(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Correlate"))
    before, (x, y), other_point = (
        read_correlate_stage(page),
        get_point_center(page, 7),
        get_point_center(page, 0),
    )
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y - 250, steps=5)
    during_drag = read_correlate_stage(page)
    ranks_in_dom_order = page.locator(".urmc-places button > :first-child").all_text_contents()
    assert ranks_in_dom_order == list("12345678")
    assert get_point_center(page, 7) == pytest.approx((x - 60, y - 250), abs=2)
    assert get_point_center(page, 0) == pytest.approx(other_point, abs=0.5)
    page.mouse.up()
    assert read_correlate_stage(page) == during_drag
    ranking = rank_displayed_table(page)
    assert_matches_ranking(during_drag, ranking)
    changed_counts = (ranking.values != load_eight_countries()).sum(axis=1).to_dict()
    assert changed_counts == dict.fromkeys(load_eight_countries().index, 0) | {"USA": 2}
    open_stage(page, "Correlate")
    click_button(page, "Reset the table")
    assert read_correlate_stage(page) == before != during_drag


def test_touch_and_arrow_keys_move_a_point_and_a_tap_edits_a_cell(show):
    phone_options = {
        "viewport": {"width": 360, "height": 640},
        "has_touch": True,
        "is_mobile": True,
    }
    page = show(urmc.lesson(load_eight_countries(), stage="Correlate"), **phone_options)
    page.locator(".urmc-scatter").evaluate("plot => plot.scrollIntoView()")
    (x, y), other_point = get_point_center(page, 4), get_point_center(page, 0)
    cdp_session = page.context.new_cdp_session(page)
    for event_type, offset_y in (
        ("touchStart", 0),
        ("touchMove", 30),
        ("touchMove", 90),
        ("touchEnd", None),
    ):
        points = [] if offset_y is None else [{"x": x, "y": y + offset_y}]
        cdp_session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    assert get_point_center(page, 0) == pytest.approx(other_point, abs=1)
    expect(page.locator(".urmc-result")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Move it with the arrow keys").press("Shift+ArrowRight")
    displayed, ranking = read_correlate_stage(page), rank_displayed_table(page)
    assert_matches_ranking(displayed, ranking)
    assert ranking.values.loc["Italy", "LEB"] < 80
    assert ranking.values.loc["Italy", "GDP"] > 29000

    get_cell(page, 5, 3).tap()
    page.keyboard.type("3\n")
    expect(get_cell(page, 5, 3)).to_have_attribute("data-edited", "")
    get_cell(page, 5, 3).press("Enter")
    page.keyboard.type("many\n")
    expect(page.locator(".urmc-problem")).to_contain_text("not a number")
    ranking = rank_displayed_table(page)
    assert ranking.values.loc["Spain", "IMR"] == 3
    open_stage(page, "Correlate")
    assert_matches_ranking(read_correlate_stage(page), ranking)


def test_offline_editing_is_disabled_with_a_notice_if_values_are_missing(show):
    page = show(urmc.lesson(generate_table(20, 3, missing_fraction=0.1)))
    expect(page.get_by_text("needs Python")).to_be_visible()
    get_cell(page, 0, 1).click()
    expect(page.locator("td input")).to_have_count(0)
    open_stage(page, "Correlate")
    expect(page.get_by_text("can be dragged in a complete table")).to_be_visible()
    expect(page.locator(".urmc-handle")).to_have_count(0)


def test_column_edited_to_a_constant_stays_editable_with_a_kernel(notebook):
    nb = notebook(
        "import urmc_widgets as urmc",
        "w = urmc.lesson({'a': [1, 2, 4], 'b': [5, 5, 7], 'c': [3, 1, 2]}); w",
    )
    page = nb.page
    edit_cell(page, 2, 2, "5")
    nb.wait_for_value("list(w.ranking.weights.index)", ["a", "c"])
    expect(page.locator("[data-idle]")).to_have_text(["5", "5", "5"])
    expect(page.get_by_role("button", name="Reset the table")).to_be_visible()
    edit_cell(page, 0, 2, "6")
    nb.wait_for_value("w.ranking.values['b'].tolist()", [6, 5, 5])
    click_button(page, "Reset the table")
    nb.wait_for_value("w.ranking.values['b'].tolist()", [5, 5, 7])

    open_stage(page, "Correlate")
    page.get_by_role("button", name="Move it with the arrow keys").press("ArrowUp")
    nb.wait_for_value("bool(w.ranking.values['b'].iloc[0] > 5)", True)
    nb.wait_for_value("round(float(w.ranking.weights['a']), 6)", round(read_weights(page)["a"], 6))
