"""Format column names and values as Python source."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import groupby

import numpy as np
import pandas as pd

_MIN_RANGE_LENGTH = 5


def format_literal(value: object) -> str:
    """Return source for `value`. A type such as a date becomes a string, which `rank` matches."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = value.item()
    if isinstance(value, Mapping):
        pairs = (f"{format_literal(key)}: {format_literal(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Collection) and not isinstance(value, str | bytes):
        return "[" + ", ".join(map(format_literal, value)) + "]"
    if isinstance(value, float) and math.isfinite(value):
        return repr(value).removesuffix(".0")
    if value is None or isinstance(value, int):
        return repr(value)
    source = repr(str(value))
    return source if '"' in source else f'"{source[1:-1]}"'


def format_row_numbers_literal(numbers: Iterable[int]) -> str:
    """Return source for a list of `numbers`, with each long consecutive run as a range."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(map(int, numbers)), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        is_long = len(run) >= _MIN_RANGE_LENGTH
        parts += [f"*range({run[0]}, {run[-1] + 1})"] if is_long else map(str, run)
    return f"[{', '.join(parts)}]"


def has_exact_literal(name: object) -> bool:
    """Return whether the column name or label `name` has a literal that equals it."""
    return type(name) in (str, int)


def format_column_access(table_variable: str, frame: pd.DataFrame, name: Hashable) -> str:
    """Return source that reads column `name` of `frame` from `table_variable`."""
    if has_exact_literal(name):
        return f"{table_variable}[{format_literal(name)}]"
    return f"{table_variable}[{table_variable}.columns[{frame.columns.get_loc(name)}]]"
