"""Derive the table for changed options from a table that is already loaded."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..argument_validation import reject_unknown_options
from ..engine.array_types import BoolArray, IntArray
from ..engine.optimized.matrix import Matrix
from ..errors import InputError, Remedy, format_option, format_suggestion
from ..tables.notes import Note, NoteKind
from ..tables.options import READ_OPTIONS, TABLE_OPTIONS
from ..tables.rows.exclusion import ExcludedRows, RowReason
from ..tables.source import CELL_OPTIONS, ROW_OPTIONS, replace_cell_options, replace_row_options
from ..tables.table import Table, build_table
from ..text.phrase_formatting import format_count, format_label, format_list, pluralize
from .fitting import FitResult, FittedParameters
from .options import OPTION_NAMES, Options
from .preprocessing import apply_preprocessing

MAX_SUGGESTION_CANDIDATES = 20_000
_OCCURRENCE_PATTERN = re.compile(r"(.*) \(([1-9][0-9]{0,17})\)", re.DOTALL)


def apply_option_changes(
    table: Table, options: Options, changes: Mapping[str, Any]
) -> tuple[Table, Options]:
    """Return the table and the options after these changes. The file is not read again."""
    reject_unknown_options(changes, [*OPTION_NAMES, *READ_OPTIONS])
    cell_options = {name: changes[name] for name in (*CELL_OPTIONS, "text") if name in changes}
    row_options = {name: changes[name] for name in ROW_OPTIONS if name in changes}
    for name in changes.keys() - {*OPTION_NAMES, *cell_options, *row_options}:
        raise InputError(
            f"{format_option(name)} is for reading a file, so pass it to rank() with the path."
        )
    new_options = replace(
        options, **{name: changes[name] for name in OPTION_NAMES if name in changes}
    )
    if cell_options or row_options:
        source = replace_row_options(table.source, **row_options) if row_options else table.source
        return build_table(replace_cell_options(source, **cell_options), new_options), new_options
    # A new direction or transform can make an excluded column an attribute.
    newly_directed = {*map(str, new_options.directed)} - {*map(str, options.directed)}
    has_table_changes = any(
        getattr(new_options, name) != getattr(options, name) for name in TABLE_OPTIONS
    )
    if has_table_changes or newly_directed & {*map(str, table.excluded_columns)}:
        return build_table(table.source, new_options), new_options
    return table, new_options


def restore_fit_result(table: Table, fitted: FittedParameters) -> FitResult:
    """Rebuild the `FitResult` from the loaded `table` and `fitted`, without fitting again."""
    used_table = drop_excluded_rows(table, fitted.options).exclude_attributes(fitted.skipped)
    return FitResult(
        used_table,
        apply_preprocessing(used_table, fitted.preprocessing),
        fitted,
        fitted.is_table_complete(used_table),
    )


def drop_excluded_rows(table: Table, options: Options) -> Table:
    """Return the table without the rows in `exclude=`, and with a note on them.

    The values of the rows in `best=` are stored first, so that they still orient the ranking.
    """
    if options.best:
        is_best, unmatched = match_best_labels(table.labels, options.best)
        _reject_unmatched_labels(table, unmatched, "best")
        best_indices = np.flatnonzero(is_best)
        table = replace(table, best_values=Matrix(table.matrix.copy_objects(best_indices)))
    if not options.exclude:
        return table
    is_excluded = build_exclusion_mask(table, options)
    count = int(is_excluded.sum())
    note = Note(
        f"Left out, as asked: {format_list(options.exclude, format_label)}.",
        f"{format_count(count, 'row')} {pluralize(count, 'was', 'were')} left out.",
        kind=NoteKind.EXCLUDED_ROWS,
    )
    numbers = tuple(table.source.row_numbers[is_excluded].tolist())
    labels = tuple(map(format_label, table.labels[is_excluded]))
    excluded_rows = (*table.source.excluded_rows, ExcludedRows(RowReason.SKIPPED, numbers, labels))
    table = table.take(np.flatnonzero(~is_excluded))
    return replace(
        table,
        source=replace(table.source, excluded_rows=excluded_rows),
        selection_notes=(*table.selection_notes, note),
    )


def build_exclusion_mask(table: Table, options: Options) -> BoolArray:
    """Return the mask of the rows that `exclude=` matches."""
    is_excluded, unmatched = match_labels(table.labels, options.exclude)
    _reject_unmatched_labels(table, unmatched, "exclude")
    return is_excluded


def _reject_unmatched_labels(table: Table, unmatched: Sequence[Hashable], option_name: str) -> None:
    for label in unmatched[:1]:
        hint = format_suggestion(label, table.labels[:MAX_SUGGESTION_CANDIDATES])
        raise InputError(
            f"{format_option(option_name)} names {label!r}, which labels no row.{hint}"
        )


def match_best_labels(
    labels: "pd.Index[Any]", requested: Sequence[Hashable]
) -> tuple[BoolArray, list[Hashable]]:
    """Match as `match_labels` does, and also match "x (2)" to the second row that is labelled x."""
    mask, unmatched = match_labels(labels, requested)
    for label in list(unmatched):
        if parts := _OCCURRENCE_PATTERN.fullmatch(str(label)):
            indices = np.flatnonzero(match_labels(labels, [parts[1]])[0])
            if int(parts[2]) <= len(indices):
                mask[indices[int(parts[2]) - 1]] = True
                unmatched.remove(label)
    return mask, unmatched


def match_labels(
    labels: "pd.Index[Any]", requested: Sequence[Hashable]
) -> tuple[BoolArray, list[Hashable]]:
    """Match by label, first level or displayed text. Return the mask and the unmatched labels."""
    mask, unmatched = np.zeros(len(labels), dtype=bool), list(requested)
    for names in _iter_label_variants(labels) if unmatched else ():
        is_match = names.isin([*unmatched, *map(format_label, unmatched)])
        mask |= is_match
        matched = set(names[is_match])
        unmatched = [
            label
            for label in unmatched
            if label not in matched and format_label(label) not in matched
        ]
        if not unmatched:
            break
    return mask, unmatched


def iter_exclude_remedies(
    table: Table, options: Options, row_indices: IntArray
) -> Iterator[Remedy]:
    """Yield the remedy that excludes `row_indices`, unless other rows have the same labels."""
    labels = table.labels[row_indices].unique()
    if len(row_indices) and table.labels.isin(labels).sum() == len(row_indices):
        remedy_label = f"Leave out {format_list(labels.tolist(), format_label, max_items=3)}"
        yield Remedy(remedy_label, exclude=[*options.exclude, *labels.tolist()])


def _iter_label_variants(labels: "pd.Index[Any]") -> "Iterator[pd.Index[Any]]":
    variants = [labels.to_flat_index(), labels.get_level_values(0)][: labels.nlevels]
    yield from (variant.astype(object) for variant in variants)
    yield from (
        pd.Index([format_label(label) for label in variant], dtype=object) for variant in variants
    )
