from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import RequestError, edit_cell, exclude_objects, send_request
from urmc_widgets.widgets.payloads.serialization import unpack_payload

ROW_COUNT = 60
# The sign of each attribute's weight if the rows of high quality are first.
SIGNS = pd.Series({"errors": -1, "speed": 1, "delay": -1, "range": 1})
LABELS_BY_KIND = {
    "unique": [f"team {index:02}" for index in range(ROW_COUNT)],
    "repeated": ["east", "west"] * (ROW_COUNT // 2),
    "row numbers": range(ROW_COUNT),
    "two levels": pd.MultiIndex.from_product([[*"pqrstuvwxy"], range(2000, 2006)]),
}


def create_table(labels=LABELS_BY_KIND["unique"]):
    """Return a table that Algorithm 1 reverses. Quality increases with the row index."""
    values = np.outer(np.arange(ROW_COUNT), SIGNS) + 100.0
    values += np.random.default_rng(0).normal(0, 0.5, values.shape)
    return pd.DataFrame(values, labels, SIGNS.index)


def assert_code_reproduces_ranking(explorer, data):
    for code in filter(None, (explorer.to_code("data"), explorer._generate_public_code())):
        exec(code, namespace := {"data": data})
        pd.testing.assert_series_equal(namespace["ranking"].weights, explorer.ranking.weights)


def apply_random_change(explorer, rng):
    ranking = explorer.ranking
    name, other_name = rng.choice(SIGNS.index, 2).tolist()
    low = int(rng.integers(100, 145))
    leader = int(ranking.best_first[0])
    option, value = [
        ("correlation", "spearman"),
        ("order", "strongest"),
        ("outliers", "cap"),
        ("normalize", "minmax"),
    ][rng.integers(4)]
    changes = [
        lambda: send_request(explorer, "move_attribute", attribute=name, before=other_name),
        lambda: send_request(explorer, "set_attributes_enabled", attributes=[name], on=low < 120),
        lambda: send_request(explorer, "set_option", option=option, value=value),
        lambda: send_request(
            explorer, "filter_range", column="speed", low=str(low), high=str(low + 15)
        ),
        lambda: send_request(explorer, "filter_range", column="speed", low="0", high=""),
        lambda: exclude_objects(explorer, *ranking.best_first[:3].tolist()),
        lambda: edit_cell(explorer, leader, name, str(ranking.values[name].median())),
    ]
    with suppress(RequestError, KeyError):  # The attribute is disabled, or too little remains.
        changes[rng.integers(len(changes))]()


def test_reversed_ranking_is_displayed_with_its_question_and_the_code_runs():
    data = create_table()
    explorer = urmc.explore(data)
    timeline = unpack_payload(explorer._timeline_data)
    assert (timeline["hasReversalEvidence"], timeline["confirmed"]) == (True, False)
    assert_code_reproduces_ranking(explorer, data)
    send_request(explorer, "filter_range", column="speed", low="110", high="")
    assert_code_reproduces_ranking(explorer, data)
    edit_cell(explorer, 0, "speed", "112")
    assert_code_reproduces_ranking(explorer, data)
    assert explorer.ranking.weights["errors"] > 0


@pytest.mark.parametrize(("seed", "kind"), list(enumerate([*LABELS_BY_KIND] * 2)))
def test_best_end_survives_random_what_ifs(seed, kind):
    data, rng = create_table(LABELS_BY_KIND[kind]), np.random.default_rng(seed)
    explorer = urmc.explore(data)
    sign = 1 if seed < len(LABELS_BY_KIND) else -1
    send_request(explorer, "flip_ranking" if sign > 0 else "confirm_orientation")
    for _ in range(10):
        apply_random_change(explorer, rng)
        weights = explorer.ranking.weights
        assert (sign * weights * SIGNS[weights.index] > 0).all()
        assert not any(side.confirmed for side in explorer.ranking.sides)
    assert_code_reproduces_ranking(explorer, data)


@pytest.mark.parametrize("options", [{}, {"best": "team 59"}])
def test_removed_best_rows_are_not_published_and_return_with_the_filter(options):
    data = create_table()
    explorer = urmc.explore(data, **options)
    if not options:
        send_request(explorer, "flip_ranking")
    best = explorer.ranking.options.best
    exclude_objects(explorer, *range(20, ROW_COUNT))
    assert explorer.ranking.weights["errors"] < 0
    assert_code_reproduces_ranking(explorer, data)
    public_text = explorer._generate_public_code() + repr(
        [unpack_payload(explorer._timeline_data), unpack_payload(explorer._objects)]
    )
    assert "best=" in public_text
    assert not any(label in public_text for label in data.index[20:])
    (row_filter,) = send_request(explorer, "get_scenario")["filters"]
    send_request(explorer, "remove_filter", id=row_filter["id"])
    assert explorer.ranking.options.best == best


def test_answer_given_on_the_worst_rows_holds_for_the_whole_table():
    explorer = urmc.explore(create_table())
    send_request(explorer, "filter_range", column="speed", low="", high="112")
    send_request(explorer, "flip_ranking")
    send_request(explorer, "filter_range", column="speed", low="0", high="")
    assert explorer.ranking.weights["errors"] < 0


def test_orientation_is_kept_if_the_attribute_that_the_others_follow_is_disabled():
    explorer = urmc.explore(create_table(), lower_is_better="delay", others="follow")
    send_request(explorer, "set_attributes_enabled", attributes=["delay"], on=False)
    assert explorer.ranking.weights["errors"] < 0
    assert not explorer.ranking.directions.any()


def test_answer_holds_when_the_schema_editor_restores_better_rows(tmp_path):
    create_table().rename_axis("team").to_csv(path := tmp_path / "teams.csv")
    explorer = urmc.explore(path)
    send_request(explorer, "flip_ranking")
    for last in ("12", "61"):
        send_request(explorer, "set_row_range", first="2", last=last)
        assert explorer.ranking.weights["errors"] < 0
    assert_code_reproduces_ranking(explorer, path)
