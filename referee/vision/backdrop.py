"""A camera's picture of its mat, and finding that same mat in another picture."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.rules.position import EMPTY, Position
from referee.vision import light
from referee.vision.config import CONFIG
from referee.vision.finding import find_mat, find_near
from referee.vision.pose import Pose, carry
from referee.vision.registration import Registration
from referee.vision.stacks import Settled
from referee.vision.view import View, size_of

_FEWEST_MATCHES = 12


@dataclass(frozen=True, eq=False)
class Backdrop:
    view: View
    marks: Array  # in the whole picture
    size_wh: tuple[int, int]
    position: Position = EMPTY  # that the view shows; the bare mat whenever it has been seen from here

    @property
    def bare_squares(self) -> list[Settled | None]:
        return [None if stack else Settled(self.view, is_bare=True) for stack in self.position.stacks]

    def view_of(self, picture: Picture, pose: Pose) -> View:
        """With its light measured against this backdrop's."""
        view = View.of(picture, pose)
        return replace(view, light=self.view.light * light.gain(view, self.view))

    def locate(self, picture: Picture, *, thorough: bool) -> Pose | None:
        """This mat in another picture, at any resolution and with any tiles. If `thorough`, even once moved."""
        then, best = light.detail(self.view), (CONFIG.least_shared_detail, None)
        for rough in self._guesses(picture, thorough):
            pose = self._polished(picture, rough)
            view = View.of(picture, pose)
            shared = float((light.detail(view) * then).sum())
            if shared > best[0] and pose.is_inside(size_of(picture)) and light.likeness(view, self.view) > 0.5:
                best = shared, pose  # type: ignore[assignment]
                if shared > CONFIG.same_mat:
                    break
        return best[1]

    def _guesses(self, picture: Picture, thorough: bool) -> Iterator[Pose]:
        size = size_of(picture)
        ratios = (size[0] / self.size_wh[0], size[1] / self.size_wh[1], max(size) / max(self.size_wh))
        # A camera with another shape of picture keeps the middle, and its width, its height or (turned) its scale.
        middle, middle_now = np.array([self.size_wh, size]) / 2 - 0.5
        scales = {round(ratio, 2): ratio for ratio in ratios}.values()
        expected = [Pose.from_marks((self.marks - middle) * scale + middle_now, size) for scale in scales]
        yield from expected
        for pose in expected if thorough else ():
            grid = find_near(picture, pose) or find_mat(picture)
            for marks in (grid.named_like(pose.marks).marks if grid else None, self._by_features(picture, pose)):
                with suppress(ValueError):
                    yield from () if marks is None else [Pose.checked(marks, size)]

    def _polished(self, picture: Picture, rough: Pose) -> Pose:
        """Laid exactly over this backdrop's view, so that their portraits can be compared."""
        view, then = View.of(picture, rough), self.view
        over = cv2.findHomography(view.pose.marks, then.pose.marks)[0]
        laid = cv2.warpPerspective(view.picture, over, size_of(then.picture), borderMode=cv2.BORDER_REPLICATE)
        (registration := Registration(then.picture, then.pose)).take(laid)
        step = registration.follow()
        back = np.linalg.inv(over @ view.from_whole)
        return then.pose.moved(back if step is None else back @ step)

    def _by_features(self, picture: Picture, expected: Pose) -> Array | None:
        """Goes by the table's grain and clutter as well, which show on a mat that the finder doesn't know."""
        view, sift = View.of(picture, expected, 6), cv2.SIFT.create(1500, contrastThreshold=0.015)
        (then, known), (now, found) = (sift.detectAndCompute(each.picture, None) for each in (self.view, view))
        if min(len(then), len(now)) < _FEWEST_MATCHES:
            return None
        nearest = cv2.BFMatcher().knnMatch(known, found, 2)
        matches = [best for best, second in nearest if best.distance < 0.8 * second.distance]
        if len(matches) < _FEWEST_MATCHES:
            return None
        pairs = np.array([(then[match.queryIdx].pt, now[match.trainIdx].pt) for match in matches])
        moved, agreeing = cv2.findHomography(pairs[:, 0], pairs[:, 1], cv2.RANSAC, 2.0)
        if moved is None or agreeing.sum() < _FEWEST_MATCHES:
            return None
        return carry(np.linalg.inv(view.from_whole) @ moved, self.view.pose.marks)
