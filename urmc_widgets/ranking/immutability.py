"""Read-only views and copies that keep a result immutable."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from ..engine.array_types import make_read_only
from ..engine.normalize import Scale
from ..engine.optimized.matrix import Matrix
from ..engine.optimized.moments import Moments
from ..engine.preprocessing import Preprocessing
from ..tables.source import Source
from ..tables.table import Table


def freeze_arrays(record: Any) -> None:
    """Make every array in a dataclass read-only, including those in nested engine dataclasses."""
    for field in fields(record):
        value = getattr(record, field.name)
        for item in value if type(value) is tuple else (value,):
            if isinstance(item, np.ndarray):
                item.flags.writeable = False
            elif isinstance(item, Moments | Scale | Preprocessing) and item:
                freeze_arrays(item)


def make_read_only_table(table: Table) -> Table:
    """Return a table with read-only values and copies of its other mutable fields."""
    return replace(
        table,
        source=_copy_source(table.source),
        labels=table.labels.view(),
        matrix=make_read_only_matrix(table.matrix),
        levels=dict(table.levels),
        excluded_columns=dict(table.excluded_columns),
    )


def make_read_only_matrix(matrix: Matrix) -> Matrix:
    """Return the same values, read-only."""
    values = matrix.values
    return Matrix(
        make_read_only(values) if isinstance(values, np.ndarray) else [*map(make_read_only, values)]
    )


def _copy_source(source: Source) -> Source:
    frame = source.frame.copy(deep=False)
    original = source.original and _copy_source(source.original)
    return replace(source, frame=frame, cell_options=dict(source.cell_options), original=original)
