"""Turning a look into evidence for the judge."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from referee.arrays import Array
from referee.observation import Evidence, Sighting
from referee.rules.position import SQUARES
from referee.vision import colours, outputs
from referee.vision.config import CONFIG
from referee.vision.portraits import KNOWN
from referee.vision.stacks import Look, SquareReading
from referee.vision.tile_set import TileSet

_HEIGHTS = np.arange(outputs.TALLEST + 1)


def sighting(look: Look, known: TileSet, *, buried_weight: float = CONFIG.buried_weight) -> Sighting:
    tops, strange, squares = colours.top_odds(look, known), colours.strange(look, known), []
    for n, (reading, agreed) in enumerate(zip(look.readings, look.agreed, strict=True)):
        seen = _evidence(reading, tops[n], buried_weight)
        if look.hidden[n] or strange[n]:
            seen = replace(seen, covered=bool(look.hidden[n]), strange=bool(strange[n]))
        elif agreed and look.untouched[n] > CONFIG.untouched:
            seen = replace(seen, unmoved=agreed.stack)
        elif agreed and agreed.reading and look.untouched[n] > CONFIG.disturbed:
            # A stack known to be other than it looks, say after a correction, will look no better under a shadow.
            then = agreed.reading
            top_then = 0.0 if then.tiles.palette is None else float(then.answers[outputs.TOP][:2] @ [1, -1])
            misread = _evidence(then, top_then, buried_weight).cost(agreed.stack)
            seen = replace(seen, forgiven=(agreed.stack, misread) if misread > CONFIG.misread else None)
        squares.append(seen)
    loose = (look.answers[:, outputs.STRAY] > CONFIG.stray) & ~look.hidden
    return Sighting(tuple(squares), look.hand_in_sight, tuple(square for square in SQUARES if loose[square]))


def _evidence(reading: SquareReading, top: float, buried_weight: float) -> Evidence:
    fits = reading.answers[outputs.HEIGHT]
    if not reading.earlier and reading.tiles.thickness.doubt > KNOWN:  # one tile is then easily taken for two thin ones
        fits = fits - CONFIG.each_tile * (_HEIGHTS - 1).clip(min=0)
    if reading.earlier:
        rises = (_HEIGHTS - len(reading.earlier)).clip(-outputs.MOST_RISE, outputs.MOST_RISE) + outputs.MOST_RISE
        fits = fits + reading.answers[outputs.RISE][rises]
    differs = buried_weight * _tempered(reading.answers[outputs.DIFFERS].reshape(-1, outputs.BURIED))
    heights = tuple(_tempered(fits.max() - fits).tolist())
    return Evidence(heights, float(_tempered(np.array(top))), tuple(map(tuple, differs.tolist())))


def _tempered(nats: Array) -> Array:
    size = abs(nats)
    return np.asarray(np.sign(nats) * np.minimum(np.minimum(size, 3 + 0.7 * size), CONFIG.most_odds))
