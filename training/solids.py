"""The one shape that the tracer draws: a bevelled prism. Lengths are in grid spacings."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from referee.common.arrays import Array

MOST_SOLIDS, MOST_GROUPS = 120, 32
SOLID_FIELDS, GROUP_FIELDS = 25, 8
OWNER, BOUND = 23, 24  # columns of a solid's row

# Who owns a solid: a square from 0 to 8, or one of these.
SPARE, STRAY, THING, HAND = 9, 10, 11, 12


class Finish(IntEnum):
    PLAIN = 0
    METAL = 1
    MARKED = 2  # its face's print is on its sides too


@dataclass(frozen=True)
class Shape:
    half: tuple[float, float, float]
    corner: float  # the radius of its outline's corners
    bevel: float
    sides: int = 0  # 0 for a rounded rectangle, which includes the circle
    taper: float = 0.0
    gloss: float = 0.3
    shine: float = 20.0
    finish: Finish = Finish.PLAIN


@dataclass(eq=False)
class Group:
    """Solids that lie close together and have one owner."""

    owner: int
    rows: list[list[float]] = field(default_factory=list)
    shadowless: bool = False

    def add(self, shape: Shape, centre: Array, axes: Array, texture: int) -> None:
        wide, deep, tall = shape.half
        reach = wide / math.cos(math.pi / shape.sides) if shape.sides else math.hypot(wide, deep) - 0.4 * shape.corner
        outline = [*shape.half, shape.corner, shape.sides, shape.bevel, shape.taper]
        finish = [texture, shape.gloss, shape.shine, shape.finish, self.owner, math.hypot(reach, tall) + 0.002]
        self.rows.append([*centre.tolist(), *axes.ravel().tolist(), *outline, *finish])

    def add_rod(self, start: Array, end: Array, radius: float, texture: int, gloss: float, flat: float = 1.0) -> None:
        """A rod with round ends, `flat` times as wide as it is deep."""
        length = math.dist(start, end) + 1e-6
        x, y, z = (end - start) / length
        level = math.hypot(x, y) + 1e-9
        axes = np.array([(-y / level, x / level, 0), (-z * x / level, -z * y / level, level), (x, y, z)])
        shape = Shape((radius * flat, radius, length / 2 + radius), radius, 0.97 * radius, gloss=gloss, shine=12)
        self.add(shape, (start + end) / 2, axes, texture)


def turned(angle: float, tilt: float = 0.0) -> Array:
    """The axes of a solid that is turned about the vertical, and tipped."""
    cosine, sine, level, rise = math.cos(angle), math.sin(angle), math.cos(tilt), math.sin(tilt)
    return np.array([(cosine * level, sine * level, rise), (-sine, cosine, 0), (-cosine * rise, -sine * rise, level)])


def packed(groups: list[Group]) -> tuple[Array, Array]:
    """The tracer's tables of groups and of solids. What doesn't fit is left out."""
    table, solids = np.zeros((MOST_GROUPS, GROUP_FIELDS)), np.zeros((MOST_SOLIDS, SOLID_FIELDS))
    count = first = 0
    for group in groups:
        end = first + len(group.rows)
        if first < end <= MOST_SOLIDS and count < MOST_GROUPS:
            rows = solids[first:end] = np.array(group.rows)
            centre = (rows[:, :3].min(0) + rows[:, :3].max(0)) / 2
            bound = (np.linalg.norm(rows[:, :3] - centre, axis=1) + rows[:, BOUND]).max()
            table[count] = [*centre, bound, first, end, group.owner >= THING, group.shadowless]
            count, first = count + 1, end
    return table, solids
