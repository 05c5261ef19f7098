"""Puts things on the table: stacks, spills, spare tiles, clutter and hands."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from training import paint
from training.tiles import FACES_EACH, Tiles

SPARE, HELD, STRAY = 9, 10, 11  # groups of solids that are no square's stack
CLUTTER_TEXTURE = 2 * FACES_EACH
_HEIGHTS = np.array([0.27, 0.25, 0.18, 0.13, 0.115, 0.05, 0.005])


@dataclass
class Layout:
    solids: list[list[float]] = field(default_factory=list)
    stacks: list[list[int]] = field(default_factory=list)  # each square's players, bottom first
    strays: list[Array] = field(default_factory=list)
    bones: list[list[float]] = field(default_factory=list)  # two ends, each x, y, z and radius
    bone_colours: list[Array] = field(default_factory=list)

    def pile(self, rng: Generator, tiles: Tiles, players: list[int], at: Array, group: int, slip: float = 0.03) -> None:
        xy, turn = np.array(at[:2]), rng.uniform(0, 2 * np.pi)
        twist, lean = rng.choice([0.06, 0.2, 0.35, 2.0]), rng.normal(0, slip * 0.3, 2)
        wide, deep = tiles.half_wh
        bound = (
            wide / math.cos(math.pi / tiles.sides)
            if tiles.sides
            else math.hypot(wide - tiles.corner, deep - tiles.corner) + tiles.corner
        )
        for level, player in enumerate(players):
            angle = turn + rng.normal(0, twist) + rng.integers(2) * np.pi
            if tiles.corner == wide and not tiles.sides:
                angle = rng.uniform(0, 2 * np.pi)
            texture = player * FACES_EACH + int(rng.integers(FACES_EACH))
            place = [*xy, at[2] + level * tiles.thickness, math.cos(angle), math.sin(angle)]
            shape = [wide, deep, tiles.corner, tiles.sides, tiles.thickness, tiles.bevel, tiles.taper]
            self.solids.append([*place, *shape, texture, group, bound + 0.002])
            xy = xy + lean + np.clip(rng.normal(0, slip, 2), -0.11, 0.11)


def beside_the_mat(rng: Generator, tiles: Tiles, eye: Array) -> list[list[float]]:
    """Spare tiles and clutter, none of it between the camera and the mat."""
    layout = Layout()
    for _ in range(rng.integers(0, 4)):
        at = np.r_[rng.permutation([rng.choice([-1, 1]) * rng.uniform(1.8, 2.5), rng.uniform(-2, 2)]), 0]
        layout.pile(rng, tiles, _players(rng, int(rng.choice([1, 1, 1, 2, 3]))), at, SPARE)
    if rng.random() < 0.2:
        away = math.atan2(-eye[1], -eye[0]) + rng.normal(0, 0.5)
        wide, deep, tall = rng.uniform(0.4, 1.2), rng.uniform(0.1, 0.8), paint.log_uniform(rng, 0.15, 1.5)
        far, turn = 2.0 + wide + rng.uniform(0, 0.7), rng.uniform(0, 6)
        place = [far * math.cos(away), far * math.sin(away), 0, math.cos(turn), math.sin(turn)]
        shape = [wide, deep, deep * rng.uniform(0.2, 1), 0, tall, 0.05, 0]
        layout.solids.append([*place, *shape, CLUTTER_TEXTURE, SPARE, math.hypot(wide, deep)])
    return layout.solids


def position(rng: Generator, tiles: Tiles, spots: Array) -> Layout:
    """More crowded than a real game, as stacks teach more than empty squares do."""
    layout = Layout()
    crowding = rng.uniform(0.3, 0.95)
    miss, slip = rng.uniform(0.04, 0.1), rng.choice([0.012, 0.025, 0.033, 0.042], p=[0.1, 0.3, 0.4, 0.2])
    if rng.random() < 0.1:
        layout.strays.append(
            np.r_[
                rng.permutation([rng.choice([-0.5, 0.5]), rng.choice([-1, -0.5, 0, 0.5, 1])]) + rng.normal(0, 0.04, 2),
                0,
            ]
        )
    for square, spot in enumerate(spots):
        room = all(np.linalg.norm(stray[:2] - spot) > 0.62 for stray in layout.strays)
        height = 1 + rng.choice(7, p=_HEIGHTS) if rng.random() < crowding and room else 0
        layout.stacks.append(_players(rng, height))
        layout.pile(
            rng, tiles, layout.stacks[-1], np.r_[spot + np.clip(rng.normal(0, miss, 2), -0.2, 0.2), 0], square, slip
        )
    for stray in layout.strays:
        layout.pile(rng, tiles, _players(rng, int(rng.choice([1, 1, 2, 3]))), stray, STRAY, rng.choice([slip, 0.1]))
    if rng.random() < 0.2:
        _hand(rng, tiles, layout)
    return layout


def _players(rng: Generator, height: int) -> list[int]:
    if rng.random() < 0.15:
        return [int(rng.integers(2))] * height
    return [int(player) for player in rng.integers(2, size=height)]


def _hand(rng: Generator, tiles: Tiles, layout: Layout) -> None:
    """Reaching over the mat or resting beside it, perhaps with tiles in its fingers."""
    heading = rng.uniform(0, 2 * np.pi)
    back, up = np.array([math.cos(heading), math.sin(heading), 0]), np.array([0, 0, 1.0])
    side = np.cross(up, back) * rng.choice([-1, 1])
    resting = rng.random() < 0.3
    grip = (
        back * rng.uniform(1.9, 2.6) + up * 0.2 if resting else np.r_[rng.uniform(-1.3, 1.3, 2), rng.uniform(0.15, 1.2)]
    )
    skin = paint.skin(rng) if rng.random() < 0.9 else paint.colour(rng)
    knuckles = grip + back * rng.uniform(0.5, 1.5) + up * rng.uniform(0.4, 1.4)
    wrist = knuckles + back * 1.8 + up * rng.uniform(-0.3, 0.5)

    def limb(points: list[Array], radii: list[float], colour: Array) -> None:
        for n in range(len(points) - 1):
            layout.bones.append([*points[n], radii[n], *points[n + 1], radii[n + 1]])
            layout.bone_colours.append(colour)

    for finger in range(4):
        root = knuckles + side * 0.42 * finger
        tip = grip + side * (0.3 + 0.4 * finger) + up * finger * rng.uniform(0, 0.25) + rng.normal(0, 0.08, 3)
        bend = (root + tip) / 2 - back * 0.3 + up * 0.25
        limb([wrist + side * (0.3 + 0.2 * finger), root, bend, tip], [0.48, 0.3, 0.21, 0.16], skin)
    limb([wrist, (wrist + grip) / 2 - side * 0.5, grip - side * 0.4], [0.5, 0.28, 0.19], skin)
    cuff = wrist + side * 0.6 + back * rng.uniform(0.4, 2)
    limb([wrist + side * 0.6, cuff], [0.62, 0.65], skin)
    limb([cuff, cuff + back * 2], [0.75, 0.85], paint.colour(rng))
    if not resting and rng.random() < 0.5:
        layout.pile(rng, tiles, _players(rng, int(rng.integers(1, 4))), grip, HELD)
