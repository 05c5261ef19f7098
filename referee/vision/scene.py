"""A camera's picture of the empty mat, and finding that same mat in another picture."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision import light
from referee.vision.follow import Follower
from referee.vision.pose import Pose, carry
from referee.vision.view import View, size_of

_FEWEST_FEATURES = 12
_SAME_SCENE = 0.5  # see light.likeness


@dataclass(frozen=True, eq=False)
class Scene:
    empty: View
    marks: Array  # in the whole picture
    size_wh: tuple[int, int]

    @classmethod
    def of(cls, picture: Picture, pose: Pose) -> Scene:
        return cls(View.of(picture, pose), pose.marks, size_of(picture))

    def locate(self, picture: Picture) -> Pose | None:
        """The mat in a picture of this scene, at any resolution, with tiles on it and the camera nudged."""
        size = size_of(picture)
        ratios = (size[0] / self.size_wh[0], size[1] / self.size_wh[1], max(size) / max(self.size_wh))
        # A camera with another shape of picture keeps the middle, and its width, its height or (turned) its scale.
        for scale in {round(ratio, 2): ratio for ratio in ratios}.values():
            marks = (self.marks + 0.5 - [side / 2 for side in self.size_wh]) * scale + [side / 2 - 0.5 for side in size]
            if pose := self._locate_near(picture, Pose.from_marks(marks, size)):
                return pose
        return None

    def _locate_near(self, picture: Picture, expected: Pose) -> Pose | None:
        follower = Follower(self.empty)
        near = follower.nearby(picture, expected)
        if near and near.pose is expected and self._likeness(picture, expected) > _SAME_SCENE:
            return expected
        poses = [near.pose] if near and near.landmarks > 3 else []
        if by_table := self._by_features(picture, expected):
            fix = follower.nearby(picture, by_table)
            poses.append(fix.pose if fix else by_table)
        poses += [fix.pose for fix in follower.further(picture, expected)]
        likenesses = [self._likeness(picture, pose) for pose in poses]
        enough = max(_SAME_SCENE, max(likenesses, default=0) - 0.1)
        return next((pose for pose, likeness in zip(poses, likenesses, strict=True) if likeness > enough), None)

    def _by_features(self, picture: Picture, expected: Pose) -> Pose | None:
        """Goes by the table's grain and clutter as well, which show even when every X is covered."""
        view, sift = View.of(picture, expected, 6), cv2.SIFT.create(1500, contrastThreshold=0.015)
        (then, known), (now, found) = (sift.detectAndCompute(each.picture, None) for each in (self.empty, view))
        if min(len(then), len(now)) < _FEWEST_FEATURES:
            return None
        matches = [
            best for best, second in cv2.BFMatcher().knnMatch(known, found, 2) if best.distance < 0.8 * second.distance
        ]
        if len(matches) < _FEWEST_FEATURES:
            return None
        pairs = np.array([(then[match.queryIdx].pt, now[match.trainIdx].pt) for match in matches])
        moved, agreeing = cv2.findHomography(pairs[:, 0], pairs[:, 1], cv2.RANSAC, 2.0)
        if moved is None or agreeing.sum() < _FEWEST_FEATURES:
            return None
        to_picture = expected.mat_to_picture @ np.linalg.inv(view.pose.mat_to_picture)
        try:
            return Pose.checked(carry(to_picture @ moved, self.empty.pose.marks), size_of(picture))
        except ValueError:
            return None

    def _likeness(self, picture: Picture, pose: Pose) -> float:
        view = View.of(picture, pose)
        return light.likeness(view, self.empty.laid_over(view)) if pose.is_inside(size_of(picture)) else 0.0
