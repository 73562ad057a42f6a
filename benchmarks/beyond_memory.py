"""`fit` and `score` on a Parquet dataset that is larger than the workers' total memory."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client

import urmc_widgets as urmc

from .recipes import generate_table
from .timing import Result, format_duration, measure_min_time

WORKER_COUNT, MEMORY_LIMIT_BYTES = 2, 600 * 10**6
FILE_COUNT, ROWS_PER_FILE, ATTRIBUTE_COUNT = 80, 100_000, 20


def run_benchmarks() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as directory:
        table = _write_parquet_files(Path(directory))
        size_bytes = sum(file.stat().st_size for file in Path(directory).iterdir())
        expected = urmc.rank(table)
        yield Result(
            f"{len(table):,} × {ATTRIBUTE_COUNT} in {FILE_COUNT} Parquet files",
            f"{size_bytes / 1e9:.2f} GB, for {WORKER_COUNT} workers with "
            f"{MEMORY_LIMIT_BYTES / 1e9} GB each",
            "more than their memory",
            size_bytes > WORKER_COUNT * MEMORY_LIMIT_BYTES,
        )
        del table
        with Client(
            n_workers=WORKER_COUNT,
            threads_per_worker=1,
            memory_limit=MEMORY_LIMIT_BYTES,
            host="127.0.0.1",
            dashboard_address=None,
        ) as client:
            yield from _benchmark_cluster(client, dd.read_parquet(directory), expected)


def _write_parquet_files(directory: Path) -> pd.DataFrame:
    table = generate_table(FILE_COUNT * ROWS_PER_FILE, ATTRIBUTE_COUNT)
    for index in range(FILE_COUNT):
        partition = table.iloc[index * ROWS_PER_FILE : (index + 1) * ROWS_PER_FILE]
        partition.to_parquet(
            directory / f"{index:03}.parquet", compression=None, use_dictionary=False
        )
    return table


def _benchmark_cluster(
    client: Client, data: dd.DataFrame, expected: urmc.Ranking
) -> Iterator[Result]:
    workers, subset = set(client.nthreads()), data.partitions[:4]
    # The first call includes the workers' import of the package.
    urmc_seconds = measure_min_time(lambda: urmc.fit(subset), 2)
    baseline_seconds = measure_min_time(lambda: subset.corr().compute(), 1)
    start = time.perf_counter()
    model = urmc.fit(data)
    fit_end = time.perf_counter()
    top_scores = model.score(data).nlargest(10).compute()
    score_end = time.perf_counter()

    np.testing.assert_allclose(model.weights, expected.weights, rtol=0, atol=1e-10)
    np.testing.assert_allclose(top_scores, expected.scores.nlargest(10), rtol=0, atol=1e-7)
    yield Result("fit, equal to the fit in memory", format_duration(fit_end - start))
    yield Result("score, keeping the best ten", format_duration(score_end - fit_end))
    speedup = baseline_seconds / urmc_seconds
    measurement = f"{format_duration(baseline_seconds)}: our fit is {speedup:.1f}× as fast"
    yield Result("Dask's own `corr()`, on four of the files", measurement)
    restarted_count = len(workers - set(client.nthreads()))
    yield Result("workers that ran out of memory", str(restarted_count), "0", restarted_count == 0)
