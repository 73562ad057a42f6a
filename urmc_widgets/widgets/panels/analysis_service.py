"""Run the analyses that the view requests, and cache the results for one ranking."""

from collections.abc import Hashable
from contextlib import suppress
from time import monotonic

from ...analysis.comparison.comparison import Comparison, compare
from ...analysis.stability.cost_estimate import check_size, estimate_stage_seconds
from ...analysis.stability.stability import (
    DEFAULT_CONFIDENCE_LEVEL,
    DEFAULT_ORDER_COUNT,
    DEFAULT_RESAMPLE_COUNT,
    Stability,
    stability,
)
from ...errors import InputError
from ...steps.timeline import Timeline
from ...text.phrase_formatting import format_count, format_label
from ..rpc.protocol import AnalysisPayload, ProgressCallback, Reference
from .comparison import build_comparison_panel
from .stability import build_stability_panel

REDUCED_RESAMPLE_COUNT = 100
_PROGRESS_INTERVAL_SECONDS = 0.2
# An analysis that is estimated to take longer runs only when the user confirms it.
_MAX_AUTOMATIC_RUN_SECONDS = 2.0


class AnalysisService:
    """The analyses of one ranking."""

    def __init__(self, timeline: Timeline, send_progress: ProgressCallback) -> None:
        self.timeline, self._send_progress = timeline, send_progress
        self._cached_stability: Stability | None = None
        self._cached_comparison: tuple[object, Comparison] | None = None
        self._last_progress_time = 0.0

    def get_stability(self, resamples: int | None, selected: list[int]) -> AnalysisPayload:
        """Return the stability panel, or a prompt if `resamples` is None and the run is slow."""
        ranking, self._last_progress_time = self.timeline.ranking, monotonic()
        cached = self._cached_stability
        if cached is None or resamples not in (None, len(cached.resamples)):
            if resamples is None and self._estimate_default_seconds() > _MAX_AUTOMATIC_RUN_SECONDS:
                return self._build_resample_prompt()
            resamples = resamples or DEFAULT_RESAMPLE_COUNT
            cached = self._cached_stability = stability(
                ranking,
                resamples=resamples,
                orders=min(resamples, DEFAULT_ORDER_COUNT),
                progress=self._report_progress,
            )
        return build_stability_panel(self.timeline, cached, selected)

    def get_comparison(self, reference: Reference | None, selected: list[int]) -> AnalysisPayload:
        """Return the comparison panel. `reference` is a column's name and its kind of values."""
        ranking, references = self.timeline.ranking, self._find_reference_columns()
        self._last_progress_time = monotonic()
        column, kind = reference if reference and reference[0] in references else (None, None)
        if self._cached_comparison is None or self._cached_comparison[0] != (column, kind):
            reference_name = None if column is None else references[column]
            comparison = compare(
                ranking, reference_name, reference_is=kind, progress=self._report_progress
            )
            self._cached_comparison = (column, kind), comparison
        panel = build_comparison_panel(self.timeline, self._cached_comparison[1], selected)
        return {**panel, "references": list(references)}

    def _estimate_default_seconds(self) -> float:
        ranking = self.timeline.ranking
        return sum(estimate_stage_seconds(ranking, DEFAULT_RESAMPLE_COUNT, DEFAULT_ORDER_COUNT))

    def _build_resample_prompt(self) -> AnalysisPayload:
        ranking = self.timeline.ranking
        check_size(
            ranking, REDUCED_RESAMPLE_COUNT, REDUCED_RESAMPLE_COUNT, DEFAULT_CONFIDENCE_LEVEL
        )
        counts = [REDUCED_RESAMPLE_COUNT]
        with suppress(InputError):
            check_size(
                ranking, DEFAULT_RESAMPLE_COUNT, DEFAULT_ORDER_COUNT, DEFAULT_CONFIDENCE_LEVEL
            )
            counts.append(DEFAULT_RESAMPLE_COUNT)
        return {
            "headline": "On this table the trials take a while. You can cancel them at any time.",
            "resampleOptions": [
                [count, f"Run {format_count(count, 'resample')}"] for count in counts
            ],
        }

    def _find_reference_columns(self) -> dict[str, Hashable]:
        """Return the numeric columns that the ranking does not use, keyed by display name."""
        table = self.timeline.ranking.used
        used_names, dtypes = {*table.names, *table.label}, table.source.frame.dtypes
        return {
            format_label(name): name
            for name, dtype in dtypes.items()
            if name not in used_names and dtype.kind in "iuf"
        }

    def _report_progress(self, fraction: float) -> None:
        if monotonic() - self._last_progress_time >= _PROGRESS_INTERVAL_SECONDS:
            self._send_progress({"fraction": fraction})
            self._last_progress_time = monotonic()
