"""Dividing what is seen into scenes. The looks of one scene are all compared with the last look of the one before."""

from __future__ import annotations

import math
from collections.abc import Sequence

from referee.vision.config import VisionConfig
from referee.vision.observation import Sighting, View


class SceneDivider:
    """Says when a scene is over. A scene is a spell in which the mat lies in sight.

    One that follows a reach is cut short, and a quiet one comes after it, which lasts until the mat is hidden.
    """

    def __init__(self, config: VisionConfig) -> None:
        self._config = config
        self.number = 1
        self.sighting: Sighting | None = None  # this scene's latest
        self.views: Sequence[View] = ()  # what each camera gave towards that
        self.is_over = False
        self._reach_count = 0
        self._is_quiet = False
        self._is_kept = False
        self._in_sight_since = math.inf

    def keep(self) -> None:
        """Counts this scene, even if it turns out to be only a glimpse."""
        self._is_kept = self.sighting is not None

    def see(self, t: float, view: View, views: Sequence[View], reach_count: int) -> None:
        """Takes one frame's view, with the cameras' own `views` that it was made of."""
        if not isinstance(view, Sighting):
            self.is_over = self._is_kept or t - self._in_sight_since >= self._config.least_scene_s
            self._is_quiet = False
            self._in_sight_since = math.inf
            return
        if reach_count != self._reach_count:
            self._reach_count = reach_count
            self._is_quiet = False
            self._in_sight_since = t
        self._in_sight_since = min(self._in_sight_since, t)
        if view.scene == self.number:
            self.sighting = view
            self.views = views
        self.is_over = not self._is_quiet and t - self._in_sight_since >= self._config.most_scene_s

    def begin_next(self) -> None:
        self.number += 1
        self.sighting = None
        self.views = ()
        self.is_over = False
        self._is_kept = False
        self._is_quiet = self._in_sight_since < math.inf
        self._in_sight_since = math.inf
