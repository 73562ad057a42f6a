import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pymcdm import methods as mcdm
from pymcdm import normalizations, weights
from scipy import optimize, sparse, stats
from skfeature.function.similarity_based import SPEC
from skfeature.function.sparse_learning_based import MCFS
from skfeature.utility.construct_W import construct_W
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from urmc_widgets.analysis.comparison.methods import (
    critic,
    entropy,
    equal,
    mcfs,
    pagerank,
    pca,
    rpc,
    spec,
    topsis,
    two_phase,
    ulara,
)
from urmc_widgets.analysis.comparison.methods.registry import METHODS
from urmc_widgets.analysis.comparison.methods.scaling import scale_to_unit_interval

SIGNS = np.array([1, -1, 1, -1, 1])
# pymcdm warns about any table in which one object dominates all the others.
pytestmark = pytest.mark.filterwarnings("ignore:Alternatives with indices")


@pytest.fixture(params=range(3))
def values(request):
    rng = np.random.default_rng(request.param)
    return np.exp(0.5 * (rng.normal(size=(60, 1)) * SIGNS + rng.normal(size=(60, 5))))


@pytest.fixture
def scaled(values):
    return scale_to_unit_interval(values, SIGNS)


def test_equal_matches_pymcdm_weighted_sum(values, scaled):
    expected = mcdm.WSM(normalizations.minmax_normalization)(values, np.full(5, 0.2), SIGNS)
    np.testing.assert_allclose(equal.compute_scores(scaled), expected)


def test_topsis_matches_pymcdm(values, scaled):
    np.testing.assert_allclose(
        topsis.compute_scores(scaled), mcdm.TOPSIS()(values, np.full(5, 0.2), SIGNS)
    )


def test_critic_weights_match_pymcdm(values, scaled):
    np.testing.assert_allclose(
        critic.compute_scores(scaled), scaled @ weights.critic_weights(values * SIGNS)
    )


def test_entropy_weights_match_pymcdm(values):
    np.testing.assert_allclose(entropy.compute_weights(values), weights.entropy_weights(values))


def test_a_zero_adds_nothing_to_the_entropy(scaled):
    divergence = 1 - stats.entropy(scaled, base=len(scaled))
    np.testing.assert_allclose(
        entropy.compute_scores(scaled), scaled @ divergence / divergence.sum()
    )


def test_pca_matches_scikit_learn_with_higher_scores_better(values, scaled):
    expected = PCA(1).fit_transform(StandardScaler().fit_transform(values))[:, 0]
    expected *= np.sign(np.corrcoef(expected, values[:, 0])[0, 1])
    np.testing.assert_allclose(pca.compute_scores(scaled), expected)


def test_rpc_projects_onto_the_nearest_point(scaled):
    control_points = rpc.fit_curve(scaled)
    curve_points = rpc.evaluate_curve(control_points, np.linspace(0, 1, 5001))
    min_distances = np.square(scaled[:, None] - curve_points).sum(axis=2).min(axis=1)
    distances = np.square(
        scaled - rpc.evaluate_curve(control_points, rpc.project_onto_curve(scaled, control_points))
    ).sum(axis=1)
    assert (distances <= min_distances + 1e-9).all()


def test_rpc_control_points_match_scipy_bounded_least_squares(scaled):
    scaled = scaled ** np.array([0.1, 0.5, 1, 2, 6])
    s = stats.rankdata(scaled.mean(axis=1)) / len(scaled)
    inner = np.column_stack([3 * s * (1 - s) ** 2, 3 * s**2 * (1 - s)])
    expected = [optimize.lsq_linear(inner, x - s**3, (0, 1), method="bvls").x for x in scaled.T]
    np.testing.assert_allclose(rpc.fit_control_points(scaled, s)[1:3].T, expected, atol=1e-9)


@pytest.mark.parametrize("n", [50, rpc.MAX_FIT_ROWS + 500])
def test_rpc_recovers_a_curve_that_the_objects_lie_on(n):
    control_points = np.array([[0, 0, 0], [0.05, 0.8, 0.3], [0.2, 0.95, 0.7], [1, 1, 1]])
    parameters = np.random.default_rng(0).permutation(np.linspace(0, 1, n))
    scores = rpc.compute_scores(rpc.evaluate_curve(control_points, parameters))
    assert (np.argsort(scores) == np.argsort(parameters)).all()
    np.testing.assert_allclose(scores, parameters, atol=0.03)


def test_rpc_never_scores_an_object_below_one_that_it_dominates(scaled):
    scores = rpc.compute_scores(scaled)
    dominates = (scaled[:, None] >= scaled).all(axis=2)
    assert (scores[:, None] >= scores)[dominates].all()
    assert (scores.min(), scores.max()) == (0, 1)


def test_pagerank_matches_networkx(scaled):
    tied = np.vstack([scaled.round(1), np.ones(5)])
    links = (tied[:, None] < tied).sum(axis=2)
    expected = nx.pagerank(
        nx.from_numpy_array(links, create_using=nx.DiGraph), tol=1e-13, max_iter=500
    )
    np.testing.assert_allclose(
        pagerank.compute_scores(tied) / len(tied), list(expected.values()), rtol=1e-8
    )


def test_spec_matches_skfeature(scaled):
    expected = SPEC.spec(scaled, mode="raw", style=0, W=spec.compute_similarity(scaled))
    np.testing.assert_allclose(spec.compute_roughness(scaled), expected)
    np.testing.assert_allclose(
        spec.compute_scores(scaled), scaled[:, np.argsort(expected)[:3]].mean(axis=1)
    )


def test_mcfs_matches_skfeature(scaled):
    graph = construct_W(scaled, metric="euclidean").toarray() - np.eye(len(scaled))
    np.testing.assert_array_equal(mcfs.build_neighbour_graph(scaled), graph)
    expected = MCFS.mcfs(scaled, n_selected_features=3, mode="raw", W=sparse.csc_matrix(graph))
    relevance = np.abs(expected).max(axis=1)
    np.testing.assert_allclose(mcfs.compute_relevance(scaled, 3), relevance, atol=1e-9)
    np.testing.assert_allclose(
        mcfs.compute_scores(scaled), scaled[:, np.argsort(-relevance)[:3]].mean(axis=1)
    )


def test_ulara_matches_a_multiplicative_update_per_object(scaled):
    ranks = stats.rankdata(scaled, axis=0)
    rate, expected_weights = 1 / ranks.var(axis=1).sum(), np.full(5, 0.2)
    for row in ranks:
        expected_weights *= np.exp(-rate * (row - row.mean()) ** 2)
        expected_weights /= expected_weights.sum()
    np.testing.assert_allclose(ulara.compute_scores(scaled), ranks @ expected_weights)


def test_two_phase_correlations_match_scipy_spearman(scaled):
    ranks = stats.rankdata(scaled, axis=0)
    expected = [stats.spearmanr(column, ranks.sum(axis=1) - column)[0] for column in ranks.T]
    np.testing.assert_allclose(two_phase.compute_item_rest_correlations(scaled), expected)


def test_total_effects_match_the_closed_form_for_a_straight_line():
    # A line's parameter is a weighted sum, so each effect is proportional to the squared weight.
    slope = np.array([0.2, 0.4, 0.6])
    control_points = 0.5 + np.outer(np.linspace(-2, 2, 4), slope)
    np.testing.assert_allclose(
        two_phase.compute_total_effects(control_points), slope**2 / (slope @ slope), atol=0.02
    )


def test_two_phase_ulara_and_spec_identify_the_noise_attribute(scaled):
    noisy = np.column_stack([np.random.default_rng(9).permutation(scaled[:, 0]), scaled])
    assert 0 not in two_phase.select_attributes(noisy)
    assert ulara.compute_weights(stats.rankdata(noisy, axis=0)).argmin() == 0
    assert spec.compute_roughness(noisy).argmax() == 0


@pytest.mark.parametrize("method", METHODS)
def test_scores_are_invariant_to_row_order(method, scaled):
    permutation = np.random.default_rng(0).permutation(len(scaled))
    scores = [
        METHODS[method].compute_scores(pd.DataFrame(matrix))
        for matrix in (scaled, scaled[permutation])
    ]
    np.testing.assert_allclose(scores[0][permutation], scores[1], atol=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("m", [1, 3])
def test_identical_attributes_give_their_common_order(method, m):
    values = np.outer([-1.7e308, 1.7e308, 0, 1e308], np.ones(m))
    scores = METHODS[method].compute_scores(
        pd.DataFrame(scale_to_unit_interval(values, np.ones(m)))
    )
    assert np.argsort(scores).tolist() == [0, 2, 3, 1]
