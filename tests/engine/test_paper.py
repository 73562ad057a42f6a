"""The paper's worked example: Tables 1 to 5."""

import pytest

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1


@pytest.fixture(scope="module")
def ranking():
    return urmc.rank(TABLE_1)


def test_table_2_normalised_values(ranking):
    assert ranking.normalized.round(2).to_numpy().tolist() == [
        [73.11, 97.43, 23.08, 42.86],
        [71.13, 99.13, 46.15, 57.14],
        [73.18, 97.91, 23.08, 57.14],
        [91.32, 97.81, 46.15, 57.14],
        [66.59, 100, 23.08, 57.14],
        [65.44, 98.89, 100, 57.14],
        [75.78, 97.68, 46.15, 71.43],
        [100, 96, 15.38, 100],
    ]


def test_table_3_correlations(ranking):
    assert ranking.correlations.round(2).to_numpy().tolist() == [
        [1, -0.80, -0.39, 0.70],
        [-0.80, 1, 0.36, -0.60],
        [-0.39, 0.36, 1, -0.23],
        [0.70, -0.60, -0.23, 1],
    ]


def test_table_4_weights_and_cases(ranking):
    expected = {"GDP": 1.897060, "LEB": -1.757649, "IMR": -0.980787, "Tub": 1.530825}
    assert ranking.weights.to_dict() == pytest.approx(expected, abs=5e-7)
    assert [step.case for step in ranking.trace] == list("FFABJJ")


def test_table_5_order_and_scores(ranking):
    published_scores = {
        "USA": 158.97,
        "Ireland": 43.56,
        "UK": 36.13,
        "Germany": 31.52,
        "Italy": 15.33,
    }
    published_scores |= {"Finland": 10.16, "France": 2.87, "Spain": -60.28}
    assert ranking.table["rank"].to_dict() == {
        name: rank for rank, name in enumerate(published_scores, 1)
    }
    # Finland's published score comes from a misprinted weight.
    assert ranking.scores.to_dict() == pytest.approx(
        published_scores | {"Finland": 10.4326}, abs=0.07
    )
    assert ranking.scores["Finland"] == pytest.approx(10.4326, abs=5e-5)


def test_rewards_sentence_for_the_example(ranking):
    assert (
        ranking.rewards == "This ranking rewards high GDP and Tub, and low LEB and IMR. "
        "No direction has been confirmed."
    )
    assert ranking.notes == ()
