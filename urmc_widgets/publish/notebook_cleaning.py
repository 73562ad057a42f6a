"""Remove the widget state that no output displays from a saved notebook.

js/src/host/state-pruning.ts applies the same rule when JupyterLab saves a notebook.
"""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text.atomic_write import write_atomically

type _Models = dict[str, dict[str, Any]]

_STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json"
# In JSON text: a reference in a trait, or the id of a view, which may be quoted inside HTML.
_REFERENCE_PATTERN = re.compile(r'(?:IPY_MODEL_|anywidget:|"model_id\\?": ?\\?")([^"\\\s]+)')
# `jslink` and `jsdlink` reference the widgets that they connect, and nothing references them.
_LINK_MODEL_NAMES = ("LinkModel", "DirectionalLinkModel")


def clean_notebook(path: Path) -> Counter[str]:
    """Remove the undisplayed widget models from the notebook at `path`, and count them by type.

    The file is replaced atomically, and only if a model is removed.
    """
    contents = path.read_bytes()
    notebook = _parse_notebook(contents, path)
    models = _get_models(notebook, path)
    outputs = [cell.get("outputs") for cell in notebook["cells"]]
    removed_ids = models.keys() - _find_displayed_ids(outputs, models)
    removed_counts = Counter(_get_type_name(models.pop(model_id)) for model_id in removed_ids)
    if removed_counts:
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(_serialize_notebook(notebook, contents))
    return removed_counts


def _parse_notebook(contents: bytes, path: Path) -> dict[str, Any]:
    try:
        notebook: dict[str, Any] = json.loads(contents)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a notebook: it is not valid JSON ({error}).") from error
    match notebook:
        case {"cells": [*cells], "metadata": {}} if all(isinstance(cell, dict) for cell in cells):
            return notebook
    raise InputError(f"{path} is not a notebook in format 4, which has 'cells' and 'metadata'.")


def _get_models(notebook: dict[str, Any], path: Path) -> _Models:
    """Return the dict in `notebook` that maps each model's id to its saved entry."""
    widgets = notebook["metadata"].get("widgets") or {_STATE_MIME_TYPE: {}}
    saved_state = widgets.get(_STATE_MIME_TYPE) if isinstance(widgets, dict) else None
    # Colab omits the "state" level.
    models = saved_state.get("state", saved_state) if isinstance(saved_state, dict) else None
    if isinstance(models, dict) and all(
        isinstance(model, dict) and isinstance(model.get("state"), dict)
        for model in models.values()
    ):
        return models
    raise InputError(f"Cannot clean {path}: metadata.widgets is not in ipywidgets' state format.")


def _find_references(value: object) -> set[str]:
    return set(_REFERENCE_PATTERN.findall(json.dumps(value, ensure_ascii=False)))


def _find_displayed_ids(outputs: object, models: _Models) -> set[str]:
    """Return the ids of the models reachable from `outputs`, and of the links between them."""
    displayed_ids: set[str] = set()
    pending_ids = _find_references(outputs)
    while pending_ids:
        model_id = pending_ids.pop()
        if model_id in models and model_id not in displayed_ids:
            displayed_ids.add(model_id)
            pending_ids |= _find_references(models[model_id]["state"])
    return displayed_ids | {
        model_id
        for model_id, model in models.items()
        if model.get("model_name") in _LINK_MODEL_NAMES
        and _find_references(model["state"]) <= displayed_ids
    }


def _get_type_name(model: dict[str, Any]) -> str:
    # Every anywidget has the model name "AnyModel", and its Python class in `_anywidget_id`.
    name = model["state"].get("_anywidget_id") or model.get("model_name") or "Widget"
    return str(name).rpartition(".")[2].removesuffix("Model")


def _serialize_notebook(notebook: dict[str, Any], original: bytes) -> bytes:
    """Return `notebook` as JSON with the indentation and line endings of `original`."""
    first_break = re.match(rb"\{(\r?\n)([ \t]*)", original)
    text = json.dumps(notebook, indent=first_break and first_break[2].decode(), ensure_ascii=False)
    # A lone surrogate becomes its JSON escape sequence.
    contents = text.encode(errors="backslashreplace")
    if first_break:
        contents = contents.replace(b"\n", first_break[1])
    return contents + original[len(original.rstrip()) :]
