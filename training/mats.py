"""Invents a mat and the table under it, seen from straight above."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from training import paint

PER_SPACING, SIZE = 80, 288
TABLE_TO_MAT = np.array([[1 / 40, 0, -4.0], [0, 1 / 40, -4.0], [0, 0, 1]])
CLOTH_TO_MAT = np.array([[1 / PER_SPACING, 0, -1.8], [0, 1 / PER_SPACING, -1.8], [0, 0, 1]])

_Y, _X = np.mgrid[:SIZE, :SIZE].astype(np.float32) / PER_SPACING - 1.8


def table(rng: Generator) -> Array:
    """Wood, speckled stone, plain or a chequered cloth, 8 spacings across."""
    kind, size = rng.random(), (320, 320)
    if kind < 0.25:
        band = (np.arange(320) // rng.integers(8, 30) % 2).astype(np.float32)
        share = ((band + band[:, None]) / 2)[..., None]
        return np.asarray(paint.white(rng) * (1 - share) ** 2 + paint.colour(rng) * (1 - (1 - share) ** 2))
    if kind < 0.55:
        return paint.tinted(
            paint.wood(rng), rng.uniform(0.05, 0.25) * paint.grain(rng, size, (8, int(rng.integers(60, 300))))
        )
    base = (paint.white(rng) * rng.uniform(0.05, 1), paint.colour(rng))[int(rng.random() < 0.35)]
    cells = int(rng.integers(20, 300))
    return paint.tinted(base, paint.log_uniform(rng, 0.02, 0.45) * paint.grain(rng, size, (cells, cells)))


def mat(rng: Generator, spots: Array, tile_colours: Array) -> tuple[Array, Array, Array]:
    """The mat's texture, its outline as a mask, and its main colour."""
    kind = rng.random()
    if kind < 0.08:
        base = tile_colours[0] * np.exp(rng.normal(0, 0.2, 3) + rng.normal(0, 0.3)).astype(np.float32)
    else:
        base = paint.white(rng) if kind < 0.48 else paint.wood(rng, 0.4) if kind < 0.7 else paint.colour(rng) * 0.7
    base = np.minimum(base, 0.9)
    cells = int(rng.integers(6, 200))
    cloth = paint.tinted(
        base, paint.log_uniform(rng, 0.01, 0.12) * paint.grain(rng, (SIZE, SIZE), (cells, int(rng.integers(6, 200))))
    )
    borrowed_board = rng.random() < 0.07
    if borrowed_board:
        light = (np.floor(_X + _Y + 0.5) + np.floor(_X - _Y + 0.5)) % 2 == 1
        other = paint.colour(rng)
        cloth[light] = other
        if rng.random() < 0.6:
            cloth[~light] *= rng.uniform(0.02, 0.2) / base.max()
    elif rng.random() < 0.35:
        stencil = np.zeros((SIZE, SIZE), np.uint8)
        step, strength = (
            int(rng.choice([int(rng.integers(7, 18)), PER_SPACING], p=[0.8, 0.2])),
            int(rng.integers(30, 150)),
        )
        stencil[64 % step :: step] = strength
        if rng.random() < 0.5:
            stencil[:, 64 % step :: step] = strength
        paint.lay_on(cloth, stencil, paint.ink_for(rng, base))
    for _ in range(rng.integers(1, 4) if rng.random() < 0.45 else 0):
        stencil = np.zeros((SIZE, SIZE), np.uint8)
        for _ in range(rng.integers(2, 9)):
            paint.doodle(rng, stencil, rng.uniform(20, SIZE - 20, 2), paint.log_uniform(rng, 4, 18))
        if rng.random() < 0.3:
            paint.write(stencil, paint.word(rng, 8), (SIZE / 2, rng.choice([32, 104, SIZE - 32])), 11, 1)
        paint.lay_on(cloth, stencil, paint.ink_for(rng, base))
    if not borrowed_board:
        paint.lay_on(cloth, _crosses(rng, spots), paint.ink_for(rng, base))
    wobble = rng.choice([0, 0.04]) * np.sin(3 * _X + 4 * _Y)
    outline = np.maximum(abs(_X), abs(_Y)) + wobble < (1.78 if borrowed_board else rng.normal(1.55, 0.06))
    return cloth, outline.astype(np.float32), base


def _crosses(rng: Generator, spots: Array) -> Array:
    stencil = np.zeros((SIZE, SIZE), np.uint8)
    arm, weight = rng.uniform(0.09, 0.22) * PER_SPACING, int(rng.choice([1, 1, 2, 2, 3]))
    for centre in (spots + 1.8) * PER_SPACING:
        for angle in rng.normal([np.pi / 4, -np.pi / 4], 0.15):
            reach = np.array([np.cos(angle), np.sin(angle)]) * arm * rng.uniform(0.8, 1.2)
            ends = ((centre + np.array([reach, -reach])) * 8).astype(np.int32)
            cv2.polylines(stencil, [ends], False, 255, weight, cv2.LINE_AA, 3)
    return np.asarray(stencil * rng.uniform(0.5, 1), np.uint8)
