"""Label inference: contact details are never selected, and panel labels include the time."""

import pandas as pd
import pytest

import urmc_widgets as urmc

NUMBERS = {"sales": [52, 45, 41, 38, 33, 29], "calls": [21, 18, 15, 9, 7, 4]}
NAMES = ["Ada", "Ben", "Cy", "Ada", "Ed", "Flo"]


def generate_cells(pattern):
    return [
        pattern.format(n=n, word=word)
        for n, word in enumerate(["Elm", "Oak", "Ash", "Fir", "Yew", "Box"], 11)
    ]


CONTACT_PATTERNS = [
    "{word}@example.org",
    "+44 20 7946 00{n}",
    "(555) 010-99{n}",
    "555.010.99{n}",
    "06 12 34 56 {n}",
    "07700900{n}1",
    "{n} {word} Street",
    "{n} {word} Meadows",
    "{word}enstraße {n}",
    "ul. {word}owa {n}/3",
    "Calle {word} {n}, 2º",
    "{word}ova {n}, 602 00 Brno",
    "ул. Лесная, д. {n}",
    "朝阳区青川路{n}号",
    "青葉区中央1-2-{n}",
]


@pytest.mark.parametrize("pattern", CONTACT_PATTERNS)
def test_contact_details_are_never_inferred_as_the_label(pattern, as_file):
    table = pd.DataFrame({"tieto": generate_cells(pattern), **NUMBERS})
    for data in (table, as_file(table)):
        assert urmc.rank(data).labels.tolist() == [0, 1, 2, 3, 4, 5]
        assert urmc.rank(data, attributes=list(NUMBERS)).labels.tolist() == [0, 1, 2, 3, 4, 5]
    assert urmc.rank(table.assign(who=NAMES)).labels.tolist() == NAMES
    assert urmc.rank(table, label="tieto").labels.tolist() == generate_cells(pattern)


def test_an_address_without_digits_or_a_numeric_phone_number_is_not_the_label():
    table = {
        "Домашний адрес": generate_cells("{word} Cottage"),
        "phone_id": range(5550100, 5550106),
        **NUMBERS,
    }
    assert urmc.rank(table).labels.name is None


@pytest.mark.parametrize(
    "pattern",
    ["Fiat 1{n}", "iPhone {n}", "20{n} Ford {word}", "St. {word}", "{word} Place", "A-10{n}"],
)
def test_names_with_digits_or_street_words_are_labels(pattern):
    ranking = urmc.rank({"Phone": generate_cells(pattern), **NUMBERS})
    assert ranking.labels.tolist() == generate_cells(pattern)
    assert ranking.chosen.is_label_inferred


@pytest.mark.parametrize(
    "times",
    [(2020, 2021), ("2019-20", "2020-21"), ("2020Q1", "2020Q2"), ("2020-01-31", "2020-02-29")],
)
def test_panel_labels_include_the_time_column(times):
    table = pd.DataFrame(
        {"kausi": [times[0]] * 3 + [times[1]] * 3, "who": NAMES[:3] * 2, **NUMBERS}
    )
    for options in ({}, {"attributes": list(NUMBERS)}):
        assert urmc.rank(table, **options).labels[3] == ("Ada", times[1])
    numbered = table.drop(columns="who").assign(firm_id=[7, 8, 9] * 2)
    assert urmc.rank(numbered).labels[3] == (7, times[1])


def test_a_numeric_identifier_labels_a_file_but_never_a_table_in_memory(as_file):
    table = pd.DataFrame({"RespondentID": range(1, 7), "sex": ["f", "m"] * 3, **NUMBERS})
    assert urmc.rank(as_file(table)).labels.name == "RespondentID"
    assert table.assign(rank=urmc.rank(table).ranks)["rank"].tolist() == [1, 2, 3, 4, 5, 6]
    assert not urmc.rank(table, label="sex").chosen.is_label_inferred


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("Anamnese", "Reports {word} pain since the last visit"),
        ("Anamnese", "{word} allergy suspected"),
        ("Comments", "{word} Allergy"),
        ("所见", "患者诉{word}疼痛。"),
        ("password", "{word}tree{n}"),
        ("salasana", "{word}tree{n}!x"),
        ("tili", "DE89 3704 0044 0532 0130 {n}"),
        ("kortti", "4111 1111 1111 11{n}"),
        ("Account", "AC-55021{n}"),
    ],
)
def test_free_text_and_secrets_are_not_preferred_to_an_identifier(header, pattern, as_file):
    table = pd.DataFrame(
        {header: generate_cells(pattern), "case": generate_cells("P{n}"), **NUMBERS}
    )
    for data in (table, as_file(table)):
        assert urmc.rank(data).labels.name == "case"


def test_a_sentence_is_not_the_label_even_if_nothing_else_is():
    table = {"Anamnese": generate_cells("Reports {word} pain since the last visit"), **NUMBERS}
    assert urmc.rank(table).labels.name is None
    titles = generate_cells("The Return of the {word} King")
    assert urmc.rank({"film": titles, **NUMBERS}).labels.tolist() == titles


@pytest.mark.parametrize("identifiers", [generate_cells("P{n}"), range(501, 507)])
@pytest.mark.parametrize(("header", "pattern"), [("Name", "Ada {word}"), ("Surname", "{word}")])
def test_the_choice_between_an_identifier_and_personal_names_is_asked(identifiers, header, pattern):
    table = {header: generate_cells(pattern), "Patient ID": identifiers, **NUMBERS}
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(table)
    assert error.value.remedies == [{"label": "Patient ID"}, {"label": header}]
    assert "Elm" not in str(error.value)


def test_an_identifier_beside_the_names_of_places_raises_no_question():
    table = {"id": range(501, 507), "Country Name": generate_cells("New {word}"), **NUMBERS}
    assert urmc.rank(table).labels.name == "Country Name"


def test_a_category_is_not_a_label_but_a_firm_number_with_the_year_is():
    table = pd.concat([pd.DataFrame(NUMBERS)] * 5, ignore_index=True)
    assert urmc.rank(table.assign(sex=["f", "m"] * 15)).labels.tolist() == list(range(30))
    assert urmc.rank(table[:12].assign(diagnosis=list("abc") * 4)).labels.name is None
    panel = table.assign(firm=table.index // 10 + 1, year=table.index % 10 + 1990)
    assert urmc.rank(panel).labels[11] == (2, 1991)


def test_a_name_header_is_preferred_and_a_sparse_column_is_not_the_label():
    table = pd.concat([pd.DataFrame(NUMBERS)] * 5, ignore_index=True)
    panel = table.assign(
        ground=[f"Park {'ABCDEFGHIJ'[row // 3]}" for row in table.index],
        team_name=[f"Team {'ABCDE'[row // 6]}" for row in table.index],
        year=table.index % 6 + 1990,
    )
    assert urmc.rank(panel).labels.names == ["team_name", "year"]
    remarks = [*generate_cells("Sold {word}")[:5], *[None] * 7]
    assert urmc.rank(table[:12].assign(notes=remarks, who=NAMES[1:5] * 3)).labels.name != "notes"


def test_duplicate_names_are_disambiguated_by_a_team_but_not_by_a_diagnosis():
    table = pd.DataFrame({"player": NAMES, **NUMBERS})
    assert urmc.rank(table.assign(Team=list("XXYYXY"))).labels[3] == ("Ada", "Y")
    assert urmc.rank(table.assign(diagnosis=list("XXYYXY"))).labels.tolist() == NAMES


def test_a_listing_url_or_a_timestamp_is_not_the_label(as_file):
    for pattern in ("https://example.org/WA/{n}-{word}-St/home/7", "03/{n}/2024 10:11:00 AM"):
        table = pd.DataFrame({"c": generate_cells(pattern), "Reply ID": range(6), **NUMBERS})
        assert urmc.rank(as_file(table)).labels.name == "Reply ID"
