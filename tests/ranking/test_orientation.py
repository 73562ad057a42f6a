import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table
from tests.note_helpers import extract_values
from tests.tables.user_tables import get_user_table_path, rank_user_table
from urmc_widgets.cli import main
from urmc_widgets.estimator import URMC

STATES = urmc.datasets.load("states")
SAFEST_STATES = ["New Hampshire", "Vermont", "Wyoming"]
KEPT = urmc.rank(STATES, others="keep")


def capture_question(data, **options):
    with pytest.raises(urmc.InputError, match="Which end is the best") as raised:
        urmc.rank(data, **options)
    return raised.value


def create_table(*names, **extra_columns):
    """Return 20 labelled rows on which every attribute in `names` increases, with noise."""
    values = np.arange(20.0)[:, None] + np.random.default_rng(0).uniform(5, 9, (20, len(names)))
    labels = pd.Index([f"row {index}" for index in range(20)])
    return pd.DataFrame(values, labels, list(names)).assign(**extra_columns)


@pytest.mark.parametrize("seed", range(8))
def test_weights_are_negated_if_the_best_rows_are_below_the_median(seed):
    table = generate_random_table(seed, attribute_count=4)
    swept = urmc.rank(table, outliers="keep")
    for labels in np.random.default_rng(seed).choice(table.index, (4, 2)).tolist():
        sign = -1 if swept.scores[[*{*labels}]].mean() < swept.scores.median() else 1
        assert swept.rerank(best=labels).weights.equals(sign * swept.weights)


def test_best_row_that_ties_with_most_rows_at_the_bottom_reverses_the_ranking():
    ranking = urmc.rank({"a": [0, 0, 0, 0, 1, 2], "b": [1, 1, 1, 1, 2, 4]}, best=0)
    assert ranking.ranks.tolist() == [1, 1, 1, 1, 5, 6]


def test_best_confirms_no_direction_and_stated_directions_apply_after_it():
    ranking = urmc.rank(STATES, best="Vermont")
    assert ranking.weights.equals(-KEPT.weights)
    assert not any(side.confirmed for side in ranking.sides)
    assert not ranking.directions.any()
    assert np.sign(ranking.rerank(higher_is_better="Murder").weights).tolist() == [-1, 1, 1, -1]
    assert ranking.rerank(higher_is_better="Murder", others="follow").weights.equals(KEPT.weights)


def test_unknown_or_empty_best_row_is_rejected():
    with pytest.raises(urmc.InputError, match=r"best= names 'Vermnt'.*'Vermont'"):
        urmc.rank(STATES, best="Vermnt")
    table = create_table("a", "b")
    table.loc["row 3"] = np.nan
    with pytest.raises(urmc.InputError, match="best= names have no value"):
        urmc.rank(table, best="row 3")


def test_orientation_survives_the_loss_of_the_best_rows():
    ranking = urmc.rank(STATES, best="Vermont")
    with_missing_value = STATES.copy()
    with_missing_value.loc[ranking.labels == "Vermont", "Murder"] = np.nan
    for changed in (
        ranking.rerank(exclude="Vermont"),
        ranking.rerank(rows=ranking.ranks > 10),
        ranking.rerank(rows=(ranking.ranks <= 30) & (ranking.labels != "Vermont")),
        ranking.rerank(label=()),
        urmc.rank(with_missing_value, best="Vermont", missing="drop"),
    ):
        assert changed.weights["Murder"] < 0
    assert ranking.rerank(rows=range(10, 51)).options.best == ("Vermont",)


def test_best_row_at_the_bottom_of_the_selected_rows_is_replaced():
    ranking = urmc.rank(create_table("a", "b"), best="row 6")
    assert (ranking.rerank(rows=range(7)).weights < 0).all()


def test_stored_model_has_the_orientation_and_no_label(tmp_path):
    ranking, path = urmc.rank(STATES, best="Vermont"), tmp_path / "model.json"
    for model in (ranking.model, urmc.fit(STATES, best="Vermont")):
        model.save(path)
        assert b"Vermont" not in path.read_bytes() + pickle.dumps(model)
        for loaded in (urmc.load_model(path), pickle.loads(pickle.dumps(model))):
            assert loaded.score(STATES).equals(ranking.scores)
            assert loaded.notes == ranking.notes
    assert pickle.loads(pickle.dumps(ranking)).rerank(order="strongest").weights["Murder"] < 0


def test_stability_applies_best_in_every_trial():
    assert (urmc.stability(KEPT, resamples=50).orders["outcome"] == "reversed").any()
    result = urmc.stability(urmc.rank(STATES, best="Vermont"), resamples=50)
    for trials in (result.orders, result.variants, result.leave_outs):
        assert (trials["agreement"] > 0.5).all()
    assert (result.reversals, result.summary["turned_back"].sum()) == (0, 0)


def test_estimator_and_command_line_take_best(tmp_path, capsys):
    assert URMC(best=0).fit(create_table("a", "b").to_numpy()).weights_.max() < 0
    STATES.to_csv(path := tmp_path / "states.csv")
    assert main(["rank", str(path)]) != 0
    assert '--best "New Hampshire" Vermont Wyoming' in capsys.readouterr().err
    assert main(["rank", str(path), "--best", "Vermont", "--top", "1"]) == 0
    assert "New Hampshire" in capsys.readouterr().out


def test_dask_rejects_best_and_its_question_has_a_working_remedy():
    frame = dd.from_pandas(KEPT.values.reset_index(drop=True), npartitions=2)
    with pytest.raises(urmc.InputError, match=r"best= .* Dask"):
        urmc.fit(frame, best=3)
    with pytest.raises(urmc.InputError, match="Which end") as raised:
        urmc.fit(frame)
    np.testing.assert_allclose(urmc.fit(frame, **raised.value.remedies[0]).weights, -KEPT.weights)


def test_header_hints_raise_with_the_correction_first():
    error = capture_question(STATES)
    assert error.remedies == [{"best": SAFEST_STATES}, {"others": "keep"}]
    assert extract_values(error.remedies[1].words, STATES.index) == ["District of Columbia"]
    assert urmc.rank(TABLE_1).weights["GDP"] > 0


@pytest.mark.parametrize(
    "names",
    [("errors", "a", "b"), ("price", "cost", "a"), ("errors", "delay", "quality", "gdp", "wins")],
)
def test_one_hint_prices_or_outweighed_hints_are_no_evidence(names):
    assert (urmc.rank(create_table(*names)).weights > 0).all()


@pytest.mark.parametrize(
    "column",
    [
        {"rank": range(1, 21)},
        {"Place": range(1, 21)},
        {"World rank": ["=1", "=1", *map(str, range(3, 19)), "19-25", "19-25"]},
        {"overall": lambda table: 100 - table.sum(axis=1)},
    ],
)
def test_ignored_rank_or_overall_score_is_evidence_however_it_was_ignored(column):
    table = create_table("speed", "size", "age", **column)
    for options in ({}, {"attributes": ["speed", "size"]}, {"schema": urmc.infer_schema(table)}):
        remedy = capture_question(table, **options).remedies[0]
        assert (urmc.rank(table, **options, **remedy).weights < 0).all()


def test_rank_that_agrees_overrides_the_hints_and_a_weak_one_does_not():
    assert (urmc.rank(create_table("errors", "delay", rank=range(20, 0, -1))).weights > 0).all()
    capture_question(create_table("errors", "delay", rank=np.arange(20) * 7 % 20 + 1))
    assert (urmc.rank(create_table("a", "b", no=range(1, 21))).weights > 0).all()


@pytest.mark.parametrize("labels", [[*"abcdefghij", *"jihgfedcbk"], ["same"] * 20])
def test_correction_works_if_labels_repeat(labels):
    table = create_table("errors", "delay", name=labels)
    remedy = capture_question(table, label="name").remedies[0]
    assert (urmc.rank(table, label="name", **remedy).weights < 0).all()


def test_repeated_label_names_all_its_rows_unless_it_has_an_occurrence_number():
    table = create_table("a", "b").set_axis(["x", *"yz" * 8, "x", "x", "x"])
    signs = [np.sign(urmc.rank(table, best=best).weights["a"]) for best in ("x", "x (1)", "x (4)")]
    assert signs == [1, -1, 1]
    with pytest.raises(urmc.InputError, match="labels no row"):
        urmc.rank(table, best="x (5)")


def test_row_of_directions_is_the_first_remedy():
    remedies = capture_question(get_user_table_path("05")).remedies
    assert remedies[0] == {"higher_is_better": ["C2", "C3"], "lower_is_better": ["C1"]}
    finding = urmc.explore(get_user_table_path("05")).ranking.findings[0]
    assert (finding.kind, finding.remedies) == ("file_directions", remedies[:1])


@pytest.mark.parametrize(
    ("number", "leader"), [("01", "Corvane"), ("02", "Belwick"), ("05", "Corvane")]
)
def test_reversed_user_table_is_corrected_by_the_first_remedy(number, leader):
    capture_question(get_user_table_path(number))
    assert rank_user_table(number).table.index[0] == leader
