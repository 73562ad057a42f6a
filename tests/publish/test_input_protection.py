import pickle

import pandas as pd
import pytest

import urmc_widgets as urmc

TABLE_TEXT = "name,a,b\nw,1,2\nx,2,5\ny,4,6\nz,7,9\n"
WRITERS = {
    "explorer.html": lambda frame, path: urmc.explore(frame).save_html(path),
    "lesson.html": lambda frame, path: urmc.lesson(urmc.rank(frame)).save_html(path),
    "table.tex": lambda frame, path: urmc.to_latex(urmc.rank(frame), path=path),
    "analysis.md": lambda frame, path: urmc.to_markdown(urmc.rank(frame).explain("w"), path=path),
    "model.json": lambda frame, path: urmc.fit(frame).save(path),
    "steps.gif": lambda frame, path: urmc.save_gif(urmc.rank(frame), path),
    "field.svg": lambda frame, path: urmc.save_image(urmc.charts.field(urmc.rank(frame)), path),
}


@pytest.fixture
def input_path(tmp_path):
    path = tmp_path / "confidential.csv"
    path.write_text(TABLE_TEXT)
    return path


@pytest.mark.parametrize("name", WRITERS)
def test_no_writer_overwrites_the_file_that_a_frame_was_read_from(tmp_path, name):
    path = tmp_path / name
    path.write_text(TABLE_TEXT)
    with pytest.raises(urmc.InputError, match="file being read"):
        WRITERS[name](urmc.read_table(path), path)
    assert path.read_text() == TABLE_TEXT


@pytest.mark.parametrize(
    "derive_table",
    [
        lambda path: urmc.read_table(path).merge(pd.DataFrame({"name": [*"wxyz"]})),
        lambda path: urmc.read_table(path)[["a", "b"]].to_numpy(),
        lambda path: urmc.rank(path).data,
    ],
)
def test_a_derived_table_cannot_overwrite_the_file_by_another_path(
    input_path, monkeypatch, derive_table
):
    monkeypatch.chdir(input_path.parent)
    model = urmc.fit(derive_table(input_path.name))
    monkeypatch.chdir("..")
    with pytest.raises(urmc.InputError, match="file being read"):
        model.save(input_path.relative_to(input_path.parents[1]))
    assert input_path.read_text() == TABLE_TEXT


def test_a_frame_and_its_ranking_do_not_hold_the_path(input_path):
    frame = urmc.read_table(input_path)
    assert b"confidential" not in pickle.dumps([frame, urmc.rank(frame)])


def test_the_path_of_a_deleted_input_can_be_written_repeatedly(input_path):
    ranking = urmc.rank(urmc.read_table(input_path))
    input_path.unlink()
    for table in ("data", "weights"):
        assert urmc.to_markdown(ranking, table, path=input_path) == input_path.read_text("utf-8")
