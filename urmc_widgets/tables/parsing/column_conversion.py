"""Convert one column to numbers, or return the reason why it cannot be an attribute."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...engine.array_types import FloatArray
from ...errors import InputError, Remedy, format_option, format_suggestion
from ..columns.exclusion_reason import ExclusionReason
from .cell_classification import classify_series, count_kinds
from .column_format import ColumnFormat
from .number_formats import classify_cell
from .numeric_column import parse_text_column
from .units import BOOLEAN_LITERALS

SAMPLE_SIZE = 1000
MAX_CATEGORY_COUNT = 50

_NUMERIC_INFERRED_TYPES = {
    "integer",
    "floating",
    "mixed-integer-float",
    "decimal",
    "boolean",
    "empty",
}
_DATE_INFERRED_TYPES = {"datetime", "datetime64", "date", "time", "period"}


@dataclass(frozen=True, eq=False)
class NumericColumn:
    """A column's numeric values, and the levels that they index if it is ordinal."""

    values: NDArray[Any]
    levels: tuple[Hashable, ...] | None = None
    is_converted: bool = False
    conversions: Sequence[str] = ()
    format: ColumnFormat | None = None


def is_numpy_numeric(dtype: object) -> bool:
    """Return whether `dtype` is a NumPy boolean, integer or float type."""
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def is_text_column(column: "pd.Series[Any]") -> bool:
    """Return whether a column's cells are strings, or strings mixed with other types."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return not column.dtype.ordered and is_text_column(column.dtype.categories.to_series())
    if column.dtype == object:
        inferred_type = pd.api.types.infer_dtype(column, skipna=True)
        is_mixed = inferred_type in ("mixed", "mixed-integer")
        return inferred_type == "string" or (
            is_mixed and any(isinstance(cell, str) for cell in column)
        )
    return pd.api.types.is_string_dtype(column.dtype)


def convert_column(
    column: "pd.Series[Any]",
    labels: "pd.Index[Any]",
    levels: Sequence[Hashable] | None,
    cell_options: Mapping[str, Any],
) -> NumericColumn | ExclusionReason:
    """Return a column as numbers, or the reason why it cannot be converted."""
    column = _decode_dictionary(column)
    dtype = column.dtype
    if levels is None and isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        levels = dtype.categories.tolist()
    if levels is not None:
        return NumericColumn(_encode_levels(column, labels, levels, cell_options), tuple(levels))
    if isinstance(dtype, pd.CategoricalDtype):
        return convert_column(column.astype(object), labels, None, cell_options)
    if is_text_column(column):
        return _convert_text_column(column, labels, cell_options)
    converted = _convert_typed_column(column, labels)
    if isinstance(converted, NumericColumn) and (markers := parse_numeric_na_values(cell_options)):
        values = converted.values.astype(np.float64)
        if (is_missing := np.isin(values, markers)).any():
            return NumericColumn(np.where(is_missing, np.nan, values), is_converted=True)
    return converted


def parse_numeric_na_values(cell_options: Mapping[str, Any]) -> list[float]:
    """Return the numeric missing-value markers in `na_values`, such as -999."""
    return [float(marker) for marker in cell_options["na_values"] if _is_number(marker)]


def _convert_typed_column(
    column: "pd.Series[Any]", labels: "pd.Index[Any]"
) -> NumericColumn | ExclusionReason:
    dtype = column.dtype
    if is_numpy_numeric(dtype):
        return NumericColumn(column.to_numpy())
    if dtype.kind == "m":
        return NumericColumn(_to_floats(column.dt.total_seconds()), is_converted=True)
    if dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype):
        return ExclusionReason.DATES
    if dtype.kind != "c" and (pd.api.types.is_numeric_dtype(dtype) or dtype.kind == "b"):
        return NumericColumn(_to_floats(column))
    return _convert_object_column(column, labels)


def sample_column(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return all of a short column, or evenly spaced cells of a long one."""
    return column.iloc[:: compute_sample_stride(len(column))]


def sample_strings(column: "pd.Series[Any]") -> list[str]:
    """Return the non-null cells of a column's sample, as strings."""
    cells = np.asarray(column.array[:: compute_sample_stride(len(column))], object)
    return list(map(str, cells[~pd.isna(cells)].tolist()))


def compute_sample_stride(row_count: int) -> int:
    """Return the index step between the cells of a sample."""
    return (row_count // SAMPLE_SIZE) | 1  # Odd, to avoid aliasing with rows that alternate.


def detect_decimal_marks(columns: "Iterable[pd.Series[Any]]") -> set[str]:
    """Return the unambiguous decimal marks in samples of the numeric text columns."""
    samples = (
        classify_series(sample_column(column), ()) for column in columns if is_text_column(column)
    )
    return set().union(*(cells.get_decimal_marks() for cells in samples if cells.is_numeric))


def _convert_text_column(
    column: "pd.Series[Any]", labels: "pd.Index[Any]", cell_options: Mapping[str, Any]
) -> NumericColumn | ExclusionReason:
    if _is_non_numeric_text(column, cell_options["na_values"]):
        return ExclusionReason.TEXT
    if parsed := parse_text_column(column, labels, cell_options):
        return NumericColumn(parsed.values, None, True, parsed.conversions, parsed.format)
    na_values = cell_options["na_values"]
    if all(is_missing_marker(str(cell).strip(), na_values) for cell in column.dropna().tolist()):
        return NumericColumn(np.full(len(column), np.nan), is_converted=True)
    return ExclusionReason.TEXT


def _is_non_numeric_text(column: "pd.Series[Any]", na_values: Sequence[str]) -> bool:
    """Return whether a column holds names or categories, without parsing every cell."""
    distinct, is_long = set(sample_strings(column)), len(column) > SAMPLE_SIZE
    if is_long and len(distinct) <= MAX_CATEGORY_COUNT:
        # A sample may miss the few numbers in a column full of a marker such as "withheld".
        distinct = set(column.dropna().astype(str).unique())
    texts = [
        text for text in map(str.strip, islice(distinct, SAMPLE_SIZE)) if text not in na_values
    ]
    if any(text.casefold() in BOOLEAN_LITERALS or text.startswith('="') for text in texts[:8]):
        return False
    kinds = count_kinds(texts)
    affixed_count = kinds["affixed"]
    return kinds["text"] > affixed_count and not kinds["number"] and (is_long or not affixed_count)


def format_cell_value(cell: object) -> str:
    """Return a cell as it would be written in a file, without padding."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


def normalize_text(cell: object) -> str:
    """Return a cell's text with case, whitespace, character width and a final period normalized."""
    text = " ".join(normalize("NFKC", format_cell_value(cell)).split())
    return text.casefold().removesuffix(".") if len(text) > 1 else text


def is_missing_marker(text: str, markers: Sequence[str]) -> bool:
    """Return whether `text` is empty or a missing-value marker."""
    return text in markers or classify_cell(text) in ("empty", "missing")


def _decode_dictionary(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Convert an Arrow dictionary column to a categorical, and return others unchanged."""
    arrow_type = getattr(column.dtype, "pyarrow_dtype", None)
    if not hasattr(arrow_type, "ordered"):
        return column
    categorical = column.array.__arrow_array__().to_pandas().array
    return pd.Series(categorical, index=column.index, name=column.name)


def _convert_object_column(
    column: "pd.Series[Any]", labels: "pd.Index[Any]"
) -> NumericColumn | ExclusionReason:
    non_null = column.dropna().astype(object)
    inferred_type = pd.api.types.infer_dtype(non_null)
    if inferred_type in _DATE_INFERRED_TYPES:
        return ExclusionReason.DATES
    if inferred_type == "timedelta":
        return NumericColumn(
            _to_floats(pd.to_timedelta(column).dt.total_seconds()), is_converted=True
        )
    if inferred_type not in _NUMERIC_INFERRED_TYPES and not any(map(_is_number, non_null)):
        return ExclusionReason.NOT_NUMERIC
    try:
        return NumericColumn(_to_floats(column.astype(object)))
    except TypeError, ValueError, OverflowError:
        non_null_rows = np.flatnonzero(column.notna()).tolist()
        row = next(index for index in non_null_rows if not _is_number(column.array[index]))
        raise InputError(
            f"Column {column.name!r} holds numbers, but has {column.array[row]!r:.60} in "
            f"{format_row_label(labels, row)}. "
            f"Correct that cell, or leave the column out with {format_option('attributes')}."
        ) from None


def _is_number(cell: Any) -> bool:
    try:
        return not isinstance(cell, bytes | complex | np.ndarray) and float(cell) is not None
    except TypeError, ValueError, OverflowError:
        return False


def _to_floats(column: "pd.Series[Any]") -> FloatArray:
    if column.dtype == object:
        return np.where(column.isna(), np.nan, column.to_numpy()).astype(np.float64)
    if isinstance(column.dtype, pd.SparseDtype):
        return np.asarray(column, dtype=np.float64)
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def _encode_levels(
    column: "pd.Series[Any]",
    labels: "pd.Index[Any]",
    levels: Sequence[Hashable],
    cell_options: Mapping[str, Any],
) -> FloatArray:
    """Return each cell's zero-based index in `levels`, or NaN if it is missing."""
    codes, distinct = pd.factorize(column)
    index_by_level: dict[Hashable, float] = {level: index for index, level in enumerate(levels)}
    # Cells from a file and levels from the command line may differ in case, spacing or type.
    index_by_text = {normalize_text(level): index for level, index in index_by_level.items()}
    na_values = cell_options["na_values"]
    level_indices = np.full(len(distinct) + 1, np.nan)
    for code, cell in enumerate(distinct.tolist()):
        text = format_cell_value(cell)
        if cell in index_by_level or normalize_text(cell) in index_by_text:
            level_indices[code] = (
                index_by_level[cell]
                if cell in index_by_level
                else index_by_text[normalize_text(cell)]
            )
        elif not is_missing_marker(text, na_values):
            row_label = format_row_label(labels, int(np.argmax(codes == code)))
            raise InputError(
                f"Column {column.name!r} has {cell!r} in {row_label}, which is not one of its"
                f" levels {list(levels)!r}.{format_suggestion(cell, levels)} If it is a level, add"
                f" it to {format_option('ordinal')}.",
                Remedy("It stands for a gap", na_values=[*na_values, text]),
            )
    return level_indices[codes]


def describe_invalid_attribute(
    column: "pd.Series[Any]", labels: "pd.Index[Any]", reason: ExclusionReason
) -> str:
    """Return the error message for a requested column that cannot be an attribute."""
    row = int(column.notna().argmax()) if len(column) else 0
    example = "".join(
        f" has {cell!r:.60} in {format_row_label(labels, row)}"
        for cell in column.iloc[row : row + 1]
    )
    remedy = f"give its levels, lowest first, in {format_option('ordinal')}"
    return (
        f"Column {column.name!r} cannot be an attribute ({reason}): an attribute holds numbers, "
        f"and this{example or ' has none'}. Convert it to numbers, or "
        f"{remedy if reason is ExclusionReason.TEXT else 'leave it out'}."
    )


def format_row_label(labels: "pd.Index[Any]", row_index: int) -> str:
    """Return "row" and the label at `row_index`, for an error message."""
    return f"row {labels[row_index : row_index + 1].tolist()[0]!r}"
