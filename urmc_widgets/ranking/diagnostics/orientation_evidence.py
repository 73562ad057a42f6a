"""Find evidence in a table that its ranking is reversed."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray, IntArray
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.spearman import compute_spearman
from ...tables.columns.composite_scores import detect_composite_scores
from ...tables.columns.exclusion_reason import ExclusionReason
from ...tables.columns.header_patterns import has_rank_word, normalize_header
from ...tables.columns.profile import TableProfile
from ...tables.table import Table
from ..fitting import FitResult, FittedParameters
from ..reporting.direction_summary import format_directions, format_names

# A rank or an overall score is evidence if its |Spearman| with the scores is at least this.
MIN_REFERENCE_CORRELATION = 0.5
MIN_CONTRADICTED_HINTS = 2
_MAX_COMPARED_OBJECTS, _MAX_LISTED_NAMES = 2000, 3
# A wider table is not searched again for an overall score.
_MAX_SEARCHED_COLUMNS = 100
_PRICE_PATTERN = re.compile(r"\b(cost|price|fee|tariff)s?\b")
_LOWER_IS_BETTER_PATTERN = re.compile(
    r"\b(cost|price|fee|debt|tariff|poverty|unemploy|crime|murder|mortality|death|disease|accident"
    r"|pollution|emission|error|defect|fault|failure|complaint|delay|risk|loss|assault|rape|robbery"
    r"|burglary|theft|homicide|violence|illiteracy|obesity|fat|sodium|sugar|cholesterol|noise|waste"
    r"|latency|churn|tax|inflation|corruption|injury|injuries)(s|es|ment)?\b"
)
_HIGHER_IS_BETTER_PATTERN = re.compile(
    r"\b(quality|rating|score|points|income|gdp|gni|salary|profit|revenue|expectancy|schooling"
    r"|literacy|graduation|satisfaction|accuracy|reliability|efficiency|safety|win)s?\b"
)
# Unlike the other headers of row numbers, these denote a result.
_POSITION_PATTERN = re.compile(
    r"((overall|final|finish) )?(pos|position|posición|posizione|posição|pl|place|lugar|plaats)"
)
# The highest percentile rank is the best.
_PERCENTILE_PATTERN = re.compile(r"percentile|\bpct|%")


@dataclass(frozen=True)
class ReversalEvidence:
    """A clause that describes the evidence, and the `directions` that the file states, if any."""

    description: str
    directions: dict[Hashable, int] = field(default_factory=dict)


def find_reversal_evidence(fit_result: FitResult) -> ReversalEvidence | None:
    """Return the strongest evidence on the orientation, if it contradicts the ranking.

    A ranking with `best=`, a direction or `others=` is never contradicted.
    """
    table, fitted = fit_result.table, fit_result.fitted
    if fitted.orientation or fitted.options.others or fitted.directions.any():
        return None
    if table.source.directions.keys() & set(table.names):
        return compare_file_directions(fit_result)
    for columns in _iter_reference_columns(table):
        correlations = _correlate_with_scores(fit_result, columns)
        name = max(correlations, key=lambda name: abs(correlations[name]), default=None)
        if correlations and abs(correlations[name]) >= MIN_REFERENCE_CORRELATION:
            description = f"it runs against the table's own {name!r}"
            return ReversalEvidence(description) if correlations[name] < 0 else None
    return _check_name_hints(fitted)


def infer_directions_from_names(names: Sequence[Hashable]) -> IntArray:
    """Return the direction that each name suggests, or 0."""
    headers = [normalize_header(str(name)) for name in names]
    return np.array(
        [
            -1
            if _LOWER_IS_BETTER_PATTERN.search(header)
            else int(bool(_HIGHER_IS_BETTER_PATTERN.search(header)))
            for header in headers
        ]
    )


def compare_file_directions(fit_result: FitResult) -> ReversalEvidence | None:
    """Return the evidence if a weight opposes the file's direction. The user's overrides that."""
    fitted, direction_by_name = fit_result.fitted, fit_result.table.source.directions
    file_directions = [direction_by_name.get(name, 0) for name in fitted.names]
    directions = np.where(fitted.directions, fitted.directions, file_directions)
    opposed_indices = np.flatnonzero(directions * fitted.weights < 0)
    if not len(opposed_indices):
        return None
    names = format_names(fitted, opposed_indices, _MAX_LISTED_NAMES)
    return ReversalEvidence(
        f"it runs against the file's row of directions for {names}",
        {name: sign for name, sign in zip(fitted.names, directions.tolist(), strict=True) if sign},
    )


def _check_name_hints(fitted: FittedParameters) -> ReversalEvidence | None:
    votes = infer_directions_from_names(fitted.names) * fitted.weights
    names = [fitted.names[index] for index in np.flatnonzero(votes < 0)]
    if len(names) < MIN_CONTRADICTED_HINTS or votes.sum() >= 0:
        return None
    # A better product usually costs more.
    if all(_PRICE_PATTERN.search(normalize_header(str(name))) for name in names):
        return None
    rewarded = format_directions(fitted, fitted.weights * (votes < 0), _MAX_LISTED_NAMES)
    return ReversalEvidence(f"it rewards {rewarded}")


def _iter_reference_columns(table: Table) -> Iterator[dict[Hashable, FloatArray]]:
    """Yield samples of the ranks, then of the overall scores, that are not attributes.

    Higher is better in each sample.
    """
    frame, attribute_names = table.source.frame, set(table.names)
    unused_names: list[Any] = [
        name for name in frame.columns.tolist() if name not in attribute_names
    ]
    if not unused_names:
        return
    stride = _compute_stride(table)
    rank_names = [name for name in unused_names if _is_rank_header(name)]
    yield {name: -_parse_ranks(frame[name].iloc[::stride]) for name in rank_names}
    kinds = {name: dtype.kind for name, dtype in frame.dtypes.items()}
    unused_names = [name for name in unused_names if kinds[name] in "iuf"]
    score_names: list[Any] = [
        name
        for name in unused_names
        if table.excluded_columns.get(name) is ExclusionReason.COMPOSITE_SCORE
    ]
    # With `attributes=` or a schema, the table has no reason for an ignored column.
    has_unexplained_columns = set(unused_names) - {*table.excluded_columns, *table.label}
    if has_unexplained_columns and len(kinds) <= _MAX_SEARCHED_COLUMNS:
        score_names = _detect_unused_scores(table, unused_names)
    hints = infer_directions_from_names(score_names)
    yield {
        name: _to_floats(frame[name].iloc[::stride])
        for name, hint in zip(score_names, hints, strict=True)
        if hint >= 0
    }


def _detect_unused_scores(table: Table, unused_names: Sequence[Hashable]) -> list[Hashable]:
    stride = _compute_stride(table)
    sample = table.source.frame.iloc[::stride]
    values = {name: _to_floats(sample[name]) for name in unused_names} | {
        name: column[::stride]
        for name, column in zip(table.names, table.matrix.values, strict=True)
    }
    values_by_name: dict[Hashable, Any] = {
        name: values[name] for name in sample.columns if name in values
    }
    decisions = detect_composite_scores(TableProfile(sample, values_by_name, (), None))
    return [decision.target for decision in decisions if decision.target in unused_names]


def _correlate_with_scores(
    fit_result: FitResult, columns: dict[Hashable, FloatArray]
) -> dict[Hashable, float]:
    if not columns:
        return {}
    table, fitted = fit_result.table, fit_result.fitted
    indices = np.arange(0, len(table.labels), _compute_stride(table))
    sample = Matrix(fit_result.preprocessed.copy_objects(indices))
    scores = fitted.compute_scores(sample, fitted.weights)
    return {
        name: float(compute_spearman(Matrix(np.array([scores, column])))[0, 1])
        for name, column in columns.items()
    }


def _is_rank_header(name: Hashable) -> bool:
    header = normalize_header(str(name))
    is_rank = has_rank_word(str(name)) or _POSITION_PATTERN.fullmatch(header)
    return bool(is_rank and not _PERCENTILE_PATTERN.search(header))


def _parse_ranks(cells: "pd.Series[Any]") -> FloatArray:
    """Return the ranks in `cells`, such as 4, "=5" or "101-150". Other numbers become NaN."""
    if cells.dtype.kind not in "iuf":
        cells = cells.astype(str).str.extract(r"^\W?(\d{1,9})", expand=False)
    ranks = _to_floats(cells)
    return np.where((ranks >= 1) & (ranks == np.round(2 * ranks) / 2), ranks, np.nan)


def _to_floats(cells: "pd.Series[Any]") -> FloatArray:
    values = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def _compute_stride(table: Table) -> int:
    return 1 + len(table.labels) // _MAX_COMPARED_OBJECTS
