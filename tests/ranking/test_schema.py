"""The schema: inferring it, editing it, and reading it back from a spreadsheet."""

import pickle

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import urmc_widgets as urmc
from urmc_widgets.cli import main

TOWNS = pd.DataFrame(
    {
        "Pos": [1, 2, 3, 4, 5, 6],
        "town": ["Corvane", "Elstow", "Alderby", "Brimholt", "Farrow", "Dunmere"],
        "income": [52, 45, 41, 38, 33, 29],
        "-log10(p)": [3.1, 2.5, 2.9, 1.8, 1.3, 0.4],
        "NA": [4, 9, 7, 15, 18, 21],
        "coût, €": [9.5, 7.0, 8.0, 3.5, 4.0, 2.0],
        "grade": ["good", "good", "so, so", "good", "so, so", "< bad"],
        "diagnosis": list("ababab"),
    }
)
OPTIONS = {
    "attributes": ["-log10(p)", "NA", "grade", "income", "coût, €"],
    "ordinal": {"grade": ["< bad", "so, so", "good"]},
    "transform": {"income": "log"},
    "higher_is_better": "income",
    "lower_is_better": "NA",
}


@pytest.fixture
def table_path(tmp_path):
    TOWNS.to_csv(tmp_path / "towns.csv", index=False)
    return tmp_path / "towns.csv"


def test_the_inferred_schema_is_the_one_that_rank_uses():
    schema = urmc.infer_schema(TOWNS)
    assert schema.index.tolist() == TOWNS.columns.tolist()
    assert schema["role"].tolist() == ["ignored", "label", *["attribute"] * 4, *["ignored"] * 2]
    assert schema["certain"].all()
    assert (schema.loc[schema["role"] == "ignored", "reason"] != "").all()
    pd.testing.assert_frame_equal(urmc.rank(TOWNS).schema, schema)


def test_a_table_that_cannot_be_ranked_has_a_schema():
    schema = urmc.infer_schema(TOWNS[["Pos", "town", "income"]])
    assert schema["role"].tolist() == ["ignored", "label", "attribute"]


def test_an_edited_schema_is_not_inferred_again():
    schema = urmc.infer_schema(TOWNS)
    schema.loc["Pos", ["role", "direction"]] = ["attribute", "lower"]
    schema.loc["town", "role"] = "ignored"
    ranking = urmc.rank(TOWNS, schema=schema.drop(index="NA"), others="follow")
    assert ranking.weights.index.tolist() == ["Pos", "income", "-log10(p)", "coût, €"]
    assert (ranking.weights["Pos"] < 0, ranking.labels.tolist()) == (True, list(range(6)))


def test_only_the_role_is_required():
    schema = pd.DataFrame({"role": ["Label ", "attribute", "attribute"]}, ["town", "NA", "income"])
    expected = urmc.rank(TOWNS, attributes=["NA", "income"], others="keep")
    assert urmc.rank(TOWNS, schema=schema, others="keep").scores.equals(expected.scores)


def test_every_entry_point_takes_the_schema_of_a_ranking():
    expected = urmc.rank(TOWNS, **OPTIONS)
    schema = expected.schema
    for scores in (
        urmc.rank(TOWNS, schema=schema).scores,
        urmc.rank(TOWNS, transform={"NA": "sqrt"}).rerank(schema=schema).scores,
        urmc.fit(TOWNS, schema=schema).score(TOWNS),
        urmc.rank(TOWNS, schema=expected.model.schema).scores,
        urmc.explore(TOWNS, schema=schema).ranking.scores,
    ):
        pd.testing.assert_series_equal(scores, expected.scores)


def test_keywords_override_the_schema():
    schema = urmc.rank(TOWNS, **OPTIONS).schema
    ranking = urmc.rank(
        TOWNS,
        schema=schema,
        label="grade",
        higher_is_better="NA",
        transform={"income": "sqrt"},
        others="keep",
    )
    assert ranking.labels.name == "grade"
    assert ranking.directions.to_dict() == {"-log10(p)": 0, "NA": 1, "income": 1, "coût, €": 0}
    assert ranking.options.transform == {"income": "sqrt"}
    assert len(urmc.rank(TOWNS, schema=schema, attributes=["income", "NA"]).weights) == 2


def test_a_stored_model_has_the_schema_without_the_ignored_columns(tmp_path):
    panel = pd.concat([TOWNS.assign(year=2020), TOWNS.assign(year=2021)], ignore_index=True)
    ranking = urmc.rank(panel, **OPTIONS)
    assert ranking.schema.loc["year", "role"] == "time"
    ranking.model.save(tmp_path / "model.json")
    expected = ranking.schema.query("role != 'ignored'").drop(columns="reason")
    for model in (
        urmc.load_model(tmp_path / "model.json"),
        pickle.loads(pickle.dumps(ranking.model)),
    ):
        assert model.schema.drop(columns="reason").sort_index().equals(expected.sort_index())
    assert "diagnosis" not in (tmp_path / "model.json").read_text()


@pytest.mark.parametrize(
    "save",
    [
        lambda cells, path: None,
        lambda cells, path: cells.to_csv(path, index=False, sep=";", encoding="utf-8-sig"),
        lambda cells, path: cells.to_csv(path, index=False, sep="\t", encoding="utf-16"),
        lambda cells, path: path.write_text(cells.to_csv(index=False) + ",,,\n\n", "utf-8"),
        lambda cells, path: pl.from_pandas(cells).write_excel(path),
    ],
)
def test_a_schema_survives_a_spreadsheet(save, table_path, tmp_path, capsys):
    path, expected = tmp_path / "schema.csv", urmc.rank(table_path, **OPTIONS)
    expected.schema.to_csv(path)
    assert main(["schema", str(table_path), "--schema", str(path), "-o", str(path)]) == 0
    assert '"\'-log10(p)"' in path.read_text("utf-8-sig")
    save(pd.read_csv(path, dtype=str, keep_default_na=False), path)
    assert urmc.rank(table_path, schema=path).scores.equals(expected.scores)
    capsys.readouterr()
    assert main(["rank", str(table_path), "--schema", str(path)]) == 0
    assert f"{expected.scores.max():.4f}" in capsys.readouterr().out


@pytest.mark.parametrize("index_col", [None, 0])
def test_a_schema_read_back_with_pandas_is_accepted(index_col, tmp_path):
    table = TOWNS.drop(columns="NA")
    urmc.infer_schema(table).to_csv(tmp_path / "schema.csv")
    schema = pd.read_csv(tmp_path / "schema.csv", index_col=index_col)
    assert urmc.rank(table, schema=schema).scores.equals(urmc.rank(table).scores)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("role", "ignore"),
        ("role", ""),
        ("direction", "up"),
        ("transform", "ln"),
        ("decimal", ";"),
        ("levels", "low, high"),
    ],
)
def test_the_error_names_an_invalid_row_and_value(field, value, tmp_path):
    schema = urmc.infer_schema(TOWNS)
    schema.loc["income", field] = value
    schema.to_csv(tmp_path / "schema.csv")
    for source, row in ((schema, "'income'"), (tmp_path / "schema.csv", r"4 \('income'\)")):
        with pytest.raises(urmc.InputError, match=f"row {row} has {field} '{value}'"):
            urmc.rank(TOWNS, schema=source)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda schema: schema.rename(index={"income": "incme"}), "row 'incme'.* mean 'income'"),
        (lambda schema: schema.rename(index={"income": "NA"}), "row 'NA' repeats"),
        (lambda schema: schema.rename(columns={"unit": "unti"}), "field 'unti'.* mean 'unit'"),
        (lambda schema: schema.drop(columns="role"), "'role'"),
        (lambda schema: schema.assign(role="attribute"), "'town' cannot be an attribute"),
        (lambda schema: schema.to_dict(), "not a dict"),
    ],
)
def test_a_malformed_schema_is_rejected(edit, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(TOWNS, schema=edit(urmc.infer_schema(TOWNS)))


def test_the_command_line_overwrites_neither_the_table_nor_the_schema(table_path, tmp_path):
    path = tmp_path / "schema.csv"
    assert main(["schema", str(table_path), "-o", str(path)]) == 0
    contents = table_path.read_bytes(), path.read_bytes()
    assert main(["schema", str(table_path), "-o", str(table_path)]) == 1
    assert main(["rank", str(table_path), "--schema", str(path), "-o", str(path)]) == 1
    assert (table_path.read_bytes(), path.read_bytes()) == contents


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
def test_assign_to_matches_rows_by_position_and_keeps_the_type(convert):
    data = convert(TOWNS[::-1].reset_index(drop=True))
    result = urmc.rank(data, exclude="Farrow").assign_to(data)
    assert type(result) is type(data)
    assert pa.table(result)["rank"].to_pylist() == [5, None, 4, 2, 3, 1]
    assert pa.table(data).column_names == TOWNS.columns.tolist()


def test_assign_to_keeps_a_duplicated_index():
    data = TOWNS.set_axis([7] * 6)
    assert urmc.rank(data).assign_to(data)["rank"].to_dict() == {7: 6}


@pytest.mark.parametrize(
    ("data", "message"), [(TOWNS[:4], "4 rows"), (TOWNS[::-1], "'town' differs")]
)
def test_assign_to_rejects_other_rows(data, message):
    with pytest.raises(urmc.InputError, match=message):
        urmc.rank(TOWNS).assign_to(data)


def test_assign_to_does_not_overwrite_an_attribute():
    data = TOWNS.rename(columns={"NA": "score"})
    with pytest.raises(urmc.InputError, match="'score'"):
        urmc.rank(data).assign_to(data)
