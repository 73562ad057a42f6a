import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc


@pytest.fixture(scope="session")
def paper_ranking():
    return urmc.rank(urmc.datasets.load("eight_countries"))


@pytest.fixture
def edge_case_table():
    """Weak correlations, ties, NaNs, an outlier, an unranked row, duplicate rows and labels."""
    rng = np.random.default_rng(4)
    values = 5 + rng.normal(size=(24, 1)) * [0.5, -0.9, 0.7, -0.3] + rng.normal(size=(24, 4))
    values[:, 3] = values[:, 3].round()
    values[[1, 5, 9, 14], [0, 1, 1, 2]] = np.nan
    values[3, :3] = np.nan
    values[7] = values[6]
    values[20, 2] = 14
    labels = ["twice", *(f"object {number}" for number in range(1, 23)), "twice"]
    return pd.DataFrame(values, labels, list("dbca"))


@pytest.fixture(
    params=[
        {},
        {"missing": "drop"},
        {"missing": "zero", "normalize": "minmax"},
        {"correlation": "spearman", "missing": "mean", "min_coverage": 0},
        {"order": "strongest"},
        {"lower_is_better": "a"},
        {"lower_is_better": "d", "others": "keep"},
        {"lower_is_better": "b", "others": "higher", "missing": "drop"},
        {
            "higher_is_better": ["b", "c"],
            "others": "follow",
            "order": "strongest",
            "correlation": "spearman",
        },
        {"transform": {"d": "log", "b": "sqrt"}, "outliers": "cap"},
        {"normalize": "rank"},
    ],
    ids=str,
)
def options(request):
    return {"outliers": "keep", **request.param}
