import pytest

import urmc_widgets as urmc
from urmc_widgets.analysis.movement import movement


def test_reversed_ranking_is_reported(paper_ranking):
    result = movement(paper_ranking, paper_ranking.rerank(lower_is_better="GDP", others="follow"))
    assert result.sentence == (
        "The ranking turned round. 8 of 8 objects moved. Spain rose most: 7 places, to 1st. "
        "USA fell most: 7 places, to 8th."
    )


def test_excluded_objects_cause_no_rank_changes():
    ranking = urmc.rank({"a": [5, 4, 3, 2, 1], "b": [9, 7, 6, 3, 1]})
    result = movement(ranking, ranking.rerank(rows=[4, 2, 3]))
    assert result.table["after"].dropna().to_dict() == {2: 1, 3: 2, 4: 3}
    assert result.sentence == "The order is unchanged. 2 objects left the ranking."
    inverse_result = movement(ranking.rerank(rows=[4, 2, 3]), ranking)
    assert (
        inverse_result.table["object"].tolist()
        == inverse_result.table.index.tolist()
        == [0, 1, 2, 3, 4]
    )
    assert "2 objects joined" in inverse_result.sentence


def test_duplicate_labels_are_matched_by_row_index(edge_case_table):
    ranking = urmc.rank(edge_case_table)
    before_rows, after_rows = list(range(15)), list(range(23, 7, -1))
    before, after = ranking.rerank(before_rows), ranking.rerank(after_rows)
    table = movement(before, after, before_rows=before_rows, after_rows=after_rows).table
    assert table.index.equals(edge_case_table.index)
    assert table["after"].iloc[after_rows].tolist() == after.ranks.tolist()
    assert table["moved"].count() == 7
    with pytest.raises(urmc.InputError, match="Labels repeat"):
        movement(ranking, after)
    with pytest.raises(urmc.InputError, match="distinct, non-negative"):
        movement(ranking, after, after_rows=before_rows)


def test_a_series_of_booleans_is_matched_by_label_as_in_rerank():
    ranking = urmc.rank(urmc.datasets.load("countries"))
    top, others = ranking.table["rank"] <= 20, (ranking.ranks > 10)[::-1]
    whole, first, second = ranking, ranking.rerank(rows=top), ranking.rerank(rows=others)
    for before, after, rows in (
        (whole, first, {"after_rows": top}),
        (first, whole, {"before_rows": top}),
        (first, second, {"before_rows": top, "after_rows": others}),
    ):
        table = movement(before, after, **rows).table
        assert table["before"].dropna().to_dict() == before.ranks.dropna().to_dict()
        assert table["after"].dropna().to_dict() == after.ranks.dropna().to_dict()
