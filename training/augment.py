"""Varies rendered pictures, so that the networks can't learn a table by heart."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from referee.vision.networks.inputs import COLUMNS, DARK_OFFSET, HINT_COLUMN, ROWS


def noise(device: torch.device, shape: tuple[int, ...], size: float) -> Tensor:
    return torch.randn(shape, device=device) * size


def glaring(portraits: Tensor, face: Tensor, strength: Tensor) -> Tensor:
    """With a window mirrored in the top tile. `face` is a mask, given for every fourth column."""
    mask = functional.interpolate(face[:, None].float(), (ROWS, COLUMNS), mode="bilinear") ** 2
    return (portraits.float() ** 2 + 220**2 * strength * mask).sqrt().clamp(max=255)


def relit(portraits: Tensor) -> Tensor:
    """Under light that has drifted, and now and then changed its colour or broken into a shutter's rolling bands."""
    device, size = portraits.device, len(portraits)
    is_tinted, is_banded = torch.rand(2, size, 1, 1, 1, device=device) < 0.08
    drift = noise(device, (size, 3, 1, 1), 0.011) * (1 + 5 * is_tinted) + noise(device, (size, 1, 1, 1), 0.035)
    pitch, phase, depth = torch.rand(3, size, 1, 1, 1, device=device)
    bands = torch.sin(torch.arange(ROWS, device=device)[:, None] * (0.03 + 0.15 * pitch) + 6.3 * phase)
    return portraits * torch.exp(drift + 0.25 * depth * is_banded * bands)


def refocused(portraits: Tensor) -> Tensor:
    """With fresh grain, and now and then softer, as when a lens hunts."""
    device, size = portraits.device, len(portraits)
    softness, luck, grain = torch.rand(3, size, 1, 1, 1, device=device)
    portraits = portraits.lerp(_blurred(portraits, 0.9), softness * (luck < 0.1))
    return (portraits + 2.5 * grain**2 * torch.randn_like(portraits[:, :1])).clamp(0, 255)


def tone_mapped(portraits: Tensor, strength: Tensor) -> Tensor:
    """As a phone does it: local contrast is raised, and edges are sharpened until they have haloes."""
    grey = portraits.mean(1, keepdim=True)
    detail = 0.8 * (grey - _blurred(grey, 7.0)) + 0.9 * (grey - _blurred(grey, 1.3))
    return (portraits + strength * detail).clamp(0, 255)


def _blurred(portraits: Tensor, radius: float) -> Tensor:
    """`radius` is in rows. Columns are about twice as wide."""

    def weights(count: int, radius: float) -> Tensor:
        places = torch.arange(count, device=portraits.device)
        return (-(((places[:, None] - places) / radius) ** 2) / 2).softmax(1)

    return weights(ROWS, radius) @ portraits @ weights(COLUMNS, radius / 1.7).T


@dataclass(frozen=True)
class Recolouring:
    """For each picture, a mix of its channels and a change of contrast."""

    mix: Tensor
    power: Tensor

    @classmethod
    def draw(cls, size: int, device: torch.device) -> Recolouring:
        shuffle = torch.rand(size, 3, device=device) * 99 * (torch.rand(size, 1, device=device) < 0.4)
        mix = torch.eye(3, device=device)[(torch.arange(3, device=device) + shuffle).argsort(1)]
        # Phones make colours richer, and dim rooms make them duller.
        leak = noise(device, (size, 3, 3), 0.08) + noise(device, (size, 1, 1), 0.18) * mix
        gain = torch.exp(noise(device, (size, 3, 1), 0.05) + noise(device, (size, 1, 1), 0.13))
        return cls((mix + leak - leak.mean(2, keepdim=True)) * gain, noise(device, (size, 1, 1), 0.13).exp())

    def of(self, pictures: Tensor) -> Tensor:
        """Their second axis is the channel."""
        mixed = (self.mix @ pictures.flatten(2).float()).clamp(min=0.5)
        return (160 * ((mixed / 160).log() * self.power).exp()).reshape(pictures.shape)

    def of_logs(self, colours: Tensor) -> Tensor:
        """Their last axis is the channel."""
        return (self.of(colours.mT.exp() - DARK_OFFSET).mT + DARK_OFFSET).log()


@dataclass(frozen=True)
class Reframing:
    """For each portrait, where each of its rows and columns is taken from."""

    rows: Tensor
    columns: Tensor

    @classmethod
    def draw(cls, growth: Tensor, hints: Tensor) -> Reframing:
        """Enlarged about the X by `growth`, a logarithm; nudged; and perhaps mirrored."""
        device, size, scale = growth.device, len(growth), growth.exp()[:, None]
        foot = ROWS * (1 - (hints[:, HINT_COLUMN["room_below"], None] + 1.6) / 6)
        middle = (COLUMNS - 1) / 2
        way = torch.randint(2, (size, 1), device=device) * 2 - 1
        rows = foot + (torch.arange(ROWS, device=device) - foot) / scale + noise(device, (size, 1), 0.8)
        columns = middle + way * (torch.arange(COLUMNS, device=device) - middle) / scale + noise(device, (size, 1), 1)
        return cls(rows.clamp(0, ROWS - 1), columns.clamp(0, COLUMNS - 1))

    def of(self, portraits: Tensor) -> Tensor:
        return _cubic(self.rows)[:, None] @ portraits.float() @ _cubic(self.columns).mT[:, None]

    def of_labels(self, parts: Tensor) -> Tensor:
        """They are given for every fourth column."""
        columns = (self.columns.unflatten(1, (-1, 4)).mean(2) / 4).long()
        picture = torch.arange(len(parts), device=parts.device)[:, None, None]
        return parts[picture, self.rows.round().long()[:, :, None], columns[:, None]]


def _cubic(places: Tensor) -> Tensor:
    """Weights that resample a line at these places, and keep it sharp."""
    gap = (places[:, :, None] - torch.arange(places.shape[1], device=places.device)).abs().clamp(max=2)
    weights = torch.where(gap < 1, (1.25 * gap - 2.25) * gap * gap + 1, -0.75 * (gap - 1) * (gap - 2) ** 2)
    return weights / weights.sum(2, keepdim=True)
