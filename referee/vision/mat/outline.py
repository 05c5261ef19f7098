"""The part of a picture that may be saved: the mat, a margin round it, and room for a tall stack."""

from __future__ import annotations

import math

import cv2
import numpy as np

from referee.common.arrays import Array
from referee.vision.mat.pose import Pose
from referee.vision.tiles.thickness import THICKEST, Thickness

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_MAT = 1.54  # spacings from the centre X to an edge
_MARGIN = 1.0
_TILES_TALL = 6
_LEAST_DEPTH = 0.1  # as a share of the centre's; a camera may stand inside the margin


def outline_of(pose: Pose, thickness: Thickness) -> Array:
    """The corners of that part, as whole pixels in order round it. They may lie outside the picture."""
    tile = min(thickness.spacings * math.exp(thickness.doubt), THICKEST)
    margin = np.c_[(_MAT + _MARGIN) * _CORNERS, np.zeros(4), np.ones(4)]
    tops = np.c_[_MAT * _CORNERS, np.full(4, min(_TILES_TALL * tile, pose.ceiling)), np.ones(4)]
    seen = np.vstack([margin, tops]) @ pose.projection.T / pose.projection[2, 3]
    pixels = seen[:, :2] / np.maximum(seen[:, 2:], _LEAST_DEPTH)
    return np.asarray(cv2.convexHull(pixels.round().astype(np.int32))).reshape(-1, 2)
