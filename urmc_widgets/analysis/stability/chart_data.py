"""Data for the stability charts."""

import numpy as np
import pandas as pd

from ...engine.array_types import IntArray
from ...engine.magnetism import is_negative
from ...text.number_formatting import (
    DASH,
    format_fixed,
    format_percent,
    format_signed,
    format_significant,
)
from ..arguments import to_float_array
from ..chart_data import (
    MAX_CHART_ROWS,
    ChartData,
    compute_rank_ticks,
    downsample_objects,
    format_labels,
    format_subset_suffix,
)
from .results import StabilityResults
from .tables import describe_interval_coverage, sort_by_mean_shift

_CORRELATION_BIN_WIDTH = 0.05
# With more objects than this, a linear axis would compress the intervals of the best ranks.
_MAX_LINEAR_AXIS_RANKS = 60


def build_rank_interval_data(
    result: StabilityResults, selected: list[int], max_rows: int = MAX_CHART_ROWS
) -> ChartData:
    """Return the best objects, reserving up to half of `max_rows` for the `selected` objects."""
    ranked_count = int(result.ranks["rank"].count())
    order = np.argsort(to_float_array(result.ranks["rank"]), kind="stable")[:ranked_count]
    is_selected = np.isin(order, selected[-max_rows // 2 :])
    visible_indices = order[is_selected | (np.cumsum(~is_selected) <= max_rows - is_selected.sum())]
    is_linear = ranked_count <= _MAX_LINEAR_AXIS_RANKS
    ticks = [digit * 10**power for power in range(len(str(ranked_count))) for digit in (1, 2, 5)]
    return ChartData(
        "rank_intervals",
        "How far each rank can move",
        describe_interval_shading(result)
        + format_subset_suffix(len(visible_indices), ranked_count, "objects"),
        _add_row_numbers(build_object_rows(result, visible_indices)),
        {
            "exponent": 1 if is_linear else 0.25,
            "ticks": compute_rank_ticks(ranked_count, 15) if is_linear else ticks,
        },
    )


def build_rank_spread_data(result: StabilityResults, selected: list[int]) -> ChartData:
    """Return every object, or an evenly spaced sample plus those with the widest intervals."""
    table, ranked_count = result.ranks, int(result.ranks["rank"].count())
    widths = to_float_array(table["high"] - table["low"])
    indices = downsample_objects(to_float_array(table["rank"]), widths, selected)
    rows = build_object_rows(result, indices)
    max_deviation = max(1, (rows["rank"] - rows["low"]).max(), (rows["high"] - rows["rank"]).max())
    return ChartData(
        "rank_spread",
        "Where the ranking is least certain",
        describe_interval_coverage(result)
        + format_subset_suffix(len(rows), ranked_count, "objects"),
        rows,
        {
            "last": ranked_count,
            "reach": int(max_deviation),
            "ticks": compute_rank_ticks(ranked_count),
        },
    )


def build_weight_interval_data(result: StabilityResults) -> ChartData:
    """Return the attributes that change cluster most, and then those with the widest intervals."""
    table = result.weights
    rows = table.reset_index(drop=True).assign(
        attribute=np.arange(len(table)),
        name=format_labels(table.index),
        positive=~is_negative(to_float_array(table["weight"])),
        width=to_float_array(table["high"] - table["low"]),
    )
    rows = rows.sort_values(["changes_cluster", "width"], ascending=False).head(MAX_CHART_ROWS)
    rows = rows.sort_values("weight", ascending=False).assign(
        shown=rows["weight"].map(format_signed),
        interval=rows["low"].map(format_signed) + " to " + rows["high"].map(format_signed),
        often=rows["changes_cluster"].map(format_percent),
        note=rows["changes_cluster"].map(
            lambda fraction: (
                f"flips {format_percent(fraction)}".replace("under ", "<") if fraction else ""
            )
        ),
    )
    suffix = format_subset_suffix(len(rows), len(table), "attributes")
    subtitle = describe_interval_coverage(result, False) + suffix
    return ChartData(
        "weight_intervals", "How far each weight can move", subtitle, _add_row_numbers(rows)
    )


def build_column_order_data(result: StabilityResults) -> ChartData:
    """Return the number of column orders for each outcome and correlation bin."""
    bin_indices = np.floor((result.orders["agreement"] + 1) / _CORRELATION_BIN_WIDTH).clip(
        0, round(2 / _CORRELATION_BIN_WIDTH) - 1
    )
    merged_labels = dict.fromkeys(["same", "similar"], "much the same")
    outcomes = result.orders["outcome"].astype(str).replace(merged_labels)
    rows = (
        result.orders.groupby([bin_indices.rename("slot"), outcomes])
        .size()
        .reset_index(name="orders")
    )
    rows = rows.assign(
        start=rows["slot"] * _CORRELATION_BIN_WIDTH - 1,
        stop=rows["slot"] * _CORRELATION_BIN_WIDTH - 1 + _CORRELATION_BIN_WIDTH,
    )
    rows["interval"] = rows["start"].map(format_signed) + " to " + rows["stop"].map(format_signed)
    title, max_count = "What other column orders give", int(rows["orders"].max())
    return ChartData(
        "column_orders", title, f"{len(result.orders):,} orders", rows, {"most": max_count}
    )


def build_variant_data(result: StabilityResults) -> ChartData:
    """Return each variant that changes one option, and the combination with the largest shift."""
    table = sort_by_mean_shift(result.variants)
    is_combination = (table["changes"].map(len) > 1).to_numpy(bool)
    table = table.set_axis(np.where(is_combination, "furthest combination", table.index))
    visible_rows = table[~is_combination | (np.cumsum(is_combination) == 1)]
    return _build_mean_shift_data(
        visible_rows,
        "With other options",
        format_subset_suffix(len(visible_rows), len(table), "variants"),
    )


def build_leave_one_out_data(result: StabilityResults) -> ChartData:
    """Return the attributes whose exclusion causes the largest mean rank shift."""
    table = result.leave_outs
    table = table.assign(attribute=result.weights.index.get_indexer(table.index))
    visible_rows = sort_by_mean_shift(table).head(MAX_CHART_ROWS)
    return _build_mean_shift_data(
        visible_rows,
        "Without each attribute",
        format_subset_suffix(len(visible_rows), len(table), "attributes"),
    )


def describe_interval_shading(result: StabilityResults) -> str:
    """Return the legend for the solid and faint parts of a rank interval."""
    return f"Solid: {describe_interval_coverage(result, False)}. Faint: method variants"


def build_object_rows(result: StabilityResults, indices: IntArray) -> pd.DataFrame:
    """Return a chart row for each object in `indices`. All of them must be ranked."""
    table = result.ranks.iloc[indices]
    rows = table.drop(columns=["first", "in_top"]).astype(int).reset_index(drop=True)
    return rows.assign(
        object=indices,
        label=format_labels(table.index),
        note=list(map(_format_rank_range, rows["low"], rows["high"], strict=True)),
        resampled=list(
            map(_format_rank_range, rows["resampled_low"], rows["resampled_high"], strict=True)
        ),
        first=list(map(format_percent, table["first"])),
        in_top=list(map(format_percent, table["in_top"])),
    )


def _build_mean_shift_data(table: pd.DataFrame, title: str, subtitle_suffix: str) -> ChartData:
    reversed_flags = table.get("reversed", [False] * len(table))
    rows = (
        table.filter(["attribute"])
        .reset_index(drop=True)
        .assign(
            name=format_labels(table.index),
            shift=to_float_array(table["mean_shift"]),
            mean=[format_significant(shift, digits=2) for shift in table["mean_shift"]],
            longest=list(map(format_significant, table["max_shift"])),
            leader=format_labels(table["first"]),
            note=[
                f"r = {format_fixed(r, 3)}" + ", reversed" * bool(is_reversed)
                for r, is_reversed in zip(table["agreement"], reversed_flags, strict=True)
            ],
        )
    )
    subtitle = "r is the correlation with this ranking" if len(rows) else "There are none to try"
    return ChartData(
        "mean_shifts",
        title,
        subtitle + subtitle_suffix,
        _add_row_numbers(rows),
        {"reach": max([0.5, *rows["shift"]])},
    )


def _add_row_numbers(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(row=np.arange(len(rows)))


def _format_rank_range(low: int, high: int) -> str:
    return (
        format_significant(low)
        if low == high
        else f"{format_significant(low)}{DASH}{format_significant(high)}"
    )
