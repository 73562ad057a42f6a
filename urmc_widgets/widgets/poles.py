"""The widget that shows only the magnetic field."""

from typing import Any

import pandas as pd
import traitlets

from ..argument_validation import reject_unknown_options, validate_choice
from ..ranking.indexing import find_name_indices
from ..ranking.ranking import Ranking
from ..steps.timeline import STEP_UNITS, StepUnit, Timeline
from .base import Widget
from .limits import create_displayable_ranking
from .payloads.serialization import pack_payload
from .payloads.timeline import build_timeline_payload
from .rpc.protocol import Handlers
from .selection import SelectionLink

# Passed instead of a ranking while the initial question is pending.
PENDING_RANKING = object()


class Poles(Widget):
    """Attributes as magnetic poles, with playback controls.

    Parameters
    ----------
    ranking : Ranking
        The ranking to display. A table is ranked with the default options first.
    step : int, optional
        The initial step; by default the finished ranking.
    by : {"pair", "sweep"}, optional
        The unit of playback; by default pair by pair up to 12 attributes.
    selected_attributes : name or list of names, optional
        The attributes to highlight.

    Attributes
    ----------
    ranking : Ranking
        The displayed ranking. Assigning another animates the poles to their new positions.
    step : int
        0 is the start and k is after the k-th pair. If specified directions flip weights, the
        flip is one more step.
    last_step : int
        The step of the finished ranking, which depends on `ranking`. Link it to a slider's `max`.
    by : {"pair", "sweep"}
        Whether playback advances by one pair, or one attribute against all those after it.
    selected_attributes : list
        The names of the selected attributes.

    All can be observed and linked like any widget's traits, and all but `last_step` can be set.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> poles = urmc.Poles(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> poles.step, poles.last_step
    (6, 6)
    >>> poles.close()
    """

    ranking = traitlets.Any()
    step = traitlets.Any(0).tag(sync=True)
    last_step = traitlets.Int(read_only=True).tag(sync=True)
    by = traitlets.Any("pair").tag(sync=True)
    selected_attributes = traitlets.Any(allow_none=False)

    _kind = traitlets.Unicode("poles").tag(sync=True)
    _timeline_data = traitlets.Bytes().tag(sync=True)
    _selected_attribute_indices = traitlets.List(traitlets.Int()).tag(sync=True)
    # The revision of the view's last selection, and a random number that forces the trait to sync.
    _selection_revision = traitlets.List(traitlets.Any()).tag(sync=True)
    _has_ranking_in_fallback = False

    def __init__(
        self,
        ranking: Any,
        *,
        step: int | None = None,
        by: StepUnit | None = None,
        selected_attributes: Any = None,
        **traits: Any,
    ) -> None:
        reject_unknown_options(traits, self.trait_names())
        self._current_timeline: Timeline | None = None
        self._revision = 0
        self._attributes_by_revision: "dict[int, pd.Index[Any]]" = {}
        self._attribute_selection = SelectionLink(
            self,
            "selected_attributes",
            "_selected_attribute_indices",
            "attribute",
            self._get_attributes,
        )
        # If the ranking is pending, these are applied when it is first assigned.
        self._initial_step, self._initial_step_unit = step, by
        self._initial_attribute_selection = selected_attributes
        if by is not None:
            validate_choice("by", by, STEP_UNITS)
        if ranking is not PENDING_RANKING:
            # Validate every argument before the widget's comm is opened.
            self._current_timeline = timeline = Timeline(create_displayable_ranking(ranking))
            step = timeline.validate_step(step)
            attribute_indices = find_name_indices(
                selected_attributes, timeline.attributes, "attribute"
            )
            traits |= {
                "ranking": timeline.ranking,
                "step": step,
                "by": by or timeline.default_step_unit,
            }
            traits |= {
                "_selected_attribute_indices": attribute_indices,
                **self._build_payloads(step),
            }
            self.set_trait("last_step", timeline.last_step)
        super().__init__(**traits)
        self._attribute_selection.link_traits()
        self.observe(self._handle_ranking_change, "ranking")

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Apply the browser's changes, remapping a selection made in an earlier ranking."""
        revision = sync_data.get("_selection_revision", [None])[0]
        revision_attributes = self._attributes_by_revision.get(revision)
        if revision_attributes is not None and "_selected_attribute_indices" in sync_data:
            attribute_indices = self._attribute_selection.find_indices(
                revision_attributes[sync_data["_selected_attribute_indices"]].tolist()
            )
            sync_data = {**sync_data, "_selected_attribute_indices": attribute_indices}
        super().set_state(sync_data)

    @property
    def _timeline(self) -> Timeline:
        """The displayed timeline. If there is none, reading `ranking` raises the question."""
        return self._current_timeline or Timeline(self.ranking)

    def _build_payloads(self, step: int) -> dict[str, Any]:
        """Return the payload traits of the current ranking, for display at `step`."""
        return {
            "_timeline_data": pack_payload(build_timeline_payload(self._timeline, self._revision))
        }

    def _get_handlers(self) -> Handlers:
        # The full notes name excluded data, so they are sent on request and never stored.
        return {"get_notes": lambda: list(self.ranking.notes)}

    def _get_attributes(self) -> "pd.Index[Any]":
        return self._timeline.attributes

    def _handle_ranking_change(self, _change: object) -> None:
        self._display_ranking(self.ranking)

    def _set_payloads(self, payloads: dict[str, Any]) -> None:
        for name, payload in payloads.items():
            setattr(self, name, payload)

    def _display_ranking(self, ranking: Ranking) -> None:
        previous_timeline, timeline = self._current_timeline, Timeline(ranking)
        if previous_timeline is None:
            step, attributes = self._initial_step, self._initial_attribute_selection
        else:
            step = None if self.step == previous_timeline.last_step else self.step
            attributes = self.selected_attributes
            self._attributes_by_revision[self._revision] = previous_timeline.attributes
        self._current_timeline = timeline
        self._revision += 1
        step = timeline.clamp_step(step)
        # A linked slider's maximum must cover both the old and the new step until `step` is set.
        self.set_trait("last_step", max(self.last_step, timeline.last_step))
        with self.hold_sync():
            self._sync_dependent_state(is_first=previous_timeline is None)
            self._attribute_selection.set_indices(
                self._attribute_selection.find_indices(attributes)
            )
            self._set_payloads(self._build_payloads(step))
            self.by = (
                self.by
                if previous_timeline
                else self._initial_step_unit or timeline.default_step_unit
            )
            self.step = step
        self.set_trait("last_step", timeline.last_step)

    def _sync_dependent_state(self, *, is_first: bool) -> None:
        """Update a subclass's state after the ranking changes."""

    @traitlets.validate("selected_attributes")
    def _validate_selected_attributes(self, proposal: Any) -> list[Any]:
        return self._attribute_selection.validate_labels(proposal.value)

    @traitlets.validate("ranking")
    def _validate_ranking(self, proposal: Any) -> Ranking:
        return create_displayable_ranking(proposal.value)

    @traitlets.validate("step")
    def _validate_step(self, proposal: Any) -> int:
        return self._timeline.validate_step(proposal.value)

    @traitlets.validate("by")
    def _validate_step_unit(self, proposal: Any) -> Any:
        return validate_choice("by", proposal.value, STEP_UNITS)
