import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import urmc_widgets as urmc
from tests.export_helpers import (
    EDGE_CASE_NAMES,
    PRIVATE_STRINGS,
    create_edge_case_table,
    write_private_file,
)
from urmc_widgets.publish.static_fallback import Fallback
from urmc_widgets.text.number_formatting import format_fixed


def render_tables(ranking, with_objects=True):
    soup = BeautifulSoup(
        Fallback.from_ranking(ranking, with_objects=with_objects).render_html("id"), "html.parser"
    )
    rows = [table.tbody("tr") for table in soup("table")]
    return [
        [[cell.text for cell in row("td") if cell.text] for row in table_rows]
        for table_rows in rows
    ]


@pytest.fixture
def paper_ranking():
    return urmc.rank(urmc.datasets.load("eight_countries"))


def test_the_fallback_shows_the_weights_and_the_top_objects(paper_ranking):
    weights, top_rows = render_tables(paper_ranking)
    assert [row[2] for row in weights] == ["+1.90", "−1.76", "−0.98", "+1.53"]
    assert [label for _, label, _ in top_rows] == list(paper_ranking.table.index)
    assert [score for _, label, score in top_rows if label == "Finland"] == [
        format_fixed(paper_ranking.scores["Finland"])
    ]


def test_plain_text_has_the_same_content_as_html(paper_ranking):
    text = Fallback.from_ranking(paper_ranking, with_objects=True).render_text()
    assert paper_ranking.rewards in text
    lines = [line.split() for line in text.splitlines()]
    for table in render_tables(paper_ranking):
        for row in table:
            assert " ".join(row).replace("−", "-").split() in lines


def test_ties_are_truncated_at_ten_rows_and_unranked_objects_are_omitted():
    values = [np.nan] + [9.0] * 15 + [1.0, 2.0]
    ranking = urmc.rank(
        pd.DataFrame({"a": values, "b": values}, index=[f"o{i}" for i in range(18)])
    )
    assert [row[:2] for row in render_tables(ranking)[1]] == [["1", f"o{i}"] for i in range(1, 11)]


def test_a_fallback_without_objects_contains_no_object_label(paper_ranking):
    fallback = Fallback.from_ranking(paper_ranking, with_objects=False)
    assert len(render_tables(paper_ranking, with_objects=False)) == 1
    assert "Finland" not in fallback.render_text() + fallback.render_html("id")


def test_names_are_escaped():
    weights, top_rows = render_tables(urmc.rank(create_edge_case_table()))
    assert [row[0] for row in weights] == list(create_edge_case_table().columns)
    assert {label for _, label, _ in top_rows} == set(EDGE_CASE_NAMES)


def test_plain_text_has_no_terminal_control_characters():
    table = create_edge_case_table().rename(index={EDGE_CASE_NAMES[0]: "red\x1b[31m\nline"})
    assert (
        "red [31m line" in Fallback.from_ranking(urmc.rank(table), with_objects=True).render_text()
    )


def test_excluded_columns_are_not_disclosed(tmp_path):
    ranking = urmc.rank(write_private_file(tmp_path))
    fallback = Fallback.from_ranking(ranking, with_objects=True)
    assert "Patient id" in ranking.skipped
    output = fallback.render_text() + fallback.render_html("id")
    assert [text for text in PRIVATE_STRINGS if text in output] == []
