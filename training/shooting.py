"""Takes the shots that some scenes list: the tracer, and then the webcam."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from referee.common.arrays import Array
from training import stage, webcam
from training.tracer import Traced, trace

Scenes = dict[str, Tensor]  # each has a row for each scene


def stacked(shots: list[dict[str, Any]]) -> dict[str, Array]:
    """What each shot lists, with a row for each."""
    return {name: np.array([shot[name] for shot in shots]) for name in shots[0]}


def owners_by_code(owners: Array) -> Array:
    """A table from the tracer's codes to owners, with -1 for the table."""
    return np.r_[-1, -1, owners.repeat(2), np.zeros(254 - 2 * len(owners), int)].astype(np.int8)


def shoot(scenes: Scenes, size_wh: tuple[int, int], rays: int) -> tuple[Tensor, Traced, Tensor]:
    """The pictures, what the tracer saw, and the owner of each pixel. It takes the shots' settings out of `scenes`."""
    shots = scenes.pop("shots")
    shots[:, :, stage.TEXTURES_FIELD] = torch.arange(len(shots), device=shots.device)[:, None]
    traced = trace(shots.flatten(0, 1), scenes.pop("textures"), size_wh, rays)
    owners = scenes.pop("owners").flatten(0, 1).gather(1, traced.front.flatten(1).long())
    pictures = webcam.take(traced.radiance, scenes.pop("lenses").flatten(0, 1))
    return pictures, traced, owners.reshape(traced.front.shape)
