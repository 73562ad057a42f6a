"""A checkpoint restores an explorer's changes and undo history, on the same table only."""

import json

import numpy as np
import pytest

import urmc_widgets as urmc
from tests.rpc_client import RequestError, edit_cell, exclude_objects, send_request
from tests.samples import load_eight_countries
from tests.tables.user_tables import get_user_table_path
from tests.widgets.test_to_code import INPUTS, apply_with_remedies, generate_change


def read_message(explorer):
    """Return the checkpoint message that a new view of `explorer` receives."""
    messages = []
    explorer.send = lambda content, buffers=None: messages.append(content)
    explorer._handle_custom_msg({"method": "get_scenario", "id": "q", "params": {}}, [])
    del explorer.send
    return json.loads(json.dumps(messages[-1], allow_nan=False))


@pytest.mark.parametrize("kind", ["pandas types", "path"])
def test_a_checkpoint_restores_random_sequences_of_changes(kind, tmp_path):
    first, second = (
        urmc.explore(data, **options) for data, options in (INPUTS[kind](tmp_path) for _ in "ab")
    )
    rng = np.random.default_rng(list(INPUTS).index(kind))
    for iteration in range(16):
        change = ("undo", {}) if iteration % 5 == 0 else generate_change(first, rng)
        apply_with_remedies(first, *change, rng)
    message = read_message(first)
    assert len(message["checkpoint"]["labels"]) >= 3
    assert read_message(second) == message | {
        "checkpoint": None,
        "accepts_restore": True,
        "code": "",
    }
    send_request(second, "restore_checkpoint", checkpoint=message["checkpoint"])
    for _ in range(2):
        assert second.ranking.scores.equals(first.ranking.scores)
        assert second.to_code("data") == first.to_code("data")
        assert read_message(second)["checkpoint"] == read_message(first)["checkpoint"]
        for explorer in (first, second):
            send_request(explorer, "undo")


def test_a_checkpoint_is_restored_after_new_changes_are_undone():
    first, second = (urmc.explore(load_eight_countries()) for _ in range(2))
    send_request(first, "redo")
    exclude_objects(first, 0)
    exclude_objects(first, 0)
    edit_cell(second, 0, "LEB", "70")
    send_request(second, "undo")
    send_request(second, "restore_checkpoint", checkpoint=read_message(first)["checkpoint"])
    third = urmc.explore(load_eight_countries())
    send_request(third, "restore_checkpoint", checkpoint=read_message(second)["checkpoint"])
    expected = urmc.rank(load_eight_countries().iloc[2:]).scores
    assert second.ranking.scores.equals(expected)
    assert third.ranking.scores.equals(expected)


def test_a_checkpoint_confirms_a_best_guess_and_restores_its_schema_edits():
    first, second = (urmc.explore(get_user_table_path("09")) for _ in range(2))
    send_request(first, "confirm_schema")
    exclude_objects(first, 1)
    send_request(first, "set_role", column="ZONE", role="attribute")
    with pytest.raises(urmc.InputError) as error_info:
        _ = second.ranking
    assert error_info.value.__suppress_context__
    send_request(second, "restore_checkpoint", checkpoint=read_message(first)["checkpoint"])
    assert "ZONE" in second.ranking.weights
    assert second.ranking.scores.equals(first.ranking.scores)


def create_table():
    return load_eight_countries().assign(remarks=["a", "b \udc80", ["c"], None] * 2)


@pytest.mark.parametrize(
    "modify_table",
    [
        lambda table: table.iloc[::-1],
        lambda table: table.rename({"UK": "Britain"}),
        lambda table: table.rename(columns={"LEB": "Life"}),
        lambda table: table.assign(GDP=table["GDP"] * 2),
        lambda table: table.assign(remarks=["a", "b", ["c"], None] * 2),
    ],
    ids=["row order", "label", "header", "values", "ignored column"],
)
def test_a_checkpoint_is_rejected_for_another_table(modify_table):
    first = urmc.explore(create_table())
    exclude_objects(first, 2)
    checkpoint = read_message(first)["checkpoint"]
    assert send_request(urmc.explore(create_table()), "can_restore", digest=checkpoint["digest"])
    other = urmc.explore(modify_table(create_table()))
    assert not send_request(other, "can_restore", digest=checkpoint["digest"])
    with pytest.raises(RequestError):
        send_request(other, "restore_checkpoint", checkpoint=checkpoint)
    assert len(other.ranking.labels) == 8


def test_a_checkpoint_is_rejected_after_a_change_and_is_empty_after_a_reset():
    explorer = urmc.explore(load_eight_countries())
    edit_cell(explorer, 0, "LEB", "70")
    with pytest.raises(RequestError):
        send_request(
            explorer, "restore_checkpoint", checkpoint=read_message(explorer)["checkpoint"]
        )
    send_request(explorer, "reset")
    assert read_message(explorer)["checkpoint"]["labels"] == []


def test_other_options_have_another_storage_key():
    explorers = (urmc.explore(load_eight_countries(), missing=name) for name in ("mean", "zero"))
    assert len({read_message(explorer)["storage_key"] for explorer in explorers}) == 2
