import pandas as pd
import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import (
    add_long_names,
    click_button,
    find_text_layout_errors,
    get_scores_chart,
    read_score_rows,
    read_step,
    read_weights,
    wait_for_animation,
)
from tests.samples import compute_ranks_after, generate_table, load_eight_countries
from urmc_widgets.steps.descriptions import describe_steps
from urmc_widgets.steps.timeline import Timeline

IGNORE_EXCERPT_WARNING = pytest.mark.filterwarnings("ignore:.*page holds:UserWarning")


def test_a_step_shows_its_pair_its_case_and_its_arithmetic(show):
    page = show(urmc.lesson(load_eight_countries(), step=4, stage="Magnetise"))
    status = page.get_by_role("status")
    expect(status).to_contain_text("LEB and IMR rise together (r = +0.36)")
    expect(status).to_contain_text("LEB: −0.80 − 0.36 = −1.16")
    expect(page.locator("[data-case][aria-current]")).to_have_text("B")
    expect(page.locator("[data-cell][aria-current]")).to_have_text("+0.36")
    expect(page.locator("[data-lead]")).to_have_text(["LEB−1.16", "IMR−0.75"])
    expect(page.locator('.urmc-lines[data-force=attract]:not([d=""])')).to_have_count(1)
    expect(page.locator('.urmc-lines[data-force=repel]:not([d=""])')).to_have_count(0)
    assert read_score_rows(page)[4] == (5, "Finland", "38.5")


@IGNORE_EXCERPT_WARNING
@pytest.mark.parametrize(
    ("table", "options"),
    [
        (
            generate_table(14, 5, decimals=0),
            {"order": "strongest", "lower_is_better": "attribute 1", "others": "follow"},
        ),
        (generate_table(2000, 4, missing_fraction=0.15, decimals=0), {}),
        (generate_table(51_000, 3, decimals=1), {}),
    ],
    ids=["ties and a flip", "missing values", "an excerpt"],
)
def test_page_matches_python_at_every_step(show, table, options):
    ranking = urmc.rank(table, **options)
    trace, selected = ranking.trace, table.index[3:8]
    explorer = urmc.explore(ranking, step=0, selected=selected)
    page, sentences = show(explorer), describe_steps(trace)
    for step in range(Timeline(ranking).last_step + 1):
        assert read_step(page) == step
        if step <= len(trace):
            assert read_weights(page) == dict(
                zip(trace.attributes, trace.weights_at(step), strict=True)
            )
        if 0 < step <= len(trace):
            expect(page.get_by_role("status")).to_contain_text(sentences[step - 1])
        expected_ranks, rows = compute_ranks_after(ranking, step), read_score_rows(page)
        assert [rank or 0 for rank, *_ in rows] == expected_ranks[[row[1] for row in rows]].fillna(
            0
        ).tolist()
        assert [rank for rank, *_ in rows[:5]] == expected_ranks.nsmallest(5).tolist()
        assert set(selected) <= {label for _, label, _ in rows}
        click_button(page, "Next step")
    assert read_weights(page) == ranking.weights.to_dict()


def test_buttons_keys_slider_and_matrix_set_the_step(show):
    page = show(urmc.explore(load_eight_countries()))
    for name, expected in [
        ("Previous step", 5),
        ("First step", 0),
        ("Next step", 1),
        ("Last step", 6),
    ]:
        click_button(page, name)
        assert read_step(page) == expected
    for key, expected in [
        ("Home", 0),
        ("ArrowRight", 1),
        ("PageDown", 2),
        ("PageUp", 1),
        ("End", 6),
    ]:
        page.keyboard.press(key)
        assert read_step(page) == expected
    page.get_by_role("slider", name="Step").fill("2")
    page.keyboard.press("ArrowRight")
    assert read_step(page) == 3
    click_button(page, "LEB and Tub: r = −0.60, step 5")
    assert read_step(page) == 5


def test_sweep_mode_advances_through_all_pairs_of_one_attribute(show):
    page = show(urmc.lesson(load_eight_countries(), step=1, stage="Magnetise"))
    page.get_by_label("Move by").select_option("sweep")
    click_button(page, "Next step")
    assert read_step(page) == 3
    expect(page.get_by_role("status")).to_contain_text("GDP meets each of the 3 attributes")
    expect(page.locator("[data-case][aria-current]")).to_have_text(["A", "F"])
    click_button(page, "Ten cases")
    expect(page.get_by_text("Weights by sweep")).to_be_visible()
    click_button(page, "Next step")
    assert read_step(page) == 5


def test_play_restarts_pauses_and_runs_to_the_last_step(show):
    page = show(urmc.explore(load_eight_countries()))
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    click_button(page, "Play")
    assert read_step(page) == 0
    page.clock.run_for(3000)
    click_button(page, "Pause")
    page.clock.run_for(4000)
    assert read_step(page) == 2
    page.get_by_label("Speed").select_option("16")
    click_button(page, "Play")
    page.clock.run_for(500)
    assert read_step(page) == 6
    expect(page.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.parametrize(("motion", "is_animated"), [("no-preference", True), ("reduce", False)])
def test_pole_animates_across_zero_unless_motion_is_reduced(show, motion, is_animated):
    page = show(urmc.explore(load_eight_countries(), step=0), reduced_motion=motion)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    pole, positions = page.locator("[data-pole=LEB]"), []
    expect(pole).to_have_attribute("data-cluster", "positive")
    start_x = pole.bounding_box()["x"]
    click_button(page, "Next step")
    for _ in range(10):
        page.clock.run_for(100)
        positions.append(pole.evaluate("pole => pole.style.translate"))
    assert (len(set(positions)) > 4) == is_animated
    assert pole.bounding_box()["x"] < start_x - 50
    expect(pole).to_have_attribute("data-cluster", "negative")


def test_selection_is_highlighted_in_every_chart(show):
    page = show(urmc.explore(load_eight_countries()))
    bold_labels = page.locator(".urmc-chart text[font-weight='700']")
    page.get_by_role("img", name="Ranks of").get_by_text("Italy").click()
    expect(bold_labels.filter(has_text="Italy")).to_have_count(2)
    get_scores_chart(page).get_by_text("UK").click(modifiers=["Shift"])
    expect(bold_labels.filter(has_text="UK")).to_have_count(2)
    expect(bold_labels.filter(has_text="Italy")).to_have_count(2)
    page.get_by_role("img", name="weight through").get_by_text("Tub").click()
    expect(page.locator("[data-pole=Tub]")).to_have_attribute("aria-pressed", "true")
    page.locator("[data-pole=LEB]").click()
    expect(bold_labels.filter(has_text="LEB")).to_have_count(2)
    expect(page.locator(".urmc-grid [data-selected]")).to_have_text(["LEB", "LEB"])
    click_button(page, "Clear the picks")
    expect(bold_labels).to_have_count(0)


def test_search_adds_a_mid_ranked_object_to_the_charts(show):
    ranking = urmc.rank(generate_table(2000, 3).rename({"object 5": "Côte d'Ivoire"}))
    page = show(urmc.explore(ranking))
    page.get_by_role("combobox", name="Find an object").fill("cote")
    page.keyboard.press("Enter")
    assert read_score_rows(page)[8][:2] == (ranking.ranks["Côte d'Ivoire"], "Côte d'Ivoire")
    page.keyboard.type("nobody")
    expect(page.get_by_text("No such object.")).to_be_visible()


def test_clicking_the_heat_map_seeks_to_that_pair(show):
    explorer = urmc.explore(generate_table(30, 21))
    page = show(explorer)
    click_button(page, "Correlations")
    box = page.locator("canvas").bounding_box()
    position = {"x": 9.5 / 20 * box["width"], "y": 3.5 / 20 * box["height"]}
    page.locator("canvas").click(position=position)
    assert explorer.ranking.trace[read_step(page) - 1].pair == ("attribute 4", "attribute 11")


@IGNORE_EXCERPT_WARNING
def test_offline_large_table_stops_only_at_precomputed_steps(show):
    page = show(urmc.explore(generate_table(51_000, 13), by="pair"), "#step=5")
    assert read_step(page) == 12
    click_button(page, "Next step")
    assert read_step(page) == 23
    page.get_by_role("combobox", name="Find an object").fill("object")
    expect(page.get_by_text("Without Python, only the")).to_be_visible()


def test_last_histogram_label_is_not_clipped(show):
    values = range(-51, 101)
    assert find_text_layout_errors(show(urmc.explore({"a": [*values], "b": [*values]}))) == []


@pytest.mark.parametrize(
    "table",
    [
        load_eight_countries(),
        generate_table(2000, 2),
        add_long_names(generate_table(200, 8, missing_fraction=0.1)),
        generate_table(51, 49),
    ],
    ids=["the paper's", "2 attributes", "long names", "49 attributes"],
)
def test_layout_has_no_overlap_clipping_or_height_change_at_any_width(show, table):
    explorer = urmc.explore(table, selected=pd.Index(table.index[1:2]))
    page = show(explorer, reduced_motion="reduce")
    for width in (360, 820, 1500):
        page.set_viewport_size({"width": width, "height": 900})
        wait_for_animation(page)
        heights = set()
        for name in ("First step", "Next step", "Next step", "Last step"):
            click_button(page, name)
            assert find_text_layout_errors(page) == [], f"at {width} px, step {read_step(page)}"
            heights.add(page.locator(".urmc").bounding_box()["height"])
        assert len(heights) == 1


def test_poles_widget_has_controls_and_a_rewards_sentence(show):
    page = show(
        urmc.Poles(urmc.rank(load_eight_countries(), lower_is_better="Tub", others="follow"))
    )
    expect(page.get_by_role("status")).to_contain_text("every weight changes sign")
    expect(page.get_by_text("This ranking rewards")).to_be_visible()
    click_button(page, "Previous step")
    assert read_weights(page)["GDP"] == pytest.approx(1.897060)
    expect(page.locator(".urmc-chart")).to_have_count(0)
