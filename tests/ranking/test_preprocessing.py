"""Preprocessing options give the same results as ranking a manually preprocessed table."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import urmc_widgets as urmc
from tests.engine.oracle import generate_random_table
from tests.note_helpers import summarize_notes
from urmc_widgets.tables.notes import NoteKind

TABLE = np.exp(1.2 * (generate_random_table(0, 80, 4, missing_fraction=0.08) - 20)).round(2) + 0.5


def winsorize(column):
    low, high = column.quantile([0.25, 0.75])
    inliers = column[column.between(low - 3 * (high - low), high + 3 * (high - low))]
    return column.clip(inliers.min(), inliers.max())


MANUAL_PREPROCESSING = [
    ({"transform": {"a0": "log"}}, lambda table: table.assign(a0=np.log(table["a0"]))),
    (
        {"transform": {"a1": "log1p", "a2": "sqrt"}},
        lambda table: table.assign(a1=np.log1p(table["a1"]), a2=np.sqrt(table["a2"])),
    ),
    ({"outliers": "cap"}, lambda table: table.apply(winsorize)),
    (
        {"outliers": "cap", "transform": {"a0": "sqrt"}},
        lambda table: table.assign(a0=np.sqrt(table["a0"])).apply(winsorize),
    ),
]


@pytest.mark.parametrize("missing", ["estimate", "drop"])
@pytest.mark.parametrize(("options", "preprocess"), MANUAL_PREPROCESSING)
def test_transforms_and_caps_match_manual_preprocessing(options, preprocess, missing):
    ranking = urmc.rank(TABLE, missing=missing, **{"outliers": "keep", **options})
    rows = TABLE.dropna() if missing == "drop" else TABLE
    expected = urmc.rank(preprocess(rows), outliers="keep")
    assert_series_equal(ranking.scores[rows.index], expected.scores)
    assert_frame_equal(ranking.normalized.loc[rows.index], expected.normalized)
    np.testing.assert_array_equal(ranking.values, TABLE)
    np.testing.assert_array_equal(ranking.rows([5, 3])[1], ranking.normalized.iloc[[5, 3]])
    assert_series_equal(
        ranking.model.score(TABLE, outside="keep"), ranking.scores, check_exact=True
    )


def test_rank_normalization_correlates_and_scores_percentiles():
    ranking = urmc.rank(TABLE, normalize="rank")
    percentiles = TABLE.rank(pct=True) * 100
    np.testing.assert_allclose(ranking.normalized.where(TABLE.notna()), percentiles)
    np.testing.assert_allclose(ranking.correlations, percentiles.corr(), atol=1e-11)
    assert_series_equal(ranking.model.score(TABLE), ranking.scores, check_exact=True)


def test_percentile_of_a_new_value_is_interpolated_and_clipped():
    model = urmc.fit({"a": [10, 20, 30, 40], "b": [1, 2, 3, 4]}, normalize="rank")
    assert model.score({"a": [15, 99, 2], "b": [1, 1, 1]}).tolist() == [62.5, 125, 50]


@pytest.mark.parametrize(
    "options", [{"normalize": "rank"}, MANUAL_PREPROCESSING[0][0], MANUAL_PREPROCESSING[1][0]]
)
def test_normalized_values_convert_back_to_input_values(options):
    ranking = urmc.rank(TABLE.dropna(), outliers="keep", **options)
    values, normalized = ranking.rows(range(10))
    np.testing.assert_allclose(ranking.fitted.to_input_values(normalized.T), values.T)


def test_capping_preserves_variation_in_binary_and_nearly_constant_columns():
    table = pd.DataFrame(
        {"flag": [0] * 29 + [1], "rare": [0] * 25 + [1, 2, 3, 4, 900], "x": range(30)}
    )
    ranking = urmc.rank(table, outliers="cap", attributes=list(table))
    assert ranking.normalized.iloc[-3:, :2].to_numpy().tolist() == [[0, 75], [0, 100], [100, 100]]
    assert (NoteKind.CAPPED_VALUES, ["rare", 4]) in summarize_notes(ranking, table.columns)


def test_log_of_zero_raises_with_a_log1p_remedy():
    table = TABLE.assign(a0=TABLE["a0"].mask(TABLE.index == 7, 0))
    options = {"transform": {"a0": "log", "a1": "sqrt"}, "outliers": "keep"}
    with pytest.raises(urmc.InputError, match="'a0' has 0 in row 7") as raised:
        urmc.rank(table, **options)
    assert raised.value.remedies == [{"transform": {"a1": "sqrt", "a0": "log1p"}}]
    assert urmc.rank(table, **options | raised.value.remedies[0]).ranks.count() > 70
    with pytest.raises(urmc.InputError, match="'a0' has 0 in row 7"):
        urmc.fit(TABLE, **options).score(table)


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        ("log", "each column's transform"),
        ({"a0": "ln"}, "must be one of 'log', 'log1p', 'sqrt'"),
        ({"A0": "log"}, "Did you mean 'a0'"),
        ({"kind": "log"}, "cannot be an attribute"),
    ],
)
def test_invalid_transform_raises_a_specific_error(transform, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(TABLE.assign(kind="x"), transform=transform)
