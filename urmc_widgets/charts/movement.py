"""The slope chart of rank changes between two rankings."""

from typing import Any, cast

import altair as alt

from ..analysis.movement import Movement, build_slope_lines
from ..argument_validation import validate_type
from ..ranking.indexing import find_name_indices
from .data_binding import Rows, bind_data
from .specs import slopes as slope_specs
from .specs.constants import LINE_LABEL_HEIGHT, MAX_LABELLED_LINES
from .specs.shared_layers import build_right_margin
from .text_metrics import estimate_label_width
from .theme import LIGHT, Palette, validate_palette


def slopes(movement: Movement, *, selected: Any = None, palette: Palette = LIGHT) -> alt.LayerChart:
    """Chart each object's rank before and after, naming those that moved furthest.

    Parameters
    ----------
    movement : Movement
    selected : label or list of labels, optional
        Objects to name and highlight.
    palette : Palette

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    >>> flipped = ranking.rerank(lower_is_better="Tub", others="follow")
    >>> chart = urmc.charts.slopes(urmc.movement(ranking, flipped))
    >>> chart.datasets["lines"][-1]["name"]
    '▼7 USA'
    """
    table = validate_type("movement", movement, Movement, "urmc.movement(before, after)").table
    validate_palette(palette)
    row_indices = find_name_indices(selected, table.index, "object")
    selected_indices = table["object"].iloc[row_indices].tolist()
    lines, ranked_count = build_slope_lines(table, row_indices), max(1, int(table["moved"].count()))
    notes = [f"{len(lines):,} of {ranked_count:,} objects"] if 0 < len(lines) < ranked_count else []
    if (table["before"].isna() != table["after"].isna()).any():
        notes.append("among those ranked both times")
    title = alt.Title(
        "Who moved", subtitle=", ".join(notes).capitalize() or alt.Undefined, offset=10
    )
    names = lines["name"][lines["named"] | lines["object"].isin(selected_indices)]
    chart = (
        slope_specs.build_slope_spec(palette, y_title="rank")
        + build_right_margin("width + leader + label_width")
    ).properties(
        title=title,
        description="Who moved.",
        width=320,
        height=max(
            min(26 * ranked_count, 336), LINE_LABEL_HEIGHT * min(len(names), MAX_LABELLED_LINES)
        ),
    )
    return bind_data(
        chart,
        palette,
        {"lines": cast(Rows, lines.to_dict("records"))},
        last=ranked_count,
        label_width=estimate_label_width(names, bold=bool(selected_indices)),
        selected=selected_indices,
    )
