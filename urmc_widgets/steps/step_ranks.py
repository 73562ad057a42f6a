"""Ranks of selected objects after a step, computed without ranking the whole table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..argument_validation import validate_integer
from ..engine.array_types import FloatArray, IntArray
from ..engine.scoring import compute_tie_tolerance
from ..errors import InputError, format_option
from .timeline import Timeline

ObjectIndices = IntArray

# The number of best and worst objects displayed. A table with at most their sum + 2 objects is
# displayed in full.
DEFAULT_TOP_COUNT = 8
DEFAULT_BOTTOM_COUNT = 4
# The widget draws a bar and a line for this many of the most recently selected objects.
MAX_CHARTED_SELECTION = 10
HISTOGRAM_BIN_COUNT = 40


def sample_evenly(items: Sequence[int], count: int) -> list[int]:
    """Return at most `count` evenly spaced `items`, including the first and the last.

    >>> sample_evenly(range(6), 3)
    [0, 3, 5]
    """
    if len(items) <= count:
        return list(items)
    # Round halves up, as the view does.
    return [items[int(index * (len(items) - 1) / (count - 1) + 0.5)] for index in range(count)]


@dataclass(frozen=True)
class StepRanks:
    """All objects' `scores` after one step, and the ranked objects' scores in ascending order."""

    scores: FloatArray
    sorted_scores: FloatArray
    tolerance: float

    @classmethod
    def from_step(cls, timeline: Timeline, step: int) -> StepRanks:
        """Score the whole table after `step`."""
        scores = timeline.compute_scores(step)
        sorted_scores = np.sort(scores)[: np.count_nonzero(~np.isnan(scores))]
        return cls(scores, sorted_scores, compute_tie_tolerance(timeline.get_weights(step)))

    def compute_ranks(self, indices: ObjectIndices) -> FloatArray:
        """Return the ranks, among all objects, of the objects at `indices`."""
        scores = self.scores[indices]
        if not len(self.sorted_scores):
            return scores
        # The index of the best score in each group of ties, which determines the group's rank.
        tie_ends = np.flatnonzero(np.diff(self.sorted_scores, append=np.inf) > self.tolerance)
        sorted_indices = np.searchsorted(self.sorted_scores, scores)
        tie_groups = np.searchsorted(tie_ends, sorted_indices).clip(max=len(tie_ends) - 1)
        return np.where(np.isnan(scores), np.nan, len(self.sorted_scores) - tie_ends[tie_groups])

    def find_top_and_bottom(self, top: int, bottom: int) -> ObjectIndices:
        """Return the indices of the `top` best and the `bottom` worst objects."""
        top, bottom = validate_integer("top", top, 0), validate_integer("bottom", bottom, 0)
        if not top + bottom:
            raise InputError(
                f"{format_option('top')} and {format_option('bottom')} cannot both be 0."
            )
        if len(self.sorted_scores) <= top + bottom + 2:
            return np.flatnonzero(~np.isnan(self.scores))
        high, low = self.sorted_scores[-top], self.sorted_scores[bottom - 1]
        best = [np.flatnonzero(self.scores > high), np.flatnonzero(self.scores == high)[:top]]
        worst = [np.flatnonzero(self.scores < low), np.flatnonzero(self.scores == low)[::-1]]
        return np.union1d(np.concatenate(best)[:top], np.concatenate(worst)[:bottom])

    def select_visible_objects(
        self,
        selected: Iterable[int],
        top: int = DEFAULT_TOP_COUNT,
        bottom: int = DEFAULT_BOTTOM_COUNT,
    ) -> ObjectIndices:
        """Return the indices of the top, bottom and `selected` objects, best first."""
        indices = np.union1d(
            self.find_top_and_bottom(top, bottom), np.fromiter(selected, dtype=np.intp)
        )
        return indices[np.argsort(self.compute_ranks(indices), kind="stable")]

    def compute_histogram(self) -> tuple[FloatArray, ObjectIndices]:
        """Return the edges of equal bins from the worst score to the best, and their counts."""
        worst, best = self.sorted_scores[[0, -1]] if len(self.sorted_scores) else (0, 0)
        edges = np.linspace(worst, best, HISTOGRAM_BIN_COUNT + 1)
        lower_counts = np.searchsorted(self.sorted_scores, edges[:-1])
        return edges, np.diff(lower_counts, append=len(self.sorted_scores))
