"""Estimate text widths and fit text, for charts whose font is unknown until they are displayed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from math import ceil

# Widths in ems. With the factors below, they cover DejaVu Sans, the widest common font.
_CHARACTER_WIDTHS_EM = {
    **dict.fromkeys(" .,:;!|'ijlI", 0.29),
    **dict.fromkeys("()[]/\\-frt", 0.41),
    **dict.fromkeys("DGHNOQU&<>=+−#^~▲▼", 0.78),
    **dict.fromkeys("mwMW%@…", 0.95),
}
_REGULAR_WIDTH_FACTOR, _BOLD_WIDTH_FACTOR = 1.06, 1.19
# Labels wider than this many pixels, about 70 characters, are truncated.
_MAX_LABEL_WIDTH = 480
_WORD_PATTERN = re.compile(r"\(r = \S+|\S+")


@lru_cache(maxsize=4096)
def estimate_text_width(text: str, size: float, bold: bool = False) -> float:
    """Return an estimated upper bound on the width of `text` in pixels, at font size `size`."""
    return (
        size
        * sum(map(_get_character_width, text))
        * (_BOLD_WIDTH_FACTOR if bold else _REGULAR_WIDTH_FACTOR)
    )


def estimate_label_width(texts: Iterable[str], *, bold: bool = False) -> int:
    """Return the width in pixels to reserve for the widest of `texts`, even in a wide font."""
    max_width = max((estimate_text_width(text, 12, bold) for text in texts), default=0)
    return min(ceil(max_width * 1.04) + 2, _MAX_LABEL_WIDTH)


def _get_character_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.2
    return _CHARACTER_WIDTHS_EM.get(character, 0.59 if character.islower() else 0.67)


def truncate_middle(text: str, size: float, max_width: float, bold: bool = False) -> str:
    """Return `text` on one line, with its middle elided if it is wider than `max_width`.

    The end is kept because names often differ only in their last characters.

    >>> truncate_middle("Spending on schools, share of income, 2019", 10, 150)
    'Spending on scho…e, 2019'
    """
    text = " ".join(text.split())
    kept_count, truncated = min(len(text), int(3 * max_width / size)), text
    while kept_count > 4 and estimate_text_width(truncated, size, bold) > max_width:
        kept_count -= 1
        tail_length = kept_count // 3
        truncated = f"{text[: kept_count - tail_length].rstrip()}…{text[-tail_length:].lstrip()}"
    return truncated


def isolate_bidi_text(name: str) -> str:
    """Append a left-to-right mark to a right-to-left `name`, so later text is not reordered."""
    is_right_to_left = any(
        unicodedata.bidirectional(character) in ("R", "AL") for character in name
    )
    return name + "\N{LEFT-TO-RIGHT MARK}" * is_right_to_left


def wrap_text(text: str, size: float, max_width: float) -> list[str]:
    """Wrap `text` into lines of at most `max_width` pixels. "r = +0.36" is never split."""
    lines: list[str] = []
    for token in _WORD_PATTERN.findall(text):
        word = truncate_middle(token, size, max_width)
        if lines and estimate_text_width(f"{lines[-1]} {word}", size) <= max_width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
