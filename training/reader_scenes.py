"""The stack reader's scenes: a few shots of one table, cut into portraits, with what stands on each square."""

import math
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from referee.common.arrays import Array
from referee.vision.mat.pose import Pose
from referee.vision.networks import outputs
from referee.vision.networks.inputs import COLUMNS, DARK_OFFSET, ROWS
from referee.vision.stacks.portraits import Framing, zoom_for
from referee.vision.tiles.thickness import KNOWN_DOUBT, ROUGH_DOUBT, THICKEST, THINNEST, UNKNOWN_DOUBT, Thickness
from training import lens, solids, stage, tables
from training.layout import Layout
from training.shooting import Scenes, owners_by_code, shoot, stacked

SHOTS = 5  # the first is of the bare mat
# What a portrait's pixel shows. After FACE come the edges of this square's tiles, from the top one down.
GROUND, OTHER_TILE, HAND, THING, FACE = range(5)
PARTS = FACE + 7
# The cuts of each square in each shot. The last is framed as the close-up is, but taken from the shot `before`.
WHOLE, CLOSE_UP, CLOSE_UP_BEFORE = range(3)


def scene(rng: Generator) -> dict[str, Array]:
    """The shots to take, and their answers. No picture is drawn here."""
    table = tables.invent(rng)
    tiles, spots, viewpoint = table.tiles, table.mat.spots, table.viewpoint
    is_coarse = rng.random() < (0.04 if table.like_a_game else 0.25)
    spacing_px = rng.uniform(*(40, 80) if is_coarse else (85, 122))
    is_shrunk = not is_coarse and rng.random() < 0.4  # from a camera with more pixels than a crop keeps
    shake = rng.choice([0, 0.01, 0.035], p=[0.6, 0.2, 0.2])
    told = [_told(rng, tiles.thickness) for _ in range(9)]
    # A pose worked out from nine marks is never exact, and least of all where they are hidden.
    error = np.eye(4)
    error[:3, 2] += rng.normal(0, 0.02 if table.like_a_game else 0.06, 3)
    believed = np.c_[spots + rng.normal(0, rng.choice([0.01, 0.03, 0.06], p=[0.5, 0.4, 0.1]), (9, 2)), np.zeros(9)]
    drift = rng.choice([0.002, 0.006, 0.016], p=[0.5, 0.35, 0.15])
    light, ground = stage.light(rng, viewpoint), stage.ground(rng, viewpoint)
    stacks, layouts = table.dealer.fresh(), [table.dealer.bare()]
    for _ in range(SHOTS - 1):
        layouts.append(table.dealer.laid(stacks))
        stacks = table.dealer.changed(layouts[-1].stacks)
    shots: list[dict[str, Any]] = []
    poses: list[Pose] = []
    for layout in layouts:
        pose, size = viewpoint.shaken(rng, shake).close(spots, spacing_px, 7 * tiles.thickness)
        fields, owners = stage.shot(pose, size, light + ground, spots, layout.groups)
        light = stage.light(rng, viewpoint) if rng.random() < 0.12 else light
        ground = stage.ground(rng, viewpoint) if rng.random() < 0.1 else ground
        error[:2, 3] = rng.normal(0, drift, 2)
        before = max(0, len(poses) - 1) if rng.random() < 0.7 else 0
        poses.append(Pose(pose.projection @ error, pose.marks))
        framings = [
            _framings(rng, (poses[-1], poses[before]), believed[n], stack[-1].xy if stack else spots[n], told[n], table)
            for n, stack in enumerate(layout.stacks)
        ]
        shots.append(
            {
                "shots": fields,
                "lenses": lens.varied(rng, table.camera, shrunk=is_shrunk),
                "owners": owners_by_code(owners),
                "sizes": size.astype(np.float32),
                "before": before,
                "cuts": np.array([[each.to_picture for each in square] for square in framings], np.float32),
                "hints": np.array([[each.hints for each in square[:2]] for square in framings], np.float32),
                "parts": _parts(owners, [len(stack) for stack in layout.stacks]),
                **_answers(layout, layouts, spots),
            }
        )
    blur_px = max(1.0, 1.3 * shots[0]["lenses"][lens.BLUR])
    edge_px = tiles.thickness * math.cos(viewpoint.rise) * pose.spacing_px / blur_px
    return stacked(shots) | {
        "textures": table.textures,
        "palette": np.log(lens.value(table.camera, tiles.colours) + DARK_OFFSET).astype(np.float32),
        "is_round": np.array(tiles.is_round),
        "sides_show": np.array(tiles.prints.sides_show_colour),
        "like_a_game": np.array(table.like_a_game),
        "thickness": np.log([tiles.thickness / each.spacings for each in told], dtype="f4"),
        "edge_px": np.array(edge_px, np.float32),
    }


def _framings(
    rng: Generator, poses: tuple[Pose, Pose], spot: Array, top_xy: Any, told: Thickness, table: tables.Table
) -> list[Framing]:
    """A square's three cuts. A close-up is aimed at the top tile, as roughly as the reader's first answer would."""
    now, before = poses
    width = table.tiles.width * (1 if table.tiles.is_round else 1.12)
    aim, zoom = np.r_[rng.normal(top_xy, 0.025), 0], zoom_for(width * math.exp(rng.normal(-0.02, 0.07)))
    return [Framing.of(now, spot, told), Framing.of(now, aim, told, zoom), Framing.of(before, aim, told, zoom)]


def _told(rng: Generator, thickness: float) -> Thickness:
    doubt = float(rng.choice([KNOWN_DOUBT, ROUGH_DOUBT, UNKNOWN_DOUBT], p=[0.6, 0.17, 0.23]))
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


def _parts(owners: Array, heights: list[int]) -> Array:
    """For each square, a table from the tracer's codes to parts. The stacks' solids come first."""
    codes = owners_by_code(owners)
    kinds = np.select([codes < 0, codes == solids.HAND, codes == solids.THING], [GROUND, HAND, THING], OTHER_TILE)
    by_square = np.tile(kinds.astype(np.uint8), (9, 1))
    for table, height, end in zip(by_square, heights, np.cumsum(heights), strict=True):
        for depth in range(height):
            table[2 * (end - depth) : 2 * (end - depth) + 2] = FACE + 1 + min(depth, 5)
        table[2 * end + 1] = FACE if height else table[2 * end + 1]
    return by_square


def rendered(scenes: Scenes, rays: int) -> Scenes:
    sizes, cuts = scenes.pop("sizes"), scenes.pop("cuts")
    width, height = ((sizes.amax((0, 1)) / 16).ceil().int() * 16).tolist()
    size_wh = stage.CLOSE_WH if sizes.is_cuda else (width, height)  # a GPU tunes itself anew for each size
    pictures, traced, owners = shoot(scenes, size_wh, rays)
    device, shape = pictures.device, cuts.shape[:3]
    sizes, cuts = sizes.flatten(0, 1), cuts.flatten(0, 1)
    before = (scenes["before"] + SHOTS * torch.arange(shape[0], device=device)[:, None]).flatten()
    whole, close_up = (_pixels(cuts[:, :, kind], sizes) for kind in (WHOLE, CLOSE_UP))
    close_up_before = _pixels(cuts[:, :, CLOSE_UP_BEFORE], sizes[before])
    portraits = [_cut(pictures, whole), _cut(pictures, close_up), _cut(pictures[before], close_up_before)]
    parts = []
    for pixels in (whole, close_up):
        at = pixels[:, ::2, 4::8].round().long()
        codes = traced.front.flatten(1).gather(1, (at[..., 1] * size_wh[0] + at[..., 0]).flatten(1))
        parts.append(scenes["parts"].flatten(0, 1).gather(2, codes.reshape(len(codes), 9, -1).long()))
    # How much of each stack, or of its bare X, is behind a hand and behind a thing.
    own = traced.beneath[:, None, ::2, ::2] == torch.arange(9, device=device)[:, None, None]
    hidden = [(own & (owners[:, None, ::2, ::2] == owner)).sum((2, 3)) for owner in (solids.HAND, solids.THING)]
    return scenes | {
        "portraits": torch.stack(portraits, 2).unflatten(0, shape[:2]),
        "parts": torch.stack(parts, 2).reshape(*shape, 2, ROWS, COLUMNS // 4),
        "hidden": (torch.stack(hidden, 2) / (own.sum((2, 3))[..., None] + 1)).reshape(*shape, 2),
    }


def _pixels(cuts: Tensor, sizes: Tensor) -> Tensor:
    """Where each shot's nine portraits come from, one under another. They are twice the size, as in Framing.cut."""
    x, y = (torch.arange(2.0 * count, device=cuts.device) / 2 - 0.25 for count in (COLUMNS, ROWS))
    places = torch.stack([*torch.meshgrid(x, y, indexing="xy"), x.new_ones(len(y), len(x))]).flatten(1)
    seen = cuts @ places
    pixels = torch.minimum((seen[:, :, :2] / seen[:, :, 2:].clamp(min=1e-3)).clamp(min=0), sizes[:, None, :, None] - 2)
    return pixels.mT.reshape(len(cuts), -1, len(x), 2)


def _cut(pictures: Tensor, pixels: Tensor) -> Tensor:
    grid = pixels * (2 / (pixels.new_tensor(pictures.shape[:1:-1]) - 1)) - 1
    fine = functional.grid_sample(pictures, grid, align_corners=True)
    rows = fine[:, :, ::2] + fine[:, :, 1::2]
    return ((rows[..., ::2] + rows[..., 1::2]) / 4).round().byte().unflatten(2, (9, ROWS)).transpose(1, 2)
