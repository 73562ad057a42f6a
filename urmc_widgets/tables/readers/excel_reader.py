"""Select and load the worksheet that holds the table in an Excel workbook."""

import datetime
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import InputError, Remedy, format_option, format_suggestion, import_optional
from ...text.phrase_formatting import format_count, format_list
from ...text.progress import run_interruptibly
from ..notes import Note, NoteKind
from ..parsing.affixes import classify_affixed_cell
from .raw_table import MAX_TOP_ROWS, iter_top_rows, stringify_rows
from .sheet_bounds import InspectedWorkbook, inspect_workbook

Rows = list[list[Any]]

_MAX_REMEDIES = 8


@dataclass(frozen=True)
class Worksheet:
    """A sheet's rows from A1, and the zero-based (row, column) corners of its merged ranges."""

    name: str
    rows: Rows
    merged_ranges: list[tuple[tuple[int, int], tuple[int, int]]]

    def expand_merged_rows(self, start: int) -> Rows:
        """Return the rows from `start` on, with a merged cell's value in each row that it spans.

        A number also fills the columns that it spans, unlike a heading or a footnote.
        """
        filled_rows = {
            index
            for index, row in enumerate(self.rows)
            if self.merged_ranges and row.count("") < len(row)
        }
        for (top, left), (bottom, right) in self.merged_ranges:
            if top < start or top not in filled_rows or left >= len(self.rows[top]):
                continue
            value = self.rows[top][left]
            last_column = right if isinstance(value, int | float) else left
            end = min(last_column, len(self.rows[top]) - 1) + 1
            for row in range(top, min(bottom + 1, len(self.rows))):
                if row in filled_rows:
                    self.rows[row][left:end] = [value] * (end - left)
        return self.rows[start:]


def read_sheet(path: Path, sheet: str | int | None) -> tuple[Worksheet, list[Note]]:
    """Return the sheet that holds the table, and notes on the excluded sheets and cells."""
    calamine = import_optional(
        "python_calamine", extra="excel", purpose="Reading an Excel workbook"
    )
    with _translate_workbook_errors(calamine):
        inspected = inspect_workbook(path)
        notes = inspected.notes
        # Given a path, calamine would select the format by the file extension.
        with inspected.open_stream() as stream:
            workbook = calamine.CalamineWorkbook.from_filelike(stream)
        load_sheet = partial(_load_sheet, workbook, inspected.has_merged_cells)
        sheet_infos = [
            info
            for info in workbook.sheets_metadata
            if info.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        sheet_names = [info.name for info in sheet_infos]
        if sheet is not None:
            table = load_sheet(_resolve_sheet_name(sheet_names, sheet))
            return table, [*notes, *_iter_hidden_column_notes(table, inspected)]
        visible_names = [
            info.name for info in sheet_infos if info.visible == calamine.SheetVisibleEnum.Visible
        ]
        table, unused_names = _select_table_sheet(load_sheet, visible_names)
    notes += _iter_hidden_column_notes(table, inspected)
    hidden_names = [name for name in sheet_names if name not in visible_names]
    for names, description, kind in (
        (
            unused_names,
            f"{format_count(len(unused_names), 'sheet')} with no table",
            NoteKind.SHEETS_WITHOUT_TABLE,
        ),
        (hidden_names, format_count(len(hidden_names), "hidden sheet"), NoteKind.HIDDEN_SHEETS),
    ):
        if names:
            notes.append(
                Note(
                    f"Left out {description}: {_quote_names(names)}.",
                    f"Left out {description}.",
                    kind=kind,
                )
            )
    return table, notes


def _iter_hidden_column_notes(sheet: Worksheet, workbook: InspectedWorkbook) -> Iterator[Note]:
    """Yield a note that names each non-empty hidden column by its first cell."""
    ranges = workbook.hidden_columns.get(sheet.name, [])
    first_cells = [
        next((str(cell) for cell in cells if cell != ""), "")
        for index, cells in enumerate(zip(*sheet.rows[:MAX_TOP_ROWS], strict=False))
        if any(index in hidden_range for hidden_range in ranges)
    ]
    if names := list(filter(None, first_cells)):
        summary = f"Read {format_count(len(names), 'column')} that the sheet hides"
        yield Note(f"{summary}: {format_list(names, repr)}.", "", kind=NoteKind.HIDDEN_COLUMNS)


@contextmanager
def _translate_workbook_errors(calamine: Any) -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,  # a missing part
        SyntaxError,  # invalid XML
        RuntimeError,
    ) as error:
        raise InputError(
            f"This is a damaged workbook, or an archive that has to be unpacked first ({error})."
        ) from None


def _resolve_sheet_name(names: list[str], sheet: str | int) -> str:
    if str(sheet) in names:
        return str(sheet)
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise InputError(
        f"There is no sheet {sheet!r}.{format_suggestion(sheet, names)}"
        f" Pass {format_option('sheet')} one of {_quote_names(names)}, or its number from 1."
    )


def _select_table_sheet(
    load_sheet: Callable[[str], Worksheet], names: list[str]
) -> tuple[Worksheet, list[str]]:
    """Return the only sheet with a table, and the names of the other non-empty sheets."""
    filled_names, table_names, best, best_row_count = [], [], Worksheet("", [], []), -1
    for name in names:
        sheet = load_sheet(name)
        if sheet.rows:
            row_count = _count_numeric_rows(sheet.rows)
            filled_names.append(name)
            table_names += [name] * (row_count > 1)
            if row_count > best_row_count:
                best, best_row_count = sheet, row_count
    if len(table_names) > 1 or (not table_names and len(filled_names) > 1):
        candidates = table_names or filled_names
        raise InputError(
            f"The table could be on any of the sheets {_quote_names(candidates)}.",
            *(Remedy(f"Read {name!r}", sheet=name) for name in candidates[:_MAX_REMEDIES]),
        )
    return best, [name for name in filled_names if name != best.name]


def _count_numeric_rows(rows: Rows) -> int:
    """Return how many of the first rows hold at least two numbers."""
    kinds = (
        list(map(classify_affixed_cell, row)) for row in stringify_rows(list(iter_top_rows(rows)))
    )
    return sum(row.count("number") + row.count("affixed") > 1 for row in kinds)


def _load_sheet(workbook: Any, has_merged_cells: bool, name: str) -> Worksheet:
    sheet = run_interruptibly(
        lambda: workbook.get_sheet_by_name(name, load_merged_cells=has_merged_cells)
    )
    rows: Rows = sheet.to_python(skip_empty_area=False)
    for row in rows[:MAX_TOP_ROWS]:
        # Format a date in a header as 2024-01-31, without 00:00:00.
        for index, cell in enumerate(row):
            if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
                row[index] = cell.date()
    return Worksheet(name, rows, sheet.merged_cell_ranges if has_merged_cells else [])


def _quote_names(names: list[str]) -> str:
    return ", ".join(map(repr, names))
