"""A hand that lies beside the mat, between it and the camera. It hides a square or two, but is making no move."""

from __future__ import annotations

import math

import numpy as np

from referee.common.arrays import Array
from referee.rules.position import SQUARES, Square
from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Arm
from referee.vision.stacks.look import Look


class RestingHand:
    """The squares that a hand has been hiding for most of the time. It may fidget there, and come back after a move."""

    def __init__(self, config: VisionConfig) -> None:
        self._config = config
        self._habit = np.zeros(9)  # from 0 to 1, for each square
        self._seen_at = math.inf
        self.squares = np.zeros(9, bool)

    def see(self, t: float, hidden: Array) -> None:
        """Takes the squares that a hand hides in one look."""
        config = self._config
        seconds = min(max(0.0, t - self._seen_at), config.idle_look_s)
        self._seen_at = t
        if hidden[Square.b2] or hidden.sum() > config.most_resting_squares:  # a move, which says nothing of rest
            return
        self._habit += (hidden - self._habit) * (1 - np.exp(-seconds / np.where(hidden, *config.habit_s)))
        leaving, coming = config.resting_habit
        self.squares = self._habit > np.where(self.squares, leaving, coming)

    def covered_by(self, arm: Arm) -> Array:
        return np.array(arm.cover) > self._config.reach_cover

    def hides(self, look: Look | None) -> Array:
        return look.under_hand & self.squares if look else np.zeros(9, bool)

    def reaching(self, arm: Arm | None, last: Look | None) -> Arm | None:
        """The arm, unless it is only this hand fidgeting where the `last` look had it."""
        hidden = self.hides(last)
        is_fidget = arm and hidden.any() and not (self.covered_by(arm) & ~hidden).any()
        return None if is_fidget else arm

    def furthest_in(self, arm: Arm) -> list[Square]:
        """Of the other squares, the few that the arm covers, the most covered first. There is at least one."""
        first, *others = sorted(SQUARES, key=lambda square: 1 if self.squares[square] else -arm.cover[square])
        is_covered = self.covered_by(arm) & ~self.squares
        return [first, *(square for square in others if is_covered[square])][: self._config.hand_portraits]
