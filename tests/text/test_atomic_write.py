import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from urmc_widgets import InputError
from urmc_widgets.text.atomic_write import write_atomically

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def write_text(path, text):
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text)


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def existing_path(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    return path


def test_the_existing_file_is_unchanged_until_the_write_completes(existing_path):
    with write_atomically(existing_path) as temporary_path:
        temporary_path.write_text("new")
        assert (existing_path.read_text(), temporary_path.suffix) == ("old", ".csv")
    assert existing_path.read_text() == "new"
    assert list(existing_path.parent.iterdir()) == [existing_path]


@pytest.mark.parametrize("error_type", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_the_existing_file_and_no_temporary_file(existing_path, error_type):
    def raise_during_write():
        with write_atomically(existing_path) as temporary_path:
            temporary_path.write_text("half")
            raise error_type

    with pytest.raises(error_type):
        raise_during_write()
    assert existing_path.read_text() == "old"
    assert list(existing_path.parent.iterdir()) == [existing_path]


@requires_posix
def test_a_new_file_has_the_default_permissions(existing_path):
    write_text(existing_path.with_name("new.csv"), "new")
    assert get_mode(existing_path.with_name("new.csv")) == get_mode(existing_path)


@requires_posix
def test_a_replaced_file_keeps_its_permissions_and_the_temporary_file_is_private(existing_path):
    existing_path.chmod(0o640)
    with write_atomically(existing_path) as temporary_path:
        assert get_mode(temporary_path) == 0o600
    assert get_mode(existing_path) == 0o640


@requires_posix
def test_writing_to_a_symlink_replaces_its_target(existing_path):
    link = existing_path.with_name("latest.csv")
    link.symlink_to(existing_path)
    write_text(link, "new")
    assert link.is_symlink()
    assert existing_path.read_text() == "new"


def test_the_error_names_a_missing_directory(tmp_path):
    with pytest.raises(InputError, match=r"there is no directory .*reports"):
        write_text(tmp_path / "reports" / "page.html", "new")


def test_a_directory_path_is_rejected(tmp_path):
    with pytest.raises(InputError, match="it is a directory"):
        write_text(tmp_path, "new")


@requires_posix
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_a_termination_signal_removes_the_temporary_files_and_ends_the_process(
    existing_path, signal_name
):
    script = f"""
import signal, sys
from urmc_widgets.text.atomic_write import write_atomically
signal.signal(signal.{signal_name}, signal.SIG_DFL)
with write_atomically(sys.argv[1]) as outer, write_atomically(sys.argv[1] + ".new"):
    outer.write_text("half")
    signal.raise_signal(signal.{signal_name})
"""
    process = subprocess.run([sys.executable, "-c", script, existing_path], check=False)
    assert process.returncode == -signal.Signals[signal_name]
    assert [path.read_text() for path in existing_path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, signal.default_int_handler])
def test_only_the_default_signal_handler_is_replaced_and_it_is_restored(existing_path, handler):
    previous_handler = signal.signal(signal.SIGTERM, handler)
    try:
        with write_atomically(existing_path):
            assert (signal.getsignal(signal.SIGTERM) is handler) == (handler is not signal.SIG_DFL)
        assert signal.getsignal(signal.SIGTERM) is handler
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def test_a_worker_thread_can_write(existing_path):
    with ThreadPoolExecutor() as pool:
        pool.submit(write_text, existing_path, "new").result()
    assert existing_path.read_text() == "new"
