"""How wrong each network is on a batch."""

import torch
from torch import Tensor
from torch.nn import functional

from referee.vision.networks import outputs
from referee.vision.networks.inputs import HINTS
from training.batches import Batch
from training.finder import MatFinder
from training.reader import StackReader, in_cell_order
from training.reader_scenes import FACE, HAND, PARTS

Losses = dict[str, Tensor]
# Logarithms of how often each is drawn. None is below -2.5, or an answer that is hardly ever right would seem likely.
_HEIGHT_PRIORS = (-0.1, -0.5, 0.0, -0.1, -0.4, -0.6, -1.4, -2.5)
_RISE_PRIORS = (-1.4, -1.4, -0.9, 0.0, -0.4, -1.3, -2.2)


def _yes_or_no(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")


def _choice(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.cross_entropy(logits, truth, reduction="none")


def _lent(logits: Tensor, priors: tuple[float, ...]) -> Tensor:
    """Lends the network the odds of each answer, so that it learns likelihoods without them."""
    return torch.stack([logits[:, n] + prior for n, prior in enumerate(priors)], 1)


def with_rises(heights: Tensor, rises: Tensor, height_then: Tensor) -> Tensor:
    """The logits of each height, given that of the earlier stack."""
    gained = torch.arange(outputs.TALLEST + 1, device=heights.device) - height_then[:, None]
    return heights + rises.gather(1, gained.clamp(-outputs.MOST_RISE, outputs.MOST_RISE) + outputs.MOST_RISE)


def _measure(miss: Tensor, doubt: Tensor) -> Tensor:
    doubt = doubt.clamp(-4, 1)
    return miss / doubt.exp() + doubt


def of_height(answers: Tensor, height: Tensor) -> Tensor:
    """From answers given for every height, those for one."""
    answers = answers.reshape(len(answers), outputs.TALLEST + 1, -1)
    return answers.gather(1, height[:, None, None].expand(-1, 1, answers.shape[2]))[:, 0]


def reader_losses(reader: StackReader, batch: Batch) -> Losses:
    said, face, pixels = reader.study(batch["now"], batch["earlier"], batch["hints"], batch["palette"])
    height, parts, (by_hand, by_thing) = batch["height"], batch["parts"].long(), batch["hidden"].T
    has_earlier, has_palette = batch["hints"][:, HINTS:-1].T
    in_sight = 1 - 0.75 * (2 * (by_hand + by_thing)).clamp(max=1)
    stands = (height > 0) * in_sight
    buried = torch.arange(outputs.BURIED, device=height.device) < height[:, None] - 1
    flags = [
        (outputs.UNTOUCHED, batch["untouched"], 0.7 * has_earlier * in_sight),
        (outputs.UNDER_HAND, ((by_hand - 0.02) / 0.1).clamp(0, 1), 0.7),
        (outputs.UNDER_THING, ((by_thing - 0.2) / 0.25).clamp(0, 1), 0.7),
        (outputs.HAND_IN_SIGHT, ((parts == HAND).float().mean((1, 2)) / 0.04).clamp(max=1), 0.3),
        (outputs.STRAY, batch["stray"], 0.6 * ~batch["is_close_up"]),
        (outputs.ROUND, batch["is_round"], 0.05 * stands),
        (outputs.SIDES_SHOW, batch["sides_show"], 0.15 * stands),
    ]
    colour = _measure((said[:, outputs.COLOUR] - batch["colour"]).abs().mean(1), said[:, outputs.COLOUR_DOUBT])
    miss = said[:, outputs.PILE] - batch["thickness"] - height.clamp(min=1).log()
    pile = _measure(miss.abs(), said[:, outputs.PILE_DOUBT])
    on_face = functional.avg_pool2d((parts == FACE).float(), (4, 2)).flatten(1) ** 4
    parts = in_cell_order(parts)
    on_edge = parts > FACE + 1
    pixel_differs = batch["differs"].gather(1, (parts - FACE - 2).clamp(min=0))
    pixel_misses = -pixels[:, :PARTS].log_softmax(1).gather(1, parts[:, None])[:, 0]
    heights, then = _lent(said[:, outputs.HEIGHT], _HEIGHT_PRIORS), batch["height_then"]
    risen = with_rises(heights.detach(), _lent(said[:, outputs.RISE], _RISE_PRIORS), then)
    each = {
        "height": 1.4 * _choice(heights, height) * in_sight,
        "rise": 1.4 * _choice(risen, height) * in_sight * (then > 0),
        "top": 1.8 * _choice(said[:, outputs.TOP], batch["top"]) * stands * has_palette,
        "differs": 0.7
        * (_yes_or_no(of_height(said[:, outputs.DIFFERS], height), batch["differs"]) * buried).sum(1)
        * stands,
        "flags": torch.stack([_yes_or_no(said[:, index], truth) * weight for index, truth, weight in flags]).sum(0),
        "measures": (0.15 * colour + 0.25 * pile) * stands,
        "pixels": 3 * pixel_misses * torch.where(parts > FACE, 2.5, 0.7),
        "face": -0.1 * (face[:, 0].log_softmax(1) * on_face).sum(1) / (on_face.sum(1) + 0.1),
        "edges": 10 * _yes_or_no(pixels[:, PARTS], pixel_differs) * on_edge,
    }
    return {name: loss.mean() for name, loss in each.items()}


def finder_losses(finder: MatFinder, batch: Batch) -> Losses:
    maps = finder(batch["pictures"])
    (node, offset, nearest), foot = _nearness(batch["nodes"], maps), _nearness(batch["feet"], maps)[0]
    shows = batch["shows"].gather(1, nearest.flatten(1)).reshape(nearest.shape)
    each = {
        "node": 150 * _yes_or_no(maps[:, outputs.NODE], node),
        "centre": 300 * _yes_or_no(maps[:, outputs.CENTRE], node * (nearest == 4)),
        "foot": 50 * _yes_or_no(maps[:, outputs.FOOT], foot),
        "hand": 5 * _yes_or_no(maps[:, outputs.HAND], batch["hands"]),
        "offset": 100 * (maps[:, outputs.OFFSET] - offset).abs().sum(1) * node**2,
        "shows": 60 * _choice(maps[:, outputs.SHOWS], shows) * node**2,
    }
    return {name: loss.mean() for name, loss in each.items()}


def _nearness(points: Tensor, maps: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each cell: a bell that is 1 at the nearest point, the way to that point in cells, and its number."""
    cells = (points + 0.5) / outputs.STRIDE - 0.5
    x = cells[:, :, 0, None, None] - torch.arange(maps.shape[3], device=maps.device)
    y = cells[:, :, 1, None, None] - torch.arange(maps.shape[2], device=maps.device)[:, None]
    squared, nearest = (x**2 + y**2).min(1, keepdim=True)
    offset = torch.cat([way.expand(-1, -1, *maps.shape[2:]).gather(1, nearest) for way in (x, y)], 1)
    return torch.exp(-squared[:, 0] / 2), offset.clamp(-4, 4), nearest[:, 0]
