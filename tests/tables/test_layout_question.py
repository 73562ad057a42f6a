"""Loading a table raises at most one question, and each of its remedies leads to a table."""

import pyarrow as pa
import pytest

import urmc_widgets as urmc
from tests.tables.user_tables import assert_is_clean, get_user_table_path, rank_user_table
from urmc_widgets.tables import layout_question
from urmc_widgets.tables.readers import dispatch

# The decimal mark of a is ambiguous, and b and c have different stray words.
THREE_CAUSES = (
    "name;a;b;c\nAda;4,584;11;lost\nBen;3,125;secret;5\nCy;1,100;7;2\nDi;2,200;9;3\nEd;5,300;14;8\n"
)


def capture_question(load, data, **options):
    with pytest.raises(urmc.InputError) as error:
        load(data, **options)
    return error.value


@pytest.mark.parametrize("load", [urmc.rank, urmc.fit, urmc.read_table, urmc.infer_schema])
def test_one_question_names_every_cause_and_each_remedy_is_complete(as_file, load):
    path = as_file(THREE_CAUSES)
    error = capture_question(load, path)
    assert [error.message.count(text) for text in ("4,584", "secret", "lost", path.name)] == [1] * 4
    assert error.remedies[0] == {"decimal": ",", "na_values": ["secret", "lost"]}
    assert {"decimal": ".", "na_values": ["secret", "lost"]} in error.remedies
    for remedy in error.remedies:
        assert len(urmc.read_table(path, **remedy)) == 5


def test_a_stream_is_read_once_for_all_trials():
    columns = {"name": [*"ABCDE"], "a": [*"123x5"], "b": [*"2y467"], "c": [1, 2, 4, 4, 6]}
    error = capture_question(urmc.rank, pa.table(columns).to_reader())
    assert error.remedies[0] == {"na_values": ["x", "y"]}


def test_a_large_file_has_few_trials(as_file, monkeypatch):
    reads, read_csv = [], dispatch._read_csv
    monkeypatch.setattr(layout_question, "_TRIAL_BYTES", 0)
    monkeypatch.setattr(dispatch, "_read_csv", lambda *args: reads.append(args) or read_csv(*args))
    error = capture_question(urmc.rank, as_file(THREE_CAUSES))
    assert error.remedies[0] == {"decimal": ",", "na_values": ["secret", "lost"]}
    assert len(reads) <= 7


def test_a_table_that_no_remedy_can_save_is_refused_at_once():
    error = capture_question(urmc.rank, get_user_table_path("30"))
    assert (error.remedies, "at least 2 attributes" in error.message) == ([], True)


def test_the_first_remedy_for_stacked_tables_is_a_range_of_rows():
    error = capture_question(urmc.rank, get_user_table_path("04"))
    assert error.remedies[0] == {"skip_rows": range(9, 19)}
    assert_is_clean(rank_user_table("04"))


@pytest.mark.parametrize(
    ("number", "options"), [("12", {}), ("31", {}), ("31", {"transpose": True})]
)
def test_a_transposed_table_needs_one_question(number, options):
    ranking = rank_user_table(number, **options)
    assert (len(ranking.labels), ranking.table.index[0]) == (4, "Corvane")
    assert set(ranking.weights.index) - {"homes"} == {"income", "life", "parks"}


def test_a_second_header_row_completes_the_names(as_file):
    ranking = rank_user_table("13", 0)
    assert ranking.weights.index.tolist() == ["Bureau A Amount", "Bureau B Amount"]
    content = "town,A,A,B,B\nplace,Sum,Tax,Sum,Tax\nAlba,1,2,3,4\nBree,2,5,6,7\nCork,4,6,7,9\n"
    assert capture_question(urmc.rank, as_file(content)).remedies[0] == {"header": [1, 2]}


def test_a_series_named_average_keeps_its_rows():
    ranking = rank_user_table("03")
    assert ranking.values.shape == (6, 5)
    assert ranking.weights.min() > 0.95 * ranking.weights.max()


def test_nested_regions_and_their_level_code_are_left_out():
    ranking = rank_user_table("09")
    assert len(ranking.labels) == 40
    assert {"LVL", "ZONE"}.isdisjoint(ranking.weights.index)
    assert ranking.weights["people"] > 0


def test_a_total_with_text_in_a_code_column_raises_no_question():
    assert_is_clean(rank_user_table("21", 0))


def test_funds_named_like_groups_are_ranked():
    assert len(rank_user_table("33", 0).labels) == 6
