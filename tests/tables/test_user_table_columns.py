"""The roles of the columns in tables that people make themselves."""

import pytest

import urmc_widgets as urmc
from tests.tables.user_tables import assert_is_clean, get_user_table_path, rank_user_table


@pytest.mark.parametrize("number", ["20", "25"])
def test_earlier_results_are_ignored_without_a_question(number):
    assert_is_clean(rank_user_table(number, max_question_count=0))


@pytest.mark.parametrize(
    ("number", "question_count", "label", "attributes"),
    [
        ("08", 2, ["Column 1"], ["Column 3", "Column 4", "Column 5"]),
        ("09", 1, ["NAME"], ["people", "births", "homes", "birth rate"]),
        ("10", 1, ["PlaceValueCode", "TimeDim"], ["ALL", "M", "F"]),
        ("11", 2, ["OBLAST", "ROK"], ["1", "2"]),
        ("14", 0, ["pupil"], ["essays", "labs", "tests", "peer A", "peer B"]),
        ("16", 0, ["author"], ["lines", "lines_of_code", "code_blocks", "tests"]),
        ("18", 1, ["school"], ["marks", "funds", "staff"]),
        ("28", 0, ["Unnamed: 0"], ["method A", "method B"]),
        ("32", 0, ["Patient"], ["mobility", "sleep", "appetite"]),
        ("34", 0, ["town"], ["PageRank", "Code violations", "ID theft rate", "life", "parks"]),
    ],
)
def test_the_best_guess_has_the_expected_roles(number, question_count, label, attributes):
    ranking = rank_user_table(number, question_count)
    assert (ranking.labels.names, ranking.weights.index.tolist()) == (label, attributes)
    assert ranking.ranks.notna().all()


def test_a_standard_error_is_asked_about():
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(get_user_table_path("15"))
    assert "Standard error" not in error.value.remedies[0]["attributes"]
