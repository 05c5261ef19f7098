"""Searching a live picture for the mat."""

from __future__ import annotations

import math

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat.finder import Finder, Grid
from referee.vision.mat.marks import as_seen_from_near
from referee.vision.mat.pose import Pose, axes_of
from referee.vision.mat.scale import size_of

_SAME_GRID = 0.2  # spacings


class MatSearch:
    """A search that is repeated often at first, and then seldom enough to keep a camera live."""

    def __init__(self, finder: Finder, config: VisionConfig) -> None:
        self._finder = finder
        self._config = config
        self.glimpsed: Array = np.zeros((0, 2))  # X's of something that was not quite a mat
        self.is_cut_off = False
        self.others: list[Array] = []  # the marks of mats that are not the one being played on
        self.restart()

    def restart(self) -> None:
        self._tries = 0
        self._misses = 0
        self._due_at = -math.inf
        self._last_found: Pose | None = None
        self._faint: list[Array] = []  # the marks of one grid of X's, each time that it was not quite believed

    def is_due(self, t: float) -> bool:
        return t >= self._due_at

    def run(self, t: float, picture: Picture, *, twice: bool = False) -> Pose | None:
        """The mat's pose, with its squares named as seen from the near edge.

        With `twice`, only if the last search found it there too: knuckles and tiles can make a grid for a moment.
        """
        config = self._config
        usual, *rarer = config.search_sides_px
        grids = self._finder.find(picture, (usual, rarer[self._misses % len(rarer)]))
        grids = [each for each in grids if not self._is_other(each.marks)]
        grid = grids[0] if grids else None
        self._tries += 1
        self._due_at = t + (config.search_s if self._tries < config.eager_searches else config.slow_search_s)
        self.glimpsed = grid.marks[grid.crosses] if grid and grid.belief > config.known_mat_belief else np.zeros((0, 2))

        pose = None
        if grid and (self._finder.is_mat(grid) or (not twice and self._has_lasted(grid))):
            pose = Pose.from_marks(as_seen_from_near(grid.marks), size_of(picture))
        self.is_cut_off = pose is not None and not pose.is_inside(size_of(picture))
        last = self._last_found
        is_confirmed = not twice or bool(pose and last and _are_same_marks(last.marks, pose.marks))
        self._last_found = pose
        self._misses += pose is None  # a size that has found it is tried again, or it could never be confirmed
        if pose is None or self.is_cut_off or not is_confirmed:
            return None
        self.others += [each.marks for each in grids[1:]]
        return pose

    def choose(self, picture: Picture, marks: Array) -> None:
        """Takes the mat with these marks for the right one, so that no other in this picture is ever found instead."""
        mats = filter(self._finder.is_mat, self._finder.find(picture))
        self.others = [mat.marks for mat in mats if not _are_same_marks(mat.marks, marks)]

    def _has_lasted(self, grid: Grid) -> bool:
        """Whether this is a grid of X's that has often been all but believed, with no better one in the picture."""
        config = self._config
        if grid.crosses.sum() < config.plain_mat_crosses or grid.belief < config.lasting_mat_belief:
            return False
        self._faint = [*(marks for marks in self._faint if _are_same_marks(marks, grid.marks)), grid.marks]
        return len(self._faint) >= config.lasting_searches

    def _is_other(self, marks: Array) -> bool:
        return any(_are_same_marks(marks, other) for other in self.others)


def _are_same_marks(one: Array, other: Array) -> bool:
    misses = np.linalg.norm(one[:, None] - other, axis=2).min(0)
    return bool(misses.mean() < _SAME_GRID * np.linalg.norm(axes_of(other) / 2, 2))
