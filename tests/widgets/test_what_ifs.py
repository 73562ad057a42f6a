import gzip
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import RequestError, exclude_objects, get_object_id, send_request
from urmc_widgets.ranking.options import OPTION_CHOICES, TRANSFORM_CHOICES
from urmc_widgets.tables.columns.exclusion_reason import ExclusionReason


@pytest.fixture
def data():
    rng = np.random.default_rng(3)
    values = rng.normal(size=(30, 1)) * [1, -1, 1, 0.5] + rng.normal(10, 1, (30, 4))
    table = pd.DataFrame(values, columns=[*"abcd"]).add_prefix("town ", axis=0)
    table.iloc[4, 1] = np.nan
    regions = ["north", "south", "secret valley", None, "north"] * 6
    return table.assign(region=regions, hidden_rank=rng.permutation(30))


@pytest.fixture
def explorer(data):
    return urmc.explore(data)


def assert_ranking_equal(explorer, expected):
    pd.testing.assert_series_equal(explorer.ranking.weights, expected.weights)
    pd.testing.assert_series_equal(explorer.ranking.scores, expected.scores)


def test_attributes_can_be_disabled_and_an_excluded_column_enabled(explorer, data):
    unused_column = send_request(explorer, "get_scenario")["attributes"][-1]
    assert (unused_column["name"], unused_column["on"]) == ("hidden_rank", False)
    assert unused_column["exclusion_reason"] == ExclusionReason.RANK_BY_NAME
    send_request(explorer, "set_attributes_enabled", attributes=["hidden_rank"], on=True)
    send_request(explorer, "set_attributes_enabled", attributes=["a", "c"], on=False)
    assert_ranking_equal(explorer, urmc.rank(data, attributes=["b", "d", "hidden_rank"]))


def test_the_selection_tracks_its_rows_among_duplicate_labels(data):
    explorer = urmc.explore(data.set_axis(["east", "west"] * 15))
    explorer.set_state({"_selected_indices": [6, 3]})
    send_request(explorer, "flip_ranking")
    assert explorer._selected_indices == [6, 3]
    exclude_objects(explorer, 0, 3)
    assert (explorer._selected_indices, explorer.selected) == ([4], ["east"])
    send_request(explorer, "undo")
    assert explorer._selected_indices == [6, 3]
    send_request(explorer, "redo")
    explorer.set_state({"_selected_indices": [0]})
    send_request(explorer, "undo")
    assert explorer._selected_indices == [1]


def test_an_attribute_selection_from_an_earlier_revision_is_remapped(explorer):
    send_request(explorer, "move_attribute", attribute="c", before="a")
    send_request(explorer, "set_attributes_enabled", attributes=["b"], on=False)
    explorer.set_state({"_selected_attribute_indices": [0, 1], "_selection_revision": [0, 0.5]})
    assert explorer.selected_attributes == ["a"]
    explorer.set_state({"_selected_attribute_indices": [0], "_selection_revision": [2, 0.6]})
    assert explorer.selected_attributes == ["c"]


def test_delayed_changes_keep_their_meaning_and_duplicates_have_no_effect(explorer, data):
    third_id, fifth_id, tenth_id = (get_object_id(explorer, index) for index in (2, 4, 9))
    for object_id in (third_id, third_id, fifth_id):
        send_request(explorer, "exclude_objects", objects=[object_id])
    for _ in range(2):
        send_request(explorer, "edit_cells", object=tenth_id, cells={"a": "11", "c": "9"})
    explorer.set_state({"_selected_indices": [2, 9], "_selection_revision": [0, 0.5]})
    assert explorer.selected == ["town 9"]
    data.loc["town 9", ["a", "c"]] = 11, 9
    assert_ranking_equal(explorer, urmc.rank(data.drop(["town 2", "town 4"])))
    with pytest.raises(RequestError, match=r"\ba\b.* town 2 .*left"):
        send_request(explorer, "edit_cells", object=third_id, cells={"a": "1"})

    first_filter, second_filter = send_request(explorer, "get_scenario")["filters"]
    for _ in range(2):
        send_request(explorer, "remove_filter", id=first_filter["id"])
    assert send_request(explorer, "get_scenario")["filters"] == [second_filter]
    weights, revision = explorer.ranking.weights, explorer._revision
    for _ in range(2):
        send_request(explorer, "flip_ranking", revision=revision)
    assert explorer.ranking.weights.equals(-weights)
    with pytest.raises(RequestError, match="changed in the meantime"):
        send_request(explorer, "confirm_orientation", revision=revision)
    explorer.ranking = urmc.rank(data)
    with pytest.raises(RequestError, match="changed in the meantime"):
        send_request(explorer, "exclude_objects", objects=[fifth_id])


def test_confirming_sets_best_and_keeps_the_ranking(explorer):
    before, revision = explorer.ranking, explorer._revision
    assert not send_request(explorer, "get_scenario")["confirmed"]
    for _ in range(2):
        send_request(explorer, "confirm_orientation", revision=revision)
    assert send_request(explorer, "get_scenario")["confirmed"]
    assert_ranking_equal(explorer, before)
    assert explorer.ranking.options.best == tuple(before.table.index[:3])
    assert not explorer.ranking.directions.any()
    send_request(explorer, "undo")
    assert explorer.ranking is before


def test_a_disabled_attribute_keeps_its_index_and_direction(explorer, data):
    send_request(explorer, "set_option", option="others", value="keep")
    send_request(explorer, "move_attribute", attribute="c", before="a")
    send_request(explorer, "set_direction", attribute="c", direction=-1)
    send_request(explorer, "set_attributes_enabled", attributes=["c"], on=False)
    assert_ranking_equal(explorer, urmc.rank(data, attributes=[*"abd"]))
    send_request(explorer, "set_attributes_enabled", attributes=["c"], on=True)
    assert_ranking_equal(
        explorer, urmc.rank(data, attributes=[*"cabd"], lower_is_better="c", others="keep")
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": "strongest"},
        {"lower_is_better": "a", "others": "follow"},
        {"lower_is_better": "a", "others": "keep"},
        {"lower_is_better": "a", "others": "higher"},
        {"higher_is_better": ["a", "b"], "lower_is_better": "d", "others": "follow"},
    ],
)
def test_flipping_negates_every_weight_and_flipping_twice_restores_them(data, options):
    explorer = urmc.explore(data, **options)
    original = explorer.ranking
    send_request(explorer, "flip_ranking")
    assert explorer.ranking.weights.tolist() == (-original.weights).tolist()
    send_request(explorer, "flip_ranking")
    assert_ranking_equal(explorer, original)
    assert options or not explorer.ranking.directions.any()


def test_a_flipped_ranking_stays_flipped_when_its_first_attribute_is_disabled(explorer, data):
    send_request(explorer, "flip_ranking")
    send_request(explorer, "set_attributes_enabled", attributes=["a"], on=False)
    signs = np.sign(explorer.ranking.weights).to_dict()
    assert signs == (-np.sign(urmc.rank(data).weights.drop("a"))).to_dict()
    send_request(explorer, "set_attributes_enabled", attributes=["a"], on=True)
    assert explorer.ranking.weights.equals(-urmc.rank(data).weights)


def test_flipping_works_when_specified_directions_cancel_exactly():
    values = [1, 2, 4, 3, 7]
    data = {"a": values, "b": values, "c": [2, 1, 5, 4, 6]}
    explorer = urmc.explore(data, higher_is_better="a", lower_is_better="b")
    weights = explorer.ranking.weights
    assert weights["a"] == -weights["b"]
    send_request(explorer, "flip_ranking")
    assert explorer.ranking.weights.tolist() == (-weights).tolist()


def test_filters_combine_and_a_second_on_one_column_replaces_the_first(explorer, data):
    send_request(explorer, "filter_range", column="b", low="", high="9")
    send_request(explorer, "filter_range", column="b", low="8.5", high="")
    send_request(explorer, "filter_values", column="region", values=["south", None], only=False)
    filtered_data = data[(data["b"] >= 8.5) & data["region"].isin(["north", "secret valley"])]
    assert_ranking_equal(explorer, urmc.rank(filtered_data))
    exclude_objects(explorer, 1)
    assert_ranking_equal(explorer, urmc.rank(filtered_data.drop(filtered_data.index[1])))
    scenario = send_request(explorer, "get_scenario")
    assert [row_filter["caption"] for row_filter in scenario["filters"]] == [
        "b at least 8.5",
        "region: all but south and (blank)",
        f"Without {filtered_data.index[1]}",
    ]
    assert scenario["rows"] == [len(filtered_data) - 1, 30]
    range_state = send_request(explorer, "get_column_values", column="b", search="")
    assert range_state["bounds"] == ["8.5", ""]
    assert send_request(explorer, "get_column_values", column="region", search="") == {
        "values": [["north", 12], ["secret valley", 6], ["south", 6], [None, 6]],
        "omitted_count": 0,
        "selected": ["south", None],
        "only": False,
    }


def test_a_long_value_list_is_truncated_and_searchable():
    numbers = np.random.default_rng(0).normal(size=(250, 2))
    data = pd.DataFrame(numbers).assign(name=[f"N({row})" for row in range(250)])
    explorer = urmc.explore(data)
    unfiltered = send_request(explorer, "get_column_values", column="name", search="")
    assert unfiltered["omitted_count"] == 150
    matches = send_request(explorer, "get_column_values", column="name", search="n(249")
    assert matches["values"] == [["N(249)", 1]]


def test_the_menus_list_every_value_of_every_option(explorer):
    menu_values = {
        menu["option"]: {value for value, _ in menu["options"]}
        for menu in send_request(explorer, "get_menus")
    }
    expected = {**OPTION_CHOICES, "transform": TRANSFORM_CHOICES}
    assert {name: values - {None} for name, values in menu_values.items()} == {
        name: set(values) for name, values in expected.items()
    }


def test_setting_options_reranks_with_them(explorer, data):
    options = {"missing": "zero", "correlation": "spearman", "normalize": "rank"}
    options |= {"outliers": "cap", "others": "higher"}
    for option, value in options.items():
        send_request(explorer, "set_option", option=option, value=value)
    send_request(explorer, "set_min_coverage", percent="80")
    send_request(explorer, "set_transform", attribute="b", transform="log")
    assert_ranking_equal(
        explorer, urmc.rank(data, min_coverage=0.8, transform={"b": "log"}, **options)
    )
    assert send_request(explorer, "get_scenario")["undo"] == "b: logarithm"
    assert explorer.ranking.ranks.isna().sum() == 1


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        (
            "set_attributes_enabled",
            {"attributes": ["a", "b", "c"], "on": False},
            "at least 2 attributes",
        ),
        ("filter_range", {"column": "a", "low": "1000", "high": ""}, "leave 0 of the rows"),
        ("filter_range", {"column": "a", "low": "3", "high": "2"}, "lower number first"),
        ("filter_range", {"column": "a", "low": "", "high": ""}, "Give a lowest value"),
        ("filter_range", {"column": "a", "low": "ten", "high": ""}, "'ten' is not a number"),
        ("filter_values", {"column": "region", "values": [], "only": True}, "Tick at least one"),
        ("set_min_coverage", {"percent": "120"}, "from 0 to 100"),
        ("set_option", {"option": "missing", "value": "guess"}, "must be one of"),
        (
            "exclude_objects",
            {"objects": [{"revision": 1, "position": 30}]},
            "changed in the meantime",
        ),
    ],
)
def test_a_rejected_change_keeps_the_previous_state(explorer, method, params, message):
    send_request(explorer, "flip_ranking")
    ranking, scenario = explorer.ranking, send_request(explorer, "get_scenario")
    with pytest.raises(RequestError, match=message):
        send_request(explorer, method, **params)
    assert explorer.ranking is ranking
    assert send_request(explorer, "get_scenario") == scenario


def test_enabling_too_many_attributes_is_rejected():
    values = np.random.default_rng(0).normal(size=(5, 301))
    explorer = urmc.explore(values, attributes=[0, 1])
    with pytest.raises(RequestError, match="at most 300"):
        send_request(
            explorer, "set_attributes_enabled", attributes=list(map(str, range(301))), on=True
        )
    assert not send_request(explorer, "get_scenario")["changed"]


def test_undo_redo_and_reset(explorer):
    original = explorer.ranking
    send_request(explorer, "undo")
    assert explorer.ranking is original
    send_request(explorer, "flip_ranking")
    flipped = explorer.ranking
    send_request(explorer, "set_attributes_enabled", attributes=["d"], on=False)
    latest = explorer.ranking
    send_request(explorer, "reset")
    assert explorer.ranking is original
    send_request(explorer, "undo")
    assert_ranking_equal(explorer, latest)
    send_request(explorer, "undo")
    assert_ranking_equal(explorer, flipped)
    scenario = send_request(explorer, "get_scenario")
    assert (scenario["undo"], scenario["redo"]) == ("Turned round", "d switched off")
    send_request(explorer, "redo")
    assert_ranking_equal(explorer, latest)
    send_request(explorer, "flip_ranking")
    assert send_request(explorer, "get_scenario")["redo"] == ""


def test_assigning_a_ranking_makes_it_the_new_baseline(explorer):
    send_request(explorer, "flip_ranking")
    new_ranking = explorer.ranking = urmc.rank(
        urmc.datasets.load("eight_countries"), missing="mean"
    )
    scenario = send_request(explorer, "get_scenario")
    assert [attribute["name"] for attribute in scenario["attributes"]] == [
        "GDP",
        "LEB",
        "IMR",
        "Tub",
    ]
    assert (scenario["undo"], scenario["settings"]["missing"]) == ("", "mean")
    send_request(explorer, "flip_ranking")
    send_request(explorer, "reset")
    assert explorer.ranking is new_ranking


def test_an_observer_sees_the_code_of_the_new_ranking(explorer):
    observed_code = []
    explorer.observe(lambda _: observed_code.append(explorer.to_code()), "ranking")
    send_request(explorer, "flip_ranking")
    assert observed_code == [explorer.to_code()]
    assert f'urmc.rank(data, best=["{explorer.ranking.table.index[0]}"' in observed_code[0]


def test_an_observer_error_reports_that_the_change_was_applied(explorer):
    explorer.observe(lambda _: 1 / 0, "ranking")
    messages = []
    explorer.send = lambda content, buffers=None: messages.append(content)
    with pytest.raises(ZeroDivisionError):
        explorer._dispatcher.handle_message(
            {"method": "flip_ranking", "id": 1, "params": {"revision": 0}}
        )
    assert messages[-1]["error"]["message"].startswith("The change was made")
    assert messages[0]["scenario"]["undo"] == "Turned round"


def test_movement_lines_index_the_current_ranking(explorer):
    original = explorer.ranking.ranks
    exclude_objects(explorer, 0, 1, 2)
    previous_ranks = explorer.ranking.ranks
    send_request(explorer, "flip_ranking")
    current_ranks = explorer.ranking.ranks
    for since, before in (("original", original), ("last", previous_ranks)):
        movement = send_request(explorer, "get_movement", since=since, selected=[26])
        assert (movement["last"], len(movement["lines"])) == (27, 27)
        assert "turned round" in movement["sentence"]
        for line in movement["lines"]:
            label = current_ranks.index[line["object"]]
            assert (line["label"], line["before"], line["after"]) == (
                label,
                before[label],
                current_ranks[label],
            )


def test_no_trait_contains_excluded_data(explorer):
    send_request(explorer, "filter_values", column="region", values=["secret valley"], only=False)
    exclude_objects(explorer, 0)
    state_bytes = b"".join(
        gzip.decompress(value)
        if value and name in ("_timeline_data", "_objects")
        else repr(value).encode()
        for name, value in explorer.get_state().items()
    )
    assert b'"town 1"' in state_bytes
    for private in (b"secret", b"region", b"hidden_rank", b'"town 0"', b'"town 2"'):
        assert private not in state_bytes


def test_a_what_if_does_not_import_altair():
    script = """
import sys, urmc_widgets as urmc
from tests.rpc_client import send_request
explorer = urmc.explore(urmc.datasets.load("eight_countries"))
send_request(explorer, "flip_ranking")
assert send_request(explorer, "get_movement", since="last", selected=[])["lines"]
assert "altair" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
