import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc

EXERCISE = urmc.exercise(1)
RANKING = urmc.rank(EXERCISE.data)
ATTRIBUTE_NAMES = ["Speed", "Grip", "Range", "Power"]
PAIR_WEIGHTS = [(0.3, 0.3), (0.4, 0.1), (1.1, -0.7), (1.2, -0.8), (1.5, -1.0), (-0.7, -1.1)]
STEP_WEIGHTS = [RANKING.trace.weights_at(step).round(1).tolist() for step in range(1, 7)]
FINAL_WEIGHTS = [1.1, 1.5, -0.7, -1.1]


def compute_student_weights(exercise, *, r_factor=1.0, wrong_step=None):
    """Return each step's weights, with r times `r_factor` and a move reversed at `wrong_step`."""
    trace = urmc.rank(exercise.data).trace
    weights, rows = [0.0] * len(trace.attributes), []
    for step, (i, j) in zip(trace, trace.pairs, strict=True):
        a, b, magnitude = weights[i], weights[j], round(abs(step.r) * r_factor, 2)
        moves_up = (b >= 0, a >= 0) if step.r >= 0 else (a >= b, a < b)
        weights[i] = round(a + (magnitude if moves_up[0] else -magnitude), 2)
        weights[j] = round(
            b + (magnitude if moves_up[1] != (step.number == wrong_step) else -magnitude), 2
        )
        rows.append(list(weights))
    return rows


@pytest.mark.parametrize(
    "answer",
    [
        PAIR_WEIGHTS,
        STEP_WEIGHTS,
        [[0, 0, 0, 0], *STEP_WEIGHTS],
        np.array(STEP_WEIGHTS),
        pd.DataFrame(STEP_WEIGHTS),
        pd.DataFrame(STEP_WEIGHTS, columns=ATTRIBUTE_NAMES)[ATTRIBUTE_NAMES[::-1]],
        pd.DataFrame(STEP_WEIGHTS, columns=ATTRIBUTE_NAMES).assign(step=range(1, 7)),
        pd.DataFrame(STEP_WEIGHTS, columns=ATTRIBUTE_NAMES).to_dict("list"),
        RANKING.trace.to_frame(),
        [
            dict(zip(step.pair, after, strict=True))
            for step, after in zip(RANKING.trace, PAIR_WEIGHTS, strict=True)
        ],
        dict(enumerate(PAIR_WEIGHTS, 1)),
        FINAL_WEIGHTS,
        ["+1.1", "1.5", "−0.7", "-1.1"],
        pd.Series(FINAL_WEIGHTS),
        RANKING.weights[::-1],
        {"power": -1.1, "range": -0.7, "grip": 1.5, "speed": 1.1},
    ],
)
def test_a_correct_answer_is_accepted_in_every_format(answer):
    feedback = EXERCISE.check(answer, scores=RANKING.scores, order=RANKING.table.index)
    assert (bool(feedback), feedback.complete, feedback.step) == (True, True, None)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (PAIR_WEIGHTS[:2], "Next is step 3 of 6: Speed and Power."),
        ([*PAIR_WEIGHTS[:2], (None, None), ..., None], "Next is step 3"),
        ({4: PAIR_WEIGHTS[3]}, "Next is step 5"),
        ({"Speed": 1.1}, "final weight of Grip, Range and Power; the scores; the order."),
    ],
)
def test_feedback_on_a_partial_answer_names_the_next_step(answer, advice):
    feedback = EXERCISE.check(answer)
    assert (feedback.correct, feedback.complete) == (True, False)
    assert advice in feedback.message


@pytest.mark.parametrize("answer", [None, [], {}, [None] * 4, [(None, None)], pd.DataFrame()])
def test_an_empty_answer_is_not_correct(answer):
    assert not EXERCISE.check(answer)


@pytest.mark.parametrize("seed", range(4))
def test_the_first_wrong_step_is_reported_when_the_error_propagates(seed):
    exercise = urmc.exercise(seed, cases="all")
    for wrong_step in range(1, 16):
        rows = compute_student_weights(exercise, wrong_step=wrong_step)
        feedback = exercise.check(rows)
        assert (feedback.correct, feedback.step) == (False, wrong_step)
        case = exercise.cases[wrong_step - 1]
        assert f"it moved the wrong way. This is case {case}." in feedback.message


@pytest.mark.parametrize("wrong_step", range(1, 7))
def test_the_wrong_step_is_inferred_from_the_final_weights(wrong_step):
    feedback = EXERCISE.check(compute_student_weights(EXERCISE, wrong_step=wrong_step)[-1])
    assert not feedback
    assert feedback.step == wrong_step or f"at step {wrong_step}" in feedback.message


@pytest.mark.parametrize("r_factor", [10 / 3.16**2, 10 / 3.2**2])
@pytest.mark.parametrize("seed", range(4))
def test_a_rounded_square_root_may_be_carried_forward(seed, r_factor):
    exercise = urmc.exercise(seed, cases="all")
    assert exercise.check(compute_student_weights(exercise, r_factor=r_factor))


def test_an_error_of_a_tenth_exceeds_the_tolerance():
    for step in range(6):
        pairs = np.array(PAIR_WEIGHTS)
        pairs[step, 0] += 0.1
        assert EXERCISE.check(pairs).step == step + 1
    for error in 0.1 * np.eye(4):
        assert not EXERCISE.check(FINAL_WEIGHTS + error)


@pytest.mark.parametrize(
    ("work", "step", "explanation"),
    [
        ({"answer": [(0, 0)]}, 1, "Speed should be 0.3, not 0"),
        ({"answer": [(0.35, 0.3)]}, 1, "by 0.3, the size of r, and not by 0.35"),
        ({"normalised": [[70, 18, 40, 40]]}, None, "18 ÷ 20 × 100 = 90"),
        ({"answer": [(0.3, 0)]}, 1, "both weights of the pair move"),
        ({"answer": [(0.3, 0.3), (0.8, 0.5)]}, 2, "by 0.1, the size of r, and not by 0.5"),
        ({"answer": [*PAIR_WEIGHTS[:2], (0.7, -0.7)]}, 3, "add the move to the weight that it had"),
        ({"answer": [STEP_WEIGHTS[0], [0.4, 0.9, 0.1, 0]]}, 2, "Grip should still be 0.3"),
        ({"answer": [9, 9, 9, 9]}, None, "It moves at steps 1, 2 and 3"),
        ({"correlations": [0.3, 0.2], "answer": [(0.3, 0.3), (0.5, 0.2)]}, 2, "r is not 0.2"),
        ({"correlations": {("Power", "Grip"): 0.3}}, 5, "= −0.3"),
        ({"cases": "aafe"}, 4, "case F, not E"),
        ({"normalized": [[70, 18, 40, 40]]}, None, "18 ÷ 20 × 100 = 90"),
        ({"scores": {"Cog": 10}}, None, "− 110 = −10"),
        ({"scores": {"Cog": -11}}, None, "score is not −11"),
        ({"order": "Rivet, Cog"}, None, "Place 2 goes to Bolt, not Cog"),
    ],
)
def test_a_mistake_is_explained(work, step, explanation):
    feedback = EXERCISE.check(**work)
    assert (feedback.correct, feedback.step) == (False, step)
    assert explanation in feedback.message


def test_all_the_work_can_be_checked_at_once():
    assert EXERCISE.check(
        PAIR_WEIGHTS,
        normalized=RANKING.normalized,
        correlations=RANKING.correlations,
        cases=list("AAFFIH"),
        scores=RANKING.scores,
        order=RANKING.table.index,
    ).complete


def test_work_without_the_scores_or_the_order_is_not_complete():
    for work in ({}, {"scores": RANKING.scores}, {"order": RANKING.table.index}):
        feedback = EXERCISE.check(PAIR_WEIGHTS, **work)
        assert (feedback.correct, feedback.complete) == (True, False)


def test_scores_may_use_the_students_own_rounded_weights():
    weights = compute_student_weights(EXERCISE, r_factor=10 / 3.2**2)[-1]
    assert EXERCISE.check(weights, scores=RANKING.scores_with(weights).round())


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ({"answer": [1, 2, 3]}, "each of Speed, Grip, Range and Power, not 3 numbers"),
        ({"answer": [*PAIR_WEIGHTS, (1, 1)]}, "no step 7"),
        ({"answer": {"Sped": 1}}, "Did you mean 'Speed'"),
        ({"answer": [("up", 1)]}, "'up' is not a number"),
        ({"answer": "AAF"}, "cases="),
        ({"cases": "AZ"}, "no 'Z'"),
        ({"correlations": [0] * 7}, "only 6 steps"),
        ({"order": ["Cog", "Cog"]}, "Cog more than once"),
    ],
)
def test_unparsable_answers_raise_input_error(work, message):
    with pytest.raises(urmc.InputError, match=message):
        EXERCISE.check(**work)
