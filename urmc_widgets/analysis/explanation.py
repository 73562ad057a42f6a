"""The explanation of an object's rank, and the changes in its values that would alter it."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ..engine.array_types import FloatArray
from ..engine.magnetism import WEIGHT_TOLERANCE
from ..engine.scoring import compute_tie_tolerance
from ..errors import InputError, format_option
from ..ranking.ranking import Ranking
from ..text.number_formatting import format_fixed, format_signed
from . import explanation_messages as messages
from .arguments import call_chart_function, find_object_index, get_rank_array, get_source_path
from .explanation_messages import RankedObject
from .report import CellFormatter, Report, TableData, format_boolean_cell, format_value_cell
lazy from ..charts.explanation import waterfall


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Report):
    """The result of `explain`.

    Attributes
    ----------
    subject
        The object explained.
    versus
        The object that it is compared with, if any.
    rival
        The object that `gap` and `changes` refer to: `versus`, or else the next better object, or
        the runner-up if the subject is first.
    gap
        The rival's score minus the subject's.
    table
        By attribute: value, estimated, weight and contribution; the same for `versus`; and the
        difference in contribution from `versus`, or else from the average ranked object.
    changes
        By attribute: the change in that value alone that would tie with the rival, the resulting
        value, and whether that is within the attribute's range in the table. They are missing where
        no value gives a tie.
    sentence
        The explanation as text.
    rewards
        A description of what the ranking rewards.
    source
        The file that was ranked, if any.
    """

    subject: RankedObject
    versus: RankedObject | None
    rival: RankedObject
    gap: float
    table: pd.DataFrame
    changes: pd.DataFrame
    sentence: str
    rewards: str
    source: Path | None

    def chart(self, **options: Any) -> alt.LayerChart:
        """Return the waterfall. The options are those of `charts.waterfall`."""

        return call_chart_function(waterfall, self, **options)

    def sentences(self) -> list[str]:
        return [self.sentence, self.rewards]

    def tables(self) -> dict[str, TableData]:
        order = np.argsort(-self.table["difference"].abs().to_numpy(), kind="stable")
        rows = self.table.join(self.changes).iloc[order]
        baseline_name = self.versus.name if self.versus else "the average object"
        contribution_columns: dict[str, tuple[str, CellFormatter]] = {
            "value": (self.subject.name, format_value_cell)
        }
        if self.versus:
            contribution_columns["versus_value"] = (baseline_name, format_value_cell)
        contribution_columns |= {
            "weight": ("weight", format_signed),
            "contribution": ("contribution", format_fixed),
            "difference": ("difference", format_signed),
        }
        change_columns: dict[str, tuple[str, CellFormatter]] = {
            "change": ("change", format_value_cell),
            "needed": ("needed", format_value_cell),
            "within_range": ("within range", format_boolean_cell),
        }
        changes_caption = (
            f"The change in one attribute that would close the gap to {self.rival.name}"
        )
        return {
            "contributions": TableData(
                f"Contributions, and their difference from {baseline_name}",
                "attribute",
                rows,
                contribution_columns,
            ),
            "changes": TableData(changes_caption, "attribute", rows, change_columns),
        }


def explain(ranking: Ranking, a: Hashable, versus: Hashable | None = None) -> Explanation:
    """Explain an object's rank, or why it ranks above or below another object.

    Parameters
    ----------
    ranking
    a
        The object's label.
    versus
        The label of an object to compare it with.

    Returns
    -------
    Explanation

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    >>> explanation = explain(ranking, "Finland", versus="Italy")
    >>> round(explanation.gap, 2), round(float(explanation.changes.loc["GDP", "change"]))
    (4.97, 1091)
    """
    labels = ranking.labels
    versus_index = None if versus is None else find_object_index("versus", versus, labels)
    return explain_by_index(ranking, find_object_index("a", a, labels), versus_index)


def explain_by_index(
    ranking: Ranking, subject_index: int, versus_index: int | None = None
) -> Explanation:
    """Like `explain`, but with the objects identified by row index."""
    ranks = get_rank_array(ranking)
    subject = _get_ranked_object(ranking, ranks, subject_index)
    rival = _get_ranked_object(
        ranking,
        ranks,
        find_adjacent_object(ranks, subject_index) if versus_index is None else versus_index,
    )
    if rival.position == subject.position:
        raise InputError(
            f"{format_option('versus')} names {subject.name} itself. Name another object."
        )
    weights = ranking.weights
    table = _build_contribution_table(ranking, subject)
    table.insert(2, "weight", weights)
    if versus_index is None:
        baseline = compute_normalized_means(ranking) * weights.to_numpy()
    else:
        table = table.join(_build_contribution_table(ranking, rival).add_prefix("versus_"))
        baseline = table["versus_contribution"].to_numpy()
    difference, tolerance = table["contribution"] - baseline, compute_tie_tolerance(weights)
    table["difference"] = difference.mask(difference.abs() <= tolerance, 0.0)
    gap = 0.0 if rival.rank == subject.rank else rival.score - subject.score
    changes, relative_changes = _compute_required_changes(ranking, subject, table["value"], gap)
    if versus_index is None:
        lead = table["difference"].sum()
        rank_sentence = messages.describe_rank(
            subject, lead * (abs(lead) > tolerance), int(ranking.scores.count())
        )
    else:
        rank_sentence = messages.describe_score_difference(subject, rival, gap)
    sentences = [
        rank_sentence,
        messages.describe_gain_and_loss(table["difference"]),
        messages.describe_required_change(
            subject, rival, gap, changes.take(np.argsort(relative_changes, kind="stable"))
        ),
        messages.describe_missing_values("estimate", subject.label, table["estimated"]),
        ""
        if versus_index is None
        else messages.describe_missing_values("estimate", rival.label, table["versus_estimated"]),
    ]
    return Explanation(
        subject=subject,
        versus=None if versus_index is None else rival,
        rival=rival,
        gap=gap,
        table=table,
        changes=changes,
        sentence=" ".join(filter(None, sentences)),
        rewards=ranking.rewards,
        source=get_source_path(ranking),
    )


def find_adjacent_object(ranks: FloatArray, row_index: int) -> int:
    """Return the index of the next better object, or of the runner-up if `row_index` is first."""
    if ranks[row_index] > 1:
        return int(np.where(ranks < ranks[row_index], ranks, 0).argmax())
    other_ranks = np.nan_to_num(ranks, nan=np.inf)
    other_ranks[row_index] = np.inf
    return int(other_ranks.argmin())


def compute_normalized_means(ranking: Ranking) -> FloatArray:
    """Return the normalised values of the average ranked object."""
    fitted, matrix = ranking.fitted, ranking.treated
    if fitted.moments.present_counts.min() == fitted.moments.object_count:
        return fitted.scale.normalize(fitted.moments.means[:, None])[:, 0]
    total, ranked_count = np.zeros(len(fitted.names)), 0
    for _, block, scratch in matrix.iter_blocks():
        normalized = fitted.scale.normalize(fitted.impute_block(block, scratch))
        is_ranked = ~np.isnan(normalized.sum(axis=0))
        total, ranked_count = (
            total + normalized.sum(axis=1, where=is_ranked),
            ranked_count + is_ranked.sum(),
        )
    return total / max(1, ranked_count)


def compute_normalized_range(ranking: Ranking) -> FloatArray:
    """Return each attribute's lowest normalised value, and in a second row its highest."""
    fitted = ranking.fitted
    return fitted.scale.normalize(np.column_stack([fitted.moments.low, fitted.moments.high])).T


def _get_ranked_object(ranking: Ranking, ranks: FloatArray, row_index: int) -> RankedObject:
    scores = ranking.scores.iloc[[row_index]]
    label = scores.index.tolist()[0]
    if np.isnan(ranks[row_index]):
        is_missing = pd.Series(np.isnan(ranking.rows([row_index])[0][0]), ranking.weights.index)
        advice = f"lower {format_option('min_coverage')}"
        if ranking.options.missing == "drop":
            advice = f"use {format_option('missing', 'estimate')}"
        raise InputError(
            f"{messages.describe_missing_values('unranked', label, is_missing)} To rank it anyway, "
            f"{advice}."
        )
    return RankedObject(
        int(row_index) % len(ranks), label, int(ranks[row_index]), float(scores.iloc[0])
    )


def _build_contribution_table(ranking: Ranking, ranked_object: RankedObject) -> pd.DataFrame:
    (values,), (normalized,) = ranking.rows([ranked_object.position])
    is_missing = np.isnan(values)
    return pd.DataFrame(
        {
            "value": np.where(
                is_missing, ranking.fitted.to_input_values(normalized[:, None])[:, 0], values
            ),
            "estimated": is_missing,
            "contribution": normalized * ranking.weights,
        }
    )


def _compute_required_changes(
    ranking: Ranking, subject: RankedObject, values: "pd.Series[float]", gap: float
) -> tuple[pd.DataFrame, FloatArray]:
    """Return the changes that offset the score `gap`, and each as a fraction of its range."""
    fitted, (normalized,) = ranking.fitted, ranking.rows([subject.position])[1]
    low, high = compute_normalized_range(ranking)
    normalized_change = gap / np.where(fitted.weights == 0, np.nan, fitted.weights)
    # Rounding error must not move a value at the boundary of the range outside it.
    tolerance = WEIGHT_TOLERANCE * (high - low)
    is_within_range = (normalized + normalized_change >= low - tolerance) & (
        normalized + normalized_change <= high + tolerance
    )
    change = normalized_change / 100 * fitted.scale.span + 0.0
    if gap and any(fitted.preprocessing):
        input_change = (
            fitted.to_input_values((normalized + normalized_change)[:, None])[:, 0] - values
        )
        change = np.where(
            [bool(preprocessing) for preprocessing in fitted.preprocessing], input_change, change
        )
        # Beyond a cap or the highest percentile, a further change does not affect the score.
        is_bounded = [
            bool(preprocessing.caps) or preprocessing.distinct_values is not None
            for preprocessing in fitted.preprocessing
        ]
        change[(is_bounded & ~is_within_range) | np.isinf(change)] = np.nan
    changes = pd.DataFrame(
        {"change": change, "needed": values + change, "within_range": is_within_range}
    )
    return changes, (np.abs(normalized_change) / (high - low)).round(9)
