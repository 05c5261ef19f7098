"""Watching a steadied thumbnail of the table, cheaply, for movement over the mat and for arms.

A bearing is a complex number on the mat: 1 is towards file c and 1j towards rank 3. Its size, up to 1, is its weight.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.rules.position import SQUARES, Square
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import bounds
from referee.vision.mat.light import LOG_STEPS, logs
from referee.vision.mat.pose import Pose, axes_of, carry
from referee.vision.mat.registration import Registration
from referee.vision.mat.scale import halved, scaling

_PER_SPACING = 14
_TILE_PX = 25  # a tile's area in the thumbnail
_COLUMN_RADIUS = 0.42  # spacings
_HEADROOM = 0.15
_EDGES = 400  # pixels that are checked for steadiness
_EDGE_NOISE = 3  # steps of a logarithm
_SHIFTED_SHARE = 0.3  # of those pixels: more than an arm covers
_BOX = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Arm:
    """Something new over the mat that is joined to the world outside it."""

    bearing: complex
    squares: frozenset[Square]  # whose columns of air it touches
    cover: tuple[float, ...]  # the share of each one's column that it hides

    @classmethod
    def over(cls, square: int) -> Arm:
        """One that was seen only in this square's portrait, so that it may have passed over any."""
        return cls(0j, frozenset(SQUARES), tuple(float(each == square) for each in SQUARES))


class _Thumbnail(NamedTuple):
    t: float
    picture: Picture


class Motion:
    """What moves over one mat, for as long as that lies in one place on the table."""

    def __init__(self, registration: Registration, pose: Pose, size_wh: tuple[int, int], config: VisionConfig) -> None:
        self._registration = registration
        self._config = config
        rows, columns = bounds(pose, size_wh, config.arm_reach)
        scale = _PER_SPACING / pose.spacing_px
        width, height = (round((part.stop - part.start) * scale) + 1 for part in (columns, rows))
        to_thumbnail = scaling(scale, (columns.start, rows.start))
        self._size_wh = width, height
        self._pose = pose.moved(to_thumbnail)
        self._from_first = to_thumbnail @ registration.moved

        y, x = np.mgrid[:height, :width]
        self._arm_bearings = _arm_bearings(x, y, self._pose)
        self._spare_bearings = _spare_bearings(x, y, self._pose, config)
        self._outside = _outside(x, y, self._pose, config)

        self._recent: deque[_Thumbnail] = deque()
        self._calm: Picture | None = None  # the thumbnail when no hand was last over the mat
        self._edges = np.zeros(0, int)  # its steepest pixels
        self._swept = np.zeros((height, width), bool)  # where arms have been since then
        self._steadied: Picture | None = None
        self._steadied_from = registration.small, registration.moved
        self.expect([0.5] * 9)

    def expect(self, heights: Sequence[float]) -> None:
        """Watches each square up to this height, in spacings."""
        self._columns = np.zeros((9, *self._swept.shape), np.uint8)
        for square, column in enumerate(self._columns):
            cv2.fillConvexPoly(column, self._pose.outline(square, heights[square] + _HEADROOM, _COLUMN_RADIUS), 255)
        self._column_areas = np.count_nonzero(self._columns, axis=(1, 2)).clip(min=1)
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
        return bool(np.count_nonzero(abs(changes - exposure) > _EDGE_NOISE) < len(now) * _SHIFTED_SHARE)

    def see(self, t: float) -> bool:
        """Takes the registration's latest picture. Returns whether anything over the mat is moving."""
        config = self._config
        self._recent.append(_Thumbnail(t, self._thumbnail()))
        while len(self._recent) > 2 and t - self._recent[1].t >= config.compare_back_s:
            self._recent.popleft()
        now = self._recent[-1].picture[self._box]
        then = self._recent[0].picture[self._box]
        if cv2.norm(now, then, cv2.NORM_INF) < config.moved * LOG_STEPS / 1.5:
            return False
        moved = _differs(now, then, config.moved, shade=0.3)
        return _area(moved, within=self._mat[self._box]) > config.moving_area

    def calm(self) -> complex:
        """Notes that no hand is over the mat. Returns the bearing of any spare tile taken since the last time."""
        before = self._calm
        swept = self._swept
        self._calm = self._recent[-1].picture
        self._swept = np.zeros_like(swept)
        slopes = cv2.morphologyEx(self._calm[..., 1], cv2.MORPH_GRADIENT, _BOX).ravel()
        self._edges = np.argpartition(slopes, -min(_EDGES, len(slopes)))[-_EDGES:]
        if before is None or not swept.any():
            return 0
        changed = _differs(self._calm, before, 0.9 * self._config.moved, shade=0.3)
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _BOX[1:, 1:])
        # A tall stack's top, and the blur round it, is seen against the table where spares lie.
        beside_stacks = cv2.dilate(self._mat, _BOX, iterations=2) == 0
        return _bearing(self._spare_bearings[(changed > 0) & swept & beside_stacks], enough_px=_TILE_PX)

    def arm(self) -> Arm | None:
        """The arm over the mat in the picture last seen, if there is one."""
        if self._calm is None:
            return None
        config = self._config
        foreground = _differs(self._recent[-1].picture, self._calm, config.foreground, config.shadow)
        if _area(foreground, within=self._mat) < config.reaching_area:
            return None
        count, parts = cv2.connectedComponents(cv2.morphologyEx(foreground, cv2.MORPH_CLOSE, _BOX))
        over, beyond = (np.bincount(parts[where > 0], minlength=count) for where in (self._mat, self._outside))
        is_arm = (over >= config.reaching_area * _PER_SPACING**2) & (beyond >= _TILE_PX / 2)
        is_arm[0] = False  # the background
        if not is_arm.any():
            return None
        arm = np.take(is_arm, np.asarray(parts, int))
        self._swept |= arm
        touched = np.count_nonzero(self._columns[:, arm], axis=1)
        squares = frozenset(square for square in SQUARES if touched[square] >= _TILE_PX / 2)
        cover = touched / self._column_areas
        return Arm(_bearing(self._arm_bearings[arm], enough_px=3 * _TILE_PX), squares, tuple(cover.tolist()))

    def _thumbnail(self) -> Picture:
        """The registration's latest picture, steadied and as logarithms."""
        seen = self._registration
        small, moved = self._steadied_from
        if self._steadied is None or small is not seen.small or moved is not seen.moved:
            warp = self._from_first @ np.linalg.inv(scaling(0.5) @ seen.to_small @ seen.moved)
            smooth = cv2.GaussianBlur(halved(seen.small), (3, 3), 0)
            self._steadied = logs(cv2.warpAffine(smooth, warp[:2], self._size_wh, borderMode=cv2.BORDER_REPLICATE))
            self._steadied_from = seen.small, seen.moved
        return self._steadied


def _area(mask: Array, within: Array) -> float:
    """In square spacings."""
    return cv2.countNonZero(cv2.bitwise_and(mask, within)) / _PER_SPACING**2


def _bearing(of_pixels: Array, enough_px: int) -> complex:
    """One bearing for all these pixels. It has full weight if so many of them agree."""
    total = complex(of_pixels.sum()) / enough_px
    return total / max(1, abs(total))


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
    found = (1.4 * np.maximum(sharp, tinted) > by + noise) | (abs(bright) > shade)
    return np.where(found, np.uint8(255), np.uint8(0))


def _arm_bearings(x: Array, y: Array, pose: Pose) -> Array:
    """The bearing of an arm at each pixel. Its height is unknown, so this goes by its side of the picture."""
    middle_x, middle_y = pose.project(np.array([0, 0, 1.0]))
    right_on_mat = complex(*np.linalg.solve(axes_of(pose.marks), [1, 0]))
    in_air = (x - middle_x - 1j * (y - middle_y)) * np.exp(1j * np.angle(right_on_mat))
    return np.where(abs(in_air) > 2 * _PER_SPACING, np.exp(1j * np.angle(in_air)), 0)


def _spare_bearings(x: Array, y: Array, pose: Pose, config: VisionConfig) -> Array:
    """The bearing of a tile on the table at each pixel, or 0 where nobody keeps spares."""
    seen = np.stack([x, y, np.ones_like(x)], -1) @ np.linalg.inv(pose.mat_to_picture).T
    on_table = (seen[..., 0] + 1j * seen[..., 1]) / np.maximum(seen[..., 2], 1e-9)
    is_beside = (abs(on_table) > config.nearest_spares) & (abs(on_table) < config.furthest_spares)
    return np.where(is_beside, np.exp(1j * np.angle(on_table)), 0)


def _outside(x: Array, y: Array, pose: Pose, config: VisionConfig) -> Array:
    """Whether each pixel is beyond the mat, or at the thumbnail's edge."""
    centre_x, centre_y = pose.marks[4]
    outside: Array = np.hypot(x - centre_x, y - centre_y) > config.outside * _PER_SPACING
    outside[:2] = outside[-2:] = outside[:, :2] = outside[:, -2:] = True
    return outside
