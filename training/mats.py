"""Invents a mat and the table under it, seen from straight above, and things that only look like a mat."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from referee.vision.mat.pose import GRID
from training import paint

SIZE, _HALF = 384, 2.2  # texels, and the spacings that they reach from the centre
_PER_SPACING = SIZE / _HALF / 2
_Y, _X = (np.mgrid[:SIZE, :SIZE].astype(np.float32) + 0.5) / _PER_SPACING - _HALF


@dataclass(frozen=True)
class Mat:
    cloth: Array
    outline: Array  # a mask
    colour: Array
    spots: Array  # where tiles are put, 9 x 2
    genuine: bool  # it bears nine X's


def table(rng: Generator) -> Array:
    """Wood, speckled stone, plain, a photograph or a patterned cloth."""
    kind, size = rng.random(), (SIZE, SIZE)
    if kind < 0.15:
        band = (np.arange(SIZE) // rng.integers(10, 50) % 2).astype(np.float32)
        share = (1 - (band + band[:, None]) / 2)[..., None] ** 2
        return np.asarray(paint.white(rng) * share + paint.colour(rng) * (1 - share))
    if kind < 0.38:
        streaks = paint.grain(rng, size, (8, int(rng.integers(60, 300))))
        return paint.tinted(paint.wood(rng), rng.uniform(0.05, 0.25) * streaks)
    base = (paint.white(rng) * paint.log_uniform(rng, 0.04, 1), paint.colour(rng))[int(rng.random() < 0.3)]
    if kind < 0.58:
        return paint.blended(base, paint.photo(rng, size), rng.uniform(0.3, 1))
    cells = int(rng.integers(20, SIZE))
    cloth = paint.tinted(base, paint.log_uniform(rng, 0.01, 0.45) * paint.grain(rng, size, (cells, cells)))
    if kind > 0.94:  # a Go board, or a cutting mat
        _rule(rng, cloth, base)
    elif kind < 0.62:
        stencil, step = np.zeros(size, np.uint8), int(rng.choice([24, 32, 48, 64]))
        for centre in np.mgrid[step // 2 : SIZE : step, step // 2 : SIZE : step].reshape(2, -1).T:
            paint.cross(rng, stencil, centre, step * 0.2, 1 + step // 40, 0)
        paint.lay_on(cloth, stencil, paint.ink_for(rng, base))
    return cloth


def _rule(rng: Generator, cloth: Array, base: Array) -> None:
    stencil, step = np.zeros((SIZE, SIZE), np.uint8), int(rng.choice([12, 16, 24, 32]))
    stencil[step // 2 :: step] = stencil[:, step // 2 :: step] = rng.integers(100, 256)
    paint.lay_on(cloth, stencil, paint.ink_for(rng, base))


def sheet(rng: Generator, *, genuine: bool) -> tuple[Mat, Array]:
    """X's on a sheet or a board so large that it serves as the table, and no edge shows where the mat's middle is."""
    base = (paint.white(rng), paint.wood(rng, 0.5), paint.colour(rng))[rng.integers(3)]
    cells = (int(rng.integers(5, 250)), int(rng.integers(5, 250)))
    top = paint.tinted(base, paint.log_uniform(rng, 0.005, 0.13) * paint.grain(rng, (SIZE, SIZE), cells))
    if rng.random() < 0.65:
        _rule(rng, top, base)
    spots = GRID + rng.normal(0, rng.choice([0.008, 0.04]), (9, 2))
    cloth = np.tile(base, (SIZE, SIZE, 1))
    if genuine or rng.random() < 0.4:
        _draw_marks(rng, cloth, base, spots, genuine=genuine)
    is_inked = (cloth != base).any(2)
    return Mat(cloth, is_inked * np.uint8(255), base, spots, genuine), top


def mat(rng: Generator, tile_colours: Array, *, genuine: bool) -> Mat:
    kind = rng.random()
    if kind < 0.07:
        base = tile_colours[0] * np.exp(rng.normal(0, 0.2, 3) + rng.normal(0, 0.3)).astype(np.float32)
    else:
        base = paint.white(rng) if kind < 0.5 else paint.wood(rng, 0.4) if kind < 0.72 else paint.colour(rng) * 0.7
    base = np.minimum(base, 0.9)
    if not genuine and rng.random() < 0.4:  # a bare table, as boldly grained as oak or marble
        cells = (int(rng.integers(6, 60)), int(rng.integers(40, 200)))
        streaks = paint.grain(rng, (SIZE, SIZE), cells) + 0.7 * paint.grain(rng, (SIZE, SIZE), (cells[1], cells[1]))
        cloth = paint.tinted(base * 0.7, rng.uniform(0.2, 0.7) * np.tanh(streaks))
    elif rng.random() < 0.15:
        cloth = paint.blended(base, paint.photo(rng, (SIZE, SIZE)), rng.uniform(0.1, 0.5))
    else:
        cells = (int(rng.integers(5, 250)), int(rng.integers(5, 250)))
        cloth = paint.tinted(base, paint.log_uniform(rng, 0.005, 0.13) * paint.grain(rng, (SIZE, SIZE), cells))
    spots = GRID + np.clip(
        rng.normal(0, rng.choice([0.008, 0.025, 0.06, 0.1], p=[0.3, 0.3, 0.2, 0.2]), (9, 2)), -0.21, 0.21
    )
    edge = rng.normal(1.55, 0.06, 4) if rng.random() < 0.8 else rng.uniform(1.35, 2.15, 4)
    if not genuine and rng.random() < 0.35:
        spots, edge = GRID + rng.normal(0, 0.008, (9, 2)), np.full(4, 2.15)
        _chequer(rng, cloth, base)
    else:
        _decorate(rng, cloth, base, spots)
        _draw_marks(rng, cloth, base, spots, genuine=genuine)
    wobble = rng.choice([0, 0.05]) * np.sin(rng.uniform(1, 5) * _X + rng.uniform(1, 5) * _Y)
    inside = np.maximum(np.maximum(_X - edge[0], -_X - edge[1]), np.maximum(_Y - edge[2], -_Y - edge[3])) + wobble
    if rng.random() < 0.3:  # the mat's own thickness shows as a dark line
        cloth[inside > -0.02] *= rng.uniform(0.4, 0.8)
    outline = np.clip(0.5 - inside * _PER_SPACING, 0, 1) * 255
    return Mat(cloth, outline.astype(np.uint8), base, spots, genuine)


def _texel(xy: Array) -> Array:
    return np.asarray((xy * [1, -1] + _HALF) * _PER_SPACING - 0.5)


def _chequer(rng: Generator, cloth: Array, base: Array) -> None:
    """A draughts board, whose dark squares can stand in for the X's."""
    light = (np.floor(_X + _Y + 0.5) + np.floor(_X - _Y + 0.5)) % 2 == 1
    if rng.random() < 0.25:
        light = (np.floor(_X + 0.5) + np.floor(_Y + 0.5)) % 2 == 1
    cloth[light] *= (paint.wood(rng, 0.6) if rng.random() < 0.5 else paint.colour(rng)) / (base + 0.01)
    if rng.random() < 0.7:
        cloth[~light] *= np.exp(rng.normal(0, 0.5, 3)) * rng.uniform(0.01, 0.15) / base.max()


def _decorate(rng: Generator, cloth: Array, base: Array, spots: Array) -> None:
    if rng.random() < 0.35:
        stencil = np.zeros((SIZE, SIZE), np.uint8)
        step = int(rng.integers(7, 20)) if rng.random() < 0.6 else round(_PER_SPACING / rng.integers(1, 5))
        first, strength = (
            (SIZE // 2 + rng.choice([0, step // 2])) % step,
            int(rng.integers(25, 150 if step < 20 else 256)),
        )
        stencil[first::step] = strength
        if rng.random() < 0.6:
            stencil[:, first::step] = strength
        paint.lay_on(cloth, stencil, paint.ink_for(rng, base))
    for _ in range(rng.integers(1, 5) if rng.random() < 0.45 else 0):
        stencil = np.zeros((SIZE, SIZE), np.uint8)
        for place in rng.uniform(-1.5, 1.5, (rng.integers(2, 8), 2)):
            if abs(spots - place).max(1).min() > 0.2 or rng.random() < 0.3:
                paint.doodle(rng, stencil, _texel(place), paint.log_uniform(rng, 4, 18))
        if rng.random() < 0.35:
            row = _texel(np.array([0, rng.choice([-1.38, 0.5, 1.38])]))
            paint.write(stencil, paint.word(rng, 9), tuple(row), rng.uniform(8, 14), 1)
        paint.lay_on(cloth, np.rot90(stencil, int(rng.integers(4)) * (rng.random() < 0.3)), paint.ink_for(rng, base))


def _draw_marks(rng: Generator, cloth: Array, base: Array, spots: Array, *, genuine: bool) -> None:
    """Nine X's. Or else noughts and crosses, too few X's, too many, or none."""
    stencil = np.zeros((SIZE, SIZE), np.uint8)
    arm = (rng.uniform(0.09, 0.24) if genuine and rng.random() < 0.9 else rng.uniform(0.12, 0.4)) * _PER_SPACING
    weight, neatness = int(rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 6])), rng.choice([0, 0.07, 0.16])
    decoy = "" if genuine else rng.choice(["noughts", "few", "many", "none"], p=[0.55, 0.15, 0.15, 0.15])
    places = spots
    if decoy == "many":
        places = np.mgrid[-3:4, -3:4].reshape(2, -1).T * rng.uniform(0.55, 1) + rng.choice([0, 0.4])
    elif decoy:
        order = rng.permutation(9)
        crosses = 0 if decoy == "none" else rng.integers(1, 7)
        places = spots[order[:crosses]]
        for spot in spots[order[crosses : crosses + rng.integers(2, 6)]] if decoy == "noughts" else ():
            axes = (arm * rng.uniform(0.6, 1, 2)).astype(int).tolist()
            cv2.ellipse(stencil, _texel(spot).astype(int).tolist(), axes, 0, 0, 360, 255, weight, cv2.LINE_AA)
    if rng.random() < (0.04 if genuine else 0.45) and decoy != "many":
        for at in (-0.5, 0.5, *rng.choice([-1.5, 1.5]) * np.array([1, -1] * rng.integers(2))):
            for ends in (np.array([(at, -1.5), (at, 1.5)]), np.array([(-1.5, at), (1.5, at)])):
                line = _texel(ends + rng.normal(0, 0.04, (2, 2))).astype(np.int32)
                cv2.polylines(stencil, [line], False, 255, weight * int(rng.choice([1, 1, 3])), cv2.LINE_AA)
    if genuine and rng.random() < 0.35:
        _adorn_marks(rng, cloth, base, spots, arm, stencil)
    for place in places:
        paint.cross(rng, stencil, _texel(place), arm * rng.normal(1, neatness), weight, neatness)
    paint.lay_on(cloth, np.asarray(stencil * rng.uniform(0.35, 1), np.uint8), paint.ink_for(rng, base))


def _adorn_marks(rng: Generator, cloth: Array, base: Array, spots: Array, arm: float, in_same_ink: Array) -> None:
    """Circles, boxes, stars or dots round some of the X's or all, drawn or coloured in."""
    style, share = rng.choice(["circle", "box", "star", "dots"], p=[0.4, 0.35, 0.15, 0.1]), rng.choice([0.5, 1, 1])
    is_filled, weight = rng.random() < 0.3, int(rng.integers(1, 4))
    radius = min(arm * rng.uniform(0.95, 1.7), 0.42 * _PER_SPACING)
    stencil = in_same_ink if rng.random() < 0.6 and not is_filled else np.zeros((SIZE, SIZE), np.uint8)
    for spot in spots[rng.random(9) < share]:
        angles = (np.arange(count := 24 if style in ("circle", "star") else 4) + 0.5) * 2 * np.pi / count
        reach = radius * (1 + 0.3 * np.cos(6 * angles + 1) * (style == "star")) * rng.normal(1, 0.05)
        angles += rng.normal(0, 0.04) + np.pi / 4 * (style == "dots")
        outline = (_texel(spot) + np.c_[np.cos(angles), np.sin(angles)] * reach[:, None]).round().astype(np.int32)
        if style == "dots":
            for dot in outline:
                cv2.circle(stencil, dot.tolist(), weight + 1, 255, -1, cv2.LINE_AA)
        elif is_filled:
            cv2.fillPoly(stencil, [outline], int(rng.integers(90, 200)), cv2.LINE_AA)
        else:
            cv2.polylines(stencil, [outline], True, 255, weight, cv2.LINE_AA)
    if stencil is not in_same_ink:
        paint.lay_on(cloth, stencil, paint.bright(rng) if is_filled else paint.ink_for(rng, base))
