"""Following the picture as the camera wobbles, so that frames can be compared in the table's own frame."""

from __future__ import annotations

import math

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import bounds
from referee.vision.mat.light import grey_logs
from referee.vision.mat.pose import Pose, carry
from referee.vision.mat.scale import halved, scaling, size_of

_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.03)
_AGREEING_PX = 0.7
_CELLS = 6  # each way; features are spread over these, so that one sleeve can't outvote the table


class Registration:
    """How the picture has moved, found by tracking features on and around the mat from a key frame."""

    def __init__(self, picture: Picture, pose: Pose, config: VisionConfig) -> None:
        self._config = config
        self._halvings = max(0, math.floor(math.log2(pose.spacing_px / config.tracked_spacing_px)))
        self.to_small = scaling(0.5**self._halvings)
        self.small = self._shrunk(picture)
        self.moved = np.eye(3)  # takes the first picture's pixels to the latest one's
        self.is_locked = True
        self.renew(pose)

    def renew(self, pose: Pose) -> None:
        """Makes the latest picture, with the mat at this pose, the key frame."""
        small = pose.moved(self.to_small)
        rows, columns = bounds(small, size_of(self.small), self._config.tracked_reach)
        self._part = rows, columns
        self._to_part = scaling(1.0, (columns.start, rows.start)) @ self.to_small
        self._key = self._edges()
        self._at_key = self.moved
        self._since_key = np.eye(3)
        self._marks = carry(self._to_part, pose.marks)
        self._spacing_px = small.spacing_px
        self._features = _spread_features(self._key, self._config.features)

    @property
    def has_drifted(self) -> bool:
        """Whether the mat has gone so far since the key frame that a new one is due."""
        drift = carry(self._since_key, self._marks) - self._marks
        return bool(abs(drift).max() > self._config.renew_after * self._spacing_px)

    def take(self, picture: Picture) -> None:
        self.small = self._shrunk(picture)

    def follow(self) -> Array | None:
        """The homography to the picture last taken, from the one last followed; None if still, or lost."""
        found = self._matched()
        self.is_locked = found is not None
        if found is None:
            return None
        shift = carry(found, self._marks) - carry(self._since_key, self._marks)
        if abs(shift).max() < self._config.still_px:
            return None
        before = self.moved
        self._since_key = found
        self.moved = np.linalg.inv(self._to_part) @ found @ self._to_part @ self._at_key
        return np.asarray(self.moved @ np.linalg.inv(before))

    def _matched(self) -> Array | None:
        """The homography from the key frame to the picture last taken, if enough features agree on one."""
        if len(self._features) < self._config.fewest_features:
            return None
        guess = carry(self._since_key, self._features).astype(np.float32)
        now, found, _ = cv2.calcOpticalFlowPyrLK(
            self._key,
            self._edges(),
            self._features,
            guess,
            winSize=(11, 11),
            maxLevel=2,
            criteria=_STOP,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        kept = found.ravel() > 0
        if kept.sum() < self._config.fewest_features:
            return None
        then, now = self._features[kept], now[kept]
        fit, agreeing = cv2.estimateAffinePartial2D(then, now, None, cv2.RANSAC, _AGREEING_PX, 100)
        if fit is None or agreeing.sum() < max(self._config.fewest_features, len(self._features) / 4):
            return None
        # A fit is swayed by features that a shadow has dragged a little; the median is not.
        if np.median(np.linalg.norm(now - then, axis=1)[agreeing.ravel() > 0]) < self._config.still_px:
            return np.eye(3)
        return np.vstack([fit, [0, 0, 1]])

    def _shrunk(self, picture: Picture) -> Picture:
        for _ in range(self._halvings):
            picture = halved(picture)
        return picture

    def _edges(self) -> Picture:
        """The tracked part of the picture, without exposure or soft shade, which would pull the features along."""
        shade = grey_logs(self.small[self._part])
        return cv2.addWeighted(cv2.GaussianBlur(shade, (3, 3), 0), 3, cv2.blur(shade, (11, 11)), -3, 128)


def _spread_features(key: Picture, count: int) -> Array:
    """The strongest corner of each cell, then the second of each, and so on."""
    found = cv2.goodFeaturesToTrack(key, 6 * count, 0.02, 5)
    corners = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
    cells = (corners * _CELLS // size_of(key)) @ [1, _CELLS]
    ranks_in_cell = np.tril(cells[:, None] == cells).sum(1)
    return corners[np.argsort(ranks_in_cell, kind="stable")[:count]]
