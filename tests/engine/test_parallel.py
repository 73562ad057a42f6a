"""A large table is partitioned across threads, with the same result as on one thread."""

import threading

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import urmc_widgets as urmc
from urmc_widgets.engine.optimized import matrix
from urmc_widgets.engine.optimized.parallel import map_parallel


def get_blas_thread_counts():
    return {
        library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
    }


@pytest.mark.parametrize("missing_fraction", [0, 0.1])
def test_partitioned_scores_are_independent_of_the_thread_count(monkeypatch, missing_fraction):
    rng = np.random.default_rng(0)
    values = 50 + rng.normal(size=(1003, 1)) + rng.normal(size=(1003, 5))
    values[:400][rng.random((400, 5)) < missing_fraction] = np.nan
    table = pd.DataFrame(values)
    unpartitioned = urmc.rank(table)
    monkeypatch.setattr(matrix, "MIN_PARTITION_CELLS", 500)
    assert len(unpartitioned.treated.partition_objects()) == 8
    with threadpool_limits(1):
        single_threaded = urmc.rank(table)
    with threadpool_limits(2):
        multi_threaded = urmc.rank(table)
    pd.testing.assert_series_equal(multi_threaded.scores, single_threaded.scores, check_exact=True)
    pd.testing.assert_series_equal(multi_threaded.scores, unpartitioned.scores, rtol=1e-11)


@pytest.mark.skipif(not get_blas_thread_counts(), reason="BLAS has no thread count setting")
def test_map_parallel_restores_blas_threads_and_propagates_errstate():
    def compute_reciprocal(value):
        assert threading.current_thread() is not threading.main_thread()
        return np.float64(1) / value

    with threadpool_limits(2), np.errstate(divide="raise"):
        assert map_parallel(compute_reciprocal, [1, 2, 4]) == [1, 0.5, 0.25]
        with pytest.raises(FloatingPointError):
            map_parallel(compute_reciprocal, [1, 0])
        assert get_blas_thread_counts() == {2}
