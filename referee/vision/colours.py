"""Telling whose each top tile is. The network does that once it is given both colours; until then they are grouped."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array
from referee.vision import outputs
from referee.vision.config import CONFIG
from referee.vision.stacks import Look
from referee.vision.tile_set import TileSet, apart, plain

_SAME_AT_BEST = 9.0  # nats for one colour, of two tiles that look exactly alike
_OWN_SHARE = 0.55  # of the doubt in a colour; the rest is the same error on every tile
_BOTH_COLOURS = 0.7  # nats for each further top, against their all having one colour
_ANY_TWO = 1.1  # how far apart two players' colours tend to be


def top_odds(look: Look, known: TileSet) -> Array:
    """For each square, the log odds that its top tile is A's."""
    if known.palette is not None:
        return np.asarray(look.answers[:, outputs.TOP][:, :2] @ [1, -1])
    colours = look.answers[:, outputs.COLOUR]
    scatter = _scatter(np.exp(look.answers[:, outputs.COLOUR_DOUBT]))
    if not (seen := look.occupied).any() and not known.colours:
        return np.full(9, _SAME_AT_BEST)  # the first colour played is A's
    player, first = next(iter(known.colours.items()), ("A", None))
    # One stack alone is the first colour played. Among several, the spare tiles show what the two colours are.
    spares = known.samples if first is None and seen.sum() > 1 else ()
    tops = np.vstack([colours[seen], *(each.colour for each in spares)])
    doubts = np.r_[scatter[seen], _scatter(np.array([each.colour_doubt for each in spares]))]
    one, other = _two_groups(tops, doubts, first)
    odds = _same(apart(colours, one), scatter)
    expected = _BOTH_COLOURS * (len(tops) - 1) if first is None else 0
    if other is not None and (two := expected - _same(apart(one, other), np.median(scatter[seen]))) > 0:
        odds = np.maximum(odds - _same(apart(colours, other), scatter), -two)
    elif first is None:
        odds = _same(apart(colours, np.median(colours[seen], 0)), scatter)
    return odds if player == "A" else -odds


def strange(look: Look, known: TileSet) -> Array:
    """Whether what stands on each square has neither player's colour."""
    if known.palette is None:
        return np.zeros(9, bool)
    logits, nearest = look.answers[:, outputs.TOP], apart(look.answers[:, None, outputs.COLOUR], known.palette).min(1)
    neither = logits[:, 2] - logits[:, :2].max(1) > np.where(nearest > CONFIG.strange_colour, 0, CONFIG.strange)
    return np.asarray(neither & look.occupied & (look.untouched < CONFIG.untouched))


def _scatter(doubts: Array) -> Array:
    return np.asarray(np.hypot(CONFIG.same_colour, _OWN_SHARE * doubts))


def _same(distance: Array, scatter: Array) -> Array:
    """Log odds that two tiles have one colour. Student's t, as a glint can be far out."""
    at_best = np.minimum(3 * np.log(_ANY_TWO / scatter), _SAME_AT_BEST)
    return np.asarray(at_best - 4.5 * np.log1p((distance / scatter) ** 2 / 5))


def _two_groups(colours: Array, scatter: Array, first: Array | None) -> tuple[Array, Array | None]:
    """The middles of the two likeliest groups. The first is the known colour, or else the darker."""
    if first is not None:
        if not len(colours):
            return first, None
        unlike = _same(apart(colours, first), scatter) < 0
        return first, np.average(colours[unlike], 0, scatter[unlike] ** -2) if unlike.any() else None
    groups = np.arange(len(colours))
    if len(colours) > 2 and np.ptp(colours, axis=0).any():
        from sklearn.cluster import KMeans  # noqa: PLC0415 - it takes a second to import, and most games never need it

        groups = KMeans(2, n_init=5, random_state=0).fit_predict(
            plain(colours, colours.max()), sample_weight=scatter**-2
        )
    middles = [np.average(colours[groups == n], 0, scatter[groups == n] ** -2) for n in np.unique(groups)]
    middles.sort(key=np.sum)
    return middles[0], middles[1] if len(middles) > 1 else None
