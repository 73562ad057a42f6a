"""Detection of non-attribute numeric columns in any language, without false positives."""

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc

ROW_COUNT = 18
rng = np.random.default_rng(0)
QUALITY = np.sort(rng.uniform(20, 90, ROW_COUNT))[::-1]
ATTRIBUTES = {
    name: (QUALITY + rng.normal(0, 9, ROW_COUNT)).round(1) for name in ("alfa", "beta", "gama")
}
TABLE = pd.DataFrame({"nimi": [f"Klubi {letter}" for letter in "ABCDEFGHIJKLMNOPQR"], **ATTRIBUTES})
ROW_NUMBERS = np.arange(1, ROW_COUNT + 1)
TIED_RANKS = np.array([1, 2, 2, 4, 5, 5, 5, *range(8, ROW_COUNT + 1)])
DENSE_RANKS = np.array([1, 2, 2, 3, 4, 4, *range(5, ROW_COUNT - 1)])


def sample_integers(low, high):
    return rng.choice(np.arange(low, high), ROW_COUNT, replace=False)


def insert_column(index, name, values):
    table = TABLE.copy()
    table.insert(index, name, values)
    return table


EXCLUDED_COLUMNS = {
    "ranks": (0, "Sija", ROW_NUMBERS),
    "tied ranks": (0, "อันดับ", TIED_RANKS),
    "dense ranks": (0, "Helyezés", DENSE_RANKS),
    "ranks from 0": (0, "r", ROW_NUMBERS - 1),
    "ranks after the name": (1, "Sija", ROW_NUMBERS),
    "unsorted ranks": (0, "Sija", rng.permutation(ROW_NUMBERS)),
    "last year's ranks": (4, "Platz Vorjahr", rng.permutation(ROW_NUMBERS)),
    "identifier suffix": (1, "playerid", sample_integers(1000, 90000)),
    "group codes with an identifier suffix": (
        3,
        "townid",
        np.repeat(sample_integers(100, 900)[:6], 3),
    ),
    "a sorted entity code": (1, "county", np.repeat([3, 5, 9, 11, 20, 47], 3)),
    "classes": (1, "班级", ROW_NUMBERS % 3 + 701),
    "shirts": (1, "Jersey", (ROW_NUMBERS * 7) % 31),
    "any date": (1, "Date", 91100 + ROW_NUMBERS * 7),
    "groups": (1, "Region", ROW_NUMBERS % 4 + 1),
    "decimal years": (2, "date", 2000 + ROW_NUMBERS / 12),
    "postcode": (2, "PLZ", sample_integers(10000, 99999)),
    "phone": (4, "Telefon", sample_integers(40_100_000, 40_900_000)),
    "years": (1, "Gründungsjahr", sample_integers(1880, 2010)),
    "consecutive years": (1, "Kausi", ROW_NUMBERS + 2000),
    "old date serials": (1, "Date of birth", sample_integers(30000, 36000)),
    "date stamps": (1, "Päivä", 20240300 + ROW_NUMBERS),
    "a standard error": (4, "alfa_se", rng.uniform(0, 9, ROW_COUNT).round(2)),
    "a lower bound": (4, "Lower bound", ATTRIBUTES["alfa"] - rng.uniform(1, 3, ROW_COUNT)),
    "a rounded copy": (4, "Value", ATTRIBUTES["alfa"] + 0.02),
    "years in two digits": (2, "Year", sample_integers(60, 90)),
    "an index within each group": (2, "index", ROW_NUMBERS % 6 + 1),
    "unix times": (1, "created_at", 1_700_000_000 + sample_integers(0, 10**6)),
}


@pytest.mark.parametrize("column", EXCLUDED_COLUMNS.values(), ids=EXCLUDED_COLUMNS)
def test_a_non_attribute_column_is_excluded_unless_requested(column):
    table, name = insert_column(*column), column[1]
    ranking = urmc.rank(table)
    assert list(ranking.skipped) == [name]
    pd.testing.assert_series_equal(ranking.scores, urmc.rank(TABLE).scores)
    assert name in urmc.rank(table, attributes=[name, "alfa"], outliers="keep").weights


UNCERTAIN_COLUMNS = {
    "codes before the name": (0, "Kunta", sample_integers(1000, 9000)),
    "a level code": (0, "LVL", rng.choice([20, 40], ROW_COUNT)),
    "narrow codes after the name": (1, "Kunta", np.sort(sample_integers(9161000, 9180000))),
    "a numeric country code": (3, "iso_num", sample_integers(4, 900)),
    "a listing's number": (4, "MLS#", sample_integers(2_100_000, 2_300_000)),
    "a seed": (1, "seed", sample_integers(0, 10_000)),
    "a fold": (4, "fold", rng.permutation(ROW_NUMBERS % 5)),
    "a class label": (4, "class label", (QUALITY > 50).astype(int)),
    "blocks of a trial": (1, "Block", ROW_NUMBERS % 3),
    "years": (2, "Perustettu", [*sample_integers(1880, 2000)[1:], 2004]),
    "date serials": (1, "Päivä", sample_integers(45000, 45300)),
    "ranks": (4, "Edellinen", rng.permutation(ROW_NUMBERS)),
    "classes": (1, "Luokka", ROW_NUMBERS % 3 + 701),
    "phone numbers": (4, "Puhelin", 10**10 + 79_190_001 * sample_integers(1, 100)),
    "a margin of error": (4, "Margin of error", rng.uniform(0, 9, ROW_COUNT).round(2)),
}


def rank_with_first_remedy(data):
    """Return the ranking, and whether a question was raised."""
    try:
        return urmc.rank(data), False
    except urmc.InputError as error:
        for remedy in error.remedies[1:]:
            urmc.rank(data, **remedy)
        return urmc.rank(data, **error.remedies[0]), True


@pytest.mark.parametrize("column", UNCERTAIN_COLUMNS.values(), ids=UNCERTAIN_COLUMNS)
def test_an_uncertain_column_is_asked_about_or_changes_nothing(column, as_file):
    table, name = insert_column(*column), column[1]
    expected = urmc.rank(TABLE)
    for data in (table, as_file(table), table.sample(frac=1, random_state=0)):
        assert not urmc.infer_schema(data).loc[name, "certain"]
        ranking, was_asked = rank_with_first_remedy(data)
        if was_asked:
            assert ranking.weights.index.tolist() == list(ATTRIBUTES)
        else:
            assert ranking.table.index[0] == expected.table.index[0]
            assert ranking.ranks.astype(float).corr(expected.ranks.astype(float)) >= 0.98
            (finding,) = (item for item in ranking.findings if item.kind == "uncertain_columns")
            assert finding.remedies == [{"attributes": list(ATTRIBUTES)}]


def test_every_uncertain_role_is_in_one_question():
    table = TABLE.assign(
        **{
            name: values
            for _, name, values in map(UNCERTAIN_COLUMNS.get, ("a fold", "phone numbers"))
        },
        **{"Code violations": (QUALITY / 9).astype(int), "Student ID": ROW_NUMBERS + 500},
    ).rename(columns={"nimi": "Student name"})
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(table)
    best_guess = {"attributes": [*ATTRIBUTES, "Code violations"], "label": "Student ID"}
    assert error.value.remedies[0] == best_guess
    rankings = [urmc.rank(table, **remedy) for remedy in error.value.remedies]
    assert [len(ranking.weights) for ranking in rankings] == [4, 6, 3, 4]
    assert urmc.rank(table, schema=urmc.infer_schema(table)).scores.equals(rankings[0].scores)


def test_a_phone_number_is_asked_about_even_if_it_changes_no_rank():
    table = pd.DataFrame({"nimi": TABLE["nimi"], "alfa": QUALITY, "beta": QUALITY**2})
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(table.assign(Puhelin=10**10 + sample_integers(1, 10**5)))
    assert error.value.remedies[0] == {"attributes": ["alfa", "beta"]}


def test_the_factors_of_a_balanced_design_are_uncertain():
    table = pd.concat([TABLE] * 2).assign(nimi=np.repeat([1, 2, 3, 4], 9))
    assert not urmc.infer_schema(table).loc["nimi", "certain"]


ATTRIBUTE_COLUMNS = {
    "Elo": (1, "Elo", sample_integers(1850, 2020)),
    "salaries": (1, "Salary", sample_integers(45000, 45300)),
    "round amounts": (1, "Palkka", sample_integers(400, 470) * 100),
    "points before the name": (0, "Points", np.sort(sample_integers(10, 90))),
    "paid": (1, "paid", sample_integers(100, 900)),
    "Covid": (1, "covid", sample_integers(100, 900)),
    "lines of code": (1, "Lines of code", sample_integers(100, 900)),
    "ranking points": (1, "Ranking points", sample_integers(100, 900)),
    "sales per year": (1, "Sales per year", sample_integers(1800, 2050)),
    "long jump": (1, "long", rng.uniform(6, 8, ROW_COUNT).round(2)),
    "key passes": (1, "Key passes", sample_integers(100, 200)),
    "mobile subscriptions": (1, "Mobile", sample_integers(50, 150)),
    "a small scale": (1, "Tähdet", rng.integers(1, 6, ROW_COUNT)),
    "a sorted measure": (1, "Hinta", np.sort([450, *sample_integers(500, 9000)[1:]])),
    "years of school": (2, "school", ROW_NUMBERS % 9),
    "blocks in volleyball": (3, "Block", (QUALITY / 12 + 2 * (ROW_NUMBERS % 2)).astype(int)),
    "humidity": (1, "humid", sample_integers(30, 90)),
    "PageRank": (1, "PageRank", (QUALITY / 100).round(3)),
    "an integer PageRank": (1, "PageRank", (QUALITY * 3).astype(int)),
    "code violations": (1, "Code violations", (QUALITY / 3).astype(int)),
    "platitudes": (1, "Platitudes", sample_integers(0, 60)),
    "response times": (1, "Response time", sample_integers(1100, 1900)),
    "a high beside the mean": (4, "alfa high", ATTRIBUTES["alfa"] + rng.uniform(1, 9, ROW_COUNT)),
    "sorted bedrooms": (1, "bedrooms", np.arange(ROW_COUNT) // 3 + 1),
    "sorted bedrooms before the name": (0, "bedrooms", np.arange(ROW_COUNT) // 3 + 1),
    "huge values": (1, "LEB", QUALITY * 1e200),
    "a value of its own": (4, "Value", rng.uniform(0, 9, ROW_COUNT).round(2)),
    "a placeholder header": (1, "x", ROW_NUMBERS),
}


@pytest.mark.parametrize("column", ATTRIBUTE_COLUMNS.values(), ids=ATTRIBUTE_COLUMNS)
def test_an_attribute_that_resembles_a_non_attribute_is_kept(column, as_file):
    table = insert_column(*column)
    for data in (table, as_file(table), table.sort_values(column[1])):
        ranking, was_asked = rank_with_first_remedy(data)
        assert column[1] in ranking.weights
        assert not was_asked or column[1] in ("PageRank", "Code violations", "bedrooms")


def test_two_measures_in_the_range_of_coordinates_are_ranked_on(as_file):
    noise = rng.normal(0, 0.5, (2, ROW_COUNT))
    table = TABLE.assign(expected=14 + QUALITY / 10 + noise[0], attended=QUALITY / 10 + noise[1])
    for data in (table, as_file(table)):
        assert urmc.rank(data).weights.index.tolist() == [*ATTRIBUTES, "expected", "attended"]


def test_counters_in_a_small_table_and_multiple_rank_columns_are_attributes():
    assert urmc.rank({"size": [1, 2, 3, 4, 5], "cost": [2, 4, 5, 4, 9]}).skipped == {}
    judges = TABLE.assign(**{name: TABLE[name].rank().astype(int) for name in ATTRIBUTES})
    assert urmc.rank(judges).skipped == {}


@pytest.mark.parametrize(
    ("index", "name", "weights"),
    [
        (4, "Yhteensä", [1, 1, 1]),
        (1, "总分", [1 / 3, 1 / 3, 1 / 3]),
        (1, "Pisteet", [0.5, 0.3, 0.2]),
        (3, "Total", [1, 1, 0]),
        (2, "Overall", [2, 0.3, 1]),
    ],
)
def test_a_composite_score_is_excluded_in_a_file_and_in_a_frame(as_file, index, name, weights):
    table = insert_column(index, name, (TABLE[list(ATTRIBUTES)] @ weights).round(1))
    for data in (table, as_file(table)):
        assert urmc.rank(data).skipped == {name: "an overall score of other columns"}


@pytest.mark.parametrize("name", ["Total", "Quality index"])
@pytest.mark.parametrize("mistyped_name", ["beta", None])
def test_one_mistyped_cell_does_not_make_a_composite_score_an_attribute(name, mistyped_name):
    table = TABLE.assign(**{name: TABLE[list(ATTRIBUTES)].sum(axis=1)})
    table.loc[3, mistyped_name or name] *= 100
    for outliers in ("keep", "cap"):
        assert list(urmc.rank(table, outliers=outliers).skipped) == [name]


def test_a_score_that_matches_a_rank_column_is_excluded(as_file):
    table = insert_column(1, "Happiness score", QUALITY.round(3))
    assert urmc.rank(as_file(table)).skipped == {}
    assert list(urmc.rank(as_file(table.assign(Rank=ROW_NUMBERS))).skipped) == [
        "Happiness score",
        "Rank",
    ]


def test_goals_for_and_an_unrelated_total_are_attributes(as_file):
    scored, conceded = sample_integers(20, 90), sample_integers(20, 90)
    league = TABLE[["nimi"]].assign(
        GF=scored, GA=conceded, GD=scored - conceded, W=sample_integers(0, 30)
    )
    assert urmc.rank(as_file(league)).skipped == {}
    assert urmc.rank(as_file(insert_column(1, "Total revenue", QUALITY.round(1)))).skipped == {}


def test_census_margins_and_survey_metadata_are_excluded():
    table = TABLE.assign(B19013_001E=QUALITY, B19013_001M=sample_integers(1, 90))
    table = table.assign(ResponseId=TABLE["nimi"], Progress=sample_integers(1, 100))
    assert list(urmc.rank(table).skipped) == ["B19013_001M", "ResponseId", "Progress"]


def test_a_long_table_with_series_codes_is_detected(as_file):
    long_table = pd.concat(
        TABLE[["nimi"]].assign(SEXISTAT1=code, Sesso=category, Valore=TABLE["alfa"] + code)
        for code, category in ((1, "maschi"), (2, "femmine"), (9, "totale"))
    )
    with pytest.raises(urmc.InputError, match="long table") as error:
        urmc.rank(as_file(long_table))
    assert error.value.remedies[0] == {"pivot": "Sesso"}


@pytest.mark.parametrize("name", ["Overall score", "Average"])
def test_a_named_mean_of_distant_columns_is_excluded_from_a_short_table(name):
    values = np.random.default_rng(0).uniform(10, 90, (7, 8)).round(2)
    frame = pd.DataFrame(values, columns=[f"test {letter}" for letter in "abcdefgh"])
    schema = urmc.infer_schema(frame.assign(**{name: values[:, :3].mean(axis=1)}))
    assert schema.index[schema["role"] == "ignored"].tolist() == [name]
