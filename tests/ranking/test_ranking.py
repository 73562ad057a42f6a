import copy
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table
from tests.note_helpers import extract_values, summarize_notes
from urmc_widgets.ranking.ranking import to_ranking
from urmc_widgets.tables import frame_conversion, size_limits
from urmc_widgets.tables.columns.exclusion_reason import ExclusionReason
from urmc_widgets.tables.notes import NoteKind

FRAME_PROPERTIES = [
    "data",
    "table",
    "values",
    "normalized",
    "estimated",
    "contributions",
    "correlations",
]
SERIES_PROPERTIES = ["weights", "scores", "ranks", "directions"]


@pytest.fixture
def incomplete_table():
    table = TABLE_1.astype(float)
    table.loc["France", "GDP"] = np.nan
    table.loc["Italy", ["LEB", "IMR"]] = np.nan
    return table


def assert_rankings_equal(first, second):
    for name in FRAME_PROPERTIES:
        assert_frame_equal(getattr(first, name), getattr(second, name))
    for name in SERIES_PROPERTIES:
        assert_series_equal(getattr(first, name), getattr(second, name))
    assert (first.notes, first.skipped) == (second.notes, second.skipped)


def test_a_mostly_empty_row_is_listed_last_and_unranked(incomplete_table):
    ranking = urmc.rank(incomplete_table)
    assert ranking.ranks.index.equals(incomplete_table.index)
    assert ranking.table.index[-1] == "Italy"
    assert ranking.table["rank"].dropna().tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert ranking.scores.isna().tolist() == (incomplete_table.index == "Italy").tolist()
    assert ranking.normalized.loc["Italy"].isna().tolist() == [False, True, True, False]
    assert ranking.contributions.loc["Italy"].isna().all()
    assert np.argwhere(ranking.estimated).tolist() == [[1, 0]]
    assert np.isnan(ranking.table.loc["France", "GDP"])
    assert urmc.rank(incomplete_table, min_coverage=0.5).ranks.notna().all()


@pytest.mark.parametrize("options", [{}, {"min_coverage": 1}])
def test_to_ranking_raises_if_no_row_is_ranked_and_each_remedy_ranks_most_rows(options):
    table = generate_random_table(0, 30, 6)
    for row in range(30):
        table.iloc[row, [2 + (row + offset) % 4 for offset in range(3)]] = np.nan
    options = options | {"attributes": table.columns}
    assert urmc.rank(table, **options).ranks.isna().all()
    with pytest.raises(urmc.InputError, match="No row is ranked") as raised:
        to_ranking(table, **options)
    assert [list(remedy) for remedy in raised.value.remedies] == [["attributes"], ["min_coverage"]]
    for remedy in raised.value.remedies:
        assert to_ranking(table, **options | remedy).ranks.count() > 15


def test_min_coverage_threshold_is_inclusive():
    table = generate_random_table(0, 20, 25)
    table.iloc[0, 7:], table.iloc[1, 6:], table.iloc[2] = np.nan, np.nan, np.nan
    assert urmc.rank(table, min_coverage=0.28).ranks.isna()[:3].tolist() == [False, True, True]
    assert urmc.rank(table, min_coverage=0).ranks.isna()[:3].tolist() == [False, False, True]


@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
def test_dropped_rows_are_not_fitted_but_remain_listed(incomplete_table, correlation):
    incomplete_table.loc["Italy", "GDP"] = 1e6
    dropped = urmc.rank(
        incomplete_table.assign(empty=np.nan), missing="drop", correlation=correlation
    )
    assert_series_equal(
        dropped.scores.dropna(),
        urmc.rank(incomplete_table.dropna(), correlation=correlation).scores,
    )
    assert dropped.table.index[-2:].tolist() == ["France", "Italy"]


def test_column_constant_in_complete_rows_is_excluded_before_rows_are_dropped(incomplete_table):
    incomplete_table["flag"] = [1, 2, 1, 1, 3, 1, 1, np.nan]
    ranking = urmc.rank(incomplete_table, missing="drop")
    assert ranking.skipped == {"flag": ExclusionReason.CONSTANT_IN_COMPLETE_ROWS}
    assert ranking.ranks["USA"] == 1


def test_strongest_first_changes_the_sweep_but_not_the_order_of_results():
    table = TABLE_1[["IMR", "Tub", "LEB", "GDP"]]
    ranking = urmc.rank(table, order="strongest")
    assert ranking.trace.attributes == ("GDP", "LEB", "Tub", "IMR")
    reordered = urmc.rank(table, attributes=ranking.trace.attributes)
    assert_series_equal(ranking.weights, reordered.weights[table.columns], check_names=False)


def test_table_keeps_input_values_and_input_order_of_ties():
    table = pd.DataFrame({"a": [1, 5, 9, 5], "b": [False, True, True, True]}, list("wzyx"))
    result = urmc.rank(table).table
    assert result["rank"].to_dict() == {"y": 1, "z": 2, "x": 2, "w": 4}
    assert_frame_equal(result[["a", "b"]], table.loc[list("yzxw")])


@pytest.mark.parametrize("max_deep_copy_cells", [0, 10**6])
@pytest.mark.parametrize("object_count", [20, 10_000])
def test_mutating_the_input_or_results_does_not_change_a_ranking(
    monkeypatch, object_count, max_deep_copy_cells
):
    monkeypatch.setattr(frame_conversion, "MAX_DEEP_COPY_CELLS", max_deep_copy_cells)
    table = generate_random_table(1, object_count, 3, missing_fraction=0.05).assign(note="x")
    original, lower_names = table.copy(), ["a1"]
    ranking = urmc.rank(table, lower_is_better=lower_names, others="follow")
    assert_frame_equal(table, original)
    table.iloc[:5, 0] = -1.0
    table.index.name = "changed"
    table.columns = list("wxyz")
    lower_names.append("a0")
    for name in FRAME_PROPERTIES + SERIES_PROPERTIES:
        result = getattr(ranking, name)
        result.iloc[[0, 1]] = result.iloc[[1, 2]].to_numpy()
        result.index.name = "changed"
    ranking.skipped.clear()
    ranking.labels.name = "changed"
    ranking.best_first[:] = 0
    for derived_table in (ranking.chosen, ranking.used):
        derived_table.source.frame.iloc[:5, 0] = -1.0
        derived_table.excluded_columns.clear()
        derived_table.labels.name = "changed"
        with pytest.raises(ValueError, match="read-only"):
            derived_table.matrix.values[0][0] = 0
    fitted = ranking.fitted
    for array in (
        fitted.weights,
        fitted.correlations,
        fitted.scale.span,
        fitted.moments.scaled_mean,
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(TypeError):
        fitted.skipped["a0"] = "changed"
    for array in (*ranking.rows([0, 1]), ranking.scores_with([1, -1, 1])):
        array[:] = 0
    expected = urmc.rank(original, lower_is_better="a1", others="follow")
    assert_rankings_equal(ranking, expected)
    assert_rankings_equal(ranking.rerank(), expected)
    for name in ("weights", "trace", "notes"):
        with pytest.raises(AttributeError):
            setattr(ranking, name, None)


@pytest.mark.parametrize("kind", ["array", "dict", "frame over an array"])
def test_mutating_the_input_array_does_not_change_a_ranking(kind):
    array = generate_random_table(2).to_numpy(copy=True)
    converters = {"array": lambda values: values, "dict": lambda values: dict(enumerate(values.T))}
    ranking = urmc.rank(
        converters.get(kind, lambda values: pd.DataFrame(values, copy=False))(array)
    )
    expected = array.copy()
    array[:] = 0
    np.testing.assert_array_equal(ranking.values, expected)


def test_data_has_every_input_column_with_text_attributes_parsed():
    table = pd.DataFrame({"name": list("xyz"), "a": ["1%", "5%", "3%"], "b": [1, 3, 4], "id": 7})
    assert_frame_equal(urmc.rank(table).data, table.assign(a=[1.0, 5.0, 3.0]))


def test_pickle_and_deepcopy_preserve_a_ranking(incomplete_table):
    incomplete_table["grade"] = list("abcabcab")
    ranking = urmc.rank(incomplete_table, ordinal={"grade": ["c", "b", "a"]})
    for clone in (pickle.loads(pickle.dumps(ranking)), copy.deepcopy(ranking)):
        assert_rankings_equal(clone, ranking)
        assert clone.options == ranking.options
        assert list(clone.trace) == list(ranking.trace)


def test_scores_with_other_weights(incomplete_table):
    ranking = urmc.rank(incomplete_table)
    weights = np.array([[1, 0, 0, 0], [0.5, -2, 1, 3]])
    expected = weights @ ranking.normalized.to_numpy().T
    np.testing.assert_allclose(ranking.scores_with(weights), expected)
    np.testing.assert_allclose(ranking.scores_with(weights[1]), expected[1])
    np.testing.assert_array_equal(ranking.scores_with(ranking.weights[::-1]), ranking.scores)
    with pytest.raises(urmc.InputError, match="each of the 4 attributes"):
        ranking.scores_with([1, 2])


def test_scores_with_matches_a_dict_by_name_and_rejects_an_opposed_sign():
    ranking = urmc.rank(TABLE_1, lower_is_better="IMR", others="higher")
    expected = ranking.scores_with([3, ranking.weights["LEB"], -2, 0])
    np.testing.assert_array_equal(ranking.scores_with({"Tub": 0, "IMR": -2, "GDP": 3}), expected)
    for weights, name in (([1, 1, 1, 1], "IMR"), ([[1, 1, -1, 1], [1, -1, -1, 1]], "LEB")):
        with pytest.raises(urmc.InputError, match=f"weight of '{name}'"):
            ranking.scores_with(weights)
    with pytest.raises(urmc.InputError, match="mean 'GDP'"):
        ranking.scores_with({"GPD": 1})


def test_rows_matches_the_values_and_normalized_frames(incomplete_table):
    ranking = urmc.rank(incomplete_table)
    for indices in ([4, 1, 7], []):
        values, normalized = ranking.rows(indices)
        np.testing.assert_array_equal(values, ranking.values.iloc[indices])
        np.testing.assert_array_equal(normalized, ranking.normalized.iloc[indices])
    with pytest.raises(urmc.InputError, match="from 0 to 7"):
        ranking.rows([8])


def test_rerank_matches_rank_with_the_same_rows_and_options(incomplete_table):
    table = incomplete_table.reset_index().assign(rare=[0, 0, 0, 0, 0, 0, 1, 0])
    rows = [7, 0, 1, 1, 3, 5]
    ranking = urmc.rank(table, lower_is_better="IMR")
    subset_ranking = ranking.rerank(rows, normalize="minmax")
    assert_rankings_equal(
        subset_ranking, urmc.rank(table.iloc[rows], lower_is_better="IMR", normalize="minmax")
    )
    options = {"attributes": ["Tub", "IMR"], "lower_is_better": "IMR", "normalize": "minmax"}
    assert_rankings_equal(
        subset_ranking.rerank(attributes=["Tub", "IMR"]), urmc.rank(table.iloc[rows], **options)
    )
    assert len(ranking.rerank(table["Tub"] > 3).scores) == 7
    with pytest.raises(urmc.InputError, match="Did you mean 'missing'"):
        ranking.rerank(mising="mean")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"missing": "estimte"}, "missing= must be one of .* Did you mean 'estimate'"),
        ({"order": None}, "order= must be one of 'given', 'strongest'"),
        ({"normalise": "max"}, "no option 'normalise'. Did you mean 'normalize'"),
        ({"min_coverage": 60}, "number from 0 to 1, not 60"),
        ({"min_coverage": float("nan")}, "number from 0 to 1"),
        ({"min_coverage": "0.5"}, "number from 0 to 1"),
        ({"attributes": ["gdp", "LEB"]}, "attributes= names 'gdp'.* Did you mean 'GDP'"),
        ({"attributes": ["GDP", "LEB", "GDP"]}, "lists 'GDP' 2 times"),
        ({"attributes": {"GDP", "LEB"}}, "a list, not a set"),
        ({"attributes": "GDP"}, "at least 2 attributes .* only 'GDP'"),
        ({"attributes": []}, "at least 2 attributes .* none"),
        ({"label": "zzz"}, "label= names 'zzz'.* The columns are 'country', 'GDP'"),
        ({"lower_is_better": "IRM"}, "lower_is_better= names 'IRM'.* Did you mean 'IMR'"),
        ({"lower_is_better": True}, "takes a column's name or a list of names"),
        ({"lower_is_better": "Tub", "higher_is_better": ["Tub"]}, "'Tub' is in both"),
        ({"sheet": 2}, "sheet= is for reading a file"),
        ({"decimal": ";"}, "decimal= must be"),
    ],
)
def test_invalid_option_is_named_in_the_error(options, message):
    for function in (urmc.rank, urmc.fit):
        with pytest.raises(urmc.InputError, match=message):
            function(TABLE_1, **options)


@pytest.mark.parametrize("missing", ["estimate", "drop"])
@pytest.mark.parametrize("value", [np.inf, -np.inf, 1.7e308])
def test_infinite_value_error_names_the_cell(incomplete_table, value, missing):
    incomplete_table.loc["Italy", "Tub"] = value
    with pytest.raises(urmc.InputError, match=r"Column 'Tub' has .* in row 'Italy'"):
        urmc.rank(incomplete_table, missing=missing)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE_1[:2], {}, "at least 3 rows, and the table has 2"),
        (TABLE_1[:0], {}, "at least 3 rows, and the table has 0"),
        (pd.DataFrame(), {}, "at least 2 attributes"),
        (TABLE_1[["GDP"]].assign(k=0.1), {}, r"only 'GDP'. Set aside: 'k' \(the same value"),
        (TABLE_1 * 0, {}, "the table has none. Set aside: 'GDP'"),
        ({"a": [1, 2, 3], "b": [1, 2, None]}, {"missing": "drop"}, "leaves 2 .* such as 'b'"),
    ],
)
def test_too_few_rows_or_attributes_raises_a_specific_error(table, options, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(table, **options)


def test_tables_over_the_size_limits_are_rejected_before_fitting(monkeypatch):
    with pytest.raises(urmc.InputError, match="5,001 columns, and the limit is 5,000"):
        urmc.rank(np.zeros((3, 5001)))
    with pytest.raises(urmc.InputError, match=r"200,000,000 rows .* Dask"):
        urmc.rank(np.broadcast_to(0.0, (200_000_000, 3)))
    monkeypatch.setattr(size_limits, "MAX_PAIRWISE_RANK_COST", 1000)
    with pytest.raises(urmc.InputError, match="correlation='spearman' reranks each pair"):
        urmc.rank(generate_random_table(0, missing_fraction=0.1), correlation="spearman")
    assert len(urmc.rank(generate_random_table(0), correlation="spearman").weights) == 6


def test_a_large_frame_is_not_copied():
    table = generate_random_table(3, 100_000, 50, missing_fraction=0.1).assign(name="x")
    tracemalloc.start()
    try:
        assert urmc.rank(table).ranks.min() == 1
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100_000 * 50 * 8 / 2


def test_ranking_loads_neither_charts_nor_widgets():
    code = (
        "import sys, urmc_widgets as urmc; repr(urmc.rank({'a': [1, 2, 4], 'b': [1, 3, 2]}));"
        "print({'altair', 'anywidget', 'ipywidgets', 'narwhals', 'dask'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_boolean_series_selects_rows_by_label_in_any_order():
    data = pd.DataFrame(
        {"name": list("pqrstu"), "a": [1, 2, 3, 4, 5, None], "b": [2, 1, 4, 5, 9, None]}
    )
    ranking = urmc.rank(data)
    for top_mask in (ranking.table["rank"] <= 3, ranking.ranks <= 3, (data["a"] > 2)[::-1]):
        assert ranking.rerank(top_mask).scores.index.tolist() == ["r", "s", "t"]
    with pytest.raises(urmc.InputError, match="cannot be matched"):
        ranking.rerank(pd.Series(True, list("uvwxyz")))
    with pytest.raises(urmc.InputError, match="a finite weight for each"):
        ranking.scores_with({"a": 1, "b": "2"})


def test_within_ranks_each_group_on_the_common_scores():
    table = (
        generate_random_table(0, 60, 3).round().assign(side=[*"lr"] * 30, year=np.arange(60) // 20)
    )
    table.loc[5, "side"], table.loc[6, ["a0", "a1"]] = None, np.nan
    ranking = urmc.rank(table.rename(index="r{}".format).set_index("year", append=True))
    for groups in (["side"], ["year"], ["side", "year"]):
        scores = ranking.scores.round(8).reset_index(drop=True)
        expected = scores.groupby([table[name] for name in groups]).rank(
            method="min", ascending=False
        )
        actual = ranking.within(groups if len(groups) > 1 else groups[0])
        np.testing.assert_array_equal(actual.to_numpy(float, na_value=np.nan), expected)
        assert actual.index.equals(ranking.labels)
    with pytest.raises(urmc.InputError, match="Did you mean 'side'"):
        ranking.within("Side")


def test_excluded_rows_are_not_fitted_and_can_be_restored():
    ranking = urmc.rank(TABLE_1, exclude=["USA", "UK"])
    assert_series_equal(ranking.scores, urmc.rank(TABLE_1.drop(["USA", "UK"])).scores)
    assert summarize_notes(ranking, TABLE_1.index)[-1] == (NoteKind.EXCLUDED_ROWS, ["USA", "UK"])
    assert extract_values(ranking.public_notes[-1], TABLE_1.index) == [2]
    assert_rankings_equal(pickle.loads(pickle.dumps(ranking)), ranking)
    assert_rankings_equal(ranking.rerank(exclude=()), urmc.rank(TABLE_1))
    assert ranking.rerank([5, 0, 1]).labels.tolist() == ["Spain", "Finland", "France"]
    assert ranking.rerank([5, 0, 1], exclude="Italy").labels.tolist() == [
        "Spain",
        "Finland",
        "France",
    ]
    with pytest.raises(urmc.InputError, match=r"labels no row\. Did you mean 'Spain'"):
        ranking.rerank(exclude="Spian")


@pytest.mark.parametrize(
    ("label", "expected_count"), [("USA", 14), ([("USA", 2001)], 15), ("USA / 2001", 15)]
)
def test_two_level_label_is_excluded_by_full_label_or_first_level(label, expected_count):
    panel = pd.concat({2000: TABLE_1, 2001: TABLE_1 + 1}).swaplevel()
    assert len(urmc.rank(panel, exclude=label).labels) == expected_count


def test_rerank_accepts_cell_options_but_not_file_options():
    ranking = urmc.rank(TABLE_1)
    assert_rankings_equal(ranking.rerank(na_values=[13]), urmc.rank(TABLE_1, na_values=[13]))
    with pytest.raises(urmc.InputError, match=r"^header=.* rank\(\)"):
        ranking.rerank(header=2)
