"""Each square cut out upright and to scale, as the stack reader was trained to see it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.pose import Pose

ROWS, COLUMNS = 96, 48
HINTS = 8
SHARPEST_PX = 120  # per spacing; a portrait can't hold more detail, and would alias
DARK_OFFSET = 20.0  # added before the logarithm, so that noise in blacks doesn't dominate
THINNEST, THICKEST = 0.033, 0.62  # spacings: a coin and a cube
KNOWN, ROUGH, UNKNOWN_THICKNESS = 0.08, 0.2, 0.5  # the doubts that the reader was trained with

_REACH = 0.58  # spacings from the X: half a tile, put down carelessly
_TILES_TALL = 6.4


@dataclass(frozen=True)
class Thickness:
    """A tile's thickness in spacings, and the doubt in its logarithm."""

    spacings: float = 0.11
    doubt: float = UNKNOWN_THICKNESS


@dataclass(frozen=True, eq=False)
class Framing:
    """How one square's portrait is cut from a picture."""

    to_picture: Array  # homography from the portrait's pixels
    hints: Array  # what the reader is told of the view
    rows_per_tile: float

    @classmethod
    def of(cls, pose: Pose, spot: Array, thickness: Thickness) -> Framing:
        """`spot` is a point of the mat, as x, y and 0."""
        x, y, z = (pose.eye - spot).tolist()
        distance, level = math.hypot(x, y, z), max(math.hypot(x, y), 1e-6)
        sine, cosine = z / distance, level / distance
        right, up = np.array([-y, x, 0]) / level, np.array([-sine * x / level, -sine * y / level, cosine])
        below = _REACH * sine + 0.06
        above = _REACH * sine + _TILES_TALL * thickness.spacings * cosine + 0.04
        across, down = 2 * _REACH / COLUMNS, (above + below) / ROWS
        corner = spot + right * (across / 2 - _REACH) + up * (above - down / 2)
        to_picture = pose.projection[:, :3] @ np.array([right * across, -up * down, corner]).T
        to_picture[:, 2] += pose.projection[:, 3]
        rows_per_tile = thickness.spacings * cosine / down
        hints = [2 * sine - 1, 2 * cosine - 1, math.log(thickness.spacings / 0.11), 3 * thickness.doubt - 0.7]
        hints += [rows_per_tile / 4 - 1.5, 6 * below / (above + below) - 1.6, math.log(above + below), 8 / distance - 1]
        return cls(to_picture, np.array(hints, np.float32), rows_per_tile)

    def rows_above(self, height: int) -> int:
        """Those that a stack of this height can't reach."""
        return max(0, round((_TILES_TALL - height - 0.5) * self.rows_per_tile))

    def rows_about_mark(self) -> slice:
        """Those of the mat within half a spacing or so of the X."""
        below = ROWS * (self.hints[5] + 1.6) / 6
        return slice(round(ROWS - 1.75 * below), round(ROWS - 0.25 * below))

    def cut(self, picture: Picture, first_row: int = 0) -> Picture:
        # Cut at twice the size and halve, as a portrait's pixels may be larger than the picture's.
        fine = self.to_picture @ np.array([[0.5, 0, -0.25], [0, 0.5, first_row - 0.25], [0, 0, 1]])
        size = np.array([COLUMNS, ROWS - first_row])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpPerspective(picture, fine, (2 * size).tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(cut, size.tolist(), interpolation=cv2.INTER_AREA)
