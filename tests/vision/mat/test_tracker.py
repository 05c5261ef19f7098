"""How a mat's marks are corrected by what the finder says."""

import numpy as np
import pytest

from referee.vision.config import VisionConfig
from referee.vision.mat.finder import Grid
from referee.vision.mat.pose import Pose
from referee.vision.mat.tracker import MatTracker, Proof
from tests.support.footage import MARKS

PICTURE = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
POSE = Pose.from_marks(MARKS, (640, 480))


class ScriptedFinder:
    """Finds these grids, one after another."""

    def __init__(self, grids):
        self._grids = iter(grids)

    def find_near(self, picture, expected):
        return next(self._grids)


def grid(marks, crosses=range(9)):
    return Grid(marks, np.full(9, 0.8), np.isin(range(9), crosses), 0.8)


def marks_after(*grids):
    tracker = MatTracker(PICTURE, POSE, ScriptedFinder(grids), VisionConfig())
    assert [tracker.prove(t, PICTURE) for t in range(len(grids))] == [Proof.THERE] * len(grids)
    return tracker.pose.marks


def with_centre_moved(spacings):
    marks = POSE.marks.copy()
    marks[4, 0] += spacings * POSE.spacing_px
    return marks


@pytest.mark.parametrize("stray_px", [0, 18])
def test_a_bumped_mat_is_followed_whole_from_three_crosses_and_one_stray_peak(stray_px):
    bumped = POSE.project(POSE.spots + np.array([0.15, -0.1, 0]) + 0.04 * np.cross([0, 0, 1], POSE.spots))
    found = bumped.copy()
    found[8] += stray_px
    misses = np.linalg.norm(marks_after(grid(found, crosses=(0, 1, 5))) - bumped, axis=1)
    assert misses.max() < 0.06 * POSE.spacing_px


def test_two_xs_that_stay_put_outweigh_stacks_and_a_printed_face_that_seem_to_have_moved():
    found = POSE.marks - (0, 0.12 * POSE.spacing_px)
    found[[0, 3]] = POSE.marks[[0, 3]]
    found[8] -= (0, 0.15 * POSE.spacing_px)
    assert marks_after(grid(POSE.marks), grid(found, crosses=(0, 3, 8))) == pytest.approx(POSE.marks)


def test_an_x_that_has_been_seen_does_not_jump_to_a_far_false_peak():
    assert marks_after(grid(POSE.marks), grid(with_centre_moved(0.28))) == pytest.approx(POSE.marks)


def test_an_x_that_has_been_seen_may_go_a_little_way_with_the_cloth():
    dragged = with_centre_moved(0.12)
    assert marks_after(grid(POSE.marks), grid(dragged)) == pytest.approx(dragged)


def test_an_x_that_was_under_a_stack_may_turn_out_to_be_far_from_it():
    drawn = with_centre_moved(0.28)
    all_but_centre = (0, 1, 2, 3, 5, 6, 7, 8)
    assert marks_after(grid(POSE.marks, crosses=all_but_centre), grid(drawn)) == pytest.approx(drawn)


def test_a_mat_whose_xs_show_in_another_shape_is_found_afresh():
    bent = POSE.marks.copy()
    bent[[0, 8]] += 0.35 * POSE.spacing_px
    bent[[2, 6]] -= 0.35 * POSE.spacing_px
    tracker = MatTracker(PICTURE, POSE, ScriptedFinder([grid(POSE.marks), grid(bent)]), VisionConfig())
    assert [tracker.prove(t, PICTURE) for t in range(2)] == [Proof.THERE, Proof.MOVED]
