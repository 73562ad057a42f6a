"""What-ifs in JupyterLab, including double clicks, a busy kernel and a restart."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import KERNEL_EXPRESSION, PANEL_EXPRESSION, SAVE_WIDGET_STATE_COMMAND
from tests.browser.page_helpers import (
    click_button,
    get_attribute_row,
    get_cell,
    open_drawer,
    open_stage,
    read_weights,
)
from tests.export_helpers import decode_embedded_data
from tests.tables.user_tables import get_user_table_path

SETUP_CODE = """import os, time, ipywidgets, numpy as np, urmc_widgets as urmc
from tests.samples import compute_ranks_after, load_eight_countries, generate_table
data = load_eight_countries().assign(region=["east", "west"] * 4)
data["published_rank"] = [5, 6, 3, 1, 4, 7, 2, 0]
europe = data.drop("USA")"""
LABELS_EXPRESSION = "w.ranking.labels.tolist()"


@pytest.fixture(scope="module")
def nb(lab_tab):
    with lab_tab.open_temporary([SETUP_CODE, "", ""]) as nb:
        nb.run_cell(0)
        yield nb


def run_in_cell(nb, source, index=1):
    script = (
        f"([index, text]) => {PANEL_EXPRESSION}.model.cells.get(index).sharedModel.setSource(text)"
    )
    nb.page.evaluate(script, [index, source])
    nb.run_cell(index)
    nb.wait_for_widgets()
    return nb.page.locator(".urmc")


@contextmanager
def keep_kernel_busy(nb):
    """Block the kernel until the `with` block exits."""
    sentinel_path = nb.server.directory / "release"
    sentinel_path.unlink(missing_ok=True)
    code = "while not os.path.exists('release'): time.sleep(0.02)"
    nb.page.evaluate(f"code => {{ {KERNEL_EXPRESSION}.requestExecute({{code}}) }}", code)
    try:
        yield
    finally:
        sentinel_path.touch()


def test_questions_precede_the_first_ranking_and_any_change(nb):
    view = run_in_cell(nb, "w = urmc.explore(data, lower_is_better='Tub'); w")
    question = view.locator("[data-question]")
    expect(question).to_contain_text("turn round too?")
    expect(view.locator("[data-pole]")).to_have_count(0)
    assert "rewards" not in str(nb.save()["cells"][1]["outputs"][1]["data"]["text/plain"])
    view.get_by_role("button", name="Turn the rest round too").dblclick()
    expect(view.locator("[data-pole]")).to_have_count(4)
    assert read_weights(view) == nb.evaluate_expression("w.ranking.weights.to_dict()")
    assert 'others="follow"' in "".join(nb.save()["cells"][1]["outputs"][1]["data"]["text/plain"])

    view = run_in_cell(nb, "w = urmc.explore(data); w")
    before = read_weights(view)
    click_button(view, "lower GDP is better")
    expect(question).to_contain_text("turn round too?")
    expect(view.get_by_label("lower GDP is better")).to_have_attribute("aria-pressed", "false")
    assert read_weights(view) == before == nb.evaluate_expression("w.ranking.weights.to_dict()")
    view.get_by_role("button", name="Leave the rest as they are").click()
    expect(question).to_have_count(0)
    assert read_weights(view) == before | {"GDP": -before["GDP"]}


def test_the_schema_editor_shows_a_guess_that_is_saved_only_after_an_edit(nb, axe):
    path = get_user_table_path("08")
    view = run_in_cell(nb, f"w = urmc.explore({str(path)!r}); w")
    leaders, role_menu = view.locator(".urmc-leaders bdi"), view.get_by_label("Role of Column 3")
    expect(view.locator("[data-column][data-uncertain] select")).to_have_value("ignored")
    expect(view.get_by_role("button", name="Row 1 names them")).to_be_visible()
    expect(leaders.first).to_have_text("Ashwick")
    assert "Ashwick" not in str(nb.save())
    assert nb.evaluate_expression("w._timeline_data + w._objects") == b""
    assert axe(nb.page) == []

    role_menu.press("ArrowDown")
    expect(view.get_by_role("button", name="Rank like this")).to_have_count(0)
    expect(role_menu).to_be_focused()
    nb.wait_for_value("list(w.ranking.weights.index)", ["Column 4", "Column 5"])
    view.get_by_label("Role of Column 4").select_option("ignored")
    expect(view.locator(".urmc-refused")).to_contain_text("at least 2")
    expect(view.get_by_label("Role of Column 4")).to_have_value("attribute")

    click_button(view, "Rows: 1 to 24")
    view.get_by_label("First row").fill("3")
    view.get_by_label("First row").press("Enter")
    expect(view.get_by_role("button", name="Left out: 2 rows")).to_be_visible()
    expect(leaders).to_have_text(nb.evaluate_expression("w.ranking.table.index[:12].tolist()"))
    view.get_by_role("button", name="Undo").dblclick()
    expect(role_menu).to_have_value("attribute")
    expect(view.get_by_role("button", name="Rows: 1 to 24")).to_be_visible()
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    saved = decode_embedded_data(json.dumps(nb.save()))
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    assert ("Ashwick" in saved, "1558029" in saved) == (True, False)


def test_generated_code_reproduces_the_ranking_and_undo_restores_the_selection(nb):
    view = run_in_cell(nb, "w = urmc.explore(europe, selected='Spain'); w")
    panel = open_drawer(view, "Rows, method")
    panel.get_by_role("button", name="Leave out picked").dblclick()
    expect(panel.get_by_role("button", name="Leave out picked")).to_be_hidden()
    nb.page.keyboard.press("Escape")
    expect(panel).to_be_hidden()
    panel = open_drawer(view, "Rows, method")
    panel.get_by_label("Attribute to transform").select_option(label="GDP")
    panel.get_by_label("Transform", exact=True).select_option("log")
    expect(panel.get_by_label("Attribute to transform")).to_contain_text("GDP (logarithm)")
    assert nb.evaluate_expression(LABELS_EXPRESSION) == nb.evaluate_expression(
        "europe.drop('Spain').index.tolist()"
    )
    source = open_drawer(view, "Code").locator("pre")
    expect(source).to_contain_text("log")
    run_in_cell(nb, source.text_content(), index=2)
    assert nb.evaluate_expression("ranking.scores.equals(w.ranking.scores)")
    view.get_by_role("button", name="Undo").dblclick()
    nb.wait_for_value("w.selected", ["Spain"])


def test_generated_code_keeps_an_input_named_ranking_and_can_run_twice(nb):
    view = run_in_cell(nb, "ranking = original = urmc.rank(data); w = urmc.explore(ranking); w")
    search_box = view.get_by_role("combobox", name="Find an object")
    for label in ("Spain", "Finland"):
        search_box.fill(label)
        search_box.press("Enter")
    click_button(open_drawer(view, "Rows, method"), "Leave out picked (2): Spain and Finland")
    source = open_drawer(view, "Code").locator("pre")
    expect(source).to_contain_text('exclude=["Spain", "Finland"]')
    for _ in range(2):
        run_in_cell(nb, source.text_content(), index=2)
        assert nb.evaluate_expression("ranking is original")
        assert nb.evaluate_expression("new_ranking.scores.equals(w.ranking.scores)")


def test_changes_target_the_correct_rows_after_double_clicks_and_a_busy_kernel(nb):
    view = run_in_cell(nb, "w = urmc.explore(data, selected='Finland', stage='Data'); w")
    click_button(view, "Cells")
    panel, notice = open_drawer(view, "Rows, method"), view.locator(".urmc-connection")
    with keep_kernel_busy(nb):
        panel.get_by_role("button", name="Leave out picked").dblclick()
        click_button(view, "Close")
        get_cell(view, 2, 2).click()
        nb.page.keyboard.type("70\n")
        get_cell(view, 3, 0).click()
        expect(notice).to_contain_text("busy")
        expect(view.get_by_role("button", name="Turn it round")).to_be_enabled()
    expect(notice).to_have_text("")
    expected = "data.iloc[1:].assign(LEB=lambda t: t.LEB.mask(t.index == data.index[2], 70))"
    nb.wait_for_value(f"w.ranking.scores.equals(urmc.rank({expected}).scores)", True)
    nb.wait_for_value("w.selected == [data.index[3]]", True)
    expect(view.locator("tr[aria-selected=true] th")).to_have_text(
        nb.evaluate_expression("data.index[3]")
    )

    panel = open_drawer(view, "Rows, method")
    panel.get_by_role("button", name="Leave out picked").click()
    remove_buttons = panel.get_by_role("button", name="Remove: Without")
    expect(remove_buttons).to_have_count(2)
    # The delay lets the next filter move under the pointer before the second click.
    remove_buttons.first.dblclick(delay=150)
    expect(remove_buttons).to_have_count(1)
    assert nb.evaluate_expression(LABELS_EXPRESSION) == nb.evaluate_expression(
        "data.index.delete(3).tolist()"
    )


def test_coverage_that_excludes_every_row_is_not_applied(nb):
    view = run_in_cell(
        nb, "w = urmc.explore(generate_table(36, 6).mask(np.tile(np.eye(6), (6, 1)) > 0)); w"
    )
    before, coverage = (
        read_weights(view),
        open_drawer(view, "Rows, method").get_by_label("Coverage"),
    )
    coverage.fill("100")
    coverage.press("Enter")
    expect(view.get_by_role("group", name="Question")).to_contain_text("No row is ranked")
    expect(coverage).to_have_value("60")
    click_button(view, "Cancel")
    click_button(view, "Close")
    expect(open_drawer(view, "Rows, method").get_by_label("Coverage")).to_have_value("60")
    assert (read_weights(view), nb.evaluate_expression("w.ranking.options.min_coverage")) == (
        before,
        0.6,
    )


def test_search_covers_every_row_of_a_large_table_and_ignores_accents(nb):
    renamed = "{'object 7777': 'Zürich', 'object 0': 'Zurich Oberland'}"
    view = run_in_cell(nb, f"w = urmc.explore(generate_table(12_000, 3).rename({renamed})); w")
    search_box = view.get_by_role("combobox", name="Find an object")
    search_box.fill("object 11")
    expect(view.locator(".urmc-popup")).to_contain_text("8 of 1,111 matches")
    search_box.fill("zurich")
    search_box.press("Enter")
    nb.wait_for_value("w.selected", ["Zürich"])


@pytest.mark.parametrize("row_count", [60, 12_000])
def test_search_in_the_rank_stage_shows_the_final_rank(nb, row_count):
    view = run_in_cell(
        nb, f"w = urmc.explore(generate_table({row_count}, 5), step=1, stage='Rank'); w"
    )
    final_rank = nb.evaluate_expression("int(w.ranking.ranks['object 59'])")
    assert final_rank != nb.evaluate_expression("int(compute_ranks_after(w.ranking, 1).iloc[59])")
    view.get_by_role("combobox", name="Find an object").fill("object 59")
    expect(view.locator(".urmc-popup li span").first).to_have_text(f"rank {final_rank:,}")


def test_sliders_linked_in_python_and_javascript_stay_synchronized(nb):
    view = run_in_cell(
        nb,
        """w = urmc.Poles(load_eight_countries())
a, b = ipywidgets.IntSlider(), ipywidgets.IntSlider(6, max=6)
ipywidgets.dlink((w, 'last_step'), (a, 'max')); ipywidgets.link((w, 'step'), (a, 'value'))
ipywidgets.jsdlink((w, 'last_step'), (b, 'max')); ipywidgets.jslink((w, 'step'), (b, 'value'))
ipywidgets.VBox([w, a, b])""",
    )
    for attribute_count, last_step in ((6, 15), (3, 3), (5, 10)):
        nb.run(f"w.ranking = urmc.rank(generate_table(20, {attribute_count}))")
        expect(view).to_have_attribute("data-step", str(last_step))
        nb.wait_for_value("(w.step, a.value, a.max, b.value, b.max)", (last_step,) * 5)


def test_view_converges_on_the_last_step_of_a_fast_loop(nb):
    view = run_in_cell(nb, "w = urmc.explore(data); w")
    loop = "for index in range(6000): w.step = index % 3\nw.step = 4"
    run_in_cell(nb, loop, index=2)
    expect(view).to_have_attribute("data-step", "4")
    expect(nb.page.get_by_text("IOPub message rate exceeded")).to_have_count(0)

    # Drop every message until the kernel is idle, as the server does if other widgets flood it.
    nb.run(
        "import asyncio; w.comm.send = lambda **message: None\n"
        f"{loop}\nw.step = 5; asyncio.get_running_loop().call_soon(delattr, w.comm, 'send')"
    )
    expect(view).to_have_attribute("data-step", "5")


def test_view_reports_a_timeout_and_recovers(nb):
    view = run_in_cell(nb, "w = urmc.explore(data); w")
    notice, flip_button = (
        view.locator(".urmc-connection"),
        view.get_by_role("button", name="Turn it round"),
    )
    expect(get_attribute_row(view, "published_rank")).to_be_visible()
    nb.run("callbacks = w._msg_callbacks.callbacks[:]; w._msg_callbacks.callbacks.clear()")
    flip_button.click()
    expect(notice).to_contain_text("does not answer")
    nb.run("w._msg_callbacks.callbacks += callbacks")
    expect(notice).to_have_text("")
    flip_button.click()
    expect(view.get_by_label("lower GDP is better")).to_have_attribute("data-rewarded", "")


def test_code_and_changes_survive_a_reload_and_a_restart(nb):
    small_view, large_view = (nb.page.locator(".urmc").nth(index) for index in range(2))
    run_in_cell(nb, "w = urmc.explore(data, selected='Spain'); w")
    open_drawer(small_view, "Rows, method").get_by_role("button", name="Leave out picked").click()
    click_button(small_view, "lower GDP is better")
    small_view.get_by_role("button", name="Leave the rest as they are").click()
    expect(small_view.get_by_label("lower GDP is better")).to_have_attribute("aria-pressed", "true")
    nb.reload()

    large_table = "generate_table(200_000, 3).assign(site=['SecretSite', 'open'] * 100_000)"
    nb.run(f"large = {large_table}")
    run_in_cell(nb, "v = urmc.explore(large); v", index=2)
    panel = open_drawer(large_view, "Rows, method")
    panel.get_by_label("Filter by a column").select_option(label="site")
    panel.get_by_role("checkbox", name="SecretSite").check()
    click_button(panel, "Apply")
    expect(panel).to_contain_text("100,000 of 200,000")
    state_expression = "(w.ranking.scores.to_dict(), v.ranking.weights.to_dict())"
    expected_state = nb.evaluate_expression(state_expression)

    nb.restart_kernel()
    notice = small_view.locator(".urmc-connection")
    expect(notice).to_contain_text("restarted")
    expect(small_view.get_by_label("higher GDP is better")).to_be_disabled()
    expect(open_drawer(small_view, "Code")).to_contain_text('exclude=["Spain"]')
    expect(open_drawer(large_view, "Code")).to_contain_text('["site"].isin(["SecretSite"])')

    nb.run_cell(0)
    nb.run(f"large = {large_table}")
    nb.run_cell(2)
    click_button(large_view, "Restore changes")
    nb.run_cell(1)
    restore_button = small_view.get_by_role("button", name="Restore")
    expect(restore_button).to_have_attribute("title", re.compile("Without Spain"))
    small_view.get_by_role("checkbox", name="IMR").click()
    click_button(small_view, "Undo")
    restore_button.dblclick(delay=150)
    nb.wait_for_value(state_expression, expected_state)
    expect(notice).to_have_text("")
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    nb.wait_for_value("(w._fallback_output.is_stale, v._fallback_output.is_stale)", (False, False))
    saved = nb.save()
    stored_parts = [saved["metadata"], *(cell["outputs"] for cell in saved["cells"])]
    assert not re.search("Spain|SecretSite", decode_embedded_data(json.dumps(stored_parts)))
    expect(restore_button).to_have_count(0)
    click_button(small_view, "Undo")
    nb.wait_for_value("w.ranking.scores.equals(urmc.rank(data.drop('Spain')).scores)", True)

    # The same values under other labels are another table.
    nb.run("data = data.rename({'UK': 'Britain'})")
    nb.run_cell(1)
    open_stage(small_view, "Rank")
    nb.wait_for_value("w.stage", "Rank")
    expect(restore_button).to_have_count(0)
