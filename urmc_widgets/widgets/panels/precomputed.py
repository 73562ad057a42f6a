"""Precompute the analyses of an exported page, which has no kernel."""

from collections.abc import Sequence

from ...analysis.comparison.comparison import compare
from ...analysis.stability.cost_estimate import estimate_stage_seconds
from ...analysis.stability.stability import DEFAULT_ORDER_COUNT, DEFAULT_RESAMPLE_COUNT, stability
from ...errors import InputError, use_option_formatter
from ...steps.timeline import Timeline
from ..rpc.protocol import AnalysisPayload
from ..whatif.option_labels import format_control_label
from .analysis_service import REDUCED_RESAMPLE_COUNT
from .comparison import build_comparison_panel
from .stability import build_stability_panel

# An export omits an analysis that exceeds its limit.
_MAX_STABILITY_SECONDS = 10.0
_MAX_COMPARISON_CELLS = 2_000_000
_TOO_LARGE_MESSAGE = "The table is too large for this to be worked out when the page is saved."


def precompute_panels(
    timeline: Timeline, selected_indices: Sequence[int] = ()
) -> dict[str, AnalysisPayload]:
    """Return the payload of each analysis, or its error message if it cannot be computed."""
    panels = {}
    for name, compute_panel in (
        ("stability", _compute_stability_panel),
        ("comparison", _compute_comparison_panel),
    ):
        with use_option_formatter(format_control_label):
            try:
                panels[name] = compute_panel(timeline, list(selected_indices))
            except InputError as error:
                panels[name] = {"error": error.message}
    return panels


def _compute_stability_panel(timeline: Timeline, selected_indices: list[int]) -> AnalysisPayload:
    for resamples in (DEFAULT_RESAMPLE_COUNT, REDUCED_RESAMPLE_COUNT):
        orders = min(resamples, DEFAULT_ORDER_COUNT)
        estimated_seconds = sum(estimate_stage_seconds(timeline.ranking, resamples, orders))
        if estimated_seconds <= _MAX_STABILITY_SECONDS:
            result = stability(timeline.ranking, resamples=resamples, orders=orders)
            return build_stability_panel(timeline, result, selected_indices)
    raise InputError(_TOO_LARGE_MESSAGE)


def _compute_comparison_panel(timeline: Timeline, selected_indices: list[int]) -> AnalysisPayload:
    if len(timeline.labels) * len(timeline.names) > _MAX_COMPARISON_CELLS:
        raise InputError(_TOO_LARGE_MESSAGE)
    return build_comparison_panel(timeline, compare(timeline.ranking), selected_indices)
