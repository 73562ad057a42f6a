from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from urmc_widgets import InputError
from urmc_widgets.tables.parsing.numeric_column import normalize_na_values, parse_text_column

NAN = np.nan


def parse_cells(*cells, dtype=object, decimal=None, na_values=()):
    labels = [f"r{index}" for index in range(len(cells))]
    options = {"decimal": decimal, "na_values": normalize_na_values(na_values), "units": None}
    parsed = parse_text_column(pd.Series(cells, name="x", dtype=dtype), labels, options)
    return parsed.values if parsed else None


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (" 12 ", 12),
        ("+.5", 0.5),
        ("5.", 5),
        ("1.5e-3", 0.0015),
        ("1,5E+03", 1500),
        ("1.234E+03", 1234),
        ("0,390", 0.39),
        ("1234,567", 1234.567),
        ("1,234,567", 1234567),
        ("1.234.567,5", 1234567.5),
        ("1\u202f234\u00a0567,25", 1234567.25),
        ("1’234.5", 1234.5),
        ("12,34,567.5", 1234567.5),
        ("86%", 86),
        ("0.39 %", 0.39),
        ("%12,5", 12.5),
        ("$1,200.50", 1200.5),
        ("$4,584", 4584),
        ("-£3.5", -3.5),
        ("R$ -3,5", -3.5),
        ("12,50 €", 12.5),
        ("CHF 1'200", 1200),
        ("−4.5", -4.5),
        ("–4", -4),
        ("(4.5)", -4.5),
        ("($4.50)", -4.5),
        ("4.5-", -4.5),
        (" $-   ", 0),
        ("１２．５", 12.5),
        ("١٢٫٥", 12.5),
        ("\u200e-7", -7),
        ("-Infinity", -np.inf),
    ],
)
def test_a_number_is_read_in_any_notation(cell, expected):
    assert parse_cells(cell, "0").tolist() == [expected, 0]


@pytest.mark.parametrize(
    "cell",
    [
        *["12²", "1,23,4", "1.2.3", "12 34", "1-2", "--5", "(5", "D +1.4", "R +0.0", "<5", "5a"],
        *["2024-01-31", "31.01.2024", "1/2", "1_000", "$5%", "#1"],
    ],
)
def test_a_malformed_number_raises_an_error_with_its_row_and_column(cell):
    with pytest.raises(InputError, match=r"Row 'r2', column 'x' holds .*\n.* na_values=") as error:
        parse_cells("1", "2", cell)
    assert repr(cell) in str(error.value)


@pytest.mark.parametrize(
    "marker",
    [
        *["", " ", "..", "…", "-", "—", ":", "n/a", "N.A.", "NA", "NaN", "null", "Not Available"],
        *["#N/A", "#DIV/0!", "#NAME?", "#WERT!", "#NV", "####", "Err:502", None, NAN, pd.NA],
    ],
)
def test_missing_value_markers_parse_as_nan(marker):
    np.testing.assert_array_equal(parse_cells("1", marker, "2.5"), [1, NAN, 2.5])


def test_na_values_accepts_strings_and_numbers():
    values = parse_cells("1", "withheld", "-999.0", "2", na_values=["withheld", -999])
    np.testing.assert_array_equal(values, [1, NAN, NAN, 2])
    np.testing.assert_array_equal(parse_cells("1", "no", na_values="no"), [1, NAN])


def test_numbers_and_text_may_be_mixed():
    assert parse_cells(1.234, "2,5", Decimal("3.5"), np.int8(4)).tolist() == [1.234, 2.5, 3.5, 4]


@pytest.mark.parametrize("invalid_cell", [date(2024, 1, 31), True, "a\0b"])
def test_non_numeric_objects_among_numbers_are_rejected(invalid_cell):
    with pytest.raises(InputError, match="Row 'r1'"):
        parse_cells("1", invalid_cell, "3")


@pytest.mark.parametrize(
    ("other_cell", "expected"), [("1.5", 4584), ("1,5", 4.584), ("1,234,567", 4584), ("912", 4584)]
)
def test_an_ambiguous_comma_is_resolved_from_its_column(other_cell, expected):
    assert parse_cells("4,584", other_cell)[0] == expected


def test_an_unresolved_comma_requires_the_decimal_option():
    with pytest.raises(InputError, match=r"(?s)'r0'.* 4584: decimal='\.'.* 4\.584: decimal=','"):
        parse_cells("4,584", "3,125", "2")
    assert parse_cells("4,584", decimal=",").tolist() == [4.584]
    assert parse_cells("4,584", decimal=".").tolist() == [4584]


def test_two_decimal_marks_in_a_column_are_rejected():
    with pytest.raises(InputError, match="Row 'r2', column 'x' holds '3,5'"):
        parse_cells("1.5", "2.5", "3,5")


@pytest.mark.parametrize("cells", [("$1", "$2", "€3"), ("86%", "12%", "0.5"), ("1%", "2%", 0.5)])
def test_two_units_in_a_column_are_rejected(cells):
    with pytest.raises(InputError, match=r"Row 'r2'.*one unit"):
        parse_cells(*cells)


@pytest.mark.parametrize(
    "cells",
    [("NA", "None", "null"), ("Jaws", "1917", "Up"), ("02134", "10001"), ("01", "02", "3"), ("",)],
)
def test_names_and_codes_are_text(cells):
    assert parse_cells(*cells) is None


def test_a_few_distinct_invalid_cells_do_not_make_a_numeric_column_text():
    assert parse_cells("12", "05", "7").tolist() == [12, 5, 7]
    for cells in (["4", "four", ""], ["1.2*", "<5", "3 e", "9"], ["withheld"] * 2000 + ["1", "2"]):
        with pytest.raises(InputError, match="among numbers"):
            parse_cells(*cells, dtype="string")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.integers(-(10**13), 10**13), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]),
)
def test_formatted_numbers_round_trip_exactly(cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert parse_cells(*cells).tolist() == [amount / 100 for amount in cents]
