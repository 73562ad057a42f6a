"""Describe a table or a fit as a schema."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from ..errors import InputError
from ..tables.columns.exclusion_reason import ExclusionReason
from ..tables.decisions import Decision
from ..tables.parsing.column_format import get_column_option
from ..tables.schema import ColumnSchema, build_schema_frame, expand_schema
from ..tables.table import Table, load_table
from .diagnostics.role_question import describe_uncertainty, find_role_question
from .fitting import FittedParameters, fit_table
from .options import Options, split_options
from .preprocessing import resolve_transforms
from .reranking import drop_excluded_rows
from .validation import resolve_directions

_DIRECTION_BY_SIGN = frozendict({1: "higher", -1: "lower", 0: ""})


def infer_schema(data: Any, **options: Any) -> pd.DataFrame:
    """Return the role that `rank` gives each column of a table, to check, edit and pass back.

    Where `rank` would ask about the roles, the schema is its best guess.

    Parameters
    ----------
    data
        A table as for `rank`.
    **options
        The options of `rank`.

    Returns
    -------
    pandas.DataFrame
        A row for each column, with the fields that docs/schema.md describes.

    Examples
    --------
    >>> towns = {"id": [7, 3, 9], "town": [*"ABC"], "income": [4, 5, 8], "parks": [2, 4, 5]}
    >>> schema = infer_schema(towns)
    >>> schema["role"].to_dict()
    {'id': 'ignored', 'town': 'label', 'income': 'attribute', 'parks': 'attribute'}
    """
    with expand_schema(options) as keywords:
        fit_options, read_options = split_options(keywords)
        table = drop_excluded_rows(load_table(data, fit_options, read_options), fit_options)
    # A table that cannot be ranked yet still has a schema, which shows why.
    with suppress(InputError):
        fit_result = fit_table(table, fit_options)
        table = fit_result.table
        if question := find_role_question(fit_result):
            return build_schema_frame(
                describe_table(question.best_guess, fit_options, question.decisions)
            )
    return build_schema_frame(describe_table(table, fit_options))


def describe_fit(fitted: FittedParameters) -> list[ColumnSchema]:
    """Return the schema of the label and the attributes, which is all that a model stores."""
    attributes = [
        ColumnSchema(
            name,
            "attribute",
            direction=_DIRECTION_BY_SIGN[sign],
            transform=preprocessing.transform or "",
            unit=get_column_option(fitted.cell_options.get("units"), name),
            decimal=get_column_option(fitted.cell_options["decimal"], name),
            levels=fitted.levels.get(name, ()),
        )
        for name, sign, preprocessing in zip(
            fitted.names, fitted.directions.tolist(), fitted.preprocessing, strict=True
        )
    ]
    return [*_describe_label(fitted.label, fitted.names, fitted.has_time_label), *attributes]


def describe_table(
    table: Table, options: Options, decisions: Iterable[Decision[ExclusionReason]] = ()
) -> list[ColumnSchema]:
    """Return the schema of all of `table`'s columns. `decisions` are further uncertain ones."""
    directions, transforms = resolve_directions(table, options), resolve_transforms(table, options)
    format_options = table.format_options
    attributes = [
        ColumnSchema(
            name,
            "attribute",
            direction=_DIRECTION_BY_SIGN[directions.get(name, 0)],
            transform=transforms.get(name, ""),
            unit=get_column_option(format_options["units"], name),
            decimal=get_column_option(format_options["decimal"], name),
            levels=table.levels.get(name, ()),
        )
        for name in table.names
    ]
    headers = table.source.frame.columns.tolist()
    label = [
        replace(column, reason="names the rows")
        for column in _describe_label(table.label, table.names, table.has_time_label)
        if column.name in headers
    ]
    uncertain_reasons = {
        decision.target: describe_uncertainty(decision)
        for decision in (*table.uncertain_columns, *decisions)
    }
    if table.personal_label:
        uncertain_reasons[table.personal_label[0]] = "personal names, which could name the rows"
    # Each role's columns keep their own order, which is that of the sweep for the attributes.
    iterator_by_name = {
        column.name: iterator
        for group in (attributes, label)
        for iterator in [iter(group)]
        for column in group
    }
    columns = [
        next(iterator_by_name[name])
        if name in iterator_by_name
        else ColumnSchema(
            name, "ignored", reason=str(table.excluded_columns.get(name, "not chosen"))
        )
        for name in headers
    ]
    return [
        replace(column, reason=uncertain_reasons[column.name], certain=False)
        if column.name in uncertain_reasons
        else column
        for column in columns
    ]


def _describe_label(
    label: Sequence[Hashable], attribute_names: Sequence[Hashable], has_time: bool
) -> list[ColumnSchema]:
    return [
        ColumnSchema(name, "time" if has_time and name == label[-1] else "label")
        for name in label
        if name not in attribute_names
    ]
