"""Multi-cluster feature selection (Cai, Zhang and He, 2010): select what separates clusters.

The method only orders the attributes. Scoring by the mean of the best half is specific to this
implementation.
"""

import warnings

import numpy as np
lazy from scipy.linalg import eigh
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import Lars
lazy from sklearn.neighbors import kneighbors_graph

from ....engine.array_types import FloatArray
from .selection import score_by_best_attributes

NEIGHBOUR_COUNT = CLUSTER_COUNT = 5


def build_neighbour_graph(scaled: FloatArray) -> FloatArray:
    """Return the symmetric 0/1 adjacency matrix of the rows' k-nearest-neighbour graph."""
    graph = kneighbors_graph(scaled, min(NEIGHBOUR_COUNT, len(scaled) - 1)).toarray()
    return np.asarray(np.maximum(graph, graph.T))


def compute_relevance(scaled: FloatArray, selected_count: int) -> FloatArray:
    """Return each attribute's largest coefficient in sparse regressions on the graph embedding."""
    graph = build_neighbour_graph(scaled)
    scale = 1 / np.sqrt(graph.sum(axis=1, keepdims=True))
    # Skip the eigenvector with the largest eigenvalue, which is constant after scaling.
    eigenvalue_range = max(0, len(scaled) - 1 - CLUSTER_COUNT), len(scaled) - 2
    embedding = scale * eigh(scale * graph * scale.T, subset_by_index=eigenvalue_range)[1]
    with warnings.catch_warnings():
        # Lars warns about collinear attributes and keeps one of them, which is the intended result.
        warnings.simplefilter("ignore", ConvergenceWarning)
        regression = Lars(n_nonzero_coefs=selected_count).fit(scaled, embedding)
    return np.asarray(np.abs(regression.coef_).max(axis=0))


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's mean over the most relevant attributes."""
    return score_by_best_attributes(scaled, compute_relevance)
