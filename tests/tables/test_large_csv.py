"""Vectorized number conversion gives the same table as classifying each cell in Python."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from urmc_widgets import InputError, read_table
from urmc_widgets.tables.parsing import arrow_columns
from urmc_widgets.tables.readers import csv_parser, raw_table

ROW_COUNT = 9_000
BODY = "".join(
    f"item {index};{10_000 + index};{index % 7 + 1}.125;{index % 5}\n" for index in range(ROW_COUNT)
)


def read_table_or_error(path, monkeypatch, min_rows):
    monkeypatch.setattr(arrow_columns, "MIN_VECTORIZED_ROWS", min_rows)
    try:
        return read_table(path)
    except InputError as error:
        return str(error)


def read_on_both_paths(path, monkeypatch):
    vectorized, per_cell = (
        read_table_or_error(path, monkeypatch, min_rows) for min_rows in (0, 10**9)
    )
    if isinstance(vectorized, str) or isinstance(per_cell, str):
        assert str(vectorized) == str(per_cell)
    else:
        pd.testing.assert_frame_equal(vectorized, per_cell, check_exact=True)
        assert vectorized.attrs == per_cell.attrs
    return vectorized


@pytest.fixture
def read_with_last_rows(tmp_path, monkeypatch):
    def read_file(last_rows, encoding="utf-8"):
        path = tmp_path / "large.csv"
        path.write_bytes(f"name;zip;size;n\n{BODY}{last_rows}\n".encode(encoding))
        return read_on_both_paths(path, monkeypatch)

    return read_file


def test_the_last_row_can_determine_the_decimal_mark(read_with_last_rows):
    assert read_with_last_rows("z;10001;2.5;1")["size"][0] == 1.125
    assert read_with_last_rows("z;10001;2;1,5")["size"][0] == 1125
    assert "decimal=" in read_with_last_rows("z;10001;2;1")


def test_the_last_row_can_show_that_numbers_are_codes(read_with_last_rows):
    for code in ("02134", " 02134", '"02134"'):
        assert read_with_last_rows(f"z;{code};2.5;1")["zip"].iloc[[0, -1]].tolist() == [
            "10000",
            "02134",
        ]


def test_the_last_row_can_hold_stray_text_or_too_few_fields(read_with_last_rows):
    assert f"Row {ROW_COUNT + 2} ('z'), column 'n' holds 'few'" in read_with_last_rows(
        "z;10001;2.5;few"
    )
    assert f"Row {ROW_COUNT + 2} ('z') has 3 fields" in read_with_last_rows("z;10001;2.5")


def test_the_last_rows_can_be_a_total_and_a_footnote(read_with_last_rows):
    table = read_with_last_rows(f"z;10001;2.5;1\nTotal;;;{2 * ROW_COUNT + 1}\n\nSource: us")
    assert table["name"].iloc[-1] == "z"
    assert len(table.attrs["urmc_notes"]) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_last_row_can_hold_the_only_accent(read_with_last_rows, encoding):
    assert (
        read_with_last_rows("Côte d'Ivoire;10001;2.5;1", encoding)["name"].iloc[-1]
        == "Côte d'Ivoire"
    )


@pytest.mark.parametrize("label", [" z", "z ", "z\u00a0"])
def test_the_last_row_can_hold_the_only_padded_label(read_with_last_rows, label):
    assert read_with_last_rows(f"{label};10001;2.5;1")["name"].iloc[-1] == "z"


def test_a_low_cardinality_text_column_keeps_na_as_text(tmp_path, monkeypatch):
    path = tmp_path / "large.csv"
    path.write_text("at,region,n\n" + "01/02 09:00, NA ,1\n01/02 09:00,EU,2\n,,3\n" * 500)
    regions = read_on_both_paths(path, monkeypatch)["region"]
    assert regions.value_counts().to_dict() == {"NA": 500, "EU": 500}


def test_a_file_is_read_with_threads_and_several_chunks(tmp_path):
    path, repeats = tmp_path / "larger.csv", 40
    content = f"name;zip;size;n\n{BODY * repeats}007;10001;2.5;−5\n"
    path.write_text(content.replace(";", ","), "utf-8")
    table = read_table(path)
    assert len(table) == ROW_COUNT * repeats + 1
    assert table.iloc[-1].tolist() == ["007", 10001, 2.5, -5]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
@pytest.mark.parametrize("row_count", [20, 2_000])
def test_floats_are_parsed_exactly_at_any_size(tmp_path, row_count, separator, mark):
    generator = np.random.default_rng(0)
    exponents = generator.integers(-30, 30, (row_count, 2))
    expected = pd.DataFrame(generator.normal(size=(row_count, 2)) * 10.0**exponents)
    path = tmp_path / "floats.csv"
    expected.to_csv(path, sep=separator, decimal=mark, index=False, header=["a", "b"])
    np.testing.assert_array_equal(read_table(path), expected)


def test_a_footnote_may_have_more_fields_than_the_table(read_with_last_rows):
    table = read_with_last_rows("z;10001;2.5;1\n\nSource: a; b; c; d; e; 2020; g")
    assert table.shape == (ROW_COUNT + 1, 4)
    assert table.iloc[-1].tolist() == ["z", 10001, 2.5, 1]


def test_many_ragged_rows_keep_their_order(read_csv):
    rows = [f"item {index},{index},{index % 7}" + "," * (index % 3) for index in range(600)]
    assert read_csv("\n".join(["name,a,b", *rows]))["a"].tolist() == list(range(600))


def test_row_numbers_count_a_multiline_row_once_and_count_blank_lines(read_csv):
    with pytest.raises(InputError, match=r"Row 6 \('D'\) has 2 fields"):
        read_csv('name,a,b\n"A\nand\nmore",1,2\n\nB,3,4\nC,5,6\nD,7\nE,8,9\n')


def test_a_record_may_span_several_parser_blocks(read_csv, monkeypatch):
    monkeypatch.setattr(csv_parser, "_BLOCK_BYTES", 64)
    assert read_csv(f"name,a\n{'x' * 500},1\ny,2\n")["name"].tolist() == ["x" * 500, "y"]
    with pytest.raises(InputError, match="Row 3 opens a quote before 'y,2'"):
        read_csv('name,a\nx,1\n"y,2\n' + "z,3\n" * 500)


@pytest.mark.parametrize("label", ["x", '"x"', '"x\ny"'])
def test_threaded_parsing_keeps_every_row_and_its_number(read_csv, monkeypatch, label):
    monkeypatch.setattr(csv_parser, "_BLOCK_BYTES", 64)
    content = "name,a,b\n" + "".join(f"{label},{index},1\n" for index in range(300))
    assert read_csv(content)["a"].tolist() == list(range(300))
    with pytest.raises(InputError, match="Row 302 has 2 fields"):
        read_csv(f"{content}y,1\nz,1,2\n")
    with pytest.raises(InputError, match="Row 302 opens a quote before '2'"):
        read_csv(f'{content}y,1,"2\n')


def test_spaces_are_removed_before_a_quote_but_not_inside_one(read_csv):
    assert read_csv('a,name\n1, "x, ""y"", z"\n2,w\n')["name"].tolist() == ['x, "y", z', "w"]
    table = read_csv('name   a\n "x  y"  1\nz 2\n', separator=" ")
    assert table.to_dict("list") == {"name": ["x  y", "z"], "a": [1, 2]}


COLUMN_PATTERNS = [
    ["1", "25"],
    ["1.5", "2"],
    ["1,5", "2"],
    ["4.584"],
    ["4,584"],
    ["a", "b"],
    ["true"],
    [""],
]
EDGE_CASE_CELLS = [
    *["", " ", "NA", "..", "n.a.", "nan", "007", "0", "-05", "1.5", "1,5", "4.584", "4,584", "1e3"],
    *["inf", "+3", " 4 ", "5.", ".5", "5%", "−2", "1 000", "x", "True", "Total"],
    *['5"', "a\nb", "1e", "0x1F", "1d2", "-", "1e999", "9007199254740993", "99999999999999999999"],
]


@st.composite
def generate_csv(draw):
    separator = draw(st.sampled_from(",;\t"))
    columns = draw(st.lists(st.sampled_from(COLUMN_PATTERNS), min_size=2, max_size=4))
    rows = [[cells[index % len(cells)] for cells in columns] for index in range(6)]
    for _ in range(draw(st.integers(0, 3))):
        row = [cells[0] for cells in columns] + ["7"]
        row[draw(st.integers(0, len(columns) - 1))] = draw(st.sampled_from(EDGE_CASE_CELLS))
        rows.append(row[: len(columns) + draw(st.sampled_from([0] * 12 + [-1, -2, 1]))])
    lines = [[f"c{index}" for index in range(len(columns))], *rows]
    quoted = [
        [f'"{cell}"' if separator in cell or "\n" in cell else cell for cell in line]
        for line in lines
    ]
    return draw(st.sampled_from(["\n", "\r\n"])).join(map(separator.join, quoted))


@settings(
    derandomize=True,
    max_examples=100,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(content=generate_csv())
def test_edge_cases_after_the_sample_parse_identically_on_both_paths(
    content, tmp_path, monkeypatch
):
    monkeypatch.setattr(raw_table, "MAX_TOP_ROWS", 5)
    monkeypatch.setattr(arrow_columns, "SAMPLE_ROWS", 4)
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode())
    read_on_both_paths(path, monkeypatch)
