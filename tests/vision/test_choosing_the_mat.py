"""Which mat is followed: among two, between marked corners, and in a picture that changes size or turns."""

import cv2
import numpy as np
import pytest

from referee.vision.mat.finder import Finder
from tests.support.footage import MARKS, POSITIONS, Showing, nudged, scene

pytestmark = pytest.mark.slow
CORNERS = MARKS[[0, 2, 8, 6]]
SMALLER, BESIDE = 0.75, np.array([640, 60])


def two_tables(ours, theirs):
    small = cv2.resize(scene(theirs), None, fx=SMALLER, fy=SMALLER, interpolation=cv2.INTER_AREA)
    return np.hstack([ours, cv2.copyMakeBorder(small, 60, 60, 0, 0, cv2.BORDER_CONSTANT)])


def test_the_larger_of_two_mats_is_followed_with_one_warning():
    showing = Showing()
    kinds = [kind for ours in (0, 1, 2) for kind in showing.show(two_tables(scene(ours), 3))]
    assert [kind for kind in kinds if kind != "ready"] == ["warning", "move", "move"]
    assert showing.position == POSITIONS[2]


def test_the_other_mat_is_not_taken_up_while_ours_is_hidden():
    showing = Showing()
    for ours in (0, 1, 2):
        showing.show(two_tables(scene(ours), 3))
    hidden = cv2.fillConvexPoly(scene(2).copy(), (1.7 * CORNERS - 0.7 * MARKS[4]).astype(np.int32), (90, 60, 40))
    assert set(showing.show(two_tables(hidden, 4), seconds=8)) <= {"unclear"}
    assert showing.show(two_tables(scene(3), 4), seconds=4)[-1:] == ["move"]
    assert showing.position == POSITIONS[3]


def test_marking_the_corners_chooses_the_other_mat():
    showing = Showing()
    showing.show(two_tables(scene(0), 0))
    showing.observer.place_mat(two_tables(scene(0), 0), CORNERS * SMALLER + BESIDE)
    kinds = [kind for theirs in (0, 1, 2) for kind in showing.show(two_tables(scene(0), theirs))]
    assert kinds == ["move", "move"]
    assert showing.position == POSITIONS[2]


def test_marked_corners_are_followed_on_a_mat_that_the_finder_never_knows(monkeypatch):
    monkeypatch.setattr(Finder, "_grids", lambda *_: iter(()))
    showing = Showing()
    assert showing.show(scene(0)) == []
    showing.observer.place_mat(scene(0), CORNERS + np.array([2, -2]))
    assert [kind for number in (0, 1, 2) for kind in showing.show(scene(number))] == ["ready", "move", "move"]
    moved = [nudged(scene(number), degrees=6, right=70, down=-30) for number in (2, 3)]
    assert showing.show(moved[0]) + showing.show(moved[1]) == ["move"]
    assert showing.position == POSITIONS[3]


@pytest.mark.parametrize(
    "changed",
    [
        lambda picture: cv2.resize(picture, (1280, 960)),
        lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
        lambda picture: cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE),
        lambda picture: cv2.rotate(picture, cv2.ROTATE_180),
    ],
    ids=["larger", "right", "left", "upside-down"],
)
def test_a_picture_that_changes_size_or_turns_keeps_the_game(changed):
    showing = Showing(0, 1, 2, 3)
    assert showing.show(changed(scene(3))) + showing.show(changed(scene(4))) == ["move"]
    assert showing.position == POSITIONS[4]
