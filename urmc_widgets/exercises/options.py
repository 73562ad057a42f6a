"""Parse and validate the options of an exercise."""

import re
from collections.abc import Iterable

from ..argument_validation import validate_integer
from ..engine.magnetism import CASES
from ..errors import InputError, format_option
from ..text.phrase_formatting import format_count, format_list, pluralize

CASE_LETTERS = "".join(case.letter for case in CASES)
MIN_ATTRIBUTES, MAX_ATTRIBUTES = 2, 7


def parse_case_letters(cases: str | Iterable[str] | None) -> str:
    """Return the requested cases as sorted uppercase letters.

    >>> parse_case_letters("j, b"), parse_case_letters(["C", "A"]), parse_case_letters("all")
    ('BJ', 'AC', 'ABCDEFGHIJ')
    """
    if cases is None:
        return ""
    if not isinstance(cases, Iterable):
        raise InputError(
            f"{format_option('cases')} takes letters such as 'BEH' or 'all', not {cases!r}."
        )
    text = cases if isinstance(cases, str) else " ".join(map(str, cases))
    if text.strip().lower() == "all":
        return CASE_LETTERS
    requested = sorted(set(re.sub(r"[\s,]", "", text).upper()))
    if unknown := [repr(letter) for letter in requested if letter not in CASE_LETTERS]:
        raise InputError(
            f"There is no case {format_list(unknown)}. The cases are A to J:"
            f" list them, such as {format_option('cases', 'BEH')}, or ask for 'all'."
        )
    return "".join(requested)


def validate_attribute_count(attributes: object, letters: str) -> None:
    """Raise InputError if `attributes` is out of range or gives too few steps for `letters`."""
    count = validate_integer("attributes", attributes, MIN_ATTRIBUTES, MAX_ATTRIBUTES)
    step_count, later_cases = (
        count * (count - 1) // 2,
        [letter for letter in letters if letter not in "AF"],
    )
    # The first attribute is only paired with weights of 0 and is never negative: case A or F.
    free_step_count = step_count - (count - 1)
    if len(letters) > step_count:
        reason = (
            f"there {pluralize(step_count, 'is', 'are')} only {format_count(step_count, 'step')}"
        )
    elif len(later_cases) > free_step_count:
        reason = (
            "the first attribute's steps are always A or F,"
            f" which leaves {format_count(free_step_count, 'step')}"
        )
        letters = "".join(later_cases)
    else:
        return
    raise create_unreachable_error(letters, count, reason)


def create_unreachable_error(letters: str, attributes: int, reason: str) -> InputError:
    """Return the error for cases that no table with `attributes` columns includes."""
    return InputError(
        f"An exercise with {attributes} attributes cannot reach"
        f" {pluralize(len(letters), 'case', 'cases')} {format_list(letters, max_items=10)}:"
        f" {reason}. Ask for fewer cases, or leave {format_option('attributes')} out."
    )
