"""Call vl-convert in a worker process.

Its JavaScript engine aborts the process when it cannot allocate memory, and ignores Ctrl-C while it
runs. With a worker process, an abort becomes an exception, and Ctrl-C takes effect immediately.
"""

import atexit
import errno
import os
import pickle
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from ..errors import InputError, import_optional
from ..text.progress import run_interruptibly
from . import vl_convert_worker

_WORKER_EXITED_MESSAGE = (
    "vl-convert, which draws the picture, stopped. It reserves about 70 GB of address space, though"
    " it uses little, so the usual cause is a limit such as `ulimit -v`. In a notebook, the chart's"
    " own menu can save it instead"
)

# Workers are reused, because starting one takes longer than most renders. They are keyed by process
# ID, because a forked process must start its own.
_idle_workers: defaultdict[int, list[Popen[bytes]]] = defaultdict(list)


def call_vl_convert(function: str, *arguments: Any, **options: Any) -> Any:
    """Call `function` of vl-convert in a worker. Concurrent calls use separate workers."""
    library = import_optional("vl_convert", extra="images", purpose="Saving a picture")
    idle_workers = _idle_workers[os.getpid()]
    process = _acquire_worker(idle_workers, Path(str(library.__file__)).parents[1])
    try:
        # Once Polars is imported, Ctrl-C no longer interrupts a read from a pipe.
        response = run_interruptibly(lambda: _send_request(process, (function, arguments, options)))
    except BaseException:
        _stop_worker(process)
        raise
    idle_workers.append(process)
    if isinstance(response, ValueError):
        raise InputError(f"The chart cannot be drawn. {response}")
    return response


def _acquire_worker(idle_workers: list[Popen[bytes]], library_directory: Path) -> Popen[bytes]:
    with suppress(IndexError):
        while (process := idle_workers.pop()).poll() is not None:
            _stop_worker(process)
        return process
    command = [sys.executable, "-P", vl_convert_worker.__file__, str(library_directory)]
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True)


def _send_request(process: Popen[bytes], request: object) -> Any:
    assert process.stdin
    assert process.stdout
    try:
        pickle.dump(request, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except BrokenPipeError, EOFError, pickle.UnpicklingError:
        raise OSError(errno.ENOMEM, _WORKER_EXITED_MESSAGE) from None


def _stop_worker(process: Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()


@atexit.register
def _stop_idle_workers() -> None:
    for process in _idle_workers.pop(os.getpid(), ()):
        _stop_worker(process)
