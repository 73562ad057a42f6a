"""homework_v1/ has a key, answer files and marks in version 1 of the formats. Do not regenerate it.

`urmc homework` wrote the key, its pages saved the answers in Chromium, and `urmc mark` the marks.
"""

import json
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from urmc_widgets.cli import main

FIXTURES = Path(__file__).with_name("homework_v1")


def read_json(path):
    return json.loads(path.read_bytes())


def write_homework(directory, names, *flags):
    names_path = directory / "names.txt"
    names_path.write_text("\n".join(names), encoding="utf-8")
    assert main(["homework", str(names_path), "-o", str(directory), *flags]) == 0


def test_stored_answers_get_the_stored_marks(tmp_path):
    marks_path = tmp_path / "marks.csv"
    assert main(["mark", str(FIXTURES), str(FIXTURES / "answers"), "-o", str(marks_path)]) == 0
    expected = (FIXTURES / "marks.csv").read_text("utf-8")
    assert marks_path.read_text("utf-8") == expected


def test_marks_are_blank_if_no_student_has_answers(tmp_path):
    marks_path = tmp_path / "marks.csv"
    assert main(["mark", str(FIXTURES), str(tmp_path), "-o", str(marks_path)]) == 0
    assert marks_path.read_text("utf-8").splitlines()[1] == '"Ada Quill",,,,,,,100,"missing",""'


def test_a_new_key_has_the_stored_keys(tmp_path):
    write_homework(tmp_path, ["Ivo Tarn"], "--attributes", "2")
    actual, expected = read_json(tmp_path / "key.json"), read_json(FIXTURES / "key.json")
    assert actual.keys() == expected.keys()
    assert actual["students"][0].keys() == expected["students"][0].keys()


def test_a_stored_key_is_rewritten_unchanged_and_its_pages_match_the_stored_answers(tmp_path):
    shutil.copy(FIXTURES / "key.json", tmp_path)
    write_homework(tmp_path, ["Ada Quill"])
    assert read_json(tmp_path / "key.json") == read_json(FIXTURES / "key.json")

    page = BeautifulSoup((tmp_path / "students" / "Ada Quill.html").read_bytes(), "html.parser")
    settings = json.loads(page.find(id="urmc-quiz").text)
    stored = read_json(FIXTURES / "answers" / "ada.json")
    assert [field["id"] for field in page.select("input, select")] == list(stored.pop("answers"))
    del stored["saved"]
    assert settings["handIn"]["stamp"] == stored
    assert settings["key"] == stored["student"]


@pytest.mark.parametrize(
    "changes", [{"version": 2}, {"students": None}, {"students": [{"name": "Ada Quill"}]}]
)
def test_an_invalid_key_is_rejected(tmp_path, capsys, changes):
    (tmp_path / "key.json").write_text(json.dumps(read_json(FIXTURES / "key.json") | changes))
    assert main(["mark", str(tmp_path), str(tmp_path), "-o", str(tmp_path / "marks.csv")]) == 1
    assert "damaged" in capsys.readouterr().err
