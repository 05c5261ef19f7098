"""Watching a thumbnail of the table, cheaply, for movement over the mat and for whose arm it is."""

from __future__ import annotations

from collections import deque

import cv2
import numpy as np

from referee._arrays import Array, Picture
from referee._vision.pose import GRID, Pose
from referee._vision.view import bounds

_PER_SPACING = 14
_REACH = 5.5  # spacings round the mat in which arms are followed
_MOVED, _FOREGROUND = 14, 16  # on a logarithmic scale of 0 to 255
_MOVING_SHARE = 0.006  # of the mat; about a fingertip
_REACHING_SHARE = 0.07
_COMPARE_BACK_S = 0.12  # the same at any frame rate
_ARM_HEIGHT = 1.5  # spacings
_FLIP_S = 0.15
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
        self._bearings = _bearings(small, self._size)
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

    def calm(self) -> None:
        """The last frame shows the table with no hand over the mat."""
        self._calm = self._recent[-1][1] if self._recent else None

    def arm(self) -> Array | None:
        """The direction on the mat from which an arm reaches over it, if one does."""
        if self._calm is None:
            return None
        foreground = _differs(self._recent[-1][1], self._calm, _FOREGROUND)
        if self._share(foreground) < _REACHING_SHARE or cv2.countNonZero(foreground) > 0.7 * foreground.size:
            return None
        _, labels = cv2.connectedComponents(cv2.morphologyEx(foreground, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)))
        over_mat = np.bincount(labels[self._mat > 0], minlength=2)[1:]
        bearings = self._bearings[labels == 1 + over_mat.argmax()]
        total = bearings.sum(0)
        length = float(np.linalg.norm(total))
        return total / length if over_mat.any() and length > _PER_SPACING**2 / 2 else None

    def _share(self, mask: Array) -> float:
        return cv2.countNonZero(cv2.bitwise_and(mask, self._mat)) / self._mat_area


def _differs(one: Array, other: Array, by: int) -> Array:
    """A mask of what changed, other than exposure and flicker, which change everything alike."""
    difference = cv2.subtract(one, other, dtype=cv2.CV_16S)
    overall = np.sort(difference[::5, ::5].reshape(-1, 3), axis=0)
    middle = overall[len(overall) // 2].astype(float)
    return cv2.bitwise_not(cv2.inRange(difference, middle - by, middle + by))


def _bearings(pose: Pose, size_wh: tuple[int, int]) -> Array:
    """For each pixel, the direction from the mat of an arm seen there; nothing for pixels over the mat."""
    plane = pose.mat_to_picture + np.outer(pose.projection[:, 2], [0, 0, min(_ARM_HEIGHT, pose.eye[2] / 2)])
    pixels = np.mgrid[: size_wh[1], : size_wh[0]][::-1].reshape(2, -1).T
    seen = np.c_[pixels, np.ones(len(pixels))] @ np.linalg.inv(plane).T
    # Above the horizon there is no point on the plane, but the direction still holds.
    towards = seen[:, :2] / (np.linalg.norm(seen[:, :2], axis=1, keepdims=True) + 1e-12)
    beyond = np.linalg.norm(seen[:, :2], axis=1) > 2.2 * seen[:, 2]
    return np.asarray((towards * beyond[:, None]).reshape(size_wh[1], size_wh[0], 2), np.float32)


class Reaches:
    """Counts the times that a hand has come over the mat, and remembers where the last came from."""

    def __init__(self) -> None:
        self.count = 0
        self.bearing = np.zeros(2)
        self._reaching = False
        self._opposed_since: float | None = None

    def see(self, t: float, arm: Array | None) -> None:
        if arm is None:
            return
        # A quick reply comes from across the table before the first hand has left.
        if self._reaching and arm @ self.bearing < -0.1 * np.linalg.norm(self.bearing):
            self._opposed_since = t if self._opposed_since is None else self._opposed_since
            if t - self._opposed_since < _FLIP_S:
                return
            self._reaching = False
        if not self._reaching:
            self.count += 1
            self.bearing = np.zeros(2)
        self._reaching, self._opposed_since = True, None
        self.bearing = self.bearing + arm

    def end(self) -> None:
        self._reaching = False
