"""Checking corners that the players have tapped against the picture."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.vision.config import CONFIG
from referee.vision.finding import find_near
from referee.vision.light import LOG_STEPS, logs
from referee.vision.marks import as_seen_from_near, marks_between
from referee.vision.pose import GRID, Pose
from referee.vision.view import View, size_of

_PER_SPACING = 20
_BETWEEN = np.array([(x, y) for x in (-0.5, 0.5) for y in (-0.5, 0.5)])
_STANDS_OUT, _FAINTEST = 1.8, 0.03  # a place's contrast: against that between places, and by itself
_FEWEST_MARKED = 7


def tapped_mat(picture: Picture, corners: Sequence[tuple[float, float]]) -> Pose:
    """The mat with these corner X's, named from the near edge. A tap is rough, so the finder has the last word."""
    pose = Pose.from_marks(as_seen_from_near(marks_between(corners, size_of(picture))), size_of(picture))
    grid = find_near(picture, pose)
    if grid and grid.belief >= CONFIG.known_mat_belief and abs(grid.marks - pose.marks).max() < pose.spacing_px / 2:
        return Pose.from_marks(grid.marks, size_of(picture))
    if _marked_places(View.of(picture, pose)) < _FEWEST_MARKED:
        raise InputError("I can't see a mat's nine X's between those corners. Tap the middle of each corner X.")
    return pose


def _marked_places(view: View) -> int:
    """How many of the nine places bear something that the mat between them doesn't, whatever its shape."""
    flat = logs(view.flat(_PER_SPACING, 1.5)).astype(np.float32) / LOG_STEPS
    contrast = cv2.blur(abs(flat - cv2.blur(flat, (_PER_SPACING // 2 + 1,) * 2)).max(2), (_PER_SPACING // 3,) * 2)
    x, y = (np.vstack([GRID, _BETWEEN]) * _PER_SPACING + len(flat) // 2).astype(int).T
    places, between = np.split(contrast[y, x], [9])
    return int((places > max(_FAINTEST, _STANDS_OUT * float(np.median(between)))).sum())
