"""Measures the networks on scenes that they never trained on, and makes the reader's odds mean what they say."""

from itertools import product

import torch
from torch import Tensor
from torch.nn import functional

from referee.vision.networks import outputs
from referee.vision.networks.inputs import HINT_COLUMN, HINTS
from training import batches
from training.batches import Batch
from training.examples import Examples
from training.finder import MatFinder
from training.layout import STRANGE
from training.losses import of_height, with_rises
from training.reader import StackReader
from training.scenes import CLOSE_SHOTS

Figures = dict[str, float]
_SURE_BUT_WRONG = 0.05  # of sure readings; these mats are far more untidy than a game's
_AT_ONCE, _TILES = 512, 10


def _answers(reader: StackReader, batch: Batch) -> Tensor:
    parts = (batch[name].split(_AT_ONCE) for name in ("now", "earlier", "hints", "palette"))
    return torch.cat([reader(*each) for each in zip(*parts, strict=True)])


@torch.no_grad()
def temper(reader: StackReader, scenes: Examples) -> Figures:
    """Scales each kind of logit to fit these scenes best. Returns the share of each that is right."""
    batch = batches.portraits(scenes, 12 * len(scenes["set"]))
    reader.temper.fill_(1)
    said, height, clear = _answers(reader, batch), batch["height"], batch["hidden"].sum(1) < 0.02
    has_palette = batch["hints"][:, HINTS + 1] > 0
    risen = with_rises(said[:, outputs.HEIGHT], said[:, outputs.RISE], batch["height_then"])
    buried = (torch.arange(outputs.BURIED, device=height.device) < height[:, None] - 1) & clear[:, None]
    differs = of_height(said[:, outputs.DIFFERS], height)
    kinds = {
        "height": (outputs.HEIGHT, said[:, outputs.HEIGHT], height, clear),
        "rise": (outputs.RISE, risen, height, clear & (batch["height_then"] > 0)),
        "top": (outputs.TOP, said[:, outputs.TOP], batch["top"], clear & has_palette & (height > 0)),
        "differs": (outputs.DIFFERS, torch.stack([0 * differs, differs], 2), batch["differs"].long(), buried),
    }
    scales, figures = torch.linspace(0.4, 1.4, 21), {}
    for name, (where, logits, truth, counted) in kinds.items():
        misfits = [functional.cross_entropy(logits[counted] * scale, truth[counted]).item() for scale in scales]
        reader.temper[where] = scales[misfits.index(min(misfits))]
        figures[name] = (logits.argmax(-1) == truth)[counted].float().mean().item()
    return figures


@torch.no_grad()
def sure_bar(reader: StackReader, scenes: Examples) -> Figures:
    """Reads whole mats, as from a calibrated photo, and finds the least chance at which a reading may be sure."""
    every = product(range(len(scenes["set"])), range(1, CLOSE_SHOTS), range(9))
    scene, shot, square = torch.tensor(list(every), device=scenes["set"].device).T
    batch = batches.labelled(scenes, (scene, shot, square), 0 * shot, shot > 0, shot > 0)
    said, height = _answers(reader, batch), batch["height"]
    chance, read = said[:, outputs.HEIGHT].softmax(1).max(1)
    top_chance, top = said[:, outputs.TOP].softmax(1).max(1)
    differs = of_height(said[:, outputs.DIFFERS], read)
    buried = (torch.arange(outputs.BURIED, device=read.device) < read[:, None] - 1) & (batch["set"][:, 1:2] > 0)
    chance = chance * torch.where(read > 0, top_chance, 1) * torch.where(buried, differs.abs().sigmoid(), 1).prod(1)
    right = (read == height) & ((top == batch["top"]) | (height == 0))
    right &= ~(buried & ((differs > 0) != (batch["differs"] > 0))).any(1)
    # A calibration knows the thickness, and a set has ten tiles; these mats are more crowded than that.
    knows_thickness = batch["hints"][:, HINT_COLUMN["thickness_doubt"]] < batches.KNOWN_HINT
    counted = (batch["hidden"].sum(1) < 0.02) & (batch["top"] != STRANGE) & knows_thickness
    tiles = (height * counted).reshape(-1, 9).cumsum(1)
    counted, fair = counted.reshape(-1, 9) & (tiles <= _TILES), tiles[:, -1] >= _TILES / 3
    chance, order = torch.where(counted, chance.reshape(-1, 9), 1).prod(1)[fair].sort(descending=True)
    wrong = (counted & ~right.reshape(-1, 9)).any(1)[fair][order]
    sure = torch.arange(1, len(wrong) + 1, device=wrong.device)
    allowed = max(sure[wrong.cumsum(0) <= _SURE_BUT_WRONG * sure].tolist(), default=0)
    return {
        "sure_bar": chance[allowed - 1].item() if allowed else 1.0,
        "mats": len(wrong),
        "mats_exact": 1 - wrong.float().mean().item(),
        "mats_sure": allowed / max(1, len(wrong)),
    }


@torch.no_grad()
def mats_found(finder: MatFinder, scenes: Examples) -> Figures:
    batch = batches.pictures(scenes, 2 * len(scenes["set"]))
    centres = torch.cat([finder(each)[:, outputs.CENTRE] for each in batch["pictures"].split(64)])
    best, cell = centres.flatten(1).sigmoid().max(1)
    at = torch.stack([cell % centres.shape[2], cell // centres.shape[2]], 1) * outputs.STRIDE + 1.5
    is_mat, near = batch["nodes"][:, 4, 0] > -100, (at - batch["nodes"][:, 4]).norm(dim=1) < 8
    return {
        "centres_found": ((best > 0.3) & near)[is_mat].float().mean().item(),
        "centres_imagined": (best > 0.3)[~is_mat].sum().item() / max(1, (~is_mat).sum().item()),
    }
