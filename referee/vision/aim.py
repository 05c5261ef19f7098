"""Whether the camera's angle, distance and light will do."""

from __future__ import annotations

import math

import numpy as np

from referee.vision.tile_set import TileSet
from referee.vision.view import View

LOWEST_DEGREES, HIGHEST_DEGREES = 24, 60
SMALLEST_SPACING_PX = 70
THINNEST_EDGE_PX = 3


def checks(view: View, tiles: TileSet) -> dict[str, str]:
    """What would improve the angle, the distance and the light; nothing for those that will do."""
    elevation, spacing = view.pose.elevation, view.pose.spacing_px
    edge = tiles.thickness.spacings * spacing * math.cos(math.radians(elevation))
    thin = f"the tiles' edges are under {THINNEST_EDGE_PX} pixels" if edge < THINNEST_EDGE_PX else ""
    angle = distance = light = ""
    if elevation > HIGHEST_DEGREES or (thin and elevation > 40):
        angle = f"Lower the camera: {thin or 'it must see the sides of the stacks'}."
    elif elevation < LOWEST_DEGREES:
        angle = "Raise the camera: near stacks will hide far ones."
    if spacing < SMALLEST_SPACING_PX or (thin and not angle):
        distance = f"Bring the camera closer: {thin or 'the mat is small in the picture'}."
    if np.percentile(view.picture[::4, ::4], 95) < 60:
        light = "Add some light: the picture is dark."
    return {"angle": angle, "distance": distance, "light": light}


def advice(view: View, tiles: TileSet) -> str:
    return next(filter(None, checks(view, tiles).values()), "")
