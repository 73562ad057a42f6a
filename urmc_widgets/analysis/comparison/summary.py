"""The sentences that summarise a comparison."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from ...text.number_formatting import format_fixed, format_ordinal, format_percent
from ...text.phrase_formatting import format_count, format_label
from ..agreement import MIN_SIMILAR_CORRELATION
from ..arguments import to_float_array
from ..report import format_names


def describe_findings(
    agreement: pd.DataFrame,
    ranks: pd.DataFrame,
    titles: Mapping[str, str],
    top: int,
    signs_message: str,
) -> list[str]:
    """Return the findings, the main one first. `signs_message` follows the methods' agreement."""
    correlations = agreement["orders"].dropna()
    method_correlations = correlations.drop("reference", errors="ignore")
    sentences = []
    if "reference" in correlations:
        sentences.append(
            f"URMC's order correlates {format_fixed(correlations['reference'], 3)} with the "
            f"reference's, and {format_percent(agreement['top_overlap']['reference'])} of the top "
            f"{top} is shared."
        )
    if len(method_correlations):
        headline, *details = _describe_similarity(method_correlations.rename(titles))
        sentences += [
            headline,
            signs_message,
            *details,
            *_describe_leader(ranks[["urmc", *method_correlations.index]]),
        ]
    return sentences or ["No other order could be set against URMC's."]


def describe_inherited_signs(inherited: Sequence[Hashable], attribute_count: int) -> str:
    """Describe which signs the methods inherited from URMC, and so what agreement does not show."""
    if not inherited:
        return "Every method was given the stated directions, so this tests only the weighting."
    attributes_text = (
        format_count(len(inherited), "attribute") if len(inherited) > 3 else format_names(inherited)
    )
    signs_text = "URMC's signs" + (
        f" for {attributes_text}" if len(inherited) < attribute_count else ""
    )
    return (
        f"The other methods inherit {signs_text}, so agreement is no evidence that it rewards the "
        "right things."
    )


def _describe_similarity(correlations: "pd.Series[float]") -> list[str]:
    if len(correlations) == 1:
        r = format_fixed(correlations.iloc[0], 3)
        return [f"The correlation of URMC's order with that of {correlations.index[0]} is {r}."]
    similar_count = int((correlations >= MIN_SIMILAR_CORRELATION).sum())
    count_text = {0: "None", len(correlations): "All"}.get(similar_count, str(similar_count))
    sentences = [
        f"{count_text} of the {len(correlations)} other methods "
        f"{'gives' if similar_count < 2 else 'give'} much the same order as URMC (a correlation of "
        f"{MIN_SIMILAR_CORRELATION} or more)."
    ]
    if correlations.min() < correlations.max():
        descriptions = [
            f"{title} ({format_fixed(r, 3)})" for title, r in correlations.sort_values().items()
        ]
        sentences.append(
            f"URMC is closest to {descriptions[-1]} and furthest from {descriptions[0]}."
        )
    return sentences


def _describe_leader(ranks: pd.DataFrame) -> list[str]:
    """Describe the other methods' ranks for the object that URMC ranks first."""
    leader_index = int(np.nanargmin(to_float_array(ranks["urmc"])))
    name, leader_ranks = (
        format_label(ranks.index[leader_index]),
        ranks.iloc[leader_index, 1:].dropna(),
    )
    if leader_ranks.empty:
        return []
    if leader_ranks.max() == 1:
        qualifier = " that ranks it" * (len(leader_ranks) < len(ranks.columns) - 1)
        return [f"Every method{qualifier} puts {name} first."]
    rank_range = " to ".join(
        dict.fromkeys([format_ordinal(leader_ranks.min()), format_ordinal(leader_ranks.max())])
    )
    return [f"{name}, first under URMC, is {rank_range} under the rest."]
