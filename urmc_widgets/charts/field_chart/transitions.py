"""Transitions between the steps of a timeline, with their headings and captions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...engine.array_types import FloatArray
from ...engine.magnetism import CASES
from ...ranking.ranking import Ranking
from ...ranking.reporting.direction_summary import (
    REWARD_TEMPLATES,
    describe_confirmation,
    format_attribute_name,
)
from ...steps.descriptions import (
    START_DESCRIPTION,
    build_step_templates,
    compute_sweep_ends,
    describe_flip,
    describe_sweeps,
)
from ...steps.timeline import StepUnit, Timeline
from ...text.number_formatting import format_signed
from ...text.phrase_formatting import format_list, pluralize
from ..specs.constants import MAX_DETAILED_ATTRIBUTES


@dataclass(frozen=True)
class Transition:
    """The weights `before` and `after`, the acting `pairs`, and the `active_poles` to highlight."""

    before: FloatArray
    after: FloatArray
    heading: str
    sentence: str
    pairs: tuple[tuple[int, int, float], ...] = ()
    active_poles: tuple[int, ...] = ()


@dataclass(frozen=True)
class TransitionBuilder:
    """Builds the transitions of `timeline`, using `names` for the attributes in captions."""

    timeline: Timeline
    names: list[str]

    def build_transition(self, step: int, by: StepUnit) -> Transition:
        """Return the transition that ends at `step`. Inside a sweep, it covers one pair."""
        timeline = self.timeline
        sweep_ends = [0, *compute_sweep_ends(len(self.names)).tolist()]
        if step == 0:
            return Transition(
                timeline.get_weights(0), timeline.get_weights(0), "Start", START_DESCRIPTION
            )
        if step > sweep_ends[-1]:
            flipped_names = [self.names[attribute] for attribute in timeline.flipped_poles]
            sentence = describe_flip(flipped_names, len(self.names))
            before, flipped_poles = timeline.get_weights(step - 1), tuple(timeline.flipped_poles)
            heading = f"{self._format_step_counter(step, by)}, stated directions"
            return Transition(
                before, timeline.final_weights, heading, sentence, active_poles=flipped_poles
            )
        if by == "sweep" and step in sweep_ends:
            return self._build_sweep_transition(sweep_ends.index(step) - 1, sweep_ends)
        return self._build_pair_transition(step)

    def build_final_transition(self) -> Transition:
        """Return a transition with no movement, at the final weights."""
        final_weights, ranking = self.timeline.final_weights, self.timeline.ranking
        # With many attributes, the caption refers to the poles instead of listing every name.
        sentence = (
            ranking.rewards
            if len(final_weights) <= MAX_DETAILED_ATTRIBUTES or not final_weights.any()
            else _describe_directions(ranking)
        )
        return Transition(final_weights, final_weights, "Final weights", sentence)

    def _format_step_counter(self, step: int, by: StepUnit) -> str:
        """Return the player's counter text at `step`. The total includes the final flip step."""
        if by == "pair":
            return f"Step {step:,} of {self.timeline.last_step:,}"
        stops = self.timeline.list_stops(by)
        return f"Sweep {stops.index(step):,} of {len(stops) - 1:,}"

    def _build_pair_transition(self, step: int) -> Transition:
        trace = self.timeline.ranking.trace
        first, second, r = pair = self._get_pairs(step - 1, step)[0]
        templates, template_indices = self._templates
        fields = {"first": self.names[first], "second": self.names[second], "r": format_signed(r)}
        counter = self._format_step_counter(step, "pair")
        return Transition(
            trace.weights_at(step - 1),
            trace.weights_at(step),
            f"{counter}, case {CASES[trace.cases[step - 1]].letter}",
            templates[template_indices[step - 1]].format(**fields),
            (pair,),
            (first, second),
        )

    def _build_sweep_transition(self, sweep_index: int, sweep_ends: list[int]) -> Transition:
        trace, start, stop = (
            self.timeline.ranking.trace,
            sweep_ends[sweep_index],
            sweep_ends[sweep_index + 1],
        )
        return Transition(
            trace.weights_at(start),
            trace.weights_at(stop),
            self._format_step_counter(stop, "sweep"),
            self._sweep_sentences[sweep_index],
            self._get_pairs(start, stop),
            (sweep_index,),
        )

    def _get_pairs(self, start: int, stop: int) -> tuple[tuple[int, int, float], ...]:
        trace = self.timeline.ranking.trace
        firsts, seconds = np.transpose(trace.pairs[start:stop]).tolist()
        return tuple(zip(firsts, seconds, trace.r[start:stop].tolist(), strict=True))

    @cached_property
    def _templates(self) -> tuple[list[str], list[int]]:
        templates, template_indices = build_step_templates(self.timeline.ranking.trace)
        return templates, template_indices.tolist()

    @cached_property
    def _sweep_sentences(self) -> list[str]:
        return describe_sweeps(self.timeline.ranking.trace)


def _describe_directions(ranking: Ranking) -> str:
    negligible_names = [
        format_attribute_name(side.attribute) for side in ranking.sides if not side.rewarded
    ]
    sentences = [
        "This ranking rewards high values of the attributes right of 0, and low values of those"
        " left of it.",
        REWARD_TEMPLATES[f"slight {pluralize(len(negligible_names), 'one', 'many')}"].format(
            names=format_list(negligible_names)
        )
        * bool(negligible_names),
        describe_confirmation(ranking.fitted),
    ]
    return " ".join(filter(None, sentences))
