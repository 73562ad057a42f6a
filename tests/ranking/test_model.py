import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table


@pytest.fixture(scope="module")
def model():
    return urmc.fit(TABLE_1.reset_index())


@pytest.mark.parametrize("missing", ["estimate", "mean", "zero", "drop"])
def test_model_scores_match_the_ranking_in_batch_and_row_by_row(missing):
    table = generate_random_table(0, missing_fraction=0.2)
    model, ranking = urmc.fit(table, missing=missing), urmc.rank(table, missing=missing)
    assert_series_equal(model.weights, ranking.weights, check_exact=True)
    assert_series_equal(model.score(table), ranking.scores, check_exact=True)
    row_scores = pd.concat(ranking.model.score(row) for _, row in table.iterrows())
    np.testing.assert_array_equal(row_scores, ranking.scores)


def test_columns_are_matched_by_name_and_extra_columns_are_ignored(model):
    rows = TABLE_1.reset_index().iloc[:, ::-1].assign(extra=np.inf, stray=["1"] * 7 + ["?!"])
    assert_series_equal(model.score(rows), urmc.rank(TABLE_1).scores)


def test_missing_column_raises_instead_of_being_imputed(model):
    with pytest.raises(urmc.InputError, match=r"lack 'Tub'.* Did you mean 'tub'"):
        model.score(TABLE_1.rename(columns={"Tub": "tub"}))
    with pytest.raises(urmc.InputError, match="lack 'GDP', 'LEB', 'IMR' and 'Tub'"):
        model.score(TABLE_1.to_numpy())


@pytest.mark.parametrize("missing_value", [None, np.nan, pd.NA, "n/a", ""])
def test_missing_value_is_imputed_even_if_the_fitted_rows_were_complete(model, missing_value):
    row = {"GDP": 30000, "LEB": 80.0, "IMR": 4, "Tub": missing_value}
    estimate = np.polyval(np.polyfit(TABLE_1["GDP"], TABLE_1["Tub"], 1), 30000)
    assert model.score(row).item() == pytest.approx(model.score(row | {"Tub": estimate}).item())
    assert model.score(row | {"IMR": missing_value}).isna().all()


def test_values_outside_the_fitted_range_are_extrapolated(model):
    usa = TABLE_1.loc[["USA"]]
    gain = model.score(usa.assign(GDP=3 * usa["GDP"])) - model.score(usa)
    assert gain.item() == pytest.approx(200 * model.weights["GDP"])


def test_empty_table_gives_empty_scores(model):
    assert model.score(TABLE_1[:0]).tolist() == []


def test_invalid_cells_in_new_rows_are_named_in_the_error(model):
    rows = TABLE_1.astype(float)
    rows.loc["UK", ["GDP", "LEB", "IMR"]] = [np.inf, np.nan, np.nan]
    with pytest.raises(urmc.InputError, match="'GDP' has inf in row 'UK'"):
        model.score(rows)
    with pytest.raises(urmc.InputError, match=r"'Tub' .* numbers.* 'many' in row 'USA'"):
        model.score(TABLE_1.loc[["USA"]].assign(Tub="many"))
    with pytest.raises(urmc.InputError, match=r"^missing=.* fit\(\)"):
        model.score(TABLE_1, missing="mean")


def test_new_rows_use_the_fitted_ordinal_levels():
    size = pd.Categorical(["S", "L", "M", "L"], ["S", "M", "L"], ordered=True)
    table = pd.DataFrame({"size": size, "grade": list("CABB")})
    ranking = urmc.rank(table, ordinal={"grade": ["C", "B", "A"]})
    other_order = pd.Categorical(["L"], ["L", "XL"], ordered=True)
    for sizes in (["L"], other_order):
        assert ranking.model.score({"size": sizes, "grade": ["A"]}).item() == ranking.scores[1]
    with pytest.raises(urmc.InputError, match=r"'size' has 'XL' .* levels \['S', 'M', 'L'\]"):
        ranking.model.score({"size": "XL", "grade": "A"})


def test_ordered_categories_are_rejected_for_a_numeric_attribute(model):
    rows = TABLE_1.astype({"Tub": pd.CategoricalDtype([3, 4, 5, 7], ordered=True)})
    with pytest.raises(urmc.InputError, match="'Tub' holds ordered categories"):
        model.score(rows)


def test_text_numbers_are_read_with_the_decimal_mark_of_the_fitted_rows():
    model = urmc.fit({"price": ["1.250,5", "900,25", "2.000"], "area": [60, 40, 90]})
    assert model.score({"price": "1.500", "area": 70}).equals(
        model.score({"price": 1500, "area": 70})
    )


def test_a_model_pickles_without_the_rows():
    table = generate_random_table(1, 5000, 3).rename(index="person {}".format)
    pickled = pickle.dumps(urmc.rank(table).model)
    assert len(pickled) < 5000
    assert b"person" not in pickled
    assert_series_equal(pickle.loads(pickled).score(table), urmc.rank(table).scores)


def test_new_rows_are_ranked_among_themselves_on_the_fitted_scale(model):
    assert_frame_equal(model.rank(TABLE_1), urmc.rank(TABLE_1).table)
    ranked_subset = model.rank(TABLE_1.loc[["Spain", "USA"]])
    assert ranked_subset["rank"].to_dict() == {"USA": 1, "Spain": 2}
    assert ranked_subset["score"].round(2).tolist() == [158.97, -60.28]
    assert model.rank(TABLE_1[:0]).empty


@pytest.mark.parametrize("factor", [1000, 0.001])
@pytest.mark.parametrize("row_count", [1, 187])
def test_column_in_the_wrong_units_raises_with_working_remedies(factor, row_count):
    countries = urmc.datasets.load("countries")
    model = urmc.fit(countries)
    rescaled = countries.assign(Income=countries["Income"] * factor)[:row_count]
    for method in (model.score, model.rank):
        with pytest.raises(urmc.InputError, match=r"'Income' .* from 599 to 132,877") as raised:
            method(rescaled)
        for remedy in raised.value.remedies:
            assert len(method(rescaled, **remedy)) == row_count
    clipped = rescaled.assign(Income=rescaled["Income"].clip(599, 132_877))
    assert_series_equal(model.score(rescaled, outside="cap"), model.score(clipped))


def test_sentinel_in_new_rows_can_be_treated_as_missing(model):
    rows = TABLE_1.assign(LEB=TABLE_1["LEB"].mask(TABLE_1.index == "UK", -999))
    with pytest.raises(urmc.InputError, match="in row 'UK'") as raised:
        model.score(rows)
    expected = model.score(rows.replace(-999, np.nan))
    assert_series_equal(model.score(rows, **raised.value.remedies[0]), expected)


def test_fitted_na_values_are_merged_with_new_na_values():
    model = urmc.fit(TABLE_1, na_values=[-1])
    row = {"GDP": 30000, "LEB": 80, "IMR": -1, "Tub": 4}
    assert model.score(row, na_values=[-999]).equals(model.score(row | {"IMR": None}))


def test_new_rows_are_reshaped_as_the_fitted_ones_were(tmp_path):
    long_table = TABLE_1.reset_index().melt("country", var_name="measure")
    urmc.fit(long_table, pivot="measure").save(tmp_path / "model.json")
    model, expected = urmc.load_model(tmp_path / "model.json"), urmc.rank(TABLE_1).scores
    for rows in (long_table, TABLE_1):
        assert_series_equal(model.score(rows), expected)
    transposed_model = urmc.fit(TABLE_1.T, transpose=True)
    assert transposed_model.score(TABLE_1.T).to_dict() == expected.to_dict()


def test_tenfold_increase_in_a_skewed_column_raises_but_threefold_does_not():
    table = urmc.datasets.load("countries")
    model = urmc.fit(table)
    with pytest.raises(urmc.InputError, match=r"'Income' .* If the units differ"):
        model.score(table.assign(Income=table["Income"] * 10))
    assert model.score(table.assign(Income=table["Income"] * 3)).notna().all()


def test_sentinel_in_new_rows_raises_even_with_a_wide_fitted_range():
    table = urmc.datasets.load("countries")
    model, is_chad = urmc.fit(table), table.index == "Chad"
    with_sentinel = table.assign(Income=table["Income"].mask(is_chad, -999))
    with pytest.raises(urmc.InputError, match="Chad") as raised:
        model.score(with_sentinel)
    expected = model.score(table.assign(Income=table["Income"].mask(is_chad)))
    assert model.score(with_sentinel, **raised.value.remedies[0]).equals(expected)
