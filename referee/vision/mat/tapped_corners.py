"""The mat between four corners that the players have tapped or typed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.common.errors import InputError
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import Crop
from referee.vision.mat.finder import Finder
from referee.vision.mat.light import LOG_STEPS, logs
from referee.vision.mat.marks import as_seen_from_near
from referee.vision.mat.pose import GRID, Pose, are_inside, carry
from referee.vision.mat.scale import size_of

_CORNERS = GRID[[0, 2, 8, 6]].astype(np.float32)  # a1, c1, c3 and a3
_LEAST_AREA_PX = 400
_PER_SPACING = 20
_BETWEEN = np.array([(x, y) for x in (-0.5, 0.5) for y in (-0.5, 0.5)])
_STANDS_OUT = 1.8  # a place's contrast, against that between places
_FAINTEST = 0.03  # and by itself
_FEWEST_MARKED = 3  # marks may be as faint as people like, so only a bare table is refused


def marks_between(corners: Sequence[tuple[float, float]], size_wh: tuple[int, int]) -> Array:
    """All nine marks, from the four corner ones in order round the mat."""
    quad = np.array(corners, np.float32)
    if quad.shape != (4, 2) or not are_inside(quad, size_wh).all():
        width, height = size_wh
        raise InputError(f"The corners must be four points inside the picture, which is {width} by {height} pixels.")
    if cv2.isContourConvex(quad) and cv2.contourArea(quad) >= _LEAST_AREA_PX:
        marks = carry(cv2.getPerspectiveTransform(_CORNERS, quad), GRID)
        with suppress(np.linalg.LinAlgError):  # three corners may be all but in a line
            if Pose.if_plausible(as_seen_from_near(marks), size_wh):
                return marks
    raise InputError("Those corners don't outline a square mat; give the four corner X's in order round it.")


def tapped_mat(picture: Picture, corners: Sequence[tuple[float, float]], finder: Finder, config: VisionConfig) -> Pose:
    """The mat with these corner X's, named from the near edge. A tap is rough, so the finder has the last word."""
    size_wh = size_of(picture)
    pose = Pose.from_marks(as_seen_from_near(marks_between(corners, size_wh)), size_wh)
    grid = finder.find_near(picture, pose)
    if grid and grid.belief >= config.known_mat_belief and abs(grid.marks - pose.marks).max() < pose.spacing_px / 2:
        return Pose.from_marks(grid.marks, size_wh)
    if _marked_places(Crop.of(picture, pose)) < _FEWEST_MARKED:
        raise InputError("I can't see a mat's nine X's between those corners. Tap the middle of each corner X.")
    return pose


def _marked_places(crop: Crop) -> int:
    """How many of the nine places bear something that the mat between them doesn't, whatever its shape."""
    flat = logs(crop.flat(_PER_SPACING, 1.5)).astype(np.float32) / LOG_STEPS
    ground = cv2.blur(flat, (_PER_SPACING // 2 + 1,) * 2)
    contrast = cv2.blur(abs(flat - ground).max(2), (_PER_SPACING // 3,) * 2)
    x, y = (np.vstack([GRID, _BETWEEN]) * _PER_SPACING + len(flat) // 2).astype(int).T
    places, between = np.split(contrast[y, x], [9])
    return int((places > max(_FAINTEST, _STANDS_OUT * float(np.median(between)))).sum())
