from fractions import Fraction
from math import isqrt

import pytest
from bs4 import BeautifulSoup

import urmc_widgets as urmc


def compute_exact_r(x, y):
    dx, dy = ([value - Fraction(sum(column), 5) for value in column] for column in (x, y))
    assert all(deviation.denominator == 1 for deviation in dx + dy)
    squares = int(sum(a * a for a in dx) * sum(b * b for b in dy))
    assert isqrt(squares) ** 2 == squares
    return sum(a * b for a, b in zip(dx, dy, strict=True)) / isqrt(squares)


@pytest.mark.parametrize("cases", [None, *"ABCDEFGHIJ", "EGH", "all"])
@pytest.mark.parametrize("seed", [0, 7, "Zoë"])
def test_tables_have_round_numbers_and_cover_the_requested_cases(seed, cases):
    exercise = urmc.exercise(seed, cases=cases)
    data, ranking = exercise.data, urmc.rank(exercise.data)
    reached_cases = {step.case for step in ranking.trace}
    assert reached_cases >= set("ABCDEFGHIJ" if cases == "all" else cases or "")
    assert cases or len(reached_cases) >= 4
    assert (data * 10 % data.max() == 0).all(axis=None)
    for step in ranking.trace:
        r = compute_exact_r(*(data[name].tolist() for name in step.pair))
        assert (r * 10).denominator == 1
        assert 0 < abs(r) < 1
        assert min(map(abs, step.after)) > 0.09
        assert r > 0 or step.number == 1 or abs(step.before[0] - step.before[1]) > 0.09
    assert sorted(ranking.ranks) == [1, 2, 3, 4, 5]
    assert not ranking.notes


def test_a_seed_always_gives_the_same_table():
    assert urmc.exercise(1).data.to_numpy().tolist() == [
        [70, 18, 2, 10],
        [60, 12, 4, 25],
        [100, 14, 5, 5],
        [90, 20, 1, 15],
        [80, 16, 3, 20],
    ]
    assert urmc.exercise(2, cases="all").cases == "FAAFADJBDEHBICG"
    unseeded = urmc.exercise()
    assert urmc.exercise(unseeded.seed).data.equals(unseeded.data)


@pytest.mark.parametrize(("cases", "attributes"), [("BC", 4), ("all", 6)])
def test_different_seeds_give_the_same_shape_and_different_weights(cases, attributes):
    tables = [urmc.exercise(seed, cases=cases).data for seed in range(20)]
    assert {table.shape for table in tables} == {(5, attributes)}
    assert len({tuple(urmc.rank(table).weights.round(1)) for table in tables}) == 20


@pytest.mark.parametrize("attributes", range(2, 8))
def test_every_attribute_count_is_supported(attributes):
    assert urmc.exercise(3, attributes=attributes).data.shape == (5, attributes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cases": "AK"}, "no case 'K'"),
        ({"cases": 3}, "cases= takes letters"),
        ({"cases": "all", "attributes": 4}, "only 6 steps"),
        ({"cases": "all", "attributes": 5}, "cases B, C, D, E, G, H, I and J: the first attr"),
        ({"cases": "B", "attributes": 2}, "cannot reach case B"),
        ({"cases": "AB", "attributes": 3}, "cannot reach cases A and B: none of"),
        ({"attributes": 8}, "from 2 to 7"),
        ({"seed": 1.5}, "seed="),
    ],
)
def test_invalid_options_raise_an_error_that_names_the_cause(options, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.exercise(**options)


def test_changing_the_data_does_not_change_the_exercise():
    exercise = urmc.exercise(1)
    data = exercise.data
    data.iloc[0, 0] = -1
    assert exercise.data.iloc[0, 0] == 70


def test_only_the_solution_contains_the_calculations(tmp_path):
    exercise, pages = urmc.exercise(1), []
    for sheet in (
        exercise.solution(),
        exercise.worksheet(),
        exercise.worksheet(with_correlations=True),
    ):
        sheet.save_html(tmp_path / "sheet.html")
        pages.append(
            BeautifulSoup((tmp_path / "sheet.html").read_text("utf-8"), "html.parser").text
        )
    for line in ("60 ÷ 200 = 0.3", "Range: 0.1 − 0.9 = −0.8", "66 + 90 − 56 − 110 = −10"):
        assert [line in page for page in pages] == [True, False, False]
    assert ["−0.9" in page for page in pages] == [True, False, True]


def test_a_student_name_is_escaped(tmp_path):
    name = "</title><img src=x> & $x$"
    urmc.exercise(name).worksheet().save_html(tmp_path / "sheet.html")
    page = BeautifulSoup((tmp_path / "sheet.html").read_text("utf-8"), "html.parser")
    assert (page.h2.text, page.img) == (f"URMC exercise: {name}", None)


@pytest.mark.parametrize("options", [{}, {"cases": "c, b"}, {"cases": "all"}, {"attributes": 3}])
def test_a_sheet_shows_the_call_that_reproduces_its_table(options):
    exercise = urmc.exercise("O'Neil <b>", **options)
    for sheet in (exercise.worksheet(), exercise.solution()):
        call = BeautifulSoup(sheet._repr_html_(), "html.parser").code.text
        assert eval(call, {"urmc": urmc}).data.equals(exercise.data)
