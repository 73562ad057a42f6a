"""Start js/src/host/state-pruning.ts for a chart or result that an Output widget may hold.

A notebook saves an Output's contents as widget state, which outlives the cell's output. A script
in an output cannot access the notebook to prune that state, but a widget can.
"""

import sys
from hashlib import sha256
from typing import Any

lazy import anywidget
lazy import ipywidgets
lazy from IPython.core.getipython import get_ipython

from ..bundle import read_bundle_file


def attach_state_pruner(html: str) -> str:
    """Return `html`, with a reference to the hidden pruner widget if a kernel has an Output open.

    The reference keeps the pruner in the saved state, so it also runs in a reopened notebook.
    """
    if "ipywidgets" not in sys.modules or not hasattr(get_ipython(), "kernel"):
        return html
    open_widgets = get_open_widgets()
    if not any(isinstance(widget, ipywidgets.Output) for widget in open_widgets.values()):
        return html
    script = read_bundle_file("pruner.js")
    # With a content hash as its id, the pruner replaces earlier kernels' copies in a notebook.
    model_id = sha256(script).hexdigest()[:32]
    if model_id not in open_widgets:
        type("StatePruner", (anywidget.AnyWidget,), {"_esm": script.decode()})(model_id=model_id)
    return f'{html}<span hidden data-urmc-pruner="anywidget:{model_id}"></span>'


def get_open_widgets() -> dict[str, Any]:
    """Return this process's open widgets by model id."""
    # The public accessor of this registry, Widget.widgets, is deprecated and has no replacement.
    return dict(ipywidgets.widgets.widget._instances)  # noqa: SLF001
