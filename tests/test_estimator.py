import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import urmc_widgets as urmc
from urmc_widgets.estimator import URMC

COUNTRIES = urmc.datasets.load("countries").drop(columns="Region")


@estimator_checks.parametrize_with_checks([URMC()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
    ],
)
def test_scikit_learns_checks_of_names_and_output(check):
    getattr(estimator_checks, check)("URMC", URMC())


def test_scores_match_rank_and_keep_their_labels():
    options = {"lower_is_better": "Fertility", "others": "follow", "normalize": "minmax"}
    estimator = URMC(**options, transforms={"Income": "log"}).set_output(transform="pandas")
    expected = urmc.rank(COUNTRIES, **options, transform={"Income": "log"})
    scores = estimator.fit_transform(COUNTRIES.assign(constant=1))["urmc_score"]
    assert scores.to_dict() == pytest.approx(expected.scores.to_dict())
    assert estimator.weights_.tolist() == [*expected.weights, 0]


def test_scores_predict_the_simulated_truth_in_cross_validation():
    simulation = urmc.datasets.simulate(objects=200, attributes=6, noise=0.5, seed=0)
    pipeline = make_pipeline(URMC(), LinearRegression())
    assert cross_val_score(pipeline, simulation.data, simulation.truth).min() > 0.8


def test_every_remedy_is_a_valid_estimator_parameter():
    with_outlier = COUNTRIES.copy()
    with_outlier.loc["Chad", "Income"] *= 1000
    with pytest.raises(urmc.InputError, match="Chad") as error:
        URMC().fit(with_outlier)
    assert len(error.value.remedies) >= 2
    for remedy in error.value.remedies:
        assert np.isfinite(URMC().set_params(**remedy).fit_transform(with_outlier)).all()
