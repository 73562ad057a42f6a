"""Data for the chart of URMC's ranks against another method's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray
from ..arguments import to_float_array
from ..chart_data import (
    ChartData,
    compute_rank_ticks,
    downsample_objects,
    format_labels,
    format_subset_suffix,
)


def build_rank_comparison_data(
    ranks: pd.DataFrame, titles: Mapping[str, str], methods: list[str], selected: list[int]
) -> ChartData:
    """Return each object's URMC rank, and its rank under each method in the column `y_<method>`.

    If a method ranks a different set of objects than URMC, the column `level_<method>` has the rank
    that each object would have under that method if the two orders were identical.
    """
    urmc_ranks = to_float_array(ranks["urmc"])
    columns: dict[str, FloatArray] = {"urmc": urmc_ranks}
    max_deviation = np.zeros(len(urmc_ranks))
    for name in methods:
        columns[f"y_{name}"] = method_ranks = to_float_array(ranks[name])
        expected_ranks = urmc_ranks
        if (np.isnan(urmc_ranks) != np.isnan(method_ranks)).any():
            columns[f"level_{name}"] = expected_ranks = _compute_expected_ranks(
                urmc_ranks, method_ranks
            )
        max_deviation = np.fmax(max_deviation, np.abs(expected_ranks - method_ranks))
    visible_indices = downsample_objects(urmc_ranks, max_deviation, selected)
    max_rank = int(ranks[["urmc", *methods]].count().max())
    rows = pd.DataFrame({name: column[visible_indices] for name, column in columns.items()}).astype(
        "Int64"
    )
    return ChartData(
        "rank_against_rank",
        "Rank against rank",
        "Objects above the line do worse under URMC"
        + format_subset_suffix(len(visible_indices), ranks["urmc"].count(), "objects"),
        rows.assign(object=visible_indices, label=format_labels(ranks.index[visible_indices])),
        {
            "method": methods[0],
            "titles": {name: titles[name] for name in methods},
            "last": max_rank,
            "ticks": compute_rank_ticks(max_rank),
        },
    )


def list_compared_methods(ranks: pd.DataFrame) -> list[str]:
    """Return the methods to chart, with "reference" first because it is the most relevant."""
    return sorted(ranks.columns.drop("urmc"), key=lambda name: name != "reference")


def _compute_expected_ranks(urmc_ranks: FloatArray, method_ranks: FloatArray) -> FloatArray:
    shared_indices = np.flatnonzero(~np.isnan(urmc_ranks + method_ranks))
    expected_ranks = np.full(len(urmc_ranks), np.nan)
    expected_ranks[
        shared_indices[np.lexsort([method_ranks[shared_indices], urmc_ranks[shared_indices]])]
    ] = np.sort(method_ranks[shared_indices])
    return expected_ranks
