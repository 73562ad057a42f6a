"""Properties of every table. Small integers make ties and zeros common."""

import numpy as np
import pandas as pd
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import urmc_widgets as urmc

fast_settings = settings(max_examples=80, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32 - 1)
options = st.fixed_dictionaries(
    {
        "missing": st.sampled_from(["estimate", "mean", "zero", "drop"]),
        "order": st.sampled_from(["given", "strongest"]),
        "correlation": st.sampled_from(["pearson", "spearman"]),
        "normalize": st.sampled_from(["max", "minmax", "rank"]),
        "outliers": st.sampled_from([None, "cap"]),
    }
)


@st.composite
def generate_tables(draw):
    rng = np.random.default_rng(draw(seeds))
    shape = draw(st.integers(4, 14)), draw(st.integers(2, 6))
    values = rng.integers(draw(st.sampled_from([-2, 0])), draw(st.sampled_from([2, 4, 99])), shape)
    is_missing = rng.random(shape) < draw(st.sampled_from([0, 0.15]))
    table = pd.DataFrame(np.where(is_missing, np.nan, values), columns=list("uvwxyz")[: shape[1]])
    assume((table.dropna().nunique() > 1).all() and len(table.dropna()) >= 3)
    return table


def assert_rankings_equal(first, second):
    np.testing.assert_allclose(first.weights, second.weights[first.weights.index], atol=1e-10)
    pd.testing.assert_series_equal(first.scores, second.scores.sort_index(), atol=1e-8)
    pd.testing.assert_series_equal(first.ranks, second.ranks.sort_index())


@fast_settings
@given(generate_tables(), options, seeds)
def test_ranking_is_invariant_to_row_order(table, options, seed):
    shuffled = table.sample(frac=1, random_state=seed)
    assert_rankings_equal(urmc.rank(table, **options), urmc.rank(shuffled, **options))


@fast_settings
@given(generate_tables(), options, seeds, st.sampled_from([1, 250]))
def test_ranking_is_invariant_to_positive_column_scaling(table, options, seed, exponent):
    factors = 10 ** np.random.default_rng(seed).uniform(-exponent, exponent, table.shape[1])
    assert_rankings_equal(urmc.rank(table, **options), urmc.rank(table * factors, **options))


@fast_settings
@given(generate_tables(), options, seeds)
def test_strongest_order_is_invariant_to_column_order(table, options, seed):
    options |= {"order": "strongest"}
    shuffled = table.sample(frac=1, axis=1, random_state=seed)
    assert_rankings_equal(urmc.rank(table, **options), urmc.rank(shuffled, **options))


@fast_settings
@given(generate_tables(), options, st.floats(0, 1e6))
def test_score_is_monotonic_in_each_attribute(table, options, increment):
    model, rows = urmc.fit(table, **options), table.dropna()
    baseline_scores = model.score(rows)
    for name, weight in model.weights.items():
        improved_rows = rows.assign(**{name: rows[name] + np.copysign(increment, weight)})
        assert (model.score(improved_rows, outside="keep") >= baseline_scores).all()


@fast_settings
@given(generate_tables(), options, seeds, st.sampled_from(["keep", "follow", "higher"]))
def test_no_weight_opposes_a_stated_direction(table, options, seed, others):
    options |= {"others": others}
    directions = np.random.default_rng(seed).integers(-1, 2, table.shape[1])
    higher, lower = table.columns[directions > 0], table.columns[directions < 0]
    ranking = urmc.rank(table, higher_is_better=higher, lower_is_better=lower, **options)
    assert ranking.directions.tolist() == directions.tolist()
    assert (ranking.weights * directions >= 0).all()
    assert ranking.weights.abs().equals(urmc.rank(table, **options).weights.abs())
