import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import urmc_widgets as urmc
from urmc_widgets.analysis.stability import batch_weights, bootstrap, leave_one_out, resampling
from urmc_widgets.text import progress


def to_float_array(series):
    return series.to_numpy(dtype=float, na_value=np.nan)


def rank_resolving_questions(data, ranking, **options):
    """Call `rank`. If it raises a question, use the `others` value closest to `ranking`."""
    try:
        return urmc.rank(data, **options)
    except urmc.InputError:
        candidates = [urmc.rank(data, **options, others=others) for others in ("keep", "follow")]
        return max(candidates, key=lambda candidate: (candidate.weights * ranking.weights).sum())


def compute_top_membership(ranks, top):
    """Return each object's membership of the top, by enumerating the ranks that its tie spans."""
    return [np.mean(np.arange(r, r + (ranks == r).sum()) <= top) if r > 0 else r for r in ranks]


def compute_ranks_with(ranking, weights):
    scores = (ranking.normalized * weights).sum(axis=1, skipna=False).round(8)
    return to_float_array(scores.rank(method="min", ascending=False))


def test_resamples_match_a_naive_bootstrap(edge_case_table, options):
    ranking = urmc.rank(edge_case_table, **options)
    result = urmc.stability(ranking, resamples=41, level=0.9, top=5, seed=3)

    # Caps and percentiles are computed once on the full table, not on each resample.
    population = pd.DataFrame(
        ranking.treated.copy_objects().T, edge_case_table.index, edge_case_table.columns
    )
    population = population.dropna() if options.get("missing") == "drop" else population
    resample_options = {**options, "transform": None, "outliers": "keep", "normalize": "max"}
    resample_indices = (
        np.random.default_rng(3).spawn(2)[0].integers(len(population), size=(41, len(population)))
    )
    weights = pd.DataFrame(
        [
            rank_resolving_questions(population.iloc[rows], ranking, **resample_options).weights
            for rows in resample_indices
        ]
    )
    ranks = np.array([compute_ranks_with(ranking, row) for _, row in weights.iterrows()])
    is_ranked = ranking.scores.notna().to_numpy()

    np.testing.assert_allclose(result.resamples, weights, atol=1e-10)
    assert result.reversals == (weights @ ranking.weights < 0).sum()
    np.testing.assert_allclose(result.weights[["low", "high"]].T, weights.quantile([0.05, 0.95]))
    changes = ((weights < 0) != (ranking.weights < 0)).mean()
    np.testing.assert_allclose(result.weights["changes_cluster"], changes)
    bounds = [to_float_array(result.ranks[f"resampled_{bound}"]) for bound in ("low", "high")]
    np.testing.assert_array_equal(bounds, np.sort(ranks, axis=0)[[2, -3]])
    for column, top in (("first", 1), ("in_top", 5)):
        fractions = np.mean([compute_top_membership(row, top) for row in ranks], axis=0)
        np.testing.assert_allclose(result.ranks[column], fractions)
    baseline_ranks = to_float_array(ranking.ranks)[is_ranked]
    agreement = np.array([stats.spearmanr(baseline_ranks, r[is_ranked])[0] for r in ranks])
    np.testing.assert_allclose(result.agreement, agreement)
    sorted_ranks = result.ranks[is_ranked].sort_values("rank")
    assert result.summary.loc["resamples"].tolist() == pytest.approx(
        [
            41,
            sorted_ranks["first"][sorted_ranks["rank"] == 1].sum(),
            sorted_ranks["in_top"].iloc[:5].mean(),
            (agreement >= 0.95).mean(),
            0,
        ]
    )


@pytest.mark.parametrize("directions", [{}, {"higher_is_better": "Income"}])
def test_leader_caused_by_one_outlier_is_reported_as_unstable(directions):
    countries = urmc.datasets.load("countries").astype({"Income": float})
    countries.loc["Niger", "Income"] *= 1000
    result = urmc.stability(urmc.rank(countries, outliers="keep", **directions))
    assert (result.reversals, result.ranks.loc["Niger", "first"]) == (553, 0.447)
    assert result.ranks.loc["Singapore", ["resampled_low", "resampled_high"]].tolist() == [1, 186]
    assert "The ranking comes out upside down in 55% of the resamples" in result.verdict
    assert "do not hold. The doubt comes from the resamples" in result.verdict
    assert "Niger stays first in 45% of the resamples" in result.verdict
    assert "Singapore is first in 38% of the resamples" in result.verdict


def test_first_and_top_fractions_sum_correctly_with_ties():
    ranks = urmc.stability(urmc.rank({"a": [1, 2, 4], "b": [1, 3, 2], "c": [3, 1, 5]}), top=2).ranks
    assert (ranks["first"].sum(), ranks["in_top"].sum()) == pytest.approx((1, 2))


def test_each_variant_matches_reranking_with_its_changes(edge_case_table, options):
    ranking = urmc.rank(edge_case_table, **options)
    result = urmc.stability(ranking, resamples=2, orders=1)
    baseline_ranks, rank_arrays = to_float_array(ranking.ranks), []
    is_ranked = ~np.isnan(baseline_ranks)
    for _, row in result.variants.iterrows():
        other_ranking = rank_resolving_questions(
            edge_case_table, ranking, **{**options, **row["changes"]}
        )
        rank_arrays.append(stats.rankdata(to_float_array(other_ranking.ranks)[is_ranked], "min"))
        shifts = np.abs(rank_arrays[-1] - baseline_ranks[is_ranked])
        assert row[["agreement", "mean_shift", "max_shift"]].tolist() == pytest.approx(
            [
                stats.spearmanr(rank_arrays[-1], baseline_ranks[is_ranked])[0],
                shifts.mean(),
                shifts.max(),
            ]
        )
    intervals = result.ranks[is_ranked]
    rank_arrays += [
        baseline_ranks[is_ranked],
        to_float_array(intervals["resampled_low"]),
        to_float_array(intervals["resampled_high"]),
    ]
    assert intervals["low"].tolist() == np.min(rank_arrays, axis=0).tolist()
    assert intervals["high"].tolist() == np.max(rank_arrays, axis=0).tolist()


def test_the_interval_covers_every_combination_of_the_options(edge_case_table):
    skewed = edge_case_table.assign(c=np.exp(edge_case_table["c"] / 3))
    ranking = urmc.rank(skewed, outliers="keep")
    intervals = urmc.stability(ranking, resamples=2, orders=1).ranks.dropna()
    choices = {
        "normalize": ["max", "minmax", "rank"],
        "transform": [None, {"c": "log"}],
        "outliers": ["keep", "cap"],
        "missing": ["estimate", "mean", "zero"],
        "correlation": ["pearson", "spearman"],
    }
    for values in product(*choices.values()):
        ranks = ranking.rerank(**dict(zip(choices, values, strict=True))).ranks.dropna()
        assert ranks.between(intervals["low"], intervals["high"]).all(), values


def test_an_option_that_changes_nothing_is_not_counted_as_a_trial():
    table = {"a": [1, 2, 3, 5, 8], "b": [2, 1, 4, 6, 5], "c": [3, 4, 2, 6, 7]}
    variants = urmc.stability(urmc.rank(table), resamples=2).variants
    assert variants.index.tolist() == ["Spearman", "min-max", "min-max, Spearman", "percentiles"]


def test_column_orders_match_a_naive_loop(edge_case_table, options):
    ranking = urmc.rank(edge_case_table, **options)
    orders = urmc.stability(ranking, resamples=2).orders
    assert orders["order"].nunique() == 24
    for order, agreement, outcome, first in orders.itertuples(index=False):
        other_ranking = rank_resolving_questions(edge_case_table[list(order)], ranking, **options)
        expected = stats.spearmanr(
            ranking.ranks.dropna().tolist(), other_ranking.ranks.dropna().tolist()
        )
        assert agreement == pytest.approx(expected[0])
        assert (outcome == "same") == other_ranking.ranks.equals(ranking.ranks)
        assert first == other_ranking.table.index[0]


@pytest.mark.parametrize("has_missing_values", [True, False])
def test_leave_outs_match_a_naive_loop(edge_case_table, options, has_missing_values):
    edge_case_table = edge_case_table if has_missing_values else edge_case_table.dropna()
    ranking = urmc.rank(edge_case_table, **options)
    leave_outs = urmc.stability(ranking, resamples=2).leave_outs
    for name in edge_case_table:
        reduced_ranking = rank_resolving_questions(
            edge_case_table, ranking, attributes=edge_case_table.columns.drop(name), **options
        )
        is_opposed = (reduced_ranking.weights * ranking.weights).sum() < 0
        is_flipped = is_opposed and not reduced_ranking.directions.any()
        ranks = compute_ranks_with(
            reduced_ranking, -reduced_ranking.weights if is_flipped else reduced_ranking.weights
        )
        paired_ranks = (
            pd.DataFrame({"before": to_float_array(ranking.ranks), "after": ranks})
            .dropna()
            .rank(method="min")
        )
        shifts = (paired_ranks["before"] - paired_ranks["after"]).abs()
        assert leave_outs.loc[
            name, ["agreement", "mean_shift", "max_shift"]
        ].tolist() == pytest.approx([stats.spearmanr(paired_ranks)[0], shifts.mean(), shifts.max()])
        assert leave_outs.loc[name, ["reversed", "objects"]].tolist() == [
            is_flipped,
            len(paired_ranks),
        ]


def test_leave_one_out_with_spearman_and_missing_values_does_not_refit(
    edge_case_table, monkeypatch
):
    ranking = urmc.rank(edge_case_table, correlation="spearman", outliers="keep")
    monkeypatch.delattr(leave_one_out, "fit_table")
    assert len(urmc.stability(ranking, resamples=2).leave_outs) == 4


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("resamples", [2, 25])
@pytest.mark.parametrize("missing_fraction", [0, 0.25])
@pytest.mark.parametrize(
    "distort",
    [
        lambda x: x * 0.1 + 0.7,
        lambda x: x + 1e12,
        lambda x: x * 1e200,
        lambda x: np.where(np.arange(8)[:, None] == 0, 1e200, x),
    ],
    ids=["tenths", "offset", "scale", "outlier"],
)
def test_resampled_correlations_match_the_engine_on_ill_conditioned_data(
    method, resamples, missing_fraction, distort
):
    rng = np.random.default_rng(1)
    values = distort(rng.integers(3, size=(8, 5)).astype(float))
    values[:, 1:][rng.random((8, 4)) < missing_fraction] = np.nan
    counts = resampling.draw_resample_counts(rng, resamples, 8)
    for r, resample_counts in zip(
        resampling.create_correlator(values.T, method)(counts), counts, strict=True
    ):
        resampled_ranking = urmc.rank(
            np.repeat(values, resample_counts.astype(int), axis=0),
            correlation=method,
            outliers="keep",
        )
        expected = resampled_ranking.correlations.reindex(
            index=range(5), columns=range(5), fill_value=0.0
        )
        np.testing.assert_allclose(np.triu(r, 1), np.triu(expected, 1), atol=2e-12)
        np.testing.assert_allclose(r, r.T, atol=2e-12)


def test_bootstrap_buffers_only_rank_tails_and_gives_exact_intervals(monkeypatch):
    monkeypatch.setattr(bootstrap, "_MAX_BUFFERED_RANKS", 200_000)
    monkeypatch.setattr(batch_weights, "_MAX_BATCH_RANKS", 50_000)
    rng = np.random.default_rng(0)
    ranking = urmc.rank(rng.normal(size=(5000, 1)) + 3 * rng.normal(size=(5000, 3)))
    weights = ranking.weights.to_numpy() + rng.normal(0, 0.02, size=(401, 3))
    tracemalloc.start()
    result = bootstrap.summarize_resampled_ranks(ranking, weights, 0.95, 10, lambda fraction: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    ranks = stats.rankdata(-ranking.scores_with(weights), axis=1)
    np.testing.assert_allclose(
        [result.low, result.high], np.quantile(ranks, [0.025, 0.975], axis=0)
    )
    assert peak < ranks.nbytes / 3


def test_half_the_column_orders_reverse_the_papers_ranking(paper_ranking):
    result = urmc.stability(paper_ranking)
    assert result.orders["outcome"].value_counts()[["same", "reversed"]].tolist() == [12, 12]
    assert "comes out upside down in 12 of the 24 column orders" in result.verdict
    assert result.summary.loc["orders"].tolist() == [24, 1, 1, 1, 12]
    assert "all the other trials, once those are turned back" in result.verdict
    assert "column orders (12 reversed)" in repr(result)


def test_verdict_describes_the_trials_and_each_part():
    example = urmc.datasets.about("countries")
    result = urmc.stability(urmc.rank(urmc.datasets.load("countries"), **example.directions))
    variant_counts = (result.variants["first"] == "Qatar").sum(), len(result.variants)
    assert result.verdict.startswith(
        "In these trials, first place and the top 10 do not hold, but the overall order does. The "
        "doubt comes from the method variants and leave-outs. The "
        f"trials were 1,000 resamples of the objects, {variant_counts[1]} variants of the method, "
        "all 6 orders of the columns and leaving out each of 3 attributes. Qatar stays first in "
        f"{variant_counts[0]} of the {variant_counts[1]} method variants, 2 of the 3 leave-outs "
        "and in all the other trials. 3 of the top 10 stay there over the whole interval of their "
        "ranks."
    )
    assert "much the same (a correlation of 0.95 or more) in every trial" in result.verdict


def test_verdict_reports_a_fully_stable_ranking():
    values = np.arange(30.0)[:, None] + np.random.default_rng(0).random((30, 3)) / 2
    result = urmc.stability(urmc.rank(values))
    assert result.verdict.startswith(
        "In these trials, first place, the top 10 and the overall order hold."
    )
    assert "29 stays first in every trial. The top 10 are the same objects" in result.verdict


def test_noise_depends_on_the_order_of_its_columns_and_reversals_are_counted():
    result = urmc.stability(urmc.rank(np.random.default_rng(2).normal(size=(40, 9))), orders=60)
    assert len(result.orders) == 60
    assert "the overall order do not hold" in result.verdict
    assert "a different ranking" in result.findings["orders"]
    assert result.reversals == (result.resamples @ result.weights["weight"] < 0).sum() > 0


def test_exception_from_the_progress_callback_propagates(paper_ranking):
    def raise_interrupt(fraction):
        if fraction > 0.1:
            raise KeyboardInterrupt

    for analysis in (urmc.stability, urmc.compare):
        with pytest.raises(KeyboardInterrupt):
            analysis(paper_ranking, progress=raise_interrupt)


def test_seed_determines_the_result(paper_ranking):
    first, repeated, different = (
        urmc.stability(paper_ranking, resamples=20, seed=seed) for seed in (1, 1, 2)
    )
    assert first.resamples.equals(repeated.resamples)
    assert not first.resamples.equals(different.resamples)


def test_two_attributes_give_no_leave_one_out_trials():
    result = urmc.stability(urmc.rank({"a": [1, 2, 3], "b": [1, 3, 4]}))
    assert result.leave_outs.empty
    assert "No attribute can be left out" in repr(result)


def test_verdict_reports_no_order_for_zero_weights():
    result = urmc.stability(urmc.rank({"a": [1, 1, 2, 2], "b": [1, 2, 1, 2]}))
    assert result.verdict.startswith("There is no order to hold")


def test_progress_increases_from_zero_to_one(paper_ranking):
    fractions = []
    urmc.stability(paper_ranking, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert len(set(fractions)) > 4


@pytest.mark.parametrize(
    ("delay_seconds", "is_enabled", "is_printed"),
    [(0, True, True), (0, False, False), (999, True, False)],
)
def test_progress_is_printed_only_if_enabled_and_after_the_delay(
    paper_ranking, monkeypatch, capsys, delay_seconds, is_enabled, is_printed
):
    monkeypatch.setattr(progress, "DELAY_SECONDS", delay_seconds)
    urmc.stability(paper_ranking, resamples=5, progress=is_enabled)
    captured = capsys.readouterr()
    assert (captured.out, "100%" in captured.err) == ("", is_printed)


@pytest.mark.parametrize(
    ("invalid_arguments", "message"),
    [
        ({"resamples": 0}, "resamples= must be a whole number"),
        ({"resamples": 10**6}, "Draw 100,000: resamples=100000"),
        ({"orders": 10**6}, "Try 100,000: orders=100000"),
        ({"level": 95}, "level= must be at least 0.5 and less than 1"),
        ({"seed": -1}, "seed="),
        ({"top": 2.5}, "top="),
        ({"progress": "yes"}, "progress="),
    ],
)
def test_invalid_argument_raises_a_specific_error(paper_ranking, invalid_arguments, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.stability(paper_ranking, **invalid_arguments)


def test_non_ranking_input_and_too_many_attributes_are_rejected():
    wide_table = np.random.default_rng(0).random((5, 301))
    with pytest.raises(urmc.InputError, match=r"such as rank\(data\)"):
        urmc.stability(wide_table)
    with pytest.raises(urmc.InputError, match="up to 300 attributes"):
        urmc.stability(urmc.rank(wide_table))


def test_verdict_counts_every_flipped_column_order():
    noise = np.random.default_rng(0).normal(10, size=(30, 4))
    result = urmc.stability(urmc.rank(noise), resamples=20)
    flipped_count = result.summary["turned_back"]["orders"]
    assert flipped_count > (result.orders["outcome"] == "reversed").sum()
    assert f"{flipped_count} of the 24 column orders, so say" in result.verdict


def test_the_leader_can_have_a_missing_label():
    ranking = urmc.rank(pd.DataFrame({"a": [1, 2, 4, 7], "b": [2, 5, 6, 9]}, [1, 2, 3, None]))
    assert urmc.stability(ranking).tables()["orders"].rows["first"].isna().tolist() == [True]
