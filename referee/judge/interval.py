"""What has happened since the mat was last understood: reaches, time out of sight, and covered squares."""

from __future__ import annotations

import math
from dataclasses import replace

from referee.judge.config import CONFIG
from referee.observation import Blind, Busy, Evidence, Observation, Reach, Sighting
from referee.rules.position import SQUARES, Position, Square


class Interval:
    def __init__(self) -> None:
        self.paused = False  # the players were promised that the mat will be taken as it stands
        self.between: Sighting | None = None  # the last look before the latest reach, if it was not understood
        self._recent: tuple[Reach, ...] = ()
        self._count = self._understood = 0
        self._blind_s = self._busy_s = self._doubt_s = 0.0
        self._covered_s: dict[Square, float] = {}
        self._unchecked: set[Square] = set()  # long covered, and taken to be unchanged though a hand came near
        self._sighting: Sighting | None = None
        self._masked: tuple[object, Sighting] | None = None

    def see(self, observation: Observation, seconds: float) -> None:
        view = observation.view
        if observation.reach_count != self._count:
            self.between = self._sighting if observation.reach_count == self._count + 1 else None
            self._sighting = None
        self._recent, self._count = observation.reaches, observation.reach_count
        self._understood = min(self._understood, self._count)
        if seconds > CONFIG.frame_gap_s or isinstance(view, Blind):
            self._blind_s += seconds
        if isinstance(view, Busy):
            self._busy_s += seconds
        elif isinstance(view, Sighting):
            self._blind_s += self._busy_s * (self._busy_s > CONFIG.hand_s)
            self._busy_s, self._sighting = 0.0, view
            self._covered_s = {square: self._covered_s.get(square, 0.0) + seconds for square in hidden(view)}
            self._unchecked |= {each for each in self.at_risk if self._covered_s[each] > CONFIG.out_of_sight_s}

    def doubted(self, seconds: float) -> None:
        self._doubt_s += seconds

    def look_away(self, *, paused: bool = False) -> None:
        self._blind_s, self.paused = math.inf, paused

    def understood(self, *, but_for_last_reach: bool = False) -> None:
        if but_for_last_reach:
            self._understood, self._doubt_s = max(self._understood, self._count - 1), 0.0
            return
        self._understood, self._blind_s, self._doubt_s, self.paused = self._count, 0.0, 0.0, False
        self.between = self._sighting = None
        self._unchecked &= self._covered_s.keys()

    def assume_empty(self) -> None:
        """A game is being joined with these squares covered."""
        self._unchecked |= self._covered_s.keys()

    @property
    def reaches(self) -> tuple[Reach, ...]:
        return tuple(reach for reach in self._recent if reach.number > self._understood)

    @property
    def chances(self) -> int:
        """How many moves there may have been."""
        reaches = self._count - self._understood
        if self._blind_s >= CONFIG.missed_moves_s:
            return max(reaches, CONFIG.many_chances)
        return max(reaches, 2) if self._blind_s >= CONFIG.missed_move_s else reaches

    @property
    def at_risk(self) -> tuple[Square, ...]:
        """The covered squares that may have changed."""
        unseen = self._blind_s >= CONFIG.missed_move_s
        return tuple(each for each in self._covered_s if unseen or any(each in reach.squares for reach in self.reaches))

    def out_of_sight(self, changed: tuple[Square, ...]) -> bool:
        """Whether these squares could have been played on, unseen, for longer than a foul can be told by."""
        # One reach can't be more than one move, however long its result was hard to read.
        lost_s = self._blind_s + self._doubt_s * (self._count - self._understood > 1)
        return lost_s > CONFIG.out_of_sight_s or not self._unchecked.isdisjoint(changed)

    def masked(self, sighting: Sighting, known: Position) -> Sighting:
        """With each covered square keeping its last stack, unless it is at risk. The same object while that holds."""
        if not self._covered_s:
            return sighting
        key = (sighting, known, self.at_risk)
        if self._masked is None or self._masked[0] != key:
            squares = list(sighting.squares)
            for square in self._covered_s:
                sizes = len(squares[square].heights)
                blank = Evidence((0.0,) * sizes, 0.0, ((),) * sizes)
                squares[square] = (
                    replace(blank, covered=True) if square in key[2] else replace(blank, unmoved=known[square])
                )
            self._masked = key, replace(sighting, squares=tuple(squares))
        return self._masked[1]


def hidden(sighting: Sighting) -> tuple[Square, ...]:
    """A thing of neither player's colour hides its square as a mug does."""
    return tuple(square for square, seen in zip(SQUARES, sighting.squares, strict=True) if seen.covered or seen.strange)
