"""A classroom page that displays in a notebook and prints on A4 or Letter."""

import os
from dataclasses import dataclass

from ..text.atomic_write import write_atomically
from ..text.templating import render_template


@dataclass(frozen=True, repr=False)
class Sheet:
    """A worksheet or a solution. Show it as the last line of a cell, or save it to print."""

    title: str
    _body: str
    # The call that reproduces the exercise, or empty if it must not be disclosed.
    _code: str = ""

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Save the sheet as a static HTML page. A failure leaves an existing file unchanged."""
        save_page(
            path,
            "exercises/templates/sheet_page.html",
            title=self.title,
            sheet_html=self._repr_html_(),
        )

    def _repr_html_(self) -> str:
        return render_template(
            "exercises/templates/sheet.html",
            title=self.title,
            code=self._code,
            body_html=self._body,
        )

    def __repr__(self) -> str:
        return f"{self.title} (show it in a notebook, or use save_html)"


def save_page(path: str | os.PathLike[str], template: str, **context: object) -> None:
    """Render `template` to `path`. A failure leaves an existing file unchanged."""
    page = render_template(template, **context)
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(page, encoding="utf-8", errors="replace")
