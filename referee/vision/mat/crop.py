"""The part of a picture around the mat."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.mat.pose import GRID, Pose, carry
from referee.vision.mat.scale import halved, scaling, shrunk, size_of
from referee.vision.networks.inputs import SHARPEST_PX

_TALLEST_STACK = 3.6  # spacings: six cubes
_LEAST_SIDE_PX = 16


@dataclass(frozen=True, eq=False)
class Crop:
    """The mat and its surrounds, cut from a whole picture and scaled."""

    picture: Picture
    pose: Pose  # for this picture's own pixels
    from_whole: Array  # homography from the picture that it was cut from
    light: Array = field(default_factory=lambda: np.ones(3))  # each channel's gain over the light first seen

    @classmethod
    def of(cls, picture: Picture, pose: Pose, reach: float = 2.4, scale: float | None = None) -> Crop:
        """A crop `reach` spacings each way from the centre.

        With no `scale`, it has all the detail that a portrait can hold, and room for the tallest stack.
        """
        rows, columns = bounds(pose, size_of(picture), reach, tall=1.0 if scale else _TALLEST_STACK)
        scale = scale or min(1.0, SHARPEST_PX / pose.spacing_px)
        from_whole = scaling(scale, (columns.start, rows.start))
        return cls(shrunk(picture[rows, columns], scale), pose.moved(from_whole), from_whole)

    def in_whole(self, xy: Array) -> Array:
        """The pixels of the whole picture that these pixels of the crop came from."""
        return carry(np.linalg.inv(self.from_whole), xy)

    def with_marks(self, marks: Array) -> Crop:
        """The same picture and camera with other X's, and with its light not measured."""
        return Crop(self.picture, Pose(self.pose.projection, marks), self.from_whole)

    def is_comparable(self, other: Crop, within_deg: float) -> bool:
        """Whether the two are from so nearly one direction that their portraits can be compared."""
        one, two = (each.pose.eye / np.linalg.norm(each.pose.eye) for each in (self, other))
        return bool(one @ two > np.cos(np.radians(within_deg)))

    def flat(self, per_spacing: int, reach: float) -> Picture:
        """The table seen from above, `reach` spacings each way from the centre X."""
        side = 2 * round(reach * per_spacing) + 1
        # Warped at four times the size, or it would alias.
        to_mat = np.array([[1, 0, 0.5 - 2 * side], [0, 1, 0.5 - 2 * side], [0, 0, 4 * per_spacing]])
        from_grid = cv2.findHomography(GRID, self.pose.marks)[0]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpPerspective(
            self.picture, from_grid @ to_mat, (4 * side, 4 * side), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        return halved(halved(fine))


def bounds(pose: Pose, size_wh: tuple[int, int], reach: float, tall: float = 1.0) -> tuple[slice, slice]:
    """The rows and columns that hold the mat, stacks this tall, and `reach` spacings each way from its centre."""
    centre = pose.marks[4]
    stack_tops = pose.project(np.c_[1.4 * GRID, np.full(9, min(tall, pose.ceiling))])
    half = reach * pose.spacing_px * np.array([1.2, 0.3 + 0.9 * np.sin(np.radians(pose.elevation))])
    points = np.vstack([stack_tops, centre + half, centre - half, pose.marks + 0.7 * (pose.marks - centre)])
    top_left = np.clip(points.min(0), 0, np.subtract(size_wh, _LEAST_SIDE_PX)).astype(int)
    left, top = top_left
    right, bottom = np.clip(points.max(0), top_left + _LEAST_SIDE_PX, size_wh).astype(int)
    return slice(top, bottom), slice(left, right)
