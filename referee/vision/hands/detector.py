"""Telling a hand from whatever else may hide a square."""

from __future__ import annotations

import math

from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Arm
from referee.vision.hands.resting import RestingHand
from referee.vision.stacks.look import Look
from referee.vision.stacks.square_reading import SquareReading


class HandDetector:
    """Weighs what the reader says of hands against what has been seen to move."""

    def __init__(self, config: VisionConfig) -> None:
        self._config = config
        self._glare_since = math.inf
        self.resting = RestingHand(config)

    def is_plainly_hand(self, reading: SquareReading) -> bool:
        return bool(reading.output.under_hand > self._config.plainly_under_hand)

    def shows_hand(self, look: Look, arm: Arm | None, still_s: float) -> bool:
        """Whether a hand is at work on the mat. One that rests, or is still and has no arm, merely covers squares."""
        if (look.under_hand & ~self.resting.squares).any():
            return arm is not None or still_s <= self._config.still_hand_s
        if arm is None:
            return False
        # The network may take a dark fingertip for a tile, but a tile is not joined to an arm.
        is_new_stack = look.occupied & (look.untouched < 0)
        # What lies quite still may be only that stack's own shadow.
        least = self._config.hand_with_arm if still_s < self._config.still_arm_s else self._config.near_hand
        may_be_finger = is_new_stack & (look.output.under_hand > least)
        may_be_finger &= ~self.resting.squares
        return any(may_be_finger[square] for square in arm.squares)

    def may_be_pale_hand(self, t: float, look: Look, before: Look | None) -> bool:
        """Whether there is glare that the look `before` did not have, and that has yet to last."""
        new_glare = look.glared & ~before.glared if before else look.glared
        if not new_glare.any():
            self._glare_since = math.inf
            return False
        self._glare_since = min(self._glare_since, t)
        return t - self._glare_since < self._config.new_glare_s
