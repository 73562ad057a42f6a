"""Rank changes between two rankings of one input."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy import altair as alt

from ..engine.array_types import FloatArray, IntArray
from ..errors import InputError, format_option
from ..ranking.indexing import resolve_row_indices
from ..ranking.ranking import Ranking
from ..text.number_formatting import format_ordinal, format_significant
from ..text.phrase_formatting import format_count, format_label
from ..text.progress import report_elapsed_time
from .agreement import MIN_SIMILAR_CORRELATION, correlate_ranks, rerank_shared_objects
from .arguments import call_chart_function, get_rank_array, get_source_path, to_float_array
from .chart_data import downsample_objects, format_labels
from .report import CellFormatter, Report, TableData, format_value_cell, sort_rows
lazy from ..charts.movement import slopes

# The slope chart's line limit. It labels every line if there are few, or else the largest moves.
_MAX_SLOPE_LINES = 120
_MAX_FULLY_LABELLED_LINES = 20
_LABELS_PER_DIRECTION = 6
_MAX_LABELS_WITHOUT_PROGRESS = 200_000


@dataclass(frozen=True, eq=False, repr=False)
class Movement(Report):
    """The result of `movement`.

    Attributes
    ----------
    table
        By label, in the input's order: object (its row index in the input), its rank before and
        after, and the number of ranks that it moved up. Moves are counted among the objects in both
        rankings, so excluding an object does not move the others up.
    agreement
        The correlation of the two orders.
    sentence
        The moves as text.
    """

    table: pd.DataFrame
    agreement: float
    sentence: str
    source: Path | None

    def chart(self, **options: Any) -> alt.LayerChart:
        """Return the slope chart. The options are those of `charts.slopes`."""

        return call_chart_function(slopes, self, **options)

    def sentences(self) -> list[str]:
        return [self.sentence]

    def tables(self) -> dict[str, TableData]:
        moved_rows = self.table[self.table["moved"].fillna(0) != 0]
        columns: dict[str, tuple[str, CellFormatter]] = {
            "before": ("before", format_value_cell),
            "after": ("after", format_value_cell),
            "moved": ("moved up", format_value_cell),
        }
        rows = sort_rows(moved_rows, -moved_rows["moved"].abs())
        return {"movement": TableData("The longest moves", "object", rows, columns)}


def movement(
    before: Ranking,
    after: Ranking,
    *,
    before_rows: ArrayLike | None = None,
    after_rows: ArrayLike | None = None,
) -> Movement:
    """Compute the rank changes between two rankings of one input.

    Parameters
    ----------
    before, after
    before_rows, after_rows
        For a ranking of only some rows, their indices in the input, as passed to `rerank`. Without
        either, objects are matched by their labels.

    Returns
    -------
    Movement

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    >>> moved = movement(ranking, ranking.rerank(lower_is_better="Tub", others="follow"))
    >>> moved.table.loc["USA"].to_dict()
    {'object': 7, 'before': 1, 'after': 8, 'moved': -7}
    """
    ranks = get_rank_array(before, "before"), get_rank_array(after, "after")
    labels = before.labels, after.labels
    if before_rows is None:
        after_rows = _align_series(after_rows, before)
    if after_rows is None:
        before_rows = _align_series(before_rows, after)
    # With both rankings on subsets, a Series cannot be aligned with the input's rows.
    if (before_rows is None and after_rows is None) or any(
        map(_is_mask_series, (before_rows, after_rows))
    ):
        is_slow = len(labels[0]) > _MAX_LABELS_WITHOUT_PROGRESS
        with report_elapsed_time("Matching the labels", is_slow):
            rows = _match_labels(*labels)
    else:
        rows = (
            _validate_row_indices("before_rows", before_rows, len(labels[0])),
            _validate_row_indices("after_rows", after_rows, len(labels[1])),
        )
    object_indices, first_indices = np.unique(np.concatenate(rows), return_index=True)
    ranks_before, ranks_after = np.full((2, len(object_indices)), np.nan)
    (
        ranks_before[np.searchsorted(object_indices, rows[0])],
        ranks_after[np.searchsorted(object_indices, rows[1])],
    ) = ranks
    start, end = rerank_shared_objects(ranks_before, ranks_after)
    is_shared = ~np.isnan(start)
    table = pd.DataFrame(
        {
            "object": object_indices,
            "before": ranks_before,
            "after": ranks_after,
            "moved": start - end,
        },
        labels[0].append(labels[1]).take(first_indices),
    ).astype({"before": "Int64", "after": "Int64", "moved": "Int64"})
    agreement = (
        float(correlate_ranks(start[is_shared], end[is_shared][None])[0])
        if is_shared.any()
        else np.nan
    )
    sentences = [
        *_describe_rank_changes(table.index, start - end, ranks_after, agreement),
        *_describe_added_and_removed(ranks_before, ranks_after),
    ]
    return Movement(table, agreement, " ".join(sentences), get_source_path(after))


def build_slope_lines(table: pd.DataFrame, selected: list[int]) -> pd.DataFrame:
    """Return the slope chart's lines for a `Movement.table`, including the `selected` rows."""
    start, stop = rerank_shared_objects(
        to_float_array(table["before"]), to_float_array(table["after"])
    )
    shifts = np.nan_to_num(start - stop)
    order = np.argsort(shifts, kind="stable")
    labelled_indices = np.concatenate(
        [order[:_LABELS_PER_DIRECTION], order[-_LABELS_PER_DIRECTION:]]
    )
    labelled_indices = labelled_indices[shifts[labelled_indices] != 0]
    visible_indices = downsample_objects(
        stop, np.abs(shifts), [*labelled_indices.tolist(), *selected], _MAX_SLOPE_LINES
    )
    labels = format_labels(table.index[visible_indices])
    arrows = [
        f"{'▲' if shift > 0 else '▼'}{format_significant(abs(shift))} " if shift else ""
        for shift in shifts[visible_indices]
    ]
    return pd.DataFrame(
        {
            "object": table["object"].to_numpy()[visible_indices],
            "label": labels,
            "name": [arrow + label for arrow, label in zip(arrows, labels, strict=True)],
            "before": to_float_array(table["before"])[visible_indices],
            "after": to_float_array(table["after"])[visible_indices],
            "start": start[visible_indices],
            "stop": stop[visible_indices],
            "moved": shifts[visible_indices],
            "named": np.isin(visible_indices, labelled_indices)
            | (len(visible_indices) <= _MAX_FULLY_LABELLED_LINES),
        }
    )


def _match_labels(before: "pd.Index[Any]", after: "pd.Index[Any]") -> tuple[IntArray, IntArray]:
    """Return integer codes for `before` and `after`, such that equal labels have equal codes."""
    if before.equals(after):
        return np.arange(len(before)), np.arange(len(after))
    longer, shorter = (before, after) if len(before) >= len(after) else (after, before)
    codes = longer.append(shorter).factorize(use_na_sentinel=False)[0]
    longer_codes, shorter_codes = np.split(codes, [len(longer)])
    if max(np.bincount(longer_codes).max(), np.bincount(shorter_codes).max()) > 1:
        raise InputError(
            "Labels repeat, so the objects cannot be matched by them. "
            f"Give their row indices in the input as {format_option('before_rows')} and "
            f"{format_option('after_rows')}."
        )
    return (longer_codes, shorter_codes) if longer is before else (shorter_codes, longer_codes)


def _is_mask_series(rows: object) -> bool:
    return isinstance(rows, pd.Series) and rows.dtype.kind == "b"


def _align_series(rows: Any, whole_ranking: Ranking) -> Any:
    """Return `rows`, with a boolean Series resolved by label as `whole_ranking.rerank` does."""
    return resolve_row_indices(whole_ranking.used, rows) if _is_mask_series(rows) else rows


def _validate_row_indices(name: str, rows: Any, object_count: int) -> IntArray:
    if rows is None:
        return np.arange(object_count)
    # `pd.Series` accepts ragged lists, for which `np.array` would raise.
    indices = pd.Series(rows).to_numpy() if np.ndim(np.array(rows, object)) == 1 else np.empty(0)
    if indices.dtype == bool:
        indices = np.flatnonzero(indices)
    is_valid = indices.shape == (object_count,) and indices.dtype.kind in "iu"
    if not is_valid or indices.min() < 0 or not pd.Index(indices).is_unique:
        raise InputError(
            f"{format_option(name)} must have a distinct, non-negative index for each of the "
            f"{object_count:,} rows."
        )
    return indices.astype(np.intp)


def _describe_rank_changes(
    labels: "pd.Index[Any]", shifts: FloatArray, ranks_after: FloatArray, agreement: float
) -> list[str]:
    shared_count = np.count_nonzero(~np.isnan(shifts))
    shifts = np.nan_to_num(shifts)
    if not shifts.any():
        return ["The order is unchanged." if shared_count else "No object is ranked both times."]
    sentences = ["The ranking turned round."] if agreement <= -MIN_SIMILAR_CORRELATION else []
    sentences.append(f"{np.count_nonzero(shifts):,} of {shared_count:,} objects moved.")
    for index, verb, sign in (
        (int(shifts.argmax()), "rose", 1),
        (int(shifts.argmin()), "fell", -1),
    ):
        if shifts[index] * sign > 0:
            shift_text = format_count(int(abs(shifts[index])), "place")
            sentences.append(
                f"{format_label(labels[index])} {verb} most: {shift_text}, to "
                f"{format_ordinal(ranks_after[index])}."
            )
    return sentences


def _describe_added_and_removed(ranks_before: FloatArray, ranks_after: FloatArray) -> list[str]:
    is_removed, is_added = (
        np.isnan(ranks_after) & ~np.isnan(ranks_before),
        np.isnan(ranks_before) & ~np.isnan(ranks_after),
    )
    return [
        f"{format_count(int(mask.sum()), 'object')} {verb} the ranking."
        for mask, verb in ((is_removed, "left"), (is_added, "joined"))
        if mask.any()
    ]
