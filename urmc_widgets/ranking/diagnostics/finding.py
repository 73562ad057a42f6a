"""A problem detected in a ranking, and its remedies."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from ...errors import Remedy

type FindingKind = Literal[
    "aggregates",
    "uncertain_columns",
    "file_directions",
    "unranked",
    "wrong_sides",
    "weak_first",
    "outlier",
    "no_common_factor",
    "column_order",
    "repeats",
    "combination",
    "skewed",
]


@dataclass(frozen=True)
class Finding:
    """A problem detected in a ranking. `str` gives the message and its remedies' options.

    Attributes
    ----------
    kind : str
        The check that detected it. docs/findings.md lists them.
    attributes : tuple
        The attributes concerned.
    message : str
        What was found, and why it matters. It names no option and no excluded column.
    remedies : list of Remedy
        Dicts of options for `rerank`, the best first. Each has been tried.
    """

    kind: FindingKind
    attributes: tuple[Hashable, ...]
    message: str
    remedies: list[Remedy] = field(default_factory=list, hash=False)

    def __str__(self) -> str:
        remedy_lines = (f"{remedy.words}: {remedy.spelt()}" for remedy in self.remedies)
        return "\n  ".join([self.message, *remedy_lines])
