"""Classify columns of Arrow strings, converting plain numbers without a Python object per cell.

The result is equivalent to `classify_cells`. A column takes the vectorized path only if all its
numbers have one format, so that a single `Notation` describes them. Arrow and Python both round a
decimal string to the nearest float, so the values are identical on either path.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...engine.array_types import BoolArray, FloatArray
from .affixes import classify_affixed_cell
from .cell_classification import (
    EMPTY,
    MISSING,
    NUMBER,
    TEXT,
    ClassifiedCells,
    classify_cells,
    classify_series,
    translate_strings,
)
from .number_formats import ASCII_TRANSLATION, DECIMAL_MARKS, SHAPE_TRANSLATION, Notation

MIN_VECTORIZED_ROWS = 200
SAMPLE_ROWS = 50
_BATCH_ROWS = 1 << 16
_KINDS = frozendict(empty=EMPTY, missing=MISSING, text=TEXT)
_INTEGER = r"-?(0|[1-9]\d{0,14})"
_AMBIGUOUS = r"-?[1-9]\d{0,2}\.\d{3}"  # the point could be a thousands separator
_FLOAT = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


@dataclass(frozen=True)
class _NumberFormat:
    notation: Notation
    mark: str
    pattern: str
    """Matches the numbers of this format, once their decimal mark is a point."""


def classify_columns(
    columns: list[pa.ChunkedArray],
    na_values: Sequence[str],
    decimal: str | None,
    is_skipped: BoolArray,
) -> list[ClassifiedCells]:
    """Classify every cell. Rows where `is_skipped` is true are no evidence of a number format."""
    if len(is_skipped) < MIN_VECTORIZED_ROWS:
        return [classify_cells(column.to_pylist(), na_values) for column in columns]
    sample_rows = np.flatnonzero(~is_skipped)[:SAMPLE_ROWS]
    sample_stop = sample_rows.max(initial=-1) + 1

    def classify_column(column: pa.ChunkedArray) -> ClassifiedCells:
        sample = classify_cells(
            column.slice(0, sample_stop).take(sample_rows).to_pylist(), na_values
        )
        for number_format in _propose_formats(column, sample, decimal, is_skipped):
            if cells := _classify_numbers(column, number_format, na_values):
                return cells
        return classify_series(pd.Series(column, dtype="str"), na_values)

    if len(is_skipped) < _BATCH_ROWS:
        return list(map(classify_column, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as executor:
        return list(executor.map(classify_column, columns))


def _propose_formats(
    column: pa.ChunkedArray, sample: ClassifiedCells, decimal: str | None, is_skipped: BoolArray
) -> Iterator[_NumberFormat]:
    """Yield the formats that `column` may have, or none if `sample` is not plain numbers."""
    if np.count_nonzero(sample.kinds == TEXT) > np.count_nonzero(sample.kinds == NUMBER):
        return
    if sample.match_notation(
        lambda notation: notation.suffix_length or notation.unit or notation.affix
    ).any():
        return
    marks = [decimal] if decimal else DECIMAL_MARKS
    if not sample.get_decimal_marks():
        ambiguous_marks = {notation.ambiguous_mark for notation in sample.notations if notation}
        mark = next((mark for mark in marks if mark in ambiguous_marks), "")
        yield _NumberFormat(
            Notation(DECIMAL_MARKS, ambiguous_mark=mark), mark, _AMBIGUOUS if mark else _INTEGER
        )
    for mark in marks:
        if mark in sample.get_decimal_marks() or (
            not sample.get_decimal_marks() and _has_unambiguous_mark(column, mark, is_skipped)
        ):
            yield _NumberFormat(Notation((mark,)), mark, _FLOAT)


def _has_unambiguous_mark(column: pa.ChunkedArray, mark: str, is_skipped: BoolArray) -> bool:
    """Return whether `column` has a number in which `mark` cannot be a thousands separator."""
    pattern = rf"^-?(0[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}}))$"
    return bool((pc.match_substring_regex(column, pattern).to_numpy() & ~is_skipped).any())


def _classify_numbers(
    column: pa.ChunkedArray, number_format: _NumberFormat, na_values: Sequence[str]
) -> ClassifiedCells | None:
    """Classify a numeric column, or return None if it has a number in another format."""
    values = np.empty(len(column))
    kinds = np.full(len(column), EMPTY, np.int8)
    chunks = []
    for start in range(0, len(column), _BATCH_ROWS):
        rows = slice(start, start + _BATCH_ROWS)
        batch = column[rows]
        lengths = pc.binary_length(batch).to_numpy()
        batch_values = _cast_batch(batch, lengths, number_format)
        if batch_values is None:
            batch = pc.utf8_trim_whitespace(batch)
            batch_values = _cast_matches(batch, number_format)
        values[rows] = batch_values
        is_number = np.isfinite(batch_values)
        kinds[rows] = is_number.view(np.int8) * np.int8(NUMBER)
        if (is_other := ~is_number & (lengths > 0)).any():
            if (other_kinds := _classify_non_numbers(batch.filter(is_other))) is None:
                return None
            kinds[rows][is_other] = other_kinds
        if na_values:
            is_listed = pc.is_in(batch, pa.array(na_values, pa.string())).to_numpy()
            kinds[rows][is_listed & (kinds[rows] > MISSING)] = MISSING
        chunks += batch.chunks
    raw = pd.arrays.ArrowExtensionArray(pa.chunked_array(chunks, pa.string()))
    if not (kinds == NUMBER).any():
        return ClassifiedCells(raw, kinds)
    shapes = np.zeros(len(column), np.int8)
    return ClassifiedCells(raw, kinds, shapes, [number_format.notation], values, number_format.mark)


def _cast_batch(
    batch: pa.ChunkedArray, lengths: NDArray[np.int32], number_format: _NumberFormat
) -> FloatArray | None:
    """Return the values if every non-empty cell has the format. This needs no slow regex."""
    if number_format.notation.ambiguous_mark:
        return None
    is_filled = lengths > 0
    filled = batch if is_filled.all() else batch.filter(is_filled)
    with suppress(pa.ArrowInvalid):
        if number_format.mark:
            numbers = _normalize_mark(filled, number_format.mark).cast(pa.float64()).to_numpy()
        else:
            is_padded = pc.starts_with(batch, "0").to_numpy() & (lengths > 1)
            if is_padded.any() or lengths.max() > 15:  # a code, or more digits than a float has
                return None
            numbers = filled.cast(pa.int64()).to_numpy()
        return _expand_values(numbers, is_filled)
    return None


def _cast_matches(batch: pa.ChunkedArray, number_format: _NumberFormat) -> FloatArray:
    """Return the values of the cells that have the format, and NaN for the others."""
    batch = _normalize_mark(batch, number_format.mark)
    is_match = pc.match_substring_regex(batch, f"^(?:{number_format.pattern})$")
    return _expand_values(batch.filter(is_match).cast(pa.float64()).to_numpy(), is_match.to_numpy())


def _expand_values(numbers: NDArray[Any], is_number: BoolArray) -> FloatArray:
    """Return `numbers` at the rows where `is_number` is true, and NaN at the others."""
    if len(numbers) == len(is_number):
        return np.asarray(numbers, np.float64)
    values = np.full(len(is_number), np.nan)
    values[is_number] = numbers
    return values


def _normalize_mark(batch: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    """Swap commas and points if `mark` is a comma."""
    if mark != "," or not len(batch):
        return batch
    array = pa.concat_arrays(batch.chunks)
    validity, offsets, data = array.buffers()
    swapped = pa.py_buffer(data.to_pybytes().translate(_SWAP_MARKS))
    return pa.chunked_array(
        [pa.Array.from_buffers(array.type, len(array), [validity, offsets, swapped])]
    )


def _classify_non_numbers(cells: pa.ChunkedArray) -> NDArray[np.int8] | None:
    """Return each cell's kind, or None if any cell may be a number."""
    encoded = cells.combine_chunks().dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    shapes = translate_strings(texts, ASCII_TRANSLATION, SHAPE_TRANSLATION)
    kinds = {shape: _KINDS.get(classify_affixed_cell(shape)) for shape in set(shapes)}
    if None in kinds.values() or any(text.startswith('="') for text in texts):
        return None
    return np.array([kinds[shape] for shape in shapes], np.int8).take(np.asarray(encoded.indices))
