"""Diagnostic checks on the correlation matrix and the weights computed from it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...engine.array_types import BoolArray, FloatArray, IntArray
from ...engine.correlation import compute_pearson, order_by_strength
from ...engine.magnetism import compute_weights
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.moments import compute_moments
from ...errors import Remedy
from ...tables.columns.composite_scores import measure_linear_dependence
from ...text.number_formatting import format_fixed, format_percent, format_signed
from ...text.phrase_formatting import format_count
from ..fitting import FitResult, FittedParameters
from ..reporting.direction_summary import format_names
from .finding import Finding
from .value_checks import find_skewed_attributes

MIN_STRONG_CORRELATION, MAX_WEAK_CORRELATION = 0.5, 0.3
# The minimum eigenvalue of a common factor for any object count. It corresponds to one pair with r
# = 0.25.
MIN_FACTOR_EIGENVALUE = 1.25
# Smaller tables are treated as having this many objects. Otherwise almost any correlation would be
# attributable to chance.
MIN_EFFECTIVE_OBJECTS = 20
MIN_REDUNDANT_CORRELATION, MIN_REDUNDANT_ATTRIBUTES = 0.9, 3
# An attribute is a linear combination if at most `MAX_UNEXPLAINED_FRACTION` of its variance is
# unexplained, and at least two others have a partial R² of `MIN_PARTIAL_R_SQUARED` or more with it.
MAX_UNEXPLAINED_FRACTION, MIN_PARTIAL_R_SQUARED = 0.03, 0.3
# Size limits for the checks that read the values as well as the correlations.
MAX_SAMPLED_ATTRIBUTES, MAX_SAMPLED_OBJECTS = 500, 20_000


def check_sign_conflicts(fit_result: FitResult) -> Finding | None:
    """Find strongly correlated pairs with conflicting signs that another column order resolves."""
    fitted = fit_result.fitted
    r, is_unconfirmed = fitted.correlations, ~fitted.is_confirmed
    is_conflict = (
        _find_sign_conflicts(r, fitted.sweep_weights)
        & _find_sign_conflicts(r, fitted.weights)
        & (is_unconfirmed | is_unconfirmed[:, None])
    )
    if not is_conflict.any():
        return None
    order = _suggest_attribute_order(fitted)
    is_conflict &= ~_find_sign_conflicts(r, _sweep_in_order(fitted, order))
    if not is_conflict.any():
        return None
    j, k = divmod(int(np.abs(r * is_conflict).argmax()), len(r))
    relation = "rise together" if r[j, k] > 0 else "move in opposite ways"
    sides = "opposite sides" if r[j, k] > 0 else "the same side"
    other_pair_count = int(is_conflict.sum()) // 2 - 1
    message = (
        f"{format_names(fitted, [j, k])} {relation} (r = {format_signed(r[j, k])}), but the "
        f"order of the columns left them on {sides}, so they work against each other."
    )
    if other_pair_count:
        message += f" The same goes for {format_count(other_pair_count, 'more pair')}."
    names = tuple(fitted.names[index] for index in np.flatnonzero(is_conflict.any(axis=1)))
    return Finding("wrong_sides", names, message, [_create_reorder_remedy(fitted, order)])


def check_weak_first_attribute(fit_result: FitResult) -> Finding | None:
    """Detect a weakly correlated first attribute that has flipped the signs of the others."""
    fitted = fit_result.fitted
    first_index, r = int(fitted.order[0]), fitted.correlations
    max_abs_r = np.abs(np.delete(r[first_index], first_index)).max()
    if (
        fitted.is_confirmed.any()
        or max_abs_r >= MAX_WEAK_CORRELATION
        or (np.abs(np.triu(r, 1)) < MIN_STRONG_CORRELATION).all()
    ):
        return None
    order = _suggest_attribute_order(fitted)
    if order[0] == first_index or fitted.weights[order[0]] >= 0 or check_sign_conflicts(fit_result):
        return None
    message = (
        f"{format_names(fitted, [first_index])} comes first, so it sets which way the ranking "
        "runs, but it is hardly related to the other attributes (no |r| is over "
        f"{format_fixed(max_abs_r)}). The ranking may be upside down: it rewards low "
        f"{format_names(fitted, order[:1])}."
    )
    names = (fitted.names[first_index], fitted.names[order[0]])
    return Finding("weak_first", names, message, [_create_reorder_remedy(fitted, order)])


def check_common_factor(fit_result: FitResult) -> Finding | None:
    """Detect attributes that are no more correlated than expected by chance."""
    fitted = fit_result.fitted
    m = len(fitted.names)
    n = max(MIN_EFFECTIVE_OBJECTS, float(np.median(fitted.moments.shared_count)))
    # The upper bound of the eigenvalues for independent attributes (Marchenko and Pastur).
    chance_eigenvalue = (1 + np.sqrt((m - 1) / n)) ** 2
    min_eigenvalue = max(chance_eigenvalue, MIN_FACTOR_EIGENVALUE)
    if _compute_leading_eigenpair(fitted.correlations)[0] >= min_eigenvalue:
        return None
    # Skew can mask a factor that the ranks reveal. In that case, skew is the problem to report.
    if m <= MAX_SAMPLED_ATTRIBUTES and len(find_skewed_attributes(fit_result)[0]):
        ranks = pd.DataFrame(_sample_objects(fit_result).T).rank().to_numpy().T
        rank_correlations = compute_pearson(compute_moments(Matrix(ranks)))
        if _compute_leading_eigenpair(rank_correlations)[0] >= min_eigenvalue:
            return None
    message = (
        "The attributes share no clear common factor: they are barely related, or no more than "
        "chance would make them. URMC's weights then have little to go on, and equal weights are "
        "likely to do better. Only stated directions can be trusted."
    )
    remedy = Remedy("Take higher as better, unless stated", others="higher")
    return Finding(
        "no_common_factor", fitted.names, message, [] if fitted.is_confirmed.all() else [remedy]
    )


def check_redundant_attributes(fit_result: FitResult) -> Finding | None:
    """Find a group of highly correlated attributes that has over half of the total weight."""
    fitted = fit_result.fitted
    strength, magnitudes = np.abs(fitted.correlations), np.abs(fitted.weights)
    is_redundant = strength >= MIN_REDUNDANT_CORRELATION
    center_index = int((is_redundant @ magnitudes).argmax())
    is_member = is_redundant[center_index]
    if not MIN_REDUNDANT_ATTRIBUTES <= is_member.sum() < len(is_member):
        return None
    weight_fraction = float(magnitudes[is_member].sum() / (magnitudes.sum() or 1))
    # The group is harmless if the other attributes are strongly correlated with it.
    if (
        weight_fraction <= 0.5
        or strength[center_index, ~is_member].mean() >= MIN_STRONG_CORRELATION
    ):
        return None
    members = np.flatnonzero(is_member)
    message = (
        f"{format_names(fitted, members, 12)} measure much the same thing (each has an |r| of "
        f"at least {MIN_REDUNDANT_CORRELATION} with {format_names(fitted, [center_index])}). "
        f"Together they take {format_percent(weight_fraction)} of the weight, so that one thing "
        "counts several times. That is a fault only if the other "
        "attributes are meant to count as much."
    )
    # Keep the member with the fewest missing values. Break ties by total |r| with the group.
    similarity = strength[:, members].sum(axis=1).round(9)
    kept_index = max(
        members.tolist(),
        key=lambda index: (fitted.moments.present_counts[index], similarity[index]),
    )
    label = f"Keep only {format_names(fitted, [kept_index])} of these"
    remedy = _create_drop_remedy(fitted, members[members != kept_index], label)
    return Finding("repeats", tuple(fitted.names[index] for index in members), message, [remedy])


def check_linear_combination(fit_result: FitResult) -> Finding | None:
    """Find an attribute that is nearly a weighted sum of others, such as an overall index."""
    fitted, m = fit_result.fitted, len(fit_result.fitted.names)
    # If all attributes are highly correlated, counting one twice is harmless.
    if (
        not 3 <= m <= MAX_SAMPLED_ATTRIBUTES
        or np.abs(fitted.correlations).min() >= MIN_REDUNDANT_CORRELATION
    ):
        return None
    block = _sample_objects(fit_result)
    block = block[:, ~np.isnan(block).any(axis=0)]
    if block.shape[1] - m < max(m, 5):
        return None
    unexplained, is_explained_jointly, partial_r_squared = measure_linear_dependence(block.T)
    is_component = partial_r_squared >= MIN_PARTIAL_R_SQUARED
    is_combination = (
        (unexplained <= MAX_UNEXPLAINED_FRACTION)
        & (is_component.sum(axis=1) >= 2)
        & is_explained_jointly
    )
    if not is_combination.any():
        return None
    index = int(np.where(is_combination, unexplained, np.inf).argmin())
    name = format_names(fitted, [index])
    message = (
        f"{name} is nearly a combination of other attributes, chiefly "
        f"{format_names(fitted, np.flatnonzero(is_component[index]), 6)}: the rest explain "
        f"{format_percent(1 - unexplained[index])} of its variance. What they measure counts twice."
    )
    remedy = _create_drop_remedy(fitted, [index], f"Leave out {name}")
    return Finding("combination", (fitted.names[index],), message, [remedy])


def _sample_objects(fit_result: FitResult) -> FloatArray:
    """Return a block of all the objects, or of evenly spaced ones if there are many."""
    stride = 1 + fit_result.preprocessed.shape[1] // MAX_SAMPLED_OBJECTS
    return fit_result.preprocessed.copy_objects(slice(None, None, stride))


def _find_sign_conflicts(r: FloatArray, weights: FloatArray) -> BoolArray:
    """Return the mask of strongly correlated pairs whose weights' signs contradict their r."""
    signs = np.sign(weights)
    return np.asarray(r * signs * signs[:, None] <= -MIN_STRONG_CORRELATION)


def _compute_leading_eigenpair(r: FloatArray) -> tuple[float, FloatArray]:
    """Return the largest eigenvalue and its vector. Power iteration scales to wide tables."""
    vector = r[np.abs(r).sum(axis=1).argmax()]
    for _ in range(60):
        vector = r @ vector
        vector /= np.linalg.norm(vector)
    return float(vector @ r @ vector), vector


def _suggest_attribute_order(fitted: FittedParameters) -> IntArray:
    """Return the attributes strongest first, but starting with the first that has a high loading.

    The first attribute gets a positive weight, which users expect of an early column.
    """
    loadings = np.abs(_compute_leading_eigenpair(fitted.correlations)[1])
    first_index = int((loadings >= 0.7 * loadings.max()).argmax())
    order = order_by_strength(fitted.correlations, fitted.names)
    return np.append(first_index, order[order != first_index])


def _sweep_in_order(fitted: FittedParameters, order: IntArray) -> FloatArray:
    return compute_weights(fitted.correlations[order][:, order])[np.argsort(order)]


def _create_reorder_remedy(fitted: FittedParameters, order: IntArray) -> Remedy:
    order_option = {"order": "given"} if fitted.options.order != "given" else {}
    label = f"Reorder the attributes, with {format_names(fitted, order[:1])} first"
    return Remedy(label, attributes=[fitted.names[index] for index in order], **order_option)


def _create_drop_remedy(
    fitted: FittedParameters, dropped_indices: IntArray | Sequence[int], label: str
) -> Remedy:
    """Return the remedy that drops `dropped_indices` without flipping the remaining weights."""
    kept_indices = np.delete(np.arange(len(fitted.names)), dropped_indices)
    if 0 in dropped_indices:
        first_index = int((fitted.sweep_weights[kept_indices] > 0).argmax())
        kept_indices = np.append(kept_indices[first_index], np.delete(kept_indices, first_index))
    return Remedy(label, attributes=[fitted.names[index] for index in kept_indices])
