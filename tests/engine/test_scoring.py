import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.engine.oracle import generate_random_table, impute_cell_by_cell
from urmc_widgets.engine.scoring import rank_scores

RNG = np.random.default_rng(0)
SCORES = {
    "distinct": RNG.normal(size=5000),
    "few values": RNG.integers(-3, 4, 5000).astype(float),
    "last bits": 500 + RNG.integers(0, 9000, 5000) * np.spacing(500.0),
    "one outlier": np.append(RNG.normal(size=5000), 1e200),
    "missing": np.where(RNG.random(5000) < 0.3, np.nan, RNG.normal(size=5000).round(2)),
    "extremes": np.array([0.0, -0.0, 5e-324, np.inf, -np.inf, np.inf, 1.7e308, -1.7e308]),
    "one": np.array([3.0]),
    "all missing": np.full(3, np.nan),
    "empty": np.array([]),
}


@pytest.mark.parametrize("kind", SCORES)
def test_ranks_match_pandas(kind):
    expected = pd.Series(SCORES[kind]).rank(ascending=False, method="min")
    np.testing.assert_array_equal(rank_scores(SCORES[kind], 0.0), expected)


def test_score_within_tolerance_of_the_previous_score_shares_its_rank():
    assert rank_scores([7.5, 10, 9, 8, 5, 6.4], 1.0).tolist() == [1, 1, 1, 1, 6, 5]


@pytest.mark.parametrize("normalize", ["max", "minmax"])
@pytest.mark.parametrize(("object_count", "attribute_count"), [(12001, 10), (4201, 37), (23, 300)])
def test_identical_rows_have_identical_scores_at_any_index(
    object_count, attribute_count, normalize
):
    table = generate_random_table(1, object_count, attribute_count)
    table.iloc[1, 1] = np.nan
    complete_rows = [0, 2, 7, object_count // 2, object_count - 1]
    incomplete_rows = [1, 5, object_count - 2]
    table.iloc[complete_rows], table.iloc[incomplete_rows] = table.iloc[0], table.iloc[1]
    for data in (table, np.ascontiguousarray(table), np.asfortranarray(table)):
        ranking = urmc.rank(data, normalize=normalize)
        for duplicate_rows in (complete_rows, incomplete_rows):
            single_score = ranking.model.score(data[duplicate_rows[0] : duplicate_rows[0] + 1])
            assert set(ranking.scores[duplicate_rows]) == set(single_score)
            assert ranking.ranks[duplicate_rows].nunique() == 1


def test_rounding_errors_tie_but_small_real_differences_do_not():
    ranking = urmc.rank({"a": [0.1, 0.3, 0.2, 0.7, 0.05], "b": [0.3, 0.1, 0.2, 0.7, 0.05]})
    assert ranking.ranks.tolist() == [2, 2, 2, 1, 5]
    close_ranking = urmc.rank({"a": [500.00001, 500.00002, 1000, 1], "b": [5, 5, 9, 1]})
    assert close_ranking.ranks.tolist() == [3, 2, 1, 4]


def test_negative_values_keep_their_order():
    ranking = urmc.rank({"a": [-4, -2, -1], "b": [-2, -1, 0]})
    assert ranking.normalized.to_numpy().T.tolist() == [[-100, -50, -25], [-100, -50, 0]]
    assert ranking.ranks.tolist() == [3, 2, 1]


def test_minmax_keeps_precision_with_a_large_offset():
    table = (generate_random_table(2) * 8).round()
    baseline, shifted = (urmc.rank(table + offset, normalize="minmax") for offset in (0, 1e12))
    expected = (table - table.min()) / (table.max() - table.min()) * 100
    np.testing.assert_allclose(shifted.normalized, expected, atol=1e-12)
    np.testing.assert_allclose(shifted.scores, baseline.scores, atol=1e-9)


@pytest.mark.parametrize("factor", [1, 1e200, 1e-200])
def test_missing_value_is_imputed_from_the_best_available_predictor(factor):
    table = generate_random_table(6, 80, 5, missing_fraction=0.3).dropna(how="all")
    imputed = impute_cell_by_cell(table)
    ranking = urmc.rank(table * factor, min_coverage=0)
    np.testing.assert_allclose(ranking.normalized, imputed / table.max() * 100, atol=1e-9)
    np.testing.assert_allclose(ranking.scores, ranking.contributions.sum(axis=1), atol=1e-9)
    np.testing.assert_array_equal(ranking.estimated, table.isna())


def test_estimate_is_clipped_to_the_attribute_range():
    ranking = urmc.rank({"a": [1, 2, 3, 50, -50], "b": [10, 20, 40, None, None]}, min_coverage=0.5)
    assert ranking.normalized["b"].tolist() == [25, 50, 100, 100, 25]


def test_estimate_is_the_mean_without_a_correlated_predictor():
    table = {"a": [1, 2, 3, 4, 9], "b": [2, 4, 7, 9, 9], "c": [10, 40, None, None, None]}
    assert urmc.rank(table).normalized["c"].tolist() == [25, 100, 62.5, 62.5, 62.5]


@pytest.mark.parametrize(
    ("missing", "normalize", "expected"),
    [("mean", "max", 60), ("zero", "max", 0), ("mean", "minmax", 50), ("zero", "minmax", 0)],
)
def test_mean_and_zero_imputation(missing, normalize, expected):
    table = {"a": [1, 2, 3, 4], "b": [2, 1, 5, 7], "c": [10, 30, 50, None]}
    ranking = urmc.rank(table, missing=missing, normalize=normalize)
    assert ranking.normalized.loc[3, "c"] == pytest.approx(expected)
    assert ranking.scores[3] == pytest.approx(ranking.normalized.loc[3] @ ranking.weights)
