"""Scoring shared by SPEC and MCFS, which select attributes using a graph of the objects."""

from collections.abc import Callable

import numpy as np

from ....engine.array_types import FloatArray
from .scaling import sample_rows_evenly

# The adjacency matrix is n × n, so the graph is built on a sample of at most this many rows.
MAX_GRAPH_ROWS = 2_000


def score_by_best_attributes(
    scaled: FloatArray, compute_relevance: Callable[[FloatArray, int], FloatArray]
) -> FloatArray:
    """Return each row's mean over the most relevant half of the attributes, and at least two.

    `compute_relevance` takes the sampled rows and the number of attributes to select, and returns a
    value for each attribute, higher being more relevant.
    """
    selected_count, rows = (
        max(2, -(-scaled.shape[1] // 2)),
        sample_rows_evenly(scaled, MAX_GRAPH_ROWS),
    )
    best_indices = np.arange(scaled.shape[1])
    if selected_count < scaled.shape[1]:
        best_indices = np.argsort(-compute_relevance(rows, selected_count), kind="stable")[
            :selected_count
        ]
    means: FloatArray = scaled[:, best_indices].mean(axis=1)
    return means
