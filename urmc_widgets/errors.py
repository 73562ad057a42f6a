"""The exception for invalid or ambiguous input, and the remedies that it offers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import Any

# Takes an option's name and its value, which is `...` to format only the name.
OptionFormatter = Callable[[str, Any], str]


def format_keyword_argument(name: str, value: Any) -> str:
    """Format an option as a Python keyword argument."""
    return f"{name}=" if value is ... else f"{name}={value!r}"


_option_formatter: ContextVar[OptionFormatter] = ContextVar(
    "option_formatter", default=format_keyword_argument
)


@contextmanager
def use_option_formatter(formatter: OptionFormatter) -> Iterator[None]:
    """Within this block, make `format_option` use `formatter`."""
    token = _option_formatter.set(formatter)
    try:
        yield
    finally:
        _option_formatter.reset(token)


def format_option(name: str, value: Any = ...) -> str:
    """Format an option for a message in the current interface: a keyword, a flag or a control.

    Examples
    --------
    >>> format_option("label"), format_option("missing", "drop")
    ('label=', "missing='drop'")
    """
    return _option_formatter.get()(name, value)


class Remedy(dict[str, Any]):
    """Options that resolve a question, to be merged into the call that raised it.

    Attributes
    ----------
    words : str
        A description of the options, short enough for a button.

    Examples
    --------
    >>> remedy = Remedy("Leave out rows with gaps", missing="drop")
    >>> remedy == {"missing": "drop"}, remedy.spelt()
    (True, "missing='drop'")
    """

    def __init__(self, words: str, /, **options: Any) -> None:
        super().__init__(options)
        self.words = words

    def spelt(self, separator: str = ", ") -> str:
        """Return the options formatted as the user would enter them."""
        return separator.join(format_option(name, value) for name, value in self.items())


class InputError(ValueError):
    """The table or an option is invalid or ambiguous.

    Attributes
    ----------
    message : str
        The cause.
    remedies : list of Remedy
        Dicts of options that each resolve the error, the most likely first. It may be empty.

    Examples
    --------
    >>> yes, no = Remedy("Yes", decimal="."), Remedy("No", decimal=",")
    >>> print(InputError("Is 1,500 above 2?", yes, no))
    Is 1,500 above 2?
      Yes: decimal='.'
      No: decimal=','
    """

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message, *remedies)
        self.message, self.remedies = message, list(remedies)

    def __str__(self) -> str:
        return "\n  ".join(
            [self.message, *(f"{remedy.words}: {remedy.spelt()}" for remedy in self.remedies)]
        )


def format_suggestion(name: object, choices: Iterable[object]) -> str:
    """Return " Did you mean ...?" with the choice closest to `name`, or "" if none is close."""
    choice_by_key = {str(choice).casefold(): choice for choice in choices}
    closest = get_close_matches(str(name).casefold(), choice_by_key, n=1)
    return f" Did you mean {choice_by_key[closest[0]]!r}?" if closest else ""


def import_optional(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or raise ImportError that names the `extra` to install."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs {module}: install urmc-widgets with its '{extra}' extra."
        ) from error
