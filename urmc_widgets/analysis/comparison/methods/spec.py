"""Spectral feature selection (Zhao and Liu, 2007): select what varies least among neighbours.

The method only orders the attributes. Scoring by the mean of the best half is specific to this
implementation.
"""

import numpy as np
lazy from sklearn.metrics.pairwise import rbf_kernel

from ....engine.array_types import FloatArray
from .selection import score_by_best_attributes


def compute_similarity(scaled: FloatArray) -> FloatArray:
    """Return the rows' Gaussian kernel, with gamma = 1 / their mean squared distance."""
    return np.asarray(rbf_kernel(scaled, gamma=1 / (2 * scaled.var(axis=0).sum())))


def compute_roughness(scaled: FloatArray) -> FloatArray:
    """Return SPEC's second ranking function for each attribute: the lower, the more relevant."""
    graph = compute_similarity(scaled)
    degree = graph.sum(axis=1)
    centred = scaled - degree @ scaled / degree.sum()
    variance, neighbour_covariance = (
        degree @ np.square(centred),
        (centred * (graph @ centred)).sum(axis=0),
    )
    return np.asarray(1 - neighbour_covariance / np.where(variance > 0, variance, np.inf))


def compute_scores(scaled: FloatArray) -> FloatArray:
    """Return each row's mean over the smoothest attributes."""
    return score_by_best_attributes(scaled, lambda rows, _selected_count: -compute_roughness(rows))
