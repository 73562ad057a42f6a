"""The text and tables of a saved explorer page, as rendered without JavaScript."""

import gzip
import io
import json
import re
from base64 import b64decode

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import urmc_widgets as urmc
from tests.export_helpers import EDGE_CASE_NAMES, create_edge_case_table
from tests.rpc_client import edit_cell, exclude_objects
from urmc_widgets.widgets import static_state
from urmc_widgets.widgets.payloads.serialization import unpack_payload

PAPER_DATA = urmc.datasets.load("eight_countries")


@pytest.fixture
def save_page(tmp_path):
    def save_page(widget, analyses=False, **options):
        widget.save_html(tmp_path / "page.html", analyses=analyses, **options)
        return BeautifulSoup((tmp_path / "page.html").read_text(encoding="utf-8"), "html.parser")

    yield save_page
    ipywidgets.Widget.close_all()


def read_buffers(page):
    state = json.loads(page.find(id="urmc-state").string)
    return {buffer["path"][0]: b64decode(buffer["data"]) for buffer in state["buffers"]}


def generate_noise_table(object_count):
    return pd.DataFrame(np.random.default_rng(0).normal(9, 1, (object_count, 3)), columns=[*"abc"])


def test_the_report_starts_with_the_ranking_and_its_rewards(save_page):
    ranking = urmc.rank(urmc.datasets.load("countries"))
    page = save_page(urmc.explore(ranking), title="Lives", description="One.\n\nTwo.")
    texts = list(page.main.stripped_strings)
    assert [page.title.string, *texts[:4]] == ["Lives", "Lives", "One.", "Two.", ranking.rewards]
    top_labels, all_labels = (
        [row("td")[1].text for row in table.tbody("tr")]
        for table in (page.table, page("table")[-1])
    )
    assert (top_labels, all_labels) == (list(ranking.table.index[:10]), list(ranking.table.index))
    assert {*ranking.public_notes, *(finding.message for finding in ranking.findings)} <= set(texts)


def test_the_title_description_and_tables_are_escaped(save_page):
    edge_case_text = " ".join(EDGE_CASE_NAMES)
    page = save_page(
        urmc.explore(create_edge_case_table()),
        True,
        title=edge_case_text,
        description=edge_case_text,
    )
    assert [page.title.text, page.h1.text, page.header.p.text] == [edge_case_text] * 3
    assert {row("td")[1].text for row in page.table.tbody("tr")} == set(EDGE_CASE_NAMES)
    assert page.main(["img", "script"]) == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "Nobody has confirmed which way is better"),
        ({"lower_is_better": "IMR"}, "lower is better for IMR. The rest are on the sides where"),
        ({"lower_is_better": "GDP", "others": "follow"}, "The rest follow these by correlation"),
        ({"others": "higher"}, "higher is better for every attribute"),
        ({"normalize": "rank"}, "replaced by its place"),
        ({"correlation": "spearman"}, "Spearman's correlation"),
        ({"order": "strongest"}, "strongly correlated attributes were taken first"),
        ({"transform": {"GDP": "log"}}, "its logarithm"),
    ],
)
def test_the_report_describes_the_methodology(save_page, options, expected):
    assert expected in save_page(urmc.explore(PAPER_DATA, **options)).main.text


def test_the_report_discloses_exclusions_and_edits(save_page):
    explorer = urmc.explore(PAPER_DATA)
    exclude_objects(explorer, 0)
    edit_cell(explorer, 0, "LEB", "70")
    text = save_page(explorer).main.text
    assert re.search(r"(?<!\d)1 [^.]* 8 rows[^.]* left out", text)
    assert re.search(r"\b1 value[^.]* changed", text)


def test_analyses_are_included_only_if_enabled(save_page):
    explorer = urmc.explore(PAPER_DATA)
    page = save_page(explorer, analyses=True)
    for name in ("_stability", "_comparison"):
        panel = unpack_payload(read_buffers(page)[name])["result"]
        assert all(text in page.main.text for text in [panel["headline"], *panel["sentences"]])
    page = save_page(explorer, analyses=False)
    assert "Would it hold" not in page.main.text
    assert "_stability" not in read_buffers(page)


@pytest.mark.parametrize(
    ("create_widget", "options"),
    [(urmc.explore, {"report": False}), (urmc.lesson, {}), (urmc.Poles, {})],
)
def test_pages_without_a_report_have_a_header_and_the_widget(save_page, create_widget, options):
    page = save_page(create_widget(PAPER_DATA), title="Week 3", **options)
    assert [child.name for child in page.main.children] == ["header", "div"]


def test_twelve_thousand_rows_are_all_in_the_page_and_in_its_csv(save_page):
    ranking = urmc.rank(generate_noise_table(12_000))
    buffers = read_buffers(save_page(urmc.explore(ranking)))
    assert len(unpack_payload(buffers["_objects"])["labels"]) == 12_000
    table = pd.read_csv(io.BytesIO(gzip.decompress(buffers["_csv"])), index_col=0)
    np.testing.assert_allclose(table, ranking.table.astype(float))


def test_truncation_emits_a_warning_and_a_notice_in_the_page(save_page, monkeypatch):
    monkeypatch.setattr(static_state, "MAX_PAGE_OBJECTS", 11_000)
    explorer = urmc.explore(generate_noise_table(12_000))
    with pytest.warns(UserWarning, match=r"holds [\d,]+ of the 12,000 rows") as warnings:
        page = save_page(explorer)
    embedded_count = len(unpack_payload(read_buffers(page)["_objects"])["labels"])
    assert f"holds {embedded_count:,} of" in str(warnings[0].message)
    assert str(warnings[0].message) in page.main.text
    assert page.find(id="urmc-csv") is None


@pytest.mark.parametrize(
    "create_widget", [urmc.explore, urmc.Poles, lambda path: urmc.lesson(urmc.rank(path))]
)
def test_the_input_file_is_never_overwritten(save_page, tmp_path, create_widget):
    path = tmp_path / "t.csv"
    PAPER_DATA.to_csv(path)
    original_bytes, widget = path.read_bytes(), create_widget(path)
    (tmp_path / "link.html").symlink_to(path)
    if create_widget is urmc.explore:
        edit_cell(widget, 0, "LEB", "70")
    for name in ("t.csv", "link.html"):
        with pytest.raises(urmc.InputError, match="file being read"):
            widget.save_html(tmp_path / name)
    assert path.read_bytes() == original_bytes


@pytest.mark.parametrize("option", [{"title": 3}, {"description": ["a"]}, {"analyses": "no"}])
def test_an_invalid_option_is_rejected(save_page, option):
    with pytest.raises(urmc.InputError, match=next(iter(option))):
        save_page(urmc.explore(PAPER_DATA), **option)
