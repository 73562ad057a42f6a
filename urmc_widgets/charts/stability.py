"""Charts of a ranking's stability."""

from collections.abc import Callable
from typing import Any

import altair as alt

from ..analysis.stability import chart_data
from ..analysis.stability.stability import Stability
from ..argument_validation import validate_type
from ..ranking.indexing import find_name_indices
from .analysis_chart import build_analysis_chart
from .theme import LIGHT, Palette


def rank_intervals(
    result: Stability, *, selected: Any = None, palette: Palette = LIGHT
) -> alt.LayerChart:
    """Chart the interval of each rank, for the best objects and any that are selected.

    Parameters
    ----------
    result : Stability
    selected : label or list of labels, optional
        Objects to show and highlight.
    palette : Palette

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> result = urmc.stability(urmc.rank(urmc.datasets.load("countries")))
    >>> urmc.charts.rank_intervals(result, selected="Chad").data["label"].iloc[-1]
    'Chad'
    """
    selected_indices = find_name_indices(selected, _validate_result(result).ranks.index, "object")
    return build_analysis_chart(
        chart_data.build_rank_interval_data(result, selected_indices), palette, selected_indices
    )


def rank_spread(
    result: Stability, *, selected: Any = None, palette: Palette = LIGHT
) -> alt.LayerChart:
    """Chart how many ranks each object can gain or lose, from the top object to the bottom one.

    The parameters are those of `rank_intervals`.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> result = urmc.stability(urmc.rank(urmc.datasets.load("countries")))
    >>> len(urmc.charts.rank_spread(result).data)
    187
    """
    selected_indices = find_name_indices(selected, _validate_result(result).ranks.index, "object")
    return build_analysis_chart(
        chart_data.build_rank_spread_data(result, selected_indices), palette, selected_indices
    )


def weight_intervals(result: Stability, *, palette: Palette = LIGHT) -> alt.LayerChart:
    """Chart the interval of each weight, and how often it changes cluster.

    With many attributes, it shows those that change cluster most, then the widest intervals.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> result = urmc.stability(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> urmc.charts.weight_intervals(result).data["name"].tolist()
    ['GDP', 'Tub', 'IMR', 'LEB']
    """
    return build_analysis_chart(
        chart_data.build_weight_interval_data(_validate_result(result)), palette
    )


def method_variants(result: Stability, *, palette: Palette = LIGHT) -> alt.LayerChart:
    """Chart how far the objects move when one option changes, and in the furthest combination.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> result = urmc.stability(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> "min-max" in urmc.charts.method_variants(result).data["name"].tolist()
    True
    """
    return build_analysis_chart(chart_data.build_variant_data(_validate_result(result)), palette)


def column_orders(result: Stability, *, palette: Palette = LIGHT) -> alt.LayerChart:
    """Chart how the rankings from other orders of the columns correlate with this one.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> result = urmc.stability(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> urmc.charts.column_orders(result).data["orders"].tolist()
    [12, 12]
    """
    return build_analysis_chart(
        chart_data.build_column_order_data(_validate_result(result)), palette
    )


def leave_outs(result: Stability, *, palette: Palette = LIGHT) -> alt.LayerChart:
    """Chart how far the objects move when each attribute is excluded, largest shift first.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> result = urmc.stability(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> urmc.charts.leave_outs(result).data["name"].iloc[0]
    'GDP'
    """
    return build_analysis_chart(
        chart_data.build_leave_one_out_data(_validate_result(result)), palette
    )


CHART_FUNCTIONS: dict[str, Callable[..., alt.LayerChart]] = {
    "ranks": rank_intervals,
    "spread": rank_spread,
    "weights": weight_intervals,
    "variants": method_variants,
    "orders": column_orders,
    "leave_outs": leave_outs,
}


def _validate_result(result: object) -> Stability:
    return validate_type("result", result, Stability, "stability(ranking)")
