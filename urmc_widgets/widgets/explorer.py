"""The explorer widget: the magnetic field with linked charts."""

from functools import partial
from typing import Any, NoReturn

import pandas as pd
import traitlets

from ..errors import InputError
from ..ranking.indexing import find_name_indices
from ..ranking.ranking import Ranking
from ..steps.timeline import StepUnit
from .codegen.generator import generate_code, generate_public_code
from .download import send_csv
from .host.display_tracking import get_current_cell_id
from .payloads.objects import ExcerptProvider, build_full_table_payload, can_send_full_table
from .payloads.pagination import Paginator
from .payloads.serialization import pack_payload
from .poles import PENDING_RANKING, Poles
from .rpc.dispatcher import report_progress
from .rpc.protocol import (
    REQUESTS,
    Analyses,
    Changes,
    Checkpoint,
    Handlers,
    Question,
    Tables,
    WhatIfs,
    bind_handlers,
    list_request_names,
)
from .selection import SelectionLink
from .stages import STAGES, validate_stage
from .whatif.change_log import ChangeLog
from .whatif.session import Session
lazy from .panels.analysis_service import AnalysisService


class Explorer(Poles):
    """The magnetic field beside charts of weights, scores and ranks. `explore` creates one.

    It has every attribute of `Poles`, and also those below.

    Attributes
    ----------
    selected : list
        The labels of the objects that are selected in any chart. It syncs both ways.
    stage : str
        The open tab: "Data", "Normalise", "Correlate", "Magnetise", "Score" or "Rank".

    While an initial question is pending, or its best guess is neither confirmed nor edited, reading
    `ranking` raises the question as an error.
    """

    selected = traitlets.Any(allow_none=False)
    stage = traitlets.Any("Magnetise").tag(sync=True)

    _kind = traitlets.Unicode("explorer").tag(sync=True)
    _objects = traitlets.Bytes().tag(sync=True)
    _step_excerpt = traitlets.Bytes().tag(sync=True)
    _selected_indices = traitlets.List(traitlets.Int()).tag(sync=True)
    _has_ranking_in_fallback = True
    _stages = STAGES

    def __init__(
        self, ranking: Any, *, selected: Any = None, stage: str = "Magnetise", **traits: Any
    ) -> None:
        self._session = ranking if isinstance(ranking, Session) else Session(ranking, {})
        self._initial_selection = selected
        self._requested_stage = validate_stage(stage, self._stages)
        self._cell_id = get_current_cell_id()
        self._paginator: Paginator | None = None
        self._analysis_service: AnalysisService | None = None
        self._excerpt_provider: ExcerptProvider | None = None
        self._object_selection = SelectionLink(
            self, "selected", "_selected_indices", "object", self._get_labels
        )
        ranking = self._session.ranking
        if ranking is None or self._session.guessed_question:
            ranking = PENDING_RANKING
        else:
            self._session.record_revision(0)
            self._change_log = ChangeLog(self._session, self._cell_id, 0)
            self._selected_indices = find_name_indices(selected, ranking.labels, "object")
        super().__init__(ranking, stage=stage, **traits)
        self._object_selection.link_traits()
        self.observe(self._update_excerpts, ["step", "_selected_indices"])
        # This runs after the response is sent, because hashing a large table would delay it.
        self.on_msg(self._send_checkpoint)
        if self._session.guessed_question:
            self._display_best_guess()

    def to_code(self, name: str | None = None) -> str:
        """Return Python code that reproduces the displayed ranking, with every what-if and edit.

        Parameters
        ----------
        name : str, optional
            The variable that holds the explorer's input. By default the code repeats the
            expression in the call that created the explorer. A file is referred to by its path.

        Returns
        -------
        str
            Code that sets `ranking`, or `new_ranking` if the input is named `ranking`. Its last
            lines assert that the input is unchanged.

        Examples
        --------
        >>> import urmc_widgets as urmc
        >>> explorer = urmc.explore(urmc.datasets.load("eight_countries"), higher_is_better="GDP")
        >>> explorer.to_code("countries").splitlines()[4]
        'ranking = urmc.rank(countries, higher_is_better=["GDP"])'
        >>> explorer.close()
        """
        if self._session.guessed_question:
            self._raise_initial_question()
        return generate_code(self._session.history, name)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Apply the browser's changes, remapping a selection made in an earlier ranking."""
        if {"_selected_indices", "_selection_revision"} <= set(sync_data):
            selected_indices = self._session.remap_indices(
                sync_data["_selected_indices"], sync_data["_selection_revision"][0]
            )
            sync_data = {**sync_data, "_selected_indices": selected_indices}
        super().set_state(sync_data)

    def _generate_public_code(self) -> str:
        return generate_public_code(self._session.history)

    def _describe_public_changes(self) -> list[str]:
        return self._session.history.scenario.describe_public_changes()

    def _build_payloads(self, step: int) -> dict[str, Any]:
        if can_send_full_table(self._timeline):
            self._excerpt_provider = None
            object_traits = {
                "_objects": pack_payload(build_full_table_payload(self._timeline, self._revision))
            }
        else:
            self._excerpt_provider = ExcerptProvider(self._timeline, self._revision)
            object_traits = self._excerpt_provider.build_trait_updates(step, self._selected_indices)
        return {**super()._build_payloads(step), "_step_excerpt": b"", **object_traits}

    def _get_handlers(self) -> Handlers:
        if self._session.ranking is None:
            blocked_handlers = dict.fromkeys(REQUESTS, self._raise_initial_question)
            return {**blocked_handlers, "apply_remedy": self._answer_initial_question}
        if self._paginator is None or self._paginator.timeline is not self._timeline:
            self._paginator = Paginator(self._timeline, self._revision)
        return {
            **super()._get_handlers(),
            **bind_handlers(Tables, self._paginator),
            **bind_handlers(WhatIfs, self._session),
            **{name: partial(self._apply_change, name) for name in list_request_names(Changes)},
            **{name: partial(self._run_analysis, name) for name in list_request_names(Analyses)},
            "can_restore": self._change_log.can_restore,
            "restore_checkpoint": self._restore_checkpoint,
            "get_code": self.to_code,
            "export_csv": lambda: send_csv(self.ranking, report_progress),
            "send_preview": lambda: self._set_payloads(self._build_payloads(self.step)),
            **dict.fromkeys(
                ("get_code", "export_csv") if self._session.guessed_question else (),
                _raise_unconfirmed_guess,
            ),
        }

    def _raise_initial_question(self, **_arguments: Any) -> NoReturn:
        # traitlets calls a default while it handles a KeyError, which is not the cause.
        raise self._session.create_error() from None

    def _answer_initial_question(self, id: str) -> None:
        ranking = self._session.answer_initial_question(id)
        if self._session.guessed_question:
            self._display_best_guess()
        else:
            self._set_ranking(ranking)

    def _display_best_guess(self) -> None:
        self.stage = "Data"
        self._display_ranking(self._session.history.current.ranking)

    def _set_payloads(self, payloads: dict[str, Any]) -> None:
        if self._session.guessed_question:
            # A notebook saves traits but not messages. js/src/rpc/preview-model.ts receives this.
            self.send({"preview": list(payloads)}, list(payloads.values()))
        else:
            super()._set_payloads(payloads)

    def _apply_change(self, name: str, /, **params: Any) -> None:
        with self._change_log.record_request(name, params):
            try:
                self._session.apply_change(name, **params)
            finally:
                if self._session.history.current.ranking is self._timeline.ranking:
                    self._send_scenario_state()
            if not self._session.guessed_question:
                self._set_ranking(self._session.history.current.ranking)
            if name == "confirm_schema" and self.stage == "Data":
                self.stage = self._requested_stage

    def _restore_checkpoint(self, checkpoint: Checkpoint) -> None:
        with self.hold_sync():
            self._change_log.replay_checkpoint(checkpoint, self._revision, self._apply_change)

    def _send_checkpoint(self, _widget: object, content: Any, _buffers: object) -> None:
        if self._session.ranking is not None:
            is_new_view = content.get("method") == "get_scenario"
            if message := self._change_log.build_message(force=is_new_view):
                self.send(message)

    def _set_ranking(self, ranking: Ranking) -> None:
        try:
            self.ranking = ranking
        except Exception as error:
            error.add_note("The change was made, but code that observes the widget failed.")
            raise

    def _send_scenario_state(self) -> None:
        self.send({"scenario": self._session.get_scenario(), "revision": self._revision})

    def _serialize_error(self, error: InputError) -> Question:
        return self._session.questions.get_payload(error) or super()._serialize_error(error)

    def _run_analysis(self, name: str, /, selected: list[int], **params: Any) -> object:
        if self._analysis_service is None or self._analysis_service.timeline is not self._timeline:
            self._analysis_service = AnalysisService(self._timeline, report_progress)
        valid_indices = [index for index in selected if index < len(self._timeline.labels)]
        return getattr(self._analysis_service, name)(selected=valid_indices, **params)

    def _get_labels(self) -> "pd.Index[Any]":
        return self._timeline.labels

    def _sync_dependent_state(self, *, is_first: bool) -> None:
        self._excerpt_provider = None
        is_assigned = self._timeline.ranking is not self._session.ranking
        if is_first or is_assigned:
            selected_indices = self._object_selection.find_indices(
                self._initial_selection if is_first else self.selected
            )
        else:
            selected_indices = self._session.remap_selection(self._selected_indices)
        if is_assigned:
            self._session = Session(self.ranking, {})
        if is_first or is_assigned:
            self._change_log = ChangeLog(self._session, self._cell_id, self._revision)
        self._session.record_revision(self._revision)
        self._send_scenario_state()
        self._object_selection.set_indices(selected_indices)

    def _update_excerpts(self, _change: object) -> None:
        if self._excerpt_provider is not None:
            with self.hold_sync():
                self._set_payloads(
                    self._excerpt_provider.build_trait_updates(self.step, self._selected_indices)
                )

    @traitlets.default("ranking")
    def _raise_missing_ranking(self) -> Ranking:
        self._raise_initial_question()

    @traitlets.validate("stage")
    def _validate_stage(self, proposal: Any) -> str:
        return validate_stage(proposal.value, self._stages)

    @traitlets.validate("selected")
    def _validate_selected(self, proposal: Any) -> list[Any]:
        return self._object_selection.validate_labels(proposal.value)


def _raise_unconfirmed_guess() -> NoReturn:
    raise InputError("This ranking is a guess. Check the Data stage, and press “Rank like this”.")


def explore(
    data: Any,
    *,
    step: int | None = None,
    by: StepUnit | None = None,
    selected: Any = None,
    stage: str = "Magnetise",
    **options: Any,
) -> Explorer:
    """Rank a table, and show the poles moving step by step beside linked charts.

    Parameters
    ----------
    data : table, path or Ranking
        Anything that `rank` takes, or its result.
    step : int, optional
        The initial step; by default the finished ranking.
    by : {"pair", "sweep"}, optional
        The unit of playback; by default pair by pair up to 12 attributes.
    selected : label or list of labels, optional
        The objects to highlight.
    stage : str
        The initial tab.
    **options
        The options of `rank`. Where `rank` would raise a question, the widget displays it. For one
        about the layout or the roles, it opens on the Data stage with the best guess.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> explorer = urmc.explore(urmc.datasets.load("eight_countries"), selected="Finland")
    >>> explorer.step = 4
    >>> explorer.selected
    ['Finland']
    >>> explorer.close()
    """
    return Explorer(Session(data, options), step=step, by=by, selected=selected, stage=stage)
