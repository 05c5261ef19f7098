"""The spare tiles beside the mat. They are often piled up, and a pile shows a tile's thickness better than one does."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision import outputs
from referee.vision.config import CONFIG
from referee.vision.finding import peaks
from referee.vision.inference import finder_maps
from referee.vision.pose import Pose, carry
from referee.vision.stacks import SquareReading, StackReader
from referee.vision.tile_set import TileSet
from referee.vision.view import View, size_of

_OFF_THE_MAT = 1.5  # spacings from the centre
_MARGIN = 0.4  # spacings from the picture's edge, within which a pile may be cut off


def read_spares(picture: Picture, pose: Pose, tiles: TileSet) -> list[SquareReading]:
    if not len(feet := _feet(picture, pose)):
        return []
    view = View.of(picture, pose, CONFIG.spares[1] + _MARGIN)
    # To the reader, a pile's foot is one more X.
    beside = View(view.picture, Pose(view.pose.projection, carry(view.from_whole, feet)), view.from_whole)
    readings = [StackReader().read(beside, number, tiles) for number in range(len(feet))]
    return [
        each for each in readings if each.height and each.answers[[outputs.UNDER_HAND, outputs.UNDER_THING]].max() < 0
    ]


def _feet(picture: Picture, pose: Pose) -> Array:
    """The pixels on which the plainest piles stand."""
    view = View.of(picture, pose, CONFIG.spares[1], CONFIG.finder_spacing_px / pose.spacing_px)
    xy, beliefs, _ = peaks(finder_maps(view.picture), outputs.FOOT, offset=False)
    if not len(xy := xy[beliefs > CONFIG.spare_belief]):
        return xy
    feet, margin = carry(np.linalg.inv(view.from_whole), xy), _MARGIN * pose.spacing_px
    out = abs(carry(np.linalg.inv(pose.mat_to_picture), feet)).max(1)
    whole = ((feet > (margin, 2 * margin)) & (feet < np.subtract(size_of(picture), margin))).all(1)
    return np.asarray(feet[(out > _OFF_THE_MAT) & (out < CONFIG.spares[1]) & whole][: CONFIG.most_spares])
