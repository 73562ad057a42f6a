"""Detect composite scores, which would count each of their component columns twice."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from ...engine.array_types import BoolArray, FloatArray
from ...engine.correlation import compute_pearson
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.moments import compute_moments
from ..decisions import Decision
from .exclusion_reason import ExclusionReason
from .header_patterns import has_rank_word, normalize_header
from .profile import ColumnProfile, TableProfile

_SAMPLE_SIZE, _MAX_COLUMNS = 200, 60
_SUM_PATTERN = re.compile(
    r"\b(totale?|totaal|sum|summe?|suma|average|avg|mean|итого|всего)\b|gesamt|合计|合計|总"
)
_SCORE_PATTERN = re.compile(r"\b(score|index|índice|indice|rating|grade)\b")
_OVERALL_PATTERN = re.compile(
    r"((overall|composite)( \w+)?|(total|final|global|combined) (score|index|rating)|ovr)( \d+)?"
    r"|(\w+ )*(current|final) score"
)


def detect_composite_scores(table: TableProfile) -> Iterator[Decision[ExclusionReason]]:
    """Detect the columns that are computed from the other columns."""
    rank_columns = [column for column in table.columns if has_rank_word(str(column.name))]
    rank_columns += [
        column for column in table.long_integer_columns if column.is_leading and column.is_ranking
    ]
    names = [
        name
        for name in table.values_by_name
        if name not in table.leading_names and all(name != other.name for other in rank_columns)
    ]
    candidates = {column.name: column for column in table.columns if column.name in names}
    if not candidates or not 3 <= len(names) <= _MAX_COLUMNS:
        return
    block = _sample_complete_rows(table, names)
    if len(block) < 4:
        return
    score_names = [name for name in candidates if _SCORE_PATTERN.search(candidates[name].header)]
    ranked_headers = {
        normalize_header(str(name)).removesuffix(" rank")
        for name in table.frame.columns.tolist()
        if has_rank_word(str(name))
    }
    # From the right, so that a mean of some columns no longer makes them collinear for a total.
    for name, column in reversed(candidates.items()):
        index, is_sum = names.index(name), bool(_SUM_PATTERN.search(column.header))
        is_score = score_names == [name] or column.header in ranked_headers
        is_ranked = is_score and any(_follows_ranks(column, ranks) for ranks in rank_columns)
        is_overall = bool(_OVERALL_PATTERN.fullmatch(column.header)) or (
            is_ranked and score_names == [name]
        )
        is_at_end = index in (0, len(names) - 1) and not column.header.isdigit()
        is_named = is_sum or is_overall
        is_exact = (is_named or is_at_end) and (
            _is_sum_or_mean(block, index, is_named=is_named) or _is_weighted_mean(block, index)
        )
        # The stronger the evidence of the header, the more variance may be unexplained.
        max_fraction = 0.5 if is_overall else 0.25 if is_ranked and len(rank_columns) == 1 else 0.05
        if len(names) > 2 and (
            is_exact or ((is_overall or is_score) and _is_explained(block, index, max_fraction))
        ):
            names.remove(name)
            block = np.delete(block, index, axis=1)
            yield Decision(name, ExclusionReason.COMPOSITE_SCORE, True)


def _sample_complete_rows(table: TableProfile, names: list[Hashable]) -> FloatArray:
    stride = len(table.frame) // _SAMPLE_SIZE | 1
    block = np.array([table.values_by_name[name][::stride] for name in names], float).T
    # Zero the mostly missing columns, because one of them could leave no complete rows.
    block[:, 2 * np.isnan(block).sum(axis=0) > len(block)] = 0
    block = block[(np.abs(block) < 1e100).all(axis=1)]
    if not len(block):
        return np.asarray(block)
    # A mistyped cell that holds much of its column's variance would hide any relation.
    squares = np.square(block - block.mean(axis=0))
    max_squares = squares.sum(axis=0) * max(0.25, 9 / len(block))
    return np.asarray(block[(squares <= max_squares).all(axis=1)])


def _follows_ranks(scores: ColumnProfile, ranks: ColumnProfile) -> bool:
    """Return whether `scores` never increase with `ranks`, and decrease at least 10 times."""
    order = np.argsort(ranks.values[:_SAMPLE_SIZE], kind="stable")
    with np.errstate(all="ignore"):
        differences = np.diff(scores.values[order].astype(float))
    return bool(np.count_nonzero(differences < 0) >= 10 and not (differences > 0).any())


def _is_sum_or_mean(table: FloatArray, index: int, *, is_named: bool) -> bool:
    """Return whether column `index` is the sum or the mean of consecutive columns.

    Unless its header says so (`is_named`), there must be three or more, and adjacent to it.
    """
    target = table[:, [index]]
    if not np.ptp(target):
        return False
    rounding_error = next(
        (0.5001 / 10**digits for digits in range(4) if (target.round(digits) == target).all()), 0
    )
    tolerance = max(
        min(rounding_error, 0.05 * float(target.std())), 1e-9 * float(np.abs(target).max())
    )
    # Two columns that are not adjacent to it could match by chance.
    runs = [
        (side[:, offset:], 2 if is_named and not offset else 3)
        for side in (table[:, index + 1 :], table[:, :index][:, ::-1])
        for offset in range(side.shape[1] if is_named else 1)
    ]
    for columns, min_component_count in runs:
        if columns.shape[1] < min_component_count:
            continue
        sums, counts = columns.cumsum(axis=1), np.arange(1, columns.shape[1] + 1)
        is_match = (np.abs(sums - target) <= tolerance * np.sqrt(counts)).all(axis=0)
        is_match |= (np.abs(sums / counts - target) <= tolerance).all(axis=0)
        # Require nonnegative components: goals for = goals against + difference is not a composite.
        is_match &= np.logical_and.accumulate((columns >= 0).all(axis=0))
        if (
            is_match.any()
            and np.count_nonzero(np.ptp(columns[:, : is_match.argmax() + 1], axis=0))
            >= min_component_count
        ):
            return True
    return False


def _fit_regression(table: FloatArray, index: int) -> tuple[FloatArray, float]:
    """Regress column `index` on the others. Return the weights and 1 - adjusted R²."""
    row_count, column_count = table.shape
    centred = table - table.mean(axis=0)
    target, others = centred[:, index], np.delete(centred, index, axis=1)
    if row_count < column_count + 2 or not target.any():
        return np.zeros(column_count - 1), 1.0
    weights = np.linalg.lstsq(others, target, rcond=None)[0]
    unexplained_fraction = float(
        np.square(target - others @ weights).sum() / np.square(target).sum()
    )
    return weights, unexplained_fraction * (row_count - 1) / (row_count - column_count)


def _is_weighted_mean(table: FloatArray, index: int) -> bool:
    target = table[:, [index]]
    if ((table <= target).sum(axis=1) == 1).any() or ((table >= target).sum(axis=1) == 1).any():
        return False
    weights, unexplained_fraction = _fit_regression(table, index)
    component_count = np.count_nonzero(weights > 0.03)
    return bool(
        unexplained_fraction < 1e-3
        and component_count >= 3
        and weights.min() > -0.01
        and abs(weights.sum() - 1) < 0.02
    )


class LinearDependence(NamedTuple):
    """For each column, the result of regressing it on all the other columns."""

    unexplained_fractions: FloatArray
    is_explained_jointly: BoolArray
    """Whether that is under a third of what any one column leaves, which a duplicate's is not."""
    partial_r_squared: FloatArray


def measure_linear_dependence(table: FloatArray) -> LinearDependence:
    """Regress each column of `table`, which has no missing values, on the others."""
    row_count, column_count = table.shape
    r, identity = compute_pearson(compute_moments(Matrix(table.T))), np.eye(column_count)
    # The ridge term makes r invertible when a column is an exact sum of others.
    inverse = np.linalg.inv(r + 1e-9 * identity)
    inflation = inverse.diagonal()
    unexplained = (row_count - 1) / max(row_count - column_count, 1e-12) / inflation
    off_diagonal = 1 - identity
    return LinearDependence(
        unexplained,
        3 * unexplained < 1 - np.square(r * off_diagonal).max(axis=1),
        inverse**2 / np.outer(inflation, inflation) * off_diagonal,
    )


def _is_explained(table: FloatArray, index: int, max_fraction: float) -> bool:
    """Return whether the other columns leave at most `max_fraction` of a column's variance."""
    dependence = measure_linear_dependence(table)
    unexplained_fraction = dependence.unexplained_fractions[index]
    if max_fraction >= 0.5:
        return bool(len(table) > table.shape[1] + 1 and unexplained_fraction <= max_fraction)
    # With few rows for each column, only an exact fit is evidence.
    max_fraction = max_fraction if len(table) >= 2 * table.shape[1] else 1e-6
    return bool(unexplained_fraction <= max_fraction and dependence.is_explained_jointly[index])
