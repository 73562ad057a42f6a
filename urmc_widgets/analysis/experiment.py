"""An experiment that compares each method with the known true ranking of simulated tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import signature
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..argument_validation import reject_unknown_options, validate_integer, validate_type
from ..datasets import KINDS, simulate
from ..errors import InputError, format_option
from ..ranking.ranking import rank
from ..text.number_formatting import format_fixed
from ..text.phrase_formatting import format_list
from ..text.progress import report_progress
from .comparison.comparison import compare
from .comparison.methods.registry import MethodsArgument, resolve_methods
from .report import CellFormatter, Report, TableData

_CONFIDENCE_LEVEL, _RESAMPLE_COUNT = 0.95, 2000
# A smaller difference in Spearman's correlation is not reported, even if it is significant.
_MIN_CORRELATION_DIFFERENCE = 0.01
_SIMULATION_OPTIONS = [name for name in signature(simulate).parameters if name != "seed"]


@dataclass(frozen=True, eq=False, repr=False)
class Experiment(Report):
    """The result of `experiment`.

    Attributes
    ----------
    trials
        By kind of table and seed, one column per method: Spearman's correlation with the truth.
    summary
        By kind and method: the mean over the seeds, with the low and high ends of its 95%
        interval; the mean lead over URMC; and whether the method is "ahead", "level" or "behind".
    titles
        The display name of each method.
    """

    trials: pd.DataFrame
    summary: pd.DataFrame
    titles: Mapping[str, str]
    source: None = None

    def sentences(self) -> list[str]:
        kinds = self.summary.groupby("kind", sort=False)
        rows_ahead = {str(kind): rows[rows["standing"] == "ahead"] for kind, rows in kinds}
        rows_ahead = {
            kind: rows.droplevel("kind") for kind, rows in rows_ahead.items() if len(rows)
        }
        sentences = [
            f"Over {len(self.trials) // len(kinds):,} seeds, another method comes closer to the "
            f"truth than URMC on {len(rows_ahead)} of {len(kinds)} kinds of table."
        ]
        for kind, rows in rows_ahead.items():
            means_ahead = rows["mean"].sort_values(ascending=False).rename(self.titles)
            methods_text = format_list(
                [f"{title} ({format_fixed(r)})" for title, r in means_ahead.items()], max_items=4
            )
            urmc_mean = format_fixed(self.summary["mean"][kind, "urmc"])
            sentences.append(f"On “{kind}”, URMC ({urmc_mean}) loses to {methods_text}.")
        return sentences

    def tables(self) -> dict[str, TableData]:
        cells = pd.Series(self.summary.to_dict("records"), self.summary.index)
        kinds = cells.index.unique("kind")
        rows = cells.unstack("kind").loc[list(self.titles)].rename(self.titles)
        columns: dict[str, tuple[str, CellFormatter]] = {
            kind: (kind, _format_with_interval) for kind in kinds
        }
        notes = [
            "The mean over the seeds ± the further end of its 95% interval. "
            f"* Ahead of URMC by at least {_MIN_CORRELATION_DIFFERENCE}, with a lead whose "
            "interval excludes 0."
        ]
        caption = "Spearman's correlation with the truth"
        return {"truth": TableData(caption, "method", rows, columns, notes)}


def experiment(
    methods: MethodsArgument = "all",
    *,
    kinds: Mapping[str, Mapping[str, Any]] = KINDS,
    seeds: int = 30,
    progress: bool | Callable[[float], object] = True,
    **options: Any,
) -> Experiment:
    """Compare URMC and other methods with the true ranking of simulated tables.

    Every method is given "higher is better" for each column, so none inherits URMC's signs.

    Parameters
    ----------
    methods
        As for `compare`.
    kinds
        For each kind of table, its name and the keywords of `datasets.simulate`.
    seeds
        The number of tables of each kind to simulate.
    progress
        As for `stability`.
    **options
        Options of `rank`. Preprocessing options apply to the other methods too.

    Returns
    -------
    Experiment

    Examples
    --------
    >>> result = experiment("equal", kinds={"useless columns": {"useless": 12}}, seeds=5)
    >>> result.summary["standing"].tolist()
    ['level', 'behind']
    """
    seeds = validate_integer("seeds", seeds, 2, 10_000)
    if not validate_type("kinds", kinds, Mapping, "datasets.KINDS"):  # type: ignore[type-abstract]
        raise InputError(f"{format_option('kinds')} must name at least one kind of table.")
    for keywords in kinds.values():
        reject_unknown_options(
            validate_type("kinds", keywords, dict, "datasets.KINDS"), _SIMULATION_OPTIONS
        )
    if pd.api.types.is_iterator(methods):
        methods = list(methods)  # type: ignore[arg-type]
    titles = {
        "urmc": "URMC",
        **{name: method.title for name, method in resolve_methods(methods).items()},
    }
    if len(titles) < 2:
        raise InputError(f"{format_option('methods')} must name at least one method besides URMC.")
    trial_keys, rows = list(product(kinds, range(seeds))), []
    with report_progress(progress, "Running the experiment") as on_progress:
        for kind, seed in trial_keys:
            simulation = simulate(**kinds[kind], seed=seed)
            rank_options = {"others": "higher", "outliers": "keep", **options}
            comparison = compare(
                rank(simulation.data, **rank_options),
                simulation.truth,
                reference_is="scores",
                methods=methods,
                progress=False,
            )
            rows.append(comparison.agreement_with("reference")["orders"])
            on_progress(len(rows) / len(trial_keys))
    trials = pd.DataFrame(rows, pd.MultiIndex.from_tuples(trial_keys, names=["kind", "seed"]))
    summary = {kind: _summarize_trials(trials.loc[[kind]]) for kind in kinds}
    return Experiment(trials, pd.concat(summary, names=["kind"]), titles)


def _summarize_trials(trials: pd.DataFrame) -> pd.DataFrame:
    """Return each method's mean and its lead over URMC, with bootstrap intervals over the seeds."""
    seed_count, quantiles = len(trials), [(1 - _CONFIDENCE_LEVEL) / 2, (1 + _CONFIDENCE_LEVEL) / 2]
    counts = np.random.default_rng(0).multinomial(
        seed_count, np.full(seed_count, 1 / seed_count), _RESAMPLE_COUNT
    )
    means = counts @ trials.to_numpy() / seed_count
    low, high = np.quantile(means, quantiles, axis=0)
    lead_low, lead_high = np.quantile(means - means[:, :1], quantiles, axis=0)
    lead = trials.mean() - trials["urmc"].mean()
    conditions = [
        (lead_low > 0) & (lead >= _MIN_CORRELATION_DIFFERENCE),
        (lead_high < 0) & (lead <= -_MIN_CORRELATION_DIFFERENCE),
    ]
    standing = np.select(conditions, ["ahead", "behind"], "level")
    return pd.DataFrame(
        {"mean": trials.mean(), "low": low, "high": high, "lead": lead, "standing": standing}
    )


def _format_with_interval(cell: Mapping[str, Any], digits: int) -> str:
    half_width = max(cell["mean"] - cell["low"], cell["high"] - cell["mean"])
    mark = "*" * (cell["standing"] == "ahead")
    return f"{mark}{format_fixed(cell['mean'], digits)} ± {format_fixed(half_width, digits)}"
