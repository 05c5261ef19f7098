"""Draws batches from the rendered scenes."""

import torch
from torch import Tensor

from referee.vision.networks import outputs
from referee.vision.networks.inputs import HINT_COLUMN
from training.augment import Recolouring, Reframing, glaring, noise
from training.examples import Examples
from training.layout import STRANGE
from training.scenes import CLOSE_SHOTS, FACE, WIDE_SHOTS
from training.stage import WIDE_WH

Batch = dict[str, Tensor]  # each has a row for each picture
_LEGIBLE_PX = 3.5
_GLARING = 0.17  # the share of portraits
KNOWN_HINT = -0.3  # the fourth hint, between a known thickness and a rough one
_STEEP = 0.77  # the first hint, at 62 degrees
_NO_EARLIER, _BARE_EARLIER = 0.33, 0.25  # shares of portraits; the rest come with another shot of their square


def portraits(scenes: Examples, size: int) -> Batch:
    """Stacks teach more than empty squares do, so they are drawn more often."""
    height = scenes["height"].flatten()
    drawn = torch.randint(len(height), (4 * size,), device=height.device)
    plain = (scenes["hidden"].flatten(0, 2)[drawn].sum(1) < 0.02) & ~scenes["stray"].flatten()[drawn]
    worth = torch.where(plain & (height[drawn] == 0), 0.17, torch.where(height[drawn] < 2, 0.6, 1.0))
    # Edges that are too thin to see teach little, and so do those seen from above, where one tile hides the next.
    worth = worth * torch.where(scenes["hints"].flatten(0, 2)[drawn, HINT_COLUMN["sine"]] > _STEEP, 0.45, 1.0)
    worth = worth * (scenes["edge_px"][drawn // (9 * CLOSE_SHOTS)] / _LEGIBLE_PX).clamp(0.25, 1)
    drawn = drawn[(worth / torch.empty_like(worth).exponential_()).topk(size).indices]
    scene, shot, square = drawn // (9 * CLOSE_SHOTS), drawn // 9 % CLOSE_SHOTS, drawn % 9
    luck = torch.rand(3, size, device=height.device)
    step = torch.where(luck[0] < 0.65, -1, torch.where(luck[0] < 0.9, 1, 2))
    before = torch.where((luck[1] < _NO_EARLIER + _BARE_EARLIER) & (shot > 0), 0, (shot + step) % CLOSE_SHOTS)
    # Colours are learned over the first moves, while the thickness is still in doubt.
    has_palette = luck[2] > 0.08 + 0.55 * (scenes["hints"][scene, shot, square, HINT_COLUMN["thickness_doubt"]] > 0.5)
    return labelled(scenes, (scene, shot, square), before, luck[1] > _NO_EARLIER, has_palette)


def labelled(
    scenes: Examples, at: tuple[Tensor, Tensor, Tensor], before: Tensor, has_earlier: Tensor, has_palette: Tensor
) -> Batch:
    """The portraits `at` these scenes, shots and squares, each with the shot `before` as its earlier one."""
    scene, _, square = at
    then, size, device = (scene, before, square), len(scene), scene.device
    batch = {name: scenes[name][at] for name in ("height", "differs", "hidden", "stray")}
    has_earlier = has_earlier & (scenes["hidden"][then].sum(1) < 0.1)
    was_bare = has_earlier & (scenes["height"][then] == 0)
    swapped, top = torch.randint(2, (size,), device=device), scenes["top"][at]
    order = torch.stack([swapped, 1 - swapped, top], 1)[:, :, None].expand(-1, -1, 3)
    colours = scenes["palette"][scene].gather(1, order)  # the two given, and the top tile's
    recolouring, hints, thickness = (
        Recolouring.draw(size, device),
        scenes["hints"][at],
        scenes["thickness"][scene, square],
    )
    colours = recolouring.of_logs(colours)
    learned = colours[:, :2] + noise(device, (size, 2, 3), 0.035) + noise(device, (size, 2, 1), 0.07)
    drift = torch.exp(noise(device, (size, 3, 1, 1), 0.015) + noise(device, (size, 1, 1, 1), 0.05))
    # Where the thickness is said to be known, the error in it is drawn afresh.
    growth = torch.where(
        hints[:, HINT_COLUMN["thickness_doubt"]] < KNOWN_HINT,
        noise(device, (size,), 0.05) - thickness,
        noise(device, (size,), 0.08),
    )
    reframing = Reframing.draw(growth, hints)
    glare = torch.rand(size, 1, 1, 1, device=device) * (torch.rand(size, 1, 1, 1, device=device) < _GLARING)
    now, earlier = (
        recolouring.of(reframing.of(glaring(scenes["portraits"][each], scenes["parts"][each] == FACE, glare)))
        for each in (at, then)
    )
    return batch | {
        "now": now.contiguous(memory_format=torch.channels_last),
        "earlier": (earlier * drift).contiguous(memory_format=torch.channels_last),
        "hints": torch.cat([hints, torch.stack([has_earlier, has_palette, was_bare], 1)], 1),
        "palette": learned.flatten(1) * has_palette[:, None],
        "parts": reframing.of_labels(scenes["parts"][at]),
        "height": batch["height"].clamp(max=outputs.TALLEST),
        "height_then": scenes["height"][then] * has_earlier,
        "top": torch.where(top == STRANGE, top, top ^ swapped),
        "untouched": scenes["since"][at] == scenes["since"][then],
        "colour": colours[:, 2],
        "thickness": thickness + growth,
        "set": scenes["set"][scene],
    }


def pictures(scenes: Examples, size: int) -> Batch:
    device = scenes["set"].device
    at = tuple(torch.randint(count, (size,), device=device) for count in (len(scenes["set"]), WIDE_SHOTS))
    mirrored = torch.rand(size, device=device) < 0.5
    pictures = Recolouring.draw(size, device).of(_mirrored(scenes["pictures"][at], mirrored))

    def points(xy: Tensor) -> Tensor:
        return torch.stack([torch.where(mirrored[:, None], WIDE_WH[0] - 1 - xy[..., 0], xy[..., 0]), xy[..., 1]], 2)

    return {
        "pictures": pictures.contiguous(memory_format=torch.channels_last),
        "hands": _mirrored(scenes["hands"][at], mirrored) / 255,
        "nodes": torch.where(scenes["set"][at[0], 3, None, None] > 0, points(scenes["nodes"][at]), -1e3),
        "feet": points(scenes["feet"][at]),
        "shows": scenes["shows"][at],
    }


def _mirrored(pictures: Tensor, which: Tensor) -> Tensor:
    return torch.where(which.reshape(-1, *[1] * (pictures.ndim - 1)), pictures.flip(-1), pictures)
