import gzip
from contextlib import closing

import pytest

import urmc_widgets as urmc
from tests.samples import load_eight_countries


def read_payloads(widget):
    with closing(widget):
        return b"".join(
            gzip.decompress(value)
            for value in widget.get_state().values()
            if isinstance(value, bytes) and value.startswith(b"\x1f\x8b")
        )


def test_only_a_lesson_has_the_lesson_data_and_the_why_it_works_stage():
    assert b"Useless columns" in read_payloads(
        urmc.lesson(load_eight_countries(), stage="why it works")
    )
    explorer_payloads = read_payloads(urmc.explore(load_eight_countries()))
    assert b"Useless columns" not in explorer_payloads
    assert b"sandbox" not in explorer_payloads
    with pytest.raises(urmc.InputError, match="Only a lesson has it"):
        urmc.explore(load_eight_countries(), stage="Why it works")


def test_meanings_come_from_the_papers_table_or_the_meanings_option():
    assert b"life expectancy at birth" in read_payloads(urmc.lesson(load_eight_countries()))
    assert b"life expectancy" not in read_payloads(
        urmc.lesson(load_eight_countries()[["GDP", "LEB"]])
    )
    meanings = {"LEB": "years lived", "Tub": "a secret"}
    payloads = read_payloads(
        urmc.lesson(load_eight_countries(), attributes=["GDP", "LEB"], meanings=meanings)
    )
    assert b"years lived" in payloads
    assert b"secret" not in payloads
    with pytest.raises(urmc.InputError, match=r"^meanings=.* strings"):
        urmc.lesson(load_eight_countries(), meanings=["years lived"])
