"""Detection of aggregate rows, and of objects that only resemble aggregates."""

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.note_helpers import extract_values
from urmc_widgets.tables.notes import NoteKind
from urmc_widgets.tables.options import TableOptions
from urmc_widgets.tables.table import load_table

rng = np.random.default_rng(0)
COUNTRIES = (
    "Chile|Kenya|South Africa|Australia|Central African Republic|Japan|Peru|Malta|Norway|Ghana"
)


def make_rows(names):
    row_count = len(names)
    return pd.DataFrame(
        {
            "name": names,
            "people": rng.integers(10_000, 900_000, row_count),
            "homes": rng.integers(1_000, 90_000, row_count),
            "rate": rng.uniform(20, 80, row_count).round(1),
        }
    )


def make_total_row(name, members):
    sums = members[["people", "homes"]].sum().to_dict()
    rate = round(np.average(members["rate"], weights=members["people"]), 1)
    return pd.DataFrame([{"name": name, **sums, "rate": rate}])


def find_aggregate_labels(*parts):
    table = pd.concat(parts, ignore_index=True)
    loaded_table = load_table(table, TableOptions(label="name"), {})
    return [table["name"][row.target - 1] for row in loaded_table.source.uncertain_rows]


TOWNS = make_rows([f"Obec {letter}" for letter in "ABCDEFGHIJKLMNOP"])
NORTH, SOUTH = TOWNS[:7], TOWNS[7:]


def test_a_grand_total_is_detected_at_any_index_with_any_label():
    nation = make_total_row("Česko", TOWNS)
    assert (
        find_aggregate_labels(nation, TOWNS)
        == find_aggregate_labels(NORTH, nation, SOUTH)
        == find_aggregate_labels(TOWNS, nation)
        == ["Česko"]
    )


def test_subtotals_above_or_below_their_members_are_detected():
    nation, north, south = (
        make_total_row("Země", TOWNS),
        make_total_row("Sever", NORTH),
        make_total_row("Jih", SOUTH),
    )
    assert find_aggregate_labels(nation, north, NORTH, south, SOUTH) == ["Země", "Sever", "Jih"]
    assert find_aggregate_labels(NORTH, north, SOUTH, south) == ["Sever", "Jih"]
    assert find_aggregate_labels(nation, north, south, TOWNS.sample(frac=1, random_state=0)) == [
        "Země",
        "Sever",
        "Jih",
    ]


def test_a_mean_is_detected_by_value_and_a_weighted_mean_needs_a_keyword():
    mean = TOWNS.iloc[:, 1:].mean().to_frame().T.round({"people": 0, "homes": 0, "rate": 1})
    assert find_aggregate_labels(TOWNS, mean.assign(name="Keskiarvo")) == ["Keskiarvo"]
    assert find_aggregate_labels(NORTH, (mean * 1.04).assign(name="OECD average"), SOUTH) == [
        "OECD average"
    ]
    assert find_aggregate_labels(NORTH, (mean * 1.04).assign(name="Obec Q"), SOUTH) == []
    assert (
        find_aggregate_labels(TOWNS, (mean * 3).assign(name="Dow Jones Industrial Average")) == []
    )


def test_country_groups_are_detected_by_name_or_code():
    groups = ["World", "Euro area", "Sub-Saharan Africa", "Upper middle income", "South Asia"]
    assert find_aggregate_labels(make_rows([*COUNTRIES.split("|"), *groups])) == groups
    codes = ["WLD", "EMU", *(letter * 3 for letter in "ABCDEFGHIJKLMN")]
    assert find_aggregate_labels(TOWNS.assign(kód=codes)) == ["Obec A", "Obec B"]
    assert find_aggregate_labels(make_rows(["AT", "BE", "CZ", "DE", "EA20", "EU27_2020"])) == [
        "EA20",
        "EU27_2020",
    ]
    regions = ["DE", "DE1", "DE11", "DE12", "DE13", "DE2", "DE21", "DE22", "DE23"]
    assert find_aggregate_labels(make_rows(regions)) == ["DE", "DE1", "DE2"]


@pytest.mark.parametrize(
    "names",
    [
        COUNTRIES.split("|"),
        ["Africa", "Asia", "Europe", "Oceania", "North America", "South America"],
        ["World", "Sport", "Business", "Culture", "Science", "Travel"],
        ["Asia", "Europe", "Toto", "Queen", "Yes", "Japan", "Kansas"],
        [
            "A",
            "AA",
            "AAL",
            "MIC",
            "LAC",
            "SAS",
            *(f"X{a}{b}" for a in "ABCDEFGHIJKL" for b in "ABCDEFGHI"),
        ],
        [f"R{n}" for n in range(1, 60)],
        ["India", "Pakistan", "Bangladesh", "Nepal", "Bhutan", "Maldives"],
        ["England", "Ireland", "Wales", "Scotland", "Italy", "France"],
        ["Deutschland", "Frankreich", "Schweden", "Ungarn", "Irland", "Zypern"],
        ["North East", "North West", "East", "London", "South East", "South West", "Scotland"],
    ],
)
def test_objects_with_group_like_names_are_not_aggregates(names):
    assert find_aggregate_labels(make_rows(names)) == []


def test_uk_region_codes_are_detected():
    codes = ["E92000001", "E12000001", *(f"E060000{n}" for n in range(10, 24))]
    assert find_aggregate_labels(TOWNS.assign(code=codes)) == ["Obec A", "Obec B"]


def test_group_names_in_a_categorical_column_are_ignored():
    table = make_rows(COUNTRIES.split("|")).assign(
        group=["High income", "South Asia", "World"] * 3 + ["x"]
    )
    assert find_aggregate_labels(table) == []


@pytest.mark.parametrize("high", [4, 12, 100, 5_000])
def test_random_tables_have_no_aggregates(high):
    for row_count in (5, 8, 20, 200):
        for column_count in (2, 3, 8):
            table = pd.DataFrame(rng.integers(0, high, (row_count, column_count))).add_prefix("a")
            assert (
                find_aggregate_labels(
                    table.assign(name=[f"n{index}" for index in range(row_count)])
                )
                == []
            )


def test_aggregates_are_dropped_from_a_file_unless_in_keep_rows(as_file):
    path = as_file(pd.concat([NORTH, make_total_row("Česko", TOWNS), SOUTH]))
    table = load_table(path, TableOptions(), {})
    (note,) = table.notes
    assert table.labels.tolist() == TOWNS["name"].tolist()
    labels = ["Česko", *TOWNS["name"]]
    assert note.kind is NoteKind.AGGREGATE_ROWS
    assert extract_values(note.text, labels) == [1, 9, "Česko"]
    assert extract_values(note.public_text, labels) == [1]
    assert len(urmc.read_table(path, **note.remedies[0])) == len(TOWNS) + 1


def test_headings_are_dropped_but_an_object_with_no_values_is_kept(as_file):
    lines = "Rank,name,a,b|,VERY HIGH,,|1,Chile,5,6|2,Peru,4,4|,Monaco,,|3,Kenya,2,3"
    lines += "|,Groups,,|,World,3,4"
    table = urmc.read_table(as_file(lines.replace("|", "\n")))
    assert table["name"].tolist() == ["Chile", "Peru", "Monaco", "Kenya"]


def test_a_total_of_rates_stays_with_a_finding(as_file):
    rates = TOWNS.assign(people=TOWNS["people"] / 1e4, homes=TOWNS["homes"] / 1e3)
    total = (rates.iloc[:, 1:].mean() * 1.05).to_frame().T.assign(name="Total")
    ranking = urmc.rank(as_file(pd.concat([rates, total])))
    assert (len(ranking.labels), ranking.findings[0].kind) == (17, "aggregates")
    assert ranking.findings[0].remedies == [{"exclude": ["Total"]}]


@pytest.mark.parametrize(
    "names",
    [
        "Tonga|Samoa|Laos|Oman|Togo|Benin|Mali|India",
        "Australia|Kiribati|Samoa|Tonga|Tuvalu|Nauru|Palau|Vanuatu",
        "Global|Small Cap|Income Fund|Bond|Growth|High Income",
    ],
)
def test_a_real_row_is_never_dropped_for_its_name_or_position(as_file, names):
    ranking = urmc.rank(as_file(make_rows(names.split("|"))))
    assert ranking.labels.tolist() == names.split("|")
    assert "aggregates" not in [finding.kind for finding in ranking.findings]


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_model_scores_a_row_that_rank_leaves_out(tmp_path, suffix):
    table, path = pd.concat([TOWNS, make_total_row("Total", TOWNS)]), tmp_path / f"table{suffix}"
    getattr(table, f"to_{suffix[1:]}")(path, index=False)
    model = urmc.fit(path)
    assert model.weights.equals(urmc.fit(TOWNS).weights)
    assert model.score(path, outside="keep").index.tolist() == table["name"].tolist()
    assert len(model.rank(path, outside="keep")) == len(table)


def test_a_total_is_detected_in_a_table_that_is_too_long_to_search_in_full(as_file):
    table = make_rows([f"Obec {index}" for index in range(6_000)])
    assert find_aggregate_labels(table) == []
    assert find_aggregate_labels(make_total_row("Česko", table), table) == ["Česko"]
    assert len(urmc.read_table(as_file(pd.concat([table, make_total_row("", table)])))) == 6_000


def test_a_person_called_max_is_kept_although_the_values_are_the_means(as_file):
    table = pd.DataFrame(
        {
            "winner": ["Ada", "Ben", "Cy", "Max", "Di", "Ed", "Flo"],
            "round": [10, 25, 31, 40, 49, 55, 70],
        }
    ).assign(votes=[9, 30, 12, 20, 28, 10, 31])
    table.insert(0, "episode", list("ABCDEFG"))
    assert len(urmc.rank(as_file(table)).labels) == 7
