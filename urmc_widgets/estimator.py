"""URMC as a scikit-learn transformer. It needs the extra "sklearn"."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .engine.array_types import FloatArray
from .engine.option_types import NormalizeOption, OthersOption, TransformOption
from .errors import InputError, Remedy, import_optional
from .ranking.model import fit
from .ranking.options import CorrelationOption, MissingOption, OrderOption, OutliersOption
from .ranking.prediction import OutsideOption
from .tables.options import ColumnNames

import_optional("sklearn", extra="sklearn", purpose="The estimator")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402

_VALIDATION_OPTIONS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class URMC(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Transform a table of numbers into one column, its URMC score.

    Every column is an attribute, and NaN is a missing value. Columns are named as in the data
    frame, or by their indices from 0 in an array.

    Parameters
    ----------
    higher_is_better, lower_is_better, others, missing, min_coverage, order, correlation, normalize
        As for `rank`.
    best
        As for `rank`: labels in the data frame's index, or row indices of an array.
    outliers
        As for `rank`.
    transforms
        The `transform` option of `rank`, renamed because scikit-learn reserves that name.
    outside
        As for `Model.score`.

    Attributes
    ----------
    model_ : Model
        The fitted model, with its `rewards`, `influence` and `notes`.
    weights_ : array
        Each column's weight, which is 0 for a constant one.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> pipeline = make_pipeline(URMC()).fit([[1, 30], [2, 25], [4, 15]])
    >>> pipeline.transform([[4, 15]]).round(2).tolist()
    [[50.0]]
    """

    # The default for an estimator that was pickled without this parameter.
    best: ColumnNames = ()

    def __init__(
        self,
        *,
        best: ColumnNames = (),
        higher_is_better: ColumnNames = (),
        lower_is_better: ColumnNames = (),
        others: OthersOption | None = None,
        missing: MissingOption = "estimate",
        min_coverage: float = 0.6,
        order: OrderOption = "given",
        correlation: CorrelationOption = "pearson",
        normalize: NormalizeOption = "max",
        outliers: OutliersOption | None = None,
        transforms: Mapping[Hashable, TransformOption] | None = None,
        outside: OutsideOption | None = None,
    ) -> None:
        self.best = best
        self.higher_is_better, self.lower_is_better = higher_is_better, lower_is_better
        self.others, self.missing, self.min_coverage = others, missing, min_coverage
        self.order, self.correlation, self.normalize = order, correlation, normalize
        self.outliers, self.transforms, self.outside = outliers, transforms, outside

    def fit(self, X: Any, y: object = None) -> Self:
        """Fit the weights and scales to `X`. `y` is ignored."""
        values = validate_data(
            self, X, ensure_min_samples=3, ensure_min_features=2, **_VALIDATION_OPTIONS
        )
        table, options = self._build_frame(values, X), self.get_params()
        del options["outside"]
        options["transform"] = options.pop("transforms")
        with self._translate_remedies():
            self.model_ = fit(table, attributes=table.columns, **options)
        self.weights_ = self.model_.weights.reindex(table.columns, fill_value=0.0).to_numpy()
        return self

    def transform(self, X: Any) -> FloatArray:
        """Return each row's score as one column, with NaN where a row has too few values."""
        check_is_fitted(self)
        table = self._build_frame(validate_data(self, X, reset=False, **_VALIDATION_OPTIONS), X)
        with self._translate_remedies():
            scores = self.model_.score(table, outside=self.outside)
        return np.array(scores, dtype=np.float64)[:, None]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the name of the one column that `transform` returns."""
        check_is_fitted(self)
        if input_features is not None:
            fitted_names = getattr(self, "feature_names_in_", input_features)
            if len(input_features) != self.n_features_in_:
                raise InputError("input_features should have length equal to n_features_in_.")
            if not np.array_equal(fitted_names, input_features):
                raise InputError("input_features is not equal to feature_names_in_.")
        return np.array(["urmc_score"], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _build_frame(self, values: FloatArray, original: Any) -> pd.DataFrame:
        """Return `values` as a frame with the names and labels that error messages refer to."""
        labels = original.index if isinstance(original, pd.DataFrame) else None
        return pd.DataFrame(values, labels, getattr(self, "feature_names_in_", None), copy=False)

    @contextmanager
    def _translate_remedies(self) -> Iterator[None]:
        """Keep only the remedies that `set_params` accepts, and use its parameter names in them."""
        try:
            yield
        except InputError as error:
            parameter_names = {name: name for name in self.get_params()} | {
                "transform": "transforms"
            }
            remedies = [
                Remedy(
                    remedy.words, **{parameter_names[name]: value for name, value in remedy.items()}
                )
                for remedy in error.remedies
                if remedy.keys() <= parameter_names.keys()
            ]
            raise InputError(error.message, *remedies) from None
