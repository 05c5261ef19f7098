"""Finding the squares that a reflection has washed out."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array
from referee.vision.config import CONFIG
from referee.vision.view import View

BURNT_OUT = 250

_PER_SPACING = 15
_DISTANCES = np.hypot(*(np.indices((_PER_SPACING,) * 2) - _PER_SPACING // 2)).ravel() / _PER_SPACING
_AROUND_TILE = (_DISTANCES > 0.33) & (_DISTANCES < 0.47)
_ON_TILE = _DISTANCES < 0.3


def washed_out(view: View) -> Array:
    """For each square, whether it lies under a white veil. Mere bright light would leave the darks dark."""
    flat = view.flat(_PER_SPACING, 1.5)[: 3 * _PER_SPACING, : 3 * _PER_SPACING]
    cells = flat.reshape(3, _PER_SPACING, 3, _PER_SPACING, 3).swapaxes(1, 2).reshape(9, -1, 3)
    around = np.sort(cells[:, _AROUND_TILE], axis=1)[:, _AROUND_TILE.sum() // 3].astype(int)
    usual = np.median(around, axis=0)
    lift, is_burnt = around - usual, around >= BURNT_OUT
    is_lifted = ((lift > CONFIG.glare_lift) | is_burnt).all(1) & (usual.min() < BURNT_OUT - CONFIG.glare_headroom)
    is_white = lift.max(1) - np.where(is_burnt, np.inf, lift).min(1) < CONFIG.glare_tint
    return np.asarray(is_lifted & is_white & (cells[:, _ON_TILE].min((1, 2)) > CONFIG.glare_darkest))
