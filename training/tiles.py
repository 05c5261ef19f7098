"""Invents a set of tiles: its shape, and the faces and edges of each player's."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from training import paint

FACE, AROUND, EDGE = 48, 128, 12  # texture sizes
FACES_EACH = 3  # tiles of one player needn't bear the same print

_V, _U = np.mgrid[-1 : 1 : FACE * 1j, -1 : 1 : FACE * 1j].astype(np.float32)
_RADIUS, _TURN = np.hypot(_U, _V), np.arctan2(_V, _U) / (2 * np.pi) + 0.5
_EDGE_TURN = (np.arange(AROUND, dtype=np.float32) + 0.5) / AROUND


@dataclass(frozen=True)
class Tiles:
    """Lengths are in grid spacings. Textures are indexed by player times FACES_EACH plus print."""

    half_wh: tuple[float, float]
    corner: float
    sides: int  # 0 for a rounded rectangle, which includes the circle
    thickness: float
    bevel: float
    taper: float
    gloss: float
    colours: Array
    faces: Array
    edges: Array


def invent(rng: Generator) -> Tiles:
    striped = rng.random() < 0.27
    half = float(np.clip(rng.normal(0.28, 0.026), 0.2, 0.35))
    half_wh, corner, sides = (half, half), half, 0
    shape = rng.random()
    if not striped and shape < 0.45:
        half *= rng.uniform(0.8, 1.05)
        half_wh = (half, half * (rng.uniform(0.65, 1) if rng.random() < 0.45 else 1))
        corner = paint.log_uniform(rng, 0.004, 0.08)
    elif not striped and shape < 0.55:
        sides = int(rng.choice([3, 5, 6, 6, 6, 8]))
        half_wh = (half * (0.68 if sides == 3 else 0.93),) * 2
    thin = rng.random() < (0.85 if striped else 0.1)
    thickness = paint.log_uniform(rng, *((0.04, 0.075) if thin else (0.07, 0.25)))
    if rng.random() < 0.03:
        thickness = rng.uniform(0.25, 0.36)
    bevel = (
        thickness * rng.uniform(0.3, 0.5)
        if rng.random() < 0.2 and not striped
        else paint.log_uniform(rng, 0.003, 0.025)
    )
    colours = _two_colours(rng)
    faces, edges = _striped(rng, colours) if striped else _plain(rng, colours, corner == half)
    taper = rng.uniform(-0.2, 0.3) if rng.random() < 0.08 and not striped else 0.0
    gloss = paint.log_uniform(rng, 0.1, 1.5)
    bevel = min(bevel, thickness * (0.2 if striped else 0.5))
    return Tiles(half_wh, corner, sides, thickness, bevel, taper, gloss, colours, np.array(faces), np.array(edges))


def _two_colours(rng: Generator) -> Array:
    while True:
        pick = paint.wood if rng.random() < 0.1 else paint.colour
        one, other = pick(rng), pick(rng)
        if paint.apart(one, other) > 0.33:
            return np.array([one, other])


def _ring(radius: float, width: float) -> Array:
    return np.asarray(np.clip((width - abs(_RADIUS - radius)) * FACE / 2 + 0.5, 0, 1) * 255, np.uint8)


def _striped(rng: Generator, colours: Array) -> tuple[list[Array], list[Array]]:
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
    return faces, edges


def _plain(rng: Generator, colours: Array, round_: bool) -> tuple[list[Array], list[Array]]:
    """Everything else: bare, grooved, lettered or pictured on top; coloured, ribbed or bare at the edge."""
    marking = rng.choice(
        ["bare", "grooves", "text", "picture", "holes"],
        p=[0.3, 0.33, 0.15, 0.12, 0.1] if round_ else [0.3, 0.02, 0.5, 0.13, 0.05],
    )
    siding = rng.choice(
        ["coloured", "ribbed", "core", "sandwich"], p=[0.55, 0.25, 0.12, 0.08] if round_ else [0.6, 0.05, 0.25, 0.1]
    )
    core = (paint.wood(rng, 0.55), paint.wood(rng, 0.55), paint.white(rng), paint.colour(rng))[rng.integers(4)]
    rough = paint.log_uniform(rng, 0.01, 0.2)
    rough_edge = rough + (rng.uniform(0, 0.25) if siding == "core" or rng.random() < 0.3 else 0)
    cells = (int(rng.integers(3, 40)), int(rng.integers(8, 40)))
    edge_cells = (int(rng.choice([6, 12, 100])), int(rng.integers(4, EDGE)))
    grooves = np.linspace(rng.uniform(0.15, 0.6), rng.uniform(0.7, 0.88), rng.integers(1, 5))
    letters, lining, ribs = int(rng.integers(1, 4)), int(rng.integers(0, 3)), rng.integers(16, 60)
    groove_depth, rib_depth = rng.uniform(0.2, 0.75), rng.uniform(0.1, 0.45)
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
                    int(rng.integers(1, 4)),
                )
            elif marking == "picture":
                paint.doodle(rng, stencil, np.full(2, FACE / 2), FACE * rng.uniform(0.12, 0.3))
            elif marking == "holes":
                stencil[np.hypot(abs(_U) - 0.12 * (lining + 1), abs(_V) - 0.15 * (letters - 1)) < 0.13] = 255
            paint.lay_on(face, stencil, body * 0.15 if marking == "holes" and rib_depth < 0.3 else ink)
            pattern = rough_edge * paint.grain(rng, (AROUND, EDGE), edge_cells)
            if siding == "ribbed":
                pattern += rib_depth * (np.sin(2 * np.pi * ribs * _EDGE_TURN) - 0.4)
            edge = paint.tinted(core if siding in ("core", "sandwich") else body, pattern)
            if siding == "sandwich":
                edge[: lining + 1] = edge[-lining - 1 :] = body
            elif siding == "core" and lining == 1:
                edge[-1] = body
            faces.append(face)
            edges.append(edge)
    return faces, edges
