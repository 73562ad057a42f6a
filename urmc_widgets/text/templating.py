"""The Jinja environment that renders all HTML.

A template is in a `templates` directory beside the module that uses it, and is named by its path
in the package. Values are escaped, and an undefined variable or attribute raises an error.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

lazy from jinja2 import Environment, FileSystemLoader, StrictUndefined
lazy from jinja2.ext import Extension
lazy from jinja2.lexer import Token, TokenStream
lazy from jinja2.utils import htmlsafe_json_dumps
lazy from markupsafe import Markup, escape

from ..bundle import read_bundle_file

_LINE_BREAK = re.compile(r"\n\s*")
_LINE_BREAK_BESIDE_TAG = re.compile(r"(?:^|(?<=>))\n\s*|\n\s*(?=<|\Z)")


def render_template(name: str, /, **context: object) -> str:
    """Render the template `name`, such as "publish/templates/page.html"."""
    return _create_environment().get_template(name).render(context)


def escape_math(text: str) -> Markup:
    """Escape `text`, and wrap each $ in an element so that notebooks do not typeset "$ a $".

    >>> print(escape_math("<b> $5"))
    &lt;b&gt; <span>$</span>5
    """
    return Markup(str.replace(escape(text), "$", "<span>$</span>"))


def _read_script(name: str) -> Markup:
    return Markup(read_bundle_file(name).decode())


@cache
def _create_environment() -> Environment:
    class JoinLines(Extension):
        """Apply JSX's whitespace rule, so that a template's indentation is not in its output.

        A line break beside an HTML or Jinja tag is removed, and one between words becomes a space.
        """

        def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
            for token in stream:
                if token.type == "data" and str(stream.name).endswith(".html"):
                    text = _LINE_BREAK.sub(" ", _LINE_BREAK_BESIDE_TAG.sub("", token.value))
                    yield token._replace(value=text)
                else:
                    yield token

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=StrictUndefined,
        extensions=[JoinLines],
        auto_reload=False,
    )
    environment.globals |= {"enumerate": enumerate, "zip": zip, "read_script": _read_script}
    environment.filters["escape_math"] = escape_math
    # Unlike `tojson`, it keeps the order of keys. No string in its output can end a script element.
    environment.filters["script_json"] = partial(
        htmlsafe_json_dumps, separators=(",", ":"), allow_nan=False
    )
    return environment
