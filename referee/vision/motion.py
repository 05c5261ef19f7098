"""Watching a steadied thumbnail of the table, cheaply, for movement over the mat and for arms.

A bearing is a complex number on the mat: 1 is towards file c and 1j towards rank 3. Its size, up to 1, is its weight.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.rules.position import SQUARES, Square
from referee.vision.config import CONFIG
from referee.vision.light import LOG_STEPS, logs
from referee.vision.pose import Pose, carry
from referee.vision.registration import Registration
from referee.vision.view import bounds, halved, outline, scaling

_PER_SPACING = 14
_TILE_PX = 25  # a tile's area in the thumbnail
_COLUMN_RADIUS, _HEADROOM = 0.42, 0.15  # spacings
_EDGES, _STEADY_STEPS, _SHIFTED_SHARE = 400, 3, 0.3  # pixels; their noise; more than an arm covers
_BOX = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Arm:
    """Something new over the mat that is joined to the world outside it."""

    bearing: complex
    squares: frozenset[Square]  # whose columns of air it touches
    most: Square

    @classmethod
    def over(cls, squares: Iterable[int]) -> Arm:
        """One that was seen only in these squares' portraits, so that it may have passed over any square."""
        return cls(0j, frozenset(SQUARES), Square(next(iter(squares))))


class Motion:
    """For one mat in one place on the table."""

    def __init__(self, registration: Registration, pose: Pose, size_wh: tuple[int, int]) -> None:
        self._registration = registration
        rows, columns = bounds(pose, size_wh, CONFIG.arm_reach)
        scale = _PER_SPACING / pose.spacing_px
        self._size = round((columns.stop - columns.start) * scale) + 1, round((rows.stop - rows.start) * scale) + 1
        to_thumbnail = scaling(scale, (columns.start, rows.start))
        self._pose, self._from_first = pose.moved(to_thumbnail), to_thumbnail @ registration.moved
        self._arm_bearings, self._spare_bearings, self._outside = _surroundings(self._pose, self._size)
        self._recent: deque[tuple[float, Picture]] = deque()
        self._calm: Picture | None = None
        self._edges = np.zeros(0, int)  # the calm thumbnail's steepest pixels
        self._swept = np.zeros(self._size[::-1], bool)  # where arms have been since then
        self._made: tuple[Picture, Array, Picture] | None = None
        self.expect([0.5] * 9)

    def expect(self, heights: Sequence[float]) -> None:
        """Watches each square up to this height, in spacings."""
        self._columns = np.zeros((9, *self._size[::-1]), np.uint8)
        for square, column in enumerate(self._columns):
            cv2.fillConvexPoly(column, outline(self._pose, square, heights[square] + _HEADROOM, _COLUMN_RADIUS), 255)
        self._mat = self._columns.max(0)
        x, y, width, height = cv2.boundingRect(cv2.dilate(self._mat, _BOX, iterations=6))
        self._box = slice(y, y + max(1, height)), slice(x, x + max(1, width))

    def suits(self, pose: Pose) -> bool:
        """Whether the mat is still about where this was made for."""
        drift = carry(self._from_first @ np.linalg.inv(self._registration.moved), pose.marks) - self._pose.marks
        return bool(abs(drift).max() < 0.15 * _PER_SPACING)

    def is_steady(self) -> bool:
        """Whether most of the table's edges lie as they did when it was last calm."""
        if self._calm is None or not len(self._edges):
            return False
        now, then = (each.reshape(-1, 3)[self._edges, 1].astype(int) for each in (self._thumbnail(), self._calm))
        changes = np.sort(now - then)
        exposure = changes[len(changes) // 2]  # which changes them all alike, as a hand comes in
        return bool(np.count_nonzero(abs(changes - exposure) > _STEADY_STEPS) < len(now) * _SHIFTED_SHARE)

    def see(self, t: float) -> bool:
        """Whether anything over the mat is moving, in the registration's latest picture."""
        self._recent.append((t, now := self._thumbnail()))
        while len(self._recent) > 2 and t - self._recent[1][0] >= CONFIG.compare_back_s:
            self._recent.popleft()
        now, then = now[self._box], self._recent[0][1][self._box]
        if cv2.norm(now, then, cv2.NORM_INF) < CONFIG.moved * LOG_STEPS / 1.5:
            return False
        moved = cv2.bitwise_and(_differs(now, then, CONFIG.moved, 0.3), self._mat[self._box])
        return cv2.countNonZero(moved) / _PER_SPACING**2 > CONFIG.moving_area

    def calm(self) -> complex:
        """Notes that no hand is over the mat. Returns the bearing of any spare tile taken since the last time."""
        before, self._calm = self._calm, self._recent[-1][1]
        slopes = cv2.morphologyEx(self._calm[..., 1], cv2.MORPH_GRADIENT, _BOX).ravel()
        self._edges = np.argpartition(slopes, -min(_EDGES, len(slopes)))[-_EDGES:]
        swept, self._swept = self._swept, np.zeros_like(self._swept)
        if before is None or not swept.any():
            return 0
        changed = cv2.morphologyEx(_differs(self._calm, before, 0.9 * CONFIG.moved, 0.3), cv2.MORPH_OPEN, _BOX[1:, 1:])
        total = complex(self._spare_bearings[(changed > 0) & swept].sum()) / _TILE_PX
        return total / max(1, abs(total))

    def arm(self) -> Arm | None:
        if self._calm is None:
            return None
        foreground = _differs(self._recent[-1][1], self._calm, CONFIG.foreground, CONFIG.shadow)
        if self._area(foreground) < CONFIG.reaching_area:
            return None
        count, parts = cv2.connectedComponents(cv2.morphologyEx(foreground, cv2.MORPH_CLOSE, _BOX))
        over, beyond = (np.bincount(parts[where > 0], minlength=count) for where in (self._mat, self._outside))
        is_arm = (over >= CONFIG.reaching_area * _PER_SPACING**2) & (beyond >= _TILE_PX / 2) & (np.arange(count) > 0)
        if not is_arm.any():
            return None
        arm = np.take(is_arm, np.asarray(parts, int))
        self._swept |= arm
        total = complex(self._arm_bearings[arm].sum()) / (3 * _TILE_PX)
        touched = np.count_nonzero(self._columns[:, arm], axis=1)
        squares = frozenset(square for square in SQUARES if touched[square] >= _TILE_PX / 2)
        return Arm(total / max(1, abs(total)), squares, Square(int(touched.argmax())))

    def _thumbnail(self) -> Picture:
        seen = self._registration
        if not (self._made and self._made[0] is seen.small and self._made[1] is seen.moved):
            warp = self._from_first @ np.linalg.inv(scaling(0.5) @ seen.to_small @ seen.moved)
            smooth = cv2.GaussianBlur(halved(seen.small), (3, 3), 0)
            steadied = cv2.warpAffine(smooth, warp[:2], self._size, borderMode=cv2.BORDER_REPLICATE)
            self._made = seen.small, seen.moved, logs(steadied)
        return self._made[2]

    def _area(self, mask: Array) -> float:
        return cv2.countNonZero(cv2.bitwise_and(mask, self._mat)) / _PER_SPACING**2


def _differs(one: Picture, other: Picture, by: float, shade: float) -> Array:
    """A mask of what changed, other than by exposure, which changes everything alike, or by soft shade."""
    difference = cv2.subtract(one, other, dtype=cv2.CV_32F)
    sample = np.sort(difference[::6, ::6].reshape(-1, 3), axis=0)
    low, middle, high = sample[np.array([3, 5, 7]) * len(sample) // 10]
    noise = min(float((high - low).mean()) / LOG_STEPS, by / 2)
    # Brightness, and two differences that shade leaves alone.
    mix = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0, -1, 1]]) / LOG_STEPS
    bright, blue, red = cv2.split(cv2.transform(difference, np.c_[mix, -mix @ middle]))
    sharp = abs(bright - cv2.blur(bright, (9, 9)))
    tinted = np.maximum(abs(blue), abs(red)) - 0.2 * abs(bright)
    found = (np.maximum(1.4 * sharp, 1.4 * tinted) > by + noise) | (abs(bright) > shade)
    return np.asarray(found.view(np.uint8) * np.uint8(255))


def _surroundings(pose: Pose, size_wh: tuple[int, int]) -> tuple[Array, Array, Array]:
    """For each pixel: the bearing of an arm seen there, that of a spare tile, and whether it is beyond the mat."""
    y, x = np.mgrid[: size_wh[1], : size_wh[0]]
    seen = np.stack([x, y, np.ones_like(x)], -1) @ np.linalg.inv(pose.mat_to_picture).T
    on_table = (seen[..., 0] + 1j * seen[..., 1]) / np.maximum(seen[..., 2], 1e-9)
    # An arm's height is unknown, so it can't be traced to the table: go by its side of the picture.
    middle = pose.project(np.array([0, 0, 1.0]))
    along = np.c_[pose.marks[5] - pose.marks[3], pose.marks[7] - pose.marks[1]]
    in_air = (x - middle[0] - 1j * (y - middle[1])) * np.exp(1j * np.angle(complex(*np.linalg.solve(along, [1, 0]))))
    beside = (abs(on_table) > CONFIG.spares[0]) & (abs(on_table) < CONFIG.spares[1])
    outside = np.hypot(x - pose.marks[4, 0], y - pose.marks[4, 1]) > CONFIG.outside * _PER_SPACING
    outside[:2] = outside[-2:] = outside[:, :2] = outside[:, -2:] = True
    arms = np.exp(1j * np.angle(in_air)) * (abs(in_air) > 2 * _PER_SPACING)
    return arms, np.exp(1j * np.angle(on_table)) * beside, outside
