"""Notify a widget when a container such as VBox displays, adds or removes it.

ipywidgets sends a box's children no such events.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import ipywidgets

from .display_tracking import get_kernel_shell


@dataclass(frozen=True, eq=False)
class BoxListener:
    """The callbacks of one widget, for events of the boxes that contain it at any depth."""

    on_display: Callable[[], None]
    on_add: Callable[[], None]
    on_remove: Callable[[], None]


_listeners: dict[ipywidgets.Widget, BoxListener] = {}


def add_box_listener(widget: ipywidgets.Widget, listener: BoxListener) -> None:
    """Register the callbacks of `widget`, which stays referenced until `remove_box_listener`."""
    if shell := get_kernel_shell():
        _register_box_formatter(shell)
        _listeners[widget] = listener


def remove_box_listener(widget: ipywidgets.Widget) -> None:
    """Unregister the callbacks of `widget`, if it has any."""
    _listeners.pop(widget, None)


@cache
def _register_box_formatter(shell: Any) -> None:
    # IPython calls the HTML formatter whenever it displays a box.
    shell.display_formatter.formatters["text/html"].for_type(ipywidgets.Box, _handle_box_display)


def _handle_box_display(box: ipywidgets.Box) -> None:
    for listener in _find_listeners([box]):
        listener.on_display()


def _handle_children_change(change: Any) -> None:
    old, new = set(_find_listeners(change.old)), set(_find_listeners(change.new))
    for listener in old - new:
        listener.on_remove()
    for listener in new - old:
        listener.on_add()


def _find_listeners(widgets: Iterable[ipywidgets.Widget]) -> Iterator[BoxListener]:
    """Yield the listeners of `widgets` and their descendants, and observe each box visited."""
    for widget in widgets:
        if isinstance(widget, ipywidgets.Box):
            widget.observe(_handle_children_change, "children")
            yield from _find_listeners(widget.children)
        elif widget in _listeners:
            yield _listeners[widget]
