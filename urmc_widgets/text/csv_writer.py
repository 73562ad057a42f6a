"""UTF-8 CSV output, with text that a spreadsheet would evaluate as a formula escaped."""

import re
from io import BytesIO
from pathlib import Path

lazy import polars as pl

_FORMULA_PATTERN = r"^([\s\x1c-\x1f]*[=+\-@＝＋－＠]|[\t\r])"
_SIGNED_NUMBER_PATTERN = r"^[-+][0-9]+(\.[0-9]+)?$"


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Write `table` to `path`, with a header."""
    path.write_bytes(encode_header(table) + encode_rows(table))


def encode_header(table: pl.DataFrame, separator: str = ",") -> bytes:
    """Return the header line, after a byte-order mark if `table` has any non-ASCII text.

    Excel needs the mark to detect UTF-8. It is omitted from ASCII files, for other programs.
    """
    names = pl.Series(table.columns)
    # Polars would interpret a column name such as "^a.*$" as a pattern, so the names are dropped.
    text_columns = [names, *(column.alias("") for column in table if column.dtype == pl.String)]
    include_bom = any(
        text.str.len_bytes().sum() > text.str.len_chars().sum() for text in text_columns
    )
    # The names are written as a row, because escaping can make two of them equal.
    header = pl.DataFrame([_escape_formulas(names).to_list()], orient="row")
    return _encode_csv(header, separator, include_bom=include_bom)


def encode_rows(table: pl.DataFrame, separator: str = ",") -> bytes:
    """Return one line for each row of `table`, with text quoted and formulas escaped.

    Examples
    --------
    >>> encode_rows(pl.DataFrame({"name": ["=1+1", "-2"], "score": [0.5, None]}))
    b'"\\'=1+1",0.5\\n"-2",\\n'
    """
    columns = [
        _escape_formulas(column) if column.dtype == pl.String else column for column in table
    ]
    return _encode_csv(pl.DataFrame(columns), separator)


def unescape_formula(cell: str) -> str:
    """Return a cell that this module wrote, without the apostrophe that escapes a formula."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA_PATTERN, cell[1:]) else cell


def _encode_csv(table: pl.DataFrame, separator: str, *, include_bom: bool = False) -> bytes:
    buffer = BytesIO()
    table.write_csv(
        buffer,
        include_bom=include_bom,
        include_header=False,
        separator=separator,
        quote_style="non_numeric",
    )
    return buffer.getvalue()


def _escape_formulas(column: pl.Series) -> pl.Series:
    """Prefix each formula with an apostrophe, and replace nulls with empty strings."""
    text = column.alias("").fill_null("")
    is_formula = text.str.contains(_FORMULA_PATTERN)
    if is_formula.any():
        is_formula &= ~text.str.contains(_SIGNED_NUMBER_PATTERN)
        text = ("'" + text).zip_with(is_formula, text)
    return text.alias(column.name)
