"""Two-phase attribute ordering (Li, Mei and Hu, 2014): RPC on the attributes that pass two tests.

Spearman's correlation removes the attributes that are not positively correlated with the rest. The
extended Fourier amplitude sensitivity test (FAST) then estimates each remaining attribute's total
effect on the curve's score. This follows the URMC paper's description, which gives no thresholds,
so the thresholds are specific to this implementation.
"""

import numpy as np
lazy from SALib.analyze.fast import compute_orders
lazy from SALib.sample.fast_sampler import sample

from ....engine.array_types import FloatArray
from . import rpc
from .scaling import compute_average_ranks

# One-sided 5% critical value: an attribute of pure noise passes with probability 0.05.
_CRITICAL_Z_SCORE = 1.645
# An attribute is selected if its total effect is at least this fraction of the mean effect.
_MIN_RELATIVE_EFFECT = 0.5
_SAMPLE_COUNT, _HARMONIC_COUNT = 1025, 4


def compute_item_rest_correlations(scaled: FloatArray) -> FloatArray:
    """Return Spearman's correlation of each attribute with the mean rank in the others."""
    item_ranks = compute_average_ranks(scaled)
    rest_ranks = compute_average_ranks(item_ranks.sum(axis=1, keepdims=True) - item_ranks)
    item_ranks, rest_ranks = (
        item_ranks - item_ranks.mean(axis=0),
        rest_ranks - rest_ranks.mean(axis=0),
    )
    norms = np.linalg.norm(item_ranks, axis=0) * np.linalg.norm(rest_ranks, axis=0)
    return np.asarray((item_ranks * rest_ranks).sum(axis=0) / np.where(norms > 0, norms, 1))


def compute_total_effects(control_points: FloatArray) -> FloatArray:
    """Return each attribute's total effect on the curve parameter's variance in the unit cube."""
    m = control_points.shape[1]
    problem = {"num_vars": m, "names": list(range(m)), "bounds": [[0, 1]] * m}
    parameters = rpc.project_onto_curve(
        sample(problem, _SAMPLE_COUNT, _HARMONIC_COUNT, seed=1), control_points
    ).reshape(m, _SAMPLE_COUNT)
    # SALib's `analyze` would also run a bootstrap, which uses NumPy's global random state.
    frequency = (_SAMPLE_COUNT - 1) // (2 * _HARMONIC_COUNT)
    return np.array(
        [
            compute_orders(outputs, _SAMPLE_COUNT, _HARMONIC_COUNT, frequency)[1]
            for outputs in parameters
        ]
    )


def select_attributes(scaled: FloatArray) -> list[int]:
    """Return the attributes that pass both tests. A test that fewer than two pass is skipped."""
    selected = np.arange(scaled.shape[1])
    is_correlated = compute_item_rest_correlations(scaled) > _CRITICAL_Z_SCORE / np.sqrt(
        len(scaled) - 1
    )
    selected = selected[is_correlated] if is_correlated.sum() >= 2 else selected
    if len(selected) > 2:
        effects = compute_total_effects(rpc.fit_curve(scaled[:, selected]))
        is_influential = effects >= _MIN_RELATIVE_EFFECT * effects.mean()
        selected = selected[is_influential] if is_influential.sum() >= 2 else selected
    return [int(attribute) for attribute in selected]


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's RPC score on the selected attributes."""
    return rpc.compute_scores(scaled[:, select_attributes(scaled)])
