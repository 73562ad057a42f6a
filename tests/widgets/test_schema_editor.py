"""The schema editor's requests: roles, header, rows, the best guess, and what is never saved."""

import gzip
import io
import shutil

import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.export_helpers import decode_embedded_data
from tests.rpc_client import (
    RequestError,
    collect_responses,
    edit_cell,
    exclude_objects,
    send_request,
)
from tests.tables.user_tables import get_user_table_path, rank_user_table

TOWNS_CSV = """Towns of the county
town,code,income,life,parks,note
Ash,A1,30,71,4,x
Bel,B2,42,75,6,y
Cor,C3,55,80,9,x
Dun,D4,38,74,3,y
Els,E5,47,79,7,x
Fen,F6,33,70,5,y
Total,,245,449,34,
"""
TOWNS = ["Ash", "Bel", "Cor", "Dun", "Els", "Fen"]


@pytest.fixture
def towns_path(tmp_path):
    path = tmp_path / "towns.csv"
    path.write_text(TOWNS_CSV)
    return path


def create_patients():
    return pd.DataFrame(
        {
            "Patient name": [f"Secret{letter} Person" for letter in "abcdefgh"],
            "Patient id": [f"P{number:03}" for number in range(8)],
            "secret phone": [15580291764 + 370_013_117 * (number * 5 % 8) for number in range(8)],
            "mobility": [52, 45, 61, 38, 70, 55, 49, 66],
            "sleep": [6.1, 5.2, 7.4, 4.9, 8.0, 6.8, 5.5, 7.1],
            "secret salary": [91873.25, 81234.5, 71234.5, 61234.5, 99234.5, 88234.5, 777.5, 666.5],
            "appetite": [21, 18, 25, 15, 29, 20, 22, 27],
        }
    )


def assert_code_reproduces_ranking(explorer, data=None):
    exec(explorer.to_code("data"), namespace := {"data": data})
    pd.testing.assert_frame_equal(namespace["ranking"].table, explorer.ranking.table)


def get_columns(explorer):
    return {column["name"]: column for column in send_request(explorer, "get_schema")["columns"]}


def read_saved_state(explorer):
    """Return everything that a notebook saves of `explorer`, decompressed."""
    return b" ".join(
        gzip.decompress(value) if str(value).startswith(r"b'\x1f\x8b") else ascii(value).encode()
        for value in explorer.get_state().values()
    )


@pytest.mark.parametrize("number", ["08", "09", "12"])
def test_the_best_guess_is_shown_but_not_published_until_it_is_confirmed(number, tmp_path):
    path = get_user_table_path(number)
    with pytest.raises(urmc.InputError) as expected:
        urmc.rank(path)
    explorer = urmc.explore(path, stage="Rank")
    assert explorer.stage == "Data"
    assert send_request(explorer, "get_scenario")["review"].startswith("Check ")
    (message, buffers), _ = collect_responses(explorer, "send_preview")
    assert dict(zip(message["preview"], buffers, strict=True))["_objects"]
    send_request(explorer, "undo")
    send_request(explorer, "dismiss_question")
    assert not any(explorer.get_state()[name] for name in message["preview"])
    for action in (
        lambda: explorer.ranking,
        explorer.to_code,
        lambda: explorer.save_html(tmp_path / "page.html"),
    ):
        with pytest.raises(urmc.InputError) as actual:
            action()
        assert str(actual.value) == str(expected.value)
    with pytest.raises(RequestError, match="Rank like this"):
        send_request(explorer, "export_csv")

    send_request(explorer, "confirm_schema")
    assert explorer.ranking.table.equals(rank_user_table(number, 2).table)
    assert (explorer.stage, "review" in send_request(explorer, "get_scenario")) == ("Rank", False)
    assert_code_reproduces_ranking(explorer)


def test_uncertain_columns_are_marked_and_editing_one_releases_the_ranking():
    explorer = urmc.explore(get_user_table_path("09"))
    columns = get_columns(explorer)
    assert [name for name, column in columns.items() if column["uncertain"]] == ["ZONE"]
    assert columns["NAME"]["label_role"] == "label"
    assert sum(columns["people"]["histogram"]) == send_request(explorer, "get_scenario")["rows"][1]
    send_request(explorer, "set_role", column="ZONE", role="attribute")
    assert "ZONE" in explorer.ranking.weights
    assert_code_reproduces_ranking(explorer)
    send_request(explorer, "undo")
    assert "ZONE" not in explorer.ranking.weights


def test_a_question_that_follows_the_guess_is_asked_on_confirmation():
    data = create_patients().drop(columns="secret salary")
    explorer = urmc.explore(data, lower_is_better="sleep")
    with pytest.raises(RequestError) as error_info:
        send_request(explorer, "confirm_schema")
    with pytest.raises(urmc.InputError, match="personal names"):
        explorer.to_code()
    send_request(explorer, "apply_remedy", id=next(iter(error_info.value.remedies.values())))
    assert explorer.ranking.options.others == "higher"
    assert_code_reproduces_ranking(explorer, data)


def test_the_guess_for_a_frame_keeps_its_answers_for_several_columns():
    frame = pd.read_csv(get_user_table_path("05"))
    explorer = urmc.explore(frame, others="keep", outliers="keep")
    send_request(explorer, "confirm_schema")
    assert_code_reproduces_ranking(explorer, frame)


def test_each_layout_stays_selectable_after_confirmation():
    explorer = urmc.explore(get_user_table_path("08"))
    send_request(explorer, "confirm_schema")
    best_guess = explorer.ranking
    send_request(explorer, "select_layout", index=1)
    schema = send_request(explorer, "get_schema")
    assert (schema["header"], schema["layout"]["selected"]) == ([1], 1)
    assert len(explorer.ranking.labels) == len(best_guess.labels) - 1
    assert_code_reproduces_ranking(explorer)
    send_request(explorer, "select_layout", index=0)
    assert explorer.ranking.table.equals(best_guess.table)
    send_request(explorer, "set_header", rows="2")
    assert send_request(explorer, "get_schema")["layout"]["selected"] is None
    send_request(explorer, "select_layout", index=0)
    assert explorer.ranking.table.equals(best_guess.table)


def test_what_ifs_and_the_selection_follow_their_rows_when_the_file_is_read_again(towns_path):
    explorer = urmc.explore(towns_path, selected="Els", exclude="Fen", best="Ash")
    original = explorer.ranking
    edit_cell(explorer, 3, "life", "77")
    exclude_objects(explorer, 1)
    send_request(explorer, "set_transform", attribute="income", transform="log")
    send_request(explorer, "set_row_range", first="4", last="")
    send_request(explorer, "set_role", column="code", role="label")
    ranking = explorer.ranking
    assert ranking.values["life"].to_dict() == {"C3": 80, "D4": 77, "E5": 79}
    assert (explorer.selected, ranking.options.transform) == (["E5"], {"income": "log"})
    assert ranking.table.index[0] == "D4"
    assert_code_reproduces_ranking(explorer)
    movement = send_request(explorer, "get_movement", since="original", selected=[0])
    assert movement["last"] == 3
    for _ in range(5):
        send_request(explorer, "undo")
    assert (explorer.ranking, explorer.selected) == (original, ["Els"])


def test_a_delayed_request_applies_to_its_row_in_the_new_baseline(towns_path):
    explorer = urmc.explore(towns_path)
    ash, dun = ({"revision": 0, "position": position} for position in (0, 3))
    send_request(explorer, "set_row_range", first="4", last="")
    send_request(explorer, "exclude_objects", objects=[dun])
    with pytest.raises(RequestError, match="meantime"):
        send_request(explorer, "exclude_objects", objects=[ash])
    assert explorer.ranking.labels.tolist() == ["Bel", "Cor", "Els", "Fen"]


def test_rows_are_left_out_and_restored(towns_path):
    explorer = urmc.explore(towns_path, outliers="keep")
    schema = send_request(explorer, "get_schema")
    assert (schema["header"], schema["row_range"]) == ([2], [3, 8])
    assert [(row["number"], row["kept"]) for row in schema["rows"]] == [(9, False)]
    for name, params, expected_labels in [
        ("set_row_kept", {"number": 9, "kept": True}, [*TOWNS, "Total"]),
        ("set_row_range", {"first": "4", "last": "7"}, TOWNS[1:5]),
        ("set_row_range", {"first": "", "last": "9"}, [*TOWNS, "Total"]),
        ("set_row_kept", {"number": 9, "kept": False}, TOWNS),
        ("exclude_row", {"text": "Ash"}, TOWNS[1:]),
        ("exclude_row", {"text": "8"}, TOWNS[1:5]),
    ]:
        send_request(explorer, name, **params)
        ranking = explorer.ranking
        send_request(explorer, name, **params)
        assert (explorer.ranking, ranking.labels.tolist()) == (ranking, expected_labels)
        assert_code_reproduces_ranking(explorer)


def test_the_reasons_survive_a_row_range_that_empties_a_column(towns_path):
    towns_path.write_text(TOWNS_CSV.replace("\n", ",\n").replace("4,x,", "4,x,see below"))
    explorer = urmc.explore(towns_path)
    before = get_columns(explorer)
    send_request(explorer, "set_row_range", first="4", last="8")
    after = get_columns(explorer)
    assert (len(before) - len(after), after["note"]["reason"]) == (1, "text")


def test_the_code_writes_a_long_run_of_skipped_rows_as_a_range():
    explorer = urmc.explore(get_user_table_path("08"))
    send_request(explorer, "set_row_range", first="2", last="10")
    assert "skip_rows=[1, *range(11, 25)]" in explorer.to_code()
    assert_code_reproduces_ranking(explorer)


def test_a_row_that_the_guess_excludes_is_marked_and_can_be_restored():
    frame = pd.read_csv(io.StringIO(TOWNS_CSV), header=1).fillna({"code": "T0"})
    explorer = urmc.explore(frame, outliers="keep")
    assert "marked row" in send_request(explorer, "get_scenario")["review"]
    send_request(explorer, "set_role", column="code", role="label")
    (row,) = send_request(explorer, "get_schema")["rows"]
    assert (row["number"], row["label"], row["kept"], row["uncertain"]) == (7, "T0", False, True)
    assert_code_reproduces_ranking(explorer, frame)
    send_request(explorer, "set_role", column="note", role="label")
    assert explorer.ranking.chosen.label == ("code", "note")
    assert_code_reproduces_ranking(explorer, frame)
    send_request(explorer, "undo")
    send_request(explorer, "set_row_kept", number=7, kept=True)
    assert explorer.ranking.table.index[0] == "T0"
    assert_code_reproduces_ranking(explorer, frame)


def test_another_header_infers_the_roles_again(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text("a,b,c\nA,1,2\nB,2,5\nC,4,6\nD,7,7\n")
    explorer = urmc.explore(path, header=1, attributes=["b", "c"], higher_is_better="b")
    send_request(explorer, "set_header", rows="2")
    assert (explorer.ranking.labels.tolist(), [*get_columns(explorer)]) == ([*"BCD"], [*"A12"])
    assert_code_reproduces_ranking(explorer)


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("set_header", {"rows": "99"}, "row 99"),
        ("set_header", {"rows": "top"}, "'top' is not a row's number"),
        ("set_row_range", {"first": "2", "last": "8"}, "are 3 to 9"),
        ("set_row_range", {"first": "6", "last": "5"}, "not 6 and 5"),
        ("set_row_range", {"first": "3", "last": "3"}, "row"),
        ("set_role", {"column": "note", "role": "attribute"}, "note"),
        ("exclude_row", {"text": "Zed"}, "'Zed'"),
    ],
)
def test_a_failed_change_reports_its_cause_and_changes_nothing(towns_path, name, params, message):
    explorer = urmc.explore(towns_path)
    ranking, schema = explorer.ranking, send_request(explorer, "get_schema")
    with pytest.raises(RequestError, match=message):
        send_request(explorer, name, **params)
    assert (explorer.ranking, send_request(explorer, "get_schema")) == (ranking, schema)


def test_a_file_is_read_again_only_if_it_is_unchanged(towns_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    explorer = urmc.explore("towns.csv")
    monkeypatch.chdir(tmp_path.parent)
    send_request(explorer, "set_row_range", first="4", last="")
    shutil.copy(get_user_table_path("09"), towns_path)
    with pytest.raises(RequestError, match=r"towns\.csv was changed"):
        send_request(explorer, "set_row_range", first="5", last="")
    send_request(explorer, "undo")
    assert explorer.ranking.labels.tolist() == TOWNS


@pytest.mark.parametrize("create_input", [lambda frame: frame, urmc.rank])
def test_label_roles_of_a_table_in_memory(create_input):
    frame = pd.DataFrame(
        {"team": [*"aabbcc"], "year": [2020, 2021] * 3, "won": [1, 2, 3, 5, 8, 9]}
    ).assign(scored=[2.5, 4, 7, 6, 9, 12], shots=[11, 17, 15, 21, 30, 28])
    data = create_input(frame)
    explorer = urmc.explore(data)
    for column, role, expected_label in [
        ("year", "ignored", ("team",)),
        ("year", "time", ("team", "year")),
        ("shots", "label", ("shots",)),
        ("shots", "attribute", ()),
    ]:
        send_request(explorer, "set_role", column=column, role=role)
        assert explorer.ranking.schema.loc[column, "role"] == role
        assert explorer.ranking.chosen.label == expected_label
        assert_code_reproduces_ranking(explorer, data)


def test_only_reading_again_changes_the_schema_revision(towns_path):
    explorer = urmc.explore(towns_path)
    revisions = [send_request(explorer, "get_schema")["revision"]]
    for column, role in [("parks", "ignored"), ("code", "label")]:
        send_request(explorer, "set_role", column=column, role=role)
        revisions.append(send_request(explorer, "get_scenario")["schema_revision"])
    assert revisions[0] == revisions[1] != revisions[2]


def test_nothing_saved_holds_an_ignored_column(tmp_path):
    explorer = urmc.explore(create_patients(), outliers="keep")
    assert "Secreta Person" in get_columns(explorer)["Patient name"]["summary"]
    assert not any(word in read_saved_state(explorer) for word in (b"ecret", b"P00", b"sleep"))
    send_request(explorer, "set_role", column="secret salary", role="ignored")
    send_request(explorer, "set_role", column="Patient name", role="label")
    send_request(explorer, "set_role", column="Patient id", role="label")
    send_request(explorer, "get_schema")
    explorer.save_html(tmp_path / "page.html")
    page = decode_embedded_data((tmp_path / "page.html").read_text(encoding="utf-8")).encode()
    for saved in (read_saved_state(explorer), page):
        assert b"P007" in saved
        private_words = (b"Secret", b"secret", b"Patient name", b"1558029", b"91873")
        assert [word for word in private_words if word in saved] == []
