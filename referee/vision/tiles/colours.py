"""Telling whose each top tile is. The network does that once it is given both colours; until then they are grouped."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array
from referee.vision.config import VisionConfig
from referee.vision.stacks.look import Look
from referee.vision.stacks.square_reading import SquareReading
from referee.vision.tiles.tile_set import TileSet, apart, plain

_SAME_AT_BEST = 9.0  # nats for one colour, of two tiles that look exactly alike
_OWN_SHARE = 0.55  # of the doubt in a colour; the rest is the same error on every tile
_BOTH_COLOURS = 0.7  # nats for each further top, against their all having one colour
_ANY_TWO = 1.1  # how far apart two players' colours tend to be


def top_odds(look: Look, known: TileSet) -> Array:
    """For each square, the log odds that its top tile is A's."""
    if known.palette is not None:
        return look.output.first_colour_odds
    if "A" in known.colours:
        return _odds_of_known_colour(look, known.colours["A"])
    if "B" in known.colours:
        return -_odds_of_known_colour(look, known.colours["B"])
    if first := _first_tile(look):
        return _odds_of_known_colour(look, first.output.colour)
    if look.occupied.any():
        return _odds_of_darker_colour(look, known)
    return np.full(9, _SAME_AT_BEST)  # the first colour played is A's


def strange(look: Look, known: TileSet) -> Array:
    """Whether what stands on each square has neither player's colour."""
    if known.palette is None:
        return np.zeros(9, bool)
    config = look.config
    nearest = apart(look.output.colour[:, None], known.palette).min(1)
    enough = np.where(nearest > config.strange_colour, 0, config.strange)
    return np.asarray((look.output.neither_colour_odds > enough) & look.occupied & (look.untouched < config.untouched))


def are_alike(look: Look, known: TileSet) -> bool:
    """Whether several tiles are on the mat, and they, the spares and all earlier ones seem to have one colour."""
    config = look.config
    if known.palette is not None:
        return known.colours_apart < config.alike_colour
    if _tiles_seen(look) < 2:
        return False
    seen = np.vstack([look.output.colour[look.occupied], *(each.colour for each in known.samples)])
    scatter = np.r_[_top_scatter(look)[look.occupied], _scatter([each.colour_doubt for each in known.samples], config)]
    distances = apart(seen[:, None], seen)
    is_other = (distances > config.other_colour) & (_same(distances, np.maximum(scatter[:, None], scatter)) < 0)
    return not is_other.any()


def _first_tile(look: Look) -> SquareReading | None:
    """The last scene's only tile, if another has joined it. It was shown as A's, whether or not it was called."""
    match [reading for reading in look.last_scene if reading and reading.height]:
        case [only] if only.height == 1 and look.occupied[only.square] and _tiles_seen(look) > 1:
            return only
    return None


def _tiles_seen(look: Look) -> int:
    return sum(look.readings[square].height for square in np.flatnonzero(look.occupied))


def _odds_of_known_colour(look: Look, known: Array) -> Array:
    """For each square, the log odds that its top has the one colour that is known, and not some other."""
    colours = look.output.colour
    scatter = _top_scatter(look)
    odds = _same(apart(colours, known), scatter)
    is_unlike = look.occupied & (odds < 0)
    if not is_unlike.any():
        return odds
    other = _middle(colours[is_unlike], scatter[is_unlike])
    two_colours = -_same(apart(known, other), np.median(scatter[look.occupied]))
    return _against(look, odds, other, two_colours) if two_colours > 0 else odds


def _odds_of_darker_colour(look: Look, known: TileSet) -> Array:
    """For each square, the log odds that its top has the darker of two unknown colours, or the only one."""
    colours = look.output.colour
    scatter = _top_scatter(look)
    seen = look.occupied
    # One stack alone is the first colour played. Among several, the spare tiles show what the two colours are.
    spares = known.samples if seen.sum() > 1 else ()
    tops = np.vstack([colours[seen], *(each.colour for each in spares)])
    spares_scatter = _scatter([each.colour_doubt for each in spares], look.config)
    middles = _two_groups(tops, np.r_[scatter[seen], spares_scatter])
    if len(middles) == 2:
        darker, lighter = middles
        two_colours = _BOTH_COLOURS * (len(tops) - 1) - _same(apart(darker, lighter), np.median(scatter[seen]))
        if two_colours > 0:
            return _against(look, _same(apart(colours, darker), scatter), lighter, two_colours)
    return _same(apart(colours, np.median(colours[seen], 0)), scatter)


def _against(look: Look, odds: Array, other: Array, two_colours: Array) -> Array:
    """The odds of one colour, set against another. They can't favour that more than the odds of `two_colours`."""
    of_other = _same(apart(look.output.colour, other), _top_scatter(look))
    return np.asarray(np.maximum(odds - of_other, -two_colours))


def _top_scatter(look: Look) -> Array:
    return _scatter(np.exp(look.output.log_colour_doubt), look.config)


def _scatter(doubts: Array | list[float], config: VisionConfig) -> Array:
    """How far a tile's measured colour may lie from its fellows'."""
    return np.asarray(np.hypot(config.same_colour, _OWN_SHARE * np.array(doubts)))


def _same(distance: Array, scatter: Array) -> Array:
    """Log odds that two tiles have one colour. Student's t, as a glint can be far out."""
    at_best = np.minimum(3 * np.log(_ANY_TWO / scatter), _SAME_AT_BEST)
    return np.asarray(at_best - 4.5 * np.log1p((distance / scatter) ** 2 / 5))


def _middle(colours: Array, scatter: Array) -> Array:
    return np.asarray(np.average(colours, axis=0, weights=scatter**-2))


def _two_groups(colours: Array, scatter: Array) -> list[Array]:
    """The middles of the two likeliest groups, the darker first. A lone colour has only one."""
    groups = np.arange(len(colours))
    if len(colours) > 2 and np.ptp(colours, axis=0).any():
        from sklearn.cluster import KMeans  # noqa: PLC0415 - it takes a second to import, and most games never need it

        means = KMeans(2, n_init=5, random_state=0)
        groups = means.fit_predict(plain(colours, colours.max()), sample_weight=scatter**-2)
    middles = [_middle(colours[groups == group], scatter[groups == group]) for group in np.unique(groups)]
    return sorted(middles, key=np.sum)[:2]
