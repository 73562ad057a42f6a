"""A table of formatted cells: the input of the text, HTML, LaTeX and Markdown writers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# Marks an imputed value, and is explained in a note.
DAGGER = "†"


@dataclass(frozen=True)
class TextColumn:
    """A header and its cells.

    Only a column with `is_text` can hold a user's text in its cells; the others hold numbers or
    fixed keywords. `bars` is empty, or has a length from -1 to 1 for each cell, which HTML draws.
    """

    header: str
    cells: Sequence[str]
    is_text: bool = False
    bars: Sequence[float] = ()


@dataclass(frozen=True)
class TextTable:
    """A table, with a `caption` above it and `notes` under it."""

    columns: Sequence[TextColumn]
    notes: Sequence[str] = ()
    caption: str = ""
    # If rows were omitted, the index at which an ellipsis row replaces them, and their count.
    ellipsis_index: int | None = None
    omitted_count: int = 0

    def get_headers(self) -> list[str]:
        """Return the header of each column."""
        return [column.header for column in self.columns]

    def iter_rows(self) -> Iterator[tuple[str, ...]]:
        """Yield the cells of each row, without the ellipsis row."""
        return zip(*(column.cells for column in self.columns), strict=True)

    def get_ellipsis_cells(self) -> list[str]:
        """Return the cells of the ellipsis row. Its first text column has `omitted_count`."""
        cells = ["" if column.is_text else "…" for column in self.columns]
        if "" in cells:
            cells[cells.index("")] = f"{self.omitted_count:,} more"
        return cells
