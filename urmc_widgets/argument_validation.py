"""Validators for public functions' arguments. Each returns the value or raises InputError."""

import os
from collections.abc import Collection, Iterable, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from .errors import InputError, format_option, format_suggestion


def reject_unknown_options(names: Iterable[str], known_names: Sequence[str]) -> None:
    """Raise InputError for the first of `names` that is not in `known_names`."""
    for name in names:
        if name not in known_names:
            hint = (
                format_suggestion(name, known_names)
                or f" The options are {', '.join(known_names)}."
            )
            raise InputError(f"There is no option {name!r}.{hint}")


def validate_choice[Choice: str](name: str, value: Any, choices: Collection[Choice]) -> Choice:
    """Return `value`, which must be one of the strings in `choices`."""
    for choice in choices:
        if isinstance(value, str) and value == choice:
            return choice
    allowed = ", ".join(map(repr, choices))
    raise InputError(
        f"{format_option(name)} must be one of {allowed}, not {value!r:.60}."
        f"{format_suggestion(value, choices)}"
    )


def validate_integer(name: str, value: Any, minimum: int, maximum: int | None = None) -> int:
    """Return `value`, which must be an integer from `minimum` to `maximum`."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        integer = int(value)
        if minimum <= integer and (maximum is None or integer <= maximum):
            return integer
    bounds = f"from {minimum:,}" + ("" if maximum is None else f" to {maximum:,}")
    raise InputError(f"{format_option(name)} must be a whole number {bounds}, not {value!r:.60}.")


def validate_number(name: str, value: Any, minimum: float, maximum: float) -> float:
    """Return `value`, which must be a number from `minimum` to `maximum`."""
    if (
        isinstance(value, Real)
        and not isinstance(value, bool)
        and minimum <= float(value) <= maximum
    ):
        return float(value)
    raise InputError(
        f"{format_option(name)} must be a number from {minimum:,g} to {maximum:,g},"
        f" not {value!r:.60}."
    )


def validate_type[Expected](
    name: str, value: object, expected_type: type[Expected], example: str = ""
) -> Expected:
    """Return `value`, which must be an `expected_type`. `example` shows how to create one."""
    if isinstance(value, expected_type):
        return value
    example_hint = f", such as {example}" if example else ""
    raise InputError(
        f"{format_option(name)} must be of the type {expected_type.__name__}{example_hint},"
        f" not {type(value).__name__}."
    )


def validate_path(name: str, value: object) -> Path:
    """Return `value`, which must be the path of a file or a directory, with ~ expanded."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text or "\0" in text:
        raise InputError(f"{format_option(name)} must be a path, not {value!r:.60}.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser fails on "~$" names)
