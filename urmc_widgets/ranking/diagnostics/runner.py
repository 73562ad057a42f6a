"""Run every diagnostic check on a ranking, and verify each remedy before it is offered."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError, Remedy
from ...tables.table import Table
from ..fitting import FitResult, fit_table
from ..reranking import apply_option_changes, drop_excluded_rows
from . import correlation_checks, value_checks
from .direction_conflicts import has_ambiguous_directions
from .finding import Finding
from .order_check import check_column_order
from .orientation_evidence import find_reversal_evidence
from .orientation_question import check_file_directions, create_correction
from .outlier_detection import find_outlier_candidates
from .outlier_remedies import find_influential_outliers
from .role_question import (
    check_uncertain_columns,
    check_uncertain_rows,
    create_keep_option,
    find_role_question,
)

DiagnosticCheck = Callable[[FitResult], Finding | None]

# In descending order of severity.
DIAGNOSTIC_CHECKS: tuple[DiagnosticCheck, ...] = (
    check_uncertain_rows,
    check_uncertain_columns,
    check_file_directions,
    value_checks.check_unranked_rows,
    value_checks.check_outliers,
    correlation_checks.check_sign_conflicts,
    correlation_checks.check_weak_first_attribute,
    correlation_checks.check_common_factor,
    check_column_order,
    correlation_checks.check_redundant_attributes,
    correlation_checks.check_linear_combination,
    value_checks.check_skewness,
)
# No option is certain to resolve these findings, so their remedies only have to fit without error.
UNVERIFIED_REMEDY_KINDS = ("unranked", "no_common_factor")
# On a larger table, remedies are verified on evenly spaced rows.
MAX_TRIAL_OBJECTS = 20_000


def run_diagnostics(fit_result: FitResult, full_table: Table) -> tuple[Finding, ...]:
    """Return the findings for `fit_result`. `full_table` is its table before row exclusion."""
    findings: list[Finding] = []
    for check in DIAGNOSTIC_CHECKS:
        if (finding := check(fit_result)) and not _is_redundant_finding(finding, findings):
            verified = filter(
                None,
                (
                    _verify_remedy(fit_result, full_table, check, finding, remedy)
                    for remedy in finding.remedies
                ),
            )
            # Sort by the number of attributes that remain affected.
            remedies = [remedy for _, remedy in sorted(verified, key=lambda pair: pair[0])]
            findings.append(replace(finding, remedies=remedies))
    return tuple(findings)


def _is_redundant_finding(finding: Finding, earlier_findings: list[Finding]) -> bool:
    """Return whether an earlier finding covers the same column order, or the same attribute.

    The remedy of "repeats" may keep the attribute that "combination" would drop.
    """
    if finding.kind == "column_order":
        return any(other.kind in ("wrong_sides", "weak_first") for other in earlier_findings)
    redundant_names = {
        name for other in earlier_findings if other.kind == "repeats" for name in other.attributes
    }
    return finding.kind == "combination" and finding.attributes[0] in redundant_names


def _verify_remedy(
    fit_result: FitResult,
    full_table: Table,
    check: DiagnosticCheck,
    finding: Finding,
    remedy: Remedy,
) -> tuple[int, Remedy] | None:
    """Return the number of attributes still affected and the remedy, or None if it does not help.

    The returned remedy includes the options that answer any question that it would raise.
    """
    try:
        table, options = apply_option_changes(full_table, fit_result.fitted.options, remedy)
        table = drop_excluded_rows(table, options)
        stride = 1 + len(table.labels) // MAX_TRIAL_OBJECTS
        sample = table.take(np.arange(0, len(table.labels), stride)) if stride > 1 else table
        trial = fit_table(sample, options)
    except InputError:
        return None
    answers: dict[str, Any] = {}
    if question := find_role_question(trial):
        if "attributes" not in remedy:
            answers["attributes"] = list(table.names)
        if question.rows:
            answers |= create_keep_option(table, question.rows)
    if has_ambiguous_directions(trial.fitted):
        # The specified directions agree with the other weights before the remedy. Preserve that.
        answers["others"] = "follow"
        trial = fit_table(sample, replace(options, others="follow"))
    elif (evidence := find_reversal_evidence(trial)) and not find_reversal_evidence(fit_result):
        # The remedy must not reverse a ranking that agrees with the table's evidence.
        answers |= create_correction(trial, evidence, is_sample=stride > 1)
        oriented_options = replace(options, exclude=(), **answers)
        trial = fit_table(drop_excluded_rows(sample, oriented_options), oriented_options)
    # A sample may omit the outlier that would raise the question.
    if not options.outliers and (
        find_outlier_candidates(fit_result) if stride > 1 else find_influential_outliers(trial)
    ):
        answers["outliers"] = "keep"
    trial_finding = None if finding.kind in UNVERIFIED_REMEDY_KINDS else check(trial)
    remaining_count = (
        len({*trial_finding.attributes} & {*finding.attributes}) if trial_finding else 0
    )
    if trial_finding and remaining_count >= len(finding.attributes):
        return None
    return remaining_count, Remedy(remedy.words, **(remedy | answers))
