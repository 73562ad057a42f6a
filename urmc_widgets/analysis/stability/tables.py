"""The stability results as tables for display and export."""

import pandas as pd

from ...text.number_formatting import format_fixed, format_signed, format_significant
from ..agreement import MIN_SIMILAR_CORRELATION
from ..report import (
    CellFormatter,
    TableData,
    format_boolean_cell,
    format_names,
    format_percent_cell,
    format_text_cell,
    format_value_cell,
    sort_rows,
)
from .results import OUTCOME_LABELS, TRIAL_LABELS, StabilityResults
from .summary import get_leader_labels


def build_stability_tables(result: StabilityResults) -> dict[str, TableData]:
    """Return every table by name."""
    top_label = f"top {result.top}"
    trial_labels = [
        TRIAL_LABELS[str(kind)]
        + f" ({format_significant(flipped_count)} reversed)" * bool(flipped_count)
        for kind, flipped_count in result.summary["turned_back"].items()
    ]
    shift_columns: dict[str, tuple[str, CellFormatter]] = {
        "agreement": ("agreement", format_fixed),
        "mean_shift": ("mean move", lambda shift, _: format_fixed(shift, 1)),
        "max_shift": ("longest", format_value_cell),
        "top_overlap": (f"{top_label} kept", format_percent_cell),
        "first": ("first", format_text_cell),
    }
    return {
        "summary": TableData(
            "What each kind of trial did",
            "trial",
            result.summary.set_axis(trial_labels),
            {
                "trials": ("tried", format_value_cell),
                "leader": ("same first", format_percent_cell),
                "top_overlap": (f"{top_label} kept", format_percent_cell),
                "alike": ("order alike", format_percent_cell),
            },
            [
                f"First is {format_names(get_leader_labels(result))}. Orders are alike at a "
                f"correlation of {MIN_SIMILAR_CORRELATION} or more."
            ],
        ),
        "ranks": TableData(
            "Ranks",
            "object",
            sort_rows(result.ranks, result.ranks["rank"]),
            {
                "rank": ("rank", format_value_cell),
                "low": ("from", format_value_cell),
                "high": ("to", format_value_cell),
                "resampled_low": ("resampled from", format_value_cell),
                "resampled_high": ("resampled to", format_value_cell),
                "first": ("first", format_percent_cell),
                "in_top": (f"in {top_label}", format_percent_cell),
            },
            [
                f"An interval covers {describe_interval_coverage(result)}. The last four columns "
                "are the resamples'."
            ],
        ),
        "weights": TableData(
            "Weights",
            "attribute",
            result.weights.sort_values("changes_cluster", ascending=False, kind="stable"),
            {
                "weight": ("weight", format_signed),
                "low": ("from", format_signed),
                "high": ("to", format_signed),
                "changes_cluster": ("changes cluster", format_percent_cell),
            },
        ),
        "variants": TableData(
            "With other options", "variant", sort_by_mean_shift(result.variants), shift_columns
        ),
        "orders": TableData(
            "With the columns in other orders",
            "outcome",
            group_by_outcome(result.orders),
            {
                "orders": ("orders", format_value_cell),
                "share": ("share", format_percent_cell),
                "first": ("most often first", format_text_cell),
            },
        ),
        "leave_outs": TableData(
            "Without each attribute",
            "attribute",
            sort_by_mean_shift(result.leave_outs),
            {**shift_columns, "reversed": ("reversed", format_boolean_cell)},
        ),
    }


def describe_interval_coverage(result: StabilityResults, include_variants: bool = True) -> str:
    """Describe the trials that a rank interval covers."""
    resamples_text = (
        f"{format_significant(result.level * 100)}% of {len(result.resamples):,} resamples"
    )
    return resamples_text + f", and all {len(result.variants)} method variants" * include_variants


def sort_by_mean_shift(trials: pd.DataFrame) -> pd.DataFrame:
    """Sort `trials` by descending mean rank shift."""
    return trials.sort_values("mean_shift", ascending=False, kind="stable")


def group_by_outcome(orders: pd.DataFrame) -> pd.DataFrame:
    """Return each outcome's count and fraction of the column orders, and its most common leader."""
    rows = {
        OUTCOME_LABELS[str(outcome)]: (
            len(leaders),
            len(leaders) / len(orders),
            leaders.value_counts(dropna=False).index[0],
        )
        for outcome, leaders in orders.groupby("outcome", observed=True)["first"]
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["orders", "share", "first"])
