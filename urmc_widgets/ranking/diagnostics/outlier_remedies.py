"""The question that is raised when one value decides the ranking, and its remedies."""

import math
import re
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...engine.array_types import FloatArray, IntArray
from ...engine.correlation import MIN_SHARED_OBJECTS
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.spearman import compute_spearman
from ...engine.option_types import TransformOption
from ...engine.preprocessing import Preprocessing, fit_preprocessing
from ...engine.scoring import compute_influence
from ...errors import InputError, Remedy
from ...tables.source import replace_cell_options
from ...tables.table import Table
from ..fitting import DistributedMeasurer, FitResult, FittedParameters, fit_table
from ..options import Options
from ..preprocessing import choose_log_transform, merge_transforms
from ..reporting.direction_summary import format_names, has_influence
from ..reranking import apply_option_changes, drop_excluded_rows, iter_exclude_remedies
from .outlier_detection import (
    MAX_OUTLIER_VALUES,
    MIN_VARIANCE_FRACTION,
    OutlierCandidate,
    count_outlier_cells,
    describe_outliers,
    find_outlier_candidates,
    format_value_list,
)

# The other objects' order has changed if Spearman's correlation is under this.
MIN_ORDER_CORRELATION = 0.9
# A data entry error is influential if it reduces its attribute's influence below this fraction of
# the influence without it.
MIN_RETAINED_INFLUENCE = 0.5
# Such a reduction, or a sign change, counts only if the attribute's influence is at least this / m.
MIN_RELATIVE_INFLUENCE = 0.5
MAX_COMPARED_OBJECTS = 20_000
# A remedy is extended at most this many times by further transforms or missing-value codes.
MAX_TRIAL_COUNT = 3
# One normal value in a thousand lies further from the mean than this many standard deviations.
MAX_TYPICAL_Z_SCORE = 3.3
# Attributes with at least this correlation, such as a measure's years, get the same transform.
MIN_SIMILAR_CORRELATION = 0.9


def find_influential_outliers(
    fit_result: FitResult, measurer: DistributedMeasurer | None = None
) -> list[OutlierCandidate]:
    """Return the candidates that determine the ranking, or none if `outliers` is set."""
    candidates = [] if fit_result.fitted.options.outliers else find_outlier_candidates(fit_result)
    if sentinels := [candidate for candidate in candidates if candidate.is_sentinel]:
        return sentinels
    return candidates if candidates and _are_influential(fit_result, candidates, measurer) else []


def create_outlier_question(
    fit_result: FitResult,
    candidates: Sequence[OutlierCandidate],
    measurer: DistributedMeasurer | None,
) -> InputError:
    """Return the question about all of `candidates`. No remedy raises it again."""
    message, keep_label = format_outlier_question(fit_result, candidates)
    remedies = _list_answers(fit_result, candidates, measurer, keep_label)
    return InputError(
        message, *(_complete_remedy(fit_result, remedy, measurer) for remedy in remedies)
    )


def _list_answers(
    fit_result: FitResult,
    candidates: Sequence[OutlierCandidate],
    measurer: DistributedMeasurer | None,
    keep_label: str,
) -> list[Remedy]:
    """Return the supported remedies, and the one that keeps the values."""
    remedies = [
        remedy
        for remedy in suggest_outlier_remedies(fit_result, candidates)
        if not (measurer and remedy.keys() & {"outliers", "exclude"})
    ]
    # A value that may be true is kept rather than removed, if nothing else applies.
    removes_first = remedies and remedies[0].keys() & {"na_values", "exclude"}
    keeps_first = removes_first and not _are_codes(candidates)
    remedies.insert(0 if keeps_first else len(remedies), Remedy(keep_label, outliers="keep"))
    return remedies


def _complete_remedy(
    fit_result: FitResult,
    remedy: Remedy,
    measurer: DistributedMeasurer | None,
    trial_count: int = MAX_TRIAL_COUNT,
) -> Remedy:
    """Return `remedy` with the first answer about any outliers that decide the ranking after it."""
    if "outliers" in remedy:
        return remedy
    try:
        # `fit_result.table` already lacks the rows that its options exclude.
        table, options = apply_option_changes(fit_result.table, fit_result.fitted.options, remedy)
        new_labels = options.exclude[len(fit_result.fitted.options.exclude) :]
        trial = fit_table(drop_excluded_rows(table, Options(exclude=new_labels)), options, measurer)
    except InputError:
        return remedy
    if not (candidates := find_influential_outliers(trial, measurer)):
        return remedy
    answers = _list_answers(trial, candidates, measurer, "Keep the other extreme values")
    if not trial_count:
        answers = [answer for answer in answers if "outliers" in answer]
    answer = _complete_remedy(trial, answers[0], measurer, trial_count - 1)
    return Remedy(f"{remedy.words}. {answer.words}", **remedy | answer)


def format_outlier_question(
    fit_result: FitResult, candidates: Sequence[OutlierCandidate]
) -> tuple[str, str]:
    """Return the question's message, and the label of the remedy that keeps the values."""
    object_pronoun, subject_pronoun = (
        ("it", "it") if count_outlier_cells(candidates) == 1 else ("them", "they")
    )
    return (
        f"{describe_outliers(fit_result, candidates)} How should {subject_pronoun} count?",
        f"Keep {object_pronoun}",
    )


def suggest_outlier_remedies(
    fit_result: FitResult, candidates: Sequence[OutlierCandidate]
) -> list[Remedy]:
    """Return the remedies that remove the candidates' effect on the ranking, most likely first."""
    table, options = fit_result.table, fit_result.fitted.options
    preprocessing_remedies = list(_iter_preprocessing_remedies(fit_result, candidates))
    if all(map(_is_typical_on_log_scale, candidates)):
        preprocessing_remedies.sort(key=lambda remedy: "transform" not in remedy)
    values = list(dict.fromkeys(value for candidate in candidates for value in candidate.values))
    attribute_indices = {candidate.attribute_index for candidate in candidates}
    removal_remedies = list(iter_na_values_remedies(table, values, attribute_indices))
    row_indices = _collect_object_indices(candidates)
    aggregate_numbers = [decision.target for decision in table.source.uncertain_rows or ()]
    # With Dask, the outliers' rows may be outside the table, which is then only the first rows.
    numbers = table.source.row_numbers[row_indices]
    are_aggregates = len(numbers) > 0 and numbers.isin(aggregate_numbers).all()
    has_many_values = len(values) > MAX_OUTLIER_VALUES and not _are_codes(candidates)
    if not removal_remedies or has_many_values or are_aggregates:
        removal_remedies = list(iter_exclude_remedies(table, options, row_indices))
    if _are_codes(candidates):
        return [*removal_remedies, *preprocessing_remedies]
    return [*preprocessing_remedies, *removal_remedies]


def _are_codes(candidates: Sequence[OutlierCandidate]) -> bool:
    return all(candidate.is_missing_code for candidate in candidates)


def _collect_object_indices(candidates: Sequence[OutlierCandidate]) -> IntArray:
    return np.unique(np.concatenate([candidate.object_indices for candidate in candidates]))


def iter_na_values_remedies(
    table: Table, values: Sequence[float], outlier_attribute_indices: Container[int]
) -> Iterator[Remedy]:
    """Yield the remedy that adds `values` to `na_values`, unless they are valid elsewhere.

    A value is valid in a column that has no outlier if it is near the range of the other values.
    """
    for index, column in enumerate(table.matrix.values):
        if index not in outlier_attribute_indices and (is_match := np.isin(column, values)).any():
            other_values = column[~is_match & (column == column)].astype(float)
            if len(other_values) and _is_any_near_range(column[is_match], other_values):
                return
    simplified_values = [
        int(value) if value.is_integer() and abs(value) < 1e15 else value for value in values
    ]
    na_values = [*table.source.cell_options["na_values"], *simplified_values]
    yield Remedy(f"Treat {format_value_list(values)} as missing", na_values=na_values)


def create_cap_remedy() -> Remedy:
    """Return the remedy that caps every attribute."""
    return Remedy("Cap the values that lie far out", outliers="cap")


def create_log_remedy(fitted: FittedParameters, indices: Sequence[int]) -> Remedy:
    """Return the remedy that takes the logarithm of the attributes at `indices`."""
    transforms = {fitted.names[index]: choose_log_transform(fitted.low[index]) for index in indices}
    return _create_transform_remedy(fitted, transforms)


def _create_transform_remedy(
    fitted: FittedParameters, transforms: dict[Hashable, TransformOption]
) -> Remedy:
    indices = [index for index, name in enumerate(fitted.names) if name in transforms]
    label = f"Use the logarithm of {format_names(fitted, indices, 3)}"
    return Remedy(label, transform=merge_transforms(fitted.options, transforms))


def _is_typical_on_log_scale(candidate: OutlierCandidate) -> bool:
    """Return whether the candidate's values are not outliers on a logarithmic scale."""
    minimum = min(candidate.other_values.min(), *candidate.values)
    if candidate.is_sentinel or minimum < 0:
        return False
    logarithm = Preprocessing(choose_log_transform(minimum)).apply
    other_values, values = logarithm(candidate.other_values), logarithm(np.array(candidate.values))
    return bool(
        np.abs(values - other_values.mean()).max() < MAX_TYPICAL_Z_SCORE * other_values.std()
    )


def _is_any_near_range(values: FloatArray, other_values: FloatArray) -> bool:
    margin = np.ptp(np.quantile(other_values, [0.25, 0.75])) or np.ptp(other_values) or 1
    return bool(
        ((values >= other_values.min() - margin) & (values <= other_values.max() + margin)).any()
    )


def _iter_preprocessing_remedies(
    fit_result: FitResult, candidates: Sequence[OutlierCandidate]
) -> Iterator[Remedy]:
    """Yield each preprocessing remedy under which no candidate remains an outlier."""
    fitted, can_cap, can_log = fit_result.fitted, True, True
    for candidate in candidates:
        index = candidate.attribute_index
        count = max(len(candidate.values), len(candidate.object_indices))
        column = np.append(candidate.other_values, np.resize(candidate.values, count))
        transform = fitted.preprocessing[index].transform
        caps = fit_preprocessing(column, transform, cap=True, rank=False).caps
        can_cap &= caps is not None and not any(
            caps[0] <= value <= caps[1] for value in candidate.values
        )
        can_log &= bool(column.min() >= 0) and not transform and not candidate.is_sentinel
        can_log = (
            can_log
            and _compute_variance_fraction(column, count, choose_log_transform(fitted.low[index]))
            < MIN_VARIANCE_FRACTION
        )
    if can_cap:
        yield create_cap_remedy()
    if not can_log:
        return
    transforms: dict[Hashable, TransformOption] = {}
    for indices in _iter_similar_attributes(fit_result, candidates):
        if fitted.low[indices].min() < 0:
            return
        transform = choose_log_transform(fitted.low[indices].min())
        transforms |= {fitted.names[index]: transform for index in indices}
    yield _create_transform_remedy(fitted, transforms)


def _iter_similar_attributes(
    fit_result: FitResult, candidates: Sequence[OutlierCandidate]
) -> Iterator[list[int]]:
    """Yield the untransformed attributes that correlations or names link to each candidate."""
    fitted = fit_result.fitted
    # A year with few values may correlate weakly with the measure's other years.
    stems = np.array([re.sub(r"\d{4}", "0000", str(name)) for name in fitted.names])
    is_linked = (fitted.correlations >= MIN_SIMILAR_CORRELATION) | (stems[:, None] == stems)
    is_unvisited = np.array([not step.transform for step in fitted.preprocessing])
    for candidate in candidates:
        group = [candidate.attribute_index] if is_unvisited[candidate.attribute_index] else []
        is_unvisited[group] = False
        for index in group:  # a breadth-first search, which extends `group`
            neighbors = np.flatnonzero(is_linked[index] & is_unvisited).tolist()
            is_unvisited[neighbors] = False
            group += filter(fit_result.is_quantitative, neighbors)
        if group:
            yield sorted(group)


def _compute_variance_fraction(
    column: FloatArray, outlier_count: int, transform: TransformOption
) -> float:
    """Return the variance fraction of the last `outlier_count` values after `transform`."""
    transformed = Preprocessing(transform).apply(column)
    squares = (transformed - transformed.mean()) ** 2
    return float(squares[-outlier_count:].sum() / (squares.sum() or math.inf))


def _are_influential(
    fit_result: FitResult,
    candidates: Sequence[OutlierCandidate],
    measurer: DistributedMeasurer | None,
) -> bool:
    """Return whether masking `candidates` substantially changes a weight or the others' order."""
    try:
        masked_result = fit_table(
            _mask_outliers(fit_result.table, candidates), fit_result.fitted.options, measurer
        )
    except InputError:
        return False  # Too few values remain to fit.
    before, after = fit_result.fitted, masked_result.fitted
    if before.names == after.names:
        has_entry_error = np.isin(
            range(len(before.names)),
            [candidate.attribute_index for candidate in candidates if candidate.is_entry_error],
        )
        retained_influence = compute_influence(
            before.weights, after.moments.standard_deviations / before.scale.span
        )
        is_suppressed = has_entry_error & (
            retained_influence < MIN_RETAINED_INFLUENCE * after.influence
        )
        is_flipped = (before.weights * after.weights < 0) & has_influence(before.influence)
        is_significant = after.influence >= MIN_RELATIVE_INFLUENCE / len(is_flipped)
        if ((is_suppressed | is_flipped) & is_significant).any():
            return True
    is_inlier = np.ones(len(fit_result.table.labels), dtype=bool)
    is_inlier[_collect_object_indices(candidates)] = False
    sample_indices = np.flatnonzero(is_inlier)[:: 1 + len(is_inlier) // MAX_COMPARED_OBJECTS]
    scores = np.array(
        [_score_objects(fit_result, sample_indices), _score_objects(masked_result, sample_indices)]
    )
    ranked_count = np.count_nonzero(~np.isnan(scores).any(axis=0))
    return bool(
        ranked_count >= MIN_SHARED_OBJECTS
        and compute_spearman(Matrix(scores))[0, 1] < MIN_ORDER_CORRELATION
    )


def _mask_outliers(table: Table, candidates: Sequence[OutlierCandidate]) -> Table:
    """Return `table` with the candidates missing: in its matrix, and in `na_values` for Dask."""
    columns = list(table.matrix.values)
    for candidate in candidates:
        columns[candidate.attribute_index] = columns[candidate.attribute_index].astype(float)
        columns[candidate.attribute_index][candidate.object_indices] = np.nan
    values = [value for candidate in candidates for value in candidate.values]
    source = replace_cell_options(
        table.source, na_values=[*table.source.cell_options["na_values"], *values]
    )
    return replace(table, source=source, matrix=Matrix(columns))


def _score_objects(fit_result: FitResult, object_indices: IntArray) -> FloatArray:
    return fit_result.fitted.compute_scores(
        Matrix(fit_result.preprocessed.copy_objects(object_indices)), fit_result.fitted.weights
    )
