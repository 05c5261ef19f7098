"""Watching a thumbnail of the table, cheaply, for movement over the mat and for whose arm it is.

A bearing is a complex number on the mat: 1 is towards file c and 1j towards rank 3. Its size, up to 1, is its weight.
"""

from __future__ import annotations

from collections import deque

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision.pose import GRID, Pose
from referee.vision.view import bounds

_PER_SPACING = 14
_REACH = 5.5  # spacings round the mat in which arms are followed
_MOVED, _FOREGROUND = 14, 16  # on a logarithmic scale of 0 to 255
_MOVING_SHARE = 0.006  # of the mat; about a fingertip
_REACHING_SHARE = 0.04
_COMPARE_BACK_S = 0.12  # the same at any frame rate
_SPARES = (1.7, 3.6)  # spacings from the centre between which players keep their tiles
_TILE_PX = 25  # a tile's area in the thumbnail
_LOGS = (np.log1p(np.arange(256) / 25) * 105).astype(np.uint8)


class Motion:
    """For one pose of one camera."""

    def __init__(self, pose: Pose, size_wh: tuple[int, int], stack_height: float = 0.5) -> None:
        self._part = rows, columns = bounds(pose, size_wh, _REACH)
        scale = min(0.5, _PER_SPACING / pose.spacing_px)
        self._size = (
            max(4, round((columns.stop - columns.start) * scale)),
            max(4, round((rows.stop - rows.start) * scale)),
        )
        small = pose.moved(np.array([[scale, 0, -columns.start * scale], [0, scale, -rows.start * scale], [0, 0, 1]]))
        box = np.vstack([np.c_[GRID * 1.35, np.zeros(9)], np.c_[GRID * 1.2, np.full(9, stack_height)]])
        self._mat = cv2.fillConvexPoly(
            np.zeros(self._size[::-1], np.uint8), cv2.convexHull(small.project(box).astype(np.int32)), 255
        )
        self._mat_area = max(1, cv2.countNonZero(self._mat))
        self._arm_bearings, self._spare_bearings = _bearings(small, self._size)
        self._recent: deque[tuple[float, Array]] = deque()
        self._calm: Array | None = None

    def see(self, t: float, picture: Picture) -> bool:
        """Whether anything over the mat is moving."""
        doubled = cv2.resize(picture[self._part], (2 * self._size[0], 2 * self._size[1]))
        now = cv2.LUT(cv2.resize(doubled, self._size, interpolation=cv2.INTER_AREA), _LOGS)
        self._recent.append((t, now))
        while len(self._recent) > 2 and t - self._recent[1][0] >= _COMPARE_BACK_S:
            self._recent.popleft()
        return self._share(_differs(now, self._recent[0][1], _MOVED)) > _MOVING_SHARE

    def calm(self) -> complex:
        """Notes that no hand is over the mat. Returns the bearing of any spare tile taken since the last time."""
        before, self._calm = self._calm, self._recent[-1][1]
        if before is None:
            return 0
        changed = cv2.morphologyEx(_differs(self._calm, before, _MOVED - 2), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        total = complex(self._spare_bearings[changed > 0].sum()) / _TILE_PX
        return total / max(1, abs(total))

    def arm(self) -> complex | None:
        """The bearing of an arm that reaches over the mat; 0 if one does, from who knows where."""
        if self._calm is None:
            return None
        foreground = _differs(self._recent[-1][1], self._calm, _FOREGROUND)
        if self._share(foreground) < _REACHING_SHARE:
            return None
        total = complex(self._arm_bearings[cv2.erode(foreground, np.ones((2, 2), np.uint8)) > 0].sum()) / (3 * _TILE_PX)
        return total / max(1, abs(total))

    def _share(self, mask: Array) -> float:
        return cv2.countNonZero(cv2.bitwise_and(mask, self._mat)) / self._mat_area


def _differs(one: Array, other: Array, by: int) -> Array:
    """A mask of what changed, other than exposure and flicker, which change everything alike."""
    difference = cv2.subtract(one, other, dtype=cv2.CV_16S)
    overall = np.sort(difference[::5, ::5].reshape(-1, 3), axis=0)
    middle = overall[len(overall) // 2].astype(float)
    return cv2.bitwise_not(cv2.inRange(difference, middle - by, middle + by))


def _bearings(pose: Pose, size_wh: tuple[int, int]) -> tuple[Array, Array]:
    """For each pixel, the bearing of an arm seen there, and that of a spare tile; 0 where there would be none."""
    y, x = np.mgrid[: size_wh[1], : size_wh[0]]
    seen = np.stack([x, y, np.ones_like(x)], -1) @ np.linalg.inv(pose.mat_to_picture).T
    on_table = (seen[..., 0] + 1j * seen[..., 1]) / np.maximum(seen[..., 2], 1e-9)
    # An arm's height is unknown, so it can't be traced to the table: go by its side of the picture.
    middle, along = (
        pose.project(np.array([0, 0, 1.0])),
        np.c_[pose.marks[5] - pose.marks[3], pose.marks[7] - pose.marks[1]],
    )
    in_air = (x - middle[0] - 1j * (y - middle[1])) * np.exp(1j * np.angle(complex(*np.linalg.solve(along, [1, 0]))))
    beside = (abs(on_table) > _SPARES[0]) & (abs(on_table) < _SPARES[1])
    return np.exp(1j * np.angle(in_air)) * (abs(in_air) > 2 * _PER_SPACING), np.exp(1j * np.angle(on_table)) * beside
