"""The statistics of a table's numeric columns that the column rules read.

Only `is_exact_count` depends on the order of the rows.
"""

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...engine.array_types import FloatArray
from ..parsing.column_conversion import compute_sample_stride
from .header_patterns import classify_header, is_measure_header, is_placeholder, normalize_header

# In a table of up to this many rows, any pattern in the values may be chance.
SMALL_TABLE_ROWS = 5
# A correlation is significant if |r| exceeds this value, and this many standard errors.
_MIN_CORRELATION, _MIN_STANDARD_ERRORS = 0.6, 3
_MAX_COMPARED_COLUMNS = 100
# Every float of this magnitude is an integer.
_MAX_INTEGER = 2**53


@dataclass(frozen=True, eq=False)
class TableProfile:
    """The columns of `frame` that hold numbers, as `values_by_name`.

    `leading_names` are those that precede the name column, and `multiplier_names` those in which
    every number was written with a multiplier, as in 5k.
    """

    frame: pd.DataFrame
    values_by_name: Mapping[Hashable, NDArray[Any]]
    leading_names: Collection[Hashable]
    labels: "pd.Index[Any] | None"
    multiplier_names: Collection[str] = ()

    @property
    def has_labels(self) -> bool:
        return self.labels is not None

    @property
    def has_unique_labels(self) -> bool:
        return self.labels is not None and self.labels.is_unique

    @cached_property
    def columns(self) -> list[ColumnProfile]:
        """The columns that the rules apply to. A header such as x1 marks ad hoc data."""
        return [
            ColumnProfile(name, normalize_header(str(name)), values, self)
            for name, values in self.values_by_name.items()
            if name in self.leading_names or not is_placeholder(name)
        ]

    @cached_property
    def integer_columns(self) -> list[ColumnProfile]:
        """The `columns` of varying integers whose header names no measure."""
        return [
            column
            for column in self.columns
            if column.is_integer
            and column.row_count > 2
            and column.minimum < column.maximum
            and not is_measure_header(column.name)
        ]

    @cached_property
    def long_integer_columns(self) -> list[ColumnProfile]:
        """The `integer_columns` that have enough values to be evidence without a header."""
        return [column for column in self.integer_columns if column.row_count > SMALL_TABLE_ROWS]

    @cached_property
    def correlations(self) -> pd.DataFrame:
        """The correlations of the first columns, on a sample of the rows."""
        stride = compute_sample_stride(len(self.frame))
        columns = list(self.values_by_name.items())[:_MAX_COMPARED_COLUMNS]
        with np.errstate(all="ignore"):
            return pd.DataFrame({name: values[::stride] for name, values in columns}).corr()


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """A numeric column. `header` is its normalized name."""

    name: Hashable
    header: str
    values: NDArray[Any]
    table: TableProfile

    @cached_property
    def sample(self) -> FloatArray:
        """The finite values of evenly spaced rows, sorted."""
        return np.sort(_drop_non_finite(self.values[:: compute_sample_stride(len(self.values))]))

    @cached_property
    def minimum(self) -> float:
        return float(self.sample[0]) if self.row_count else np.nan

    @cached_property
    def maximum(self) -> float:
        return float(self.sample[-1]) if self.row_count else np.nan

    @cached_property
    def row_count(self) -> int:
        return len(self.sample)

    @cached_property
    def distinct_values(self) -> FloatArray:
        return self.sample[np.append(True, self.sample[1:] > self.sample[:-1])[: self.row_count]]

    @cached_property
    def is_integer(self) -> bool:
        if self.values.dtype.kind != "f":
            return True
        if any(value % 1 > 0 for value in self.values[:3].tolist() if abs(value) < _MAX_INTEGER):
            return False
        return self.is_within(-_MAX_INTEGER, _MAX_INTEGER) and not (self.sample % 1).any()

    @property
    def is_leading(self) -> bool:
        return self.name in self.table.leading_names

    @property
    def is_first(self) -> bool:
        """Whether only keys, by their headers, precede the column among the numeric ones."""
        names = takewhile(lambda name: name != self.name, self.table.values_by_name)
        return all(map(classify_header, names))

    @property
    def is_unique(self) -> bool:
        return len(self.distinct_values) == self.row_count

    @property
    def has_repeats(self) -> bool:
        return 2 * len(self.distinct_values) <= self.row_count

    @property
    def is_unrounded(self) -> bool:
        return bool((self.sample % 5).any())

    def matches_header(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.header))

    def is_within(self, low: float, high: float) -> bool:
        return low <= self.minimum and self.maximum <= high

    @cached_property
    def is_ranking(self) -> bool:
        """Whether the values number the rows from 0 or 1, in any order, with or without ties."""
        if not self.is_within(0, len(self.values)) or self.has_repeats:
            return False
        ranks = np.sort(_drop_non_finite(self.values))
        is_dense = np.diff(ranks).max() == 1 and np.mean(np.diff(ranks)) > 0.7
        competition_ranks = np.searchsorted(ranks, ranks) + ranks[0]
        return bool(ranks[0] <= 1 and (is_dense or np.mean(competition_ranks == ranks) >= 0.95))

    @property
    def is_exact_count(self) -> bool:
        """Whether the values count the rows in order, with no ties."""
        return self.is_ranking and bool((np.diff(self.values.astype(np.float64)) == 1).all())

    @property
    def is_balanced(self) -> bool:
        """Whether the values are equally frequent, as the levels of a design factor are."""
        if not self.is_integer or not self.has_repeats or self.minimum == self.maximum:
            return False
        if not self.row_count or len(self.values) % len(self.distinct_values):
            return False
        return not np.ptp(np.unique(self.values, return_counts=True)[1])

    def is_fixed_width(self, min_value: float, max_ratio: float = 10) -> bool:
        """Return whether the values are unrounded and of similar magnitude, as codes are."""
        has_similar_magnitude = (
            min_value <= self.minimum and self.maximum < max_ratio * self.minimum
        )
        return has_similar_magnitude and self.is_unrounded

    @property
    def is_correlated(self) -> bool:
        """Whether the column is significantly correlated with another, as a measure usually is."""
        if self.name not in self.table.correlations:
            return False
        threshold = _MIN_STANDARD_ERRORS / np.sqrt(_MIN_STANDARD_ERRORS**2 + self.row_count - 2)
        others = self.table.correlations[self.name].drop([self.name])
        return bool(others.abs().max() > max(_MIN_CORRELATION, threshold))

    @property
    def is_year_sequence(self) -> bool:
        """Whether the values are consecutive years, or evenly spaced ones that repeat."""
        if not self.is_within(1800, 2100) or self.minimum > 2035:
            return False
        steps = set(np.diff(self.distinct_values).tolist())
        return steps == {1} or (steps in ({5}, {10}) and self.is_balanced)

    @property
    def is_yyyymmdd(self) -> bool:
        """Whether the values are dates such as 20240131."""
        if not self.is_within(19000101, 21001231):
            return False
        month, day = self.sample // 100 % 100, self.sample % 100
        return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())

    @property
    def is_recent_serial_date(self) -> bool:
        """Whether the values could be a spreadsheet's dates since 2000, a few years apart."""
        is_in_range = self.is_within(36_526, 48_000) and self.maximum - self.minimum <= 2_000
        return is_in_range and self.is_unrounded


def _drop_non_finite(values: NDArray[Any]) -> FloatArray:
    floats: FloatArray = values.astype(np.float64)
    return floats.compress(np.abs(floats) < 1e300) if values.dtype.kind == "f" else floats
