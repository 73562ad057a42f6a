import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import RequestError, edit_cell, exclude_objects, send_request


def get_edited_cells(explorer):
    return send_request(explorer, "get_edited_cells", positions=[])["cells"]


@pytest.fixture
def data():
    return urmc.datasets.load("eight_countries")


def test_an_edit_reranks_a_copy(data):
    original_data, expected = data.copy(), data.astype({"LEB": float})
    expected.iloc[2, expected.columns.get_loc("LEB")] = 1234.5
    explorer = urmc.explore(data)
    original = explorer.ranking
    edit_cell(explorer, 2, "LEB", " 1,234.5 ")
    pd.testing.assert_series_equal(explorer.ranking.scores, urmc.rank(expected).scores)
    assert get_edited_cells(explorer) == [[2, "LEB"]]
    pd.testing.assert_frame_equal(data, original_data)
    pd.testing.assert_frame_equal(original.data, original_data)
    send_request(explorer, "reset")
    assert explorer.ranking is original
    assert get_edited_cells(explorer) == []


@pytest.mark.parametrize("text", ["", "  ", "n/a"])
def test_a_blank_cell_becomes_an_imputed_missing_value(data, text):
    explorer = urmc.explore(data)
    edit_cell(explorer, 0, "GDP", text)
    assert np.argwhere(explorer.ranking.estimated.to_numpy()).tolist() == [[0, 0]]


def test_entering_the_original_value_removes_the_edit(data):
    explorer = urmc.explore(data)
    original_value = explorer.ranking.values.iloc[3, 0]
    for text in ("5", "", str(original_value)):
        edit_cell(explorer, 3, "GDP", text)
    assert get_edited_cells(explorer) == []
    assert not send_request(explorer, "get_scenario")["changed"]


@pytest.mark.parametrize("text", ["lots", "0,5", "1e999", "inf", "=1+1"])
def test_non_numeric_text_is_rejected_and_changes_nothing(data, text):
    explorer = urmc.explore(data)
    initial_ranking = explorer.ranking
    with pytest.raises(RequestError, match=r"not a number|infinite"):
        edit_cell(explorer, 0, "GDP", text)
    assert explorer.ranking is initial_ranking
    assert send_request(explorer, "get_scenario")["undo"] == ""


def test_a_comma_that_could_be_either_separator_is_rejected(data):
    explorer = urmc.explore(data)
    with pytest.raises(RequestError, match=r"ambiguous\. Write 79125 or 79\.125"):
        edit_cell(explorer, 0, "LEB", "79,125")
    assert get_edited_cells(explorer) == []


def test_an_edit_follows_its_cell_through_filters_and_reorderings(data):
    explorer = urmc.explore(data, order="strongest")
    exclude_objects(explorer, 0, 1)
    label, name = explorer.ranking.scores.index[1], explorer.ranking.trace.attributes[3]
    edit_cell(explorer, 1, name, "7")
    assert explorer.ranking.values.loc[label, name] == 7
    send_request(
        explorer, "remove_filter", id=send_request(explorer, "get_scenario")["filters"][0]["id"]
    )
    send_request(explorer, "set_option", option="order", value="given")
    send_request(explorer, "move_attribute", attribute=name, before="GDP")
    assert explorer.ranking.values.loc[label, name] == 7
    assert get_edited_cells(explorer) == [[3, name]]
    send_request(explorer, "restore_cells")
    assert get_edited_cells(explorer) == []
    assert explorer.ranking.weights.index[0] == name


def test_a_column_made_constant_by_edits_is_reported_and_can_be_restored():
    explorer = urmc.explore({"a": [1, 2, 4], "flag": [0, 0, 1], "b": [2, 3, 9]})
    edit_cell(explorer, 2, "flag", "0")
    assert explorer.ranking.weights.index.tolist() == ["a", "b"]
    edit_state = send_request(explorer, "get_edited_cells", positions=[2, 0])
    assert edit_state["cells"] == [[2, "flag"]]
    assert [
        (attribute["name"], attribute["index"], attribute["values"])
        for attribute in edit_state["constant_attributes"]
    ] == [("flag", 1, [0, 0])]
    edit_cell(explorer, 2, "flag", "1")
    assert not send_request(explorer, "get_scenario")["changed"]


@pytest.mark.parametrize("is_categorical", [False, True])
def test_an_ordinal_cell_accepts_a_level_name_or_index(is_categorical):
    levels = ["low", "mid", "high"]
    grades = ["low", "high", "mid", "low"]
    data = pd.DataFrame({"grade": grades, "size": [1, 5, 3, 2]})
    if is_categorical:
        data["grade"] = pd.Categorical(grades, levels, ordered=True)
    explorer = urmc.explore(data, ordinal=None if is_categorical else {"grade": levels})
    edit_cell(explorer, 0, "grade", "high")
    edit_cell(explorer, 1, "grade", "1")
    edit_cell(explorer, 2, "grade", "")
    np.testing.assert_array_equal(explorer.ranking.values["grade"], [2, 1, np.nan, 0])
    with pytest.raises(RequestError, match="levels: low, mid and high"):
        edit_cell(explorer, 0, "grade", "9")
