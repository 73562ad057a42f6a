"""Where `rank` would raise a question, the explorer displays it."""

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import RequestError, edit_cell, send_request
from urmc_widgets.ranking.diagnostics.direction_conflicts import CONFLICT_TEMPLATES

FLATS = {"quality": [1, 2, 3, 4, 5], "size": [2, 3, 5, 6, 9], "price": [1, 3, 4, 6, 7]}


def get_request_error(explorer, request="get_scenario", **params):
    with pytest.raises(RequestError) as error_info:
        send_request(explorer, request, **params)
    return error_info.value


def get_others_remedy_id(error, others):
    (remedy_id,) = (
        id for label, id in error.remedies.items() if label.startswith(CONFLICT_TEMPLATES[others])
    )
    return remedy_id


def get_initial_question(data, **options):
    with pytest.raises(urmc.InputError) as error_info:
        urmc.explore(data, **options).ranking  # noqa: B018
    return error_info.value


def create_outlier_table():
    data = urmc.datasets.load("countries").astype({"Income": float})
    data.loc["Chad", "Income"] *= 1000
    return data


def create_sparse_table():
    values = np.random.default_rng(0).normal(size=(30, 6))
    for row in range(30):
        values[row, (row + np.arange(3)) % 6] = np.nan
    return pd.DataFrame(values).add_prefix("x")


def write_ambiguous_csv(directory):
    path = directory / "marks.csv"
    path.write_text("who;a;b\np;1,500;2\nq;2,250;3\nr;3,125;7\ns;1,750;4\n")
    return path


QUESTION_INPUTS = {
    "directions": lambda: (FLATS, {"lower_is_better": "price"}),
    "outlier": lambda: (create_outlier_table(), {}),
    "no ranked row": lambda: (create_sparse_table(), {"min_coverage": 0.7}),
}


@pytest.mark.parametrize("kind", QUESTION_INPUTS)
def test_each_initial_remedy_gives_the_same_ranking_as_rank(kind):
    data, options = QUESTION_INPUTS[kind]()
    error = get_initial_question(data, **options)
    assert error.remedies
    for remedy in error.remedies:
        explorer = urmc.explore(data, **options)
        question = get_request_error(explorer)
        assert str(question) == error.message
        send_request(explorer, "apply_remedy", id=question.remedies[remedy.words])
        expected = urmc.rank(data, **{**options, **remedy})
        pd.testing.assert_series_equal(explorer.ranking.scores, expected.scores)
        for code in (explorer.to_code("data"), explorer._generate_public_code()):
            exec(code, namespace := {"data": data, "FLATS": FLATS})
            pd.testing.assert_series_equal(namespace["ranking"].scores, expected.scores)


def test_each_reading_of_the_cells_gives_the_same_ranking_as_rank(tmp_path):
    path = write_ambiguous_csv(tmp_path)
    for index, remedy in enumerate(get_initial_question(path).remedies):
        explorer = urmc.explore(path)
        assert send_request(explorer, "get_schema")["layout"]["options"][index] == remedy.words
        send_request(explorer, "select_layout", index=index)
        expected = urmc.rank(path, **remedy)
        assert explorer.ranking.table.equals(expected.table)
        for code in (explorer.to_code(), explorer._generate_public_code()):
            exec(code, namespace := {"data": path})
            assert namespace["ranking"].table.equals(expected.table)


@pytest.mark.parametrize("create_widget", [urmc.explore, urmc.lesson])
def test_a_pending_initial_question_blocks_display_storage_and_export(create_widget, tmp_path):
    explorer = create_widget(FLATS, lower_is_better="price", selected=[3, 99], step=2, by="sweep")
    state = explorer.get_state()
    assert not any(value for name, value in state.items() if name in ("_timeline_data", "_objects"))
    assert "price" not in repr(state) + repr(explorer)
    for action in (explorer.to_code, lambda: explorer.save_html(tmp_path / "page.html")):
        with pytest.raises(urmc.InputError, match="turn round too"):
            action()
    assert not list(tmp_path.iterdir())
    assert (
        get_request_error(explorer, "flip_ranking").remedies == get_request_error(explorer).remedies
    )

    observed_rankings = []
    explorer.observe(lambda change: observed_rankings.append(change.new), "ranking")
    send_request(
        explorer,
        "apply_remedy",
        id=get_others_remedy_id(get_request_error(explorer), "keep"),
    )
    assert observed_rankings == [explorer.ranking]
    assert (explorer.selected, explorer.step, explorer.by) == ([3], 2, "sweep")
    assert explorer.last_step == 4


def test_questions_are_sequential_and_a_stale_remedy_raises_the_current_one():
    explorer = urmc.explore(create_outlier_table(), lower_is_better="Life expectancy")
    cap_remedy_id = get_request_error(explorer).remedies["Cap the values that lie far out"]
    second_question = get_request_error(explorer, "apply_remedy", id=cap_remedy_id)
    assert (
        get_request_error(explorer, "apply_remedy", id=cap_remedy_id).remedies
        == second_question.remedies
    )
    with pytest.raises(urmc.InputError) as error_info:
        explorer.to_code()
    assert {"outliers": "cap", "others": "keep"} in error_info.value.remedies
    send_request(explorer, "apply_remedy", id=get_others_remedy_id(second_question, "keep"))
    assert (explorer.ranking.options.outliers, explorer.ranking.options.others) == ("cap", "keep")


def test_a_failing_remedy_reports_its_error_and_keeps_the_other_remedies(monkeypatch):
    def rank_or_raise(data, options):
        if options.get("others") == "follow":
            raise urmc.InputError("Something else is wrong.")
        return urmc.rank(data, **options)

    monkeypatch.setattr(
        "urmc_widgets.widgets.whatif.baseline.create_displayable_ranking", rank_or_raise
    )
    explorer = urmc.explore(FLATS, lower_is_better="price")
    error = get_request_error(
        explorer, "apply_remedy", id=get_others_remedy_id(get_request_error(explorer), "follow")
    )
    assert str(error).endswith("gives no ranking. Something else is wrong.")
    send_request(explorer, "apply_remedy", id=get_others_remedy_id(error, "keep"))
    assert explorer.ranking.options.others == "keep"


def test_assigning_a_ranking_clears_the_question_and_errors_without_remedies_propagate():
    explorer = urmc.explore(FLATS, lower_is_better="price")
    explorer.ranking = urmc.rank(FLATS)
    assert (explorer.step, send_request(explorer, "get_scenario")["question"]) == (3, None)
    with pytest.raises(urmc.InputError, match="not a column"):
        urmc.explore(FLATS, lower_is_better="colour")
    with pytest.raises(urmc.InputError, match="No row is ranked"):
        urmc.Poles(urmc.rank(create_sparse_table(), min_coverage=0.7))


def test_a_what_if_that_raises_a_question_changes_nothing_until_it_is_answered():
    explorer = urmc.explore(FLATS)
    initial_ranking, initial_scenario = explorer.ranking, send_request(explorer, "get_scenario")
    question = get_request_error(explorer, "set_direction", attribute="price", direction=-1)
    pending_scenario = send_request(explorer, "get_scenario")
    assert pending_scenario["question"]["message"] == str(question)
    assert (explorer.ranking, pending_scenario | {"question": None}) == (
        initial_ranking,
        initial_scenario,
    )
    send_request(explorer, "dismiss_question")
    assert send_request(explorer, "get_scenario") == initial_scenario

    question = get_request_error(explorer, "set_direction", attribute="price", direction=-1)
    for _ in range(2):
        send_request(explorer, "apply_remedy", id=get_others_remedy_id(question, "higher"))
    expected = urmc.rank(FLATS, lower_is_better="price", others="higher")
    assert explorer.ranking.weights.equals(expected.weights)
    assert "meantime" in str(
        get_request_error(explorer, "apply_remedy", id=get_others_remedy_id(question, "follow"))
    )
    send_request(explorer, "undo")
    assert explorer.ranking is initial_ranking


def test_an_outlier_edit_raises_a_question_and_can_become_a_missing_value():
    data = urmc.datasets.load("countries")
    explorer = urmc.explore(data)
    with pytest.raises(RequestError) as error_info:
        edit_cell(explorer, 5, "Life expectancy", "-999")
    remedy_id = next(id for label, id in error_info.value.remedies.items() if "missing" in label)
    send_request(explorer, "apply_remedy", id=remedy_id)
    assert explorer.ranking.estimated["Life expectancy"].iloc[5]
    exec(explorer.to_code("data"), namespace := {"data": data})
    assert namespace["ranking"].scores.equals(explorer.ranking.scores)


def test_a_remedy_that_excludes_a_row_becomes_a_filter_and_keeps_the_selection():
    data = urmc.datasets.load("countries").select_dtypes("number").head(40)
    data.loc["All"] = data.sum()
    explorer = urmc.explore(data, keep_rows=41, outliers="keep", selected="Albania")
    question = get_request_error(explorer, "set_option", option="outliers", value=None)
    send_request(
        explorer,
        "apply_remedy",
        id=next(id for label, id in question.remedies.items() if "Leave out" in label),
    )
    assert [
        row_filter["caption"] for row_filter in send_request(explorer, "get_scenario")["filters"]
    ] == ["Without All"]
    assert explorer.ranking.scores.equals(urmc.rank(data.iloc[:-1]).scores)
    assert explorer.selected == ["Albania"]


def test_an_option_that_ranks_no_row_is_rejected_with_its_control_label():
    explorer = urmc.explore(create_sparse_table(), min_coverage=0.5)
    initial_ranking = explorer.ranking
    assert "No row is ranked" in str(get_request_error(explorer, "set_min_coverage", percent="100"))
    assert explorer.ranking is initial_ranking
    assert send_request(explorer, "get_scenario")["settings"]["min_coverage"] == 0.5
    message = str(get_request_error(explorer, "set_option", option="missing", value="drop"))
    assert "“Gaps: drop the row”" in message
    assert "=" not in message


def test_the_remedies_of_findings_are_what_ifs():
    rng = np.random.default_rng(2)
    common = rng.normal(size=(80, 1)) + rng.normal(0, 0.4, (80, 4))
    data = pd.DataFrame(common + 9, columns=[*"abcd"]).assign(
        a=np.exp(1.2 * common[:, 0]), total=lambda table: table.b + table.c
    )
    explorer = urmc.explore(data, outliers="keep")
    original = explorer.ranking
    remedies = [remedy for finding in original.findings for remedy in finding.remedies]
    assert len(remedies) > 2
    for index, remedy in enumerate(remedies):
        findings = send_request(explorer, "get_findings")
        button = [button for finding in findings for button in finding["remedies"]][index]
        send_request(explorer, "apply_remedy", id=button["id"])
        pd.testing.assert_series_equal(explorer.ranking.scores, original.rerank(**remedy).scores)
        assert send_request(explorer, "get_scenario")["undo"] == remedy.words
        send_request(explorer, "undo")
