from functools import reduce

import numpy as np
import pandas as pd
import pytest

from tests.engine.oracle import compute_exact_correlations, generate_random_table
from urmc_widgets.engine.correlation import compute_pearson
from urmc_widgets.engine.optimized import matrix
from urmc_widgets.engine.optimized.matrix import Matrix
from urmc_widgets.engine.optimized.moments import Moments, compute_moments
from urmc_widgets.engine.optimized.spearman import compute_spearman

OBJECT_COUNT = 200


def add_unshared_outlier(block, outlier):
    block[:, 7] = [outlier, np.nan, np.nan, np.nan]
    return block


def split_into_distant_groups(block):
    block[0, :150] += 1e13
    block[1, :150] = np.nan
    return block


def make_shared_values_constant(block):
    block[0, 100:], block[1, 100:] = 0.1, 0.7
    block[1:3, :100] = np.nan
    return block


def offset_median_sample(block):
    block[:, :: OBJECT_COUNT // 32] += 1e9
    return block


ILL_CONDITIONED_CASES = {
    "unmodified": lambda block: block,
    "offset": lambda block: block + np.array([[1e12], [-1e12], [0], [1e15]]),
    "huge": lambda block: block * 1e200,
    "tiny": lambda block: block * 1e-200,
    "subnormal": lambda block: block * 1e-315,
    "mixed scales": lambda block: block * np.array([[1e290], [1e-290], [1], [-1e55]]),
    "outlier": lambda block: add_unshared_outlier(block, 1e14),
    "extreme outlier": lambda block: add_unshared_outlier(block, 1e250),
    "tiny with outlier": lambda block: add_unshared_outlier(block * 1e-200, 1),
    "two groups": split_into_distant_groups,
    "constant where shared": make_shared_values_constant,
    "periodic": offset_median_sample,
    "mostly zero": lambda block: np.where(block < 22, 0, block),
}


@pytest.fixture(autouse=True)
def small_block_size(monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_CELLS", 1)
    monkeypatch.setattr(matrix, "MIN_BLOCK_OBJECTS", 17)


@pytest.mark.parametrize("missing_fraction", [0, 0.02, 0.4, 0.9])
@pytest.mark.parametrize("kind", ILL_CONDITIONED_CASES)
def test_single_pass_and_merged_correlations_are_exact_on_ill_conditioned_data(
    kind, missing_fraction
):
    block = ILL_CONDITIONED_CASES[kind](
        generate_random_table(3, OBJECT_COUNT, 4, missing_fraction).to_numpy().T.copy()
    )
    expected = compute_exact_correlations(block)
    partition_moments = [
        compute_moments(Matrix(partition))
        for partition in np.split(block, [0, 1, 7, 8, 8, 60, 160], axis=1)
    ]
    merged = (
        reduce(Moments.merge, partition_moments),
        reduce(Moments.merge, reversed(partition_moments)),
    )
    for moments in (compute_moments(Matrix(block)), compute_moments(Matrix(list(block))), *merged):
        r = compute_pearson(moments)
        np.testing.assert_allclose(r, expected, atol=6e-13, rtol=0)
        assert (r == r.T).all()
        assert moments.object_count == OBJECT_COUNT
        assert (moments.low == np.nanmin(block, axis=1)).all()
        assert (moments.high == np.nanmax(block, axis=1)).all()
        np.testing.assert_allclose(moments.means, np.nanmean(block, axis=1), 1e-12, 1e-322)


def test_rounding_error_in_a_zero_correlation_gives_positive_zero():
    block = np.array([[0.1, 0.2, 0.3, 0.1, 0.2, 0.3], [0.7, 0.1, 0.7, 0.3, 0.9, 0.3]])
    for ordered_block in (block, block[:, ::-1]):
        assert repr(float(compute_pearson(compute_moments(Matrix(ordered_block)))[0, 1])) == "0.0"


@pytest.mark.parametrize("missing_fraction", [0, 0.3, 0.85])
def test_spearman_ranks_each_pairs_shared_objects_as_pandas_does(missing_fraction):
    table = generate_random_table(4, 80, 7, missing_fraction).round()
    table["complete"] = np.arange(80) % 9
    expected = table.corr("spearman", min_periods=3).fillna(0)
    actual = compute_spearman(Matrix([table[name].to_numpy() for name in table]))
    np.testing.assert_allclose(actual, expected, atol=1e-12)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "uint64", "float16", "float32"])
def test_narrow_dtypes_are_accumulated_in_double_precision(dtype):
    block = (np.random.default_rng(5).integers(0, 3, (3, 90)) * 60).astype(dtype)
    float_block = block.astype(float)
    np.testing.assert_allclose(
        compute_pearson(compute_moments(Matrix(list(block)))), np.corrcoef(float_block), atol=1e-12
    )
    expected = pd.DataFrame(float_block.T).corr("spearman")
    np.testing.assert_allclose(compute_spearman(Matrix(block)), expected, atol=1e-12)
