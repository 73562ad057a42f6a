"""The question that is raised when the table's own evidence says that its ranking is reversed."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from ...errors import InputError, Remedy
from ...text.phrase_formatting import format_label, format_list, pluralize
from ..best_labels import format_best_labels, select_top_rows
from ..fitting import FitResult
from .direction_conflicts import format_leader
from .finding import Finding
from .orientation_evidence import ReversalEvidence, compare_file_directions, find_reversal_evidence

_is_suppressed = ContextVar("is_orientation_question_suppressed", default=False)


@contextmanager
def suppress_orientation_question() -> Iterator[None]:
    """Within this block, return a reversed ranking instead of raising. A widget asks by itself."""
    token = _is_suppressed.set(True)
    try:
        yield
    finally:
        _is_suppressed.reset(token)


def find_orientation_question(fit_result: FitResult, is_sample: bool) -> InputError | None:
    """Return the question, if any. If `is_sample`, the table has only the first rows of many."""
    if _is_suppressed.get() or not (evidence := find_reversal_evidence(fit_result)):
        return None
    leader = "" if is_sample else format_leader(fit_result, fit_result.fitted.weights)
    return InputError(
        f"The ranking seems to be upside down: {evidence.description}. Which end is the best?",
        create_correction(fit_result, evidence, is_sample),
        Remedy(f"Keep {leader} first" if leader else "Keep it as it is", others="keep"),
    )


def create_correction(
    fit_result: FitResult, evidence: ReversalEvidence, is_sample: bool = False
) -> Remedy:
    """Return the remedy that makes the ranking agree with `evidence`."""
    fitted = fit_result.fitted
    if evidence.directions:
        is_complete = len(evidence.directions) == len(fitted.names)
        return _create_direction_remedy(
            "Use the file's directions", evidence.directions, is_complete
        )
    top_indices = select_top_rows(fit_result.compute_scores(-fitted.weights))
    if not is_sample and (labels := format_best_labels(fit_result.table.labels, top_indices)):
        names, verb = format_list(labels, format_label), pluralize(len(labels), "is", "are")
        return Remedy(f"Turn it round, as {names} {verb} the best", best=list(labels))
    # Without `best=`, reverse the attribute with the largest weight.
    index = int(np.abs(fitted.weights).argmax())
    sign = -1 if fitted.weights[index] > 0 else 1
    return _create_direction_remedy("Turn it round", {fitted.names[index]: sign}, False)


def check_file_directions(fit_result: FitResult) -> Finding | None:
    """Report weights that oppose the file's directions, which no orientation may satisfy."""
    if not (evidence := compare_file_directions(fit_result)):
        return None
    return Finding(
        "file_directions",
        tuple(evidence.directions),
        f"The ranking may reward the wrong values: {evidence.description}.",
        [create_correction(fit_result, evidence)],
    )


def _create_direction_remedy(
    words: str, directions: Mapping[Hashable, int], is_complete: bool
) -> Remedy:
    options = {
        "higher_is_better": [name for name, sign in directions.items() if sign > 0],
        "lower_is_better": [name for name, sign in directions.items() if sign < 0],
        "others": None if is_complete else "follow",
    }
    return Remedy(words, **{name: value for name, value in options.items() if value})
