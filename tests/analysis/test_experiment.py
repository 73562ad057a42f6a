import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import urmc_widgets as urmc

KINDS = {name: urmc.datasets.KINDS[name] for name in ("useless columns", "independent criteria")}


@pytest.fixture(scope="module")
def result():
    return urmc.experiment(
        {"equal": "equal", "first": lambda scaled: scaled.iloc[:, 0]}, kinds=KINDS, seeds=12
    )


def test_a_trial_is_a_methods_correlation_with_the_truth(result):
    simulation = urmc.datasets.simulate(**KINDS["useless columns"], seed=7)
    urmc_scores = urmc.rank(simulation.data, others="higher").scores
    equal_scores = (
        (simulation.data - simulation.data.min()) / np.ptp(simulation.data, axis=0)
    ).mean(axis=1)
    expected = [
        stats.spearmanr(scores, simulation.truth)[0]
        for scores in (urmc_scores, equal_scores, simulation.data.iloc[:, 0])
    ]
    assert result.trials.loc["useless columns", 7].tolist() == pytest.approx(expected)


def test_interval_approximates_students_t_interval(result):
    for (kind, method), row in result.summary.iterrows():
        trials = result.trials.loc[kind, method]
        low, high = stats.t.interval(0.95, 11, trials.mean(), trials.sem())
        assert row[["low", "high"]].tolist() == pytest.approx([low, high], abs=(high - low) / 5)


def test_summary_reports_the_kinds_where_urmc_is_behind(result):
    standing = result.summary["standing"].xs("equal", level="method")
    assert standing.to_dict() == {"useless columns": "behind", "independent criteria": "ahead"}
    assert "on 1 of 2 kinds" in result.sentences()[0]
    assert result.sentences()[1].startswith("On “independent criteria”, URMC (0.8")
    assert urmc.to_markdown(result).replace("\\", "").count("*0.") == 1


@pytest.mark.parametrize(
    "invalid_arguments",
    [{"seeds": 1}, {"kinds": {}}, {"kinds": {"a": {"nois": 1}}}, {"kinds": 3}, {"methods": []}],
)
def test_invalid_argument_is_rejected(invalid_arguments):
    with pytest.raises(urmc.InputError):
        urmc.experiment(**{"methods": "equal", "seeds": 2, **invalid_arguments})


def parse_table_numbers(table):
    """Return the numbers in each row of a Markdown table, by its first cell."""
    rows = [line.split("|")[1:] for line in table.splitlines() if "±" in line and "|" in line]
    return {name.strip(): re.findall(r"\d\.\d+", "".join(cells)) for name, *cells in rows}


@pytest.mark.parametrize("methods", ["equal", pytest.param("all", marks=pytest.mark.hosts)])
def test_documented_table_matches_the_experiment(methods):
    documented_rows = parse_table_numbers(
        (Path(__file__).parents[2] / "docs/comparison.md").read_text("utf-8")
    )
    result = urmc.experiment(methods, progress=False)
    for name, cells in parse_table_numbers(urmc.to_markdown(result, digits=3)).items():
        np.testing.assert_allclose(
            np.double(cells), np.double(documented_rows.pop(name)), atol=0.002
        )
    assert len(documented_rows) == (0 if methods == "all" else 10)
