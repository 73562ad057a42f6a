import re

import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import (
    click_button,
    find_text_layout_errors,
    format_displayed_number,
    get_cell,
    open_stage,
    read_step,
    read_table_rows,
)
from tests.samples import generate_table, load_eight_countries


def format_rows(frame):
    return [[label, *map(format_displayed_number, row)] for label, row in frame.iterrows()]


def read_formula_numbers(page):
    formula_text = page.locator(".urmc-line").last.text_content().replace("−", "-")
    return map(float, re.findall(r"-?[\d.]+", formula_text))


def test_stage_tables_match_the_paper(show):
    page, ranking = show(urmc.lesson(load_eight_countries())), urmc.rank(load_eight_countries())
    names = ["Data", "Normalise", "Correlate", "Magnetise", "Score", "Rank", "Why it works"]
    expect(page.get_by_role("tab")).to_have_text(names)
    expect(page.locator("thead")).to_contain_text("life expectancy at birth")
    assert read_table_rows(page)[0] == ["Finland", "30469", "79.09", "3", "3"]
    open_stage(page, "Normalise")
    assert read_table_rows(page) == format_rows(ranking.normalized)
    assert read_table_rows(page)[0] == ["Finland", "73.11", "97.43", "23.08", "42.86"]
    open_stage(page, "Correlate")
    assert read_table_rows(page)[0] == ["GDP", "1.00", "−0.80", "−0.39", "0.70"]
    open_stage(page, "Score")
    expect(page.locator("thead small")).to_have_text(["weight", "+1.90", "−1.76", "−0.98", "+1.53"])
    assert read_table_rows(page) == format_rows(ranking.contributions.assign(score=ranking.scores))
    open_stage(page, "Rank")
    assert [row[:3] for row in read_table_rows(page)][::5] == [
        ["1", "USA", "158.97"],
        ["6", "Finland", "10.43"],
    ]


def test_formula_shows_the_values_of_the_hovered_or_focused_cell(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Normalise"))
    formula = page.locator(".urmc-formula")
    get_cell(page, 5, 3).hover()
    expect(formula).to_contain_text("13 divided by 13 × 100 = 100.00")
    get_cell(page, 0, 1).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    expect(formula).to_contain_text("France, LEB")
    expect(formula).to_contain_text("80.47 divided by 81.18 × 100 = 99.13")


def test_a_score_is_built_term_by_term(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Score"))
    total = page.locator("[data-total]")
    click_button(page, "Build it term by term")
    for expected in ("So far 138.70", "So far −32.54", "So far −55.17"):
        expect(total).to_have_text(expected)
        click_button(page, "Add the next term")
    expect(total).to_have_text("Score 10.43")


def test_page_down_completes_a_partial_sum_before_changing_stage(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Score"))
    click_button(page, "Build it term by term")
    for direction, total in zip(
        ("Down", "Up", "Down", "Down", "Down"),
        ("−32.54", "138.70", "−32.54", "−55.17", "Score 10.43"),
        strict=True,
    ):
        page.keyboard.press(f"Page{direction}")
        expect(page.locator("[data-total]")).to_contain_text(total)
    page.keyboard.press("PageDown")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Rank")
    page.keyboard.press("PageUp")
    click_button(page, "Build it term by term")
    page.keyboard.press("PageUp")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Magnetise")


def test_small_table_fills_a_laptop_viewport_and_fits_a_phone(show):
    page = show(urmc.lesson(load_eight_countries()), viewport={"width": 1028, "height": 800})
    overflow_script = (
        "box => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"
    )
    for stage in ("Data", "Normalise", "Rank", "Score"):
        open_stage(page, stage)
        assert len(read_table_rows(page)) == 8
        assert page.locator(".urmc-table").bounding_box()["height"] > 400, stage
        assert page.locator(".urmc-table").evaluate(overflow_script) == [0, 0], stage
    page.set_viewport_size({"width": 360, "height": 740})
    expect(get_cell(page, 0, 5)).to_be_in_viewport(ratio=0.99)
    expect(page.locator("[data-cut]")).to_have_count(0)


def test_small_scatter_plot_labels_do_not_overlap(show):
    page = show(
        urmc.lesson(load_eight_countries(), stage="Correlate"),
        viewport={"width": 1028, "height": 800},
    )
    names = page.locator(".urmc-scatter .mark-text.role-mark text")
    expect(names).to_have_text(load_eight_countries().index.tolist())
    for row, column in ((0, 2), (0, 4), (2, 4)):
        get_cell(page, row, column).hover()
        expect(names.filter(has_text="USA")).to_be_visible()
        assert find_text_layout_errors(page) == []


def test_sum_uses_the_selected_object_after_hovering_over_another(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Score"))
    get_cell(page, 0, 0).click()
    get_cell(page, 5, 4).hover()
    expect(page.locator(".urmc-formula")).to_contain_text("Spain")
    click_button(page, "Build it term by term")
    expect(page.locator(".urmc-formula")).to_contain_text("Finland")
    expect(page.locator("[data-total]")).to_have_text("So far 138.70")


@pytest.mark.parametrize(("stage", "width"), [("Score", 1008), ("Rank", 360)])
def test_scrolled_numbers_are_fully_visible_or_hidden(show, stage, width):
    lesson = urmc.lesson(urmc.datasets.load("cars"), stage=stage)
    page = show(lesson, viewport={"width": width, "height": 700})
    samples = page.locator(".urmc-table").evaluate("""async table => {
        const samples = [];
        table.scrollIntoView();
        for (let left = 0; left < table.scrollWidth - table.clientWidth + 13; left += 13) {
            table.scrollLeft = left;
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
            for (const cell of table.querySelectorAll("tbody tr:first-child td")) {
                if (getComputedStyle(cell).color === "rgba(0, 0, 0, 0)") continue;
                const text = new Range();
                text.selectNodeContents(cell);
                const {left, right, top} = text.getBoundingClientRect();
                const hits = [left + 1, right - 1].map(x => document.elementFromPoint(x, top + 5));
                samples.push([cell.cellIndex, hits.filter(hit => hit === cell).length]);
            }
        }
        return samples;
    }""")
    assert 1 not in {visible_edge_count for _, visible_edge_count in samples}
    assert (
        len({column for column, visible_edge_count in samples if visible_edge_count})
        == len(read_table_rows(page)[0]) - 1
    )


def test_a_wide_table_keeps_the_score_and_the_latest_term_in_view(show):
    page = show(urmc.lesson(generate_table(8, 14), stage="Score"))
    expect(get_cell(page, 0, 15)).to_be_in_viewport(ratio=0.99)
    get_cell(page, 0, 1).focus()
    for _ in range(10):
        click_button(page, "Add the next term")
    expect(get_cell(page, 0, 11)).to_have_attribute("data-pointed", "")
    term, score = (get_cell(page, 0, column).bounding_box() for column in (11, 15))
    assert term["x"] + term["width"] <= score["x"] + 2


def test_nearly_equal_values_fit_the_scatter_plot_axis(show):
    page = show(
        urmc.lesson(
            load_eight_countries().assign(LEB=load_eight_countries()["LEB"] + 1e9),
            stage="Correlate",
        )
    )
    assert find_text_layout_errors(page) == []


@pytest.mark.parametrize(
    "options", [{}, {"correlation": "spearman"}, {"missing": "drop", "normalize": "minmax"}]
)
def test_scatter_plot_and_sums_match_the_correlation(show, options):
    data = generate_table(40, 4, missing_fraction=0.15, decimals=0)
    lesson = urmc.lesson(data, stage="Correlate", **options)
    page = show(lesson)
    get_cell(page, 1, 4).hover()
    plotted_rows = data.dropna(subset=None if "missing" in options else data.columns[[1, 3]])
    expect(page.locator(".mark-symbol path")).to_have_count(len(plotted_rows))
    xy, xx, yy, r = read_formula_numbers(page)
    expected_r = lesson.ranking.correlations.iloc[1, 3]
    assert xy / (xx * yy) ** 0.5 == pytest.approx(expected_r, abs=1e-4)
    assert r == round(expected_r, 2)


def test_long_table_sorts_filters_and_paginates(show):
    ranking = urmc.rank(generate_table(100, 3, missing_fraction=0.2))
    page = show(urmc.explore(ranking, stage="Rank"))
    click_button(page, "Next page")
    assert [row[1] for row in read_table_rows(page)] == ranking.table.index[12:24].tolist()
    click_button(page, "Last page")
    assert read_table_rows(page)[-1][2] == "unranked"
    click_button(page, "attribute 2")
    assert read_table_rows(page)[0][1] == ranking.values["attribute 2"].idxmax()
    page.get_by_label("Filter the table").fill("t 77")
    assert [row[1] for row in read_table_rows(page)] == ["object 77"]


def test_imputed_values_are_marked(show):
    data = load_eight_countries().astype(float)
    data.loc["France", "IMR"] = None
    page = show(urmc.lesson(data))
    assert read_table_rows(page)[1][3] == "–"
    for stage in ("Normalise", "Score"):
        open_stage(page, stage)
        expect(page.locator("[data-estimated]")).to_have_count(1)
        expect(get_cell(page, 1, 3)).to_have_attribute("data-estimated", "")
    open_stage(page, "Normalise")
    get_cell(page, 1, 3).hover()
    estimate = urmc.rank(data).normalized.loc["France", "IMR"] * 13 / 100
    expect(page.locator(".urmc-formula")).to_contain_text(f"own units, that is {estimate:.3g}.")


def test_presenter_keys_traverse_the_lesson_in_full_screen(show):
    page = show(urmc.lesson(load_eight_countries()), viewport={"width": 1280, "height": 720})
    tab = page.get_by_role("tab", selected=True)
    initial_height = tab.bounding_box()["height"]
    click_button(page, "Full screen")
    expect(page.locator(".urmc:fullscreen")).to_be_focused()
    assert tab.bounding_box()["height"] > 1.2 * initial_height
    states = []
    for key in [
        "PageDown",
        "ArrowRight",
        "Space",
        *["PageDown"] * 8,
        "PageUp",
        "ArrowLeft",
        "PageUp",
    ]:
        page.keyboard.press(key)
        states.append(tab.text_content()[0] + str(read_step(page)))
    assert " ".join(states) == "N0 C0 M0 M1 M2 M3 M4 M5 M6 S6 R6 S6 M6 M5"


def test_presenter_keys_work_after_a_cell_or_control_takes_focus(show):
    page = show(urmc.lesson(load_eight_countries()))
    tab = page.get_by_role("tab", selected=True)
    for key, expected_stage in (("PageDown", "Normalise"), ("ArrowRight", "Correlate")):
        get_cell(page, 1, 1).click()
        page.keyboard.press(key)
        expect(tab).to_have_text(expected_stage)
    page.keyboard.press("PageDown")
    page.get_by_label("Speed").focus()
    page.keyboard.press("PageDown")
    assert read_step(page) == 1
    open_stage(page, "Data")
    click_button(page, "Full screen")
    expect(page.locator(".urmc:fullscreen")).to_be_focused()
    get_cell(page, 1, 1).click()
    page.keyboard.press("ArrowRight")
    expect(tab).to_have_text("Normalise")
    for stage, control, expected_stage in [
        ("Correlate", page.locator(".urmc-handle"), "Normalise"),
        ("Why it works", page.get_by_role("slider", name="Noise"), "Rank"),
    ]:
        open_stage(page, stage)
        control.click()
        page.keyboard.press("ArrowLeft")
        expect(tab).to_have_text(expected_stage)


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ({"outliers": "cap"}, ["900, capped to lie from 1 to 6 = 6", "6 divided by 6 × 100"]),
        ({"transform": {"a": "log"}}, ["ln(900) = 6.80239", "6.80239 divided by 6.80239 × 100"]),
        ({"normalize": "rank"}, ["percentile rank of 900 = 100"]),
    ],
)
def test_formulas_include_preprocessing(show, options, lines):
    data = {"a": [1, 2, 2, 4, 5, 6, 900], "b": [3, 1, 4, 1, 5, 9, 2]}
    lesson = urmc.lesson(data, stage="Normalise", **options)
    page = show(lesson)
    assert [row[1:] for row in read_table_rows(page)] == [
        row[1:] for row in format_rows(lesson.ranking.normalized)
    ]
    get_cell(page, 6, 1).hover()
    for line in lines:
        expect(page.locator(".urmc-formula")).to_contain_text(line)
    open_stage(page, "Correlate")
    xy, xx, yy, _ = read_formula_numbers(page)
    assert xy / (xx * yy) ** 0.5 == pytest.approx(lesson.ranking.correlations.iloc[0, 1], abs=1e-4)


@pytest.mark.parametrize("screen", ["notebook", "full", "phone"])
def test_stages_and_lesson_tools_do_not_overflow(show, screen):
    width, height = {"notebook": (1028, 800), "full": (1280, 720), "phone": (360, 640)}[screen]
    data = generate_table(40, 5).rename(columns="a rather long name for {}".format)
    page = show(urmc.lesson(data), viewport={"width": width, "height": height})
    if screen == "full":
        click_button(page, "Full screen")
        expect(page.locator(".urmc:fullscreen")).to_be_focused()

    def measure_overflow():
        return page.locator(".urmc").evaluate("""async root => {
            await new Promise(requestAnimationFrame);
            const boxes = [root, ...root.querySelectorAll("[role=tabpanel], .urmc-beside")];
            return Math.max(...boxes.flatMap(box =>
                [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]));
        }""")

    for stage in ("Data", "Normalise", "Correlate", "Score", "Rank", "Why it works", "Magnetise"):
        open_stage(page, stage)
        assert measure_overflow() <= 1, stage
        assert screen != "notebook" or page.locator(".urmc").bounding_box()["height"] <= 600
    for name in ("Predict", "Show me", "Sandbox"):
        click_button(page, name)
        assert measure_overflow() <= 1, name


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_violations(show, axe, theme):
    lesson = urmc.lesson(load_eight_countries(), step=4, selected="UK")
    lesson.selected_attributes = "LEB"
    page = show(lesson, color_scheme=theme, reduced_motion="reduce")
    for stage in ("Data", "Normalise", "Correlate", "Score", "Rank", "Why it works", "Magnetise"):
        open_stage(page, stage)
        assert axe(page) == [], stage
    for name in ("Predict", "Show me", "Sandbox"):
        click_button(page, name)
        assert axe(page) == [], name
    wide_explorer = urmc.explore(generate_table(30, 14, missing_fraction=0.05))
    page = show(wide_explorer, color_scheme=theme, viewport={"width": 360, "height": 700})
    page.get_by_role("combobox", name="Find an object").fill("1")
    assert axe(page) == []
    open_stage(page, "Score")
    assert axe(page) == []
