"""Where the camera is, worked out from the nine X's.

Mat coordinates are in grid spacings: the centre X is the origin, x runs from file a to file c,
y from rank 1 to rank 3, and z is up. Arrays of nine go a1, b1, c1, a2 and so on.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.common.arrays import Array

GRID = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)], float)

_USUAL_FOCAL = 0.9  # times the picture's long side: most webcams and phones
_FOCAL_SPREAD = 0.35  # as a logarithm
_DRAWING_ERROR = 0.02  # spacings by which a hand-drawn X misses its place, at least
_MOST_OUT_OF_TRUE = 0.33
_UPSIDE_DOWN = 25.0  # as unlikely as a miss of five times the drawing error
_RING = np.array([(np.cos(angle), np.sin(angle), 0) for angle in np.linspace(0, 2 * np.pi, 12, endpoint=False)])


def carry(homography: Array, xy: Array) -> Array:
    """Points taken through a homography."""
    return cv2.perspectiveTransform(np.asarray(xy, float).reshape(-1, 1, 2), homography).reshape(-1, 2)


def are_inside(xy: Array, size_wh: tuple[int, int]) -> Array:
    """Whether each point is in a picture of this size."""
    return np.asarray(((xy >= 0) & (xy < size_wh)).all(1))


def axes_of(marks: Array) -> Array:
    """As two columns, the pixels from a2 to c2 and from b1 to b3."""
    return np.asarray(np.c_[marks[5] - marks[3], marks[7] - marks[1]])


@dataclass(frozen=True, eq=False)
class Pose:
    """A pinhole camera and the pixels at which it sees the X's."""

    projection: Array  # 3 x 4, from mat coordinates to pixels
    marks: Array  # 9 x 2

    @classmethod
    def from_marks(cls, marks: Array, size_wh: tuple[int, int]) -> Pose:
        """The likeliest camera. Nine small marks say little about focal length, hence the prior."""
        marks = np.asarray(marks, float)
        points = np.c_[GRID, np.zeros(9)]
        # What no camera could explain shows how roughly the X's were drawn.
        rough_px = math.sqrt(((carry(cv2.findHomography(GRID, marks)[0], GRID) - marks) ** 2).sum() / 10)
        error_px = max(rough_px, _DRAWING_ERROR * float(np.linalg.norm(marks - marks[4], axis=1).mean()))
        width, height = size_wh
        best = cls(np.zeros((3, 4)), marks)
        least_cost = math.inf
        for zoom in np.linspace(-0.7, 1.0, 13):
            focal = _USUAL_FOCAL * max(size_wh) * math.exp(zoom)
            lens = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
            for placement in _placements(points, marks, lens):
                pose = cls(lens @ placement, marks)
                miss = pose.project(points) - marks
                cost = float((miss**2).sum()) / error_px**2 + (zoom / _FOCAL_SPREAD) ** 2
                if _is_upside_down(placement):
                    cost += _UPSIDE_DOWN
                if cost < least_cost:
                    best = pose
                    least_cost = cost
        return best

    @classmethod
    def if_plausible(cls, marks: Array, size_wh: tuple[int, int]) -> Pose | None:
        """The likeliest camera for marks that may be anything, or None if no camera would see a mat so."""
        try:
            pose = cls.from_marks(marks, size_wh)
            return pose if pose.is_plausible else None
        except (cv2.error, ValueError, ZeroDivisionError):
            return None

    def edge_px(self, spacings: float) -> float:
        """How tall something of this height looks, standing on the mat."""
        return spacings * self.spacing_px * math.cos(math.radians(self.elevation))

    def project(self, xyz: Array) -> Array:
        """The pixels at which points over the mat appear."""
        seen = np.asarray(xyz) @ self.projection[:, :3].T + self.projection[:, 3]
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def beneath(self, pixel: Array, height: float) -> Array:
        """The point of the mat, as x, y and 0, under what is seen at this pixel at this height."""
        level = self.mat_to_picture + np.outer(self.projection[:, 2], [0, 0, min(height, self.ceiling)])
        return np.append(carry(np.linalg.inv(level), pixel), 0)

    def outline(self, square: int, height: float, radius: float) -> Array:
        """The pixels round an upright cylinder on a square."""
        foot = _RING * radius + self.spots[square]
        top = foot + np.array([0, 0, min(height, self.ceiling)])
        return cv2.convexHull(self.project(np.vstack([foot, top])).round().astype(np.int32))

    @cached_property
    def mat_to_picture(self) -> Array:
        return self.projection[:, [0, 1, 3]]

    @cached_property
    def eye(self) -> Array:
        """The camera's place in mat coordinates."""
        return np.asarray(-np.linalg.solve(self.projection[:, :3], self.projection[:, 3]))

    @property
    def ceiling(self) -> float:
        """The greatest height worth projecting. Points nearer the camera's own height fly out of the picture."""
        return float(0.7 * self.eye[2])

    @cached_property
    def spots(self) -> Array:
        """Where the X's were really drawn, in mat coordinates (9 x 3)."""
        return np.asarray(np.c_[carry(np.linalg.inv(self.mat_to_picture), self.marks), np.zeros(len(self.marks))])

    @cached_property
    def elevation(self) -> float:
        """Degrees above the table, seen from the centre X."""
        return math.degrees(math.asin(self.eye[2] / np.linalg.norm(self.eye)))

    @cached_property
    def spacing_px(self) -> float:
        """How long one grid spacing looks at the centre, across the line of sight."""
        return float(np.linalg.norm(axes_of(self.marks).T / 2, 2))

    @property
    def is_plausible(self) -> bool:
        """Whether the marks are a square grid, seen from above the table."""
        if not abs(np.linalg.det(self.mat_to_picture) * np.linalg.det(self.projection[:, :3])) > 1e-9:
            return False
        out_of_true = float(abs(self.spots[:, :2] - GRID).max())
        return self.elevation > 5 and self.spacing_px > 10 and out_of_true < _MOST_OUT_OF_TRUE

    def is_inside(self, size_wh: tuple[int, int]) -> bool:
        return bool(are_inside(self.marks, size_wh).all())

    def moved(self, homography: Array) -> Pose:
        """The same camera, for a picture that has been cropped or scaled."""
        return Pose(homography @ self.projection, carry(homography, self.marks))


def _placements(points: Array, marks: Array, lens: Array) -> Iterator[Array]:
    """The camera's turn and shift. Roughly drawn X's look much the same to one upside down across the table."""
    _, turn, shift = cv2.solvePnP(points, marks, lens, np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    nearest = np.c_[cv2.Rodrigues(turn)[0], shift]
    yield nearest
    if _is_upside_down(nearest):
        _, turns, shifts, _ = cv2.solvePnPGeneric(points, marks, lens, np.zeros(4), flags=cv2.SOLVEPNP_IPPE)
        yield from (np.c_[cv2.Rodrigues(turn)[0], shift] for turn, shift in zip(turns, shifts, strict=True))


def _is_upside_down(placement: Array) -> bool:
    return bool(placement[1, 2] > 0.2)  # a camera that looks straight down has no way up
