"""Invents a set of tiles: its shape, and the faces and edges of each player's."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from training import paint
from training.solids import Shape

FACE, AROUND, EDGE = 64, 128, 12  # texture sizes
FACES_EACH = 3  # tiles of one player needn't bear the same print

_V, _U = np.mgrid[-1 : 1 : FACE * 1j, -1 : 1 : FACE * 1j].astype(np.float32)
_RADIUS, _TURN = np.hypot(_U, _V), np.arctan2(_V, _U) / (2 * np.pi) + 0.5
_EDGE_TURN = (np.arange(AROUND, dtype=np.float32) + 0.5) / AROUND
_EDGE_UP = np.linspace(0, 1, EDGE, dtype=np.float32)[:, None]


@dataclass(frozen=True)
class Tiles:
    """Textures are indexed by colour times FACES_EACH plus print. The third colour is neither player's."""

    shape: Shape
    colours: Array
    faces: list[Array]
    edges: list[Array]
    sides_show_colour: bool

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
    striped, cube = (kind := rng.random()) < 0.24, kind > 0.89
    half = float(np.clip(rng.normal(0.275, 0.03), 0.19, 0.36)) * (rng.uniform(0.55, 1) if cube else 1)
    deep, corner, sides = half, half, 0
    outline = rng.random()
    if not striped and outline < (0.8 if cube else 0.47):
        half *= rng.uniform(0.82, 1.05)
        deep = half * (rng.uniform(0.65, 1) if rng.random() < 0.45 and not cube else 1)
        corner = paint.log_uniform(rng, 0.004, 0.08)
    elif not striped and outline < 0.54:
        sides = int(rng.choice([3, 5, 6, 6, 6, 8]))
        half = deep = half * (0.68 if sides == 3 else 0.93)
    thin = rng.random() < (0.8 if striped else 0.08)
    thickness = paint.log_uniform(rng, *((0.038, 0.085) if thin else (0.07, 0.27)))
    if cube:
        thickness = min(0.62, 2 * half * min(rng.uniform(0.55, 1.4), 1))
    pillowed = rng.random() < (0.3 if corner == half else 0.1) and not striped
    # Square-cut tiles of one colour show hardly any seam.
    bevel = min(thickness * rng.uniform(0.25, 0.5), 0.1) if pillowed else paint.log_uniform(rng, 0.0008, 0.02)
    bevel = min(bevel, thickness * (0.2 if striped else 0.49))
    taper = rng.uniform(-0.15, 0.25) if rng.random() < 0.07 and not striped else 0.0
    gloss, shine = rng.choice([rng.uniform(0, 0.5), rng.uniform(0.6, 1.3)]), paint.log_uniform(rng, 8, 400)
    colours = _colours(rng)
    faces, edges, shown = _striped(rng, colours) if striped else _plain(rng, colours, corner == half)
    shape = Shape((half, deep, thickness / 2), corner, bevel, sides, taper, gloss, shine)
    return Tiles(shape, colours, faces, edges, shown)


def _colours(rng: Generator) -> Array:
    while True:
        pick = paint.wood if rng.random() < 0.07 else paint.colour
        one, other, third = pick(rng), pick(rng), paint.colour(rng)
        least = rng.choice([0.16, 0.3, 0.45], p=[0.12, 0.38, 0.5])
        if paint.apart(one, other) > least and min(paint.apart(one, third), paint.apart(other, third)) > 0.35:
            return np.array([one, other, third])


def _ring(radius: float, width: float) -> Array:
    return np.asarray(np.clip((width - abs(_RADIUS - radius)) * FACE / 2 + 0.5, 0, 1) * 255, np.uint8)


def _striped(rng: Generator, colours: Array) -> tuple[list[Array], list[Array], bool]:
    """Poker chips: spots round the rim, and a ring or a label."""
    count, share, depth = rng.choice([4, 6, 6, 6, 8, 8, 12]), rng.uniform(0.22, 0.48), rng.uniform(0.7, 0.86)
    ring, width, labelled = rng.uniform(0.45, 0.66), rng.uniform(0.008, 0.035), rng.random() < 0.35
    faces, edges = [], []
    for body in colours:
        spot = paint.white(rng)
        if paint.apart(body, spot) < 0.4 or rng.random() < 0.06:
            spot = paint.ink_for(rng, body)
        face = np.tile(body, (FACE, FACE, 1))
        face[(_TURN * count % 1 < share) & (depth < _RADIUS)] = spot
        paint.lay_on(face, _ring(ring, width), spot)
        if labelled and rng.random() < 0.8:
            face[ring > _RADIUS] = paint.white(rng)
            stencil = _ring(ring * 0.85, 0.01)
            paint.write(stencil, paint.word(rng, 2), (FACE / 2, FACE / 2), FACE * 0.25, 1)
            paint.lay_on(face, stencil, body)
        edge = np.tile(body, (EDGE, AROUND, 1))
        edge[:, _EDGE_TURN * count % 1 < share] = spot
        faces += [face] * FACES_EACH
        edges += [edge] * FACES_EACH
    return faces, edges, True


def _plain(rng: Generator, colours: Array, round_: bool) -> tuple[list[Array], list[Array], bool]:
    """Everything else: bare, grooved, lettered or pictured on top; coloured, ribbed or bare at the edge."""
    marking = rng.choice(
        ["bare", "grooves", "text", "picture", "holes"],
        p=[0.3, 0.33, 0.15, 0.12, 0.1] if round_ else [0.3, 0.02, 0.5, 0.13, 0.05],
    )
    siding = rng.choice(
        ["coloured", "ribbed", "core", "sandwich"], p=[0.55, 0.25, 0.12, 0.08] if round_ else [0.5, 0.03, 0.39, 0.08]
    )
    core = (paint.wood(rng, 0.55), paint.wood(rng, 0.55), paint.white(rng), paint.colour(rng))[rng.integers(4)]
    rough = paint.log_uniform(rng, 0.005, 0.16)
    rough_edge = rough + (rng.uniform(0, 0.25) if siding == "core" or rng.random() < 0.3 else 0)
    cells = (int(rng.integers(3, 40)), int(rng.integers(8, 40)))
    edge_cells = (int(rng.choice([6, 12, 100])), int(rng.integers(4, EDGE)))
    grooves = np.linspace(rng.uniform(0.15, 0.6), rng.uniform(0.7, 0.88), rng.integers(1, 5))
    letters, lining, ribs = int(rng.integers(1, 4)), int(rng.integers(0, 3)), rng.integers(16, 60)
    rim, pictured = bool(rng.random() < 0.4), rng.uniform(0.2, 0.7)
    groove_depth, rib_depth = rng.uniform(0.2, 0.75), rng.uniform(0.1, 0.45)
    plies = rng.uniform(7, 25) if siding == "core" and rng.random() < 0.65 else 0  # which look much like seams
    shades = rng.choice([0, 0.04])  # by which one player's tiles differ
    faces, edges = [], []
    for body in colours:
        ink = paint.ink_for(rng, body)
        for _ in range(FACES_EACH):
            face = paint.tinted(body * rng.uniform(0.93, 1.07), rough * paint.grain(rng, (FACE, FACE), cells))
            stencil = np.zeros((FACE, FACE), np.uint8)
            if marking == "grooves":
                paint.lay_on(face, np.max([_ring(radius, 0.022) for radius in grooves], 0), body * groove_depth)
            elif marking == "text" and rng.random() < 0.85:
                paint.write(
                    stencil,
                    paint.word(rng, letters),
                    (FACE / 2, FACE / 2),
                    FACE * (0.62 - 0.11 * letters),
                    int(rng.integers(2, 5)),
                )
            elif marking == "picture" and lining == 0:
                face = paint.blended(body, paint.photo(rng, (FACE, FACE)), pictured)
            elif marking == "picture":
                paint.doodle(rng, stencil, np.full(2, FACE / 2), FACE * rng.uniform(0.12, 0.3))
            elif marking == "holes":
                stencil[np.hypot(abs(_U) - 0.12 * (lining + 1), abs(_V) - 0.15 * (letters - 1)) < 0.13] = 255
            paint.lay_on(face, stencil, body * 0.15 if marking == "holes" and rib_depth < 0.3 else ink)
            pattern = rough_edge * paint.grain(rng, (AROUND, EDGE), edge_cells)
            pattern += rng.normal(0, shades)
            if siding == "ribbed":
                pattern += rib_depth * (np.sin(2 * np.pi * ribs * _EDGE_TURN) - 0.4)
            elif plies:
                pattern += rib_depth * np.sin(plies * _EDGE_UP + rng.uniform(0, 6.3))
            edge = paint.tinted(core if siding in ("core", "sandwich") else body, pattern)
            if siding == "sandwich":
                edge[: lining + 1] = edge[-lining - 1 :] = body
            elif siding == "core" and lining == 1 and rim:
                edge[-1] = body
            faces.append(face)
            edges.append(edge)
    return faces, edges, siding != "core" or (lining == 1 and rim)
