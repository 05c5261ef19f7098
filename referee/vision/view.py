"""The part of a picture around the mat."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision.marks import shade_of
from referee.vision.portraits import SHARPEST_PX
from referee.vision.pose import GRID, Pose

_TALLEST_STACK = 2.2  # spacings


def size_of(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def bounds(pose: Pose, size_wh: tuple[int, int], reach: float) -> tuple[slice, slice]:
    """The rows and columns that hold the mat, its stacks, and `reach` spacings each way from its centre."""
    stacks = pose.project(np.c_[1.4 * GRID, np.full(9, min(_TALLEST_STACK, pose.eye[2] / 2))])
    around = pose.marks[4] + np.array([[-1], [1]]) * reach * pose.spacing_px * [
        1.2,
        0.3 + 0.9 * np.sin(np.radians(pose.elevation)),
    ]
    points = np.vstack([stacks, around, pose.marks + 0.6 * (pose.marks - pose.marks[4])])
    low = np.clip(points.min(0), 0, np.subtract(size_wh, 16)).astype(int)
    high = np.clip(points.max(0), low + 16, size_wh).astype(int)
    return slice(low[1], high[1]), slice(low[0], high[0])


@dataclass(frozen=True, eq=False)
class View:
    picture: Picture
    pose: Pose  # for this picture's own pixels

    @classmethod
    def of(cls, picture: Picture, pose: Pose, reach: float = 2.4, sharpest_px: float = SHARPEST_PX) -> View:
        rows, columns = bounds(pose, size_of(picture), reach)
        scale = min(1.0, sharpest_px / pose.spacing_px)
        part = picture[rows, columns]
        part = part.copy() if scale == 1 else cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        shift = (0.5 - np.array([columns.start, rows.start])) * scale - 0.5
        return cls(part, pose.moved(np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]])))

    @cached_property
    def shade(self) -> Array:
        return cv2.GaussianBlur(shade_of(self.picture), (0, 0), max(0.7, self.pose.spacing_px / 100))

    def flat(self, source: Array, per_spacing: float, half: int) -> Array:
        """`source`, which lines up with the picture, seen from above: `half` pixels each way from the centre X."""
        to_mat = np.array([[1, 0, -half], [0, 1, -half], [0, 0, per_spacing]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            source, self.pose.mat_to_picture @ to_mat, (2 * half + 1,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )

    def laid_over(self, other: View) -> Picture:
        """This picture, moved so that its mat lies on the other's."""
        homography = cv2.findHomography(self.pose.marks, other.pose.marks)[0]
        return cv2.warpPerspective(self.picture, homography, size_of(other.picture), borderMode=cv2.BORDER_REPLICATE)

    def outline(self, square: int, low: float, high: float, radius: float) -> Array:
        """The pixels round an upright cylinder over a square."""
        angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        ring = np.c_[np.cos(angles), np.sin(angles), np.zeros(12)] * radius + self.pose.spots[square]
        points = np.vstack([ring + np.array([0, 0, z]) for z in (low, high)])
        return cv2.convexHull(self.pose.project(points).round().astype(np.int32))
