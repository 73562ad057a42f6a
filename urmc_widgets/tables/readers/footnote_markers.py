"""Strip footnote markers from names, such as `Corvane[a]` and `Elstow†`."""

import re
from typing import Any

import pandas as pd

# A marker needs three characters before it, so x[1] and A* are names. [g] to [z] are units.
_FOOTNOTE_PATTERN = re.compile(
    r"(?<=[^\[\]*†‡]{3})(?:\s?\[(?:\d{1,3}|(?:n|nb|note) ?\d{1,2})\]|\[[a-f]\]|\s?[†‡*])+$"
)
_FOOTNOTE_SUFFIXES = ("]", "†", "‡", "*")
_SAMPLE_SIZE = 1_000


def strip_footnote(name: str) -> str:
    """Return `name` without its trailing footnote markers.

    Examples
    --------
    >>> [strip_footnote(name) for name in ("income[1]", "Brimholt†", "mass[g]", "A*")]
    ['income', 'Brimholt', 'mass[g]', 'A*']
    """
    may_have_marker = name.endswith(_FOOTNOTE_SUFFIXES) and len(name) < 500
    return _FOOTNOTE_PATTERN.sub("", name).rstrip() if may_have_marker else name


def strip_column_footnotes(names: "pd.Series[Any]") -> "pd.Series[Any]":
    """Strip the markers, or return `names` itself if it has none or they keep names distinct."""
    sample = [name for name in names.array[:_SAMPLE_SIZE].tolist() if isinstance(name, str)]
    may_have_marker = any(map("".join(sample).__contains__, _FOOTNOTE_SUFFIXES))
    if not may_have_marker or sample == list(map(strip_footnote, sample)):
        return names
    stripped = names.map(strip_footnote, na_action="ignore")
    return stripped if stripped.nunique() == names.nunique() else names
