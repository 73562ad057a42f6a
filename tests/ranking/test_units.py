"""A schema stores each attribute's unit and decimal mark, and new rows are read with them."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import edit_cell

LAPTOPS = pd.DataFrame(
    {
        "name": ["Ada", "Ben", "Cy", "Di"],
        "disk": ["256 GB", "512 GB", "1024 GB", "2048 GB"],
        "mass": ["1.0 kg", "1.5 kg", "2.5 kg", "2.0 kg"],
        "health": ["50%", "86%", "70%", "99%"],
        "price": ["$400", "$700", "$900", "$1500"],
        "ports": [1, 2, 4, 3],
    }
)
UNITS = {"disk": "GB", "mass": "kg", "health": "%", "price": "$", "ports": ""}
ROW = {"disk": 1024, "mass": 1.5, "health": 86, "price": 700, "ports": 2}
GERMAN_CSV = "Ort;Einwohner;Fläche\nAue;912;1,5\nBonn;3400;2,5\nCelle;5200;7,25\n"


@pytest.fixture(params=["frame", "file", "read_table"])
def as_input(request, as_file):
    def convert_table(table):
        if request.param == "frame":
            return table
        return as_file(table) if request.param == "file" else urmc.read_table(as_file(table))

    return convert_table


def create_rows(**cells):
    return pd.DataFrame([{"name": "Ed"} | ROW | cells, {"name": "Flo"} | ROW | cells])


def get_values(model, data, **options):
    return model.rank(data, **options).iloc[0, 2:].to_dict()


def test_units_are_in_the_schema_and_survive_storage(as_input, tmp_path):
    ranking = urmc.rank(as_input(LAPTOPS))
    ranking.model.save(tmp_path / "model.json")
    restored = pickle.loads(pickle.dumps(ranking))
    models = [restored.model, urmc.load_model(tmp_path / "model.json")]
    schemas = [urmc.infer_schema(as_input(LAPTOPS)), restored.schema, restored.rerank().schema]
    for schema in [*schemas, *(model.schema for model in models)]:
        assert schema["unit"].to_dict() == {"name": ""} | UNITS
        assert schema.loc["mass", "decimal"] == "."
    for model in models:
        assert get_values(model, create_rows(disk="2 TB"))["disk"] == 2048


def test_new_rows_are_converted_to_the_fitted_units(as_input):
    model = urmc.fit(as_input(LAPTOPS))
    values = get_values(model, as_input(create_rows(disk="2 TB", mass="2.2 lb", health="750‰")))
    assert values == pytest.approx(ROW | {"disk": 2048, "mass": 0.9979032, "health": 75})
    assert get_values(model, create_rows(disk=2), units={"disk": "TB"})["disk"] == 2048
    assert get_values(model, create_rows(disk="900 MB"), units="ignore")["disk"] == 900


@pytest.mark.parametrize(
    ("name", "cell", "expected"),
    [
        ("health", 0.86, [86, 0.86]),
        ("price", "€800", [800]),
        ("disk", "800 Mb", [800]),
        ("mass", "2 km", [2]),
        ("ports", "3 kg", [3]),
    ],
)
def test_other_units_raise_a_question_whose_remedies_work(name, cell, expected, as_file):
    model, rows = urmc.fit(LAPTOPS), create_rows(**{"disk": "1 TB", name: cell})
    for data in (rows, as_file(rows), urmc.read_table(as_file(rows))):
        with pytest.raises(urmc.InputError, match=repr(name)) as error:
            model.score(data, outside="keep")
        assert [
            get_values(model, data, outside="keep", **remedy) for remedy in error.value.remedies
        ] == [ROW | {name: value} for value in expected]


def test_every_remedy_for_a_new_file_with_mixed_units_works(as_file):
    model, path = urmc.fit(LAPTOPS), as_file(create_rows().assign(health=["60%", 0.75]))
    with pytest.raises(urmc.InputError, match="one unit") as error:
        model.score(path)
    assert [
        model.rank(path, outside="keep", **remedy).loc["Flo", "health"]
        for remedy in error.value.remedies
    ] == [75, 0.75]


def test_cents_are_not_dollars():
    with pytest.raises(urmc.InputError, match="'99 c'"):
        urmc.rank(LAPTOPS.assign(price=["$4", "99 c", "$9", "$15"]))
    with pytest.raises(urmc.InputError, match="'99 c'"):
        urmc.fit(LAPTOPS).score(create_rows(price="99 c"), outside="keep")


def test_bits_are_not_converted_as_bytes():
    table = LAPTOPS.assign(disk=["800 Mb", "200 MB", "300 MB", "900 MB"])
    with pytest.raises(urmc.InputError, match="'800 Mb'"):
        urmc.rank(table, units="convert")


def test_ignoring_one_column_s_units_still_converts_the_others():
    table = LAPTOPS.assign(disk=["512 GB", "1 TB", "2 TB", "3 TB"], price=["$4", "€7", "$8", "$9"])
    with pytest.raises(urmc.InputError) as error:
        urmc.rank(table, units="convert")
    ranking = urmc.rank(table, **error.value.remedies[1])
    for result in (ranking, urmc.rank(table, schema=ranking.schema)):
        assert result.values.loc["Ben", ["disk", "price"]].tolist() == [1024, 7]


def test_an_edited_unit_converts_the_column(as_input):
    data = as_input(LAPTOPS)
    schema = urmc.infer_schema(data)
    schema.loc[["disk", "health"], "unit"] = ["TB", "fraction"]
    for ranking in (urmc.rank(data, schema=schema), urmc.rank(data).rerank(schema=schema)):
        assert ranking.values.loc["Ben", ["disk", "health"]].tolist() == [0.5, 0.86]
        assert ranking.schema["unit"].equals(schema["unit"])
        assert get_values(ranking.model, create_rows(disk="1024 GB", health="86%"))["disk"] == 1
    schema.loc["disk", "unit"] = "kg"
    with pytest.raises(urmc.InputError, match=r"'disk'.* 'kg'"):
        urmc.rank(data, schema=schema)


def test_a_model_reads_new_rows_with_the_fitted_decimal_mark(as_file):
    path = as_file(GERMAN_CSV)
    new_path = as_file("Ort,Einwohner,Fläche\nDorf,4.584,2\nEck,1.200,3\n", "new.csv")
    for model in (urmc.fit(path), urmc.fit(urmc.read_table(path))):
        assert model.schema["decimal"].tolist() == ["", ",", ","]
        for data in ({"Einwohner": "4.584", "Fläche": 2}, new_path):
            assert model.rank(data)["Einwohner"].max() == 4584
    with pytest.raises(urmc.InputError) as error:
        model.score({"Einwohner": 950, "Fläche": "2.5"})
    assert error.value.remedies == [{"decimal": "."}]


def test_an_edited_decimal_mark_applies_to_its_column(as_file):
    path = as_file("name,a,b\nAda,1.250,1.5\nBen,2.500,2.5\nCy,4.125,7.5\n")
    schema = urmc.infer_schema(path)
    schema.loc["a", "decimal"] = ","
    for data in (path, pd.read_csv(path, dtype=str)):
        assert urmc.rank(data, schema=schema).values.loc["Ada"].tolist() == [1250, 1.5]
    with pytest.raises(urmc.InputError, match="with the file's path"):
        urmc.rank(path).rerank(schema=schema)


def test_a_pivoted_file_keeps_the_unit_of_its_values(as_file):
    rows = [
        f"{name},{part},{mass} kg"
        for name, mass in zip("ABC", "247", strict=True)
        for part in ("x", "y")
    ]
    model = urmc.fit(as_file("\n".join(["name,part,mass", *rows])), pivot="part")
    assert get_values(model, {"x": "3000 g", "y": 2}) == {"x": 3, "y": 2}


def test_a_column_that_was_rescaled_after_reading_has_no_unit(as_file):
    table = urmc.read_table(as_file(LAPTOPS))
    schema = urmc.infer_schema(table.assign(disk=table["disk"] / 1024).iloc[1:])
    assert schema.loc[["disk", "mass"], "unit"].tolist() == ["", "kg"]


def test_a_model_stores_no_format_of_an_ignored_column(tmp_path):
    options = {"attributes": ["disk", "mass"], "units": {"price": "$"}}
    urmc.fit(LAPTOPS, **options).save(tmp_path / "model.json")
    assert "price" not in (tmp_path / "model.json").read_text()


@pytest.mark.parametrize("options", [{"units": {"disc": "GB"}}, {"decimal": {"disc": ","}}])
def test_an_unknown_column_is_an_error(options, as_file):
    for read in (urmc.rank, urmc.read_table):
        with pytest.raises(urmc.InputError, match="Did you mean 'disk'"):
            read(as_file(LAPTOPS), **options)


def test_dask_partitions_are_converted_to_the_units_of_the_first():
    table = pd.DataFrame({"disk": ["256 GB", "512 GB", "1 TB", "2 TB"], "ports": [1, 2, 4, 3]})
    partitions = dd.from_pandas(table, npartitions=2)
    scores = urmc.fit(partitions, decimal=".").score(partitions).compute()
    np.testing.assert_allclose(scores, urmc.rank(table, units="convert").scores)


def test_a_cell_edit_keeps_the_converted_values_and_their_units(as_file):
    explorer = urmc.explore(as_file(LAPTOPS), units={"disk": "TB"})
    edit_cell(explorer, 1, "disk", "3")
    ranking = explorer.ranking
    explorer.close()
    assert ranking.values["disk"].tolist() == [0.25, 3, 1, 2]
    assert ranking.schema["unit"].to_dict() == {"name": ""} | UNITS | {"disk": "TB"}
