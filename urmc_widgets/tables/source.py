"""The input as a frame, with metadata on its origin."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..argument_validation import reject_unknown_options, validate_path
from ..engine.array_types import IntArray
from ..errors import InputError, format_option
from .columns.header_patterns import classify_header, is_name_header
from .decisions import Decision
from .frame_conversion import deduplicate_headers, to_pandas
from .layout_question import ReadCache
from .notes import Note, get_attached_notes
from .options import READ_OPTIONS, ReadOptions, TableOptions
from .parsing.column_format import ColumnFormat, get_attached_formats
from .parsing.number_formats import classify_cell
from .rows.exclusion import ExcludedRows, RowReason, create_exclusion_notes
from .size_limits import check_size
lazy from .readers.dispatch import FileContents, ReadRules, read_file

# These options control how text cells are parsed, so they apply to frames as well as to files.
CELL_OPTIONS = ("decimal", "na_values", "units")
# These options select rows by number, from 1.
ROW_OPTIONS = ("skip_rows", "keep_rows")


@dataclass(frozen=True, eq=False)
class Source:
    """The input as a frame, the notes from reading it, and the options for parsing its cells.

    `text_columns` are never parsed as numbers. `path` is the file that was read, which no output
    may overwrite or name. If the frame was pivoted or transposed, `reshape_options` holds `(pivot,
    transpose)` and `original` is the source before reshaping. `formats` has the unit and the
    decimal mark of each column that was parsed.

    Rows are numbered from 1, as a spreadsheet shows the file or by position in a table in memory.
    `row_numbers` has the number of each row of `frame`. `header_rows` is empty if there is none.
    `excluded_rows` are the other rows, except empty ones. `skip_rows` and `keep_rows` are those
    options as given. `directions` maps a column to the sign that a row of the file states for it:
    +1 if higher is better, and -1 if lower is. `uncertain_rows` are the decisions on the rows that
    may not be objects, by row number, or None until the rules have run.
    """

    frame: pd.DataFrame
    notes: tuple[Note, ...]
    cell_options: Mapping[str, Any]
    text_columns: tuple[str, ...]
    path: Path | None = None
    original: Source | None = None
    reshape_options: tuple[Hashable, bool] = (None, False)
    _: KW_ONLY
    row_numbers: "pd.Index[int]"
    header_rows: tuple[int, ...] = ()
    excluded_rows: tuple[ExcludedRows, ...] = ()
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    directions: Mapping[Hashable, int] = frozendict()
    uncertain_rows: tuple[Decision[RowReason], ...] | None = None
    formats: Mapping[str, ColumnFormat] = frozendict()

    def take(self, rows: IntArray) -> Source:
        """Return the source restricted to the rows at the indices `rows`."""
        return replace(self, frame=self.frame.take(rows), row_numbers=self.row_numbers.take(rows))


def open_source(
    data: object,
    read_options: Mapping[str, Any],
    options: TableOptions,
    cache: ReadCache | None = None,
    *,
    detects_aggregates: bool = True,
) -> Source:
    """Return the source for a frame, an array, a dict of columns or a file's path."""
    cache = cache or ReadCache()
    reject_unknown_options(
        read_options, [*(field.name for field in fields(options)), *READ_OPTIONS]
    )
    validated = ReadOptions.from_arguments(**read_options) if read_options else ReadOptions()
    if isinstance(data, str | PathLike):
        contents = _read_file(data, read_options, options, cache, detects_aggregates)._asdict()
        contents["path"] = validate_path("data", data).resolve()
    else:
        for name, value in read_options.items():
            if name not in (*CELL_OPTIONS, *ROW_OPTIONS, "text") and value is not None:
                raise InputError(
                    f"{format_option(name)} is for reading a file, but this table is in memory."
                )
        # A stream can be read only once.
        frame = cache.get((), partial(to_pandas, data))
        cache.byte_count = frame.size
        row_numbers = pd.RangeIndex(1, len(frame) + 1)
        contents = {"frame": frame, "notes": get_attached_notes(frame), "row_numbers": row_numbers}
        contents["uncertain_rows"] = None if detects_aggregates else ()
    frame = contents["frame"]
    check_size(*frame.shape)
    contents["formats"] = get_attached_formats(frame)
    frame.attrs = {}
    headers = deduplicate_headers(frame.columns)
    if headers is not frame.columns:
        frame.columns = headers
    cell_options = {key: getattr(validated, key) for key in CELL_OPTIONS}
    source = Source(**contents, cell_options=cell_options, text_columns=validated.text)
    return _select_rows(source, validated.skip_rows, validated.keep_rows)


def _select_rows(source: Source, skip_rows: Sequence[int], keep_rows: Sequence[int]) -> Source:
    """Return `source` without the rows that are in `skip_rows` and not in `keep_rows`."""
    if not (skip_rows or keep_rows or source.keep_rows):
        return source
    source = replace(source, skip_rows=tuple(skip_rows), keep_rows=tuple(keep_rows))
    is_skipped = source.row_numbers.isin(set(skip_rows).difference(keep_rows))
    if not is_skipped.any():
        return source
    skipped = ExcludedRows(RowReason.SKIPPED, tuple(source.row_numbers[is_skipped].tolist()))
    return replace(
        source.take(np.flatnonzero(~is_skipped)),
        notes=(*source.notes, *create_exclusion_notes([skipped])),
        excluded_rows=(*source.excluded_rows, skipped),
    )


def replace_row_options(source: Source, **overrides: Any) -> Source:
    """Return `source` with `skip_rows` or `keep_rows` replaced. Skipping undoes any reshaping."""
    if source.original:
        original = replace_row_options(source.original, **overrides)
        if "skip_rows" in overrides:
            return original
        return replace(source, original=original, keep_rows=original.keep_rows)
    current = {name: getattr(source, name) for name in ROW_OPTIONS}
    options = ReadOptions.from_arguments(**current | overrides)
    restored = {*source.skip_rows}.difference(options.skip_rows).union(options.keep_rows)
    restored -= {*source.keep_rows}
    for rows in source.excluded_rows:
        for number in sorted(restored.intersection(rows.numbers))[:1]:
            raise InputError(
                f"Row {number} was left out when the table was read. To restore it, pass"
                f" {format_option('skip_rows')} or {format_option('keep_rows')} to rank() with the"
                " original table."
            )
    return _select_rows(source, options.skip_rows, options.keep_rows)


def replace_cell_options(source: Source, **overrides: Any) -> Source:
    """Return `source` with the cell options in `overrides` replaced, and the others unchanged."""
    validated = ReadOptions.from_arguments(**overrides)
    changed = {name: getattr(validated, name) for name in CELL_OPTIONS if name in overrides}
    return replace(
        source,
        cell_options={**source.cell_options, **changed},
        text_columns=validated.text if "text" in overrides else source.text_columns,
        original=source.original and replace_cell_options(source.original, **overrides),
    )


def _read_file(
    path: str | PathLike[str],
    read_options: Mapping[str, Any],
    options: TableOptions,
    cache: ReadCache,
    detects_aggregates: bool,
) -> FileContents:
    # In a numeric column, a level such as "None" would be parsed as missing, and "yes" as 1.
    text_level_columns = [
        str(name)
        for name, levels in options.named_levels.items()
        if any(classify_cell(str(level)) in ("missing", "text") for level in levels)
    ]
    text = [*ReadOptions.from_arguments(**read_options).text, *text_level_columns]
    rules = ReadRules(
        partial(_allows_text, options),
        detects_aggregates and not options.transpose,
        is_reshaped=options.transpose or options.pivot is not None,
    )
    return read_file(path, {**read_options, "text": text}, rules, cache)


def _allows_text(options: TableOptions, name: str) -> bool:
    """Return whether non-numeric cells in file column `name` are allowed without an error."""
    if options.transpose or options.pivot is not None:
        return options.transpose or classify_header(name) is not None
    if options.get_levels(name):
        return True
    if options.attributes is not None:
        return name not in map(str, options.attributes)
    label = options.label if isinstance(options.label, tuple) else (options.label,)
    return name in map(str, label) or classify_header(name) is not None or is_name_header(name)
