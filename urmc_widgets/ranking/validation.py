"""Compute a table's moments in one pass, and reject or exclude what cannot be ranked."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from ..engine.array_types import BoolArray, FloatArray
from ..engine.correlation import MIN_SHARED_OBJECTS
from ..engine.optimized.matrix import Matrix
from ..engine.optimized.moments import Moments, compute_moments
from ..errors import InputError, Remedy, format_option
from ..tables.columns.exclusion_reason import ExclusionReason
from ..tables.frame_conversion import resolve_columns
from ..tables.parsing.column_conversion import describe_invalid_attribute, format_row_label
from ..tables.table import Table
from ..text.phrase_formatting import format_list
from .options import Options

# The difference of two larger magnitudes may overflow.
MAX_MAGNITUDE = 1e300
# A range of up to this many machine epsilons, relative to the values, is rounding noise.
MAX_NOISE_EPSILONS = 8


@dataclass(frozen=True, eq=False)
class ValidatedTable:
    """A table with only usable attributes, and the moments of the objects used for fitting."""

    table: Table
    moments: Moments
    complete_only: bool

    @property
    def matrix(self) -> Matrix:
        """The values of the objects used for fitting."""
        return select_fit_objects(self.table.matrix, self.complete_only)


def measure_table(table: Table, complete_only: bool) -> Moments:
    """Return the moments of all objects, or if `complete_only` of those with no missing value."""
    moments = compute_moments(select_fit_objects(table.matrix, complete_only))
    if (moments.low < -MAX_MAGNITUDE).any() or (moments.high > MAX_MAGNITUDE).any():
        check_finite(table)
    return moments


def validate_table(
    table: Table, options: Options, measurer: Callable[[Table, bool], Moments] = measure_table
) -> ValidatedTable:
    """Compute the table's moments, and exclude its constant attributes."""
    _require_attributes(table.names, table.excluded_columns)
    moments = measurer(table, False)
    if moments.object_count < MIN_SHARED_OBJECTS:
        raise InputError(
            f"A correlation needs at least {MIN_SHARED_OBJECTS} rows, and the table has "
            f"{moments.object_count}."
        )
    table, moments = _drop_constant_attributes(table, moments, ExclusionReason.CONSTANT)
    if options.missing != "drop" or moments.present_counts.min() == moments.object_count:
        return ValidatedTable(table, moments, complete_only=False)
    sparsest_name = table.names[int(moments.present_counts.argmin())]
    while True:
        moments = measurer(table, True)
        if moments.object_count < MIN_SHARED_OBJECTS:
            raise InputError(
                f"{format_option('missing', 'drop')} leaves {moments.object_count} of the rows, "
                f"and a correlation needs {MIN_SHARED_OBJECTS}. It may help to exclude the "
                f"attributes with the most missing values, such as {sparsest_name!r}.",
                Remedy("Estimate the gaps", missing="estimate"),
            )
        varying_table, _ = _drop_constant_attributes(
            table, moments, ExclusionReason.CONSTANT_IN_COMPLETE_ROWS
        )
        if varying_table is table:
            return ValidatedTable(table, moments, complete_only=True)
        table = varying_table  # With fewer attributes, more rows may be complete.


def check_finite(table: Table) -> None:
    """Raise `InputError` for the first value whose magnitude exceeds `MAX_MAGNITUDE`."""
    for name, column in zip(table.names, table.matrix.values, strict=True):
        if column.dtype.kind == "f" and _compute_max_magnitude(column) > MAX_MAGNITUDE:
            overflow_indices = np.flatnonzero(np.abs(column, dtype=np.float64) > MAX_MAGNITUDE)
            value = float(column[overflow_indices[0]])
            problem = "is infinite" if np.isinf(value) else f"is beyond ±{MAX_MAGNITUDE:g}"
            row_label = format_row_label(table.labels, int(overflow_indices[0]))
            raise InputError(
                f"Column {name!r} has {value} in {row_label}, which {problem} and so cannot be "
                "scaled. Replace it with a number or a missing value."
            )


def resolve_directions(table: Table, options: Options) -> dict[Hashable, int]:
    """Return +1 for each column where higher is stated to be better, and -1 where lower is."""
    directions: dict[Hashable, int] = {}
    for option_name, sign in (("higher_is_better", 1), ("lower_is_better", -1)):
        if not getattr(options, option_name):
            continue
        for name in resolve_columns(
            getattr(options, option_name), table.source.frame.columns.tolist(), option_name
        ):
            if directions.setdefault(name, sign) != sign:
                raise InputError(
                    f"{name!r} is in both {format_option('higher_is_better')} and "
                    f"{format_option('lower_is_better')}. Keep one."
                )
            check_attribute_option(table, name, option_name)
    return directions


def check_attribute_option(table: Table, name: Hashable, option_name: str) -> None:
    """Raise `InputError` if `name`, in option `option_name`, is a label or holds no numbers."""
    reason = table.excluded_columns.get(name)
    prefix = f"{format_option(option_name)} names {name!r}"
    if name in table.label and name not in table.names:
        raise InputError(f"{prefix}, which labels the rows and is not an attribute.")
    if reason in (ExclusionReason.TEXT, ExclusionReason.DATES, ExclusionReason.NOT_NUMERIC):
        explanation = describe_invalid_attribute(table.source.frame[name], table.labels, reason)
        raise InputError(f"{prefix}. {explanation}")


def _compute_max_magnitude(column: FloatArray) -> float:
    return float(max(np.fmax.reduce(column, initial=0), -np.fmin.reduce(column, initial=0)))


def select_fit_objects(matrix: Matrix, complete_only: bool) -> Matrix:
    """Return all objects, or if `complete_only` those with no missing value."""
    if not complete_only:
        return matrix
    return Matrix(
        matrix.copy_objects(np.flatnonzero(matrix.count_present_values() == matrix.shape[0]))
    )


def _drop_constant_attributes(
    table: Table, moments: Moments, reason: ExclusionReason
) -> tuple[Table, Moments]:
    is_varying = (moments.high > moments.low) & ~_is_rounding_noise(table, moments)
    if is_varying.all():
        return table, moments
    reason_by_count = {0: ExclusionReason.EMPTY, 1: ExclusionReason.SINGLE_VALUE}
    present_counts = moments.present_counts
    reasons = {
        table.names[index]: reason_by_count.get(present_counts[index], reason)
        for index in np.flatnonzero(~is_varying)
    }
    remaining_names = tuple(name for name in table.names if name not in reasons)
    _require_attributes(remaining_names, {**table.excluded_columns, **reasons})
    return table.exclude_attributes(reasons), moments.select_attributes(np.flatnonzero(is_varying))


def _is_rounding_noise(table: Table, moments: Moments) -> BoolArray:
    """Return whether each attribute varies only by rounding errors, as 1 ± 2e-16 does."""
    spread, magnitude = moments.high - moments.low, np.fmax(moments.high, -moments.low)
    # Integers are exact, however large their offset.
    is_noise: BoolArray = ((spread < 1) | (magnitude > 2.0**64)) & (
        spread <= MAX_NOISE_EPSILONS * float(np.finfo(np.float32).eps) * magnitude
    )
    for index in np.flatnonzero(is_noise & (spread > 0)).tolist():
        column = table.source.frame.get(table.names[index])
        is_single = column is not None and str(column.dtype).casefold() == "float32"
        epsilon = float(np.finfo(np.float32 if is_single else np.float64).eps)
        is_noise[index] = spread[index] <= MAX_NOISE_EPSILONS * epsilon * magnitude[index]
    return is_noise


def _require_attributes(
    names: tuple[Hashable, ...], excluded_columns: Mapping[Hashable, ExclusionReason]
) -> None:
    if len(names) >= 2:
        return
    names_text = f"only {names[0]!r}" if names else "none"
    message = (
        f"Ranking needs at least 2 attributes whose numbers vary, and the table has {names_text}."
    )
    if excluded_columns:
        excluded_text = format_list(
            [f"{name!r} ({reason})" for name, reason in excluded_columns.items()]
        )
        message += (
            f" Set aside: {excluded_text}. Choose columns with {format_option('attributes')}; "
            f"order text with {format_option('ordinal')}."
        )
    raise InputError(message)
