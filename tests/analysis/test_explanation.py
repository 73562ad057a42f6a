import numpy as np
import pytest

import urmc_widgets as urmc
from urmc_widgets.analysis.explanation import explain_by_index


def test_explanation_of_finland_matches_the_paper(paper_ranking):
    explanation = paper_ranking.explain("Finland", versus="Italy")
    assert explanation.table["contribution"].sum() == pytest.approx(10.4326, abs=1e-4)
    assert explanation.sentence == (
        "Finland (6th) is 4.967 points behind Italy (5th). It gains most on GDP (+12.38) and loses "
        "most on Tub (−21.87). At these weights, Finland would draw level with Italy if its Tub "
        "rose by 0.2271, to 3.2271."
    )
    assert explanation.changes["within_range"].tolist() == [True, False, True, True]


@pytest.mark.parametrize("versus", ["object 2", "object 11"])
def test_each_required_change_ties_with_the_rival(edge_case_table, options, versus):
    ranking = urmc.rank(edge_case_table, **options)
    explanation = ranking.explain("object 8", versus=versus)
    assert explanation.table["difference"].sum() == pytest.approx(-explanation.gap)
    assert explanation.changes["needed"][explanation.changes["within_range"]].notna().all()
    for name, required_value in explanation.changes["needed"].dropna().items():
        changed_row = edge_case_table.loc[["object 8"]].assign(**{name: required_value})
        score = ranking.model.score(changed_row, outside="keep").iloc[0]
        assert score == pytest.approx(ranking.scores[versus])


def test_required_value_beyond_a_cap_is_missing(edge_case_table):
    ranking = urmc.rank(edge_case_table, outliers="cap")
    changes = ranking.explain(ranking.table.index[-2], ranking.table.index[0]).changes
    assert changes["needed"].isna().to_dict() == {"d": False, "b": False, "c": True, "a": False}


def test_sentence_and_chart_use_the_same_baseline(paper_ranking):
    explanation = paper_ranking.explain("Finland")
    bars = explanation.chart().data.set_index("name")
    lead = paper_ranking.scores["Finland"] - paper_ranking.scores.mean()
    assert bars.loc["In all", "stop"] == pytest.approx(lead)
    assert f": {bars.loc['In all', 'note'][1:]} points below the average" in explanation.sentence
    assert f"on IMR ({bars.loc['IMR', 'note']})" in explanation.sentence
    assert f"on Tub ({bars.loc['Tub', 'note']})" in explanation.sentence


def test_defaults_compare_with_the_average_and_the_next_better_object(edge_case_table):
    ranking = urmc.rank(edge_case_table, outliers="keep")
    explanation = ranking.explain("object 8")
    contributions = ranking.contributions
    np.testing.assert_allclose(
        explanation.table["difference"], contributions.loc["object 8"] - contributions.mean()
    )
    assert (
        explanation.rival.score == ranking.scores[ranking.scores > explanation.subject.score].min()
    )
    assert f"of {len(edge_case_table) - 1}," in explanation.sentence


def test_rival_of_the_leader_is_the_runner_up(paper_ranking):
    explanation = paper_ranking.explain("USA")
    assert (explanation.rival.label, explanation.gap < 0) == ("Ireland", True)


def test_estimated_values_are_marked_for_both_objects(edge_case_table):
    explanation = urmc.rank(edge_case_table, missing="mean", outliers="keep").explain(
        "object 1", versus="object 5"
    )
    assert explanation.table["estimated"].tolist() == [True, False, False, False]
    assert explanation.table["versus_estimated"].tolist() == [False, True, False, False]
    assert explanation.table.loc["d", "value"] == pytest.approx(edge_case_table["d"].mean())
    assert "object 5 has no value for b" in explanation.sentence


def test_duplicate_rows_have_zero_score_difference(edge_case_table):
    explanation = urmc.rank(edge_case_table, outliers="keep").explain("object 6", versus="object 7")
    assert (explanation.gap, "is level with" in explanation.sentence) == (0, True)
    assert not explanation.changes["change"].any()


def test_attribute_with_zero_weight_has_no_required_change():
    ranking = urmc.rank({"a": [1, 1, 2, 2], "b": [1, 1, 3, 3], "c": [1, 2, 1, 2]})
    explanation = ranking.explain(0, versus=2)
    assert explanation.changes["change"].isna().tolist() == [False, False, True]
    assert explanation.sentence.startswith("Row 0 (3rd)")


def test_duplicate_label_is_rejected_but_its_row_index_is_accepted(edge_case_table):
    ranking = urmc.rank(edge_case_table, outliers="keep")
    with pytest.raises(urmc.InputError, match="2 objects are called 'twice'"):
        ranking.explain("twice")
    assert explain_by_index(ranking, 23).subject.score == ranking.scores.iloc[23]


@pytest.mark.parametrize(
    ("a", "versus", "message"),
    [
        ("objet 8", None, "Did you mean 'object 8'"),
        (["object 8"], None, "one object's label"),
        ("object 8", "object 8", "itself"),
        ("object 8", "object 3", "object 3 is unranked, because it has no value for d, b and c"),
    ],
)
def test_invalid_object_raises_a_specific_error(edge_case_table, a, versus, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(edge_case_table, outliers="keep").explain(a, versus=versus)
