"""Sensitivity of a ranking to resampled objects, method variants and changed columns."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...argument_validation import validate_choice, validate_integer
from ...engine.array_types import BoolArray, FloatArray
from ...engine.magnetism import is_negative
from ...errors import InputError, format_option
from ...ranking.ranking import Ranking
from ...text.progress import report_progress
from ..arguments import (
    call_chart_function,
    get_rank_array,
    get_source_path,
    resolve_top_count,
    scale_progress,
    to_float_array,
)
from ..report import Report, TableData
from .batch_weights import is_reversed
from .bootstrap import BootstrapResult, compute_resampled_weights, summarize_resampled_ranks
from .column_permutations import generate_column_orders, run_column_orders
from .cost_estimate import check_size, compute_progress_boundaries
from .leave_one_out import run_leave_one_out
from .metrics import extract_trial_metrics, summarize_trials
from .results import ChartKind, StabilityResults
from .summary import describe_findings, describe_verdict
from .tables import build_stability_tables
from .variants import VariantResult, run_variants
lazy from ...charts.stability import CHART_FUNCTIONS

DEFAULT_RESAMPLE_COUNT, DEFAULT_ORDER_COUNT, DEFAULT_CONFIDENCE_LEVEL = 1000, 500, 0.95


@dataclass(frozen=True, eq=False, repr=False)
class Stability(StabilityResults, Report):
    """The result of `stability`.

    Attributes
    ----------
    summary
        By kind of trial: the number of `trials`; the fraction in which the `leader` stays first;
        the mean fraction of the top that is retained; the fraction whose order is `alike`; and how
        many were `turned_back` (flipped) first, because no direction is stated and they were
        reversed.
    ranks
        By label, in the input's order: its rank; the low (best) and high (worst) bounds of an
        interval that covers the resamples and every variant; the bounds for the resamples alone;
        and the fractions of resamples in which it is first and in the top.
    weights
        By attribute: its weight, the low and high bounds of its interval, and the fraction of
        resamples in which it changes cluster.
    resamples
        Each resample's weights.
    agreement
        For each resample, the correlation of its order with the ranking's.
    reversals
        The number of resamples whose ranking was reversed. They are counted without flipping.
    variants
        By variant of the method: the agreement, whether the leader stays first, the fraction of the
        top that is retained, the mean and maximum rank shifts, the first object, the number of
        objects compared, and the option `changes` that reproduce it with `rerank`.
    orders
        For each order of the columns: the correlation of its ranking with this one, the outcome
        ("same", "similar", "reversed" or "different"), and the object that comes first.
    leave_outs
        By excluded attribute: the same metrics as for a variant, and whether it was reversed.
    level, top
        The fraction of resamples that an interval covers, and the number of objects in the top.
    rewards
        A description of what the ranking rewards.
    """

    source: Path | None

    @property
    def verdict(self) -> str:
        """A summary of the trials and of the stability of the leader, the top and the order."""
        return " ".join(describe_verdict(self))

    @property
    def findings(self) -> dict[ChartKind, str]:
        """The findings as text, keyed by the kind of chart that shows each."""
        return describe_findings(self)

    def chart(self, kind: ChartKind = "ranks", **options: Any) -> alt.LayerChart:
        """Return a chart of "ranks", "spread", "weights", "variants", "orders" or "leave_outs".

        The options are those of the function in `charts` that draws it.
        """
        chart_function = CHART_FUNCTIONS[validate_choice("kind", kind, CHART_FUNCTIONS)]
        return call_chart_function(chart_function, self, **options)

    def sentences(self) -> list[str]:
        headline, *details = describe_verdict(self)
        return [headline, " ".join(details), self.rewards, *self.findings.values()]

    def tables(self) -> dict[str, TableData]:
        return build_stability_tables(self)


def stability(
    ranking: Ranking,
    *,
    resamples: int = DEFAULT_RESAMPLE_COUNT,
    orders: int = DEFAULT_ORDER_COUNT,
    level: float = DEFAULT_CONFIDENCE_LEVEL,
    top: int | None = None,
    seed: int = 0,
    progress: bool | Callable[[float], object] = True,
) -> Stability:
    """Test a ranking: resample its objects, vary its method, reorder its columns and drop each.

    Parameters
    ----------
    ranking
    resamples
        How many bootstrap resamples to draw. Each gives weights, as `rank` would, which then
        rescore all the original objects.
    orders
        How many orders of the columns to sample. With up to 7 attributes, all are tried.
    level
        The fraction of the resamples that an interval covers.
    top
        The number of best-ranked objects that count as the top. By default 10, or a third of the
        objects if that is fewer.
    seed
        The same seed gives the same result.
    progress
        Whether to display progress if the analysis takes more than a second; or a function to call
        with the completed fraction, from 0 to 1. An exception from it stops the analysis.

    Returns
    -------
    Stability

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> result = stability(urmc.rank(urmc.datasets.load("eight_countries")))
    >>> result.orders["first"].eq("USA").sum().item(), len(result.orders)
    (12, 24)
    """
    baseline_ranks = get_rank_array(ranking)
    baseline_weights, is_ranked = ranking.weights, ~np.isnan(baseline_ranks)
    resamples = validate_integer("resamples", resamples, 2)
    orders = validate_integer("orders", orders, 1)
    top = resolve_top_count(top, int(is_ranked.sum()))
    if not isinstance(level, Real) or not 0.5 <= float(level) < 1:
        raise InputError(
            f"{format_option('level')} must be at least 0.5 and less than 1, such as 0.95, "
            f"not {level!r:.60}."
        )
    check_size(ranking, resamples, orders, level)
    row_rng, column_rng = np.random.default_rng(validate_integer("seed", seed, 0)).spawn(2)
    column_orders = generate_column_orders(len(baseline_weights), orders, column_rng)

    with report_progress(progress, "Checking the ranking") as on_progress:
        on_progress(0.0)
        callbacks = [
            scale_progress(on_progress, *bounds)
            for bounds in pairwise(
                compute_progress_boundaries(ranking, resamples, len(column_orders))
            )
        ]
        weights = compute_resampled_weights(ranking, resamples, row_rng, callbacks[0])
        bootstrap = summarize_resampled_ranks(ranking, weights, level, top, callbacks[1])
        variants = run_variants(ranking, top, callbacks[2])
        order_table, order_metrics, flipped_count = run_column_orders(
            ranking, column_orders, top, callbacks[3]
        )
        leave_outs = run_leave_one_out(ranking, top, callbacks[4])
        on_progress(1.0)

    metrics = {
        "resamples": bootstrap.metrics,
        "variants": extract_trial_metrics(variants.table),
        "orders": order_metrics,
        "leave_outs": extract_trial_metrics(leave_outs),
    }
    return Stability(
        summary=summarize_trials(
            metrics, orders=flipped_count, leave_outs=int(leave_outs["reversed"].sum())
        ),
        ranks=_build_rank_intervals(ranking, is_ranked, bootstrap, variants),
        weights=_build_weight_intervals(baseline_weights, weights, level),
        resamples=pd.DataFrame(weights, columns=baseline_weights.index),
        agreement=pd.Series(bootstrap.metrics[0], name="agreement"),
        reversals=int(is_reversed(ranking, weights).sum()),
        variants=variants.table,
        orders=order_table,
        leave_outs=leave_outs,
        level=float(level),
        top=top,
        rewards=ranking.rewards,
        source=get_source_path(ranking),
    )


def _build_rank_intervals(
    ranking: Ranking, is_ranked: BoolArray, bootstrap: BootstrapResult, variants: VariantResult
) -> pd.DataFrame:
    bounds = {
        "low": np.minimum(bootstrap.low, variants.low),
        "high": np.maximum(bootstrap.high, variants.high),
        "resampled_low": bootstrap.low,
        "resampled_high": bootstrap.high,
    }
    columns = {**bounds, "first": bootstrap.first_fraction, "in_top": bootstrap.top_fraction}
    table = pd.DataFrame(columns, np.flatnonzero(is_ranked)).reindex(range(len(is_ranked)))
    table.insert(0, "rank", ranking.ranks.reset_index(drop=True))
    return table.astype(dict.fromkeys(bounds, "Int64")).set_axis(ranking.labels)


def _build_weight_intervals(
    baseline_weights: "pd.Series[float]", resampled_weights: FloatArray, level: float
) -> pd.DataFrame:
    low, high = np.quantile(resampled_weights, [(1 - level) / 2, (1 + level) / 2], axis=0)
    change_fractions = (
        is_negative(resampled_weights) != is_negative(to_float_array(baseline_weights))
    ).mean(axis=0)
    return pd.DataFrame(
        {"weight": baseline_weights, "low": low, "high": high, "changes_cluster": change_fractions}
    )
