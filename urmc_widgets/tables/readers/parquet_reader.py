"""Read Parquet files, which store their column names and types."""

from pathlib import Path

import pandas as pd
lazy import pyarrow as arrow
lazy from pyarrow import parquet

from ...errors import InputError
from .raw_table import check_bytes, check_extent


def read_parquet(path: Path) -> pd.DataFrame:
    """Return a Parquet file's table, after checking its metadata against the size limits."""

    try:
        with path.open("rb") as stream, parquet.ParquetFile(stream) as file:
            metadata = file.metadata
            check_extent(metadata.num_rows, metadata.num_columns)
            row_groups = map(metadata.row_group, range(metadata.num_row_groups))
            check_bytes(sum(group.total_byte_size for group in row_groups), "Unpacked, it takes")
            frame: pd.DataFrame = file.read().to_pandas()
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"This Parquet file is damaged or incomplete ({error}).") from None
    return frame
