"""The schema: a table with a row for each column, which says how that column is used."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import pandas as pd
lazy import polars as pl

from ..engine.option_types import TransformOption
from ..errors import InputError, format_option, format_suggestion
from ..text.atomic_write import write_atomically
from ..text.csv_writer import unescape_formula, write_csv
from ..text.phrase_formatting import format_list
from .frame_conversion import UnknownColumnError
from .options import normalize_column_names
lazy from .readers.dispatch import read_cells

type SchemaSource = pd.DataFrame | str | PathLike[str]

INDEX_NAME = "column"
_CHOICES = frozendict(
    role=("label", "attribute", "time", "ignored"),
    direction=("higher", "lower", ""),
    transform=(*get_args(TransformOption.__value__), ""),
    decimal=(".", ",", ""),
)
_INPUT_FIELDS = ("role", "direction", "transform", "unit", "decimal", "levels")
_OUTPUT_FIELDS = ("reason", "certain")
_DIRECTION_OPTIONS = frozendict(higher="higher_is_better", lower="lower_is_better")
_OPTION_BY_FIELD = frozendict(
    transform="transform", unit="units", decimal="decimal", levels="ordinal"
)


@dataclass(frozen=True)
class ColumnSchema:
    """One row of a schema. docs/schema.md describes the fields."""

    name: Hashable
    role: str
    direction: str = ""
    transform: str = ""
    unit: str = ""
    decimal: str = ""
    levels: tuple[Hashable, ...] = ()
    reason: str = ""
    certain: bool = True


def build_schema_frame(columns: Sequence[ColumnSchema]) -> pd.DataFrame:
    """Return `columns` as the data frame that users see and edit."""
    cells = {
        field: [getattr(column, field) for column in columns]
        for field in (*_INPUT_FIELDS, *_OUTPUT_FIELDS)
    }
    cells["levels"] = [
        json.dumps(levels, ensure_ascii=False, default=str) if levels else ""
        for levels in cells["levels"]
    ]
    names = pd.Index([column.name for column in columns], name=INDEX_NAME, tupleize_cols=False)
    return pd.DataFrame(cells, names)


def write_schema(schema: pd.DataFrame, path: Path, table_path: Path) -> None:
    """Write `schema` as CSV to `path`, which must not be `table_path`."""
    cells = {str(field): list(map(str, column)) for field, column in schema.reset_index().items()}
    with write_atomically(path, table_path) as temporary_path:
        write_csv(pl.DataFrame(cells), temporary_path)


@contextmanager
def expand_schema(keywords: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the keywords of `rank` with `schema` replaced by the options that it stands for.

    Within the block, a schema row whose column the table lacks is reported as that row.
    """
    other_keywords = {name: value for name, value in keywords.items() if name != "schema"}
    if keywords.get("schema") is None:
        yield other_keywords
        return
    columns = read_schema(keywords["schema"])
    try:
        yield _merge_options(columns, other_keywords)
    except UnknownColumnError as error:
        for column in columns:
            if str(column.name) == str(error.name):
                raise InputError(
                    f"The schema's row {column.name!r} has role {column.role!r}, but the table has"
                    f" no such column.{error.hint}"
                ) from None
        raise


def read_schema(source: object) -> list[ColumnSchema]:
    """Return the validated rows of a schema, which is a data frame or the path of a file."""
    if isinstance(source, pd.DataFrame):
        has_name_column = INDEX_NAME in source.columns and source.index.name != INDEX_NAME
        frame = source.set_index(INDEX_NAME) if has_name_column else source
        header = [INDEX_NAME, *map(str, frame.columns)]
        rows = [(f"{row[0]!r}", row) for row in frame.itertuples(name=None)]
    elif isinstance(source, str | PathLike):
        header, *file_rows = read_cells(source) or [[]]
        rows = [
            (f"{number} ({row[0]!r})", (unescape_formula(row[0]), *row[1:]))
            for number, row in enumerate(file_rows, 2)
            if any(map(str.strip, row))
        ]
    else:
        raise InputError(
            f"{format_option('schema')} takes the data frame that infer_schema returns, or the path"
            f" of a file, not a {type(source).__name__}."
        )
    fields = _validate_fields(header[1:])
    columns: dict[str, ColumnSchema] = {}
    for location, (name, *cells) in rows:
        column = _parse_row(location, name, dict(zip(fields, cells, strict=False)))
        if columns.setdefault(str(name), column) is not column:
            raise InputError(f"The schema's row {location} repeats that column. Keep one row.")
    return list(columns.values())


def _validate_fields(header: Iterable[str]) -> list[str]:
    fields, known_fields = (
        [name.strip().casefold() for name in header],
        _INPUT_FIELDS + _OUTPUT_FIELDS,
    )
    for field in filter(None, fields):
        if field not in known_fields or fields.count(field) > 1:
            raise InputError(
                f"The schema has an unknown or repeated field {field!r}."
                f"{format_suggestion(field, set(known_fields) - set(fields))} After the names of"
                f" the columns, its fields are {format_list(known_fields, repr)}."
            )
    if "role" not in fields:
        raise InputError("The schema needs the names of the columns first, and a field 'role'.")
    return fields


def _parse_row(location: str, name: Hashable, cells: Mapping[str, Any]) -> ColumnSchema:
    texts = {field: _format_cell(cells.get(field)) for field in _INPUT_FIELDS}
    for field, choices in _CHOICES.items():
        if texts[field].casefold() not in choices:
            raise InputError(
                f"The schema's row {location} has {field} {texts[field]!r:.60}."
                f"{format_suggestion(texts[field], choices)} The choices are"
                f" {format_list([repr(choice) if choice else 'empty' for choice in choices])}."
            )
        texts[field] = texts[field].casefold()
    levels = _parse_levels(location, texts.pop("levels"))
    return ColumnSchema(name, **texts, levels=levels, certain=True)


def _format_cell(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return json.dumps(cell, default=str)
    return "" if pd.api.types.is_scalar(cell) and pd.isna(cell) else str(cell).strip()


def _parse_levels(location: str, text: str) -> tuple[Hashable, ...]:
    if not text:
        return ()
    with suppress(ValueError, RecursionError, TypeError):
        levels = json.loads(text)
        if isinstance(levels, list) and len(set(levels)) == len(levels) > 1:
            return tuple(levels)
    raise InputError(
        f"The schema's row {location} has levels {text!r:.60}. Give two or more distinct levels,"
        ' lowest first, as in ["low", "medium", "high"].'
    )


def _merge_options(columns: Sequence[ColumnSchema], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options for `columns`, overridden by those in `keywords`."""

    def get_names(option_name: str) -> tuple[Hashable, ...]:
        return normalize_column_names(option_name, keywords.get(option_name))

    def find_names(role: str) -> list[Hashable]:
        return [column.name for column in columns if column.role == role]

    options = dict(keywords)
    if keywords.get("attributes") is None:
        label_names = set(map(str, get_names("label")))
        options["attributes"] = [
            name for name in find_names("attribute") if str(name) not in label_names
        ]
    else:
        options["attributes"] = get_names("attributes")
    if keywords.get("label") is None:
        label = (*find_names("label"), *find_names("time"))
        options["label"] = label[0] if len(label) == 1 else label
    attribute_names = set(map(str, options["attributes"]))
    attributes = [column for column in columns if str(column.name) in attribute_names]

    directed_names = {
        str(name) for option in _DIRECTION_OPTIONS.values() for name in get_names(option)
    }
    for direction, option in _DIRECTION_OPTIONS.items():
        options[option] = get_names(option) + tuple(
            column.name
            for column in attributes
            if column.direction == direction and str(column.name) not in directed_names
        )
    for field, option in _OPTION_BY_FIELD.items():
        values = {column.name: getattr(column, field) for column in attributes}
        overrides = keywords.get(option) or {}
        if isinstance(overrides, Mapping) and any(values.values()):
            overridden_names = set(map(str, overrides))
            options[option] = {
                name: value
                for name, value in values.items()
                if value and str(name) not in overridden_names
            } | dict(overrides)
    marks: Any = options.get("decimal")
    # One mark for the whole file also applies before it is pivoted or transposed.
    is_complete = isinstance(marks, dict) and set(map(str, marks)) == attribute_names
    if is_complete and set(map(str, marks.values())) in ({"."}, {","}):
        options["decimal"] = next(iter(marks.values()))
    return options
