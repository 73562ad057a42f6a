"""Render a table as LaTeX. Long tables span pages, and wide ones are split by column."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import islice

from .number_formatting import DASH, MINUS
from .phrase_formatting import to_single_line
from .table_model import DAGGER, TextColumn, TextTable

_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        # In the default font encoding, only the typewriter font has a straight double quote.
        '"': r"{\ttfamily\char34}",
        # At the start of a row, these would be parsed as options of the preceding \\.
        "[": "{[}",
        "*": "{*}",
        MINUS: "$-$",
        DASH: "--",
        DAGGER: r"\dag{}",
    }
)
# pdfLaTeX supports accented Latin letters, but not the Greek letters and symbols common in headers.
_GREEK_LETTER_NAMES = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi"
_COMMAND_BY_SYMBOL = {
    **dict(zip("αβγδεζηθικλμνξ", _GREEK_LETTER_NAMES.split(), strict=True)),
    **{"π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau", "φ": "varphi", "χ": "chi", "ω": "omega"},
    **{"Δ": "Delta", "Σ": "Sigma", "Ω": "Omega", "≤": "leq", "≥": "geq", "≈": "approx"},
}
_ESCAPES |= {ord(symbol): f"$\\{name}$" for symbol, name in _COMMAND_BY_SYMBOL.items()}
_ESCAPES |= {ord("₀") + digit: f"$_{digit}$" for digit in range(10)}
# Matches between two characters that TeX would join into a dash or a quotation mark.
_LIGATURE_PATTERN = re.compile("(?<=[-–])(?=[-–])|(?<=,)(?=,)")
# Matches between the words of a snake_case, dotted or camelCase name, and after a slash.
_WORD_BOUNDARY_PATTERN = re.compile(r"(?<=[_./])(?=[^\W\d_])|(?<=[a-z])(?=[A-Z][a-z])")

# Page dimensions of the standard document classes, in rows and in digit widths.
_MAX_PAGE_ROWS = 36
_LINE_WIDTH, _COLUMN_SPACING = 69, 2.4
_SMALL_LINE_WIDTH, _SMALL_COLUMN_SPACING = 74, 1.8
_HEADER_WRAP_WIDTH, _MAX_CELL_LENGTH = 12, 30


@dataclass(frozen=True)
class _ColumnLayout:
    """A column, the lines of its header, and its estimated width in digit widths."""

    column: TextColumn
    header_lines: list[str]
    width: float


def render_latex_table(table: TextTable) -> str:
    """Return `table` as LaTeX."""
    # `min` returns the first of the layouts that need the fewest parts.
    layout = min(_iter_layouts(table.columns), key=lambda layout: len(list(_split_columns(layout))))
    environment = "tabular" if _is_single_page(table) else "longtable"
    tables = [
        _render_environment(environment, columns, table.ellipsis_index)
        for columns in _split_columns(layout)
    ]
    body = "\n\\par\\bigskip\n".join(tables)
    if sum(column.width + _COLUMN_SPACING for column in layout) > _LINE_WIDTH:
        body = f"{{\\small\\setlength{{\\tabcolsep}}{{4pt}}%\n{body}}}"
    packages = "booktabs" if environment == "tabular" else "booktabs,longtable"
    notes = [
        rf"\par\nopagebreak\smallskip\noindent{{\footnotesize {escape_latex(note)}\par}}"
        for note in table.notes
    ]
    if table.caption:
        body = f"\\noindent {escape_latex(table.caption)}\\par\\nopagebreak\\smallskip\n{body}"
    return "\n".join([rf"% Needs \usepackage{{{packages}}}", body, *notes, ""])


def escape_latex(text: str) -> str:
    r"""Return LaTeX that prints `text` literally.

    >>> print(escape_latex("R&D, 5% of $x_1$"))
    R\&D, 5\% of \$x\_1\$
    """
    return r"\kern0pt".join(
        part.translate(_ESCAPES) for part in _LIGATURE_PATTERN.split(to_single_line(text))
    )


def _is_single_page(table: TextTable) -> bool:
    rows = islice(table.iter_rows(), _MAX_PAGE_ROWS + 1)
    return sum(1 + max(map(len, row)) // _MAX_CELL_LENGTH for row in rows) <= _MAX_PAGE_ROWS


def _iter_layouts(columns: Sequence[TextColumn]) -> Iterator[list[_ColumnLayout]]:
    """Yield layouts of `columns` with successively narrower headers."""
    layout = [_lay_out_column(column, _wrap_header(column.header)) for column in columns]
    yield layout
    if len(list(_split_columns(layout))) == 1:
        return
    yield [_lay_out_column(column, _wrap_identifier(column.header)) for column in columns]
    labels, *value_columns = columns
    if list(labels.cells) == [column.header for column in value_columns]:
        # A square matrix names its rows, so its columns need only their numbers.
        numbers = [f"({number})" for number in range(1, len(columns))]
        cells = [f"{number} {cell}" for number, cell in zip(numbers, labels.cells, strict=True)]
        numbered_columns = [
            replace(labels, cells=cells),
            *(
                replace(column, header=number)
                for column, number in zip(value_columns, numbers, strict=True)
            ),
        ]
        yield [_lay_out_column(column, [column.header]) for column in numbered_columns]


def _split_columns(layout: list[_ColumnLayout]) -> Iterator[list[_ColumnLayout]]:
    """Yield groups of columns that fit the line width. Each starts with the first column."""
    group = layout[:1]
    for column in layout[1:]:
        width = sum(member.width + _SMALL_COLUMN_SPACING for member in [*group, column])
        if len(group) > 1 and width > _SMALL_LINE_WIDTH:
            yield group
            group = layout[:1]
        group.append(column)
    yield group


def _lay_out_column(column: TextColumn, header_lines: list[str]) -> _ColumnLayout:
    if column.is_text:
        header_lines = [column.header]
    texts = [*nlargest(20, column.cells, key=len), *header_lines]
    # Capital letters and the minus sign are about 1.5 digit widths.
    max_width = max(
        len(text) + sum(char.isupper() or char == MINUS for char in text) / 2 for text in texts
    )
    return _ColumnLayout(column, header_lines, min(max_width, _MAX_CELL_LENGTH + 2))


def _wrap_header(header: str) -> list[str]:
    width = _HEADER_WRAP_WIDTH if len(header) > 14 else 6
    return textwrap.wrap(header, width, break_long_words=False) or [""]


def _wrap_identifier(header: str) -> list[str]:
    """Wrap `header` between the words of an identifier, as well as at spaces.

    >>> _wrap_identifier("bill_length_mm"), _wrap_identifier("netIncome")
    (['bill_', 'length_', 'mm'], ['net', 'Income'])
    """
    return [part for line in _wrap_header(header) for part in _WORD_BOUNDARY_PATTERN.split(line)]


def _render_environment(
    environment: str, layout: list[_ColumnLayout], ellipsis_index: int | None
) -> str:
    columns = [member.column for member in layout]
    cells = [map(_render_cell, column.cells) for column in columns]
    rows = [" & ".join(row) + r" \\" for row in zip(*cells, strict=True)]
    if ellipsis_index is not None:
        rows.insert(ellipsis_index, r"$\vdots$" + " &" * (len(columns) - 1) + r" \\")
    header = [r"\toprule", " & ".join(map(_render_header, layout)) + r" \\", r"\midrule"]
    if environment == "tabular":
        lines = [*header, *rows, r"\bottomrule"]
    else:
        lines = [*header, r"\endhead", r"\bottomrule", r"\endfoot", *rows]
    column_spec = "".join("l" if column.is_text else "r" for column in columns)
    indent = r"\noindent" * (environment == "tabular")
    return "\n".join(
        [f"{indent}\\begin{{{environment}}}{{{column_spec}}}", *lines, f"\\end{{{environment}}}"]
    )


def _render_header(layout: _ColumnLayout) -> str:
    if len(layout.header_lines) == 1:
        return _render_cell(layout.column.header)
    lines = map(escape_latex, layout.header_lines)
    return r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join(lines) + r"\end{tabular}"


def _render_cell(text: str) -> str:
    if len(text) <= _MAX_CELL_LENGTH:
        return escape_latex(text)
    return rf"\parbox[t]{{{_MAX_CELL_LENGTH // 2}em}}{{\raggedright {escape_latex(text)}\strut}}"
