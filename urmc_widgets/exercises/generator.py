"""Search for a table with round-number arithmetic whose steps include the requested cases.

Every column has five evenly spaced values. In units of that spacing they lie -2, -1, 0, 1 and 2
from their mean, and the squares sum to 10. So every correlation is a multiple of 0.1, as is every
weight. The search is over the permutation of each column.
"""

from collections.abc import Iterator
from functools import cache
from hashlib import shake_256
from itertools import count, islice, permutations

import numpy as np
import pandas as pd

from ..engine.array_types import BoolArray, IntArray
from ..engine.magnetism import (
    WEIGHT_TOLERANCE,
    classify_case,
    compute_moves,
    compute_weights,
    iter_wavefronts,
)
from ..ranking.diagnostics.orientation_question import suppress_orientation_question
from ..ranking.ranking import Ranking, rank
from .options import (
    CASE_LETTERS,
    MAX_ATTRIBUTES,
    create_unreachable_error,
    validate_attribute_count,
)

OBJECT_NAMES = ("Bolt", "Cog", "Dynamo", "Rivet", "Spark")
ATTRIBUTE_NAMES = ("Speed", "Grip", "Range", "Power", "Sight", "Lift", "Touch")
DEFAULT_ATTRIBUTE_COUNT = 4

_PERMUTATIONS = np.array(list(permutations(range(-2, 3))))
_CORRELATIONS = _PERMUTATIONS @ _PERMUTATIONS.T / 10
# A column's largest value and its spacing. With any of them, Equation 1 gives multiples of 10.
_COLUMN_SCALES = np.array(
    [(5, 1), (10, 1), (10, 2), (20, 2), (25, 5), (50, 5), (50, 10), (100, 10)]
)
_BATCH_SIZE, _PROBE_BATCH_COUNT = 4096, 8


def generate_exercise_table(seed: str, letters: str, attributes: int | None) -> pd.DataFrame:
    """Return the table for this seed. Its size does not depend on the seed."""
    attribute_count = _resolve_attribute_count(letters, attributes)
    tables = (
        _scale_columns(orders, f"{seed} {orders.tolist()}")
        for batch in _iter_candidate_batches(f"seed {seed}", letters, attribute_count)
        for orders in batch
    )
    values = next(table for table in tables if table is not None)
    return pd.DataFrame(
        values, pd.Index(OBJECT_NAMES, name="Robot"), list(ATTRIBUTE_NAMES[:attribute_count])
    )


def rank_exercise_table(table: pd.DataFrame) -> Ranking:
    """Return the ranking of an exercise's table, in which every column is an attribute."""
    with suppress_orientation_question():
        return rank(table, attributes=table.columns)


def _resolve_attribute_count(letters: str, attributes: int | None) -> int:
    if attributes is None:
        return next(
            attribute_count
            for attribute_count in range(DEFAULT_ATTRIBUTE_COUNT, MAX_ATTRIBUTES + 1)
            if _are_cases_reachable(letters, attribute_count)
        )
    validate_attribute_count(attributes, letters)
    if not _are_cases_reachable(letters, int(attributes)):
        candidate_count = _BATCH_SIZE * _PROBE_BATCH_COUNT
        raise create_unreachable_error(
            letters, attributes, f"none of {candidate_count:,} tables in round numbers does"
        )
    return int(attributes)


@cache
def _are_cases_reachable(letters: str, attribute_count: int) -> bool:
    return any(
        len(batch)
        for batch in islice(
            _iter_candidate_batches("probe", letters, attribute_count), _PROBE_BATCH_COUNT
        )
    )


def _iter_candidate_batches(seed: str, letters: str, attribute_count: int) -> Iterator[IntArray]:
    """Yield the suitable candidates of each random batch: a permutation index for each column."""
    first, second = np.triu_indices(attribute_count, 1)
    for batch_index in count():
        orders = _generate_random_integers(
            f"{seed} {batch_index}", _BATCH_SIZE * attribute_count, len(_PERMUTATIONS)
        ).reshape(-1, attribute_count)
        # At r = 0 no weight moves, and at 1 or -1 an attribute duplicates another.
        magnitudes = np.abs(_CORRELATIONS[orders[:, first], orders[:, second]])
        orders = orders[((magnitudes > 0) & (magnitudes < 1)).all(axis=1)]
        has_case, is_unambiguous = _evaluate_candidates(orders)
        if letters:
            has_required_cases = has_case[
                :, [CASE_LETTERS.index(letter) for letter in letters]
            ].all(axis=1)
        else:
            has_required_cases = has_case.sum(axis=1) >= min(attribute_count, len(first))
        yield orders[has_required_cases & is_unambiguous]


def _evaluate_candidates(orders: IntArray) -> tuple[BoolArray, BoolArray]:
    """Return the cases that each table includes, and whether all its steps are unambiguous.

    Unambiguous means that no weight returns to 0, and no repelling pair has equal nonzero weights.
    Every comparison then has a margin of 0.1, and none depends on rounding.
    """
    weights = np.zeros(orders.shape)
    has_case = np.zeros((len(orders), len(CASE_LETTERS)), dtype=bool)
    is_unambiguous = np.ones(len(orders), dtype=bool)
    for firsts, seconds, r in iter_wavefronts(
        _CORRELATIONS[orders[:, :, None], orders[:, None, :]], weights
    ):
        first, second = weights[:, firsts], weights[:, seconds]
        np.put_along_axis(has_case, classify_case(first, second, r), True, axis=1)
        after = np.array([first, second]) + compute_moves(first, second, r)
        is_tied = (r < 0) & (np.abs(first - second) < WEIGHT_TOLERANCE) & (first != 0)
        is_unambiguous &= ~((np.abs(after) < WEIGHT_TOLERANCE).any(axis=0) | is_tied).any(axis=1)
    return has_case, is_unambiguous


def _scale_columns(orders: IntArray, seed: str) -> IntArray | None:
    """Return the table for `orders` with a different scale per column, or None if scores tie."""
    shuffled = np.argsort(
        _generate_random_integers(seed, len(_COLUMN_SCALES), 2**32), kind="stable"
    )
    maxima, spacing = _COLUMN_SCALES[shuffled[: len(orders)]].T
    values: IntArray = maxima + (_PERMUTATIONS[orders].T - 2) * spacing
    scores = values * 100 // maxima @ compute_weights(_CORRELATIONS[np.ix_(orders, orders)])
    return values if np.diff(np.sort(scores)).min() > 0.5 else None


def _generate_random_integers(seed: str, count: int, upper_bound: int) -> IntArray:
    # A hash is stable across versions, which NumPy's generators do not guarantee.
    digest = shake_256(seed.encode(errors="backslashreplace")).digest(4 * count)
    return np.frombuffer(digest, dtype="<u4").astype(np.int64) % upper_bound
