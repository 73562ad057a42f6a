"""The kernel and the view agree on the requests and on search results."""

import ast
import json
from pathlib import Path

import pytest

import urmc_widgets as urmc
from js.generate_protocol import OUTPUT_PATH, format_block, generate_typescript
from tests.rpc_client import send_request
from tests.samples import generate_table, load_eight_countries
from urmc_widgets.widgets.rpc.protocol import REQUESTS

JS_DIRECTORY = Path(__file__).parents[2] / "js"


def translate_source(source):
    return "".join(format_block(ast.parse(source).body))


def test_generated_protocol_is_up_to_date():
    actual = OUTPUT_PATH.read_text(encoding="utf-8")
    assert actual == generate_typescript(), "Run `python js/generate_protocol.py`."


def test_generated_protocol_declares_every_request():
    lines = generate_typescript().splitlines()
    assert {line.split(":")[0].strip() for line in lines if "params:" in line} == set(REQUESTS)


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        ("list[float | None]", "Array<number | null>"),
        ("dict[str, Any]", "Record<string, unknown>"),
        ("tuple[bool, Row]", "[boolean, Row]"),
        ("Literal[-1, 'a'] | Literal['b']", '-1 | "a" | "b"'),
    ],
)
def test_annotations_are_translated(annotation, expected):
    assert translate_source(f"type A = {annotation}") == f"export type A = {expected};\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("type A = np.ndarray", "unsupported annotation `np.ndarray`"),
        ("def move(self, index) -> int: ...", "no annotation for `index`"),
        ("def move(self): ...", "no return annotation"),
    ],
)
def test_untranslatable_declarations_are_rejected(source, message):
    with pytest.raises(ValueError, match=message):
        translate_source(source)


def test_an_explorer_has_a_handler_for_every_request():
    assert set(urmc.explore(load_eight_countries())._get_handlers()) == set(REQUESTS)


def test_search_results_match_the_views():
    cases = json.loads((JS_DIRECTORY / "test/search.json").read_text(encoding="utf-8"))
    explorer = urmc.explore(generate_table(len(cases["labels"]), 3).set_axis(cases["labels"]))
    for text, expected_rows in cases["found"].items():
        result = send_request(explorer, "search_objects", text=text)
        assert ([match["position"] for match in result["matches"]], result["total"]) == (
            expected_rows,
            len(expected_rows),
        )
