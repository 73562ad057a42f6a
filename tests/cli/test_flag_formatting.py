"""A remedy that is printed as flags parses to the same options as its Python form."""

import csv
import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import urmc_widgets as urmc
from urmc_widgets.cli.arguments import parse_arguments
from urmc_widgets.cli.flag_formatting import format_option_as_flags
from urmc_widgets.cli.flags import extract_rank_options
from urmc_widgets.errors import use_option_formatter
from urmc_widgets.text.phrase_formatting import format_label

NAMES = [
    *("-log10(p)", "--top", "--", "-", "-5", "- a b", "noise, dB", "-a,b", "x", "x,x", "a=b", "=1"),
    *('"q"', '"a"=b', "it's", "$HOME", "`a`!", "a\\b", "a  b", "%s", "#1", "*", "größe", ">=5"),
]
NAME = st.sampled_from(NAMES)
NAME_LIST = st.lists(NAME, max_size=5, unique=True)
LEVELS = st.lists(NAME, min_size=2, max_size=4, unique=True)
ROW_LIST = st.lists(st.integers(20, 30), max_size=5, unique=True).map(sorted)
LABEL_LIST = st.lists(NAME | st.tuples(NAME, st.sampled_from([2020, -1, 2.0])), max_size=4)
STRATEGY_BY_OPTION = {
    "attributes": NAME_LIST | NAME_LIST.map(tuple),
    "lower_is_better": NAME_LIST,
    "label": NAME | NAME_LIST.filter(lambda names: len(names) != 1).map(tuple),
    "exclude": LABEL_LIST,
    "ordinal": LEVELS | st.dictionaries(NAME, LEVELS, max_size=2),
    "transform": st.none() | st.dictionaries(NAME, st.just("log"), max_size=3),
    "units": st.just("convert") | st.dictionaries(NAME, st.sampled_from(["$", "km/h"]), max_size=2),
    "decimal": st.just(",") | st.dictionaries(NAME, st.sampled_from(".,"), max_size=2),
    "na_values": st.lists(NAME | st.sampled_from([-999, 0.5]), max_size=3),
    "text": NAME_LIST,
    "keep_rows": ROW_LIST,
}


def parse_printed_remedy(path, options):
    with use_option_formatter(format_option_as_flags):
        flags = urmc.Remedy("", **options).spelt(" ")
    return extract_rank_options(parse_arguments(["rank", str(path), *shlex.split(flags)]))


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    rows = [["name", *NAMES], *([name, *range(len(NAMES))] for name in "ABC")]
    return write_rows(tmp_path_factory.mktemp("flags") / "table.csv", rows)


@settings(derandomize=True, max_examples=20, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.fixed_dictionaries(STRATEGY_BY_OPTION))
def test_a_printed_remedy_equals_its_python_form(path, options):
    # Labels and markers are matched by their text. An empty mapping or row list is the default.
    expected = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in options.items()
        if value not in (None, {}) and (value or name != "keep_rows")
    }
    for name in ("exclude", "na_values"):
        expected[name] = list(map(format_label, options[name]))
    assert parse_printed_remedy(path, options | {"header": [1]}) == expected | {"header": [1]}


@pytest.mark.parametrize(
    "options",
    [
        {"label": [], "header": False, "separator": "\t", "transpose": True},
        {"pivot": ["Series Name", "2019"], "exclude": ["Korea, Rep."], "sheet": "-1"},
    ],
)
def test_reading_options_round_trip(path, options):
    assert parse_printed_remedy(path, options) == options


def test_a_pivoted_column_s_name_is_not_split_at_its_comma(tmp_path):
    names = ["GDP, total", "-log10(p)", "life"]
    rows = [[town, name, len(town + name)] for town in ("Aue", "Bonn", "Celle") for name in names]
    path = write_rows(tmp_path / "long.csv", [["town", "series", "value"], *rows])
    options = {"pivot": "series", "attributes": names}
    assert parse_printed_remedy(path, options) == options
