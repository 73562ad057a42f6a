"""Parse new rows with the fitted options, and score them on the fitted scale."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from ..argument_validation import validate_choice
from ..engine.array_types import BoolArray, FloatArray
from ..engine.optimized.matrix import Matrix
from ..errors import InputError, Remedy, format_option, format_suggestion
from ..tables.options import ReadOptions
from ..tables.parsing.column_conversion import format_row_label
from ..tables.parsing.column_format import ColumnOption
from ..tables.source import CELL_OPTIONS, open_source
from ..tables.table import Table, build_table, reshape_source
from ..text.number_formatting import format_significant
from ..text.phrase_formatting import format_list
from .diagnostics.outlier_detection import SENTINEL_VALUES
from .diagnostics.outlier_remedies import iter_na_values_remedies
from .fitted_units import convert_to_fitted_units, merge_units
from .fitting import FittedParameters
from .options import OPTION_NAMES, Options
from .preprocessing import apply_preprocessing
from .validation import MAX_MAGNITUDE, check_finite

type OutsideOption = Literal["keep", "cap"]
# A value is out of range if it is beyond the fitted range by this many times the range's width. A
# column is out of range if most of its values are positive and this many times smaller than the
# fitted minimum.
OUT_OF_RANGE_FACTOR = 10
# A column is also out of range if its maximum has grown by this factor and a quarter of its values
# are above the fitted range.
MAX_GROWTH_FACTOR = 5


def load_new_rows(fitted: FittedParameters, data: object, read_options: Mapping[str, Any]) -> Table:
    """Load the fitted attributes from `data`, parsed in the same way as the fitted rows."""
    if fit_option_names := [name for name in read_options if name in OPTION_NAMES]:
        raise InputError(
            f"{format_option(fit_option_names[0])} is an option of fit(), and cannot be changed "
            "on a model."
        )
    if isinstance(data, pd.Series):
        data = data.to_frame().T.infer_objects()
    levels = {name: fitted.levels[name] for name in fitted.names if name in fitted.levels}
    reshape_options = {name: getattr(fitted.options, name) for name in ("pivot", "transpose")}
    options = Options(attributes=fitted.names, ordinal=levels)
    explicit = ReadOptions.from_arguments(
        **{name: read_options[name] for name in CELL_OPTIONS if name in read_options}
    )
    cell_options = {
        "decimal": _merge_decimal_marks(fitted, explicit.decimal),
        "na_values": tuple(dict.fromkeys([*fitted.cell_options["na_values"], *explicit.na_values])),
        "units": merge_units(fitted, explicit.units),
    }
    try:
        source = open_source(
            data, {**read_options, **cell_options}, options, detects_aggregates=False
        )
    except InputError as error:
        # The reader may offer `text` for a column, which a fitted attribute cannot be.
        remedies = [remedy for remedy in error.remedies if "text" not in remedy]
        raise InputError(error.message, *remedies) from None
    headers = source.frame.columns.tolist()
    if any(reshape_options.values()) and _find_missing_columns(fitted.names, headers):
        options = replace(options, **reshape_options)
        source = replace(reshape_source(source, options), uncertain_rows=())
        headers = source.frame.columns.tolist()
    _require_columns(fitted.names, headers)
    if fitted.label and all(name in headers for name in fitted.label):
        options = replace(options, label=fitted.label)
    table = build_table(source, options)
    for name, fitted_name in zip(table.names, fitted.names, strict=True):
        if name in table.levels and fitted_name not in levels:
            raise InputError(
                f"Column {name!r} holds ordered categories, but the model was fitted on "
                "numbers there. Convert it to numbers."
            )
    return convert_to_fitted_units(fitted, table, options, explicit.units)


def _merge_decimal_marks(fitted: FittedParameters, decimal: ColumnOption) -> ColumnOption:
    """Return the fitted marks, overridden by `decimal`. A shared mark applies to every column."""
    fitted_marks: ColumnOption = fitted.cell_options["decimal"]
    if isinstance(decimal, str) or not isinstance(fitted_marks, Mapping):
        return decimal or fitted_marks
    marks = {**fitted_marks, **(decimal or {})}
    return next(iter(marks.values())) if len(set(marks.values())) == 1 and not decimal else marks


def score_new_rows(
    fitted: FittedParameters, table: Table, outside: OutsideOption | None
) -> FloatArray:
    """Return the scores of new rows, after checking that they are finite and in range."""
    low, high = table.matrix.compute_min_max()
    if (low < -MAX_MAGNITUDE).any() or (high > MAX_MAGNITUDE).any():
        check_finite(table)
    if outside is None:
        _raise_if_out_of_range(fitted, table, low, high)
    elif validate_choice("outside", outside, get_args(OutsideOption.__value__)) == "cap":
        columns = map(np.clip, table.matrix.values, fitted.low, fitted.high, strict=True)
        table = replace(table, matrix=Matrix(list(columns)))
    with np.errstate(over="ignore", invalid="ignore"):
        return fitted.compute_scores(
            apply_preprocessing(table, fitted.preprocessing), fitted.weights
        )


def _raise_if_out_of_range(
    fitted: FittedParameters, table: Table, low: FloatArray, high: FloatArray
) -> None:
    margin = OUT_OF_RANGE_FACTOR * (fitted.high - fitted.low)
    lower_bound, upper_bound = fitted.low - margin, fitted.high + margin
    small_threshold = np.where(fitted.low > 0, fitted.low / OUT_OF_RANGE_FACTOR, -np.inf)
    has_grown = (fitted.low >= 0) & (high > MAX_GROWTH_FACTOR * fitted.high)
    has_sentinel = (fitted.low >= 0) & (low < 0) & np.isin(low, list(SENTINEL_VALUES))
    is_candidate = (
        (low < lower_bound)
        | (high > upper_bound)
        | (low < small_threshold)
        | has_grown
        | has_sentinel
    )
    min_count = fitted.min_present_count
    is_scored = table.matrix.count_present_values() >= min_count if is_candidate.any() else True
    for index in np.flatnonzero(is_candidate).tolist():
        column = np.where(is_scored, table.matrix.values[index].astype(float), np.nan)
        is_above, half_count = column > fitted.high[index], np.count_nonzero(column == column) / 2
        is_small = (column > 0) & (column < small_threshold[index])
        for is_out_of_range in (
            (column < lower_bound[index]) | (column > upper_bound[index]),
            (column == low[index]) & has_sentinel[index],
            is_small & (is_small.sum() > half_count),
            is_above & (has_grown[index] and is_above.sum() >= half_count / 2),
        ):
            if is_out_of_range.any():
                raise _create_range_question(fitted, table, index, is_out_of_range)


def _create_range_question(
    fitted: FittedParameters, table: Table, attribute_index: int, is_out_of_range: BoolArray
) -> InputError:
    values = table.matrix.values[attribute_index][is_out_of_range]
    row_index = int(is_out_of_range.argmax())
    suffix = f", and {len(values) - 1:,} more like it" if len(values) > 1 else ""
    is_single_value = values.min() == values.max()
    low, high = fitted.low[attribute_index], fitted.high[attribute_index]
    na_remedies = list(iter_na_values_remedies(table, [float(values[0])], [attribute_index]))
    remedies = [
        Remedy("As the nearest end of the fitted range", outside="cap"),
        Remedy("As they are", outside="keep"),
    ]
    if is_single_value:
        # Any value but a sentinel may be true, so it is not erased by the first remedy.
        remedies = (
            na_remedies + remedies if values[0] in SENTINEL_VALUES else remedies + na_remedies
        )
    return InputError(
        f"Column {table.names[attribute_index]!r} has {format_significant(float(values[0]))} in "
        f"{format_row_label(table.labels, row_index)}{suffix}, but the model was fitted on values "
        f"from {format_significant(low)} to {format_significant(high)}. If the units differ, "
        "convert the column. Otherwise, how should such values count?",
        *remedies,
    )


def _find_missing_columns(names: Sequence[Hashable], headers: Sequence[Hashable]) -> list[Hashable]:
    header_texts = set(map(str, headers))
    return [name for name in names if str(name) not in header_texts]


def _require_columns(names: Sequence[Hashable], headers: Sequence[Hashable]) -> None:
    if missing_names := _find_missing_columns(names, headers):
        unused_headers = [header for header in headers if header not in names]
        hint = format_suggestion(missing_names[0], unused_headers)
        raise InputError(
            f"The rows to score lack {format_list(missing_names, repr)}, which the model was "
            f"fitted on.{hint} If the values are unknown, add the column with missing values."
        )
