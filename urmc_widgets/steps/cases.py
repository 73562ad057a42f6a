"""Lesson data for the update rule: case conditions, pseudocode and the sandbox's lookup table."""

from functools import cache

import numpy as np

from ..engine.magnetism import CASES
from .descriptions import classify_steps

# Each case's condition on attributes a and b, and an example (weight a, weight b, r) that meets it.
CASE_EXAMPLES = {
    "A": ("both positive", (0.6, 1.2, 0.6)),
    "B": ("both negative", (-0.6, -1.2, 0.6)),
    "C": ("a positive, b negative", (1.4, -1.4, 0.6)),
    "D": ("a negative, b positive", (-1.4, 1.4, 0.6)),
    "E": ("both positive, a lower", (0.9, 1.3, -0.6)),
    "F": ("both positive, a not lower", (1.3, 0.9, -0.6)),
    "G": ("both negative, a lower", (-1.3, -0.9, -0.6)),
    "H": ("both negative, a not lower", (-0.9, -1.3, -0.6)),
    "I": ("a positive, b negative", (0.8, -0.8, -0.6)),
    "J": ("a negative, b positive", (-0.8, 0.8, -0.6)),
}

# Each line's indentation depth, its text, and the cases or frames in which it executes.
PSEUDOCODE = (
    (0, "give every attribute the weight 0", ["start"]),
    (0, "for each pair a, b, in column order:", list("ABCDEFGHIJ")),
    (1, "if their correlation r ≥ 0, they attract:", list("ABCD")),
    (2, "in one cluster: both move r deeper into it", list("AB")),
    (2, "otherwise: each moves r towards the other", list("CD")),
    (1, "if r < 0, they repel:", list("EFGHIJ")),
    (2, "a is lower: a moves |r| down, b |r| up", list("EGJ")),
    (2, "otherwise: a moves |r| up, b |r| down", list("FHI")),
    (0, "turn the weights to any stated directions", ["turn"]),
)

# The sandbox's weights range from minus to plus this many tenths.
SANDBOX_MAX_TENTHS = 20


@cache
def build_lesson_data() -> dict[str, object]:
    """Return the update rule's fields of `LessonData` in js/src/data/lesson-data.ts."""
    weights = np.arange(-SANDBOX_MAX_TENTHS, SANDBOX_MAX_TENTHS + 1) / 10
    r = np.arange(-10, 11) / 10
    grid_axes = (axis.ravel() for axis in np.meshgrid(weights, weights, r, indexing="ij"))
    outcomes, outcome_indices = classify_steps(*grid_axes)
    examples = (CASE_EXAMPLES[case.letter] for case in CASES)
    return {
        "cases": [{"when": condition, "example": example} for condition, example in examples],
        "code": [
            {"depth": depth, "text": text, "cases": cases} for depth, text, cases in PSEUDOCODE
        ],
        "sandbox": {
            "reach": SANDBOX_MAX_TENTHS,
            "grid": (outcome_indices + ord("0")).astype(np.uint8).tobytes().decode("latin-1"),
            "outcomes": [{"rule": case, "template": template} for case, template in outcomes],
        },
    }
