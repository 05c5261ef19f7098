"""What a camera has learned, in the form that is saved and given back."""

from __future__ import annotations

from dataclasses import dataclass

from referee.vision.mat.backdrop import Backdrop
from referee.vision.tiles.tile_set import TileSet


@dataclass(frozen=True)
class Appearance:
    """How one mat and one set look to one camera."""

    backdrop: Backdrop
    tiles: TileSet
