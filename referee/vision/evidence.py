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
from referee.vision.stacks import Agreed, Look, SquareReading
from referee.vision.tile_set import TileSet

_HEIGHTS = np.arange(outputs.TALLEST + 1)


def sighting(look: Look, known: TileSet, *, buried_weight: float = CONFIG.buried_weight) -> Sighting:
    tops, strange, squares = colours.top_odds(look, known), colours.strange(look, known), []
    for n, (reading, agreed) in enumerate(zip(look.readings, look.agreed, strict=True)):
        seen = _evidence(reading, tops[n], buried_weight)
        if look.hidden[n] or strange[n]:
            seen = replace(seen, covered=bool(look.hidden[n]), strange=bool(strange[n]))
        elif agreed:
            seen = _given(agreed, seen, look.untouched[n], buried_weight)
        squares.append(seen)
    loose = (look.answers[:, outputs.STRAY] > CONFIG.stray) & ~look.hidden
    return Sighting(tuple(squares), look.hand_in_sight, tuple(square for square in SQUARES if loose[square]))


def _given(agreed: Agreed, seen: Evidence, untouched: float, buried_weight: float) -> Evidence:
    """The evidence, with what follows from the stack that was last agreed on."""
    misread = 0.0
    if then := agreed.reading:
        top_then = 0.0 if then.tiles.palette is None else float(then.answers[outputs.TOP][:2] @ [1, -1])
        misread = _evidence(then, top_then, buried_weight).cost(agreed.stack)
    # Moving shade can hide a change, so a stack that now looks like another needs better odds of being untouched.
    if untouched > CONFIG.untouched + min(max(0.0, seen.cost(agreed.stack) - misread), CONFIG.most_odds / 2):
        return replace(seen, unmoved=agreed.stack)
    # A stack known to be other than it looks, say after a correction, will look no better under a shadow.
    forgiven = max(untouched, misread if untouched > CONFIG.disturbed and misread > CONFIG.misread else 0.0)
    return replace(seen, forgiven=(agreed.stack, float(forgiven))) if forgiven else seen


def _evidence(reading: SquareReading, top: float, buried_weight: float) -> Evidence:
    fits = reading.answers[outputs.HEIGHT]
    if not reading.earlier and reading.tiles.thickness.doubt > KNOWN:  # one tile is then easily taken for two thin ones
        fits = fits - CONFIG.each_tile * (_HEIGHTS - 1).clip(min=0)
    if reading.earlier:
        rises = (_HEIGHTS - len(reading.earlier)).clip(-outputs.MOST_RISE, outputs.MOST_RISE) + outputs.MOST_RISE
        fits = fits + reading.answers[outputs.RISE][rises]
    if reading.earlier is not None:
        fits = CONFIG.compared_weight * fits - _measured_costs(reading)
    differs = buried_weight * _tempered(reading.answers[outputs.DIFFERS].reshape(-1, outputs.BURIED))
    heights = tuple(_tempered(fits.max() - fits).tolist())
    return Evidence(heights, float(_tempered(np.array(top))), tuple(map(tuple, differs.tolist())))


def _measured_costs(reading: SquareReading) -> Array:
    """Of each height, by how much the stack has grown. Its old tiles mislead both measurements alike."""
    if not reading.earlier or reading.earlier_pile is None:
        return np.zeros(len(_HEIGHTS))
    thickness, rises = reading.tiles.thickness.spacings, _HEIGHTS - len(reading.earlier)
    misled = np.clip(reading.earlier_pile / thickness - len(reading.earlier), -CONFIG.most_misled, CONFIG.most_misled)
    blur = max(1.0, np.exp(reading.answers[outputs.PILE_DOUBT]) / CONFIG.usual_pile_doubt)
    scatter = blur * np.sqrt(CONFIG.same_pile**2 + CONFIG.each_rise**2 * abs(rises))
    misses = (reading.pile / thickness - misled - _HEIGHTS) / scatter
    costs = 2.5 * np.log1p(misses**2 / 4) + np.log(scatter)  # Student's t
    return np.asarray(np.minimum(costs - costs.min(), CONFIG.most_measured))


def _tempered(nats: Array) -> Array:
    size = abs(nats)
    return np.asarray(np.sign(nats) * np.minimum(np.minimum(size, 3 + 0.7 * size), CONFIG.most_odds))
