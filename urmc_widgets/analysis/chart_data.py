"""Input data for the analysis charts, computed without importing Altair."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..engine.array_types import FloatArray, IntArray
from ..text.phrase_formatting import format_label

# A chart of all objects is downsampled to this many points, plus up to as many selected objects.
MAX_CHART_POINTS = 2000
# The row limit of a chart that has one row per object or attribute.
MAX_CHART_ROWS = 20


@dataclass(frozen=True, eq=False)
class ChartData:
    """The rows and signals for one of the specs in charts/specs/analyses.

    `title` and `subtitle` contain no user text. If `rows` has a column `row`, the chart has one
    line per row, and its height depends on the row count.
    """

    spec_name: str
    title: str
    subtitle: str
    rows: pd.DataFrame
    signals: Mapping[str, object] = field(default_factory=dict)


def compute_rank_ticks(max_rank: int, max_ticks: int = 8) -> list[int]:
    """Return round ranks for an axis, starting with 1.

    >>> compute_rank_ticks(187)
    [1, 50, 100, 150]
    """
    steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step = next(step for step in steps if max_rank / step <= max_ticks)
    return sorted({1, *range(step, max_rank + 1, step)})


def format_subset_suffix(visible_count: int, total_count: int, noun: str) -> str:
    """Return a subtitle suffix such as "; 20 of 187 objects", or "" if nothing is omitted."""
    return f"; {visible_count:,} of {total_count:,} {noun}" if visible_count < total_count else ""


def downsample_objects(
    ranks: FloatArray,
    priorities: FloatArray,
    selected: list[int],
    max_points: int = MAX_CHART_POINTS,
) -> IntArray:
    """Return the sorted indices of the ranked objects, downsampled if they exceed `max_points`.

    The sample has evenly spaced ranks, the objects with the highest `priorities`, and `selected`.
    """
    order = np.argsort(ranks, kind="stable")[: np.count_nonzero(~np.isnan(ranks))]
    if len(order) <= max_points:
        return np.sort(order)
    prioritized = order[
        np.argsort(-np.nan_to_num(priorities[order]), kind="stable")[: max_points // 20]
    ]
    evenly_spaced = order[np.linspace(0, len(order) - 1, max_points - len(prioritized)).astype(int)]
    selected_indices = np.array(selected[:max_points], dtype=np.intp)
    return np.unique(
        np.concatenate(
            [evenly_spaced, prioritized, selected_indices[~np.isnan(ranks[selected_indices])]]
        )
    )


def format_labels(labels: Iterable[object]) -> list[str]:
    """Return labels as text."""
    return [format_label(label) for label in labels]
