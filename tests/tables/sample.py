"""A small table as CSV text, and the data frame that reading it should return."""

import pandas as pd

CSV_HEADER = "country,gdp,life,change\n"


CSV_ROWS = (
    "Côte d'Ivoire,1584,57.8,-1.5\nNA,912,52.25,0.5\nFinland,30469,79.09,2\nEspaña,27270,80.5,-3\n"
)


CLEAN_CSV = CSV_HEADER + CSV_ROWS


EXPECTED_TABLE = pd.DataFrame(
    {
        "country": ["Côte d'Ivoire", "NA", "Finland", "España"],
        "gdp": [1584, 912, 30469, 27270],
        "life": [57.8, 52.25, 79.09, 80.5],
        "change": [-1.5, 0.5, 2, -3],
    }
)


EUROPEAN_CSV = CLEAN_CSV.replace(",", ";").replace(".", ",")
