import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from urmc_widgets.datasets import KINDS, simulate


def test_seed_determines_the_table_and_extra_columns_leave_the_rest_unchanged():
    baseline, extended = simulate(seed=4), simulate(seed=4, useless=3, redundant=2)
    pd.testing.assert_frame_equal(baseline.data, extended.data[baseline.data.columns])
    pd.testing.assert_series_equal(baseline.truth, extended.truth)
    assert extended.data.shape == (200, 11)
    assert extended.data.index.equals(extended.truth.index)
    assert not baseline.data.equals(simulate(seed=5).data)


def test_column_moments_and_correlations_match_the_model():
    simulation = simulate(40_000, 3, noise=2, useless=1, redundant=1)
    np.testing.assert_allclose(simulation.data.mean(), 50, atol=0.2)
    np.testing.assert_allclose(simulation.data.std(), 10, atol=0.2)
    measures = [1 / (1 + error**2) ** 0.5 for error in (1, 2, 3)]
    expected = [*measures, measures[-1] / 1.04**0.5, 0]
    np.testing.assert_allclose(simulation.data.corrwith(simulation.truth), expected, atol=0.02)
    assert simulation.data["Repeat 1"].corr(simulation.data["Measure 3"]) > 0.97


@pytest.mark.parametrize("independent", [0, 0.4, 1])
def test_with_no_noise_the_truth_is_the_mean_of_the_criteria(independent):
    simulation = simulate(20_000, noise=0, independent=independent)
    np.testing.assert_allclose(simulation.data.mean(axis=1), 50 + 10 * simulation.truth)
    assert simulation.data.corr().iloc[0, 1] == pytest.approx(1 - independent, abs=0.03)


def test_each_outlier_changes_one_cell_and_not_the_truth():
    baseline, with_outliers = simulate(), simulate(outliers=8)
    ratios = (with_outliers.data / baseline.data).round(9)
    assert ratios.stack().value_counts().to_dict() == {1: 1192, 3: 8}
    assert (ratios == 3).sum(axis=1).max() == 1
    assert with_outliers.truth.equals(baseline.truth)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_ranks_without_a_question_given_higher_is_better(kind):
    data = simulate(**KINDS[kind]).data
    assert urmc.rank(data, higher_is_better=list(data)).ranks.notna().all()


@pytest.mark.parametrize(
    "invalid_arguments",
    [
        {"objects": 2},
        {"attributes": "6"},
        {"noise": float("nan")},
        {"seed": None},
        {"useless": -1},
        {"redundant": 1.5},
        {"independent": 2},
        {"outliers": 201},
    ],
)
def test_invalid_argument_raises_an_error_naming_it(invalid_arguments):
    with pytest.raises(urmc.InputError, match=f"{next(iter(invalid_arguments))}="):
        simulate(**invalid_arguments)


def test_table_over_the_cell_limit_is_rejected():
    with pytest.raises(urmc.InputError, match="the limit is 50,000,000"):
        simulate(10**12)
