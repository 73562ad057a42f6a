"""The lesson widget: an explorer with teaching material."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any

import traitlets

from ..datasets import about
from ..errors import InputError, format_option
from ..steps.cases import build_lesson_data
from ..steps.simulation_config import build_simulation_data
from ..steps.timeline import StepUnit
from ..text.phrase_formatting import format_label
from .explorer import Explorer
from .payloads.serialization import pack_payload
from .stages import LESSON_STAGES
from .whatif.session import Session


class Lesson(Explorer):
    """An explorer that also teaches the update rule and why it works. `lesson` creates one."""

    _kind = traitlets.Unicode("lesson").tag(sync=True)
    _lesson_data = traitlets.Bytes().tag(sync=True)
    _stages = LESSON_STAGES

    def __init__(self, ranking: Any, *, meanings: Any = None, **traits: Any) -> None:
        self._meanings = _validate_meanings({} if meanings is None else meanings)
        super().__init__(ranking, **traits)

    def _build_payloads(self, step: int) -> dict[str, Any]:
        names = self._timeline.names
        paper_meanings = about("eight_countries").meanings
        # The paper's abbreviations are expanded only if the table has all of them, because a single
        # one could mean something else.
        if set(paper_meanings) <= set(names):
            self._meanings = {**paper_meanings, **self._meanings}
        used_meanings = sorted(pair for pair in self._meanings.items() if pair[0] in names)
        return {
            **super()._build_payloads(step),
            "_lesson_data": pack_lesson_data(tuple(used_meanings)),
        }


@lru_cache(maxsize=4)
def pack_lesson_data(meanings: tuple[tuple[str, str], ...]) -> bytes:
    """Return the fields of `LessonData` in js/src/data/lesson-data.ts, packed."""
    return pack_payload({**build_lesson_data(), **build_simulation_data(), "meanings": meanings})


def _validate_meanings(meanings: object) -> dict[str, str]:
    if isinstance(meanings, Mapping) and all(
        isinstance(meaning, str) for meaning in meanings.values()
    ):
        return {format_label(name): meaning for name, meaning in meanings.items()}
    raise InputError(
        f"{format_option('meanings')} must map attribute names to strings, such as "
        f"{{'LEB': 'life expectancy at birth'}}, not {meanings!r:.60}."
    )


def lesson(
    data: Any,
    *,
    step: int = 0,
    by: StepUnit | None = None,
    selected: Any = None,
    stage: str = "Data",
    meanings: Mapping[Hashable, str] | None = None,
    **options: Any,
) -> Lesson:
    """Teach URMC on a table: the widget of `explore`, opened on the raw data before any step.

    It adds the ten cases, the pseudocode, Predict, the sandbox, points to drag in Correlate, and
    the stage "Why it works".

    Parameters
    ----------
    data, step, by, selected, stage, **options
        As for `explore`.
    meanings : dict, optional
        The full meaning of each attribute name. The paper's GDP, LEB, IMR and Tub are built in.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> lesson = urmc.lesson(urmc.datasets.load("eight_countries"))
    >>> lesson.stage, lesson.step
    ('Data', 0)
    >>> lesson.close()
    """
    session = Session(data, options)
    return Lesson(session, step=step, by=by, selected=selected, stage=stage, meanings=meanings)
