"""The fitting pipeline, and the fitted parameters that score objects."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..engine.array_types import BoolArray, FloatArray, IntArray
from ..engine.correlation import compute_pearson, order_by_name, order_by_strength
from ..engine.directions import orient_weights
from ..engine.imputation import ConstantImputer, RegressionImputer, impute_missing_values
from ..engine.magnetism import compute_weights
from ..engine.normalize import Scale, fit_scale
from ..engine.optimized.matrix import Matrix
from ..engine.optimized.moments import Moments, compute_moments
from ..engine.optimized.parallel import map_parallel
from ..engine.optimized.spearman import compute_spearman, find_pairs_to_rerank
from ..engine.option_types import OthersOption
from ..engine.preprocessing import Preprocessing
from ..engine.scoring import compute_influence, compute_scores
from ..errors import InputError, format_option
from ..tables.columns.exclusion_reason import ExclusionReason
from ..tables.notes import Note
from ..tables.size_limits import check_pairwise_ranking
from ..tables.table import Table
from .immutability import freeze_arrays
from .options import Options
from .orientation import find_orientation
from .preprocessing import apply_preprocessing, fit_table_preprocessing
from .validation import measure_table, resolve_directions, select_fit_objects, validate_table


@dataclass(frozen=True, eq=False)
class FittedParameters:
    """The fitted parameters, as arrays with one entry per attribute. No row is stored.

    `low` and `high` are each attribute's range in input units. `moments`, `correlations` and
    `scale` describe the values after `preprocessing`, which are also the input of `impute_block`
    and `compute_scores`. `orientation` is the sign that `best=` gave to `sweep_weights`, or 0
    without that option.
    """

    options: Options
    names: tuple[Hashable, ...]
    label: tuple[Hashable, ...]
    levels: frozendict[Hashable, tuple[Hashable, ...]]
    cell_options: frozendict[str, Any]
    skipped: frozendict[Hashable, ExclusionReason]
    file_notes: tuple[Note, ...]
    low: FloatArray
    high: FloatArray
    preprocessing: tuple[Preprocessing, ...]
    moments: Moments
    correlations: FloatArray
    order: IntArray
    sweep_weights: FloatArray
    directions: IntArray
    unused_direction_names: tuple[Hashable, ...]
    weights: FloatArray
    scale: Scale
    has_time_label: bool = False
    orientation: int = 0

    def __post_init__(self) -> None:
        freeze_arrays(self)

    @property
    def min_present_count(self) -> int:
        """The minimum number of non-missing values for an object to be scored."""
        return self.options.compute_min_present_count(len(self.names))

    @property
    def others(self) -> OthersOption:
        """The `others` option that was applied to attributes with no specified direction."""
        return self.options.others or "keep"

    @property
    def oriented_sweep_weights(self) -> FloatArray:
        """The weights after `best=` is applied, and before the directions are."""
        return self.sweep_weights * (self.orientation or 1)

    @property
    def is_oriented(self) -> bool:
        """Whether `best=` or any direction is specified."""
        return bool(self.orientation or self.is_confirmed.any())

    @property
    def is_confirmed(self) -> BoolArray:
        """Whether each attribute's direction is specified, by name or by `others="higher"`."""
        return np.asarray((self.directions != 0) | (self.others == "higher"))

    @property
    def normalized_deviations(self) -> FloatArray:
        """The standard deviation of each attribute's non-missing normalised values."""
        return self.moments.standard_deviations / self.scale.span * 100

    @property
    def influence(self) -> FloatArray:
        """Each attribute's fraction of the spread in scores."""
        return compute_influence(self.weights, self.normalized_deviations)

    def is_table_complete(self, table: Table) -> bool:
        """Return whether `table`, the fitted table, has no missing values."""
        return bool(self.moments.present_counts.min() == len(table.labels))

    def to_input_values(self, normalized: FloatArray) -> FloatArray:
        """Convert a block of normalised values back to input units."""
        preprocessed = self.scale.zero[:, None] + normalized / 100 * self.scale.span[:, None]
        if not any(self.preprocessing):
            return preprocessed
        pairs = zip(self.preprocessing, preprocessed, strict=True)
        return np.array([preprocessing.apply_inverse(row) for preprocessing, row in pairs])

    @cached_property
    def imputer(self) -> ConstantImputer | RegressionImputer:
        if self.options.missing == "estimate":
            return RegressionImputer(self.moments, order_by_name(self.names))
        return ConstantImputer(
            self.moments.means if self.options.missing == "mean" else self.scale.zero
        )

    def impute_block(self, block: FloatArray, scratch: FloatArray) -> FloatArray:
        """Return `block` with missing values imputed for the objects that can be scored."""
        if self.min_present_count == len(block) or not block.size or not np.isnan(block.min()):
            return block
        scratch[...] = block
        impute_missing_values(scratch, self.imputer, self.min_present_count)
        return scratch

    def compute_scores(
        self, matrix: Matrix, weights: FloatArray, *, is_complete: bool = False
    ) -> FloatArray:
        """Return every object's score, or NaN where it has too few values."""
        scores = np.empty((*weights.shape[:-1], matrix.shape[1]))

        def score_partition(partition: tuple[slice, Matrix]) -> None:
            partition_scores, values = scores[..., partition[0]], partition[1]
            imputed_blocks = (
                (object_slice, self.impute_block(block, scratch))
                for object_slice, block, scratch in values.iter_blocks()
            )
            for object_slice, block in values.iter_views() if is_complete else imputed_blocks:
                partition_scores[..., object_slice] = compute_scores(block, self.scale, weights)

        map_parallel(score_partition, matrix.partition_objects())
        return scores


@dataclass(frozen=True, eq=False)
class FitResult:
    """A table's usable attributes, their preprocessed values, and the fitted parameters.

    `is_complete` is true if the table is known to have no missing values.
    """

    table: Table
    preprocessed: Matrix
    fitted: FittedParameters
    is_complete: bool

    def compute_scores(self, weights: FloatArray) -> FloatArray:
        """Return every object's score for `weights` of shape (m,) or (k, m)."""
        return self.fitted.compute_scores(self.preprocessed, weights, is_complete=self.is_complete)

    def is_quantitative(self, attribute_index: int) -> bool:
        """Return whether an attribute is neither ordinal nor binary."""
        fitted, column = self.fitted, self.table.matrix.values[attribute_index]
        is_interior = (column > fitted.low[attribute_index]) & (
            column < fitted.high[attribute_index]
        )
        return fitted.names[attribute_index] not in fitted.levels and bool(is_interior.any())


class DistributedMeasurer(Protocol):
    """Computes the moments of a distributed table, whose first rows are in `table`."""

    def __call__(
        self, table: Table, complete_only: bool, preprocessing: Sequence[Preprocessing] = ()
    ) -> Moments: ...


def fit_table(
    table: Table, options: Options, measurer: DistributedMeasurer | None = None
) -> FitResult:
    """Validate, preprocess, correlate, sweep and orient. Ambiguous input raises no question."""
    validated = validate_table(table, options, measurer or measure_table)
    table, moments = validated.table, validated.moments
    direction_by_name = resolve_directions(table, options)
    directions = np.array([direction_by_name.get(name, 0) for name in table.names])
    preprocessing = fit_table_preprocessing(validated, options)
    values = apply_preprocessing(table, preprocessing)
    if any(preprocessing):
        moments = (
            measurer(table, validated.complete_only, preprocessing)
            if measurer
            else compute_moments(select_fit_objects(values, validated.complete_only))
        )
        _require_variation(table, moments)
    if options.correlation == "spearman":
        check_pairwise_ranking(moments.object_count, int(find_pairs_to_rerank(moments).sum()))
        r = compute_spearman(select_fit_objects(values, validated.complete_only))
    else:
        r = compute_pearson(moments)
    if options.order == "strongest":
        order = order_by_strength(r, table.names)
        sweep_weights = compute_weights(r[order][:, order])[np.argsort(order)]
    else:
        order, sweep_weights = np.arange(len(r)), compute_weights(r)
    fitted = FittedParameters(
        options=options,
        names=table.names,
        label=table.label,
        levels=frozendict(table.levels),
        cell_options=frozendict({**table.source.cell_options, **table.format_options}),
        skipped=frozendict(table.excluded_columns),
        file_notes=table.notes,
        low=validated.moments.low,
        high=validated.moments.high,
        preprocessing=preprocessing,
        moments=moments,
        correlations=r,
        order=order,
        sweep_weights=sweep_weights,
        directions=directions,
        unused_direction_names=tuple(name for name in direction_by_name if name not in table.names),
        weights=orient_weights(sweep_weights, directions, options.others or "keep"),
        scale=fit_scale(moments.low, moments.high, options.normalize),
        has_time_label=table.has_time_label,
    )
    fit_result = FitResult(table, values, fitted, fitted.is_table_complete(table))
    return _apply_best_rows(fit_result) if options.best else fit_result


def _apply_best_rows(fit_result: FitResult) -> FitResult:
    fitted = fit_result.fitted
    orientation = int(find_orientation(fit_result, fitted.sweep_weights[None])[0])
    weights = orient_weights(orientation * fitted.sweep_weights, fitted.directions, fitted.others)
    return replace(fit_result, fitted=replace(fitted, orientation=orientation, weights=weights))


def _require_variation(table: Table, moments: Moments) -> None:
    for index in np.flatnonzero(moments.high <= moments.low)[:1].tolist():
        raise InputError(
            f"The values of {table.names[index]!r} are all equal after the transform, within "
            f"floating-point precision. Remove it from {format_option('transform')}."
        )
