"""The objects that the view scores: the full table, or an excerpt of a large one.

An excerpt includes its objects' ranks in the full table, computed here for a subset of steps.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...ranking.best_labels import choose_best_rows, compute_oriented_scores, find_best_rows
from ...ranking.diagnostics.outlier_detection import find_outlier_candidates
from ...ranking.diagnostics.outlier_remedies import format_outlier_question
from ...ranking.preprocessing import TRANSFORM_FORMULAS
from ...steps.step_ranks import (
    DEFAULT_BOTTOM_COUNT,
    DEFAULT_TOP_COUNT,
    HISTOGRAM_BIN_COUNT,
    MAX_CHARTED_SELECTION,
    ObjectIndices,
    StepRanks,
)
from ...steps.timeline import Timeline
from ...text.phrase_formatting import format_label
from ..panels.explanation import build_explanation_payload, find_reference_object
from .serialization import pack_payload

# Up to these sizes the view receives the full table and ranks it at any step.
MAX_FULL_TABLE_OBJECTS = 10_000
MAX_FULL_TABLE_CELLS = 150_000
# The maximum number of values and ranks in an excerpt, which take 0.8 MB.
MAX_EXCERPT_VALUES = 100_000
# The maximum number of objects that an excerpt takes from each end of the final ranking.
MAX_EXCERPT_OBJECTS_PER_END = 250
# The multiplication budget of an excerpt (about 0.5 s). A sort counts as 40 per row.
MAX_EXCERPT_OPERATIONS = 6e8
MAX_LABEL_LENGTH = 200


def can_send_full_table(timeline: Timeline) -> bool:
    """Return whether the table is small enough to send every object to the view."""
    object_count = len(timeline.labels)
    cell_count = object_count * len(timeline.names) + timeline.last_step
    return object_count <= MAX_FULL_TABLE_OBJECTS and cell_count <= MAX_FULL_TABLE_CELLS


def build_full_table_payload(timeline: Timeline, revision: int) -> dict[str, object]:
    """Return the fields of `ObjectsPayload` in js/src/data/objects.ts, for every object."""
    rows_payload = _build_rows_payload(timeline, revision, np.arange(len(timeline.labels)))
    explanation = build_explanation_payload(timeline, is_full_table=True)
    return {
        **rows_payload,
        "explanation": explanation,
        "outlierCandidates": list(_iter_outlier_payloads(timeline)),
        "bestRows": _find_best_rows(timeline),
    }


def _find_best_rows(timeline: Timeline) -> list[int]:
    """Return the ranked rows in `best=`, or others from the same end if those are excluded."""
    if not timeline.ranking.options.best:
        return []
    fit_result = timeline.ranking.run
    scores, rows = compute_oriented_scores(fit_result), find_best_rows(fit_result)
    if fit_result.fitted.options.exclude or np.isnan(scores[rows]).any():
        rows = choose_best_rows(scores, rows)
    return [*rows.tolist()]


def _iter_outlier_payloads(timeline: Timeline) -> Iterator[dict[str, object]]:
    """Yield the outlier candidates that could dominate the ranking after an offline what-if."""
    fit_result = timeline.ranking.run
    for candidate in (
        [] if fit_result.fitted.options.outliers else find_outlier_candidates(fit_result)
    ):
        message, keep_label = format_outlier_question(fit_result, [candidate])
        yield {
            "attribute": int(np.argsort(timeline.column_indices)[candidate.attribute_index]),
            "rows": candidate.object_indices.tolist(),
            "isLikelyError": candidate.is_entry_error,
            "message": message,
            "keepLabel": keep_label,
        }


class ExcerptProvider:
    """Builds the excerpts of a large table that the view needs for its step and selection.

    The main excerpt has both ends of the ranking, an evenly spaced sample and the selected objects,
    at steps spread over the timeline. A step excerpt is a small one for any other step.
    """

    def __init__(self, timeline: Timeline, revision: int) -> None:
        self._timeline, self._revision = timeline, revision
        self._explanation_payload = build_explanation_payload(timeline, is_full_table=False)
        self._sent_indices: set[int] = set()
        self._sent_steps: set[int] = set()

    def build_trait_updates(self, step: int, selected_indices: Sequence[int]) -> dict[str, bytes]:
        """Return the traits that must change to display `selected_indices` at `step`."""
        selected_indices = selected_indices[-MAX_CHARTED_SELECTION:]
        traits = {}
        required_indices = [
            *(
                find_reference_object(self._timeline, selected_indices[-1])
                if len(selected_indices) == 1
                else ()
            ),
            *selected_indices,
        ]
        if not self._sent_steps or not self._sent_indices.issuperset(required_indices):
            traits["_objects"] = pack_payload(self._build_main_excerpt(required_indices))
        if step not in self._sent_steps:
            step_ranks = StepRanks.from_step(self._timeline, step)
            object_indices = np.sort(step_ranks.select_visible_objects(selected_indices))
            traits["_step_excerpt"] = pack_payload(
                self._build_excerpt(object_indices, {step: step_ranks})
            )
        return traits

    def _build_main_excerpt(self, selected_indices: Sequence[int]) -> dict[str, object]:
        timeline = self._timeline
        steps = _select_excerpt_steps(timeline)
        max_object_count = MAX_EXCERPT_VALUES // (len(timeline.names) + len(steps))
        ranks_by_step = {timeline.last_step: StepRanks.from_step(timeline, timeline.last_step)}
        count_per_end = max(
            DEFAULT_TOP_COUNT, min(MAX_EXCERPT_OBJECTS_PER_END, max_object_count // 8)
        )
        sample = np.linspace(0, len(timeline.labels) - 1, 2 * count_per_end).astype(np.intp)
        object_indices = np.union1d(
            ranks_by_step[timeline.last_step].select_visible_objects(
                selected_indices, count_per_end, count_per_end
            ),
            sample,
        )
        for step in steps:
            step_ranks = ranks_by_step.get(step) or StepRanks.from_step(timeline, step)
            extended_indices = np.union1d(
                object_indices,
                step_ranks.find_top_and_bottom(DEFAULT_TOP_COUNT, DEFAULT_BOTTOM_COUNT),
            )
            if step in (0, timeline.last_step) or len(extended_indices) <= max_object_count + len(
                selected_indices
            ):
                ranks_by_step[step], object_indices = step_ranks, extended_indices
        self._sent_indices, self._sent_steps = set(object_indices.tolist()), set(ranks_by_step)
        return {**self._build_excerpt(object_indices, ranks_by_step), "sample": sample.tolist()}

    def _build_excerpt(
        self, object_indices: ObjectIndices, ranks_by_step: dict[int, StepRanks]
    ) -> dict[str, object]:
        steps = sorted(ranks_by_step)
        histograms = [ranks_by_step[step].compute_histogram() for step in steps]
        return {
            **_build_rows_payload(self._timeline, self._revision, object_indices),
            "explanation": self._explanation_payload,
            "steps": steps,
            "ranks": np.array(
                [ranks_by_step[step].compute_ranks(object_indices) for step in steps]
            ),
            "spans": np.array([edges[[0, -1]] for edges, _ in histograms]),
            "counts": np.array([counts for _, counts in histograms]),
        }


def format_object_labels(timeline: Timeline, object_indices: ObjectIndices) -> list[str]:
    """Return the labels at `object_indices` as strings, truncated to `MAX_LABEL_LENGTH`."""
    texts = map(format_label, timeline.labels[object_indices])
    return [
        text if len(text) <= MAX_LABEL_LENGTH else text[:MAX_LABEL_LENGTH] + "…" for text in texts
    ]


def _select_excerpt_steps(timeline: Timeline) -> list[int]:
    """Return every step if the budget allows, else every sweep, else evenly spaced sweeps."""
    operations_per_step = len(timeline.labels) * (len(timeline.names) + 40)
    max_step_count = int(np.clip(MAX_EXCERPT_OPERATIONS // operations_per_step, 2, 320))
    if timeline.last_step < min(max_step_count, 70):
        return timeline.list_stops("pair")
    sweeps = timeline.list_stops("sweep")
    sweep_indices = (
        np.linspace(0, len(sweeps) - 1, min(max_step_count, len(sweeps))).round().astype(int)
    )
    return [sweeps[index] for index in sweep_indices]


def _build_rows_payload(
    timeline: Timeline, revision: int, object_indices: ObjectIndices
) -> dict[str, object]:
    ranking = timeline.ranking
    scores, (values, normalized) = ranking.scores, timeline.get_rows(object_indices)
    preprocessing = [ranking.fitted.preprocessing[index] for index in timeline.column_indices]
    preprocessed_fields = {}
    if any(preprocessing):
        preprocessed_values = ranking.treated.copy_objects(object_indices).T
        preprocessed_fields["preprocessed"] = preprocessed_values[:, timeline.column_indices]
    return {
        "revision": revision,
        "displayLimits": {
            "top": DEFAULT_TOP_COUNT,
            "bottom": DEFAULT_BOTTOM_COUNT,
            "selected": MAX_CHARTED_SELECTION,
            "bins": HISTOGRAM_BIN_COUNT,
        },
        "rankedCount": int(scores.count()),
        "positions": object_indices,
        "labels": format_object_labels(timeline, object_indices),
        "ranked": scores.iloc[object_indices].notna().to_numpy(),
        "values": values,
        **preprocessed_fields,
        "preprocessing": [
            {
                "caps": steps.caps,
                "transform": steps.transform,
                "formula": steps.transform and TRANSFORM_FORMULAS[steps.transform],
                "ranked": steps.distinct_values is not None,
            }
            for steps in preprocessing
        ],
        "ordinal": [name in ranking.fitted.levels for name in timeline.attributes],
        # The view derives the other normalized values from `values`, and zeros compress well.
        "imputed": np.where(np.isnan(values), normalized, 0),
        "zeros": timeline.scale.zero,
        "scales": timeline.scale.span,
        "options": {
            name: getattr(ranking.options, name)
            for name in ("normalize", "correlation", "missing", "outliers")
        },
    }
