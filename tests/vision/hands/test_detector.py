"""Telling a fingertip from a stack that has just grown."""

from types import SimpleNamespace

import numpy as np
import pytest

from referee import Square
from referee.vision.config import VisionConfig
from referee.vision.hands.detector import HandDetector
from referee.vision.hands.motion import Arm


@pytest.mark.parametrize(("odds", "still_s", "is_hand"), [(-4, 0.2, True), (-4, 1.5, False), (-1, 8, True)])
def test_a_new_stack_that_is_joined_to_a_still_shadow_is_not_a_hand_for_ever(odds, still_s, is_hand):
    is_new = np.arange(9) == Square.a3
    look = SimpleNamespace(
        under_hand=np.zeros(9, bool),
        occupied=is_new,
        untouched=np.where(is_new, -5, 14),
        output=SimpleNamespace(under_hand=np.where(is_new, odds, -10)),
    )
    assert HandDetector(VisionConfig()).shows_hand(look, Arm.over(Square.a3), still_s) == is_hand
