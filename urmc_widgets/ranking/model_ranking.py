"""A `Ranking` of new rows on a model's scale, for the command line's reports."""

from functools import cached_property
from typing import Any

from ..tables.notes import Note
from .diagnostics.finding import Finding
from .fitting import FitResult
from .model import Model
from .notes import iter_missing_value_notes
from .prediction import OutsideOption, load_new_rows, score_new_rows
from .preprocessing import apply_preprocessing
from .ranking import Ranking


class ModelRanking(Ranking):
    """The ranking whose `table` is `model.rank(data)`. It supports reports, but not analyses."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Always empty, because findings apply only to the fitted rows."""
        return ()

    @cached_property
    def _notes(self) -> list[Note]:
        return [*iter_missing_value_notes(self._fitted, self._table), *self._table.notes]


def apply_model(
    model: Model, data: Any, outside: OutsideOption | None, **read_options: Any
) -> Ranking:
    """Return the ranking of `data` on the scale of `model`."""
    fitted = model.fitted
    table = load_new_rows(fitted, data, read_options)
    scores = score_new_rows(fitted, table, outside)
    fit_result = FitResult(
        table, apply_preprocessing(table, fitted.preprocessing), fitted, is_complete=False
    )
    return ModelRanking(table, fit_result, scores)
