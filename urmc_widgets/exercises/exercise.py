"""An exercise for one student."""

import os
import secrets
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import pandas as pd

from ..errors import InputError, format_option
from . import worksheet
from .feedback import Feedback, check_answers
from .generator import generate_exercise_table, rank_exercise_table
from .options import CASE_LETTERS, parse_case_letters
from .printable_page import Sheet
from .quiz import save_quiz


class Exercise:
    """The result of `exercise`. In a notebook it shows as its worksheet.

    Attributes
    ----------
    seed : int or str
        The seed that generated the table, together with the other arguments.
    code : str
        The call that reproduces the exercise. The worksheet and the solution show it.
    """

    def __init__(self, data: pd.DataFrame, seed: int | str, code: str) -> None:
        self.seed, self.code = seed, code
        self._data, self._ranking = data, rank_exercise_table(data)

    @property
    def data(self) -> pd.DataFrame:
        """A copy of the table, for `lesson`, `rank` or a spreadsheet."""
        return self._data.copy()

    @property
    def cases(self) -> str:
        """The case of each step, in order."""
        return "".join(step.case for step in self._ranking.trace)

    def worksheet(self, *, with_correlations: bool = False) -> Sheet:
        """Return the questions. `with_correlations` gives each r, for practising the rule alone."""
        body = worksheet.render_worksheet(self._ranking, with_correlations=with_correlations)
        return Sheet(f"URMC exercise: {self.seed}", body, self.code)

    def solution(self) -> Sheet:
        """Return every answer, with its calculation and the reason for each step."""
        return Sheet(
            f"URMC solution: {self.seed}", worksheet.render_solution(self._ranking), self.code
        )

    def save_quiz(self, path: str | os.PathLike[str]) -> None:
        """Save the worksheet as an HTML form, which needs no Python or network.

        It checks answers as `check` does, gives a hint before the solution, and keeps the entries
        across a reload. The page contains the answers, so it is for practice only.
        """
        save_quiz(self._ranking, path, f"URMC exercise: {self.seed}", self.code)

    def check(
        self,
        answer: Any = None,
        *,
        normalized: Any = None,
        correlations: Any = None,
        cases: Any = None,
        scores: Any = None,
        order: Any = None,
        normalised: Any = None,
    ) -> Feedback:
        """Report the first mistake in a partial or complete answer, allowing for rounding.

        Parameters
        ----------
        answer
            The final weights, as a list or by name. Or a list with an entry for each step so far:
            the pair's two weights, all the weights, or some by name. Or such entries by step
            number, or as the rows of a data frame. None leaves a blank.
        normalized, normalised
            The normalised table, as rows or as a data frame.
        correlations
            Each step's r, or the matrix, or r by pair of names.
        cases
            Each step's letter, such as "FAB".
        scores
            The objects' scores, as a list or by name.
        order
            The objects' names, best first.

        Examples
        --------
        >>> problem = exercise(seed=1)
        >>> problem.check([(0.3, 0.3), (0.4, 0.1)])
        The weights that you gave are right. Next is step 3 of 6: Speed and Power.
        >>> problem.check([(0.3, 0.3), (0.4, -0.1)]).step
        2
        """
        if normalized is not None and normalised is not None:
            raise InputError(
                f"Give {format_option('normalized')} or {format_option('normalised')}, not both."
            )
        other_answers = {
            "normalized": normalised if normalized is None else normalized,
            "correlations": correlations,
            "cases": cases,
            "scores": scores,
            "order": order,
        }
        return check_answers(self._ranking, answer, other_answers)

    def __repr__(self) -> str:
        return f"{self.code}\n{self._data}"

    def _repr_html_(self) -> str:
        return self.worksheet()._repr_html_()


def exercise(
    seed: int | str | None = None,
    *,
    cases: str | Iterable[str] | None = None,
    attributes: int | None = None,
) -> Exercise:
    """Generate a table of five objects to rank by hand. Every r and weight is a multiple of 0.1.

    Parameters
    ----------
    seed : int or str, optional
        A number, or a student's name. The same arguments always give the same table. By default
        a new seed, which the sheets show.
    cases : str or list of str, optional
        The letters of the cases that the steps must include, or "all". By default any cases, but as
        many different ones as there are attributes.
    attributes : int, optional
        From 2 to 7. By default 4, or more if `cases` needs them; all ten need 6.

    Raises
    ------
    InputError
        If a case does not exist, or `attributes` is too small to include all of `cases`.

    Examples
    --------
    >>> problem = exercise("Ada", cases="BE")
    >>> problem.data.shape, set("BE") <= set(problem.cases)
    ((5, 4), True)
    """
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    if not isinstance(seed, str | Integral):
        raise InputError(f"{format_option('seed')} is a whole number or a name, not {seed!r}.")
    letters = parse_case_letters(cases)
    table = generate_exercise_table(str(seed), letters, attributes)
    arguments = [repr(seed if isinstance(seed, str) else int(seed))]
    if letters:
        arguments.append(f"cases={'all' if letters == CASE_LETTERS else letters!r}")
    if attributes is not None:
        arguments.append(f"attributes={table.shape[1]}")
    return Exercise(table, seed, f"urmc.exercise({', '.join(arguments)})")
