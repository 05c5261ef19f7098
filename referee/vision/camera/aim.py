"""Whether the camera's angle, distance and light will do."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Picture
from referee.vision.config import VisionConfig
from referee.vision.observation import Advice
from referee.vision.stacks.glare import BURNT_OUT
from referee.vision.stacks.look import Look
from referee.vision.tiles.tile_set import TileSet

_EDGES_NARROW_DEG = 40  # above this, lowering the camera shows more of a thin tile than coming closer


def advice(look: Look, tiles: TileSet) -> tuple[Advice, ...]:
    """What would help, the most useful first."""
    config = look.config
    pose = look.crop.pose
    is_thin = pose.edge_px(tiles.thickness.spacings) < config.thinnest_edge_px
    is_far = pose.spacing_px < config.smallest_spacing_px  # then coming closer gains more than any lowering
    is_steep = pose.elevation > config.steepest_deg or (is_thin and not is_far and pose.elevation > _EDGES_NARROW_DEG)
    burnt_share = (look.crop.flat(6, 1.4).min(2) > BURNT_OUT).mean()
    checks = [
        (Advice.GLARE, look.glared.any()),
        (Advice.DIM, is_dim(look.crop.picture, config)),  # which dulls the colours too
        (Advice.COLOURS_ALIKE, tiles.colours_apart < config.other_colour),
        (Advice.TOO_STEEP, is_steep),
        (Advice.TOO_LOW, pose.elevation < config.lowest_deg),
        (Advice.TOO_FAR, is_far or (is_thin and not is_steep)),
        (Advice.GLARE, config.glare_share < burnt_share < 0.5),  # a white mat may be burnt out all over, and be read
    ]
    return tuple(dict.fromkeys(each for each, holds in checks if holds))


def is_dim(picture: Picture, config: VisionConfig) -> bool:
    return bool(np.percentile(picture[::8, ::8], 95) < config.dim)


def for_taller_edges(look: Look) -> Advice:
    """What would show more of each tile's edge, when nothing is plainly wrong."""
    return Advice.TOO_STEEP if look.crop.pose.elevation > _EDGES_NARROW_DEG else Advice.TOO_FAR
