"""What a hand's visit says of where its player keeps their spares."""

import cv2
import numpy as np

from referee.rules.position import SQUARES, Square
from referee.vision.config import VisionConfig
from referee.vision.hands.motion import Motion
from referee.vision.mat.pose import Pose
from referee.vision.mat.registration import Registration
from tests.support.footage import MARKS

SIZE_WH = (640, 480)
POSE = Pose.from_marks(MARKS, SIZE_WH)
TABLE = np.full((480, 640, 3), 150, np.uint8)
TILE = (200, 60, 20)
SKIN = (90, 130, 220)


def spare_bearing(before, reached_px, heights):
    """After an arm has come from the bottom of the picture, over the mat to this pixel, and left the table bare."""
    reaching = before.copy()
    for start in ((320, 480), reached_px):
        cv2.line(reaching, np.int32(start), np.int32(POSE.marks[4]), SKIN, round(2 * POSE.spacing_px))
    registration = Registration(before, POSE, VisionConfig())
    motion = Motion(registration, POSE, SIZE_WH, VisionConfig())
    motion.expect(heights)
    motion.see(0)
    motion.calm()
    registration.take(reaching)
    motion.see(1)
    assert motion.arm()
    registration.take(TABLE)
    motion.see(2)
    return motion.calm()


def test_a_spare_that_is_taken_from_beside_the_mat_gives_its_bearing():
    spare_px = POSE.project(np.array([2.4, 0, 0]))
    before = cv2.circle(TABLE.copy(), np.int32(spare_px), round(0.3 * POSE.spacing_px), TILE, cv2.FILLED)
    assert abs(spare_bearing(before, spare_px, [0.5] * 9) - 1) < 0.2


def test_a_tall_stack_that_is_lifted_from_a_far_corner_is_no_spare():
    before = cv2.fillConvexPoly(TABLE.copy(), POSE.outline(Square.c3, height=1.2, radius=0.3), TILE)
    heights = [1.2 if square is Square.c3 else 0.3 for square in SQUARES]
    assert spare_bearing(before, POSE.marks[Square.c3], heights) == 0
