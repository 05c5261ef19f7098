"""Pictures to calls, on scenes cut from a recording."""

import cv2
import numpy as np
import pytest

from referee import Player, Position
from referee.judge.commands import Correct
from referee.vision.mat.pose import GRID, carry
from tests.support.footage import MARKS, POSITIONS, TRUTH, Showing, frame_at, in_another_colour, nudged, scene

pytestmark = pytest.mark.slow


def in_shadow(picture):
    return (picture * np.interp(np.arange(picture.shape[1]), [330, 380], [1, 0.55])[:, None]).astype(np.uint8)


@pytest.mark.parametrize("rate", [5, 60])
def test_moves_at_any_frame_rate(rate):
    showing = Showing(0, 1, 2, rate=rate)
    assert [event.event for event in showing.events] == ["ready", "move", "move"]
    assert showing.position == POSITIONS[2]


@pytest.mark.parametrize(
    "disturbed",
    [
        lambda picture: nudged(picture, right=5, down=3),
        lambda picture: nudged(picture, degrees=5, right=-45, down=20),
        lambda picture: cv2.transform(picture, np.diag([0.5, 0.6, 0.7])),
        lambda picture: cv2.resize(picture, (960, 720)),
        in_shadow,
    ],
    ids=["nudge", "bump", "lamp", "resolution", "shadow"],
)
def test_a_disturbance_is_no_move_and_the_game_goes_on(disturbed):
    showing = Showing(0, 1, 2, 3, 4, 7, 8)
    assert showing.show(disturbed(scene(8)), seconds=4) == []
    assert showing.show(disturbed(scene(9))) == ["move"]
    assert showing.position == POSITIONS[9]


def test_the_mat_slides_on_the_table():
    showing = Showing(0, 1, 2, 3)
    outline = carry(cv2.findHomography(GRID, MARKS)[0], 1.6 * GRID).astype(np.int32)
    mat = nudged(cv2.fillConvexPoly(np.zeros((480, 640, 3), np.uint8), cv2.convexHull(outline), (1, 1, 1)), right=-22)
    assert showing.show(np.where(mat, nudged(scene(4), right=-22), scene(4)), seconds=4) == ["move"]
    assert showing.position == POSITIONS[4]


def test_flicker_and_drifting_exposure():
    showing = Showing(0, 1)
    for n in range(40):
        showing.show(cv2.convertScaleAbs(scene(2), alpha=1 - n / 150 + 0.05 * (-1) ** n), seconds=1 / 8)
    assert [event.event for event in showing.events] == ["ready", "move", "move"]


@pytest.mark.parametrize(
    ("spoil", "word"), [(np.zeros_like, "black"), (lambda picture: cv2.blur(picture, (17, 17)), "blurred")]
)
def test_black_or_blurred_frames_are_said_and_survived(spoil, word):
    showing = Showing(0, 1, 2)
    assert showing.show(spoil(scene(3)), seconds=6) == ["unclear"]
    assert word in showing.events[-1].message
    assert showing.show(scene(4)) == ["visible", "move", "move"]


def test_a_still_hand_is_not_an_absent_hand():
    showing = Showing(0, 1, 2, 3)
    assert showing.show(frame_at(TRUTH["events"][3]["released"] - 0.15), seconds=12) == []


def test_a_takeback_is_unlearned():
    showing = Showing(0, 1)
    assert showing.show(scene(2)) + showing.show(scene(1)) == ["move", "takeback"]
    assert list(showing.observer.appearance.tiles.colours) == ["A"]


def test_a_takeback_keeps_what_was_learned_before_it():
    showing = Showing(0, 1, 2, 1, 2)
    assert [(event.event, event.player) for event in showing.events[-2:]] == [("takeback", "B"), ("move", "B")]


def test_a_stays_a_in_the_next_game():
    showing = Showing(0, 1, 2, 3)
    assert showing.show(scene(0)) + showing.show(scene(1)) == ["new-game", "move"]
    assert showing.events[-1].player == "A"


def test_other_tiles_are_learned_afresh_on_an_empty_mat():
    showing = Showing(0, 1, 2, 0)
    others = [in_another_colour(scene(number)) for number in (1, 3)]
    both = np.where(np.arange(640)[:, None] < MARKS[[2, 5], 0].mean(), others[1], others[0])
    showing.show(both, seconds=6)  # two new tiles, and none of the old
    showing.show(scene(0))
    assert showing.show(others[0]) == ["move"]
    assert (showing.events[-1].player, showing.position, showing.colours[0]) == ("A", POSITIONS[1], "Blue")


def test_a_game_under_way_with_a_calibration():
    showing = Showing(seat=None, calibration=Showing(0, 1, 2, 3, 4).host.calibration())
    assert showing.show(nudged(scene(8), right=12), seconds=4) == ["ready", "resync"]
    assert showing.show(nudged(scene(9), right=12)) == ["move"]
    assert showing.position == POSITIONS[9]


def test_two_cameras_that_disagree_accuse_nobody():
    showing = Showing(two_cameras=True, side_seat="right")
    assert showing.show(scene(0), scene(0)) + showing.show(scene(1), scene(1), seconds=7) == ["ready", "unclear"]


def test_a_camera_that_starts_out_of_focus():
    showing = Showing()
    showing.show(cv2.GaussianBlur(scene(0), (0, 0), 1.5), seconds=1)
    showing.show(scene(0), seconds=3)
    assert cv2.Laplacian(showing.observer.appearance.backdrop.crop.picture, cv2.CV_32F).max() > 30
    assert showing.show(scene(1)) == ["move"]


def test_two_cameras_and_one_failing():
    showing = Showing(two_cameras=True)
    for number in range(3):
        showing.show(scene(number), nudged(scene(number), degrees=3, zoom=0.9))
    assert showing.show(scene(3), np.zeros_like(scene(3))) == ["move"]
    assert showing.position == POSITIONS[3]


def test_a_correction_sticks_while_the_stack_is_untouched():
    showing = Showing(0, 1, 2, 3, 4)
    showing.host.step(Correct(Position.parse(".,.,./.,.,AAB/.,.,A"), Player.A))
    assert showing.show(scene(4), seconds=5) + showing.show(scene(7)) == ["move"]
    assert showing.position == ".,.,A/.,.,AAB/.,.,A"


def test_ten_minutes_of_an_untouched_mat():
    showing, noise = Showing(0, 1, 2, 3, rate=5), np.random.default_rng(0)
    pictures = [cv2.add(scene(3), noise.normal(0, 3, (480, 640, 3)), dtype=cv2.CV_8U) for _ in range(7)]
    assert [event for n in range(3000) for event in showing.show(pictures[n % 7], seconds=0.2)] == []
