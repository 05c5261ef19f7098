"""Counting the times that a hand comes over the mat."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from referee.rules.position import Square
from referee.vision.config import CONFIG
from referee.vision.motion import Arm
from referee.vision.observation import Reach

_KEPT = 8
_ARM_WEIGHT = 0.7


class Reaches:
    def __init__(self) -> None:
        self.recent: tuple[Reach, ...] = ()
        self._bearings: complex | None = None  # summed over the reach under way
        self._opposed_since: float | None = None
        self._began = 0.0

    @property
    def count(self) -> int:
        return self.recent[-1].number if self.recent else 0

    @property
    def under_way(self) -> bool:
        return self._bearings is not None

    def see(self, t: float, arm: Arm) -> None:
        # A quick reply comes from across the table before the first hand has left.
        so_far = self._bearings or 0j
        if abs(so_far) > 2 and (arm.bearing * so_far.conjugate()).real < -0.25 * abs(so_far):
            self._opposed_since = t if self._opposed_since is None else self._opposed_since
            if t - self._opposed_since < CONFIG.reply_s:
                return
            self._bearings = None
        if self._bearings is None:
            self.recent = (*self.recent[1 - _KEPT :], Reach(self.count + 1, 0j, frozenset()))
            self._began = t
        self._bearings, self._opposed_since = (self._bearings or 0) + arm.bearing, None
        bearing = _ARM_WEIGHT * self._bearings / max(1, abs(self._bearings))
        self._update(t, bearing, self.recent[-1].squares | arm.squares)

    def explain(self, changed: Collection[Square], count: int) -> None:
        """Makes sure that a reach, after the first so many, has come near each of these squares."""
        if self.squares_since(count).issuperset(changed):
            return
        if self.count > count and not (last := self.recent[-1]).brief:  # it got there between two frames
            self.recent = (*self.recent[:-1], replace(last, squares=last.squares.union(changed)))
        else:  # the arm looked too much like the table, or the picture froze
            self.recent = (*self.recent[1 - _KEPT :], Reach(self.count + 1, seen=False))

    def squares_since(self, count: int) -> frozenset[Square]:
        """Those that a hand has come near, after so many reaches."""
        return frozenset(square for reach in self.recent if reach.number > count for square in reach.squares)

    def end(self, t: float, spare: complex) -> None:
        """The hand has left. Where it took a spare tile from says more of the player's seat than the arm does."""
        if self.under_way:
            self._bearings = None
            self._update(t, self.recent[-1].bearing + spare, self.recent[-1].squares)

    def _update(self, t: float, bearing: complex, squares: frozenset[Square]) -> None:
        brief = t - self._began < CONFIG.brief_reach_s
        self.recent = (*self.recent[:-1], Reach(self.count, bearing, squares, brief=brief))
