"""Atomic file writes: a failure leaves the existing file unchanged."""

import errno
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from ..argument_validation import validate_path
from ..errors import InputError

# By default these end the process without unwinding the stack. Windows has no SIGHUP.
_TERMINATION_SIGNALS = [member for member in signal.Signals if member.name in ("SIGTERM", "SIGHUP")]
# The paths are kept here and not in each frame's `attrs`, which many pandas operations drop and
# which `to_parquet` would publish.
_input_paths: set[Path] = set()


def register_input_path(path: Path) -> None:
    """Record that a table was read from `path`, so that no output of this process overwrites it."""
    _input_paths.add(path.resolve())


@contextmanager
def _unwind_on_termination() -> Iterator[None]:
    """Let the block clean up before a termination signal ends the process.

    A signal that the application handles or ignores is unaffected. Only the main thread can set a
    handler.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    handled_signals = [
        number
        for number in _TERMINATION_SIGNALS
        if is_main_thread and signal.getsignal(number) is signal.SIG_DFL
    ]
    received_signal: int | None = None

    def raise_system_exit(number: int, _frame: object) -> None:
        nonlocal received_signal
        if received_signal is None:  # A second signal must not interrupt the cleanup.
            received_signal = number
            raise SystemExit(128 + number)

    try:
        for number in handled_signals:
            signal.signal(number, raise_system_exit)
        yield
    finally:
        for number in handled_signals:
            signal.signal(number, signal.SIG_DFL)
        if received_signal is not None:
            signal.raise_signal(received_signal)


@contextmanager
def write_atomically(path: str | os.PathLike[str], source: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path to write to, which becomes `path` if the block succeeds.

    The temporary file has the suffix of `path`, for writers that choose a format by it. A file
    that is replaced keeps its permissions, and a symbolic link keeps pointing at it. No
    registered input is overwritten, and nor is `source`, which another process may have read.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     with write_atomically(Path(directory, "note.txt")) as temporary_path:
    ...         _ = temporary_path.write_text("complete")
    ...     Path(directory, "note.txt").read_text()
    'complete'
    """
    requested_path = check_writable(path, source)
    target = requested_path.resolve()
    temporary_path = target.with_name(f".urmc-{uuid4().hex[:12]}{requested_path.suffix}")
    with _unwind_on_termination():
        try:
            # A private file's new contents must also be private while they are written.
            temporary_path.touch(0o600 if target.exists() else 0o666, exist_ok=False)
            yield temporary_path
            with temporary_path.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary_path)
            temporary_path.replace(target)
            # An input that was registered at this path had been deleted.
            _input_paths.discard(target)
        except OSError as error:
            # Report the requested path, because the user never sees the temporary one.
            raise OSError(error.errno, error.strerror or str(error), str(requested_path)) from error
        finally:
            with suppress(OSError):
                temporary_path.unlink()


def check_writable(path: object, source: Path | None = None) -> Path:
    """Return `path` as a Path, or raise an error if it is not writable or is an input."""
    requested_path = validate_path("path", path)
    target = requested_path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {requested_path}: there is no directory {target.parent}.")
    if not target.exists():
        return requested_path
    if not target.is_file():
        description = "a directory" if target.is_dir() else "not a regular file"
        raise InputError(
            f"Cannot write {requested_path}: it is {description}. Give the name of a file."
        )
    input_paths = filter(None, (source, *_input_paths))
    if any(input_path.exists() and input_path.samefile(target) for input_path in input_paths):
        raise InputError(f"{requested_path} is the file being read. Give the output another name.")
    # A rename would bypass the file's write protection.
    if not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(requested_path))
    return requested_path
