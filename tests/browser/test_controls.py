"""The controls in JupyterLab. The tests share a notebook, and each makes a new widget."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import (
    click_button,
    get_attribute_labels,
    get_attribute_row,
    open_drawer,
    read_weights,
    wait_for_animation,
)
from tests.samples import load_eight_countries

SETUP_CODE = """import ipywidgets, urmc_widgets as urmc
from tests.samples import load_eight_countries, generate_table
data = load_eight_countries().assign(region=["east", "west"] * 4, published_rank=range(8))
with_outlier = urmc.datasets.load("countries"); with_outlier.loc["Chad", "Income"] *= 1000"""
ATTRIBUTE_ORDER_EXPRESSION = "w.ranking.weights.index.tolist()"


@pytest.fixture(scope="module")
def shared_notebook(lab_tab):
    viewport = {"width": 1440, "height": 1700}
    with lab_tab.open_temporary([SETUP_CODE, "w", "w"], viewport) as nb:
        nb.run_cell(0)
        yield nb


@pytest.fixture
def display(shared_notebook):
    def display_widget(widget_code="urmc.explore(data)", view_count=1):
        shared_notebook.run(f"w = {widget_code}")
        for view_index in range(view_count):
            shared_notebook.run_cell(1 + view_index)
        shared_notebook.wait_for_widgets(view_count)
        return shared_notebook

    yield display_widget
    shared_notebook.run("w.close()")
    expect(shared_notebook.page.locator(".urmc")).to_have_count(0)
    shared_notebook.assert_no_errors()


def read_control_positions(page):
    """Return the [x, y] of each control that must not move between consecutive clicks."""
    controls = page.locator("[data-attribute] :is(button, input), .urmc-player button, .urmc-count")
    return controls.evaluate_all(
        "nodes => nodes.map(node => node.getBoundingClientRect()).map(({x, y}) => [x, y])"
    )


def test_direction_question_stays_until_answered_and_controls_do_not_move(display):
    nb = display()
    page, question = nb.page, nb.page.locator("[data-question]")
    expect(question).to_contain_text("Which end is the best?")
    expect(question.locator("[data-rewards]")).to_have_text(
        nb.evaluate_expression("w.ranking.rewards")
    )
    expect(get_attribute_row(page, "published_rank").get_by_role("checkbox")).not_to_be_checked()
    expect(get_attribute_row(page, "GDP")).to_contain_text(
        f"{nb.evaluate_expression('float(w.ranking.influence.GDP)'):.0%}"
    )
    before, positions_before = read_weights(page), read_control_positions(page)

    labels = nb.evaluate_expression("w.ranking.table.index.tolist()")
    top_button, bottom_button = question.locator(".urmc-orientation button").all()
    expect(top_button).to_have_text(", ".join(labels[:3]))
    expect(bottom_button).to_have_text(", ".join(labels[:-4:-1]))
    top_button.click()
    expect(question).to_have_count(0)
    nb.wait_for_value("list(w.ranking.options.best)", labels[:3])
    expect(page.locator("[data-rewards]")).to_contain_text("No direction has been confirmed")
    expect(page.get_by_label("lower LEB is better")).to_have_attribute("aria-pressed", "false")
    assert read_weights(page) == before
    assert read_control_positions(page) == positions_before
    click_button(page, "Undo")
    expect(question).to_be_visible()

    page.get_by_role("button", name="Turn it round").dblclick()
    expect(question).to_have_count(0)
    nb.wait_for_value("w.ranking.weights.to_dict()", {name: -w for name, w in before.items()})
    get_attribute_row(page, "IMR").get_by_role("checkbox").click()
    expect(page.locator("[data-pole]")).to_have_count(3)
    assert read_control_positions(page) == positions_before


def test_outlier_and_direction_questions_are_answered_with_buttons(display):
    nb = display("urmc.explore(with_outlier)")
    page, question = nb.page, nb.page.locator("[data-question]")
    expect(question).to_contain_text("Chad")
    question.get_by_role("button", name="Keep").click()
    expect(page.locator("[data-chart=scores]")).to_contain_text("Chad")
    click_button(page, f"{nb.evaluate_expression('len(w.ranking.findings)')} findings")
    page.get_by_label("Findings", exact=True).get_by_role("button", name="logarithm").first.click()
    nb.wait_for_value("'Income' in w.ranking.options.transform", True)

    nb.run("w.ranking = urmc.rank(load_eight_countries()); w.step = 2")
    expect(get_attribute_labels(page)).to_have_count(4)
    before = read_control_positions(page)
    click_button(page, "lower GDP is better")
    expect(question).not_to_contain_text("Which end")
    assert read_control_positions(page) == before
    click_button(question, "Cancel")
    expect(page.get_by_label("lower GDP is better")).to_have_attribute("aria-pressed", "false")
    click_button(page, "lower GDP is better")
    question.get_by_role("button", name="Turn the rest round too").click()
    expect(page.locator(".urmc")).to_have_attribute("data-step", "7")
    assert read_weights(page) == (-urmc.rank(load_eight_countries()).weights).to_dict()


def test_change_propagates_to_python_the_poles_and_a_second_view(display):
    nb = display(view_count=2)
    first_view, second_view = nb.page.locator(".urmc").all()
    click_button(second_view, "Who moved")
    first_view.get_by_role("button", name="Turn it round").click()
    expect(second_view).to_contain_text("The ranking turned round.")
    expect(second_view.locator("[data-question]")).to_have_count(0)
    assert read_weights(first_view) == nb.evaluate_expression("w.ranking.weights.to_dict()")
    expect(open_drawer(first_view, "Code").locator("pre")).to_contain_text('best=["Spain"')
    second_view.locator(".urmc-slopes").get_by_text("Spain").click()
    nb.wait_for_value("w.selected", ["Spain"])
    click_button(second_view, "Reset")
    expect(second_view).to_contain_text("The order is unchanged.")
    expect(first_view.locator("pre")).not_to_contain_text("lower_is_better")

    nb.run("w.ranking = urmc.rank(data, attributes=['Tub', 'LEB'], missing='mean', others='keep')")
    expect(get_attribute_labels(first_view)).to_have_text(
        ["Tub", "LEB", "GDP", "IMR", "published_rank"]
    )
    expect(open_drawer(first_view, "Rows, method").get_by_label("Gaps")).to_have_value("mean")
    expect(first_view.get_by_role("button", name="Undo")).to_be_disabled()


def test_attributes_are_reordered_and_toggled_by_keyboard_and_pointer(display):
    nb = display()
    page = nb.page
    expect(get_attribute_labels(page)).to_have_count(5)
    page.get_by_label("Move GDP").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    nb.wait_for_value(ATTRIBUTE_ORDER_EXPRESSION, ["LEB", "IMR", "GDP", "Tub"])
    for key in ("Tab", "ArrowDown", "Space", "ArrowDown", "Space"):
        page.keyboard.press(key)
    nb.wait_for_value(ATTRIBUTE_ORDER_EXPRESSION, ["LEB", "IMR", "GDP", "published_rank"])
    expect(page.locator("[data-pole=published_rank]")).to_be_attached()
    expect(page.get_by_role("checkbox", name="published_rank")).to_be_focused()

    click_button(page, "Full screen")
    expect(page.get_by_label("Leave full screen")).to_be_visible()
    page.get_by_label("Move GDP").drag_to(page.get_by_label("Move LEB"))
    nb.wait_for_value(ATTRIBUTE_ORDER_EXPRESSION, ["GDP", "LEB", "IMR", "published_rank"])
    click_button(page, "Leave full screen")
    expect(get_attribute_labels(page)).to_have_text(["GDP", "LEB", "IMR", "Tub", "published_rank"])
    wait_for_animation(page)
    for name in nb.evaluate_expression(ATTRIBUTE_ORDER_EXPRESSION):
        pole_box, row_box = (
            locator.bounding_box()
            for locator in (page.locator(f"[data-pole={name}]"), get_attribute_row(page, name))
        )
        row_center = row_box["y"] + row_box["height"] / 2
        assert pole_box["y"] + pole_box["height"] / 2 == pytest.approx(row_center, abs=1)

    nb.run("w.selected_attributes = ['GDP', 'IMR']")
    click_button(page, "Keep the 2 picked")
    nb.wait_for_value(ATTRIBUTE_ORDER_EXPRESSION, ["GDP", "IMR"])
    page.get_by_role("checkbox", name="IMR").click()
    expect(page.locator(".urmc-refused")).to_contain_text("at least 2 attributes")
    expect(page.get_by_role("checkbox", name="IMR")).to_be_checked()
    click_button(page, "Dismiss")
    expect(page.locator(".urmc-refused p")).to_be_empty()


def test_filters_and_options_persist_after_a_reload(display):
    nb = display("urmc.explore(data, selected='UK')")
    page, panel = nb.page, open_drawer(nb.page, "Rows, method")
    panel.get_by_role("button", name="Leave out picked").click()
    panel.get_by_label("Filter by a column").select_option(label="GDP")
    panel.get_by_label("From", exact=True).fill("41,000")
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("That would leave 1 of the rows")
    panel.get_by_label("From", exact=True).fill("27500")
    page.keyboard.press("Enter")
    expect(panel.get_by_label("Filter by a column")).to_be_focused()
    panel.get_by_label("Filter by a column").select_option(label="region")
    panel.get_by_role("checkbox", name="west").check()
    click_button(panel, "Apply")
    panel.get_by_label("Correlation").select_option("spearman")
    expected = "data[data.region.eq('west') & data.GDP.ge(27500)].drop('UK', errors='ignore')"
    scores = nb.evaluate_expression(
        f"urmc.rank({expected}, correlation='spearman', others='keep').scores.to_dict()"
    )
    nb.wait_for_value("w.ranking.scores.to_dict()", scores)

    nb.reload()
    panel = open_drawer(page, "Rows, method")
    expect(panel.get_by_label("Correlation")).to_have_value("spearman")
    click_button(panel, "Remove: region: only west")
    expect(panel.get_by_role("button", name="Remove:")).to_have_count(2)
    assert nb.evaluate_expression("len(w.ranking.scores)") == 6
    page.keyboard.press("Escape")
    expect(panel).to_have_count(0)
    expect(page.get_by_role("button", name="Rows, method")).to_be_focused()


def get_agreement_sentence(table):
    """Return the sentence that names the most and least similar methods, with their values."""
    sentences = urmc.compare(urmc.rank(table)).sentence.split(". ")
    return next(sentence for sentence in sentences if "closest" in sentence)


def test_analysis_opens_beside_the_field_and_updates_with_the_ranking(display):
    nb = display()
    page = nb.page
    expect(get_attribute_labels(page)).to_have_count(5)
    before = read_control_positions(page)
    click_button(page, "Other methods")
    analysis_panel, field = (
        page.locator(".urmc-analysis"),
        page.locator(".urmc-field").bounding_box(),
    )
    expect(analysis_panel).to_contain_text(get_agreement_sentence(load_eight_countries()))
    assert analysis_panel.bounding_box()["x"] > field["x"] + field["width"]
    assert read_control_positions(page) == before
    get_attribute_row(page, "Tub").get_by_role("checkbox").click()
    expect(analysis_panel).to_contain_text(
        get_agreement_sentence(load_eight_countries().drop(columns="Tub"))
    )
    click_button(page, "Ranking")
    expect(page.locator("[data-chart=scores]")).to_be_visible()


def test_large_csv_download_contains_every_row(display):
    nb = display("urmc.explore(generate_table(40_000, 6), stage='Rank')")
    with nb.page.expect_download() as download:
        click_button(nb.page, "Download CSV")
    csv_bytes = download.value.path().read_bytes()
    assert len(csv_bytes) > nb.evaluate_expression("urmc.widgets.download.MAX_CHUNK_BYTES")
    table = pd.read_csv(io.BytesIO(csv_bytes), index_col=0)
    assert table["rank"].tolist() == list(range(1, 40_001))
    assert table.index[-1] == nb.evaluate_expression("w.ranking.table.index[-1]")


def test_attribute_names_are_rendered_as_text(display):
    names = ["<img src=x onerror=alert(1)>", "a.b [usd]", "constructor", "$x$ it's"]
    nb = display(f"urmc.explore(load_eight_countries().set_axis({names}, axis=1))")
    expect(get_attribute_labels(nb.page)).to_have_text(names)
    nb.page.locator(".urmc-count").click()
    for name in names:
        expect(nb.page.locator(".urmc-sides")).to_contain_text(name)
    expect(nb.page.locator(".urmc img")).to_have_count(0)


@pytest.mark.parametrize(("theme", "width"), [("dark", 360), ("light", 1008)])
def test_drawers_and_analyses_fit_and_pass_axe(display, axe, theme, width):
    nb = display("urmc.explore(data, selected='UK')")
    nb.set_theme(theme)
    page, root = nb.page, nb.page.locator(".urmc")
    root.evaluate(f"root => root.style.width = '{width}px'")

    def assert_fits_and_passes_axe():
        assert root.evaluate("root => root.scrollWidth - root.clientWidth") == 0
        assert width < 1008 or root.bounding_box()["height"] <= 600
        assert axe(page) == []

    panel = open_drawer(page, "Rows, method")
    panel.get_by_role("button", name="Leave out picked").click()
    panel.get_by_label("Filter by a column").select_option(label="region")
    click_button(panel, "Apply")
    expect(panel).to_contain_text("Tick at least one value.")
    click_button(page, "Who moved")
    assert_fits_and_passes_axe()
    expect(open_drawer(page, "Code").locator("pre")).to_contain_text("urmc.rank")
    click_button(page, "Why")
    assert_fits_and_passes_axe()
    page.locator(".urmc-count").click()
    click_button(page, "Would it hold")
    page.locator(".urmc-analysis .urmc-chart").wait_for()
    assert_fits_and_passes_axe()


def test_poles_widget_has_a_usable_width_in_an_hbox(display):
    nb = display("ipywidgets.HBox([urmc.Poles(load_eight_countries()), ipywidgets.IntSlider()])")
    assert nb.page.locator(".urmc").bounding_box()["width"] > 600
    nb.run("w.layout.width = '770px'")
    expect(nb.page.locator(".widget-hbox").first).to_have_css("width", "770px")
    assert nb.page.locator(".widget-slider").bounding_box()["width"] > 295
    nb.run("w.children[0].close()")


def test_controls_are_disabled_with_a_notice_after_a_kernel_restart(display):
    nb = display()
    page = nb.page
    expect(get_attribute_labels(page)).to_have_count(5)
    nb.restart_kernel()
    page.get_by_label("lower GDP is better").click(force=True)
    expect(page.locator(".urmc-connection")).to_contain_text("Run the cell again")
    expect(page.get_by_role("button", name="Turn it round")).to_be_disabled()
    click_button(page, "First step")
    assert set(read_weights(page).values()) == {0}
    nb.run_cell(0)
    expect(display().page.get_by_role("button", name="Turn it round")).to_be_enabled()
