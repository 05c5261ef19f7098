"""Renders scenes into labelled examples, and keeps the latest of them to train on."""

from collections.abc import Iterable, Iterator
from functools import partial

import cv2
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset, default_collate

from referee.common.arrays import Array
from referee.vision.networks import outputs
from referee.vision.networks.inputs import COLUMNS, ROWS
from training import scenes, solids, stage, webcam
from training.tracer import Traced, trace

Examples = dict[str, Tensor]  # each has a row for each scene
_KEPT = (
    "palette",
    "set",
    "hints",
    "height",
    "top",
    "differs",
    "since",
    "stray",
    "thickness",
    "edge_px",
    "nodes",
    "feet",
)


class _Scenes(Dataset):  # type: ignore[type-arg]
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def __getitem__(self, number: int) -> object:
        cv2.setNumThreads(1)
        return scenes.scene((self._seed, number))


def rendered(
    seed: int, numbers: Iterable[int], at_once: int, samples: int, workers: int, device: torch.device
) -> Iterator[Examples]:
    """The scenes with these numbers, batch after batch. `samples` is the number of rays to a pixel."""
    loader = partial(DataLoader, _Scenes(seed), at_once, sampler=numbers, num_workers=workers)
    if device.type == "cpu":  # the workers may as well render too
        yield from loader(collate_fn=partial(_rendered_in_worker, samples))
    else:
        for described in loader(pin_memory=True):
            yield _rendered({name: each.to(device, non_blocking=True) for name, each in described.items()}, samples)


def _rendered_in_worker(samples: int, described: list[dict[str, Array]]) -> Examples:
    return _rendered(default_collate(described), samples)


def _rendered(batch: Examples, samples: int) -> Examples:
    return {name: batch[name] for name in _KEPT} | _portraits(batch, samples) | _wide_pictures(batch, samples)


def _shoot(batch: Examples, name: str, size_wh: tuple[int, int], samples: int) -> tuple[Tensor, Traced, Tensor]:
    """The pictures, what the tracer saw, and the owner of each pixel."""
    shots = batch[name]
    shots[:, :, stage.TEXTURES_FIELD] = torch.arange(len(shots), device=shots.device)[:, None]
    traced = trace(shots.flatten(0, 1), batch["textures"], size_wh, samples)
    owners = batch[f"{name}_owners"].flatten(0, 1).gather(1, traced.front.flatten(1).long())
    return webcam.take(traced.radiance, batch[f"{name}_lens"].flatten(0, 1)), traced, owners.reshape(traced.front.shape)


def _portraits(batch: Examples, samples: int) -> Examples:
    width, height = ((batch["close_size"].amax((0, 1)) / 16).ceil().int() * 16).tolist()
    size_wh = stage.CLOSE_WH if batch["close"].is_cuda else (width, height)  # a GPU tunes itself anew for each size
    pictures, traced, owners = _shoot(batch, "close", size_wh, samples)
    device, shape = pictures.device, batch["cuts"].shape[:3]
    # As Framing.cut does it: at twice the size, and halved.
    x, y = (torch.arange(2.0 * count, device=device) / 2 - 0.25 for count in (COLUMNS, ROWS))
    cuts = batch["cuts"].flatten(0, 1)[:, :, None, None]
    seen = cuts[..., 0] * x[:, None] + cuts[..., 1] * y[:, None, None] + cuts[..., 2]
    pixels = (seen[..., :2] / seen[..., 2:].clamp(min=1e-3)).clamp(min=0).flatten(1, 2)
    pixels = torch.minimum(pixels, batch["close_size"].reshape(-1, 1, 1, 2) - 2)
    grid = torch.stack([pixels[..., axis] * (2 / (size_wh[axis] - 1)) - 1 for axis in (0, 1)], -1)
    cut = functional.avg_pool2d(functional.grid_sample(pictures, grid, align_corners=True), 2)
    at = pixels[:, ::2, 4::8].round().long()
    codes = traced.front.flatten(1).gather(1, (at[..., 1] * size_wh[0] + at[..., 0]).flatten(1))
    parts = batch["parts"].flatten(0, 1).gather(2, codes.reshape(len(codes), 9, -1).long())
    # How much of each stack, or of its bare X, is behind a hand and behind a thing.
    own = traced.beneath[:, None, ::2, ::2] == torch.arange(9, device=device)[:, None, None]
    hidden = [(own & (owners[:, None, ::2, ::2] == owner)).sum((2, 3)) for owner in (solids.HAND, solids.THING)]
    return {
        "portraits": cut.round().byte().unflatten(2, (9, ROWS)).transpose(1, 2).unflatten(0, shape[:2]),
        "parts": parts.reshape(*shape, ROWS, COLUMNS // 4),
        "hidden": (torch.stack(hidden, 2) / (own.sum((2, 3))[..., None] + 1)).reshape(*shape, 2),
    }


def _wide_pictures(batch: Examples, samples: int) -> Examples:
    pictures, _, owners = _shoot(batch, "wide", stage.WIDE_WH, samples)
    shape = batch["nodes"].shape[:2]

    def owner_at(pixels: Tensor) -> Tensor:
        x, y = (pixels[..., axis].round().long().clamp(0, stage.WIDE_WH[axis] - 1).flatten(0, 1) for axis in (0, 1))
        return owners.flatten(1).gather(1, y * stage.WIDE_WH[0] + x).unflatten(0, shape)

    in_sight = (owners[:, None] == torch.arange(9, device=owners.device)[:, None, None]).sum((2, 3)).unflatten(0, shape)
    shows = torch.where(
        batch["occupied"], torch.where(in_sight > 25, 1, 2), torch.where(owner_at(batch["nodes"]) < 0, 0, 2)
    )
    hands = functional.avg_pool2d((owners == solids.HAND).float(), outputs.STRIDE)
    return {
        "pictures": pictures.round().byte().unflatten(0, shape),
        "shows": shows,
        "feet": torch.where((owner_at(batch["feet"]) < solids.THING)[..., None], batch["feet"], -1e3),
        "hands": (hands * 255).byte().unflatten(0, shape),
    }


class Pool:
    """The latest scenes. New ones take the places of the oldest."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._added = capacity, 0
        self._store: Examples = {}

    def add(self, examples: Examples) -> None:
        """The capacity must be a multiple of the number of scenes added at once."""
        first = self._added % self._capacity
        for name, rows in examples.items():
            if name not in self._store:
                self._store[name] = rows.new_zeros(self._capacity, *rows.shape[1:])
            self._store[name][first : first + len(rows)] = rows
        self._added += len(examples["set"])

    @property
    def examples(self) -> Examples:
        return {name: rows[: self._added] for name, rows in self._store.items()}
