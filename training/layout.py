"""Puts tiles on the table, and changes them from one shot to the next as players would."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from training import things
from training.prints import FACES_EACH
from training.solids import HAND, SPARE, STRAY, Group, turned
from training.tiles import Tiles

_HEIGHTS = np.array([0.22, 0.24, 0.19, 0.15, 0.125, 0.07, 0.005])
_FURTHEST_OFF = 0.35  # from its X, at which a stack still stands on it
STRANGE = 2  # the colour of a tile from another set
_BETWEEN = np.array([(x, y) for x in np.arange(-1, 1.1, 0.5) for y in np.arange(-1, 1.1, 0.5) if x % 1 or y % 1])


@dataclass(frozen=True)
class Tile:
    colour: int
    xy: tuple[float, float]
    angle: float
    print: int


Pile = tuple[Tile, ...]


@dataclass(frozen=True)
class Layout:
    stacks: tuple[Pile, ...]  # on the nine squares
    groups: list[Group]  # the stacks first, in order
    feet: list[tuple[float, float]]  # of every pile on the table
    strays: list[tuple[float, float]]  # tiles between the X's


class Dealer:
    """One set, as one pair of players handles it."""

    def __init__(self, rng: Generator, tiles: Tiles, spots: Array, eye: Array, *, like_a_game: bool) -> None:
        self._rng, self._tiles, self._spots, self._eye = rng, tiles, spots, eye
        self._miss = rng.uniform(0.03, 0.09) if like_a_game else rng.uniform(0.05, 0.14)
        self._slip = tiles.width * (rng.uniform(0.012, 0.052) if like_a_game else rng.uniform(0.005, 0.09))
        self._turn = 9 if rng.random() < 0.85 else 0.1  # of round tiles; some people line up their chips' inserts
        self._one_colour = 0.12 if like_a_game else rng.uniform(0.1, 0.8)  # the share of such piles
        self._twist = rng.choice([0.06, 0.2, 0.35, 2.0])
        hides = tiles.thickness * math.hypot(eye[0], eye[1]) / eye[2]  # spacings of the mat behind each tile
        self._crowding = rng.uniform(0.7, 0.95) * min(max(0.13 / hides, 0.35 if like_a_game else 0.55), 1)
        self._clutter = [
            things.clutter(rng, self._beside(2.0, 4.5), low=rng.random() < 0.5) for _ in range(rng.integers(4))
        ]
        self._spares = self._new_spares()

    def bare(self) -> Layout:
        return self._laid(((),) * 9, [], [])

    def fresh(self, crowding: float | None = None) -> tuple[Pile, ...]:
        """By default more crowded than a real game, as stacks teach more than empty squares do."""
        crowding = self._crowding if crowding is None else crowding
        return tuple(self._stack(square) if self._rng.random() < crowding else () for square in range(9))

    def changed(self, stacks: tuple[Pile, ...]) -> tuple[Pile, ...]:
        return tuple(self._changed(square, stack) for square, stack in enumerate(stacks))

    def laid(self, stacks: tuple[Pile, ...]) -> Layout:
        """These stacks, perhaps with a spill, a hand or something left on the mat."""
        rng, strays, extras = self._rng, [], []
        if rng.random() < 0.4:
            self._spares = self._new_spares()
        if rng.random() < 0.09:
            for place in _BETWEEN[rng.permutation(len(_BETWEEN))[: rng.choice([1, 1, 2, 3])]]:
                at = place + rng.normal(0, 0.06, 2)
                strays.append(self._pile(at, int(rng.choice([1, 1, 1, 2, 3])), rng.choice([self._slip, 0.12])))
                stacks = tuple(
                    () if stack and math.dist(stack[0].xy, at) < self._tiles.width * 0.85 else stack for stack in stacks
                )
        if rng.random() < 0.12:
            square = int(np.argmin([len(stack) + 3 * rng.random() for stack in stacks]))
            extras.append(things.cover(rng, self._spots[square], len(stacks[square]) * self._tiles.thickness))
        if rng.random() < 0.05:
            extras.append(
                things.clutter(
                    rng, self._eye[:2] / np.linalg.norm(self._eye[:2]) * rng.uniform(1.4, 2.6) + rng.normal(0, 1, 2)
                )
            )
        if rng.random() < 0.18:
            extras += self._hand(stacks)
        return self._laid(stacks, strays, extras)

    def heap(self) -> Layout:
        """The tin, tipped out on the mat."""
        places: list[Array] = []
        for place in self._rng.normal(self._rng.normal(0, 0.3, 2), self._rng.uniform(0.5, 1), (60, 2)):
            if len(places) < 10 and all(math.dist(place, other) > self._tiles.width for other in places):
                places.append(place)
        return self._laid(((),) * 9, [self._pile(place, 1, 0) for place in places], [])

    def _laid(self, stacks: tuple[Pile, ...], strays: list[Pile], extras: list[Group]) -> Layout:
        piles = [*enumerate(stacks), *((STRAY, pile) for pile in strays), *((SPARE, pile) for pile in self._spares)]
        groups = [self._group(owner, pile) for owner, pile in piles]
        groups[9:9] = extras
        feet = [pile[0].xy for _, pile in piles if pile]
        return Layout(stacks, groups + self._clutter, feet, [pile[0].xy for pile in strays])

    def _group(self, owner: int, pile: Pile, above: float = 0.0) -> Group:
        group, thickness = Group(owner), self._tiles.thickness
        for level, tile in enumerate(pile):
            tilt = self._rng.uniform(0.1, 0.5) if owner == STRAY and self._rng.random() < 0.2 else 0.0
            centre = np.array([*tile.xy, above + (level + 0.5) * thickness + tilt * self._tiles.width / 2])
            group.add(self._tiles.shape, centre, turned(tile.angle, tilt), tile.colour * FACES_EACH + tile.print)
        return group

    def _changed(self, square: int, stack: Pile) -> Pile:
        rng, kind = self._rng, self._rng.random()
        if kind < 0.22:
            return stack
        if not stack:
            return self._stack(square) if rng.random() < self._crowding else ()
        if kind < 0.44 and len(stack) < 6:
            return self._grown(stack, 1 if len(stack) > 4 or rng.random() < 0.8 else 2, self._slip)
        if kind < 0.54:
            return stack[: -1 if rng.random() < 0.75 else -2]
        if kind < 0.64:  # straightened, nudged or put back, perhaps with another tile
            off = stack[0].xy - self._spots[square] + rng.normal(0, rng.choice([0.05, 0.16]), 2)
            again = self._pile(self._on(square, off), len(stack), self._slip)
            again = tuple(
                replace(new, colour=old.colour, print=old.print) for new, old in zip(again, stack, strict=True)
            )
            return self._grown(again, int(rng.random() < 0.3 and len(stack) < 6), self._slip)
        return self._stack(square) if rng.random() < 0.2 + 0.7 * self._crowding else ()

    def _stack(self, square: int) -> Pile:
        at = self._on(square, self._rng.normal(0, self._miss if self._rng.random() < 0.96 else 0.2, 2))
        pile = self._pile(at, 1 + self._rng.choice(7, p=_HEIGHTS), self._slip)
        return (replace(pile[0], colour=STRANGE),) if self._rng.random() < 0.025 else pile

    def _on(self, square: int, off: Array) -> Array:
        return np.asarray(self._spots[square] + off * min(1, _FURTHEST_OFF / math.hypot(*off)))

    def _pile(self, at: Array, height: int, slip: float) -> Pile:
        rng = self._rng
        first = Tile(int(rng.integers(2)), (at[0], at[1]), rng.uniform(0, 2 * np.pi), int(rng.integers(FACES_EACH)))
        pile = self._grown((first,), height - 1, slip)
        return tuple(replace(tile, colour=first.colour) for tile in pile) if rng.random() < self._one_colour else pile

    def _grown(self, pile: Pile, count: int, slip: float) -> Pile:
        rng = self._rng
        twist = self._turn if self._tiles.is_round else self._twist
        lean = rng.normal(0, slip * 0.3, 2)
        for _ in range(count):
            x, y = pile[-1].xy + lean + np.clip(rng.normal(0, slip, 2), -2.4 * slip, 2.4 * slip)
            angle = pile[0].angle + rng.normal(0, twist) + rng.integers(2) * np.pi
            pile += (Tile(int(rng.integers(2)), (x, y), angle, int(rng.integers(FACES_EACH))),)
        return pile

    def _beside(self, nearest: float, furthest: float) -> Array:
        rng = self._rng
        return rng.permutation(
            [rng.choice([-1, 1]) * rng.uniform(nearest, furthest), rng.uniform(-1, 1) * furthest * 0.8]
        )

    def _new_spares(self) -> list[Pile]:
        places: list[Array] = []
        for _ in range(self._rng.integers(0, 9)):
            place = self._beside(1.62, self._rng.choice([2.1, 3]))
            if all(math.dist(place, other) > 0.65 for other in places):
                places.append(place)
        return [self._pile(place, int(self._rng.choice([1, 1, 1, 1, 2, 2, 3, 4])), self._slip) for place in places]

    def _hand(self, stacks: tuple[Pile, ...]) -> list[Group]:
        """Touching a stack, hovering, or resting beside the mat."""
        rng, kind, square = self._rng, self._rng.random(), int(self._rng.integers(9))
        heading = rng.uniform(0, 2 * np.pi)
        if kind < 0.45:
            x, y = stacks[square][-1].xy if stacks[square] else self._spots[square]
            heading = math.atan2(y, x) + rng.normal(0, 0.8)
            tip = np.r_[rng.normal((x, y), 0.09), len(stacks[square]) * self._tiles.thickness + 0.15]
        elif kind < 0.8:
            tip = np.r_[rng.uniform(-1.4, 1.4, 2), rng.uniform(0.3, 2.2)]
        else:
            tip = turned(heading)[0] * rng.uniform(1.6, 2.6) + [0, 0, 0.2]
        groups = things.hand(rng, tip, turned(heading)[0])
        if 0.45 < kind < 0.8 and rng.random() < 0.6:
            held = self._pile(tip[:2] + rng.normal(0, 0.15, 2), int(rng.integers(1, 4)), self._slip)
            groups.append(self._group(HAND, held, max(0.05, tip[2] - 0.15)))
        return groups
