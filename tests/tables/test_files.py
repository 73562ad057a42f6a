"""Text files: their layouts, headers, numbers and limits."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest

from tests.tables.sample import CLEAN_CSV, CSV_HEADER, CSV_ROWS, EUROPEAN_CSV, EXPECTED_TABLE
from urmc_widgets import InputError, rank, read_table
from urmc_widgets.tables.readers import raw_table

EQUIVALENT_FILES = {
    "clean": CLEAN_CSV,
    "tabs": CLEAN_CSV.replace(",", "\t"),
    "bars": CLEAN_CSV.replace(",", "|"),
    "decimal commas": EUROPEAN_CSV,
    "quoted decimal commas": "".join(
        '"' + line.replace(";", '","') + '"\n' for line in EUROPEAN_CSV.splitlines()
    ),
    "thousands points": EUROPEAN_CSV.replace("1584", "1.584").replace("30469", "30.469"),
    "thousands commas": CLEAN_CSV.replace("1584", '"1,584"').replace("30469", '"30,469"'),
    "padding": CLEAN_CSV.replace(",", " , "),
    "space before a quote": CLEAN_CSV.replace(",57.8", ', "57.8"'),
    "Windows line ends": CLEAN_CSV.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN_CSV.replace("\n", "\r"),
    "doubled line ends": CLEAN_CSV.replace("\n", "\r\r\n"),
    "no last line end": CLEAN_CSV.rstrip(),
    "NUL and Ctrl-Z": CLEAN_CSV.replace("Finland", "Finland\0") + "\x1a",
    "trailing separators": CLEAN_CSV.replace("\n", ",\n"),
    "trailing separators below the header": CSV_HEADER + CSV_ROWS.replace("\n", ",\n"),
    "trailing separator in the header": CSV_HEADER.replace("\n", ",\n") + CSV_ROWS,
    "spacer columns": CLEAN_CSV.replace(",", ",,"),
    "offset": ",,,,\n" + "".join(f",{line}\n" for line in CLEAN_CSV.splitlines()),
    "declared separator": "sep=;\n" + EUROPEAN_CSV,
    "code fence": f"```csv\n{CLEAN_CSV}```\n",
    **{
        encoding: CLEAN_CSV.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("content", EQUIVALENT_FILES.values(), ids=EQUIVALENT_FILES)
def test_equivalent_files_parse_to_the_same_table(read_csv, content):
    pd.testing.assert_frame_equal(read_csv(content), EXPECTED_TABLE, check_exact=True)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("name,2019,2020\nA,1.5,2\nB,3,4\n", ["name", "2019", "2020"]),
        ("Elo\nname,2019,2020\nA,1950,2010\nB,2001,1890\n", ["name", "2019", "2020"]),
        ("name,elo,peak\nA,1950,2010\nB,1400,1500\nC,900,1200\n", ["name", "elo", "peak"]),
        ("name,size,age,20\nA,1,2,3\nB,3,4,5\n", ["name", "size", "age", "20"]),
        (",0,1,2\n0,5,6,7\n1,3,4,9\n", ["Unnamed: 0", "0", "1", "2"]),
        ("x,x,x (2),score\n1,2,3,4\n5,6,7,8\n", ["x", "x (3)", "x (2)", "score"]),
        ('name,"life\n span",m\nA,1,2\nB,3,4\n', ["name", "life span", "m"]),
        (
            ",Men,,Women,\nname,n,age,n,age\nA,1,2,3,4\n",
            ["name", "Men n", "Men age", "Women n", "Women age"],
        ),
        ("a\tb\nA\t1\t2\nB\t3\t4\n", ["Unnamed: 0", "a", "b"]),
        ("Grades\nname,maths,art\nA,good,poor\nB,poor,good\n", ["name", "maths", "art"]),
        (",a,b\nA,2001,1999\nB,5,4\nC,6,7\n", ["Unnamed: 0", "a", "b"]),
        (",Size,Size\nname,2019,2020\nB,5,4\n", ["name", "2019", "2020"]),
        ("# one, two, three, four\nname,a,b\nA,1,2\n", ["name", "a", "b"]),
        ("alone\n1\n2\n", ["alone"]),
    ],
)
def test_the_header_is_detected(read_csv, content, names):
    assert list(read_csv(content)) == names


def test_a_file_with_no_header_requires_the_header_option(read_csv):
    with pytest.raises(InputError, match=r"(?s)row 1.*header=False.*header=1"):
        read_csv(CSV_ROWS)
    table = read_csv(CSV_ROWS, header=False)
    pd.testing.assert_frame_equal(
        table, EXPECTED_TABLE.set_axis([f"Column {n}" for n in "1234"], axis=1)
    )


def test_the_header_option_selects_the_header_rows(read_csv):
    assert list(read_csv("name,10,25\nA,1,2\n", header=1)) == ["name", "10", "25"]
    joined = read_csv("Title\n,Men,\nname,n,age\nA,1,2\n", header=[2, 3])
    assert list(joined) == ["name", "Men n", "Men age"]
    pd.testing.assert_frame_equal(
        read_csv("a,b,c,d\nx,1,2,3\n" + CLEAN_CSV, header=3), EXPECTED_TABLE
    )


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('n,a,b\nA,"4,584",1.5\nB,"3,125",2\n', [4584, 3125]),
        ('n,a,b\nA,"4,584","1,5"\nB,"3,125",2\n', [4.584, 3.125]),
        ("n;a;b\nA;4.584;1,5\nB;3.125;2\n", [4584, 3125]),
        ("n;a;b\nA;4.584;1.5\nB;3.125;2\n", [4.584, 3.125]),
        ("n,a,b\nA,4.584,1\nB,3,2\n", [4.584, 3]),
        ("n\ta\tb\nA\t4.584\t1\nB\t3.125\t2\n", [4.584, 3.125]),
        ("n\ta\nA\t1,234,567,890\nB\t2,345,678,901\n", [1234567890, 2345678901]),
    ],
)
def test_an_ambiguous_decimal_mark_is_resolved_from_the_file(read_csv, content, expected):
    assert read_csv(content)["a"].tolist() == expected


@pytest.mark.parametrize(
    "content",
    [
        'n,a,b\nA,"4,584",1\nB,"3,125",2\n',
        "n;a;b\nA;4,584;1\nB;3,125;2\n",
        "n;a;b\nA;4.584;1\nB;3.125;2\n",
        "n\ta\tb\nA\t4.584\t1\nB\t912\t2\n",
        "n;a;b;c\nA;4.584;1.5;2,5\nB;3.125;2;3\n",
    ],
)
def test_an_unresolved_decimal_mark_requires_the_decimal_option(read_csv, content):
    with pytest.raises(InputError, match=r"(?s)table.csv: Row 2 \('A'\), column 'a'.*decimal="):
        read_csv(content)


def test_column_types_are_inferred(read_csv):
    table = read_csv(
        "zip,code,open,sure,word,long,none\n"
        "10001,NA,TRUE,true,n/a,9007199254740993,..\n"
        "02134,null,FALSE,,,9007199254740995,\n"
        "94110,None,TRUE,false,1,9007199254740997,-\n"
    )
    assert table["zip"].tolist() == ["10001", "02134", "94110"]
    assert table["code"].tolist() == ["NA", "null", "None"]
    assert table["open"].tolist() == [True, False, True]
    assert table["sure"].tolist() == [True, pd.NA, False]
    np.testing.assert_array_equal(table["word"], [np.nan, np.nan, 1])
    assert table["long"].tolist() == [9007199254740993, 9007199254740995, 9007199254740997]
    assert table["none"].isna().all()


def test_a_row_whose_label_is_na_is_kept_though_it_has_no_values(read_csv):
    assert read_csv("code,a,b\nFI,1,2\nNA,,\nSE,3,4\n")["code"].tolist() == ["FI", "NA", "SE"]


def test_text_among_numbers_is_reported_and_resolved_by_options(read_csv):
    content = "Title\n" + CLEAN_CSV.replace("79.09", "secret").replace("912", "-999")
    with pytest.raises(
        InputError, match=r"(?s)Row 5 \('Finland'\), column 'life'.*na_values=\['secret"
    ):
        read_csv(content)
    table = read_csv(content, na_values=["secret", -999])
    assert table.isna().sum().tolist() == [0, 1, 1, 0]
    assert read_csv(content, text="life")["life"].tolist() == ["57.8", "52.25", "secret", "80.5"]


def test_text_among_numbers_is_allowed_outside_the_attributes(tmp_path):
    path = tmp_path / "cars.csv"
    path.write_text("model,a,b,c\n911,1,2,3\n308,2,5,x\nGolf,4,4,1\n")
    assert list(rank(path, label="model", attributes=["a", "b"]).ranks.index) == [
        "911",
        "308",
        "Golf",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN_CSV + "Korea, Rep.,1,2,3\n",
            "Row 6.*'Korea'.* has 5 fields where the header has 4",
        ),
        (CLEAN_CSV.replace("57.8", "57,8"), "Row 2.* has 5 fields"),
        (CLEAN_CSV.replace("\n", ",\n").replace("57.8", "57,8"), "Row 2.* has 6 fields"),
        (CLEAN_CSV.replace("52.25,", ""), "Row 3.* has 3 fields"),
        (CLEAN_CSV + "Chad,14", "Row 6.* has 2 fields"),
        (CLEAN_CSV.replace("NA", '"NA'), "Row 3 opens a quote"),
        (CLEAN_CSV.replace("gdp", '"gdp'), "Row 1 opens a quote"),
        (CLEAN_CSV.replace("NA", '"NA').replace("España", 'España"'), "Row 3 opens a quote"),
        (
            CLEAN_CSV + "\nname,size,age,cost\nA,1,2,3\n",
            "(?s)Row 7 holds 'age' and 'cost'.*skip_rows=",
        ),
        (CSV_HEADER + "Chad,lots,old,up\n" + CSV_ROWS, "(?s)Row 2 holds 'lots' and 'old'.*header="),
        (CSV_HEADER + "Chad,<5%,<2%,\n" + CSV_ROWS, "Row 2 holds '<5%'"),
        ("name a b\nA 1 2\n", "one field of text.*separator="),
        ("", "no table"),
        ("\n,,\n", "no table"),
        (CSV_HEADER, "no rows"),
        (CSV_HEADER + "\n\n", "no rows"),
        ('[{"a": 1}]', "JSON"),
        ("<!DOCTYPE html><p>Sign in", "web page"),
        (gzip.compress(b"a,b", mtime=0), "compressed"),
        (
            b"\x89PNG\r\n\x1a\n" + np.random.default_rng(0).bytes(1000),
            "not a CSV, Excel or Parquet",
        ),
    ],
)
def test_a_malformed_file_is_rejected_with_the_cause(read_csv, content, message):
    with pytest.raises(InputError, match=message):
        read_csv(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": 0}, "first row is 1"),
        ({"header": 9}, "only 5 rows"),
        ({"skip_rows": "2"}, "skip_rows="),
        ({"decimal": ";"}, "decimal="),
        ({"separator": "::"}, "one character"),
        ({"encoding": "klingon"}, "no encoding 'klingon'"),
        ({"encoding": "ascii"}, "Line 2 is not ascii"),
        ({"sheet": [1]}, "sheet= takes"),
        ({"decimal": np.array([1, 2])}, "decimal= must"),
        ({"encoding": 0}, "encoding= takes"),
        ({"header": np.array(1.5)}, "header= takes"),
        ({"sheet": 1}, "does not apply to a text file"),
        ({"text": "lif"}, "Did you mean 'life'"),
        ({"na_values": {"gdp": 1}}, "list of markers"),
    ],
)
def test_an_invalid_option_is_rejected(read_csv, options, message):
    with pytest.raises(InputError, match=message):
        read_csv(CLEAN_CSV, **options)


def test_the_encoding_option_reads_a_file_with_control_bytes(read_csv):
    content = "name,a\nA\x01\x02,1\nB\x03,2\n"
    with pytest.raises(InputError, match=r"not a CSV.*encoding='utf-8'"):
        read_csv(content)
    assert read_csv(content, encoding="utf-8")["a"].tolist() == [1, 2]


def test_a_long_cell_is_read_without_changing_the_csv_field_size_limit(read_csv):
    assert len(read_csv(CLEAN_CSV.replace("Finland", "x" * 200_000))["country"][2]) == 200_000
    assert csv.field_size_limit() == 131_072


def test_a_path_that_is_not_a_file_is_rejected(tmp_path):
    for invalid_path in (None, 3, "", "a\0b"):
        with pytest.raises(InputError, match="must be a path"):
            read_table(invalid_path)
    (tmp_path / "sales.csv").touch()
    with pytest.raises(InputError, match=r"Did you mean 'sales\.csv'"):
        read_table(tmp_path / "sale.csv")
    with pytest.raises(InputError, match="is a directory"):
        read_table(tmp_path)


def test_size_is_limited(read_csv, monkeypatch):
    with pytest.raises(InputError, match="16,384 columns"):
        read_csv("a," * 20_000)
    with pytest.raises(InputError, match="100,000,000 cells"):
        read_csv(",".join(f"c{index}" for index in range(2000)) + "\n" + "1\n" * 60_000)
    monkeypatch.setattr(raw_table, "MAX_BYTES", 50)
    with pytest.raises(InputError, match=r"The file takes .* the limit"):
        read_csv(CLEAN_CSV)


def test_a_point_is_ambiguous_in_a_column_with_a_three_digit_integer(read_csv):
    content = "name,a,b\nA,1.043,1\nB,900,2\nC,2.312,4\n"
    with pytest.raises(InputError, match=r"(?s)column 'a' holds '1\.043'.*decimal="):
        read_csv(content)
    assert read_csv(content, decimal=",")["a"].tolist() == [1043, 900, 2312]
    assert read_csv(content.replace("900", "9"))["a"].tolist() == [1.043, 9, 2.312]
    assert read_csv(content.replace(",4", ",4.5"))["a"].tolist() == [1.043, 900, 2.312]


def test_the_first_remedy_for_a_category_such_as_5_plus_is_text(read_csv):
    with pytest.raises(InputError) as error:
        read_csv("name,a,hours\nA,1,2\nB,2,5+\nC,3,1\nD,4,5+\nE,5,4\n")
    assert error.value.remedies[0] == {"text": ["hours"]}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("ID,Please rate these,,\n,Quality,Value,Support", ["Quality", "Value", "Support"]),
        (
            "시도,2022,2022,2023\n시도,고용 (%),참가 (%),고용 (%)",
            ["2022 고용 (%)", "2022 참가 (%)", "2023"],
        ),
    ],
)
def test_a_row_under_the_header_completes_names_that_span_or_repeat(read_csv, header, names):
    assert read_csv(f"{header}\n{CSV_ROWS}").columns[1:].tolist() == names
