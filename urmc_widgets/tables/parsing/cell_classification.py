"""Classify the cells of a column as empty, missing, numeric or text."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...engine.array_types import BoolArray, FloatArray, IntArray
from .affixes import (
    DURATION_AFFIX,
    RATING_AFFIX,
    are_durations,
    are_ratings,
    classify_affixed_cell,
    infer_affixed_notations,
)
from .number_formats import (
    ASCII_TRANSLATION,
    DECIMAL_MARKS,
    SHAPE_TRANSLATION,
    Notation,
    is_flagged,
    is_missing_shape,
    parse_notation,
    unwrap_formula,
)
from .units import BOOLEAN_LITERALS, find_true_literal

EMPTY, MISSING, NUMBER, TEXT = range(4)

HEAD_SAMPLE_SIZE = 1000
_MAX_MISSING_MARKERS = 3
_NUMERIC_CELL_SHAPE = "\x01"  # the shape of a cell that holds a number object, not a string


@dataclass(frozen=True)
class ClassifiedCells:
    """The cells of a column, each classified as EMPTY, MISSING, NUMBER or TEXT."""

    raw: Any
    """The stripped strings, and the numbers that the source stored as numbers."""
    kinds: NDArray[np.int8]
    shapes: NDArray[np.integer[Any]] | None = None
    """Each cell's index in `notations`, or None if no number is stored as text."""
    notations: Sequence[Notation | None] = ()
    values: FloatArray | None = None
    """The numbers, if they were converted while the cells were classified."""
    values_mark: str = ""
    """The decimal mark that `values` assumes. Empty for integers, which need none."""

    def take(self, rows: BoolArray | IntArray | slice) -> Self:
        """Return the cells at `rows`."""
        shapes = None if self.shapes is None else self.shapes[rows]
        values = None if self.values is None else self.values[rows]
        return replace(
            self, raw=self.raw[rows], kinds=self.kinds[rows], shapes=shapes, values=values
        )

    def get_text(self, row: int) -> str:
        """Return one cell as text."""
        return "" if self.kinds[row] == EMPTY else stringify_cell(self.raw[row])

    def match_notation(self, predicate: Callable[[Notation], object]) -> BoolArray:
        """Return a mask of the numbers stored as text whose notation satisfies `predicate`."""
        matches = [bool(notation and predicate(notation)) for notation in self.notations]
        if not any(matches):
            return np.zeros(len(self.kinds), bool)
        is_number: BoolArray = self.kinds == NUMBER
        return is_number if all(matches) else is_number & np.array(matches)[self.shapes]

    def get_decimal_marks(self) -> set[str]:
        """Return the decimal marks that are unambiguous in some cell, as in 0,5 but not 4,584."""
        return set(self._decimal_marks)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return {
            mark for mark in DECIMAL_MARKS if self.notations and self.match_decimal_mark(mark).any()
        }

    def match_decimal_mark(self, mark: str) -> BoolArray:
        """Return a mask of the cells that are numbers only if `mark` is the decimal mark."""
        return self.match_notation(lambda notation: notation.marks == (mark,))

    def list_affixes(self) -> list[str]:
        """Return the descriptions of the affixes that occur in the column, for a note."""
        affixes = sorted(
            {notation.affix for notation in self.notations if notation and notation.affix}
        )
        return [affix for affix in affixes if self.match_affix(affix).any()]

    def match_affix(self, affix: str) -> BoolArray:
        """Return a mask of the numbers that have `affix`."""
        return self.match_notation(lambda notation: notation.affix == affix)

    def parse_booleans(self) -> BoolArray | None:
        """Return a mask of the true cells, or None unless all cells are boolean or missing."""
        is_text = self.kinds == TEXT
        if not is_text.any() or str(self.raw[is_text.argmax()]).casefold() not in BOOLEAN_LITERALS:
            return None
        codes, literals = pd.factorize(self.raw)
        literals = [str(literal).casefold() for literal in literals]
        true_literal = find_true_literal(
            {literals[code] for code in np.unique(codes[self.kinds > MISSING])}
        )
        return (
            np.array([literal == true_literal for literal in literals])[codes]
            if true_literal
            else None
        )

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column is numeric, possibly with some text cells."""
        is_number, is_text = self.kinds == NUMBER, self.kinds == TEXT
        if not is_number.any() or self._are_codes(is_number):
            return False
        if np.count_nonzero(is_number) >= np.count_nonzero(is_text):
            return True
        distinct = pd.unique(self.raw[is_text])
        if all(is_flagged(str(text)) for text in distinct):
            return True
        # A marker such as "withheld" may fill most of a numeric column.
        return len(distinct) <= _MAX_MISSING_MARKERS and len(distinct) < len(
            set(self.raw[is_number])
        )

    def _are_codes(self, is_number: BoolArray) -> bool:
        is_padded = self.match_notation(lambda notation: notation.is_zero_padded)
        if (
            not is_padded.any()
            or self.match_notation(
                lambda notation: notation.affix or not notation.digit_count
            ).any()
        ):
            return False
        # A single 05 among numbers is a typo, but a single 02134 among postcodes is a code.
        widths = {len(stringify_cell(cell)) for cell in self.raw[is_number]}
        return bool(is_padded.sum() > 1 or (len(widths) == 1 and min(widths) > 2))


def stringify_cell(cell: object) -> str:
    """Return a cell as text, with no ".0" on an integer."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def is_integral(values: NDArray[Any]) -> bool:
    """Return whether no value has a fractional part. Test the first rows first, to exit early."""
    parts = () if values.dtype.kind == "i" else (values[:99], values)
    return not any((np.floor(part) < part).any() for part in parts)


def _mask_to_kinds(is_filled: BoolArray, kind: int) -> NDArray[np.int8]:
    return is_filled.view(np.int8) * np.int8(kind)


def classify_cells(column: Sequence[Any], na_values: Sequence[str] = ()) -> ClassifiedCells:
    """Classify a column's cells, which may be strings or any other objects."""
    cells: list[Any]
    try:
        texts = cells = list(map(str.strip, column))
    except TypeError:
        cells = [_normalize_cell(cell) for cell in column]
        texts = [cell if isinstance(cell, str) else _NUMERIC_CELL_SHAPE for cell in cells]
    if '\0="' in "\0".join(["", *texts[:HEAD_SAMPLE_SIZE]]):
        cells = [unwrap_formula(cell) if isinstance(cell, str) else cell for cell in cells]
        texts = list(map(unwrap_formula, texts))
    raw = np.fromiter(cells, object, len(cells))
    if is_text_sample(cells[: HEAD_SAMPLE_SIZE + 1]):
        return _mark_na_values(ClassifiedCells(raw, _mask_to_kinds(raw != "", TEXT)), na_values)
    shapes, distinct = pd.factorize(
        np.array(translate_strings(texts, ASCII_TRANSLATION, SHAPE_TRANSLATION), object)
    )
    notations = [parse_notation(shape) for shape in distinct]
    kinds = np.array(list(map(_classify_shape, distinct, notations, strict=True)), np.int8)
    if (
        len(cells) == len(distinct) > 2
        and (kinds == MISSING).all()
        and all(map(str.isalpha, texts))
    ):
        kinds[:] = TEXT  # NA, None and null, once each, are labels
    classified = _mark_na_values(ClassifiedCells(raw, kinds[shapes], shapes, notations), na_values)
    if (kinds == TEXT).any():
        return _reclassify_affixed(classified, shapes, distinct.tolist())
    return classified


def _reclassify_affixed(
    cells: ClassifiedCells, shapes: IntArray, distinct_shapes: Sequence[str]
) -> ClassifiedCells:
    """Return `cells` with the text cells that are numbers with an affix classified as NUMBER."""
    is_text = cells.kinds == TEXT
    counts = np.bincount(shapes[is_text], minlength=len(distinct_shapes)).tolist()
    shape_counts = {
        shape: count for shape, count in zip(distinct_shapes, counts, strict=True) if count
    }
    affixed = infer_affixed_notations(shape_counts, int(np.count_nonzero(cells.kinds == NUMBER)))
    if not affixed:
        return cells
    kinds = cells.kinds.copy()
    kinds[is_text & np.array([shape in affixed for shape in distinct_shapes])[shapes]] = NUMBER
    notations = [affixed.get(*pair) for pair in zip(distinct_shapes, cells.notations, strict=True)]
    reclassified = replace(cells, kinds=kinds, notations=notations)
    durations, ratings = (
        cells.raw[reclassified.match_affix(affix)].tolist()
        for affix in (DURATION_AFFIX, RATING_AFFIX)
    )
    return reclassified if are_durations(durations) and are_ratings(ratings) else cells


def classify_series(column: "pd.Series[Any]", na_values: Sequence[str]) -> ClassifiedCells:
    """Classify like `classify_cells`, avoiding a Python string per cell where possible."""
    if isinstance(column.dtype, pd.StringDtype) and not column.hasnans:
        sample = column.iloc[: HEAD_SAMPLE_SIZE + 1].tolist()
        if is_text_sample(sample):
            column = column.str.strip() if _needs_stripping(column) else column
            return _mark_na_values(
                ClassifiedCells(column.array, _mask_to_kinds((column != "").to_numpy(bool), TEXT)),
                na_values,
            )
        if 10 * len(set(sample)) < len(sample):
            codes, distinct = pd.factorize(column)
            # Affix inference depends on cell counts, which the distinct values do not preserve.
            if "affixed" not in map(classify_affixed_cell, distinct.tolist()):
                cells = classify_cells(distinct.tolist(), na_values)
                return replace(cells, raw=pd.array(cells.raw, column.dtype)).take(codes)
    return classify_cells(column.to_numpy(object).tolist(), na_values)


def _needs_stripping(column: "pd.Series[Any]") -> bool:
    """Return whether any cell may be padded, from its first and last bytes, to avoid a copy."""
    if getattr(column.dtype, "storage", "") != "pyarrow":
        return True
    for chunk in column.array.__arrow_array__().chunks:
        _, offsets, data = chunk.buffers()
        if str(chunk.type) != "large_string" or data is None or not data.size:
            return True
        bounds = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
        codes = np.frombuffer(data, np.int8)  # signed, so non-ASCII bytes compare below a space
        for ends in (bounds[:-1], bounds[1:] - 1):
            if codes.take(ends, mode="clip").min(initial=127) <= ord(" "):
                return True
    return False


def _mark_na_values(cells: ClassifiedCells, na_values: Sequence[str]) -> ClassifiedCells:
    if na_values:
        is_na_value = pd.Series(cells.raw, dtype=cells.raw.dtype).isin(na_values).to_numpy(bool)
        cells.kinds[is_na_value & (cells.kinds > MISSING)] = MISSING
    return cells


def _normalize_cell(cell: object) -> str | float:
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, float | Real | Decimal) and not isinstance(cell, bool):
        try:
            return float(cell) if cell == cell else ""
        except ArithmeticError:  # beyond the range of a float
            return np.inf
    return str(cell)


def is_text_sample(sample: list[Any]) -> bool:
    """Return whether the first cells of a long column are text, so that it needs no full scan."""
    if len(sample) <= HEAD_SAMPLE_SIZE:
        return False
    cells = set(map(_normalize_cell, sample))
    texts = [cell for cell in cells if isinstance(cell, str)]
    if len(texts) < len(cells) or any(text.startswith('="') for text in texts):
        return False
    kinds = count_kinds(texts)
    return not kinds["number"] and kinds["text"] > max(_MAX_MISSING_MARKERS, kinds["affixed"])


def count_kinds(texts: Sequence[str]) -> Counter[str]:
    """Count `texts` by the result of `classify_affixed_cell`, which is called once per shape."""
    kinds: Counter[str] = Counter()
    for shape, count in Counter(translate_strings(texts, SHAPE_TRANSLATION)).items():
        kinds[classify_affixed_cell(shape)] += count
    return kinds


def translate_strings(texts: Sequence[str], *tables: dict[int, Any]) -> list[str]:
    """Translate all `texts` in one call, which is many times faster than one call per string."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", "\ufffd") for text in texts)
    # One non-ASCII character makes `translate` ten times slower, so such cells are split off.
    non_ascii_indices = (
        []
        if joined.isascii()
        else [index for index, text in enumerate(texts) if not text.isascii()]
    )
    if 0 < 4 * len(non_ascii_indices) < len(texts):
        translated = translate_strings(
            joined.encode("ascii", "ignore").decode().split("\0"), *tables
        )
        non_ascii_texts = translate_strings([texts[index] for index in non_ascii_indices], *tables)
        for index, text in zip(non_ascii_indices, non_ascii_texts, strict=True):
            translated[index] = text
        return translated
    for table in tables:
        joined = joined.translate(table)
    return joined.split("\0") if len(texts) else []


def _classify_shape(shape: str, notation: Notation | None) -> int:
    if notation or shape == _NUMERIC_CELL_SHAPE:
        return NUMBER
    if not shape:
        return EMPTY
    return MISSING if is_missing_shape(shape) else TEXT


def parse_float_or_nan(text: str) -> float:
    """Return `text` as a float, or NaN if it is not a number."""
    try:
        return float(text)
    except ValueError:
        return np.nan
