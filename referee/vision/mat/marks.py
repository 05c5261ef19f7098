"""Naming a mat's nine marks."""

from __future__ import annotations

import cv2
import numpy as np

from referee.common.arrays import Array
from referee.rules.position import SQUARES
from referee.vision.mat.pose import axes_of

_MIRRORED = [6, 7, 8, 3, 4, 5, 0, 1, 2]


def renamed(nine: Array, quarters: int) -> Array:
    """Each square's row, moved to the square that `Square.turned` makes of it."""
    return np.asarray(nine[[square.turned(-quarters) for square in SQUARES]])


def nearest_turn(marks: Array, like: Array) -> int:
    """The renaming that lays these marks most as the others lie."""
    return min(range(4), key=lambda turn: float(abs(renamed(marks - marks[4], turn) - like + like[4]).sum()))


def rightness(marks: Array) -> float:
    """The cosine of the angle between the picture's right and the way that the files run; -1 for a mirrored mat."""
    axes = axes_of(marks)
    right = np.linalg.solve(axes, [1, 0])
    return float(right[0] / np.linalg.norm(right)) if np.linalg.det(axes) < 0 else -1.0


def as_seen_from_near(marks: Array) -> Array:
    """The same marks, named so that files run to the picture's right and ranks away from the camera."""
    namings = [renamed(side, quarters) for side in (marks, marks[_MIRRORED]) for quarters in range(4)]
    return max(namings, key=rightness)


def overlap(one: Array, other: Array) -> bool:
    """Whether two grids of marks take up some of the same part of the picture."""
    one, other = (cv2.convexHull(marks.astype(np.float32)) for marks in (one, other))
    return bool(cv2.intersectConvexConvex(one, other)[0] > 0)
