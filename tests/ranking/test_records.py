"""The keys of the pickle state are fixed, and cover every field."""

import pickle
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import urmc_widgets as urmc
from urmc_widgets.ranking.serialization.records import CODECS, KEY_BY_REASON, REASON_BY_KEY
from urmc_widgets.tables.columns.exclusion_reason import ExclusionReason

RELEASED_PICKLE_PATH = Path(__file__).with_name("pickles") / "0.2.0.pickle"
ADDED_KEYS = {
    "note": {"kind"},
    "options": {"best"},
    "fitted": {"orientation", "has_time_label"},
    "source": {
        "row_numbers",
        "header_rows",
        "excluded_rows",
        "skip_rows",
        "keep_rows",
        "uncertain_rows",
        "directions",
        "formats",
    },
    "table": {"best_values", "uncertain_columns", "personal_label"},
}
ADDED_KINDS = {"format", "decision", "excluded_rows"}
ADDED_REASONS = {"a few names such as 5k", "a phone or account number", "too few values"}
DATACLASS_KINDS = [kind for kind, codec in CODECS.items() if is_dataclass(codec.value_type)]


@pytest.fixture
def released_states(monkeypatch):
    """Each ranking and model in the released pickle, with the state that it was stored as."""
    states = []
    for result_type in (urmc.Ranking, urmc.Model):

        def record_state(result, state, restore=result_type.__setstate__):
            states.append((result, state))
            restore(result, state)

        monkeypatch.setattr(result_type, "__setstate__", record_state)
    pickle.loads(RELEASED_PICKLE_PATH.read_bytes())
    return states


def walk_records(encoded):
    """Yield the kind and the record of everything nested in an encoded value."""
    if type(encoded) is tuple:
        for item in encoded:
            yield from walk_records(item)
    elif isinstance(encoded, dict):
        ((kind, record),) = encoded.items()
        yield kind, record
        yield from walk_records(tuple(record.values()))


def assert_same_encoding(actual, expected):
    if isinstance(expected, dict):
        ((kind, record),) = expected.items()
        assert actual.keys() == {kind}
        assert actual[kind].keys() == record.keys() | ADDED_KEYS.get(kind, set())
        for key, item in record.items():
            assert_same_encoding(actual[kind][key], item)
    elif type(expected) is tuple:
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_same_encoding(actual_item, expected_item)
    else:
        assert type(actual) is type(expected)
        assert actual is expected or actual == expected


def test_the_released_pickle_covers_every_kind_and_reason(released_states):
    records = [item for _, state in released_states for item in walk_records(state["parts"])]
    assert {kind for kind, _ in records} == {*CODECS, "mapping"} - ADDED_KINDS
    skipped = [record["skipped"]["mapping"] for kind, record in records if kind == "fitted"]
    released_reasons = {key for reasons in skipped for key in reasons.values()}
    assert released_reasons == REASON_BY_KEY.keys() - ADDED_REASONS


def test_current_state_has_the_released_keys_and_values(released_states):
    assert released_states
    for result, released_state in released_states:
        assert_same_encoding(result.__reduce__()[2]["parts"], released_state["parts"])


@pytest.mark.parametrize("kind", DATACLASS_KINDS)
def test_every_field_has_exactly_one_stored_key(kind):
    codec = CODECS[kind]
    field_names = [field.name for field in fields(codec.value_type)]
    instance = object.__new__(codec.value_type)
    vars(instance).update({name: name for name in field_names})
    assert sorted(codec.encode(instance).values()) == sorted(field_names)


def test_every_reason_that_a_ranking_can_hold_has_a_stored_key():
    assert KEY_BY_REASON.keys() == set(ExclusionReason) - {ExclusionReason.LEAVE_ONE_OUT}
