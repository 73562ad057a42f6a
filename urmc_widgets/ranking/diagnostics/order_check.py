"""Detect that the order of the columns decides a weight or the leader."""

from dataclasses import replace

import numpy as np

from ...engine.correlation import order_by_strength
from ...engine.magnetism import compute_weights
from ...errors import Remedy
from ...text.number_formatting import format_signed
from ..best_labels import format_best_labels, select_top_rows
from ..fitting import FitResult, fit_table
from ..reporting.direction_summary import format_names
from ..reranking import drop_excluded_rows
from .direction_conflicts import format_leader, has_ambiguous_directions
from .finding import Finding

# The order decides a weight if it changes its magnitude by this factor, and by this fraction of the
# largest weight.
MIN_WEIGHT_FACTOR, MIN_WEIGHT_FRACTION = 2, 0.25


def check_column_order(fit_result: FitResult) -> Finding | None:
    """Compare the ranking with that of `order="strongest"`, which no column order affects."""
    fitted = fit_result.fitted
    order = order_by_strength(fitted.correlations, fitted.names)
    weights = compute_weights(fitted.correlations[order][:, order])[np.argsort(order)]
    if fitted.options.order != "given" or np.allclose(np.abs(weights), np.abs(fitted.weights)):
        return None
    remedy, trial = _fit_strongest_first(fit_result)
    smaller, larger = np.sort(np.abs([fitted.weights, trial.fitted.weights]), axis=0)
    is_decided = (larger >= MIN_WEIGHT_FACTOR * smaller) & (
        larger - smaller >= MIN_WEIGHT_FRACTION * larger.max()
    )
    indices = np.flatnonzero(is_decided)
    changes = []
    if len(indices):
        index = indices[(larger - smaller)[indices].argmax()]
        changes.append(
            f"the weight of {format_names(fitted, [index])} is "
            f"{format_signed(trial.fitted.weights[index])} and not "
            f"{format_signed(fitted.weights[index])}"
        )
    if _has_other_leader(fit_result, trial):
        new_leader, leader = (
            format_leader(result, result.fitted.weights) for result in (trial, fit_result)
        )
        changes.append(f"{new_leader} leads in place of {leader}")
    if not changes:
        return None
    message = (
        "The order of the columns matters here. With the most strongly correlated attributes "
        f"first, {', and '.join(changes)}."
    )
    names = tuple(fitted.names[index] for index in indices)
    return Finding("column_order", names, message, [remedy])


def _fit_strongest_first(fit_result: FitResult) -> tuple[Remedy, FitResult]:
    """Return the remedy that sweeps strongest first with the same end on top, and its fit."""
    fitted, remedy = fit_result.fitted, Remedy("Sweep the strongest first", order="strongest")

    def fit_remedy() -> FitResult:
        # The table already lacks the excluded rows, and has the values of the best ones.
        options = replace(fitted.options, exclude=(), **remedy)
        table = fit_result.table
        return fit_table(drop_excluded_rows(table, options) if "best" in remedy else table, options)

    trial = fit_remedy()
    if has_ambiguous_directions(trial.fitted):
        remedy["others"] = "follow"
    elif not fitted.is_oriented and trial.fitted.weights @ fitted.weights < 0:
        scores = trial.compute_scores(-trial.fitted.weights)
        remedy["best"] = list(format_best_labels(fit_result.table.labels, select_top_rows(scores)))
    return remedy, fit_remedy() if len(remedy) > 1 else trial


def _has_other_leader(fit_result: FitResult, trial: FitResult) -> bool:
    scores, trial_scores = (
        result.compute_scores(result.fitted.weights) for result in (fit_result, trial)
    )
    leaders = select_top_rows(scores)[:1]
    return bool(len(leaders) and not np.isclose(trial_scores[leaders[0]], np.nanmax(trial_scores)))
