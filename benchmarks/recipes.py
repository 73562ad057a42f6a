"""Efficient ways to rank a frame without this package, used as baselines."""

import numpy as np
import pandas as pd


def compute_reference_weights(correlations: np.ndarray) -> np.ndarray:
    """Return Algorithm 1's weights, from a loop over Python floats (faster than NumPy scalars)."""
    r = correlations.tolist()
    w = [0.0] * len(r)
    for i, row in enumerate(r):
        first = w[i]
        for j in range(i + 1, len(r)):
            p, second = row[j], w[j]
            if p >= 0:
                w[j] = second + p if first >= 0 else second - p
                first = first + p if second >= 0 else first - p
            elif first < second:
                first, w[j] = first + p, second - p
            else:
                first, w[j] = first - p, second + p
        w[i] = first
    return np.array(w)


def rank_with_pandas(frame: pd.DataFrame) -> tuple[np.ndarray, pd.Series]:
    """Return the weights and ranks, by DataFrame methods."""
    normalized = frame / frame.max() * 100
    weights = compute_reference_weights(normalized.corr().to_numpy())
    scores = normalized.fillna(normalized.mean()).dot(weights)
    return weights, scores.rank(ascending=False, method="min")


def rank_with_numpy(frame: pd.DataFrame) -> tuple[np.ndarray, pd.Series]:
    """Return the weights and ranks, using NumPy, and numbagg if there are missing values."""
    values = frame.to_numpy()
    maximums = values.max(axis=0)
    if np.isnan(maximums).any():
        import numbagg

        normalized = values * (100 / np.nanmax(values, axis=0))
        weights = compute_reference_weights(numbagg.nancorrmatrix(normalized.T))
        normalized = np.where(np.isnan(normalized), np.nanmean(normalized, axis=0), normalized)
    else:
        normalized = values * (100 / maximums)
        weights = compute_reference_weights(np.corrcoef(normalized, rowvar=False))
    scores = pd.Series(normalized @ weights, frame.index)
    return weights, scores.rank(ascending=False, method="min")


def rank_with_pymcdm(frame: pd.DataFrame) -> np.ndarray:
    """Return the ranks from CRITIC weights and a weighted sum, an alternative ranking method."""
    from pymcdm.methods import WSM
    from pymcdm.weights import critic_weights

    values = frame.to_numpy()
    scores = WSM()(values, critic_weights(values), np.ones(values.shape[1]), validation=False)
    # pymcdm's rank() takes quadratic time in the number of rows.
    return pd.Series(scores).rank(ascending=False, method="min").to_numpy()


def run_lower_bound(frame: pd.DataFrame) -> np.ndarray:
    """Run the minimum work of any correlation-based ranking: X.T @ X, a product and a sort."""
    values = frame.to_numpy()
    return np.argsort(values @ (values.T @ values)[0])


def generate_table(
    object_count: int, attribute_count: int, missing_fraction: float = 0.0
) -> pd.DataFrame:
    """Return a seeded table of positive, correlated attributes, with `missing_fraction` NaNs."""
    rng = np.random.default_rng(0)
    values = rng.standard_normal((attribute_count, object_count))
    values += rng.uniform(-1, 1, (attribute_count, 1)) * rng.standard_normal(object_count) + 12
    values *= 10 ** rng.uniform(-1, 3, (attribute_count, 1))
    if missing_fraction:
        values[rng.random(values.shape, dtype=np.float32) < missing_fraction] = np.nan
    return pd.DataFrame(values.T, columns=[f"a{index}" for index in range(attribute_count)])
