"""Turning a look into evidence for the judge. It comes from pictures alone, and never from what the judge believes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from referee.common.arrays import Array
from referee.rules.position import SQUARES
from referee.vision.networks.outputs import TALLEST, chances
from referee.vision.observation import Comparison, Evidence, Sighting
from referee.vision.stacks.look import Look
from referee.vision.stacks.square_reading import SquareReading
from referee.vision.tiles import colours
from referee.vision.tiles.tile_set import TileSet

_HEIGHTS = np.arange(TALLEST + 1)


def sighting(look: Look, known: TileSet, *, buried_weight: float = 1.0) -> Sighting:
    """The evidence for every square."""
    tops = colours.top_odds(look, known)
    strange = colours.strange(look, known)
    squares = tuple(
        _Assessor(look, square).evidence(tops[square], buried_weight, strange=bool(strange[square]))
        for square in SQUARES
    )
    is_by_stray = (look.output.stray > look.config.stray) & ~look.hidden
    return Sighting(squares, look.hand_in_sight, tuple(square for square in SQUARES if is_by_stray[square]))


def live_sighting(look: Look, known: TileSet) -> Sighting:
    """The evidence, with timid counts until the set is known: a wrong thickness would mislead on every stack alike."""
    if known.is_known:
        return sighting(look, known)
    weight = look.config.unknown_set
    seen = sighting(look, known, buried_weight=weight)
    return replace(seen, squares=tuple(_timid(each, weight) for each in seen.squares))


def _timid(seen: Evidence, weight: float) -> Evidence:
    """The evidence with less said of how many tiles a stack has, and as much of whether there is one."""
    bare, *stacks = seen.heights
    least = min(stacks)
    return replace(seen, heights=(bare, *(round(least + weight * (cost - least), 2) for cost in stacks)))


class _Assessor:
    """Works out the costs and odds of one square in one look."""

    def __init__(self, look: Look, square: int) -> None:
        self._look = look
        self._square = square
        self._reading = look.readings[square]
        self._baseline = look.baselines[square]
        self._config = look.config

    def evidence(self, top_odds: Array, buried_weight: float, *, strange: bool) -> Evidence:
        covered = bool(self._look.hidden[self._square])
        differs = buried_weight * self._tempered(self._reading.output.differs)
        return Evidence(
            heights=tuple(self._height_costs().tolist()),
            top=float(self._tempered(top_odds)),
            differs=tuple(map(tuple, differs.tolist())),
            comparison=self._cover_comparison() if covered or strange else self._comparison(),
            strange=strange,
            covered=covered,
        )

    def _height_costs(self) -> Array:
        reading = self._reading
        fits = reading.output.heights
        follows_a_stack = reading.earlier and not reading.was_bare
        if not follows_a_stack and not reading.tiles.thickness.is_sure:  # one tile may pass for two thin ones
            fits = fits - self._config.each_tile * (_HEIGHTS - 1).clip(min=0)
        if reading.was_bare and self._baseline and self._baseline.reading is None:
            return self._costs_against_bare_mat(fits)
        return self._costs(fits)

    def _costs_against_bare_mat(self, fits: Array) -> Array:
        """The heights' costs with the comparison in them, as the judge never saw that picture of the bare mat."""
        config = self._config
        costs = self._costs(fits)
        bare, stacks = costs[0], costs[1:]
        untouched = self._look.untouched[self._square]
        if untouched > config.untouched + min(bare, config.most_odds / 2):
            return np.asarray(np.r_[0, config.still_bare + (stacks - bare).clip(min=0)])
        return np.asarray(np.r_[max(0, bare - max(0, untouched)), stacks])

    def _comparison(self) -> Comparison | None:
        """How the square differs from the last picture of it that the judge was shown."""
        baseline = self._baseline
        if baseline is None or baseline.reading is None:
            return None
        then, now = baseline.reading, self._reading
        if now is then:
            return Comparison(self._config.most_odds)
        if now.earlier is not baseline.crop:
            return None
        untouched = float(self._tempered(now.output.untouched))
        if baseline.is_bare or not self._look.occupied[self._square]:
            return Comparison(untouched)
        # A thin tile on a thin tile changes little but the colour on top.
        top_then, top_now = self._top_odds(then), self._top_odds(now)
        if top_then * top_now < 0:
            untouched -= min(abs(top_then), abs(top_now))
        return Comparison(untouched, tuple(self._costs(now.output.rises).tolist()))

    def _cover_comparison(self) -> Comparison | None:
        """Untouched, for a scrap of paper that lies flat on a bare X and never moves: nothing is played under that."""
        flat_chance = chances(self._reading.output.heights)[:2].sum()
        lies_flat = flat_chance > self._config.lies_flat and not self._look.glared[self._square]
        is_unmoved = self._reading is self._look.last_scene[self._square]
        was_bare = self._baseline and self._baseline.is_bare
        return Comparison(self._config.most_odds) if lies_flat and is_unmoved and was_bare else None

    def _top_odds(self, reading: SquareReading) -> float:
        """Log odds that the top is A's; 0 unless the reader was told both colours."""
        return 0.0 if reading.tiles.palette is None else float(self._tempered(reading.output.first_colour_odds))

    def _costs(self, fits: Array) -> Array:
        """Costs from log likelihoods, with the best at 0."""
        return self._tempered(fits.max() - fits)

    def _tempered(self, nats: Array) -> Array:
        """The network's odds with their extremes drawn in, and rounded."""
        size = np.minimum(abs(nats), 3 + 0.7 * abs(nats))
        return np.asarray(np.sign(nats) * np.minimum(size, self._config.most_odds)).round(2)
