"""Parsing of multipliers, units, flags, durations and ordinal levels, and of similar text."""

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.note_helpers import extract_values, get_notes
from urmc_widgets.tables.notes import NoteKind

BASE_COLUMNS = {"name": ["Ada", "Ben", "Cy", "Di"], "a": [1.5, 2, 4, 3], "b": [2, 3, 9.5, 4]}
NAN = np.nan

AFFIX_CASES = [
    ("$1.2bn|$880m|$95k|$950", [1.2e9, 8.8e8, 95e3, 950]),
    ("1,2 Mrd. €|34,5 Mio. €|880 Tsd. €|-", [1.2e9, 3.45e7, 8.8e5, NAN]),
    ("1.2 billion|3 million|-4.5 million|17", [1.2e9, 3e6, -4.5e6, 17]),
    ("1.2亿|3400万|56万|900", [1.2e8, 3.4e7, 5.6e5, 900]),
    ("1.85 m|1.7 m|2.01m|1.6 m", [1.85, 1.7, 2.01, 1.6]),
    ("1,37кг|2,1кг|0,9кг|3кг", [1.37, 2.1, 0.9, 3]),
    ("1 year|2 years|10 Years|0", [1, 2, 10, 0]),
    ("540 m²|1,200 m²|80 m²|n/a", [540, 1200, 80, NAN]),
    ('13.3"|14"|15.6"|17"', [13.3, 14, 15.6, 17]),
    ("-3.5 °C|12 °C|20 °C|0.5 °C", [-3.5, 12, 20, 0.5]),
    ("$12/mo|$8/mo|$30/mo|$5/mo", [12, 8, 30, 5]),
    ("58.3|1:02.4|1:10,5|59.99", [58.3, 62.4, 70.5, 59.99]),
    ("59:30|1:02:03|26:00:00|1 day, 2:00:01", [3570, 3723, 93600, 93601]),
    ("2h 22m|45m|3h|1h 5m", [8520, 2700, 10800, 3900]),
    ("12.5 e|13 bu|: z|14", [12.5, 13, NAN, 14]),
    ("12*|13†|14 (p)|[x]", [12, 13, 14, NAN]),
    ("12%[a]|13%[note 2]|—[3]|9%", [12, 13, NAN, 9]),
    ('="12"|="1.5"|=""|7', [12, 1.5, NAN, 7]),
    ("83 [82-84]|80.5 [79-81]|70 (69–71)|60 ± 2", [83, 80.5, 70, 60]),
    ("100 kW (136 PS)|84 kW (114 PS)|9 kW (12 PS)|70 kW", [100, 84, 9, 70]),
    ("6,7 l/100 km|10,1 l/100 km|5,0 l/100 km|7,2 l/100 km", [6.7, 10.1, 5, 7.2]),
    ("256GB SSD|512GB SSD|64GB Flash Storage|500GB HDD", [256, 512, 64, 500]),
    ("↗4 587[2]|↘3 968|↗12|900", [4587, 3968, 12, 900]),
    ("8.1/10|10/10|4.5 out of 10|3 / 10", [8.1, 10, 4.5, 3]),
    ("ab 47 €|ab 12 €|9 €|ab 5,5 €", [47, 12, 9, 5.5]),
    ("1|T2|=2|4", [1, 2, 2, 4]),
    ("Yes|no|YES|n/a", [1, 0, 1, NAN]),
    ("да|нет|нет|да", [1, 0, 0, 1]),
]


@pytest.mark.parametrize(("cells", "expected"), AFFIX_CASES)
def test_affixed_numbers_parse_identically_from_a_frame_and_a_file(cells, expected, as_file):
    table = pd.DataFrame(BASE_COLUMNS | {"c": cells.split("|")})
    for data in (table, as_file(table)):
        ranking = urmc.rank(data)
        np.testing.assert_array_equal(ranking.values["c"], expected)
        assert "=" in cells or any(
            note.kind is NoteKind.CONVERTED_COLUMNS and "c" in extract_values(note.text, ["c"])
            for note in get_notes(ranking)
        )


@pytest.mark.parametrize(
    "cells", ["CHF 34184.-|CHF 12.–|CHF 4.50|CHF 7.-", "34.184,- €|12,-- €|4,50 €|7,- €"]
)
def test_a_dash_for_zero_cents_is_not_a_minus_sign(cells, as_file):
    table = pd.DataFrame(BASE_COLUMNS | {"c": cells.split("|")})
    for data in (table, as_file(table)):
        assert urmc.rank(data).values["c"].tolist() == [34184, 12, 4.5, 7]


@pytest.mark.parametrize(
    "cells", ["1.2M|3K|4M|5K", "1:02|2:13|3:04|4:51", "Yes|No|No|Yes", '="1"|="2"|="5"|="7"']
)
def test_long_and_short_columns_parse_identically(cells, as_file):
    table = pd.DataFrame(BASE_COLUMNS | {"c": cells.split("|")})
    expected, long_table = urmc.rank(table).values["c"].tolist(), pd.concat([table] * 2_500)
    for data in (long_table, as_file(long_table)):
        assert urmc.rank(data).values["c"].tolist() == expected * 2_500


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("c", "3M|Apple|7 Eleven|Shell"),
        ("c", "1A|2B|3C|1D"),
        ("c", "1st|2nd|3rd|4th"),
        ("c", "1960s|1970s|1980s|1990s"),
        ("c", "19:30|20:00|15:00|12:45"),
        ("Departure time", "09:37|14:02|18:11|06:59"),
        ("c", "94:32|51:66|40:41|38:50"),
        ("Skóre", "89:31|74:35|51:46|38:50"),
        ("c", "120/80|130/90|110/70|140/90"),
        ("c", "06/2021|07/2021|03/2021|11/2021"),
        ("c", "▲1.2|▼0.4|▲3|▼2"),
        ("c", "1. Single|2. Married|1. Single|2. Married"),
        ("c", "M|F|F|M"),
    ],
)
def test_text_that_resembles_affixed_numbers_stays_text(name, cells, as_file):
    table = pd.DataFrame(BASE_COLUMNS | {name: cells.split("|")})
    assert urmc.rank(table).skipped == urmc.rank(as_file(table)).skipped == {name: "text"}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("512MB|8GB|1TB|16 GB", [0.5, 8, 1024, 16]),
        ("800 g|1.2 kg|2 kg|950 g", [0.8, 1.2, 2, 0.95]),
        ("$5|$7|€6|$9", None),
        ("5 kg|7 kg|3 m|9 kg", None),
    ],
)
def test_mixed_units_raise_an_error_with_remedies(cells, expected, as_file):
    table = pd.DataFrame(BASE_COLUMNS | {"c": cells.split("|")})
    for data in (table, as_file(table)):
        with pytest.raises(urmc.InputError, match="one unit") as error:
            urmc.rank(data)
        first_ranking, second_ranking = (
            urmc.rank(data, **remedy) for remedy in error.value.remedies
        )
        assert ("c" in first_ranking.weights, "c" in second_ranking.weights) == (
            bool(expected),
            not expected,
        )
        if expected:
            np.testing.assert_allclose(first_ranking.values["c"], expected)


def test_a_model_applies_its_unit_conversion_to_new_rows():
    ranking = urmc.rank(BASE_COLUMNS | {"c": ["512MB", "8GB", "4GB", "16GB"]}, units="convert")
    assert ranking.model.score({"a": 1.5, "b": 2, "c": "512MB"}).item() == ranking.scores["Ada"]


@pytest.mark.parametrize(
    "cells", ["116d|118d|320d|530d", "0.5B|3B|7B|70B", "3060|3060 Ti|4070|4090", "108|208|308|3008"]
)
def test_a_model_column_is_the_label_even_if_it_looks_numeric(cells, as_file):
    table = pd.DataFrame(
        {"Model": cells.split("|"), "a": BASE_COLUMNS["a"], "b": BASE_COLUMNS["b"]}
    )
    for data in (table, as_file(table)):
        assert list(map(str, urmc.rank(data).labels)) == cells.split("|")


def test_parentheses_negate_a_number_except_in_a_review_count(as_file):
    cells = ["(242)", "(1,570)", "(9)", "(30)"]
    table = pd.DataFrame(BASE_COLUMNS | {"Reviews": cells, "Profit": ["(3)", "(15)", "(9)", "(4)"]})
    for data in (table, as_file(table)):
        assert urmc.rank(data).values.iloc[1, 2:].tolist() == [1570, -15]


def test_distances_can_be_headers_or_labels(as_file):
    table = urmc.read_table(
        as_file("name,100m,400m\nAda,10.5 s,48 s\nBen,11 s,50 s\nCy,12 s,51 s\n")
    )
    assert table.to_dict("list") == {
        "name": ["Ada", "Ben", "Cy"],
        "100m": [10.5, 11, 12],
        "400m": [48, 50, 51],
    }
    table = urmc.read_table(
        as_file("event,men,women\n100m,9.6,10.5\n200m,19.2,21.3\n400m,43,47.6\n")
    )
    assert table["event"].tolist() == ["100m", "200m", "400m"]


LEVELS = ["trifft nicht zu", "teils", "trifft zu", "trifft voll zu"]
LEVEL_INDICES = np.array(
    [[0, 0, 1], [1, 0, 0], [1, 1, 2], [2, 1, 1], [2, 2, 3], [3, 2, 2], [3, 3, 3], [0, 0, 0]]
)
SURVEY = pd.DataFrame(np.array(LEVELS)[LEVEL_INDICES], columns=["Frage A", "Frage B", "Frage C"])


def test_one_list_of_levels_applies_to_every_matching_column():
    table = SURVEY.assign(Ort=list("abcdefgh"), **{"Frage C": SURVEY["Frage C"].str.upper()})
    np.testing.assert_array_equal(urmc.rank(table, ordinal=LEVELS).values, LEVEL_INDICES)
    with pytest.raises(urmc.InputError, match=r"'teil'.* Did you mean 'teils'"):
        urmc.rank(table.replace({"Frage B": {"teils": "teil"}}), ordinal=LEVELS)
    with pytest.raises(urmc.InputError, match="no column holds them"):
        urmc.rank(table, ordinal=["Frage A", "Frage B"])


def test_remedies_infer_the_order_of_unknown_levels_from_the_data():
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(SURVEY)
    assert error.value.remedies == [{"ordinal": LEVELS}, {"ordinal": LEVELS[::-1]}]


def test_the_ordinal_option_overrides_boolean_conversion(as_file):
    path = as_file(pd.DataFrame(BASE_COLUMNS | {"c": ["yes", "no", "no", "yes"]}))
    assert urmc.rank(path, ordinal={"c": ["yes", "no"]}).values["c"].tolist() == [0, 1, 1, 0]
