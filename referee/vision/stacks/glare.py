"""Finding the squares that a reflection has washed out."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import Crop

BURNT_OUT = 250

_PER_SPACING = 15
_DISTANCES = np.hypot(*(np.indices((_PER_SPACING,) * 2) - _PER_SPACING // 2)).ravel() / _PER_SPACING  # from the X
# A small veil fades before the outer ring, and a wide tile covers the inner.
_RINGS = ((_DISTANCES > 0.33) & (_DISTANCES < 0.47), _DISTANCES > 0.45)
_ON_TILE = _DISTANCES < 0.3


def washed_out(crop: Crop, seem_bare: Array, were_glared: Array, config: VisionConfig) -> Array:
    """For each square, whether a white veil hides it. Mere bright light leaves the darks dark, or a bare X plain."""
    flat = crop.flat(_PER_SPACING, 1.5)[: 3 * _PER_SPACING, : 3 * _PER_SPACING]
    pixels = flat.reshape(3, _PER_SPACING, 3, _PER_SPACING, 3).swapaxes(1, 2).reshape(9, -1, 3)  # by square
    return np.asarray(np.any([_veiled(pixels, ring, seem_bare, were_glared, config) for ring in _RINGS], axis=0))


def _veiled(pixels: Array, ring: Array, seem_bare: Array, were_glared: Array, config: VisionConfig) -> Array:
    """Whether each square is washed out, going by one ring of the mat round its X."""
    around = np.sort(pixels[:, ring], axis=1)[:, ring.sum() // 3].astype(int)  # the mat's colour
    usual = np.median(around, axis=0)
    lift = around - usual
    is_burnt = around >= BURNT_OUT
    has_headroom = usual.min() < BURNT_OUT - config.glare_headroom
    is_lifted = ((lift > config.glare_lift) | is_burnt).all(1)
    is_white = lift.max(1) - np.where(is_burnt, np.inf, lift).min(1) < config.glare_tint
    # A dark stack and its shadow dull a veil that was plain on the bare mat.
    is_veiled = (has_headroom & is_lifted & is_white) | (were_glared & (lift > config.lasting_glare_lift).all(1))
    darkest = pixels[:, _ON_TILE].min((1, 2))
    shows_cross = seem_bare & (darkest < around.min(1) - config.plain_cross)
    return np.asarray(is_veiled & (darkest > config.glare_darkest) & ~shows_cross)
