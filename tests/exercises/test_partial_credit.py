"""The marker, against simulated students who share no code with it."""

import random
from itertools import permutations

import pytest
from bs4 import BeautifulSoup

import urmc_widgets as urmc
from tests.exercises.simulated_students import (
    ROBOTS,
    fill_constant_sheet,
    fill_random_sheet,
    list_errors,
    solve_sheet,
)
from urmc_widgets.exercises.copy_detection import CopyDetector
from urmc_widgets.exercises.form_fields import build_field_groups, build_form_fields
from urmc_widgets.exercises.generator import rank_exercise_table
from urmc_widgets.exercises.grade_feedback import render_feedback
from urmc_widgets.exercises.partial_credit import compute_points, grade_sheet

FRAMES = [urmc.exercise(seed).data for seed in range(6)]
TABLES = [frame.to_numpy().tolist() for frame in FRAMES]
RANKINGS = list(map(rank_exercise_table, FRAMES))
FIELDS = list(map(build_form_fields, RANKINGS))
SOLUTIONS = list(map(solve_sheet, TABLES))
DETECTOR = CopyDetector(FIELDS)
RANKING = RANKINGS[1]


def grade_answers(index, answers):
    return grade_sheet(RANKINGS[index], FIELDS[index], answers)


def compute_total(index, answers):
    return compute_points(grade_answers(index, answers).grades)["total"]


def list_lost_boxes(index, answers):
    grades = grade_answers(index, answers).grades
    assert DETECTOR.find_source(grades) is None
    return [grade.field.name for grade in grades if not grade.has_credit]


def render_feedback_text(index, answers):
    ranking = RANKINGS[index]
    html = render_feedback(ranking, build_field_groups(ranking), grade_answers(index, answers))
    return BeautifulSoup(html, "html.parser").text


@pytest.mark.parametrize("carries_errors", [True, False])
def test_a_single_error_costs_one_box(carries_errors):
    rng = random.Random(0)
    for name in SOLUTIONS[0]:
        for index in rng.sample(range(len(TABLES)), 2):
            errors = {name: rng.choice(list_errors(name, SOLUTIONS[index][name]))}
            answers = solve_sheet(TABLES[index], errors, carries_errors=carries_errors)
            lost = list_lost_boxes(index, answers)
            assert len(lost) == 1 if name.startswith("place") else lost == [name]


@pytest.mark.parametrize("error_count", [2, 3])
def test_independent_errors_cost_at_most_that_many_boxes(error_count):
    rng, lost_counts = random.Random(error_count), []
    for index in list(range(len(TABLES))) * 8:
        solution = SOLUTIONS[index]
        names = rng.sample(list(solution), error_count)
        errors = {name: rng.choice(list_errors(name, solution[name])) for name in names}
        lost_counts.append(len(list_lost_boxes(index, solve_sheet(TABLES[index], errors))))
    assert max(lost_counts) == error_count
    # An error can cancel another.
    assert sum(lost_counts) / len(lost_counts) > error_count - 0.2


def test_a_weight_of_zero_and_tied_scores_are_followed():
    answers = solve_sheet(TABLES[1], {"weight-2-0": lambda _: 0})
    assert list_lost_boxes(1, answers) == ["weight-2-0"]
    answers = solve_sheet(TABLES[1], {"score-0": lambda _: float(SOLUTIONS[1]["score-1"])})
    swapped = {"Bolt": "Cog", "Cog": "Bolt"}
    assert list_lost_boxes(1, answers) == ["score-0"]
    assert list_lost_boxes(1, {k: swapped.get(v, v) for k, v in answers.items()}) == ["score-0"]


def test_a_copied_sheet_earns_at_most_20_and_its_source_is_found():
    for index, source in permutations(range(len(TABLES)), 2):
        grades = grade_answers(index, SOLUTIONS[source]).grades
        assert compute_points(grades)["total"] <= 20
        assert DETECTOR.find_source(grades) == source
    own_cells = {name: text for name, text in SOLUTIONS[0].items() if name.startswith("normal")}
    assert DETECTOR.find_source(grade_answers(0, SOLUTIONS[3] | own_cells).grades) == 3


def test_constant_and_random_sheets_earn_at_most_20():
    rng = random.Random(0)
    for index, names in enumerate(SOLUTIONS):
        for number in (0.021, SOLUTIONS[index]["r-0"], 100):
            assert compute_total(index, fill_constant_sheet(names, number, "A", ROBOTS)) <= 20
            assert compute_total(index, fill_random_sheet(names, rng)) <= 20


def test_frequent_errors_are_not_followed():
    answers = solve_sheet(TABLES[1], {f"r-{step}": lambda r: -3 * r for step in range(6)})
    grades = grade_answers(1, answers).grades
    assert not any(grade.has_credit for grade in grades if grade.field.kind in ("weight", "score"))
    assert "6 of your 6 values of r" in render_feedback_text(1, answers)


def test_weights_do_not_pass_on_frequent_errors_in_r():
    for index, table in enumerate(TABLES):
        answers = solve_sheet(table, {f"r-{step}": lambda r: -r for step in range(6)})
        grades = grade_answers(index, answers).grades
        assert not any(g.status == "follows" for g in grades if g.field.kind != "place")


def test_a_wrong_normalization_formula_keeps_the_points_of_the_other_parts():
    errors = {name: lambda value: value / 100 for name in SOLUTIONS[1] if name.startswith("normal")}
    points = compute_points(
        grade_answers(
            1, solve_sheet(TABLES[1], errors | {"r-0": lambda r: -r, "r-1": lambda r: -r})
        ).grades
    )
    assert (points["normalise"], points["correlate"], points["magnetise"]) == (0, 16.7, 40)


def test_only_a_normalized_value_may_be_a_percentage():
    answers = SOLUTIONS[1] | {"normalized-0-0": "70%", "normalized-0-1": "90 %", "r-0": "30%"}
    assert list_lost_boxes(1, answers) == ["r-0"]


@pytest.mark.parametrize(
    ("name", "answer", "reason"),
    [
        ("normalized-0-0", "7", "× 100 = 70"),
        ("r-0", "0.5", "= 0.3"),
        ("r-0", "", "left blank"),
        ("r-0", "3/10", "could not be read"),
        ("case-1", "B", "weights of 0.3 and 0 before the step, this is case A"),
        ("weight-1-0", "0.2", "0.3 + 0.1 = 0.4"),
        ("score-1", "10", "× (−1.1) = −10"),
        ("place-0", "Cog", "not Cog (−10)"),
    ],
)
def test_feedback_gives_the_reason_for_a_lost_box(name, answer, reason):
    text = render_feedback_text(1, SOLUTIONS[1] | {name: answer})
    assert reason in text.partition("Boxes that lost points")[2].partition("The solution")[0]


def test_one_mistake_costs_one_field_if_later_answers_follow_from_it():
    # The last r is 0.2 where it should be 0.1, so Range ends at -0.6 and Power at -1.2.
    assert RANKING.trace[5].r == pytest.approx(-0.1)
    scores = RANKING.scores_with([1.1, 1.5, -0.6, -1.2])
    answers = SOLUTIONS[1] | {
        "r-5": "−0,2",
        "weight-5-0": "-0.6",
        "weight-5-1": "-1.2",
    }
    answers |= {f"score-{row}": f"{score:.0f}" for row, score in enumerate(scores)}
    answers |= {
        f"place-{rank_index}": RANKING.labels[row]
        for rank_index, row in enumerate(scores.argsort()[::-1])
    }
    grades = grade_answers(1, answers).grades
    assert [grade.field.name for grade in grades if grade.status == "wrong"] == ["r-5"]
    assert {"weight-5-0", "weight-5-1"} < {
        grade.field.name for grade in grades if grade.status == "follows"
    }
    assert compute_points(grades) == {
        "normalise": 10,
        "correlate": 20.8,
        "magnetise": 40,
        "score": 15,
        "rank": 10,
        "total": 95.8,
    }


def test_all_zero_answers_earn_no_points():
    zeros = {field.name: "0" for field in build_form_fields(RANKING)}
    assert set(compute_points(grade_answers(1, zeros).grades).values()) == {0}
