"""Rank an input with the best guess at each question about its layout and its roles."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InputError, Remedy
from ...ranking.diagnostics.role_question import RoleQuestion, RoleQuestionError, create_keep_option
from ...ranking.options import Options
from ...ranking.schema import describe_table
from ...tables.layout_question import LayoutQuestionError
from ...tables.options import READ_OPTIONS
from .baseline import Baseline
from .inference import Inference, LayoutChoice, describe_uncertain_rows
from .input_snapshot import InputSnapshot
from .option_labels import SETTING_NAMES

# With the read options, these determine the table's columns and cells.
TABLE_SHAPE_OPTIONS = ("pivot", "transpose", "ordinal")


@dataclass(frozen=True)
class BestGuess:
    """A baseline, and the first `question` that it guesses the answer to, if any.

    Other questions can depend on the guess, so they are deferred: `deferred_settings` are those
    that were set only to obtain a ranking.
    """

    baseline: Baseline
    question: InputError | None
    deferred_settings: frozenset[str]


def rank_best_guess(
    snapshot: InputSnapshot,
    options: Mapping[str, Any],
    answers: Mapping[str, Any],
    accepted_rows: Container[int] | None = None,
) -> BestGuess:
    """Rank `snapshot` with `options`, `answers` and the first remedy of each schema question.

    A question about a setting is deferred if it follows a guess, and any other is raised. If the
    guess cannot be ranked, its question is raised.

    `accepted_rows` is passed when the input is read again, and has the numbers of the rows that no
    guess may exclude. The layout question is then raised, and every setting is deferred.
    """
    is_reload = accepted_rows is not None
    guesses: dict[str, Any] = {}
    tried_remedies: list[Mapping[str, Any]] = []
    deferred_settings: set[str] = set()
    question, inference = None, Inference()
    while True:
        try:
            baseline = Baseline.from_input(snapshot, options, {**answers, **guesses})
        except InputError as error:
            if not error.remedies:
                raise question or error from None
            remedy: Mapping[str, Any] = error.remedies[0]
            if isinstance(error, RoleQuestionError):
                remedy = _keep_accepted_rows(error.question, accepted_rows) or remedy
                inference = _record_roles(inference, error.question)
            elif isinstance(error, LayoutQuestionError) and not is_reload:
                inference = _record_layout(inference, error, {**options, **answers})
            elif (question or is_reload) and (remedies := _find_setting_remedies(error)):
                remedy = min(remedies, key=lambda candidate: "keep" not in candidate.values())
                deferred_settings.update(remedy)
            else:
                raise
            if remedy in tried_remedies:
                raise
            tried_remedies.append(remedy)
            # A copy, because the error would keep its table in memory.
            question = question or InputError(error.message, *error.remedies)
            guesses |= remedy
        else:
            baseline = replace(baseline, inference=inference)
            return BestGuess(baseline, question, frozenset(deferred_settings))


def _keep_accepted_rows(question: RoleQuestion, numbers: Container[int] | None) -> dict[str, Any]:
    rows = [row for row in question.rows if numbers is not None and row.target in numbers]
    return create_keep_option(question.table, rows) if rows else {}


def _find_setting_remedies(error: InputError) -> list[Remedy]:
    return [remedy for remedy in error.remedies if remedy.keys() <= set(SETTING_NAMES)]


def _record_roles(inference: Inference, question: RoleQuestion) -> Inference:
    columns = describe_table(question.best_guess, Options(), question.decisions)
    return replace(
        inference,
        columns={column.name: column for column in columns},
        uncertain_rows={**inference.uncertain_rows, **describe_uncertain_rows(question.rows)},
    )


def _record_layout(
    inference: Inference, error: InputError, keywords: Mapping[str, Any]
) -> Inference:
    names = (*READ_OPTIONS, *TABLE_SHAPE_OPTIONS)
    read_options = {name: keywords[name] for name in names if name in keywords}
    layout = LayoutChoice(InputError(error.message, *error.remedies), read_options)
    return replace(inference, layout=inference.layout or layout)
