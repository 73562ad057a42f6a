"""Excel and Parquet files."""

import datetime
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.note_helpers import summarize_notes
from urmc_widgets import InputError, rank, read_table
from urmc_widgets.tables.notes import NoteKind
from urmc_widgets.tables.readers import raw_table

ROWS = [["name", "size", "cost"], ["NA", 3, 1.234], ["B", 5, 2.5], ["C", 4, 9.75]]
TABLE = pd.DataFrame(ROWS[1:], columns=ROWS[0])


@pytest.fixture
def write_workbook(tmp_path):
    def write_file(edit_workbook=lambda workbook: None, name="book.xlsx", **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append(row)
        edit_workbook(workbook)
        workbook.save(tmp_path / name)
        return tmp_path / name

    return write_file


def test_titles_units_totals_and_notes_are_excluded_from_a_sheet(write_workbook):
    rows = [
        ["Table 1"],
        [],
        [None, "size", None, "cost"],
        ["name", "(m)", None, "(USD)"],
        [None, 2022, None, 2021],
        *[[name, size, None, cost] for name, size, cost in ROWS[1:]],
        ["Total", 12, None, 13.484],
        [],
        ["Notes"],
    ]
    table = read_table(write_workbook(About=[["Made by us"], ["Year", 2024]], Data=rows, Empty=[]))
    pd.testing.assert_frame_equal(table, TABLE)
    assert summarize_notes(table, ["About", "Data", "Empty"])[0] == (
        NoteKind.SHEETS_WITHOUT_TABLE,
        [1, "About"],
    )


def test_cells_of_every_type_are_converted(write_workbook):
    day = datetime.datetime(2024, 1, 31)
    rows = [
        ["film", day, "text", "open", "seen", "zip"],
        [1917, 1.234, "1,5", True, day, "02134"],
        ["Up", "#DIV/0!", 2.125, False, day, 10001],
        ["Jaws", 3, "..", True, day, 94110],
    ]
    table = read_table(write_workbook(Data=rows))
    assert table["film"].tolist() == ["1917", "Up", "Jaws"]
    np.testing.assert_array_equal(table["2024-01-31"], [1.234, np.nan, 3])
    np.testing.assert_array_equal(table["text"], [1.5, 2.125, np.nan])
    assert table["open"].tolist() == [True, False, True]
    assert table["seen"][0] == "2024-01-31"
    assert table["zip"].tolist() == ["02134", "10001", "94110"]


def test_a_date_in_a_numeric_column_is_reported(write_workbook):
    path = write_workbook(Data=[*ROWS, ["D", 1, datetime.date(2024, 5, 1)]])
    with pytest.raises(InputError, match=r"Row 5 \('D'\), column 'cost' holds '2024-05-01'"):
        read_table(path)


def test_several_tables_require_the_sheet_option(write_workbook):
    path = write_workbook(**{"Old": ROWS[:3], "2024": ROWS})
    with pytest.raises(InputError, match=r"(?s)'Old', '2024'.*sheet='Old'"):
        read_table(path)
    for sheet in ("2024", 2024, 2, "2"):
        pd.testing.assert_frame_equal(read_table(path, sheet=sheet), TABLE)
    with pytest.raises(InputError, match="Did you mean 'Old'"):
        read_table(path, sheet="old")


def test_a_hidden_sheet_is_noted(write_workbook):
    path = write_workbook(
        lambda workbook: setattr(workbook["B"], "sheet_state", "hidden"), A=ROWS, B=ROWS
    )
    assert summarize_notes(read_table(path), ["'A'", "'B'"]) == [
        (NoteKind.HIDDEN_SHEETS, [1, "'B'"])
    ]


def test_uncalculated_formulas_are_noted(write_workbook):
    table = read_table(write_workbook(Data=[*ROWS, ["D", "=B2*2", 1]]))
    assert summarize_notes(table)[0] == (NoteKind.UNCALCULATED_FORMULAS, [1])


def test_the_format_is_detected_from_content_not_extension(write_workbook, tmp_path):
    pd.testing.assert_frame_equal(read_table(write_workbook(name="book.csv", Data=ROWS)), TABLE)
    TABLE.to_csv(tmp_path / "export.xls", sep="\t", index=False)
    pd.testing.assert_frame_equal(read_table(tmp_path / "export.xls"), TABLE)


def test_a_damaged_workbook_is_rejected(write_workbook):
    path = write_workbook(Data=ROWS)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged workbook"):
        read_table(path)


def test_an_oversized_sheet_is_rejected_before_it_is_loaded(write_workbook):
    path = write_workbook(lambda workbook: workbook["Data"].cell(1_048_576, 16_384, "x"), Data=ROWS)
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read_table(path)


def test_a_workbook_that_decompresses_beyond_the_limit_is_rejected(
    write_workbook, tmp_path, monkeypatch
):
    monkeypatch.setattr(raw_table, "MAX_BYTES", 100_000)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(write_workbook(Data=[[1, 1]] * 2_000))
    shared_strings_path = tmp_path / "shared.xlsx"
    pd.DataFrame({"a": ["x" * 30_000] * 9}).to_excel(shared_strings_path, engine="xlsxwriter")
    with pytest.raises(InputError, match="text in its cells"):
        read_table(shared_strings_path)


def test_a_missing_extra_is_named(write_workbook, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ImportError, match="'excel' extra"):
        read_table(write_workbook(Data=ROWS))


def test_parquet_keeps_its_types_and_its_index(tmp_path):
    path = tmp_path / "table.parquet"
    TABLE.set_index("name").to_parquet(path)
    pd.testing.assert_frame_equal(read_table(path), TABLE.set_index("name"))
    pd.testing.assert_series_equal(rank(path).scores, rank(TABLE).scores)
    with pytest.raises(InputError, match="header= does not apply"):
        read_table(path, header=1)


def test_damaged_or_oversized_parquet_is_rejected(tmp_path, monkeypatch):
    path = tmp_path / "table.parquet"
    TABLE.to_parquet(path)
    monkeypatch.setattr(raw_table, "MAX_CELLS", 8)
    with pytest.raises(InputError, match="3 rows by 3 columns"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged or incomplete"):
        read_table(path)


@pytest.mark.parametrize(("row", "column"), [(1_000_001, 95), (2, 16_000)])
def test_a_stray_cell_far_from_the_table_is_never_loaded(write_workbook, row, column):
    rows = ROWS + ROWS[1:] * 10
    table = read_table(
        write_workbook(lambda workbook: workbook["Data"].cell(row, column, 7), Data=rows)
    )
    assert table.shape == (33, 3)
    assert summarize_notes(table) == [(NoteKind.STRAY_CELLS, [1, row])]


def test_a_large_sparse_sheet_is_rejected(write_workbook):
    def scatter_cells(workbook):
        for index in range(1, 90):
            workbook["Data"].cell(index * 10_000, index, 7)

    with pytest.raises(InputError, match="cells spread over"):
        read_table(write_workbook(scatter_cells, Data=ROWS))


def test_merged_labels_are_expanded_but_a_merged_footnote_is_not(write_workbook):
    def merge_cells(workbook):
        workbook["Data"].merge_cells("A2:A3")
        workbook["Data"].merge_cells("A5:C6")

    table = read_table(write_workbook(merge_cells, Data=[*ROWS, ["Source: us"]]))
    assert table["name"].tolist() == ["NA", "NA", "C"]
