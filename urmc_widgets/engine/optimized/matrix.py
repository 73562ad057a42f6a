"""A numeric table that is read in blocks of objects.

Throughout the engine, a block has one row per attribute and one column per object, which is the
memory layout of a data frame. Missing values are NaN.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..array_types import FloatArray, IntArray

# A block and its scratch array fit in the CPU cache, so main memory is read only once.
BLOCK_CELLS = 100_000
# NumPy broadcasts along shorter rows at a third of the speed.
MIN_BLOCK_OBJECTS = 4200
# Long sequential reads are faster, and a view that is read only once need not fit in the cache.
BLOCKS_PER_VIEW = 6
# Each thread's partition has at least `MIN_PARTITION_CELLS` cells, and at least as many objects as
# attributes.
MIN_PARTITION_CELLS, MAX_PARTITIONS = 1_000_000, 8


@dataclass(frozen=True, eq=False)
class Matrix:
    """The values of m attributes for n objects, referenced without copying and never modified.

    `values` is one (m, n) array or m arrays of length n, of any numeric type.
    """

    values: NDArray[Any] | Sequence[NDArray[Any]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), len(self.values[0])

    @property
    def block_size(self) -> int:
        m, n = self.shape
        return max(1, min(n, max(BLOCK_CELLS // m, MIN_BLOCK_OBJECTS)))

    def select_attributes(self, indices: Sequence[int] | IntArray) -> Matrix:
        """Return the matrix of the attributes at `indices`, without copying their values."""
        if np.array_equal(indices, np.arange(len(self.values))):
            return self
        return Matrix([self.values[index] for index in indices])

    def copy_objects(self, indices: slice | IntArray = slice(None)) -> FloatArray:
        """Return a new block with the objects at `indices`."""
        if isinstance(self.values, np.ndarray):
            return np.array(self.values[:, indices], dtype=np.float64, order="C")
        return np.array([column[indices] for column in self.values], dtype=np.float64)

    def partition_objects(self) -> list[tuple[slice, Matrix]]:
        """Return equal slices of objects with their values. The count depends only on the shape."""
        m, n = self.shape
        max_count = min(MAX_PARTITIONS, m * n // MIN_PARTITION_CELLS, n // m)
        if max_count < 2:
            return [(slice(n), self)]
        partition_count = 1 << max_count.bit_length() - 1
        slices = [
            slice(n * i // partition_count, n * (i + 1) // partition_count)
            for i in range(partition_count)
        ]
        if isinstance(self.values, np.ndarray):
            return [(object_slice, Matrix(self.values[:, object_slice])) for object_slice in slices]
        return [
            (object_slice, Matrix([column[object_slice] for column in self.values]))
            for object_slice in slices
        ]

    def iter_blocks(self) -> Iterator[tuple[slice, FloatArray, FloatArray]]:
        """Yield each slice of objects, its block, and a scratch array of the same shape.

        Write only to the scratch array, which may be the block itself. Neither array is valid after
        the next iteration.
        """
        values, (m, n), block_size = self.values, self.shape, self.block_size
        buffer = np.empty(m * block_size)
        for start in range(0, n, block_size):
            object_slice = slice(start, min(start + block_size, n))
            block = scratch = buffer[: m * (object_slice.stop - start)].reshape(m, -1)
            if not isinstance(values, np.ndarray):
                np.concatenate([column[object_slice] for column in values], out=block.reshape(-1))
            elif self._is_blockwise:
                block = values[:, object_slice]
            else:
                block[...] = values[:, object_slice]
            yield object_slice, block, scratch

    def iter_views(self) -> Iterator[tuple[slice, FloatArray]]:
        """Yield slices of objects and their blocks for one read. Zero-copy blocks are larger."""
        if not isinstance(self.values, np.ndarray) or not self._is_blockwise:
            yield from ((object_slice, block) for object_slice, block, _ in self.iter_blocks())
            return
        view_size = BLOCKS_PER_VIEW * self.block_size
        for start in range(0, self.shape[1], view_size):
            yield slice(start, start + view_size), self.values[:, start : start + view_size]

    @property
    def _is_blockwise(self) -> bool:
        """Whether a slice of `values` can be used as a block without copying."""
        if not isinstance(self.values, np.ndarray) or self.values.dtype != np.float64:
            return False
        return bool(self.values.strides[0] > self.values.strides[1] == 8)

    def compute_min_max(self) -> tuple[FloatArray, FloatArray]:
        """Return each attribute's minimum and maximum, or NaN if it has no values."""
        low, high = np.full((2, self.shape[0]), np.nan)
        for _, block, _ in self.iter_blocks():
            np.fmin(low, np.fmin.reduce(block, axis=1), out=low)
            np.fmax(high, np.fmax.reduce(block, axis=1), out=high)
        return low, high

    def count_present_values(self) -> IntArray:
        """Return each object's number of non-missing values."""
        m, n = self.shape
        counts = np.empty(n, dtype=np.intp)
        for object_slice, block, _ in self.iter_blocks():
            counts[object_slice] = m - np.isnan(block).sum(axis=0, dtype=np.uint16)
        return counts
