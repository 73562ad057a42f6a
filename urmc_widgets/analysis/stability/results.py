"""The numeric results of the stability trials, from which the verdict is derived."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

ChartKind = Literal["ranks", "spread", "weights", "variants", "orders", "leave_outs"]
# The display name of each kind of trial, keyed by its row label in `summary`.
TRIAL_LABELS = {
    "resamples": "resamples",
    "variants": "method variants",
    "orders": "column orders",
    "leave_outs": "leave-outs",
}
OUTCOME_LABELS = {
    "same": "the same ranking",
    "similar": "much the same",
    "reversed": "a mere reversal",
    "different": "a different ranking",
}


@dataclass(frozen=True, eq=False, repr=False)
class StabilityResults:
    """The fields of `Stability`, where they are documented."""

    summary: pd.DataFrame
    ranks: pd.DataFrame
    weights: pd.DataFrame
    resamples: pd.DataFrame
    agreement: "pd.Series[float]"
    reversals: int
    variants: pd.DataFrame
    orders: pd.DataFrame
    leave_outs: pd.DataFrame
    level: float
    top: int
    rewards: str
