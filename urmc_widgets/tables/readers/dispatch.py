"""Read the table in a CSV, Excel or Parquet file, selecting the reader by file signature."""

import os
import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...argument_validation import validate_path
from ...errors import InputError, format_option, format_suggestion
from ...text.atomic_write import register_input_path
from ...text.progress import report_elapsed_time
from ..columns.header_patterns import classify_header
from ..columns.label_selection import is_label_index
from ..decisions import Decision
from ..layout_question import ReadCache, load_or_ask
from ..notes import Note
from ..options import ReadOptions
from ..parsing.cell_classification import TEXT, stringify_cell
from ..rows.exclusion import ExcludedRows, RowReason, create_exclusion_notes, split_decisions
from ..rows.file_rows import RowFilter
from ..rows.frame_rows import decide_frame_rows
from .csv_reader import CsvReader
from .excel_reader import Worksheet, read_sheet
from .frame_builder import build_column_names, build_frame, split_composite_key
from .header_detection import Header, find_header
from .parquet_reader import read_parquet
from .raw_table import RawRows, build_raw_rows, check_bytes, iter_top_rows, stringify_rows
from .row_validation import check_field_counts, check_second_table, diagnose_layout

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMPRESSION_SIGNATURES = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_UNSUPPORTED_FORMATS = {
    "JSON": re.compile(rb'\{["\r\n]|\[[{\[\r\n]'),
    "a web page or XML": re.compile(
        rb"<(!doctype|html|table|\?xml)|<[a-z!].*<(table|html|body|tr)\b"
        rb"|(mime-version|from|content-type):.*(multipart/related|text/html)",
        re.DOTALL,
    ),
    "a PDF": re.compile(rb"%pdf-"),
}
_SIGNATURE_BYTES = 16_384
_PROGRESS_THRESHOLD_BYTES = 1_000_000
# A byte of a workbook takes about this many times longer to read than one of a text file.
_WORKBOOK_COST_FACTOR = 10


class FileContents(NamedTuple):
    """A file's table and layout. `Source` describes the fields."""

    frame: pd.DataFrame
    row_numbers: "pd.Index[int]"
    notes: tuple[Note, ...] = ()
    header_rows: tuple[int, ...] = ()
    excluded_rows: tuple[ExcludedRows, ...] = ()
    directions: Mapping[Hashable, int] = frozendict()
    uncertain_rows: tuple[Decision[RowReason], ...] = ()


class ReadRules(NamedTuple):
    """What the table's use implies for reading it.

    A numeric column with invalid cells is read as text if `allows_text` is true for its name. The
    `text` option of a table that `is_reshaped` may name columns that only exist afterwards.
    """

    allows_text: Callable[[str], bool]
    detects_aggregates: bool = False
    is_reshaped: bool = False


def read_column_names(path: str | os.PathLike[str], read_options: Mapping[str, Any]) -> list[str]:
    """Return the names of a file's columns, even if numeric columns contain text."""
    rules = ReadRules(allows_text=lambda name: True)
    contents = load_or_ask(
        lambda changes, cache: read_file(path, {**read_options, **changes}, rules, cache)
    )
    return list(map(str, contents.frame.columns))


def read_file(
    path: str | os.PathLike[str],
    read_options: Mapping[str, Any],
    rules: ReadRules,
    cache: ReadCache,
) -> FileContents:
    """Return a file's table, notes and layout."""
    options = ReadOptions.from_arguments(**read_options)
    file = _require_file(path)
    register_input_path(file)
    try:
        with report_elapsed_time("Reading", file.stat().st_size > _PROGRESS_THRESHOLD_BYTES):
            contents = _read_by_signature(file, options, rules, cache)
    except InputError as error:
        raise InputError(
            f"{file.name}: {error.message}", *options.merge_into_remedies(error.remedies)
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror or error}.") from None
    cache.release()
    return contents._replace(
        notes=tuple(
            replace(note, remedies=options.merge_into_remedies(note.remedies))
            for note in contents.notes
        )
    )


def read_cells(path: str | os.PathLike[str]) -> list[list[str]]:
    """Return every row of a CSV file or a workbook as strings, with no layout detected."""
    file = _require_file(path)
    check_bytes(file.stat().st_size, "The file takes")
    with file.open("rb") as stream:
        is_workbook = stream.read(_SIGNATURE_BYTES).startswith(_WORKBOOK_SIGNATURES)
    if is_workbook:
        return [list(map(stringify_cell, row)) for row in read_sheet(file, None)[0].rows]
    return CsvReader(file, ReadOptions()).read_all_rows()


def _require_file(path: str | os.PathLike[str]) -> Path:
    file = validate_path("path", path)
    if "://" in str(path):
        raise InputError("Only files on this computer can be read. Download the table first.")
    if os.path.isfile(file):  # noqa: PTH113 (Path's own fails on a name that is too long)
        return file
    if os.path.exists(file):  # noqa: PTH110
        kind = "a directory" if file.is_dir() else "not a regular file"
        raise InputError(f"{file} is {kind}. Give the path of a CSV, Excel or Parquet file.")
    try:
        sibling_names = [sibling.name for sibling in file.parent.iterdir()]
    except OSError, ValueError:
        sibling_names = []
    raise InputError(
        f"There is no file {str(file)[:200]!r}.{format_suggestion(file.name, sibling_names)}"
    )


def _read_by_signature(
    file: Path, options: ReadOptions, rules: ReadRules, cache: ReadCache
) -> FileContents:
    cache.byte_count = file.stat().st_size
    check_bytes(file.stat().st_size, "The file takes")
    with file.open("rb") as stream:
        signature = stream.read(_SIGNATURE_BYTES)
    if (
        signature.startswith(b"PAR1")
        and not signature[4:5].isalnum()
        and signature[4:5] not in b",;\t"
    ):
        options.reject_options(["header", "sheet", "encoding", "separator"], "a Parquet file")
        frame = cache.get((), partial(read_parquet, file)).copy(deep=False)
        contents = FileContents(frame, pd.RangeIndex(1, len(frame) + 1))
        return _drop_parquet_aggregates(contents, options) if rules.detects_aggregates else contents
    if signature.startswith(_WORKBOOK_SIGNATURES):
        options.reject_options(["encoding", "separator"], "a workbook")
        cache.byte_count *= _WORKBOOK_COST_FACTOR
        sheet, notes = cache.get(options.sheet, partial(read_sheet, file, options.sheet))
        return _build_table(*_split_sheet(sheet, options), "", notes, options, rules)
    _reject_unsupported_formats(signature)
    options.reject_options(["sheet"], "a text file")
    # The other options apply to cells that are already classified.
    key = replace(options, units=None, text=(), keep_rows=())
    return _build_table(*cache.get(key, partial(_read_csv, file, options)), options, rules)


def _drop_parquet_aggregates(contents: FileContents, options: ReadOptions) -> FileContents:
    frame, numbers = contents.frame, contents.row_numbers
    if options.skip_rows:
        is_used = ~numbers.isin({*options.skip_rows} - {*options.keep_rows})
        frame, numbers = frame[is_used], numbers[is_used]
    names = [
        name
        for name, dtype in frame.dtypes.items()
        if dtype.kind in "iuf" and not classify_header(name)
    ]
    decisions, profile = decide_frame_rows(frame, names, [frame[name].to_numpy() for name in names])
    if not decisions:
        return contents
    excluded, uncertain = split_decisions(decisions, numbers, options.keep_rows, profile.names)
    is_kept = ~contents.row_numbers.isin([number for rows in excluded for number in rows.numbers])
    frame = contents.frame[is_kept]
    return FileContents(
        frame if is_label_index(frame.index) else frame.reset_index(drop=True),
        contents.row_numbers[is_kept],
        tuple(create_exclusion_notes(excluded)),
        excluded_rows=tuple(excluded),
        uncertain_rows=uncertain,
    )


def _reject_unsupported_formats(signature: bytes) -> None:
    if signature.startswith(_COMPRESSION_SIGNATURES):
        raise InputError("This file is compressed. Unpack it first.")
    # Removing NULs and the BOM makes the patterns match in any UTF encoding.
    text = signature.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").lstrip().lower()
    for format_name, pattern in _UNSUPPORTED_FORMATS.items():
        if pattern.match(text):
            raise InputError(f"This is {format_name}. Save the table as CSV, Excel or Parquet.")


def _detect_header(rows: list[list[Any]], options: ReadOptions) -> Header:
    skipped_rows = set(options.skip_rows)
    top_rows = [
        [] if index + 1 in skipped_rows else row for index, row in enumerate(stringify_rows(rows))
    ]
    return find_header(top_rows, options.header)


def _split_sheet(sheet: Worksheet, options: ReadOptions) -> tuple[Header, RawRows]:
    header = _detect_header(list(iter_top_rows(sheet.rows, max(options.header or [0]))), options)
    if sheet.merged_ranges:  # They are expanded in place, and the sheet may be cached.
        sheet = replace(sheet, rows=list(map(list, sheet.rows)))
    rows = sheet.expand_merged_rows(header.rows_above)
    return header, build_raw_rows(
        rows, header.rows_above + 1, header.field_count, options.na_values
    )


def _read_csv(file: Path, options: ReadOptions) -> tuple[Header, RawRows, str, list[Note]]:
    reader = CsvReader(file, options)
    top_rows = reader.read_top_rows()
    header = _detect_header(top_rows, options)
    body = reader.read_body(header, top_rows)
    if not options.separator:
        _reject_unsplit_lines(body)
    return header.align_to_body(body, reader.separator), body, reader.separator, reader.notes


def _reject_unsplit_lines(body: RawRows) -> None:
    first, *others = body.columns
    if not others and (first.kinds == TEXT).any() and not first.is_numeric:
        raise InputError(
            f"Each line is one field of text. Pass {format_option('separator')} if the separator is"
            " not a comma, semicolon, tab or pipe, or remove any quotes around entire lines."
        )


def _build_table(
    header: Header,
    body: RawRows,
    separator: str,
    notes: list[Note],
    options: ReadOptions,
    rules: ReadRules,
) -> FileContents:
    names = build_column_names(header.names, len(body.columns), has_header=options.header != ())
    for name in () if rules.is_reshaped else options.text:
        if name not in names:
            raise InputError(
                f"{format_option('text')} names {name!r}, which is not a column."
                f"{format_suggestion(name, names)}"
            )
    row_filter = RowFilter(body, header, options)
    if not len(row_filter.body.row_numbers):
        raise InputError("The table has a header, but no rows below it.")
    if rules.detects_aggregates:
        row_filter.drop_aggregates(names)
    body, excluded_rows = row_filter.body, tuple(row_filter.excluded_rows)
    check_field_counts(body, header)
    try:
        frame, column_notes = build_frame(
            *split_composite_key(body, names), options, separator, rules.allows_text
        )
    except InputError as error:
        check_second_table(body, header, len(body.row_numbers))
        aggregate_rows = [decision.target for decision in row_filter.uncertain_rows]
        raise diagnose_layout(error, body, header, aggregate_rows) from None
    return FileContents(
        frame,
        pd.Index(body.row_numbers, copy=False),
        (*notes, *create_exclusion_notes(excluded_rows), *row_filter.notes, *column_notes),
        header.row_numbers,
        excluded_rows,
        frozendict({names[index]: sign for index, sign in header.directions.items()}),
        row_filter.uncertain_rows,
    )
