"""`sklearn.cluster.KMeans`, for two groups of a few dozen points."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array

_MOST_ROUNDS = 100


class KMeans:
    """Lloyd's method, started from each point and the one farthest from it, so that it needs no random numbers."""

    def __init__(self, n_clusters: int, *, n_init: int, random_state: int) -> None:
        if n_clusters != 2:
            raise NotImplementedError("The app can make only two groups.")

    def fit_predict(self, points: Array, *, sample_weight: Array) -> Array:
        farthest = _squared_distances(points, points).argmax(1)
        fits = (_fit(points, sample_weight, points[[one, other]]) for one, other in enumerate(farthest))
        _, groups = min(fits, key=lambda fit: fit[0])
        return groups


def _fit(points: Array, weights: Array, middles: Array) -> tuple[float, Array]:
    """The weighted scatter of the groups that these middles settle on, and each point's group."""
    for _ in range(_MOST_ROUNDS):
        distances = _squared_distances(points, middles)
        groups = distances.argmin(1)
        members = (groups == group for group in np.unique(groups))
        moved = np.array([np.average(points[each], axis=0, weights=weights[each]) for each in members])
        if np.array_equal(moved, middles):
            break
        middles = moved
    return float(distances.min(1) @ weights), groups


def _squared_distances(points: Array, others: Array) -> Array:
    return np.asarray(((points[:, None] - others) ** 2).sum(2))
