"""Apply the row rules to a data frame."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray, IntArray
from ..columns.header_patterns import classify_header
from ..decisions import Decision
from .exclusion import RowReason
from .profile import MAX_COLUMNS, RowProfile
from .rules import decide_rows


def decide_frame_rows(
    frame: pd.DataFrame, names: Collection[Hashable], values: Sequence[Any] | FloatArray
) -> tuple[dict[int, Decision[RowReason]], RowProfile]:
    """Return the decisions by row index. `values` has an array for each measure in `names`."""
    index: Any = frame.index
    others = [frame[name] for name in frame.columns.tolist() if name not in names]
    levels = (
        map(pd.Categorical.from_codes, index.codes, index.levels, strict=True)
        if index.nlevels > 1
        else [index]
    )
    columns = [*levels, *(column.array for column in others)]
    texts = [cells for cells in columns if cells.dtype.kind in "OU"]

    def read_values(rows: IntArray | slice) -> FloatArray:
        if isinstance(values, np.ndarray):
            return np.asarray(values[-MAX_COLUMNS:, rows], float)
        return np.array([column[rows] for column in values[-MAX_COLUMNS:]], float)

    missing_keys = (column.isna().to_numpy() for column in others if classify_header(column.name))
    profile = RowProfile(len(frame), texts, read_values, missing_keys)
    return decide_rows(profile) if texts and len(values) else {}, profile
