"""The text and HTML representations of a result: sentences, findings, tables and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..errors import Remedy
from .phrase_formatting import to_single_line
from .table_model import TextTable
from .templating import render_template
from .text_table import render_text_table


@dataclass(frozen=True)
class ResultDisplay:
    """The content of a result's representation. Any field may contain users' text."""

    headline: str
    sentences: Sequence[str] = ()
    tables: Sequence[TextTable] = ()
    notes: Sequence[str] = ()
    # Each is a message and its remedies. They are displayed before the tables that they concern.
    findings: Sequence[tuple[str, Sequence[Remedy]]] = ()

    def to_text(self) -> str:
        """Return the content as plain text."""
        blocks = [
            map(to_single_line, [self.headline, *self.sentences]),
            *(_iter_finding_lines(*finding) for finding in self.findings),
            *map(render_text_table, self.tables),
            (f"- {to_single_line(note)}" for note in self.notes),
        ]
        return "\n\n".join(filter(None, map("\n".join, blocks)))

    def to_html(self, css_class: str = "urmc-summary") -> str:
        """Return the content as one HTML element with the class `css_class`."""
        return render_template(
            "text/templates/display.html",
            css_class=css_class,
            headline=self.headline,
            sentences=self.sentences,
            findings=self.findings,
            tables=self.tables,
            notes=self.notes,
        )


def _iter_finding_lines(message: str, remedies: Sequence[Remedy]) -> Iterator[str]:
    yield f"Finding: {to_single_line(message)}"
    yield from (to_single_line(f"  {remedy.words}: {remedy.spelt()}") for remedy in remedies)
