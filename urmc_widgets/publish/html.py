"""A widget as one self-contained page."""

import re
from base64 import b64encode
from collections.abc import Mapping

from ..bundle import read_bundle_file
from ..text.templating import render_template


def render_page(
    state: Mapping[str, object], *, title: str, body: str, bundle_name: str = "view.js.gz"
) -> str:
    """Return a page that renders a widget from `state`, in the widget slot of the HTML `body`."""
    return render_template(
        "publish/templates/page.html",
        title=title,
        body_html=body,
        model=_serialize_model(state),
        bundle=b64encode(read_bundle_file(bundle_name)).decode(),
    )


def render_widget_slot(fallback: str = "") -> str:
    """Return the element that the widget mounts in. Without JavaScript, it shows `fallback`."""
    return render_template("publish/templates/widget_slot.html", fallback_html=fallback)


def render_header(title: str, description: str) -> str:
    """Return the escaped title and description. A blank line starts a new paragraph."""
    paragraphs = list(filter(None, map(str.strip, re.split(r"\n\s*\n", description))))
    return render_template("publish/templates/header.html", title=title, paragraphs=paragraphs)


def _serialize_model(state: Mapping[str, object]) -> dict[str, object]:
    """Return `state` in Jupyter's format for a saved model, with its buffers in base64."""
    buffers = {name: value for name, value in state.items() if isinstance(value, bytes)}
    return {
        "state": {name: value for name, value in state.items() if name not in buffers},
        "buffers": [
            {"path": [name], "data": b64encode(buffers[name]).decode()} for name in buffers
        ],
    }
