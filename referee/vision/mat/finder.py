"""Finding the mat in one picture: nine places in a grid, each with an X or a stack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import Crop
from referee.vision.mat.marks import as_seen_from_near, nearest_turn, overlap, renamed
from referee.vision.mat.pose import GRID, Pose, are_inside, carry
from referee.vision.mat.scale import scaling, shrunk, size_of
from referee.vision.networks import Networks
from referee.vision.networks.outputs import STRIDE, sigmoid

_CENTRES = 3  # peaks tried for a grid's middle
_NEIGHBOURS = 11  # and round each of those
_FEWEST_NODES = 6  # a row may be out of the picture
_FIRST_SLACK = 0.5  # on top of the miss that a peak is allowed
_FREEHAND_SLACK = 1.5
_SHOWS_CROSS = 0.6  # the chance that it takes
_ROUND_THE_MAT = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if 2 in (abs(x), abs(y))])
_MOST_FURTHER = 3  # of those places, that may seem to be more of the mat
_FURTHER_BELIEF = 0.25
_CLOSER_REACH = 2.5  # spacings
_NO_PEAK = -1


@dataclass(frozen=True, eq=False)
class Grid:
    """Nine places that may be a mat."""

    marks: Array  # pixels
    beliefs: Array  # in each place, from 0 to 1
    crosses: Array  # whether each shows its X
    centre: float  # the belief that the middle place is a mat's middle

    @property
    def belief_in_places(self) -> float:
        """It leaves out the two weakest."""
        return float(np.sort(self.beliefs)[2:].mean())

    @property
    def belief(self) -> float:
        """The belief in the whole."""
        return float(np.sqrt(self.centre * self.belief_in_places))

    @property
    def weight(self) -> float:
        """How well it explains its part of the picture. A mat's own X's outweigh a grid of spares, dots or knots."""
        return self.belief * (1 + float(self.beliefs[self.crosses].sum()) / 9)

    def named_like(self, marks: Array) -> Grid:
        turn = nearest_turn(self.marks, marks)
        return Grid(renamed(self.marks, turn), renamed(self.beliefs, turn), renamed(self.crosses, turn), self.centre)


class _Peaks(NamedTuple):
    """The peaks of one of the finder's maps, best first."""

    xy: Array  # pixels
    beliefs: Array
    rows: Array  # of the map
    columns: Array


class _GridFit(NamedTuple):
    """A grid laid over some peaks."""

    marks: Array
    members: Array  # the peak at each mark, or _NO_PEAK
    score: float  # the belief that it takes in


class Finder:
    """The finder network, and the fitting of grids to what it marks."""

    def __init__(self, networks: Networks, config: VisionConfig) -> None:
        self._networks = networks
        self._config = config

    def is_mat(self, grid: Grid) -> bool:
        """Whether the grid would be believed with no mat expected there."""
        is_whole = np.count_nonzero(grid.beliefs) >= 8  # or it may be a real grid's corner
        config, crosses = self._config, grid.crosses.sum()
        # The middle of an uneven grid hardly looks like one, but its X's speak for it.
        is_plain = crosses >= config.plain_mat_crosses and grid.belief_in_places >= config.plain_mat_belief
        least_belief = config.known_mat_belief if is_plain else config.new_mat_belief
        return bool(is_whole and crosses >= config.fewest_crosses and grid.belief >= least_belief)

    def find(self, picture: Picture, sides_px: Sequence[int] = ()) -> list[Grid]:
        """Every mat in the picture, the most prominent first; or else the likeliest grid, if there is one.

        It is looked for at each of these sizes, or at all. A rival reading of the same X's is left out.
        """
        usual, *_ = sides_px = sides_px or self._config.search_sides_px
        grids: list[Grid] = []
        for side in sides_px:
            if side <= usual or not any(map(self.is_mat, grids)):  # a larger picture is slow, and shows only small mats
                grids += self._grids_at(picture, side)
        mats: list[Grid] = []
        for grid in sorted(filter(self.is_mat, grids), key=lambda grid: -grid.weight):
            if not any(overlap(grid.marks, mat.marks) for mat in mats):
                mats.append(grid.named_like(as_seen_from_near(grid.marks)))
        mats.sort(key=lambda mat: -_prominence(mat.marks, size_of(picture)))
        return mats or sorted(grids, key=lambda grid: -grid.belief)[:1]

    def find_near(self, picture: Picture, expected: Pose) -> Grid | None:
        """The grid within a spacing or so of where it is expected, named as expected."""
        crop = self._at_trained_scale(picture, expected, _CLOSER_REACH)
        best = next(self._grids(crop.picture, crop.from_whole, size_of(picture)), None)
        return best.named_like(expected.marks) if best else None

    def feet(self, picture: Picture, pose: Pose, reach: float) -> Array:
        """The pixels on which piles of tiles stand, within `reach` spacings of the centre, the plainest first."""
        crop = self._at_trained_scale(picture, pose, reach)
        maps = self._networks.run_finder(crop.picture)
        peaks = self._peaks(maps.feet, np.zeros_like(maps.offsets))  # the offsets lead only to nodes
        plain = peaks.xy[peaks.beliefs > self._config.spare_belief]
        return crop.in_whole(plain) if len(plain) else plain

    def _grids_at(self, picture: Picture, side_px: int) -> Iterator[Grid]:
        size_wh = size_of(picture)
        scale = min(2.0, side_px / max(size_wh))
        if min(size_wh) * scale < 32:
            return
        for rough in self._grids(shrunk(picture, scale), scaling(scale), size_wh):
            # The network is surest, and most exact, at the scale that it was trained at.
            if grid := self.find_near(picture, Pose.from_marks(rough.marks, size_wh)):
                yield grid

    def _at_trained_scale(self, picture: Picture, pose: Pose, reach: float) -> Crop:
        return Crop.of(picture, pose, reach, self._config.finder_spacing_px / pose.spacing_px)

    def _grids(self, small: Picture, from_whole: Array, whole_wh: tuple[int, int]) -> Iterator[Grid]:
        """The grid round each likely middle, in the whole picture's pixels."""
        maps = self._networks.run_finder(small)
        nodes = self._peaks(maps.nodes, maps.offsets)
        middles = self._peaks(maps.centres, maps.offsets)
        shows_cross = maps.cross_chances(nodes.rows, nodes.columns) > _SHOWS_CROSS
        for middle, centre in zip(middles.xy[:_CENTRES], middles.beliefs, strict=False):
            near = np.argsort(np.linalg.norm(nodes.xy - middle, axis=1) / nodes.beliefs**0.5)[:_NEIGHBOURS]
            fit = self._best_fit(middle, nodes.xy[near], nodes.beliefs[near])
            if fit is None:
                continue
            marks = carry(np.linalg.inv(from_whole), fit.marks)
            if not Pose.if_plausible(marks, whole_wh) or self._is_part_of_pattern(fit.marks, nodes):
                continue
            has_peak = fit.members != _NO_PEAK
            members = near[fit.members]
            beliefs = np.where(has_peak, nodes.beliefs[members], 0)
            beliefs[~are_inside(marks, whole_wh)] = centre  # a place out of the picture is as likely as the rest
            yield Grid(marks, beliefs, has_peak & shows_cross[members], float(centre))

    def _is_part_of_pattern(self, marks: Array, nodes: _Peaks) -> bool:
        """Whether the grid goes on beyond these nine places, as a tablecloth's does."""
        on_mat = carry(np.linalg.inv(cv2.findHomography(GRID, marks)[0]), nodes.xy)
        is_in_line = abs(on_mat - _ROUND_THE_MAT[:, None]).max(2) < self._config.node_miss
        further_places = (is_in_line & (nodes.beliefs > _FURTHER_BELIEF)).any(1)
        return bool(further_places.sum() > _MOST_FURTHER)

    def _peaks(self, logits: Array, offset_maps: Array) -> _Peaks:
        belief = sigmoid(logits)
        is_peak = (belief >= cv2.dilate(belief, np.ones((3, 3)))) & (belief > self._config.least_peak)
        rows, columns = np.argwhere(is_peak)[np.argsort(-belief[is_peak])].T
        offsets = offset_maps[:, rows, columns].T
        xy = (np.c_[columns, rows] + offsets + 0.5) * STRIDE - 0.5
        # A peak that falls between cells is lower in each.
        heights = belief[rows, columns] * np.exp((offsets.clip(-0.5, 0.5) ** 2).sum(1) / 2)
        return _Peaks(xy, heights.clip(max=1), rows, columns)

    def _best_fit(self, middle: Array, xy: Array, beliefs: Array) -> _GridFit | None:
        """The grid round `middle` that takes in most belief. Each pair of peaks is tried for its two axes."""
        best: _GridFit | None = None
        for one, other in combinations(xy - middle, 2):
            area = one[0] * other[1] - one[1] * other[0]
            if abs(area) < max(30, 0.2 * np.linalg.norm(one) * np.linalg.norm(other)):
                continue
            across, away = (one, other) if area < 0 else (other, one)
            fit = self._refined(np.array([[*across, 0], [*away, 0], [*middle, 1]]).T, xy, beliefs)
            if fit is None:
                continue
            if best is None or fit.score > best.score:
                best = fit
            if _NO_PEAK not in fit.members and beliefs[fit.members].min() > self._config.known_mat_belief:
                break
        return best

    def _refined(self, to_picture: Array, xy: Array, beliefs: Array) -> _GridFit | None:
        """The grid that a first guess at its homography leads to, if enough peaks lie on it."""
        # The first guess knows nothing of perspective. The second may have left out an X drawn far out of line.
        for slack in (_FIRST_SLACK, _FREEHAND_SLACK * beliefs, _FIRST_SLACK * beliefs):
            distances = np.linalg.norm(carry(np.linalg.inv(to_picture), xy) - GRID[:, None], axis=2)
            members = _matched(distances / (self._config.node_miss * (1 + slack)))
            met = members != _NO_PEAK
            if met.sum() < _FEWEST_NODES:
                return None
            to_picture = cv2.findHomography(GRID[met], xy[members[met]])[0]
            if to_picture is None or abs(np.linalg.det(to_picture)) < 1e-3:
                return None
        misses = distances[np.arange(len(GRID)), members]
        return _GridFit(
            marks=np.where(met[:, None], xy[members], carry(to_picture, GRID)),
            members=members,
            score=float((beliefs[members] * (1 - misses))[met].sum()),
        )


def _matched(misses: Array) -> Array:
    """A peak of its own for each place, the closest pairs first. A miss of 1 is too far."""
    members = [_NO_PEAK] * len(GRID)
    is_near = misses < 1
    for place, peak in np.argwhere(is_near)[misses[is_near].argsort()].tolist():
        if members[place] == _NO_PEAK and peak not in members:
            members[place] = peak
    return np.array(members)


def _prominence(marks: Array, size_wh: tuple[int, int]) -> float:
    """How large and how central a mat is. One that is wholly in the picture comes before any that is not."""
    off_centre = float(np.linalg.norm(marks[4] / size_wh - 0.5))
    size = float(np.sqrt(cv2.contourArea(cv2.convexHull(marks.astype(np.float32)))))
    return size * (1 - off_centre) if are_inside(marks, size_wh).all() else -1 / size
