"""What gets in the way: hands, and the things that people leave on a table."""

import math

import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from training import paint
from training.prints import AROUND, EDGE, FACE, FACES_EACH
from training.solids import HAND, THING, Group, Shape, turned

_SKIN, _FINGERTIP, _SLEEVE, _PAPER, _CUP, _BOX, _DARK = range(3 * FACES_EACH, 3 * FACES_EACH + 7)
_UP = np.array([0, 0, 1.0])


def textures(rng: Generator) -> tuple[list[Array], list[Array]]:
    """Faces and edges, which follow those of the tiles."""
    skin = paint.skin(rng) if rng.random() < 0.88 else paint.colour(rng)
    paper = paint.white(rng) if rng.random() < 0.5 else (paint.white(rng) + paint.bright(rng)) / 2
    faces, edges = list[Array](), list[Array]()
    for colour in (skin, skin, paint.colour(rng), paper, paint.colour(rng), paint.colour(rng), paint.black(rng)):
        for made, size in ((faces, (FACE, FACE)), (edges, (AROUND, EDGE))):
            if rng.random() < 0.25:
                made.append(paint.blended(colour, paint.photo(rng, size), rng.uniform(0.1, 0.5)))
            else:
                made.append(paint.tinted(colour, paint.log_uniform(rng, 0.01, 0.2) * paint.grain(rng, size, (16, 10))))
    nail = (skin * 1.1 + [0.1, 0.08, 0.12]) if rng.random() < 0.85 else paint.bright(rng)
    edges[_FINGERTIP - _SKIN][8:, 14:50] = nail
    faces[_CUP - _SKIN][np.hypot(*np.mgrid[-1 : 1 : FACE * 1j, -1 : 1 : FACE * 1j]) < 0.88] *= 0.15
    for printed in (_PAPER, _BOX):
        stencil, lines = np.zeros((FACE, FACE), np.uint8), int(rng.choice([0, 0, 1, 6]))
        for line in range(lines):
            paint.write(stencil, paint.word(rng, 4 + lines), (FACE / 2, FACE * (line + 1) / (lines + 1)), 12 - lines, 1)
        paint.lay_on(faces[printed - _SKIN], stencil, paint.black(rng))
    return faces, edges


def clutter(rng: Generator, at: Array, *, low: bool = False) -> Group:
    """A cup, a tin, a phone, a pen or a sheet of paper, whose near edge is at about this place."""
    kind, group, turn = rng.integers(1 if low else 0, 5), Group(THING), rng.uniform(0, 2 * np.pi)
    outward = np.r_[at, 0] / (np.linalg.norm(at) + 1e-6)
    if kind == 4:
        along = turned(math.atan2(at[1], at[0]) + rng.uniform(-1.5, 1.5))[0] * rng.uniform(1.5, 3)
        group.add_rod(np.r_[at, 0.1], np.r_[at, 0.1] + along, 0.1, int(rng.choice([_BOX, _DARK])), 1)
        return group
    wide, tall = rng.uniform(0.6, 1), rng.uniform(0.6, 1.3)
    shape, texture = [
        (Shape((wide, wide, tall), wide, 0.05, gloss=1, shine=100), _CUP),
        (Shape((wide, wide * 0.65, 0.2), 0.2, 0.04, gloss=1, shine=40), _BOX),
        (Shape((1.5, 0.75, 0.09), 0.15, 0.04, gloss=1.2, shine=300), _DARK),
        (Shape((wide * 1.4, tall, 0.003), 0.003, 0.002, gloss=0.1), _PAPER),
    ][kind]
    group.add(shape, np.r_[at, shape.half[2]] + outward * shape.half[1], turned(turn), texture)
    return group


def cover(rng: Generator, spot: Array, height: float) -> Group:
    """Something left on a square, whose stack is this tall."""
    group, place = Group(THING), spot + rng.normal(0, 0.08, 2)
    wide = paint.log_uniform(rng, 0.24, 0.7)
    if rng.random() < 0.65:
        shape = Shape((wide, wide * rng.uniform(0.65, 1.2), 0.003), 0.003, 0.002, gloss=0.1)
        texture, group.shadowless = _PAPER, rng.random() < 0.5
    else:
        wide, round_ = wide + 0.15, rng.random() < 0.5
        shape = Shape((wide, wide, rng.uniform(0.15, 0.9)), wide if round_ else 0.06, 0.03, gloss=1, shine=60)
        texture = _CUP if round_ else _BOX
    group.add(shape, np.r_[place, height + shape.half[2] + 0.002], turned(rng.uniform(0, 7)), texture)
    return group


def hand(rng: Generator, tip: Array, back: Array) -> list[Group]:
    """A hand whose forefinger ends at `tip`, and whose arm leads away along the table towards `back`."""
    side, size = np.cross(_UP, back) * rng.choice([-1, 1]), rng.uniform(0.8, 1.2)
    pointing, gloss = rng.random() < 0.45, rng.uniform(0.1, 0.8)
    back, side, up = back * size, side * size, _UP * size
    knuckle = tip + (
        back * rng.uniform(1.5, 2.1) + up * rng.uniform(0.1, 1)
        if pointing
        else back * rng.uniform(0.4, 1.4) + up * rng.uniform(0.5, 1.5)
    )
    wrist = knuckle + back * 1.8 + side * 0.55 + up * rng.uniform(-0.2, 0.5)
    fingers, arm = Group(HAND), Group(HAND)
    fingers.shadowless = arm.shadowless = rng.random() < 0.25

    def finger(root: Array, end: Array, arch: float) -> None:
        bend = (root + end) / 2 + (up * 0.8 - back * 0.6) * arch
        last = (bend + end) / 2 + (up * 0.8 - back * 0.6) * arch / 4
        for start, stop, radius, texture in (
            (root, bend, 0.22, _SKIN),
            (bend, last, 0.195, _SKIN),
            (last, end, 0.175, _FINGERTIP),
        ):
            fingers.add_rod(start, stop, radius * size, texture, gloss)

    finger(knuckle, tip, 0.08 if pointing else 0.35)
    for number in (1, 2, 3):
        root = knuckle + side * 0.42 * number
        curled = root - back * 0.3 - up * min(0.7, max(0, root[2] - 0.2))
        spread = tip + side * 0.42 * number + up * number * rng.uniform(0, 0.25) + rng.normal(0, 0.08, 3)
        finger(root, curled if pointing else spread, 0.35)
    thumb = knuckle - side * rng.uniform(0.4, 1.4) + back * 0.2 if pointing else tip - side * 0.55 + back * 0.3
    finger(wrist - side * 0.5 - back * 0.4, thumb, 0.05)
    arm.add_rod(wrist, knuckle + side * 0.62 + back * 0.2, 0.36 * size, _SKIN, gloss, flat=2.4)
    cuff = wrist + back * rng.uniform(0.6, 4) + up * 0.3
    arm.add_rod(wrist, cuff, 0.55 * size, _SKIN, gloss, flat=1.2)
    arm.add_rod(cuff + back * 0.6, cuff + back * 5 + up, 0.8 * size, _SLEEVE, 0)
    return [fingers, arm]
