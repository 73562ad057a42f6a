"""Fit and apply the preprocessing that the options specify, and describe the transforms."""

from collections.abc import Hashable, Sequence

import numpy as np

from ..engine.optimized.matrix import Matrix
from ..engine.option_types import TransformOption
from ..engine.preprocessing import Preprocessing, fit_preprocessing
from ..errors import InputError, Remedy
from ..tables.frame_conversion import resolve_columns
from ..tables.parsing.column_conversion import format_row_label
from ..tables.table import Table
from ..text.number_formatting import format_exact
from .options import Options
from .validation import ValidatedTable, check_attribute_option

# Each template is formatted with the transform's argument, as in "ln(1925)".
TRANSFORM_FORMULAS: dict[TransformOption, str] = {
    "log": "ln({})",
    "log1p": "ln(1 + {})",
    "sqrt": "√{}",
}
TRANSFORM_DESCRIPTIONS: dict[TransformOption, str] = {
    "log": "its logarithm",
    "log1p": "the logarithm of 1 plus its size, with its sign",
    "sqrt": "the square root of its size, with its sign",
}


def fit_table_preprocessing(
    validated: ValidatedTable, options: Options
) -> tuple[Preprocessing, ...]:
    """Return each attribute's preprocessing, fitted on the same objects as the weights."""
    table, cap, rank = validated.table, options.outliers == "cap", options.normalize == "rank"
    transforms = resolve_transforms(table, options)
    if not transforms and not cap and not rank:
        return (Preprocessing(),) * len(table.names)
    for name, column in zip(table.names, table.matrix.values, strict=True):
        if transforms.get(name) == "log" and (column <= 0).any():
            raise _create_log_domain_error(table, name, merge_transforms(options, {name: "log1p"}))
    return tuple(
        # An ordinal level is never capped, however rare it is.
        fit_preprocessing(
            column.astype(float), transforms.get(name), cap and name not in table.levels, rank
        )
        for name, column in zip(table.names, validated.matrix.values, strict=True)
    )


def resolve_transforms(table: Table, options: Options) -> dict[Hashable, TransformOption]:
    """Return `options.transform`, keyed by the table's column names."""
    if not options.transform:
        return {}
    headers = table.source.frame.columns.tolist()
    transforms = {
        resolve_columns([key], headers, "transform")[0]: transform
        for key, transform in options.transform.items()
    }
    for name in transforms:
        check_attribute_option(table, name, "transform")
    return transforms


def merge_transforms(
    options: Options, additions: dict[Hashable, TransformOption]
) -> dict[Hashable, TransformOption]:
    """Return `options.transform` updated with `additions`."""
    replaced_names = set(map(str, additions))
    return {
        name: transform
        for name, transform in (options.transform or {}).items()
        if str(name) not in replaced_names
    } | additions


def choose_log_transform(minimum: float) -> TransformOption:
    """Return "log" if an attribute's `minimum` is positive, and otherwise "log1p"."""
    return "log" if minimum > 0 else "log1p"


def apply_preprocessing(table: Table, preprocessing: Sequence[Preprocessing]) -> Matrix:
    """Return the table's preprocessed values. Unchanged attributes are not copied."""
    if not any(preprocessing):
        return table.matrix
    columns = list(table.matrix.values)
    for index, step in enumerate(preprocessing):
        if step.transform == "log" and not step.caps and (columns[index] <= 0).any():
            raise _create_log_domain_error(table, table.names[index])
        if step:
            columns[index] = step.apply(columns[index])
    return Matrix(columns)


def _create_log_domain_error(
    table: Table,
    name: Hashable,
    suggested_transforms: dict[Hashable, TransformOption] | None = None,
) -> InputError:
    column = table.matrix.values[table.names.index(name)]
    row_index = int(np.argmax(column <= 0))
    value, row_label = float(column[row_index]), format_row_label(table.labels, row_index)
    return InputError(
        f"Column {name!r} has {format_exact(value)} in {row_label}, and "
        "only a value above 0 has a logarithm.",
        *(
            [Remedy("Take the logarithm of 1 more", transform=suggested_transforms)]
            if suggested_transforms
            else []
        ),
    )
