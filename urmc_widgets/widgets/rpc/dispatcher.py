"""Route the requests of protocol.py to their handlers, and send the responses."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from ...errors import InputError, use_option_formatter
from ..whatif.option_labels import format_control_label
from .jobs import Job, ProgressUpdate
from .protocol import LONG_REQUESTS, Handlers, Progress, Question

# A closed page never resumes its jobs. Above this count, the longest-paused job is cancelled.
_MAX_PAUSED_JOBS = 8


class MessageSender(Protocol):
    """Sends a custom message to the view, as a widget does."""

    def send(self, content: object, buffers: list[bytes] | None = None) -> None: ...


class RequestDispatcher:
    """Responds to messages of the form {"method": name, "id": ..., "params": {...}}.

    A long request runs as a job, which pauses at each progress update until {"resume": id} or
    {"cancel": id} arrives.

    Parameters
    ----------
    sender
        Sends the responses.
    get_handlers
        Returns the current handler of each request name.
    serialize_error
        Converts an error to the payload of an error response.
    """

    def __init__(
        self,
        sender: MessageSender,
        get_handlers: Callable[[], Handlers],
        serialize_error: Callable[[InputError], Question],
    ) -> None:
        self._sender = sender
        self._get_handlers = get_handlers
        self._serialize_error = serialize_error
        self._paused_jobs: dict[object, Job] = {}

    def handle_message(self, content: object) -> None:
        """Start, resume or cancel a request. Other messages are ignored."""
        match content:
            case {"method": name, "id": request_id, "params": arguments}:
                self._send_response(
                    request_id, partial(self._start_request, request_id, name, arguments)
                )
            case {"resume": request_id}:
                self._send_response(request_id, partial(self._resume_job, request_id))
            case {"cancel": request_id}:
                self._cancel_job(request_id)

    def close(self) -> None:
        """Cancel every paused job."""
        for request_id in list(self._paused_jobs):
            self._cancel_job(request_id)

    def _send_response(self, request_id: object, get_result: Callable[[], object]) -> None:
        try:
            with use_option_formatter(format_control_label):
                result = get_result()
            if isinstance(result, ProgressUpdate):
                buffers = None if result.chunk is None else [result.chunk]
                self._sender.send(
                    {"id": request_id, "progress": result.progress, "paused": True}, buffers
                )
            else:
                self._sender.send({"id": request_id, "result": result})
        except InputError as error:
            self._send_error(request_id, error)
        except KeyboardInterrupt:
            self._send_error(request_id, InputError("The kernel was interrupted."))
        except Exception as error:
            # Every request needs a response. Re-raising writes the traceback to the kernel's log.
            parts = [*getattr(error, "__notes__", []), f"{type(error).__name__}: {error}"]
            self._send_error(request_id, InputError(" ".join(parts)))
            raise

    def _start_request(self, request_id: object, name: str, arguments: dict[str, Any]) -> object:
        handler = partial(self._get_handlers()[name], **arguments)
        if name not in LONG_REQUESTS:
            return handler()
        self._paused_jobs[request_id] = Job(handler)
        if len(self._paused_jobs) > _MAX_PAUSED_JOBS:
            self._cancel_job(next(iter(self._paused_jobs)))
        return self._resume_job(request_id)

    def _resume_job(self, request_id: object) -> object:
        job = self._paused_jobs.pop(request_id, None)
        if job is None:
            raise InputError("The request was cancelled. Try again.")
        result = job.advance()
        if isinstance(result, ProgressUpdate):
            self._paused_jobs[request_id] = job
        return result

    def _cancel_job(self, request_id: object) -> None:
        if job := self._paused_jobs.pop(request_id, None):
            job.cancel()

    def _send_error(self, request_id: object, error: InputError) -> None:
        self._sender.send({"id": request_id, "error": self._serialize_error(error)})


def report_progress(progress: Progress | None = None, chunk: bytes | None = None) -> None:
    """From a job's thread, send a progress update or a file chunk, and block until resumed."""
    if job := Job.get_current():
        job.pause(ProgressUpdate(progress or {}, chunk))
    else:
        raise RuntimeError("report_progress must be called from the thread of a long request.")
