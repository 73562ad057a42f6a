"""Row filters. Each provides a row mask, the code that computes it, and a caption."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import BoolArray
from ...errors import InputError
from ...text.phrase_formatting import format_label, format_list
from ..codegen.literals import format_column_access, format_literal


@dataclass(frozen=True)
class ColumnFilter:
    """A filter on one column. A column has at most one filter."""

    column: Hashable

    @property
    def id(self) -> str:
        return f"column {format_label(self.column)}"


@dataclass(frozen=True)
class RangeFilter(ColumnFilter):
    """Keeps the rows with a value from `low` to `high` inclusive, and drops missing values."""

    low: float | None
    high: float | None

    def __post_init__(self) -> None:
        if self.low is None and self.high is None:
            raise InputError("Give a lowest value, a highest value, or both.")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise InputError(f"No value is {self._format_range()}: put the lower number first.")

    def compute_mask(self, frame: pd.DataFrame) -> BoolArray:
        numbers = frame[self.column].astype(float)
        low = -np.inf if self.low is None else self.low
        return numbers.between(low, np.inf if self.high is None else self.high).to_numpy(bool)

    def generate_code(self, table_variable: str, frame: pd.DataFrame) -> str:
        column = format_column_access(table_variable, frame, self.column)
        if frame[self.column].dtype not in (np.dtype(float), np.dtype(int)):
            column += ".astype(float)"
        if self.low is None:
            return f"{column}.le({format_literal(self.high)})"
        if self.high is None:
            return f"{column}.ge({format_literal(self.low)})"
        return f"{column}.between({format_literal(self.low)}, {format_literal(self.high)})"

    def format_caption(self) -> str:
        return f"{format_label(self.column)} {self._format_range()}"

    def _format_range(self) -> str:
        if self.low is None:
            return f"at most {self.high:,.15g}"
        if self.high is None:
            return f"at least {self.low:,.15g}"
        return f"from {self.low:,.15g} to {self.high:,.15g}"


@dataclass(frozen=True)
class ValueFilter(ColumnFilter):
    """Keeps the rows with one of `values` if `is_inclusive`, or else the other rows.

    None in `values` matches a missing value.
    """

    values: tuple[str | None, ...]
    is_inclusive: bool

    def __post_init__(self) -> None:
        if not self.values:
            raise InputError("Tick at least one value.")

    def compute_mask(self, frame: pd.DataFrame) -> BoolArray:
        column = frame[self.column]
        is_missing = column.isna().to_numpy()
        is_match = to_string_column(column).isin(self._present_values).to_numpy(bool) & ~is_missing
        return np.asarray(
            (is_match | is_missing if None in self.values else is_match) == self.is_inclusive
        )

    def generate_code(self, table_variable: str, frame: pd.DataFrame) -> str:
        column, cells = format_column_access(table_variable, frame, self.column), frame[self.column]
        conditions = [f"{column}.isna()"] if None in self.values else []
        if self._present_values:
            is_string = pd.api.types.infer_dtype(cells, skipna=True) == "string"
            string_column = column if is_string else f'{column}.astype("string")'
            conditions.insert(0, f"{string_column}.isin({format_literal(self._present_values)})")
        condition = conditions[0] if len(conditions) == 1 else f"({' | '.join(conditions)})"
        return condition if self.is_inclusive else f"~{condition}"

    def format_caption(self) -> str:
        values = format_list(
            ["(blank)" if text is None else text for text in self.values], max_items=3
        )
        return f"{format_label(self.column)}: {'only' if self.is_inclusive else 'all but'} {values}"

    @property
    def _present_values(self) -> list[str]:
        return [text for text in self.values if text is not None]


@dataclass(frozen=True)
class ExclusionFilter:
    """Excludes the objects at the baseline row indices `rows`."""

    rows: tuple[int, ...]
    labels: tuple[str, ...]

    @property
    def id(self) -> str:
        # Unique, because no two exclusion filters contain the same row.
        return f"row {self.rows[0]}"

    def compute_mask(self, frame: pd.DataFrame) -> BoolArray:
        return ~np.isin(np.arange(len(frame)), self.rows)

    def generate_code(self, table_variable: str, frame: pd.DataFrame) -> str:
        return f"~np.isin(np.arange(len({table_variable})), {format_literal(self.rows)})"

    def format_caption(self) -> str:
        return f"Without {format_list(self.labels, max_items=3)}"


Filter = RangeFilter | ValueFilter | ExclusionFilter


def to_string_column(column: "pd.Series[Any]") -> "pd.Series[str]":
    """Return the strings that a filter displays and matches. Missing values stay missing."""
    return column.astype("string")
