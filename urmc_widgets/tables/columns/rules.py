"""The rules that detect numeric columns which are not attributes. docs/tables.md lists them.

A decision is certain if the header and the values agree, or if the values cannot be chance. A
header alone is never certain, and nor is a range of values.
"""

import re
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise, takewhile
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..decisions import Decision, Rule
from ..parsing.column_conversion import compute_sample_stride, is_text_column, sample_strings
from . import header_patterns as patterns
from .composite_scores import detect_composite_scores
from .exclusion_reason import ExclusionReason as Reason
from .header_patterns import classify_header, has_rank_word, is_measure_header, is_name_header
from .profile import SMALL_TABLE_ROWS, ColumnProfile, TableProfile

type Decisions = Iterator[Decision[Reason]]

# The US Census Bureau's estimates end in E, and their margins in M.
_CENSUS_MARGIN = re.compile(r"(?<=\d{3})(P?)M$")
_SURVEY_METADATA_HEADERS = ("status", "progress", "duration in seconds", "finished")
# Spreadsheet serial dates, YYYYMM, and Unix times in seconds and in milliseconds.
_DATE_RANGES = ((20_000, 55_000), (190001, 210012), (5e8, 2.5e9), (5e11, 2.5e12))


def detect_key_headers(table: TableProfile) -> Decisions:
    """Detect ranks, identifiers and years whose header says what they are."""
    for column in table.columns:
        match reason := classify_header(column.name):
            case Reason.RANK_BY_NAME:
                is_varied = not column.has_repeats or len(column.distinct_values) > SMALL_TABLE_ROWS
                is_certain = is_varied and not (column.sample % 0.5).any()
                # A mean of ranks is at least 1, unlike a probability such as a page's rank.
                yield Decision(column.name, reason, is_certain, is_certain or column.minimum >= 1)
            case Reason.IDENTIFIER_BY_NAME:
                yield Decision(column.name, reason, column.is_integer)
            case Reason.YEAR_BY_NAME:
                has_years = column.is_within(1000, 2100) or column.is_within(50, 99)
                yield Decision(column.name, reason, has_years)
            case Reason.UNNAMED:
                is_index = column.is_integer and (column.is_first or column.is_ranking)
                yield Decision(column.name, reason, is_index or not column.row_count)


def detect_row_numbers(table: TableProfile) -> Decisions:
    """Detect ranks and row numbers under any other header."""
    unnamed_rankings = []
    for column in table.integer_columns:
        is_long = column.row_count >= 2 * SMALL_TABLE_ROWS
        if has_rank_word(str(column.name)):
            yield Decision(column.name, Reason.RANK_BY_NAME, column.is_ranking, column.is_ranking)
        elif column.matches_header(patterns.ROW_NUMBER) and column.is_leading:
            yield Decision(column.name, Reason.ROW_NUMBER, not column.has_repeats)
        elif column.matches_header(patterns.ROW_NUMBER) and column.is_ranking:
            is_bare = patterns.ROW_NUMBER.fullmatch(column.header) is not None
            if is_bare or column.row_count > SMALL_TABLE_ROWS:
                yield Decision(column.name, Reason.ROW_NUMBER, is_bare or is_long)
        elif column.header == "index":
            yield Decision(column.name, Reason.ROW_NUMBER, column.minimum in (0, 1))
        elif column.row_count <= SMALL_TABLE_ROWS or not column.is_ranking:
            continue
        elif column.is_leading:
            yield Decision(column.name, Reason.ROW_NUMBER, is_long or column.is_exact_count)
        elif (is_long or column.is_first) if table.has_labels else (is_long and column.is_first):
            unnamed_rankings.append(column)
    # If many columns are rankings, such as those of several judges, they are the attributes.
    if len(unnamed_rankings) <= min(2, len(table.values_by_name) / 2):
        for column in unnamed_rankings:
            is_long = column.row_count >= 2 * SMALL_TABLE_ROWS
            is_certain = table.has_labels and is_long and column.is_exact_count
            yield Decision(column.name, Reason.ROW_NUMBER, is_certain)


def detect_times(table: TableProfile) -> Decisions:
    """Detect years and dates that are written as numbers."""
    for column in table.columns:
        if column.header == "date":
            yield Decision(column.name, Reason.DATES, column.is_integer or column.minimum > 1000)
    for column in table.integer_columns:
        is_long = column.row_count > SMALL_TABLE_ROWS
        has_date_header = column.matches_header(patterns.DATE)
        has_time_header = has_date_header or column.matches_header(patterns.PERIOD)
        if column.matches_header(patterns.DAY_OR_MONTH) and column.is_within(1, 31):
            yield Decision(column.name, Reason.DATES, not column.is_unique)
        elif column.is_within(1000, 2100) and column.maximum > 1800:
            has_year_header = column.matches_header(patterns.YEAR)
            if has_year_header or (column.is_year_sequence and (is_long or has_time_header)):
                yield Decision(column.name, Reason.YEAR_BY_VALUES, True)
            elif is_long and column.is_within(1800, 2030) and column.maximum > 1980:
                yield Decision(column.name, Reason.YEAR_BY_VALUES, False)
        elif column.is_yyyymmdd and (is_long or has_time_header):
            yield Decision(column.name, Reason.DATES, True)
        elif column.is_recent_serial_date and (is_long or has_time_header):
            yield Decision(column.name, Reason.DATES, has_date_header)
        elif has_time_header and any(column.is_within(*bounds) for bounds in _DATE_RANGES):
            # A past participle, such as "employed", is weaker evidence than the word date.
            is_certain = has_date_header and not column.header.endswith("ed")
            if column.maximum < 1.3 * column.minimum and (is_certain or not column.is_correlated):
                yield Decision(column.name, Reason.DATES, is_certain)


def detect_categories(table: TableProfile) -> Decisions:
    """Detect integers that encode a category, a class label or a design factor."""
    for column in table.integer_columns:
        if column.matches_header(patterns.CATEGORY) and column.has_repeats:
            yield Decision(column.name, Reason.GROUP_CODE, True)
        elif column.matches_header(patterns.CLASS_LABEL):
            if column.has_repeats or not column.is_correlated:
                yield Decision(column.name, Reason.GROUP_CODE, False)
        elif (
            column.is_first and column.matches_header(patterns.ENTITY) and not column.is_correlated
        ):
            yield Decision(column.name, Reason.GROUP_CODE, False)
    for column in table.integer_columns if table.multiplier_names else ():
        # Two or three recurring values such as 4K and 8K are more likely names than amounts.
        is_categorical = len(column.distinct_values) <= min(3, column.row_count / 3)
        if is_categorical and str(column.name) in table.multiplier_names:
            yield Decision(column.name, Reason.NUMBER_LIKE_NAMES, False)
    # If no label identifies the rows, the first columns may be the factors of a balanced design.
    factors = list(takewhile(attrgetter("is_balanced"), table.columns))
    if factors and not table.has_unique_labels and _is_improbable_design(factors):
        yield from (Decision(column.name, Reason.GROUP_CODE, False) for column in factors)
    columns = {column.name: column for column in table.long_integer_columns if column.has_repeats}
    for name, next_name in pairwise(table.frame.columns.tolist() if columns else ()):
        precedes_text = name in columns and next_name not in table.values_by_name
        if precedes_text and _encodes_text(columns[name], next_name):
            yield Decision(name, Reason.GROUP_CODE, False)


def _is_improbable_design(factors: list[ColumnProfile]) -> bool:
    """Return whether equal counts of every level have a probability under 1% by chance."""
    log_probability = 0.0
    for column in factors:
        level_count = len(column.distinct_values)
        # Stirling's approximation of the multinomial probability.
        log_probability += np.log(level_count) / 2 - (level_count - 1) / 2 * np.log(
            2 * np.pi * len(column.values) / level_count
        )
    return bool(log_probability < np.log(0.01))


def _encodes_text(column: ColumnProfile, text_name: Hashable) -> bool:
    """Return whether `column` maps one-to-one to the column `text_name`, as 1 to "male"."""
    text_column = column.table.frame[text_name]
    codes = column.values[:: compute_sample_stride(len(column.values))].tolist()
    if not is_text_column(text_column) or len(cells := sample_strings(text_column)) != len(codes):
        return False
    return len(set(zip(codes, cells, strict=True))) == len(set(cells)) == len(set(codes))


def detect_codes(table: TableProfile) -> Decisions:
    """Detect identifiers whose header is inconclusive, and phone and account numbers."""
    for column in table.integer_columns:
        is_long = column.row_count > SMALL_TABLE_ROWS
        is_key = column.is_leading or column.is_ranking or column.is_fixed_width(100)
        if column.minimum < 0:
            continue
        if column.matches_header(patterns.PHONE) and column.is_fixed_width(1e6, 100):
            yield Decision(column.name, Reason.PRIVATE_NUMBER, True)
        elif column.matches_header(patterns.ID_SUFFIX):
            yield Decision(column.name, Reason.IDENTIFIER_BY_NAME, is_key or column.is_unique)
        elif is_name_header(column.name) and column.is_unique and column.is_first:
            yield Decision(column.name, Reason.IDENTIFIER_BY_NAME, True)
        elif column.is_unique and is_long and column.is_fixed_width(1e8):
            is_likely = column.is_leading or not column.is_correlated
            yield Decision(column.name, Reason.PRIVATE_NUMBER, False, is_likely)
        elif column.matches_header(patterns.POSSIBLE_IDENTIFIER):
            is_likely = column.is_leading or (
                (is_key or (column.is_unique and is_long)) and not column.is_correlated
            )
            is_certain = column.is_leading and column.is_unique
            # Under "Cases #" or "Cases no", varied numbers are counts.
            if is_likely or column.matches_header(patterns.CODE_WORD):
                yield Decision(column.name, Reason.IDENTIFIER_BY_VALUES, is_certain, is_likely)
        elif is_long and column.maximum > 1 and (column.is_leading or _is_possible_key(column)):
            # Small counts that follow the other measures, such as bedrooms, are probably one too.
            is_count = not column.is_unique and column.maximum <= len(column.distinct_values) + 2
            is_likely = not (is_count and column.is_correlated)
            yield Decision(column.name, Reason.IDENTIFIER_BY_VALUES, False, is_likely)


def _is_possible_key(column: ColumnProfile) -> bool:
    """Return whether the first number after the labels is distributed as codes are."""
    if not (column.is_first and column.table.has_labels) or column.row_count < 2 * SMALL_TABLE_ROWS:
        return False
    is_counter = 4 * SMALL_TABLE_ROWS <= column.maximum - column.minimum < 1.3 * len(column.values)
    is_code = column.is_fixed_width(10_000, 2) and not column.is_correlated
    return column.is_fixed_width(100, 1.01) or (column.is_unique and (is_counter or is_code))


def detect_coordinates(table: TableProfile) -> Decisions:
    """Detect latitudes and longitudes."""
    latitudes, longitudes = (
        [column for column in table.columns if column.matches_header(pattern)]
        for pattern in (patterns.LATITUDE, patterns.LONGITUDE)
    )
    are_degrees = all(column.is_within(-180, 360) for column in latitudes + longitudes)
    for column in latitudes + longitudes:
        # Without a latitude, "long" may be the long jump and "longitud" a length.
        is_named = (latitudes and longitudes) or re.search("latitud|longitude", column.header)
        if is_named and not is_measure_header(column.name):
            yield Decision(column.name, Reason.COORDINATES, are_degrees)


def detect_auxiliary_columns(table: TableProfile) -> Decisions:
    """Detect the bounds, margins and copies of other columns, and a survey's metadata."""
    headers = {patterns.normalize_header(str(name)) for name in table.frame.columns.tolist()}
    for column in table.columns:
        stem, has_margin_suffix = patterns.MARGIN_SUFFIX.subn("", column.header)
        estimate_name, is_census_margin = _CENSUS_MARGIN.subn(r"\1E", str(column.name))
        if is_census_margin and estimate_name in table.values_by_name:
            yield Decision(column.name, Reason.UNCERTAINTY, True)
        elif has_margin_suffix and stem in headers:
            yield Decision(column.name, Reason.UNCERTAINTY, column.minimum >= 0)
        elif column.matches_header(patterns.UNCERTAINTY):
            yield Decision(column.name, Reason.UNCERTAINTY, _bounds_other_column(column))
        elif column.matches_header(patterns.BOUND_SUFFIX) and _has_opposite_bound(column):
            # A day's low and high temperature also bound its mean, so this is never certain.
            if _bounds_other_column(column):
                yield Decision(column.name, Reason.UNCERTAINTY, False)
        elif column.header in _SURVEY_METADATA_HEADERS and "response id" in headers:
            yield Decision(column.name, Reason.SURVEY_METADATA, column.is_integer)
    originals = dict(table.values_by_name)
    for column in table.columns:
        if column.matches_header(patterns.VALUE) and _is_rounded_copy(column, originals):
            del originals[column.name]
            yield Decision(column.name, Reason.ROUNDED_COPY, True)


def _has_opposite_bound(column: ColumnProfile) -> bool:
    stem = patterns.BOUND_SUFFIX.sub("", column.header)
    return any(
        other is not column and patterns.BOUND_SUFFIX.subn("", other.header) == (stem, 1)
        for other in column.table.columns
    )


@np.errstate(all="ignore")
def _bounds_other_column(column: ColumnProfile) -> bool:
    """Return whether `column` is close to an estimate, and on the same side of it in every row."""
    stride = compute_sample_stride(len(column.values))
    for other in column.table.columns:
        if other.matches_header(patterns.UNCERTAINTY) or other.matches_header(
            patterns.BOUND_SUFFIX
        ):
            continue
        differences = column.values[::stride].astype(float) - other.values[::stride]
        differences = differences[np.isfinite(differences)]
        is_one_sided = len(differences) and not differences.min() < 0 < differences.max()
        if is_one_sided and np.abs(differences).mean() < (other.maximum - other.minimum) / 2:
            return True
    return False


@np.errstate(all="ignore")
def _is_rounded_copy(column: ColumnProfile, originals: Mapping[Hashable, NDArray[Any]]) -> bool:
    """Return whether `column` repeats one of `originals`. Only a bare Value may be rounded."""
    is_bare = column.header in ("value", "display value")
    stride = compute_sample_stride(len(column.values))
    return any(
        np.allclose(
            column.values[::stride],
            values[::stride],
            0.01 * is_bare,
            0.05 * is_bare,
            equal_nan=True,
        )
        for name, values in originals.items()
        if name != column.name
    )


COLUMN_RULES: tuple[Rule[TableProfile, Reason], ...] = (
    detect_key_headers,
    detect_times,
    detect_row_numbers,
    detect_categories,
    detect_codes,
    detect_coordinates,
    detect_auxiliary_columns,
    detect_composite_scores,
)
