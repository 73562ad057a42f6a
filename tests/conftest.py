import os
import signal
import sys
from pathlib import Path

import pytest

TESTS_DIRECTORY = Path(__file__).parent

# Workers, kernels and other subprocesses inherit this environment. They import the checkout,
# and run startup/sitecustomize.py.
os.environ["PYTHONPATH"] = f"{TESTS_DIRECTORY.parent}{os.pathsep}{TESTS_DIRECTORY / 'startup'}"
# The workers already occupy every core, and idle OpenBLAS threads busy-wait.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Without cached bytecode, every subprocess would compile its imports again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_configure(config):
    # A process that is started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # By default, xdist discards the order below and schedules files by their test count.
    config.option.loadscopereorder = False


def pytest_collection_modifyitems(items):
    """Order whole files: first those outside tests/browser, then those that use JupyterLab.

    Playwright keeps an event loop running in the main thread, which Dask cannot share, so every
    worker must run its browser tests last. Of those, the JupyterLab files are the slowest, and
    starting them early lets the workers finish together.
    """
    lab_paths = {item.path for item in items if "lab" in item.fixturenames}
    browser_directory = TESTS_DIRECTORY / "browser"
    items.sort(key=lambda item: (item.path.parent == browser_directory, item.path not in lab_paths))


@pytest.fixture
def as_file(tmp_path):
    """Return a function that saves a frame, or text, as a CSV file."""

    def write_csv(table, name="table.csv"):
        text = table if isinstance(table, str) else table.to_csv(index=False)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write_csv
