"""Write the HTML form of a quiz or homework. Its script is js/src/host/quiz.ts."""

import os
from collections.abc import Mapping

import pandas as pd

from ..ranking.ranking import Ranking
from .form_fields import (
    FieldGroup,
    build_field_groups,
    find_latest_weight_fields,
    format_field_name,
)
from .printable_page import save_page
from .worksheet import build_values_table


def save_form(
    ranking: Ranking,
    path: str | os.PathLike[str],
    template: str,
    *,
    title: str,
    settings: Mapping[str, object],
    **context: object,
) -> None:
    """Write the page. `template` extends form.html, and `settings` is `Settings` in quiz.ts."""
    values = ranking.values
    save_page(
        path,
        template,
        title=title,
        settings=settings,
        data=build_values_table(values),
        attributes=list(values.columns),
        groups=[
            _build_group_context(ranking, values, group) for group in build_field_groups(ranking)
        ],
        **context,
    )


def _build_group_context(
    ranking: Ranking, values: pd.DataFrame, group: FieldGroup
) -> dict[str, object]:
    """Return the context of one fieldset: its fields, and the earlier values that it repeats."""
    first_field, attributes = group.fields[0], values.columns
    context: dict[str, object] = {
        "kind": first_field.kind,
        "heading": group.heading,
        "fields": group.fields,
    }
    match first_field.kind:
        case "r":
            pair = list(group.attribute_indices)
            weight_fields = find_latest_weight_fields(ranking, first_field.indices[0])
            context["pair_values"] = build_values_table(values.take(pair, axis=1).T, "")
            context["weight_fields"] = [(attributes[index], weight_fields[index]) for index in pair]
        case "score":
            columns = range(len(attributes))
            rows = [
                (object_name, [format_field_name("normalized", row, column) for column in columns])
                for row, object_name in enumerate(values.index)
            ]
            context["field_rows"] = [
                *rows,
                ("Weight", find_latest_weight_fields(ranking, len(ranking.trace))),
            ]
        case "place":
            context["score_fields"] = [
                (object_name, format_field_name("score", row))
                for row, object_name in enumerate(values.index)
            ]
    return context
