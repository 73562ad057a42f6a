"""Parse a student's answers from any supported format. A blank is parsed as NaN."""

from collections.abc import Hashable, Mapping, Sequence
from math import isinf, nan
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..engine.array_types import FloatArray
from ..engine.trace import Trace
from ..errors import InputError, format_suggestion
from ..text.phrase_formatting import format_count, format_list

_PAIR_COLUMNS = ["first_after", "second_after"]


def parse_weights(answer: Any, trace: Trace) -> FloatArray:
    """Return the weights in `answer`, with one row per step and one column per attribute."""
    names = trace.attributes
    weights = np.full((len(trace), len(names)), nan)
    for step, entry in _group_by_step(answer, trace).items():
        if not isinstance(step, Integral) or not 0 <= int(step) <= len(trace):
            raise InputError(f"There is no step {step!r}: this exercise has 1 to {len(trace)}.")
        if step == 0 or entry is None or entry is ...:
            continue
        row, description = weights[int(step) - 1], f"step {step}"
        if _is_list(entry) and len(entry) == 2:
            row[trace.pairs[int(step) - 1]] = [parse_number(value, description) for value in entry]
        else:
            row[:] = parse_row(
                entry, names, f"the weights after {description}", "the pair's two, or "
            )
    return weights


def _group_by_step(answer: Any, trace: Trace) -> dict[Any, Any]:
    """Return the entries of `answer`, keyed by step number."""
    last_step = len(trace)
    if isinstance(answer, pd.DataFrame):
        if set(_PAIR_COLUMNS) <= set(answer.columns):
            entries = answer[_PAIR_COLUMNS].to_numpy().tolist()
        elif isinstance(answer.columns, pd.RangeIndex):
            entries = answer.to_numpy().tolist()
        else:
            entries = answer.drop(columns=["step", "Step"], errors="ignore").to_dict("records")
        steps = answer.get("step", answer.get("Step", answer.index))
        has_step_numbers = pd.api.types.is_integer_dtype(steps) and len(steps) and min(steps) > 0
        return (
            dict(zip(steps, entries, strict=True))
            if has_step_numbers
            else _assign_step_numbers(entries)
        )
    if isinstance(answer, Mapping | pd.Series) and not _is_list(answer):
        entries = dict(answer.items())
        if not any(map(_is_collection, entries.values())):
            return {last_step: entries}
        if all(isinstance(key, str) and _is_list(value) for key, value in entries.items()):
            # A list for each attribute: the columns of the table of steps.
            columns = {
                name: pd.Series(list(value), dtype=object) for name, value in entries.items()
            }
            return _group_by_step(pd.DataFrame(columns), trace)
        return entries
    if not _is_list(answer):
        raise InputError(
            f"check() takes weights, not {answer!r}: the final ones, or a list with the weights"
            " after each step. Give other work as cases=, correlations=, scores= or order=."
        )
    if not len(answer) or any(map(_is_collection, answer)):
        return _assign_step_numbers(list(answer))
    names = trace.attributes
    alternatives = "a list for each step, such as [[0.5, -0.5]], or "
    return {last_step: parse_row(answer, names, "the final weights", alternatives).tolist()}


def _assign_step_numbers(entries: list[Any]) -> dict[int, Any]:
    """Number the entries from 1, or from 0 if the first is the initial all-zero row."""
    first = entries[0] if entries else None
    values: Any = list(first.values()) if isinstance(first, Mapping) else first
    # A single all-zero entry is the student's answer to step 1.
    has_initial_row = (
        len(entries) > 1
        and _is_list(values)
        and all(parse_number(value, "step 1") == 0 for value in values)
    )
    return dict(enumerate(entries, 0 if has_initial_row else 1))


def parse_row(
    entry: Any, names: Sequence[Hashable], description: str, alternatives: str = ""
) -> FloatArray:
    """Return a number for each of `names`, from a full list or a partial mapping by name."""
    if _is_list(entry) and len(entry) == len(names):
        return np.array([parse_number(value, description) for value in entry])
    if _is_list(entry) or not isinstance(entry, Mapping | pd.Series):
        received = format_count(len(entry), "number") if _is_list(entry) else repr(entry)
        raise InputError(
            f"For {description}, give {alternatives}a number for each of {format_list(names)},"
            f" not {received}."
        )
    row = np.full(len(names), nan)
    for name, value in entry.items():
        row[find_name_index(name, names)] = parse_number(value, f"{name} in {description}")
    return row


def parse_table(table: Any, template: pd.DataFrame, description: str) -> FloatArray:
    """Return an array shaped like `template`, from a data frame, named columns or rows."""
    rows, columns = list(template.index), list(template.columns)
    values = np.full(template.shape, nan)
    if isinstance(table, pd.DataFrame) and isinstance(table.columns, pd.RangeIndex):
        table = table.to_numpy()
    if isinstance(table, Mapping | pd.DataFrame):
        for name, column in table.items():
            values[:, find_name_index(name, columns)] = parse_row(
                column, rows, f"{name} in {description}"
            )
    elif _is_list(table) and len(table) <= len(rows):
        for row_index, row in enumerate(table):
            values[row_index] = parse_row(row, columns, f"{rows[row_index]} in {description}")
    else:
        raise InputError(
            f"For {description}, give a list of up to {len(rows)} rows, or a data frame."
        )
    return values


def parse_correlations(answer: Any, trace: Trace, template: pd.DataFrame) -> FloatArray:
    """Return r for each step, from a list in the order of the steps, pairs of names or a matrix."""
    if isinstance(answer, Mapping) and all(isinstance(key, tuple) for key in answer):
        matrix = np.full(template.shape, nan)
        for pair, value in answer.items():
            if len(pair) != 2:
                raise InputError(f"A correlation belongs to two attributes, not to {pair!r}.")
            first, second = (find_name_index(name, trace.attributes) for name in pair)
            matrix[first, second] = parse_number(value, f"r of {format_list(pair)}")
    elif _is_list(answer) and not any(map(_is_collection, answer)):
        values = [
            parse_number(value, "the correlations") for value in pad_to_step_count(answer, trace)
        ]
        return np.array(values, dtype=float)
    else:
        matrix = parse_table(answer, template, "the correlations")
    firsts, seconds = trace.pairs.T
    upper = matrix[firsts, seconds]
    return np.asarray(np.where(np.isnan(upper), matrix[seconds, firsts], upper))


def pad_to_step_count(values: Any, trace: Trace) -> list[Any]:
    """Pad `values` with None to the number of steps in `trace`."""
    if len(values) > len(trace):
        raise InputError(f"There are only {format_count(len(trace), 'step')}, not {len(values)}.")
    return [*values, *[None] * (len(trace) - len(values))]


def parse_tokens(answer: Any, description: str) -> list[str]:
    """Return the items of a list, or split a string at commas, ">" and whitespace."""
    if isinstance(answer, str):
        return answer.replace(",", " ").replace(">", " ").split()
    if not _is_list(answer):
        raise InputError(f"For {description}, give a list, not {answer!r}.")
    return [str(token) for token in answer]


def find_name_index(name: object, names: Sequence[Hashable]) -> int:
    """Return the index of `name` in `names`, ignoring case."""
    normalized_names = [str(candidate).casefold() for candidate in names]
    if (normalized_name := str(name).strip().casefold()) not in normalized_names:
        hint = format_suggestion(name, names) or f" It has {format_list(names, max_items=10)}."
        raise InputError(f"This exercise has no {name!r} there.{hint}")
    return normalized_names.index(normalized_name)


def parse_number(value: Any, description: str) -> float:
    """Parse a number entered by a student. Return NaN for a blank."""
    if isinstance(value, str):
        value = value.replace("−", "-").strip() or None
    if value is None or value is ... or value is pd.NA:
        return nan
    try:
        result = float(value)
    except TypeError, ValueError, OverflowError:
        result = float("inf")
    if isinf(result):
        raise InputError(f"For {description}, {value!r} is not a number.")
    return result


def _is_list(value: Any) -> bool:
    if isinstance(value, pd.Series):
        return isinstance(value.index, pd.RangeIndex)
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, list | tuple | pd.Index)


def _is_collection(value: Any) -> bool:
    """Return whether `value` is a list, mapping or Series rather than a scalar."""
    return _is_list(value) or isinstance(value, Mapping | pd.Series)
