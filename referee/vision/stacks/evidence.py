"""Turning a look into evidence for the judge. It comes from pictures alone, and never from what the judge believes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.common.arrays import Array
from referee.rules.position import SQUARES
from referee.vision.networks.outputs import TALLEST, chances
from referee.vision.observation import MOST_RISE, Comparison, Evidence, Sighting
from referee.vision.stacks.look import Look
from referee.vision.stacks.square_reading import SquareReading
from referee.vision.tiles import colours
from referee.vision.tiles.tile_set import TileSet

_HEIGHTS = np.arange(TALLEST + 1)
_RISES = np.arange(-MOST_RISE, MOST_RISE + 1)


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
    """The evidence, with timid counts where they are often wrong: until the set is known, and if its tiles are thin."""
    config = look.config
    if not known.is_known:  # one tile is easily taken for two thin ones
        seen = sighting(look, known, buried_weight=config.unknown_set)
        return replace(
            seen, squares=tuple(_timid(each, config.unknown_set, config.unknown_set) for each in seen.squares)
        )
    thinnest = known.thickness.spacings / math.exp(known.thickness.doubt)  # a lone thin tile measures too thick
    edge_px = look.crop.pose.edge_px(thinnest)
    fewer, more = (float(np.interp(edge_px, config.thin_edge_px, (weight, 1))) for weight in config.thin_weights)
    seen = sighting(look, known, buried_weight=fewer)
    return replace(
        seen, squares=tuple(_with_timid_growth(_timid(each, fewer, more), fewer, more) for each in seen.squares)
    )


def _timid(seen: Evidence, fewer: float, more: float) -> Evidence:
    """The evidence with less said against `fewer` or `more` tiles, and as much of whether there is a stack."""
    bare, *stacks = seen.heights
    return replace(seen, heights=(bare, *_drawn_in(stacks, fewer, more)))


def _with_timid_growth(seen: Evidence, fewer: float, more: float) -> Evidence:
    since = seen.comparison
    return replace(seen, comparison=since and replace(since, growths=_drawn_in(since.growths, fewer, more)))


def _drawn_in(costs: Sequence[float], before: float, after: float) -> tuple[float, ...]:
    """The costs, brought nearer to the least of them by a weight for each side of it."""
    least = min(costs)
    best = costs.index(least)
    return tuple(round(least + (after if n > best else before) * (cost - least), 2) for n, cost in enumerate(costs))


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
        rises = self._costs(now.output.rises)
        growths = self._growth_costs(then, now)
        return Comparison(untouched, tuple(rises.tolist()), tuple(growths.tolist()))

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

    def _growth_costs(self, then: SquareReading, now: SquareReading) -> Array:
        """The cost of each rise, by measuring the stack twice. Its old tiles mislead both measurements alike."""
        config = self._config
        blur = max(1.0, np.exp(now.output.log_pile_doubt) / config.usual_pile_doubt)
        scatter = blur * np.sqrt(config.same_pile**2 + config.each_rise**2 * abs(_RISES))
        grown = np.clip((now.pile - then.pile) / now.tiles.thickness.spacings, -MOST_RISE, MOST_RISE)
        return self._costs(-2.5 * np.log1p(((grown - _RISES) / scatter) ** 2 / 4) - np.log(scatter))  # Student's t

    def _costs(self, fits: Array) -> Array:
        """Costs from log likelihoods, with the best at 0."""
        return self._tempered(fits.max() - fits)

    def _tempered(self, nats: Array) -> Array:
        """The network's odds with their extremes drawn in, and rounded."""
        size = np.minimum(abs(nats), 3 + 0.7 * abs(nats))
        return np.asarray(np.sign(nats) * np.minimum(size, self._config.most_odds)).round(2)
