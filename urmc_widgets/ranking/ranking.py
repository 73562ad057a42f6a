"""Rank the rows of a table."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..engine.array_types import FloatArray, IntArray
from ..engine.optimized.matrix import Matrix
from ..engine.optimized.sorting import compute_integer_ranks
from ..engine.option_types import NormalizeOption, OthersOption, TransformOption
from ..engine.scoring import compute_tie_tolerance
from ..errors import InputError
from ..tables.frame_conversion import copy_frame
from ..tables.notes import Note
from ..tables.options import ColumnNames, normalize_column_names
from ..tables.schema import SchemaSource, build_schema_frame, expand_schema
from ..tables.table import Table, load_table
from .assignment import assign_results
from .base import BaseResult
from .best_labels import carry_best_labels
from .diagnostics.ambiguity import fit_or_raise, raise_if_ambiguous, report_fit_progress
from .diagnostics.finding import Finding
from .diagnostics.runner import run_diagnostics
from .fitting import FitResult, fit_table
from .immutability import make_read_only_matrix, make_read_only_table
from .indexing import (
    argsort_ranks,
    build_ranked_frame,
    rank_within_groups,
    resolve_row_indices,
    to_nullable_ranks,
    validate_weights,
)
from .model import Model
from .notes import (
    build_model_notes,
    iter_coverage_remedies,
    iter_label_notes,
    iter_missing_value_notes,
)
from .options import (
    OPTION_NAMES,
    CorrelationOption,
    MissingOption,
    Options,
    OrderOption,
    OutliersOption,
    split_options,
)
from .reporting.tables import render_ranking_html, render_ranking_text
from .reranking import (
    apply_option_changes,
    build_exclusion_mask,
    drop_excluded_rows,
    restore_fit_result,
)
from .schema import describe_table
from .serialization.pickle_state import build_reduce_value, decode_state
lazy from ..analysis.explanation import Explanation, explain


class Ranking(BaseResult):
    """The result of `rank`.

    It is immutable: modifying a returned value does not affect it. Results by object are in the
    input's row order, except for `table`. Results by attribute are in the order of `weights`.
    """

    def __init__(self, table: Table, fit_result: FitResult, scores: FloatArray) -> None:
        super().__init__(fit_result.fitted)
        self._full_table, self._fit_result = table, fit_result
        self._table, self._scores = fit_result.table, scores

    @property
    def model(self) -> Model:
        """The weights and scales alone, to score other rows with."""
        return Model(self._fitted, self._full_table.source.path)

    @property
    def labels(self) -> "pd.Index[Any]":
        """The objects' labels."""
        return self._table.labels.view()

    @property
    def schema(self) -> pd.DataFrame:
        """Each column's role as used, in the form that `rank` takes as `schema`."""
        return build_schema_frame(describe_table(self._table, self.options))

    @property
    def chosen(self) -> Table:
        """The labels and attributes that were selected from the input."""
        return make_read_only_table(self._chosen_table)

    @property
    def used(self) -> Table:
        """`chosen`, without its constant attributes."""
        return make_read_only_table(self._table)

    @property
    def treated(self) -> Matrix:
        """The values that were correlated and scaled: those of `used`, after preprocessing."""
        return make_read_only_matrix(self._fit_result.preprocessed)

    @property
    def run(self) -> FitResult:
        """`used`, `treated` and `fitted` together, as the functions in this package take them."""
        return FitResult(self.used, self.treated, self._fitted, self._fit_result.is_complete)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Diagnostic findings, most severe first, each with remedies for `rerank`.

        Examples
        --------
        >>> table = {"price": [*range(1, 12), 90], "size": [*range(2, 13), 14]}
        >>> ranking = rank(table)
        >>> ranking.findings[0].kind, ranking.findings[0].remedies[0]
        ('skewed', {'transform': {'price': 'log'}})
        >>> ranking.rerank(**ranking.findings[0].remedies[0]).findings
        ()
        """
        return deepcopy(self._findings)

    @property
    def scores(self) -> "pd.Series[float]":
        """Each object's score (Equation 2), missing where it is unranked."""
        return pd.Series(self._scores, self.labels, name="score", copy=True)

    @property
    def ranks(self) -> "pd.Series[int]":
        """Each object's rank from 1, missing where it is unranked. Ties share the best rank."""
        return pd.Series(to_nullable_ranks(self._ranks), self.labels, name="rank", copy=False)

    @property
    def table(self) -> pd.DataFrame:
        """The objects, best first: rank, score, then the values as read."""
        return copy_frame(self._sorted_frame)

    @property
    def data(self) -> pd.DataFrame:
        """The input as a pandas frame, with every column. Text attributes are parsed to numbers."""
        return self._chosen_table.to_parsed_frame()

    @property
    def values(self) -> pd.DataFrame:
        """The attributes as numbers, with NaN for missing values."""
        return copy_frame(self._values)

    @property
    def normalized(self) -> pd.DataFrame:
        """The values as scored (Equation 1), imputed except in unranked rows."""
        return copy_frame(self._normalized)

    @property
    def contributions(self) -> pd.DataFrame:
        """Each normalised value times its weight. A ranked row adds up to its score."""
        contributions = self._normalized.to_numpy().T * self._fitted.weights[:, None]
        contributions[:, np.isnan(self._scores)] = np.nan
        return self._build_frame(contributions)

    @property
    def estimated(self) -> pd.DataFrame:
        """True for each missing value that was imputed."""
        is_missing = np.array([np.isnan(column) for column in self._table.matrix.values])
        return self._build_frame(is_missing & ~np.isnan(self._scores))

    def rows(self, positions: ArrayLike) -> tuple[FloatArray, FloatArray]:
        """Return the values and normalised values of the objects at `positions`, one row each."""
        indices = resolve_row_indices(self._table, positions)
        block = self._fit_result.preprocessed.copy_objects(indices)
        normalized = self._fitted.scale.normalize(self._fitted.impute_block(block, block))
        return self._table.matrix.copy_objects(indices).T, normalized.T

    def scores_with(self, weights: ArrayLike | Mapping[Any, float]) -> FloatArray:
        """Return every object's score under other weights, NaN where it is unranked.

        `weights` has shape (m,), giving (n,), or (k, m), giving (k, n). A dict or a Series is
        matched by name, and the attributes that it omits keep their weights. Weights are signed,
        and one that opposes a stated direction raises `InputError`.
        """
        return compute_trial_scores(self, validate_weights(weights, self._fitted))

    def rerank(self, rows: ArrayLike | None = None, **changes: Any) -> Ranking:
        """Rank the same input again, on some of its rows or with some options changed.

        Parameters
        ----------
        rows
            The positions of the rows to keep, or a boolean for each row. A Series of booleans is
            matched by label. By default, all.
        **changes
            Options of `rank`, or a remedy. Other options are unchanged. Of the read options,
            those that apply to a frame can change, such as `na_values`. If `rows` or `label`
            invalidates the labels in `best`, other rows from the same end replace them.

        Examples
        --------
        >>> ranking = rank({"time": [9.9, 10.4, 11.0], "jump": [8.1, 7.7, 7.0]})
        >>> flipped = ranking.rerank(lower_is_better="time", others="follow")
        >>> ranking.ranks.tolist(), flipped.ranks.tolist()
        ([3, 2, 1], [1, 2, 3])
        """
        if changes.get("schema") is not None:
            changes = {"transform": None, "ordinal": None} | changes
        with expand_schema(changes) as changes:
            full_table, options = apply_option_changes(self._full_table, self.options, changes)
        has_same_rows = len(full_table.labels) == len(self._full_table.labels)
        if rows is not None and not has_same_rows:
            raise InputError(
                "These options change the number of rows, so they cannot be combined with rows=. "
                "Rerank with them first, then select rows."
            )
        inherits_best = bool(options.best) and "best" not in changes and has_same_rows
        if rows is None and (not inherits_best or full_table.label == self._full_table.label):
            return rank_table(full_table, options)
        included_indices = np.flatnonzero(~build_exclusion_mask(self._full_table, self.options))
        object_indices = (
            np.arange(len(included_indices))
            if rows is None
            else resolve_row_indices(self._table, rows)
        )
        selected_indices = included_indices[object_indices]
        if inherits_best:
            labels = full_table.labels[selected_indices]
            best = carry_best_labels(self._fit_result, labels, object_indices)
            options = replace(options, best=best)
        if rows is None:
            return rank_table(full_table, options)
        # Keep the excluded rows in the table, so that the labels in `exclude=` still match.
        excluded_indices = np.flatnonzero(build_exclusion_mask(full_table, options))
        indices = np.append(selected_indices, np.setdiff1d(excluded_indices, selected_indices))
        return rank_table(full_table.take(indices), options)

    def assign_to(self, data: Any) -> Any:
        """Return a copy of the ranked data frame, with the columns `score` and `rank` added.

        Rows are matched by position, so the frame's index does not matter. An excluded or unranked
        row has missing values. Existing columns with those names are replaced, unless they are
        attributes.

        Parameters
        ----------
        data
            The table that was ranked. A pandas, Polars or PyArrow table keeps its type.

        Examples
        --------
        >>> frame = pd.DataFrame({"id": [1, 2, 3], "speed": [2, 4, 1], "range": [20, 40, 10]})
        >>> rank(frame).assign_to(frame)
           id  speed  range  score  rank
        0   1      2     20  100.0     2
        1   2      4     40  200.0     1
        2   3      1     10   50.0     3
        """
        is_included = ~build_exclusion_mask(self._full_table, self.options)
        return assign_results(data, self._full_table, is_included, self._scores, self._ranks)

    def within(self, column: ColumnNames) -> "pd.Series[int]":
        """Rank the objects inside each group, such as a region or a year, on the common scores.

        Parameters
        ----------
        column
            The column that holds the groups, a level of the index, or a list of them.

        Returns
        -------
        pandas.Series
            Like `ranks`, but from 1 in each group. A row with no group has no rank.

        Examples
        --------
        >>> teams = {"team": [*"pqrs"], "pool": [*"AABB"], "won": [1, 2, 3, 5], "for": [2, 5, 6, 9]}
        >>> rank(teams).within("pool").to_dict()
        {'p': 2, 'q': 1, 'r': 2, 's': 1}
        """
        ranks = rank_within_groups(
            self._table, self._ranks, normalize_column_names("column", column)
        )
        return pd.Series(to_nullable_ranks(ranks), self.labels, name="rank")

    def explain(self, a: Hashable, versus: Hashable | None = None) -> Explanation:
        """Explain the rank of object `a`, or why it ranks above or below `versus`."""
        return explain(self, a, versus=versus)

    def _build_frame(self, block: Any) -> pd.DataFrame:
        return pd.DataFrame(block.T, self.labels, self._attribute_names, copy=False)

    @cached_property
    def _chosen_table(self) -> Table:
        uses_all_attributes = self._table.names == self._full_table.names
        return (
            self._table
            if uses_all_attributes
            else drop_excluded_rows(self._full_table, self.options)
        )

    @cached_property
    def _ranks(self) -> IntArray:
        return compute_integer_ranks(self._scores, compute_tie_tolerance(self._fitted.weights))

    @property
    def best_first(self) -> IntArray:
        """The objects' positions, best first. Tied objects keep the input's order."""
        return self._order.copy()

    @cached_property
    def _order(self) -> IntArray:
        return argsort_ranks(self._ranks)

    @cached_property
    def _values(self) -> pd.DataFrame:
        return self._build_frame(self._table.matrix.copy_objects())

    @cached_property
    def _normalized(self) -> pd.DataFrame:
        fitted, matrix = self._fitted, self._fit_result.preprocessed
        normalized = np.empty(matrix.shape)
        for object_slice, block, scratch in matrix.iter_blocks():
            imputed = fitted.impute_block(block, scratch)
            normalized[:, object_slice] = fitted.scale.normalize(imputed)
        return self._build_frame(normalized)

    @cached_property
    def _sorted_frame(self) -> pd.DataFrame:
        return build_ranked_frame(self._table, self._scores, self._ranks, self._order)

    @cached_property
    def _findings(self) -> tuple[Finding, ...]:
        return run_diagnostics(self._fit_result, self._full_table)

    @cached_property
    def _notes(self) -> list[Note]:
        missing_value_notes = (
            []
            if self._fit_result.is_complete
            else iter_missing_value_notes(self._fitted, self._table)
        )
        return [
            *missing_value_notes,
            *build_model_notes(self._fitted),
            *iter_label_notes(self._table),
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        parts = {"fitted": self._fitted, "table": self._full_table, "scores": self._scores}
        return build_reduce_value("Ranking", parts)

    def __setstate__(self, state: dict[str, Any]) -> None:
        parts = decode_state(state)
        fit_result = restore_fit_result(parts["table"], parts["fitted"])
        Ranking.__init__(self, parts["table"], fit_result, parts["scores"])

    def __repr__(self) -> str:
        return render_ranking_text(self)

    def _repr_html_(self) -> str:
        return render_ranking_html(self)


def rank(
    data: Any,
    *,
    schema: SchemaSource | None = None,
    label: ColumnNames | None = None,
    attributes: Iterable[Hashable] | None = None,
    exclude: ColumnNames = (),
    best: ColumnNames = (),
    higher_is_better: ColumnNames = (),
    lower_is_better: ColumnNames = (),
    others: OthersOption | None = None,
    ordinal: Mapping[Any, Sequence[Hashable]] | Sequence[Hashable] | None = None,
    pivot: ColumnNames | None = None,
    transpose: bool = False,
    missing: MissingOption = "estimate",
    min_coverage: float = 0.6,
    order: OrderOption = "given",
    correlation: CorrelationOption = "pearson",
    normalize: NormalizeOption = "max",
    transform: Mapping[Any, TransformOption] | None = None,
    outliers: OutliersOption | None = None,
    **read_options: Any,
) -> Ranking:
    """Rank the rows of a table with URMC.

    Parameters
    ----------
    data
        A data frame (pandas, Polars, PyArrow, DuckDB), a 2-D array, a dict of columns, a list of
        rows, or a file's path. It is never modified.
    schema
        Each column's role, as `infer_schema` returns it, or the path of that table as a file. No
        column's role is then inferred. The other options override it.
    label
        The column, or list of columns, that names the rows. By default the index if it names them,
        or else the leftmost text column with about as many distinct values as any other.
    attributes
        The columns to rank on, in the order of the sweep. By default every column of numbers,
        booleans or ordered categories, except identifiers and earlier ranks.
    exclude
        The labels of rows to exclude, such as a total.
    best
        The label of a row, or of several, known to be near the top. Every weight is negated if
        their mean score is below the median. Stated directions apply after that.
    higher_is_better, lower_is_better
        Attributes whose direction you know. With none and no `best`, the first attribute is
        rewarded when high, and `rank` raises `InputError` if the table's own evidence disagrees.
    others
        The signs of the attributes with no stated direction: "keep" those from the sweep, "follow"
        the stated ones by correlation, or count "higher" as better for all. By default `rank`
        raises `InputError` if "keep" and "follow" would differ. With `best`, the default is "keep".
    ordinal
        For each text column to rank on, its levels from lowest to highest. One list of levels
        orders every column that it fits.
    pivot
        In a long table, the column whose values become the attributes. A list of two names also
        gives the column that holds the numbers.
    transpose
        Whether the objects are the columns, and the attributes the rows.
    missing
        How to impute a missing value: an "estimate" from the most strongly correlated attribute,
        the "mean", or "zero". With "drop", rows with missing values are not fitted or ranked.
    min_coverage
        The minimum fraction of attributes for which a row must have values to be ranked.
    order
        Sweep the attributes as "given", or "strongest" first, whatever the order of the columns.
    correlation
        "pearson" or "spearman".
    normalize
        "max" is the paper's Equation 1. "minmax" puts each attribute's lowest value at 0. "rank"
        replaces the values by their percentile ranks, before they are correlated.
    transform
        For each column to transform first, "log", "log1p" or "sqrt".
    outliers
        "cap" clips the values that lie far from the rest, and "keep" leaves them unchanged. By
        default `rank` raises `InputError` if one value determines the ranking.
    **read_options
        With a path, the options of `read_table`. `decimal`, `na_values`, `units`, `text`,
        `skip_rows` and `keep_rows` also apply to a frame, whose first row is 1.

    Returns
    -------
    Ranking

    Raises
    ------
    InputError
        If the table or an option is invalid or ambiguous. The message names the cause, and each of
        its `remedies` is a dict of options that resolves it.

    Examples
    --------
    >>> cars = {"car": ["Ant", "Bee", "Cat"], "range": [300, 450, 500], "noise": [70, 64, 66]}
    >>> ranking = rank(cars)
    >>> ranking.rewards
    'This ranking rewards high range, and low noise. No direction has been confirmed.'
    >>> ranking.table.index.tolist()
    ['Cat', 'Bee', 'Ant']
    """
    arguments = locals()
    keywords = {name: arguments[name] for name in ("schema", *OPTION_NAMES)} | read_options
    with expand_schema(keywords) as keywords:
        options, read_options = split_options(keywords)
        table = load_table(data, options, read_options)
    with report_fit_progress(table, options):
        fit_result = fit_table(drop_excluded_rows(table, options), options)
        raise_if_ambiguous(fit_result)
    return Ranking(table, fit_result, fit_result.compute_scores(fit_result.fitted.weights))


def compute_trial_scores(ranking: Ranking, weights: FloatArray) -> FloatArray:
    """Return the scores under `weights` of any sign, such as those of an unfinished sweep."""
    scores = ranking._fit_result.compute_scores(weights)  # noqa: SLF001
    scores[..., np.flatnonzero(np.isnan(ranking._scores))] = np.nan  # noqa: SLF001
    return scores


def rank_table(table: Table, options: Options) -> Ranking:
    """Rank a table that is already loaded."""
    fit_result = fit_or_raise(drop_excluded_rows(table, options), options)
    return Ranking(table, fit_result, fit_result.compute_scores(fit_result.fitted.weights))


def to_ranking(data: Any, **options: Any) -> Ranking:
    """Rank a table, or return a Ranking, reranked if there are `options`.

    The result has at least one ranked object.
    """
    if not isinstance(data, Ranking):
        return require_ranked(rank(data, **options))
    return require_ranked(data.rerank(**options) if options else data)


def require_ranked(ranking: Ranking) -> Ranking:
    """Return `ranking`, or raise `InputError` with remedies if it has no ranked object."""
    if ranking.scores.count():
        return ranking
    fitted = ranking.fitted
    min_count = fitted.min_present_count
    quantifier = "all" if min_count == len(fitted.names) else f"{min_count} of the"
    raise InputError(
        f"No row is ranked, because none has {quantifier} {len(fitted.names)} values.",
        *iter_coverage_remedies(fitted, ranking.used),
    )
