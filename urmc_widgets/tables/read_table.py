"""`read_table`: read the table in a file as a data frame."""

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal, cast

import pandas as pd

from ..argument_validation import validate_path
from ..errors import Remedy
from ..text.phrase_formatting import format_count, pluralize
from .format_options import apply_format_options
from .frame_conversion import resolve_columns
from .layout_question import ReadCache, load_or_ask
from .notes import Note, NoteKind, attach_notes, format_row_numbers
from .options import ColumnNames, TableOptions, apply_remedy
from .parsing.column_format import ColumnOption, attach_formats
from .source import Source, open_source
from .table import reshape_source


def read_table(
    path: str | os.PathLike[str],
    *,
    header: int | Iterable[int] | Literal[False] | None = None,
    sheet: str | int | None = None,
    decimal: ColumnOption = None,
    na_values: object = (),
    units: ColumnOption = None,
    encoding: str | None = None,
    separator: str | None = None,
    text: str | Iterable[str] = (),
    skip_rows: int | Iterable[int] = (),
    keep_rows: int | Iterable[int] = (),
    pivot: ColumnNames | None = None,
    transpose: bool = False,
) -> pd.DataFrame:
    """Read the table in a CSV, TSV, Excel or Parquet file, detecting its layout.

    Titles, units, totals and footnotes are excluded, and numbers are parsed in any country's
    notation. The options resolve ambiguities in the file, and an error names the one to use.
    Rows are numbered as a spreadsheet shows them, from 1.

    Parameters
    ----------
    path
        The file. Its format is detected from its contents.
    header
        The row that names the columns, several rows to join, or False if there is none.
    sheet
        A workbook's sheet, by name or by number from 1. Needed if several hold a table.
    decimal
        The decimal mark, "." or ",". Needed if the file's numbers, such as 4,584, are ambiguous.
        A mapping gives each column's mark.
    na_values
        Additional missing-value markers, such as "withheld" or -999.
    units
        For a column that mixes units: "convert" them, as 512 MB to 0.5 GB, or "ignore" them.
        A mapping such as `{"disk": "TB"}` gives each column's unit, to which it is converted.
    encoding
        A text file's encoding, such as "cp1252". By default it is detected.
    separator
        The character between a text file's fields. By default a comma, semicolon, tab or bar.
    text
        Columns to keep as text, although most of their cells look like numbers.
    skip_rows
        Rows to exclude.
    keep_rows
        Rows to keep without a question, although they look like totals, aggregates or notes.
    pivot
        In a long table, the column whose values become the columns. A second name specifies the
        column that holds the numbers.
    transpose
        Whether the file has a column for each object, and a row for each attribute.

    Returns
    -------
    pandas.DataFrame
        The table, text columns included. `attrs["urmc_notes"]` lists what was excluded, and
        `attrs` also has the columns' units and decimal marks, for `fit`.

    Raises
    ------
    InputError
        If the file cannot be read, is too large, or is ambiguous.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> lines = ["Fruit in 2024", "fruit;price;share", "fig;1.250,5 €;86%", "plum;0,75 €;n/a"]
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     _ = Path(directory, "fruit.csv").write_text("\\n".join(lines), "utf-8")
    ...     table = read_table(Path(directory, "fruit.csv"))
    >>> table
      fruit    price  share
    0   fig  1250.50   86.0
    1  plum     0.75    NaN
    >>> table.attrs["urmc_notes"]
    ('Left out 1 row above the header: row 1.',)
    """
    options = {
        "header": header,
        "sheet": sheet,
        "decimal": decimal,
        "na_values": na_values,
        "units": units,
        "encoding": encoding,
        "separator": separator,
        "text": text,
        "skip_rows": skip_rows,
        "keep_rows": keep_rows,
    }
    table_options = TableOptions(pivot=cast("Hashable", pivot), transpose=transpose)

    def load(changes: Mapping[str, Any], cache: ReadCache) -> Source:
        new_options, read_options = apply_remedy(table_options, options, changes)
        source = open_source(validate_path("path", path), read_options, new_options, cache)
        return apply_format_options(reshape_source(source, new_options))

    source = load_or_ask(load)
    resolve_columns(source.text_columns, source.frame.columns.tolist(), "text")
    notes = (*source.notes, *create_uncertain_row_notes(source))
    return attach_notes(attach_formats(source.frame, source.formats), notes)


def create_uncertain_row_notes(source: Source) -> list[Note]:
    """Return a note on the rows that `rank` would ask about or report, if there are any."""
    numbers = [cast("int", decision.target) for decision in source.uncertain_rows or ()]
    if not (numbers := sorted(set(numbers).difference(source.keep_rows))):
        return []
    text = (
        f"Kept {format_count(len(numbers), 'row')} that may summarize others:"
        f" {format_row_numbers(numbers)}."
    )
    words = f"Leave {pluralize(len(numbers), 'it', 'them')} out"
    remedy = Remedy(words, skip_rows=[*source.skip_rows, *numbers])
    return [Note(text, "", (remedy,), kind=NoteKind.POSSIBLE_TOTAL_ROWS)]
