"""Read a CSV file: its encoding, separator, first rows and data rows."""

import codecs
import io
import re
from collections import Counter
from pathlib import Path

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, format_option
from ..notes import Note, NoteKind
from ..options import ReadOptions
from ..parsing.arrow_columns import classify_columns
from ..parsing.number_formats import classify_cell
from .csv_parser import Records, parse_records, parse_rows
from .header_detection import Header
from .raw_table import MAX_CELLS, MAX_TOP_ROWS, RawRows, check_extent, iter_top_rows

# A comma is last because it also occurs inside the numbers of files that use another separator.
_SEPARATORS = ("\t", ";", "|", ",")
_SEPARATOR_DECLARATION = re.compile(r'"?sep=([^\w"])"?[,;\t]*\s*', re.IGNORECASE)
_SAMPLE_BYTES = 200_000
_UTF8_CODECS = ("ascii", "utf-8", "utf-8-sig")
# chardet ranks these (Big5, Thai, Baltic, Vietnamese) above cp1252 for tables with few accents.
_UNDETECTED_ENCODINGS = ("big5hkscs", "cp874", "tis-620", "cp1257", "cp1258")


class CsvReader:
    """A text file, transcoded to UTF-8, and the separator between its fields."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._options = options
        data, self.notes = _read_as_utf8(path, options.encoding)
        self._data = _normalize_lines(data)
        sample = self._get_first_lines(MAX_TOP_ROWS, _SAMPLE_BYTES)
        declaration = _SEPARATOR_DECLARATION.fullmatch(sample.partition(b"\n")[0].decode())
        declared = declaration[1] if declaration and declaration[1].isascii() else None
        self._has_declaration = declared is not None
        self.separator = options.separator or declared or _detect_separator(sample)

    def read_top_rows(self) -> list[list[str]]:
        """Return enough of the first rows to detect the header."""
        header_row = max(self._options.header or [0])
        line_count, byte_count = header_row + MAX_TOP_ROWS + 2, _SAMPLE_BYTES
        while True:
            sample = self._get_first_lines(line_count, byte_count)
            is_complete = len(sample) == len(self._data)
            rows = parse_rows(sample, self.separator)
            top_rows = list(iter_top_rows(rows, header_row))
            # The sample may end inside its last row.
            if is_complete or len(top_rows) < len(rows):
                return [[], *top_rows[1:]] if self._has_declaration else top_rows
            line_count, byte_count = 4 * line_count, 4 * byte_count

    def read_all_rows(self) -> list[list[str]]:
        """Return every row as strings, for a small file."""
        return parse_rows(self._data, self.separator)[self._has_declaration :]

    def read_body(self, header: Header, top_rows: list[list[str]]) -> RawRows:
        """Return the rows below `header`, and release the file's bytes."""
        # Each field takes at least a byte, so a small, narrow file is within the limits.
        if len(self._data) > MAX_CELLS or header.field_count > 100:
            check_extent(self._count_lines(), header.field_count)
        start = header.rows_above
        widths = Counter(len(row) for row in top_rows[start:] if row)
        usual_width = max(widths, key=widths.__getitem__, default=header.field_count)
        records = parse_records(self._data, self.separator, usual_width, start)
        row_numbers = np.arange(start + 1, start + 1 + len(records.field_counts), dtype=np.int32)
        self._check_quotes(records, start + 1)
        self._data = b""
        padding = [pa.chunked_array([pa.repeat("", len(row_numbers))])]
        columns = classify_columns(
            records.columns + padding * (header.field_count - len(records.columns)),
            self._options.na_values,
            self._options.shared_decimal,
            np.isin(row_numbers, self._options.skip_rows),
        )
        return RawRows(columns, row_numbers, records.field_counts)

    def _get_first_lines(self, line_count: int, byte_count: int) -> bytes:
        lines = io.BytesIO(self._data).readlines(byte_count)[:line_count]
        return b"".join(lines)

    def _count_lines(self) -> int:
        return self._data.count(b"\n")

    def _check_quotes(self, records: Records, first_row: int) -> None:
        """Reject an unclosed quote, and rows that two stray quotes have merged into one cell."""
        if records.unclosed_quote:
            raise _create_quote_error(*records.unclosed_quote)
        last_row = first_row + len(records.field_counts) - 1
        if b'"' not in self._data or self._count_lines() == last_row:
            return
        for column in records.columns:
            is_multiline = pc.match_substring(column, "\n")
            cells = column.filter(is_multiline).to_pylist()
            for index, cell in zip(np.flatnonzero(is_multiline).tolist(), cells, strict=True):
                if _contains_rows(cell.strip(), self.separator, records.field_counts[index]):
                    raise _create_quote_error(first_row + index, cell.strip())


def _read_as_utf8(path: Path, encoding: str | None) -> tuple[bytes, list[Note]]:
    """Return a file's text as UTF-8, and a note if another encoding was detected."""
    data = path.read_bytes()
    codec = _get_codec_name(encoding or _detect_encoding(data))
    if codec in _UTF8_CODECS and data.isascii():
        return data, []
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        line_number = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise InputError(
            f"Line {line_number} is not {codec} text. Pass the file's encoding, as in"
            f" {format_option('encoding', 'cp1252')}."
        ) from None
    if codec in _UTF8_CODECS:
        return data, []
    note = Note(
        f"Read the text as {codec}. If letters look wrong, give its encoding.",
        "",
        kind=NoteKind.ENCODING_DETECTED,
    )
    return text.encode(errors="replace"), [] if encoding else [note]


def _detect_encoding(data: bytes) -> str:
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=max(len(data), 1),  # the only non-ASCII byte may be on the last line
        exclude_encodings=_UNDETECTED_ENCODINGS,
        prefer_superset=False,  # True reports ASCII as cp1252
    )["encoding"]
    if encoding is None:
        raise InputError(
            "This is not a CSV, Excel or Parquet file. If it is text, pass its encoding, as in"
            f" {format_option('encoding', 'utf-8')}."
        )
    return encoding


def _get_codec_name(encoding: str) -> str:
    try:
        b"\0\0\0\0".decode(encoding)  # unlike `lookup`, rejects codecs such as base64
    except LookupError, ValueError:
        raise InputError(
            f"There is no encoding {encoding!r}. Common ones are 'utf-8', 'cp1252' and 'utf-16'."
        ) from None
    return codecs.lookup(encoding).name


def _normalize_lines(data: bytes) -> bytes:
    """Remove a BOM, NUL padding and DOS's final Ctrl-Z, and end every line with LF or CRLF."""
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").removesuffix(b"\x1a")
    if b"\r" in data and re.search(rb"\r(?!\n)", data):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data + b"\n" if data and not data.endswith(b"\n") else data


def _detect_separator(sample: bytes) -> str:
    """Return the separator that gives many rows one length, preferring one that yields numbers."""
    candidates = [separator for separator in _SEPARATORS if separator.encode() in sample]
    if candidates == [","]:
        return ","
    row_counts, has_numbers = {}, {}
    for separator in candidates:
        rows = [row for row in parse_rows(sample, separator) if len(row) > 1]
        row_counts[separator] = max(Counter(map(len, rows)).values(), default=0)
        has_numbers[separator] = any(
            classify_cell(cell) == "number" for row in rows for cell in row
        )
    likely_separators = [
        separator for separator, count in row_counts.items() if 2 * count > max(row_counts.values())
    ]
    return max(likely_separators, key=has_numbers.__getitem__, default=",")


def _create_quote_error(row_number: int, cell: str) -> InputError:
    excerpt = cell.partition("\n")[0][:40]
    return InputError(f"Row {row_number} opens a quote before {excerpt!r} and does not close it.")


def _contains_rows(cell: str, separator: str, width: int) -> bool:
    """Return whether a multiline cell splits into rows of `width` fields that contain numbers."""
    lines = [line.split(separator) for line in cell.split("\n")]
    outer_fields, inner_lines = lines[0] + lines[-1], lines[1:-1]
    return (
        len(lines) > 1
        and len(outer_fields) == width + 1
        and all(len(line) == width for line in inner_lines)
        and all("number" in map(classify_cell, line) for line in [outer_fields, *inner_lines])
    )
