import json
from pathlib import Path

import nbformat
import pytest

from urmc_widgets.cli import lab, main

CARS = "car;range;noise\nAnt;300;70\nBee;450;64\nCat;500;66\n"


@pytest.fixture
def launch_calls(tmp_path, monkeypatch):
    """The arguments of each call to the mocked `launch_jupyterlab`."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lab, "launch_jupyterlab", lambda *arguments: calls.append(arguments) or 0)
    return calls


@pytest.fixture
def examples(tmp_path, monkeypatch):
    directory = tmp_path / "shipped"
    directory.mkdir()
    for name in (lab.QUICK_TOUR_FILE_NAME, "02_more.ipynb"):
        (directory / name).write_text("example")
    monkeypatch.setattr(lab, "EXAMPLE_DIRECTORIES", (tmp_path / "absent", directory))


def test_the_examples_are_copied_and_a_changed_copy_is_kept(launch_calls, examples):
    assert main(["lab"]) == 0
    quick_tour, other_example = sorted(Path("urmc-notebooks").iterdir())
    assert launch_calls == [(quick_tour, [])]
    quick_tour.write_text("mine")
    other_example.unlink()
    assert main(["lab"]) == 0
    assert (quick_tour.read_text(), other_example.read_text()) == ("mine", "example")


def test_other_arguments_go_to_jupyterlab(launch_calls, examples):
    main(["lab", "--no-browser", "--port", "9999", "--folder", "a/b", "--", "--config", "x.py"])
    jupyter_arguments = ["--port=9999", "--no-browser", "--config", "x.py"]
    assert launch_calls == [(Path("a/b", lab.QUICK_TOUR_FILE_NAME), jupyter_arguments)]


@pytest.mark.parametrize("directory", [".", "elsewhere"])
def test_the_new_notebook_explores_the_file(launch_calls, monkeypatch, directory):
    Path("it's cars.csv").write_text(CARS)
    main(
        [
            "lab",
            "it's cars.csv",
            "--lower-is-better",
            "range",
            "--others=follow",
            "--folder",
            directory,
        ]
    )
    notebook = nbformat.read(launch_calls[0][0], as_version=4)
    nbformat.validate(notebook)
    monkeypatch.chdir(directory)
    namespace = {}
    exec("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"), namespace)
    assert namespace["explorer"].ranking.table.index.tolist() == ["Ant", "Bee", "Cat"]


def test_an_existing_notebook_is_never_overwritten(launch_calls):
    Path("cars.csv").write_text(CARS)
    Path("cars.ipynb").write_text("mine")
    for _ in range(2):
        main(["lab", "cars.csv"])
    assert [call[0].name for call in launch_calls] == ["cars-2.ipynb", "cars-2.ipynb"]
    assert Path("cars.ipynb").read_text() == "mine"
    assert json.loads(Path("cars-2.ipynb").read_text())["nbformat"] == 4


def test_a_file_that_cannot_be_ranked_leaves_no_notebook(launch_calls, capsys):
    Path("cars.csv").write_text(CARS)
    assert main(["lab", "cars.csv", "--lower-is-better", "weight"]) == 1
    assert "'weight'" in capsys.readouterr().err
    assert not launch_calls
    assert not list(Path().glob("*.ipynb"))


def test_a_question_is_left_to_the_widget(launch_calls):
    Path("cars.csv").write_text(CARS.replace("450", "far"))
    assert main(["lab", "cars.csv"]) == 0
    assert launch_calls == [(Path("cars.ipynb"), [])]
