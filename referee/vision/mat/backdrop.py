"""A camera's picture of its mat, against which later pictures are measured."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.common.arrays import Array, Picture
from referee.rules.position import EMPTY, Position
from referee.vision.mat import light
from referee.vision.mat.crop import Crop
from referee.vision.mat.pose import Pose


@dataclass(frozen=True, eq=False)
class Backdrop:
    """A crop of the mat, with where it lay in the whole picture."""

    crop: Crop
    marks: Array  # in the whole picture
    size_wh: tuple[int, int]
    position: Position = EMPTY  # that the crop shows; the bare mat whenever it has been seen from here

    def crop_of(self, picture: Picture, pose: Pose) -> Crop:
        """The mat in another picture, with its light measured against this one's."""
        crop = Crop.of(picture, pose)
        return replace(crop, light=self.crop.light * light.gain(crop, self.crop))
