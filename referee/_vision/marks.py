"""Finding the mat: nine X's in a grid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from referee._arrays import Array, Picture
from referee._errors import InputError
from referee._vision.crosses import Crosses, cross_near, find_crosses
from referee._vision.pose import GRID, Pose, carry

_SEARCH_SIDES_PX = (1280, 560, 2400)  # the usual mat; one that fills the picture; a small one in a big photo
_CELL = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.float32)
_FEWEST_CLEAN = 5  # X's that must stand alone; doodles or lines may touch the rest
_FAINTEST = 0.012  # contrast of an X
_LEAST_STANDING_OUT = 1.7  # an X's contrast against the grain around it
_WEAKEST_SHARE = 0.25  # of the middling X's contrast


@dataclass(frozen=True)
class Search:
    """What a search for the mat came to. The marks are named as if A sat at the near edge."""

    marks: Array | None
    glimpsed: Array  # X's that looked like part of a grid, to help with aiming


def shade_of(picture: Picture) -> Array:
    """The logarithm of brightness, in which contrast doesn't depend on the light."""
    grey = cv2.transform(picture, np.full((1, 3), 1 / 3))
    return cv2.LUT(grey, np.log(np.arange(256, dtype=np.float32) + 25))


def find_marks(picture: Picture) -> Search:
    glimpsed = np.zeros((0, 2))
    for scale in dict.fromkeys(min(1.0, side / max(picture.shape)) for side in _SEARCH_SIDES_PX):
        if min(picture.shape[:2]) * scale < 32:
            continue
        small = picture if scale == 1 else cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        shade = cv2.GaussianBlur(shade_of(small), (0, 0), 0.7)
        for dark in (True, False):
            for grid in _grids(find_crosses(shade, dark)):
                marks, plain = _checked(shade, grid, dark)
                marks = (marks + 0.5) / scale - 0.5
                if plain.all():
                    return Search(as_seen_from_near(marks), marks)
                if plain.sum() > max(len(glimpsed), _FEWEST_CLEAN - 1):
                    glimpsed = marks[plain]
    return Search(None, glimpsed)


def _grids(crosses: Crosses) -> list[Array]:
    """Homographies from the mat that put X's on most of its marks, best first."""
    found: dict[frozenset[int], tuple[float, Array]] = {}
    for corners in _cells(crosses):
        grid = cv2.getPerspectiveTransform(crosses.xy[corners].astype(np.float32), _CELL)
        steps = carry(grid, crosses.xy)
        cells = steps.round()
        miss = abs(steps - cells).max(1)
        on_grid = (miss < 0.2) & (abs(np.log(crosses.reach / crosses.reach[corners].mean())) < 0.8)
        for centre in _CELL if on_grid.sum() >= _FEWEST_CLEAN else ():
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
            (abs(np.log(reach / reach[origin])) < 0.7) & (apart > 1.2 * reach[origin]) & (apart < 16 * reach[origin])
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
    strengths, clutter, spots = zip(*(cross_near(shade, grid, spot, dark) for spot in GRID), strict=True)
    marks = carry(grid, np.array(spots))
    usual = float(np.median(strengths))
    plain = np.array(strengths) > max(_FAINTEST, _WEAKEST_SHARE * usual)
    plain &= (np.array(strengths) > _LEAST_STANDING_OUT / 3 * np.array(clutter)) & (
        usual > _LEAST_STANDING_OUT * np.median(clutter)
    )
    plain &= ((marks >= 0) & (marks < shade.shape[::-1])).all(1)
    if plain.all():
        # A patterned cloth carries on past the nine, and no camera makes a square grid look just any shape.
        beyond = [cross_near(shade, grid, 2 * spot, dark)[0] for spot in GRID[1::2]]
        pose = Pose.from_marks(as_seen_from_near(marks), (shade.shape[1], shade.shape[0]))
        if np.median(beyond) > 0.7 * usual or not pose.is_plausible:
            plain[:] = False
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
