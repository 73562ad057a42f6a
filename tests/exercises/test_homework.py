import csv
import json
import os
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from urmc_widgets.cli import main
from urmc_widgets.exercises.form_fields import build_form_fields
from urmc_widgets.exercises.homework_key import HomeworkKey

NAMES = ["Ada", "=Ben <b>", "Zoë/CON", "ADA", "nul"]


def build_correct_answers(ranking):
    return {
        field.name: field.expected if isinstance(field.expected, str) else f"{field.expected:.1f}"
        for field in build_form_fields(ranking)
    }


@pytest.fixture
def key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("names.txt").write_text("\r\n\r\n".join(NAMES), "utf-8-sig")
    assert main(["homework", "names.txt", "-o", "homework", "--attributes", "3"]) == 0
    Path("answers").mkdir()
    return HomeworkKey.read_json(Path("homework"))


def write_submission(file_name, student, answers, **changes):
    page = BeautifulSoup(
        Path(f"homework/students/{student.file_stem}.html").read_bytes(), "html.parser"
    )
    stamp = json.loads(page.find(id="urmc-quiz").text)["handIn"]["stamp"]
    contents = {**stamp, "saved": "2027-01-01", "answers": answers, **changes}
    Path("answers", file_name).write_text(json.dumps(contents))


def test_each_student_gets_a_page_without_answers(key):
    assert [student.name for student in key.students] == NAMES
    assert [student.file_stem for student in key.students] == [
        "Ada",
        "=Ben _b_",
        "Zoë_CON",
        "ADA (2)",
        "_nul",
    ]
    page_skeletons = set()
    for student in key.students:
        page = BeautifulSoup(
            Path(f"homework/students/{student.file_stem}.html").read_bytes(), "html.parser"
        )
        assert student.name in page.h2.text
        assert json.loads(page.find(id="urmc-quiz").text).keys() == {"key", "handIn"}
        # Apart from the name and the table's values, all pages are identical.
        for element in (page.title, page.h2, page.b, page.find(id="urmc-quiz")):
            element.clear()
        values = "|".join(str(value) for row in student.values for value in row)
        page_skeletons.add(
            re.sub(
                rf"(?<=<td class=\"\">)({values})(?=<)|(?<=, )({values})(?=[\"<])",
                "",
                str(page.main),
            )
        )
    assert len(page_skeletons) == 1


def test_rerunning_adds_students_and_keeps_existing_tables(key, capsys):
    Path("names.txt").write_text("Late\nAda")
    assert main(["homework", "names.txt", "-o", "homework"]) == 0
    *existing, added = HomeworkKey.read_json(Path("homework")).students
    assert (tuple(existing), added.name, len(added.values[0])) == (key.students, "Late", 3)
    assert main(["homework", "names.txt", "-o", "homework", "--cases", "B"]) == 1
    assert "set with another --cases" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"Ada\n Ada ", "'Ada' more than once"), (b"\n", "a name on each"), (b"Zo\xeb", "--encoding")],
)
def test_an_invalid_names_file_is_rejected(tmp_path, capsys, contents, cause):
    (tmp_path / "names.txt").write_bytes(contents)
    assert main(["homework", str(tmp_path / "names.txt"), "-o", str(tmp_path / "out")]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_grading_writes_points_and_feedback_and_reports_submission_problems(key, capsys):
    ada, ben, zoe, *_ = key.students
    write_submission("one.json", ada, build_correct_answers(ada.compute_ranking()))
    write_submission("b1.json", ben, {"r-0": "<i>"}, saved="2027-01-02")
    write_submission("b2.json", ben, build_correct_answers(ben.compute_ranking()))
    write_submission("last year.json", zoe, {}, homework="other")
    write_submission(
        "renamed.json", ada, build_correct_answers(ada.compute_ranking()), name=zoe.name
    )
    Path("answers/photo.jpg").write_bytes(b"\xff\xd8")
    assert main(["mark", "homework", "answers", "-o", "marks.csv"]) == 0
    output = capsys.readouterr().out
    for expected in (
        "Zoë/CON: missing",
        "repeated: marked b1.json, which was saved last, and not b2.json",
        "last year.json: mismatched",
        "renamed.json: mismatched",
        "photo.jpg: unreadable",
    ):
        assert expected in output
    rows = list(csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["name"], row["magnetise"], row["total"], row["status"]) for row in rows[:3]] == [
        ("Ada", "40.0", "100.0", "marked"),
        ("'=Ben <b>", "0.0", "0.0", "repeated"),
        ("Zoë/CON", "", "", "missing"),
    ]
    assert "All of it is right" in Path("marks-feedback/Ada.html").read_text("utf-8")
    assert "&lt;i&gt;" in Path(f"marks-feedback/{ben.file_stem}.html").read_text("utf-8")


def set_homework(roster, *flags):
    Path("names.txt").write_text(roster, "utf-8")
    return main(["homework", "names.txt", "-o", "homework", *flags])


def read_students():
    return HomeworkKey.read_json(Path("homework")).students


def mark_answers():
    assert main(["mark", "homework", "answers", "-o", "marks.csv"]) == 0
    return list(csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines()))


def read_files(directory="homework"):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


@pytest.fixture
def ada(tmp_path, monkeypatch):
    """The first of two students, who has submitted correct answers."""
    monkeypatch.chdir(tmp_path)
    assert set_homework("Adda\nBen") == 0
    Path("answers").mkdir()
    student = read_students()[0]
    write_submission("ada.json", student, build_correct_answers(student.compute_ranking()))
    return student


def test_a_copied_sheet_is_flagged_with_the_name_of_its_source(ada, capsys):
    write_submission("ben.json", read_students()[1], build_correct_answers(ada.compute_ranking()))
    source, copy = mark_answers()
    assert (source["status"], copy["status"]) == ("marked", "flagged: matches the table of Adda")
    assert float(copy["total"]) <= 20
    assert "Ben: flagged: matches the table of Adda" in capsys.readouterr().out
    feedback = Path("marks-feedback/Ben.html").read_text("utf-8")
    assert "at most 20" in feedback
    assert "Adda" not in feedback


def test_marking_again_keeps_each_edited_file(ada, capsys):
    mark_answers()
    mark_answers()
    assert not Path("marks-edited").exists()
    Path("marks-feedback/Ben.html").write_text("comment")
    for edit in ("first", "second"):
        Path("marks.csv").write_text(edit)
        assert mark_answers()[0]["total"] == "100.0"
    assert {path.name: contents for path, contents in read_files("marks-edited").items()} == {
        "Ben.html": b"comment",
        "marks.csv": b"first",
        "marks (2).csv": b"second",
    }
    assert "marks (2).csv" in capsys.readouterr().out


def test_a_file_name_that_is_not_utf_8_is_marked(ada):
    Path("answers/ada.json").rename(os.fsdecode(b"answers/Zo\xeb.json"))
    row = mark_answers()[0]
    assert (row["total"], row["file"]) == ("100.0", r"Zo\xeb.json")


def test_no_page_is_overwritten(ada, capsys):
    Path("homework/students/Ben.html").write_text("edited")
    Path("homework/solutions/Cy.html").write_text("unrelated")
    files = read_files()
    assert set_homework("Adda\nBen") == 0
    assert set_homework("Cy") == 1
    assert "Cy.html exists" in capsys.readouterr().err
    Path("homework/key.json").rename("key.json")
    assert set_homework("Adda\nBen") == 1
    assert "Put the key back" in capsys.readouterr().err
    Path("key.json").rename("homework/key.json")
    assert read_files() == files


def test_a_renamed_student_keeps_their_table_and_submission(ada, capsys):
    mark_answers()
    assert set_homework("Adda\nBen", "--rename", "Adda", "Ada") == 1
    assert "still lists 'Adda'" in capsys.readouterr().err
    # Correcting only the roster adds a student, and each message gives the next step.
    assert set_homework("Ada\nBen") == 0
    assert "--rename OLD NEW" in capsys.readouterr().out
    assert set_homework("Ada\nBen", "--rename", "Adda", "Ada") == 1
    assert "--remove Ada" in capsys.readouterr().err
    assert set_homework("Ada\nBen", "--rename", "Adda", "Ada", "--remove", "Ada") == 0
    assert [(row["name"], row["total"]) for row in mark_answers()] == [
        ("Ada", "100.0"),
        ("Ben", ""),
    ]
    for directory in ("homework/students", "marks-feedback"):
        assert {path.stem for path in Path(directory).glob("*.html")} == {"Ada", "Ben"}
    assert ada.code in Path("homework/students/Ada.html").read_text("utf-8")
    assert Path("homework/withdrawn/students/Adda.html").exists()


def test_a_removal_can_be_undone(ada, capsys):
    assert set_homework("Adda\nBen", "--remove", "Adda") == 1
    assert set_homework("Ben", "--remove", "Ada") == 1
    assert "Did you mean 'Adda'?" in capsys.readouterr().err
    assert set_homework("Ben", "--remove", "Adda") == 0
    assert [row["name"] for row in mark_answers()] == ["Ben"]
    assert "'Adda', who was removed" in capsys.readouterr().out
    assert not Path("homework/students/Adda.html").exists()
    assert set_homework("Adda") == 0
    assert read_students()[1] == ada


def test_identifiers_distinguish_namesakes_and_reach_the_marks(ada, capsys):
    assert set_homework("Ben") == 0
    assert "No new page for 'Ben'" in capsys.readouterr().out
    assert set_homework("Name,ID\nAdda,007\nBen,2\nBen,3") == 1
    assert "only that student's row" in capsys.readouterr().err
    assert set_homework("Name,ID\nAdda,007\nBen,2") == 0
    assert set_homework("Name,Email\nAdda,a@example.org\nBen,b@example.org") == 1
    assert "--id-column" in capsys.readouterr().err
    assert set_homework("Name,ID\nAda,007\nBen,3") == 0
    assert [(row["name"], row["id"], row["total"]) for row in mark_answers()] == [
        ("Ada", "007", "100.0"),
        ("Ben", "2", ""),
        ("Ben", "3", ""),
    ]
    assert Path("homework/students/Ben (ID 3).html").exists()
