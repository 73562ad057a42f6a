"""Every supported table type produces the same ranking."""

from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import urmc_widgets as urmc
from tests.note_helpers import summarize_notes
from urmc_widgets.tables import table as tables
from urmc_widgets.tables.notes import NoteKind

COLUMNS = {
    "name": ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"],
    "speed": [1.5, 2.25, None, 4.0, 3.5, 0.5],
    "range": [10, 30, 25, None, 45, 5],
    "noise": [9, 7, 8, 2, 3, 8],
    "safe": [False, True, True, True, None, False],
}
NUMBERS = np.array([COLUMNS[name] for name in list(COLUMNS)[1:]], dtype=float).T
FLOAT_FRAME = pd.DataFrame(NUMBERS, COLUMNS["name"], list(COLUMNS)[1:])


def convert_numbers(convert):
    return {
        name: cells
        if name == "name"
        else [None if cell is None else convert(cell) for cell in cells]
        for name, cells in COLUMNS.items()
    }


FRAME_FACTORIES = {
    "dict": lambda: COLUMNS,
    "records": lambda: pd.DataFrame(COLUMNS).to_dict("records"),
    "objects": lambda: pd.DataFrame(COLUMNS, dtype=object),
    "nullable": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "arrow-backed": lambda: pa.table(COLUMNS).to_pandas(types_mapper=pd.ArrowDtype),
    "float32": lambda: FLOAT_FRAME.astype("float32"),
    "sparse": lambda: FLOAT_FRAME.astype(pd.SparseDtype(float)),
    "categories": lambda: pd.DataFrame(convert_numbers(float)).astype("category"),
    "decimal": lambda: convert_numbers(Decimal),
    "arrow decimal": lambda: pa.table(convert_numbers(Decimal)),
    "arrow-backed decimal": lambda: pa.table(convert_numbers(Decimal)).to_pandas(
        types_mapper=pd.ArrowDtype
    ),
    "text": lambda: convert_numbers(lambda cell: f" {float(cell)} "),
    "decimal commas": lambda: convert_numbers(lambda cell: f"{cell:.2f}".replace(".", ",")),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "polars lazy": lambda: pl.LazyFrame(COLUMNS),
    "polars decimal": lambda: pl.DataFrame(convert_numbers(Decimal)),
    "polars categorical": lambda: pl.DataFrame(COLUMNS, schema_overrides={"name": pl.Categorical}),
    "pyarrow": lambda: pa.table(COLUMNS),
    "pyarrow from pandas": lambda: pa.Table.from_pandas(FLOAT_FRAME),
    "pyarrow batch": lambda: pa.record_batch(COLUMNS),
    "duckdb": lambda: duckdb.from_arrow(pa.table(COLUMNS)),
    "structured array": lambda: FLOAT_FRAME.rename_axis("name").to_records(),
}
ARRAY_FACTORIES = {
    "row-major": lambda: np.ascontiguousarray(NUMBERS),
    "column-major": lambda: np.asfortranarray(NUMBERS),
    "big-endian": lambda: NUMBERS.astype(">f8"),
    "masked": lambda: np.ma.array(np.nan_to_num(NUMBERS, nan=-999), mask=np.isnan(NUMBERS)),
    "masked columns": lambda: dict(
        enumerate(np.ma.masked_less(np.nan_to_num(NUMBERS.T, nan=-1), 0))
    ),
    "lists": NUMBERS.tolist,
}


@pytest.fixture(autouse=True, params=["short", "tall"])
def matrix_code_path(request, monkeypatch):
    if request.param == "tall":
        monkeypatch.setattr(tables, "MIN_COLUMN_VIEW_ROWS", 1)


@pytest.mark.parametrize("kind", FRAME_FACTORIES)
def test_any_frame_gives_the_same_ranking(kind):
    ranking, expected = urmc.rank(FRAME_FACTORIES[kind]()), urmc.rank(FLOAT_FRAME)
    assert ranking.weights.to_dict() == expected.weights.to_dict()
    assert ranking.scores.to_dict() == expected.scores.to_dict()
    assert ranking.table.index.tolist() == expected.table.index.tolist()
    assert ranking.skipped == {}
    assert expected.model.score(FRAME_FACTORIES[kind]()).to_dict() == expected.scores.to_dict()


@pytest.mark.parametrize("kind", ARRAY_FACTORIES)
def test_an_arrays_columns_and_rows_are_numbered(kind):
    ranking = urmc.rank(ARRAY_FACTORIES[kind](), lower_is_better=2)
    assert ranking.scores.tolist() == urmc.rank(FLOAT_FRAME).scores.tolist()
    assert ranking.weights.index.tolist() == [0, 1, 2, 3]
    assert "and low column 2." in ranking.rewards


def test_multi_level_headers_are_joined_and_match_tuples_or_strings():
    table = FLOAT_FRAME.set_axis(pd.MultiIndex.from_product([["go", "feel"], [1, 2]]), axis=1)
    ranking = urmc.rank(table, lower_is_better=[("go", 1), "go / 2"], others="keep")
    assert ranking.directions.to_dict() == {
        "go / 1": -1,
        "go / 2": -1,
        "feel / 1": 0,
        "feel / 2": 0,
    }
    assert urmc.rank(table, lower_is_better=("go", 1), others="keep").directions.tolist() == [
        -1,
        0,
        0,
        0,
    ]


def test_a_year_is_the_same_column_as_a_number_or_as_text():
    ranking = urmc.rank(
        FLOAT_FRAME.set_axis([2020, 2021, "2022", 2023], axis=1), attributes=["2021", 2022]
    )
    assert ranking.weights.index.tolist() == [2021, "2022"]


def test_duplicate_labels_remain_separate_rows():
    table = FLOAT_FRAME.set_axis(list("aabbaa"))
    assert (
        urmc.rank(table).table["score"].tolist() == urmc.rank(FLOAT_FRAME).table["score"].tolist()
    )


@pytest.mark.parametrize("library", ["pandas", "pyarrow", "duckdb"])
def test_duplicate_headers_are_renamed_and_keep_their_values(library):
    names = ["x", "x", "x (2)", "x"]
    table = FLOAT_FRAME.set_axis(names, axis=1)
    if library == "pyarrow":
        table = pa.Table.from_arrays(list(NUMBERS.T), names)
    if library == "duckdb":
        table = duckdb.from_df(FLOAT_FRAME).select('speed x, "range" x, noise "x (2)", safe x')
    ranking = urmc.rank(table)
    np.testing.assert_array_equal(ranking.values, NUMBERS)
    if library != "duckdb":
        assert ranking.weights.index.tolist() == ["x", "x (3)", "x (2)", "x (4)"]


def test_columns_named_score_and_rank_are_renamed_and_keep_their_values():
    table = FLOAT_FRAME.rename(columns={"speed": "score", "range": "rank"})
    ranking = urmc.rank(table, attributes=table.columns)
    result = ranking.table.loc[table.index]
    assert result.columns.tolist() == ["rank", "score", "score (2)", "rank (2)", "noise", "safe"]
    assert result["score"].tolist() == urmc.rank(FLOAT_FRAME).scores.tolist()
    np.testing.assert_array_equal(result.iloc[:, 2:], NUMBERS)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "Cannot rank a NoneType"),
        (FLOAT_FRAME["speed"], "Cannot rank a Series"),
        (pl.Series([1, 2, 3]), "Cannot rank a Series"),
        (np.arange(5), r"two dimensions.* \(5,\)"),
        ([1, 2, 3], "item 1 is 1"),
        ([[1, 2], [3]], "Row 2 has 1 values but row 1 has 2"),
        ({"a": [1, 2, 3], "b": [1, 2]}, "'b' has 2 values but 'a' has 3"),
        ({"a": np.eye(3), "b": [1, 2, 3]}, "not a table of columns"),
    ],
)
def test_non_tabular_data_is_rejected(data, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(data)


def test_a_path_is_read_with_its_options_and_its_notes_are_kept(tmp_path):
    path = tmp_path / "private.csv"
    path.write_text(
        "Secret title\n" + FLOAT_FRAME.to_csv(sep=";", index_label="name", na_rep="withheld")
    )
    ranking = urmc.rank(path, na_values=["withheld"])
    assert ranking.scores.to_dict() == urmc.rank(FLOAT_FRAME).scores.to_dict()
    assert (NoteKind.ROWS_ABOVE_HEADER, [1, 1]) in summarize_notes(ranking)
    assert not {"Secret", "private"} & set(" ".join(ranking.public_notes).replace("'", " ").split())
    frame_ranking = urmc.rank(urmc.read_table(path, na_values=["withheld"]))
    assert_frame_equal(frame_ranking.table, ranking.table)
    assert frame_ranking.notes == ranking.notes


def test_non_numeric_cells_in_a_file_are_allowed_outside_attributes(tmp_path):
    path = tmp_path / "films.csv"
    path.write_text(
        "Rank,film,stars,age,takings\n1,1917,5,15,90\n=2,300,3,None,70\nT2,2012,2,12,50\n"
        "4,Up,4,None,75\n5,1984,1,18,20\n"
    )
    ranking = urmc.rank(path, label="film", ordinal={"age": ["None", 12, 15, 18]})
    assert ranking.values["age"].to_dict() == {"1917": 2, "300": 0, "2012": 1, "Up": 0, "1984": 3}
    assert list(ranking.skipped) == ["Rank"]
    assert len(urmc.rank(path, attributes=["stars", "takings"]).ranks) == 5
