"""Finding the mat in one picture: nine places in a grid, each with an X or a stack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision import outputs
from referee.vision.config import CONFIG
from referee.vision.inference import chances, finder_maps
from referee.vision.marks import as_seen_from_near, nearest_turn, renamed
from referee.vision.pose import GRID, Pose, carry
from referee.vision.view import View, shrunk, size_of

_NEIGHBOURS, _CENTRES = 11, 3  # peaks tried
_FEWEST_NODES = 6  # a row may be out of the picture
_ROUND = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if 2 in (abs(x), abs(y))])
_MOST_FURTHER, _FURTHER_BELIEF = 3, 0.25  # places round a mat that may seem to be more of it
_CLOSER_REACH = 2.5  # spacings


@dataclass(frozen=True, eq=False)
class Grid:
    """Nine places that may be a mat."""

    marks: Array  # pixels
    beliefs: Array  # in each place, from 0 to 1
    crosses: Array  # whether each shows its X
    centre: float  # the belief that the middle place is a mat's middle

    @property
    def belief(self) -> float:
        return float(np.sqrt(self.centre * np.sort(self.beliefs)[2:].mean()))

    @property
    def is_mat(self) -> bool:
        """Whether it would be believed with no mat expected there."""
        whole = np.sort(self.beliefs)[1] > 0  # or it may be a real grid's corner
        return bool(whole and self.belief >= CONFIG.new_mat_belief and self.crosses.sum() >= CONFIG.fewest_crosses)

    def named_like(self, marks: Array) -> Grid:
        turn = nearest_turn(self.marks, marks)
        return Grid(*(renamed(nine, turn) for nine in (self.marks, self.beliefs, self.crosses)), self.centre)  # type: ignore[call-arg,arg-type]


def find_mat(picture: Picture, sides_px: Sequence[int] = CONFIG.search_sides_px) -> Grid | None:
    """The likeliest grid in the whole picture, looked for at each of these sizes until one is a mat."""
    found: list[Grid] = []
    for scale in dict.fromkeys(min(2.0, side / max(picture.shape)) for side in sides_px):
        if min(picture.shape[:2]) * scale < 32:
            continue
        for rough in _grids(*shrunk(picture, scale), size_of(picture)):
            # The finder is surest, and most exact, at the scale that it was trained at.
            found += filter(None, [find_near(picture, Pose.from_marks(rough.marks, size_of(picture)))])
            if found and found[-1].is_mat:
                return found[-1].named_like(as_seen_from_near(found[-1].marks))
    return max(found, key=lambda grid: grid.belief, default=None)


def find_near(picture: Picture, expected: Pose) -> Grid | None:
    """The grid within a spacing or so of where it is expected, named as expected."""
    view = View.of(picture, expected, _CLOSER_REACH, CONFIG.finder_spacing_px / expected.spacing_px)
    best = next(_grids(view.picture, view.from_whole, size_of(picture)), None)
    return best and best.named_like(expected.marks)


def _grids(small: Picture, from_whole: Array, whole_wh: tuple[int, int]) -> Iterator[Grid]:
    maps = finder_maps(small)
    (xy, beliefs, cells), (middles, centres, _) = peaks(maps, outputs.NODE), peaks(maps, outputs.CENTRE)
    crosses = chances(maps[outputs.SHOWS][:, cells[:, 0], cells[:, 1]].T)[:, 0] > 0.6
    to_whole = np.linalg.inv(from_whole)
    for middle, centre in zip(middles[:_CENTRES], centres, strict=False):
        near = np.argsort(np.linalg.norm(xy - middle, axis=1) / beliefs**0.5)[:_NEIGHBOURS]
        if not (fit := _fitted(middle, xy[near], beliefs[near])):
            continue
        marks, members = carry(to_whole, fit[0]), np.where(fit[1] < 0, -1, near[fit[1]])
        try:
            Pose.checked(marks, whole_wh)
        except ValueError:  # no camera makes a square grid look like that
            continue
        on_mat = carry(np.linalg.inv(cv2.findHomography(GRID, fit[0])[0]), xy)
        further = (abs(on_mat - _ROUND[:, None]).max(2) < CONFIG.node_miss) & (beliefs > _FURTHER_BELIEF)
        if further.any(1).sum() > _MOST_FURTHER:  # a pattern, that goes on and on
            continue
        grid = Grid(marks, np.r_[beliefs, 0][members], np.r_[crosses, False][members], float(centre))
        yield replace(grid, beliefs=np.where(((marks >= 0) & (marks < whole_wh)).all(1), grid.beliefs, centre))


def peaks(maps: Array, channel: int, *, offset: bool = True) -> tuple[Array, Array, Array]:
    """The pixels, beliefs and cells of a map's peaks, best first. Only nodes have an `offset`."""
    belief = 1 / (1 + np.exp(-maps[channel].clip(-30, 30)))
    cells = np.argwhere((belief >= cv2.dilate(belief, np.ones((3, 3)))) & (belief > CONFIG.least_peak))
    cells = cells[np.argsort(-belief[cells[:, 0], cells[:, 1]])]
    offsets = maps[outputs.OFFSET][:, cells[:, 0], cells[:, 1]].T * offset
    # A peak that falls between cells is lower in each.
    height = belief[cells[:, 0], cells[:, 1]] * np.exp((offsets.clip(-0.5, 0.5) ** 2).sum(1) / 2)
    return (cells[:, ::-1] + offsets + 0.5) * outputs.STRIDE - 0.5, height.clip(max=1), cells


def _fitted(middle: Array, xy: Array, beliefs: Array) -> tuple[Array, Array] | None:
    """The nine marks of the grid round `middle` that takes in most belief, and which peak each is, or -1."""
    best: tuple[float, Array, Array] | None = None
    for one, other in combinations(xy - middle, 2):
        area = one[0] * other[1] - one[1] * other[0]
        if abs(area) < max(30, 0.2 * np.linalg.norm(one) * np.linalg.norm(other)):
            continue
        across, away = (one, other) if area < 0 else (other, one)
        to_picture = np.array([[*across, 0], [*away, 0], [*middle, 1]]).T
        # The first guess knows nothing of perspective, so it is allowed a wider miss.
        for allowed in (1.5 * CONFIG.node_miss, CONFIG.node_miss):
            misses = np.linalg.norm(carry(np.linalg.inv(to_picture), xy) - GRID[:, None], axis=2)
            nearest, miss = misses.argmin(1), misses.min(1)
            met = miss < allowed
            fit = cv2.findHomography(GRID[met], xy[nearest[met]])[0] if met.sum() >= _FEWEST_NODES else None
            if fit is None or abs(np.linalg.det(fit)) < 1e-3:
                break
            to_picture = fit
        else:
            score = float((beliefs[nearest] * (1 - miss))[met].sum())
            if best is None or score > best[0]:
                best = score, np.where(met[:, None], xy[nearest], carry(to_picture, GRID)), np.where(met, nearest, -1)
            if met.all() and beliefs[nearest].min() > CONFIG.known_mat_belief:
                break
    return best and best[1:]
