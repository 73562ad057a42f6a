"""The public trace of the sweep, with argument validation and conversion to a DataFrame."""

import pandas as pd

from ..argument_validation import validate_integer
from ..engine.array_types import FloatArray
from ..engine.magnetism import CASES
from ..engine.trace import Trace
from ..text.number_formatting import format_signed


class Steps(Trace):
    """Every step of Algorithm 1: a sequence of `Step`, and read-only arrays with one row per step.

    Examples
    --------
    >>> import numpy as np
    >>> Steps(["a", "b"], np.array([[1, -0.5], [-0.5, 1]])).to_frame()["case"].tolist()
    ['F']
    """

    def weights_at(self, step: int) -> FloatArray:
        """Return all the weights after `step` steps, in the order of `attributes`."""
        return super().weights_at(validate_integer("step", step, 0, len(self)))

    def to_frame(self) -> pd.DataFrame:
        """Return the steps as a table, indexed by step number."""
        names = pd.Index(self.attributes, tupleize_cols=False)
        letters = pd.Index([case.letter for case in CASES])
        columns = {
            "first": names[self.pairs[:, 0]],
            "second": names[self.pairs[:, 1]],
            "r": self.r,
            "case": letters[self.cases],
            "first_before": self.before[:, 0],
            "second_before": self.before[:, 1],
            "first_after": self.after[:, 0],
            "second_after": self.after[:, 1],
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(self) + 1, name="step"))

    def __repr__(self) -> str:
        return self.to_frame().to_string(
            max_rows=30, float_format=lambda value: format_signed(value, 3)
        )
