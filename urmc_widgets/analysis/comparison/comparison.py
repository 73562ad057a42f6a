"""Comparison of URMC with other ranking methods on the same table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...argument_validation import validate_choice
from ...engine.array_types import FloatArray
from ...engine.correlation import compute_pearson
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.moments import compute_moments
from ...engine.scoring import RELATIVE_TIE_TOLERANCE, rank_scores
from ...errors import InputError, format_option
from ...ranking.ranking import Ranking
from ...text.number_formatting import format_fixed
from ...text.progress import report_progress
from ..agreement import (
    compute_kendall_tau,
    compute_top_overlap,
    correlate_ranks,
    rerank_shared_objects,
)
from ..arguments import (
    ProgressCallback,
    call_chart_function,
    get_rank_array,
    get_source_path,
    resolve_top_count,
    scale_progress,
    to_float_array,
)
from ..report import (
    CellFormatter,
    Report,
    TableData,
    format_percent_cell,
    format_value_cell,
    sort_rows,
)
from . import summary
from .methods.registry import MethodsArgument, resolve_methods
from .reference import ReferenceKind, read_reference
from .runner import run_methods
lazy from ...charts.comparison import rank_against_rank

_AGREEMENT_COLUMNS = ["objects", "scores", "orders", "kendall", "top_overlap"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Report):
    """The result of `compare`.

    Attributes
    ----------
    scores, ranks
        By label, in the input's order, with a column for each method and for any reference.
        A higher score is better, so a reference of ranks has no scores.
    agreement
        Each method's agreement with URMC: see `agreement_with`.
    left_out
        The labels of the objects that URMC ranked but RPC could not, because they have missing
        values.
    inherited
        The attributes with no stated direction, for which the other methods took URMC's sign.
    titles
        The display name of each column of `ranks`.
    top
        The number of best-ranked objects that `top_overlap` compares.
    findings
        The findings as sentences, the main one first. `sentence` joins them.
    on_signs
        The finding that states which signs the other methods were given.
    rewards
        A description of what the ranking rewards.
    notes
        What was excluded or imputed, and how the reference was interpreted.
    """

    scores: pd.DataFrame
    ranks: pd.DataFrame
    agreement: pd.DataFrame
    left_out: "pd.Index[Any]"
    inherited: "pd.Index[Any]"
    titles: Mapping[str, str]
    top: int
    findings: tuple[str, ...]
    on_signs: str
    rewards: str
    notes: tuple[str, ...]
    source: Path | None

    @property
    def sentence(self) -> str:
        """The findings as one string."""
        return " ".join(self.findings)

    def agreement_with(self, method: str) -> pd.DataFrame:
        """Return the agreement of every other method with `method`, which may be "reference".

        The columns are the number of objects that both rank; Pearson's r between their scores and
        between their ranks; Kendall's tau-b; and the fraction of the top objects that they have in
        common.
        """
        base_method = validate_choice("method", method, self.ranks.columns.tolist())
        return _compute_agreement(self.scores, self.ranks, base_method, self.top, lambda _: None)

    def chart(self, method: str | None = None, **options: Any) -> alt.LayerChart:
        """Return URMC's ranks against a method's, as `charts.rank_against_rank` does."""

        return call_chart_function(rank_against_rank, self, method, **options)

    def sentences(self) -> list[str]:
        return [self.findings[0], " ".join(self.findings[1:]), self.rewards, *self.notes]

    def tables(self) -> dict[str, TableData]:
        tables = {"agreement": self._build_agreement_table("urmc", self.agreement)}
        if "reference" in self.ranks:
            tables["reference"] = self._build_agreement_table(
                "reference", self.agreement_with("reference")
            )
        columns = {name: (self.titles[name], format_value_cell) for name in self.ranks.columns}
        rows = sort_rows(self.ranks, self.ranks["urmc"])
        return {**tables, "ranks": TableData("Ranks", "object", rows, columns)}

    def _build_agreement_table(self, base_method: str, rows: pd.DataFrame) -> TableData:
        columns: dict[str, tuple[str, CellFormatter]] = {
            "objects": ("objects", format_value_cell),
            "orders": ("orders", format_fixed),
            "scores": ("scores", format_fixed),
            "kendall": ("Kendall", format_fixed),
            "top_overlap": (f"top {self.top}", format_percent_cell),
        }
        caption, notes = (
            f"Agreement with {self.titles[base_method]}",
            list(filter(None, [self.on_signs])),
        )
        return TableData(caption, "method", rows.rename(self.titles), columns, notes)


def compare(
    ranking: Ranking,
    reference: Any = None,
    *,
    reference_is: ReferenceKind | None = None,
    methods: MethodsArgument = None,
    top: int | None = None,
    progress: bool | Callable[[float], object] = True,
) -> Comparison:
    """Rank the same objects by other methods, and measure their agreement with URMC.

    Every method is given each attribute's direction: the stated one, or else the sign of its URMC
    weight. The comparison therefore tests URMC's weighting, but not its directions.

    Parameters
    ----------
    ranking
    reference
        An official ranking: a column's name, a Series or a dict by label, a number for each row,
        a list of labels with the best first, or another Ranking.
    reference_is
        "ranks" (lowest is best) or "scores" (highest is), for numbers that could be either.
    methods
        By default "rpc", "pca", "entropy", "critic", "topsis" and "equal". There are also "ulara",
        "pagerank", "spec", "mcfs" and "two_phase", and "all" is all eleven. A custom function
        receives a DataFrame in which each attribute is scaled from 0 (worst) to 1 (best), and
        returns a score for each row, highest best. A dict maps names to methods.
    top
        The number of best-ranked objects that count as the top. By default 10, or a third of the
        objects if that is fewer.
    progress
        As for `stability`.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> comparison = compare(urmc.rank(urmc.datasets.load("countries")))
    >>> comparison.ranks.columns.tolist()
    ['urmc', 'rpc', 'pca', 'entropy', 'critic', 'topsis', 'equal']
    >>> comparison.left_out.tolist()
    ['Andorra', 'Dominica', 'Marshall Islands']
    """
    urmc_ranks = get_rank_array(ranking)
    top = resolve_top_count(top, int(ranking.scores.count()))
    resolved_methods = resolve_methods(methods)
    if not resolved_methods and reference is None:
        raise InputError(
            "There is nothing to compare with: name a method, or give a "
            f"{format_option('reference')}."
        )
    parsed_reference = (
        None if reference is None else read_reference(ranking, reference, reference_is)
    )
    titles = {"urmc": "URMC", **{name: method.title for name, method in resolved_methods.items()}}
    with report_progress(progress, "Comparing") as on_progress:
        on_progress(0.0)
        method_scores = run_methods(ranking, resolved_methods, scale_progress(on_progress, 0, 0.5))
        score_arrays, notes = (
            {"urmc": to_float_array(ranking.scores), **method_scores.scores},
            method_scores.notes,
        )
        rank_arrays = {
            "urmc": urmc_ranks,
            **{name: _rank_method_scores(score_arrays[name]) for name in resolved_methods},
        }
        if parsed_reference:
            values, kind, reference_notes = parsed_reference
            score_arrays["reference"] = (
                values if kind == "scores" else np.full(len(urmc_ranks), np.nan)
            )
            rank_arrays["reference"] = rank_scores(values if kind == "scores" else -values, 0)
            titles["reference"], notes = "the reference", notes + reference_notes
        scores = pd.DataFrame(score_arrays, ranking.labels)
        ranks = pd.DataFrame(rank_arrays, ranking.labels).astype("Int64")
        agreement = _compute_agreement(
            scores, ranks, "urmc", top, scale_progress(on_progress, 0.5, 1)
        )
    fitted = ranking.fitted
    inherited = ranking.weights.index[~fitted.is_confirmed & (fitted.weights != 0)]
    signs_message = (
        summary.describe_inherited_signs(inherited.tolist(), len(fitted.names))
        if resolved_methods
        else ""
    )
    return Comparison(
        scores=scores,
        ranks=ranks,
        agreement=agreement,
        left_out=method_scores.excluded_labels,
        inherited=inherited,
        titles=titles,
        top=top,
        findings=tuple(summary.describe_findings(agreement, ranks, titles, top, signs_message)),
        on_signs=signs_message,
        rewards=ranking.rewards,
        notes=tuple(notes),
        source=get_source_path(ranking),
    )


def _rank_method_scores(scores: FloatArray) -> FloatArray:
    return rank_scores(scores, RELATIVE_TIE_TOLERANCE * np.nanmax(np.abs(scores), initial=0))


def _compute_agreement(
    scores: pd.DataFrame,
    ranks: pd.DataFrame,
    base_method: str,
    top: int,
    on_progress: ProgressCallback,
) -> pd.DataFrame:
    rank_arrays = {name: to_float_array(ranks[name]) for name in ranks.columns}
    rows = {}
    for name in ranks.columns.drop(base_method):
        first, second = rerank_shared_objects(rank_arrays[base_method], rank_arrays[name])
        is_shared = ~np.isnan(first)
        first, second = first[is_shared], second[is_shared]
        rows[name] = [len(first), np.nan, np.nan, np.nan, np.nan]
        if len(first) and first.max() > 1 and second.max() > 1:
            score_pair = np.array(
                [scores[base_method].to_numpy()[is_shared], scores[name].to_numpy()[is_shared]]
            )
            rows[name][1:] = [
                np.nan
                if np.isnan(score_pair).any()
                else compute_pearson(compute_moments(Matrix(score_pair)))[0, 1],
                correlate_ranks(first, second[None])[0],
                compute_kendall_tau(first, second),
                compute_top_overlap(first, second[None], top)[0],
            ]
        on_progress(len(rows) / (len(rank_arrays) - 1))
    return pd.DataFrame.from_dict(rows, "index", columns=_AGREEMENT_COLUMNS).rename_axis("method")
