"""An RPC client for tests, which sends requests to a widget as its view does."""

import json


class RequestError(Exception):
    """An error response. `remedies` maps each remedy's label to its id."""

    def __init__(self, error):
        super().__init__(error["message"])
        self.remedies = {remedy["label"]: remedy["id"] for remedy in error["remedies"]}


def collect_responses(widget, method, **params):
    """Send the request `method`, and return every response message with its buffers."""
    if method in ("flip_ranking", "confirm_orientation"):
        params.setdefault("revision", widget._revision)
    messages = []

    def record_message(content, buffers=None):
        if "storage_key" not in content:
            messages.append((content, buffers))

    widget.send = record_message
    try:
        widget._handle_custom_msg({"method": method, "id": "q", "params": params}, [])
        while messages[-1][0].get("paused"):
            widget._handle_custom_msg({"resume": "q"}, [])
    finally:
        del widget.send
    return [
        (json.loads(json.dumps(content, allow_nan=False)), buffers) for content, buffers in messages
    ]


def send_request(widget, method, **params):
    response, _ = collect_responses(widget, method, **params)[-1]
    if "error" in response:
        raise RequestError(response["error"])
    return response["result"]


def get_object_id(widget, position):
    """Return the view's id for the object at `position` in the current ranking."""
    return {"revision": widget._revision, "position": position}


def exclude_objects(widget, *positions):
    send_request(
        widget,
        "exclude_objects",
        objects=[get_object_id(widget, position) for position in positions],
    )


def edit_cell(widget, position, attribute, text):
    send_request(
        widget, "edit_cells", object=get_object_id(widget, position), cells={attribute: text}
    )
