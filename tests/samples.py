"""Generated tables that several tests share."""

import numpy as np
import pandas as pd

import urmc_widgets as urmc


def load_eight_countries():
    return urmc.datasets.load("eight_countries")


def generate_table(object_count, attribute_count, seed=0, missing_fraction=0.0, decimals=None):
    """Return a table generated from two latent factors, so that some attributes repel."""
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=(object_count, 2)) @ rng.normal(size=(2, attribute_count))
    values = signal + rng.normal(size=signal.shape) + 10
    if decimals is not None:
        values = values.round(decimals)
    if missing_fraction:
        values[rng.random(values.shape) < missing_fraction] = np.nan
    names = [f"attribute {index + 1}" for index in range(attribute_count)]
    return pd.DataFrame(values, [f"object {index}" for index in range(object_count)], names)


def compute_ranks_after(ranking, step):
    """Return every object's rank after `step`, computed with pandas only."""
    trace = ranking.trace
    if step > len(trace):
        weights = ranking.weights
    else:
        weights = pd.Series(trace.weights_at(step), trace.attributes)
    scores = (ranking.normalized * weights).sum(axis=1).where(ranking.scores.notna())
    return scores.round(8).rank(ascending=False, method="min")
