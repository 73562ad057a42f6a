"""Detect and pivot long tables, and transpose tables that have a column for each object."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..engine.array_types import IntArray
from ..errors import InputError, Remedy, format_option
from ..text.phrase_formatting import format_count, format_label, format_list
from .columns.exclusion_reason import IDENTIFIER_REASONS, ExclusionReason
from .columns.header_patterns import VALUE, normalize_header
from .columns.label_selection import (
    build_labels,
    find_time_columns,
    is_code_column,
    select_name_column,
)
from .frame_conversion import deduplicate_headers
from .notes import Note, NoteKind
from .parsing.affixes import classify_affixed_cell
from .parsing.column_conversion import (
    format_cell_value,
    is_text_column,
    normalize_text,
    sample_column,
)
from .size_limits import check_size, check_width

_SERIES = re.compile(
    r"\b(series?|série|indicators?|indicador|indicateur|indicatore|indikator|indic|wskaźnik|ukazatel"
    r"|variable|variabile|measure|metric|statistic|element|merkmal|kennzahl|показатель)\b|指标|指標|지표"
)
_YEAR = re.compile(r"(?<!\d)(1[89]|2[01])\d\d(?!\d)")
_MAX_REMEDIES = 4
_MAX_SERIES_CANDIDATES = 12
_MAX_UNNAMED_SERIES = 4


def _combine_codes(first: IntArray, second: IntArray) -> IntArray:
    """Return a code for each distinct pair of codes, numbered in order of first occurrence."""
    codes: IntArray = pd.factorize(first * (second.max(initial=0) + 1) + second)[0]
    return codes


def _count_codes(codes: IntArray) -> int:
    return int(codes.max(initial=-1)) + 1


@dataclass(frozen=True, eq=False)
class LongTable:
    """A table that may be in long format, with one measure of one object in each row.

    `numeric_columns` holds its attributes before pivoting, and `exclusion_reasons` has the reason
    for each other column.
    """

    frame: pd.DataFrame
    numeric_columns: Mapping[Hashable, NDArray[Any]]
    exclusion_reasons: Mapping[Hashable, ExclusionReason]

    @cached_property
    def _code_cache(self) -> dict[Hashable, IntArray]:
        return {}

    def factorize_column(self, name: Hashable) -> IntArray:
        """Return the values of column `name` as codes from 0, in order of first occurrence."""
        if name not in self._code_cache:
            column = self.frame[name]
            column = column.astype(str) if column.dtype == object else column
            codes, unique_values = pd.factorize(column, use_na_sentinel=False)
            if self.exclusion_reasons.get(name) is ExclusionReason.TEXT:
                codes = pd.factorize(np.array(list(map(normalize_text, unique_values)), object))[0][
                    codes
                ]
            self._code_cache[name] = codes
        return self._code_cache[name]

    def is_determined_by(self, name: Hashable, codes: IntArray) -> bool:
        """Return whether column `name` has exactly one value for each distinct code in `codes`."""
        pair_codes = _combine_codes(codes, self.factorize_column(name))
        return _count_codes(pair_codes) == _count_codes(codes)

    @cached_property
    def time_columns(self) -> list[Hashable]:
        return find_time_columns(self.frame, self.exclusion_reasons)

    @cached_property
    def dimensions(self) -> list[Hashable]:
        """The columns that could identify a row's object, measure or year."""
        dimension_reasons = (ExclusionReason.TEXT, *IDENTIFIER_REASONS)
        names = [
            name
            for name, reason in self.exclusion_reasons.items()
            if reason in dimension_reasons or name in self.time_columns
        ]
        return [
            name
            for name in names
            if 1 < _count_codes(self.factorize_column(name)) < len(self.frame)
        ]

    def identify_objects(self, series: Hashable) -> tuple[list[Hashable], IntArray]:
        """Return the key columns, and each row's object code.

        The key is a minimal list of columns that distinguishes the rows within each value of
        `series`.
        """
        candidates = [
            name
            for name in self.dimensions
            if not self.is_determined_by(name, self.factorize_column(series))
        ]
        name_columns = select_name_column(
            self.frame,
            [name for name in candidates if self.exclusion_reasons[name] is ExclusionReason.TEXT],
        )
        candidates.sort(
            key=lambda name: (
                name not in name_columns,
                name not in self.time_columns,
                -_count_codes(self.factorize_column(name)),
            )
        )
        key, object_codes, cell_codes = (
            [],
            np.zeros(len(self.frame), np.intp),
            self.factorize_column(series),
        )
        for name in candidates:
            if _count_codes(cell_codes) < len(cell_codes) and not self.is_determined_by(
                name, cell_codes
            ):
                key.append(name)
                object_codes, cell_codes = (
                    _combine_codes(codes, self.factorize_column(name))
                    for codes in (object_codes, cell_codes)
                )
        return key, object_codes

    def find_value_columns(self, series: Hashable, object_codes: IntArray) -> list[Hashable]:
        """Return the columns that could hold the values, the most likely first."""
        names = [name for name in self.numeric_columns if name != series]
        names = [name for name in names if not self.is_determined_by(name, object_codes)] or names
        names = [
            name for name in names if not self.is_determined_by(name, self.factorize_column(series))
        ] or names
        value_counts = {name: int(np.isfinite(self.numeric_columns[name]).sum()) for name in names}
        if _are_year_headers(names):
            dense_names = [
                name for name in names if value_counts[name] >= 0.8 * max(value_counts.values())
            ]
            if len(dense_names) > _MAX_REMEDIES:  # Offer only the most recent years.
                return sorted(dense_names, key=str, reverse=True)[:_MAX_REMEDIES]
            names = dense_names
        return sorted(
            names,
            key=lambda name: (not VALUE.search(normalize_header(str(name))), -value_counts[name]),
        )

    def raise_if_long(self) -> None:
        """Raise InputError with pivot remedies if the table is in long format."""
        candidates = sorted(self.dimensions, key=self._compute_series_sort_key)
        for series in candidates[:_MAX_SERIES_CANDIDATES]:
            key, object_codes = self.identify_objects(series)
            codes = self.factorize_column(series)
            is_crossed = (
                _count_codes(_combine_codes(object_codes, codes))
                == len(codes)
                >= 1.5 * _count_codes(object_codes)
            )
            if (
                not is_crossed
                or _count_codes(object_codes) < 3
                or 5 * len(codes) < _count_codes(object_codes) * _count_codes(codes)
            ):
                continue
            # If the only dimensions are names and years, the names are objects and not series.
            if (
                set(key) <= set(self.time_columns)
                and _count_codes(codes) > _MAX_UNNAMED_SERIES
                and not _is_series_header(series)
            ):
                continue
            # A panel of one measure can be ranked as it is, if the measure has bounds.
            has_bounds = ExclusionReason.UNCERTAINTY in self.exclusion_reasons.values()
            if series in self.time_columns and has_bounds:
                return
            value_columns = self.find_value_columns(series, object_codes)
            if not value_columns or not (
                len(self._varying_columns) == 1 or self._has_mixed_measures(series)
            ):
                return
            remedies = self.create_pivot_remedies(series, value_columns)
            if len(self._varying_columns) > 1:
                remedies.append(Remedy("Rank the rows as they are", label=[*key, series]))
            message = (
                f"This is a long table: each {format_label(tuple(key))} has a row for each"
                f" {series!r}, so its rows are not objects."
                f" {self.format_value_question(value_columns)}"
            )
            raise InputError(message.rstrip(), *remedies)

    def format_value_question(self, value_columns: Sequence[Hashable]) -> str:
        """Return a question that asks which of `value_columns` to use, or "" if there is one."""
        if len(value_columns) == 1:
            return ""
        return (
            "Which year is to be ranked?"
            if _are_year_headers(value_columns)
            else "Which column has the values?"
        )

    def create_pivot_remedies(
        self, series: Hashable, value_columns: Sequence[Hashable]
    ) -> list[Remedy]:
        """Return the remedies that pivot on `series`, one for each of the first `value_columns`."""
        label = f"An attribute for each {series}"
        if len(value_columns) == 1:
            return [Remedy(label, pivot=series)]
        return [
            Remedy(f"{label}, from {name}", pivot=[series, name])
            for name in value_columns[:_MAX_REMEDIES]
        ]

    @cached_property
    def _varying_columns(self) -> list[Hashable]:
        return [
            name for name in self.numeric_columns if _count_codes(self.factorize_column(name)) > 1
        ]

    def _compute_series_sort_key(self, name: Hashable) -> tuple[int, ...]:
        """Return a sort key that puts the most likely series column first."""
        cells = set(map(str, sample_column(self.frame[name]).tolist()))
        has_units = 2 * sum(cell.endswith(")") or "%" in cell for cell in cells) >= len(cells)
        return (
            name in self.time_columns,
            not _is_series_header(name),
            not has_units,
            _count_codes(self.factorize_column(name)),
            self.exclusion_reasons[name] is not ExclusionReason.TEXT
            or is_code_column(name, list(cells)),
        )

    def _has_mixed_measures(self, series: Hashable) -> bool:
        """Return whether the numeric columns hold a different measure for each `series` value."""
        if series in self.time_columns or not self._varying_columns:
            return False
        names = self._varying_columns
        if _are_year_headers(names):
            return True
        magnitudes = pd.DataFrame(
            {name: np.abs(self.numeric_columns[name], dtype=float) for name in names}
        )
        logs = magnitudes.where((magnitudes > 0) & (magnitudes < np.inf)).apply(np.log)
        means = logs.groupby(self.factorize_column(series)).transform("mean")
        # The fraction of each column's variance that the series explains.
        explained_fractions = means.var() / logs.var()
        if _is_series_header(series):
            return bool(
                explained_fractions.max() > 0.5
                or any(VALUE.search(normalize_header(str(name))) for name in names)
            )
        return bool(
            explained_fractions.min() > 0.8 and logs.std(axis=1).median() < means.std().min() / 3
        )


def has_long_format_headers(headers: Sequence[Hashable]) -> bool:
    """Return whether `headers` has both a series header and a value header."""
    has_value_header = any(VALUE.fullmatch(normalize_header(str(name))) for name in headers)
    return has_value_header and any(map(_is_series_header, headers))


def _is_series_header(name: Hashable) -> bool:
    return bool(_SERIES.search(normalize_header(str(name))))


def _are_year_headers(names: Sequence[Hashable]) -> bool:
    """Return whether `names` differ only in a year."""
    substitutions = {_YEAR.subn("", str(name)) for name in names}
    return len(substitutions) == 1 and substitutions.pop()[1] > 0


def pivot_long_table(
    long_table: LongTable, series: Hashable, value_column: Hashable | None
) -> tuple[pd.DataFrame, Note, Hashable, IntArray]:
    """Return a long table with a row for each object, and a column for each value of `series`.

    The last items are the column that held the values, and the index of each object's first row.
    """
    frame = long_table.frame
    key, object_codes = long_table.identify_objects(series)
    if value_column is None:
        candidates = long_table.find_value_columns(series, object_codes)
        if len(candidates) != 1:
            cause = (
                long_table.format_value_question(candidates)
                if candidates
                else "No other column holds numbers."
            )
            raise InputError(
                f"{format_option('pivot')} needs one column of values. {cause}",
                *long_table.create_pivot_remedies(series, candidates),
            )
        (value_column,) = candidates
    codes = long_table.factorize_column(series)
    duplicate_indices = np.flatnonzero(pd.Index(_combine_codes(object_codes, codes)).duplicated())
    if len(duplicate_indices) or not key:
        duplicate_labels = (
            build_labels(frame, tuple(key))[duplicate_indices[:1]].tolist() if key else []
        )
        cause = (
            f"{format_label(duplicate_labels[0])!r} has several"
            if duplicate_labels
            else "no column names the objects"
        )
        raise InputError(
            f"To pivot on {series!r}, an object needs one row for each of its values, but {cause}."
        )
    check_width(_count_codes(codes))
    check_size(_count_codes(object_codes), _count_codes(codes))
    source_indices = np.full((_count_codes(codes), _count_codes(object_codes)), -1)
    source_indices[codes, object_codes] = np.arange(len(frame))
    object_columns = [
        name
        for name in frame
        if name not in (series, value_column) and long_table.is_determined_by(name, object_codes)
    ]
    first_rows = np.unique(object_codes, return_index=True)[1]
    wide_frame = frame[object_columns].take(first_rows).reset_index(drop=True)
    names = frame[series].take(np.unique(codes, return_index=True)[1])
    columns = [
        pd.Series(
            frame[value_column].array.take(row_indices, allow_fill=True),
            name=format_cell_value(name),
        )
        for name, row_indices in zip(names.tolist(), source_indices, strict=True)
        if not pd.isna(name)
    ]
    wide_frame = pd.concat([wide_frame, *columns], axis=1)
    wide_frame.columns = deduplicate_headers(wide_frame.columns)
    summary = f"{format_count(len(frame), 'row')} became {format_count(len(wide_frame), 'object')}"
    note = Note(
        f"Pivoted on {series}, with the values in {value_column}: {summary}.",
        f"{summary.capitalize()}.",
        kind=NoteKind.PIVOTED,
    )
    return wide_frame, note, value_column, first_rows


def transpose_frame(frame: pd.DataFrame) -> tuple[pd.DataFrame, Note]:
    """Return `frame` transposed, with its row labels as the headers, and a note."""
    check_width(len(frame))
    text_columns = [
        name for name in frame if is_text_column(frame[name]) and not _has_numbers(frame[name])
    ]
    first_column = frame.columns[:1].tolist()
    has_integer_index = frame.index.dtype.kind in "iu"
    header_columns = select_name_column(frame, text_columns) or tuple(
        name for name in first_column if is_text_column(frame[name])
    )
    header_columns = header_columns if has_integer_index else ()
    transposed = frame.drop(columns=[*text_columns, *header_columns]).T.infer_objects()
    transposed.columns = deduplicate_headers(
        build_labels(frame, header_columns).set_names(None) if header_columns else frame.index
    )
    transposed.index = transposed.index.set_names(None)
    excluded_columns = [name for name in text_columns if name not in header_columns]
    public_text = (
        f"Transposed the table: its {format_count(len(transposed), 'column')} are the objects."
    )
    return transposed, Note(
        f"{public_text} Left out {format_list(excluded_columns)} (text)."
        if excluded_columns
        else public_text,
        public_text,
        kind=NoteKind.TRANSPOSED,
    )


def _has_numbers(column: "pd.Series[Any]") -> bool:
    return any(
        classify_affixed_cell(format_cell_value(cell)) in ("number", "affixed")
        for cell in column.dropna()
    )
