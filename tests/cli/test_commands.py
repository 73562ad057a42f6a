import csv
import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.note_helpers import extract_values, get_note
from urmc_widgets.cli import main
from urmc_widgets.cli.arguments import parse_arguments
from urmc_widgets.ranking.options import OPTION_NAMES
from urmc_widgets.tables.columns.exclusion_reason import ExclusionReason
from urmc_widgets.tables.notes import NoteKind
from urmc_widgets.tables.options import READ_OPTIONS

CARS = 'car,range,"noise, dB",grade\nAnt,300,70,C\nBee,450,64,A\nCat,500,66,B\nDog,,,\n'
LABELS = ["=1+1", "+A1", "-x", "@SUM(1)", "{=1}", "https://a.example", "<r>é</r>", "007"]


@pytest.fixture(autouse=True)
def cars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cars.csv").write_text(CARS)


@pytest.fixture
def run_cli(capsys):
    def run_cli(command, expected_status=0):
        try:
            exit_status = main(shlex.split(command))
        except SystemExit as error:
            exit_status = error.code
        out, err = capsys.readouterr()
        assert exit_status == expected_status, err
        if expected_status:
            assert out == ""
            assert all(remedy.startswith("  ") for remedy in err.splitlines()[1:])
        return err if expected_status else out

    return run_cli


def write_labelled_table(labels, name="name"):
    numbers = range(len(labels), 0, -1)
    table = pd.DataFrame({name: labels, "=a": numbers, "score": [n * n for n in numbers]})
    table.to_csv("labels.csv", index=False)


def test_rank_prints_the_ranking_the_weights_and_what_they_reward(run_cli):
    ranking = urmc.rank("cars.csv")
    lines = run_cli("rank cars.csv").splitlines()
    assert [line.split() for line in lines[:5]] == [
        ["rank", "score", "car"],
        *[
            [str(n), f"{ranking.scores[car]:.4f}", car]
            for n, car in enumerate(["Cat", "Bee", "Ant"], 1)
        ],
        ["-", "-", "Dog"],
    ]
    assert lines[7].split() == [
        "high",
        f"{ranking.weights['range']:+.4f}",
        f"{ranking.influence['range']:.0%}",
        "range",
    ]
    assert ranking.rewards in lines
    note = get_note(ranking, NoteKind.EXCLUDED_COLUMNS)
    terms = ["car", "range", "noise, dB", "grade", *ExclusionReason]
    assert extract_values(note.text, terms) == ["grade", ExclusionReason.TEXT]
    assert f"Note: {note}" in lines
    assert "... and 3 more" in run_cli("rank cars.csv --top 1")


def test_every_option_of_rank_and_read_table_is_a_flag():
    assert {*OPTION_NAMES, *READ_OPTIONS} <= vars(parse_arguments(["rank", "x"])).keys()


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--lower-is-better range --others keep", {"lower_is_better": "range", "others": "keep"}),
        (
            "--transform range=log --outliers cap --normalize rank --exclude Dog",
            {
                "transform": {"range": "log"},
                "outliers": "cap",
                "normalize": "rank",
                "exclude": "Dog",
            },
        ),
        ("--attributes 'noise, dB' range", {"attributes": ["noise, dB", "range"]}),
        (
            "--ordinal grade=C,B,A --attributes grade,range --attributes 'noise, dB'",
            {"ordinal": {"grade": [*"CBA"]}, "attributes": ["grade", "range", "noise, dB"]},
        ),
        (
            "--missing zero --min-coverage 0 --normalize minmax --correlation spearman",
            {
                "missing": "zero",
                "min_coverage": 0,
                "normalize": "minmax",
                "correlation": "spearman",
            },
        ),
        (
            "--header 1 --skip-rows 5-6 --na-values -999 300 --min-coverage .5",
            {"skip_rows": [5], "na_values": [300], "min_coverage": 0.5},
        ),
    ],
)
def test_flags_are_equivalent_to_keyword_options(run_cli, flags, options):
    run_cli(f"rank cars.csv -o out.json {flags}")
    written, ranking = json.loads(Path("out.json").read_text()), urmc.rank("cars.csv", **options)
    assert list(written["weights"].items()) == list(ranking.weights.items())
    assert written["ranking"][0]["score"] == ranking.table["score"].iloc[0]
    assert len(written["ranking"]) == len(ranking.scores)


@pytest.mark.parametrize("name", ["out.csv", "out.TSV", "out.xlsx", "out.parquet"])
def test_the_output_file_contains_the_ranking_table(run_cli, name):
    run_cli(f"rank cars.csv -o {name}")
    expected = urmc.rank("cars.csv").table.reset_index().astype({"rank": float})
    pd.testing.assert_frame_equal(urmc.read_table(name), expected, check_dtype=False)


def test_json_has_null_for_missing_values(run_cli):
    run_cli("rank cars.csv -o out.json")
    last_row = json.loads(Path("out.json").read_text())["ranking"][-1]
    assert last_row == {"car": "Dog", "rank": None, "score": None, "range": None, "noise, dB": None}


def test_labels_stay_text_in_every_format(run_cli):
    write_labelled_table(LABELS, name="rank")
    for suffix in ("csv", "xlsx", "json"):
        run_cli(f"rank labels.csv --label rank -o out.{suffix}")
    header, *rows = csv.reader(io.StringIO(Path("out.csv").read_text("utf-8-sig")))
    assert header == ["rank (2)", "rank", "score", "'=a", "score (2)"]
    assert [row[0] for row in rows] == [f"'{label}" for label in LABELS[:4]] + LABELS[4:]
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    workbook = openpyxl.load_workbook("out.xlsx")
    assert [cell.value for cell in workbook["Ranking"]["A"]][1:] == LABELS
    cells = [cell for sheet in workbook for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert [
        row["rank (2)"] for row in json.loads(Path("out.json").read_bytes())["ranking"]
    ] == LABELS


@pytest.mark.parametrize("command", ["rank cars.csv -o ./cars.csv", "rank cars.csv -o link.csv"])
def test_the_input_file_is_never_overwritten(run_cli, command):
    os.link("cars.csv", "link.csv")
    assert "is the file being read" in run_cli(command, 1)
    assert Path("cars.csv").read_text() == CARS


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.xlsx"])
def test_a_failed_write_leaves_the_old_file(run_cli, monkeypatch, name):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    Path(name).write_text("old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    assert run_cli(f"rank cars.csv -o {name}", 1) == f"urmc: {name}: No space left on device\n"
    assert Path(name).read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["cars.csv", name]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("rank car.csv", 1, "Did you mean 'cars.csv'?"),
        ("rank cars.csv --lower-is-better rnge", 1, "--lower-is-better names 'rnge'"),
        ("rank cars.csv --missing men", 1, "Did you mean 'mean'?"),
        ("rank cars.csv --attributes grade range", 1, "lowest first, in --ordinal"),
        ("rank cars.csv -o out.pdf", 1, ".parquet, .json and .xlsx"),
        ("rank cars.csv -o nowhere/out.csv", 1, "no directory"),
        ("export cars.csv -o cars.csv", 1, "must end in .html"),
        ("rank cars.csv --lable car", 2, "Did you mean '--label'?"),
        ("rank cars.csv --header first", 2, "--header: give rows as"),
        ("rank --label car cars.csv", 2, "give FILE, before"),
        ("export cars.csv", 2, "--output"),
        ("sort cars.csv", 2, "invalid choice"),
    ],
)
def test_an_error_is_one_line(run_cli, command, status, message):
    assert message in run_cli(command, status)


def test_a_remedy_in_an_error_can_be_pasted_as_flags(run_cli):
    Path("cars.csv").write_text(CARS + "Eel,it's $5?,60,A\n")
    remedy_flags = run_cli("rank cars.csv", 1).splitlines()[1].partition(": --")[2]
    assert "Eel" in run_cli(f"rank cars.csv --{remedy_flags}")


def test_a_title_row_that_resembles_an_option_is_accepted(run_cli):
    Path("cars.csv").write_text("Export sheet=01\n" + CARS)
    assert "Cat" in run_cli("rank cars.csv")


def test_control_characters_in_labels_are_escaped(run_cli):
    write_labelled_table(["\x1b[2Jred", "two\nlines", "\u202eback", "c1\x9b"], name="na\x07me")
    out = run_cli("rank labels.csv")
    assert all(line.isprintable() for line in out.split("\n"))
    assert r"\x1b[2Jred" in out


def test_characters_missing_from_the_console_encoding_are_escaped(monkeypatch):
    write_labelled_table(["Zürich", "東京", "Oslo"])
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp437"))
    assert main(["rank", "labels.csv"]) == 0
    out = sys.stdout.buffer.getvalue().decode("cp437")
    assert "Zürich" in out
    assert r"\u6771\u4eac" in out


def test_a_closed_pipe_is_no_error_and_the_output_is_still_written():
    command = [sys.executable, "-m", "urmc_widgets", "rank", "cars.csv", "-o", "out.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
    assert len(pd.read_csv("out.csv")) == 4


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "urmc_widgets", "rank", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--lower-is-better" in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "urmc_widgets.cli" in imported
    assert not imported & {"numpy", "pandas", "anywidget"}


def test_export_applies_the_ranking_flags(run_cli):
    assert "low range" in run_cli(
        "export cars.csv -o page.html --lower-is-better range --others follow"
    )
    page = Path("page.html").read_text("utf-8")
    assert "low range" in page
    assert "cars.csv" not in page


def test_a_saved_model_ranks_new_rows_and_rejects_values_outside_its_range(run_cli):
    run_cli("rank cars.csv --save-model model.json")
    Path("new.csv").write_text('car,range,"noise, dB"\nEel,400,60\nFox,520,70\n')
    run_cli("rank new.csv --model model.json -o out.csv")
    expected = urmc.fit("cars.csv").rank("new.csv")["score"]
    assert pd.read_csv("out.csv", index_col="car")["score"].to_dict() == pytest.approx(
        dict(expected)
    )
    Path("new.csv").write_text('car,range,"noise, dB"\nEel,400000,60\nFox,520000,70\n')
    assert "--outside keep" in run_cli("rank new.csv --model model.json", 1)
    assert "Fox" in run_cli("rank new.csv --model model.json --outside keep")
    assert "an option of fit()" in run_cli("rank new.csv --model model.json --missing drop", 1)
    assert "the model's file" in run_cli("rank new.csv --model model.json -o model.json", 1)


def test_export_never_uses_an_address_as_the_label_and_reports_the_label_column(run_cli):
    rows = [f"{n} Mill Lane,{n * n},{n % 3 + 2 * n}" for n in (4, 9, 2, 7)]
    Path("staff.csv").write_text("\n".join(["address,sales,calls", *rows]))
    assert "The rows are numbered" in run_cli(
        "export staff.csv -o page.html --attributes sales calls"
    )
    assert "Mill Lane" not in Path("page.html").read_text("utf-8")
    note = get_note(urmc.rank("cars.csv"), NoteKind.INFERRED_LABEL)
    assert extract_values(note.text, ["car", "range", "noise, dB", "grade"]) == ["car"]
    assert note.text in run_cli("export cars.csv -o page.html")
