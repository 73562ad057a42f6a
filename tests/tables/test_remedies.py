"""Every remedy of a question or a note resolves it."""

import json
import pickle

import pytest

import urmc_widgets as urmc
from tests.note_helpers import extract_values, summarize_notes
from urmc_widgets.errors import use_option_formatter
from urmc_widgets.tables.notes import NoteKind
from urmc_widgets.tables.options import TableOptions
from urmc_widgets.tables.read_table import create_uncertain_row_notes
from urmc_widgets.tables.table import load_table

VALID_CSV = "name,a,b\nAda,11,52\nBen,25,45\nCy,52,19\nDi,31,33\nEd,17,60\n"
QUESTIONS = {
    "decimal mark": ("name;a;b\nAda;4,584;1\nBen;3,125;2\nCy;1,100;7\n", {}),
    "stray words": (VALID_CSV.replace("25", "secret").replace("31", "lost"), {}),
    "one more stray word": (
        VALID_CSV.replace("25", "secret").replace("31", "lost"),
        {"na_values": "lost"},
    ),
    "no header": (VALID_CSV.partition("\n")[2], {}),
    "long row after a skipped row": (VALID_CSV + "x,y,z,z\nKorea, Rep.,1,2\n", {"skip_rows": 7}),
    "long rows": (VALID_CSV + "Korea, Rep.,1,2\nCongo, Rep.,3,4\n", {}),
    "words for numbers": (VALID_CSV + "Flo,lots,few\nGus,3,4\n", {}),
    "unknown level": (VALID_CSV, {"ordinal": {"name": ["Ada", "Ben", "Cy", "Di"]}}),
}


@pytest.fixture
def write_csv(tmp_path):
    def write_content(content):
        (tmp_path / "table.csv").write_text(content, "utf-8")
        return tmp_path / "table.csv"

    return write_content


def load_with_options(path, ordinal=None, **options):
    return load_table(path, TableOptions(ordinal=ordinal), options)


@pytest.mark.parametrize(("content", "options"), QUESTIONS.values(), ids=QUESTIONS)
def test_each_remedy_resolves_its_question(write_csv, content, options):
    with pytest.raises(urmc.InputError) as error:
        load_with_options(write_csv(content), **options)
    assert error.value.remedies
    for remedy in error.value.remedies:
        assert len(load_with_options(write_csv(content), **options | remedy).labels) >= 3


def test_a_note_formats_its_remedy_with_the_current_option_formatter(write_csv):
    path = write_csv(VALID_CSV + "Total,20,30\n")
    (note,) = create_uncertain_row_notes(load_with_options(path, skip_rows=2).source)
    assert (note.kind, extract_values(note.text)) == (NoteKind.POSSIBLE_TOTAL_ROWS, [1, 7])
    with use_option_formatter(lambda name, value: f"--{name} {value}"):
        assert str(note) == f"{note.text} {note.remedies[0].words}: --skip_rows [2, 7]."
    assert load_with_options(path, **note.remedies[0]).labels.tolist() == ["Ben", "Cy", "Di", "Ed"]


def test_notes_give_row_numbers_and_quote_no_title_or_footnote(write_csv):
    table = load_with_options(write_csv(f"Secret title\n{VALID_CSV}Source: a secret\n"))
    assert summarize_notes(table) == [
        (NoteKind.ROWS_ABOVE_HEADER, [1, 1]),
        (NoteKind.FOOTER_ROWS, [1, 8]),
    ]
    for note in table.notes:
        assert note.remedies == ()
        for word in ("secret", "title", "source"):
            assert word not in f"{note} {note.public_text}".lower()


def test_notes_attached_to_a_frame_survive_pickle_and_json(write_csv):
    frame = urmc.read_table(write_csv(f"Title\n{VALID_CSV}"))
    (note,) = load_with_options(pickle.loads(pickle.dumps(frame.copy()))).notes
    assert (note.kind, extract_values(note.public_text)) == (NoteKind.ROWS_ABOVE_HEADER, [1])
    assert "Title" not in note.public_text
    frame.attrs = json.loads(json.dumps(frame.attrs))
    assert [
        (loaded_note.text, loaded_note.public_text)
        for loaded_note in load_with_options(frame).notes
    ] == [(note.text, "")]


def test_a_source_records_its_file_path(write_csv, monkeypatch):
    path = write_csv(VALID_CSV)
    monkeypatch.chdir(path.parent)
    assert load_with_options("table.csv").source.path == path.resolve()
    assert load_with_options(urmc.read_table(path)).source.path is None
