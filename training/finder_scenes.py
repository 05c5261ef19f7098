"""The mat finder's scenes: wide shots of a table, with where its X's, piles and hands are."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from referee.common.arrays import Array
from referee.vision.networks import outputs
from training import lens, solids, stage, tables
from training.shooting import Scenes, owners_by_code, shoot, stacked

SHOTS = 2
_MOST_FEET = 24
_SHEETS = 0.16  # the share of tables
_NOWHERE = -1e3


def scene(rng: Generator) -> dict[str, Array]:
    """The shots to take, and their answers. No picture is drawn here."""
    table, shots = tables.invent(rng, on_a_sheet=rng.random() < _SHEETS), []
    dealer, spots = table.dealer, table.mat.spots
    for _ in range(SHOTS):
        viewpoint = stage.Viewpoint.invent(rng, as_advised=rng.random() < 0.6)
        pose, crowding = viewpoint.wide(rng, spots), rng.choice([0, rng.random(), rng.uniform(0.2, 0.75)])
        stacks = tuple(stack[: rng.choice([1, 1, 2, 7])] for stack in dealer.fresh(crowding))
        layout = dealer.heap() if rng.random() < 0.05 else dealer.laid(stacks)
        setting = stage.light(rng, viewpoint) + stage.ground(rng, viewpoint)
        fields, owners = stage.shot(pose, np.array(stage.WIDE_WH), setting, spots, layout.groups)
        feet = np.full((_MOST_FEET, 2), _NOWHERE, np.float32)
        places = np.array([(x, y, 0) for x, y in layout.feet[:_MOST_FEET]]).reshape(-1, 3)
        feet[: len(places)] = pose.project(places)
        shots.append(
            {
                "shots": fields,
                "lenses": lens.varied(rng, table.camera, shrunk=rng.random() < 0.7),
                "owners": owners_by_code(owners),
                "nodes": pose.marks.astype(np.float32),
                "occupied": [bool(stack) for stack in layout.stacks],
                "feet": feet,
            }
        )
    return stacked(shots) | {"textures": table.textures, "genuine": np.array(table.mat.genuine)}


def rendered(scenes: Scenes, rays: int) -> Scenes:
    pictures, _, owners = shoot(scenes, stage.WIDE_WH, rays)
    shape = scenes["nodes"].shape[:2]

    def owner_at(pixels: Tensor) -> Tensor:
        x, y = (pixels[..., axis].round().long().clamp(0, stage.WIDE_WH[axis] - 1).flatten(0, 1) for axis in (0, 1))
        return owners.flatten(1).gather(1, y * stage.WIDE_WH[0] + x).unflatten(0, shape)

    in_sight = (owners[:, None] == torch.arange(9, device=owners.device)[:, None, None]).sum((2, 3)).unflatten(0, shape)
    shows = torch.where(
        scenes["occupied"], torch.where(in_sight > 25, 1, 2), torch.where(owner_at(scenes["nodes"]) < 0, 0, 2)
    )
    hands = functional.avg_pool2d((owners == solids.HAND).float(), outputs.STRIDE)
    return {
        "pictures": pictures.round().byte().unflatten(0, shape),
        "nodes": torch.where(scenes["genuine"][:, None, None, None], scenes["nodes"], _NOWHERE),
        "shows": shows,
        "feet": torch.where((owner_at(scenes["feet"]) < solids.THING)[..., None], scenes["feet"], _NOWHERE),
        "hands": (hands * 255).byte().unflatten(0, shape),
    }
