"""Measures the networks on scenes that they never trained on."""

from itertools import product

import torch
from torch import Tensor

from referee.vision.networks import outputs
from referee.vision.networks.inputs import HINT_COLUMN
from training import batches
from training.batches import Batch
from training.finder import MatFinder
from training.layout import STRANGE
from training.losses import of_height
from training.reader import StackReader
from training.reader_scenes import SHOTS
from training.shooting import Scenes

Figures = dict[str, float]
_AT_ONCE, _TILES = 256, 10


def answers(reader: StackReader, batch: Batch) -> Tensor:
    parts = (batch[name].split(_AT_ONCE) for name in ("now", "earlier", "hints", "palette"))
    return torch.cat([reader(*each) for each in zip(*parts, strict=True)])


@torch.no_grad()
def mats_read(reader: StackReader, scenes: Scenes) -> Figures:
    """Reads whole mats, as from a calibrated photo."""
    every = product(scenes["like_a_game"].nonzero()[:, 0].tolist(), range(1, SHOTS), range(9))
    scene, shot, square = torch.tensor(list(every), device=scenes["height"].device).T
    is_stack = scenes["height"][scene, shot, square] > 0
    has_earlier = ~is_stack | (scenes["before"][scene, shot] == 0)
    batch = batches.labelled(scenes, (scene, shot, square), 0 * shot, has_earlier, shot > 0, is_close_up=is_stack)
    said, height = answers(reader, batch), batch["height"]
    read, top = said[:, outputs.HEIGHT].argmax(1), said[:, outputs.TOP].argmax(1)
    differs = of_height(said[:, outputs.DIFFERS], read)
    buried = (torch.arange(outputs.BURIED, device=read.device) < read[:, None] - 1) & batch["sides_show"][:, None]
    right = (read == height) & ((top == batch["top"]) | (height == 0))
    right &= ~(buried & ((differs > 0) != (batch["differs"] > 0))).any(1)
    # A calibration knows the thickness, and a set has ten tiles; these mats are more crowded than that.
    knows_thickness = batch["hints"][:, HINT_COLUMN["thickness_doubt"]] < batches.KNOWN_HINT
    counted = (batch["hidden"].sum(1) < 0.02) & (batch["top"] != STRANGE) & knows_thickness
    tiles = (height * counted).reshape(-1, 9).cumsum(1)
    counted, fair = counted.reshape(-1, 9) & (tiles <= _TILES), tiles[:, -1] >= _TILES / 3
    wrong = (counted & ~right.reshape(-1, 9)).any(1)[fair]
    return {"mats": len(wrong), "mats_exact": 1 - wrong.float().mean().item()}


@torch.no_grad()
def mats_found(finder: MatFinder, scenes: Scenes) -> Figures:
    batch = batches.pictures(scenes, 2 * len(scenes["nodes"]))
    centres = torch.cat([finder(each)[:, outputs.CENTRE] for each in batch["pictures"].split(64)])
    best, cell = centres.flatten(1).sigmoid().max(1)
    at = torch.stack([cell % centres.shape[2], cell // centres.shape[2]], 1) * outputs.STRIDE + 1.5
    is_mat, near = batch["nodes"][:, 4, 0] > -100, (at - batch["nodes"][:, 4]).norm(dim=1) < 8
    return {
        "centres_found": ((best > 0.3) & near)[is_mat].float().mean().item(),
        "centres_imagined": (best > 0.3)[~is_mat].sum().item() / max(1, (~is_mat).sum().item()),
    }
