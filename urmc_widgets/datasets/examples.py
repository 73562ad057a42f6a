"""The example tables included in the package, and their sources."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import TypedDict

import pandas as pd

from ..argument_validation import validate_choice


class Directions(TypedDict):
    """The two options of `rank` that state attribute directions."""

    higher_is_better: tuple[str, ...]
    lower_is_better: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    """An example table's description, credit, licence and attribute directions."""

    name: str
    description: str
    credit: str
    licence: str
    higher_is_better: tuple[str, ...]
    lower_is_better: tuple[str, ...]
    # The full name of each abbreviated column.
    meanings: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def directions(self) -> Directions:
        """The directions as keywords: `rank(load(name), **about(name).directions)`."""
        return {"higher_is_better": self.higher_is_better, "lower_is_better": self.lower_is_better}


_EXAMPLES = (
    Example(
        name="eight_countries",
        description=(
            "The paper's worked example: gross domestic product (GDP), life expectancy at birth "
            "(LEB), infant mortality (IMR) and tuberculosis (Tub). The headers are as printed, "
            "although the paper has IMR and Tub the wrong way round."
        ),
        credit=(
            "Table 1 of Alattas, Islam, Kumar and Bayoumi, 'Unsupervised Ranking of Numerical "
            "Observations based on Magnetic Properties and Correlation Coefficient', who took "
            "the figures from Gapminder."
        ),
        licence="Figures quoted from the paper. Gapminder publishes its data under CC BY 4.0.",
        higher_is_better=("GDP", "LEB"),
        lower_is_better=("IMR", "Tub"),
        meanings={
            "GDP": "gross domestic product",
            "LEB": "life expectancy at birth",
            "IMR": "infant mortality rate",
            "Tub": "tuberculosis",
        },
    ),
    Example(
        name="countries",
        description=(
            "Income (GDP a head, in international dollars), life expectancy (years) and "
            "fertility (births a woman, 2011) of 187 countries, three of them with no fertility. "
            "The source gives no year for income and life expectancy."
        ),
        credit=(
            "Income, life expectancy and region: Gapminder Foundation, from the package "
            "vega-datasets 3.3.1. Fertility: World Bank, World Development Indicators, from the "
            "package statsmodels 0.15. Joined by country, with the columns renamed."
        ),
        licence="Gapminder: CC BY 4.0. World Bank: its terms of use (CC BY 4.0 for this series).",
        higher_is_better=("Income", "Life expectancy"),
        lower_is_better=("Fertility",),
    ),
    Example(
        name="cars",
        description=(
            "Fuel economy, engine, weight and acceleration time of 406 cars from 1970 to 1982. "
            "Eight have no miles per gallon and six no horsepower. The directions ask for a "
            "frugal car."
        ),
        credit=(
            "R. Quinlan (1993), Auto MPG, UCI Machine Learning Repository, "
            "doi:10.24432/C5859H, which has it from the StatLib archive. This copy is from the "
            "package vega-datasets 3.3.1, with the columns renamed and a year added to each name."
        ),
        licence="CC BY 4.0, as UCI distributes it. StatLib and vega-datasets specify none.",
        higher_is_better=("Miles per gallon",),
        lower_is_better=("Displacement", "Weight"),
    ),
    Example(
        name="states",
        description=(
            "Violent crimes and murders per 100,000 people, and the percentages who finished "
            "high school and who live in poverty, in the 50 US states and the District of "
            "Columbia in 2009. The first column is better when low, so with no directions the "
            "ranking comes out upside down."
        ),
        credit=(
            "American Statistical Abstracts, from the statecrime table of the package "
            "statsmodels 0.15. Four of its columns, renamed."
        ),
        licence="Public domain.",
        higher_is_better=("Graduation",),
        lower_is_better=("Violent crime", "Murder", "Poverty"),
    ),
)


def about(name: str) -> Example:
    """Return an example table's description, credit, licence and directions.

    Parameters
    ----------
    name
        "eight_countries", "countries", "cars" or "states".

    Examples
    --------
    >>> about("states").lower_is_better
    ('Violent crime', 'Murder', 'Poverty')
    """
    examples = {example.name: example for example in _EXAMPLES}
    return examples[validate_choice("name", name, examples)]


def load(name: str) -> pd.DataFrame:
    """Return a new copy of an example table, indexed by the names of its objects.

    Parameters
    ----------
    name
        "eight_countries", "countries", "cars" or "states".

    Examples
    --------
    >>> load("eight_countries").head(2)  # doctest: +NORMALIZE_WHITESPACE
               GDP    LEB  IMR  Tub
    country
    Finland  30469  79.09    3    3
    France   29644  80.47    6    4
    """
    with files(__package__).joinpath(f"{about(name).name}.csv").open("rb") as file:
        return pd.read_csv(file, index_col=0)


def catalogue() -> pd.DataFrame:
    """Return each example table's size, missing value count, description, credit and licence.

    Examples
    --------
    >>> catalogue()["gaps"].to_dict()
    {'eight_countries': 0, 'countries': 3, 'cars': 14, 'states': 0}
    """
    rows = []
    for example in _EXAMPLES:
        numeric_columns = load(example.name).select_dtypes("number")
        rows.append(
            {
                "name": example.name,
                "objects": len(numeric_columns),
                "attributes": numeric_columns.shape[1],
                "gaps": numeric_columns.isna().to_numpy().sum(),
                "description": example.description,
                "credit": example.credit,
                "licence": example.licence,
            }
        )
    return pd.DataFrame(rows).set_index("name")
