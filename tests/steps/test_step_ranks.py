import numpy as np
import pytest

import urmc_widgets as urmc
from tests.samples import compute_ranks_after, generate_table, load_eight_countries
from urmc_widgets.steps.step_ranks import StepRanks
from urmc_widgets.steps.timeline import Timeline


@pytest.mark.parametrize("order", ["given", "strongest"])
def test_step_ranks_match_a_full_ranking_at_every_step(order):
    table = generate_table(400, 4, missing_fraction=0.15, decimals=0)
    ranking = urmc.rank(table, order=order, lower_is_better=list(table))
    timeline = Timeline(ranking)
    assert timeline.last_step == 7
    assert ranking.ranks.isna().any()
    assert ranking.ranks.dropna().duplicated().any()
    for step in timeline.list_stops("pair"):
        ranks = StepRanks.from_step(timeline, step).compute_ranks(np.arange(400))
        np.testing.assert_array_equal(ranks, compute_ranks_after(ranking, step))


def test_top_and_bottom_objects_match_the_table_even_with_ties():
    ranking = urmc.rank(generate_table(300, 2, decimals=0))
    visible_indices = StepRanks.from_step(Timeline(ranking), 1).select_visible_objects(
        [], top=8, bottom=4
    )
    expected = [*ranking.table.index[:8], *ranking.table.index[-4:]]
    assert ranking.scores.index[visible_indices].tolist() == expected


@pytest.mark.parametrize("step", [0, 3])
def test_the_histogram_counts_every_ranked_object(step):
    ranking = urmc.rank(generate_table(300, 3, missing_fraction=0.2))
    assert (
        StepRanks.from_step(Timeline(ranking), step).compute_histogram()[1].sum()
        == ranking.scores.count()
    )


def test_sign_flip_adds_a_final_stop():
    assert Timeline(urmc.rank(load_eight_countries())).list_stops("sweep") == [0, 3, 5, 6]
    assert Timeline(urmc.rank(load_eight_countries(), higher_is_better="GDP")).last_step == 6
    flipped_timeline = Timeline(
        urmc.rank(load_eight_countries(), lower_is_better="Tub", others="follow")
    )
    assert flipped_timeline.list_stops("sweep") == [0, 3, 5, 6, 7]
    np.testing.assert_array_equal(flipped_timeline.get_weights(7), -flipped_timeline.get_weights(6))


def test_no_ranked_objects_gives_nan_ranks_and_an_empty_histogram():
    step_ranks = StepRanks(np.full(3, np.nan), np.empty(0), 0)
    assert step_ranks.select_visible_objects([1]).tolist() == [1]
    assert np.isnan(step_ranks.compute_ranks(np.arange(3))).all()
    assert not step_ranks.compute_histogram()[1].any()
