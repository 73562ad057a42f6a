import sys

import numpy as np
import pandas as pd
import pytest
import vl_convert
from scipy import stats

import urmc_widgets as urmc
from tests.note_helpers import extract_values
from urmc_widgets.analysis.agreement import (
    compute_kendall_tau,
    compute_top_overlap,
    correlate_ranks,
)


@pytest.mark.parametrize("n", [3, 8, 33, 500])
@pytest.mark.parametrize("levels", [4, 10**9])
def test_kendall_and_spearman_match_scipy_with_and_without_ties(n, levels):
    samples = np.random.default_rng(n).integers(levels, size=(2, n))
    a, b = stats.rankdata(samples, "min", axis=1).astype(float)
    assert compute_kendall_tau(a, b) == pytest.approx(stats.kendalltau(a, b)[0])
    assert correlate_ranks(a, b[None])[0] == pytest.approx(stats.spearmanr(a, b)[0])


def test_top_overlap_splits_a_tie_at_the_cutoff():
    tied = np.array([1.0, 2, 2, 4])
    assert compute_top_overlap(tied, np.array([np.arange(1.0, 5), tied]), 2).tolist() == [0.75, 1]


def test_agreement_is_measured_on_the_objects_that_both_rank(edge_case_table, options):
    ranking = urmc.rank(edge_case_table, **options)
    comparison = urmc.compare(ranking)
    assert comparison.ranks["urmc"].equals(ranking.ranks)
    for method, row in comparison.agreement.iterrows():
        a, b = comparison.scores[["urmc", method]].dropna().round(9).to_numpy().T
        expected = [stats.pearsonr(a, b)[0], stats.spearmanr(a, b)[0], stats.kendalltau(a, b)[0]]
        assert row.tolist()[:4] == pytest.approx([len(a), *expected])


def test_only_rpc_excludes_and_reports_incomplete_rows(edge_case_table):
    comparison = urmc.compare(urmc.rank(edge_case_table, outliers="keep"))
    incomplete_labels = ["object 1", "object 5", "object 9", "object 14"]
    assert comparison.left_out.tolist() == incomplete_labels
    assert extract_values(comparison.notes[0], edge_case_table.index)[-4:] == incomplete_labels
    assert comparison.ranks.loc[incomplete_labels].isna().sum().to_dict() == {
        **dict.fromkeys(comparison.ranks, 0),
        "rpc": 4,
    }
    assert comparison.ranks.loc["object 3"].isna().all()
    assert comparison.ranks.loc["object 6"].equals(comparison.ranks.loc["object 7"])


def test_every_method_follows_the_rankings_directions():
    states = urmc.datasets.load("states")
    unstated_ranks = urmc.compare(urmc.rank(states, others="keep")).ranks
    stated = urmc.compare(urmc.rank(states, **urmc.datasets.about("states").directions)).ranks
    assert (unstated_ranks.loc["District of Columbia"] == 1).all()
    assert (stated.loc["District of Columbia"] > 40).all()


def test_result_reports_inherited_signs(paper_ranking):
    unstated = urmc.compare(paper_ranking)
    assert unstated.inherited.tolist() == ["GDP", "LEB", "IMR", "Tub"]
    for text in (unstated.sentence, repr(unstated), urmc.to_markdown(unstated)):
        assert "inherit URMC's signs, so agreement is no evidence" in text.replace("\\", "")
    partly_stated = urmc.compare(paper_ranking.rerank(higher_is_better=["GDP", "Tub"]))
    assert "inherit URMC's signs for LEB and IMR," in partly_stated.sentence
    stated = urmc.compare(paper_ranking.rerank(lower_is_better=["IMR", "Tub"], others="higher"))
    assert (stated.inherited.empty, "inherit" in stated.sentence) == (True, False)


def test_chart_has_actual_ranks_when_rpc_excludes_objects():
    ranking = urmc.rank(urmc.datasets.load("countries"))
    comparison = urmc.compare(ranking, methods="rpc")
    points = comparison.chart("rpc").data.set_index("label")
    assert points["urmc"].tolist() == ranking.ranks.tolist()
    assert points["y_rpc"].tolist() == comparison.ranks["rpc"].tolist()
    # Andorra is 6th and RPC excludes it, so the expected RPC rank of later objects is 1 lower.
    assert points.loc[["Kuwait", "Brunei"], ["urmc", "level_rpc"]].to_numpy().tolist() == [
        [5, 5],
        [7, 6],
    ]


def test_other_methods_use_preprocessed_values():
    countries = urmc.datasets.load("countries").dropna()
    logged = urmc.compare(urmc.rank(countries, transform={"Income": "log"}))
    pretransformed = urmc.compare(urmc.rank(countries.assign(Income=np.log(countries["Income"]))))
    assert logged.ranks.equals(pretransformed.ranks)


def test_custom_functions_are_accepted_as_methods(paper_ranking):
    def score_by_gdp(scaled):
        scaled["LEB"] = 0
        return scaled["GDP"].sort_values()

    methods = [
        score_by_gdp,
        lambda scaled: scaled.to_numpy().mean(axis=1),
        lambda scaled: -scaled["GDP"],
        "equal",
    ]
    comparison = urmc.compare(paper_ranking, methods=methods)
    ranks = comparison.ranks
    assert ranks.columns.tolist() == ["urmc", "score_by_gdp", "lambda", "lambda_2", "equal"]
    assert (
        ranks["score_by_gdp"].tolist() == paper_ranking.values["GDP"].rank(ascending=False).tolist()
    )
    assert ranks["lambda"].tolist() == ranks["equal"].tolist()
    assert "furthest from lambda_2" in comparison.sentence
    named_comparison = urmc.compare(paper_ranking, methods={"urmc": score_by_gdp, "Plain": "equal"})
    assert named_comparison.ranks.columns.tolist() == ["urmc", "urmc_2", "Plain"]


@pytest.mark.parametrize(
    "return_value", [None, 3, [1, 2], ["a"] * 8, np.ones((8, 2)), [np.inf] * 8, pd.Series(range(8))]
)
def test_invalid_custom_scores_raise_an_error_naming_the_method(paper_ranking, return_value):
    with pytest.raises(urmc.InputError, match="The method 'mine'"):
        urmc.compare(paper_ranking, methods={"mine": lambda scaled: return_value})


def test_size_limits_are_checked_before_any_method_runs():
    wide_ranking = urmc.rank(np.random.default_rng(0).random((5, 101)))
    with pytest.raises(urmc.InputError, match=r"101 attributes.* two-phase RPC .* 100\b"):
        urmc.compare(wide_ranking, methods=[pytest.fail, "two_phase"])


def test_missing_optional_dependency_error_names_the_extra(paper_ranking, monkeypatch):
    monkeypatch.setitem(sys.modules, "SALib", None)
    with pytest.raises(ImportError, match="'methods' extra"):
        urmc.compare(paper_ranking, methods="all")


def test_urmc_agrees_with_rpc_on_countries_as_in_the_paper():
    ranking = urmc.rank(urmc.datasets.load("countries"), missing="drop")
    agreement = urmc.compare(ranking, methods="rpc").agreement
    assert agreement.loc["rpc", "orders"] > 0.99
    assert agreement.loc["rpc", "scores"] > 0.98


def test_other_methods_still_rank_when_no_row_is_complete():
    values = np.arange(24.0).reshape(6, 4) ** [1, 2, 3, 4]
    values[range(6), [0, 1, 2, 3, 0, 1]] = np.nan
    comparison = urmc.compare(urmc.rank(values))
    assert comparison.agreement["objects"].tolist() == [0, 6, 6, 6, 6, 6]
    assert "for RPC to rank" in " ".join(comparison.notes)


def test_attribute_with_zero_weight_is_excluded():
    ranking = urmc.rank({"a": [1, 1, 2, 2], "b": [1, 1, 3, 3], "c": [1, 2, 1, 2]})
    comparison = urmc.compare(ranking)
    assert comparison.ranks.T.to_numpy().tolist() == [[3, 3, 1, 1]] * 7
    assert extract_values(comparison.notes[0], ["b", "c"]) == ["c", 0]


REFERENCE_RANKS = [2, 1, 4, 3, 5, 8, 7, 6]


@pytest.fixture
def table():
    return urmc.datasets.load("eight_countries").reset_index().assign(official_rank=REFERENCE_RANKS)


@pytest.mark.parametrize(
    "reference",
    [
        lambda table: "official_rank",
        lambda table: table["official_rank"],
        lambda table: table.set_index("country")["official_rank"].sort_values(),
        lambda table: dict(zip(table["country"], REFERENCE_RANKS, strict=True)) | {"Elsewhere": 9},
        lambda table: REFERENCE_RANKS,
        lambda table: 1 / np.array(REFERENCE_RANKS),
        lambda table: table.sort_values("official_rank")["country"].tolist(),
    ],
)
def test_reference_accepts_each_supported_type(table, reference):
    comparison = urmc.compare(urmc.rank(table), reference(table))
    assert comparison.ranks["reference"].tolist() == REFERENCE_RANKS
    expected = stats.spearmanr(comparison.ranks["pca"].tolist(), REFERENCE_RANKS)[0]
    assert comparison.agreement_with("reference").loc["pca", "orders"] == pytest.approx(expected)


def test_ambiguous_integer_reference_raises_with_both_remedies(paper_ranking):
    points = [8000 - 10 * rank for rank in REFERENCE_RANKS]
    with pytest.raises(urmc.InputError, match="could be ranks or scores") as error:
        urmc.compare(paper_ranking, points)
    comparisons = [urmc.compare(paper_ranking, points, **remedy) for remedy in error.value.remedies]
    assert [reading.ranks["reference"].tolist() for reading in comparisons] == [
        REFERENCE_RANKS,
        [9 - rank for rank in REFERENCE_RANKS],
    ]


def test_column_named_rank_is_read_as_ranks_even_if_not_consecutive(table):
    table["official_rank"] *= 20
    assert (
        urmc.compare(urmc.rank(table), "official_rank").ranks["reference"].tolist()
        == REFERENCE_RANKS
    )
    table["official_rank"] /= 7
    with pytest.raises(urmc.InputError, match="could be ranks or scores"):
        urmc.compare(urmc.rank(table), "official_rank")


def test_a_partial_or_circular_reference_is_noted(paper_ranking):
    partial = urmc.compare(paper_ranking, {"USA": 1, "UK": 2, "Italy": 3, "Spain": 4})
    assert partial.agreement.loc["reference", ["objects", "orders"]].tolist() == [4, 1]
    assert extract_values(partial.notes[-1], paper_ranking.labels) == [
        4,
        *paper_ranking.labels.drop(["USA", "UK", "Italy", "Spain"]),
    ]
    note = urmc.compare(paper_ranking, "LEB").notes[0]
    assert extract_values(note, [*paper_ranking.weights.index, "attribute"]) == ["LEB", "attribute"]


@pytest.mark.parametrize(
    ("invalid_arguments", "message"),
    [
        ({"reference": "GPD"}, "Did you mean 'GDP'"),
        ({"reference": [1, 2, 3]}, "3 numbers for 8 rows"),
        ({"reference": {"FIN": 1, "FRA": 2}}, "labels are FIN and FRA"),
        ({"reference": [1] * 8}, "same number"),
        ({"reference": pd.Series([1, 2, 3, 4], ["UK", "UK", "USA", "Italy"])}, "'UK' repeats"),
        ({"reference": pd.DataFrame({"a": REFERENCE_RANKS})}, "not a DataFrame"),
        ({"reference": REFERENCE_RANKS, "reference_is": "rank"}, "reference_is="),
        ({"methods": ["topsys"]}, "Did you mean 'topsis'"),
        ({"methods": []}, "nothing to compare"),
    ],
)
def test_invalid_argument_raises_a_specific_error(paper_ranking, invalid_arguments, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.compare(paper_ranking, **invalid_arguments)


def rank_shops(labels):
    return urmc.rank({"shop": labels, "a": [1, 5, 3, 9], "b": [2, 4, 4, 8]}, label="shop")


def test_reference_list_of_labels_is_best_first_for_any_label_type():
    def compute_reference_ranks(ranking, reference, **options):
        return urmc.compare(ranking, reference, **options).ranks["reference"].fillna(0).tolist()

    assert compute_reference_ranks(rank_shops([7, 8, 9, 5]), [9, 5, 7]) == [3, 0, 1, 2]
    assert compute_reference_ranks(
        rank_shops(list("pqrs")), list("rsp"), reference_is="scores"
    ) == [3, 0, 1, 2]
    with pytest.raises(urmc.InputError, match="could be the labels"):
        compute_reference_ranks(rank_shops([1, 2, 3, 4]), [2, 3, 4, 1])
    assert compute_reference_ranks(
        rank_shops([1, 2, 3, 4]), [2, 3, 4, 1], reference_is="ranks"
    ) == [2, 3, 4, 1]
    by_label = pd.Series([1, 2, 3, 4]).rename_axis("shop")
    assert compute_reference_ranks(rank_shops([2, 0, 3, 1]), by_label) == [3, 1, 4, 2]


def test_saved_chart_with_method_menu_names_the_selected_method(tmp_path):
    urmc.save_image(urmc.compare(rank_shops(list("pqrs"))).chart(), tmp_path / "chart.svg")
    assert ">URMC against RPC<" in (tmp_path / "chart.svg").read_text("utf-8")


def test_reference_accepts_formatted_multiindex_labels(paper_ranking):
    table = paper_ranking.values.set_axis(pd.MultiIndex.from_product([list("abcd"), [2020, 2021]]))
    ranks_by_label = {
        f"{name} / {year}": rank for rank, (name, year) in enumerate(table.index[::-1], 1)
    }
    ranks = urmc.compare(urmc.rank(table), ranks_by_label, methods="equal").ranks
    assert ranks["reference"].tolist() == [8, 7, 6, 5, 4, 3, 2, 1]


def test_chart_label_is_not_truncated_when_it_fits():
    names = [f"MECHANICAL ENGINEERING {number}" for number in range(40)]
    table = pd.DataFrame(np.random.default_rng(0).random((40, 4)), names)
    ranking = urmc.rank(table)
    chart = urmc.compare(ranking, methods="equal").chart("equal", selected=ranking.table.index[0])
    svg = vl_convert.vegalite_to_svg(chart.to_dict())
    assert f">{ranking.table.index[0]}<" in svg
