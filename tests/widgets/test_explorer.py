import gc
import weakref

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import send_request
from tests.samples import generate_table, load_eight_countries


def get_open_widget_ids():
    return set(ipywidgets.widgets.widget._instances)


def test_an_explorer_opens_at_the_last_step_and_a_lesson_at_the_data_stage():
    explorer, lesson = urmc.explore(load_eight_countries()), urmc.lesson(load_eight_countries())
    assert (explorer.stage, explorer.step, explorer.by) == ("Magnetise", 6, "pair")
    assert (lesson.stage, lesson.step) == ("Data", 0)
    assert urmc.explore(load_eight_countries(), lower_is_better="Tub", others="follow").step == 7
    assert urmc.explore(generate_table(20, 13)).by == "sweep"


def test_a_ranking_argument_is_not_copied():
    ranking = urmc.rank(load_eight_countries())
    assert urmc.explore(ranking).ranking is ranking
    assert urmc.Poles(ranking).ranking is ranking


@pytest.mark.parametrize(
    ("trait", "value", "message"),
    [
        ("step", 7, "from 0 .* to 6"),
        ("step", -1, "no step -1"),
        ("step", 1.5, "whole number"),
        ("by", "row", "'pair', 'sweep'"),
        ("stage", "Normalize", "Did you mean 'Normalise'"),
        ("selected", ["UK", "Itlay"], "Did you mean 'Italy'"),
        ("selected_attributes", "gdp", "Did you mean 'GDP'"),
    ],
)
def test_an_invalid_trait_value_is_rejected_and_changes_nothing(trait, value, message):
    explorer = urmc.explore(load_eight_countries(), selected="USA")
    initial_state = explorer.get_state()
    with pytest.raises(urmc.InputError, match=message):
        setattr(explorer, trait, value)
    assert explorer.get_state() == initial_state
    assert explorer.selected == ["USA"]


@pytest.mark.parametrize("options", [{"step": 9}, {"by": "row"}, {"selected": "Mars"}])
def test_invalid_arguments_leave_no_open_widget(options):
    urmc.explore(load_eight_countries()).close()
    initial_ids = get_open_widget_ids()
    with pytest.raises(urmc.InputError):
        urmc.explore(load_eight_countries(), **options)
    assert get_open_widget_ids() == initial_ids


def test_the_selection_is_labels_in_python_and_indices_in_the_view():
    explorer = urmc.explore(load_eight_countries(), order="strongest")
    explorer.selected = pd.Index(["USA", "Finland"])
    assert explorer.get_state()["_selected_indices"] == [7, 0]
    explorer.set_state({"_selected_indices": [4], "_selected_attribute_indices": [1]})
    assert explorer.selected == ["Italy"]
    assert explorer.selected_attributes == [explorer.ranking.trace.attributes[1]]
    explorer.selected = None
    assert (explorer.selected, explorer.get_state()["_selected_indices"]) == ([], [])


def test_a_duplicate_label_selects_all_its_rows_but_a_click_selects_one():
    explorer = urmc.explore(load_eight_countries().rename({"France": "UK"}), selected="UK")
    assert explorer._selected_indices == [1, 6]
    explorer.set_state({"_selected_indices": [6]})
    assert (explorer.selected, explorer._selected_indices) == (["UK"], [6])


def test_a_multi_index_tuple_is_one_label():
    table = load_eight_countries().set_axis(pd.MultiIndex.from_product([["b", "a"], [4, 3, 2, 1]]))
    explorer = urmc.explore(table, selected=("a", 3))
    assert (explorer.selected, explorer._selected_indices) == ([("a", 3)], [5])


def test_a_new_ranking_keeps_the_step_and_the_remaining_selection():
    explorer = urmc.explore(load_eight_countries(), selected=["Finland", "USA"])
    explorer.selected_attributes = ["GDP", "Tub"]
    explorer.ranking = urmc.rank(load_eight_countries().drop("Finland").drop(columns="GDP"))
    assert (explorer.selected, explorer._selected_indices) == (["USA"], [6])
    assert (explorer.selected_attributes, explorer._selected_attribute_indices) == (["Tub"], [2])
    assert explorer.step == 3
    explorer.step = 2
    explorer.ranking = urmc.rank(load_eight_countries())
    assert explorer.step == 2


@pytest.mark.parametrize("create_widget", [urmc.explore, urmc.Poles])
def test_a_linked_slider_tracks_the_step_as_last_step_changes(create_widget):
    widget, slider = create_widget(urmc.rank(load_eight_countries())), ipywidgets.IntSlider()
    ipywidgets.dlink((widget, "last_step"), (slider, "max"))
    ipywidgets.link((widget, "step"), (slider, "value"))
    for attribute_count, last_step in ((7, 21), (3, 3), (5, 10)):
        widget.ranking = urmc.rank(generate_table(20, attribute_count))
        assert (slider.max, slider.value, widget.step) == (last_step, last_step, last_step)
    slider.value = 2
    widget.ranking = urmc.rank(load_eight_countries())
    assert (slider.max, slider.value, widget.step) == (6, 2, 2)


@pytest.mark.parametrize("create_widget", [urmc.explore, urmc.Poles])
def test_too_many_attributes_are_rejected_before_the_values_are_validated(create_widget):
    values = np.random.default_rng(0).random((5, 301))
    for data in (urmc.rank(values), np.full_like(values, np.inf)):
        with pytest.raises(urmc.InputError, match=r"at most 300 attributes.*attributes="):
            create_widget(data)


def test_a_misspelled_option_gets_a_suggestion():
    with pytest.raises(urmc.InputError, match="lower_is_better"):
        urmc.explore(load_eight_countries(), lower_is_beter="IMR")


def test_get_notes_names_the_excluded_columns():
    explorer = urmc.explore(load_eight_countries().assign(passport_id=range(8)))
    assert any("passport_id" in note for note in send_request(explorer, "get_notes"))


def test_closed_widgets_and_their_rankings_are_garbage_collected():
    urmc.explore(load_eight_countries()).close()
    initial_ids, table, references = get_open_widget_ids(), load_eight_countries(), []
    for _ in range(100):
        explorer = urmc.explore(table, selected="UK")
        references += [weakref.ref(explorer), weakref.ref(explorer.ranking)]
        explorer.close()
    del explorer
    gc.collect()
    assert get_open_widget_ids() == initial_ids
    assert not any(reference() for reference in references)
