"""Each square cut out upright and to scale, as the stack network was trained to see it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision.pose import Pose

ROWS, COLUMNS = 96, 48
SHARPEST_PX = 130  # per spacing; a portrait can't hold more detail, and would alias
DARK_OFFSET = 20.0  # added before the logarithm, so that noise in blacks doesn't dominate

_REACH = 0.58  # spacings from the X: half a tile, put down carelessly
_TILES_TALL = 6.4


@dataclass(frozen=True)
class Thickness:
    """A tile's thickness in spacings, and the doubt in its logarithm."""

    spacings: float = 0.11
    doubt: float = 0.5


@dataclass(frozen=True, eq=False)
class Framing:
    """How one square's portrait is cut from a picture."""

    to_picture: Array  # homography from the portrait's pixels
    hints: Array  # what the network is told of the view
    rise: Array  # a polynomial from a row to its height over the X

    @classmethod
    def of(cls, pose: Pose, square: int, thickness: Thickness) -> Framing:
        spot = pose.spots[square]
        towards = pose.eye - spot
        distance = float(np.linalg.norm(towards))
        towards /= distance
        sine, cosine = float(towards[2]), max(math.hypot(towards[0], towards[1]), 1e-6)
        right = np.array([-towards[1], towards[0], 0]) / cosine
        up = np.cross(towards, right)
        below = _REACH * sine + 0.06
        above = _REACH * sine + _TILES_TALL * thickness.spacings * cosine + 0.04
        across, down = 2 * _REACH / COLUMNS, (above + below) / ROWS
        corner = spot + right * (across / 2 - _REACH) + up * (above - down / 2)
        plane = np.vstack([np.c_[right * across, -up * down, corner], [0, 0, 1]])
        rows_per_tile = thickness.spacings * cosine / down
        hints = [2 * sine - 1, 2 * cosine - 1, math.log(thickness.spacings / 0.11), 3 * thickness.doubt - 0.7]
        hints += [rows_per_tile / 4 - 1.5, 6 * below / (above + below) - 1.6, math.log(above + below), 8 / distance - 1]
        return cls(pose.projection @ plane, np.array(hints, np.float32), np.array([-down, above - down / 2]) / cosine)

    def cut(self, picture: Picture) -> Picture:
        # Cut at twice the width and halve, as columns are wider than the picture's pixels.
        wide = self.to_picture @ np.array([[0.5, 0, -0.25], [0, 1, 0], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpPerspective(picture, wide, (2 * COLUMNS, ROWS), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(cut, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
