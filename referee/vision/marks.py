"""Finding the mat: nine X's in a grid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.errors import InputError
from referee.vision.crosses import Crosses, cross_near, find_crosses
from referee.vision.pose import GRID, Pose, carry

_GREY = (1 / 3, 1 / 3, 1 / 3)
# Ways of looking, as a longest side in pixels and a mix of blue, green and red: for the usual mat, one that fills
# the picture, a small one in a big photo, and two for ink that differs from its mat only in hue.
_WAYS = ((1280, _GREY), (560, _GREY), (2400, _GREY), (1280, (1.0, 0.0, 0.0)), (1280, (0.0, 0.0, 1.0)))
_CELL = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.float32)
# Four X's may be one cell, the mat's corners, or the middles of its sides; each has its places for the centre.
_FOURS: tuple[tuple[Array, Array], ...] = (
    (_CELL, _CELL),
    (2 * _CELL - 1, np.zeros((1, 2))),
    (GRID[[1, 5, 3, 7]].astype(np.float32), np.zeros((1, 2))),
)
_FEWEST_CLEAN = 5  # X's that must stand alone; doodles or lines may touch the rest
_FAINTEST = 0.012  # contrast of an X
_LEAST_STANDING_OUT = 1.7  # an X's contrast against the grain around it
_ABOVE_GRAIN = 2.2
_PATCHIEST = 0.25
_WEAKEST_SHARE = 0.25  # of the middling X's contrast


@dataclass(frozen=True)
class Search:
    """What a search for the mat came to. The marks are named as if A sat at the near edge."""

    marks: Array | None
    glimpsed: Array  # X's that looked like part of a grid, to help with aiming


def shade_of(picture: Picture, mix: tuple[float, float, float] = _GREY) -> Array:
    """The logarithm of brightness, in which contrast doesn't depend on the light."""
    return cv2.LUT(cv2.transform(picture, np.array([mix])), np.log(np.arange(256, dtype=np.float32) + 25))


def find_marks(picture: Picture, attempt: int = 0) -> Search:
    """The first attempt tries every way of looking. Later ones take the rarer ways in turn, to keep a camera live."""
    usual, *rarer = dict.fromkeys((min(1.0, side / max(picture.shape)), mix) for side, mix in _WAYS)
    glimpsed = np.zeros((0, 2))
    for scale, mix in [usual, rarer[attempt % len(rarer)]] if attempt else [usual, *rarer]:
        if min(picture.shape[:2]) * scale < 32:
            continue
        small = picture if scale == 1 else cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        shade = cv2.GaussianBlur(shade_of(small, mix), (0, 0), 0.7)
        for dark in (True, False):
            crosses = find_crosses(shade, dark)
            for grid in _grids(crosses):
                marks, plain = _checked(shade, grid, dark)
                marks = (marks + 0.5) / scale - 0.5
                if plain.sum() <= len(glimpsed) or _is_pattern(crosses, grid):
                    continue
                if plain.all():
                    return Search(as_seen_from_near(marks), marks)
                glimpsed = marks[plain]
    return Search(None, glimpsed)


def _is_pattern(crosses: Crosses, grid: Array) -> bool:
    """A patterned cloth has many more X's, as good as the nine, between and around them."""
    spots = carry(np.linalg.inv(grid), crosses.xy)
    nine = abs(spots[:, None] - GRID).max(2).min(1) < 0.2
    as_good = crosses.merit > 0.8 * np.median(crosses.merit[nine])
    return bool((~nine & as_good & (abs(spots).max(1) < 2.3)).sum() > 5)


def _grids(crosses: Crosses) -> list[Array]:
    """Homographies from the mat that put X's on most of its marks, best first."""
    found: dict[frozenset[int], tuple[float, Array]] = {}
    for corners, (places, centres) in product(_cells(crosses), _FOURS):
        steps = carry(cv2.getPerspectiveTransform(crosses.xy[corners].astype(np.float32), places), crosses.xy)
        cells = steps.round()
        miss = abs(steps - cells).max(1)
        on_grid = (miss < 0.2) & (abs(np.log(crosses.reach / crosses.reach[corners].mean())) < 0.8)
        for centre in centres if on_grid.sum() >= _FEWEST_CLEAN else ():
            inside = np.flatnonzero(on_grid & (abs(cells - centre).max(1) <= 1))
            members = list({tuple(cells[n]): int(n) for n in inside[np.argsort(-miss[inside])]}.values())
            named = cells[members] - centre
            key = frozenset([*members, -1 - int(abs(named).sum())])
            if len(members) >= _FEWEST_CLEAN and key not in found and (fit := _fitted(named, crosses.xy[members])):
                found[key] = (crosses.merit[members].sum() * (1 - 4 * fit[0]), fit[1])
    return [grid for _, grid in sorted(found.values(), key=lambda entry: -entry[0])[:6]]


def _cells(crosses: Crosses) -> list[list[int]]:
    """Fours of X's, alike in size, that make something near a parallelogram."""
    xy, reach = crosses.xy, crosses.reach
    found = {}
    for origin in range(len(xy)):
        apart = np.linalg.norm(xy - xy[origin], axis=1)
        alike = (
            (abs(np.log(reach / reach[origin])) < 0.7) & (apart > 1.2 * reach[origin]) & (apart < 24 * reach[origin])
        )
        near = [n for n in np.argsort(apart) if alike[n]][:7]
        pairs = np.array(list(combinations(near, 2)), int).reshape(-1, 2)
        pairs = pairs[abs(np.linalg.det(xy[pairs] - xy[origin])) > 0.25 * apart[pairs].prod(1)]
        miss = abs((xy - xy[origin]) @ np.linalg.inv(xy[pairs] - xy[origin]) - 1).max(2)
        for trial, opposite in np.argwhere((miss < 0.25) & alike):
            corners = [origin, *pairs[trial], opposite]
            found[frozenset(corners)] = corners
    return list(found.values())


def _fitted(cells: Array, xy: Array) -> tuple[float, Array] | None:
    """The worst miss, in spacings, and the homography, unless that is no view of a mat."""
    grid = cv2.findHomography(cells, xy)[0]
    if grid is None or abs(np.linalg.det(grid)) < 1e-6 or abs(grid[2, :2]).sum() > 0.5 * abs(grid[2, 2]):
        return None
    miss = float(np.linalg.norm(carry(np.linalg.inv(grid), xy) - cells, axis=1).max())
    return (miss, grid) if miss < 0.15 else None


def _checked(shade: Array, grid: Array, dark: bool) -> tuple[Array, Array]:
    """The nine marks' pixels, and which of them really show an X."""
    traces = [cross_near(shade, grid, spot, dark) for spot in GRID]
    marks, size = carry(grid, np.array([trace.spot for trace in traces])), (shade.shape[1], shade.shape[0])
    arms, clean, grain = np.array([(trace.arms, trace.clean, trace.grain) for trace in traces]).T
    usual = float(np.median(clean))
    plain = (clean > _WEAKEST_SHARE * usual) & (clean > _LEAST_STANDING_OUT / 3 * grain)
    if plain.sum() >= 7:  # a doodle may run through the others
        plain |= (arms > 0.6 * np.median(arms)) & (clean > 0)
    if (grainy := arms < _ABOVE_GRAIN * grain).sum() > 2:  # a grid one row off the mat finds its X's in the table
        plain &= ~grainy
    plain &= ((marks >= 0) & (marks < size)).all(1)
    if usual < max(_FAINTEST, _LEAST_STANDING_OUT * float(np.median(grain))) or plain.sum() < _FEWEST_CLEAN:
        return marks, np.zeros(9, bool)
    # Where the squares of a chequerboard meet, they make a kind of X too.
    if np.median([trace.patchiness for trace in traces]) > max(_PATCHIEST, float(np.median(arms))):
        return marks, np.zeros(9, bool)
    try:
        Pose.checked(as_seen_from_near(marks), size)
    except ValueError:  # no camera makes a square grid look like that
        return marks, np.zeros(9, bool)
    return marks, plain


def as_seen_from_near(marks: Array) -> Array:
    """The same marks, named so that files run to the picture's right and ranks away from the camera."""
    table = marks.reshape(3, 3, 2)
    namings = [np.rot90(side, quarters).reshape(9, 2) for side in (table, table[::-1]) for quarters in range(4)]

    def rightness(named: Array) -> float:
        axes = np.c_[named[5] - named[3], named[7] - named[1]]
        right = np.linalg.solve(axes, [1, 0])
        return float(right[0] / np.linalg.norm(right)) if np.linalg.det(axes) < 0 else -1.0

    return max(namings, key=rightness)


def marks_between(corners: Sequence[tuple[float, float]], size_wh: tuple[int, int]) -> Array:
    """All nine marks, from the four corner ones in order round the mat."""
    quad = np.array(corners, np.float32)
    if quad.shape != (4, 2) or not ((quad >= 0) & (quad < size_wh)).all():
        raise InputError(
            f"The corners must be four points inside the picture, which is {size_wh[0]} by {size_wh[1]} pixels."
        )
    try:
        if not cv2.isContourConvex(quad) or cv2.contourArea(quad) < 400:
            raise ValueError
        marks = carry(cv2.getPerspectiveTransform(GRID[[0, 2, 8, 6]].astype(np.float32), quad), GRID)
        Pose.checked(as_seen_from_near(marks), size_wh)
    except ValueError:
        raise InputError(
            "Those corners don't outline a square mat; give the four corner X's in order round it."
        ) from None
    return marks
