"""Convert any in-memory table to an independent pandas frame with unique headers."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy import narwhals as nw
lazy from narwhals.exceptions import DuplicateError

from ..errors import InputError, format_option, format_suggestion
from ..text.phrase_formatting import format_list
from .readers.footnote_markers import strip_footnote
from .size_limits import check_size

# Up to this size a deep copy is cheap, and is safer than relying on copy-on-write.
MAX_DEEP_COPY_CELLS = 1_000_000


class UnknownColumnError(InputError):
    """An option names the column `name`, which the table lacks. `hint` suggests another."""

    name: Hashable
    hint: str


def copy_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a copy of `frame`, such that modifying either does not affect the other."""
    return frame.copy(deep=frame.size <= MAX_DEEP_COPY_CELLS)


def is_dask(data: object) -> bool:
    """Return whether `data` is a Dask collection, without importing Dask."""
    return hasattr(type(data), "__dask_graph__")


def flatten_header(name: Hashable) -> Hashable:
    """Join a multi-level header into one name: ("Health", "2020") becomes "Health / 2020"."""
    if not isinstance(name, tuple):
        return name
    levels = (str(level) for level in name if not pd.isna(level))
    return " / ".join(level for level in levels if level and not level.startswith("Unnamed: "))


def resolve_columns(
    names: Iterable[Hashable], headers: Sequence[Hashable], option_name: str
) -> list[Hashable]:
    """Return the `headers` that match `names`. 2020 and "2020" match the same column."""
    names = list(names)
    if not names:
        return []
    header_by_name: dict[Hashable, Hashable] = dict(zip(headers, headers, strict=True))
    if all(name in header_by_name for name in names):
        return [header_by_name[name] for name in names]
    header_by_name = {str(header): header for header in headers} | header_by_name
    if len(names) > 1 and flatten_header(tuple(names)) in header_by_name:
        names = [tuple(names)]  # The names are the levels of one multi-level header.
    resolved = []
    # Footnote markers are stripped from a file's headers, but `names` may still include them.
    names = [
        strip_footnote(name) if isinstance(name, str) and name not in header_by_name else name
        for name in names
    ]
    for name in map(flatten_header, names):
        if name not in header_by_name and str(name) not in header_by_name:
            hint = (
                format_suggestion(name, headers)
                or f" The columns are {format_list(headers, repr)}."
            )
            error = UnknownColumnError(
                f"{format_option(option_name)} names {name!r}, which is not a column.{hint}"
            )
            error.name, error.hint = name, hint
            raise error
        resolved.append(header_by_name[name if name in header_by_name else str(name)])
    return resolved


def deduplicate_headers(headers: "pd.Index[Any]") -> "pd.Index[Any]":
    """Return headers that are unique even as strings: a second "x" becomes "x (2)"."""
    original_names = headers.tolist()
    is_homogeneous = all(type(name) is str for name in original_names) or headers.dtype.kind in "iu"
    if is_homogeneous and len(set(original_names)) == len(original_names):
        return headers
    names = ["" if pd.isna(name) else name for name in map(flatten_header, original_names)]
    used_names = set(map(str, names))
    counts: Counter[Hashable] = Counter()
    for index, name in enumerate(names):
        text = str(name)
        if counts[text] or counts[name]:
            while (renamed := f"{text} ({max(counts[text], 1) + 1})".lstrip()) in used_names:
                counts[text] += 1
            names[index] = renamed
            used_names.add(renamed)
        counts.update({text, name})
    return pd.Index(names, dtype=None if len(set(map(type, names))) == 1 else object)


def to_pandas(data: object) -> pd.DataFrame:
    """Convert in-memory `data` to a pandas frame that later changes to `data` do not affect."""
    return _convert_to_native_byte_order(_convert_table(data))


def _convert_to_native_byte_order(frame: pd.DataFrame) -> pd.DataFrame:
    """Convert big-endian columns and labels in place. Arrow and much of pandas reject them."""
    for index, dtype in enumerate(frame.dtypes.tolist()):
        if isinstance(dtype, np.dtype) and not dtype.isnative:
            frame.isetitem(index, frame.iloc[:, index].to_numpy(dtype.newbyteorder("=")))
    if isinstance(dtype := frame.index.dtype, np.dtype) and not dtype.isnative:
        frame.index = frame.index.astype(dtype.newbyteorder("="))
    return frame


def _convert_table(data: object) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        check_size(*data.shape)
        return copy_frame(data)
    if isinstance(data, np.ndarray):
        return _convert_array(data)
    if isinstance(data, Mapping):
        return _convert_column_mapping(data)
    if isinstance(data, list | tuple):
        return _convert_rows(data)
    if is_dask(data):
        raise InputError(
            "Only fit() takes a Dask DataFrame: use fit(data).score(data), "
            "or data.compute() if the table fits in memory."
        )
    return _convert_with_narwhals(data)


def _convert_array(array: np.ndarray[Any, Any]) -> pd.DataFrame:
    if array.dtype.names and array.ndim == 1:
        return _convert_column_mapping({name: array[name] for name in array.dtype.names})
    if array.ndim != 2:
        raise InputError(
            "An array needs two dimensions, a row for each object and a column for each "
            f"attribute, but this one has shape {array.shape}."
        )
    check_size(*array.shape)
    if isinstance(array, np.ma.MaskedArray):
        return pd.DataFrame(_fill_masked_values(array), copy=False)
    return pd.DataFrame(np.array(array, dtype=array.dtype.newbyteorder("=")), copy=False)


def _fill_masked_values(array: np.ma.MaskedArray[Any, Any]) -> np.ndarray[Any, Any]:
    values = np.array(array.data, dtype=float if array.dtype.kind in "biuf" else object)
    values[np.ma.getmaskarray(array)] = np.nan
    return values


def _convert_column_mapping(columns: Mapping[Any, Any]) -> pd.DataFrame:
    filled = {
        name: _fill_masked_values(column) if isinstance(column, np.ma.MaskedArray) else column
        for name, column in columns.items()
    }
    lengths = {
        name: len(column)
        for name, column in filled.items()
        if hasattr(column, "__len__") and not isinstance(column, str | Mapping | pd.Series)
    }
    if len(set(lengths.values())) > 1:
        shortest, longest = (
            min(lengths, key=lengths.__getitem__),
            max(lengths, key=lengths.__getitem__),
        )
        raise InputError(
            f"Column {shortest!r} has {lengths[shortest]} values but {longest!r} has"
            f" {lengths[longest]}. Give every column one value per row, with None if it is missing."
        )
    if filled and all(pd.api.types.is_scalar(column) for column in filled.values()):
        return pd.DataFrame([filled])
    try:
        return pd.DataFrame(filled, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"This dict is not a table of columns: {error}") from error


def _convert_rows(rows: Sequence[Any]) -> pd.DataFrame:
    for row_number, row in enumerate(rows, 1):
        if isinstance(row, Mapping | pd.Series):
            continue
        if not isinstance(row, list | tuple | np.ndarray):
            raise InputError(f"A list must hold rows, but item {row_number} is {row!r}.")
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {row_number} has {len(row)} values but row 1 has {len(rows[0])}. "
                "Use None for a missing value."
            )
    try:
        return pd.DataFrame(list(rows), copy=True)
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"This list is not a table of rows: {error}") from error


def _convert_with_narwhals(data: Any) -> pd.DataFrame:

    try:
        frame = nw.from_native(data, pass_through=True)
        if isinstance(frame, nw.LazyFrame):
            frame = frame.collect()
    except DuplicateError:
        # Narwhals rejects duplicate headers, which Arrow and DuckDB allow.
        return pd.DataFrame(data.to_pandas() if hasattr(data, "to_pandas") else data.df())
    if not isinstance(frame, nw.DataFrame) and _is_arrow_table(data):
        frame = nw.from_arrow(data, backend="pyarrow")
    if not isinstance(frame, nw.DataFrame):
        raise InputError(
            f"Cannot rank a {type(data).__name__}. Give a data frame, a 2-D array, "
            "a dict of columns or a file's path."
        )
    check_size(*frame.shape)
    if frame.implementation.is_pyarrow():
        return _convert_arrow_table(frame.to_native())
    columns = {column.name: _convert_narwhals_series(column) for column in frame.iter_columns()}
    converted = pd.DataFrame(columns, copy=False)
    return converted.copy() if converted.size <= MAX_DEEP_COPY_CELLS else converted


def _convert_arrow_table(table: Any) -> pd.DataFrame:
    """Use Arrow's own conversion, which restores the index of a table that came from pandas."""
    return copy_frame(table.to_pandas(split_blocks=True))


def _is_arrow_table(data: object) -> bool:
    return hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema")


def _convert_narwhals_series(column: Any) -> Any:

    if isinstance(column.dtype, nw.Enum):
        return pd.Categorical(column.to_numpy(), column.dtype.categories, ordered=True)
    if column.dtype == nw.String:
        return column.to_pandas().array
    if column.dtype.is_nested():
        return pd.Series(column.to_list(), dtype=object)
    if column.dtype in (nw.Decimal, nw.Int128, nw.UInt128):
        column = column.cast(nw.Float64)
    return column.to_numpy()
