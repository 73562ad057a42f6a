import pandas as pd
import pytest

from urmc_widgets import InputError, datasets, rank

NAMES = ["eight_countries", "countries", "cars", "states"]


def test_the_catalogue_lists_every_table_with_its_size():
    sizes = datasets.catalogue()[["objects", "attributes"]]
    assert list(sizes.index) == NAMES
    assert sizes.to_numpy().tolist() == [[8, 4], [187, 3], [406, 6], [51, 4]]


@pytest.mark.parametrize("name", NAMES)
def test_labels_are_unique_and_directions_name_numeric_columns(name):
    table, example = datasets.load(name), datasets.about(name)
    assert table.index.is_unique
    assert {*example.higher_is_better, *example.lower_is_better} <= set(
        table.select_dtypes("number")
    )


def test_load_returns_an_independent_copy():
    table = datasets.load("eight_countries")
    table.loc["USA", "GDP"] = 0
    assert datasets.load("eight_countries").loc["USA"].tolist() == [41674, 77.93, 2, 7]


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'countries'"):
        datasets.load("contries")


@pytest.mark.parametrize("name", [None, 3, ["cars"], pd.NA, datasets.load("states")])
@pytest.mark.parametrize("function", [datasets.load, datasets.about])
def test_invalid_name_raises_an_error_listing_the_valid_names(function, name):
    with pytest.raises(InputError, match="'eight_countries', 'countries', 'cars', 'states'"):
        function(name)


@pytest.mark.parametrize("name", NAMES)
def test_example_directions_raise_no_question_and_set_the_weight_signs(name):
    example = datasets.about(name)
    weights = rank(datasets.load(name), **example.directions).weights
    assert (weights[list(example.higher_is_better)] > 0).all()
    assert (weights[list(example.lower_is_better)] < 0).all()
