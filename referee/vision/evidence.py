"""Turning a look into evidence for the judge."""

from __future__ import annotations

import numpy as np

from referee.arrays import Array
from referee.rules.position import SQUARES
from referee.sighting import Evidence, Sighting
from referee.vision import outputs
from referee.vision.aim import advice
from referee.vision.anchor import Anchor, changes_since
from referee.vision.stacks import Look
from referee.vision.tile_set import TileSet

# Buried colours count for less than heights and tops, and for little in a set that hides them.
_BURIED_SHOWN, _BURIED_HIDDEN = 0.7, 0.3
_MISREAD = 2.0  # nats


def _tempered(nats: Array) -> Array:
    """The network is trained on renderings, so its most extreme odds are not to be believed of real sets."""
    size = abs(nats)
    return np.asarray(np.sign(nats) * np.minimum(np.minimum(size, 3 + 0.7 * size), 14))


def _misread(anchor: Anchor, tiles: TileSet) -> dict[int, tuple[str, float]]:
    """Stacks known to be other than they look, say after a correction. They will look no better under a shadow."""
    pairs = zip(sighting(anchor.look, tiles).squares, anchor.position.stacks, strict=True)
    return {n: (stack, cost) for n, (seen, stack) in enumerate(pairs) if (cost := seen.cost(stack)) > _MISREAD}


def sighting(look: Look, tiles: TileSet, anchor: Anchor | None = None, *, boldness: float = 1.0) -> Sighting:
    changes = changes_since(anchor, look, tiles)
    tops, strange = tiles.whose(look)
    costs = changes.heights - look.heights
    heights = boldness * _tempered(costs - costs.min(1, keepdims=True))
    differs = boldness * _tempered(look.answers[:, outputs.DIFFERS].reshape(9, -1, outputs.BURIED))
    differs *= _BURIED_SHOWN if tiles.sides_show_colour else _BURIED_HIDDEN
    forgiven = _misread(anchor, tiles) if anchor else {}
    squares = tuple(
        Evidence(
            tuple(heights[n].tolist()),
            float(_tempered(tops[n])),
            tuple(map(tuple, differs[n].tolist())),
            changes.unmoved.get(n),
            changes.disturbed.get(n),
            strange=bool(strange[n]) and n not in changes.unmoved,
            forgiven=None if n in changes.disturbed else forgiven.get(n),
        )
        for n in range(9)
    )
    strays = tuple(square for square in SQUARES if look.stray[square])
    return Sighting(squares, bool(look.hand_in_sight.any()), strays, advice(look.view, tiles))
