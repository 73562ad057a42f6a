"""Build an Altair chart from an analysis's `ChartData`."""

from collections.abc import Sequence

import altair as alt

from ..analysis.chart_data import ChartData
from .data_binding import bind_data
from .specs.analyses import ANALYSIS_SPECS
from .text_metrics import estimate_label_width
from .theme import Palette, validate_palette

_CHART_WIDTH, _CHART_HEIGHT = 420, 240
_ROW_HEIGHT, _MAX_CHART_HEIGHT = 26, 330


def build_analysis_chart(
    chart_data: ChartData,
    palette: Palette,
    selected: Sequence[int] = (),
    spec: alt.LayerChart | None = None,
    **properties: object,
) -> alt.LayerChart:
    """Bind `chart_data` to `spec`, which defaults to the spec named by `chart_data.spec_name`."""
    palette, rows = validate_palette(palette), chart_data.rows
    if spec is None:
        spec = ANALYSIS_SPECS[chart_data.spec_name](palette)
    height, signals = _CHART_HEIGHT, {**chart_data.signals, "selected": list(selected)}
    if "row" in rows:
        height = min(_ROW_HEIGHT * max(len(rows), 1), _MAX_CHART_HEIGHT)
        labels = rows["name" if "name" in rows else "label"].tolist()
        signals["label_width"] = estimate_label_width(labels)
    title = alt.Title(chart_data.title, subtitle=chart_data.subtitle or alt.Undefined, offset=10)
    chart_properties = {"title": title, "width": _CHART_WIDTH, "height": height, **properties}
    return bind_data(spec.properties(data=rows, **chart_properties), palette, {}, **signals)
