"""Which columns become labels, attributes, or neither."""

import datetime

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import urmc_widgets as urmc

BASE = {"a": [1.0, 2.0, 4.0, 3.0], "b": [2.0, 3.0, 9.0, 4.0]}
SIZES, LEVELS = ["M", "S", None, "L"], ["S", "M", "L"]
NAMES = ["Finland", "France", "Italy", "Spain"]


def create_categorical_frame():
    return pd.DataFrame(BASE | {"size": pd.Categorical(SIZES, LEVELS, ordered=True)})


@pytest.mark.parametrize(
    "create_table",
    [
        create_categorical_frame,
        lambda: pa.Table.from_pandas(create_categorical_frame()),
        lambda: pa.Table.from_pandas(create_categorical_frame()).to_pandas(
            types_mapper=pd.ArrowDtype
        ),
        lambda: pl.DataFrame(BASE | {"size": pl.Series(SIZES, dtype=pl.Enum(LEVELS))}),
    ],
)
def test_ordered_categories_are_converted_to_their_codes(create_table):
    np.testing.assert_array_equal(urmc.rank(create_table()).values["size"], [1, 0, np.nan, 2])


def test_a_duckdb_enum_has_no_order_until_one_is_given():
    table = duckdb.from_df(create_categorical_frame())
    assert "size" not in urmc.rank(table).weights
    assert urmc.rank(table, ordinal={"size": LEVELS}).values["size"].tolist()[:2] == [1, 0]


def test_ordinal_orders_text_and_the_table_still_shows_the_text():
    ranking = urmc.rank(BASE | {"size": ["M", " S", "n/a", "L"]}, ordinal={"size": LEVELS})
    np.testing.assert_array_equal(ranking.values["size"], [1, 0, np.nan, 2])
    assert ranking.table.loc[3, "size"] == "L"
    assert ranking.options.ordinal == {"size": ("S", "M", "L")}


def test_ordinal_overrides_categorical_order_and_header_rules():
    table = create_categorical_frame().assign(rank=[3, 1, 2, 2])
    values = urmc.rank(table, ordinal={"size": LEVELS[::-1], "rank": ["3", "2", "1"]}).values
    np.testing.assert_array_equal(values[["size", "rank"]].T, [[1, 2, np.nan, 0], [0, 2, 1, 1]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ordinal": {"size": ["S", "M", "l"]}}, "'size' has 'L' in row 'Spain'.* mean 'l'"),
        ({"ordinal": {"sise": LEVELS}}, "ordinal= names 'sise'.* Did you mean 'size'"),
        ({"ordinal": {"size": "SML"}}, "a list of the levels of 'size'"),
        ({"ordinal": {"size": set(LEVELS)}}, "a list of the levels of 'size'"),
        ({"ordinal": {"size": ["S", "M", "S"]}}, "each listed once"),
        ({"ordinal": ["size"]}, "lowest to highest"),
        ({"attributes": ["a", "size"]}, r"'size' cannot be an attribute \(text\).* ordinal="),
        ({"higher_is_better": "size"}, r"names 'size'.* ordinal="),
        ({"higher_is_better": "name"}, "names 'name', which labels the rows"),
    ],
)
def test_the_error_names_a_column_that_is_invalid_for_an_option(options, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(BASE | {"name": NAMES, "size": SIZES, "Rank": [4, 3, 1, 2]}, **options)


def test_a_column_with_a_stated_direction_is_an_attribute_whatever_its_header():
    ranking = urmc.rank(BASE | {"Rank": [4, 3, 1, 2]}, lower_is_better="Rank")
    assert ranking.weights.index.tolist() == ["a", "b", "Rank"]


def test_other_columns_are_excluded_with_their_reasons():
    days = pd.date_range("2020-01-01", periods=4)
    others = {
        "region": ["N", "W", "S", "S"],
        "when": days,
        "zoned": days.tz_localize("UTC"),
        "day": [datetime.date(2020, 1, day) for day in (1, 2, 3, 4)],
        "tags": [[1], [2], [], [3, 4]],
        "phase": [1j, 2j, 3, 4],
        "same": 0.1,
        "lone": [None, 5, None, None],
        "empty": None,
        "dots": "..",
    }
    table = pd.DataFrame(BASE | others, NAMES)
    assert urmc.rank(table).skipped == {
        "region": "text",
        **dict.fromkeys(["when", "zoned", "day"], "dates or times"),
        **dict.fromkeys(["tags", "phase"], "not numbers"),
        "same": "the same value in every row",
        "lone": "only one value",
        **dict.fromkeys(["empty", "dots"], "no values"),
    }
    assert urmc.rank(table, label="when").scores.index.tolist() == days.tolist()


def test_polars_columns_of_other_types_are_excluded():
    others = {"day": [datetime.date(2020, 1, 1)] * 4, "tags": [[1, 2]] * 4, "pair": [{"x": 1}] * 4}
    ranking = urmc.rank(pl.DataFrame(BASE | others | {"raw": [b"1"] * 4, "void": [None] * 4}))
    assert list(ranking.skipped) == ["day", "tags", "pair", "raw", "void"]


def test_durations_are_converted_to_seconds():
    laps = pd.to_timedelta(["1min", "90s", None, "2s"])
    np.testing.assert_array_equal(
        urmc.rank(BASE | {"lap": laps}).values["lap"], [60, 90, np.nan, 2]
    )


@pytest.mark.parametrize(
    "name",
    [
        *("id", "ID", "user_id", "userId", "CustomerID", "ISO code", "Rank", "rank2019"),
        *("World ranking", " index", "#", "", "Unnamed: 0"),
    ],
)
def test_identifiers_and_ranks_are_excluded_by_name_unless_requested(name):
    table = {name: [4, 3, 1, 2]} | BASE
    assert list(urmc.rank(table).skipped) == [name]
    assert urmc.rank(table, attributes=[name, "a"]).weights.index.tolist() == [name, "a"]


@pytest.mark.parametrize(
    "name", ["Humidity", "paid", "Price index", "years", "Year built", "# of wins", "Franks", "%"]
)
def test_counters_with_other_headers_are_attributes(name):
    assert urmc.rank({name: [1, 2, 3, 4]} | BASE).skipped == {}


@pytest.mark.parametrize("invalid_cell", ["about 3", datetime.date(2020, 3, 1), [3]])
def test_the_error_names_a_non_numeric_cell_in_a_numeric_column(invalid_cell):
    with pytest.raises(urmc.InputError, match="Italy") as error:
        urmc.rank({"c": [1, 2, invalid_cell, 4], "name": NAMES} | BASE)
    assert "'c'" in str(error.value)


def test_options_for_cells_apply_to_a_frame():
    table = BASE | {"c": ["1,500", "2,250", "secret", "4,000"], "zip": [10001, 60601, 7, 8]}
    ranking = urmc.rank(table, decimal=",", na_values="secret", text="zip")
    np.testing.assert_array_equal(ranking.values["c"], [1.5, 2.25, np.nan, 4])
    assert ranking.scores.index.tolist() == table["zip"]


def test_na_values_also_applies_to_numeric_columns():
    ranking = urmc.rank(BASE | {"c": [1, -999, 5, 4]}, na_values=[-999])
    np.testing.assert_array_equal(ranking.values["c"], [1, np.nan, 5, 4])


def test_a_few_numbers_in_a_long_constant_text_column_are_detected():
    cells = ["withheld"] * 9000
    cells[1:4] = "1", "2", "3"
    table = {"a": np.arange(9000), "b": np.arange(9000) % 7, "c": cells}
    with pytest.raises(urmc.InputError, match="withheld"):
        urmc.rank(table)


@pytest.mark.parametrize(
    ("text_columns", "label"),
    [
        ({"region": ["N", "W", "S", "S"], "name": NAMES}, "name"),
        ({"name": NAMES, "capital": ["Helsinki", "Paris", "Rome", "Madrid"]}, "name"),
        ({"iso": ["FIN", "FRA", "ITA", "ESP"], "name": NAMES}, "name"),
        ({"ref": ["a-101", "a-102", "b-103", "c-104"], "name": NAMES}, "name"),
        ({"slug id": ["fin", "fra", "ita", "esp"], "name": NAMES}, "name"),
        ({"iso": ["FIN", "FRA", "ITA", "ESP"], "region": ["N", "W", "S", "S"]}, "iso"),
        ({"share": ["1%", "2%", "5%", "3%"], "name": NAMES}, "name"),
        ({"source": ["survey"] * 4}, None),
    ],
)
def test_the_label_is_the_leftmost_distinct_text_column_preferring_names_to_codes(
    text_columns, label
):
    assert urmc.rank(BASE | text_columns).scores.index.name == label


def test_an_index_labels_the_rows_unless_it_is_unnamed_integers():
    table = pd.DataFrame(BASE | {"name": NAMES})
    assert urmc.rank(table.set_axis([7, 3, 9, 1])).scores.index.tolist() == NAMES
    assert urmc.rank(table.set_axis(list("wxyz"))).scores.index.tolist() == list("wxyz")
    assert urmc.rank(table.rename_axis("seat")).skipped == {"name": "text"}


def test_labels_can_have_several_levels():
    table = pd.DataFrame(BASE | {"name": NAMES, "season": [1, 1, 2, 2]})
    indexed = table.set_index(["name", "season"])
    for ranking in (urmc.rank(indexed), urmc.rank(table, label=["name", "season"])):
        assert ranking.table.index[0] == ("Italy", 2)
        assert "Italy / 2" in repr(ranking)
    assert urmc.rank(indexed, label="name").scores.index.tolist() == NAMES


def test_the_decimal_mark_is_inferred_from_another_column():
    data = {"name": list("pqr"), "pay": ["1.500", "2.250", "3.100"], "rate": ["1,5", "2,5", "7"]}
    ranking = urmc.rank(data)
    assert ranking.values["pay"].tolist() == [1500, 2250, 3100]
    assert ranking.model.score({"pay": "1.500", "rate": "1,5"}).item() == ranking.scores["p"]


def test_a_serial_number_is_excluded_and_a_quantity_is_not_the_label():
    ranking = urmc.rank(
        {
            "No.": [1, 2, 3],
            "ticker": ["AAPL", "KO", "F"],
            "worth": ["3 or so", "270 at most", "40 B"],
            "NO": [5, 1, 3],
            "b": [2, 9, 4],
        }
    )
    assert ranking.weights.index.tolist() == ["NO", "b"]
    assert ranking.scores.index.tolist() == ["AAPL", "KO", "F"]
    assert list(ranking.skipped) == ["No.", "worth"]
