"""Turning a look into evidence for the judge. It comes from pictures alone, and never from what the judge believes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from referee.common.arrays import Array
from referee.rules.position import SQUARES
from referee.vision import colours, outputs
from referee.vision.config import CONFIG
from referee.vision.inference import chances
from referee.vision.observation import MOST_RISE, Comparison, Evidence, Sighting
from referee.vision.portraits import KNOWN
from referee.vision.stacks import Look, SquareReading
from referee.vision.tile_set import TileSet

_HEIGHTS = np.arange(outputs.TALLEST + 1)
_RISES = np.arange(-MOST_RISE, MOST_RISE + 1)
_UNTOUCHED = Comparison(CONFIG.most_odds)


def sighting(look: Look, known: TileSet, *, buried_weight: float = 1.0) -> Sighting:
    tops, strange, squares = _tempered(colours.top_odds(look, known)), colours.strange(look, known), []
    for square, reading in enumerate(look.readings):
        covered = bool(look.hidden[square])
        differs = buried_weight * _tempered(reading.answers[outputs.DIFFERS].reshape(-1, outputs.BURIED))
        squares.append(
            Evidence(
                tuple(_height_costs(look, square).tolist()),
                float(tops[square]),
                tuple(map(tuple, differs.tolist())),
                _cover_comparison(look, square) if covered or strange[square] else _comparison(look, square),
                bool(strange[square]),
                covered,
            )
        )
    loose = (look.answers[:, outputs.STRAY] > CONFIG.stray) & ~look.hidden
    return Sighting(tuple(squares), look.hand_in_sight, tuple(square for square in SQUARES if loose[square]))


def live_sighting(look: Look, known: TileSet) -> Sighting:
    """With counts that are timid until the set is known, as one tile is then easily taken for two thin ones."""
    seen = sighting(look, known, buried_weight=1.0 if known.is_known else CONFIG.unknown_set)
    return seen if known.is_known else replace(seen, squares=tuple(map(_timid, seen.squares)))


def _timid(seen: Evidence) -> Evidence:
    any_stack = min(seen.heights[1:])
    counts = (round(any_stack + CONFIG.unknown_set * (cost - any_stack), 2) for cost in seen.heights[1:])
    return replace(seen, heights=(seen.heights[0], *counts))


def _height_costs(look: Look, square: int) -> Array:
    reading, settled = look.readings[square], look.settled[square]
    fits = reading.answers[outputs.HEIGHT]
    follows_a_stack = reading.earlier and not reading.was_bare
    if not follows_a_stack and reading.tiles.thickness.doubt > KNOWN:  # one tile is then easily taken for two thin ones
        fits = fits - CONFIG.each_tile * (_HEIGHTS - 1).clip(min=0)
    if not (reading.was_bare and settled and settled.reading is None):
        return _costs(fits)
    # The judge never saw that picture of the bare mat, so the comparison is part of the heights.
    costs, untouched = _costs(CONFIG.compared_weight * fits), look.untouched[square]
    if untouched > CONFIG.untouched + min(costs[0], CONFIG.most_odds / 2):
        return np.asarray(np.r_[0, CONFIG.still_bare + (costs[1:] - costs[0]).clip(min=0)])
    return np.asarray(np.r_[max(0, costs[0] - max(0, untouched)), costs[1:]])


def _comparison(look: Look, square: int) -> Comparison | None:
    now, settled = look.readings[square], look.settled[square]
    if not (settled and (then := settled.reading)):
        return None
    if now is then:
        return _UNTOUCHED
    if now.earlier is not settled.view:
        return None
    untouched = float(_tempered(now.answers[outputs.UNTOUCHED]))
    if settled.is_bare or not look.occupied[square]:
        return Comparison(untouched)
    # A thin tile on a thin tile changes little but the colour on top.
    tops = _top_odds(then), _top_odds(now)
    if tops[0] * tops[1] < 0:
        untouched -= min(map(abs, tops))
    rises, growths = _costs(now.answers[outputs.RISE]), _growth_costs(then, now)
    return Comparison(untouched, tuple(rises.tolist()), tuple(growths.tolist()))


def _cover_comparison(look: Look, square: int) -> Comparison | None:
    """Nothing can be played unseen under a scrap of paper that lies flat on a bare X and never moves."""
    now, settled = look.readings[square], look.settled[square]
    lies_flat = chances(now.answers[outputs.HEIGHT])[:2].sum() > CONFIG.lies_flat and not look.glared[square]
    return _UNTOUCHED if now is look.last_scene[square] and lies_flat and settled and settled.is_bare else None


def _top_odds(reading: SquareReading) -> float:
    """That the top is A's, if the reader was told both colours."""
    return 0.0 if reading.tiles.palette is None else float(_tempered(reading.answers[outputs.TOP][:2] @ [1, -1]))


def _growth_costs(then: SquareReading, now: SquareReading) -> Array:
    """The cost of each rise, by measuring the stack twice. Its old tiles mislead both measurements alike."""
    blur = max(1.0, np.exp(now.answers[outputs.PILE_DOUBT]) / CONFIG.usual_pile_doubt)
    scatter = blur * np.sqrt(CONFIG.same_pile**2 + CONFIG.each_rise**2 * abs(_RISES))
    grown = np.clip((now.pile - then.pile) / now.tiles.thickness.spacings, -MOST_RISE, MOST_RISE)
    return _costs(-2.5 * np.log1p(((grown - _RISES) / scatter) ** 2 / 4) - np.log(scatter))  # Student's t


def _costs(fits: Array) -> Array:
    return _tempered(fits.max() - fits)


def _tempered(nats: Array) -> Array:
    size = abs(nats)
    return np.asarray(np.sign(nats) * np.minimum(np.minimum(size, 3 + 0.7 * size), CONFIG.most_odds)).round(2)
