"""Simulated tables with a known true ranking, for evaluating ranking methods."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..argument_validation import validate_integer, validate_number
from ..engine.array_types import FloatArray
from ..errors import InputError

# All columns have this mean and standard deviation, so that they differ only in their correlations.
COLUMN_MEAN, COLUMN_STANDARD_DEVIATION = 50, 10
# The multipliers of `noise` for the first and the last measure.
NOISE_FACTOR_RANGE = (0.5, 1.5)
# The noise added to a repeat, as a fraction of the copied measure's standard deviation.
REPEAT_NOISE_FRACTION = 0.2
# An outlier's value is multiplied by this factor.
OUTLIER_FACTOR = 3
COLUMN_PREFIXES = ("Measure", "Repeat", "Useless")
MAX_CELLS = 50_000_000

# Each kind of table, as keywords for `simulate`.
KINDS: Mapping[str, Mapping[str, Any]] = {
    "one quality": {},
    "heavy noise": {"noise": 2.5},
    "useless columns": {"useless": 12},
    "redundant block": {"redundant": 5},
    "independent criteria": {"independent": 1.0, "noise": 0.1},
    "outliers": {"outliers": 6},
}


@dataclass(frozen=True, eq=False)
class Simulation:
    """A simulated table and its true scores.

    Attributes
    ----------
    data : DataFrame
        One row per object. Higher is better in every column that is correlated with the truth.
    truth : Series
        Each object's true quality, highest best. It is not a column of `data`.
    """

    data: pd.DataFrame
    truth: "pd.Series[float]"


def draw_normal_samples(object_count: int, seed: int, **counts: int) -> dict[str, FloatArray]:
    """Return a standard normal array of shape (count, `object_count`) for each key of `counts`.

    Each key has its own random stream, so changing one count does not affect the other arrays.
    """
    return {
        purpose: np.random.default_rng([seed, *purpose.encode()]).standard_normal(
            (count, object_count)
        )
        for purpose, count in counts.items()
    }


def simulate(
    objects: int = 200,
    attributes: int = 6,
    noise: float = 1.0,
    seed: int = 0,
    *,
    useless: int = 0,
    redundant: int = 0,
    independent: float = 0.0,
    outliers: int = 0,
) -> Simulation:
    """Simulate a table whose attributes are noisy measures of a latent quality.

    `KINDS` names some settings: `simulate(**KINDS["redundant block"], seed=3)`.

    Parameters
    ----------
    objects : int
        The number of rows.
    attributes : int
        The number of measures, from "Measure 1", the least noisy, to the noisiest.
    noise : float
        The measures' average error, as a multiple of the quality's standard deviation.
    seed : int
        The same arguments give the same table.
    useless : int
        How many columns of pure noise to add.
    redundant : int
        How many near copies of the noisiest measure to add.
    independent : float
        From 0, where all attributes measure one quality, to 1, where each measures an independent
        criterion. The truth is the mean of what they measure.
    outliers : int
        How many objects have one measure recorded three times too large.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> simulation = simulate(useless=2)
    >>> simulation.data.columns.tolist()[-3:]
    ['Measure 6', 'Useless 1', 'Useless 2']
    >>> bool(urmc.rank(simulation.data).scores.corr(simulation.truth) > 0.9)
    True
    """
    objects = validate_integer("objects", objects, 3)
    attributes = validate_integer("attributes", attributes, 2)
    useless = validate_integer("useless", useless, 0)
    redundant = validate_integer("redundant", redundant, 0)
    noise = validate_number("noise", noise, 0, 100)
    independent = validate_number("independent", independent, 0, 1)
    outliers = validate_integer("outliers", outliers, 0, objects)
    seed = validate_integer("seed", seed, 0)
    if (cell_count := objects * (attributes + redundant + useless)) > MAX_CELLS:
        raise InputError(
            f"The simulated table would have {cell_count:,} cells, and the limit is {MAX_CELLS:,}."
        )

    samples = draw_normal_samples(
        objects, seed, quality=1, own=attributes, error=attributes, repeat=redundant, junk=useless
    )
    criteria = np.sqrt(1 - independent) * samples["quality"] + np.sqrt(independent) * samples["own"]
    error_scales = noise * np.linspace(*NOISE_FACTOR_RANGE, attributes)[:, None]
    measures = (criteria + error_scales * samples["error"]) / np.hypot(1, error_scales)
    noisy_copies = measures[-1] + REPEAT_NOISE_FRACTION * samples["repeat"]
    repeats = noisy_copies / np.hypot(1, REPEAT_NOISE_FRACTION)
    standardized = np.vstack([measures, repeats, samples["junk"]])
    columns = COLUMN_MEAN + COLUMN_STANDARD_DEVIATION * standardized
    outlier_rows = np.arange(outliers)
    columns[outlier_rows % attributes, outlier_rows] *= OUTLIER_FACTOR

    labels = pd.Index([f"Object {row + 1}" for row in range(objects)], name="object")
    counts = zip(COLUMN_PREFIXES, (attributes, redundant, useless), strict=True)
    names = [f"{prefix} {column + 1}" for prefix, count in counts for column in range(count)]
    return Simulation(
        pd.DataFrame(columns.T, index=labels, columns=names),
        pd.Series(criteria.mean(axis=0), index=labels, name="truth"),
    )
