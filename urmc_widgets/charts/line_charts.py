"""Line charts of the weights and the ranks by step."""

from collections.abc import Callable
from typing import Any

import altair as alt
import numpy as np

from ..ranking.indexing import find_name_indices
from ..ranking.ranking import Ranking, to_ranking
from ..steps.descriptions import is_positive
from ..steps.step_ranks import DEFAULT_BOTTOM_COUNT, DEFAULT_TOP_COUNT, StepRanks, sample_evenly
from ..steps.timeline import StepUnit, Timeline
from ..text.number_formatting import format_exact
from ..text.phrase_formatting import format_label
from ..text.progress import report_progress
from .data_binding import Rows, bind_data
from .specs.constants import (
    LINE_LABEL_HEIGHT,
    MAX_DETAILED_ATTRIBUTES,
    MAX_LABELLED_LINES,
    MAX_SAMPLED_STEPS,
    MAX_WEIGHT_POINTS,
)
from .specs.rank_lines import MAX_LINEAR_AXIS_RANKS, build_rank_line_spec
from .specs.shared_layers import build_right_margin
from .specs.weight_lines import build_weight_line_spec
from .text_metrics import estimate_label_width
from .theme import LIGHT, Palette, validate_palette


def weights(
    ranking: Ranking,
    *,
    by: StepUnit | None = None,
    step: int | None = None,
    selected: Any = None,
    palette: Palette = LIGHT,
) -> alt.LayerChart:
    """Chart each attribute's weight at each step. By sweep, it is the paper's Figures 3 to 6.

    Parameters
    ----------
    ranking : Ranking
    by : {"pair", "sweep"}, optional
        What the horizontal axis counts. By default pairs, or with more than 12 attributes sweeps.
    step : int, optional
        Mark this step, and fade what follows it.
    selected : name or list of names, optional
        Attributes to highlight.
    palette : Palette
        `charts.theme.LIGHT` or `DARK`.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> chart = urmc.charts.weights(urmc.rank(urmc.datasets.load("eight_countries")), by="sweep")
    >>> [round(end["weight"], 2) for end in chart.datasets["ends"]]
    [1.9, -1.76, -0.98, 1.53]
    """
    validate_palette(palette)
    timeline = Timeline(to_ranking(ranking))
    by = timeline.default_step_unit if by is None else by
    stops, attribute_count = timeline.list_stops(by), len(timeline.names)
    selected_indices = find_name_indices(selected, timeline.attributes, "attribute")
    needs_sampling = (
        attribute_count > MAX_SAMPLED_STEPS or attribute_count * len(stops) > MAX_WEIGHT_POINTS
    )
    sample = sample_evenly(range(len(stops)), MAX_SAMPLED_STEPS if needs_sampling else len(stops))
    paths = np.array([timeline.get_weights(stops[x]) for x in sample]).T
    rows: Rows = []
    ends: Rows = []
    for attribute, (name, path) in enumerate(zip(timeline.names, paths, strict=True)):
        line = {"attribute": attribute, "name": name, "positive": bool(is_positive(path[-1]))}
        change_indices = np.flatnonzero(np.diff(path))
        vertex_indices = sorted(
            {0, len(sample) - 1, *change_indices.tolist(), *(change_indices + 1).tolist()}
        )
        rows += [
            {**line, "x": sample[index], "weight": float(path[index])} for index in vertex_indices
        ]
        ends.append(rows[-1])
    padding = 0.04 * np.ptp(paths) or 1
    spec = build_weight_line_spec(palette, x_title=_get_step_unit(by), y_title="weight")
    return bind_data(
        _finish_chart(
            spec,
            f"Weights by {_get_step_unit(by)}",
            [_describe_flip_step(timeline, by)],
            attribute_count,
        ),
        palette,
        {"paths": rows, "ends": ends},
        **_compute_playhead_signals(timeline, stops, step),
        low=float(paths.min() - padding),
        high=float(paths.max() + padding),
        thickness=2 if attribute_count <= MAX_DETAILED_ATTRIBUTES else 1,
        leader=14 if attribute_count <= MAX_DETAILED_ATTRIBUTES else 36,
        label_width=estimate_label_width(timeline.names, bold=bool(selected_indices)),
        selected=selected_indices,
    )


def ranks(
    ranking: Ranking,
    *,
    by: StepUnit | None = None,
    step: int | None = None,
    selected: Any = None,
    top: int = DEFAULT_TOP_COUNT,
    bottom: int = DEFAULT_BOTTOM_COUNT,
    palette: Palette = LIGHT,
    progress: bool | Callable[[float], object] = True,
) -> alt.LayerChart:
    """Chart the rank at each step of the objects that finish at the top and the bottom.

    Parameters
    ----------
    ranking : Ranking
    by : {"pair", "sweep"}, optional
        What the horizontal axis counts. By default pairs, or with more than 12 attributes sweeps.
    step : int, optional
        Mark this step, and fade what follows it.
    selected : label or list of labels, optional
        Objects to include and highlight.
    top, bottom : int
        How many objects to show from each end of a long table.
    palette : Palette
        `charts.theme.LIGHT` or `DARK`.
    progress : bool or function
        Whether to show progress when slow, or a function to call with the fraction completed.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> chart = urmc.charts.ranks(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> [row["rank"] for row in chart.datasets["paths"] if row["name"] == "Finland"]
    [4, 3, 5, 5, 6, 6]
    """
    validate_palette(palette)
    timeline = Timeline(to_ranking(ranking))
    by = timeline.default_step_unit if by is None else by
    stops = timeline.list_stops(by)
    playhead = _compute_playhead_signals(timeline, stops, step)
    selected_indices = find_name_indices(selected, timeline.labels, "object")
    final_ranks = StepRanks.from_step(timeline, timeline.last_step)
    object_indices, ranked_count = (
        final_ranks.select_visible_objects(selected_indices, top, bottom),
        len(final_ranks.sorted_scores),
    )
    object_indices = object_indices[~np.isnan(final_ranks.scores[object_indices])]
    labels = [format_label(label) for label in timeline.labels[object_indices]]
    # At step 0 every score is 0 and every rank is 1, so it is omitted unless there is one step.
    first = 1 if len(stops) > 2 else 0
    rows: Rows = []
    with report_progress(progress, "Ranking at each step") as report:
        for x in sample_evenly(range(first, len(stops)), MAX_SAMPLED_STEPS):
            step_ranks = StepRanks.from_step(timeline, stops[x]).compute_ranks(object_indices)
            rows += [
                {"object": object_index, "name": label, "x": x, "rank": int(rank)}
                for object_index, label, rank in zip(
                    object_indices.tolist(), labels, step_ranks, strict=True
                )
            ]
            report(x / (len(stops) - 1))
    y_title = "rank" if ranked_count <= MAX_LINEAR_AXIS_RANKS else "rank (stretched at both ends)"
    spec = build_rank_line_spec(palette, x_title=_get_step_unit(by), y_title=y_title)
    subset_note = f"{len(labels):,} of {ranked_count:,} objects." * (len(labels) < ranked_count)
    return bind_data(
        _finish_chart(
            spec,
            f"Ranks by {_get_step_unit(by)}",
            [subset_note, _describe_flip_step(timeline, by)],
            len(labels),
        ),
        palette,
        {"paths": rows, "ends": rows[-len(object_indices) :]},
        **playhead,
        first=first,
        count=ranked_count,
        axis_width=estimate_label_width([format_exact(ranked_count, grouped=True)]) + 12,
        label_width=estimate_label_width(labels, bold=bool(selected_indices)),
        selected=selected_indices,
    )


def _finish_chart(
    spec: alt.LayerChart, title: str, notes: list[str], line_count: int
) -> alt.LayerChart:
    notes = [
        *notes,
        "Only the highest and the lowest are named." * (line_count > MAX_LABELLED_LINES),
    ]
    heading = alt.Title(title, subtitle=list(filter(None, notes)) or alt.Undefined, offset=14)
    height = max(240, LINE_LABEL_HEIGHT * min(line_count, MAX_LABELLED_LINES) + 40)
    return (spec + build_right_margin("width + leader + label_width")).properties(
        title=heading, description=f"{title}.", width=360, height=height
    )


def _describe_flip_step(timeline: Timeline, by: StepUnit) -> str:
    has_flip_step = bool(timeline.flipped_poles)
    return f"The last {_get_step_unit(by)} applies the stated directions." * has_flip_step


def _compute_playhead_signals(
    timeline: Timeline, stops: list[int], step: int | None
) -> dict[str, float]:
    playhead = np.interp(timeline.validate_step(step), stops, range(len(stops)))
    return {"now": float(playhead), "last": len(stops) - 1}


def _get_step_unit(by: StepUnit) -> str:
    return "step" if by == "pair" else "sweep"
