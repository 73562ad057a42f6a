"""The cells, units and outliers of tables that people make themselves."""

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1
from tests.note_helpers import extract_values, get_note
from tests.tables.user_tables import assert_is_clean, get_user_table_path, rank_user_table
from urmc_widgets.tables.notes import NoteKind


@pytest.mark.parametrize(("number", "question_count"), [("17", 1), ("22", 0), ("26", 0)])
def test_the_result_is_that_of_the_clean_table(number, question_count):
    assert_is_clean(rank_user_table(number, question_count))


def test_one_answer_treats_every_year_alike():
    assert rank_user_table("06").schema["transform"].tolist() == ["", *["log"] * 6]


def test_a_weakly_correlated_year_is_treated_like_the_others():
    table = urmc.read_table(get_user_table_path("06"))
    table["2021"] = pd.Series([3.5, 9.1, 2.2, 4.0])
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(table)
    assert error.value.remedies[0] == {"transform": dict.fromkeys(table.columns[1:], "log")}


def test_a_true_extreme_is_not_erased():
    assert rank_user_table("07").values.loc["Farwick", "price"] == 48250.5


def test_a_western_european_encoding_is_detected():
    assert rank_user_table("19").labels[0] == "Côte Ash"


def test_a_percentage_among_fractions_becomes_a_fraction():
    assert rank_user_table("23").values["employed"].tolist() == [0.86, 0.8, 0.75, 0.7, 0.66, 0.61]


def test_a_hidden_column_is_noted():
    note = get_note(rank_user_table("24", 0), NoteKind.HIDDEN_COLUMNS)
    assert extract_values(note.text, ["parks", "helper"]) == [1, "helper"]


def test_the_levels_of_all_columns_are_offered():
    ranking = rank_user_table("27")
    assert (len(ranking.weights), ranking.options.ordinal) == (6, ("0/0", "0/2", "2/0", "2/2"))


def test_an_answer_off_an_unknown_scale_is_a_gap():
    ranking = rank_user_table("29")
    assert ranking.options.ordinal == (
        *("Very unfavorable", "Somewhat unfavorable", "Neither (neutral)"),
        *("Somewhat favorable", "Very favorable"),
    )
    assert (len(ranking.weights), ranking.values.isna().to_numpy().sum()) == (5, 10)


def test_an_answer_off_a_known_scale_is_a_gap():
    levels = ["Never", "Rarely", "Often", "Always"]
    with pytest.raises(urmc.InputError) as error:
        urmc.rank({"a": [*levels, "Unsure"] * 4, "b": ["Unsure", *levels] * 4})
    assert error.value.remedies == [{"ordinal": levels, "na_values": ["Unsure"]}]


@pytest.mark.parametrize(
    ("offset", "step", "dtype", "is_constant"),
    [
        (1, 2.2e-16, float, True),
        (-1e200, 2e184, float, True),
        (1, 1.2e-7, np.float32, True),
        (1, 1.2e-7, float, False),
        (1e15, 1, float, False),
        (1e12, 0.01, float, False),
        (0, 1e-300, float, False),
    ],
)
def test_only_rounding_noise_is_constant(offset, step, dtype, is_constant):
    column = (offset + step * np.array([-1, 0, 0, 1])).astype(dtype)
    ranking = urmc.rank(pd.DataFrame({"x": column, "a": [1, 2, 4, 7], "b": [2, 3, 5, 6]}))
    assert ranking.skipped == ({"x": "the same value in every row"} if is_constant else {})


def test_the_paper_s_table_times_1e200_asks_nothing(as_file):
    expected = urmc.rank(TABLE_1).ranks.tolist()
    for data in (TABLE_1 * 1e200, as_file((TABLE_1 * 1e200).reset_index())):
        assert urmc.rank(data).ranks.tolist() == expected


def test_years_of_schooling_are_not_coordinates():
    rng = np.random.default_rng(0)
    names = ["Life expectancy at birth", "Expected years of schooling", "Mean years of schooling"]
    for row_count in (20, 40, 60):
        table = pd.DataFrame(rng.normal([81, 17, 12.5], [2, 1.5, 0.8], (row_count, 3)), None, names)
        assert urmc.rank(table).weights.index.tolist() == names
