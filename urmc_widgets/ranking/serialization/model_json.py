"""A model as JSON. docs/models.md describes the format."""

import hashlib
import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...argument_validation import validate_path
from ...engine.normalize import Scale
from ...engine.preprocessing import Preprocessing
from ...errors import InputError
from ...text.atomic_write import write_atomically
from ..fitting import FittedParameters
from ..options import Options
from .records import decode_moments, decode_preprocessing, encode_moments, encode_preprocessing

FORMAT, VERSION = "urmc-widgets model", 2


def write_model(fitted: FittedParameters, path: str | PathLike[str], source: Path | None) -> None:
    """Write the model as JSON to `path`, which must not be `source`, the fitted table's file."""
    document = _to_json_types(_encode_document(fitted))
    document["checksum"] = _compute_checksum(document)
    # No indent: it would put each of the m² correlations and moments on its own line.
    text = json.dumps(document, ensure_ascii=False)
    with write_atomically(path, source) as temporary_path:
        # "backslashreplace" writes a lone surrogate as a valid JSON escape.
        temporary_path.write_text(text + "\n", "utf-8", "backslashreplace")


def read_model(path: str | PathLike[str]) -> FittedParameters:
    """Read a model's file."""
    file = validate_path("path", path)
    try:
        document = json.loads(file.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is damaged, or is not a model: it is not valid JSON.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{file} is not a model that Model.save wrote.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(
            f"{file} is a model of version {version}, and this urmc-widgets reads up to version "
            f"{VERSION}. Upgrade to a newer one to open it."
        )
    damaged_message = (
        f"{file} is damaged, or was edited after it was saved. Use another copy, or fit again."
    )
    if document.pop("checksum", None) != _compute_checksum(document):
        raise InputError(damaged_message)
    try:
        return _decode_document(_convert_lists_to_tuples(document))
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(damaged_message) from error


def _encode_document(fitted: FittedParameters) -> dict[str, Any]:
    columns = _get_attribute_arrays(fitted)
    attributes = [
        {
            "name": name,
            **{key: column[index] for key, column in columns.items()},
            **({"levels": fitted.levels[name]} if name in fitted.levels else {}),
            **{
                key: value
                for key, value in encode_preprocessing(fitted.preprocessing[index]).items()
                if value is not None
            },
        }
        for index, name in enumerate(fitted.names)
    ]
    return {
        "format": FORMAT,
        "version": VERSION,
        "options": _encode_settings(fitted.options),
        "label": fitted.label,
        "has_time_label": fitted.has_time_label,
        "orientation": fitted.orientation,
        "cells": fitted.cell_options,
        "attributes": attributes,
        "order": fitted.order,
        "correlations": fitted.correlations,
        "moments": encode_moments(fitted.moments),
    }


def _encode_settings(options: Options) -> dict[str, Any]:
    """Return the options that name no attribute. The others are stored with each attribute."""
    return {
        "missing": options.missing,
        "order": options.order,
        "correlation": options.correlation,
        "normalize": options.normalize,
        "others": options.others,
        "outliers": options.outliers,
        "min_coverage": options.min_coverage,
        "pivot": options.pivot,
        "transpose": options.transpose,
    }


def _get_attribute_arrays(fitted: FittedParameters) -> dict[str, Any]:
    return {
        "weight": fitted.weights,
        "swept": fitted.sweep_weights,
        "direction": fitted.directions,
        "low": fitted.low,
        "high": fitted.high,
        "zero": fitted.scale.zero,
        "span": fitted.scale.span,
    }


def _decode_document(document: Mapping[str, Any]) -> FittedParameters:
    attributes = {attribute["name"]: attribute for attribute in document["attributes"]}

    def get_column(key: str) -> Any:
        return np.array([attribute[key] for attribute in attributes.values()], dtype=float)

    def collect_values(key: str) -> dict[Any, Any]:
        return {name: attribute[key] for name, attribute in attributes.items() if key in attribute}

    moments = {key: np.array(value, dtype=float) for key, value in document["moments"].items()}
    settings = document["options"]
    options = Options(
        missing=settings["missing"],
        order=settings["order"],
        correlation=settings["correlation"],
        normalize=settings["normalize"],
        others=settings["others"],
        outliers=settings["outliers"],
        min_coverage=settings["min_coverage"],
        pivot=settings["pivot"],
        transpose=settings["transpose"],
        label=document["label"] or None,
        attributes=tuple(attributes),
        higher_is_better=tuple(
            name for name, sign in collect_values("direction").items() if sign > 0
        ),
        lower_is_better=tuple(
            name for name, sign in collect_values("direction").items() if sign < 0
        ),
        ordinal=collect_values("levels") or None,
        transform=collect_values("transform"),
    )
    return FittedParameters(
        options=options,
        names=tuple(attributes),
        label=document["label"],
        levels=frozendict(collect_values("levels")),
        cell_options=frozendict(document["cells"]),
        skipped=frozendict(),
        file_notes=(),
        low=get_column("low"),
        high=get_column("high"),
        preprocessing=tuple(map(_decode_attribute_preprocessing, attributes.values())),
        moments=decode_moments({**moments, "objects": int(moments["objects"])}),
        correlations=np.array(document["correlations"], dtype=float),
        order=np.array(document["order"], dtype=np.intp),
        sweep_weights=get_column("swept"),
        directions=get_column("direction").astype(np.intp),
        unused_direction_names=(),
        weights=get_column("weight"),
        scale=Scale(get_column("zero"), get_column("span")),
        has_time_label=document.get("has_time_label", False),
        orientation=int(document.get("orientation", 0)),
    )


def _decode_attribute_preprocessing(attribute: Mapping[str, Any]) -> Preprocessing:
    rank_arrays = {
        key: np.array(attribute[key], float) for key in ("steps", "percentiles") if key in attribute
    }
    defaults = dict.fromkeys(["transform", "caps", "steps", "percentiles"])
    return decode_preprocessing({**defaults, **attribute, **rank_arrays})


def _to_json_types(value: Any) -> Any:
    """Convert `value` to JSON types. A name such as a date becomes text, which still matches it."""
    if isinstance(value, np.ndarray | np.number | np.bool_):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _to_json_types(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(_to_json_types, value))
    return value if isinstance(value, str | int | float | None) else str(value)


def _convert_lists_to_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _convert_lists_to_tuples(item) for key, item in value.items()}
    return tuple(map(_convert_lists_to_tuples, value)) if isinstance(value, list) else value


def _compute_checksum(document: Any) -> str:
    """Return a digest that is independent of whitespace, key order, and 1 versus 1.0."""
    canonical = json.loads(json.dumps(document), parse_int=float)
    return hashlib.sha256(json.dumps(canonical, sort_keys=True).encode()).hexdigest()
