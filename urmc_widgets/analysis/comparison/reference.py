"""Parsing of a reference ranking, and its alignment with a ranking's objects."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...argument_validation import validate_choice
from ...engine.array_types import FloatArray
from ...errors import InputError, Remedy, format_option
from ...ranking.indexing import is_in_index
from ...ranking.ranking import Ranking
from ...tables.frame_conversion import resolve_columns
from ...tables.parsing.column_conversion import NumericColumn, convert_column
from ...text.number_formatting import format_exact
from ...text.phrase_formatting import format_count, format_label
from ..arguments import to_float_array
from ..report import format_names

type ReferenceKind = Literal["ranks", "scores"]
_RANKS_REMEDY = Remedy("Ranks: the lowest is best", reference_is="ranks")
_SCORES_REMEDY = Remedy("Scores: the highest is best", reference_is="scores")


def read_reference(
    ranking: Ranking, reference: Any, kind: ReferenceKind | None
) -> tuple[FloatArray, ReferenceKind, list[str]]:
    """Return the reference's value for each object, its kind ("ranks" or "scores"), and notes."""
    if kind is not None:
        validate_choice("reference_is", kind, get_args(ReferenceKind.__value__))
    labels, notes = ranking.labels, []
    if isinstance(reference, Ranking):
        reference, kind = reference.scores, "scores"
    if _is_label_list(reference, labels, kind):
        reference, kind = pd.Series(range(1, len(reference) + 1), list(reference)), "ranks"
    frame = ranking.used.source.frame
    if isinstance(reference, str | int) or is_in_index(reference, frame.columns):
        (name,) = resolve_columns([reference], frame.columns.tolist(), "reference")
        reference = frame[name].set_axis(labels)
    series = _to_series(reference, ranking)
    if is_in_index(series.name, ranking.weights.index):
        notes.append(
            f"The reference, {format_label(series.name)}, is also an attribute, which flatters "
            "every method. Rank without it."
        )
    numbers = _parse_numbers(series, ranking.used.source.cell_options)
    values = _align_to_labels(numbers, labels)
    is_ranked = ranking.scores.notna().to_numpy()
    known_values = values[is_ranked & ~np.isnan(values)]
    if len(known_values) < 3:
        raise InputError(
            f"The reference has a number for {len(known_values)} of the ranked objects, and needs "
            f"3. Its labels are {format_names(series.index[:3])}; the ranking's are "
            f"{format_names(labels[:3])}."
        )
    if known_values.min() == known_values.max():
        raise InputError("The reference gives every object the same number, so it has no order.")
    kind = kind or _infer_kind(to_float_array(numbers.dropna()), str(series.name))
    interpretation = "ranks, with the lowest" if kind == "ranks" else "scores, with the highest"
    notes.append(f"The reference was read as {interpretation} best.")
    if len(missing_labels := labels[is_ranked & np.isnan(values)]):
        notes.append(
            f"The reference lacks {format_count(len(missing_labels), 'object')}: "
            f"{format_names(missing_labels)}."
        )
    return values, kind, notes


def _is_label_list(reference: Any, labels: "pd.Index[Any]", kind: ReferenceKind | None) -> bool:
    """Return whether `reference` is a list of labels rather than a number for each row."""
    if not isinstance(reference, list | tuple | np.ndarray | pd.Index) or not len(reference):
        return False
    if all(isinstance(item, str) for item in reference):
        return True
    if not all(is_in_index(item, labels) for item in reference):
        return False
    if len(reference) != len(labels) or not is_numeric_dtype(labels):
        return True
    if kind is None and len(set(reference)) == len(labels):
        raise InputError(
            "The reference could be the labels, best first, or a number for each row. If it is "
            "the labels, give a dict of ranks by label.",
            _RANKS_REMEDY,
            _SCORES_REMEDY,
        )
    return False


def _to_series(reference: Any, ranking: Ranking) -> "pd.Series[Any]":
    labels = ranking.labels
    if isinstance(reference, pd.Series):
        # A column of the input frame has that frame's index, which may differ from the labels.
        index = ranking.used.source.frame.index
        is_input_column = reference.index.equals(index) and reference.index.names == index.names
        return reference.set_axis(labels) if is_input_column else reference
    if isinstance(reference, Mapping):
        return pd.Series(dict(reference), dtype=object)
    if isinstance(reference, pd.DataFrame) or np.array(reference, object).ndim != 1:
        raise InputError(
            f"{format_option('reference')} takes a column's name, a Series or a dict by label, a "
            "number for each row, or a list of labels with the best first; "
            f"not a {type(reference).__name__}."
        )
    items: list[Hashable] = list(reference)
    if len(items) != len(labels):
        raise InputError(
            f"The reference has {len(items):,} numbers for {len(labels):,} rows. "
            "Give one for each row, or a Series or a dict by label."
        )
    return pd.Series(items, labels)


def _parse_numbers(series: "pd.Series[Any]", cell_options: Mapping[str, Any]) -> "pd.Series[float]":
    column = convert_column(series.rename("reference"), series.index, None, cell_options)
    if not isinstance(column, NumericColumn):
        raise InputError(f"The reference must hold ranks or scores, and is not usable ({column}).")
    if np.isinf(column.values).any():
        raise InputError(
            f"The reference is infinite for {format_names(series.index[np.isinf(column.values)])}."
        )
    return pd.Series(column.values, series.index, dtype=float)


def _align_to_labels(numbers: "pd.Series[float]", labels: "pd.Index[Any]") -> FloatArray:
    if not numbers.index.equals(labels):
        if numbers.index.inferred_type == "string" != labels.inferred_type:
            # The reference may use formatted labels, such as "Norway / 2007".
            labels = pd.Index([format_label(label) for label in labels])
        numbers = numbers[numbers.index.isin(labels)]
        for index in (numbers.index, labels[labels.isin(numbers.index)]):
            if not index.is_unique:
                raise InputError(
                    f"The reference cannot be matched by label: {index[index.duplicated()][0]!r} "
                    "repeats. Give a number for each row instead, in the input's order."
                )
        numbers = numbers.reindex(labels)
    return to_float_array(numbers)


def _infer_kind(numbers: FloatArray, name: str) -> ReferenceKind:
    """Infer the kind from `numbers` and the column `name`, or raise if it is ambiguous."""
    sorted_values, is_named_rank = np.sort(numbers), "rank" in name.casefold()
    if sorted_values[0] < 0 or (sorted_values % 0.5).any():
        if not is_named_rank:
            return "scores"
    elif sorted_values[0] >= 1 and (is_named_rank or _is_rank_sequence(sorted_values)):
        return "ranks"
    raise InputError(
        f"The reference runs from {format_exact(sorted_values[0])} to "
        f"{format_exact(sorted_values[-1])}, which could be ranks or scores.",
        *([_RANKS_REMEDY, _SCORES_REMEDY] if is_named_rank else [_SCORES_REMEDY, _RANKS_REMEDY]),
    )


def _is_rank_sequence(sorted_values: FloatArray) -> bool:
    """Return whether the k-th lowest value is about k, allowing for ties and a few absent rows."""
    distinct_values, lower_counts, tie_sizes = np.unique(
        sorted_values, return_index=True, return_counts=True
    )
    return bool(
        (
            (distinct_values > lower_counts)
            & (distinct_values <= 1.25 * (lower_counts + tie_sizes) + 1)
        ).all()
    )
