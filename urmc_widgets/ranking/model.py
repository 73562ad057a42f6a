"""Fit the weights once, and score any rows with them."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..engine.optimized.sorting import compute_integer_ranks
from ..engine.scoring import compute_tie_tolerance
from ..tables.frame_conversion import is_dask
from ..tables.schema import build_schema_frame, expand_schema
from ..tables.table import load_table
from .base import BaseResult
from .dask import fit_partitions, score_partitions
from .diagnostics.ambiguity import fit_or_raise
from .fitting import FittedParameters
from .indexing import argsort_ranks, build_ranked_frame
from .options import split_options
from .prediction import OutsideOption, load_new_rows, score_new_rows
from .reporting.tables import render_model_html, render_model_text
from .reranking import drop_excluded_rows
from .schema import describe_fit
from .serialization.model_json import read_model, write_model
from .serialization.pickle_state import build_reduce_value, decode_state


class Model(BaseResult):
    """Weights and scales from `fit`, for scoring other rows. It stores none of the fitted rows."""

    def __init__(self, fitted: FittedParameters, source_path: Path | None = None) -> None:
        # `fitted.orientation` has the effect of `best=`, without its labels.
        super().__init__(replace(fitted, options=replace(fitted.options, best=())))
        # The path of the fitted table, which `save` must not overwrite.
        self._source_path = source_path

    @property
    def schema(self) -> pd.DataFrame:
        """The schema of the label and the attributes. Ignored columns are not stored."""
        return build_schema_frame(describe_fit(self._fitted))

    def score(self, data: Any, *, outside: OutsideOption | None = None, **read_options: Any) -> Any:
        """Score rows on the fitted scale.

        Parameters
        ----------
        data
            A table as for `rank`, one row as a dict or a Series, or a Dask DataFrame. Attributes
            are matched by name, in any order, and other columns are ignored.
        outside
            How to score a value outside the fitted range: "keep" extrapolates the scale, and "cap"
            clips the value to the range. By default the scale is extrapolated, but a value far
            outside the range raises `InputError`.
        **read_options
            Options of `read_table`.

        Returns
        -------
        pandas.Series
            Scores by label, missing where a row has too few values. For a Dask DataFrame, a lazy
            Dask Series with the same index.

        Examples
        --------
        >>> model = fit({"speed": [1, 2, 4], "range": [10, 20, 40]})
        >>> model.score({"range": [20, 80], "speed": [2, None]}).tolist()
        [100.0, nan]
        """
        if is_dask(data):
            return score_partitions(data, self._fitted, outside, read_options)
        table = load_new_rows(self._fitted, data, read_options)
        scores = score_new_rows(self._fitted, table, outside)
        return pd.Series(scores, table.labels, name="score", copy=False)

    def rank(
        self, data: Any, *, outside: OutsideOption | None = None, **read_options: Any
    ) -> pd.DataFrame:
        """Rank rows among themselves, by their scores on the fitted scale.

        Parameters
        ----------
        data, outside, **read_options
            As for `score`, except that a Dask DataFrame is not supported.

        Returns
        -------
        pandas.DataFrame
            Like a ranking's `table`: rank, score and the attributes, best first.

        Examples
        --------
        >>> model = fit({"speed": [1, 2, 4], "range": [10, 20, 40]})
        >>> model.rank({"speed": [2, 3], "range": [20, 50]})
           rank  score  speed  range
        1     1  200.0      3     50
        0     2  100.0      2     20
        """
        table = load_new_rows(self._fitted, data, read_options)
        scores = score_new_rows(self._fitted, table, outside)
        ranks = compute_integer_ranks(scores, compute_tie_tolerance(self._fitted.weights))
        return build_ranked_frame(table, scores, ranks, argsort_ranks(ranks))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, for `load_model`.

        Parameters
        ----------
        path
            The file to write. It holds no rows, and no names of excluded columns.
        """
        write_model(self._fitted, path, self._source_path)

    def __reduce__(self) -> tuple[Any, ...]:
        return build_reduce_value("Model", {"fitted": self._fitted})

    def __setstate__(self, state: dict[str, Any]) -> None:
        Model.__init__(self, decode_state(state)["fitted"])

    def __repr__(self) -> str:
        return render_model_text(self)

    def _repr_html_(self) -> str:
        return render_model_html(self)


def fit(data: Any, **options: Any) -> Model:
    """Fit weights to a table, to score other rows on the same scale.

    Parameters
    ----------
    data
        A table as for `rank`, or a Dask DataFrame.
    **options
        The options of `rank`.

    Returns
    -------
    Model

    Examples
    --------
    >>> model = fit({"speed": [1, 2, 4], "price": [30, 25, 15]})
    >>> model.rewards
    'This ranking rewards high speed, and low price. No direction has been confirmed.'
    >>> model.score({"speed": 8, "price": 15}).tolist()
    [150.0]
    """
    with expand_schema(options) as keywords:
        fit_options, read_options = split_options(keywords)
        if is_dask(data):
            return Model(fit_partitions(data, fit_options, read_options))
        table = load_table(data, fit_options, read_options)
    return Model(
        fit_or_raise(drop_excluded_rows(table, fit_options), fit_options).fitted, table.source.path
    )


def load_model(path: str | PathLike[str]) -> Model:
    """Load a model that `Model.save` wrote. Its scores are identical to the saved model's.

    Parameters
    ----------
    path
        A JSON file.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the file is not a model, is damaged, or was written by a newer version.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     fit({"speed": [1, 2, 4], "range": [10, 20, 40]}).save(f"{directory}/model.json")
    ...     load_model(f"{directory}/model.json").score({"speed": 2, "range": 30}).tolist()
    [125.0]
    """
    return Model(read_model(path))
