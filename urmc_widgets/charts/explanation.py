"""The waterfall chart of an explanation. js/src/offline/waterfall.ts builds the same rows."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.chart_data import ChartData, format_labels
from ..analysis.explanation import Explanation
from ..analysis.explanation_messages import EXPLANATION_TEMPLATES, MAX_WATERFALL_BARS
from ..argument_validation import validate_type
from ..text.number_formatting import format_significant
from .analysis_chart import build_analysis_chart
from .specs.analyses.explanation import build_labelled_waterfall_spec
from .text_metrics import isolate_bidi_text, truncate_middle
from .theme import LIGHT, Palette, validate_palette

_MAX_NAME_WIDTH = 180


def waterfall(explanation: Explanation, *, palette: Palette = LIGHT) -> alt.LayerChart:
    """Chart how the attributes add up to an object's lead over another, or over the average.

    Parameters
    ----------
    explanation : Explanation
    palette : Palette

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    >>> urmc.charts.waterfall(ranking.explain("Finland")).data["name"].tolist()
    ['IMR', 'LEB', 'GDP', 'Tub', 'In all']
    """
    validate_type("explanation", explanation, Explanation, "ranking.explain(label)")
    bars = _build_bars(explanation)
    title = EXPLANATION_TEMPLATES["from_versus" if explanation.versus else "from_average"]
    subtitle = EXPLANATION_TEMPLATES["dashed"] * bool(bars["estimated"].any())
    reference_name = _format_name(explanation.versus.name) if explanation.versus else "the average"
    subject_caption = EXPLANATION_TEMPLATES["against"].format(
        value=_format_name(explanation.subject.name), versus=reference_name
    )
    chart_data = ChartData("waterfall", title, subtitle, bars.assign(whose=subject_caption))
    return build_analysis_chart(
        chart_data, palette, spec=build_labelled_waterfall_spec(validate_palette(palette))
    )


def _format_name(name: str) -> str:
    return isolate_bidi_text(truncate_middle(name, 12, _MAX_NAME_WIDTH))


def _build_bars(explanation: Explanation) -> pd.DataFrame:
    """Return a row for each bar: the gains, then the losses, then the total."""
    table = explanation.table
    values, estimated = _format_values(table, ""), table["estimated"]
    if explanation.versus:
        pairs = zip(values, _format_values(table, "versus_"), strict=True)
        values = [
            EXPLANATION_TEMPLATES["against"].format(value=subject_value, versus=reference_value)
            for subject_value, reference_value in pairs
        ]
        estimated = estimated | table["versus_estimated"]
    bars = pd.DataFrame(
        {
            "name": format_labels(table.index),
            "value": values,
            "estimated": estimated.to_numpy(),
            "points": table["difference"].to_numpy(),
        }
    )
    total_points = bars["points"].sum()
    trailing_rows: list[tuple[object, ...]] = []
    if len(bars) > MAX_WATERFALL_BARS:
        bars = bars.sort_values("points", key=lambda column: -column.abs(), kind="stable")
        bars, pooled_bars = bars[: MAX_WATERFALL_BARS - 1], bars[MAX_WATERFALL_BARS - 1 :]
        others_label = EXPLANATION_TEMPLATES["others"].format(
            count=format_significant(len(pooled_bars))
        )
        trailing_rows.append(
            (others_label, "", pooled_bars["estimated"].any(), pooled_bars["points"].sum())
        )
    trailing_rows.append((EXPLANATION_TEMPLATES["total"], "", False, total_points))
    bars = bars.sort_values("points", ascending=False, kind="stable")
    bars = pd.concat([bars, pd.DataFrame(trailing_rows, columns=bars.columns)], ignore_index=True)
    is_total = np.arange(len(bars)) == len(bars) - 1
    stop = bars["points"].cumsum().mask(is_total, total_points)
    return bars.assign(
        row=bars.index,
        total=is_total,
        start=stop - bars["points"],
        stop=stop,
        positive=bars["points"] >= 0,
        note=[
            format_significant(difference, "+" if difference else "")
            for difference in bars["points"]
        ],
    )


def _format_values(table: pd.DataFrame, column_prefix: str) -> list[str]:
    cells = zip(
        table[f"{column_prefix}value"].map(format_significant),
        table[f"{column_prefix}estimated"],
        strict=True,
    )
    return [
        EXPLANATION_TEMPLATES["estimated"].format(value=value) if is_imputed else value
        for value, is_imputed in cells
    ]
