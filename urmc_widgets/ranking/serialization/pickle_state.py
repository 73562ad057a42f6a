"""The pickle state of a Ranking or Model: a versioned format that names no internal module.

Each internal class is stored as `{kind: record}`, with the kinds and keys of `records`. Any change
to them needs a new `VERSION`, and older versions must still decode.

Version 2 adds a note's "kind". Version 3 adds the keys of the schema and its uncertain decisions.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from ...errors import InputError
from ...tables.columns.exclusion_reason import ExclusionReason
from .records import CODECS, KEY_BY_REASON, Record

VERSION = 3


@dataclass(frozen=True)
class _PublicClassReference:
    """Pickles as a reference to a class by its public name, instead of by its module path."""

    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (f"urmc_widgets:{self.name}",)


def build_reduce_value(name: str, parts: Record) -> tuple[Any, ...]:
    """Return the `__reduce__` value for the public class `name`, with `parts` as its state."""
    return object.__new__, (_PublicClassReference(name),), encode_state(parts)


def encode_state(parts: Record) -> dict[str, Any]:
    """Return the argument of `__setstate__` for an object that consists of `parts`."""
    return {"version": VERSION, "parts": _encode_value(parts)}


def decode_state(state: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `parts` that were passed to `encode_state`."""
    if state["version"] > VERSION:
        raise InputError("This pickle was written by a newer urmc-widgets. Upgrade to open it.")
    return dict(_decode_value(state["parts"]))


def _encode_value(value: Any) -> Any:
    """Encode `value` without internal classes. Every dict in the result is `{kind: record}`."""
    if type(value) is tuple:
        return tuple(map(_encode_value, value))
    if isinstance(value, ExclusionReason):
        return KEY_BY_REASON[value]
    for kind, codec in CODECS.items():
        if isinstance(value, codec.value_type):
            return {kind: {key: _encode_value(item) for key, item in codec.encode(value).items()}}
    if isinstance(value, Mapping):
        return {"mapping": {key: _encode_value(item) for key, item in value.items()}}
    return value


def _decode_value(encoded: Any) -> Any:
    if not isinstance(encoded, dict):
        return tuple(map(_decode_value, encoded)) if type(encoded) is tuple else encoded
    ((kind, contents),) = encoded.items()
    record = {key: _decode_value(item) for key, item in contents.items()}
    return record if kind == "mapping" else CODECS[kind].decode(record)
