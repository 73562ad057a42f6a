"""An explorer's input, the what-ifs on its ranking, and the questions that either raises."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import InputError, Remedy, format_keyword_argument, use_option_formatter
from ...ranking.options import Options
from ...ranking.ranking import Ranking
from ...text.phrase_formatting import format_label
from ..rpc import protocol
from . import option_labels, view_state
from .best_guess import rank_best_guess
from .commands import Commands
from .history import Change, History, ScenarioResult
from .input_snapshot import InputSnapshot
from .movement import MovementPresenter
from .pending_questions import PendingQuestions
from .reloading import apply_reload
from .scenario import Scenario
from .schema_state import build_schema_state, format_review_prompt


class Session(protocol.WhatIfs):
    """Ranks `data` with `options`, then applies changes. The caller displays the results.

    If ranking `data` raises a question about its layout or roles, the ranking is the best guess.
    Any other error with remedies becomes the initial question, and there is no ranking until it is
    answered. An error with no remedy propagates.

    Attributes
    ----------
    guessed_question : InputError or None
        The question that the ranking guesses the answer to, until a change or a confirmation.
    """

    def __init__(self, data: object, options: Mapping[str, Any]) -> None:
        self.questions = PendingQuestions()
        self._history: History | None = None
        self.guessed_question: InputError | None = None
        self._snapshot, self._options = InputSnapshot.capture(data), options
        self._scenario_by_revision: dict[int, Scenario] = {}
        self._findings: list[protocol.Finding] | None = None
        self._movement_presenter: MovementPresenter | None = None
        # The selection as baseline rows: those that pass the filters after the last change, and all
        # of them.
        self._selected_rows: tuple[list[int], list[int]] = ([], [])
        self._start_history({})

    @property
    def ranking(self) -> Ranking | None:
        """The current ranking, or None while the initial question is pending."""
        return None if self._history is None else self._history.current.ranking

    @property
    def history(self) -> History:
        """The changes so far. Reading it raises the initial question while that is pending."""
        if self._history is None:
            raise self.questions.create_error()
        return self._history

    def answer_initial_question(self, id: str) -> Ranking:
        """Apply remedy `id`, unless it is stale. Return the ranking, or raise the next question."""
        remedies = self.questions.get_current_remedies()
        if (remedy := remedies.pop(id, None)) is not None:
            try:
                self._start_history(remedy)
            except InputError as error:
                message = f"“{remedy.words}” gives no ranking. {error.message}"
                self.questions.set_current(message, remedies.values())
        return self.history.current.ranking

    def _start_history(self, remedy_options: Mapping[str, Any]) -> None:
        try:
            # The view has no controls yet, so error messages name options as keywords.
            with use_option_formatter(format_keyword_argument):
                guess = rank_best_guess(self._snapshot, self._options, remedy_options)
        except InputError as error:
            if not error.remedies:
                raise
            self.questions.set_current(error.message, _merge_remedies(error, remedy_options))
        else:
            settings = {
                name: self._options.get(name, getattr(Options, name))
                for name in guess.deferred_settings
            }
            self._history = History.from_baseline(guess.baseline, settings)
            self.questions.clear()
            if question := guess.question:
                remedies = _merge_remedies(question, remedy_options)
                self.guessed_question = InputError(question.message, *remedies)

    def create_error(self) -> InputError:
        """Return the error that reading an unconfirmed or missing ranking raises."""
        if question := self.guessed_question:
            return InputError(question.message, *question.remedies)
        return self.questions.create_error()

    def apply_change(self, name: str, **params: Any) -> ScenarioResult:
        """Apply the change request `name`. If it raises an error, the history is unchanged."""
        previous_history = self.history
        self.questions.dismiss()
        commands = Commands(previous_history, self._scenario_by_revision, self.questions)
        command_result = getattr(commands, name)(**params)
        try:
            if not isinstance(command_result, Change):
                self._history = previous_history.move_index(command_result)
            elif self.guessed_question and command_result == Change(previous_history.scenario, ""):
                self._history = previous_history.recompute_current()
            else:
                command_result = apply_reload(command_result, previous_history.current)
                self._history = previous_history.push_change(command_result)
        except InputError as error:
            if not isinstance(command_result, Change):
                index = previous_history.current_index + command_result
                command_result = previous_history.changes[index]
            if error.remedies:
                self.questions.set_current(error.message, error.remedies, command_result)
            raise
        if self._history is not previous_history:
            self.questions.clear()
            self._findings = self.guessed_question = None
        return self._history.current

    def record_revision(self, revision: int) -> None:
        """Record that the view identifies the current ranking by `revision`."""
        self._scenario_by_revision[revision] = self.history.scenario

    def remap_selection(self, selected_indices: list[int]) -> list[int]:
        """Convert `selected_indices` from the previous ranking to the current one.

        A selected row that a filter removes is selected again when it returns, unless the
        selection has changed since.
        """
        previous_rows = self.history.previous.baseline_rows
        visible_rows, all_rows = self._selected_rows
        rows = previous_rows[
            [index for index in selected_indices if index < len(previous_rows)]
        ].tolist()
        rows = all_rows if rows == visible_rows else rows
        rows = self.history.current.convert_rows(rows, self.history.previous.baseline)
        indices = self.history.current.find_indices(rows)
        self._selected_rows = self.history.current.baseline_rows[indices].tolist(), rows
        return indices

    def remap_indices(self, indices: list[int], revision: int) -> list[int]:
        """Convert `indices` from `revision` to the current ranking, omitting filtered rows."""
        scenario = self._scenario_by_revision.get(revision)
        if scenario is None or scenario is self.history.scenario:
            return indices
        current, rows = self.history.current, np.flatnonzero(scenario.row_mask)[indices].tolist()
        return current.find_indices(current.convert_rows(rows, scenario.baseline))

    def get_scenario(self) -> protocol.ScenarioState:
        state = view_state.build_scenario_state(self.history, self.questions.current)
        baseline = self.history.scenario.baseline
        state["schema_revision"] = baseline.revision
        if self.guessed_question:
            state["review"] = format_review_prompt(baseline)
        return state

    def get_schema(self) -> protocol.SchemaState:
        return build_schema_state(self.history.scenario.baseline)

    def get_menus(self) -> list[protocol.Menu]:
        return option_labels.build_menus()

    def get_findings(self) -> list[protocol.Finding]:
        if self._findings is None:
            current_change = Change(self.history.scenario, "")
            self._findings = [
                {
                    **self.questions.register(finding.message, finding.remedies, current_change),
                    "kind": finding.kind,
                    "attributes": [format_label(name) for name in finding.attributes],
                }
                for finding in self.history.current.ranking.findings
            ]
        return self._findings

    def get_movement(
        self, since: protocol.MovementBaseline, selected: list[int]
    ) -> protocol.Movement:
        current = self.history.current
        previous = self.history.baseline if since == "original" else self.history.previous
        presenter = self._movement_presenter
        if not presenter or (presenter.previous, presenter.current) != (previous, current):
            presenter = self._movement_presenter = MovementPresenter(previous, current)
        return presenter.build_payload(selected)

    def get_column_values(
        self, column: str, search: str
    ) -> protocol.ColumnRange | protocol.ColumnValues:
        return view_state.build_filter_state(self.history.scenario, column, search)

    def get_edited_cells(self, positions: list[int]) -> protocol.EditedCells:
        return view_state.build_edit_state(self.history, positions)


def _merge_remedies(error: InputError, answers: Mapping[str, Any]) -> list[Remedy]:
    """Return the remedies of `error` with the earlier `answers`, so that they apply to the call."""
    return [Remedy(remedy.words, **{**answers, **remedy}) for remedy in error.remedies]
