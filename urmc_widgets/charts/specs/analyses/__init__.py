"""The analyses' chart specs. Each reads one data set, `rows`, supplied by a `ChartData`."""

from .comparison import build_rank_comparison_spec
from .explanation import build_waterfall_spec
from .stability import (
    build_column_order_spec,
    build_mean_shift_spec,
    build_rank_interval_spec,
    build_rank_spread_spec,
    build_weight_interval_spec,
)

ANALYSIS_SPECS = {
    "column_orders": build_column_order_spec,
    "mean_shifts": build_mean_shift_spec,
    "rank_against_rank": build_rank_comparison_spec,
    "rank_intervals": build_rank_interval_spec,
    "rank_spread": build_rank_spread_spec,
    "waterfall": build_waterfall_spec,
    "weight_intervals": build_weight_interval_spec,
}
