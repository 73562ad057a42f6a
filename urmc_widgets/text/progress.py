"""Progress output for long operations: one line on stderr, cleared at the end."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from threading import Event, Thread
from time import monotonic

from ..errors import InputError, format_option
lazy from .progress_bar import ProgressBar

# An operation that takes less than this many seconds prints nothing.
DELAY_SECONDS = 1.0
_POLL_SECONDS = 0.1
_PERCENT_FORMAT = "{l_bar}{bar:20}| {remaining} left"
_SECONDS_FORMAT = "{desc}: {n} s"


@contextmanager
def report_progress(
    progress: bool | Callable[[float], object], description: str
) -> Iterator[Callable[[float], object]]:
    """Yield a callback for the fraction done: `progress` itself, or one that updates a bar."""
    if callable(progress):
        yield progress
        return
    if not isinstance(progress, bool):
        raise InputError(
            f"{format_option('progress')} takes True, False or a function, not {progress!r}."
        )
    with _open_delayed_bar(description, _PERCENT_FORMAT, total=100) as set_count:
        yield lambda fraction: progress and set_count(round(100 * fraction))


@contextmanager
def report_elapsed_time(description: str, may_be_long: bool = True) -> Iterator[None]:
    """Show the elapsed seconds of an operation that cannot report the fraction done."""
    if not may_be_long:
        yield
        return
    done, start = Event(), monotonic()

    def count_seconds() -> None:
        with _open_delayed_bar(description, _SECONDS_FORMAT) as set_count:
            while not done.wait(_POLL_SECONDS):
                set_count(round(monotonic() - start))

    counter = Thread(target=count_seconds, daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()


def run_interruptibly[Result](work: Callable[[], Result]) -> Result:
    """Return the result of `work`, a blocking library call that does not handle Ctrl-C.

    `work` runs in a daemon thread while the calling thread polls. After Ctrl-C it continues to
    completion, so it must have no side effects.
    """
    future: Future[Result] = Future()

    def run_work() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run_work, daemon=True).start()
    while not wait([future], timeout=_POLL_SECONDS).done:
        pass
    return future.result()


@contextmanager
def _open_delayed_bar(
    description: str, bar_format: str, total: int | None = None
) -> Iterator[Callable[[int], None]]:
    """Yield a function that sets the count of a bar, which is created after `DELAY_SECONDS`.

    With tqdm's own `delay`, even a short operation would import tqdm.
    """
    start = monotonic()
    bar: ProgressBar | None = None

    def set_count(count: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(count - bar.n)
        elif sys.stderr and monotonic() - start >= DELAY_SECONDS:  # pythonw has no stderr
            bar = stack.enter_context(ProgressBar(description, bar_format, count, total))

    with ExitStack() as stack:
        yield set_count
