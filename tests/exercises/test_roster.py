import pytest

from urmc_widgets import InputError
from urmc_widgets.exercises.roster import read_roster

IDENTIFIED = [("Zoë Marsh", "007"), ("Ben Orr", "12")]
CANVAS_EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1)
,,,,,Manual Posting
"    Points Possible",,,,,10.00
"Marsh, Zoë",51,007,zm,A,
"Orr, Ben",52,12,bo,A,9
"Orr, Ben",52,12,bo,B,9
"Student, Test",53,,5f3a,A,
"""


def read_text(directory, text, encoding="utf-8", **options):
    (directory / "class.csv").write_text(text, encoding)
    return read_roster(directory / "class.csv", **options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name,ID\nZoë Marsh,007\nBen Orr,12", "utf-8"),
        ("Name, ID\r\nZoë Marsh, 007\r\n,\r\nBen Orr, 12\r\n", "utf-8"),
        ('"First name",Surname,"ID number",Email\nZoë,Marsh,007,z@x\nBen,Orr,12,b@x', "utf-8-sig"),
        ("Identifier;Full name;Grade\n007;Zoë Marsh;1,5\n12;Ben Orr;", "utf-8-sig"),
        (
            '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Pts: 1,000]"\n'
            '"Marsh"\t"Zoë"\t"007"\t""\t""\n"Orr"\t"Ben"\t"12"\t""\t""',
            "utf-16",
        ),
    ],
)
def test_platform_exports_are_read(tmp_path, text, encoding):
    assert read_text(tmp_path, text, encoding) == IDENTIFIED


def test_a_canvas_export_has_only_its_students(tmp_path):
    assert read_text(tmp_path, CANVAS_EXPORT) == [("Marsh, Zoë", "007"), ("Orr, Ben", "12")]
    assert read_text(tmp_path, CANVAS_EXPORT, id_column="ID")[0] == ("Marsh, Zoë", "51")


@pytest.mark.parametrize("header", ["", "Name\n"])
def test_a_plain_list_has_a_name_on_each_line(tmp_path, header):
    names = ["Marsh, Zoë", 'Ben "B" Orr', "Ada 2"]
    entries = read_text(tmp_path, header + "\n".join([*names, '"King, Ivo, Jr."']))
    assert entries == [(name, "") for name in [*names, "King, Ivo, Jr."]]


def test_unknown_headers_are_rejected_with_a_remedy(tmp_path):
    text = "Vorname;Nachname;Nummer\nZoë;Marsh;007\nBen;Orr;12"
    with pytest.raises(InputError, match=r"no header for the names.*name_column"):
        read_text(tmp_path, text)
    options = {"name_column": ["Vorname", "Nachname"], "id_column": "Nummer"}
    assert read_text(tmp_path, text, **options) == IDENTIFIED
    with pytest.raises(InputError, match="no column 'Nr'"):
        read_text(tmp_path, text, id_column="Nr")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ada,007\nBen,12", "add one, such as 'Name,ID'"),
        ("Ada, 007", "seems to have columns"),
        ("Class list\nName;ID\nAda;1", "seems to have columns"),
        ("Name,ID\nOrr, Ben,12", "more cells than its header"),
        ("Name,ID\nAda,1\nBen,1", "'1' more than once"),
        ("Name,ID\nAda,1\nAda,", "'Ada' more than once"),
        ("Name,ID\n,1", "no name for '1'"),
        ('"Ada\nBen', "not valid CSV"),
    ],
)
def test_an_ambiguous_roster_is_rejected(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path, text)
