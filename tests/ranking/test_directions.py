from itertools import product

import numpy as np
import pytest

import urmc_widgets as urmc
from tests.engine.oracle import TABLE_1, generate_random_table
from tests.note_helpers import extract_values, summarize_notes
from urmc_widgets.ranking.diagnostics.direction_conflicts import CONFLICT_TEMPLATES
from urmc_widgets.tables.notes import NoteKind

PRODUCTS = {"quality": [1, 2, 3, 4, 5], "size": [2, 3, 5, 6, 9], "price": [1, 3, 4, 6, 7]}


def capture_rank_error(data, **options):
    with pytest.raises(urmc.InputError) as raised:
        urmc.rank(data, **options)
    return raised.value


def get_weight_signs(ranking):
    return np.sign(ranking.weights).tolist()


def test_ambiguous_direction_raises_with_a_remedy_for_each_others_value():
    error = capture_rank_error(PRODUCTS, lower_is_better="price")
    assert error.remedies == [{"others": "higher"}, {"others": "follow"}, {"others": "keep"}]
    rankings = [urmc.rank(PRODUCTS, lower_is_better="price", **remedy) for remedy in error.remedies]
    assert list(map(get_weight_signs, rankings)) == [[1, 1, -1], [-1, -1, -1], [1, 1, -1]]
    with pytest.raises(urmc.InputError, match="turn round too"):
        urmc.fit(PRODUCTS, lower_is_better="price")


@pytest.mark.parametrize(
    "direction_options", [{"higher_is_better": "Graduation"}, {"lower_is_better": "Murder"}]
)
def test_remedies_have_a_fixed_order_and_name_their_leaders(direction_options):
    states = urmc.datasets.load("states")
    remedies = capture_rank_error(states, **direction_options).remedies
    assert [remedy["others"] for remedy in remedies] == ["higher", "follow", "keep"]
    for remedy in remedies:
        leader = urmc.rank(states, **direction_options, **remedy).table.index[0]
        assert extract_values(remedy.words, states.index) == [leader]


def test_question_stays_short_with_many_attributes():
    table = urmc.datasets.simulate(attributes=30).data
    assert len(capture_rank_error(table, lower_is_better=table.columns[:20]).message) < 80


def test_raises_if_and_only_if_keep_and_follow_differ():
    table, error_count = generate_random_table(3, attribute_count=4), 0
    sweep_weights = urmc.rank(table).weights
    for directions in map(np.array, product([-1, 0, 1], repeat=4)):
        direction_options = {
            "higher_is_better": table.columns[directions > 0],
            "lower_is_better": table.columns[directions < 0],
        }
        keep, follow = (
            urmc.rank(table, **direction_options, others=others) for others in ("keep", "follow")
        )
        assert keep.weights[directions == 0].equals(sweep_weights[directions == 0])
        if keep.weights.equals(follow.weights):
            assert urmc.rank(table, **direction_options).weights.equals(keep.weights)
        else:
            error_count += len(capture_rank_error(table, **direction_options).remedies) == 3
    assert error_count > 20


def test_flip_note_names_the_flipped_attributes_and_the_cause():
    stated_ranking = urmc.rank(
        TABLE_1, higher_is_better=["GDP", "LEB"], lower_is_better=["IMR", "Tub"]
    )
    # The fixed text of each cause's template identifies the cause.
    causes = {
        cause: CONFLICT_TEMPLATES[cause].partition("{moves}")[0].strip()
        for cause in ("stated", "followed", "assumed")
    }
    terms = [*TABLE_1.columns, *causes.values(), "positive", "negative"]
    assert summarize_notes(stated_ranking, terms) == [
        (NoteKind.FLIPPED_WEIGHTS, [causes["stated"], "LEB", "positive", "Tub", "negative"])
    ]
    assert list(stated_ranking.trace) == list(urmc.rank(TABLE_1).trace)
    followed_ranking = urmc.rank(TABLE_1, lower_is_better=["IMR", "Tub"], others="follow")
    stated_values = [causes["stated"], "Tub", "negative"]
    followed_values = [causes["followed"], "LEB", "positive", "GDP", "negative"]
    assert summarize_notes(followed_ranking, terms) == [
        (NoteKind.FLIPPED_WEIGHTS, stated_values + followed_values)
    ]
    assert summarize_notes(urmc.rank(TABLE_1, others="higher"), terms) == [
        (NoteKind.FLIPPED_WEIGHTS, [causes["assumed"], "LEB", "IMR", "positive"])
    ]
