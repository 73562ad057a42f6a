"""What was inferred about a table while it was read, which the schema editor shows."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from ...errors import InputError
from ...ranking.diagnostics.role_question import RowDecision, describe_uncertainty
from ...tables.schema import ColumnSchema


@dataclass(frozen=True)
class LayoutChoice:
    """The layout `question` that reading with `read_options` raises, and the selected remedy.

    `remedy_index` is None once another edit has replaced the options of that remedy.
    """

    question: InputError
    read_options: Mapping[str, Any]
    remedy_index: int | None = 0


@dataclass(frozen=True)
class Inference:
    """The decisions that explicit options would otherwise hide after the table is read again.

    `columns` has the inferred schema's rows by name, which replace those of the table as read.
    `uncertain_rows` and `row_labels` are keyed by row number. The first has each reason, and the
    second has the labels of rows that may no longer be in the table.
    """

    columns: Mapping[Hashable, ColumnSchema] = field(default_factory=dict)
    uncertain_rows: Mapping[int, str] = field(default_factory=dict)
    row_labels: Mapping[int, str] = field(default_factory=dict)
    layout: LayoutChoice | None = None


def describe_uncertain_rows(decisions: Iterable[RowDecision]) -> dict[int, str]:
    """Return why each row may not be an object, by row number."""
    return {cast("int", decision.target): describe_uncertainty(decision) for decision in decisions}
