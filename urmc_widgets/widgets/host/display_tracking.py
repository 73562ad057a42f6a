"""Track whether a widget is displayed, so that its data is in the browser only while it is.

A notebook saves the state of every open widget, displayed or not. The browser reports when a
widget's last view is removed (js/src/host/view-tracking.ts). The kernel tracks displays too, for
outputs that are cleared before a browser renders them, and for tools that run a notebook with no
browser.
"""

from collections.abc import Callable, Hashable
from enum import Enum, auto
from functools import cache
from typing import Any
from weakref import WeakSet

import ipywidgets
from IPython.core.getipython import get_ipython

from ...text.state_pruner import get_open_widgets

# The trackers that have at least one location.
_active_trackers: WeakSet[DisplayTracker] = WeakSet()


class DataCarrier(Enum):
    """What delivers a widget's binary traits to the host."""

    NONE = auto()
    STATE = auto()
    # A tool with no browser saves the state as it receives it, and clearing outputs leaves it.
    OUTPUT = auto()


class DisplayTracker:
    """Records the locations (cells and Output widgets) in which one widget is displayed.

    `set_carrier` is called when it is displayed, and with `DataCarrier.NONE` when it no longer is.
    """

    def __init__(self, set_carrier: Callable[[DataCarrier], None]) -> None:
        self._set_carrier = set_carrier
        self._locations: set[Hashable] = set()

    def record_display(self, *, has_summary: bool) -> None:
        """Record a display in the current location, with a summary output if `has_summary`."""
        if shell := get_kernel_shell():
            _register_cell_hook(shell)
            if hasattr(shell.display_pub, "register_hook"):
                # Display hooks are thread-local, and any thread can display a widget.
                shell.display_pub.unregister_hook(_handle_display_message)
                shell.display_pub.register_hook(_handle_display_message)
            self._locations.add(_get_current_location())
            _active_trackers.add(self)
        uses_output = has_summary and _is_batch_execution() and not get_capturing_output_ids()
        self._set_carrier(DataCarrier.OUTPUT if uses_output else DataCarrier.STATE)

    def record_removal(self) -> None:
        """Record that the widget is not displayed. A remaining view responds with "shown"."""
        self._locations.clear()
        _active_trackers.discard(self)
        self._set_carrier(DataCarrier.NONE)

    def remove_location(self, location: Hashable) -> None:
        """Record that `location` was cleared, which is a removal if it was the only one."""
        if self._locations == {location}:
            self.record_removal()
        self._locations.discard(location)

    def handle_message(self, content: object) -> None:
        """Process the browser's "shown" and "hidden" messages. Other messages are ignored."""
        if content == {"type": "shown"}:
            self._set_carrier(DataCarrier.STATE)
        elif content == {"type": "hidden"}:
            self.record_removal()

    def close(self) -> None:
        """Record a removal, because nbconvert saves the last state even of a closed widget."""
        if self._locations:
            self.record_removal()


def get_kernel_shell() -> Any:
    """Return IPython's shell if it belongs to a kernel, or else None."""
    shell = get_ipython()
    return shell if hasattr(shell, "kernel") else None


def get_capturing_output_ids() -> frozenset[str]:
    """Return the model ids of the Output widgets that are capturing the current cell's output."""
    open_widgets = get_open_widgets().values()
    outputs = (widget for widget in open_widgets if isinstance(widget, ipywidgets.Output))
    return frozenset(output.model_id for output in outputs if output.msg_id)


def get_current_request() -> dict[str, Any]:
    """Return the message that the kernel is handling, or {} if there is none."""
    shell = get_kernel_shell()
    return (shell and shell.kernel.get_parent()) or {}


def get_current_cell_id() -> str | None:
    """Return the id of the notebook cell that is running, if the host sends one."""
    cell_id: str | None = (get_current_request().get("metadata") or {}).get("cellId")
    return cell_id


def _is_batch_execution() -> bool:
    """Return whether the cell was sent by a client that accepts no input, such as nbclient."""
    return get_current_request().get("content", {}).get("allow_stdin") is False


def _get_current_location() -> Hashable:
    message_id = get_current_request().get("header", {}).get("msg_id")
    return get_capturing_output_ids() or get_current_cell_id() or message_id


@cache
def _register_cell_hook(shell: Any) -> None:
    # Running a cell clears its previous outputs.
    shell.events.register("pre_run_cell", lambda cell: _clear_location(cell.cell_id))


def _handle_display_message(message: dict[str, Any]) -> dict[str, Any]:
    if message["msg_type"] == "clear_output":
        _clear_location(_get_current_location())
    return message


def _clear_location(location: Hashable) -> None:
    for tracker in list(_active_trackers):
        tracker.remove_location(location)
