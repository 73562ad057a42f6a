"""Long operations report their progress, and can be interrupted."""

import signal
import subprocess
import sys
import threading

import pytest

import urmc_widgets as urmc
from urmc_widgets.tables.readers import dispatch
from urmc_widgets.text import progress
from urmc_widgets.text.progress import report_progress, run_interruptibly


def test_ctrl_c_interrupts_a_blocking_library_call():
    released = threading.Event()

    def block_after_interrupt():
        signal.raise_signal(signal.SIGINT)
        released.wait()

    with pytest.raises(KeyboardInterrupt):
        run_interruptibly(block_after_interrupt)
    released.set()


def test_reading_a_large_file_shows_and_clears_the_elapsed_time(tmp_path, monkeypatch):
    path, written, has_output = tmp_path / "table.csv", [], threading.Event()
    path.write_text("name,a,b\nA,1,2\nB,2,5\nC,4,6\n")
    original_read = dispatch._read_by_signature

    def record_write(text):
        written.append(text)
        has_output.set()

    def read_after_output(*arguments):
        has_output.wait(30)
        return original_read(*arguments)

    monkeypatch.setattr(sys.stderr, "write", record_write)
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setattr(dispatch, "_PROGRESS_THRESHOLD_BYTES", 0)
    monkeypatch.setattr(dispatch, "_read_by_signature", read_after_output)
    assert len(urmc.rank(path).labels) == 3
    assert "".join(written).startswith("\rReading: ")
    assert "".join(written).endswith("   \r")


def test_the_bar_stays_on_one_line_and_is_cleared_after_an_error(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    threads_before = set(threading.enumerate())

    def run_nested_bars():
        with (
            report_progress(True, "Outer") as report_outer,
            report_progress(True, "Inner") as report_inner,
        ):
            report_outer(0.25)
            report_outer(0.5)
            report_inner(0.75)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_nested_bars()
    output = capsys.readouterr().err
    lines = [line.partition("|")[0] for line in output.split("\r") if line.strip()]
    assert lines == ["Outer:  25%", "Outer:  50%", "Inner:  75%"]
    assert output.endswith("   \r")
    assert not {"\n", "\x1b"} & set(output)
    assert set(threading.enumerate()) <= threads_before


def test_a_short_operation_does_not_import_tqdm():
    script = """
import sys
from urmc_widgets.text import progress
progress.DELAY_SECONDS = 999
with progress.report_progress(True, "Writing") as report, progress.report_elapsed_time("Reading"):
    report(0.5)
print("tqdm" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
