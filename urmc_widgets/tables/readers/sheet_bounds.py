"""Inspect an .xlsx file's XML before loading it: size, stray cells and uncalculated formulas.

Calamine allocates a sheet's entire bounding rectangle, even if few of its cells are used.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO
lazy from xml.etree import ElementTree

import numpy as np

from ...errors import InputError
from ...text.phrase_formatting import format_count
from ..notes import Note, NoteKind, format_row_numbers
from .raw_table import check_bytes, check_extent

_BLOCK_BYTES = 1 << 22
_COLUMN_REFERENCE = re.compile(rb""" r=["']([A-Za-z]{1,7})\d""")
_ROW_REFERENCE = re.compile(rb""" r=["'][A-Za-z]*(\d{4,12})""")
_FILLED_CELL = re.compile(
    rb"""<((?:\w+:)?c)(?= )[^<>]*? r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>.*?</\1>""", re.DOTALL
)
_UNCALCULATED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_HIDDEN_COLUMNS = re.compile(
    rb"""<(?:\w+:)?col(?=[^<>]* hidden=.[1t])(?=[^<>]* min=.(\d{1,5}))(?=[^<>]* max=.(\d{1,5}))"""
)
_LONG_STRING_BYTES = 2_000

# A sheet is sparse if its rectangle is large, and has more cells than its XML has bytes.
_MIN_SPARSE_CELLS = 200_000
_MAX_SPARSE_CELLS = 5_000_000
# A few cells beyond this many empty rows or columns are stray cells, which are removed.
_MAX_EMPTY_ROWS, _MAX_EMPTY_COLUMNS, _MAX_STRAY_CELLS = 1_000, 50, 20


@dataclass
class InspectedWorkbook:
    """A workbook that is within the size limits, and the results of inspecting it."""

    path: Path
    has_merged_cells: bool = False
    notes: list[Note] = field(default_factory=list)
    trimmed_sheets: dict[str, bytes] = field(default_factory=dict)
    """The XML of each sheet that had stray cells, with those cells removed."""
    hidden_columns: dict[str, list[range]] = field(default_factory=dict)
    """The zero-based indices of the hidden columns, by the name of each sheet that has any."""

    def open_stream(self) -> BinaryIO:
        """Return the workbook as a stream."""
        if not self.trimmed_sheets:
            return self.path.open("rb")
        stream = io.BytesIO()
        with zipfile.ZipFile(self.path) as archive, zipfile.ZipFile(stream, "w") as trimmed_archive:
            for name in dict.fromkeys(archive.namelist()):
                trimmed_archive.writestr(name, self.trimmed_sheets.get(name) or archive.read(name))
        stream.seek(0)
        return stream


def inspect_workbook(path: Path) -> InspectedWorkbook:
    """Reject a workbook that exceeds the size limits, and note the cells that cannot be read."""
    if not zipfile.is_zipfile(path):
        return InspectedWorkbook(path, has_merged_cells=True)
    workbook, uncalculated_count = InspectedWorkbook(path), 0
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), "Unpacked, it takes")
        string_lengths = _measure_long_strings(archive)
        workbook.has_merged_cells = "xl/workbook.bin" in archive.namelist()
        for part in archive.infolist():
            if not (part.filename.lower().endswith(".xml") and "sheet" in part.filename.lower()):
                continue
            row_count = column_count = 1
            text_bytes = 0
            for block in _iter_xml_blocks(archive, part):
                # The columns' properties precede the first cell.
                for first, last in _HIDDEN_COLUMNS.findall(block.partition(b"sheetData")[0]):
                    workbook.hidden_columns.setdefault(
                        _find_sheet_name(archive, part.filename), []
                    ).append(range(int(first) - 1, int(last)))
                column_count = max(
                    [
                        column_count,
                        *map(_parse_column_letters, set(_COLUMN_REFERENCE.findall(block))),
                    ]
                )
                row_count = max(
                    [
                        min(row_count + block.count(b"<row "), 999),
                        row_count,
                        *map(int, set(_ROW_REFERENCE.findall(block))),
                    ]
                )
                check_extent(row_count, column_count)
                if string_lengths:
                    string_indices = re.findall(rb't="s"[^>]*><v>(\d{1,12})', block)
                    text_bytes += sum(string_lengths.get(int(index), 0) for index in string_indices)
                    check_bytes(text_bytes, "The text in its cells takes over")
                uncalculated_count += len(_UNCALCULATED_FORMULA.findall(block))
                workbook.has_merged_cells = workbook.has_merged_cells or b"mergeCell " in block
            if row_count * column_count > max(_MIN_SPARSE_CELLS, part.file_size):
                _trim_stray_cells(workbook, part.filename, archive.read(part))
    if uncalculated_count:
        summary = (
            f"The workbook has {format_count(uncalculated_count, 'formula')} with no saved result"
        )
        advice = "Open and save it in a spreadsheet program to work them out."
        workbook.notes.append(
            Note(
                f"{summary}, which can only be read as gaps. {advice}",
                f"{summary}.",
                kind=NoteKind.UNCALCULATED_FORMULAS,
            )
        )
    return workbook


def _find_sheet_name(archive: zipfile.ZipFile, part_name: str) -> str:
    """Return the name of the sheet whose XML is the part `part_name`."""
    relations, workbook = (
        ElementTree.fromstring(archive.read(name))
        for name in ("xl/_rels/workbook.xml.rels", "xl/workbook.xml")
    )
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for sheet in workbook.iterfind(".//{*}sheet"):
        identifier = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        if Path(targets.get(identifier, "")).name == Path(part_name).name:
            return sheet.get("name", "")
    return ""


def _trim_stray_cells(workbook: InspectedWorkbook, name: str, xml: bytes) -> None:
    """Remove a sparse sheet's stray cells, or raise InputError if it is sparse without them."""
    coordinates = [
        (int(cell[3]), _parse_column_letters(cell[2])) for cell in _FILLED_CELL.finditer(xml)
    ]
    if not coordinates:
        return
    rows, columns = np.array(coordinates).T
    last_row = _find_table_boundary(rows, _MAX_EMPTY_ROWS)
    last_column = _find_table_boundary(columns, _MAX_EMPTY_COLUMNS)
    if last_row * last_column > max(_MAX_SPARSE_CELLS, len(xml)):
        raise InputError(
            f"A sheet has {format_count(len(coordinates), 'cell')} spread over {last_row:,} rows by"
            f" {last_column:,} columns. Delete those outside the table, or copy it to a new sheet."
        )
    is_stray = (rows > last_row) | (columns > last_column)
    if is_stray.any():
        stray_flags = iter(is_stray)
        workbook.trimmed_sheets[name] = _FILLED_CELL.sub(
            lambda cell: b"" if next(stray_flags) else cell[0], xml
        )
        summary = f"Left out {format_count(int(is_stray.sum()), 'stray cell')} far from the table"
        row_list = format_row_numbers(np.unique(rows[is_stray]).tolist())
        workbook.notes.append(
            Note(f"{summary}: {row_list}.", f"{summary}.", kind=NoteKind.STRAY_CELLS)
        )


def _find_table_boundary(
    indices: np.ndarray[tuple[int], np.dtype[np.int64]], max_distance: int
) -> int:
    """Return the table's last row or column, ignoring a few cells beyond `max_distance` from it."""
    last_indices = np.sort(indices)[-min(_MAX_STRAY_CELLS, len(indices) // 2) - 1 :]
    jumps = np.flatnonzero(np.diff(last_indices) > max_distance)
    return int(last_indices[jumps[0] if len(jumps) else -1])


def _iter_xml_blocks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """Yield a part's XML in blocks that end between cells."""
    remainder = b""
    with archive.open(part) as stream:
        while block := stream.read(_BLOCK_BYTES):
            complete_cells, end_tag, remainder = (remainder[-_BLOCK_BYTES:] + block).rpartition(
                b"</c>"
            )
            yield complete_cells + end_tag if end_tag else remainder
    yield remainder


def _measure_long_strings(archive: zipfile.ZipFile) -> dict[int, int]:
    """Return the byte length of each long shared string, by its index."""
    if "xl/sharedStrings.xml" not in archive.namelist():
        return {}
    lengths = map(len, archive.read("xl/sharedStrings.xml").split(b"</si>"))
    return {index: length for index, length in enumerate(lengths) if length > _LONG_STRING_BYTES}


def _parse_column_letters(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number
