"""Where the camera and the lamps stand, and the table of numbers that tells the tracer so."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from referee.vision.mat.pose import Pose
from referee.vision.networks.inputs import SHARPEST_PX
from training import paint, solids

CLOSE_WH, WIDE_WH = (496, 416), (320, 256)  # pictures for the stack reader, and for the mat finder


def _direction(heading: float, rise: float) -> Array:
    return np.array([math.cos(heading) * math.cos(rise), math.sin(heading) * math.cos(rise), math.sin(rise)])


@dataclass(frozen=True)
class Viewpoint:
    heading: float
    rise: float
    distance: float
    roll: float

    @classmethod
    def invent(cls, rng: Generator, *, as_advised: bool) -> Viewpoint:
        shares = [0.92, 0.08, 0] if as_advised else [0.5, 0.22, 0.28]
        rise = math.radians(rng.uniform(*[(25, 58), (15, 28), (56, 88)][rng.choice(3, p=shares)]))
        heading = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25 if rng.random() < 0.5 else 9)
        return cls(heading, rise, paint.log_uniform(rng, 4.8, 15), rng.normal(0, 0.06))

    def shaken(self, rng: Generator, radians: float) -> Viewpoint:
        heading, rise = rng.normal((self.heading, self.rise), (radians * 1.5, radians))
        return replace(self, heading=heading, rise=min(rise, 1.56))

    @property
    def eye(self) -> Array:
        return _direction(self.heading, self.rise) * self.distance

    def pose(self, spots: Array, spacing_px: float) -> Pose:
        """With the centre of the mat at pixel 0, 0."""
        towards, right = _direction(self.heading, self.rise), _direction(self.heading + np.pi / 2, 0)
        turn = cv2.Rodrigues(np.array([0, 0, self.roll]))[0] @ np.array([right, np.cross(right, towards), -towards])
        focal = spacing_px * self.distance
        projection = np.diag([focal, focal, 1]) @ np.c_[turn, [0, 0, self.distance]]
        return Pose(projection, Pose(projection, spots).project(np.c_[spots, np.zeros(9)]))

    def close(self, spots: Array, spacing_px: float, tallest: float) -> tuple[Pose, Array]:
        """A pose cropped to the stacks, and the size of its picture."""
        pose = self.pose(spots, min(spacing_px, SHARPEST_PX))
        seen = np.vstack([pose.marks, pose.project(np.c_[spots, np.full(9, min(tallest, self.eye[2] / 2, 3))])])
        margin = spacing_px * np.array([0.78, 0.8 * math.sin(self.rise) + 0.15])
        low, size = seen.min(0) - margin, np.ptp(seen, axis=0) + 2 * margin
        scale = min(1.0, *(np.array(CLOSE_WH) / size))
        return pose.moved(np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1 / scale]]) * scale), size * scale

    def wide(self, rng: Generator, spots: Array) -> Pose:
        roll = self.roll if rng.random() < 0.9 else rng.uniform(0, 2 * np.pi)
        pose = replace(self, roll=roll).pose(spots, paint.log_uniform(rng, 22, 76))
        room = np.maximum(np.array(WIDE_WH) - np.ptp(pose.marks, axis=0) - 16, 0) / 2 + (rng.random() < 0.12) * 50
        x, y = np.array(WIDE_WH) / 2 + rng.uniform(-1, 1, 2) * room - (pose.marks.min(0) + pose.marks.max(0)) / 2
        return pose.moved(np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]))


def light(rng: Generator, viewpoint: Viewpoint) -> list[float]:
    """Two lamps and a sky that together put one unit of white light on the table."""
    shares = rng.dirichlet([1.4, 0.5, 1.7]) * 0.94 + [0, 0, 0.06]
    warmth, hue = rng.choice([0.08, 0.35]), rng.choice([0.04, 0.04, 0.3])
    tints = np.exp(rng.normal(0, warmth, (3, 1)) * [-1, 0, 1] + rng.normal(0, hue, (3, 3))) * shares[:, None]
    tints /= tints.sum(0)
    fields = []
    for tint in tints[:2]:
        heading, rise = rng.uniform(0, 2 * np.pi), math.radians(rng.uniform(18, 82))
        if rng.random() < 0.08:  # straight ahead, where it glares off the tops
            heading, rise = rng.normal((viewpoint.heading + np.pi, viewpoint.rise), 0.2)
        direction = _direction(heading, float(np.clip(rise, 0.3, 1.5)))
        fields += [*direction, paint.log_uniform(rng, 0.01, 0.55), *(tint / direction[2])]
    return [*fields, *tints[2]]


def ground(rng: Generator, viewpoint: Viewpoint) -> list[float]:
    """How the table's texture lies, where the table ends, the room beyond, their gloss, and the light in crevices."""
    across, along = solids.turned(rng.uniform(0, 2 * np.pi))[:2, :2] / paint.log_uniform(rng, 4, 14)
    far = _direction(viewpoint.heading + np.pi + rng.normal(0, 0.7), 0)[:2]
    lie = [*across, rng.random(), *along, rng.random(), *far, -paint.log_uniform(rng, 2.8, 30), *paint.colour(rng) / 2]
    gloss = [rng.choice([0, 0.1, 0.3, 0.8], p=[0.4, 0.35, 0.2, 0.05]), rng.random(), paint.log_uniform(rng, 5, 80)]
    return [*lie, *gloss, rng.uniform(0.25, 1.2)]


def shot(
    pose: Pose, size_wh: Array, setting: list[float], spots: Array, groups: list[solids.Group]
) -> tuple[Array, Array]:
    """The fields of the tracer's Shot, and the owner of each solid. `setting` is a light and then a ground."""
    table, rows = solids.packed(groups)
    rays = np.linalg.inv(pose.projection[:, :3]).T
    fields = [pose.eye, rays.ravel(), size_wh, [0], setting, spots.ravel(), table.T.ravel(), rows.ravel()]
    return np.r_[*fields].astype(np.float32), rows[:, solids.OWNER].astype(int)


TEXTURES_FIELD = 14  # which of a batch's sets of textures a shot uses
