"""Keeping hold of the mat from frame to frame, and checking that it is still there."""

from __future__ import annotations

import math
from enum import Enum, auto

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import CONFIG
from referee.vision.finding import Grid, find_near
from referee.vision.light import crispness
from referee.vision.motion import Motion
from referee.vision.pose import GRID, Pose
from referee.vision.registration import Registration
from referee.vision.view import size_of

# In spacings: the finder's errors, and how far a mark is likely to go in each way that a mat's picture can change.
_AT_CROSS, _UNDER_STACK = 0.03, 0.12
_SLIDE, _TURN, _STRETCH = 0.3, 0.15, 0.035
_REWEIGHINGS = 4


class Proof(Enum):
    THERE = auto()
    MOVED = auto()  # so far that its squares might be taken for each other
    MISSING = auto()


class MatTracker:
    """From the picture in which a mat was found, until it is lost."""

    def __init__(self, picture: Picture, pose: Pose) -> None:
        self.pose, self.size_wh = pose, size_of(picture)
        self.crispness = crispness(picture)
        self.proved_at = self._shaken_at = self._renewed_at = -math.inf
        self._was_seen = np.zeros(9, bool)  # each X, where its mark is
        self._registration = Registration(picture, pose)
        self.motion = Motion(self._registration, pose, self.size_wh)

    @property
    def is_locked(self) -> bool:
        """Whether the last frame could be followed from the one before."""
        return self._registration.is_locked

    def follow(self, t: float, picture: Picture) -> bool:
        """Whether anything over the mat is moving."""
        self._registration.take(picture)
        # Most cameras stand still, and checking that costs less than following them.
        if t - self._shaken_at < CONFIG.shaken_s or not self.motion.is_steady():
            self._register(t)
        return self.motion.see(t)

    def _register(self, t: float) -> None:
        step = self._registration.follow()
        if step is not None or not self.is_locked:
            self._shaken_at = t
        if step is not None:
            self.pose = self.pose.moved(step)
            if self._registration.has_drifted:
                self.pose = Pose.from_marks(self.pose.marks, self.size_wh)
                self._registration.renew(self.pose)

    def prove(self, t: float, picture: Picture) -> Proof:
        """Looks for the mat where it should be, and corrects the pose by what it finds."""
        grid = find_near(picture, self.pose)
        if grid is None or grid.belief < CONFIG.known_mat_belief:
            return Proof.MISSING
        marks = self._corrected(grid)
        if (moved := float(abs(marks - self.pose.marks).mean()) / self.pose.spacing_px) > CONFIG.mat_moved:
            return Proof.MOVED
        if moved:
            try:
                self.pose = Pose.checked(marks, self.size_wh)
            except ValueError:
                return Proof.MISSING
        if moved or not self.is_locked:
            self._registration.renew(self.pose)
        self.proved_at = t
        return Proof.THERE

    def calm(self, t: float) -> complex:
        """Notes that no hand is over the mat. Returns the bearing of any spare tile taken since the last time."""
        if t - self._renewed_at > CONFIG.renew_s or not self.is_locked:
            self._renewed_at = t
            self._register(t)
            self._registration.renew(self.pose)
        if not self.motion.suits(self.pose):
            self.motion = Motion(self._registration, self.pose, self.size_wh)
            self.motion.see(t)
        return self.motion.calm()

    def _corrected(self, grid: Grid) -> Array:
        """The marks stay exactly as they are unless they have plainly moved, so that portraits stay alike."""
        marks, least = self.pose.marks, CONFIG.mark_moved * self.pose.spacing_px
        shifts = _shifts(self.pose, grid)
        if np.linalg.norm(shifts, axis=1).mean() > least * (1 if grid.crosses.sum() >= CONFIG.fewest_crosses else 2.5):
            marks = marks + shifts
        # An X that was under a stack when the mat was found may turn out to be drawn elsewhere.
        # One that has been seen can't go far by itself, and the mat's grain can look like another.
        misses, is_cross = np.linalg.norm(grid.marks - marks, axis=1), grid.crosses & (grid.beliefs > 0.6)
        furthest = np.where(self._was_seen, CONFIG.cloth_moved, CONFIG.mat_moved) * self.pose.spacing_px
        elsewhere = is_cross & (misses > 1.5 * least) & (misses < furthest)
        self._was_seen |= is_cross & (misses <= 1.5 * least)
        if elsewhere.any() and self.is_locked and self.motion.arm():  # a knuckle can look like one
            elsewhere[:] = False
        return np.where(elsewhere[:, None], grid.marks, marks)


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
        shifts = (ways @ np.linalg.solve(weighed @ ways + np.eye(len(weighed)), weighed @ found.ravel())).reshape(9, 2)
        misses = np.linalg.norm(found - shifts, axis=1)
    return np.asarray(shifts)
