"""A picture's size, and making it smaller."""

from __future__ import annotations

import cv2
import numpy as np

from referee.common.arrays import Array, Picture


def size_of(picture: Picture) -> tuple[int, int]:
    """Its width and height."""
    return picture.shape[1], picture.shape[0]


def scaling(scale: float, corner_xy: tuple[float, float] = (0, 0)) -> Array:
    """The homography of cropping at this corner and then resizing."""
    x, y = (0.5 - np.array(corner_xy)) * scale - 0.5
    return np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])


def halved(picture: Picture) -> Picture:
    rows, columns = (side // 2 for side in picture.shape[:2])
    return cv2.resize(picture[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)


def shrunk(picture: Picture, scale: float) -> Picture:
    """A copy at this scale."""
    while scale <= 0.5:  # halving is several times quicker than any other ratio
        picture = halved(picture)
        scale *= 2
    how = cv2.INTER_AREA if scale < 0.75 else cv2.INTER_LINEAR
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=how)
