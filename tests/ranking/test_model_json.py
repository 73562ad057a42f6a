import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_series_equal

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table

FIXTURE_DIRECTORY = Path(__file__).with_name("pickles")
RELEASED_MODELS = sorted(FIXTURE_DIRECTORY.glob("models/*.json"))


def make_edge_case_table():
    table = generate_random_table(0, 60, 4, missing_fraction=0.1).rename(index="person {}".format)
    table.columns = ["größe \ud800", 2020, pd.Timestamp("2021-01-01"), 0.5]
    table.iloc[3, 0] = 60
    return table.assign(grade=list("abc") * 20, diagnosis="flu", site=1)


@pytest.fixture
def path(tmp_path):
    urmc.fit(TABLE_1).save(tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize(
    "options",
    [
        {"outliers": "keep", "lower_is_better": [2020, "site"], "others": "follow"},
        {"outliers": "cap", "transform": {2020: "log"}, "missing": "mean", "order": "strongest"},
        {
            "normalize": "rank",
            "correlation": "spearman",
            "exclude": "person 9",
            "min_coverage": 0.9,
        },
    ],
)
def test_a_saved_model_gives_identical_scores_and_names_no_row_or_unused_column(path, options):
    table = make_edge_case_table()
    model = urmc.fit(table, ordinal={"grade": list("cba")}, **options)
    model.save(path)
    loaded = urmc.load_model(path)
    assert_series_equal(loaded.score(table), model.score(table), check_exact=True)
    assert loaded.rewards == model.rewards
    np.testing.assert_array_equal(loaded.trace.after, model.trace.after)
    text = path.read_text(encoding="utf-8")
    assert not any(name in text for name in ("person", "diagnosis", "site"))
    assert [
        attribute["weight"] for attribute in json.loads(text)["attributes"]
    ] == model.weights.tolist()
    loaded.save(path)
    assert path.read_text(encoding="utf-8") == text


def test_a_saved_model_reads_text_as_the_fitted_rows_were_read(path):
    prices = {"price": ["1.250,5", "900,25", "2.000", "?"], "area": [60, 40, 90, 50]}
    urmc.fit(prices, na_values="?", min_coverage=0.5).save(path)
    scores = urmc.load_model(path).score({"price": ["1.500", "?"], "area": [70, 70]})
    assert scores[0] == pytest.approx(scores[1], rel=0.02)


def test_a_model_of_version_1_still_opens():
    model = urmc.load_model(FIXTURE_DIRECTORY / "model-1.json")
    options = {"outliers": "cap", "transform": {"GDP": "log"}, "lower_is_better": "IMR"}
    assert_series_equal(model.score(TABLE_1), urmc.rank(TABLE_1, **options).scores)


@pytest.mark.parametrize("released_path", RELEASED_MODELS, ids=lambda path: path.stem)
def test_a_released_model_scores_identically_and_is_saved_with_the_same_content(
    released_path, path
):
    version, case = released_path.stem.split("-")
    stored = urmc.read_pickle(FIXTURE_DIRECTORY / f"{version}.pickle")[case]
    loaded = urmc.load_model(released_path)
    np.testing.assert_array_equal(loaded.score(stored["data"], outside="keep"), stored["scores"])
    for model in (loaded, stored["model"]):
        model.save(path)
        saved, released = (json.loads(file.read_bytes()) for file in (path, released_path))
        for key in released.keys() - {"version", "checksum"}:
            assert saved[key] == released[key]


def test_reformatted_json_passes_the_checksum(path):
    path.write_text(json.dumps(json.loads(path.read_text(), parse_int=float), sort_keys=True))
    assert urmc.load_model(path).score(TABLE_1).equals(urmc.rank(TABLE_1).scores)


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda text: text[:500], "not valid JSON"),
        (lambda text: text.replace("1.8970", "1.9970"), "damaged, or was edited"),
        (lambda text: text.replace('"span"', '"spam"'), "damaged, or was edited"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3.* Upgrade"),
        (lambda text: "[1, 2]", "not a model"),
    ],
)
def test_corrupt_or_unsupported_file_is_rejected(path, corrupt, message):
    path.write_text(corrupt(path.read_text()))
    with pytest.raises(urmc.InputError, match=message):
        urmc.load_model(path)


def test_saving_never_overwrites_the_fitted_table(tmp_path):
    TABLE_1.to_csv(tmp_path / "t.csv")
    for model in (urmc.fit(tmp_path / "t.csv"), urmc.rank(tmp_path / "t.csv").model):
        with pytest.raises(urmc.InputError, match=r"t\.csv"):
            model.save(tmp_path / "t.csv")
    assert len(pd.read_csv(tmp_path / "t.csv")) == 8
