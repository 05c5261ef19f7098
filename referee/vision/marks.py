"""Naming a mat's nine marks."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.common.arrays import Array
from referee.common.errors import InputError
from referee.rules.position import SQUARES
from referee.vision.pose import GRID, Pose, carry

_MIRRORED = [6, 7, 8, 3, 4, 5, 0, 1, 2]


def renamed(nine: Array, quarters: int) -> Array:
    """Each square's row, moved to the square that `Square.turned` makes of it."""
    return np.asarray(nine[[square.turned(-quarters) for square in SQUARES]])


def nearest_turn(marks: Array, like: Array) -> int:
    """The renaming that lays these marks most as the others lie."""
    return min(range(4), key=lambda turn: float(abs(renamed(marks - marks[4], turn) - like + like[4]).sum()))


def rightness(marks: Array) -> float:
    """The cosine of the angle between the picture's right and the way that the files run."""
    axes = np.c_[marks[5] - marks[3], marks[7] - marks[1]]
    right = np.linalg.solve(axes, [1, 0])
    return float(right[0] / np.linalg.norm(right)) if np.linalg.det(axes) < 0 else -1.0


def as_seen_from_near(marks: Array) -> Array:
    """The same marks, named so that files run to the picture's right and ranks away from the camera."""
    namings = [renamed(side, quarters) for side in (marks, marks[_MIRRORED]) for quarters in range(4)]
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
