"""Convert labels, masks and ranks to indices, and arrange rows and weights by them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..engine.array_types import FloatArray, IntArray
from ..errors import InputError, format_option, format_suggestion
from ..tables.frame_conversion import deduplicate_headers, resolve_columns
from ..tables.table import Table
from ..text.phrase_formatting import format_label
from .fitting import FittedParameters
from .reranking import MAX_SUGGESTION_CANDIDATES


def find_name_indices(requested: Any, names: "pd.Index[Any]", kind: str) -> list[int]:
    """Return all indices in `names` of `requested`, which is one name or a list of names."""
    if requested is None:
        return []
    is_list = pd.api.types.is_list_like(requested) and not is_in_index(requested, names)
    indices: list[int] = []
    for name in requested if is_list else [requested]:
        if not is_in_index(name, names):
            indices += _find_by_display_text(name, names, kind)
            continue
        location: Any = names.get_loc(name)
        is_scalar = isinstance(location, int | np.integer)
        indices += [int(location)] if is_scalar else np.arange(len(names))[location].tolist()
    return list(dict.fromkeys(indices))


def _find_by_display_text(text: object, names: "pd.Index[Any]", kind: str) -> list[int]:
    """Return the indices of the names that are displayed as `text`, such as "Norway / 2007"."""
    labels = [format_label(name) for name in names] if isinstance(text, str) else []
    if indices := [index for index, label in enumerate(labels) if label == text]:
        return indices
    hint = format_suggestion(text, names[:MAX_SUGGESTION_CANDIDATES])
    raise InputError(f"There is no {kind} called {text!r}.{hint}")


def is_in_index(name: object, names: "pd.Index[Any]") -> bool:
    """Return whether `name`, which may be unhashable, is in `names`."""
    return pd.api.types.is_hashable(name) and name in names


def resolve_row_indices(table: Table, rows: ArrayLike) -> IntArray:
    """Return the row indices for `rows`, which holds indices or is a boolean mask."""
    if isinstance(rows, pd.Series) and rows.dtype.kind == "b":
        rows = _align_mask(table, rows).to_numpy(bool, na_value=False)
    indices, n = np.atleast_1d(to_array(rows)), len(table.labels)
    if indices.dtype == bool and indices.shape == (n,):
        return np.flatnonzero(indices)
    is_index_array = indices.ndim == 1 and (indices.dtype.kind in "iu" or not indices.size)
    if not is_index_array or (indices.size and ((indices < -n) | (indices >= n)).any()):
        raise InputError(f"Give rows as positions from 0 to {n - 1}, or as {n} booleans.")
    return np.asarray(indices.astype(np.intp))


def validate_weights(weights: Any, fitted: FittedParameters) -> FloatArray:
    """Return `weights` with one finite value per attribute, of the sign of any stated direction."""
    names = fitted.names
    if isinstance(weights, pd.Series) and not weights.index.equals(pd.RangeIndex(len(names))):
        weights = weights.to_dict()
    if isinstance(weights, Mapping):
        weight_by_name = dict(
            zip(resolve_columns(weights, names, "weights"), weights.values(), strict=False)
        )
        weights = list(map(weight_by_name.get, names, fitted.weights.tolist(), strict=True))
    array, attribute_count = to_array(weights), len(names)
    is_valid = (
        array.dtype.kind in "biuf" and array.ndim in (1, 2) and array.shape[-1] == attribute_count
    )
    if not is_valid or not np.isfinite(array).all():
        raise InputError(f"Give a finite weight for each of the {attribute_count} attributes.")
    directions = np.where(fitted.directions == 0, fitted.others == "higher", fitted.directions)
    for *row, index in np.argwhere(array * directions < 0)[:1].tolist():
        better_end, sign = (
            ("higher", "positive") if directions[index] > 0 else ("lower", "negative")
        )
        raise InputError(
            f"The weight of {names[index]!r} is {array[*row, index]:g}, but {better_end} was stated"
            f" to be better. Weights are signed: give it a {sign} one."
        )
    return np.asarray(array, dtype=float)


def to_array(value: Any) -> Any:
    """Return `value` as an array, or a 0-dimensional object array if it is ragged."""
    try:
        return np.asarray(value)
    except ValueError:
        return np.array(None)


def _align_mask(table: Table, mask: "pd.Series[Any]") -> "pd.Series[Any]":
    """Align `mask` with the input rows. A mask made from the ranked table has another order."""
    indexes = (table.labels, table.source.frame.index)
    for index in sorted(indexes, key=lambda index: index.names != mask.index.names):
        if mask.index.equals(index):
            return mask
        if mask.index.is_unique and index.isin(mask.index).all():
            return mask.reindex(index)
    raise InputError(
        "These booleans cannot be matched to the rows by label. "
        "Give them as a list, in the input's order."
    )


def to_nullable_ranks(ranks: IntArray) -> pd.arrays.IntegerArray:
    """Return `ranks` as a nullable integer array, in which rank 0 becomes a missing value."""
    return pd.arrays.IntegerArray(ranks.astype(np.int64), ranks == 0)


def argsort_ranks(ranks: IntArray) -> IntArray:
    """Return the object indices in stable order of rank, with unranked objects last."""
    n = len(ranks)
    keys = np.where(ranks, ranks, n + 1).astype(np.int64)
    return np.asarray(np.sort(keys * n + np.arange(n)) % max(n, 1), dtype=np.intp)


def build_ranked_frame(
    table: Table, scores: FloatArray, ranks: IntArray, order: IntArray
) -> pd.DataFrame:
    """Return each object's rank, score and input values, with the rows in `order`."""
    cells = table.to_parsed_frame()[list(table.names)].take(order).reset_index(drop=True)
    results = pd.DataFrame({"rank": to_nullable_ranks(ranks[order]), "score": scores[order]})
    frame = pd.concat([results, cells], axis=1)
    frame.columns = deduplicate_headers(pd.Index(["rank", "score", *table.names]))
    return frame.set_axis(table.labels.take(order))


def rank_within_groups(table: Table, ranks: IntArray, columns: Sequence[Hashable]) -> IntArray:
    """Return ranks among the objects with the same values in these columns, or index levels."""
    if not columns:
        raise InputError(
            f"{format_option('column')} needs the name of the column that holds the groups."
        )
    frame = table.source.frame
    levels = [name for name in frame.index.names if name is not None]
    names: list[Any] = resolve_columns(columns, [*levels, *frame.columns], "column")
    groups = (
        frame[name] if name in frame.columns else frame.index.get_level_values(name)
        for name in names
    )
    keys = [pd.Series(group.array) for group in groups]
    overall_ranks = pd.Series(np.where(ranks, ranks, np.nan))
    try:
        group_ranks = overall_ranks.groupby(keys, observed=True, sort=False).rank(method="min")
    except TypeError as error:
        raise InputError(f"Rows cannot be grouped by lists, as in {columns!r}.") from error
    return group_ranks.fillna(0).to_numpy().astype(np.intp)
