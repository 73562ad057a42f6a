"""A Dask DataFrame gives the same results as the same table in memory."""

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client

import urmc_widgets as urmc
from tests.engine.oracle import generate_random_table

GRADES = {"grade": ["C", "B", "A"]}


@pytest.fixture(autouse=True)
def synchronous_scheduler():
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.fixture(scope="module")
def table():
    table = generate_random_table(0, 600, 4, missing_fraction=0.1)
    table["a1"] += 1e12
    table.loc[:99, "a2"] = np.nan
    table["load"] = np.arange(600) // 50  # constant within each partition
    table["grade"] = np.array(["A", "B", "C"])[np.arange(600) // 200]
    table["comment"] = pd.array([None] * 599 + ["late"], dtype="string")
    return table.assign(name=[f"item {row}" for row in range(600)], site=1, id=range(600))


def assert_matches_ranking(model, lazy_scores, ranking):
    pd.testing.assert_series_equal(model.weights, ranking.weights, atol=1e-10, rtol=0)
    assert model.skipped == ranking.skipped
    assert isinstance(lazy_scores, dd.Series)
    np.testing.assert_allclose(lazy_scores.compute(), ranking.scores, atol=1e-8, rtol=0)


def test_parquet_on_a_distributed_cluster(table, tmp_path):
    dd.from_pandas(table, npartitions=12).to_parquet(tmp_path)
    options = {"ordinal": GRADES, "lower_is_better": "a0", "others": "follow"}
    with (
        Client(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as client,
        dask.config.set(scheduler=client),
    ):
        data = dd.read_parquet(tmp_path)
        model = urmc.fit(data, **options)
        assert_matches_ranking(model, model.score(data), urmc.rank(table, **options))
        with pytest.raises(urmc.InputError, match="'a3' has inf in row 555"):
            urmc.fit(data.assign(a3=data["a3"].where(data["id"] != 555, np.inf)))


@pytest.mark.parametrize(
    "options",
    [
        {"missing": "drop"},
        {"missing": "mean", "order": "strongest", "transform": {"a0": "log", "a2": "sqrt"}},
        {"missing": "zero", "normalize": "minmax", "min_coverage": 0.9},
        {"attributes": ["id", "a3", "a0"], "label": "name"},
    ],
)
def test_every_option_matches_even_with_empty_partitions(table, options):
    data = dd.from_pandas(table, npartitions=12)
    data, rows = data[data["load"] % 5 > 0], table[table["load"] % 5 > 0]
    model = urmc.fit(data, **options)
    assert_matches_ranking(model, model.score(data), urmc.rank(rows, **options))
    assert model.score(data).compute().index.equals(rows.index)


def test_scoring_is_lazy(table):
    def raise_on_compute(_):
        raise RuntimeError("computed")

    scores = urmc.fit(table).score(dd.from_map(raise_on_compute, [1], meta=table[:0]))
    with pytest.raises(RuntimeError, match="computed"):
        scores.compute()


def test_text_numbers_require_the_decimal_option(table):
    text_table = table.assign(
        a0=table["a0"].map("{:.3f}".format, na_action="ignore").str.replace(".", ",")
    )
    data = dd.from_pandas(text_table, npartitions=3)
    with pytest.raises(urmc.InputError, match="decimal="):
        urmc.fit(data)
    model = urmc.fit(data, decimal=",")
    assert_matches_ranking(model, model.score(data), urmc.rank(text_table, decimal=","))


def test_unsupported_input_raises_a_specific_error(table):
    data = dd.from_pandas(table, npartitions=2)
    with pytest.raises(urmc.InputError, match="correlation='spearman'"):
        urmc.fit(data, correlation="spearman")
    with pytest.raises(urmc.InputError, match=r"fit\(\).* Dask DataFrame"):
        urmc.rank(data)
    with pytest.raises(urmc.InputError, match="not a Series"):
        urmc.fit(data["a0"])
    with pytest.raises(urmc.InputError, match="lack 'a0'"):
        urmc.fit(table).score(data.drop(columns="a0"))
    with pytest.raises(urmc.InputError, match="the table has 0"):
        urmc.fit(data[data["id"] < 0])


@pytest.mark.parametrize("options", [{"normalize": "rank"}, {"outliers": "cap"}, {"exclude": 3}])
def test_options_that_need_the_full_table_are_rejected(table, options):
    with pytest.raises(urmc.InputError, match=f"{next(iter(options))}=.* Dask DataFrame"):
        urmc.fit(dd.from_pandas(table, npartitions=2), **options)


@pytest.mark.parametrize("row", [3, 150])
def test_outlier_in_any_partition_raises_and_every_remedy_works(row):
    countries = urmc.datasets.load("countries").reset_index()
    countries.loc[row, "Income"] = 9_000_000
    data = dd.from_pandas(countries, npartitions=3)
    with pytest.raises(urmc.InputError, match="'Income' has 9,000,000") as raised:
        urmc.fit(data)
    assert [list(remedy) for remedy in raised.value.remedies] == [
        ["transform"],
        ["na_values"],
        ["outliers"],
    ]
    for remedy in raised.value.remedies:
        model = urmc.fit(data, **remedy)
        assert_matches_ranking(model, model.score(data), urmc.rank(countries, **remedy))
