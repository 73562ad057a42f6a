"""Print users' text to a terminal, escaping control and unencodable characters."""

import re
import sys
from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from ..errors import Remedy

# Control characters can recolour or rewrite the screen, and direction overrides can reorder it.
_CONTROL_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def escape_controls(text: object) -> str:
    r"""Return `text` on one line, with control characters as escape sequences.

    Examples
    --------
    >>> print(escape_controls("red\x1b[31m\nline"))
    red\x1b[31m\nline
    """
    return _CONTROL_PATTERN.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def format_remedy_lines(remedies: Iterable[Remedy]) -> list[str]:
    """Return a line for each remedy: its label, followed by the flags to add."""
    return [escape_controls(f"  {remedy.words}: {remedy.spelt(' ')}") for remedy in remedies]


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Print `lines` to `stream`, escaping any character that its encoding lacks."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    remaining = iter(lines)
    while batch := list(islice(remaining, 5_000)):
        text = "\n".join(batch) + "\n"
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
    stream.flush()
