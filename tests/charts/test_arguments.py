import inspect
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import urmc_widgets as urmc
from tests.samples import generate_table, load_eight_countries

PAPER_RANKING = urmc.rank(load_eight_countries())
RANKING_CHART_NAMES = ["weights", "scores", "ranks", "distribution", "field"]
CHART_INPUTS = dict.fromkeys(RANKING_CHART_NAMES, PAPER_RANKING) | {
    "slopes": urmc.movement(PAPER_RANKING, PAPER_RANKING)
}
INVALID_VALUES = ["dark", -1, 2.5, [[]], {"a": 1}, object()]


def test_the_dark_palette_is_accessible_in_a_new_interpreter():
    code = "import urmc_widgets as urmc; print(urmc.charts.theme.DARK.paper)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "#15181e"


@pytest.mark.parametrize("name", RANKING_CHART_NAMES)
def test_a_data_frame_is_ranked_before_charting(name):
    chart_function = getattr(urmc.charts, name)
    assert chart_function(load_eight_countries()).datasets == chart_function(PAPER_RANKING).datasets


@pytest.mark.parametrize("name", CHART_INPUTS)
def test_every_invalid_argument_raises_input_error(name):
    chart_function = getattr(urmc.charts, name)
    first_parameter, *options = inspect.signature(chart_function).parameters
    for argument in (first_parameter, *options):
        for invalid_value in INVALID_VALUES:
            with pytest.raises(urmc.InputError):
                chart_function(**{first_parameter: CHART_INPUTS[name], argument: invalid_value})


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("scores", {"selected": "Finnland"}, "Did you mean 'Finland'"),
        ("scores", {"step": 7}, "step"),
        ("scores", {"top": -1}, "top="),
        ("ranks", {"top": 0, "bottom": 0}, "top="),
        ("weights", {"by": "wave"}, "'sweep'"),
        ("weights", {"palette": "dark"}, "urmc.charts.theme.DARK"),
        ("field", {"width": 50}, "width="),
        ("field", {"palette": replace(urmc.charts.theme.DARK, ink="red")}, "'#rrggbb', not 'red'"),
    ],
)
def test_the_error_names_the_invalid_option(name, options, message):
    with pytest.raises(urmc.InputError, match=message):
        getattr(urmc.charts, name)(PAPER_RANKING, **options)


@pytest.mark.parametrize("name", RANKING_CHART_NAMES)
def test_no_ranked_objects_raises_an_error_with_a_working_remedy(name):
    is_missing = np.tile(np.eye(3, dtype=bool), (4, 1))
    ranking = urmc.rank(generate_table(12, 3).mask(is_missing), min_coverage=1)
    chart_function = getattr(urmc.charts, name)
    with pytest.raises(urmc.InputError, match="No row is ranked") as error_info:
        chart_function(ranking)
    assert chart_function(ranking.rerank(**error_info.value.remedies[0])).datasets
