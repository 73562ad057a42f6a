import re

import mistune
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import urmc_widgets as urmc
from tests.export_helpers import EDGE_CASE_NAMES, PRIVATE_STRINGS, write_private_file
from urmc_widgets.text.latex_table import escape_latex

PAPER_RANKING = urmc.rank(urmc.datasets.load("eight_countries"))
TABLE_NAMES = ["data", "normalized", "correlations", "weights", "ranking", "trace"]
NAMES = [
    *EDGE_CASE_NAMES,
    "a|b \\| c",
    "[link](x)",
    "*star* **two**",
    "www.example.org ~~x~~",
    "end\\",
]


def parse_markdown(markdown):
    page = BeautifulSoup(mistune.html(markdown), "html.parser")
    allowed_tags = {"table", "thead", "tbody", "tr", "th", "td", "p", "span"}
    assert {tag.name for tag in page.find_all()} <= allowed_tags
    rows = [[cell.text for cell in row.find_all(["th", "td"])] for row in page.find_all("tr")]
    return rows, [note.text for note in page.find_all("p")]


def rank_with_missing_values():
    data = urmc.datasets.load("eight_countries").astype(float)
    data.loc["UK", "Tub"] = np.nan
    data.loc["Finland", ["GDP", "LEB"]] = np.nan
    return urmc.rank(data)


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("data", "Finland 30469 79.09 3 3"),
        ("normalized", "Finland 73.11 97.43 23.08 42.86"),
        ("correlations", "GDP 1.00 −0.80 −0.39 0.70"),
        ("weights", "GDP 1.90 30%"),
        ("ranking", "USA 158.97 1"),
        ("trace", "1 GDP LEB −0.80 F 0.00 0.00 0.80 −0.80"),
    ],
)
def test_the_first_row_of_each_table_matches_the_paper(table, row):
    assert parse_markdown(urmc.to_markdown(PAPER_RANKING, table))[0][1] == row.split()
    latex_row = " & ".join(row.split()).replace("−", "$-$").replace("%", r"\%")
    assert latex_row + r" \\" in urmc.to_latex(PAPER_RANKING, table)


def test_imputed_values_and_unranked_objects_are_marked():
    rows, notes = parse_markdown(urmc.to_markdown(rank_with_missing_values()))
    assert [row[0] for row in rows if row[1].startswith("†")] == ["UK"]
    assert rows[-1] == ["Finland", "–", "–"]
    assert [note[0] for note in notes] == ["T", "†", "–"]
    rows, _ = parse_markdown(urmc.to_markdown(rank_with_missing_values(), "normalized"))
    assert [(row[0], row.index(cell)) for row in rows for cell in row if "†" in cell] == [("UK", 4)]


def test_the_bottom_of_a_ranking_is_its_worst_ranked_objects():
    rows, notes = parse_markdown(urmc.to_markdown(rank_with_missing_values(), top=1, bottom=2))
    assert [row[2] for row in rows[1:]] == ["1", "⋮", "6", "7"]
    assert notes[-1].startswith("Left out: 1 object")


def test_the_trace_notes_the_final_flip():
    _, notes = parse_markdown(
        urmc.to_markdown(PAPER_RANKING.rerank(lower_is_better="GDP", others="follow"), "trace")
    )
    assert "every weight changes sign" in notes[0]


def test_names_are_escaped_in_markdown():
    values = np.random.default_rng(0).uniform(1, 9, (len(NAMES), len(NAMES)))
    ranking = urmc.rank(pd.DataFrame(values, [*NAMES[:-1], "two\r\nlines"], NAMES))
    rows, _ = parse_markdown(urmc.to_markdown(ranking, "normalized"))
    assert rows[0][1:] == NAMES
    assert [row[0] for row in rows[1:]] == [*NAMES[:-1], "two lines"]
    assert parse_markdown(urmc.to_markdown(ranking))[1] == [ranking.rewards]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("$x$ & 5% a_b #1", r"\$x\$ \& 5\% a\_b \#1"),
        ("[a] *b", "{[}a] {*}b"),
        ("<a|b>", r"\textless{}a\textbar{}b\textgreater{}"),
        ("~^^M", r"\textasciitilde{}\textasciicircum{}\textasciicircum{}M"),
        ("a--b\n\nc", r"a-\kern0pt-b c"),
        ("CO₂ ≥ α, Côte 🧲", r"CO$_2$ $\geq$ $\alpha$, Côte 🧲"),
    ],
)
def test_names_are_escaped_in_latex(text, source):
    assert escape_latex(text) == source
    ranking = urmc.rank(pd.DataFrame([[1, 2], [2, 1], [4, 5]], [text, "b", "c"], [text, "y"]))
    for table in TABLE_NAMES:
        assert source in urmc.to_latex(ranking, table)


def test_a_large_latex_table_is_split_into_longtables():
    ranking = urmc.rank(
        pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (60, 20))).add_prefix("x")
    )
    source = urmc.to_latex(ranking, "normalized")
    layouts = re.findall(r"\\begin\{longtable\}\{l(r+)\}", source)
    assert len(layouts) > 1
    assert len("".join(layouts)) == 20
    assert source.startswith(r"% Needs \usepackage{booktabs,longtable}")
    assert urmc.to_latex(PAPER_RANKING, "trace").count(r"\toprule") == 1


@pytest.mark.parametrize("write", [urmc.to_latex, urmc.to_markdown])
def test_a_saved_table_contains_no_excluded_data(write, tmp_path):
    ranking, path = urmc.rank(write_private_file(tmp_path)), tmp_path / "table"
    for table in TABLE_NAMES:
        text = write(ranking, table, path=path)
        assert path.read_text("utf-8") == text
        assert not any(private_string in text for private_string in PRIVATE_STRINGS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"table": "normalised"}, "Did you mean 'normalized'"),
        ({"digits": -1}, "digits="),
        ({"top": 0}, "top="),
    ],
)
def test_the_error_names_the_invalid_option(options, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.to_latex(PAPER_RANKING, **options)


def rank_random_table(names):
    values = np.random.default_rng(0).normal(size=(9, len(names)))
    return urmc.rank(pd.DataFrame(values, columns=names), others="keep")


@pytest.mark.parametrize("table", ["data", "normalized", "correlations"])
def test_headers_wrap_between_the_words_of_an_identifier_to_avoid_a_split(table):
    names = ["bill_length_mm", "billDepthMillimetres", "flipper.length.mm", "body_mass_grams"]
    source = urmc.to_latex(rank_random_table(names), table, digits=2)
    assert source.count(r"\toprule") == 1
    for header in (r"bill\_\\length\_\\mm", r"bill\\Depth\\Millimetres", r"flipper.\\length.\\mm"):
        assert header in source


@pytest.mark.parametrize("name", ["electroencephalographically", "A long name " * 6])
def test_a_correlation_matrix_has_numbered_columns_to_avoid_a_split(name):
    ranking = rank_random_table([f"{name}{suffix}" for suffix in "abcd"])
    source = urmc.to_latex(ranking, "correlations")
    assert source.count(r"\toprule") == 1
    assert r"Attribute & (1) & (2) & (3) & (4) \\" in source
    assert f"(3) {name}c" in source
    # Rows that are omitted could not name their columns.
    assert "(1)" not in urmc.to_latex(ranking, "correlations", top=2)


@pytest.mark.parametrize(
    ("digits", "expected_row"),
    [(None, ["-1.23456", "30469"]), (0, ["-1", "30469"]), (2, ["-1.23", "30469"])],
)
def test_digits_rounds_the_fractional_columns_of_the_data_table(digits, expected_row):
    ranking = urmc.rank({"a": [-1.23456, -2.5, -7], "b": [30469, 20000, 10500]})
    rows, _ = parse_markdown(urmc.to_markdown(ranking, "data", digits=digits))
    assert [cell.replace("−", "-") for cell in rows[1][1:]] == expected_row
    assert " & ".join(expected_row).replace("-", "$-$") in urmc.to_latex(
        ranking, "data", digits=digits
    )
