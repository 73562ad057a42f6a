"""Render the body of the worksheet and of the worked solution."""

import pandas as pd

from ..ranking.ranking import Ranking
from ..steps.descriptions import describe_steps
from ..text.table_builder import ValueColumn, build_table, create_text_column
from ..text.table_model import TextTable
from ..text.templating import render_template
from . import worked_steps
from .worked_steps import format_number


def render_worksheet(ranking: Ranking, *, with_correlations: bool) -> str:
    """Return the questions as HTML, with empty cells for the answers."""
    return render_template(
        "exercises/templates/worksheet.html",
        data=build_values_table(ranking.values),
        robots=list(ranking.labels),
        attributes=list(ranking.weights.index),
        steps=[
            {"pair": step.pair, "r": format_number(step.r, sign=True)} for step in ranking.trace
        ],
        with_correlations=with_correlations,
    )


def render_solution(ranking: Ranking) -> str:
    """Return the answers and their arithmetic as HTML."""
    values, order = ranking.values, ranking.best_first
    means = values.mean()
    deviations = values - means
    steps = [
        {
            "pair": step.pair,
            "r": worked_steps.format_correlation_formula(ranking, step),
            "case": step.case,
            "reason": reason,
            "moves": [worked_steps.format_weight_update(step, side) for side in (0, 1)],
        }
        for step, reason in zip(ranking.trace, describe_steps(ranking.trace), strict=True)
    ]
    scores = [
        ValueColumn("Rank", ranking.ranks.to_numpy()[order]),
        create_text_column("Robot", values.index[order].tolist()),
        ValueColumn(
            "Score", order, lambda row_index: worked_steps.format_score_formula(ranking, row_index)
        ),
    ]
    return render_template(
        "exercises/templates/solution.html",
        data=build_values_table(values),
        normalized=build_values_table(ranking.normalized),
        means=list(map(format_number, means)),
        deviations=build_values_table(deviations),
        sums_of_squares=list(map(format_number, (deviations**2).sum())),
        steps=steps,
        attributes=list(values.columns),
        weights=[format_number(weight, sign=True) for weight in ranking.weights],
        scores=build_table(scores),
        rewards=ranking.rewards,
    )


def build_values_table(frame: pd.DataFrame, label_header: str = "Robot") -> TextTable:
    """Return `frame` as a table whose first column is its index."""
    columns = [
        ValueColumn(name, values, format_number)
        for name, values in zip(frame.columns, frame.to_numpy().T, strict=True)
    ]
    return build_table([create_text_column(label_header, frame.index.tolist()), *columns])
