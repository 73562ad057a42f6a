"""Chart images, animations, LaTeX and Markdown tables, and exercises."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import urmc_widgets as urmc

from .publish import generate_table
from .timing import Result, create_time_result, measure_min_time

CHART_NAMES = ("weights", "scores", "ranks", "distribution", "field")


def run_benchmarks() -> Iterator[Result]:
    rankings = {
        f"{object_count:,} × {attribute_count}": urmc.rank(
            generate_table(object_count, attribute_count)
        )
        for object_count, attribute_count in ((200, 8), (2000, 80))
    }
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        yield benchmark_animation(
            "200 × 49", urmc.rank(generate_table(200, 49)), directory, max_seconds=8
        )
        for size, ranking in rankings.items():
            yield from benchmark_charts(size, ranking, directory)
            yield benchmark_animation(size, ranking, directory)
    for attribute_count in (300, 1000):
        seconds = measure_min_time(
            partial(render_chart, "weights", urmc.rank(generate_table(200, attribute_count))), 1
        )
        yield create_time_result(
            f"charts.weights, displayed, 200 × {attribute_count:,}", seconds, 1
        )
    yield from benchmark_table_export(urmc.rank(generate_table(10_000, 8)))
    yield from benchmark_exercises()


def render_chart(chart_name: str, ranking: urmc.Ranking) -> object:
    return getattr(urmc.charts, chart_name)(ranking)._repr_mimebundle_()


def benchmark_charts(size: str, ranking: urmc.Ranking, directory: Path) -> Iterator[Result]:
    for name in CHART_NAMES:
        yield create_time_result(
            f"charts.{name}, displayed, {size}",
            measure_min_time(partial(render_chart, name, ranking), 2),
        )
    for name, suffix in (("field", "svg"), ("field", "pdf"), ("scores", "png"), ("weights", "png")):
        save = partial(
            urmc.save_image, getattr(urmc.charts, name)(ranking), directory / f"a.{suffix}"
        )
        yield create_time_result(
            f"charts.{name} as {suffix.upper()}, {size}", measure_min_time(save, 1)
        )


def benchmark_animation(
    size: str, ranking: urmc.Ranking, directory: Path, max_seconds: float | None = None
) -> Result:
    save = partial(urmc.save_gif, ranking, directory / "run.gif", progress=False)
    return create_time_result(f"The run as a GIF, {size}", measure_min_time(save, 1), max_seconds)


def benchmark_table_export(ranking: urmc.Ranking) -> Iterator[Result]:
    for export in (urmc.to_latex, urmc.to_markdown):
        seconds = measure_min_time(partial(export, ranking, "normalized"), 3)
        yield create_time_result(f"{export.__name__}, 10,000 × 8", seconds)
    frame = ranking.normalized
    seconds = measure_min_time(partial(frame.to_latex, float_format="%.2f", escape=True), 3)
    yield create_time_result("The same by pandas' to_latex", seconds)


def benchmark_exercises() -> Iterator[Result]:
    def generate_solutions(cases: str | None) -> list[object]:
        return [urmc.exercise(seed, cases=cases).solution() for seed in range(30)]

    for name, cases in (("any cases", None), ("all ten cases", "all")):
        yield create_time_result(
            f"30 exercises and solutions, {name}",
            measure_min_time(partial(generate_solutions, cases), 2),
        )
    exercise = urmc.exercise(0, cases="all")
    yield create_time_result(
        "Checking six wrong final weights", measure_min_time(partial(exercise.check, [1] * 6))
    )
