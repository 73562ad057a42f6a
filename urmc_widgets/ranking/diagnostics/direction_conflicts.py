"""Conflicts between specified directions and fitted signs: the question, and the note on flips.

A page with no kernel receives `CONFLICT_TEMPLATES`, and builds the same sentences.
"""

from collections.abc import Iterator

import numpy as np

from ...engine.array_types import FloatArray
from ...engine.directions import is_opposed, orient_weights
from ...engine.magnetism import WEIGHT_TOLERANCE
from ...engine.option_types import OthersOption
from ...errors import InputError, Remedy
from ...tables.notes import Note, NoteKind
from ...text.phrase_formatting import format_label
from ..best_labels import select_top_rows
from ..fitting import FitResult, FittedParameters
from ..reporting.direction_summary import format_names

# The answers to the question, in the order in which they are always offered.
OTHERS_CHOICES: tuple[OthersOption, ...] = ("higher", "follow", "keep")
CONFLICT_TEMPLATES = {
    "question": "A stated direction opposes the data. Should the rest turn round too?",
    "answer": "{choice} ({leader} leads)",
    "reversed": "Every weight was negated, to put the end that was stated to be the best on top.",
    "higher": "Higher is better for all the rest",
    "follow": "Turn the rest round too",
    "keep": "Leave the rest as they are",
    "stated": "The stated directions moved {moves}.",
    "followed": "Following them by correlation moved {moves}.",
    "assumed": "Taking higher as better for the rest moved {moves}.",
    "positive": "{names} to the positive side",
    "negative": "{names} to the negative side",
    "both": "{positive}, and {negative}",
}


def has_ambiguous_directions(fitted: FittedParameters) -> bool:
    """Return whether `others` is unset and "keep" and "follow" would give different weights."""
    if fitted.options.others or fitted.orientation or not fitted.directions.any():
        return False
    is_nonzero = np.abs(fitted.sweep_weights[fitted.directions == 0]) > WEIGHT_TOLERANCE
    return bool(is_opposed(fitted.sweep_weights, fitted.directions) and is_nonzero.any())


def create_direction_question(fit_result: FitResult, is_sample: bool) -> InputError:
    """Return the error that asks for `others`. Each remedy names its leader, unless `is_sample`."""
    fitted, remedies = fit_result.fitted, []
    for choice in OTHERS_CHOICES:
        weights = orient_weights(fitted.sweep_weights, fitted.directions, choice)
        words = CONFLICT_TEMPLATES[choice]
        if not is_sample and (leader := format_leader(fit_result, weights)):
            words = CONFLICT_TEMPLATES["answer"].format(choice=words, leader=leader)
        remedies.append(Remedy(words, others=choice))
    return InputError(CONFLICT_TEMPLATES["question"], *remedies)


def format_leader(fit_result: FitResult, weights: FloatArray) -> str:
    """Return the label of the first object under `weights`, or "" if no object is ranked."""
    indices = select_top_rows(fit_result.compute_scores(weights))
    return format_label(fit_result.table.labels[indices[0]]) if len(indices) else ""


def iter_flip_notes(fitted: FittedParameters) -> Iterator[Note]:
    """Yield the note that names each attribute whose weight changed sign after the sweep."""
    is_flipped = fitted.oriented_sweep_weights * fitted.weights < 0
    is_specified = fitted.directions != 0
    others_cause = "assumed" if fitted.options.others == "higher" else "followed"
    sentences = [CONFLICT_TEMPLATES["reversed"]] if fitted.orientation < 0 else []
    for cause, mask in (
        ("stated", is_flipped & is_specified),
        (others_cause, is_flipped & ~is_specified),
    ):
        moves = {
            side: CONFLICT_TEMPLATES[side].format(names=format_names(fitted, indices, len(indices)))
            for side, sign in (("positive", 1), ("negative", -1))
            if len(indices := np.flatnonzero(mask & (fitted.weights * sign > 0)))
        }
        if moves:
            moves_text = (
                CONFLICT_TEMPLATES["both"].format(**moves)
                if len(moves) == 2
                else "".join(moves.values())
            )
            sentences.append(CONFLICT_TEMPLATES[cause].format(moves=moves_text))
    if sentences:
        yield Note(" ".join(sentences), kind=NoteKind.FLIPPED_WEIGHTS)
