"""The correlation r between each pair of attributes, over the objects that have both."""

from collections.abc import Hashable, Sequence

import numpy as np

from .array_types import BoolArray, FloatArray, IntArray
from .optimized.moments import Moments

# r is rounded, because an r of -1e-17 would repel where 0 attracts, and its sign would depend on
# the order of the rows.
CORRELATION_DECIMALS = 12
# With only two objects, r is always 1 or -1.
MIN_SHARED_OBJECTS = 3


def has_correlation(shared_count: FloatArray, squares: FloatArray) -> BoolArray:
    """Return whether each pair's r is defined.

    That requires `MIN_SHARED_OBJECTS` shared objects, on which neither attribute is constant.
    """
    is_usable = (squares > 0) & (shared_count >= MIN_SHARED_OBJECTS)
    return np.asarray(is_usable & np.swapaxes(is_usable, -1, -2))


def correlate_sums(
    shared_count: FloatArray, squares: FloatArray, products: FloatArray
) -> FloatArray:
    """Return r, or 0 where it is undefined, from centred sums with the layout of `Moments`.

    Any leading axes are batch dimensions.
    """
    is_usable = (squares > 0) & (shared_count >= MIN_SHARED_OBJECTS)
    inverse_norm = 1 / np.sqrt(np.where(is_usable, squares, np.inf))
    r: FloatArray = inverse_norm * np.swapaxes(inverse_norm, -1, -2)
    r *= products
    np.clip(r, -1, 1, out=r).round(CORRELATION_DECIMALS, out=r)
    r += 0.0  # -0.0 becomes 0.0
    diagonal = np.arange(r.shape[-1])
    r[..., diagonal, diagonal] = 1
    return r


def compute_pearson(moments: Moments) -> FloatArray:
    """Return Pearson's r for every pair."""
    return correlate_sums(moments.shared_count, moments.sum_of_squares, moments.sum_of_products)


def order_by_name(names: Sequence[Hashable]) -> IntArray:
    """Return the indices that sort `names`, to break ties independently of the column order."""
    return np.array(sorted(range(len(names)), key=lambda index: str(names[index])))


def order_by_strength(correlations: FloatArray, names: Sequence[Hashable]) -> IntArray:
    """Return the attribute indices by descending sum of |r|, with ties sorted by name.

    Any leading axes are batch dimensions.
    """
    # Sums of integers are exact, so they do not depend on the column order.
    strength = np.rint(np.abs(correlations) * 10**CORRELATION_DECIMALS).sum(axis=-1)
    name_order = order_by_name(names)
    return np.asarray(name_order[np.argsort(-strength[..., name_order], axis=-1, kind="stable")])
