import csv
from codecs import BOM_UTF8

import polars as pl
import pytest

from urmc_widgets.text.csv_writer import encode_header, write_csv


def round_trip(table, directory):
    write_csv(table, directory / "out.csv")
    with (directory / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-x", "@x", "＝1", " \n=1", "\u3000=1", "\x1c=1", "\tx", "\rx", "-1\n"]
)
def test_formulas_are_escaped_in_cells_and_headers(tmp_path, text):
    assert round_trip(pl.DataFrame({text: [text]}), tmp_path) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["-1.5", "+2", "a=1", 'a,"b"\nc', "", "*", "^a.*$"])
def test_other_text_is_unchanged_in_cells_and_headers(tmp_path, text):
    table = pl.DataFrame({text: [text], "ab": [-1]})
    assert round_trip(table, tmp_path) == [[text, "ab"], [text, "-1"]]


def test_headers_may_be_equal_after_escaping(tmp_path):
    assert round_trip(pl.DataFrame({"=a": [1], "'=a": [2]}), tmp_path)[0] == ["'=a", "'=a"]


@pytest.mark.parametrize(
    ("name", "cell", "expected"), [("a", "b", False), ("é", "b", True), ("a", "é", True)]
)
def test_only_non_ascii_text_gets_a_byte_order_mark(name, cell, expected):
    assert encode_header(pl.DataFrame({name: [None, cell]})).startswith(BOM_UTF8) is expected
