"""Counting the times that a hand comes over the mat."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace

from referee.rules.position import Square
from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Arm
from referee.vision.observation import Reach

_KEPT = 8
_ARM_WEIGHT = 0.7


class Reaches:
    """The latest visits of a hand to one camera's mat."""

    def __init__(self, config: VisionConfig) -> None:
        self._config = config
        self.recent: tuple[Reach, ...] = ()
        self.under_way = False
        self._began = 0.0
        self._bearings = 0j  # summed over the reach under way
        self._opposed_since = math.inf

    @property
    def count(self) -> int:
        return self.recent[-1].number if self.recent else 0

    def see(self, t: float, arm: Arm) -> None:
        # A quick reply comes from across the table before the first hand has left.
        if self.under_way and self._is_opposed(arm):
            self._opposed_since = min(self._opposed_since, t)
            if t - self._opposed_since < self._config.reply_s:
                return
            self.under_way = False
        if not self.under_way:
            self._add(Reach(self.count + 1, squares=frozenset()))
            self.under_way = True
            self._began = t
            self._bearings = 0j
        self._bearings += arm.bearing
        self._opposed_since = math.inf
        bearing = _ARM_WEIGHT * self._bearings / max(1, abs(self._bearings))
        self._amend(bearing=bearing, squares=self.recent[-1].squares | arm.squares, t=t)

    def end(self, t: float, spare: complex) -> None:
        """Notes that the hand has left. The `spare` tile's bearing says more of the player's seat than the arm's."""
        if self.under_way:
            self.under_way = False
            last = self.recent[-1]
            self._amend(bearing=last.bearing + spare, squares=last.squares, t=t)

    def explain(self, changed: Collection[Square], count: int) -> None:
        """Makes sure that a reach, after the first so many, has come near each of these squares."""
        if self.squares_since(count).issuperset(changed):
            return
        if self.count > count and not self.recent[-1].brief:  # it got there between two frames
            *earlier, last = self.recent
            self.recent = (*earlier, replace(last, squares=last.squares.union(changed)))
        else:  # the arm looked too much like the table, or the picture froze
            self._add(Reach(self.count + 1, seen=False))

    def squares_since(self, count: int) -> frozenset[Square]:
        """The squares that a hand has come near, after so many reaches."""
        return frozenset(square for reach in self.recent if reach.number > count for square in reach.squares)

    def _is_opposed(self, arm: Arm) -> bool:
        """Whether this arm comes from the other side than the reach under way plainly did."""
        weight = abs(self._bearings)
        return weight > 2 and (arm.bearing * self._bearings.conjugate()).real < -0.25 * weight

    def _add(self, reach: Reach) -> None:
        self.recent = (*self.recent, reach)[-_KEPT:]

    def _amend(self, bearing: complex, squares: frozenset[Square], t: float) -> None:
        brief = t - self._began < self._config.brief_reach_s
        self.recent = (*self.recent[:-1], Reach(self.count, bearing, squares, brief=brief))
