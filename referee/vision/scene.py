"""Dividing what is seen into scenes. The looks of one scene are all compared with the last look of the one before."""

from __future__ import annotations

import math
from collections.abc import Sequence

from referee.vision.config import CONFIG
from referee.vision.observation import Sighting, View


class Scene:
    """A spell in which the mat lies in sight. One that follows a reach is cut short, and a quiet one comes after it."""

    def __init__(self, number: int = 1, reaches: int = 0, *, is_quiet: bool = False) -> None:
        self.number = number
        self.sighting: Sighting | None = None  # the latest
        self.views: Sequence[View] = ()  # what each camera gave towards that
        self.is_over = False
        self._reaches, self._is_quiet = reaches, is_quiet
        self._in_sight_since = math.inf

    def see(self, t: float, view: View, views: Sequence[View], reaches: int) -> None:
        if isinstance(view, Sighting):
            if reaches != self._reaches:
                self._reaches, self._is_quiet, self._in_sight_since = reaches, False, t
            self._in_sight_since = min(self._in_sight_since, t)
            if view.scene == self.number:
                self.sighting, self.views = view, views
            self.is_over = not self._is_quiet and t - self._in_sight_since >= CONFIG.most_scene_s
        else:
            self.is_over = t - self._in_sight_since >= CONFIG.least_scene_s
            self._is_quiet, self._in_sight_since = False, math.inf

    def following(self) -> Scene:
        return Scene(self.number + 1, self._reaches, is_quiet=self._in_sight_since < math.inf)
