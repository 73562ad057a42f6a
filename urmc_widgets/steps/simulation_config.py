"""The sliders, random samples and messages of the lesson's "Why it works" simulation."""

from inspect import signature

import numpy as np

from ..datasets import simulation as model

# For each keyword of `simulate`: its slider's label, maximum, step and explanatory note.
SLIDERS = {
    "noise": (
        "Noise",
        3,
        0.1,
        "The errors have nothing in common, so measures agree only through the quality. "
        "The first measure has the least error and the sixth the most: compare their weights.",
    ),
    "useless": (
        "Useless columns",
        12,
        1,
        "A useless column agrees with the others only by chance, so it earns little weight. "
        "Equal weights count it in full. This is where URMC gains the most.",
    ),
    "redundant": (
        "Repeats",
        6,
        1,
        "These are near copies of the worst measure. They agree because they share its error, "
        "which URMC cannot tell from sharing the quality, so the block takes the weight.",
    ),
    "independent": (
        "Independence",
        1,
        0.05,
        "Each attribute measures more of a criterion of its own, and the truth is their mean. "
        "The less they share, the more URMC's weights are left to chance.",
    ),
    "outliers": (
        "Outliers",
        12,
        1,
        "Some values are recorded three times too large. They weaken their column's correlations "
        "and lift their own objects. None of the three methods guards against that.",
    ),
}

SIMULATION_MESSAGES = {
    "lead": "Six attributes measure one hidden quality, each with some error. "
    "Can URMC find the quality without ever seeing it?",
    "ahead": "URMC beats equal weights: {urmc} against {equal}, averaged over {samples} samples.",
    "level": "URMC and equal weights are about level: {urmc} against {equal}, "
    "averaged over {samples} samples.",
    "behind": "URMC loses to equal weights: {urmc} against {equal}, "
    "averaged over {samples} samples.",
    "solved": "Say two measures track the quality at r = 0.9 and r = 0.5, and share nothing else. "
    "They then agree at 0.9 × 0.5. So a truer measure agrees more with all the rest.",
    "exact": "Each weight is exactly the sum of its |r| with the others. This holds when the "
    "attributes form one or two camps, attracting inside a camp and repelling across.",
    "short": "{short} of {count} weights fall short of the sum of their |r|. The attributes do not "
    "split into two clean camps that attract inside and repel across, so some pulls cancel.",
    "near": "The weights are nearly the first principal component: the cosine is {cosine}.",
    "apart": "The weights have parted from the first principal component: the cosine is {cosine}.",
}
# Mean agreements closer than AGREEMENT_TOLERANCE are reported as "level", and a cosine above
# MIN_SIMILAR_COSINE as "near".
AGREEMENT_TOLERANCE, MIN_SIMILAR_COSINE = 0.035, 0.98
# The verdict compares the mean agreements of this many samples.
VERDICT_SAMPLE_COUNT = 20
# The seed of the first sample displayed. Its agreements are close to their means for every preset,
# and at the end of every slider.
SAMPLE_SEED = 57


def build_simulation_data() -> dict[str, object]:
    """Return the fields of `SimulationData` in js/src/data/lesson-data.ts."""
    defaults = {
        name: parameter.default for name, parameter in signature(model.simulate).parameters.items()
    }
    initial_settings = {name: defaults[name] for name in SLIDERS}
    object_count, attribute_count = defaults["objects"], defaults["attributes"]
    samples = model.draw_normal_samples(
        object_count,
        SAMPLE_SEED,
        quality=1,
        own=attribute_count,
        error=attribute_count,
        repeat=int(SLIDERS["redundant"][1]),
        junk=int(SLIDERS["useless"][1]),
    )
    return {
        # float32 halves the payload and changes no displayed value.
        **{purpose: array.astype(np.float32) for purpose, array in samples.items()},
        "model": {
            "centre": model.COLUMN_MEAN,
            "spread": model.COLUMN_STANDARD_DEVIATION,
            "noiseShares": np.linspace(*model.NOISE_FACTOR_RANGE, attribute_count).tolist(),
            "repeatNoise": model.REPEAT_NOISE_FRACTION,
            "outlierFactor": model.OUTLIER_FACTOR,
            "nouns": model.COLUMN_PREFIXES,
        },
        "controls": [
            {"key": key, "name": name, "max": max_value, "step": step, "note": note}
            for key, (name, max_value, step, note) in SLIDERS.items()
        ],
        "kinds": [
            {
                "name": name,
                "settings": {**initial_settings, **changes},
                "about": next(iter(changes), "noise"),
            }
            for name, changes in model.KINDS.items()
        ],
        "sentences": SIMULATION_MESSAGES,
        "verdictSampleCount": VERDICT_SAMPLE_COUNT,
        "agreementTolerance": AGREEMENT_TOLERANCE,
        "minSimilarCosine": MIN_SIMILAR_COSINE,
    }
