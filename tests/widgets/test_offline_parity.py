"""The offline engine matches Python after random sequences of what-ifs on generated tables."""

import os

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.node_runner import create_runner, encode_payloads
from tests.note_helpers import get_notes
from tests.rpc_client import RequestError, get_object_id, send_request
from urmc_widgets.tables.notes import NoteKind
from urmc_widgets.widgets.payloads.serialization import unpack_payload

TABLE_COUNT, CHANGE_COUNT = int(os.environ.get("URMC_PARITY_TABLES", "40")), 10
NAMES = ["b", "a {0}", "Zürich", "cost", "$&", "quality", "d", "g", "f"]
OFFLINE_NOTE_KINDS = {
    NoteKind.UNRANKED_ROWS,
    NoteKind.IMPUTED_VALUES,
    NoteKind.FLIPPED_WEIGHTS,
    NoteKind.TRANSFORMED_VALUES,
    NoteKind.CAPPED_VALUES,
}


@pytest.fixture(scope="module")
def run_offline():
    """Return a function that maps trials to the offline state after each of their changes."""
    return create_runner("offline-parity-runner")


def create_trial(explorer):
    return encode_payloads(explorer) | {"changes": []}


def generate_explorer(rng):
    """Return a random explorer, and the names of the changes that it supports offline."""
    object_count, attribute_count = rng.choice([4, 6, 15, 60]), rng.integers(2, len(NAMES) + 1)
    values = np.outer(rng.normal(size=object_count), rng.uniform(-1, 1, attribute_count))
    values += rng.normal(rng.choice([0, 6]), 1, values.shape)
    if rng.random() < 0.4:
        # Few distinct values give ties, weights of 0 and an r of exactly 0.
        values = rng.integers(0, 3, values.shape).astype(float)
        values[:2] = [[0], [2]]
    else:
        values *= 10.0 ** rng.choice([-150, -3, 0, 0, 5, 150], attribute_count)
    names = NAMES[:attribute_count]
    options = {
        "outliers": "keep",
        "order": rng.choice(["given", "given", "strongest"]).item(),
        "correlation": rng.choice(["pearson", "spearman"]).item(),
        "normalize": rng.choice(["max", "minmax"]).item(),
    }
    if rng.random() < 0.3:
        options |= {"lower_is_better": "b", "others": rng.choice(["keep", "follow"]).item()}
    if rng.random() < 0.3:
        options["best"] = f"Object {rng.integers(4)}"
    changes = (
        ["set_direction"] * 3
        + ["move_attribute"] * 2
        + ["flip_ranking", "confirm_orientation", "undo", "redo", "reset"]
    )
    kind = rng.choice(["complete", "complete", "preprocessed", "missing"])
    if kind == "missing" and object_count > 6:
        values[4:][rng.random(values[4:].shape) < 0.15] = np.nan
        options["missing"] = rng.choice(["estimate", "mean", "zero"]).item()
    elif kind == "preprocessed":
        sqrt_transforms = dict.fromkeys(names[:3], "sqrt")
        values[:, :3] = np.abs(values[:, :3])
        preprocessing_options = [
            {"outliers": "cap"},
            {"normalize": "rank"},
            {"transform": sqrt_transforms},
        ]
        options |= preprocessing_options[rng.integers(3)]
        changes += ["set_attributes_enabled"] * 2
    else:
        changes += ["set_attributes_enabled"] * 2 + ["edit_cells"] * 3 + ["restore_cells"]
    table = pd.DataFrame(values, columns=names).add_prefix("Object ", axis=0)
    return urmc.explore(table, attributes=names, **options), changes


def generate_sparse_explorer(rng):
    """Like `generate_explorer`, for a table with imputed values and unranked rows."""
    object_count, attribute_count = rng.choice([12, 40]), rng.integers(3, 7)
    values = np.outer(rng.normal(size=object_count), rng.uniform(-1, 1, attribute_count))
    values = np.abs(values + rng.normal(6, 1, values.shape))
    if rng.random() < 0.3:
        # Few distinct values give tied predictors, and attributes that are constant in a pair.
        values = rng.integers(0, 3, values.shape).astype(float)
        values[:2] = [[0], [2]]
    values[4:][rng.random(values[4:].shape) < rng.choice([0.1, 0.4])] = np.nan
    names = NAMES[:attribute_count]
    preprocessing_options = [
        {},
        {},
        {"normalize": "minmax"},
        {"normalize": "rank"},
        {"transform": {"b": "sqrt"}},
    ]
    options = preprocessing_options[rng.integers(5)] | {
        "outliers": "keep",
        "missing": rng.choice(["estimate", "estimate", "estimate", "mean", "zero"]).item(),
        "min_coverage": rng.choice([0.2, 0.5, 0.5, 0.8]).item(),
        "order": rng.choice(["given", "strongest"]).item(),
        "correlation": rng.choice(["pearson", "spearman"]).item(),
    }
    table = pd.DataFrame(values, columns=names).add_prefix("Object ", axis=0)
    changes = ["set_attributes_enabled"] * 6 + [
        "flip_ranking",
        "set_direction",
        "move_attribute",
        "undo",
    ]
    return urmc.explore(table, attributes=names, **options), changes


def generate_params(change, explorer, rng):
    attributes = send_request(explorer, "get_scenario")["attributes"]
    name, other_name = (
        str(choice) for choice in rng.choice([attribute["name"] for attribute in attributes], 2)
    )
    values = explorer.ranking.values
    column, row = str(rng.choice(values.columns)), int(rng.integers(len(values)))
    number = float(values[column].abs().max() * rng.uniform(-1, 2))
    return {
        "set_direction": {"attribute": name, "direction": int(rng.integers(-1, 2))},
        "move_attribute": {"attribute": name, "before": other_name if rng.random() < 0.8 else None},
        "set_attributes_enabled": {"attributes": [name], "on": bool(rng.random() < 0.3)},
        "edit_cells": {"object": get_object_id(explorer, row), "cells": {column: repr(number)}},
    }.get(change, {})


def get_python_state(explorer, error_message):
    ranking = explorer.ranking
    return {
        "error": error_message,
        "scenario": send_request(explorer, "get_scenario"),
        "scores": ranking.scores.to_numpy(float),
        "ranks": ranking.ranks.to_numpy(float, na_value=np.nan),
        "run": unpack_payload(explorer._timeline_data),
        "objects": unpack_payload(explorer._objects),
        "required_notes": [
            note.public_text for note in get_notes(ranking) if note.kind in OFFLINE_NOTE_KINDS
        ],
    }


def run_random_changes(seed, create_explorer):
    """Return a trial for the offline engine, and Python's state after each of its changes."""
    rng = np.random.default_rng(seed)
    explorer, changes = create_explorer(rng)
    trial_data, states, remedies = create_trial(explorer), [], {}
    for _ in range(CHANGE_COUNT):
        change = "apply_remedy" if remedies and rng.random() < 0.8 else str(rng.choice(changes))
        params, error_message = generate_params(change, explorer, rng), None
        if change == "apply_remedy":
            remedy_label = str(rng.choice(list(remedies)))
            params = {"id": remedies[remedy_label]}
        trial_data["changes"].append(
            [change, {"label": remedy_label} if change == "apply_remedy" else params]
        )
        try:
            remedies = {}
            send_request(explorer, change, **params)
        except RequestError as error:
            error_message, remedies = str(error), error.remedies
        states.append(get_python_state(explorer, error_message))
    explorer.close()
    return trial_data, states


def extract_compared_fields(state):
    """Return the numeric fields and the exact fields of `state` that must match."""
    timeline, objects, scenario = state["run"], state["objects"], state["scenario"]
    numeric_fields = {
        name: timeline[name]
        for name in ("r", "finalWeights", "influence", "rewarded", "directions")
    }
    numeric_fields |= {
        "cases": timeline["cases"],
        "scores": state["scores"],
        "ranks": state["ranks"],
    }
    numeric_fields |= {"spreads": timeline["offline"]["spreads"], "imputed": objects["imputed"]}
    timeline_keys = [
        "names",
        "flipped",
        "sweepSentences",
        "flipSentence",
        "rewards",
        "confirmed",
        "others",
        "orientation",
    ]
    return numeric_fields, {
        **{name: timeline[name] for name in timeline_keys},
        **{name: timeline["offline"][name] for name in ("columnOrder", "displayNames")},
        **{name: scenario[name] for name in ("attributes", "changed", "confirmed", "undo", "redo")},
        **{name: objects[name] for name in ("preprocessing", "labels", "rankedCount")},
        "steps": [timeline["templates"][int(index)] for index in timeline["templateIndices"]],
        "error": state["error"],
        "buttons": [button["label"] for button in (scenario["question"] or {}).get("remedies", [])],
    }


def assert_random_changes_match(run_offline, create_explorer, table_count):
    """Compare the offline states with Python's, and return Python's states for each table."""
    trials, expected = zip(
        *(run_random_changes(seed, create_explorer) for seed in range(table_count)), strict=True
    )
    for seed, (actual_states, expected_states) in enumerate(
        zip(run_offline(trials), expected, strict=True)
    ):
        for index, (actual_state, expected_state) in enumerate(
            zip(actual_states, expected_states, strict=True)
        ):
            context = f"seed {seed}, after {trials[seed]['changes'][: index + 1]}"
            (actual_numbers, actual_fields), (expected_numbers, expected_fields) = (
                extract_compared_fields(actual_state),
                extract_compared_fields(expected_state),
            )
            assert actual_fields == expected_fields, context
            actual_notes, required_notes = (
                actual_state["run"]["notes"],
                expected_state["required_notes"],
            )
            assert set(actual_notes) <= set(expected_state["run"]["notes"]), context
            assert [note for note in actual_notes if note in required_notes] == required_notes, (
                context
            )
            for name, numbers in actual_numbers.items():
                numbers = np.array(numbers, dtype=float)
                np.testing.assert_allclose(
                    numbers, expected_numbers[name], 1e-9, 1e-8, err_msg=context
                )
    return expected


def test_disabling_attributes_with_missing_values_matches_python(run_offline):
    expected = assert_random_changes_match(run_offline, generate_sparse_explorer, TABLE_COUNT // 3)
    ranked_counts = [{state["objects"]["rankedCount"] for state in states} for states in expected]
    assert sum(len(counts) > 1 for counts in ranked_counts) >= 5


def test_every_number_and_sentence_matches_python(run_offline):
    expected = assert_random_changes_match(run_offline, generate_explorer, TABLE_COUNT)
    # The trials must cover all ten cases, and raise several questions.
    all_states = [state for trial_states in expected for state in trial_states]
    assert {int(case) for state in all_states for case in state["run"]["cases"]} == set(range(10))
    assert sum(state["scenario"]["question"] is not None for state in all_states) >= 5


def create_outlier_explorer(seed):
    """Return an explorer on a table with one outlier, or None if ranking it raises a question."""
    rng = np.random.default_rng(seed)
    values = np.outer(rng.normal(size=40), rng.uniform(-1, 1, 5))
    values += rng.normal(8, 0.7, values.shape)
    values[0, rng.integers(5)] += rng.uniform(14, 40)
    options = [{}, {"order": "strongest"}, {"normalize": "minmax"}, {"transform": {"a": "sqrt"}}]
    table = pd.DataFrame(values, columns=[*"abcde"])
    try:
        return urmc.explore(urmc.rank(table, **options[seed % 4]))
    except urmc.InputError:
        return None


def test_outlier_questions_after_a_what_if_match_python(run_offline):
    moves = [["move_attribute", {"attribute": name, "before": "a"}] for name in "bcde"]
    disable_changes = [
        ["set_attributes_enabled", {"attributes": [name], "on": False}] for name in "abcde"
    ]
    trials, expected = [], []
    for explorer in filter(None, map(create_outlier_explorer, range(TABLE_COUNT))):
        initial_trial = create_trial(explorer)
        for change, params in [*moves, *disable_changes]:
            changes, error_message = [[change, params]], None
            try:
                send_request(explorer, change, **params)
            except RequestError as error:
                error_message = f"{error} Any other answer needs Python."
                changes.append(["apply_remedy", {"label": "Keep it"}])
                send_request(explorer, "apply_remedy", id=error.remedies["Keep it"])
            trials.append(initial_trial | {"changes": changes})
            expected.append((error_message, explorer.ranking.ranks.tolist()))
            send_request(explorer, "reset")
        explorer.close()
    assert [(states[0]["error"], states[-1]["ranks"]) for states in run_offline(trials)] == expected
    assert 5 <= sum(error_message is not None for error_message, _ in expected) < len(expected) / 2


def create_edit_change(name, text):
    return ["edit_cells", {"object": {"position": 0}, "cells": {name: text}}]


DISABLE_CHANGE = ["set_attributes_enabled", {"attributes": ["a"], "on": False}]
NUMERIC_TABLE = {"a": np.arange(30.0), "b": np.arange(30.0) % 7, "c": np.arange(30.0) ** 2}
ORDINAL_TABLE = {"a": [*"xyzx"], "b": [1, 5, 2, 3]}


@pytest.mark.parametrize(
    ("table", "options", "change", "reason"),
    [
        (
            NUMERIC_TABLE | {"b": [np.nan, *range(29)]},
            {"missing": "drop"},
            DISABLE_CHANGE,
            "needs Python: the author dropped the rows with gaps",
        ),
        (
            NUMERIC_TABLE | {"b": [np.nan, *range(29)]},
            {},
            create_edit_change("a", "3"),
            "the table has gaps",
        ),
        (dict.fromkeys("abc", np.arange(10_001.0) % 97), {}, ["flip_ranking", {}], "only a part"),
        (
            NUMERIC_TABLE,
            {"normalize": "rank"},
            create_edit_change("a", "3"),
            "capped, transformed or ranked",
        ),
        (
            NUMERIC_TABLE,
            {"outliers": "cap"},
            create_edit_change("a", "3"),
            "capped, transformed or ranked",
        ),
        (ORDINAL_TABLE, {"ordinal": {"a": [*"xyz"]}}, create_edit_change("a", "1"), "named levels"),
        (NUMERIC_TABLE, {}, create_edit_change("a", ""), "A gap needs Python"),
        (NUMERIC_TABLE, {}, create_edit_change("a", "1,5"), "not a number"),
        (NUMERIC_TABLE, {}, create_edit_change("a", "79,125"), "Write 79125 or 79.125"),
        (NUMERIC_TABLE, {}, create_edit_change("a", "0x10"), "not a number"),
        (NUMERIC_TABLE, {}, create_edit_change("a", "1e999"), "not a number"),
        (NUMERIC_TABLE, {}, create_edit_change("a", "-999"), "could decide the ranking alone"),
        (
            {"a": [1, 2, 2, 2], "b": [1, 5, 2, 3]},
            {},
            create_edit_change("a", "2"),
            "the same for every object",
        ),
    ],
)
def test_changes_that_cannot_be_computed_exactly_offline_are_rejected(
    run_offline, table, options, change, reason
):
    explorer = urmc.explore(table, attributes=list(table), **options)
    [[state]] = run_offline([create_trial(explorer) | {"changes": [change]}])
    explorer.close()
    assert reason in state["error"]
    assert (state["run"]["revision"], state["scenario"]["changed"]) == (0, False)
