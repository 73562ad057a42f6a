"""Executing an explorer's generated code reproduces the displayed ranking exactly."""

import linecache
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import urmc_widgets as urmc
from tests.note_helpers import extract_values
from tests.rpc_client import RequestError, edit_cell, exclude_objects, get_object_id, send_request
from tests.samples import generate_table, load_eight_countries

NAMES = ['it\'s "x"', "back\\slash\n2", "naïve {x}", "a.b [usd]", "Score rank"]
GRADES = ["C", "B", "A"]


def create_edge_case_table():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(24, 1)) * [1, -1, 1, 1, 1] + rng.normal(20, 1, (24, 5))
    table = pd.DataFrame(values, columns=NAMES)
    table.iloc[[2, 7], 1] = np.nan
    table[NAMES[2]] = (table[NAMES[2]] * 100).astype(int)
    table[NAMES[4]] = table[NAMES[4]].rank()
    table.insert(0, "who", [f"o'{row % 22}\nraise SystemExit" for row in range(24)])
    return table.assign(
        kind=["x'y", 'p"q', None, "nan"] * 6,
        price=[f"{1000 + 37 * row:,}.5" for row in rng.permutation(24)],
        grade=rng.choice(GRADES, 24).tolist(),
        member=values[:, 0] > 20,
    )


def create_typed_table():
    table = create_edge_case_table().drop(columns="price")
    table["grade"] = pd.Categorical(table["grade"], GRADES, ordered=True)
    table["day"] = pd.to_datetime(["2020-01-01", "2021-05-05", None] * 8)
    table = table.astype({NAMES[0]: "float32", NAMES[1]: "Float64", "kind": "category"})
    return table.set_index(["who", "member"]).rename(columns={NAMES[3]: pd.Timestamp("2020")})


def write_csv(directory):
    path = directory / "it's a table.csv"
    create_edge_case_table().drop(columns="price").to_csv(
        path, index=False, sep=";", decimal=",", na_rep="?!"
    )
    return path


ORDINAL_OPTIONS = {"ordinal": {"grade": GRADES}}
INPUTS = {
    "pandas": lambda _: (create_edge_case_table().drop(columns="price"), ORDINAL_OPTIONS),
    "numbers as text": lambda _: (
        create_edge_case_table(),
        {"lower_is_better": "price", "others": "follow"},
    ),
    "some attributes": lambda _: (
        create_edge_case_table(),
        {"attributes": NAMES[2::-1], "label": "kind"},
    ),
    "pandas types": lambda _: (create_typed_table(), {"order": "strongest"}),
    "repeated headers": lambda _: (
        create_edge_case_table()[NAMES].set_axis([*"aabb", 7], axis=1),
        {},
    ),
    "array": lambda _: (
        create_edge_case_table()[NAMES].to_numpy(),
        {"higher_is_better": 1, "others": "keep"},
    ),
    "polars": lambda _: (pl.from_pandas(create_edge_case_table()), ORDINAL_OPTIONS),
    "excluded": lambda _: (
        create_edge_case_table()[NAMES],
        {"exclude": [3], "transform": {NAMES[0]: "log"}},
    ),
    "path": lambda directory: (
        write_csv(directory),
        {"na_values": np.array(["?!", "?"]), "decimal": ",", **ORDINAL_OPTIONS},
    ),
    "ranking": lambda _: (
        urmc.rank(create_edge_case_table()).rerank(range(3, 24)),
        {"missing": "mean"},
    ),
}


def generate_change(explorer, rng):
    scenario = send_request(explorer, "get_scenario")
    attribute = scenario["attributes"][rng.integers(len(scenario["attributes"]))]
    attribute_params, other_attribute = (
        {"attribute": attribute["name"]},
        scenario["attributes"][rng.integers(2)],
    )
    object_id = get_object_id(explorer, int(rng.integers(scenario["rows"][0])))
    column = str(explorer.ranking.weights.index[rng.integers(len(explorer.ranking.weights))])
    text = str(rng.choice(["", "1", "0.1", "-2e3"]))
    changes = [
        ("set_attributes_enabled", {"attributes": [attribute["name"]], "on": not attribute["on"]}),
        ("move_attribute", {**attribute_params, "before": other_attribute["name"]}),
        ("set_direction", {**attribute_params, "direction": int(rng.integers(-1, 2))}),
        ("flip_ranking", {}),
        ("set_option", {"option": "correlation", "value": "spearman"}),
        ("set_option", {"option": "outliers", "value": "cap"}),
        ("set_option", {"option": "normalize", "value": "rank"}),
        ("set_transform", {**attribute_params, "transform": "sqrt"}),
        ("confirm_orientation", {}),
        ("set_min_coverage", {"percent": "85"}),
        ("exclude_objects", {"objects": [object_id]}),
        ("remove_filter", {"id": scenario["filters"][0]["id"] if scenario["filters"] else ""}),
        ("edit_cells", {"object": object_id, "cells": {column: text}}),
        ("edit_cells", {"object": object_id, "cells": {column: "2"}}),
        *(generate_filter(explorer, scenario["columns"], rng) for _ in range(2)),
    ]
    remedies = [
        remedy
        for finding in send_request(explorer, "get_findings")
        for remedy in finding["remedies"]
    ]
    changes += [("apply_remedy", {"id": remedy["id"]}) for remedy in remedies[:2]]
    return changes[rng.integers(len(changes))]


def generate_filter(explorer, columns, rng):
    column = columns[rng.integers(len(columns))]
    filter_state = send_request(explorer, "get_column_values", column=column, search="")
    if "range" in filter_state:
        low, high = filter_state["range"]
        bounds = [(low, ""), ("", high), (low, high)][rng.integers(3)]
        return "filter_range", {"column": column, "low": bounds[0], "high": bounds[1]}
    is_inclusive = bool(rng.integers(2))
    values = [
        filter_state["values"][index][0] for index in rng.permutation(len(filter_state["values"]))
    ]
    return "filter_values", {
        "column": column,
        "values": values[1:] if is_inclusive else values[:1],
        "only": is_inclusive,
    }


def create_final_change(explorer, iteration):
    """Return an exclusion at iteration 26 and otherwise an edit, so that the two are combined."""
    if iteration == 26:
        return "exclude_objects", {"objects": [get_object_id(explorer, 0)]}
    cells = {str(explorer.ranking.weights.index[0]): "1"}
    return "edit_cells", {"object": get_object_id(explorer, 0), "cells": cells}


def apply_with_remedies(explorer, method, params, rng):
    try:
        send_request(explorer, method, **params)
    except RequestError as error:
        assert "Error" not in str(error)  # noqa: PT017
        if error.remedies:
            apply_with_remedies(
                explorer,
                "apply_remedy",
                {"id": rng.choice([*error.remedies.values()])},
                rng,
            )


def assert_reproduces(explorer, code, **namespace):
    exec(code, namespace)
    for field in ("weights", "scores", "ranks"):
        actual, expected = (
            getattr(ranking, field) for ranking in (namespace["ranking"], explorer.ranking)
        )
        pd.testing.assert_series_equal(actual, expected, check_exact=True, obj=code)


@pytest.mark.parametrize("kind", INPUTS)
def test_the_code_reproduces_random_sequences_of_changes(kind, tmp_path):
    data, options = INPUTS[kind](tmp_path)
    explorer = urmc.explore(data, **options)
    rng, codes = np.random.default_rng(list(INPUTS).index(kind)), set()
    for iteration in range(30):
        codes.add(code := explorer.to_code("data"))
        assert_reproduces(explorer, code, data=data)
        method, params = ("reset", {}) if iteration == 14 else generate_change(explorer, rng)
        if iteration in (26, 27):
            method, params = create_final_change(explorer, iteration)
        apply_with_remedies(explorer, method, params, rng)
        if (public_code := explorer._generate_public_code()) and not public_code.startswith("#"):
            assert_reproduces(explorer, public_code, data=data, original=data)
    assert len(codes) >= 12
    assert any("loc[" in code and "keep" in code for code in codes)
    if isinstance(data, pd.DataFrame):
        pd.testing.assert_frame_equal(data, INPUTS[kind](tmp_path)[0])


def run_cell(source, namespace):
    """Execute `source` with its text in `linecache`, as a notebook does, and return `w`."""
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    exec(compile(source, "<cell>", "exec"), namespace)
    return namespace["w"]


def get_statements(explorer):
    return explorer.to_code().split("\n\n")[1].splitlines()[:-3]


def test_the_code_has_the_expected_statements():
    namespace = {"urmc": urmc, "paper": load_eight_countries().astype(float), "table": None}
    explorer = run_cell("w = urmc.explore(paper)", namespace)
    exclude_objects(explorer, 4)
    send_request(explorer, "flip_ranking")
    assert get_statements(explorer) == [
        'ranking = urmc.rank(paper, exclude=["Italy"], best=["Spain", "France", "Finland"])'
    ]
    send_request(explorer, "reset")
    send_request(explorer, "filter_range", column="GDP", low="28000", high="")
    edit_cell(explorer, 0, "LEB", "70")
    assert get_statements(explorer) == [
        "whole = urmc.rank(paper)",
        "new_table = whole.data",
        'keep = new_table["GDP"].ge(28000)',
        'new_table.loc[whole.labels.isin(["Finland"]), "LEB"] = 70',
        'ranking = urmc.rank(new_table[keep], attributes=["GDP", "LEB", "IMR", "Tub"])',
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "w = urmc.explore(europe)",
        "result = urmc.rank(europe, missing='mean')\nw = urmc.explore(result)",
        "é = 1; w = urmc.lesson(\n    step=0,\n    data=data[  # not all\n data.GDP < 40000],\n)",
        "w = urmc.explore(urmc.rank(europe) if é else None)",
        "def show(t):\n    return urmc.explore(t)\nw = show(europe)",
        "w = urmc.explore(data); other = urmc.rank(europe); w.ranking = other",
    ],
)
def test_the_code_reproduces_the_ranking_for_any_input_expression(cell):
    namespace = {
        "urmc": urmc,
        "data": load_eight_countries(),
        "europe": load_eight_countries().drop("USA"),
        "é": 1,
    }
    explorer = run_cell(cell, namespace)
    exclude_objects(explorer, 1)
    send_request(explorer, "flip_ranking")
    assert_reproduces(explorer, explorer.to_code(), **namespace)


@pytest.mark.parametrize(
    "expression", ["ranking", "ranking.rerank(range(7))", "(ranking.data + 1)"]
)
def test_the_code_sets_new_ranking_if_its_input_reads_ranking(expression):
    original = urmc.rank(load_eight_countries())
    namespace = {"urmc": urmc, "ranking": original}
    explorer = run_cell(f"w = urmc.explore({expression})", namespace)
    exclude_objects(explorer, 1)
    send_request(explorer, "filter_range", column="GDP", low="28000", high="")
    for _ in range(2):
        exec(explorer.to_code(), namespace)
        assert namespace["ranking"] is original
        assert namespace["new_ranking"].scores.equals(explorer.ranking.scores)


def test_the_code_raises_if_its_input_differs():
    explorer = urmc.explore(load_eight_countries().drop("USA"))
    with pytest.raises(NameError):
        exec(explorer.to_code(), {})
    with pytest.raises(AssertionError, match="Not the same data"):
        exec(explorer.to_code(), {"data": load_eight_countries()})
    swapped = load_eight_countries().drop("USA").rename(index={"Spain": "UK", "UK": "Spain"})
    with pytest.raises(AssertionError, match="Not the same rows"):
        exec(explorer.to_code(), {"data": swapped})
    exclude_objects(explorer, 1)
    edit_cell(explorer, 0, "GDP", "30000")
    shuffled = {"data": load_eight_countries().drop("USA").iloc[::-1]}
    exec(explorer.to_code(), shuffled)
    assert shuffled["ranking"].ranks.to_dict() == explorer.ranking.ranks.to_dict()


@pytest.mark.parametrize("label", ["broken \udc80", (1, 2)], ids=["lone surrogate", "tuple"])
def test_the_code_checks_labels_that_pandas_cannot_hash(label):
    data = load_eight_countries().set_axis(pd.Index([label, *range(7)], dtype=object))
    explorer = urmc.explore(data)
    assert_reproduces(explorer, explorer.to_code("data"), data=data)


def test_a_column_stays_an_attribute_after_its_direction_is_removed():
    data = generate_table(30, 3).assign(born=1960 + np.arange(30) * 7 % 40)
    explorer = urmc.explore(data, higher_is_better="born", others="keep")
    send_request(explorer, "set_direction", attribute="born", direction=0)
    assert "born" in explorer.ranking.weights
    assert_reproduces(explorer, explorer.to_code("data"), data=data)


def test_the_public_code_has_no_path_and_no_excluded_names(tmp_path):
    data = load_eight_countries().assign(clinic=["secret", "open"] * 4, pay_rank=range(8))
    data.to_csv(path := tmp_path / "staff.csv")
    explorer = urmc.explore(path)
    assert explorer._generate_public_code() == ""
    edit_cell(explorer, 0, "LEB", "77.77")
    send_request(explorer, "filter_values", column="clinic", values=["open"], only=True)
    send_request(explorer, "filter_range", column="pay_rank", low="2", high="")
    send_request(explorer, "flip_ranking")
    code = explorer._generate_public_code()
    assert not re.search("staff|clinic|open|secret|pay_rank|Finland|77.77", code)
    assert_reproduces(explorer, code, data=path)
    (description,) = explorer._describe_public_changes()
    terms = [*data.columns, "Finland", "staff", "open", "secret", "rows"]
    assert extract_values(description, terms) == [5, 8, "rows"]
    explorer = urmc.explore(data, ordinal={"clinic": ["open", "secret"]})
    send_request(explorer, "set_attributes_enabled", attributes=["clinic"], on=False)
    assert "not saved" in explorer._generate_public_code()


@pytest.mark.parametrize("name", ["table", "keep", "ranking", "math"])
def test_the_code_does_not_overwrite_the_input_variable(name):
    data = create_edge_case_table().drop(columns="price")
    explorer = urmc.explore(data)
    edit_cell(explorer, 0, NAMES[0], "20")
    exclude_objects(explorer, 3)
    namespace = {name: data}
    exec(explorer.to_code(name), namespace)
    assert namespace[name] is data


@pytest.mark.parametrize("name", ["my data", "class", create_edge_case_table()])
def test_name_must_be_a_valid_identifier(name):
    with pytest.raises(urmc.InputError, match="name of the variable"):
        urmc.explore(create_edge_case_table()).to_code(name)
