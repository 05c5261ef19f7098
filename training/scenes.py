"""Invents one table, and lists the shots to take of it with their answers. No picture is drawn here."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from referee.vision.mat.pose import Pose
from referee.vision.networks import outputs
from referee.vision.networks.inputs import DARK_OFFSET
from referee.vision.stacks.portraits import Framing
from referee.vision.tiles.thickness import KNOWN_DOUBT, ROUGH_DOUBT, THICKEST, THINNEST, UNKNOWN_DOUBT, Thickness
from training import lens, mats, paint, solids, stage, things, tiles
from training.layout import Dealer, Layout

CLOSE_SHOTS, WIDE_SHOTS = 5, 2  # the first close shot is of the bare mat
MOST_FEET = 24
# What a portrait's pixel shows. After FACE come the edges of this square's tiles, from the top one down.
GROUND, OTHER_TILE, HAND, THING, FACE = range(5)
PARTS = FACE + 7


def scene(seed: tuple[int, ...]) -> dict[str, Array]:
    rng = np.random.default_rng(seed)
    tile_set = tiles.invent(rng)
    mat, table = mats.mat(rng, tile_set.colours, genuine=rng.random() < 0.82), mats.table(rng)
    faces, edges = things.textures(rng)
    pictures = [paint.texels(mat.cloth, mat.outline), paint.texels(table)]
    pictures += [paint.texels(np.vstack(each)) for each in (tile_set.faces + faces, tile_set.edges + edges)]
    share = rng.uniform(0.1, 0.7)
    camera = lens.invent(rng, share * float(mat.colour.mean()) + (1 - share) * float(table[::16, ::16].mean()))
    viewpoint = stage.Viewpoint.invent(rng)
    dealer = Dealer(rng, tile_set, mat.spots, viewpoint.eye)
    return {
        "textures": np.concatenate(pictures),
        "palette": np.log(lens.value(camera, tile_set.colours) + DARK_OFFSET).astype(np.float32),
        "set": np.array([tile_set.is_round, tile_set.sides_show_colour, tile_set.width, mat.genuine], np.float32),
        **_close_shots(rng, dealer, tile_set, mat, viewpoint, camera),
        **_wide_shots(rng, dealer, mat, camera),
    }


def _stacked(shots: list[dict[str, Any]]) -> dict[str, Array]:
    return {name: np.array([shot[name] for shot in shots]) for name in shots[0]}


def _close_shots(
    rng: Generator, dealer: Dealer, tile_set: tiles.Tiles, mat: mats.Mat, viewpoint: stage.Viewpoint, camera: Array
) -> dict[str, Array]:
    coarse = rng.random() < (0.11 if tile_set.thickness > 0.075 else 0.04) + 0.15 * (not mat.genuine)
    spacing_px, shake = rng.uniform(*(40, 80) if coarse else (80, 115)), rng.choice([0, 0.01, 0.035], p=[0.6, 0.2, 0.2])
    told = [_told(rng, tile_set.thickness) for _ in range(9)]
    # A pose worked out from nine marks is never exact, and least of all where they are hidden.
    error = np.eye(4)
    error[:3, 2] += rng.normal(0, rng.choice([0.02, 0.06], p=[0.7, 0.3]), 3)
    believed = np.c_[
        mat.spots + rng.normal(0, rng.choice([0.01, 0.03, 0.06], p=[0.45, 0.4, 0.15]), (9, 2)), np.zeros(9)
    ]
    drift = rng.choice([0.002, 0.006, 0.016], p=[0.5, 0.35, 0.15])
    light, ground = stage.light(rng, viewpoint), stage.ground(rng, viewpoint)
    stacks, layouts, shots = dealer.fresh(), [dealer.bare()], []
    for _ in range(CLOSE_SHOTS - 1):
        layouts.append(dealer.laid(stacks))
        stacks = dealer.changed(layouts[-1].stacks)
    for layout in layouts:
        pose, size = viewpoint.shaken(rng, shake).close(mat.spots, spacing_px, 7 * tile_set.thickness)
        fields, owners = stage.shot(pose, size, light + ground, mat.spots, layout.groups)
        light = stage.light(rng, viewpoint) if rng.random() < 0.12 else light
        ground = stage.ground(rng, viewpoint) if rng.random() < 0.1 else ground
        seen, off = Pose(pose.projection @ error, pose.marks), rng.normal(0, drift, 3) * [1, 1, 0]
        framings = [Framing.of(seen, spot + off, each) for spot, each in zip(believed, told, strict=True)]
        shots.append(
            {
                "close": fields,
                "close_lens": lens.varied(rng, camera),
                "close_size": size.astype(np.float32),
                "close_owners": _owners(owners),
                "cuts": np.array([each.to_picture for each in framings], np.float32),
                "hints": np.array([each.hints for each in framings], np.float32),
                "parts": _parts(owners, [len(stack) for stack in layout.stacks]),
                **_answers(layout, layouts, mat.spots),
            }
        )
    edge_px = tile_set.thickness * math.cos(viewpoint.rise) * pose.spacing_px / max(1.0, 1.3 * camera[lens.BLUR])
    thickness = np.log([tile_set.thickness / each.spacings for each in told], dtype="f4")
    return _stacked(shots) | {"thickness": thickness, "edge_px": np.array(edge_px, np.float32)}


def _told(rng: Generator, thickness: float) -> Thickness:
    doubt = float(rng.choice([KNOWN_DOUBT, ROUGH_DOUBT, UNKNOWN_DOUBT], p=[0.62, 0.17, 0.21]))
    if doubt == UNKNOWN_DOUBT and rng.random() < 0.4:
        return Thickness()
    guess = thickness * math.exp(rng.normal(0, 0.8 * doubt))
    return Thickness(min(max(guess, THINNEST), THICKEST), doubt)


def _answers(layout: Layout, layouts: list[Layout], spots: Array) -> dict[str, Any]:
    differs = np.zeros((9, outputs.BURIED), np.float32)
    for square, stack in enumerate(layout.stacks):
        buried = [tile.colour != stack[-1].colour for tile in stack[-2::-1]][: outputs.BURIED]
        differs[square, : len(buried)] = buried
    return {
        "height": [len(stack) for stack in layout.stacks],
        "top": [stack[-1].colour if stack else 0 for stack in layout.stacks],
        "differs": differs,
        # The first shot in which each square stood just so.
        "since": [[each.stacks[n] for each in layouts].index(stack) for n, stack in enumerate(layout.stacks)],
        "stray": [any(math.dist(at, spot) < 0.76 for at in layout.strays) for spot in spots],
    }


def _owners(owners: Array) -> Array:
    """A table from the tracer's codes to owners, with -1 for the table."""
    return np.r_[-1, -1, owners.repeat(2), np.zeros(254 - 2 * len(owners), int)].astype(np.int8)


def _parts(owners: Array, heights: list[int]) -> Array:
    """For each square, a table from the tracer's codes to parts. The stacks' solids come first."""
    codes = _owners(owners)
    kinds = np.select([codes < 0, codes == solids.HAND, codes == solids.THING], [GROUND, HAND, THING], OTHER_TILE)
    tables = np.tile(kinds.astype(np.uint8), (9, 1))
    for table, height, end in zip(tables, heights, np.cumsum(heights), strict=True):
        for depth in range(height):
            table[2 * (end - depth) : 2 * (end - depth) + 2] = FACE + 1 + min(depth, 5)
        table[2 * end + 1] = FACE if height else table[2 * end + 1]
    return tables


def _wide_shots(rng: Generator, dealer: Dealer, mat: mats.Mat, camera: Array) -> dict[str, Array]:
    shots = []
    for _ in range(WIDE_SHOTS):
        viewpoint = stage.Viewpoint.invent(rng)
        pose, crowding = viewpoint.wide(rng, mat.spots), rng.choice([0, rng.random(), rng.uniform(0.2, 0.75)])
        stacks = tuple(stack[: rng.choice([1, 1, 2, 7])] for stack in dealer.fresh(crowding))
        layout = dealer.heap() if rng.random() < 0.05 else dealer.laid(stacks)
        setting = stage.light(rng, viewpoint) + stage.ground(rng, viewpoint)
        fields, owners = stage.shot(pose, np.array(stage.WIDE_WH), setting, mat.spots, layout.groups)
        feet = np.full((MOST_FEET, 2), -1e3, np.float32)
        places = np.array([(x, y, 0) for x, y in layout.feet[:MOST_FEET]]).reshape(-1, 3)
        feet[: len(places)] = pose.project(places)
        shots.append(
            {
                "wide": fields,
                "wide_lens": lens.varied(rng, camera, shrunk=rng.random() < 0.7),
                "wide_owners": _owners(owners),
                "nodes": pose.marks.astype(np.float32),
                "occupied": [bool(stack) for stack in layout.stacks],
                "feet": feet,
            }
        )
    return _stacked(shots)
