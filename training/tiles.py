"""Invents a set of tiles: its kind, its shape and its colours. Things that people own keep their true proportions."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from referee.vision.tiles.thickness import THICKEST, THINNEST
from training import paint, prints
from training.prints import Prints
from training.solids import Finish, Shape


@dataclass(frozen=True)
class Tiles:
    shape: Shape
    colours: Array  # the third is neither player's
    prints: Prints

    @property
    def thickness(self) -> float:
        return 2 * self.shape.half[2]

    @property
    def width(self) -> float:
        return self.shape.half[0] + self.shape.half[1]

    @property
    def is_round(self) -> bool:
        return not self.shape.sides and self.shape.corner == self.shape.half[0]


def invent(rng: Generator) -> Tiles:
    width = float(np.clip(rng.normal(0.56, 0.06), 0.38, 0.72)) if rng.random() < 0.88 else rng.uniform(0.3, 0.82)
    kinds = list(_SHARES)
    return kinds[rng.choice(len(kinds), p=list(_SHARES.values()))](rng, width)


def _chips(rng: Generator, width: float) -> Tiles:
    """Nearly all are 39 or 40 mm across and 3.3 mm thick."""
    shape = _disc(rng, width, rng.normal(0.085, 0.005) if rng.random() < 0.88 else rng.uniform(0.06, 0.15), 0.25)
    colours = _colours(rng, paint.plastic)
    return Tiles(shape, colours, prints.spotted(rng, colours))


def _coins(rng: Generator, width: float) -> Tiles:
    shape = replace(_disc(rng, width, rng.uniform(0.065, 0.14), 0.3), shine=paint.log_uniform(rng, 6, 60))
    if rng.random() < 0.15:
        stickers, metal = _colours(rng), paint.metal(rng)
        return Tiles(shape, stickers, prints.minted(rng, np.array([metal] * 3), stickers))
    metals = _colours(rng, paint.metal, least=0.17)
    return Tiles(replace(shape, finish=Finish.METAL), metals, prints.minted(rng, metals, None))


def _counters(rng: Generator, width: float) -> Tiles:
    """Buttons and plastic discs."""
    shape = _disc(rng, width, paint.log_uniform(rng, 0.075, 0.24), 0.49)
    colours = _colours(rng, paint.plastic)
    marking, siding = rng.choice(["bare", "holes", "grooves"]), rng.choice(["coloured", "ribbed"], p=[0.85, 0.15])
    return Tiles(shape, colours, prints.plain(rng, colours, marking, siding))


def _draughts(rng: Generator, width: float) -> Tiles:
    shape = _disc(rng, width, rng.uniform(0.18, 0.36), 0.25)
    colours = _colours(rng, paint.wood if rng.random() < 0.35 else paint.colour)
    marking, siding = rng.choice(["grooves", "bare"], p=[0.75, 0.25]), rng.choice(["coloured", "ribbed"])
    return Tiles(shape, colours, prints.plain(rng, colours, marking, siding))


def _stones(rng: Generator, width: float) -> Tiles:
    """Go stones and flat beads, which are often small for their mat."""
    width *= rng.uniform(0.55, 1.05)
    shape = _disc(rng, max(width, 0.28), rng.uniform(0.22, 0.5), 0.49)
    colours = _colours(rng, paint.plastic)
    shape = replace(shape, bevel=shape.half[2] * rng.uniform(0.6, 0.98))
    return Tiles(shape, colours, prints.plain(rng, colours, "bare", "coloured"))


def _cups(rng: Generator, width: float) -> Tiles:
    shape = replace(_disc(rng, width, rng.uniform(0.25, 0.65), 0.12), taper=rng.uniform(-0.25, 0.05))
    colours = _colours(rng, paint.plastic)
    return Tiles(shape, colours, prints.hollow(rng, colours))


def _cubes(rng: Generator, width: float) -> Tiles:
    half = min(width * rng.uniform(0.65, 1.05), THICKEST) / 2
    rounding = paint.log_uniform(rng, 0.004, 0.04)
    shape = Shape((half, half, half), rounding, rounding, 0, 0, *_sheen(rng))
    colours = _colours(rng)
    if rng.random() < 0.4:
        return Tiles(shape, colours, prints.plain(rng, colours, rng.choice(["bare", "text"]), "coloured"))
    return Tiles(replace(shape, finish=Finish.MARKED), colours, prints.marked(rng, colours))


def _home_made(rng: Generator, width: float) -> Tiles:
    """Blocks, letter tiles and whatever can be cut out, of any proportions."""
    half = deep = corner = width / 2
    outline, sides = rng.random(), 0
    if outline < 0.75:
        half *= rng.uniform(0.82, 1.05)
        deep = half * (rng.uniform(0.65, 1) if rng.random() < 0.45 else 1)
        corner = paint.log_uniform(rng, 0.004, 0.08)
    elif outline < 0.83:
        sides = int(rng.choice([3, 5, 6, 6, 6, 8]))
        half = deep = half * (0.68 if sides == 3 else 0.93)
    thickness = paint.log_uniform(rng, *((0.038, 0.085) if rng.random() < 0.08 else (0.07, 0.32)))
    # Square-cut tiles of one colour show hardly any seam.
    bevel = min(thickness * 0.49, paint.log_uniform(rng, 0.0008, 0.035))
    taper = rng.uniform(-0.15, 0.25) if rng.random() < 0.06 else 0.0
    marking = rng.choice(["bare", "text", "picture", "holes"], p=[0.37, 0.48, 0.11, 0.04])
    siding = rng.choice(["coloured", "ribbed", "core", "sandwich"], p=[0.57, 0.03, 0.33, 0.07])
    colours = _colours(rng)
    shape = Shape((half, deep, thickness / 2), corner, bevel, sides, taper, *_sheen(rng))
    return Tiles(shape, colours, prints.plain(rng, colours, marking, siding))


# Thin tiles are the hardest to count, so they get more than their share of real tables.
_SHARES: dict[Callable[[Generator, float], Tiles], float] = {
    _chips: 0.25,
    _coins: 0.16,
    _counters: 0.12,
    _draughts: 0.1,
    _stones: 0.05,
    _cups: 0.03,
    _cubes: 0.08,
    _home_made: 0.21,
}


def _disc(rng: Generator, width: float, proportion: float, most_bevel: float) -> Shape:
    """`proportion` is the thickness over the width, and `most_bevel` is a share of the thickness."""
    thickness = max(width * proportion, THINNEST)
    bevel = thickness * most_bevel * paint.log_uniform(rng, 0.2, 1)
    return Shape((width / 2, width / 2, thickness / 2), width / 2, bevel, 0, 0, *_sheen(rng))


def _sheen(rng: Generator) -> tuple[float, float]:
    """A gloss, and how tight its highlights are."""
    return rng.choice([rng.uniform(0, 0.5), rng.uniform(0.6, 1.3)]), paint.log_uniform(rng, 8, 400)


def _colours(rng: Generator, pick: Callable[[Generator], Array] = paint.colour, least: float | None = None) -> Array:
    while True:
        one, other, third = pick(rng), pick(rng), paint.colour(rng)
        is_apart = paint.apart(one, other) > (least or rng.choice([0.16, 0.3, 0.45], p=[0.12, 0.38, 0.5]))
        if is_apart and min(paint.apart(one, third), paint.apart(other, third)) > 0.35:
            return np.array([one, other, third])
