"""The row options, and the layout that a source records."""

import pickle

import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.tables.sample import CLEAN_CSV, CSV_HEADER, CSV_ROWS
from tests.tables.user_tables import get_user_table_path
from urmc_widgets.tables.options import TableOptions
from urmc_widgets.tables.rows.exclusion import RowReason
from urmc_widgets.tables.table import load_table

FRAME = pd.DataFrame({"name": [*"ABCDEF"], "a": [3, 9, 4, 7, 5, 8], "b": [2, 8, 5, 6, 3, 9]})


def load_source(path, **read_options):
    return load_table(path, TableOptions(), read_options).source


def test_a_source_records_its_layout_and_keeps_it_in_a_pickle(as_file):
    ranking = urmc.rank(as_file(f"Title\n\n{CLEAN_CSV}Total,60235,269.64,-2\n"), others="keep")
    for source in (ranking.chosen.source, pickle.loads(pickle.dumps(ranking)).chosen.source):
        assert (source.header_rows, source.row_numbers.tolist()) == ((3,), [4, 5, 6, 7])
        assert [rows[:2] for rows in source.excluded_rows] == [
            (RowReason.TITLE, (1,)),
            (RowReason.SUM, (8,)),
        ]


def test_skip_rows_counts_the_rows_of_a_frame_or_a_parquet_file_from_one(tmp_path):
    FRAME.to_parquet(tmp_path / "table.parquet")
    for data in (tmp_path / "table.parquet", FRAME):
        ranking = urmc.rank(data, skip_rows=[1, 3, 4], keep_rows=4)
        assert ranking.labels.tolist() == [*"BDEF"]
        assert ranking.chosen.source.row_numbers.tolist() == [2, 4, 5, 6]
    assert ranking.assign_to(FRAME)["rank"].isna().tolist() == [1, 0, 1, 0, 0, 0]


def test_rerank_skips_more_rows_but_cannot_restore_one():
    ranking = urmc.rank(FRAME, skip_rows=1)
    assert ranking.rerank(skip_rows=[1, 2]).labels.tolist() == [*"CDEF"]
    for options in ({"skip_rows": 2}, {"keep_rows": 1}):
        with pytest.raises(urmc.InputError, match="Row 1 was left out"):
            ranking.rerank(**options)


def test_a_row_of_directions_is_read_above_or_below_the_header(as_file):
    for options in ({}, {"header": 2}):
        source = load_source(get_user_table_path("05"), **options)
        assert source.directions == {"C1": -1, "C2": 1, "C3": 1}
    for content in (f"{CSV_HEADER}type,Max,Max,Min\n{CSV_ROWS}", f"{CLEAN_CSV},+,+,-\n"):
        source = load_source(as_file(content))
        assert (source.directions, len(source.frame)) == ({"gdp": 1, "life": 1, "change": -1}, 4)


@pytest.mark.parametrize(
    "header", ["city,min,max", "city,cost,benefit\n,USD,%", ",July,July\ncity,min,max"]
)
def test_direction_words_that_name_columns_are_not_directions(as_file, header):
    assert load_source(as_file(f"{header}\nA,3,14\nB,5,19\nC,8,17\n")).directions == {}
