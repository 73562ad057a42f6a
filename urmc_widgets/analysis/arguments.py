"""Validation and conversion of the analyses' arguments."""

from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..argument_validation import reject_unknown_options, validate_integer, validate_type
from ..engine.array_types import FloatArray
from ..errors import InputError, format_option
from ..ranking.indexing import find_name_indices, is_in_index
from ..ranking.ranking import Ranking

# Called with the completed fraction of a task, from 0 to 1.
ProgressCallback = Callable[[float], object]


def scale_progress(on_progress: ProgressCallback, start: float, stop: float) -> ProgressCallback:
    """Return a callback that maps a subtask's progress from [0, 1] to [`start`, `stop`]."""
    return lambda fraction: on_progress(start + fraction * (stop - start))


def call_chart_function[Chart](
    chart_function: Callable[..., Chart], /, *arguments: object, **options: object
) -> Chart:
    """Call `chart_function` for a result's `chart` method, rejecting unknown `options`."""
    reject_unknown_options(options, list(signature(chart_function).parameters)[len(arguments) :])
    return chart_function(*arguments, **options)


def to_float_array(column: "pd.Series[Any]") -> FloatArray:
    """Return `column` as a float array, with NaN for missing values."""
    return np.asarray(column.to_numpy(dtype=float, na_value=np.nan), dtype=float)


def get_rank_array(ranking: Ranking, name: str = "ranking") -> FloatArray:
    """Return the ranks as floats, NaN where unranked. Raise if fewer than 2 objects are ranked."""
    ranks = to_float_array(validate_type(name, ranking, Ranking, "rank(data)").ranks)
    if np.count_nonzero(~np.isnan(ranks)) < 2:
        raise InputError(
            "Fewer than 2 objects are ranked, so there is no order to analyse. "
            f"Lower {format_option('min_coverage')}, or exclude the attributes with many missing "
            "values."
        )
    return ranks


def find_object_index(name: str, label: Any, labels: "pd.Index[Any]") -> int:
    """Return the row index of the one object with `label`. `name` is the parameter's name."""
    if label is None or (pd.api.types.is_list_like(label) and not is_in_index(label, labels)):
        raise InputError(f"{format_option(name)} must be one object's label, not {label!r:.60}.")
    indices = find_name_indices([label], labels, "object")
    if len(indices) > 1:
        raise InputError(
            f"{len(indices):,} objects are called {label!r}. Rank with a {format_option('label')} "
            "that is unique for each object, such as a list of columns."
        )
    return indices[0]


def get_source_path(ranking: Ranking) -> Path | None:
    """Return the path of the input file, which an export must not overwrite."""
    return ranking.chosen.source.path


def resolve_top_count(top: int | None, object_count: int) -> int:
    """Return `top`, capped at `object_count`. The default is min(10, ceil(object_count / 3))."""
    return (
        min(10, -(-object_count // 3))
        if top is None
        else min(validate_integer("top", top, 1), object_count)
    )
