"""Chart URMC's ranks against another method's."""

from typing import Any

import altair as alt

from ..analysis.comparison import chart_data
from ..analysis.comparison.comparison import Comparison
from ..argument_validation import validate_choice, validate_type
from ..ranking.indexing import find_name_indices
from .analysis_chart import build_analysis_chart
from .specs.analyses import comparison as comparison_specs
from .specs.shared_layers import create_expr
from .theme import LIGHT, Palette, validate_palette

_CHART_HEIGHT = 320


def rank_against_rank(
    comparison: Comparison,
    method: str | None = None,
    *,
    selected: Any = None,
    palette: Palette = LIGHT,
) -> alt.LayerChart:
    """Chart each object's rank under URMC against its rank under another method.

    The ranks are not rescaled. The dashed line is where the objects would lie if the two orders
    were the same. It is the diagonal, unless one method ranks objects that the other does not.

    Parameters
    ----------
    comparison : Comparison
    method : str, optional
        A column of `comparison.ranks`. By default the chart has a menu of all methods, and a
        clicked object stays highlighted when the method changes.
    selected : label or list of labels, optional
        Objects to highlight.
    palette : Palette

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> comparison = urmc.compare(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> points = urmc.charts.rank_against_rank(comparison, "rpc").data
    >>> points.loc[points["label"] == "Italy", ["urmc", "y_rpc"]].to_numpy().tolist()
    [[5, 7]]
    """
    ranks = validate_type("comparison", comparison, Comparison, "compare(ranking)").ranks
    compared_methods = chart_data.list_compared_methods(ranks)
    selected_indices = find_name_indices(selected, ranks.index, "object")
    methods = (
        compared_methods
        if method is None
        else [validate_choice("method", method, compared_methods)]
    )
    data = chart_data.build_rank_comparison_data(
        ranks, comparison.titles, methods, selected_indices
    )
    if method is not None:
        return build_analysis_chart(data, palette, selected_indices, height=_CHART_HEIGHT)
    spec = comparison_specs.build_rank_comparison_spec(validate_palette(palette), clickable=True)
    titles = [comparison.titles[name] for name in methods]
    menu = next(param for param in spec["params"] if param.name == "method")
    menu.bind = alt.binding_select(options=methods, labels=titles, name="Against ")
    # A saved image has no menu, so the title shows the selected method.
    title = alt.Title(
        create_expr("'URMC against ' + titles[method]"), subtitle=data.subtitle, offset=10
    )
    return build_analysis_chart(
        data, palette, selected_indices, spec, height=_CHART_HEIGHT, title=title
    )
