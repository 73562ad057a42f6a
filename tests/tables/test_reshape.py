"""Pivoting long tables, and transposing tables that have a column for each object."""

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc

WIDE = pd.DataFrame(
    {
        "land": ["Corvane", "Elstow", "Alderby", "Brimholt", "Farrow", "Dunmere"],
        "tulot": [52_000, 45_000, 41_000, 38_000, 33_000, 29_000],
        "ikä": [83.1, 82.5, 81.2, 79.8, 78.3, 76.4],
        "puistot": [2.1, 1.8, 1.5, 0.9, 0.7, 0.4],
    }
)
LONG = WIDE.melt("land", var_name="mittari", value_name="arvo")
EXPECTED_SCORES = urmc.rank(WIDE).scores

LONG_FORMS = {
    "plain": LONG,
    "series first": LONG[["mittari", "arvo", "land"]],
    "with codes, units and flags": LONG.assign(
        koodi=LONG["land"].str[:3].str.upper(),
        yksikkö=LONG["mittari"].str[:2],
        lippu=["e", "", "p", "", ""] * 3 + [""] * 3,
        year=2020,
    ),
    "with bounds": LONG.assign(ala=LONG["arvo"] * 0.9, ylä=LONG["arvo"] * 1.1),
    "with years across": LONG.rename(columns={"arvo": "2020 [YR2020]"}).assign(
        **{"2021 [YR2021]": LONG["arvo"].where(LONG.index % 2 == 0)}
    ),
    "with a code for each row": LONG.rename(
        columns={"mittari": "Indicator", "arvo": "VALUE"}
    ).assign(VECTOR=[f"v{41690 + n}" for n in range(18)], COORDINATE=np.arange(18) / 10 + 1),
    "typed unevenly": LONG.assign(land=[*LONG["land"][:-1], "DUNMERE."]),
    "as text": LONG.assign(arvo=LONG["arvo"].map("{:.1f}".format)),
}


@pytest.mark.parametrize("table", LONG_FORMS.values(), ids=LONG_FORMS)
def test_a_long_table_raises_a_question_whose_first_remedy_gives_the_wide_table(table, as_file):
    for data in (table, as_file(table)):
        with pytest.raises(urmc.InputError, match="long table") as error:
            urmc.rank(data)
        first, *others = (
            urmc.rank(data, **remedy, outliers="keep") for remedy in error.value.remedies
        )
        pd.testing.assert_series_equal(first.scores, EXPECTED_SCORES, check_index_type=False)
        assert all(len(other.scores) >= 6 for other in others)


def test_a_multi_year_long_table_becomes_a_panel_with_absent_rows_as_missing_values():
    table = pd.concat([LONG.assign(year=2020), LONG.assign(year=2021)[1:]], ignore_index=True)
    ranking = urmc.rank(table, pivot="mittari")
    assert ranking.values.shape == (12, 3)
    assert np.isnan(ranking.values.loc[("Corvane", 2021), "tulot"])


def test_one_measure_over_years_offers_the_years_as_attributes():
    table = LONG.assign(mittari=np.repeat([2019, 2020, 2021], 6)).rename(
        columns={"mittari": "Year"}
    )
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(table)
    assert urmc.rank(table, **error.value.remedies[0]).weights.index.tolist() == [
        "2019",
        "2020",
        "2021",
    ]


def test_duplicate_names_with_several_attributes_are_not_a_long_table():
    table = pd.concat([WIDE.assign(sex="f"), WIDE.assign(sex="m", tulot=WIDE["tulot"] + 900)])
    assert len(urmc.rank(table).scores) == 12


def test_pivot_persists_through_rerank_and_is_accepted_by_read_table(as_file):
    ranking = urmc.rank(LONG, pivot="mittari")
    subset = ranking.rerank([0, 1, 2, 3]).rerank(attributes=["ikä", "tulot"])
    assert subset.values.shape == (4, 2)
    pd.testing.assert_frame_equal(
        urmc.read_table(as_file(LONG), pivot="mittari"), WIDE, check_dtype=False
    )


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (LONG, {"pivot": "mitari"}, "Did you mean 'mittari'"),
        (LONG, {"pivot": ["a", "b", "c"]}, "pivot= takes"),
        (LONG, {"transpose": "yes"}, "True or False"),
        (pd.concat([LONG, LONG[:1]]), {"pivot": "mittari"}, "'Corvane' has several"),
        (WIDE, {"pivot": ["land", "tulot"]}, "no column names the objects"),
        (LONG_FORMS["with bounds"], {"pivot": "mittari"}, "Which column has the values"),
    ],
)
def test_an_invalid_reshape_raises_an_error_with_the_cause(table, options, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(table, **options)


def test_a_comparison_sheet_with_a_unit_in_each_row_is_transposed(as_file):
    path = as_file(
        "Spec,Note,Ada,Ben,Cy,Di\nRAM,x,32 GB,16 GB,8 GB,4 GB\nWeight,y,1.1 kg,1.3 kg,1.9 kg,2 kg\n"
        "Price,z,$2100,$1500,$800,$420\nTouch,w,Yes,Yes,No,No\nColour,v,red,blue,red,grey\n"
    )
    ranking = urmc.rank(path, transpose=True)
    assert ranking.values.loc["Ben"].to_dict() == {
        "RAM": 16,
        "Weight": 1.3,
        "Price": 1500,
        "Touch": 1,
    }


def test_frames_and_arrays_are_transposed_too():
    assert (
        urmc.rank(WIDE.set_index("land").T, transpose=True).scores.to_dict()
        == EXPECTED_SCORES.to_dict()
    )
    array = WIDE.iloc[:, 1:].to_numpy().T
    assert urmc.rank(array, transpose=True).scores.tolist() == EXPECTED_SCORES.tolist()


def test_a_long_table_with_constant_values_is_rejected_as_constant():
    with pytest.raises(urmc.InputError, match="whose numbers vary"):
        urmc.rank(LONG.assign(arvo=1))
