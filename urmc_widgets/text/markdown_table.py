"""Render a table as Markdown, in the subset common to GitHub, Jupyter and Pandoc."""

import re

from .phrase_formatting import to_single_line
from .table_model import TextColumn, TextTable

# Characters that start emphasis, code, a link, a tag, an emoji, a citation, a dash or a curly
# quote.
_SPECIAL_CHARACTER_PATTERN = re.compile(
    r"""[&<>$\\`*_{}\[\]#|~^@:"']|-(?=-)|\.(?=\.)|(?<=[wW]{3})\."""
)
_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    # Viewers search for math delimiters after rendering Markdown, but never across elements.
    "$": "<span>&#36;</span>",
    "\\": "<span>&#92;</span>",
}


def render_markdown_table(table: TextTable) -> str:
    """Return `table` as Markdown, with its columns aligned so that the source is readable."""
    columns = [_render_column(column, table.ellipsis_index) for column in table.columns]
    body = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    blocks = [escape_markdown(table.caption), body, *map(escape_markdown, table.notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def escape_markdown(text: str) -> str:
    r"""Return Markdown that displays `text` literally.

    >>> print(escape_markdown("a|b <i> *c*"))
    a\|b &lt;i&gt; \*c\*
    """
    return _SPECIAL_CHARACTER_PATTERN.sub(
        lambda match: _ENTITIES.get(match[0], "\\" + match[0]), to_single_line(text)
    )


def _render_column(column: TextColumn, ellipsis_index: int | None) -> list[str]:
    header = escape_markdown(column.header)
    cells = list(map(escape_markdown, column.cells) if column.is_text else column.cells)
    if ellipsis_index is not None:
        cells.insert(ellipsis_index, "⋮")
    # The width is capped, so that one long name does not pad every row.
    width = min(40, max(3, len(header), *map(len, cells)))
    pad = str.ljust if column.is_text else str.rjust
    delimiter = pad(":", width, "-")
    return [pad(line, width) for line in (header, delimiter, *cells)]
