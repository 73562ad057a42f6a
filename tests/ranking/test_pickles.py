import pickle
import pickletools
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1
from tests.note_helpers import extract_values, get_notes
from tests.ranking.pickles.generate_fixtures import make_results
from urmc_widgets.ranking.serialization import pickle_state
from urmc_widgets.ranking.serialization.pickle_migration import read_pickle
from urmc_widgets.tables.notes import NoteKind, get_attached_notes

FIXTURE_DIRECTORY = Path(__file__).with_name("pickles")
PICKLE_PATHS = sorted(FIXTURE_DIRECTORY.glob("*.pickle"))
RELEASES = ["0.2.0", "0.3.0", "form3"]
SERIES_COMPARISON_OPTIONS = {"check_index_type": False, "check_exact": True}


@pytest.mark.parametrize(
    ("path", "case"),
    [
        pytest.param(path, case, id=f"{path.stem}-{case}")
        for path in PICKLE_PATHS
        for case in read_pickle(path)
    ],
)
def test_stored_ranking_and_model_load_with_identical_results(path, case):
    stored = read_pickle(path)[case]
    for ranking in (stored["ranking"], pickle.loads(pickle.dumps(stored["ranking"]))):
        assert type(ranking) is urmc.Ranking
        for name in ("weights", "scores", "ranks"):
            assert_series_equal(getattr(ranking, name), stored[name], **SERIES_COMPARISON_OPTIONS)
        for name in ("data", "table"):
            assert_frame_equal(getattr(ranking, name), stored[name], check_column_type=False)
        assert ranking.skipped == stored["skipped"]
        assert all(type(reason) is str for reason in ranking.skipped.values())
        assert_series_equal(ranking.rerank().scores, stored["scores"], **SERIES_COMPARISON_OPTIONS)
        assert ranking.rewards in repr(ranking)
    model = stored["model"]
    np.testing.assert_array_equal(model.score(stored["data"], outside="keep"), stored["scores"])
    assert list(model.trace) == list(ranking.trace)


def test_rankings_pickled_by_0_2_0_keep_their_derived_results():
    for stored in read_pickle(FIXTURE_DIRECTORY / "0.2.0.pickle").values():
        ranking = stored["ranking"]
        for name in ("normalized", "correlations"):
            assert_frame_equal(getattr(ranking, name), stored[name], check_exact=True)
        assert len(ranking.notes) == len(stored["notes"])
        for note in ranking.used.source.notes:
            assert note.kind is NoteKind.UNKNOWN
            assert str(note) in stored["notes"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("release", RELEASES)
def test_other_pickled_public_objects_open(release):
    stored = read_pickle(FIXTURE_DIRECTORY / "objects" / f"{release}.pickle")
    table, estimator = stored["table"], stored["estimator"]
    expected = urmc.rank(table, transform={"speed": "log"}).scores
    np.testing.assert_allclose(estimator.transform(table)[:, 0], expected)
    assert estimator.get_params()["transforms"] == {"speed": "log"}

    ranking = urmc.rank({"price": [*range(1, 12), 90], "size": [*range(2, 13), 14]})
    (finding,) = stored["findings"]
    assert type(finding) is urmc.Finding
    assert (finding.kind, finding.attributes) == ("skewed", ("price",))
    assert finding.remedies == ranking.findings[0].remedies
    assert [(type(side), side.attribute, side.rewarded) for side in stored["sides"]] == [
        (urmc.Side, "price", "high"),
        (urmc.Side, "size", "high"),
    ]
    assert [(remedy.words, remedy) for remedy in stored["error"].remedies] == [
        ("Drop", {"missing": "drop"})
    ]

    notes = get_attached_notes(stored["frame"])
    assert [note.kind is NoteKind.UNKNOWN for note in notes] == [release == "0.2.0"] * 2
    assert notes[0].kind is (NoteKind.UNKNOWN if release == "0.2.0" else NoteKind.ROWS_ABOVE_HEADER)
    assert extract_values(notes[0].public_text, ["header"]) == [1, "header"]


@pytest.mark.parametrize("release", RELEASES)
def test_pickled_analyses_and_exercises_open(release):
    stored = read_pickle(FIXTURE_DIRECTORY / "results" / f"{release}.pickle")
    expected = make_results()
    assert stored.keys() == expected.keys()
    for name, result in expected.items():
        assert type(stored[name]) is type(result)
        assert repr(stored[name]) == repr(result)
    # docs/analysis.md documents these fields.
    subject = stored["explanation"].subject
    assert (subject.label, subject.position) == ("Finland", 0)
    assert subject.rank == expected["explanation"].subject.rank


def test_migrated_notes_give_row_numbers_but_not_the_file_text():
    ranking = read_pickle(FIXTURE_DIRECTORY / "0.1.0-pandas2.pickle")["file"]["ranking"]
    note = ranking.used.source.notes[0]
    assert note.kind is NoteKind.UNKNOWN
    assert extract_values(note.text, ["header"]) == [1, "header", 1]
    assert extract_values(note.public_text, ["header"]) == [1, "header"]
    assert note.text in ranking.notes
    assert note.public_text in ranking.public_notes
    assert not any(word in repr(ranking) for word in ("Secret", "private"))


def test_new_pickle_references_only_the_public_class(tmp_path):
    (tmp_path / "t.csv").write_text("Title,,\nname,a,b\nx,1%,S\ny,5%,L\nz,3%,L\n")
    ranking = urmc.rank(tmp_path / "t.csv", ordinal={"b": ["S", "L"]})
    for result in (ranking, ranking.model):
        strings = {
            text for _, text, _ in pickletools.genops(pickle.dumps(result)) if type(text) is str
        }
        package_references = {text for text in strings if text.startswith("urmc_widgets")}
        assert package_references == {f"urmc_widgets:{type(result).__name__}"}
        assert pickle.loads(pickle.dumps(result)).notes == result.notes
        assert get_notes(pickle.loads(pickle.dumps(result))) == get_notes(result)


def test_missing_corrupt_or_newer_pickle_raises_a_specific_error(tmp_path, monkeypatch):
    path = tmp_path / "ranking.pickle"
    with pytest.raises(urmc.InputError, match=r"Cannot read .*ranking\.pickle"):
        read_pickle(path)
    path.write_bytes(pickle.dumps(urmc.rank(TABLE_1))[:-200])
    with pytest.raises(urmc.InputError, match="is damaged"):
        read_pickle(path)
    with monkeypatch.context() as patch:
        patch.setattr(pickle_state, "VERSION", pickle_state.VERSION + 1)
        path.write_bytes(pickle.dumps(urmc.rank(TABLE_1)))
    with pytest.raises(urmc.InputError, match="newer urmc-widgets"):
        read_pickle(path)
