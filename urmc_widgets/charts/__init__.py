"""The toolkit's charts, as Altair charts.

The imports are lazy, so the build can import `specs` with only Altair installed.
"""

lazy from . import theme
lazy from .comparison import rank_against_rank
lazy from .explanation import waterfall
lazy from .field_chart.chart import field
lazy from .line_charts import ranks, weights
lazy from .movement import slopes
lazy from .offline_renderer import offline
lazy from .scoring import distribution, scores
lazy from .stability import (
    column_orders,
    leave_outs,
    method_variants,
    rank_intervals,
    rank_spread,
    weight_intervals,
)

__all__ = [
    "column_orders",
    "distribution",
    "field",
    "leave_outs",
    "method_variants",
    "offline",
    "rank_against_rank",
    "rank_intervals",
    "rank_spread",
    "ranks",
    "scores",
    "slopes",
    "theme",
    "waterfall",
    "weight_intervals",
    "weights",
]
