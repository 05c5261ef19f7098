"""One camera's frames in, observations out. Most frames cost only a thumbnail."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array, Picture
from referee.rules.position import EMPTY, Position
from referee.sighting import Blind, Busy, Observation, Sighting
from referee.vision.anchor import Anchor
from referee.vision.evidence import sighting
from referee.vision.follow import Follower
from referee.vision.lessons import Lessons
from referee.vision.light import crispness
from referee.vision.marks import find_marks
from referee.vision.motion import Motion
from referee.vision.pose import Pose
from referee.vision.reaches import Reaches
from referee.vision.scene import Scene
from referee.vision.stacks import Look, look
from referee.vision.tile_set import Sample, TileSet
from referee.vision.view import View, size_of

_SETTLE_S = 0.15
_LOOK_AGAIN_S = 0.4  # after a look that showed a hand, or no mat
_IDLE_LOOK_S = 1.5  # a change may come between two frames, with no movement seen
_RESTLESS_S = 2.5  # something may keep moving just behind the mat
_SEARCH_S, _SLOW_SEARCH_S = 0.4, 1.5
_PATIENT_S = 6.0  # with the mat out of sight, before searching the whole picture
_BLURRED = 0.33  # of the contrast that fine detail had on the empty mat

NO_MAT = "I can't find the mat. Point the camera at all nine X's, with nothing on them."
LOST = "I've lost sight of the mat. Move anything that is in the way, or point the camera back at it."
CUT_OFF = "Part of the mat is out of the picture. Point the camera at all nine X's."
DARK = "The picture is black. Uncover the camera or add some light."
BLURRED = "The picture is blurred. Steady the camera and let it focus."


class Eye:
    """Squares are named as if A sat at the edge nearest this camera."""

    def __init__(self, remembered: Scene | None = None, learned: Sequence[Sample] = ()) -> None:
        self.lessons = Lessons(learned)
        self.reaches = Reaches()
        self.scene: Scene | None = None
        self.pose: Pose | None = None
        self.look: Look | None = None
        self.glimpsed: Array = np.zeros((0, 2))
        self._remembered = remembered
        self._follower: Follower | None = None
        self._motion: Motion | None = None
        self._anchor: Anchor | None = None
        self._size, self._crispness = (0, 0), 0.0
        self._observation: Observation = Blind(NO_MAT)
        self._moved_at = self._looked_at = self._widened_at = self._searched_at = self._found_at = -math.inf
        self._looked_with = self.tiles
        self._failed_searches = 0
        self._restless: Look | None = None

    @property
    def tiles(self) -> TileSet:
        return self.lessons.tiles

    def see(self, t: float, picture: Picture) -> Observation:
        if picture[::16, ::16].max() < 24:
            self._moved_at, self._observation = t, Blind(DARK)
            return self._observation
        if self.scene and size_of(picture) != self._size:
            self.lose_mat()
        if self._motion is None:
            self._observation = (
                Busy() if self._search(t, picture) else Blind(LOST if self._remembered and self.look else NO_MAT)
            )
            return self._observation
        if self._motion.see(t, picture):
            self._moved_at = t
            self.reaches.see(t, self._motion.arm())
            if isinstance(self._observation, Sighting) and self._restless is None:
                self._looked_at, self._observation = t - _LOOK_AGAIN_S, Busy()
        still = t - self._moved_at >= _SETTLE_S
        if t - self._looked_at >= self._wait(still) or (still and self.tiles is not self._looked_with):
            self._looked_at, self._looked_with = t, self.tiles
            self._observation = self._observe(t, picture, still)
        return self._observation

    def begin(self, picture: Picture, marks: Array) -> None:
        """Takes this picture as the empty mat."""
        pose = Pose.from_marks(marks, size_of(picture))
        self._settle_on(Scene.of(picture, pose), pose, picture)

    def lose_mat(self) -> None:
        """The camera has changed: look for the same mat afresh."""
        self._remembered = self.scene or self._remembered
        self.scene = self.pose = self._motion = self._follower = self._anchor = None
        self._searched_at = -math.inf

    def vouch(self, position: Position) -> None:
        """The last look showed this position."""
        if not (self.look and self.scene and self.pose):
            return
        # A camera's first frames are often dark or out of focus, so keep the latest until play begins.
        plainly_bare = position == EMPTY and not self.look.hand_in_sight.any() and self.look.heights[:, 1:].max() < -6
        if plainly_bare and not self.tiles.samples and self.look.view is not self.scene.empty:
            self.scene, self._follower = Scene(self.look.view, self.pose.marks, self._size), Follower(self.look.view)
            self.look = replace(self.look, gain=np.ones(3))
        self._anchor = Anchor(self.look, position)

    def _wait(self, still: bool) -> float:
        if not still:
            return _RESTLESS_S if self._restless is None else _LOOK_AGAIN_S
        settled = isinstance(self._observation, Sighting) and self._moved_at < self._looked_at
        return _IDLE_LOOK_S if settled else _LOOK_AGAIN_S

    def _search(self, t: float, picture: Picture) -> bool:
        if t - self._searched_at < (_SEARCH_S if self._failed_searches < 8 else _SLOW_SEARCH_S):
            return False
        self._searched_at = t
        self._failed_searches += 1
        known = self.scene or self._remembered
        if known and (pose := known.locate(picture)):
            self._settle_on(known, pose, picture)
            return True
        found = find_marks(picture, self._failed_searches - 1)
        self.glimpsed = found.glimpsed
        if found.marks is not None:
            self.begin(picture, found.marks)
        return found.marks is not None

    def _settle_on(self, scene: Scene, pose: Pose, picture: Picture) -> None:
        self.scene, self.pose, self._size = scene, pose, size_of(picture)
        self._follower, self._motion = Follower(scene.empty), Motion(pose, self._size)
        self._follower.remember(View.of(picture, pose))
        self.look = self._anchor = None
        self._crispness = crispness(picture)
        self._looked_at = -math.inf

    def _observe(self, t: float, picture: Picture, still: bool) -> Observation:
        assert self.scene and self.pose and self._follower and self._motion
        fix = self._follower.nearby(picture, self.pose)
        if still and (fix is None or not fix.landmarks) and crispness(picture) < _BLURRED * self._crispness:
            return Blind(BLURRED)
        if fix is None or not fix.is_convincing(self.pose):
            self._restless = None
            if not still:
                return Busy()
            if self._moved_at > self._widened_at or t - self._widened_at > _SLOW_SEARCH_S:
                self._widened_at = t
                fixes = [each for each in (fix, *self._follower.further(picture, self.pose)) if each]
                fix = max(fixes, key=lambda each: each.landmarks, default=None)
        if fix is None and t - self._found_at > _PATIENT_S:
            return Busy() if self._search(t, picture) else Blind(LOST)
        if fix is None:
            return Busy() if self._look(picture, self.pose).covered.sum() > 1 else Blind(LOST)
        self._found_at, self._failed_searches = t, 0
        if not fix.pose.is_inside(self._size):
            return Blind(CUT_OFF)
        if fix.sharpness < _BLURRED:
            return Blind(BLURRED)
        self.look = self._look(picture, fix.pose)
        earlier, self._restless = self._restless, None
        if self.look.covered.any():
            return Busy()
        if not still:
            # Believe a restless picture only once two looks agree.
            self._restless = self.look
            if earlier is None or (earlier.heights.argmax(1) != self.look.heights.argmax(1)).any():
                return Busy()
        if fix.pose is not self.pose:
            self.pose, self._motion = fix.pose, Motion(fix.pose, self._size)
            self._motion.see(t, picture)
        self._follower.remember(self.look.view)
        seen = sighting(self.look, self.tiles, self._anchor)
        if still:
            self.reaches.end(self._motion.calm())
        return seen if still else replace(seen, hand_near=True)

    def _look(self, picture: Picture, pose: Pose) -> Look:
        assert self.scene
        return look(View.of(picture, pose), self.scene.empty, self.tiles.thickness, self.tiles.palette, self.look)
