"""What happened between one scene and the next, apart from what the pictures show."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from referee.judge.config import JudgeConfig
from referee.rules.position import SQUARES, Square
from referee.vision.observation import Blind, Busy, Observation, Reach, Sighting, main_reaches


@dataclass(frozen=True)
class Opportunity:
    """What chance there was to change the mat."""

    chances: int  # times that a hand may have changed it, leaving out brief reaches
    presumed: int  # those of them that are only thought to have been missed
    reaches: int  # that were seen, brief or not
    reached: frozenset[Square]  # the squares that a hand may have changed, in the camera's frame
    was_blind: bool  # for long enough to miss a reach
    may_have_missed: bool  # a reach, for that or another reason
    is_lost: bool  # it was out of sight for longer than a foul can be told by
    paused: bool

    def surprise(self, needed: int, config: JudgeConfig) -> float:
        """The cost of something that takes so many reaches. One may go unseen, but not a second."""
        if needed <= self.chances:
            return max(0, needed - (self.chances - self.presumed)) * config.presumed_reach
        if needed <= self.reaches:
            return (needed - self.chances) * config.brief_reach
        return config.missing_reach if needed == 1 else math.inf


@dataclass(frozen=True)
class Interval:
    earlier_reaches: int = 0  # how many there had been when it began
    reaches: tuple[Reach, ...] = ()
    blind_s: float = 0.0
    busy_s: float = 0.0
    paused: bool = False  # the players were promised that the mat will be taken as it stands
    stale: frozenset[Square] = frozenset()  # touched in a scene that the judge did not look at

    def unwatched(self, config: JudgeConfig, *, paused: bool = False) -> Interval:
        """The interval, in which anything may have happened."""
        return replace(self, blind_s=2 * config.out_of_sight_s, paused=self.paused or paused)

    def with_frame(self, observation: Observation, seconds: float, config: JudgeConfig) -> Interval:
        view = observation.view
        reaches = tuple(reach for reach in observation.reaches if reach.number > self.earlier_reaches)
        blind_s = seconds if isinstance(view, Blind) or seconds > config.frame_gap_s else 0.0
        busy_s = seconds if isinstance(view, Busy) else 0.0
        if reaches == self.reaches and not blind_s and not busy_s:
            return self
        return replace(self, reaches=reaches, blind_s=self.blind_s + blind_s, busy_s=self.busy_s + busy_s)

    def with_unheeded(self, sighting: Sighting) -> Interval:
        """The interval with a scene that the judge does not look at."""
        comparisons = {square: sighting.squares[square].comparison for square in SQUARES}
        touched = {square for square, since in comparisons.items() if not since or since.untouched < 0}
        return replace(self, stale=self.stale | touched)

    def followed_by(self, later: Interval) -> Interval:
        return Interval(
            self.earlier_reaches,
            self.reaches + later.reaches,
            self.blind_s + later.blind_s,
            self.busy_s + later.busy_s,
            self.paused or later.paused,
            self.stale | later.stale,
        )

    def opportunity(self, config: JudgeConfig) -> Opportunity:
        unseen_s = self.blind_s + (self.busy_s if self.busy_s > config.hand_s else 0.0)
        was_blind = unseen_s >= config.missed_move_s
        has_missed = not all(reach.seen for reach in self.reaches)
        may_have_missed = self.paused or was_blind or has_missed
        chances = counted = sum(not reach.brief for reach in self.reaches)
        reached = frozenset(square for reach in main_reaches(self.reaches) for square in reach.squares)
        if may_have_missed:
            chances = max(chances, config.many_reaches if self.paused or unseen_s >= config.missed_moves_s else 2)
            reached = frozenset(SQUARES)
        elif self.busy_s > config.long_reach_s:
            chances = max(chances, 2)
        is_lost = self.paused or unseen_s > config.out_of_sight_s
        presumed = 0 if is_lost or has_missed else chances - counted
        return Opportunity(
            chances, presumed, len(self.reaches), reached, was_blind, may_have_missed, is_lost, self.paused
        )
