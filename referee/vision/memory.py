"""What one camera remembers of its mat and set, and how that follows what the judge confirms."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from referee.arrays import Picture
from referee.rules.position import EMPTY, Position, differences
from referee.vision import colours, light
from referee.vision.config import CONFIG
from referee.vision.learning import Learner
from referee.vision.pose import Pose, carry
from referee.vision.scene import Scene
from referee.vision.stacks import Look, StackReader
from referee.vision.tile_set import TileSet
from referee.vision.view import View


@dataclass(frozen=True)
class Appearance:
    """What one camera has learned of a set."""

    scene: Scene
    tiles: TileSet


class Memory:
    def __init__(self, known: Appearance | None) -> None:
        self.scene = known.scene if known else None
        self.learner = Learner(known.tiles.samples if known else ())
        self.reader = StackReader()
        self.position: Position | None = None  # of the game, once there is one
        self.last_agreed: View | None = None
        self._confirmed: tuple[Look | None, Position, int] = (None, EMPTY, -1)
        self._scene_at = -math.inf
        self._tiles_are_here = False  # and not only in a calibration
        self._strange_since = math.inf

    def view_of(self, picture: Picture, pose: Pose) -> View:
        return self.scene.view_of(picture, pose) if self.scene else View.of(picture, pose)

    def has_seen(self, view: View) -> bool:
        """Whether this is the mat that was last agreed on, going by its lines and grain alone."""
        then = self.last_agreed or (self.scene and self.scene.view)
        return bool(then and (light.detail(view) * light.detail(then)).sum() > CONFIG.same_mat)

    def confirm(self, t: float, look: Look, size_wh: tuple[int, int], position: Position, turn: int) -> None:
        before, self._confirmed = self._confirmed, (look, position, turn)
        if before == self._confirmed:
            return
        self.position, self.last_agreed = position, look.view
        self.reader.agree(look, position.stacks)
        if before[1:] != (position, turn):
            self.learner.learn(turn, look, position.stacks, differences(before[1], position))
            self._tiles_are_here |= position != EMPTY and not colours.strange(look, self.learner.known).any()
        if self._is_better_scene(t, look, size_wh, position):
            marks = carry(np.linalg.inv(look.view.from_whole), look.view.pose.marks)
            self.scene, self._scene_at = Scene(look.view, marks, size_wh, position), t

    def notice_new_set(self, t: float, look: Look) -> bool:
        """Forgets the set if tiles of other colours start a game. One stray object is not enough to undo an evening."""
        strange = colours.strange(look, self.learner.known)
        count = sum(reading.height for reading, odd in zip(look.readings, strange, strict=True) if odd)
        others = count > self._tiles_are_here and not (look.occupied & ~strange).any()
        if not others or self.position not in (None, EMPTY):
            self._strange_since = math.inf
            return False
        self._strange_since = min(self._strange_since, t)
        if forgets := t - self._strange_since >= CONFIG.new_set_s:
            self.learner, self._tiles_are_here = Learner(), False
        return forgets

    def _is_better_scene(self, t: float, look: Look, size_wh: tuple[int, int], position: Position) -> bool:
        if look.hidden.any():
            return self.scene is None
        if not self.scene or self.scene.size_wh != size_wh or not self.scene.agreed[0].is_comparable(look.view):
            return True
        if abs(self.scene.view.from_whole - look.view.from_whole)[:2, 2].max() > look.view.pose.spacing_px / 2:
            return True
        # A camera's first frames are often dark or out of focus, so the latest is kept until play begins.
        stale = self.scene.position != EMPTY or not self._tiles_are_here or t - self._scene_at > CONFIG.refresh_bare_s
        return position == EMPTY and stale and not look.occupied.any()
