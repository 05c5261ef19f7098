"""A camera's picture of the empty mat, and finding that same mat in another picture."""

from __future__ import annotations

from dataclasses import dataclass

from referee._arrays import Array, Picture
from referee._vision import light
from referee._vision.follow import Follower
from referee._vision.pose import Pose
from referee._vision.view import View, size_of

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
            expected = Pose.from_marks(marks, size)
            fix = Follower(self.empty).find(picture, expected)
            if fix and self._shows(picture, fix.pose):
                return fix.pose
        return None

    def _shows(self, picture: Picture, pose: Pose) -> bool:
        view = View.of(picture, pose)
        return light.likeness(view, self.empty.laid_over(view)) > _SAME_SCENE
