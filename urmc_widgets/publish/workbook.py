"""Write a ranking as an Excel workbook. It is for publication, so it names no excluded data."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError, import_optional
from ..ranking.reporting.direction_summary import Side
from ..text.number_formatting import format_percent
from ..text.phrase_formatting import format_label
from ..text.progress import report_elapsed_time, run_interruptibly
from .export_table import ExportTable

_MAX_ROWS = 1_048_575
_MAX_CELL_CHARACTERS = 32_767
# Excel keeps 15 significant digits.
_MAX_EXACT_INTEGER = 10**15 - 1
# Streaming saves about 100 bytes per cell, but needs space in the temporary directory.
_MAX_IN_MEMORY_CELLS = 200_000
_RUST_OS_ERROR_PATTERN = re.compile(r'Os \{ code: (\d+), .*?message: "(.*?)"')
_FORMAT_OPTIONS = {"freeze_panes": True, "header_format": {"bold": True}}


def write_workbook(rows: ExportTable, path: Path) -> None:
    """Write the sheets Ranking, Weights and Notes."""
    library = import_optional("xlsxturbo", extra="excel", purpose="Writing an Excel workbook")
    ranking = rows.ranking
    if len(ranking.labels) > _MAX_ROWS:
        raise InputError(
            f"A sheet holds {_MAX_ROWS:,} rows, not {len(ranking.labels):,}. Write a .csv file."
        )
    # With only one numeric column, this sheet is not detected as the data when the file is read.
    weight_rows = [
        (format_label(side.attribute), side.weight, _describe_side(side)) for side in ranking.sides
    ]
    notes = [
        ranking.rewards,
        *(finding.message for finding in ranking.findings),
        *ranking.public_notes,
    ]
    rows.convert_large_labels_to_text(_MAX_EXACT_INTEGER)
    frames = {
        "Ranking": rows.table.take(ranking.best_first).to_pandas(),
        "Weights": pd.DataFrame(weight_rows, columns=["attribute", "weight", "rewards"]),
        "Notes": pd.DataFrame({"note": [part for note in notes for part in _split_note(note)]}),
    }
    sheets = [(frame, name, _build_sheet_options(frame)) for name, frame in frames.items()]
    # Rows can be streamed unless a cell must be overwritten with rich text.
    can_stream = not any("rich_text" in options for _, _, options in sheets)
    should_stream = can_stream and frames["Ranking"].size > _MAX_IN_MEMORY_CELLS
    buffer = BytesIO()
    with report_elapsed_time("Writing the workbook"), _convert_panic_to_os_error():
        run_interruptibly(
            lambda: library.dfs_to_xlsx(
                sheets, buffer, constant_memory=should_stream, **_FORMAT_OPTIONS
            )
        )
    path.write_bytes(buffer.getbuffer())


@contextmanager
def _convert_panic_to_os_error() -> Iterator[None]:
    """Raise OSError if the library panics because it cannot write its temporary file."""
    try:
        yield
    except BaseException as error:  # PyO3's PanicException cannot be imported.
        if not (match := _RUST_OS_ERROR_PATTERN.search(str(error))):
            raise
        raise OSError(int(match[1]), f"{match[2]}, in the system's temporary directory") from None


def _split_note(note: str) -> list[str]:
    """Split `note` between words, into parts that each fit in a cell."""
    # Excel counts UTF-16 code units, and a character has at most two.
    width = _MAX_CELL_CHARACTERS // 2
    return textwrap.wrap(
        note, width, expand_tabs=False, replace_whitespace=False, break_on_hyphens=False
    )


def _describe_side(side: Side) -> str:
    return f"{side.rewarded or 'neither'}, with {format_percent(side.influence)} of the influence"


def _build_sheet_options(frame: pd.DataFrame) -> dict[str, Any]:
    options: dict[str, Any] = {"column_widths": {0: 28, "_all": 14}}
    for cell, text in _iter_text_cells(frame):
        if len(text) > _MAX_CELL_CHARACTERS:
            raise InputError(
                f"The text {text[:30]!r}... is too long for a cell. Write a .csv file."
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # The library would treat this as rich-text XML, unless it is split into fragments.
            fragments = [text[:1], text[1:2], text[2:]]
            options.setdefault("rich_text", {})[_format_cell_reference(*cell)] = fragments
    return options


def _iter_text_cells(frame: pd.DataFrame) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the row, the column and the text of each cell that has text, headers included."""
    for column_index, (name, column) in enumerate(frame.items()):
        cells = [name] if column.dtype.kind in "biuf" else [name, *column.tolist()]
        yield from (
            ((row, column_index), cell) for row, cell in enumerate(cells) if isinstance(cell, str)
        )


def _format_cell_reference(row: int, column: int) -> str:
    """Return a cell's reference in A1 notation.

    >>> _format_cell_reference(0, 0), _format_cell_reference(4, 26)
    ('A1', 'AA5')
    """
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"
