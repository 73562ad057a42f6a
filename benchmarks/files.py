"""Reading files, compared with `pandas.read_csv`, and the command line."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from urmc_widgets import read_table

from .timing import Result, create_time_result, format_duration, measure_min_time

ROW_COUNT = 1_000_000
_DISTINCT_ROW_COUNT = 20_000


def _generate_csv(
    row_count: int, *, has_missing_values: bool = False, **csv_options: Any
) -> tuple[str, str]:
    """Return the header and body of a CSV with a label, three integer and six float columns."""
    rng = np.random.default_rng(0)
    distinct_count = min(row_count, _DISTINCT_ROW_COUNT)
    table = pd.DataFrame(rng.lognormal(2, 2, (distinct_count, 6)).round(4), columns=list("abcdef"))
    if has_missing_values:
        table = table.mask(rng.random(table.shape) < 0.05)
    table = pd.DataFrame(rng.integers(1, 100_000, (distinct_count, 3)), columns=list("xyz")).join(
        table
    )
    header, *lines = table.to_csv(index=False, lineterminator="\n", **csv_options).splitlines(True)
    separator = csv_options.get("sep", ",")
    body = "".join(
        f"item {row}{separator}{lines[row % distinct_count]}" for row in range(row_count)
    )
    return f"name{separator}{header}", body


def _compare_with_pandas(
    name: str, path: Path, max_ratio: float | None, **pandas_options: Any
) -> Result:
    """Time both readers alternately. `pandas_options` has what `read_table` must detect."""
    timings = [
        (
            measure_min_time(lambda: read_table(path), 1),
            measure_min_time(lambda: pd.read_csv(path, **pandas_options), 1),
        )
        for _ in range(5)
    ]
    urmc_seconds, baseline_seconds = map(min, zip(*timings, strict=True))
    baseline = f"pandas.read_csv ({format_duration(baseline_seconds)})"
    measurement = (
        f"{format_duration(urmc_seconds)}, {urmc_seconds / baseline_seconds:.2f} times {baseline}"
    )
    if max_ratio is None:
        return Result(name, measurement)
    return Result(
        name,
        measurement,
        f"at most {max_ratio} times",
        urmc_seconds / baseline_seconds <= max_ratio,
    )


def _measure_command(*arguments: object, repeat_count: int = 3) -> float:
    command = [sys.executable, "-m", "urmc_widgets", *map(str, arguments)]
    return measure_min_time(
        lambda: subprocess.run(command, check=True, capture_output=True), repeat_count
    )


def _benchmark_large_files(directory: Path) -> Iterator[Result]:
    path, size = directory / "table.csv", f"{ROW_COUNT:,} by 10"
    path.write_text("".join(_generate_csv(ROW_COUNT)))
    yield _compare_with_pandas(f"read_table, clean CSV, {size}", path, 1.3)
    yield create_time_result(
        f"urmc rank --top 20, {size}", _measure_command("rank", path, "--top", 20, repeat_count=1)
    )

    path.write_text("".join(_generate_csv(ROW_COUNT, has_missing_values=True)))
    yield _compare_with_pandas(f"read_table, clean CSV with 5% gaps, {size}", path, 1.3)

    european_csv = "Sales in 2024\n\n" + "".join(_generate_csv(ROW_COUNT, sep=";", decimal=","))
    pandas_options = {"sep": ";", "decimal": ",", "skiprows": 2}
    path.write_text(european_csv)
    yield _compare_with_pandas(
        f"read_table, decimal commas and a title, {size}", path, 3, **pandas_options
    )

    path.write_text(european_csv + "\nSource: Bureau für Statistik\n", "utf-16", newline="\r\n")
    name = "read_table, the same as UTF-16 with Windows line ends and a footnote"
    yield _compare_with_pandas(name, path, 3, **pandas_options, encoding="utf-16")


def _benchmark_small_files(directory: Path) -> Iterator[Result]:
    path, workbook_path = directory / "small.csv", directory / "table.xlsx"
    path.write_text("".join(_generate_csv(20_000)))
    pd.read_csv(path).to_excel(workbook_path, index=False, engine="xlsxwriter")
    urmc_seconds = measure_min_time(lambda: read_table(workbook_path), 2)
    baseline_seconds = measure_min_time(lambda: pd.read_excel(workbook_path, engine="calamine"), 2)
    yield Result(
        "read_table, Excel, 20,000 by 10",
        f"{format_duration(urmc_seconds)}, {urmc_seconds / baseline_seconds:.2f} times "
        "pandas.read_excel on calamine",
    )
    with xlsxwriter.Workbook(workbook_path) as workbook:
        worksheet = workbook.add_worksheet()
        for row, cells in enumerate([["name", "a", "b"], ["x", 1, 2], ["y", 2, 5], ["z", 4, 3]]):
            worksheet.write_row(row, 0, cells)
        worksheet.write(1_000_000, 94, "stray")
    name = "read_table, Excel with a stray cell at row 1,000,001"
    yield create_time_result(name, measure_min_time(lambda: read_table(workbook_path)), 1)
    path.write_text("".join(_generate_csv(200)))
    yield create_time_result(
        "read_table, CSV, 200 by 10", measure_min_time(lambda: read_table(path))
    )
    yield create_time_result("urmc --help", _measure_command("--help"), 0.3)
    yield create_time_result(
        "urmc rank, 200 by 10", _measure_command("rank", path, "--outliers=keep")
    )
    yield create_time_result(
        "urmc export, 200 by 10",
        _measure_command("export", path, "--outliers=keep", "-o", directory / "page.html"),
    )


def run_benchmarks() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as directory:
        yield from _benchmark_large_files(Path(directory))
        yield from _benchmark_small_files(Path(directory))
