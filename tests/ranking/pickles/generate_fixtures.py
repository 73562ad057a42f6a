"""Write the stored-format fixtures with whichever version of the package is importable.

    python generate_fixtures.py NAME

It writes `NAME.pickle` (rankings and models, with their results), `objects/NAME.pickle` (other
public objects), `results/NAME.pickle` (analyses and an exercise) and `models/NAME-CASE.json`. Add a
set for each release that changes a format, and never regenerate an existing one.

`0.1.0-pandas2` and `0.1.0-pandas3` were written by release 0.1.0 under pandas 2.2 and 3.
`form1-pandas2`, `0.2.0` and `model-1.json` hold version 1 of the pickle state and the model JSON.
`0.3.0` holds version 2 of the pickle state. `form3` holds version 3, and version 2 of the JSON.
"""

import pickle
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd

import urmc_widgets as urmc
from urmc_widgets.estimator import URMC

DIRECTORY = Path(__file__).resolve().parent
CSV_TEXT = "Secret title,,\nname,a,b\nx,1%,2\ny,5%,3\nz,3%,9\nw,8%,8\nSource: a private survey,,\n"
RESULT_NAMES = (
    *("weights", "scores", "ranks", "data", "table", "skipped"),
    *("notes", "public_notes", "rewards", "normalized", "correlations"),
)
ROW_COUNT = 14
NAMES = [f"Town {letter}" for letter in "ABCDEFGHIJKLMN"]


def make_table():
    values = np.random.default_rng(0).uniform(10, 90, (ROW_COUNT, 3)).round(3)
    return pd.DataFrame(values, pd.Index(NAMES, name="town"), ["speed", "range", "noise"])


def write_survey_file():
    """Write a CSV file with a column for each exclusion reason that a file can have."""
    table, index = make_table().reset_index(), np.arange(ROW_COUNT)
    table.insert(0, "pos", index + 1)
    table.insert(1, "lot", 1000 + index**2 * 7)
    columns = {
        "Response ID": index + 500,
        "Progress": 100 - index % 3,
        "Old rank": index[::-1] + 1,
        "Year": 2020,
        "Founded": 1900 + index * 5 % 11,
        "Group": index % 3 + 1,
        "Latitude": 40.123 + index / 7,
        "Longitude": 3.456 + index * 3 % 5,
        "Unnamed: 9": index * 1.5,
        "speed low": table["speed"] - 1 - index % 2,
        "Value": table["range"].round(1),
        "Overall score": table[["speed", "range", "noise"]].mean(axis=1),
    }
    table.assign(**columns).to_csv("survey.csv", index=False)
    return "survey.csv"


def generate_rankings():
    table = make_table()
    incomplete = table.copy()
    incomplete.iloc[1, 0] = incomplete.iloc[4, 1] = incomplete.iloc[4, 2] = np.nan
    unusable = incomplete.assign(
        remark="private",
        seen=pd.Timestamp("2020-01-01"),
        phase=1j,
        blank=np.nan,
        once=[1.5] + [np.nan] * (ROW_COUNT - 1),
        level=2.5,
        flag=[0.5, 1.5] + [0.5] * (ROW_COUNT - 2),
    )
    skewed = table.assign(grade=list("abcabcabcabcab"), depth=table["noise"] - 50)
    skewed.iloc[0, 0] = 9000
    long_table = table.reset_index().melt("town", var_name="indicator")
    Path("table.csv").write_text(CSV_TEXT)
    Path("cells.csv").write_text(
        "name;price;disk;code\nx;1.250,5;512 MB;1\ny;900,25;2 GB;2\nz;?;1 GB;3\nw;2.000;4 GB;4\n"
        "World;4.150,75;7 GB;5\n"
    )
    keep_outliers = {"outliers": "keep"}

    yield "gaps", urmc.rank(incomplete, min_coverage=0.5)
    yield "directions", urmc.rank(unusable, lower_is_better=["noise", "level"], others="follow")
    yield (
        "ordinal",
        urmc.rank(skewed, ordinal={"grade": [*"cba"]}, normalize="minmax", **keep_outliers),
    )
    yield "file", urmc.rank("table.csv")
    yield (
        "rows",
        urmc.rank(incomplete, missing="drop", order="strongest").rerank([7, 0, 2, 3, 5, 1]),
    )
    yield "slip", urmc.rank(skewed, outliers="cap", higher_is_better="speed", others="higher")
    yield "frame_reasons", urmc.rank(unusable, missing="drop")
    yield "file_reasons", urmc.rank(path := write_survey_file(), schema=urmc.infer_schema(path))
    transforms = {"speed": "log", "range": "sqrt", "depth": "log1p"}
    yield "transforms", urmc.rank(skewed, transform=transforms, ordinal=[*"abc"], **keep_outliers)
    yield (
        "percentiles",
        urmc.rank(incomplete, normalize="rank", correlation="spearman", missing="mean"),
    )
    yield "exclude", urmc.rank(table, exclude=["Town B"], label="town", attributes=[*table][::-1])
    yield "pivot", urmc.rank(long_table, pivot=["indicator", "value"])
    yield "transpose", urmc.rank(table.T, transpose=True)
    yield "cells", urmc.rank("cells.csv", decimal=",", na_values="?", units="convert", text="code")


def record_results(ranking):
    model = ranking.model
    # A model that has been used holds cached values.
    model.score(ranking.data, outside="keep"), model.trace, model.notes
    results = {name: getattr(ranking, name) for name in RESULT_NAMES}
    return {"ranking": ranking, "model": model, **results}


def make_other_objects():
    table = make_table()
    ranking = urmc.rank({"price": [*range(1, 12), 90], "size": [*range(2, 13), 14]})
    remedy = urmc.Remedy("Drop", missing="drop")
    return {
        "estimator": URMC(transforms={"speed": "log"}).fit(table),
        "table": table,
        "frame": urmc.read_table("table.csv"),
        "findings": ranking.findings,
        "sides": ranking.sides,
        "error": urmc.InputError("Which?", remedy),
    }


def make_results():
    ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    exercise = urmc.exercise(seed=1)
    return {
        "explanation": ranking.explain("Finland", versus="Italy"),
        "stability": urmc.stability(ranking, resamples=20),
        "comparison": urmc.compare(ranking),
        "movement": urmc.movement(ranking, ranking.rerank(correlation="spearman")),
        "exercise": exercise,
        "worksheet": exercise.worksheet(),
    }


def write_fixtures(name):
    # `resolve` would store this machine's absolute path in a ranking's source.
    with TemporaryDirectory() as directory, chdir(directory):
        with patch.object(Path, "resolve", lambda path: path):
            records = {case: record_results(ranking) for case, ranking in generate_rankings()}
        other_objects = make_other_objects()
    for subdirectory in ("objects", "results", "models"):
        (DIRECTORY / subdirectory).mkdir(exist_ok=True)
    (DIRECTORY / f"{name}.pickle").write_bytes(pickle.dumps(records))
    (DIRECTORY / "objects" / f"{name}.pickle").write_bytes(pickle.dumps(other_objects))
    (DIRECTORY / "results" / f"{name}.pickle").write_bytes(pickle.dumps(make_results()))
    for case in ("directions", "slip", "transforms", "percentiles", "pivot", "transpose", "cells"):
        records[case]["model"].save(DIRECTORY / "models" / f"{name}-{case}.json")


if __name__ == "__main__":
    write_fixtures(sys.argv[1])
