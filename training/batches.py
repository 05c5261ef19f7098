"""Draws batches from the rendered scenes."""

import torch
from torch import Tensor

from referee.vision.networks import outputs
from referee.vision.networks.inputs import HINT_COLUMN
from training import augment, finder_scenes
from training.augment import Recolouring, Reframing, noise
from training.layout import STRANGE
from training.reader_scenes import CLOSE_UP, CLOSE_UP_BEFORE, FACE, SHOTS, WHOLE
from training.shooting import Scenes
from training.stage import WIDE_WH

Batch = dict[str, Tensor]  # each has a row for each picture
Places = tuple[Tensor, Tensor, Tensor]  # scenes, shots and squares
KNOWN_HINT = -0.3  # the hint of the thickness's doubt, between known and rough
_LEGIBLE_PX = 2.6
_STEEP = 0.77  # the hint of the sine, at 62 degrees
# Shares of portraits. Those with an earlier one that is not bare come with another shot of their square.
_NO_EARLIER, _BARE_EARLIER = 0.33, 0.22
_GLARING, _TONE_MAPPED = 0.1, 0.25
_CLOSE_UPS = 0.55  # of stacks in plain sight


def portraits(scenes: Scenes, size: int) -> Batch:
    """Stacks teach more than empty squares do, so they are drawn more often."""
    height, hints = scenes["height"].flatten(), scenes["hints"][:, :, :, WHOLE]
    drawn = torch.randint(len(height), (4 * size,), device=height.device)
    at = scene, _, _ = drawn // (9 * SHOTS), drawn // 9 % SHOTS, drawn % 9
    plain = (scenes["hidden"][at].sum(1) < 0.02) & ~scenes["stray"][at]
    worth = torch.where(plain & (height[drawn] == 0), 0.17, torch.where(height[drawn] < 2, 0.6, 1.0))
    # Edges that are too thin to see teach little, and so do those seen from above, where one tile hides the next.
    worth = worth * torch.where(hints[at][:, HINT_COLUMN["sine"]] > _STEEP, 0.6, 1.0)
    worth = worth * (scenes["edge_px"][scene] / _LEGIBLE_PX).clamp(0.3, 1)
    chosen = (worth / torch.empty_like(worth).exponential_()).topk(size).indices
    at = _, shot, _ = at[0][chosen], at[1][chosen], at[2][chosen]
    luck = torch.rand(4, size, device=height.device)
    step = torch.where(luck[0] < 0.65, -1, torch.where(luck[0] < 0.9, 1, 2))
    before = torch.where((luck[1] < _NO_EARLIER + _BARE_EARLIER) & (shot > 0), 0, (shot + step) % SHOTS)
    # Colours are learned over the first moves, while the thickness is still in doubt.
    has_palette = luck[2] > 0.08 + 0.55 * (hints[at][:, HINT_COLUMN["thickness_doubt"]] > 0.5)
    is_close_up = (luck[3] < _CLOSE_UPS) & (scenes["height"][at] > 0) & (scenes["hidden"][at].sum(1) < 0.2)
    return labelled(scenes, at, before, luck[1] > _NO_EARLIER, has_palette, is_close_up)


def labelled(
    scenes: Scenes, at: Places, before: Tensor, has_earlier: Tensor, has_palette: Tensor, is_close_up: Tensor
) -> Batch:
    """The portraits `at` these places, each with the shot `before` as its earlier one. A close-up has its own."""
    scene, shot, square = at
    size, device = len(scene), scene.device
    then = (scene, torch.where(is_close_up, scenes["before"][scene, shot], before), square)
    cut = (*at, torch.where(is_close_up, CLOSE_UP, WHOLE))
    cut_then = (scene, torch.where(is_close_up, shot, before), square, torch.where(is_close_up, CLOSE_UP_BEFORE, WHOLE))
    batch = {name: scenes[name][at] for name in ("height", "differs", "hidden", "stray")}
    batch |= {name: scenes[name][scene] for name in ("is_round", "sides_show", "like_a_game")}
    has_earlier = has_earlier & (scenes["hidden"][then].sum(1) < 0.1)
    was_bare = has_earlier & (scenes["height"][then] == 0)
    swapped, top = torch.randint(2, (size,), device=device), scenes["top"][at]
    order = torch.stack([swapped, 1 - swapped, top], 1)[:, :, None].expand(-1, -1, 3)
    recolouring = Recolouring.draw(size, device)
    colours = recolouring.of_logs(scenes["palette"][scene].gather(1, order))  # the two given, and the top tile's
    learned = colours[:, :2] + noise(device, (size, 2, 3), 0.035) + noise(device, (size, 2, 1), 0.07)
    hints, thickness = scenes["hints"][cut], scenes["thickness"][scene, square]
    # Where the thickness is said to be known, the error in it is drawn afresh.
    growth = torch.where(
        hints[:, HINT_COLUMN["thickness_doubt"]] < KNOWN_HINT,
        noise(device, (size,), 0.04) - thickness,
        noise(device, (size,), 0.08),
    )
    reframing = Reframing.draw(growth, hints)
    glare = _sometimes(_GLARING, size, device) * ~is_close_up[:, None, None, None]
    tone = _sometimes(_TONE_MAPPED, size, device)

    def varied(portraits: Tensor, parts: Tensor) -> Tensor:
        portraits = recolouring.of(reframing.of(augment.glaring(portraits, parts == FACE, glare)))
        portraits = augment.tone_mapped(augment.refocused(augment.relit(portraits)), tone)
        return portraits.contiguous(memory_format=torch.channels_last)

    return batch | {
        "now": varied(scenes["portraits"][cut], scenes["parts"][cut]),
        "earlier": varied(scenes["portraits"][cut_then], scenes["parts"][*then, WHOLE]),
        "hints": torch.cat([hints, torch.stack([has_earlier, has_palette, was_bare], 1)], 1),
        "palette": learned.flatten(1) * has_palette[:, None],
        "parts": reframing.of_labels(scenes["parts"][cut]),
        "height": batch["height"].clamp(max=outputs.TALLEST),
        "height_then": scenes["height"][then] * has_earlier,
        "top": torch.where(top == STRANGE, top, top ^ swapped),
        "untouched": scenes["since"][at] == scenes["since"][then],
        "colour": colours[:, 2],
        "thickness": thickness + growth,
        "is_close_up": is_close_up,
    }


def _sometimes(share: float, size: int, device: torch.device) -> Tensor:
    """A strength from 0 to 1 for this share of pictures, and 0 for the rest."""
    strength, luck = torch.rand(2, size, 1, 1, 1, device=device)
    return strength * (luck < share)


def pictures(scenes: Scenes, size: int) -> Batch:
    device = scenes["nodes"].device
    at = tuple(torch.randint(count, (size,), device=device) for count in (len(scenes["nodes"]), finder_scenes.SHOTS))
    mirrored = torch.rand(size, device=device) < 0.5
    pictures = Recolouring.draw(size, device).of(_mirrored(scenes["pictures"][at], mirrored))

    def points(xy: Tensor) -> Tensor:
        return torch.stack([torch.where(mirrored[:, None], WIDE_WH[0] - 1 - xy[..., 0], xy[..., 0]), xy[..., 1]], 2)

    return {
        "pictures": pictures.contiguous(memory_format=torch.channels_last),
        "hands": _mirrored(scenes["hands"][at], mirrored) / 255,
        "nodes": points(scenes["nodes"][at]),
        "feet": points(scenes["feet"][at]),
        "shows": scenes["shows"][at],
    }


def _mirrored(pictures: Tensor, which: Tensor) -> Tensor:
    return torch.where(which.reshape(-1, *[1] * (pictures.ndim - 1)), pictures.flip(-1), pictures)
