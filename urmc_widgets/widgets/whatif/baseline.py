"""The ranking that what-ifs start from, and the columns of its table."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np
import pandas as pd

from ...engine.array_types import BoolArray, IntArray
from ...errors import InputError
from ...ranking.options import OPTION_NAMES, Options
from ...ranking.ranking import Ranking
from ...ranking.reranking import build_exclusion_mask
from ...ranking.schema import describe_table
from ...tables.columns.label_selection import is_label_index
from ...tables.parsing.column_conversion import NumericColumn, convert_column, sample_column
from ...tables.schema import ColumnSchema, expand_schema
from ...tables.source import Source
from ...tables.table import Table
from ...text.phrase_formatting import format_label
from ..limits import create_displayable_ranking
from .inference import Inference
from .input_snapshot import InputSnapshot

STALE_REQUEST_MESSAGE = "The ranking changed in the meantime. Try again."
_revisions = count()


@dataclass(frozen=True, eq=False)
class Baseline:
    """The ranking of the input as it was read, and the arguments that produced it.

    `remedy_options` are the options that were selected in the widget or guessed, in answer to
    questions. `revision` identifies the baseline to the view.
    """

    ranking: Ranking
    snapshot: InputSnapshot
    read_options: Mapping[str, Any]
    remedy_options: Mapping[str, Any]
    inference: Inference = field(default_factory=Inference)
    revision: int = field(default_factory=_revisions.__next__)

    @classmethod
    def from_input(
        cls, snapshot: InputSnapshot, options: Mapping[str, Any], remedy_options: Mapping[str, Any]
    ) -> Self:
        """Rank `snapshot` as `explore` does."""
        with expand_schema({**options, **remedy_options}) as options:
            ranking = create_displayable_ranking(snapshot.get_data(), options)
        # An empty list is the default for a table, but replaces the option of a Ranking.
        read_options = {
            name: value
            for name, value in options.items()
            if name not in OPTION_NAMES
            and (isinstance(snapshot.data, Ranking) or not isinstance(value, list) or value)
        }
        return cls(ranking, snapshot, read_options, remedy_options)

    @property
    def input_options(self) -> Options | None:
        """The options of the input if that was a Ranking, or None if it was a table."""
        return self.snapshot.data.options if isinstance(self.snapshot.data, Ranking) else None

    @property
    def path(self) -> str | None:
        """The input's path as it was given, if it was a file."""
        return self.snapshot.data if isinstance(self.snapshot.data, str) else None

    @property
    def source(self) -> Source:
        """The input as it was read, before any reshaping."""
        return self.input_table.source.original or self.input_table.source

    @property
    def row_range(self) -> tuple[int, int]:
        """The numbers of the first and the last row of `source`."""
        return int(self.source.row_numbers.min()), int(self.source.row_numbers.max())

    @cached_property
    def inferred_columns(self) -> list[ColumnSchema]:
        """The schema that was inferred before any role was edited, in the order of `headers`."""
        columns = {column.name: column for column in describe_table(self.input_table, Options())}
        return [self.inference.columns.get(name, columns[name]) for name in self.headers]

    @cached_property
    def input_table(self) -> Table:
        """The initially selected labels and attributes, including constant attributes."""
        return self.ranking.chosen

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The full input table."""
        return self.ranking.data

    @cached_property
    def headers(self) -> list[Hashable]:
        """The column names of `frame`."""
        return [*self.frame.columns.tolist()]

    @cached_property
    def cell_options(self) -> dict[str, Any]:
        """The options that parse a copy of `frame` in the same way as the input."""
        source = self.input_table.source
        options = {**source.cell_options, "text": source.text_columns}
        return {name: value for name, value in options.items() if value}

    @cached_property
    def unused_columns(self) -> tuple[Hashable, ...]:
        """The columns that are not attributes, but could be."""
        used_names = {*self.input_table.names, *self.input_table.label}
        return tuple(
            name for name in self.headers if name not in used_names and self._has_numbers(name)
        )

    def resolve_column(self, text: str) -> Hashable:
        """Return the column whose display name is `text`. Display names are unique."""
        if text not in self._column_by_text:
            raise InputError(STALE_REQUEST_MESSAGE)
        return self._column_by_text[text]

    @cached_property
    def _column_by_text(self) -> dict[str, Hashable]:
        return {format_label(name): name for name in self.headers}

    @cached_property
    def label_option(self) -> dict[str, Any]:
        """The `label` option, if it is needed to stop a disabled column from becoming a label."""
        table = self.input_table
        has_unique_label = len(table.label) == 1 and table.labels.is_unique
        if has_unique_label or (not table.label and is_label_index(self.frame.index)):
            return {}
        return {"label": table.label}

    def compute_exclusion_mask(self, labels: Sequence[Hashable]) -> BoolArray:
        """Return the mask of the objects with `labels` that `exclude=` does not already list."""
        new_labels = tuple(label for label in labels if label not in self.ranking.options.exclude)
        return build_exclusion_mask(self.input_table, Options(exclude=new_labels))

    def find_row_label(self, number: int) -> str:
        """Return the label of the row `number`, or "" if it is unknown."""
        table = self.input_table
        if not table.has_labels:
            return ""
        if len(indices := np.flatnonzero(table.source.row_numbers == number)):
            return format_label(table.labels[int(indices[0])])
        for rows in table.source.excluded_rows:
            if rows.labels and number in rows.numbers:
                return format_label(rows.labels[rows.numbers.index(number)])
        return self.inference.row_labels.get(number, "")

    def has_same_row_numbers(self, other: Baseline) -> bool:
        """Return whether a row number refers to the same object in `other`."""
        return self.read_options.get("sheet") == other.read_options.get("sheet") and (
            self.input_table.source.reshape_options == other.input_table.source.reshape_options
        )

    def find_rows(self, other: Baseline) -> IntArray:
        """Return the index in this baseline of each row of `other`, or -1 if it has none."""
        # A reshaped table's row numbers depend on which rows were read, so labels are matched.
        uses_labels = self.input_table.source.original and self.read_options != other.read_options
        keys, other_keys = (
            table.labels.to_flat_index() if uses_labels else table.source.row_numbers
            for table in (self.input_table, other.input_table)
        )
        if self.has_same_row_numbers(other):
            if keys.equals(other_keys):
                return np.arange(len(keys))
            if keys.is_unique:
                return keys.get_indexer(other_keys)
        return np.full(len(other_keys), -1)

    def get_levels(self, name: Hashable) -> tuple[Hashable, ...] | None:
        """Return the ordinal levels of column `name`, or None."""
        return self.input_table.levels.get(name) or self.ranking.options.get_levels(name)

    def has_range_filter(self, name: Hashable) -> bool:
        """Return whether column `name` is filtered by a range rather than by a set of values."""
        return self.frame[name].dtype.kind in "iuf" and not self.get_levels(name)

    def _has_numbers(self, name: Hashable) -> bool:
        source = self.input_table.source
        cells = sample_column(self.frame[name])
        with suppress(InputError):
            converted = convert_column(
                cells, cells.index, self.get_levels(name), source.cell_options
            )
            return isinstance(converted, NumericColumn) and str(name) not in source.text_columns
        return False
