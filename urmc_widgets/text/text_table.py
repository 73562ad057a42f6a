"""Render a table as lines of plain text, with aligned columns."""

from collections.abc import Callable, Iterator

from .number_formatting import DASH, MINUS
from .phrase_formatting import to_single_line
from .table_model import TextTable

# Numbers in plain text are often pasted or piped, so they use only ASCII characters.
_ASCII_TRANSLATION = str.maketrans({MINUS: "-", DASH: "-"})


def render_text_table(
    table: TextTable, escape_text: Callable[[str], str] = to_single_line
) -> Iterator[str]:
    """Yield the lines of `table`. `escape_text` is applied to all but the numeric cells.

    >>> from .table_model import TextColumn
    >>> names = TextColumn("name", ["a", "b"], is_text=True)
    >>> table = TextTable([names, TextColumn("r", ["−0.5", "1.0"])])
    >>> print(*render_text_table(table), sep="\\n")
    name     r
    a     -0.5
    b      1.0
    """
    if table.caption:
        yield escape_text(table.caption)
    columns = []
    for column, ellipsis_cell in zip(table.columns, table.get_ellipsis_cells(), strict=True):
        cells = [
            escape_text(cell) if column.is_text else cell.translate(_ASCII_TRANSLATION)
            for cell in column.cells
        ]
        if table.ellipsis_index is not None:
            cells.insert(table.ellipsis_index, ellipsis_cell)
        cells.insert(0, escape_text(column.header))
        pad, width = str.ljust if column.is_text else str.rjust, max(map(len, cells))
        is_last_text = column.is_text and column is table.columns[-1]
        columns.append(cells if is_last_text else [pad(cell, width) for cell in cells])
    for row in zip(*columns, strict=True):
        yield "  ".join(row).rstrip()
    yield from map(escape_text, table.notes)
