"""Format labels, lists and counts for use in sentences."""

import re
from collections.abc import Callable, Sequence
from typing import Any

_CONTROL_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


def format_label(label: object) -> str:
    """Return the display string of a label or a column name.

    >>> format_label(("Italy", 2020)), format_label(None)
    ('Italy / 2020', '(blank)')
    """
    if isinstance(label, tuple):
        return " / ".join(map(format_label, label))
    is_missing = label is None or (isinstance(label, float) and label != label)
    return "(blank)" if is_missing else str(label)


def to_single_line(text: str) -> str:
    """Replace each sequence of line breaks and control characters in `text` with a space."""
    return _CONTROL_PATTERN.sub(" ", text)


def format_list(
    items: Sequence[Any], formatter: Callable[[Any], str] = str, max_items: int = 8
) -> str:
    """Return "a, b and c", or "a, b and 7 more" if there are more than `max_items` items."""
    visible_items = items if len(items) <= max_items else items[: max_items - 1]
    parts = [formatter(item) for item in visible_items]
    if len(visible_items) < len(items):
        parts.append(f"{len(items) - len(visible_items):,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or "none"


def format_count(count: int, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{pluralize(count, '', 's')}"


def pluralize(count: int, singular: str, plural: str) -> str:
    """Return `singular` if `count` is 1, and otherwise `plural`."""
    return singular if count == 1 else plural
