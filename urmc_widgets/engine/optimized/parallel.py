"""Process the partitions of a large table on multiple threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from threading import Lock
from typing import Any

import numpy as np
lazy from threadpoolctl import ThreadpoolController

# The BLAS thread count is process-wide, so only one caller at a time may change it.
_BLAS_LOCK = Lock()


def map_parallel[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """Apply `function` to each item, with at most as many threads as BLAS is configured to use.

    BLAS alone would parallelize only the matrix products, and narrow ones inefficiently.
    """
    if len(items) == 1 or not _BLAS_LOCK.acquire(blocking=False):
        return list(map(function, items))
    with ExitStack() as stack:
        stack.callback(_BLAS_LOCK.release)
        core_count = max(
            (library["num_threads"] for library in _get_blas_controller().info()), default=1
        )
        if (thread_count := min(core_count, len(items))) == 1:
            return list(map(function, items))
        stack.enter_context(_get_blas_controller().limit(limits=core_count // thread_count))
        pool = ThreadPoolExecutor(thread_count)
        stack.callback(pool.shutdown, cancel_futures=True)
        return list(pool.map(partial(_call_with_errstate, np.geterr(), function), items))


def _call_with_errstate[Item, Result](
    settings: Any, function: Callable[[Item], Result], item: Item
) -> Result:
    """Call `function` with the caller's NumPy error `settings`, which threads do not inherit."""
    with np.errstate(**settings):
        return function(item)


@cache
def _get_blas_controller() -> Any:
    return ThreadpoolController().select(user_api="blas")
