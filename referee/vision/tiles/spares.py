"""The spare tiles beside the mat. They are often piled up, and a pile shows a tile's thickness better than one does."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import Crop
from referee.vision.mat.finder import Finder
from referee.vision.mat.pose import Pose, carry
from referee.vision.mat.scale import size_of
from referee.vision.stacks.reader import Reader
from referee.vision.stacks.square_reading import SquareReading
from referee.vision.tiles.tile_set import TileSet

_OFF_THE_MAT = 1.5  # spacings from the centre
_MARGIN = 0.4  # spacings from the picture's edge, within which a pile may be cut off


class SpareReader:
    """Finds the piles beside the mat, and reads them as if they stood on it."""

    def __init__(self, finder: Finder, reader: Reader, config: VisionConfig) -> None:
        self._finder = finder
        self._reader = reader
        self._config = config

    def read(self, picture: Picture, pose: Pose, tiles: TileSet) -> list[SquareReading]:
        """A reading of each of the plainest piles."""
        feet = self._feet(picture, pose)
        if not len(feet):
            return []
        crop = Crop.of(picture, pose, self._config.furthest_spares + _MARGIN)
        beside = crop.with_marks(carry(crop.from_whole, feet))  # to the reader, a pile's foot is one more X
        readings = [self._reader.read(beside, number, tiles) for number in range(len(feet))]
        return [each for each in readings if each.height and each.output.under_hand < 0 and each.output.under_thing < 0]

    def _feet(self, picture: Picture, pose: Pose) -> Array:
        """The pixels on which the plainest whole piles stand."""
        config = self._config
        feet = self._finder.feet(picture, pose, config.furthest_spares)
        if not len(feet):
            return feet
        from_centre = abs(carry(np.linalg.inv(pose.mat_to_picture), feet)).max(1)
        is_beside = (from_centre > _OFF_THE_MAT) & (from_centre < config.furthest_spares)
        margin = _MARGIN * pose.spacing_px
        is_whole = ((feet > (margin, 2 * margin)) & (feet < np.subtract(size_of(picture), margin))).all(1)
        return np.asarray(feet[is_beside & is_whole][: config.most_spares])
