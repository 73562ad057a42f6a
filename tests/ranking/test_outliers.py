from itertools import product

import numpy as np
import pytest

import urmc_widgets as urmc

COUNTRIES = urmc.datasets.load("countries").astype({"Income": float})
LIFE_EXPECTANCY = "Life expectancy"


def replace_cells(column, cells):
    table = COUNTRIES.copy()
    table.loc[list(cells), column] = list(cells.values())
    return table


def capture_outlier_error(data, **options):
    with pytest.raises(urmc.InputError, match="How should") as raised:
        urmc.rank(data, **options)
    return raised.value


def correlate_with_clean_ranks(ranking):
    return ranking.ranks.astype(float).corr(urmc.rank(COUNTRIES).ranks.astype(float))


@pytest.mark.parametrize(
    ("column", "cells", "expected_options"),
    [
        ("Income", {"Chad": 2_191_000}, ["outliers", "transform", "na_values"]),
        ("Income", {"Chad": 2_191_000, "Mali": 1_684_000}, ["outliers", "transform", "na_values"]),
        (LIFE_EXPECTANCY, {"Japan": -999}, ["na_values", "outliers"]),
        (LIFE_EXPECTANCY, {"Chad": -999, "Japan": -999, "Peru": -999}, ["na_values", "outliers"]),
        ("Fertility", {"Japan": 146}, ["outliers", "transform", "na_values"]),
    ],
)
def test_outlier_is_named_and_every_remedy_except_keep_restores_the_ranking(
    column, cells, expected_options
):
    table = replace_cells(column, cells)
    error = capture_outlier_error(table)
    assert all(repr(name) in error.message for name in (column, *cells))
    *corrective_remedies, keep_remedy = error.remedies
    assert [name for remedy in corrective_remedies for name in remedy] == expected_options
    uncorrected = urmc.rank(table, **keep_remedy)
    assert (uncorrected.findings[0].kind, uncorrected.findings[0].attributes) == (
        "outlier",
        (column,),
    )
    for remedy in corrective_remedies:
        assert correlate_with_clean_ranks(urmc.rank(table, **remedy)) > 0.95
        assert correlate_with_clean_ranks(uncorrected.rerank(**remedy)) > 0.95


@pytest.mark.parametrize(("factor", "expected_error_count"), [(1000, 48), (20, 25)])
def test_multiplied_cell_raises_or_is_reported_without_changing_the_order(
    factor, expected_error_count
):
    cells = list(product(COUNTRIES.dropna().index[::12], COUNTRIES.columns[1:]))
    errors = {}
    for row, column in cells:
        try:
            ranking = urmc.rank(replace_cells(column, {row: COUNTRIES.loc[row, column] * factor}))
        except urmc.InputError as error:
            errors[row, column] = error.message
        else:
            assert correlate_with_clean_ranks(ranking) > 0.9
            assert column in ranking.findings[0].attributes
    assert (len(cells), len(errors)) == (48, expected_error_count)
    for (row, column), message in errors.items():
        assert repr(row) in message
        assert repr(column) in message


def test_keep_runs_the_unmodified_algorithm():
    ranking = urmc.rank(replace_cells("Income", {"Chad": 2_191_000}), outliers="keep")
    assert ranking.table.index[:3].tolist() == ["Chad", "Niger", "Mali"]
    assert ranking.ranks["Japan"] == 185


def test_outlier_without_influence_does_not_raise():
    sizes = np.append(np.arange(10.0, 50), 2000)
    ranking = urmc.rank({"people": sizes, "output": sizes**1.1})
    assert [finding.kind for finding in ranking.findings] == ["outlier"]
    rare_values_table = COUNTRIES.assign(
        flag=COUNTRIES.index == "Chad", level=np.where(COUNTRIES.index == "Peru", "c", "a")
    )
    rare_values_table.loc["Mali", "level"] = "b"
    findings = urmc.rank(rare_values_table, ordinal={"level": [*"ab", *"defghijk", "c"]}).findings
    assert [finding.attributes for finding in findings] == [("Income",)]
    assert len(urmc.rank(replace_cells(LIFE_EXPECTANCY, {"Albania": 7600})[:19]).ranks) == 19


def test_remedies_preserve_existing_na_values_and_transforms():
    table = replace_cells("Income", {"Chad": 2_191_000, "Peru": -1})
    options = {"na_values": [-1], "transform": {"Fertility": "sqrt"}}
    _, log_remedy, na_remedy, _ = capture_outlier_error(table, **options).remedies
    assert urmc.rank(table, **options | na_remedy).estimated["Income"].sum() == 2
    assert log_remedy == {"transform": {"Fertility": "sqrt", "Income": "log"}}


def test_value_that_is_valid_in_another_column_is_not_added_to_na_values():
    table = replace_cells("Fertility", {"Japan": COUNTRIES.loc["Peru", "Income"]})
    assert capture_outlier_error(table).remedies[-2] == {"exclude": ["Japan"]}
    assert "Japan" not in urmc.rank(table, exclude=["Japan"]).labels


def test_na_values_remedy_corrects_an_outlier_formatted_as_text_in_a_file(tmp_path):
    table = replace_cells("Income", {"Chad": 2_191_000.5})
    table.assign(Income=table["Income"].map("${:,.2f}".format)).to_csv(tmp_path / "t.csv")
    remedy = capture_outlier_error(tmp_path / "t.csv").remedies[-2]
    assert urmc.rank(tmp_path / "t.csv", **remedy).estimated.loc["Chad", "Income"]
    assert (
        correlate_with_clean_ranks(urmc.rank(tmp_path / "t.csv", outliers="keep").rerank(**remedy))
        > 0.99
    )


def test_outlier_in_thousands_of_rows_is_detected():
    table = np.random.default_rng(0).normal(50, 5, (60_000, 3))
    table[np.random.default_rng(1).random(60_000) < 0.03, 1] = -777
    assert capture_outlier_error(table).remedies[0] == {"na_values": [-777]}


@pytest.mark.parametrize(
    ("column", "sentinel", "row_count"),
    [(LIFE_EXPECTANCY, -999, 60), ("Fertility", 9999, 60), ("Income", -99, 1)],
)
def test_sentinel_raises_at_any_frequency_and_table_size(column, sentinel, row_count):
    table = replace_cells(column, dict.fromkeys(COUNTRIES.index[1::3][:row_count], sentinel))
    for subset in (table, table[:8]):
        error = capture_outlier_error(subset)
        assert error.remedies[0] == {"na_values": [sentinel]}
        assert all(urmc.rank(subset, **remedy).ranks.count() for remedy in error.remedies)


def test_no_remedy_raises_a_second_question():
    table = replace_cells("Income", {"Chad": 2_191_000})
    table.loc[["Peru", "Mali"], "Fertility"] = [-999, -99]
    remedies = capture_outlier_error(table).remedies
    assert remedies[0] == {"na_values": ["-999", -99], "outliers": "cap"}
    assert all(urmc.rank(table, **remedy).ranks.count() for remedy in remedies)


def test_999_near_the_other_values_is_not_a_sentinel():
    phones = {"price": [199, 349, 499, 799, 999], "storage": [32, 64, 128, 128, 256]}
    assert urmc.rank(phones).findings == ()


def test_first_remedy_for_an_influential_aggregate_row_is_exclusion():
    people = np.random.default_rng(0).uniform(1, 50, len(COUNTRIES))
    table = COUNTRIES.drop(columns="Region").assign(Income=COUNTRIES["Income"] + people)
    table.loc["World"] = [table["Income"].sum(), 71, 2.5]
    with pytest.raises(urmc.InputError, match="'World' may be the sum") as raised:
        urmc.rank(table)
    assert raised.value.remedies[0] == {"exclude": ["World"]}


def test_first_remedy_for_a_long_tail_is_a_logarithm():
    body = np.append(np.geomspace(0.02, 10_000, 27), 87_000)
    brain = body**0.7 * np.random.default_rng(0).lognormal(0, 0.3, 28)
    brain[-1] = np.median(brain)
    assert capture_outlier_error({"body": body, "brain": brain}).remedies[0] == {
        "transform": {"body": "log"}
    }


def test_first_remedy_for_a_multivariate_extreme_is_capping():
    table = COUNTRIES.copy()
    table.loc["Chad", ["Income", LIFE_EXPECTANCY, "Fertility"]] *= 1000
    assert capture_outlier_error(table).remedies[0] == {"outliers": "cap"}
