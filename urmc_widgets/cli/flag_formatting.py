"""Format options as command-line flags, for the messages and remedies that name them."""

import csv
import re
import shlex
from collections.abc import Iterable, Mapping
from io import StringIO
from typing import Any

from ..text.phrase_formatting import format_label

_ROW_OPTIONS = ("header", "skip_rows", "keep_rows")
_SPECIAL_VALUE_LABELS = {("header", False): "none", ("separator", "\t"): "tab"}


def format_flag(name: str) -> str:
    """Return the flag for the option `name`."""
    return "--" + name.replace("_", "-")


def format_option_as_flags(name: str, value: Any) -> str:
    """Format an option as flags that can be pasted into a shell.

    Examples
    --------
    >>> format_option_as_flags("na_values", ["no reply", -999])
    '--na-values "no reply" --na-values=-999'
    >>> format_option_as_flags("header", False)
    '--header none'
    >>> format_option_as_flags("transform", {"GDP": "log"})
    '--transform "GDP=log"'
    >>> format_option_as_flags("skip_rows", [2, 7, 8, 9])
    '--skip-rows 2,7-9'
    """
    if value is ... or value is True:
        return format_flag(name)
    if value is None or (value is False and name != "header"):
        return ""  # the default
    if isinstance(value, Mapping):
        return " ".join(
            _format_flag_values(name, [f"{_format_key(name, key)}={_format_csv_values(item)}"])
            for key, item in value.items()
        )
    if not _is_collection(value):
        return _format_flag_values(
            name, [_SPECIAL_VALUE_LABELS.get((name, value)) or _format_value(name, value)]
        )
    if name in _ROW_OPTIONS:
        ranges = _format_row_ranges(value) or ("none" if name == "header" else "")
        return ranges and f"{format_flag(name)} {ranges}"
    if name == "ordinal":
        levels = _format_csv_values(value)
        return _format_flag_values(name, [f"={levels}" if "=" in levels else levels])
    return _format_flag_values(name, [_format_value(name, item) for item in value])


def _format_flag_values(name: str, texts: list[str]) -> str:
    # A value that starts with a dash would be parsed as a flag, unless written as --flag=value.
    # No separate value can follow that form, so the next one repeats the flag.
    flag, arguments, takes_values = format_flag(name), [], False
    for text in texts:
        if text.startswith("-"):
            arguments.append(f"{flag}={_quote_argument(text)}")
        else:
            arguments += [_quote_argument(text)] if takes_values else [flag, _quote_argument(text)]
        takes_values = not text.startswith("-")
    return " ".join(arguments) or flag


def _format_key(name: str, key: object) -> str:
    """Return the column of COLUMN=VALUE. Levels may contain "=", so their column is quoted."""
    text = format_label(key)
    needs_quotes = name == "ordinal" and ("=" in text or text.startswith('"'))
    return '"{}"'.format(text.replace('"', '""')) if needs_quotes else text


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _format_value(name: str, value: object) -> str:
    if value is ...:
        return "..."
    # A column or a label is matched by its text, in which 2020.0 is not 2020.
    is_cell = name in ("na_values", "ordinal") and isinstance(value, float)
    return format_label(value).removesuffix(".0") if is_cell else format_label(value)


def _format_csv_values(value: Any) -> str:
    if not _is_collection(value):
        return _format_value("ordinal", value)
    line = StringIO()
    csv.writer(line, lineterminator="").writerow(_format_value("ordinal", item) for item in value)
    return line.getvalue()


def _format_row_ranges(rows: Iterable[int]) -> str:
    numbers = set(rows)
    starts = sorted(row for row in numbers if row - 1 not in numbers)
    ends = sorted(row for row in numbers if row + 1 not in numbers)
    return ",".join(
        f"{start}" if start == end else f"{start}-{end}"
        for start, end in zip(starts, ends, strict=True)
    )


def _quote_argument(text: str) -> str:
    """Quote `text` for a POSIX shell, and where possible in a form that also works on Windows."""
    if re.fullmatch(r"[\w-][\w.-]*", text):
        return text
    return shlex.quote(text) if re.search(r'[$`"!\\]', text) else f'"{text}"'
