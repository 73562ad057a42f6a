import numpy as np
import pytest

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table
from tests.note_helpers import extract_values, get_note, get_note_kinds, summarize_notes
from urmc_widgets.engine.correlation import MIN_SHARED_OBJECTS
from urmc_widgets.ranking.notes import IMPUTATION_DESCRIPTIONS
from urmc_widgets.tables.columns.exclusion_reason import ExclusionReason
from urmc_widgets.tables.notes import Note, NoteKind, attach_notes


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [
        (TABLE_1, {"exclude": TABLE_1.index[0]}, NoteKind.EXCLUDED_ROWS),
        (TABLE_1.assign(site=1), {}, NoteKind.EXCLUDED_COLUMNS),
        (TABLE_1.reset_index(), {}, NoteKind.INFERRED_LABEL),
        (TABLE_1.T, {"transpose": True}, NoteKind.TRANSPOSED),
        (TABLE_1.reset_index().melt("country"), {"pivot": "variable"}, NoteKind.PIVOTED),
        ({"a": ["1k", "2k", "5M"], "b": [1, 3, 4]}, {}, NoteKind.CONVERTED_COLUMNS),
        (TABLE_1, {"transform": {"GDP": "log"}}, NoteKind.TRANSFORMED_VALUES),
        ({"a": [*range(30), 900], "b": range(31)}, {"outliers": "cap"}, NoteKind.CAPPED_VALUES),
        (TABLE_1, {"lower_is_better": "GDP", "others": "keep"}, NoteKind.FLIPPED_WEIGHTS),
        (
            TABLE_1,
            {"attributes": ["GDP", "LEB"], "lower_is_better": "Tub"},
            NoteKind.UNUSED_DIRECTIONS,
        ),
        ({"a": [1, 2, 4, 7], "b": [2, 3, 5, None]}, {}, NoteKind.UNRANKED_ROWS),
        ({"a": [1, 2, 4, 7], "b": [2, 3, 5, None]}, {"min_coverage": 0.5}, NoteKind.IMPUTED_VALUES),
        ({"a": [1, 2, 4, 7], "b": [2, 3, None, None]}, {}, NoteKind.UNDEFINED_CORRELATIONS),
        ({"a": [1, 2, 3], "b": [2, 4, 6]}, {}, NoteKind.NEAR_DUPLICATE_ATTRIBUTES),
        ({"a": [1, 2, 3], "b": [1, 2, 1]}, {}, NoteKind.ZERO_WEIGHTS),
    ],
)
def test_each_note_has_its_kind(table, options, expected):
    kinds = get_note_kinds(urmc.rank(table, **options))
    assert expected in kinds
    assert NoteKind.UNKNOWN not in kinds


def test_directions_that_agree_need_no_note():
    assert urmc.rank(TABLE_1, higher_is_better="GDP", lower_is_better="IMR").notes == ()


def test_a_direction_without_effect_is_noted():
    ranking = urmc.rank(TABLE_1, attributes=["GDP", "LEB"], lower_is_better="Tub")
    assert summarize_notes(ranking, TABLE_1.columns) == [(NoteKind.UNUSED_DIRECTIONS, ["Tub"])]
    assert ranking.public_notes == ()


def test_near_duplicates_and_zero_weights_are_named():
    table = {"km": [1, 2, 3, 4], "miles": [0.6, 1.2, 1.9, 2.5], "noise": [1, 2, 2, 1]}
    assert summarize_notes(urmc.rank(table), table) == [
        (NoteKind.NEAR_DUPLICATE_ATTRIBUTES, ["km", "miles", 1.0]),
        (NoteKind.ZERO_WEIGHTS, ["noise", 0]),
    ]


def test_many_near_duplicates_are_listed_as_attributes_instead_of_pairs():
    table = {name: np.arange(9) ** (1 + index / 50) for index, name in enumerate("wxyz")}
    ranking = urmc.rank(table | {"e": np.arange(9) % 4})
    assert summarize_notes(ranking, [*table, "e"]) == [
        (NoteKind.NEAR_DUPLICATE_ATTRIBUTES, ["w", "x", "y", "z"])
    ]


def test_all_objects_tie_if_every_weight_is_zero():
    ranking = urmc.rank({"x": [1, 2, 3], "y": [1, 2, 1]})
    assert ranking.ranks.tolist() == [1, 1, 1]
    assert "rewards nothing" in ranking.rewards
    note = get_note(ranking, NoteKind.ZERO_WEIGHTS)
    assert extract_values(note.text, ["x", "y"]) == ["x", "y", 0]
    assert note.text in repr(ranking)


def test_pairs_without_a_correlation_are_named():
    table = {
        "x": [0.1, 0.1, 0.1, 5, 6],
        "y": [0.7, 0.8, 0.9, None, None],
        "z": [None, 1, 2, 4, 3],
    }
    ranking = urmc.rank(table)
    assert ranking.correlations["y"].tolist() == [0, 1, 0]
    note = get_note(ranking, NoteKind.UNDEFINED_CORRELATIONS)
    assert extract_values(note.text, table) == [0, MIN_SHARED_OBJECTS, "x", "y", "y", "z"]


def test_unranked_rows_and_imputed_values_are_counted():
    table = TABLE_1.astype(float)
    table.iloc[0, 0] = table.iloc[1, 1] = table.iloc[2, :2] = np.nan
    assert summarize_notes(urmc.rank(table, missing="mean"), IMPUTATION_DESCRIPTIONS.values()) == [
        (NoteKind.UNRANKED_ROWS, [1, 8, 3, 4]),
        (NoteKind.IMPUTED_VALUES, [2, 2, 8, IMPUTATION_DESCRIPTIONS["mean"]]),
    ]


def test_suggested_attributes_rank_every_row_if_most_are_unranked():
    table = generate_random_table(1, 40, 7)
    table.iloc[5:, [0, 2, 3, 5]] = np.nan
    ranking = urmc.rank(table, attributes=table.columns)
    remedy = get_note(ranking, NoteKind.UNRANKED_ROWS).remedies[0]
    assert remedy == {"attributes": ["a0", "a1", "a2", "a4", "a6"]}
    assert extract_values(remedy.words) == [40, 5]
    assert f"{remedy.words}: {remedy.spelt()}" in ranking.notes[0]
    assert urmc.rank(table, attributes=["a0", "a1", "a2", "a4", "a6"]).ranks.count() == 40


def test_public_notes_count_exclusions_without_naming_them():
    table = TABLE_1.assign(diagnosis=list("abababab"), patient_id=range(8), site=1)
    attach_notes(
        table,
        [
            Note(
                "Left out 1 hidden sheet: 'Pay'.",
                "Left out 1 hidden sheet.",
                kind=NoteKind.HIDDEN_SHEETS,
            )
        ],
    )
    ranking = urmc.rank(table)
    terms = [*table.columns, *ExclusionReason]
    note = get_note(ranking, NoteKind.EXCLUDED_COLUMNS)
    assert extract_values(note.text, terms) == [
        *("diagnosis", ExclusionReason.TEXT),
        *("patient_id", ExclusionReason.IDENTIFIER_BY_NAME),
        *("site", ExclusionReason.CONSTANT),
    ]
    assert ranking.notes == (note.text, *table.attrs["urmc_notes"])
    assert extract_values(note.public_text, terms) == [3]
    assert ranking.public_notes == (note.public_text, "Left out 1 hidden sheet.")


def test_inferred_label_is_noted():
    table = TABLE_1.reset_index()
    assert summarize_notes(urmc.rank(table), table.columns) == [
        (NoteKind.INFERRED_LABEL, ["country"])
    ]
    assert urmc.rank(table, label="country").notes == ()


def test_notes_give_row_numbers_of_titles_and_footnotes_but_not_their_text(tmp_path):
    (tmp_path / "t.csv").write_text(f"Secret title,,,,\n{TABLE_1.to_csv()}Source: secret,,,,\n")
    ranking = urmc.rank(tmp_path / "t.csv")
    for result in (ranking, ranking.model):
        note = get_note(result, NoteKind.FOOTER_ROWS)
        assert extract_values(note.text) == [1, 11]
        assert note.text in repr(result)
        assert "secret" not in (repr(result) + result._repr_html_()).lower()


def test_unranked_note_omits_the_minimum_count_if_every_value_is_required():
    ranking = urmc.rank({"a": [1, 2, 4, 7], "b": [2, 3, 5, None]})
    # The note gives no minimum value count when every value is required.
    assert (NoteKind.UNRANKED_ROWS, [1, 4]) in summarize_notes(ranking)
