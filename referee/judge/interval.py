"""What happened between one scene and the next, apart from what the pictures show."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

from referee.judge.config import CONFIG
from referee.rules.position import SQUARES, Square
from referee.vision.observation import Blind, Busy, Observation, Reach, Sighting, main_reaches


@dataclass(frozen=True)
class Interval:
    earlier_reaches: int = 0  # how many there had been when it began
    reaches: tuple[Reach, ...] = ()
    blind_s: float = 0.0
    busy_s: float = 0.0
    paused: bool = False  # the players were promised that the mat will be taken as it stands
    stale: frozenset[Square] = frozenset()  # touched in a scene that the judge did not look at

    def with_frame(self, observation: Observation, seconds: float) -> Interval:
        view = observation.view
        reaches = tuple(reach for reach in observation.reaches if reach.number > self.earlier_reaches)
        blind_s = seconds if isinstance(view, Blind) or seconds > CONFIG.frame_gap_s else 0.0
        busy_s = seconds if isinstance(view, Busy) else 0.0
        if reaches == self.reaches and not blind_s and not busy_s:
            return self
        return replace(self, reaches=reaches, blind_s=self.blind_s + blind_s, busy_s=self.busy_s + busy_s)

    def overlooking(self, sighting: Sighting) -> Interval:
        """With a scene that the judge does not look at."""
        comparisons = (seen.comparison for seen in sighting.squares)
        touched = {
            square for square, since in zip(SQUARES, comparisons, strict=True) if not since or since.untouched < 0
        }
        return replace(self, stale=self.stale | touched)

    def followed_by(self, later: Interval) -> Interval:
        blind_s, busy_s = self.blind_s + later.blind_s, self.busy_s + later.busy_s
        reaches, stale = self.reaches + later.reaches, self.stale | later.stale
        return Interval(self.earlier_reaches, reaches, blind_s, busy_s, self.paused or later.paused, stale)

    @property
    def unseen_s(self) -> float:
        return self.blind_s + (self.busy_s if self.busy_s > CONFIG.hand_s else 0.0)

    @property
    def is_lost(self) -> bool:
        """Whether the mat was out of sight for longer than a foul can be told by."""
        return self.paused or self.unseen_s > CONFIG.out_of_sight_s

    @cached_property
    def chances(self) -> int:
        """How many times a hand may have changed the mat, leaving out brief reaches."""
        count = sum(not reach.brief for reach in self.reaches)
        if self.paused or self.unseen_s >= CONFIG.missed_moves_s:
            return max(count, CONFIG.many_reaches)
        return max(count, 2) if self.may_have_missed else count

    def surprise(self, needed: int) -> float:
        """That something which takes so many reaches has happened. One may go unseen, but not a second."""
        if needed <= self.chances:
            return 0.0
        if needed <= len(self.reaches):
            return (needed - self.chances) * CONFIG.brief_reach
        return CONFIG.missing_reach if needed == 1 else math.inf

    @property
    def reached(self) -> frozenset[Square]:
        """The squares that a hand may have changed."""
        if self.may_have_missed:
            return frozenset(SQUARES)
        return frozenset(square for reach in main_reaches(self.reaches) for square in reach.squares)

    @property
    def may_have_missed(self) -> bool:
        return self.paused or self.unseen_s >= CONFIG.missed_move_s or not all(reach.seen for reach in self.reaches)
