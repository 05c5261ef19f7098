"""Finding a backdrop's own mat in another picture."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat import light
from referee.vision.mat.backdrop import Backdrop
from referee.vision.mat.crop import Crop
from referee.vision.mat.finder import Finder
from referee.vision.mat.pose import Pose, carry
from referee.vision.mat.registration import Registration
from referee.vision.mat.scale import size_of

_FEWEST_MATCHES = 12
_LEAST_LIKENESS = 0.5
_FEATURES_REACH = 6  # spacings


class Locator:
    """Finds a mat that has been seen before, at any resolution and with any tiles on it."""

    def __init__(self, finder: Finder, config: VisionConfig) -> None:
        self._finder = finder
        self._config = config

    def locate(self, backdrop: Backdrop, picture: Picture, *, thorough: bool) -> Pose | None:
        """The pose of the backdrop's mat in this picture. Only a `thorough` search finds one that has moved."""
        best = None
        most_shared = self._config.least_shared_detail
        for rough in self._guesses(backdrop, picture, thorough):
            pose = self._polished(backdrop.crop, picture, rough)
            crop = Crop.of(picture, pose)
            shared = light.shared_detail(crop, backdrop.crop)
            is_better = shared > most_shared and pose.is_inside(size_of(picture))
            if is_better and light.likeness(crop, backdrop.crop) > _LEAST_LIKENESS:
                best = pose
                most_shared = shared
                if shared > self._config.same_mat:
                    break
        return best

    def _guesses(self, backdrop: Backdrop, picture: Picture, thorough: bool) -> Iterator[Pose]:
        unmoved = _unmoved_poses(backdrop, size_of(picture))
        yield from unmoved
        if not thorough:
            return
        for expected in unmoved:
            for marks in self._moved_marks(backdrop.crop, picture, expected):
                if pose := Pose.if_plausible(marks, size_of(picture)):
                    yield pose

    def _moved_marks(self, then: Crop, picture: Picture, expected: Pose) -> Iterator[Array]:
        near = self._finder.find_near(picture, expected)
        for grid in [near] if near else self._finder.find(picture):
            yield grid.named_like(expected.marks).marks
        matched = _marks_by_features(then, picture, expected)
        if matched is not None:
            yield matched

    def _polished(self, then: Crop, picture: Picture, rough: Pose) -> Pose:
        """The pose that lays the picture exactly over the earlier crop, so that their portraits can be compared."""
        now = Crop.of(picture, rough)
        over = cv2.findHomography(now.pose.marks, then.pose.marks)[0]
        laid = cv2.warpPerspective(now.picture, over, size_of(then.picture), borderMode=cv2.BORDER_REPLICATE)
        registration = Registration(then.picture, then.pose, self._config)
        registration.take(laid)
        step = registration.follow()
        back = np.linalg.inv(over @ now.from_whole)
        return then.pose.moved(back if step is None else back @ step)


def _unmoved_poses(backdrop: Backdrop, size_wh: tuple[int, int]) -> list[Pose]:
    """Where the mat may be if the camera has stayed put.

    With another shape of picture, a camera keeps the middle, and its width, its height or (if turned) its scale.
    """
    width, height = size_wh
    width_then, height_then = backdrop.size_wh
    ratios = (width / width_then, height / height_then, max(size_wh) / max(backdrop.size_wh))
    distinct = {round(ratio, 2): ratio for ratio in ratios}.values()
    middle_then, middle = np.array([backdrop.size_wh, size_wh]) / 2 - 0.5
    return [Pose.from_marks((backdrop.marks - middle_then) * ratio + middle, size_wh) for ratio in distinct]


def _marks_by_features(then: Crop, picture: Picture, expected: Pose) -> Array | None:
    """The marks, going by the table's grain and clutter too. Those show even on a mat that the finder doesn't know."""
    now = Crop.of(picture, expected, _FEATURES_REACH)
    sift = cv2.SIFT.create(1500, contrastThreshold=0.015)
    points_then, features_then = sift.detectAndCompute(then.picture, None)
    points_now, features_now = sift.detectAndCompute(now.picture, None)
    if min(len(points_then), len(points_now)) < _FEWEST_MATCHES:
        return None
    nearest = cv2.BFMatcher().knnMatch(features_then, features_now, 2)
    matches = [best for best, second in nearest if best.distance < 0.8 * second.distance]
    if len(matches) < _FEWEST_MATCHES:
        return None
    matched_then = np.array([points_then[match.queryIdx].pt for match in matches])
    matched_now = np.array([points_now[match.trainIdx].pt for match in matches])
    moved, agreeing = cv2.findHomography(matched_then, matched_now, cv2.RANSAC, 2.0)
    if moved is None or agreeing.sum() < _FEWEST_MATCHES:
        return None
    return carry(np.linalg.inv(now.from_whole) @ moved, then.pose.marks)
