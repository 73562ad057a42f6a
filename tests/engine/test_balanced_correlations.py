"""The two facts under "Why it works" in docs/algorithm.md."""

from itertools import combinations, product

import numpy as np
import pytest

import urmc_widgets as urmc
from urmc_widgets.engine.magnetism import compute_weights


def build_correlation_matrix(upper_triangle, m):
    r = np.zeros((m, m))
    r[np.triu_indices(m, 1)] = upper_triangle
    return r + r.T + np.eye(m)


def are_weights_correlation_sums(r):
    return np.allclose(np.abs(compute_weights(r)), np.abs(r).sum(axis=1) - 1)


def compute_cosine_with_first_component(r):
    weights = compute_weights(r)
    return abs(weights @ np.linalg.eigh(r).eigenvectors[:, -1]) / np.linalg.norm(weights)


def test_weights_are_sums_of_correlations_if_and_only_if_signs_are_balanced():
    rng, balanced_count = np.random.default_rng(0), 0
    for signs in product([-1, 1], repeat=10):
        r = build_correlation_matrix(signs * rng.uniform(0.05, 0.95, 10), 5)
        is_balanced = all(r[i, j] * r[j, k] * r[i, k] > 0 for i, j, k in combinations(range(5), 3))
        assert are_weights_correlation_sums(r) == is_balanced
        if is_balanced:
            balanced_count += 1
            np.testing.assert_allclose(compute_weights(r), (r - np.eye(5)) @ np.sign(r[0]))
    assert balanced_count == 2**4


def test_zero_correlation_breaks_the_sum_only_if_it_involves_the_first_attribute():
    assert are_weights_correlation_sums(build_correlation_matrix([-0.5, -0.4, 0], 3))
    assert not are_weights_correlation_sums(build_correlation_matrix([-0.5, 0, 0.4], 3))


@pytest.mark.parametrize("name", ["eight_countries", "countries", "cars", "states"])
def test_weights_approximate_the_first_principal_component_on_the_example_tables(name):
    r = urmc.rank(urmc.datasets.load(name), others="keep").correlations.to_numpy()
    assert are_weights_correlation_sums(r)
    assert compute_cosine_with_first_component(r) > 0.999


def test_weights_differ_from_the_first_principal_component_without_a_dominant_factor():
    r = build_correlation_matrix([0.9, 0.01, 0.01, 0.01, 0.01, 0.5], 4)
    assert are_weights_correlation_sums(r)
    assert round(compute_cosine_with_first_component(r), 2) == 0.89
