"""The notebooks run, and the statements in their Markdown cells match the results.

`notebook_assertions/NAME.ipy` runs after the last cell of the notebook NAME. In it,
`assert_in_text(*phrases)` fails unless the Markdown contains each phrase, so that a number is
checked as it is displayed.
"""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
ASSERTION_DIRECTORY = Path(__file__).with_name("notebook_assertions")
HELPER_TEMPLATE = """
def assert_in_text(*phrases):
    for phrase in phrases:
        assert phrase.replace("−", "-") in {text!r}, "The Markdown does not contain: " + phrase
"""


def read_assertions(path):
    return (ASSERTION_DIRECTORY / f"{path.stem}.ipy").read_text(encoding="utf-8")


def test_notebooks_and_assertion_files_correspond():
    assert [path.stem for path in sorted(ASSERTION_DIRECTORY.iterdir())] == [
        path.stem for path in NOTEBOOKS
    ]
    assert all(
        re.search(r"^(assert |assert_in_text\()", read_assertions(path), re.M) for path in NOTEBOOKS
    )


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    referenced_names = re.findall(
        r"\b0\d_[a-z_]+", " ".join(cell.source for cell in notebook.cells)
    )
    assert set(referenced_names) <= {other.stem for other in NOTEBOOKS}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_without_warnings_and_passes_its_assertions(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    text = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    helper_source = HELPER_TEMPLATE.format(text=text.replace("−", "-"))
    notebook.cells.append(nbformat.v4.new_code_cell(helper_source + read_assertions(path)))
    NotebookClient(notebook, timeout=180, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert outputs
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
