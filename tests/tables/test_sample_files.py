"""Rank a small synthetic file for each real-world table layout."""

from pathlib import Path

import numpy as np
import pytest

import urmc_widgets as urmc

SAMPLE_DIRECTORY = Path(__file__).with_name("forms")
TOWNS = ["Corvane", "Elstow", "Alderby", "Brimholt", "Farrow", "Dunmere"]
EXPECTED_WEIGHTS = [1.9487, 1.9506, 1.9569]


def get_sample_path(number):
    (path,) = SAMPLE_DIRECTORY.glob(f"{number}-*")
    return path


def rank_with_first_remedy(number):
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(get_sample_path(number))
    for remedy in error.value.remedies[1:]:
        urmc.rank(get_sample_path(number), **remedy)
    return urmc.rank(get_sample_path(number), **error.value.remedies[0])


def assert_matches_clean_table(ranking):
    assert ranking.table.index.tolist() == TOWNS
    assert ranking.weights.round(4).tolist() == EXPECTED_WEIGHTS


@pytest.mark.parametrize("number", ["00", "01", "02", "03", "04", "05", "06", "20", "27", "31"])
def test_a_formatted_table_has_the_same_ranking_as_the_clean_table(number):
    assert_matches_clean_table(urmc.rank(get_sample_path(number)))


@pytest.mark.parametrize(
    ("number", "excluded"),
    [("07", ["Country Code"]), ("08", []), ("25", ["kód"]), ("33", ["Rk", "-9999"])],
)
def test_only_the_objects_are_ranked(number, excluded):
    ranking = urmc.rank(get_sample_path(number))
    assert ranking.table.index.tolist() == TOWNS
    assert list(ranking.skipped) == excluded


@pytest.mark.parametrize("number", ["09", "10"])
def test_a_long_table_raises_an_error_with_pivot_remedies(number):
    assert_matches_clean_table(rank_with_first_remedy(number))


@pytest.mark.parametrize(
    ("number", "first_label", "attributes"),
    [
        ("11", ("COR", 2020), ["NumericValue", "Low", "High"]),
        ("12", ("Corvane", 2021), ["income", "life", "parks"]),
        ("13", 2020, ["income", "life", "parks"]),
        (
            "32",
            9100,
            [f"Please rank these from 1 to 5 {item}" for item in ("Staff", "Rooms", "Food")],
        ),
    ],
)
def test_years_and_respondents_label_the_rows(number, first_label, attributes):
    ranking = urmc.rank(get_sample_path(number))
    assert (ranking.table.index[0], ranking.weights.index.tolist()) == (first_label, attributes)


def test_the_transpose_option_reads_objects_from_columns():
    assert_matches_clean_table(urmc.rank(get_sample_path("14"), transpose=True))
    assert_matches_clean_table(urmc.rank(get_sample_path("14")).rerank(transpose=True))
    assert_matches_clean_table(urmc.rank(urmc.read_table(get_sample_path("14"), transpose=True)))


MILE_SECONDS = [241.2, 249.8, 271.2, 288, 315.5, 362.9]
MARATHON_SECONDS = [7865, 8380, 9612, 10711, 12309, 15044]


@pytest.mark.parametrize(
    ("number", "column", "expected"),
    [
        ("15", "Market Cap", [1.2e12, 3.45e10, 2.1e9, 8.804e8, 9.5e7, np.nan]),
        ("15", "Volume", [4.12e7, 9.8e6, 1.1e6, 640_000, 75_000, 12_000]),
        ("16", "RAM", [32, 16, 16, 8, 8, 4]),
        ("16", "Weight", [1.1, 1.3, 1.6, 1.9, 2.2, 2.6]),
        *[(number, "mile", MILE_SECONDS) for number in ("17", "18")],
        *[(number, "marathon", MARATHON_SECONDS) for number in ("17", "18")],
        *[(number, "2021", [54, 47, 43, 40, 35, 31]) for number in ("19", "19b")],
        ("19", "2020", [53, 46, 42, np.nan, 34, 30]),
        ("28", "parks", [21, 21, 15, 9, 7, 4]),
        ("26", "Projected Severe %", [13, 11.25, 10.25, 9.5, 8.25, 7.25]),
    ],
)
def test_formatted_cells_parse_to_their_numeric_values(number, column, expected):
    np.testing.assert_array_equal(urmc.rank(get_sample_path(number)).values[column], expected)


def test_text_responses_raise_an_error_with_ordinal_remedies():
    assert rank_with_first_remedy("21").weights.round(4).tolist() == [1.8317, 1.7052, 1.7505]


@pytest.mark.parametrize(
    ("number", "first_label"), [("22", "青川市"), ("23", "青葉市"), ("24", "Łęgowo")]
)
def test_labels_in_legacy_code_pages_are_decoded(number, first_label):
    ranking = urmc.rank(get_sample_path(number))
    assert (ranking.table.index[0], ranking.weights.round(4).tolist()) == (
        first_label,
        EXPECTED_WEIGHTS,
    )


@pytest.mark.parametrize("number", ["29", "30"])
def test_a_web_page_with_a_workbook_extension_is_rejected(number):
    with pytest.raises(urmc.InputError, match="web page"):
        urmc.rank(get_sample_path(number))
