"""Ink that looks like an X."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from referee.arrays import Array

_INK_LEVELS = (0.04, 0.07, 0.12, 0.2, 0.33, 0.55, 0.9)  # contrast; the higher ones part an X from ruled lines
_WIDEST_STROKE_PX = 11
_MOST_CROSSES = 40

_PER_SPACING = 64  # pixels, in the flattened patch where an X is checked
_ARM = (2, 7)  # pixels from the crossing over which each arm must show
_SEARCH = 8  # pixels that an X may be off the grid
_DIRECTIONS = 24


@dataclass(frozen=True)
class Crosses:
    xy: Array
    reach: Array  # the length of an arm, in pixels
    merit: Array  # from 0 to 1


def ink(shade: Array, dark: bool, width: int = _WIDEST_STROKE_PX) -> Array:
    """How far each pixel of a thin stroke stands out from the paper beside it."""
    return cv2.morphologyEx(shade, cv2.MORPH_BLACKHAT if dark else cv2.MORPH_TOPHAT, np.ones((width, width), np.uint8))


def find_crosses(shade: Array, dark: bool) -> Crosses:
    """Blots of ink with four arms, however they are foreshortened. `shade` is the logarithm of brightness."""
    strokes = ink(shade, dark)
    grain = cv2.blur(strokes, (45, 45)) + 0.005
    found = np.vstack([_crosses_above(strokes, grain, level) for level in _INK_LEVELS])
    kept: list[tuple[float, ...]] = []
    for merit, x, y, reach in sorted(found.tolist(), reverse=True)[: 5 * _MOST_CROSSES]:
        if len(kept) < _MOST_CROSSES and all(abs(x - kx) + abs(y - ky) > reach for kx, ky, *_ in kept):
            kept.append((x, y, reach, merit))
    table = np.array(kept).reshape(-1, 4)
    return Crosses(table[:, :2], table[:, 2], table[:, 3])


def _crosses_above(strokes: Array, grain: Array, level: float) -> Array:
    """Rows of merit, x, y and reach. Stretched until it is round, any X becomes a right-angled cross."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.compare(strokes, level, cv2.CMP_GT))  # type: ignore[call-overload]
    wide, tall, area = stats[:, 2:].T
    long_side = np.maximum(wide, tall)
    likely = (long_side >= 9) & (long_side < max(strokes.shape) / 6) & (np.minimum(wide, tall) >= 5)
    likely &= (area >= 1.5 * long_side) & (area < 0.75 * wide * tall)
    pixels = np.flatnonzero(likely.take(labels))
    blot = (likely.cumsum() - 1)[labels.ravel()[pixels]]
    strength = strokes.ravel()[pixels]
    total = np.bincount(blot, strength)

    def mean(values: Array) -> Array:
        return np.asarray(np.bincount(blot, values * strength) / total)

    y, x = np.divmod(pixels, strokes.shape[1])
    centre_x, centre_y = mean(x), mean(y)
    x, y = x - centre_x[blot], y - centre_y[blot]
    xx, yy = mean(x * x) + 1e-6, mean(y * y)
    lean = mean(x * y) / xx
    rest = np.maximum(yy - lean * lean * xx, 1e-6)
    u, v = x / np.sqrt(xx)[blot], (y - lean[blot] * x) / np.sqrt(rest)[blot]
    square = u * u + v * v + 1e-9
    cosine, sine = u * u - v * v, 2 * u * v
    fourfold = np.hypot(mean((cosine**2 - sine**2) / square), mean(2 * cosine * sine / square)) / 2
    crossed = (fourfold > 0.4) & (mean(square < 0.25) > 0) & (xx * rest / (xx + yy) > np.maximum(0.6, (xx + yy) / 40))
    standing_out = mean(strength / grain.ravel()[pixels])
    crossed &= standing_out > 2
    merit = fourfold * np.minimum(standing_out / 8, 1)
    return np.asarray(np.c_[merit, centre_x, centre_y, np.sqrt(3 * (xx + yy))][crossed])


@cache
def _arms() -> Array:
    """One filter for each direction: ink along an arm."""
    size = 2 * _ARM[1] + 3
    y, x = np.mgrid[:size, :size] - size // 2
    angle = np.arange(_DIRECTIONS)[:, None, None] * 2 * np.pi / _DIRECTIONS
    along, aside = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    arms = np.exp(-(aside**2) / 1.2) * np.clip(np.minimum(along - _ARM[0], _ARM[1] - along) + 0.5, 0, 1)
    return np.asarray(arms / arms.sum((1, 2), keepdims=True), np.float32)


@dataclass(frozen=True)
class Trace:
    """The best X near a point of the mat. All but `spot` are contrasts."""

    spot: Array  # in mat coordinates
    arms: float  # of its faintest arm
    clean: float  # less any ink between the arms
    grain: float  # of the mat around it
    patchiness: float  # of that mat with its ink taken off


def cross_near(shade: Array, mat_to_picture: Array, spot: Array, dark: bool) -> Trace:
    half = _SEARCH + _ARM[1] + 5
    to_mat = np.array(
        [[1, 0, spot[0] * _PER_SPACING - half], [0, 1, spot[1] * _PER_SPACING - half], [0, 0, _PER_SPACING]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(
        shade, mat_to_picture @ to_mat, (2 * half + 1,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    strokes = ink(flat, dark, 15)
    middle = slice(half - _SEARCH, half + _SEARCH + 1)
    arms = np.array([cv2.filter2D(strokes, -1, arm)[middle, middle] for arm in _arms()])
    straight = _DIRECTIONS // 2
    lines = np.minimum(arms[:straight], arms[straight:])
    gaps = np.maximum(arms[:straight], arms[straight:])
    crossed, clean = np.zeros((2, *lines.shape[1:]), np.float32)
    for apart in (4, 5, 6):  # 60 to 90 degrees between the strokes
        both = np.minimum(lines, np.roll(lines, -apart, 0))
        between = (np.roll(gaps, -(apart // 2), 0) + np.roll(gaps, (straight - apart) // 2, 0)) / 2
        crossed, clean = np.maximum(crossed, both.max(0)), np.maximum(clean, (both - 0.8 * between).max(0))
    y, x = np.mgrid[-_SEARCH : _SEARCH + 1, -_SEARCH : _SEARCH + 1]
    merit = (clean + crossed / 3) * (1 - (x * x + y * y) / (6 * _SEARCH**2))
    top = np.unravel_index(merit.argmax(), merit.shape)
    weight = (np.maximum(merit - 0.7 * merit[top], 0) + 1e-12) * (np.hypot(y - y[top], x - x[top]) < 3)
    offset = np.array([(weight * x).sum(), (weight * y).sum()]) / weight.sum() / _PER_SPACING
    patchiness = float(np.ptp(np.percentile(flat + strokes if dark else flat - strokes, [20, 80])))
    return Trace(
        spot + offset,
        float(crossed[top]),
        float(clean[top]),
        float(np.ptp(np.percentile(strokes, [20, 70]))),
        patchiness,
    )
