"""The part of a picture around the mat."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import CONFIG
from referee.vision.portraits import SHARPEST_PX
from referee.vision.pose import GRID, Pose

_TALLEST_STACK = 3.6  # spacings: six cubes
_RING = np.array([(np.cos(angle), np.sin(angle), 0) for angle in np.linspace(0, 2 * np.pi, 12, endpoint=False)])


def size_of(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def scaling(scale: float | Array, corner_xy: tuple[float, float] = (0, 0)) -> Array:
    """The homography of cropping at this corner and then resizing."""
    (across, down), (x, y) = np.broadcast_to(scale, 2), (0.5 - np.array(corner_xy)) * scale - 0.5
    return np.array([[across, 0, x], [0, down, y], [0, 0, 1]])


def halved(picture: Picture) -> Picture:
    rows, columns = (side // 2 for side in picture.shape[:2])
    return cv2.resize(picture[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)


def shrunk(picture: Picture, scale: float) -> tuple[Picture, Array]:
    """A copy at this scale, and the homography to it."""
    done = 1.0
    while scale / done <= 0.5:  # halving is several times quicker than any other ratio
        picture, done = halved(picture), done / 2
    how = cv2.INTER_AREA if scale / done < 0.75 else cv2.INTER_LINEAR
    return cv2.resize(picture, None, fx=scale / done, fy=scale / done, interpolation=how), scaling(scale)


def bounds(pose: Pose, size_wh: tuple[int, int], reach: float, tall: float = 1.0) -> tuple[slice, slice]:
    """The rows and columns that hold the mat, stacks this tall, and `reach` spacings each way from its centre."""
    stacks = pose.project(np.c_[1.4 * GRID, np.full(9, min(tall, 0.7 * pose.eye[2]))])
    half = reach * pose.spacing_px * np.array([1.2, 0.3 + 0.9 * np.sin(np.radians(pose.elevation))])
    points = np.vstack([stacks, pose.marks[4] + [half, -half], pose.marks + 0.7 * (pose.marks - pose.marks[4])])
    low = np.clip(points.min(0), 0, np.subtract(size_wh, 16)).astype(int)
    high = np.clip(points.max(0), low + 16, size_wh).astype(int)
    return slice(low[1], high[1]), slice(low[0], high[0])


def outline(pose: Pose, square: int, height: float, radius: float) -> Array:
    """The pixels round an upright cylinder on a square."""
    ring = _RING * radius + pose.spots[square]
    points = np.vstack([ring, ring + np.array([0, 0, min(height, 0.7 * pose.eye[2])])])
    return cv2.convexHull(pose.project(points).round().astype(np.int32))


@dataclass(frozen=True, eq=False)
class View:
    picture: Picture
    pose: Pose  # for this picture's own pixels
    from_whole: Array  # homography from the picture that it was cut from
    light: Array = field(default_factory=lambda: np.ones(3))  # each channel's gain over the light first seen

    @classmethod
    def of(cls, picture: Picture, pose: Pose, reach: float = 2.4, scale: float | None = None) -> View:
        """By default with all the detail that a portrait can hold, and room for the tallest stack."""
        rows, columns = bounds(pose, size_of(picture), reach, 1.0 if scale else _TALLEST_STACK)
        scale = scale or min(1.0, SHARPEST_PX / pose.spacing_px)
        from_whole = scaling(scale, (columns.start, rows.start))
        return cls(shrunk(picture[rows, columns], scale)[0], pose.moved(from_whole), from_whole)

    def is_comparable(self, other: View) -> bool:
        """Whether the two are from so nearly one direction that their portraits can be compared."""
        one, two = (each.pose.eye / np.linalg.norm(each.pose.eye) for each in (self, other))
        return bool(one @ two > np.cos(np.radians(CONFIG.same_view_deg)))

    def flat(self, per_spacing: int, reach: float) -> Picture:
        """The table seen from above, `reach` spacings each way from the centre X."""
        side = 2 * round(reach * per_spacing) + 1
        to_mat = np.array([[1, 0, 0.5 - 2 * side], [0, 1, 0.5 - 2 * side], [0, 0, 4 * per_spacing]])
        flags, edge = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        from_grid = cv2.findHomography(GRID, self.pose.marks)[0]
        fine = cv2.warpPerspective(self.picture, from_grid @ to_mat, (4 * side,) * 2, flags=flags, borderMode=edge)
        return halved(halved(fine))
