"""Keeping hold of the mat from frame to frame, and checking that it is still there."""

from __future__ import annotations

import math
from enum import Enum, auto

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Arm, Motion
from referee.vision.mat.finder import Finder, Grid
from referee.vision.mat.light import crispness
from referee.vision.mat.pose import GRID, Pose
from referee.vision.mat.registration import Registration
from referee.vision.mat.scale import size_of

# The finder's errors, in spacings.
_AT_CROSS = 0.03
_UNDER_STACK = 0.12
# How far a mark is likely to go in each way that a mat's picture can change.
_SLIDE = 0.3
_TURN = 0.15
_STRETCH = 0.035

_REWEIGHINGS = 4
_PLAIN_CROSS = 0.6  # the finder's belief


class Proof(Enum):
    """What the finder says of a mat that is being tracked."""

    THERE = auto()
    MOVED = auto()  # so far that its squares might be taken for each other
    MISSING = auto()


class MatTracker:
    """One mat's pose, from the picture in which it was found until it is lost."""

    def __init__(self, picture: Picture, pose: Pose, finder: Finder, config: VisionConfig) -> None:
        self._finder = finder
        self._config = config
        self.pose = pose
        self.size_wh = size_of(picture)
        self.proved_at = -math.inf
        self._shaken_at = -math.inf
        self._renewed_at = -math.inf
        self._first_crispness = crispness(picture)
        self._was_seen = np.zeros(9, bool)  # each X, where its mark is
        self._registration = Registration(picture, pose, config)
        self.motion = Motion(self._registration, pose, self.size_wh, config)

    @property
    def is_locked(self) -> bool:
        """Whether the last frame could be followed from the one before."""
        return self._registration.is_locked

    @property
    def was_proved(self) -> bool:
        """Whether the finder has ever agreed with this mat, so that it is worth heeding when it doesn't."""
        return self.proved_at > -math.inf

    def arm(self) -> Arm | None:
        """The arm over the mat in the last frame. None can be made out in a frame that could not be followed."""
        return self.motion.arm() if self.is_locked else None

    def is_blurred(self, picture: Picture) -> bool:
        """Whether this picture has much less fine detail than the one in which the mat was found."""
        return crispness(picture) < self._config.blurred * self._first_crispness

    def follow(self, t: float, picture: Picture) -> bool:
        """Takes the next frame. Returns whether anything over the mat is moving."""
        self._registration.take(picture)
        # Most cameras stand still, and checking that costs less than following them.
        if t - self._shaken_at < self._config.shaken_s or not self.motion.is_steady():
            self._register(t)
        return self.motion.see(t)

    def prove(self, t: float, picture: Picture) -> Proof:
        """Looks for the mat where it should be, and corrects the pose by what it finds."""
        grid = self._finder.find_near(picture, self.pose)
        if grid is None or grid.belief < self._config.known_mat_belief:
            return Proof.MISSING
        marks = self._with_crosses_corrected(self._moved_as_one(grid), grid)
        moved = float(abs(marks - self.pose.marks).mean()) / self.pose.spacing_px
        if moved > self._config.mat_moved or self._is_misshapen(marks, grid):
            return Proof.MOVED
        if moved:
            pose = Pose.if_plausible(marks, self.size_wh)
            if pose is None:
                return Proof.MISSING
            self.pose = pose
        if moved or not self.is_locked:
            self._registration.renew(self.pose)
        self.proved_at = t
        return Proof.THERE

    def calm(self, t: float) -> complex:
        """Notes that no hand is over the mat. Returns the bearing of any spare tile taken since the last time."""
        if t - self._renewed_at > self._config.renew_s or not self.is_locked:
            self._renewed_at = t
            self._register(t)
            self._registration.renew(self.pose)
        if not self.motion.suits(self.pose):
            self.motion = Motion(self._registration, self.pose, self.size_wh, self._config)
            self.motion.see(t)
        return self.motion.calm()

    def _register(self, t: float) -> None:
        step = self._registration.follow()
        if step is not None or not self.is_locked:
            self._shaken_at = t
        if step is not None:
            self.pose = self.pose.moved(step)
            if self._registration.has_drifted:
                self.pose = Pose.from_marks(self.pose.marks, self.size_wh)
                self._registration.renew(self.pose)

    @property
    def _noise_px(self) -> float:
        return self._config.mark_moved * self.pose.spacing_px

    def _moved_as_one(self, grid: Grid) -> Array:
        """The marks, moved if the whole mat plainly has. Otherwise they are just as they were, so portraits match."""
        misses = np.linalg.norm(grid.marks - self.pose.marks, axis=1)[grid.crosses & (grid.beliefs > _PLAIN_CROSS)]
        # X's that stay put pin the mat, wherever its stacks stand and whatever is printed on them.
        if np.count_nonzero(misses <= self._noise_px / 2) > max(1, len(misses) / 2):
            return self.pose.marks
        shifts = _shifts(self.pose, grid)
        has_crosses = grid.crosses.sum() >= self._config.fewest_crosses
        least_px = self._noise_px if has_crosses else 2.5 * self._noise_px
        has_moved = np.linalg.norm(shifts, axis=1).mean() > least_px
        return self.pose.marks + shifts if has_moved else self.pose.marks

    def _is_misshapen(self, marks: Array, grid: Grid) -> bool:
        """Whether several X's show far from their marks, as when the camera has gone round the mat."""
        misses = np.linalg.norm(grid.marks - marks, axis=1) / self.pose.spacing_px
        is_far = grid.crosses & (grid.beliefs > _PLAIN_CROSS) & (misses > self._config.cloth_moved)
        return is_far.sum() > 1 and not self.arm()

    def _with_crosses_corrected(self, marks: Array, grid: Grid) -> Array:
        """The marks, each moved to its X if that shows elsewhere, as one that was first under a stack may."""
        is_cross = grid.crosses & (grid.beliefs > _PLAIN_CROSS)
        misses = np.linalg.norm(grid.marks - marks, axis=1)
        is_in_place = misses <= 1.5 * self._noise_px
        # An X that has been seen can't go far by itself, and the mat's grain can look like another.
        furthest = np.where(self._was_seen, self._config.cloth_moved, self._config.mat_moved) * self.pose.spacing_px
        is_elsewhere = is_cross & ~is_in_place & (misses < furthest)
        self._was_seen |= is_cross & is_in_place
        if is_elsewhere.any() and self.arm():  # a knuckle can look like an X
            return marks
        return np.where(is_elsewhere[:, None], grid.marks, marks)


def _shifts(pose: Pose, grid: Grid) -> Array:
    """How far each mark has gone, in pixels. A mat slides and turns as a whole, and one stray peak can't shear it."""
    turning = pose.project(pose.spots + _TURN * np.cross([0, 0, 1], pose.spots)) - pose.marks
    spreads = pose.spacing_px * np.c_[np.full(9, _SLIDE), _STRETCH * GRID]
    ways = np.c_[np.kron(spreads, np.eye(2)), turning.ravel()]
    found = grid.marks - pose.marks
    errors = pose.spacing_px * np.where(grid.crosses, _AT_CROSS, _UNDER_STACK)
    misses = np.zeros(9)
    for _ in range(_REWEIGHINGS):
        weighed = ways.T * (grid.beliefs / (errors**2 + misses**2 / 2)).repeat(2)
        amounts = np.linalg.solve(weighed @ ways + np.eye(len(weighed)), weighed @ found.ravel())
        shifts = (ways @ amounts).reshape(9, 2)
        misses = np.linalg.norm(found - shifts, axis=1)
    return np.asarray(shifts)
