"""Charts of the scores at one step."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import altair as alt
import numpy as np

from ..engine.array_types import FloatArray, IntArray
from ..ranking.indexing import find_name_indices
from ..ranking.ranking import Ranking, to_ranking
from ..ranking.reporting.direction_summary import REWARD_TEMPLATES, format_attribute_name
from ..steps.descriptions import is_positive
from ..steps.step_ranks import DEFAULT_BOTTOM_COUNT, DEFAULT_TOP_COUNT, StepRanks
from ..steps.timeline import Timeline
from ..text.number_formatting import format_exact, format_fixed, format_percent
from ..text.phrase_formatting import format_count, format_label
from .data_binding import Rows, bind_data
from .specs.constants import MAX_BAR_SEGMENTS, UNPOOLED_SEGMENT_COUNT
from .specs.histogram import build_histogram_spec
from .specs.score_bars import (
    ROW_HEIGHT,
    build_score_axis,
    build_score_bar_spec,
    build_segment_numbers,
)
from .specs.shared_layers import build_right_margin
from .text_metrics import estimate_label_width, wrap_text
from .theme import LIGHT, Palette, validate_palette

_CHART_WIDTH, _NUMBERED_CHART_WIDTH = 360, 520
# With more segments than this on one side, shades are indistinguishable, so segments are numbered.
_MAX_DISTINCT_SHADES = 4


def scores(
    ranking: Ranking,
    *,
    step: int | None = None,
    selected: Any = None,
    top: int = DEFAULT_TOP_COUNT,
    bottom: int = DEFAULT_BOTTOM_COUNT,
    palette: Palette = LIGHT,
) -> alt.LayerChart:
    """Chart the scores, each split into its attributes' signed contributions.

    Parameters
    ----------
    ranking : Ranking
    step : int, optional
        Use the weights after this step; by default the final ones.
    selected : label or list of labels, optional
        Objects to include and highlight.
    top, bottom : int
        How many objects to show from each end of a long table.
    palette : Palette
        `charts.theme.LIGHT` or `DARK`.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> chart = urmc.charts.scores(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> chart.datasets["rows"][0]["label"]
    'USA'
    """
    validate_palette(palette)
    timeline = Timeline(to_ranking(ranking))
    step = timeline.validate_step(step)
    selected_indices = find_name_indices(selected, timeline.labels, "object")
    step_ranks = StepRanks.from_step(timeline, step)
    object_indices = step_ranks.select_visible_objects(selected_indices, top, bottom)
    rows = _build_object_rows(timeline, step_ranks, object_indices)
    weights = timeline.get_weights(step)
    attributes = [
        {"attribute": attribute, "name": name, "positive": bool(is_positive(weights[attribute]))}
        for attribute, name in enumerate(timeline.names)
    ]
    by_magnitude = np.argsort(-abs(timeline.final_weights), kind="stable")
    unpooled_indices = np.sort(
        by_magnitude[
            : UNPOOLED_SEGMENT_COUNT if len(weights) > MAX_BAR_SEGMENTS else MAX_BAR_SEGMENTS
        ]
    )
    values, normalized = timeline.get_rows(object_indices)
    terms = np.where(np.isnan(step_ranks.scores[object_indices, None]), 0, normalized * weights)
    bars = [
        {"row": index, "object": row["object"], "label": row["label"], **segment}
        for index, row in enumerate(rows)
        if row["score"] is not None
        for segment in _iter_segments(attributes, unpooled_indices, values[index], terms[index])
    ]
    margins = _compute_margins(rows, bold=bool(selected_indices))
    numbered = (
        max(Counter(is_positive(weights[unpooled_indices]).tolist()).values())
        > _MAX_DISTINCT_SHADES
    )
    legend = _build_legend(
        timeline, step, [attributes[index] for index in unpooled_indices], numbered=numbered
    )
    legend_width = estimate_label_width(entry["text"] for entry in legend)
    width = _NUMBERED_CHART_WIDTH if numbered else _CHART_WIDTH
    available_width = margins["label_width"] + width + margins["score_width"]
    legend = _layout_legend_columns(legend, legend_width + 28, available_width)
    title = (
        "Scores, by attribute"
        if step == timeline.last_step
        else f"Scores after step {step:,}, by attribute"
    )
    notes = wrap_text(_format_notes(timeline, step, rows, bars), 12, available_width)
    spec = build_score_bar_spec(
        palette, build_score_axis(palette), *[build_segment_numbers(palette)] * numbered
    )
    spec += build_right_margin("max(legend_width + 15 - label_width, 0)")
    return bind_data(
        spec.properties(
            title=alt.Title(title, subtitle=notes, frame="bounds", offset=8),
            description=f"{title}.",
            width=width,
            height=len(rows) * ROW_HEIGHT,
        ),
        palette,
        {"rows": rows, "bars": bars, "legend": legend},
        **margins,
        low=float(terms.clip(max=0).sum(axis=1).min()),
        high=float(terms.clip(min=0).sum(axis=1).max()) or 1,
        legend_width=legend_width,
        key_top=56,
        selected=selected_indices,
    )


def distribution(
    ranking: Ranking, *, step: int | None = None, selected: Any = None, palette: Palette = LIGHT
) -> alt.LayerChart:
    """Chart a histogram of every object's score, with the `selected` labels marked.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> chart = urmc.charts.distribution(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> sum(row["objects"] for row in chart.datasets["bins"])
    8
    """
    validate_palette(palette)
    timeline = Timeline(to_ranking(ranking))
    step = timeline.validate_step(step)
    step_ranks = StepRanks.from_step(timeline, step)
    edges, counts = (array.tolist() for array in step_ranks.compute_histogram())
    bins = [
        {"start": start, "stop": stop, "objects": count}
        for start, stop, count in zip(edges, edges[1:], counts, strict=False)
    ]
    marks: Rows = [
        {"label": format_label(timeline.labels[index]), "score": float(step_ranks.scores[index])}
        for index in find_name_indices(selected, timeline.labels, "object")
        if not np.isnan(step_ranks.scores[index])
    ]
    # Labels extend toward the center from the lowest line up, so in this order none crosses
    # another's stem.
    marks.sort(key=lambda mark: abs(2 * mark["score"] - edges[0] - edges[-1]))
    title = "All scores" if step == timeline.last_step else f"All scores after step {step:,}"
    spec = build_histogram_spec(palette, titled=True).properties(
        title=alt.Title(title, offset=8), description=f"{title}.", width=_CHART_WIDTH, height=140
    )
    return bind_data(spec, palette, {"bins": bins, "marks": marks})


def _build_object_rows(timeline: Timeline, step_ranks: StepRanks, object_indices: IntArray) -> Rows:
    ranks = step_ranks.compute_ranks(object_indices).tolist()
    tie_counts, previous_ranks = Counter(ranks), [np.nan, *ranks]
    return [
        {
            "row": row,
            "object": object_index,
            "label": format_label(timeline.labels[object_index]),
            "rank_text": "–" if np.isnan(rank) else format_exact(rank, grouped=True),
            "score": None if np.isnan(rank) else float(step_ranks.scores[object_index]),
            "follows_omitted": rank > previous_ranks[row] + tie_counts[previous_ranks[row]],
        }
        for row, (object_index, rank) in enumerate(zip(object_indices.tolist(), ranks, strict=True))
    ]


def _compute_margins(rows: Rows, *, bold: bool) -> dict[str, int]:
    totals = [
        "unranked" if row["score"] is None else f"{format_fixed(row['score'], 1)}," for row in rows
    ]
    rank_width = estimate_label_width((row["rank_text"] for row in rows), bold=bold)
    label_width = estimate_label_width((row["label"] for row in rows), bold=bold)
    return {
        "rank_width": rank_width,
        "label_width": rank_width + label_width + 12,
        "score_width": estimate_label_width(totals, bold=bold) + 8,
    }


def _build_legend(timeline: Timeline, step: int, attributes: Rows, *, numbered: bool) -> Rows:
    """Return an entry for each attribute. Only the last step shows direction and influence."""
    sides, legend = timeline.ranking.sides, []
    for entry in attributes:
        side = sides[timeline.column_indices[entry["attribute"]]]
        text = format_attribute_name(side.attribute)
        if step == timeline.last_step and side.rewarded:
            text = REWARD_TEMPLATES[side.rewarded].format(names=text) + " (stated)" * side.confirmed
            text += f": {format_percent(side.influence)}"
        elif step == timeline.last_step:
            text += ": next to no influence"
        legend.append({**entry, "text": f"{entry['attribute'] + 1}. " * numbered + text})
    return legend


def _layout_legend_columns(legend: Rows, column_width: int, available_width: int) -> Rows:
    line_count = -(-len(legend) // max(1, available_width // column_width))
    return [
        {**entry, "line": index % line_count, "indent": index // line_count * column_width}
        for index, entry in enumerate(legend)
    ]


def _format_notes(timeline: Timeline, step: int, rows: Rows, bars: Rows) -> str:
    object_count, pooled_count = len(timeline.labels), len(timeline.names) - UNPOOLED_SEGMENT_COUNT
    notes = [
        f"{len(rows):,} of {object_count:,} objects." * (len(rows) < object_count),
        "The ring is the sum.",
        "A dashed piece is a gap that was filled in." * any(bar["estimated"] for bar in bars),
        f"The outermost pieces pool the {pooled_count:,} lightest attributes."
        * any(bar["pooled"] for bar in bars),
    ]
    if step == timeline.last_step:
        notes.append("The key gives what is rewarded, and its share of the spread in scores.")
        if not any(side.confirmed for side in timeline.ranking.sides):
            notes.append(REWARD_TEMPLATES["none confirmed"])
    return " ".join(filter(None, notes))


def _iter_segments(
    attributes: Rows, unpooled_indices: IntArray, values: FloatArray, terms: FloatArray
) -> Iterator[dict[str, Any]]:
    """Yield one object's segment for each of `unpooled_indices`, then the rest pooled by sign."""
    is_missing = np.isnan(values)
    for index in unpooled_indices:
        value = "missing, filled in" if is_missing[index] else format_exact(values[index])
        cell = {
            "estimated": bool(is_missing[index]),
            "value": value,
            "contribution": float(terms[index]),
        }
        yield {**attributes[index], "pooled": False, **cell}
    pooled_indices = np.setdiff1d(np.arange(len(attributes)), unpooled_indices)
    for positive in (True, False):
        pool = pooled_indices[(terms[pooled_indices] >= 0) == positive]
        if len(pool):
            missing_count = int(is_missing[pool].sum())
            yield {
                "attribute": len(attributes),
                "name": format_count(len(pool), "lighter attribute"),
                "positive": positive,
                "pooled": True,
                "estimated": missing_count > 0,
                "value": f"{missing_count} missing, filled in" if missing_count else "several",
                "contribution": float(terms[pool].sum()),
            }
