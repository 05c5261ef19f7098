"""Searching a live picture for the mat."""

from __future__ import annotations

import math

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat.finder import Finder
from referee.vision.mat.pose import Pose
from referee.vision.mat.scale import size_of

_SAME_GRID = 0.2  # spacings


class MatSearch:
    """A search that is repeated often at first, and then seldom enough to keep a camera live."""

    def __init__(self, finder: Finder, config: VisionConfig) -> None:
        self._finder = finder
        self._config = config
        self.glimpsed: Array = np.zeros((0, 2))  # X's of something that was not quite a mat
        self.is_cut_off = False
        self.restart()

    def restart(self) -> None:
        self._tries = 0
        self._due_at = -math.inf
        self._last_found: Pose | None = None

    def is_due(self, t: float) -> bool:
        return t >= self._due_at

    def run(self, t: float, picture: Picture, *, twice: bool = False) -> Pose | None:
        """The mat's pose, with its squares named as seen from the near edge.

        With `twice`, only if the last search found it there too: knuckles and tiles can make a grid for a moment.
        """
        config = self._config
        usual, *rarer = config.search_sides_px
        grid = self._finder.find(picture, (usual, rarer[self._tries % len(rarer)]))
        self._tries += 1
        self._due_at = t + (config.search_s if self._tries < config.eager_searches else config.slow_search_s)
        self.glimpsed = grid.marks[grid.crosses] if grid and grid.belief > config.known_mat_belief else np.zeros((0, 2))

        pose = Pose.from_marks(grid.marks, size_of(picture)) if grid and self._finder.is_mat(grid) else None
        self.is_cut_off = pose is not None and not pose.is_inside(size_of(picture))
        is_confirmed = not twice or _is_same_grid(self._last_found, pose)
        self._last_found = pose
        return pose if is_confirmed and not self.is_cut_off else None


def _is_same_grid(one: Pose | None, other: Pose | None) -> bool:
    if one is None or other is None:
        return False
    misses = np.linalg.norm(one.marks[:, None] - other.marks, axis=2).min(0)
    return bool(misses.mean() < _SAME_GRID * other.spacing_px)
