"""What is printed on a set's tiles: a face and an edge for each."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from training import paint

FACE, AROUND, EDGE = 64, 128, 12  # texture sizes
FACES_EACH = 3  # tiles of one player needn't bear the same print

_V, _U = np.mgrid[-1 : 1 : FACE * 1j, -1 : 1 : FACE * 1j].astype(np.float32)
_RADIUS, _TURN = np.hypot(_U, _V), np.arctan2(_V, _U) / (2 * np.pi) + 0.5
_EDGE_TURN = (np.arange(AROUND, dtype=np.float32) + 0.5) / AROUND
_EDGE_UP = np.linspace(0, 1, EDGE, dtype=np.float32)[:, None]
_MIDDLE = (FACE / 2, FACE / 2)


class Prints(NamedTuple):
    """Textures are indexed by colour times FACES_EACH plus print."""

    faces: list[Array]
    edges: list[Array]
    sides_show_colour: bool = True


def _ring(radius: float, width: float) -> Array:
    return np.asarray(np.clip((width - abs(_RADIUS - radius)) * FACE / 2 + 0.5, 0, 1) * 255, np.uint8)


def _symbol(rng: Generator) -> Array:
    """A stencil of a letter, a ring, a box, an X or a die's pips."""
    stencil, weight, kind = np.zeros((FACE, FACE), np.uint8), int(rng.integers(2, 6)), rng.integers(6)
    size = rng.uniform(0.35, 0.65)
    if kind == 0:
        paint.write(stencil, paint.word(rng, 1), _MIDDLE, FACE * size, weight)
    elif kind == 1:
        stencil = _ring(size, weight / FACE)
    elif kind == 2:
        stencil[abs(np.maximum(abs(_U), abs(_V)) - 0.8 * size) < weight / FACE] = 255
    elif kind == 3:
        paint.cross(rng, stencil, np.array(_MIDDLE), FACE * size * 0.6, weight, 0)
    elif kind == 4:
        paint.doodle(rng, stencil, np.array(_MIDDLE), FACE * size / 2)
    else:
        pips = np.mgrid[-1:2, -1:2].reshape(2, -1).T[rng.permutation(9)[: rng.integers(1, 7)]]
        for pip in pips:
            cv2.circle(stencil, (FACE // 2 + pip * FACE // 4).tolist(), FACE // 11, 255, -1, cv2.LINE_AA)
    return stencil


def spotted(rng: Generator, colours: Array) -> Prints:
    """Poker chips: inserts round the rim, single or in pairs, and a ring, dashes or a label."""
    count = rng.choice([3, 4, 6, 8, 12], p=[0.05, 0.12, 0.5, 0.27, 0.06])
    share, depth = rng.uniform(0.2, 0.48), rng.uniform(0.7, 0.86)
    ring, width, labelled = rng.uniform(0.45, 0.66), rng.uniform(0.008, 0.035), rng.random() < 0.25
    is_split, is_dashed, has_dice = rng.random(3) < (0.2, 0.35, 0.4)

    def is_insert(turn: Array) -> Array:
        along = turn * count % 1 / share
        return np.asarray((along < 1) & ~(is_split & (abs(along - 0.5) < 0.16)))

    faces, edges = [], []
    for body in colours:
        spot = paint.white(rng)
        if paint.apart(body, spot) < 0.4 or rng.random() < 0.05:  # often just the other player's colour
            spot = colours[np.argmin(colours[:2].sum(1))] if rng.random() < 0.4 else paint.ink_for(rng, body)
        face = np.tile(body, (FACE, FACE, 1))
        face[is_insert(_TURN) & (depth < _RADIUS)] = spot
        paint.lay_on(face, _ring(ring, width) * ((_TURN * 2 * count % 1 < 0.6) | ~is_dashed), spot)
        if has_dice:
            between = abs(_TURN * count % 1 - (1 + share) / 2) < 0.1
            paint.lay_on(face, (_ring(0.82, 0.06) * between * 0.6).astype(np.uint8), spot)
        if labelled and rng.random() < 0.8:
            face[ring > _RADIUS] = paint.white(rng)
            stencil = _ring(ring * 0.85, 0.01)
            paint.write(stencil, paint.word(rng, 2), _MIDDLE, FACE * 0.25, 1)
            paint.lay_on(face, stencil, body)
        edge = np.tile(body, (EDGE, AROUND, 1))
        edge[:, is_insert(_EDGE_TURN)] = spot
        faces += [face] * FACES_EACH
        edges += [edge] * FACES_EACH
    return Prints(faces, edges)


def minted(rng: Generator, metals: Array, stickers: Array | None) -> Prints:
    """Coins: worn, with a rim and a head or a number, and milled or smooth at the edge."""
    wear, relief = paint.log_uniform(rng, 0.03, 0.35), rng.uniform(0.3, 0.8)
    milling, sticker_radius = rng.choice([0, 0.3]), rng.uniform(0.6, 0.92)
    tarnish = rng.choice([0.02, 0.12])  # by which one coin differs from the next
    faces, edges = [], []
    for number, metal in enumerate(metals):
        for _ in range(FACES_EACH):
            body = metal * np.exp(rng.normal(0, tarnish))
            cells = int(rng.integers(12, FACE))
            face = paint.tinted(body, wear * paint.grain(rng, (FACE, FACE), (cells, cells)))
            stencil = _ring(rng.uniform(0.8, 0.9), 0.02)
            if rng.random() < 0.6:
                paint.write(stencil, paint.word(rng, 1), _MIDDLE, FACE * rng.uniform(0.3, 0.5), 3)
            else:
                paint.doodle(rng, stencil, np.array(_MIDDLE), FACE * 0.22)
            paint.lay_on(face, stencil, body * relief)
            if stickers is not None:
                face[sticker_radius > _RADIUS] = stickers[number]
            pattern = wear * paint.grain(rng, (AROUND, EDGE), (60, 4)) + milling * np.sin(2 * np.pi * 50 * _EDGE_TURN)
            faces.append(face)
            edges.append(paint.tinted(body, pattern))
    return Prints(faces, edges, stickers is None)


def marked(rng: Generator, colours: Array) -> Prints:
    """Cubes with a symbol, which the tracer repeats on their sides."""
    rough, outlined = paint.log_uniform(rng, 0.005, 0.12), rng.random() < 0.2
    faces = []
    for body in colours:
        ink = paint.ink_for(rng, body)
        for _ in range(FACES_EACH):
            face = paint.tinted(body, rough * paint.grain(rng, (FACE, FACE), (6, 30)))
            paint.lay_on(face, _symbol(rng) * (rng.random() < 0.9), ink)
            if outlined:
                face[np.maximum(abs(_U), abs(_V)) > 0.9] = (body + ink) / 2
            faces.append(face)
    return Prints(faces, [cv2.resize(face, (AROUND, EDGE)) for face in faces])


def hollow(rng: Generator, colours: Array) -> Prints:
    """Cups and bottle tops, whose insides are in shade."""
    inside, shade = rng.uniform(0.6, 0.85), rng.uniform(0.25, 0.7)
    lip = rng.uniform(0, 0.4) * np.exp(-(((_EDGE_UP - rng.uniform(0.5, 0.8)) / 0.1) ** 2))
    faces = [paint.tinted(body, np.where(inside > _RADIUS, shade - 1 + 0.2 * _V, 0)) for body in colours]
    edges = [paint.tinted(body, np.tile(-lip, AROUND)) for body in colours]
    return Prints(list(np.repeat(faces, FACES_EACH, 0)), list(np.repeat(edges, FACES_EACH, 0)))


def plain(rng: Generator, colours: Array, marking: str, siding: str) -> Prints:
    """Everything else: bare, grooves, text, picture or holes on top; coloured, ribbed, core or sandwich at the edge."""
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
                    _MIDDLE,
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
    return Prints(faces, edges, siding != "core" or (lining == 1 and rim))
