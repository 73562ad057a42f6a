"""The ranking principal curve (RPC) of Li, Mei and Hu, which the paper compares URMC with.

A cubic Bezier curve is fitted to the objects, from the worst corner of the unit cube to the best,
and an object's score is the curve parameter of its projection. This follows the method's
description: it has not been checked against the authors' code or optimiser.
"""

import numpy as np
from numpy.polynomial.polynomial import polyder, polyval, polyvander

from ....engine.array_types import FloatArray
from .scaling import sample_rows_evenly

# Row k holds the coefficients of s**k in the four cubic Bernstein polynomials.
_BERNSTEIN_COEFFICIENTS = np.array(
    [[1, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]], dtype=float
)
_GRID = np.linspace(0, 1, 33)
_GRID_POWERS = polyvander(_GRID, 6)
_NEWTON_STEPS = 4
_MAX_ITERATIONS = 500
_CONVERGENCE_TOLERANCE = 1e-6
_BLOCK_ROWS = 20_000
# The curve has two free parameters per attribute, so this many rows are sufficient to fit it.
MAX_FIT_ROWS = 5_000


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's parameter on the fitted curve, rescaled to [0, 1]."""
    control_points = fit_curve(scaled)
    starts = range(0, len(scaled), _BLOCK_ROWS)
    parameters = np.concatenate(
        [
            project_onto_curve(scaled[start : start + _BLOCK_ROWS], control_points)
            for start in starts
        ]
    )
    return (parameters - float(parameters.min())) / (float(np.ptp(parameters)) or 1.0)


def fit_curve(scaled: FloatArray) -> FloatArray:
    """Return the four control points, fitted by alternating projection and least squares."""
    scaled = sample_rows_evenly(scaled, MAX_FIT_ROWS)
    control_points: FloatArray = np.outer(np.linspace(0, 1, 4), np.ones(scaled.shape[1]))
    previous_error = np.inf
    for _ in range(_MAX_ITERATIONS):
        parameters = project_onto_curve(scaled, control_points)
        control_points = fit_control_points(scaled, parameters)
        error = np.square(scaled - evaluate_curve(control_points, parameters)).sum()
        if error >= previous_error * (1 - _CONVERGENCE_TOLERANCE):
            break
        previous_error = error
    return control_points


def evaluate_curve(control_points: FloatArray, parameters: FloatArray) -> FloatArray:
    """Return the curve's points at `parameters`, which are in [0, 1]."""
    return np.asarray(_evaluate_basis(parameters) @ control_points)


def project_onto_curve(scaled: FloatArray, control_points: FloatArray) -> FloatArray:
    """Return the parameter of the point on the curve that is nearest to each row."""
    distance = _compute_distance_polynomial(scaled, control_points)
    # The distance may have several local minima: a grid search selects the lowest, and Newton's
    # method refines it.
    parameters: FloatArray = _GRID[(distance.T @ _GRID_POWERS.T).argmin(axis=1)]
    low, high = np.maximum(parameters - _GRID[1], 0), np.minimum(parameters + _GRID[1], 1)
    first_derivative, second_derivative = polyder(distance), polyder(distance, 2)
    for _ in range(_NEWTON_STEPS):
        curvature = np.maximum(polyval(parameters, second_derivative, tensor=False), 1e-12)
        parameters = np.clip(
            parameters - polyval(parameters, first_derivative, tensor=False) / curvature, low, high
        )
    return parameters


def fit_control_points(scaled: FloatArray, parameters: FloatArray) -> FloatArray:
    """Return the control points that minimise the rows' distances to the curve at `parameters`.

    The two inner points are constrained to the unit cube, which makes the curve increase in every
    attribute. Each attribute is then a least-squares problem in two unknowns in [0, 1], whose
    solution is either the unconstrained one or the best on an edge of that square.
    """
    basis = _evaluate_basis(parameters)
    inner_basis = basis[:, 1:3]
    # A ridge term keeps `gram` invertible when every row projects onto an end of the curve.
    gram = inner_basis.T @ inner_basis + 1e-12 * np.eye(2)
    moments = inner_basis.T @ (scaled - basis[:, 3:])
    candidates = np.empty((5, *moments.shape))
    candidates[0] = np.linalg.solve(gram, moments)
    for candidate, (fixed, bound) in zip(candidates[1:], np.ndindex(2, 2), strict=True):
        free = 1 - fixed
        candidate[fixed] = bound
        candidate[free] = (moments[free] - gram[0, 1] * bound) / gram[free, free]
    candidates = candidates.clip(0, 1)
    best_indices = (candidates * (gram @ candidates - 2 * moments)).sum(axis=1).argmin(axis=0)
    m = scaled.shape[1]
    return np.vstack([np.zeros(m), candidates[best_indices, :, np.arange(m)].T, np.ones(m)])


def _evaluate_basis(parameters: FloatArray) -> FloatArray:
    return np.asarray(polyvander(parameters, 3) @ _BERNSTEIN_COEFFICIENTS, dtype=float)


def _compute_distance_polynomial(scaled: FloatArray, control_points: FloatArray) -> FloatArray:
    """Return the coefficients in s of |curve(s) - row|^2, minus a constant: one column per row."""
    terms = _BERNSTEIN_COEFFICIENTS @ control_points
    coefficients = np.zeros((7, len(scaled)))
    for power, products in enumerate(terms @ terms.T):
        coefficients[power : power + 4] += products[:, None]
    coefficients[:4] -= 2 * terms @ scaled.T
    return coefficients
