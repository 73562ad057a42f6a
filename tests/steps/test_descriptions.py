import numpy as np
import pytest

import urmc_widgets as urmc
from tests.samples import generate_table, load_eight_countries
from urmc_widgets.engine.magnetism import CASES, classify_case
from urmc_widgets.steps.cases import CASE_EXAMPLES, PSEUDOCODE
from urmc_widgets.steps.descriptions import (
    classify_steps,
    describe_flip,
    describe_steps,
    describe_sweeps,
)


def describe_step(first, second, r):
    [(_, template)], _ = classify_steps(*np.array([[first], [second], [r]], dtype=float))
    return template.format(first="a", second="b", r=r)


def test_step_descriptions_for_the_papers_example():
    descriptions = describe_steps(urmc.rank(load_eight_countries()).trace)
    assert descriptions[0] == (
        "GDP falls as LEB rises (r = −0.80), so they repel: with level weights the first, GDP,"
        " goes up and LEB down. LEB turns negative."
    )
    assert descriptions[3] == (
        "LEB and IMR rise together (r = +0.36) and are both negative, so each pulls the other"
        " deeper into that cluster."
    )


@pytest.mark.parametrize(
    ("step_inputs", "expected_suffix"),
    [
        ((0.2, -0.2, 0.5), "They swap clusters."),
        ((1.0, -0.2, 0.5), "b turns positive."),
        ((0.2, 0.9, -0.5), "a turns negative."),
        ((0.9, -0.5, 0.5), "b turns positive."),
        ((0.5, -0.9, 0.5), "towards its side."),
        ((0.4, 0.1, 0.0), "neither moves."),
    ],
)
def test_step_description_reports_cluster_changes(step_inputs, expected_suffix):
    assert describe_step(*step_inputs).endswith(expected_suffix)


def test_braces_in_a_name_are_not_placeholders():
    ranking = urmc.rank(load_eight_countries().rename(columns={"GDP": "{second} {0}"}))
    assert describe_steps(ranking.trace)[0].startswith("{second} {0} falls as LEB rises")


def test_sweep_description_counts_attractions_and_repulsions():
    assert describe_sweeps(urmc.rank(load_eight_countries()).trace) == [
        "GDP meets each of the 3 attributes after it: it attracts 1 and repels 2.",
        "LEB meets each of the 2 attributes after it: it attracts 1 and repels 1.",
        "IMR meets the last attribute, Tub, and they repel.",
    ]
    assert len(describe_sweeps(urmc.rank(generate_table(9, 2)).trace)) == 1


def test_flip_description_names_a_few_weights_and_counts_many():
    assert describe_flip(["Tub"], 4).endswith("Tub changes sign.")
    assert describe_flip(["LEB", "Tub"], 4).endswith("LEB and Tub change sign.")
    assert describe_flip(list("abcd"), 4).endswith("every weight changes sign.")
    assert describe_flip(list("abcde"), 9).endswith("5 of the 9 weights change sign.")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.letter)
def test_each_case_has_a_matching_example_and_one_pseudocode_branch(case):
    assert CASES[classify_case(*CASE_EXAMPLES[case.letter][1])] is case
    [branch] = [text for depth, text, cases in PSEUDOCODE if depth == 2 and case.letter in cases]
    if not case.is_attraction:
        assert f"a moves |r| {'up' if case.move_signs[0] > 0 else 'down'}" in branch
    else:
        assert ("both move" in branch) == (case.move_signs[0] == case.move_signs[1])
