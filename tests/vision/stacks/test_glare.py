import cv2
import numpy as np
import pytest

from referee.rules.position import SQUARES, Square
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import Crop
from referee.vision.mat.pose import Pose
from referee.vision.stacks.glare import washed_out
from tests.support.footage import MARKS

POSE = Pose.from_marks(MARKS, (640, 480))


def glared_squares(lit, *, seem_bare=False, were_glared=False, tile_radius=0.2):
    """Of a grey mat with a dark tile on each X, when `lit` changes the pixels about c2."""
    picture = np.full((480, 640, 3), 110, np.uint8)
    for square in SQUARES:
        cv2.fillConvexPoly(picture, POSE.outline(square, 0, tile_radius), (30, 30, 30))
    patch = cv2.fillConvexPoly(np.zeros((480, 640), np.uint8), POSE.outline(Square.c2, 0, 0.7), 1) > 0
    picture[patch] = np.clip(lit(picture[patch].astype(float)), 0, 255)
    glared = washed_out(Crop.of(picture, POSE), np.full(9, seem_bare), np.full(9, were_glared), VisionConfig())
    return [SQUARES[number] for number in np.flatnonzero(glared)]


@pytest.mark.parametrize("strength", [0.6, 1.0])
def test_a_white_veil_is_found(strength):
    assert glared_squares(lambda pixels: pixels + strength * (255 - pixels)) == [Square.c2]


def test_a_veil_is_found_over_a_tile_that_nearly_fills_its_square():
    assert glared_squares(lambda pixels: pixels + 100, tile_radius=0.42) == [Square.c2]


def test_burnt_out_paper_hides_nothing_while_its_mark_is_plain():
    assert glared_squares(lambda pixels: pixels + 150, seem_bare=True) == []
    assert glared_squares(lambda pixels: pixels + 150) == [Square.c2]
    assert glared_squares(lambda pixels: pixels + 200, seem_bare=True) == [Square.c2]


def test_a_veil_that_has_been_seen_lasts_until_it_is_all_but_gone():
    def dulled(pixels):
        return np.maximum(pixels, 110) + np.array([80, 55, 45])

    assert glared_squares(dulled) == []
    assert glared_squares(dulled, were_glared=True) == [Square.c2]
    assert glared_squares(lambda pixels: np.maximum(pixels, 120), were_glared=True) == []


def test_a_patch_of_brighter_light_is_no_veil():
    assert glared_squares(lambda pixels: 2 * pixels) == []


def test_pale_skin_is_no_veil():
    assert glared_squares(lambda _: (180, 200, 240)) == []
