"""Reject input that a widget cannot display: too many attributes, or no ranked object."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError, format_option
from ..ranking.diagnostics.orientation_question import suppress_orientation_question
from ..ranking.options import split_options
from ..ranking.ranking import Ranking, rank_table, require_ranked, to_ranking
from ..tables.schema import expand_schema
from ..tables.table import load_table

MAX_WIDGET_ATTRIBUTES = 300


@suppress_orientation_question()
def create_displayable_ranking(data: Any, options: Mapping[str, Any] | None = None) -> Ranking:
    """Convert `data` as `to_ranking` does, but check the attribute count before fitting.

    A reversed ranking is returned, because the widget asks about it in its banner.
    """
    options = options or {}
    if isinstance(data, Ranking):
        ranking = to_ranking(data, **options)
        _check_attribute_count(len(ranking.weights))
    else:
        with expand_schema(options) as keywords:
            ranking_options, read_options = split_options(keywords)
            table = load_table(data, ranking_options, read_options)
        _check_attribute_count(len(table.names))
        ranking = rank_table(table, ranking_options)
    require_ranked(ranking)
    return ranking


def _check_attribute_count(attribute_count: int) -> None:
    if attribute_count > MAX_WIDGET_ATTRIBUTES:
        raise InputError(
            f"The widget shows at most {MAX_WIDGET_ATTRIBUTES} attributes and this table has"
            f" {attribute_count:,}. Choose some with {format_option('attributes')},"
            " or use rank() alone."
        )
