import json

import pytest
from bs4 import BeautifulSoup
from jinja2 import UndefinedError

from urmc_widgets.publish.html import render_page
from urmc_widgets.publish.static_fallback import render_notebook_output
from urmc_widgets.text.result_repr import ResultDisplay
from urmc_widgets.text.table_builder import build_table, create_text_column, select_rows
from urmc_widgets.text.templating import render_template

MARKUP = "</script><!-- <b>{{ 1 + 1 }} & \"$a$\"\n  'x'"


def parse_html(html):
    return BeautifulSoup(html, "html.parser")


def test_an_undefined_variable_raises():
    with pytest.raises(UndefinedError, match="paragraphs"):
        render_template("publish/templates/header.html", title="Title")


def test_indentation_is_removed_from_the_template_but_not_from_values():
    html = render_template("publish/templates/header.html", title="", paragraphs=["a\n  b"])
    assert html == '<header class="prose" data-static><p dir="auto">a\n  b</p></header>'


def test_markup_in_a_table_stays_text():
    table = build_table([create_text_column(MARKUP, [MARKUP])], notes=[MARKUP], caption=MARKUP)
    document = parse_html(ResultDisplay(MARKUP, [MARKUP], [table], [MARKUP]).to_html())
    assert [element.text for element in document.select("p, caption, th, td, li")] == [MARKUP] * 7


def test_markup_in_a_script_element_stays_text():
    document = parse_html(render_page({"label": MARKUP}, title=MARKUP, body=""))
    assert document.title.text == MARKUP
    assert json.loads(document.find(id="urmc-state").text)["state"] == {"label": MARKUP}


@pytest.mark.parametrize(
    ("top", "bottom", "expected"),
    [
        (1, 1, ["a", "2 more", "d"]),
        (1, 0, ["a", "3 more"]),
        (0, 1, ["3 more", "d"]),
        (2, 2, ["a", "b", "c", "d"]),
    ],
)
def test_an_ellipsis_row_replaces_the_omitted_rows(top, bottom, expected):
    selection = select_rows(4, top, bottom)
    column = create_text_column("name", ["abcd"[index] for index in selection.indices])
    document = parse_html(ResultDisplay("Title", [], [build_table([column], selection)]).to_html())
    assert [cell.text for cell in document.select("td")] == expected


@pytest.mark.parametrize("is_in_container", [False, True])
def test_a_notebook_output_has_the_fallback_and_a_script(is_in_container):
    html = render_notebook_output(
        "<p>Summary</p>", "id", {"_objects": b"abc"}, is_in_container=is_in_container
    )
    document = parse_html(html)
    assert document.p.text == "Summary"
    assert document.p.parent.has_attr("data-urmc-boxed") == is_in_container
    data_script, loader_script = document.select("script")
    assert json.loads(data_script.text) == [{"path": ["_objects"], "data": "YWJj"}]
    assert loader_script.text
