"""Limit the rate of a widget's state messages, and always deliver the last state.

A Jupyter server drops every message above 1,000 a second, which a loop that sets a trait exceeds.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from threading import RLock, Timer
from typing import Any

from .display_tracking import get_kernel_shell

type Message = dict[str, Any]

# The refill rate and the capacity of the token bucket.
_MESSAGES_PER_SECOND = 30
_MAX_BURST_MESSAGES = 30
_RESEND_DELAY_SECONDS = 0.1


class MessageThrottle:
    """Merges the trait updates and scenarios that exceed the rate, and sends them from a timer.

    Parameters
    ----------
    send_message
        Sends a comm message and its buffers.
    send_state
        Sends the current values of the named traits.
    """

    def __init__(
        self,
        send_message: Callable[[Message, list[bytes] | None], None],
        send_state: Callable[[set[str]], None],
    ) -> None:
        self._send_message = send_message
        self._send_state = send_state
        self._lock = RLock()
        self._timer: Timer | None = None
        self._token_count = float(_MAX_BURST_MESSAGES)
        self._refill_time = time.monotonic()
        self._pending_scenario: Message | None = None
        self._pending_state: dict[str, Any] = {}
        self._pending_buffers: dict[str, bytes] = {}
        # The traits that were deferred during the current cell or comm message.
        self._deferred_names: set[str] = set()
        self._is_hook_registered = False

    def send(self, message: Message, buffers: list[bytes] | None) -> None:
        """Send `message`, or defer it if a later one can supersede it and the rate is exceeded."""
        is_mergeable = message["method"] == "update" or "scenario" in message.get("content", ())
        with self._lock:
            if is_mergeable and get_kernel_shell() and (self._timer or not self._consume_token()):
                self._defer_message(message, buffers or [])
            else:
                self.flush()
                self._send_message(message, buffers)

    def flush(self) -> None:
        """Send the deferred messages. The view expects a scenario before its ranking's traits."""
        with self._lock:
            if self._timer is None:
                return
            self._timer.cancel()
            scenario = self._pending_scenario
            state, buffers = self._pending_state, self._pending_buffers
            self._timer, self._pending_scenario = None, None
            self._pending_state, self._pending_buffers = {}, {}
            self._token_count, self._refill_time = 0, time.monotonic()
            if scenario:
                self._send_message(scenario, None)
            if state or buffers:
                buffer_paths = [[name] for name in buffers]
                update = {"method": "update", "state": state, "buffer_paths": buffer_paths}
                self._send_message(update, list(buffers.values()))

    def _consume_token(self) -> bool:
        now = time.monotonic()
        refill_count = (now - self._refill_time) * _MESSAGES_PER_SECOND
        self._token_count = min(self._token_count + refill_count, _MAX_BURST_MESSAGES) - 1
        self._refill_time = now
        return self._token_count >= 0

    def _defer_message(self, message: Message, buffers: list[bytes]) -> None:
        if message["method"] == "update":
            # Every binary trait is at the top level, so each path is one name.
            names = [name for (name,) in message["buffer_paths"]]
            self._pending_state |= message["state"]
            self._pending_buffers |= zip(names, buffers, strict=True)
            self._deferred_names.update(message["state"], names)
        else:
            self._pending_scenario = message
        if self._timer is None:
            self._timer = Timer(1 / _MESSAGES_PER_SECOND, self.flush)
            self._timer.start()
        if not self._is_hook_registered:
            self._is_hook_registered = True
            get_kernel_shell().events.register("post_execute", self._handle_post_execute)

    def _handle_post_execute(self) -> None:
        with self._lock:
            get_kernel_shell().events.unregister("post_execute", self._handle_post_execute)
            names, self._deferred_names = self._deferred_names, set()
            self._is_hook_registered = False
            # nbclient reads no message after the cell ends.
            self.flush()
        # A linked widget, such as a slider, can exceed the server's limit by itself. The server
        # resets that limit when the kernel becomes idle, so the traits are sent again after that.
        with suppress(RuntimeError):
            asyncio.get_running_loop().call_later(_RESEND_DELAY_SECONDS, self._send_state, names)
