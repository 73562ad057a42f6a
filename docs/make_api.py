"""Write api.md from the docstrings: python docs/make_api.py"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import urmc_widgets as urmc
from urmc_widgets.analysis.comparison.comparison import Comparison
from urmc_widgets.analysis.explanation import Explanation
from urmc_widgets.analysis.movement import Movement
from urmc_widgets.analysis.stability.stability import Stability
from urmc_widgets.exercises.exercise import Exercise
from urmc_widgets.exercises.feedback import Feedback
from urmc_widgets.exercises.printable_page import Sheet

OUTPUT_PATH = Path(__file__).with_name("api.md")
HEADER = """# API reference

Generated from the docstrings by `python docs/make_api.py`. The examples assume
`import urmc_widgets as urmc`, and `from urmc_widgets import *` where a name stands alone."""
# Classes that functions return, and that users never instantiate.
RESULT_CLASSES = (Explanation, Stability, Comparison, Movement, Exercise, Sheet, Feedback)
_SECTION_PATTERN = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)


def generate_reference() -> str:
    """Return the whole reference as Markdown."""
    modules = {"urmc": urmc, "urmc.charts": urmc.charts, "urmc.datasets": urmc.datasets}
    parts = [HEADER]
    for prefix, module in modules.items():
        parts.append(f"## `{prefix}`")
        for name in sorted(module.__all__, key=str.casefold):
            if callable(api_object := getattr(module, name)):
                parts += _iter_entries(f"{prefix}.{name}", api_object)
    parts.append("## Results")
    for result in RESULT_CLASSES:
        parts += _iter_entries(result.__name__, result)
    return "\n\n".join(parts) + "\n"


def _iter_entries(name: str, api_object: Any) -> Iterator[str]:
    yield f"### `{name}`"
    if not inspect.isclass(api_object):
        yield _format_signature(name, api_object)
    yield from _iter_docstring_blocks(api_object)
    if not inspect.isclass(api_object):
        return
    package_classes = [
        base for base in reversed(api_object.__mro__) if base.__module__.startswith("urmc_widgets")
    ]
    members = {
        key: member
        for base in package_classes
        for key, member in vars(base).items()
        if key[0] != "_"
    }
    properties = [
        f"- `{key}`: {' '.join((inspect.getdoc(member) or '').split())}"
        for key, member in members.items()
        if isinstance(member, property | cached_property)
    ]
    if properties:
        yield "**Properties**\n\n" + "\n".join(properties)
    for key, member in members.items():
        if inspect.isfunction(member):
            yield f"#### `{api_object.__name__}.{key}`"
            yield _format_signature(key, member)
            yield from _iter_docstring_blocks(member)


def _format_signature(name: str, function: Any) -> str:
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    # The repr of a default palette would list every colour.
    text = re.sub(r"Palette\(.*?\)", "LIGHT", f"{name}{inspect.Signature(parameters)}")
    return f"```text\n{textwrap.fill(text, 100, subsequent_indent='    ')}\n```"


def _iter_docstring_blocks(api_object: Any) -> Iterator[str]:
    summary, *sections = _SECTION_PATTERN.split(inspect.getdoc(api_object) or "")
    yield summary.strip()
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            yield f"```pycon\n{body.strip()}\n```"
        else:
            yield f"**{title}**\n\n" + "\n".join(_iter_section_items(body))


def _iter_section_items(body: str) -> Iterator[str]:
    """Yield a bullet for each name with its indented description, and prose unchanged."""
    for item in re.split(r"\n(?=\S)", body.strip()):
        first_line, _, description = item.partition("\n")
        names, colon, type_name = first_line.partition(" : ")
        if not colon and not re.fullmatch(r"[\w*.]+(, [\w*]+)*", first_line):
            yield item
            continue
        bullet = f"- `{names}`" + (f" ({type_name})" if type_name else "")
        yield f"{bullet}: {' '.join(description.split())}" if description.strip() else bullet
        if item.endswith("\n"):
            yield ""


if __name__ == "__main__":
    OUTPUT_PATH.write_text(generate_reference(), encoding="utf-8")
