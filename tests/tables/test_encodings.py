"""The encoding is detected, named in a note unless it is UTF-8, and overridden by `encoding=`."""

import pytest

from urmc_widgets import InputError
from urmc_widgets.tables.notes import NoteKind, get_attached_notes

GERMAN_LABELS = "Österreich Dänemark Türkei Südafrika Ägypten Rumänien"


def encode_table(labels, encoding):
    return ("name,a\n" + "".join(f"{label},1\n" for label in labels)).encode(encoding)


@pytest.mark.parametrize(
    "label", ["São Tomé", "Größe", "€ – it’s", "Città", "Türkiye", "Curaçao", "Åland Ísland"]
)
def test_cp1252_is_detected_from_one_label(read_csv, label):
    assert read_csv(f"name;a\r\nOslo;1,5\r\n{label};2\r\n".encode("cp1252"))["name"][1] == label


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", GERMAN_LABELS),
        ("cp1251", "Москва Казань Самара"),
        ("cp1253", "Αθήνα Πάτρα Λάρισα"),
        ("gb18030", "北京 上海 广州"),
        ("cp949", "서울특별시 부산광역시 대구광역시"),
        ("cp1254", "İzmir Muğla Şanlıurfa"),
        ("cp1250", "Plzeň Ústí Třebíč Děčín"),
        ("utf-16", "Côte Plzeň 北京"),
        ("utf-16-le", "Oslo Bern Roma"),
    ],
)
def test_an_encoding_is_detected_and_named_in_a_note(read_csv, encoding, labels):
    table = read_csv(encode_table(labels.split(), encoding))
    assert table["name"].tolist() == labels.split()
    (note,) = get_attached_notes(table)
    assert note.kind is NoteKind.ENCODING_DETECTED
    assert f" {encoding}." in note.text


@pytest.mark.parametrize(
    ("encoding", "label"), [("ascii", "Oslo"), ("utf-8", "£"), ("utf-8", "€"), ("utf-8-sig", "é")]
)
def test_utf8_gets_no_note(read_csv, encoding, label):
    table = read_csv(encode_table(["Bern", label], encoding))
    assert table["name"].tolist() == ["Bern", label]
    assert table.attrs["urmc_notes"] == ()


@pytest.mark.parametrize(
    "header", ["Größe", "Höhe Größe", "Fläche m²", "price €", "cost £", "temp °C", "it’s"]
)
def test_the_only_non_ascii_characters_may_be_in_the_header(read_csv, header):
    assert read_csv(f"name,{header},b\nOslo,1,2\nBern,2,3\n".encode("cp1252")).columns[1] == header


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_beyond_chardets_default_limit(read_csv, encoding):
    rows = "".join(f"item {index},{index % 997},{index % 89}.4375\n" for index in range(15_000))
    table = read_csv(f"name,a,b\n{rows}Côte d'Ivoire,1,2\n".encode(encoding))
    assert table["name"].iloc[-1] == "Côte d'Ivoire"


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", "Oslo España Tromsø"),
        ("mac-roman", GERMAN_LABELS),
        ("cp850", GERMAN_LABELS),
        ("big5", "臺北市 高雄市"),
        ("cp874", "กรุงเทพ ภูเก็ต"),
        ("cp1257", "Rīga Liepāja"),
    ],
)
def test_the_encoding_option_overrides_detection(read_csv, encoding, labels):
    table = read_csv(encode_table(labels.split(), encoding), encoding=encoding)
    assert table["name"].tolist() == labels.split()
    assert table.attrs["urmc_notes"] == ()


def test_invalid_bytes_are_an_error_that_names_the_line(read_csv):
    content = encode_table(["Oslo", "Œuvre"], "mac-roman")
    with pytest.raises(InputError, match=r"Line 3 is not utf-8 text.*encoding="):
        read_csv(content, encoding="utf-8")


def test_a_file_truncated_inside_a_character_is_an_error(read_csv):
    with pytest.raises(InputError, match=r"Line 3 is not utf-8 text"):
        read_csv("a,name\n1,北京\n2,上海".encode()[:-1])
