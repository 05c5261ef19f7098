"""Following the mat when it, or the camera, is bumped.

Every square has a landmark: its X, as on the empty mat, or the stack that stood there a moment ago.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision.pose import GRID, Pose, carry
from referee.vision.view import View, size_of

_FINE, _FINE_HALF = 48, 106  # pixels per spacing, and from the centre, for matching landmarks
_X_HALF, _STACK_HALF, _NUDGE = 12, 17, 11  # pixels: two sizes of landmark, and how far one is looked for
_COARSE, _COARSE_HALF = 16, 72  # the same, for finding a mat that has gone further
_KNOWN_HALF = 44  # room to turn the mat and its surroundings
_ZOOMS = (0.88, 1.0, 1.14)
_MATCH = 0.62  # correlation
_AGREE = 0.06  # spacings within which landmarks tell of the same movement
_STILL = 0.012  # spacings of movement that aren't worth following
_RIM = np.delete(GRID, 4, 0) * 1.55
# How far a bump may shift (twice), turn, scale, shear (twice) and tilt (twice) the flattened mat.
_GIVE = np.array([0.5, 0.5, 0.3, 0.03, 0.015, 0.015, 0.008, 0.008])


@dataclass(frozen=True)
class Fix:
    """Where the mat is, and how well that is vouched for."""

    pose: Pose
    landmarks: int
    sharpness: float = 1.0  # of the X's, against the empty mat's

    def is_convincing(self, was: Pose) -> bool:
        """X's all look alike, so a few that match after a move may be their neighbours."""
        return self.pose is was or self.landmarks >= 7


class Follower:
    def __init__(self, empty: View) -> None:
        self._empty = self._last = empty
        self._empty_detail = self._last_detail = _detail(empty)

    def remember(self, view: View) -> None:
        """Takes this view's stacks as landmarks."""
        self._last, self._last_detail = view, _detail(view)

    def nearby(self, picture: Picture, pose: Pose) -> Fix | None:
        """The mat, within a nudge of where it was. If it hasn't moved, the fix holds the very same pose."""
        detail = _detail(View.of(picture, pose))
        fix = self._by_landmarks(picture, pose, detail)
        return fix or (Fix(pose, 0) if self._rim_unmoved(detail) else None)

    def further(self, picture: Picture, pose: Pose) -> list[Fix]:
        """Where the mat may be after a bigger bump, best first. This costs ten times as much."""
        fixes = []
        for guess in self._guesses(picture, pose):
            if (rough := self.nearby(picture, guess)) and rough.landmarks:
                fixes.append(self.nearby(picture, rough.pose) or rough)
                if fixes[-1].is_convincing(pose):
                    break
        return sorted(fixes, key=lambda fix: -fix.landmarks)

    def _by_landmarks(self, picture: Picture, pose: Pose, detail: Array) -> Fix | None:
        rows = []
        for square in range(9):
            was = self._empty.pose.spots[square, :2]
            score, at, contrast = _match(self._empty_detail, was, detail, pose.spots[square, :2], _X_HALF)
            error = 0.008
            if score < _MATCH:
                was = self._last.pose.spots[square, :2]
                score, at, contrast = _match(self._last_detail, was, detail, pose.spots[square, :2], _STACK_HALF)
                error = 0.025
            if score >= _MATCH:
                rows.append([*pose.spots[square, :2], *at, error, contrast])
        table = np.array(rows).reshape(-1, 6)
        table = table[_agreeing(table[:, :2], table[:, 2:4])]
        crosses = table[table[:, 4] < 0.01]
        if len(table) < 3:
            return None
        sharpness = float(np.median(crosses[:, 5])) if len(crosses) else 1.0
        if np.median(np.linalg.norm(table[:, 2:4] - table[:, :2], axis=1)) > _STILL:
            pose = _reposed(pose, _bump(table[:, :2], table[:, 2:4], table[:, 4]), picture) or pose
        return Fix(pose, len(table), sharpness)

    def _rim_unmoved(self, detail: Array) -> bool:
        """A long walk changes most squares at once, but leaves the mat's edges where they were."""
        pairs = ([_patch(each, spot, _STACK_HALF) for each in (detail, self._last_detail)] for spot in _RIM)
        return (
            sum(
                then.std() > 0.002 and cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED)[0, 0] > 0.8
                for now, then in pairs
            )
            >= 5
        )

    def _guesses(self, picture: Picture, pose: Pose) -> Iterator[Pose]:
        """Where the whole mat fits best: as it last stood, empty, and empty with the table round it."""
        scene = _sketch(View.of(picture, pose, 4.5, 2 * _COARSE), _COARSE_HALF)
        tries = [(self._last, 1.45, (1.0,)), (self._empty, 1.45, (1.0,))]
        for known, reach, scales in dict.fromkeys([*tries, (self._last, 1.45, _ZOOMS), (self._empty, 1.9, _ZOOMS)]):
            sketch, half = (
                _sketch(View.of(known.picture, known.pose, sharpest_px=2 * _COARSE), _KNOWN_HALF),
                round(reach * _COARSE),
            )
            best: tuple[float, Array | None] = (0.2, None)
            for degrees, scale in product(range(-40, 41, 5), scales):
                turn = cv2.getRotationMatrix2D((_KNOWN_HALF, _KNOWN_HALF), degrees, scale)
                template = cv2.warpAffine(sketch, np.add(turn, (0, 0, half - _KNOWN_HALF)), (2 * half + 1,) * 2)
                _, score, _, corner = cv2.minMaxLoc(cv2.matchTemplate(scene, template, cv2.TM_CCOEFF_NORMED))
                if score > best[0]:
                    shift = (np.add(corner, half) - _COARSE_HALF) / _COARSE
                    best = (score, np.vstack([np.c_[turn[:, :2], shift], [0, 0, 1]]))
            if best[1] is not None and (guess := _reposed(pose, best[1], picture)):
                yield guess


def _detail(view: View) -> Array:
    flat = view.flat(view.shade, _FINE, _FINE_HALF)
    return np.asarray(flat - cv2.blur(flat, (11, 11)))


def _sketch(view: View, half: int) -> Array:
    """Edges with their strength evened out, so that faint X's count beside bold tiles."""
    flat = view.flat(view.shade, _COARSE, half)
    return np.asarray(np.tanh((flat - cv2.blur(flat, (7, 7))) / 0.05))


def _patch(detail: Array, spot: Array, half: int) -> Array:
    return cv2.getRectSubPix(detail, (2 * half + 1,) * 2, tuple(spot * _FINE + _FINE_HALF))


def _match(known: Array, was: Array, detail: Array, expected: Array, half: int) -> tuple[float, Array, float]:
    """How well a landmark is found again, at which point of the mat, and with what share of its contrast."""
    template, area = _patch(known, was, half), _patch(detail, expected, half + _NUDGE)
    scores = cv2.matchTemplate(area, template, cv2.TM_CCOEFF_NORMED)
    _, score, _, (x, y) = cv2.minMaxLoc(scores)
    if not (0 < x < 2 * _NUDGE and 0 < y < 2 * _NUDGE) or template.std() < 0.002:
        return 0.0, expected, 0.0
    between = [
        (after - before) / (2 * (2 * score - before - after) + 1e-9)
        for before, after in (scores[y, x - 1 : x + 2 : 2], scores[y - 1 : y + 2 : 2, x])
    ]
    contrast = area[y : y + 2 * half + 1, x : x + 2 * half + 1].std() / template.std()
    return score, expected + (np.add((x, y), between) - _NUDGE) / _FINE, float(contrast)


def _agreeing(was: Array, now: Array) -> Array:
    """The largest group of landmarks that have moved as one."""
    before, after = was @ [1, 1j], now @ [1, 1j]
    best = abs(after - before) < _AGREE / 2
    for one, other in combinations(range(len(was)), 2):
        turn = (after[one] - after[other]) / (before[one] - before[other])
        group = abs(after[one] + (before - before[one]) * turn - after) < _AGREE
        if abs(math.log(abs(turn))) < 0.1 and group.sum() > best.sum():
            best = group
    return np.asarray(best)


def _bump(was: Array, now: Array, errors: Array) -> Array:
    """The homography that moves the landmarks so, kept as near to a rigid movement as they allow."""
    x, y = was.T
    one, zero = np.ones_like(x), np.zeros_like(x)
    effects = np.vstack([np.c_[one, zero, -y, x, x, y, -x * x, -x * y], np.c_[zero, one, x, y, -y, x, -x * y, -y * y]])
    weights = 1 / np.tile(errors, 2)
    system = np.vstack([effects * weights[:, None], np.diag(1 / _GIVE)])
    across, away, turn, scale, stretch, shear, *tilt = np.linalg.lstsq(
        system, np.r_[(now - was).T.ravel() * weights, np.zeros(8)]
    )[0]
    return np.array(
        [[1 + scale + stretch, shear - turn, across], [shear + turn, 1 + scale - stretch, away], [*tilt, 1]]
    )


def _reposed(pose: Pose, bump: Array, picture: Picture) -> Pose | None:
    try:
        return Pose.checked(carry(pose.mat_to_picture @ bump, pose.spots[:, :2]), size_of(picture))
    except ValueError:
        return None
