"""Metrics of a trial: rank correlation, and overlap in first place and in the top."""

from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray
from ..agreement import (
    MIN_SIMILAR_CORRELATION,
    compute_top_overlap,
    correlate_ranks,
    rerank_shared_objects,
)

_TRIAL_COLUMNS = [
    "agreement",
    "leader",
    "top_overlap",
    "mean_shift",
    "max_shift",
    "first",
    "objects",
]


def compute_trial_metrics(baseline_ranks: FloatArray, ranks: FloatArray, top: int) -> FloatArray:
    """Return (3, k) metrics for (k, n) `ranks`: correlation, leader overlap and top overlap."""
    agreement = np.where(
        (ranks == baseline_ranks).all(axis=1), 1.0, correlate_ranks(baseline_ranks, ranks)
    )
    return np.array(
        [
            agreement,
            compute_top_overlap(baseline_ranks, ranks, 1),
            compute_top_overlap(baseline_ranks, ranks, top),
        ]
    )


def build_trial_row(
    baseline_ranks: FloatArray, ranks: FloatArray, top: int, labels: "pd.Index[Any]"
) -> dict[str, Any] | None:
    """Return a row for `build_trial_table`, or None if under 2 objects are ranked in both."""
    before, after = rerank_shared_objects(baseline_ranks, ranks)
    is_shared = ~np.isnan(before)
    before, after = before[is_shared], after[is_shared]
    if len(before) < 2:
        return None
    agreement, _, top_overlap = compute_trial_metrics(before, after[None], top)[:, 0]
    # Use all objects that the trial ranks, so that a leader that it leaves unranked counts as lost.
    leader_overlap = compute_top_overlap(baseline_ranks, ranks[None], 1)[0]
    shifts, leader_label = np.abs(after - before), labels[int(np.nanargmin(ranks))]
    row = (
        agreement,
        leader_overlap,
        top_overlap,
        shifts.mean(),
        int(shifts.max()),
        leader_label,
        len(before),
    )
    return dict(zip(_TRIAL_COLUMNS, row, strict=True))


def build_trial_table(
    rows: list[dict[str, Any]], index: "pd.Index[Any]", *extra_columns: str
) -> pd.DataFrame:
    """Return `rows` as a table, which has all its columns even if `rows` is empty."""
    return pd.DataFrame(rows, index, [*_TRIAL_COLUMNS, *extra_columns])


def summarize_trials(trials: dict[str, FloatArray], **flipped_counts: int) -> pd.DataFrame:
    """Return a summary row for each kind of trial that has any metrics."""
    rows = {
        kind: (
            len(agreement),
            leader_overlap.mean(),
            top_overlap.mean(),
            (agreement >= MIN_SIMILAR_CORRELATION).mean(),
            flipped_counts.get(kind, 0),
        )
        for kind, (agreement, leader_overlap, top_overlap) in trials.items()
        if len(agreement)
    }
    columns = ["trials", "leader", "top_overlap", "alike", "turned_back"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("trial")


def extract_trial_metrics(table: pd.DataFrame) -> FloatArray:
    """Return the (3, k) trial metrics in a table from `build_trial_table`."""
    return table[_TRIAL_COLUMNS[:3]].to_numpy(float).T
