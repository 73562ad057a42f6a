import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table, run_algorithm_1
from urmc_widgets.engine.directions import orient_weights
from urmc_widgets.engine.magnetism import CASES, compute_weights
from urmc_widgets.engine.trace import Trace


def symmetrize(values):
    upper = np.triu(values, 1)
    return upper + np.swapaxes(upper, -1, -2)


def test_every_step_matches_algorithm_1_in_all_ten_cases():
    case_counts = Counter()
    for seed in range(60):
        table = generate_random_table(seed, object_count=12, attribute_count=2 + seed % 9)
        ranking = urmc.rank(table)
        r, trace = ranking.correlations.to_numpy(), ranking.trace
        np.testing.assert_allclose(r, np.corrcoef(table.T), atol=1e-12, rtol=0)
        weights, steps = run_algorithm_1(r.tolist())
        assert ranking.weights.tolist() == weights
        np.testing.assert_allclose(ranking.scores, table / table.max() * 100 @ weights, atol=1e-9)
        before = [0] * len(r)
        for step, (i, j, case, after) in zip(trace, steps, strict=True):
            assert (step.pair, step.case, step.r) == ((f"a{i}", f"a{j}"), case, r[i, j])
            assert (step.before, step.after) == ((before[i], before[j]), (after[i], after[j]))
            assert trace.weights_at(step.number).tolist() == after
            case_counts[case] += 1
            before = after
    assert sorted(case_counts) == list("ABCDEFGHIJ")


def test_zeros_and_ties_match_exact_arithmetic():
    """With correlations in tenths, floats miss ties and zeros that exact fractions find."""
    float_mismatch_count = 0
    for tenths in symmetrize(np.random.default_rng(0).integers(-4, 5, (300, 6, 6))):
        expected_weights, steps = run_algorithm_1(
            [[Fraction(r, 10) for r in row] for row in tenths.tolist()]
        )
        expected_weights = list(map(float, expected_weights))
        np.testing.assert_allclose(compute_weights(tenths / 10), expected_weights, atol=1e-12)
        assert [step.case for step in Trace(range(6), tenths / 10)] == [step[2] for step in steps]
        float_mismatch_count += not np.allclose(run_algorithm_1(tenths / 10)[0], expected_weights)
    assert float_mismatch_count > 0


def test_case_move_signs_match_the_weight_changes():
    trace = Trace(range(40), symmetrize(np.random.default_rng(1).uniform(-1, 1, (40, 40))))
    assert set(trace.cases) == set(range(10))
    moves = np.array([case.move_signs for case in CASES])[trace.cases]
    assert (trace.before + moves * np.abs(trace.r)[:, None] == trace.after).all()
    assert [CASES[case].is_attraction for case in trace.cases] == (trace.r >= 0).tolist()


def test_batched_weights_match_individual_sweeps():
    batch = symmetrize(np.random.default_rng(2).uniform(-1, 1, (3, 4, 7, 7)))
    assert compute_weights(batch).tolist() == [
        [run_algorithm_1(r)[0] for r in matrices] for matrices in batch
    ]


@pytest.mark.parametrize(
    ("directions", "expected"),
    [
        ([0, 0, 0], [2, -1, 1]),
        ([1, 0, 0], [2, -1, 1]),
        ([0, 1, 0], [-2, 1, -1]),
        ([1, 1, 0], [2, 1, 1]),
        ([0, 1, 1], [2, 1, 1]),
        ([-1, -1, 0], [-2, -1, -1]),
    ],
)
def test_follow_negates_opposed_weights_then_applies_the_directions(directions, expected):
    assert orient_weights([2, -1, 1], directions, "follow").tolist() == expected
    batch = orient_weights([[2, -1, 1], [1, 1, -3]], directions, "follow")
    assert batch.tolist() == [expected, orient_weights([1, 1, -3], directions, "follow").tolist()]


def test_trace_supports_indexing_and_conversion_to_a_frame():
    trace = urmc.rank(TABLE_1).trace
    assert (len(trace), trace[-1].number, trace[-1].pair) == (6, 6, ("IMR", "Tub"))
    assert [step.number for step in trace[1:5:2]] == [2, 4]
    assert trace.weights_at(0).tolist() == [0, 0, 0, 0]
    step = trace[3]
    expected = [*step.pair, step.r, step.case, *step.before, *step.after]
    assert trace.to_frame().loc[4].tolist() == expected
    with pytest.raises(IndexError):
        trace[6]
    for invalid_step in (-1, 7, 1.5):
        with pytest.raises(urmc.InputError, match="from 0 to 6"):
            trace.weights_at(invalid_step)


@pytest.mark.parametrize("name", ["pairs", "r", "cases", "before", "after"])
def test_trace_arrays_are_read_only_after_unpickling(name):
    trace = pickle.loads(pickle.dumps(urmc.rank(TABLE_1).trace))
    with pytest.raises(ValueError, match="read-only"):
        getattr(trace, name)[0] = 0
