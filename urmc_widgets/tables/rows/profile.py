"""The names and numbers of a table's rows, in the form that the row rules share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from string import digits, punctuation
from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import BoolArray, FloatArray, IntArray
from ..parsing.column_conversion import compute_sample_stride
from . import name_patterns as patterns
from .sum_detection import compute_resolutions, has_summary_values

# In a longer table, only the first row and the last few rows can start a search of the values.
MAX_SEARCHED_ROWS = 5_000
MAX_COLUMNS, TRAILING_ROW_COUNT = 40, 8
_WORD_BREAKS = bytes.maketrans((punctuation + digits).encode(), b" " * len(punctuation + digits))


class RowProfile:
    """A table's rows, from a file's cells or from a data frame.

    `text_columns` are arrays of strings and missing values. `read_values` returns the measures of
    some rows, with a row for each column. `missing_keys` yields a mask per rank or code column.
    """

    def __init__(
        self,
        row_count: int,
        text_columns: Sequence[Any],
        read_values: Callable[[IntArray | slice], FloatArray],
        missing_keys: Iterable[BoolArray],
    ) -> None:
        self.row_count, self._text_columns = row_count, text_columns
        self._read_values, self._missing_keys = read_values, missing_keys
        self._masks: dict[re.Pattern[str], BoolArray] = {}
        self._sample_rows: IntArray | slice = slice(None)
        if row_count > MAX_SEARCHED_ROWS:
            stride, stop = 5 * compute_sample_stride(row_count), row_count - TRAILING_ROW_COUNT
            self._sample_rows = np.r_[0:stop:stride, stop:row_count]
        self._samples = [
            _to_strings(column[self._sample_rows] if row_count > MAX_SEARCHED_ROWS else column)
            for column in text_columns
        ]
        self._texts = ["\n".join(sample).lower() for sample in self._samples]
        words = "\n".join(self._texts).encode(errors="replace").translate(_WORD_BREAKS).split()
        self.has_keywords = not patterns.KEYWORDS.isdisjoint(words)

    @cached_property
    def _distinct_counts(self) -> list[int]:
        return [len(set(sample)) for sample in self._samples]

    @cached_property
    def has_distinct_names(self) -> bool:
        """Whether most rows have a name of their own, unlike those of a long table."""
        return not self._samples or 2 * max(self._distinct_counts) > len(self._samples[0])

    @cached_property
    def names(self) -> "pd.Series[str]":
        """Each row's cell in the first of the text columns with about the most distinct cells."""
        for column, count in zip(self._text_columns, self._distinct_counts, strict=True):
            if count >= 0.9 * max(self._distinct_counts):
                return pd.Series(column).astype(str).fillna("").str.strip()
        return pd.Series("", range(self.row_count))

    def match_names(self, pattern: re.Pattern[str]) -> BoolArray:
        """Return a mask of the rows that have a name or a code in which `pattern` is found."""
        if pattern not in self._masks:
            mask = self._masks[pattern] = np.zeros(self.row_count, bool)
            for index, text in enumerate(self._texts if self.has_keywords else ()):
                if pattern.search(text):
                    self._mark_matches(mask, index, pattern)
        return self._masks[pattern]

    def _mark_matches(self, mask: BoolArray, index: int, pattern: re.Pattern[str]) -> None:
        distinct_count = self._distinct_counts[index]
        is_repeated = distinct_count < 0.9 * len(self._samples[index])
        rows = slice(None) if is_repeated else self._sample_rows
        codes, cells = pd.factorize(pd.Series(self._text_columns[index][rows]).astype(str))
        # A category such as "High income" names no row, but a long table repeats every name alike.
        is_balanced = len(set(np.bincount(codes[codes >= 0]).tolist())) == 1
        if is_balanced or 2 * distinct_count > max(self._distinct_counts):
            matches = [bool(pattern.search(cell[:120].lower())) for cell in cells.tolist()]
            mask[rows] |= np.array([*matches, False])[codes]

    def iter_region_codes(self) -> Iterator[list[str]]:
        """Yield each short text column that has a code such as DE1."""
        for sample, text in zip(self._samples, self._texts, strict=True):
            if len(sample) == self.row_count and patterns.REGION_CODE.search(text):
                yield sample

    @cached_property
    def is_unranked(self) -> BoolArray:
        """A mask of the rows that lack a rank or a code, which most rows have."""
        masks = [mask for mask in self._missing_keys if mask.mean() < 0.5]
        return np.asarray(np.any(masks, axis=0) if masks else np.zeros(self.row_count, bool))

    @cached_property
    def may_have_summaries(self) -> bool:
        """Whether a name or a quick test of the values calls for a full search of the values."""
        summary_patterns = (patterns.SUMMARY_WORD, patterns.WORLD, patterns.OFFICIAL_GROUP)
        if self.has_keywords and any(self.match_names(item).any() for item in summary_patterns):
            return self.row_count > 2 and len(self.sample_values) > 0
        return self.row_count > 3 and has_summary_values(self.sample_values, self.row_count)

    @cached_property
    def sample_values(self) -> FloatArray:
        return self._read_values(self._sample_rows)

    @cached_property
    def values(self) -> FloatArray:
        """The measures, with a row for each row of the table, and NaN for a missing value."""
        is_sampled = self.row_count > MAX_SEARCHED_ROWS
        values = (self._read_values(slice(None)) if is_sampled else self.sample_values).T
        return np.where(np.abs(values) < 1e100, values, np.nan)

    @cached_property
    def resolutions(self) -> FloatArray:
        return compute_resolutions(self.values)


def _to_strings(cells: Any) -> list[str]:
    strings: list[Any] = np.asarray(cells, object).tolist()
    if {str}.issuperset(map(type, strings)):
        return strings
    return [cell if isinstance(cell, str) else "" for cell in strings]
