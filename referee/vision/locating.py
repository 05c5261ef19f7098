"""Searching a live picture for the mat, and naming its squares as they were named before."""

from __future__ import annotations

import math

import numpy as np

from referee.common.arrays import Array, Picture
from referee.rules.position import UNSEEN, turned
from referee.vision import light
from referee.vision.config import CONFIG
from referee.vision.evidence import sighting
from referee.vision.finding import find_mat
from referee.vision.marks import nearest_turn, renamed
from referee.vision.pose import Pose
from referee.vision.stacks import Look
from referee.vision.tile_set import TileSet
from referee.vision.view import View, size_of

_MOST_FOR_A_SQUARE = 5.0  # nats; a move may have been made meanwhile
_DETAIL_WORTH = 40.0  # nats for sharing all of the mat's and the table's detail
TURNED = 1.0  # nats; a camera is more often put back than carried round
_SAME_GRID = 0.2  # spacings


class Search:
    """Searches often at first, and then seldom enough to keep a camera live."""

    def __init__(self) -> None:
        self.glimpsed: Array = np.zeros((0, 2))  # X's of something that was not quite a mat
        self.is_cut_off = False
        self.restart()

    def restart(self) -> None:
        self._failures, self._due = 0, -math.inf
        self._last_found: Pose | None = None

    def is_due(self, t: float) -> bool:
        return t >= self._due

    def run(self, t: float, picture: Picture, *, twice: bool = False) -> Pose | None:
        """The mat's pose, with its squares named as seen from the near edge.

        With `twice`, only if the last search found it there too: knuckles and tiles can make a grid for a moment.
        """
        usual, *rarer = CONFIG.search_sides_px
        grid = find_mat(picture, (usual, rarer[self._failures % len(rarer)]))
        self._failures += 1
        self._due = t + (CONFIG.search_s if self._failures < CONFIG.eager_searches else CONFIG.slow_search_s)
        pose = Pose.from_marks(grid.marks, size_of(picture)) if grid and grid.is_mat else None
        self.glimpsed = grid.marks[grid.crosses] if grid and grid.belief > CONFIG.known_mat_belief else np.zeros((0, 2))
        self.is_cut_off = bool(pose and not pose.is_inside(size_of(picture)))
        before, self._last_found = self._last_found, pose
        return None if self.is_cut_off or (twice and not _is_same_grid(before, pose)) else pose


def _is_same_grid(one: Pose | None, other: Pose | None) -> bool:
    if one is None or other is None:
        return False
    misses = np.linalg.norm(one.marks[:, None] - other.marks, axis=2).min(0)
    return bool(misses.mean() < _SAME_GRID * other.spacing_px)


def turn_costs(look: Look, then: Look, tiles: TileSet) -> Array:
    """For each renaming of this look's squares, how badly it suits an earlier look: its stacks, lines and grain."""
    squares, view = sighting(look, tiles).squares, look.view
    position, costs = sighting(then, tiles).reading()[0], np.zeros(4)
    for turn in range(4):
        pairs = zip(squares, turned(position, -turn).stacks, strict=True)
        costs[turn] = sum(min(seen.cost(stack), _MOST_FOR_A_SQUARE) for seen, stack in pairs if stack != UNSEEN)
        named = View(view.picture, Pose(view.pose.projection, renamed(view.pose.marks, turn)), view.from_whole)
        costs[turn] -= _DETAIL_WORTH * float((light.detail(named) * light.detail(then.view)).sum())
    costs[nearest_turn(view.pose.marks, then.view.pose.marks)] -= TURNED
    return np.asarray(costs - costs.min())
