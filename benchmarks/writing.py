"""`urmc rank FILE -o OUTPUT` end to end, each file writer alone, and homework."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import urmc_widgets as urmc
from urmc_widgets.exercises.form_fields import build_form_fields
from urmc_widgets.exercises.grading import grade_homework
from urmc_widgets.exercises.homework import create_homework
from urmc_widgets.exercises.homework_key import (
    ANSWERS_FORMAT,
    FORMAT_VERSION,
    HomeworkKey,
)
from urmc_widgets.exercises.roster import RosterEntry
from urmc_widgets.publish.file_export import save_ranking

from .timing import Result, create_time_result, format_duration, measure_min_time

# The baseline reads, correlates, sorts and writes, with no validation.
POLARS_SCRIPT = """
import polars as pl
table = pl.read_csv("big.csv")
values = table.drop("name"); weights = values.corr().sum().row(0)
table.with_columns(score=pl.sum_horizontal(v * w for v, w in zip(values, weights))).sort(
    "score", descending=True).write_csv("out.csv")
"""


def generate_labelled_table(object_count: int, attribute_count: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    values = 100 + 10 * (
        rng.normal(size=(object_count, 1)) + rng.normal(size=(object_count, attribute_count))
    )
    table = pd.DataFrame(values.round(3)).rename(columns="measure {}".format)
    table.insert(0, "name", [f"object {index}" for index in range(object_count)])
    return table


def benchmark_homework(directory: Path, student_count: int) -> Iterator[Result]:
    names = [RosterEntry(f"Student {n}") for n in range(student_count)]
    homework_directory, answers_directory = directory / "set", directory / "in"
    seconds = measure_min_time(
        partial(create_homework, names, homework_directory, lambda _: None), 1
    )
    yield create_time_result(f"setting homework for {student_count}", seconds, 20)
    key = HomeworkKey.read_json(homework_directory)
    answers_directory.mkdir()
    for student in key.students:
        answers = {
            field.name: str(field.expected)
            for field in build_form_fields(student.compute_ranking())
        }
        header = {"format": ANSWERS_FORMAT, "version": FORMAT_VERSION, "homework": key.code}
        submission = {
            **header,
            "student": student.code,
            "name": student.name,
            "saved": "",
            "answers": answers,
        }
        (answers_directory / f"{student.file_stem}.json").write_text(json.dumps(submission))
    seconds = measure_min_time(
        partial(
            grade_homework,
            homework_directory,
            answers_directory,
            directory / "m.csv",
            lambda _: None,
        ),
        1,
    )
    yield create_time_result("marking it", seconds, 20)


def run_benchmarks() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as directory_name:
        directory, table = Path(directory_name), generate_labelled_table(1_000_000, 10)
        pl.from_pandas(table).write_csv(directory / "big.csv")

        def measure_python(*arguments: str) -> float:
            command = [sys.executable, *arguments]
            run_process = partial(
                subprocess.run, command, cwd=directory, check=True, capture_output=True
            )
            return measure_min_time(run_process, 1)

        command = ("-m", "urmc_widgets", "rank", "big.csv", "-o", "out.csv")
        timings = [
            (measure_python("-c", POLARS_SCRIPT), measure_python(*command)) for _ in range(5)
        ]
        baseline_seconds, urmc_seconds = map(min, zip(*timings, strict=True))
        yield Result(
            "a Polars script, CSV to CSV, 1,000,000 x 10", format_duration(baseline_seconds)
        )
        measurement = (
            f"{format_duration(urmc_seconds)}, {urmc_seconds / baseline_seconds:.2f} times as long"
        )
        yield Result(
            "urmc rank, the same",
            measurement,
            "at most 1.5 times",
            urmc_seconds <= 1.5 * baseline_seconds,
        )

        for ranking, max_seconds_by_suffix in (
            (urmc.rank(table), {"csv": 3, "parquet": None, "json": None}),
            (urmc.rank(generate_labelled_table(200_000, 20)), {"xlsx": 12}),
        ):
            for suffix, max_seconds in max_seconds_by_suffix.items():
                seconds = measure_min_time(
                    partial(save_ranking, ranking, directory / f"out.{suffix}", False), 1
                )
                size = f"{len(ranking.labels):,} x {len(ranking.weights)}"
                yield create_time_result(f"writing .{suffix}, {size}", seconds, max_seconds)
        yield from benchmark_homework(directory, 80)
