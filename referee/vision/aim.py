"""Whether the camera's angle, distance and light will do."""

from __future__ import annotations

import math

import numpy as np

from referee.vision.config import CONFIG
from referee.vision.glare import BURNT_OUT
from referee.vision.observation import Advice
from referee.vision.stacks import Look
from referee.vision.tile_set import TileSet

_EDGES_NARROW_DEG = 40  # above this, lowering the camera shows more of a thin tile than coming closer


def advice(look: Look, tiles: TileSet) -> tuple[Advice, ...]:
    """What would help, the most useful first."""
    view = look.view
    elevation, spacing = view.pose.elevation, view.pose.spacing_px
    thin = tiles.thickness.spacings * spacing * math.cos(math.radians(elevation)) < CONFIG.thinnest_edge_px
    steep = elevation > CONFIG.elevations_deg[1] or (thin and elevation > _EDGES_NARROW_DEG)
    mat = view.flat(6, 1.4)
    found = {
        Advice.COLOURS_ALIKE: tiles.colours_apart < CONFIG.other_colour,
        Advice.TOO_STEEP: steep,
        Advice.TOO_LOW: elevation < CONFIG.elevations_deg[0],
        Advice.TOO_FAR: spacing < CONFIG.smallest_spacing_px or (thin and not steep),
        Advice.DIM: np.percentile(view.picture[::8, ::8], 95) < CONFIG.dim,
        # A white mat may be burnt out all over, and still be read.
        Advice.GLARE: CONFIG.glare_share < (mat.min(2) > BURNT_OUT).mean() < 0.5,
    }
    held = [each for each, holds in found.items() if holds]
    return tuple(dict.fromkeys([Advice.GLARE, *held] if look.glared.any() else held))
