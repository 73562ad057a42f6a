"""Limits on a table's size, checked before any expensive computation."""

from ..errors import InputError, Remedy, format_option

# Time and memory grow with the square of the number of attributes.
MAX_ATTRIBUTES = 5_000
MAX_ROWS = 100_000_000
MAX_CELLS = 1_000_000_000
# Operations on fewer cells take about a second at most, so they show no progress.
PROGRESS_THRESHOLD_CELLS = 1_500_000
# The cost is pairs times rows, with a fixed overhead per pair that is expressed in rows.
MAX_PAIRWISE_RANK_COST, PAIR_OVERHEAD_ROWS = 10_000_000_000, 5_000


def check_size(row_count: int, column_count: int) -> None:
    """Raise InputError if a table of this shape exceeds `MAX_ROWS` or `MAX_CELLS`."""
    if row_count > MAX_ROWS or row_count * column_count > MAX_CELLS:
        raise InputError(
            f"The table has {row_count:,} rows and {column_count:,} columns. The limit in memory is"
            f" {MAX_ROWS:,} rows and {MAX_CELLS:,} cells: give fit() a Dask DataFrame instead."
        )


def check_pairwise_ranking(row_count: int, pair_count: int) -> None:
    """Raise InputError if reranking `pair_count` pairs for Spearman's correlation is too slow."""
    if pair_count * (row_count + PAIR_OVERHEAD_ROWS) > MAX_PAIRWISE_RANK_COST:
        raise InputError(
            f"With missing values, {format_option('correlation', 'spearman')} reranks each pair's"
            f" shared rows, and {pair_count:,} pairs of {row_count:,} rows are too many."
            " Use fewer attributes or another correlation.",
            Remedy("Use Pearson's correlation", correlation="pearson"),
        )


def check_width(column_count: int) -> None:
    """Raise InputError if `column_count` exceeds `MAX_ATTRIBUTES`."""
    if column_count > MAX_ATTRIBUTES:
        raise InputError(
            f"The table has {column_count:,} columns, and the limit is {MAX_ATTRIBUTES:,}. "
            f"Choose some with {format_option('attributes')}, or transpose the table if its objects"
            " are its columns."
        )
