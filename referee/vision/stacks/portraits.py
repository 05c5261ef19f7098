"""Each square cut out upright and to scale, as the stack reader was trained to see it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.mat.pose import Pose
from referee.vision.networks.inputs import COLUMNS, ROWS, PortraitHints
from referee.vision.tiles.thickness import USUAL_THICKNESS, Thickness

_REACH = 0.58  # spacings from the X: half a tile, put down carelessly
_TILES_TALL = 6.4
_CLOSE_REACH = 0.72  # tile widths from a stack's middle, in a close-up
_LEAST_ZOOM, _MOST_ZOOM = 0.85, 2.4


def zoom_for(tile_width: float) -> float:
    """The zoom at which a stack of such tiles fills its close-up."""
    return min(max(_REACH / (_CLOSE_REACH * tile_width), _LEAST_ZOOM), _MOST_ZOOM)


@dataclass(frozen=True, eq=False)
class Framing:
    """How one square's portrait is cut from a picture."""

    to_picture: Array  # homography from the portrait's pixels
    hints: PortraitHints
    rows_per_tile: float
    pixel_area: float  # of a level face, in square spacings

    @classmethod
    def of(cls, pose: Pose, spot: Array, thickness: Thickness, zoom: float = 1.0) -> Framing:
        """The framing for a stack on `spot`, which is a point of the mat as x, y and 0.

        With a `zoom` it is a close-up, which the reader takes for a portrait of larger tiles.
        """
        x, y, z = (pose.eye - spot).tolist()
        distance = math.hypot(x, y, z)
        level = max(math.hypot(x, y), 1e-6)
        sine, cosine = z / distance, level / distance
        # The portrait's plane faces the camera. Lengths on it are in spacings.
        right = np.array([-y, x, 0]) / level
        up = np.array([-sine * x / level, -sine * y / level, cosine])
        reach = _REACH / zoom
        below = reach * sine + 0.06 / zoom
        above = reach * sine + _TILES_TALL * thickness.spacings * cosine + 0.04 / zoom
        pixel_width = 2 * reach / COLUMNS
        pixel_height = (above + below) / ROWS
        corner = spot + right * (pixel_width / 2 - reach) + up * (above - pixel_height / 2)
        to_picture = pose.projection[:, :3] @ np.array([right * pixel_width, -up * pixel_height, corner]).T
        to_picture[:, 2] += pose.projection[:, 3]
        rows_per_tile = thickness.spacings * cosine / pixel_height
        hints = PortraitHints(
            sine=2 * sine - 1,
            cosine=2 * cosine - 1,
            thickness=math.log(zoom * thickness.spacings / USUAL_THICKNESS),
            thickness_doubt=3 * thickness.doubt - 0.7,
            rows_per_tile=rows_per_tile / 4 - 1.5,
            room_below=6 * below / (above + below) - 1.6,
            tallness=math.log(zoom * (above + below)),
            nearness=8 / distance - 1,
        )
        return cls(to_picture, hints, rows_per_tile, pixel_width * pixel_height / sine)

    @classmethod
    def of_square(cls, pose: Pose, square: int, thickness: Thickness) -> Framing:
        """The framing for a stack on this square's X."""
        return cls.of(pose, pose.spots[square], thickness)

    def shifted(self, right_px: float) -> Framing:
        return replace(self, to_picture=self.to_picture @ [[1, 0, right_px], [0, 1, 0], [0, 0, 1]])

    def rows_above(self, height: int) -> int:
        """How many rows a stack of this height can't reach."""
        return max(0, round((_TILES_TALL - height - 0.5) * self.rows_per_tile))

    def rows_about_mark(self) -> slice:
        """The rows of the mat within half a spacing or so of the X."""
        rows_below = ROWS * (np.float32(self.hints.room_below) + 1.6) / 6  # the hint, unscaled
        return slice(round(ROWS - 1.75 * rows_below), round(ROWS - 0.25 * rows_below))

    def cut(self, picture: Picture, first_row: int = 0) -> Picture:
        """The portrait, from this row down."""
        # Cut at twice the size and halve, as a portrait's pixels may be larger than the picture's.
        fine = self.to_picture @ np.array([[0.5, 0, -0.25], [0, 0.5, first_row - 0.25], [0, 0, 1]])
        rows = ROWS - first_row
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpPerspective(picture, fine, (2 * COLUMNS, 2 * rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(cut, (COLUMNS, rows), interpolation=cv2.INTER_AREA)
