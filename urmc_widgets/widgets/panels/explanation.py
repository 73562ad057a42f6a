"""The data with which js/src/offline/explanation.ts explains an object without a kernel."""

import numpy as np

from ...analysis.arguments import to_float_array
from ...analysis.explanation import (
    compute_normalized_means,
    compute_normalized_range,
    find_adjacent_object,
)
from ...analysis.explanation_messages import EXPLANATION_TEMPLATES, MAX_WATERFALL_BARS
from ...steps.timeline import Timeline


def build_explanation_payload(timeline: Timeline, *, is_full_table: bool) -> dict[str, object]:
    """Return the message templates and, for an excerpt, the statistics of the full table."""
    payload: dict[str, object] = {"templates": EXPLANATION_TEMPLATES, "maxBars": MAX_WATERFALL_BARS}
    if not is_full_table:
        ranking = timeline.ranking
        statistics = np.array(
            [compute_normalized_means(ranking), *compute_normalized_range(ranking)]
        ).T
        payload["spans"] = statistics[timeline.column_indices].tolist()
    return payload


def find_reference_object(timeline: Timeline, object_index: int) -> list[int]:
    """Return the reference object of `object_index` in a list, or [] if it is unranked.

    An excerpt must include that object for the view to explain `object_index`.
    """
    ranks = to_float_array(timeline.ranking.ranks)
    return [] if np.isnan(ranks[object_index]) else [find_adjacent_object(ranks, object_index)]
