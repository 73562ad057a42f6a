"""The table that every export format writes: label, rank, score and attributes, best first."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..ranking.ranking import Ranking
from ..tables.frame_conversion import deduplicate_headers

_CELLS_PER_SLICE = 200_000
_MAX_THREADS = 8


class ExportTable:
    """The rows to write. `table` has them in input order, and `map_slices` best first."""

    def __init__(self, ranking: Ranking, report_progress: Callable[[float], object]) -> None:
        self.ranking, self.report_progress = ranking, report_progress
        labels, cells, attributes = ranking.labels, ranking.data, ranking.used.names
        levels = [labels.get_level_values(level) for level in range(labels.nlevels)]
        columns = [*levels, ranking.ranks, ranking.scores, *(cells[name] for name in attributes)]
        # "rank" and "score" are listed first here, so that they are never the ones renamed.
        label_names = ["label" if name is None else name for name in labels.names]
        requested_names = pd.Index(["rank", "score", *attributes, *label_names], dtype=object)
        names = list(map(str, deduplicate_headers(requested_names)))
        names = names[-len(levels) :] + names[: -len(levels)]
        self.table = pa.table(list(map(_convert_column, columns)), names)

    def convert_large_labels_to_text(self, max_magnitude: int) -> None:
        """Convert each numeric label column to text if it has a value beyond `max_magnitude`.

        A format that would round such a value, or that has no infinity, would lose the label.
        """
        for index in range(self.ranking.labels.nlevels):
            column, name = self.table.column(index), self.table.column_names[index]
            if not (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
                continue
            extremes = pc.min_max(column).as_py().values()
            if any(abs(value or 0) > max_magnitude for value in extremes):
                texts = [
                    None if label is None else str(label).removesuffix(".0")
                    for label in column.to_pylist()
                ]
                self.table = self.table.set_column(index, name, pa.array(texts, pa.string()))

    def map_slices[Result](self, encode: Callable[[pa.Table], Result]) -> Iterator[Result]:
        """Yield the result of `encode` for each slice of rows, in order, and report progress."""
        order = self.ranking.best_first
        slice_size = max(1, _CELLS_PER_SLICE // self.table.num_columns)
        slices = np.split(order, range(slice_size, len(order), slice_size))
        thread_count = min(os.cpu_count() or 1, _MAX_THREADS)
        with ThreadPoolExecutor(thread_count) as pool:
            # `buffersize` bounds the memory, and the delay after Ctrl-C.
            results = pool.map(
                lambda indices: encode(self.table.take(indices)),
                slices,
                buffersize=2 * thread_count,
            )
            for done_count, result in enumerate(results, 1):
                yield result
                self.report_progress(done_count / len(slices))


def _convert_column(column: Any) -> pa.Array:
    """Convert a pandas Series or Index: numbers and booleans as they are, the rest as text."""
    # The index is dropped: Arrow probes for attributes, which pandas would look up in it.
    values = pd.Series(column.array, dtype=column.dtype, copy=False)
    if isinstance(values.dtype, pd.CategoricalDtype | pd.SparseDtype) or values.dtype == object:
        # `convert_dtypes` would round integers beyond 2**53 if a value is missing.
        values = pd.Series(pd.array(values.astype(object).to_numpy()))
    if values.dtype.kind not in "biuf" and not isinstance(values.dtype, pd.StringDtype):
        values = values.astype(object).map(str, na_action="ignore").astype("string")
    elif values.dtype in (np.float16, np.longdouble):
        values = values.astype(float)
    array = pa.array(values, from_pandas=True)
    # Taking from one chunk is many times faster than from several.
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
