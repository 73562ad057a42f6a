"""The rules that detect rows which summarize other rows. docs/tables.md lists them.

A decision is certain if the name and the values agree, or if the values cannot be chance.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np

from ...engine.array_types import BoolArray, FloatArray
from ..decisions import Decision, Rule, apply_rules
from . import name_patterns as patterns
from . import sum_detection as sums
from .exclusion import RowReason as Reason
from .profile import TRAILING_ROW_COUNT, RowProfile

type Decisions = Iterator[Decision[Reason]]

_STATISTIC_BY_PREFIX: dict[str, Callable[..., Any]] = {
    "median": np.nanmedian,
    "min": np.nanmin,
    "max": np.nanmax,
    "count": lambda values, axis: np.isfinite(values).sum(axis),
    "st": lambda values, axis: np.nanstd(values, axis, ddof=1),
}
_MAX_TESTED_ROWS = 50


def detect_summaries(table: RowProfile) -> Decisions:
    """Detect totals, subtotals, averages and other statistics of the rows."""
    if not table.may_have_summaries:
        return
    is_summary, is_total = table.match_names(patterns.SUMMARY), table.match_names(patterns.TOTAL)
    is_marked = ((table.names == "") | table.names.str.endswith(":")).to_numpy()
    is_named = table.match_names(patterns.SUMMARY_WORD) | table.match_names(patterns.WORLD)
    # A repeated name, such as that of a series in a long table, is not that of a summary.
    is_named[is_named] = ~table.names[is_named].duplicated(keep=False)
    is_named &= table.has_distinct_names or is_named.sum() < 3
    named_rows = np.flatnonzero(is_named | (is_marked & (is_marked.mean() < 0.5)))
    thresholds = np.full(table.row_count, sums.UNNAMED_THRESHOLD * table.has_distinct_names)
    thresholds[np.r_[named_rows, np.flatnonzero(_match_groups(table))]] = sums.NAMED_THRESHOLD
    thresholds[is_total] = sums.TOTAL_THRESHOLD
    is_sum = sums.find_sum_rows(table.values, table.resolutions, thresholds, is_summary)
    yield from _decide_rows(is_sum, Reason.SUM, is_certain=True)
    yield from _decide_rows(table.match_names(patterns.SUBTOTAL), Reason.SUM, is_certain=False)
    is_object = ~is_sum & ~is_summary
    for row in {0, table.row_count - 1, *named_rows[-_MAX_TESTED_ROWS:].tolist()}:
        others = table.values[is_object & (np.arange(table.row_count) != row)]
        columns = np.isfinite(table.values[row]) & (np.isfinite(others).sum(axis=0) > 1)
        if columns.any() and not is_sum[row]:
            yield from _compare_row(table, row, others[:, columns], columns, row in named_rows)


def _compare_row(
    table: RowProfile, row: int, others: FloatArray, columns: BoolArray, is_named: bool
) -> Decisions:
    """Decide whether a row that is not an exact sum summarizes `others` in `columns`."""
    values, resolutions = table.values[row, columns], table.resolutions[columns]
    name, is_summary = table.names.iloc[row].lower(), table.match_names(patterns.SUMMARY)
    for prefix, statistic in _STATISTIC_BY_PREFIX.items():
        if is_summary[row] and name.startswith(prefix) and len(values) > 1:
            if np.allclose(values, statistic(others, 0), 0.025 * (prefix == "st"), resolutions / 2):
                # On its own, Max may be a person who is best at everything.
                yield Decision(row, Reason.STATISTIC, int(is_summary.sum()) > 1 or len(name) > 3)
            return
    if table.match_names(patterns.EXTREME_WORD)[row]:
        return  # Max is a person, since an extreme is neither a mean nor a sum.
    deviations, spreads = np.abs(values - np.nanmean(others, axis=0)), np.nanstd(others, axis=0)
    probability = sums.combine_probabilities(
        np.maximum(2 * deviations, resolutions) / spreads / 2.5
    )
    threshold = sums.NAMED_THRESHOLD if is_named else sums.UNNAMED_THRESHOLD
    is_mean = (deviations <= 0.5001 * resolutions).all() and len(values) > 1
    if is_mean and probability < (sums.TOTAL_THRESHOLD if is_summary[row] else threshold):
        yield Decision(row, Reason.STATISTIC, True)
    if not is_named:
        return
    is_average = table.match_names(patterns.AVERAGE_WORD)[row]
    is_total = table.match_names(patterns.TOTAL)[row]
    is_central = (deviations <= spreads).all() and probability < 0.1
    if is_central and (is_average or is_summary[row] or table.match_names(patterns.WORLD)[row]):
        yield Decision(row, Reason.STATISTIC, bool(is_average and probability < threshold))
    if 2 * np.sum(values >= 0.9 * np.nansum(np.abs(others), axis=0)) > len(values):
        yield Decision(row, Reason.SUM, False, is_likely=len(others) > 3 or bool(is_total))
    is_at_edge = row == 0 or row >= table.row_count - TRAILING_ROW_COUNT
    if is_at_edge and (is_total or (is_average and is_summary[row])):
        yield Decision(row, Reason.SUM if is_total else Reason.STATISTIC, False, is_likely=False)


def detect_groups(table: RowProfile) -> Decisions:
    """Detect groups of countries, such as World or High income, among the countries."""
    if not table.has_keywords or not (is_group := _match_groups(table)).any():
        return
    yield from _decide_rows(is_group & table.is_unranked, Reason.GROUP, is_certain=True)
    is_world = table.match_names(patterns.WORLD)
    if (
        table.match_names(patterns.OFFICIAL_GROUP).any()
        or table.names[is_group].nunique() > 2
        or table.match_names(patterns.WORLD_CODE).any()
        or (is_world.any() and _exceeds_sum_of_others(table.values, is_world))
    ):
        yield from _decide_rows(is_group, Reason.GROUP, is_certain=False)


def _match_groups(table: RowProfile) -> BoolArray:
    group_patterns = [patterns.OFFICIAL_GROUP, patterns.POSSIBLE_GROUP, patterns.GROUP_SUFFIX]
    if table.match_names(patterns.WORLD_CODE).any():
        group_patterns.append(patterns.WORLD_BANK_GROUP)
    is_group = np.any([table.match_names(pattern) for pattern in group_patterns], axis=0)
    # If most rows are groups, they are the objects.
    return np.asarray(table.match_names(patterns.WORLD) | (is_group & (is_group.mean() < 0.5)))


def _exceeds_sum_of_others(values: FloatArray, rows: BoolArray) -> bool:
    total, others = np.nansum(values[rows], axis=0), np.nansum(np.abs(values[~rows]), axis=0)
    return bool(((total >= 0.9 * others) & (others > 0)).any() and (~rows).sum() > 2)


def detect_parent_regions(table: RowProfile) -> Decisions:
    """Detect a statistical region such as DE1 beside its subdivisions DE11 and DE12."""
    for codes in table.iter_region_codes():
        all_codes, max_length = set(codes), max(map(len, codes))
        leaves = [code for code in codes if len(code) == max_length]
        nested_count = sum({code[:2], code[:-1]} <= all_codes for code in leaves)
        if max_length > 2 and nested_count > max(5, 0.9 * len(leaves)):
            parents = {code[:end] for code in all_codes for end in range(2, len(code))}
            yield from _decide_rows(np.isin(codes, list(parents)), Reason.GROUP, is_certain=False)


def detect_maximum_scores(table: RowProfile) -> Decisions:
    """Detect a gradebook's row of full marks, which few scores exceed."""
    if table.has_keywords:
        for row in np.flatnonzero(table.match_names(patterns.MAXIMUM_SCORES)[:2]).tolist():
            is_certain = (table.values > table.values[row]).mean() < 0.1
            yield Decision(row, Reason.MAXIMUM_SCORES, bool(is_certain))


def _decide_rows(rows: BoolArray, reason: Reason, *, is_certain: bool) -> Decisions:
    return (Decision(row, reason, is_certain) for row in np.flatnonzero(rows).tolist())


ROW_RULES: tuple[Rule[RowProfile, Reason], ...] = (
    detect_maximum_scores,
    detect_summaries,
    detect_groups,
    detect_parent_regions,
)


@np.errstate(all="ignore")  # Values that overflow are reported when the table is validated.
def decide_rows(table: RowProfile) -> dict[int, Decision[Reason]]:
    """Return the decisions by row index, in order. A row with no values takes no rank, so stays."""
    decisions = cast("dict[int, Decision[Reason]]", apply_rules(ROW_RULES, table))
    return {
        row: decisions[row] for row in sorted(decisions) if np.isfinite(table.values[row]).any()
    }
