"""`cv2.SIFT` and `cv2.BFMatcher`. OpenCV.js has no SIFT, so the features are ORB's, and are matched by their bits."""

from __future__ import annotations

from typing import NamedTuple

from referee.app.adapters.bridge import call
from referee.common.arrays import Array, Picture

_LEAST_CORNER_CONTRAST = 5  # of 255; ORB's usual 20 finds too little in a table's grain


class KeyPoint(NamedTuple):
    pt: tuple[float, float]


class DMatch(NamedTuple):
    queryIdx: int
    trainIdx: int
    distance: float


class SIFT:
    def __init__(self, count: int) -> None:
        self._count = count

    @classmethod
    def create(cls, count: int, *, contrastThreshold: float) -> SIFT:
        return cls(count)

    def detectAndCompute(self, picture: Picture, mask: None) -> tuple[list[KeyPoint], Array | None]:
        points, features = call("opencv.orb", picture, self._count, _LEAST_CORNER_CONTRAST)
        return [KeyPoint((x, y)) for x, y in points], features


class BFMatcher:
    def knnMatch(self, features: Array, others: Array, count: int) -> list[list[DMatch]]:
        return [[DMatch(*match) for match in nearest] for nearest in call("opencv.nearest", features, others, count)]
