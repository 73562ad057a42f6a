import re

import numpy as np
import pytest

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table


@pytest.mark.parametrize("options", [{}, {"normalize": "rank"}, {"transform": {"GDP": "log"}}])
def test_influence_is_the_fraction_of_the_spread_in_contributions(options):
    ranking = urmc.rank(TABLE_1, **options)
    spread = ranking.contributions.std()
    np.testing.assert_allclose(ranking.influence, spread / spread.sum())
    assert ranking.model.influence.equals(ranking.influence)


def test_rewards_lists_every_attribute_under_its_direction():
    ranking = urmc.rank(generate_random_table(0, 100, 49))
    high, low, negligible = re.fullmatch(
        r"This ranking rewards high (.*), and low (.*?)\. (.*) next to no influence\..*",
        ranking.rewards,
    ).groups()
    for names_text, direction in ((high, "high"), (low, "low"), (negligible, None)):
        names = re.findall(r"a\d+", names_text)
        assert set(names) == {
            side.attribute for side in ranking.sides if side.rewarded == direction
        }
        assert direction is None or ranking.influence[names].is_monotonic_decreasing
    assert all(
        (side.weight > 0) == (side.rewarded == "high") for side in ranking.sides if side.rewarded
    )


def test_attribute_with_negligible_influence_is_not_listed_as_rewarded():
    table = {"a": [1, 2, 3, 4], "b": [1, 3, 4, 6], "noise": [1, 2, 2, 1.002]}
    ranking = urmc.rank(table, others="higher")
    assert 0 < ranking.influence["noise"] < 0.002
    assert ranking.rewards == "This ranking rewards high a and b. noise has next to no influence."


@pytest.mark.parametrize(
    ("higher", "lower", "ending"),
    [
        ([], [], " No direction has been confirmed."),
        (["GDP"], [], " Only the direction of GDP has been confirmed."),
        (["GDP"], ["IMR"], " The directions of LEB and Tub have not been confirmed."),
        (["GDP", "Tub"], ["IMR", "LEB"], ""),
    ],
)
def test_rewards_lists_the_unconfirmed_directions(higher, lower, ending):
    ranking = urmc.rank(TABLE_1, higher_is_better=higher, lower_is_better=lower)
    assert ranking.rewards == "This ranking rewards high GDP and Tub, and low LEB and IMR." + ending
    assert {side.attribute for side in ranking.sides if side.confirmed} == {*higher, *lower}
