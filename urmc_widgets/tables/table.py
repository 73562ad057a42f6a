"""The validated table: labels, numeric attributes and excluded columns."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..engine.array_types import IntArray
from ..engine.correlation import MIN_SHARED_OBJECTS
from ..engine.optimized.matrix import Matrix
from ..errors import InputError
from ..text.progress import report_elapsed_time
from .columns.classifier import ColumnClassifier
from .columns.exclusion_reason import ExclusionReason
from .columns.label_selection import build_labels, is_label_index, is_time_column
from .decisions import Decision
from .format_options import apply_format_options
from .frame_conversion import copy_frame, resolve_columns
from .layout_question import ReadCache, load_or_ask
from .notes import Note
from .options import ReadOptions, TableOptions, apply_remedy
from .parsing.column_conversion import NumericColumn
from .parsing.column_format import ColumnFormat
from .reshape import pivot_long_table, transpose_frame
from .rows.frame_rows import decide_frame_rows
from .size_limits import PROGRESS_THRESHOLD_CELLS
from .source import Source, open_source

# With fewer rows, one copy of the frame is faster than a view of each column.
MIN_COLUMN_VIEW_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Table:
    """The objects and attributes selected from a source.

    `label` lists the columns that the labels came from, if any. `converted_names` lists the
    attributes whose cells had to be parsed into numbers. `is_label_inferred` is true if the labels
    come from columns that the user did not specify. `selection_notes` are the notes on the
    selection of labels and attributes. `uncertain_columns` are the decisions on attributes that
    may not be measures. `personal_label` has the personal names that `label` was preferred to.
    `best_values` has the attributes of the rows in `best=`, even if those rows are excluded.
    """

    source: Source
    label: tuple[Hashable, ...]
    labels: "pd.Index[Any]"
    names: tuple[Hashable, ...]
    matrix: Matrix
    levels: Mapping[Hashable, tuple[Hashable, ...]]
    converted_names: frozenset[Hashable]
    excluded_columns: Mapping[Hashable, ExclusionReason]
    is_label_inferred: bool = False
    selection_notes: tuple[Note, ...] = ()
    uncertain_columns: tuple[Decision[ExclusionReason], ...] = ()
    personal_label: tuple[Hashable, ...] = ()
    best_values: Matrix | None = None

    @property
    def notes(self) -> tuple[Note, ...]:
        """The notes from reading the source, followed by those from selecting the attributes."""
        return (*self.source.notes, *self.selection_notes)

    @property
    def has_labels(self) -> bool:
        """Whether columns or an index name the rows, which otherwise have only numbers."""
        return bool(self.label) or is_label_index(self.labels)

    @property
    def has_time_label(self) -> bool:
        """Whether the last of several label columns holds the period, as in panel data."""
        return len(self.label) > 1 and is_time_column(pd.Series(self.labels.get_level_values(-1)))

    def exclude_attributes(self, reasons: Mapping[Hashable, ExclusionReason]) -> Table:
        """Return the table with the attributes in `reasons` excluded."""
        kept_indices = [index for index, name in enumerate(self.names) if name not in reasons]
        merged_reasons = {**self.excluded_columns, **reasons}
        return replace(
            self,
            names=tuple(self.names[index] for index in kept_indices),
            matrix=self.matrix.select_attributes(kept_indices),
            best_values=self.best_values and self.best_values.select_attributes(kept_indices),
            uncertain_columns=tuple(
                decision for decision in self.uncertain_columns if decision.target not in reasons
            ),
            excluded_columns={
                name: merged_reasons[name]
                for name in self.source.frame.columns
                if name in merged_reasons
            },
        )

    def to_parsed_frame(self) -> pd.DataFrame:
        """Return a copy of the source's frame, with the converted attributes as numbers."""
        frame = copy_frame(self.source.frame)
        for name, values in zip(self.names, self.matrix.values, strict=True):
            if name in self.converted_names:
                frame[name] = values.copy()
        return frame

    @property
    def format_options(self) -> dict[str, Mapping[str, str]]:
        """The options `units` and `decimal` that parse other rows like these attributes."""
        names = set(map(str, self.names))
        formats = [item for item in self.source.formats.items() if item[0] in names]
        return {
            "units": frozendict({name: value.unit for name, value in formats if value.unit}),
            "decimal": frozendict(
                {name: value.decimal for name, value in formats if value.decimal}
            ),
        }

    def take(self, rows: IntArray) -> Table:
        """Return the table restricted to the objects at the indices `rows`."""
        return replace(
            self,
            source=self.source.take(rows),
            labels=self.labels.take(rows),
            matrix=Matrix(self.matrix.copy_objects(rows)),
        )


def load_table(
    data: object,
    options: TableOptions,
    read_options: Mapping[str, Any],
    *,
    detects_aggregates: bool = True,
) -> Table:
    """Return the table in a frame, an array, a dict of columns or a file."""

    def load(changes: Mapping[str, Any], cache: ReadCache) -> Table:
        table_options, source_options = apply_remedy(options, read_options, changes)
        source = open_source(
            data, source_options, table_options, cache, detects_aggregates=detects_aggregates
        )
        try:
            return build_table(source, table_options)
        except InputError as error:
            # A remedy that replaced an earlier `text=` or `na_values=` would undo that answer.
            current_options = ReadOptions.from_arguments(**source_options)
            error.remedies = list(current_options.merge_into_remedies(error.remedies))
            raise

    return load_or_ask(load, _require_rankable)


def _require_rankable(table: Table) -> None:
    if len(table.names) < 2 or len(table.labels) < MIN_SHARED_OBJECTS:
        raise InputError(
            f"Ranking needs at least 2 attributes and {MIN_SHARED_OBJECTS} rows, which no reading"
            " of this table has."
        )


def build_table(source: Source, options: TableOptions) -> Table:
    """Select the labels and the attributes, and convert the attributes to numbers."""
    with report_elapsed_time("Reading", source.frame.size > PROGRESS_THRESHOLD_CELLS):
        source = apply_format_options(reshape_source(source, options))
        classifier = ColumnClassifier(source, options)
        selection_notes = classifier.validate_layout()
    converted_columns = {
        name: classifier.converted_columns[name]
        for name in classifier.names
        if name in classifier.converted_columns
    }
    matrix = _build_matrix(source.frame, classifier.names, converted_columns)
    uncertain_rows = source.uncertain_rows
    if uncertain_rows is None:
        # No row of a frame is dropped unasked, so even a certain decision is only the best guess.
        decisions, _ = decide_frame_rows(source.frame, set(classifier.names), matrix.values)
        uncertain_rows = tuple(
            decision._replace(target=int(source.row_numbers[index]), is_certain=False)
            for index, decision in decisions.items()
        )
    return Table(
        source=replace(source, formats=classifier.formats, uncertain_rows=uncertain_rows),
        label=classifier.label,
        labels=build_labels(source.frame, classifier.label),
        names=classifier.names,
        matrix=matrix,
        levels={name: column.levels for name, column in converted_columns.items() if column.levels},
        converted_names=frozenset(
            name for name, column in converted_columns.items() if column.is_converted
        ),
        excluded_columns=classifier.excluded_columns,
        is_label_inferred=options.label is None and bool(classifier.label),
        selection_notes=tuple(selection_notes),
        uncertain_columns=tuple(classifier.uncertain_columns.values()),
        personal_label=classifier.personal_label,
    )


def reshape_source(source: Source, options: TableOptions) -> Source:
    """Return `source` transposed and pivoted per `options`, replacing any earlier reshaping."""
    reshape_options = (options.pivot, options.transpose)
    if reshape_options == source.reshape_options:
        return source
    original = source = source.original or source

    def replace_frame(
        frame: pd.DataFrame,
        note: Note,
        value_column: Hashable = None,
        first_rows: IntArray | None = None,
    ) -> Source:
        # The new columns have the file's decimal mark, and the unit of a pivot's `value_column`.
        marks = {value.decimal for value in source.formats.values()}
        default = ColumnFormat(decimal=marks.pop() if len(marks) == 1 else "")
        new_format = source.formats.get(str(value_column), default)
        formats = {
            str(name): source.formats.get(str(name), new_format)
            for name in (frame.columns.tolist() if any(new_format) else ())
        }
        text_columns = tuple(
            name
            for name in source.text_columns
            if name in map(str, frame.columns) or name not in map(str, source.frame.columns)
        )
        notes = (*source.notes, note)
        return replace(
            source,
            frame=frame,
            notes=notes,
            text_columns=text_columns,
            original=original,
            reshape_options=reshape_options,
            formats=formats,
            row_numbers=pd.RangeIndex(1, len(frame) + 1)
            if first_rows is None
            else source.row_numbers.take(first_rows),
            uncertain_rows=None,
            directions=frozendict(),
        )

    if options.transpose:
        source = replace_frame(*transpose_frame(source.frame))
    if options.pivot is not None:
        pivot_names = options.pivot if isinstance(options.pivot, tuple) else (options.pivot,)
        series, *value_columns = resolve_columns(
            pivot_names, source.frame.columns.tolist(), "pivot"
        )
        text_columns = tuple(filter({*map(str, source.frame)}.__contains__, source.text_columns))
        long_table = ColumnClassifier(
            replace(source, text_columns=text_columns), TableOptions()
        ).to_long_table()
        source = replace_frame(
            *pivot_long_table(long_table, series, value_columns[0] if value_columns else None)
        )
    return source


def _build_matrix(
    frame: pd.DataFrame,
    names: tuple[Hashable, ...],
    converted_columns: Mapping[Hashable, NumericColumn],
) -> Matrix:
    if len(frame) >= MIN_COLUMN_VIEW_ROWS:
        # Columns that already share one memory block are faster to read as one array.
        uses_all_columns = names and not converted_columns and list(names) == frame.columns.tolist()
        if uses_all_columns and np.may_share_memory(
            frame[names[0]].to_numpy(), frame.iloc[:1].to_numpy()
        ):
            return Matrix(frame.to_numpy().T)
        return Matrix(
            [
                converted_columns[name].values
                if name in converted_columns
                else frame[name].to_numpy()
                for name in names
            ]
        )
    index_by_name: dict[Hashable, int] = {
        name: index for index, name in enumerate(frame.columns.tolist())
    }
    numeric_indices = [index_by_name[name] for name in names if name not in converted_columns]
    uses_all_columns = numeric_indices == list(range(len(index_by_name)))
    numbers = (
        (frame if uses_all_columns else frame.take(numeric_indices, axis=1))
        .to_numpy(dtype=np.float64)
        .T
    )
    if not converted_columns:
        return Matrix(numbers)
    rows = iter(numbers)
    return Matrix(
        np.array(
            [
                converted_columns[name].values if name in converted_columns else next(rows)
                for name in names
            ],
            float,
        )
    )
