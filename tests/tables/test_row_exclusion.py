"""Titles, totals and footnotes are excluded from a file, and similar objects are kept."""

import pandas as pd
import pytest

from tests.note_helpers import summarize_notes
from tests.tables.sample import CLEAN_CSV, CSV_HEADER, CSV_ROWS, EUROPEAN_CSV, EXPECTED_TABLE
from urmc_widgets import InputError, rank
from urmc_widgets.tables.notes import NoteKind, get_attached_notes

# Content, note kind, and the note's numbers: the row count, then the row numbers or their range.
EXCLUSION_CASES = {
    "title": ("Life, work, and more\n\n" + CLEAN_CSV, NoteKind.ROWS_ABOVE_HEADER, [1, 1]),
    "title over semicolons": (
        "Life, 2024\nOurs, all ours\n" + EUROPEAN_CSV,
        NoteKind.ROWS_ABOVE_HEADER,
        [2, 1, 2],
    ),
    "export details": (
        "Source,Us\nYear,2024\nRows,4\nPage,1\n" + CLEAN_CSV,
        NoteKind.ROWS_ABOVE_HEADER,
        [4, 1, 4],
    ),
    "wide export details": ("Made,today,by,us\n\n" + CLEAN_CSV, NoteKind.ROWS_ABOVE_HEADER, [1, 1]),
    "title in two lines": ('"Life\nand work"\n' + CLEAN_CSV, NoteKind.ROWS_ABOVE_HEADER, [1, 1]),
    "group names": (",Money,Health,\n" + CLEAN_CSV, NoteKind.ROWS_ABOVE_HEADER, [1, 1]),
    "repeated group names": (
        "Place,Facts,Facts,Facts\n" + CLEAN_CSV,
        NoteKind.ROWS_ABOVE_HEADER,
        [1, 1],
    ),
    "units": (
        CSV_HEADER + ",dollars a head,age,pp\n" + CSV_ROWS,
        NoteKind.ROWS_BELOW_HEADER,
        [1, 2],
    ),
    "labelled units": (
        CSV_HEADER + "Unit,USD,years,%\n" + CSV_ROWS,
        NoteKind.ROWS_BELOW_HEADER,
        [1, 2],
    ),
    "years": (CSV_HEADER + ",2022,2021,2022\n" + CSV_ROWS, NoteKind.ROWS_BELOW_HEADER, [1, 2]),
    "column numbers": (
        CSV_HEADER + ",(1),(2),(3)\n" + CSV_ROWS,
        NoteKind.ROWS_BELOW_HEADER,
        [1, 2],
    ),
    "empty rows": (
        CLEAN_CSV.replace("Fin", "\n,,,\n  \nFin") + ",,,\n\n",
        NoteKind.EMPTY_ROWS,
        [3],
    ),
    "second header": (
        CLEAN_CSV.replace("Fin", CSV_HEADER + "Fin"),
        NoteKind.REPEATED_HEADER_ROWS,
        [1, 4],
    ),
    "full marks": (
        CSV_HEADER + "  Points Possible,50000,100,5\n" + CSV_ROWS,
        NoteKind.MAXIMUM_SCORE_ROWS,
        [1, 2],
    ),
    "notice": (
        CSV_HEADER
        + '"By the rules of this area, some listings are not in the download"\n'
        + CSV_ROWS,
        NoteKind.HEADING_ROWS,
        [1, 2],
    ),
    "comment": (CLEAN_CSV.replace("Fin", "# north\nFin"), NoteKind.HEADING_ROWS, [1, 4]),
    "total": (CLEAN_CSV + "Total,60235,269.64,-2\n", NoteKind.AGGREGATE_ROWS, [1, 6]),
    "total with rates": (CLEAN_CSV + "TOTAL,60235,71.3,\n", NoteKind.AGGREGATE_ROWS, [1, 6]),
    "total first": (
        CSV_HEADER + "Gesamt,60235,71.3,0.1\n" + CSV_ROWS,
        NoteKind.AGGREGATE_ROWS,
        [1, 2],
    ),
    "total with no label": (CLEAN_CSV + ",60235,269.64,-2\n", NoteKind.AGGREGATE_ROWS, [1, 6]),
    "total with any label": (
        CLEAN_CSV + "Our four,60235,269.64,-2\n",
        NoteKind.AGGREGATE_ROWS,
        [1, 6],
    ),
    "subtotals": (
        CLEAN_CSV.replace("Fin", "Africa total,2496,110.05,-1\nFin")
        + "Europe total,57739,159.59,-1\nTotal,60235,269.64,-2\n",
        NoteKind.AGGREGATE_ROWS,
        [3, 4, 7, 8],
    ),
    "summaries": (
        CLEAN_CSV + "Total,60235,269.64,-2\nAverage,15059,67.4,-0.5\nMax,30469,80.5,2\n",
        NoteKind.AGGREGATE_ROWS,
        [3, 6, 8],
    ),
    "footnotes": (CLEAN_CSV + "a. Estimated.,,,\nAsk us,,,\n", NoteKind.FOOTER_ROWS, [2, 6, 7]),
    "footnote apart": (CLEAN_CSV + ",,,\nAsk us,,,\n", NoteKind.FOOTER_ROWS, [1, 7]),
    "footnote with commas": (
        CLEAN_CSV + "Source: Us, 2020, a, b, c\n",
        NoteKind.FOOTER_ROWS,
        [1, 6],
    ),
    "details below": (CLEAN_CSV + "\nAuthor,Us,,\nRows:,4,,\n", NoteKind.FOOTER_ROWS, [2, 7, 8]),
    "total and footnote": (
        CLEAN_CSV + "Total,60235,,\n\nSource: us\n",
        NoteKind.AGGREGATE_ROWS,
        [1, 6],
    ),
}


@pytest.mark.parametrize(
    ("content", "kind", "numbers"), EXCLUSION_CASES.values(), ids=EXCLUSION_CASES
)
def test_non_object_rows_are_excluded_with_a_note(read_csv, content, kind, numbers):
    table = read_csv(content)
    pd.testing.assert_frame_equal(table, EXPECTED_TABLE, check_exact=True)
    assert (kind, numbers) in summarize_notes(table)


def test_a_clean_file_has_no_notes(read_csv):
    assert read_csv(CLEAN_CSV + "\n").attrs["urmc_notes"] == ()


@pytest.mark.parametrize(
    "row",
    [
        "Total,18463,61.5,1",
        "Total,41000,81.5,3",
        "Total Energies,60236,61.5,1",
        "Average,100,61.5,1",
        "Max,30469,60,1",
        "Note 10,5,6,7",
        "Source: Code,5,6,7",
        "#1 Pizza,5,6,7",
        "Zimbabwe,,,",
        "Zimbabwe,..,..,..",
        "None,,,",
        "St. Lucia,,,",
        "Democratic People's Republic of North Korea,,,",
    ],
)
def test_an_object_in_the_last_row_is_kept(read_csv, row):
    assert read_csv(f"{CLEAN_CSV}{row}\n")["country"].tolist() == [
        *EXPECTED_TABLE["country"],
        row.split(",")[0],
    ]


def test_a_coincidental_sum_of_small_integers_is_not_a_total(read_csv):
    assert len(read_csv("name,a,b\nA,1,2\nB,2,4\nC,3,6\nD,6,12\n")) == 4
    assert len(read_csv("name,a,b\nA,1,9\nB,2,4\nC,3,6\nTotal,6,5\n")) == 4


@pytest.mark.parametrize("last_row", ["Total,90,6.1", "Average,30,5.5"])
def test_summaries_of_round_numbers_are_excluded(read_csv, last_row):
    assert len(read_csv(f"name,a,b\nA,10,2.5\nB,30,4.5\nC,50,9.5\n{last_row}\n")) == 3


def test_a_last_label_that_resembles_the_others_is_not_a_footnote(read_csv):
    assert len(read_csv("film,a,b\nAlien: Covenant,1,2\nUp,3,4\nDune: Part Two,,\n")) == 3


def test_an_inexact_total_is_kept_with_a_note(read_csv):
    content = CLEAN_CSV + "Total,70000,300,-2\n"
    assert summarize_notes(read_csv(content)) == [(NoteKind.POSSIBLE_TOTAL_ROWS, [1, 6])]
    pd.testing.assert_frame_equal(read_csv(content, skip_rows=6), EXPECTED_TABLE)
    assert len(read_csv(content, keep_rows=[6])) == 5
    assert len(read_csv(CLEAN_CSV + "Total,60235,269.64,-2\n", keep_rows=[6])) == 5


def test_a_heading_in_a_rank_column_is_excluded(read_csv):
    table = read_csv("rank,name,a,b\nHigh,,,\n1,A,5,6\n2,B,4,5\nLow,,,\n3,C,1,2\n")
    assert table["rank"].tolist() == [1, 2, 3]
    assert summarize_notes(table) == [(NoteKind.HEADING_ROWS, [2, 2, 5])]


TOWNS_CSV = (
    "name,a,rate,c\nAlba,12,3.5,40\nBree,25,1.5,10\nCork,31,2.5,35\nDale,47,9.5,22\nEly,53,4.5,61\n"
)


@pytest.mark.parametrize(
    "footer",
    [
        ",168,4.1,168",
        "All towns,168,4.1,168",
        "Total 5 towns,168,4.1,",
        "Average,34,4.3,34",
        "Total,168,21.5,168\nAverage,33.6,4.3,33.6\nStd dev,16.6,3.1,19.3",
        "Min,12,1.5,10\nMax,53,9.5,61",
    ],
)
def test_trailing_summary_rows_are_excluded(read_csv, footer):
    assert read_csv(f"{TOWNS_CSV}{footer}\n")["name"].tolist() == [
        "Alba",
        "Bree",
        "Cork",
        "Dale",
        "Ely",
    ]


@pytest.mark.parametrize("last_row", [",167,4.1,30", "All Saints,60,4.1,30"])
def test_a_last_row_that_matches_no_sum_is_kept(read_csv, last_row):
    assert len(read_csv(f"{TOWNS_CSV}{last_row}\n")) == 6


def test_a_label_with_a_keyword_is_kept_despite_a_coincidental_signed_sum(read_csv):
    rows = "A,1.5,3\nB,-2.1,8\nC,0.9,5\nD,0.4,1\nBay Media Group,0.7,4\nE,1.1,2\n"
    assert len(read_csv("name,bias,polls\n" + rows)) == 6


def test_a_row_named_max_with_the_maximum_values_is_ambiguous(read_csv, as_file):
    content = "name,a,b\nAda,1,2\nBen,2,5\nCy,5,4\nMax,5,5\n"
    with pytest.raises(InputError, match=r"(?s)'Max' may be.*keep_rows=\[5\]"):
        rank(as_file(content))
    assert len(read_csv(content)) == 4


def test_a_row_of_zeros_with_the_team_code_min_is_kept(read_csv):
    rows = "Ada,ARI,5,3\nBen,BOS,2,1\nCy,MIN,0,0\nDi,MIL,4,4\n"
    assert len(read_csv("name,team,hits,runs\n" + rows)) == 4


def test_a_row_in_the_category_average_is_kept(read_csv):
    grades = ["average", "good", "average", "poor", "average", "average", "good"]
    rows = [
        f"Car {number},{grade},{10 * number},{90 - 7 * number}\n"
        for number, grade in enumerate(grades, 1)
    ]
    assert len(read_csv("car,grade,a,b\n" + "".join(rows) + "Volvo,average,41,61\n")) == 8


def test_each_note_has_the_kind_of_the_rows_that_it_reports(read_csv):
    content = f"Title\n{CLEAN_CSV}\n{CLEAN_CSV}Source: us\n"
    assert [note.kind for note in get_attached_notes(read_csv(content, skip_rows=4))] == [
        NoteKind.ROWS_ABOVE_HEADER,
        NoteKind.SKIPPED_ROWS,
        NoteKind.REPEATED_HEADER_ROWS,
        NoteKind.FOOTER_ROWS,
        NoteKind.EMPTY_ROWS,
    ]
