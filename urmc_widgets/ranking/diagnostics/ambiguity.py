"""Fit a table, and raise a question if two readings of the input give different rankings."""

from contextlib import AbstractContextManager

from ...tables.size_limits import PROGRESS_THRESHOLD_CELLS
from ...tables.table import Table
from ...text.progress import report_elapsed_time
from ..fitting import DistributedMeasurer, FitResult, fit_table
from ..options import Options
from .direction_conflicts import create_direction_question, has_ambiguous_directions
from .orientation_question import find_orientation_question
from .outlier_remedies import create_outlier_question, find_influential_outliers
from .role_question import find_role_question


def fit_or_raise(
    table: Table, options: Options, measurer: DistributedMeasurer | None = None
) -> FitResult:
    """Return the fit, or raise its first question."""
    with report_fit_progress(table, options):
        fit_result = fit_table(table, options, measurer)
        raise_if_ambiguous(fit_result, measurer)
    return fit_result


def raise_if_ambiguous(fit_result: FitResult, measurer: DistributedMeasurer | None = None) -> None:
    """Raise `InputError` for the first question on roles, outliers, orientation or directions.

    The order matters, because each of these can cause the next. The last two exclude each other.
    """
    if question := find_role_question(fit_result):
        raise question.create_error()
    if outliers := find_influential_outliers(fit_result, measurer):
        raise create_outlier_question(fit_result, outliers, measurer)
    if error := find_orientation_question(fit_result, is_sample=bool(measurer)):
        raise error
    if has_ambiguous_directions(fit_result.fitted):
        raise create_direction_question(fit_result, is_sample=bool(measurer))


def report_fit_progress(table: Table, options: Options) -> AbstractContextManager[None]:
    """Return a context manager that shows the elapsed time, if `table` is large."""
    attribute_count = len(table.names)
    # Spearman's correlation may need one pass over the rows for each pair.
    pass_count = attribute_count if options.correlation == "spearman" else 1
    return report_elapsed_time(
        "Ranking", len(table.labels) * attribute_count * pass_count > PROGRESS_THRESHOLD_CELLS
    )
