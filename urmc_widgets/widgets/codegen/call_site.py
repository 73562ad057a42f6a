"""Find the expression that the caller passed as an explorer's input."""

import ast
import inspect
from dataclasses import dataclass
from types import FrameType
from typing import Self

from executing import Source
lazy from executing.executing import NodeFinder  # type: ignore[attr-defined]

_INTERNAL_PACKAGES = (__name__.partition(".")[0], "traitlets", "ipywidgets")
_CONSTRUCTOR_NAMES = ("explore", "lesson", "Explorer")
# Expressions that need no parentheses before an attribute access.
_PRIMARY_NODES = ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Dict, ast.List, ast.Constant


@dataclass(frozen=True)
class CallSite:
    """An `expression` that evaluates to the input, if one is known, and the caller's globals."""

    expression: str | None = None
    global_names: frozenset[str] = frozenset()

    @classmethod
    def capture(cls, value: object) -> Self:
        """Inspect the innermost frame outside this package, which has just passed `value` to it."""
        frame = inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _INTERNAL_PACKAGES:
            frame = frame.f_back
        if frame is None:
            return cls()
        variables = dict(frame.f_globals)
        aliases = (
            name for name, candidate in variables.items() if candidate is value and name[:1] != "_"
        )
        # An expression in a function can use local variables, which a new cell cannot read.
        is_function = frame.f_code.co_flags & inspect.CO_OPTIMIZED
        expression = None if is_function else _get_input_expression(frame)
        return cls(expression or next(aliases, None), frozenset(variables))


def _get_input_expression(frame: FrameType) -> str | None:
    """Return the source of the input argument, if `frame` is calling an explorer's constructor."""
    source = Source.for_frame(frame)
    if source.tree is None:
        return None
    try:
        # Source.executing wraps this, but finds no node in an IPython line that has several
        # statements, such as `w = urmc.explore(data.dropna()); w`.
        statements = source.statements_at_line(frame.f_lineno)
        call = NodeFinder(frame, statements, source.tree, frame.f_lasti, source).result
    except Exception:  # Missing or outdated source raises several unrelated types.
        return None
    if not isinstance(call, ast.Call):
        return None
    if ast.unparse(call.func).split(".")[-1] not in _CONSTRUCTOR_NAMES:
        return None
    keywords = [keyword.value for keyword in call.keywords if keyword.arg in ("data", "ranking")]
    argument = next(iter([*call.args, *keywords]), None)
    if argument is None or isinstance(argument, ast.Starred):
        return None
    is_multiline = argument.lineno != argument.end_lineno
    text = ast.unparse(argument) if is_multiline else ast.get_source_segment(source.text, argument)
    return text if isinstance(argument, _PRIMARY_NODES) else f"({text})"
