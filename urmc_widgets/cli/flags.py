"""The command-line flags for the options of `rank` and `read_table`."""

import argparse
import csv
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..ranking.options import OPTION_CHOICES
from .flag_formatting import format_flag
lazy from ..tables.read_table import read_table
lazy from ..tables.readers.dispatch import read_column_names

_MAX_ROW_RANGE_LENGTH = 10_000_000


def parse_local_path(text: str) -> Path:
    if "://" in text:
        raise argparse.ArgumentTypeError("only files on this computer can be used")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser fails on "~$" names)


def _parse_row_numbers(text: str) -> list[int]:
    """Parse row numbers written as "3", "3,4" or "3-9"."""
    numbers: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r" *(\d{1,9})(?:-(\d{1,9}))? *", part)
        row_range = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(row_range) <= _MAX_ROW_RANGE_LENGTH:
            raise argparse.ArgumentTypeError(f"give rows as 3, 3,4 or 3-9, not {text!r}")
        numbers += row_range
    return numbers


def _parse_header(text: str) -> list[int] | bool:
    return False if text.lower() in ("none", "no", "false") else _parse_row_numbers(text)


def _parse_levels(text: str) -> tuple[str, list[str]]:
    """Parse "[COLUMN=]LOW,...,HIGH". The column is "" if the levels apply to all that match."""
    match = re.match(r'"((?:[^"]|"")*)"=|([^=]*)=', text)
    name = (match[2] or (match[1] or "").replace('""', '"')) if match else ""
    levels = next(csv.reader([text[match.end() :] if match else text], skipinitialspace=True))
    return name, [level.strip() for level in levels]


def _parse_column_option(text: str) -> tuple[str | None, str]:
    """Parse "[COLUMN=]VALUE". The column is None if the value applies to all."""
    name, separator, value = text.rpartition("=")
    return name if separator else None, value


def _parse_transform(text: str) -> tuple[str, str]:
    name, separator, kind = text.rpartition("=")
    if not separator:
        raise argparse.ArgumentTypeError(f"give a column's transform as GDP=log, not {text!r}")
    return name, kind


def _parse_separator(text: str) -> str:
    return "\t" if text.lower() in ("tab", r"\t") else text


_COLUMN_LIST_SETTINGS: dict[str, Any] = {"nargs": "*", "action": "extend", "metavar": "COLUMN"}
_COLUMN_OPTION_SETTINGS: dict[str, Any] = {"type": _parse_column_option, "action": "append"}
_ROW_LIST_SETTINGS: dict[str, Any] = {
    "type": _parse_row_numbers,
    "action": "extend",
    "metavar": "ROWS",
}
_RANKING_FLAGS: dict[str, dict[str, Any]] = {
    "schema": {
        "type": parse_local_path,
        "metavar": "CSV",
        "help": "each column's role, as 'urmc schema' writes it",
    },
    "label": {
        **_COLUMN_LIST_SETTINGS,
        "help": "the column that names the rows, or none to number them",
    },
    "attributes": {
        **_COLUMN_LIST_SETTINGS,
        "help": "the columns to rank on, in order (default: all numbers)",
    },
    "exclude": {
        **_COLUMN_LIST_SETTINGS,
        "metavar": "LABEL",
        "help": "rows to exclude, by their labels",
    },
    "best": {
        **_COLUMN_LIST_SETTINGS,
        "metavar": "LABEL",
        "help": "rows known to be near the top, which set the ranking's orientation",
    },
    "higher_is_better": {**_COLUMN_LIST_SETTINGS, "help": "attributes to reward when high"},
    "lower_is_better": {**_COLUMN_LIST_SETTINGS, "help": "attributes to reward when low"},
    "others": {"help": "the attributes with no stated direction (default: ask if it matters)"},
    "ordinal": {
        "type": _parse_levels,
        "action": "append",
        "metavar": "[COLUMN=]LOW,...,HIGH",
        "help": "rank on a text column, or on all that fit, with the levels in this order",
    },
    "missing": {"help": "how missing values are handled (default: estimate)"},
    "min_coverage": {
        "type": float,
        "metavar": "FRACTION",
        "help": "the fraction of attributes that a row needs, to be ranked (default: 0.6)",
    },
    "order": {"help": "the order in which attribute pairs are processed (default: given)"},
    "correlation": {"help": "how r is measured (default: pearson)"},
    "normalize": {"help": "how attributes are put on one scale (default: max)"},
    "outliers": {"help": "extreme values (default: ask if one decides the ranking)"},
    "transform": {
        "type": _parse_transform,
        "action": "append",
        "metavar": "COLUMN=log",
        "help": "rank on a function of a column",
    },
    "pivot": {
        **_COLUMN_LIST_SETTINGS,
        "help": "a long table's column of attribute names, then that of values",
    },
    "transpose": {"action": "store_true", "default": None, "help": "the objects are the columns"},
}
_READING_FLAGS: dict[str, dict[str, Any]] = {
    "header": {
        "type": _parse_header,
        "metavar": "ROWS",
        "help": "the header's row or rows, or 'none'",
    },
    "sheet": {"metavar": "NAME", "help": "a workbook's sheet, by name or by number from 1"},
    "decimal": {
        **_COLUMN_OPTION_SETTINGS,
        "metavar": "[COLUMN=]MARK",
        "help": "the decimal mark, '.' or ','",
    },
    "na_values": {
        **_COLUMN_LIST_SETTINGS,
        "metavar": "TEXT",
        "help": "additional missing-value markers",
    },
    "units": {
        **_COLUMN_OPTION_SETTINGS,
        "metavar": "convert|ignore|COLUMN=UNIT",
        "help": "what to do with mixed units, or the unit to convert a column to",
    },
    "encoding": {"metavar": "NAME", "help": "a text file's encoding, such as cp1252"},
    "separator": {
        "type": _parse_separator,
        "metavar": "CHARACTER",
        "help": "between fields, or 'tab'",
    },
    "text": {
        **_COLUMN_LIST_SETTINGS,
        "help": "columns to keep as text, though they look like numbers",
    },
    "skip_rows": {**_ROW_LIST_SETTINGS, "help": "rows to exclude, such as 7,12-15"},
    "keep_rows": {
        **_ROW_LIST_SETTINGS,
        "help": "rows to keep, though they look like totals or notes",
    },
}
OPTION_FLAGS = _RANKING_FLAGS | _READING_FLAGS


def add_flags(command: argparse.ArgumentParser) -> None:
    """Add a flag to `command` for every option of `rank` and `read_table`."""
    for title, options in (
        ("ranking", _RANKING_FLAGS),
        ("reading (rows count from 1)", _READING_FLAGS),
    ):
        group = command.add_argument_group(title)
        for name, settings in options.items():
            choices: dict[str, Any] = (
                {"metavar": "|".join(OPTION_CHOICES[name])} if name in OPTION_CHOICES else {}
            )
            group.add_argument(format_flag(name), **(settings | choices))


def extract_rank_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments for `rank` that correspond to the parsed flags."""
    options = {
        name: value for name in OPTION_FLAGS if (value := getattr(arguments, name)) is not None
    }
    for name in options.keys() & {"ordinal", "transform"}:
        options[name] = dict(options[name])
    if "" in options.get("ordinal", ()):
        if len(options["ordinal"]) > 1:
            raise InputError("Give --ordinal one list for all columns, or a column with each list.")
        options["ordinal"] = options["ordinal"][""]
    for name in options.keys() & {"decimal", "units"}:
        # A value for all columns replaces the earlier flags, and is replaced by later ones.
        column, value = options[name][-1]
        by_column = {column: value for column, value in options[name] if column is not None}
        options[name] = value if column is None else by_column
    column_options = [name for name in options if OPTION_FLAGS[name].get("metavar") == "COLUMN"]
    if arguments.file and any("," in column for name in column_options for column in options[name]):
        headers = _read_headers(arguments.file, options)
        for name in column_options:
            options[name] = _split_names(options[name], headers)
    for name in ("label", "pivot"):
        if len(options.get(name, ())) == 1:
            (options[name],) = options[name]
    return options


def _split_names(arguments: list[str], headers: list[str]) -> list[str]:
    """Return the names in `arguments`. "a,b" is two, unless `headers` has one of that name."""
    return [
        name
        for argument in arguments
        for name in (
            [argument]
            if argument in headers or "," not in argument
            else map(str.strip, argument.split(","))
        )
    ]


def _read_headers(file: Path, options: dict[str, Any]) -> list[str]:
    """Return the file's column names, followed by those that reshaping creates."""
    read_options = {
        name: options[name] for name in options.keys() & _READING_FLAGS.keys() - {"text"}
    }
    headers = read_column_names(file, read_options)
    pivot, transpose = _split_names(options.get("pivot", []), headers), "transpose" in options
    if pivot or transpose:
        with suppress(InputError):  # `rank` reports it
            headers += map(
                str, read_table(file, pivot=pivot or None, transpose=transpose, **read_options)
            )
    return headers
