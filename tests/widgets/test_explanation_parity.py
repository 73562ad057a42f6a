"""The view's explanations match Python's on generated tables."""

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.node_runner import create_runner, encode_payloads
from tests.samples import generate_table
from urmc_widgets.analysis.explanation import explain_by_index
from urmc_widgets.analysis.explanation_messages import format_required_value
from urmc_widgets.charts.explanation import _build_bars
from urmc_widgets.text.number_formatting import format_significant
from urmc_widgets.widgets.payloads import objects

OPTIONS = {
    "missing": ["estimate", "mean", "zero", "drop"],
    "normalize": ["max", "minmax", "rank"],
    "outliers": ["keep", "cap"],
    "order": ["given", "strongest"],
    "transform": [None, {"attribute 1": "log", "attribute 2": "sqrt"}, {"attribute 2": "log1p"}],
    "lower_is_better": [(), "attribute 2"],
}


@pytest.fixture(scope="module")
def run_view():
    return create_runner("explanation-parity-runner")


def create_explorer(seed):
    rng = np.random.default_rng(seed)
    attribute_count = rng.choice([2, 3, 6, 17])
    table = generate_table(
        25, attribute_count, seed, missing_fraction=rng.choice([0, 0.3 / attribute_count])
    ).abs()
    table.iloc[4] *= 5
    table.iloc[1] = table.iloc[0]
    table.iloc[2, 1:] = np.nan
    table = table.reset_index(drop=True) if seed % 3 == 0 else table
    options = {name: choices[rng.integers(len(choices))] for name, choices in OPTIONS.items()}
    return urmc.explore(table, others="follow", **options)


def assert_explanation_matches(ranking, selection, actual):
    if "error" in actual:
        with pytest.raises(urmc.InputError) as error_info:
            explain_by_index(ranking, *selection)
        assert str(error_info.value).startswith(actual["error"])
        return
    expected = explain_by_index(ranking, *selection)
    assert actual["sentence"] == expected.sentence
    required_values = list(
        map(
            format_required_value,
            expected.changes["needed"],
            expected.changes["change"],
            strict=True,
        )
    )
    assert actual["needed"] == required_values
    expected_bars = _build_bars(expected)
    actual_bars = pd.DataFrame(actual["bars"])
    pd.testing.assert_frame_equal(
        actual_bars[expected_bars.columns], expected_bars, check_dtype=False
    )
    names = ranking.trace.attributes
    assert all(
        names[bar["attribute"]] == bar["name"] for bar in actual["bars"] if "attribute" in bar
    )


def test_explanations_of_objects_and_pairs_match_python(run_view):
    explorers = list(map(create_explorer, range(24)))
    selections_by_explorer = [
        [[0, 1], [2], [4], [7], [9, 4], [int(explorer.ranking.best_first[0])]]
        for explorer in explorers
    ]
    trials = [
        {**encode_payloads(explorer), "selections": selections}
        for explorer, selections in zip(explorers, selections_by_explorer, strict=True)
    ]
    for explorer, selections, explanations in zip(
        explorers, selections_by_explorer, run_view(trials), strict=True
    ):
        for selection, actual in zip(selections, explanations, strict=True):
            assert_explanation_matches(explorer.ranking, selection, actual)


def test_an_excerpt_is_explained_against_the_full_table(run_view, monkeypatch):
    monkeypatch.setattr(objects, "MAX_FULL_TABLE_OBJECTS", 100)
    explorer = urmc.explore(generate_table(5000, 4, missing_fraction=0.05))
    middle_index = int(explorer.ranking.best_first[2345])
    explorer.selected = f"object {middle_index}"
    ((actual,),) = run_view([{**encode_payloads(explorer), "selections": [[middle_index]]}])
    assert_explanation_matches(explorer.ranking, [middle_index], actual)


def test_number_formatting_matches_python(run_view):
    rng = np.random.default_rng(0)
    numbers = [0, 0.15625, 1234.5, 999.96, 1.0005, -2.5e-7, 0.000099996, 1e15, 3e120, 12.125]
    numbers += (rng.normal(size=200) * 10.0 ** rng.integers(-8, 20, 200)).tolist()
    assert run_view([{"numbers": numbers}]) == [list(map(format_significant, numbers))]
