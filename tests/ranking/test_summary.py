import html
import re

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.note_helpers import extract_values, get_note
from urmc_widgets.cli.report import iter_report_lines
from urmc_widgets.publish.static_fallback import Fallback
from urmc_widgets.tables.columns.exclusion_reason import ExclusionReason
from urmc_widgets.tables.notes import NoteKind

PAPER_TABLE = urmc.datasets.load("eight_countries")
RENDERERS = {
    "text": repr,
    "html": lambda ranking: ranking._repr_html_(),
    "latex": urmc.to_latex,
    "markdown": urmc.to_markdown,
    "terminal": lambda ranking: "\n".join(iter_report_lines(ranking, 20)),
    "widget fallback": lambda ranking: Fallback.from_ranking(
        ranking, with_objects=True
    ).render_text(),
}


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
def test_multi_level_label_is_formatted_identically_by_every_renderer(render):
    labels = pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["group", "year"])
    output = render(urmc.rank(pd.DataFrame({"x": [1, 2, 3, 5], "y": [2, 1, 4, 9]}, labels)))
    assert "a / 1" in output
    assert "group / year" in output


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
def test_every_renderer_reports_that_no_direction_is_confirmed(render):
    assert "No direction has been confirmed" in render(urmc.rank(PAPER_TABLE))


def test_a_ranking_prints_as_a_summary():
    ranking = urmc.rank(PAPER_TABLE[["GDP", "IMR"]][:3].assign(k=1))
    lines = repr(ranking).splitlines()
    assert lines[:2] == ["URMC ranking of 3 objects by 2 attributes", ranking.rewards]
    start = lines.index("rank  country  score")
    assert lines[start + 1 : start + 8] == [
        "   1  Germany  49.98",
        "   2  Finland  49.89",
        "   3  France   -2.79",
        "",
        "attribute  rewards  weight  influence",
        "GDP           high  +1.000         5%",
        "IMR            low  -1.000        95%",
    ]
    note = get_note(ranking, NoteKind.EXCLUDED_COLUMNS)
    assert extract_values(note.text, ["GDP", "IMR", "k", *ExclusionReason]) == [
        "k",
        ExclusionReason.CONSTANT,
    ]
    assert f"- {note}" in lines


def test_findings_and_their_remedies_come_before_the_ranking():
    table = urmc.datasets.simulate(objects=100, seed=0).data
    ranking = urmc.rank(table.assign(skewed=np.exp(2 * table.iloc[:, 0].rank(pct=True) ** 9 * 3)))
    (finding, *_) = ranking.findings
    for output in (repr(ranking), html.unescape(ranking._repr_html_())):
        assert output.index(finding.message) < output.index(finding.remedies[0].spelt())
        assert output.index(finding.remedies[0].spelt()) < output.rindex("score")


def test_long_summary_shows_top_and_bottom_rows_and_every_attribute():
    table = pd.DataFrame(np.random.default_rng(2).normal(size=(1000, 30)))
    table = table.rename(index="r{}".format, columns="c{}".format)
    table.iloc[:5, 3:] = np.nan
    ranking = urmc.rank(table)
    best_first = ranking.table.dropna(subset="rank").index
    for output in (repr(ranking), ranking._repr_html_()):
        # The finding on the column order also names two rows.
        rows = re.sub(r"r\d+ leads in place of r\d+", "", output)
        assert re.findall(r"\br\d+\b", rows) == [*best_first[:10], *best_first[-3:]]
        assert "982 more" in output
        assert "5 unranked" in output
        assert set(re.findall(r"\bc\d+\b", output)) == set(table.columns)


def test_close_scores_have_enough_decimals_to_be_distinct():
    table = pd.DataFrame({"a": [1, 2, 4], "b": [1, 3, 4]}) + 100_000
    assert len(set(re.findall(r"185\.\d+", repr(urmc.rank(table))))) == 3


def test_user_text_is_escaped_in_a_summary():
    unsafe_text = "<img src=x> $a$ \x1b[2J\n"
    table = PAPER_TABLE.rename(
        index={"USA": unsafe_text}, columns={"GDP": unsafe_text}
    ).rename_axis(unsafe_text)
    ranking = urmc.rank(table.assign(**{unsafe_text + "!": 1}))
    for result in (ranking, ranking.model):
        html = result._repr_html_()
        assert "&lt;img src=x&gt;" in html
        assert "<img" not in html
        assert "$a$" not in html
        assert "\x1b" not in repr(result)


def test_label_can_be_passed_as_its_displayed_text():
    labels = pd.MultiIndex.from_product([["a", "b"], [1, 2]])
    ranking = urmc.rank(pd.DataFrame({"x": [1, 2, 3, 5], "y": [2, 1, 4, 9]}, labels))
    assert ranking.explain("b / 1").sentence == ranking.explain(("b", 1)).sentence
