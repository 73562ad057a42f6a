import csv
import errno
import json
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.csv
import pytest

import urmc_widgets as urmc
from tests.export_helpers import PRIVATE_STRINGS, write_private_file
from urmc_widgets.publish import export_table, workbook
from urmc_widgets.publish.file_export import save_ranking

READERS = {
    "csv": lambda path: pyarrow.csv.read_csv(path).to_pandas(),
    "parquet": pd.read_parquet,
    "json": lambda path: pd.DataFrame(json.loads(path.read_bytes())["ranking"]),
    "xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
}


@pytest.mark.parametrize("suffix", READERS)
def test_values_round_trip_exactly_and_in_order_across_slices(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(export_table, "_CELLS_PER_SLICE", 70)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(203, 3)) * [1e-7, 1, 1e9], columns=list("abc"))
    table.iloc[::9, 1] = table.iloc[::45, 2] = np.nan
    ranking = urmc.rank(table.set_axis(pd.Index(map("o{}".format, range(203)), name="name")))
    save_ranking(ranking, tmp_path / f"out.{suffix}")
    pd.testing.assert_frame_equal(
        READERS[suffix](tmp_path / f"out.{suffix}").set_index("name").astype(float),
        ranking.table.astype(float),
        check_exact=True,
    )


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (pd.interval_range(0, 3), ["(0, 1]", "(1, 2]", "(2, 3]"]),
        (pd.Index([7, "=x", None]), ["7", "'=x", ""]),
        (pd.CategoricalIndex(["-1.5", "\u00a0=x", 'a,"b"\nc']), ["-1.5", "'\u00a0=x", 'a,"b"\nc']),
        (pd.period_range("2020", periods=3, freq="Y"), ["2020", "2021", "2022"]),
    ],
)
def test_any_label_is_written_as_its_text(tmp_path, labels, texts):
    table = pd.DataFrame({"a": np.float16([3, 2, 1]), "b": [True, True, False]}, labels)
    save_ranking(urmc.rank(table), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["label", *texts]


def test_excluded_columns_are_named_only_under_skipped(tmp_path):
    ranking = urmc.rank(write_private_file(tmp_path))
    for suffix in ("json", "xlsx"):
        save_ranking(ranking, tmp_path / f"out.{suffix}")
    document = json.loads((tmp_path / "out.json").read_bytes())
    assert "Patient id" in document.pop("skipped")
    cells = [row for sheet in openpyxl.load_workbook(tmp_path / "out.xlsx") for row in sheet.values]
    assert [
        private_string
        for private_string in PRIVATE_STRINGS
        if private_string in f"{document} {cells}"
    ] == []


def test_json_and_tsv_round_trip_special_characters_and_missing_values(tmp_path):
    labels = pd.Index(['a "b", \\ c', "Zoë\t\n", None, "],["], name='the "name"')
    table = pd.DataFrame({"a": [4.5, 3, None, 1], "null": [1e-7, 2, 3, 1e22], "c": [1, 2, 4, 3]})
    ranking = urmc.rank(table.set_axis(labels), outliers="keep")
    for suffix in ("json", "tsv"):
        save_ranking(ranking, tmp_path / f"out.{suffix}")
    tsv_frame = pd.read_csv(tmp_path / "out.tsv", sep="\t")
    for frame in (READERS["json"](tmp_path / "out.json"), tsv_frame):
        assert frame[labels.name].fillna("").tolist() == ranking.table.index.fillna("").tolist()
        np.testing.assert_allclose(frame.iloc[:, 1:].astype(float), ranking.table.astype(float))


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("dtype", ["float32", "longdouble", "Int64", "int64[pyarrow]"])
def test_numeric_dtypes_and_pattern_like_names_round_trip(tmp_path, suffix, dtype):
    table = pd.DataFrame({"^a.*$": [4, 3, None, 1], "*": [9, 5, 3, 2], "ab": [8, 6, 3, 1]})
    save_ranking(urmc.rank(table.astype(dtype)), tmp_path / f"out.{suffix}")
    actual = READERS[suffix](tmp_path / f"out.{suffix}").iloc[:, 3:]
    pd.testing.assert_frame_equal(actual.astype(float), table.astype(float))


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_an_interrupt_between_slices_keeps_the_old_file(tmp_path, monkeypatch, suffix):
    def interrupt(fraction):
        assert fraction < 1
        raise KeyboardInterrupt

    monkeypatch.setattr(export_table, "_CELLS_PER_SLICE", 1)
    path = tmp_path / f"out.{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save_ranking(urmc.rank({"a": [1, 2, 4], "b": [2, 5, 6]}), path, interrupt)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_ranking_displaying_and_writing_parquet_do_not_import_polars(tmp_path):
    script = """
import sys
from pathlib import Path
import pandas as pd
import urmc_widgets as urmc
from urmc_widgets.publish.file_export import save_ranking
ranking = urmc.rank(pd.DataFrame({"a": [1, 2, 4], "b": [2, 5, 6]}))
urmc.explore(ranking)._repr_mimebundle_()
save_ranking(ranking, Path(sys.argv[1]))
print("polars" in sys.modules)
"""
    command = [sys.executable, "-c", script, tmp_path / "out.parquet"]
    assert subprocess.check_output(command, text=True) == "False\n"


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_an_empty_column_name_is_preserved(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    save_ranking(urmc.rank({"a": [1, 2, 4], "": [2, 5, 6]}, attributes=["a", ""]), path)
    assert list(READERS[suffix](path)) == ["label", "rank", "score", "a", ""]


def test_a_note_longer_than_a_cell_continues_in_the_next_rows(tmp_path):
    names = [f"{'a long-winded survey question ' * 20}{index}" for index in range(60)]
    values = np.random.default_rng(0).normal(size=(30, 60))
    ranking = urmc.rank(pd.DataFrame(values, columns=names), attributes=names, others="keep")
    assert len(ranking.rewards) > 32_767
    save_ranking(ranking, tmp_path / "out.xlsx")
    notes = pd.read_excel(tmp_path / "out.xlsx", "Notes", engine="openpyxl")["note"]
    assert notes.str.len().max() <= 32_767
    assert " ".join(notes).startswith(ranking.rewards)


@pytest.mark.parametrize(
    ("suffix", "labels", "expected"),
    [
        ("xlsx", pd.Index([10**15 - 1, 7, -5]), [10**15 - 1, 7, -5]),
        ("xlsx", pd.Index([10**15 + 1, 7, -5]), ["1000000000000001", "7", "-5"]),
        ("xlsx", pd.Index([1e15 + 1, 7, None]), ["1000000000000001", "7", None]),
        ("xlsx", pd.Index([7, None, -(2**53) - 1], "Int64"), ["7", None, "-9007199254740993"]),
        ("xlsx", pd.CategoricalIndex([2**53 + 1, 7, None]), ["9007199254740993", "7", None]),
        ("xlsx", pd.Index([np.inf, 1.5, -np.inf]), ["inf", "1.5", "-inf"]),
        ("json", pd.Index([10**15 + 1, 7, -5]), [10**15 + 1, 7, -5]),
        ("json", pd.Index([2**64 - 1, 7, 5]), ["18446744073709551615", "7", "5"]),
        ("json", pd.Index([1.5, -np.inf, None]), ["1.5", "-inf", None]),
        ("json", pd.MultiIndex.from_arrays([[1, 1, 2], [0, np.inf, 0]]), ["0", "inf", "0"]),
    ],
)
def test_labels_that_a_format_cannot_hold_as_numbers_are_text(tmp_path, suffix, labels, expected):
    path = tmp_path / f"out.{suffix}"
    save_ranking(urmc.rank(pd.DataFrame({"a": [4, 2, 1], "b": [6, 5, 2]}, labels)), path)
    if suffix == "json":
        rows = [list(row.values()) for row in json.loads(path.read_bytes())["ranking"]]
    else:
        _, *rows = openpyxl.load_workbook(path).active.values
    assert [row[labels.nlevels - 1] for row in rows] == expected


@pytest.mark.parametrize("suffix", READERS)
def test_big_endian_columns_and_labels_are_written_like_native_ones(tmp_path, suffix):
    records = np.array(
        [(5, 1.5, 2), (9, 2, 5), (7, 4, 6)], [("id", ">i8"), ("a", ">f4"), ("b", ">u2")]
    )
    frame = pd.DataFrame({"a": records["a"], "b": records["b"]}, pd.Index(records["id"], name="id"))
    for ranking in (urmc.rank(frame), urmc.rank(records, label="id")):
        save_ranking(ranking, tmp_path / f"out.{suffix}")
        actual = READERS[suffix](tmp_path / f"out.{suffix}")
        assert actual[["id", "a", "b"]].to_numpy().tolist() == [[7, 4, 6], [9, 2, 5], [5, 1.5, 2]]
        assert ranking.table.index.tolist() == [7, 9, 5]
    assert frame.dtypes.tolist() == [">f4", ">u2"]


@pytest.mark.skipif(os.name != "posix", reason="needs a file size limit")
def test_a_failure_to_write_raises_os_error_and_keeps_the_old_file(tmp_path):
    script = """
import resource, sys
from pathlib import Path
import numpy as np
import urmc_widgets as urmc
from urmc_widgets.publish import file_export, workbook
ranking = urmc.rank(np.random.default_rng(0).normal(size=(500, 3)), others="keep")
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
def save(path):
    try:
        file_export.save_ranking(ranking, path, progress=False)
    except OSError as error:
        print(error.errno, Path(error.filename).name, "temporary directory" in error.strerror)
for path in sys.argv[1:]:
    save(Path(path))
workbook._MAX_IN_MEMORY_CELLS = 0
save(Path(path))
"""
    paths = [tmp_path / f"out.{suffix}" for suffix in READERS]
    for path in paths:
        path.write_text("old")
    output = subprocess.check_output(
        [sys.executable, "-B", "-c", script, *paths], text=True, stderr=subprocess.PIPE
    )
    assert output.splitlines() == [
        *(f"{errno.EFBIG} {path.name} False" for path in paths),
        f"{errno.EFBIG} out.xlsx True",
    ]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"] * len(paths)


def test_a_streamed_workbook_has_the_same_cells(tmp_path, monkeypatch):
    ranking = urmc.rank(pd.DataFrame({"a": [4, 2.5, None, 1], "b": [6, 5, 2, 1]}, [*"=xyz"]))
    save_ranking(ranking, tmp_path / "in_memory.xlsx")
    monkeypatch.setattr(workbook, "_MAX_IN_MEMORY_CELLS", 0)
    save_ranking(ranking, tmp_path / "streamed.xlsx")
    first, second = (
        [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
        for path in tmp_path.iterdir()
    )
    assert first == second
