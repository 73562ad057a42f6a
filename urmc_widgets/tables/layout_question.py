"""Merge the chain of questions that loading a table would raise into one question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from ..errors import InputError, Remedy
from ..text.phrase_formatting import format_count

# The trials together read about this many bytes, within the limits on their count.
_TRIAL_BYTES, _MIN_TRIAL_COUNT, _MAX_TRIAL_COUNT = 30_000_000, 6, 120
_MAX_REMEDIES, _MAX_LISTED_CAUSES = 8, 8


class LayoutQuestionError(InputError):
    """The one question about how to read a table."""


class _Step(NamedTuple):
    """A question, and the remedy that was taken."""

    error: InputError
    remedy: Remedy


type _Path = tuple[_Step, ...]


class ReadCache:
    """The result of the slowest stage of reading, which trials with the same `key` share.

    `byte_count` is the size of the input, which limits the number of trials.
    """

    def __init__(self) -> None:
        self.byte_count, self.is_trial = 0, False
        self._entry: tuple[object, Any] | None = None

    def get[Value](self, key: object, read: Callable[[], Value]) -> Value:
        """Return the stored value if it has `key`, and otherwise replace it with `read()`."""
        if self._entry is None or self._entry[0] != key:
            self._entry = None
            self._entry = key, read()
        return cast("Value", self._entry[1])

    def release(self) -> None:
        """Free the stored value, unless further trials may follow."""
        self._entry = self._entry if self.is_trial else None


def load_or_ask[Result](
    load: Callable[[Mapping[str, Any], ReadCache], Result],
    validate: Callable[[Result], None] = lambda result: None,
) -> Result:
    """Return the result of `load` with no changed options, or raise one complete question.

    A remedy is offered only if `load` succeeds with its options, and `validate` accepts the result.
    """
    cache = ReadCache()
    try:
        return load({}, cache)
    except InputError as error:
        if not error.remedies:
            raise
        first_error = InputError(error.message, *error.remedies)
    cache.is_trial = True
    raise _complete_question(
        first_error, lambda changes: validate(load(changes, cache)), cache.byte_count
    )


def _complete_question(
    error: InputError, load: Callable[[Mapping[str, Any]], object], byte_count: int
) -> InputError:
    """Return `error` with the causes that follow it, and only the remedies that lead to a table.

    The first remedy takes the first answer that works at each step, and each of the others departs
    from it at one step. `load` raises InputError unless the table loads with the given options.
    """
    trial_count = min(max(_TRIAL_BYTES // max(byte_count, 1), _MIN_TRIAL_COUNT), _MAX_TRIAL_COUNT)
    search = _Search(load, trial_count)
    best_path = search.find_path((), error)
    if best_path is None:
        return InputError(_format_causes(search.causes))
    paths = [best_path]
    for path in _iter_alternatives(best_path):
        if len(path) == 1 or len(paths) < _MAX_REMEDIES:
            search.has_failed = False
            paths += filter(None, [search.extend_path(path)])
    remedies: list[Remedy] = []
    for path in paths:
        words = ". ".join(dict.fromkeys(step.remedy.words for step in path))
        if (remedy := Remedy(words, **_merge_options(path))) not in remedies:
            remedies.append(remedy)
    return LayoutQuestionError(_format_causes([step.error for step in best_path]), *remedies)


@dataclass
class _Search:
    """A depth-first search of the remedies. `causes` has the first dead end, and its path."""

    load: Callable[[Mapping[str, Any]], object]
    trial_count: int
    has_failed: bool = False
    causes: tuple[InputError, ...] = ()

    def find_path(self, path: _Path, error: InputError) -> _Path | None:
        """Return `path` extended by the first remedies that work, starting with `error`'s."""
        options = _merge_options(path)
        for remedy in error.remedies:
            if options | remedy != options and (
                complete_path := self.extend_path((*path, _Step(error, remedy)))
            ):
                return complete_path
        self.has_failed = True
        self.causes = self.causes or (error, *(step.error for step in path))
        return None

    def extend_path(self, path: _Path) -> _Path | None:
        """Return `path` completed, or None. Without trials left, it is assumed to work so far."""
        if not self.trial_count:
            return None if self.has_failed else path
        self.trial_count -= 1
        try:
            self.load(_merge_options(path))
        except InputError as error:
            # A copy, because the traceback would keep the trial's table in memory.
            next_error = InputError(error.message, *error.remedies)
        else:
            return path
        return self.find_path(path, next_error)


def _iter_alternatives(path: _Path) -> Iterator[_Path]:
    for index, (error, remedy) in enumerate(path):
        for alternative in error.remedies[error.remedies.index(remedy) + 1 :]:
            yield (*path[:index], _Step(error, alternative))


def _merge_options(path: _Path) -> dict[str, Any]:
    return {name: value for step in path for name, value in step.remedy.items()}


def _format_causes(errors: Sequence[InputError]) -> str:
    """Join the messages, with the file's name only once."""
    first, *others = dict.fromkeys(error.message for error in errors)
    prefix = "".join(first.partition(": ")[:2])
    messages = [first, *(message.removeprefix(prefix) for message in others)]
    if omitted_count := len(messages[_MAX_LISTED_CAUSES:]):
        omitted = format_count(omitted_count, "further cause")
        messages[_MAX_LISTED_CAUSES:] = [f"The first remedy also resolves {omitted}."]
    return " ".join(messages)
