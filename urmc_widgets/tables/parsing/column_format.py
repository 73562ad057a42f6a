"""A column's unit and decimal mark, and the options `units` and `decimal` that specify them."""

import json
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

lazy import pandas as pd

from ...argument_validation import validate_choice
from ...errors import InputError, Remedy, format_option
from .number_formats import DECIMAL_MARKS

type ColumnOption = str | Mapping[Any, str] | None
"""One value for every column, or a value for each column name."""

_ATTRS_KEY = "urmc_formats"


class ColumnFormat(NamedTuple):
    """How a column's numbers were written. An empty `unit` or `decimal` is undetermined."""

    unit: str = ""
    decimal: str = ""
    has_multiplier: bool = False
    """Whether every number had a multiplier, as in 5k."""


def validate_column_option(option_name: str, value: Any) -> ColumnOption:
    """Return the value of `decimal` or `units`, with a mapping's column names as strings."""
    choices = DECIMAL_MARKS if option_name == "decimal" else ("convert", "ignore")
    if not isinstance(value, Mapping):
        return None if value is None else validate_choice(option_name, value, choices)
    for name, item in value.items():
        if option_name == "decimal":
            validate_choice(option_name, item, choices)
        elif not isinstance(item, str) or not item.strip():
            raise InputError(
                f"{format_option(option_name)} needs a unit such as 'kg' for {name!r},"
                f" not {item!r:.60}."
            )
    return frozendict({str(name): item.strip() for name, item in value.items()})


def get_column_option(option: ColumnOption, name: Hashable) -> str:
    """Return the value of `decimal` or `units` for column `name`, or "" if it has none."""
    return option.get(str(name), "") if isinstance(option, Mapping) else option or ""


def create_unit_remedy(words: str, units: ColumnOption, name: Hashable, unit: str) -> Remedy:
    """Return the remedy that sets `unit` for column `name`, and keeps the rest of `units`."""
    return Remedy(words, units={**(units if isinstance(units, Mapping) else {}), str(name): unit})


def attach_formats(frame: pd.DataFrame, formats: Mapping[str, ColumnFormat]) -> pd.DataFrame:
    """Store `formats` in `frame.attrs`, and return `frame`.

    They are one JSON string, because pandas makes a deep copy of `attrs` in every operation.
    """
    records = {
        str(name): [*column_format, _compute_range(frame[name]) if column_format.unit else None]
        for name in frame.columns.tolist()
        if any(column_format := formats.get(str(name), ColumnFormat()))
    }
    if records:
        frame.attrs[_ATTRS_KEY] = json.dumps(records)
    return frame


def get_attached_formats(frame: pd.DataFrame) -> dict[str, ColumnFormat]:
    """Return the formats in `frame.attrs`.

    A column whose values have left their stored range may have been rescaled, and loses its unit.
    """
    records, formats = json.loads(frame.attrs.get(_ATTRS_KEY, "{}")), {}
    for index, name in enumerate(map(str, frame.columns.tolist() if records else ())):
        if name in records:
            unit, decimal, has_multiplier, stored_range = records[name]
            new_range = stored_range and _compute_range(frame.iloc[:, index])
            is_valid = (
                new_range and stored_range[0] <= new_range[0] <= new_range[1] <= stored_range[1]
            )
            formats[name] = ColumnFormat(unit if is_valid else "", decimal, has_multiplier)
    return formats


def _compute_range(column: "pd.Series[Any]") -> list[float] | None:
    has_numbers = column.dtype.kind in "iuf" and column.notna().any()
    return [float(column.min()), float(column.max())] if has_numbers else None
