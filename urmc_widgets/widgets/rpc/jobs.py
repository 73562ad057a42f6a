"""A job that pauses at each progress update, so that the kernel can process a cancel message.

A job has its own thread, but runs only while the kernel thread waits for it. So it never runs
concurrently with a cell or a what-if, and a job that is never resumed uses no CPU time.
"""

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread, current_thread

from .protocol import Progress


class _JobCancelled(BaseException):
    """Unwinds a cancelled job's stack. `except Exception` does not catch it."""


@dataclass(frozen=True)
class ProgressUpdate:
    """The progress, and the optional file chunk, that a job reports when it pauses."""

    progress: Progress
    chunk: bytes | None


class Job(Thread):
    """A thread that runs `function`, starting at the first call of `advance`."""

    def __init__(self, function: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self._function, self._caller_context = function, copy_context()
        self._resume_signals: SimpleQueue[bool] = SimpleQueue()
        self._results: SimpleQueue[object] = SimpleQueue()
        self.start()

    @staticmethod
    def get_current() -> Job | None:
        """Return the job that is running on the current thread, or None."""
        thread = current_thread()
        return thread if isinstance(thread, Job) else None

    def advance(self) -> object:
        """Resume the job, and return its next `ProgressUpdate` or result, or raise its error."""
        self._resume_signals.put(True)
        try:
            result = self._results.get()
        except KeyboardInterrupt:
            self.cancel()
            raise
        if isinstance(result, BaseException):
            raise result
        return result

    def cancel(self) -> None:
        """Stop the job at its current or next pause."""
        self._resume_signals.put(False)

    def pause(self, update: ProgressUpdate) -> None:
        """From the job's thread, pass `update` to `advance` and block until resumed."""
        self._results.put(update)
        self._wait_for_resume()

    def run(self) -> None:
        try:
            self._wait_for_resume()
            self._results.put(self._caller_context.run(self._function))
        except BaseException as error:
            self._results.put(error)

    def _wait_for_resume(self) -> None:
        if not self._resume_signals.get():
            raise _JobCancelled
