"""What one camera remembers of its mat and set, and how that is kept up."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Picture
from referee.rules.position import EMPTY, UNKNOWN, Position, differences
from referee.vision import colours, light
from referee.vision.backdrop import Backdrop
from referee.vision.config import CONFIG
from referee.vision.learning import Learner
from referee.vision.pose import Pose, carry
from referee.vision.stacks import Look, StackReader
from referee.vision.tile_set import TileSet
from referee.vision.view import View


@dataclass(frozen=True)
class Appearance:
    """What one camera has learned of a set."""

    backdrop: Backdrop
    tiles: TileSet


class Memory:
    def __init__(self, known: Appearance | None) -> None:
        self.backdrop = known.backdrop if known else None
        self.learner = Learner(known.tiles.samples if known else ())
        self.reader = StackReader()
        self.look: Look | None = None  # the latest that gave a sighting
        self._taught = (EMPTY, -1)  # the position and turn
        self._backdrop_at = -math.inf
        self._tiles_are_here = False  # and not only in a calibration
        self._was_cleared = True  # since any of the set's tiles were on the mat
        self._strange_since = math.inf

    def view_of(self, picture: Picture, pose: Pose) -> View:
        return self.backdrop.view_of(picture, pose) if self.backdrop else View.of(picture, pose)

    def has_seen(self, view: View) -> bool:
        """Whether this is the mat that was last read, going by its lines and grain alone."""
        then = self.look.view if self.look else self.backdrop and self.backdrop.view
        return bool(then and (light.detail(view) * light.detail(then)).sum() > CONFIG.same_mat)

    def remember(self, t: float, look: Look, size_wh: tuple[int, int]) -> None:
        self.look = look
        if (look.occupied & ~colours.strange(look, self.learner.known)).any():
            self._was_cleared = False
        elif not look.occupied.any():
            self._was_cleared = True
        if self._is_better_backdrop(t, look, size_wh):
            marks = carry(np.linalg.inv(look.view.from_whole), look.view.pose.marks)
            in_doubt = (look.occupied | look.hidden).tolist()
            stacks = (
                UNKNOWN * max(1, each.height) * doubt for each, doubt in zip(look.readings, in_doubt, strict=True)
            )
            self.backdrop, self._backdrop_at = Backdrop(look.view, marks, size_wh, Position(tuple(stacks))), t

    def learn(self, position: Position, turn: int, *, counted: bool) -> None:
        """Takes the set's colours and thickness from the stacks that have changed."""
        before, self._taught = self._taught, (position, turn)
        if self.look and before != self._taught:
            self.learner.learn(turn, self.look, position.stacks, differences(before[0], position), counted=counted)
            self._tiles_are_here |= position != EMPTY and not colours.strange(self.look, self.learner.known).any()

    def notice_new_set(self, t: float, look: Look) -> bool:
        """Forgets the set if tiles of other colours start a game. One stray object is not enough to undo an evening."""
        strange = colours.strange(look, self.learner.known)
        count = sum(reading.height for reading, odd in zip(look.readings, strange, strict=True) if odd)
        others = count > self._tiles_are_here and not (look.occupied & ~strange).any()
        if not others or not self._was_cleared:
            self._strange_since = math.inf
            return False
        self._strange_since = min(self._strange_since, t)
        if forgets := t - self._strange_since >= CONFIG.new_set_s:
            self.learner, self._tiles_are_here = Learner(), False
        return forgets

    def _is_better_backdrop(self, t: float, look: Look, size_wh: tuple[int, int]) -> bool:
        if look.hidden.any():
            return self.backdrop is None
        if not self.backdrop or self.backdrop.size_wh != size_wh or not self.backdrop.view.is_comparable(look.view):
            return True
        if abs(self.backdrop.view.from_whole - look.view.from_whole)[:2, 2].max() > look.view.pose.spacing_px / 2:
            return True
        # A camera's first frames are often dark or out of focus, so the latest is kept until play begins.
        stale = (
            self.backdrop.position != EMPTY or not self._tiles_are_here or t - self._backdrop_at > CONFIG.refresh_bare_s
        )
        return stale and not look.occupied.any()
