import json
import os

import pytest

from urmc_widgets.cli import main

STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json"


def create_view(model_id):
    data = {"application/vnd.jupyter.widget-view+json": {"model_id": model_id}}
    return {"output_type": "display_data", "metadata": {}, "data": data}


def create_model(name, **state):
    return {"model_name": f"{name}Model", "state": state}


def create_link(source, target):
    return create_model(
        "Link", source=[f"IPY_MODEL_{source}", "value"], target=[f"IPY_MODEL_{target}", "value"]
    )


DISPLAYED_MODELS = {
    "box": create_model("VBox", children=["IPY_MODEL_output", "IPY_MODEL_slider"]),
    "output": create_model("Output", outputs=[create_view("explorer"), create_view("box")]),
    "slider": create_model("FloatSlider", value=1e-07, description="é\ud800"),
    "explorer": create_model("Any", _asset="anywidget:asset", layout="IPY_MODEL_missing"),
    "asset": create_model("Any"),
    "link": create_link("slider", "explorer"),
    "embedded": create_model("Button"),
}
UNDISPLAYED_MODELS = {
    "old": create_model("Any", _anywidget_id="urmc_widgets.Explorer", _asset="anywidget:asset"),
    "old-output": create_model("Output", outputs=[create_view("old"), create_view("old-output")]),
    "empty-output": create_model("Output"),
    "old-link": create_link("slider", "old"),
}


def serialize_notebook(models, indent=1, newline="\n", has_state_level=True):
    html = f"<script>{json.dumps({'model_id': 'embedded'})}</script>"
    outputs = [create_view("box"), {"output_type": "display_data", "data": {"text/html": [html]}}]
    state = {"version_major": 2, "state": models} if has_state_level else models
    notebook = {
        "nbformat": 4,
        "cells": [{"source": "IPY_MODEL_old"}, {"source": "", "outputs": outputs}],
        "metadata": {"widgets": {STATE_MIME_TYPE: state}, "author": "Zoë"},
    }
    text = json.dumps(notebook, indent=indent, ensure_ascii=False) + "\n"
    return text.replace("\n", newline).encode(errors="backslashreplace")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.ipynb"


@pytest.mark.parametrize(
    "options", [{}, {"indent": None}, {"newline": "\r\n"}, {"indent": 2, "has_state_level": False}]
)
def test_clean_removes_only_undisplayed_models(path, capsys, options):
    path.write_bytes(serialize_notebook(UNDISPLAYED_MODELS | DISPLAYED_MODELS, **options))
    assert main(["clean", str(path)]) == 0
    assert path.read_bytes() == serialize_notebook(DISPLAYED_MODELS, **options)
    heading, *lines = capsys.readouterr().out.splitlines()
    assert "4 widgets" in heading
    assert lines[:-1] == ["  1 Explorer", "  1 Link", "  2 Output"]


@pytest.mark.parametrize(
    "contents", [serialize_notebook(DISPLAYED_MODELS), b'{"cells":[],"metadata":{}}']
)
def test_clean_does_not_rewrite_a_clean_notebook(path, capsys, contents):
    path.write_bytes(contents)
    inode = path.stat().st_ino
    assert main(["clean", str(path)]) == 0
    assert (path.read_bytes(), path.stat().st_ino) == (contents, inode)
    assert "unchanged" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (b"", "not valid JSON"),
        (b"a,b\n1,2", "not valid JSON"),
        (b"\x89PNG\xff", "not valid JSON"),
        (b"[]", "not a notebook"),
        (b'{"cells": [1], "metadata": {}}', "not a notebook"),
        (b'{"worksheets": [], "metadata": {}}', "format 4"),
        (b'{"cells": [], "metadata": {"widgets": [1]}}', "metadata.widgets"),
        (serialize_notebook({"box": None}), "metadata.widgets"),
    ],
)
def test_clean_rejects_a_file_that_is_not_a_notebook(path, capsys, contents, expected):
    path.write_bytes(contents)
    assert main(["clean", str(path)]) == 1
    assert expected in capsys.readouterr().err
    assert path.read_bytes() == contents


def test_a_failed_write_leaves_the_notebook_unchanged(path, capsys, monkeypatch):
    def raise_disk_full(_descriptor):
        raise OSError(28, "No space left on device")

    contents = serialize_notebook(UNDISPLAYED_MODELS)
    path.write_bytes(contents)
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    assert main(["clean", str(path)]) == 1
    assert "report.ipynb: No space" in capsys.readouterr().err
    assert [file.read_bytes() for file in path.parent.iterdir()] == [contents]
