"""Writes labelled portraits: `python -m training.lessons FOLDER FIRST_SEED FILES`."""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.vision.portraits import COLUMNS, DARK_OFFSET, ROWS, Framing, Thickness
from referee.vision.pose import Pose
from training import layout, paint, raster, tiles
from training.studio import Light, Shot, Studio
from training.webcam import Webcam

PER_FILE = 4096
# What a pixel shows. After FACE come the edges of this square's tiles, from the top one down.
GROUND, OTHER_TILE, HAND, FACE = range(4)
PARTS = FACE + 7

LESSON = np.dtype(
    [
        ("pictures", "u1", (ROWS, COLUMNS, 6)),  # now, and the empty mat
        ("parts", "u1", (ROWS, COLUMNS // 4)),
        ("hints", "f4", 8),
        ("height", "i8"),
        ("differs", "f4", 5),  # whether each buried tile, from the top down, is the other player's
        ("flags", "f4", 3),  # covered by a hand, a hand in sight, a stray tile
        ("colours", "f4", (2, 3)),  # the top tile's body and its whole face, out of any shadow
        ("palette", "f4", (2, 3)),  # the body colours of both players
        ("shape", "f4", 3),  # logarithms of thickness (against the hint) and width; roundness
    ]
)


def scene(rng: Generator) -> Iterator[tuple[Any, ...]]:
    """Lessons from two positions on one new set."""
    tile_set = tiles.invent(rng)
    studio, light = Studio(rng, tile_set), Light.invent(rng)
    ground, spares = studio.ground(), layout.beside_the_mat(rng, tile_set, studio.pose.eye)
    webcam = Webcam.invent(rng, ground)
    # The picture of the empty mat may be old: the light, the table and what lies on it have changed since.
    then = layout.Layout(spares if rng.random() < 0.6 else layout.beside_the_mat(rng, tile_set, studio.pose.eye))
    before = studio.shoot(
        studio.ground() if rng.random() < 0.2 else ground, then, Light.invent(rng) if rng.random() < 0.3 else light
    )
    patches = _patchy_light(rng, studio.size_wh, 0.25)
    empty = webcam.take(rng, before.radiance * patches)
    for _ in range(2):
        laid = layout.position(rng, tile_set, studio.spots)
        laid.solids += spares
        shot = studio.shoot(ground, laid, light)
        shade = patches * _patchy_light(rng, studio.size_wh, 0.8 if laid.bones else 0.2)
        picture = webcam.take(rng, shot.radiance * shade)
        yield from _squares(rng, studio, laid, shot, picture, empty, webcam)


def _squares(
    rng: Generator, studio: Studio, laid: layout.Layout, shot: Shot, picture: Array, empty: Array, webcam: Webcam
) -> Iterator[tuple[Any, ...]]:
    tile_set = studio.tiles
    tilt = np.eye(4)
    tilt[:3, 2] += rng.normal(0, 0.025, 3)  # a pose worked out from nine marks is never exact
    pose = Pose(studio.pose.projection @ tilt, studio.pose.marks + rng.normal(0, 0.7, (9, 2)))
    drift = np.eye(3)
    drift[:2, 2] = rng.normal(0, rng.choice([0.3, 0.6, 1.6]), 2)
    groups = np.array([solid[raster.GROUP] for solid in laid.solids] + [-1])
    solid_map = np.where(shot.hand, 255, 2 * (shot.solid + 1) + shot.on_top).astype(np.uint8)
    palette = np.log(webcam.value(tile_set.colours) + DARK_OFFSET)
    for square, stack in enumerate(laid.stacks):
        doubt = float(rng.choice([0.08, 0.2, 0.5], p=[0.72, 0.14, 0.14]))
        guess = float(np.clip(tile_set.thickness * math.exp(rng.normal(0, doubt)), 0.035, 0.36))
        framing = Framing.of(pose, square, Thickness() if doubt == 0.5 else Thickness(guess, doubt))
        guess = Thickness().spacings if doubt == 0.5 else guess
        shown = cv2.warpPerspective(
            solid_map, framing.to_picture, (COLUMNS, ROWS), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        )
        parts = _parts(groups, square)[shown.astype(int)]
        covered = _covered(pose, framing, square, parts, len(stack) * tile_set.thickness)
        stray = any(np.linalg.norm(at[:2] - studio.spots[square]) < 0.78 for at in laid.strays)
        in_sight = (parts == HAND).mean() > 0.02
        if not (stack or in_sight or stray) and rng.random() < 0.55:
            continue
        colours = np.zeros((2, 3))
        if stack:
            top = laid.solids[int(np.flatnonzero(groups == square)[-1])]
            face = tile_set.faces[int(top[raster.TEXTURE]), 7:-7:2, 7:-7:2].reshape(-1, 3)
            colours = np.array([palette[stack[-1]], np.log(webcam.value(face).mean(0) + DARK_OFFSET)])
        differs = [float(tile != stack[-1]) for tile in stack[-2::-1]] + [0.0] * 5
        round_ = not tile_set.sides and tile_set.corner == tile_set.half_wh[0]
        shape = [math.log(tile_set.thickness / guess), math.log(sum(tile_set.half_wh) / 0.56), round_]
        pictures = np.dstack([framing.cut(picture), replace(framing, to_picture=drift @ framing.to_picture).cut(empty)])
        yield (
            pictures,
            parts[:, 2::4] if rng.random() < 0.5 else parts[:, 1::4],
            framing.hints,
            len(stack),
            differs[:5],
            [covered, in_sight, stray],
            colours,
            palette,
            shape,
        )


def _parts(groups: Array, square: int) -> Array:
    """A table from the codes in the solid map to parts."""
    table = np.full(256, OTHER_TILE, np.uint8)
    table[:2], table[255] = GROUND, HAND
    for solid in np.flatnonzero(groups == layout.HELD):
        table[2 * solid + 2 : 2 * solid + 4] = HAND
    for depth, solid in enumerate(np.flatnonzero(groups == square)[::-1]):
        table[2 * solid + 2 : 2 * solid + 4] = min(FACE + 1 + depth, PARTS - 1)
        if depth == 0:
            table[2 * solid + 3] = FACE
    return table


def _covered(pose: Pose, framing: Framing, square: int, parts: Array, tall: float) -> float:
    """How surely a hand hides the place where this square's stack stands."""
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    ring = np.c_[np.cos(angles), np.sin(angles), np.zeros(8)] * 0.27 + pose.spots[square]
    outline = pose.moved(np.linalg.inv(framing.to_picture)).project(np.vstack([ring, ring + np.array([0, 0, tall])]))
    place = np.zeros((ROWS, COLUMNS), np.uint8)
    cv2.fillConvexPoly(place, cv2.convexHull(outline.astype(np.int32)), 1)
    return float(np.clip(((parts == HAND)[place > 0].mean() - 0.03) / 0.15, 0, 1))


def _patchy_light(rng: Generator, size_wh: tuple[int, int], chance: float) -> Array:
    """The shadow of a body, an arm or a window frame."""
    if rng.random() > chance:
        return np.ones(3, np.float32)
    field = cv2.resize(rng.standard_normal((3, 3), np.float32), size_wh, interpolation=cv2.INTER_CUBIC)
    depth = rng.uniform(0.15, 0.7) * np.exp(rng.normal(0, 0.08) * np.array([-1, 0, 1]))
    shadow = np.clip((field - 0.2) * paint.log_uniform(rng, 0.7, 25), 0, 1)
    return np.asarray(cv2.merge([1 - shadow * float(share) for share in depth]))


def main(folder: Path, first_seed: int, files: int) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first_seed, first_seed + files):
        rng = np.random.default_rng(seed)
        lessons: list[tuple[Any, ...]] = []
        while len(lessons) < PER_FILE:
            lessons += scene(rng)
        np.save(folder / f"{seed:05}.npy", np.array(lessons[:PER_FILE], LESSON))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
