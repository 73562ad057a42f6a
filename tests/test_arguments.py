"""An invalid argument to a public function raises InputError, and no other exception."""

import inspect
from functools import cache

import ipywidgets
import pytest

import urmc_widgets as urmc

INVALID_VALUES = [None, "wrong", -1, 2.5, [None], {"wrong": "wrong"}, object()]
TABLE = urmc.datasets.load("eight_countries")
RANKING = urmc.rank(TABLE)


@cache
def compute_results():
    return {
        "explanation": RANKING.explain("USA"),
        "stability": urmc.stability(RANKING, resamples=5, orders=2),
        "comparison": urmc.compare(RANKING, methods=["equal"]),
        "movement": urmc.movement(RANKING, RANKING.rerank(normalize="minmax")),
    }


def iter_valid_calls():
    """Yield each public callable, with valid values for its required arguments."""
    exercise, explorer, results = urmc.exercise(1), urmc.explore(RANKING), compute_results()
    TABLE.to_csv("table.csv")
    yield urmc.rank, [TABLE], {}
    yield urmc.fit, [TABLE], {}
    yield urmc.read_table, ["table.csv"], {}
    yield urmc.explore, [RANKING], {}
    yield urmc.lesson, [RANKING], {}
    yield urmc.Poles, [RANKING], {}
    yield urmc.stability, [RANKING], {"resamples": 2, "orders": 1}
    yield urmc.compare, [RANKING], {"methods": ["equal"]}
    yield urmc.movement, [RANKING, RANKING], {}
    yield urmc.to_latex, [RANKING], {}
    yield urmc.to_markdown, [RANKING], {}
    yield urmc.exercise, [], {"seed": 1}
    yield urmc.datasets.load, ["cars"], {}
    yield urmc.datasets.about, ["cars"], {}
    yield RANKING.rerank, [], {}
    yield RANKING.explain, ["USA"], {}
    yield RANKING.scores_with, [[1, 1, 1, 1]], {}
    yield RANKING.rows, [[0]], {}
    yield RANKING.trace.weights_at, [1], {}
    yield RANKING.model.score, [TABLE], {}
    yield explorer.save_html, ["page.html"], {}
    yield explorer.to_code, [], {}
    yield exercise.check, [], {}
    yield exercise.worksheet, [], {}
    yield exercise.solution().save_html, ["sheet.html"], {}
    for result in results.values():
        yield result.chart, [], {}
    for name in ("field", "scores", "ranks", "weights", "distribution"):
        yield getattr(urmc.charts, name), [RANKING], {}
    yield urmc.charts.waterfall, [results["explanation"]], {}
    yield urmc.charts.slopes, [results["movement"]], {}
    yield urmc.charts.rank_against_rank, [results["comparison"], "equal"], {}
    for name in (
        "column_orders",
        "leave_outs",
        "rank_intervals",
        "rank_spread",
        "weight_intervals",
    ):
        yield getattr(urmc.charts, name), [results["stability"]], {}
    # Rendering is slow, so these also get an invalid path, which must be rejected before rendering.
    yield urmc.save_image, [urmc.charts.weights(RANKING), "nowhere/chart.svg"], {}
    yield urmc.save_gif, [RANKING, "nowhere/run.gif"], {}


def iter_unexpected_exceptions(function, arguments, keywords):
    signature = inspect.signature(function)
    valid_arguments = signature.bind(*arguments, **keywords).arguments
    for name, parameter in signature.parameters.items():
        name = "no_such_option" if parameter.kind is parameter.VAR_KEYWORD else name
        for invalid_value in INVALID_VALUES:
            try:
                function(**{**valid_arguments, name: invalid_value})
            except urmc.InputError:
                pass
            except Exception as error:
                yield f"{function.__qualname__}({name}={invalid_value!r}): {error!r:.100}"
                break


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    ipywidgets.Widget.close_all()


def test_an_invalid_argument_raises_input_error():
    failures = [line for call in iter_valid_calls() for line in iter_unexpected_exceptions(*call)]
    assert not failures, "\n".join(failures)
