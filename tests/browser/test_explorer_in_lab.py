from playwright.sync_api import expect

from tests.browser.page_helpers import (
    click_button,
    get_cell,
    get_scores_chart,
    open_stage,
    read_score_rows,
    read_table_rows,
    read_weights,
)

SETUP_CODE = """import urmc_widgets as urmc
from tests.samples import load_eight_countries, generate_table, compute_ranks_after"""


def test_two_views_and_python_stay_synchronized_across_a_reload(notebook):
    nb = notebook(
        SETUP_CODE,
        "w = urmc.explore(load_eight_countries().assign(zip_code=range(8))); w",
        "w",
        widget_count=2,
    )
    page = nb.page
    first_view, second_view = page.locator(".urmc").nth(0), page.locator(".urmc").nth(1)
    first_view.locator(".urmc-count").click()
    expect(first_view.get_by_label("Notes", exact=True)).to_contain_text("zip_code")
    click_button(first_view, "Close")

    nb.run("w.step = 4; w.selected = ['Finland']")
    for view in (first_view, second_view):
        expect(view).to_have_attribute("data-step", "4")
        expect(view.locator("text[font-weight='700']", has_text="Finland")).to_have_count(2)
    click_button(first_view, "Previous step")
    get_scores_chart(second_view).get_by_text("Spain").click()
    first_view.locator("[data-pole=IMR]").click()
    nb.wait_for_value("(w.step, w.selected, w.selected_attributes)", (3, ["Spain"], ["IMR"]))
    expect(second_view).to_have_attribute("data-step", "3")

    page.keyboard.type("dd")
    page.keyboard.press("ArrowLeft")
    nb.wait_for_value("w.step", 2)
    expect(page.locator(".jp-Cell")).to_have_count(3)

    nb.set_theme("dark")
    expect(first_view).to_have_attribute("data-urmc-theme", "dark")
    nb.reload(widget_count=2)
    expect(second_view).to_have_attribute("data-step", "2")
    click_button(second_view, "Last step")
    nb.wait_for_value("w.step", 6)

    nb.run("w.ranking = urmc.rank(load_eight_countries()[['Tub', 'GDP']])")
    expect(first_view.locator("[data-pole]")).to_have_count(2)
    assert read_weights(second_view) == nb.evaluate_expression("w.ranking.weights.to_dict()")
    nb.run("w.close()")
    expect(page.locator(".urmc")).to_have_count(0)


def test_cells_are_edited_cleared_and_restored(notebook):
    nb = notebook(SETUP_CODE, "data = load_eight_countries(); w = urmc.lesson(data); w")
    page = nb.page
    page.locator("[data-editable]").first.click()
    page.keyboard.type("50000")
    page.keyboard.press("Enter")
    expect(get_cell(page, 0, 1)).to_have_attribute("data-edited", "")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Delete")
    expect(get_cell(page, 1, 1)).to_have_text("–")
    get_cell(page, 2, 2).click()
    page.keyboard.type("lots")
    page.keyboard.press("Enter")
    expect(page.locator(".urmc-stage").get_by_role("alert")).to_contain_text("lots")
    # The response to one edit arrives while the next is being typed.
    get_cell(page, 3, 3).click()
    page.keyboard.type("9")
    get_cell(page, 4, 3).click()
    page.keyboard.type("1")
    expect(get_cell(page, 3, 3)).to_have_text("9")
    page.keyboard.type("2\n")
    expect(get_cell(page, 4, 3)).to_have_text("12")

    nb.run(
        "edited = load_eight_countries().astype(float); edited.iloc[:2, 0] = [50000, float('nan')]"
    )
    nb.run("edited.iloc[3:5, 2] = [9, 12]")
    open_stage(page, "Rank")
    assert [row[1] for row in read_table_rows(page)] == nb.evaluate_expression(
        "urmc.rank(edited).table.index.tolist()"
    )
    assert nb.evaluate_expression("(data.equals(load_eight_countries()), w.stage)") == (
        True,
        "Rank",
    )
    open_stage(page, "Data")
    click_button(page, "Reset the table")
    expect(get_cell(page, 0, 1)).to_have_text("30469")
    assert nb.evaluate_expression("w.ranking.weights.equals(urmc.rank(data).weights)")

    click_button(page, "Tub")
    nb.run("w.ranking = urmc.rank(data[['Tub', 'LEB', 'GDP']])")
    expect(page.locator("[aria-sort=descending]:nth-child(2)")).to_contain_text("Tub")
    nb.run("w.ranking = urmc.rank(data[['LEB', 'GDP']])")
    expect(page.locator("[aria-sort]")).to_have_count(0)
    assert read_table_rows(page)[0] == ["Finland", "79.09", "30469"]


def test_large_table_has_every_step_and_object_with_a_kernel(notebook):
    nb = notebook(SETUP_CODE, "w = urmc.explore(generate_table(30_000, 13), by='pair'); w")
    page = nb.page
    expect(page.get_by_role("slider", name="Step")).to_have_attribute("max", "78")
    page.get_by_role("slider", name="Step").fill("5")
    page.get_by_role("combobox", name="Find an object").fill("object 12345")
    page.get_by_role("option", name="object 12345").click()
    expect(get_scores_chart(page).get_by_text("object 12345")).to_be_visible()
    rows = read_score_rows(page)
    labels = [label for _, label, _ in rows]
    assert [rank for rank, *_ in rows] == nb.evaluate_expression(
        f"compute_ranks_after(w.ranking, 5)[{labels}].tolist()"
    )
    open_stage(page, "Rank")
    expect(page.locator("tr[aria-selected=true] th")).to_have_text("object 12345")
    click_button(page, "Last page")
    expect(get_cell(page, 11, 0)).to_have_text("30,000")
