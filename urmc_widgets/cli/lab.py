"""Launch JupyterLab on editable copies of the examples, or on a new notebook."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..errors import InputError, import_optional

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
# The examples are inside the package in a wheel, and beside it in a checkout.
EXAMPLE_DIRECTORIES = (_PACKAGE_DIRECTORY / "notebooks", _PACKAGE_DIRECTORY.parent / "notebooks")
QUICK_TOUR_FILE_NAME = "01_quick_tour.ipynb"


def require_jupyterlab() -> None:
    """Raise ImportError that names the required extra if JupyterLab is not installed."""
    if find_spec("jupyterlab") is None:
        import_optional("jupyterlab", extra="lab", purpose="'urmc lab'")


def copy_examples(directory: Path) -> Path:
    """Copy the examples that `directory` lacks into it, and return the quick tour's path."""
    source = next(
        (path for path in EXAMPLE_DIRECTORIES if (path / QUICK_TOUR_FILE_NAME).is_file()), None
    )
    if source is None:
        raise InputError("The example notebooks are missing. Install urmc-widgets again.")
    directory.mkdir(parents=True, exist_ok=True)
    for example in sorted(source.glob("*.ipynb")):
        _write_if_absent(directory / example.name, example.read_bytes())
    return directory / QUICK_TOUR_FILE_NAME


def create_notebook(file: Path, options: Mapping[str, Any], directory: Path) -> Path:
    """Write a notebook that explores `file`, without overwriting one, and return its path."""
    directory.mkdir(parents=True, exist_ok=True)
    content = _build_notebook(_format_relative_path(directory, file), options)
    for number in count(1):
        path = directory / f"{file.stem.lstrip('.')}{f'-{number}' if number > 1 else ''}.ipynb"
        # An existing notebook with identical content is reused.
        if _write_if_absent(path, content) or (path.is_file() and path.read_bytes() == content):
            break
    return path


def _write_if_absent(path: Path, content: bytes) -> bool:
    """Write `content` to `path` unless it exists, and return whether it was written."""
    try:
        stream = path.open("xb")
    except FileExistsError:
        return False
    try:
        with stream:
            stream.write(content)
    except BaseException:
        path.unlink()  # a partial file would never be overwritten
        raise
    return True


def _format_relative_path(directory: Path, file: Path) -> str:
    directory, file = directory.resolve(), file.parent.resolve() / file.name
    return (file.relative_to(directory) if file.is_relative_to(directory) else file).as_posix()


def _build_notebook(file: str, options: Mapping[str, Any]) -> bytes:
    v4 = import_optional("nbformat.v4", extra="lab", purpose="'urmc lab'")
    arguments = ", ".join([repr(file), *(f"{name}={value!r}" for name, value in options.items())])
    cells = [
        (
            "markdown",
            "# Explore a ranking\n\nChoose **Run ▸ Run All Cells**. Then read what the ranking"
            " rewards: the numbers alone cannot tell good from bad, so add"
            " `higher_is_better=[...]` or `lower_is_better=[...]` where it has them wrong.",
        ),
        ("code", f"import urmc_widgets as urmc\n\nexplorer = urmc.explore({arguments})\nexplorer"),
        # No cell reads the ranking: its output would be stale after a what-if, and it would raise
        # a pending question.
        (
            "markdown",
            "The **Rank** tab lists every row, and **Download CSV** saves them. Once you have"
            " answered any question above, run one of these in a new cell:\n\n"
            "- `explorer.ranking.table` is the ranking at that moment, as a data frame.\n"
            '- `explorer.save_html("ranking.html")` writes one web page to share.',
        ),
    ]
    cell_factories = {"markdown": v4.new_markdown_cell, "code": v4.new_code_cell}
    notebook = v4.new_notebook(
        # With fixed ids, the same file and options give the same bytes.
        cells=[
            cell_factories[kind](source, id=f"cell-{index}")
            for index, (kind, source) in enumerate(cells)
        ],
        metadata={
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
        },
    )
    return f"{v4.writes(notebook)}\n".encode()


def launch_jupyterlab(notebook: Path, jupyter_arguments: Sequence[str]) -> int:
    """Run JupyterLab in the directory of `notebook`, with that notebook open, until it exits."""
    settings = {
        "--ServerApp.root_dir": notebook.parent.resolve(),
        "--LabApp.default_url": f"/lab/tree/{quote(os.fsencode(notebook.name))}",
    }
    specified_flags = {argument.partition("=")[0] for argument in jupyter_arguments}
    defaults = [
        f"{name}={value}" for name, value in settings.items() if name not in specified_flags
    ]
    command = [sys.executable, "-P", "-m", "jupyterlab", *defaults, *jupyter_arguments]
    # The kernel must use this interpreter, which has the package, and not a user-level kernel.
    environment = {"JUPYTER_PREFER_ENV_PATH": "1", **os.environ}
    if os.name == "posix":
        os.execve(sys.executable, command, environment)
    signal.signal(signal.SIGINT, lambda *_: None)  # JupyterLab handles Ctrl+C
    return subprocess.call(command, env=environment)
