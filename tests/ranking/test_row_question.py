"""Uncertain rows join the one question about roles."""

import pickle

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import edit_cell

TOWNS = pd.DataFrame(
    {
        "town": ["Alba", "Bree", "Cork", "Dale", "Ely", "Fife", "Goole", "Hull"],
        "people": [5210, 4530, 4170, 3890, 3350, 3020, 2740, 2260],
        "homes": [2113, 1822, 1931, 1507, 1349, 1381, 1020, 955],
    }
)
WITH_TOTAL = pd.concat([TOWNS, pd.DataFrame([{**TOWNS.sum(), "town": "Shire"}])], ignore_index=True)


def capture_remedies(data, **options):
    with pytest.raises(urmc.InputError, match="may be the sum of other rows") as error:
        urmc.rank(data, **options)
    return error.value.remedies


def test_a_total_in_a_frame_is_asked_about_and_never_dropped():
    exclude, keep = capture_remedies(WITH_TOTAL)
    assert (exclude, keep) == ({"exclude": ["Shire"]}, {"keep_rows": [9]})
    assert urmc.rank(WITH_TOTAL, **exclude).scores.equals(urmc.rank(TOWNS).scores)
    ranking = pickle.loads(pickle.dumps(urmc.rank(WITH_TOTAL, outliers="keep", **keep)))
    assert ranking.rerank(normalize="minmax").table.index[0] == "Shire"
    assert "aggregates" not in [finding.kind for finding in ranking.findings]


def test_rerank_asks_about_a_restored_row_and_takes_the_remedy():
    ranking = urmc.rank(WITH_TOTAL, exclude="Shire", outliers="keep")
    with pytest.raises(urmc.InputError) as error:
        ranking.rerank(exclude=())
    assert len(ranking.rerank(exclude=(), **error.value.remedies[1]).labels) == 9


def test_editing_a_cell_does_not_ask_again_about_a_kept_row():
    data = pd.concat([TOWNS[:1], WITH_TOTAL], ignore_index=True)
    explorer = urmc.explore(data, skip_rows=1, keep_rows=10, outliers="keep")
    edit_cell(explorer, 1, "homes", "1823")
    assert explorer.ranking.values.loc["Bree", "homes"] == 1823
    exec(explorer.to_code("data"), namespace := {"data": data})
    assert namespace["ranking"].scores.equals(explorer.ranking.scores)


def test_a_row_whose_label_is_shared_is_skipped_by_number():
    table = WITH_TOTAL.replace("Shire", "Alba")
    assert capture_remedies(table, skip_rows=[20])[0] == {"skip_rows": [20, 9]}


def test_one_question_covers_rows_and_columns():
    table = WITH_TOTAL.copy()
    table.insert(1, "seed", [1, 3, 2, 3, 1, 2, 3, 3, 1])
    remedies = capture_remedies(table)
    assert remedies[0] == {"exclude": ["Shire"], "attributes": ["people", "homes"]}
    assert [len(urmc.rank(table, outliers="keep", **remedy).labels) for remedy in remedies] == [
        8,
        9,
        8,
    ]


def test_a_pivoted_table_is_asked_about_its_objects():
    long = WITH_TOTAL.melt("town", var_name="series").sort_values("town")
    remedies = capture_remedies(long, pivot="series")
    rankings = [urmc.rank(long, pivot="series", outliers="keep", **remedy) for remedy in remedies]
    assert [len(ranking.labels) for ranking in rankings] == [8, 9]


def test_a_group_of_rates_that_changes_nothing_stays_in_a_file_with_a_finding(tmp_path):
    rates = np.linspace(40, 80, 30)
    names = [f"Land {index}" for index in range(30)]
    names[12] = "Euro area"
    table = pd.DataFrame(
        {"country": names, "life": rates + np.sin(rates), "school": np.sqrt(rates)}
    )
    table.to_csv(tmp_path / "rates.csv", index=False)
    ranking = urmc.rank(tmp_path / "rates.csv")
    assert (len(ranking.labels), ranking.findings[0].remedies) == (30, [{"exclude": ["Euro area"]}])
