"""Spoils renderings as uneven light and a cheap camera would."""

import io
import math
from functools import cache

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from training import lens

_TO_LUMA_AND_CHROMA = [[0.114, 0.587, 0.299], [0.5, -0.331, -0.169], [-0.081, -0.419, 0.5]]


def take(radiance: Tensor, lenses: Tensor) -> Tensor:
    """Pictures with values from 0 to 255, one for each row of `lenses`."""
    setting = lenses[:, :, None, None, None].unbind(1)
    shade = torch.sigmoid(_patches(radiance, 9) * 3) * setting[lens.SHADE]
    light = radiance * (1 - shade + setting[lens.SHADE] / 4) * torch.exp(0.12 * _patches(radiance, 2))
    light = _blurred(light.clamp(max=8), lenses[:, lens.BLUR], lenses[:, lens.STREAK])
    picture = lens.toned(light * lenses[:, lens.GAIN, None, None], *setting[lens.POWER : lens.BLUR])  # type: ignore[no-untyped-call]
    picture = 255 * (picture + (1 - picture) * setting[lens.GLARE] * torch.sigmoid(2.5 * _patches(radiance, 4) - 1))
    grain = torch.randn_like(picture) * 0.6 + torch.randn_like(picture[:, :1]) * 0.8
    picture = picture + grain * setting[lens.NOISE]
    padded = functional.pad(picture, (1,) * 4, mode="replicate")
    soft = functional.conv2d(padded, picture.new_full((3, 1, 3, 3), 1 / 9), groups=3)
    picture = (picture + (picture - soft) * setting[lens.SHARPENING]).clamp(0, 255)
    return _compressed(picture, lenses[:, lens.COARSENESS]).clamp(0, 255)


def _patches(like: Tensor, cells: int) -> Tensor:
    coarse = torch.randn(len(like), 1, cells, cells, device=like.device)
    smooth = functional.interpolate(coarse, (64, 64), mode="bicubic", align_corners=True)  # slow at full size
    return functional.interpolate(smooth, like.shape[2:], mode="bilinear", align_corners=True)


def _blurred(pictures: Tensor, radius: Tensor, streak: Tensor) -> Tensor:
    steps = torch.arange(-3.0, 4, device=pictures.device)
    angle = torch.rand_like(radius)[:, None, None] * math.pi
    along, aside = (
        steps * angle.cos() + steps[:, None] * angle.sin(),
        steps * angle.sin() - steps[:, None] * angle.cos(),
    )
    kernels = torch.exp(-((along / (radius + streak)[:, None, None]) ** 2 + (aside / radius[:, None, None]) ** 2) / 2)
    kernels = (kernels / kernels.sum((1, 2), keepdim=True)).repeat_interleave(3, 0)[:, None]
    planes = functional.pad(pictures.contiguous(), (3,) * 4, mode="replicate").flatten(0, 1)[None]
    return functional.conv2d(planes, kernels, groups=len(kernels)).reshape(pictures.shape)


@cache
def _jpeg_tables(device: torch.device) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The steps for luma and chroma at quality 50, the cosine transform, and the colour transform and its inverse."""
    Image.new("RGB", (8, 8)).save(sample := io.BytesIO(), "JPEG", quality=50)
    steps = torch.tensor(list(Image.open(sample).quantization.values()), dtype=torch.float32)  # type: ignore[attr-defined]
    index = torch.arange(8.0)
    cosines = functional.normalize(torch.cos(math.pi * index[:, None] * (index + 0.5) / 8), dim=1)
    colours = torch.tensor(_TO_LUMA_AND_CHROMA)
    tables = steps.reshape(2, 64, 1, 1), torch.kron(cosines, cosines), colours, colours.inverse()
    return tuple(table.to(device) for table in tables)  # type: ignore[return-value]


def _compressed(pictures: Tensor, coarseness: Tensor) -> Tensor:
    """What JPEG does to them: chroma at half size, and each block's cosines rounded."""
    steps, cosines, to_chroma, back = _jpeg_tables(pictures.device)

    def rounded(planes: Tensor, table: Tensor) -> Tensor:
        blocks = functional.pixel_unshuffle(planes[:, :, None], 8)
        step = (table * coarseness[:, None, None, None, None]).clamp(min=1)
        waves = (torch.einsum("wk,npkyx->npwyx", cosines, blocks) / step).round() * step
        return functional.pixel_shuffle(torch.einsum("wk,npwyx->npkyx", cosines, waves), 8)[:, :, 0]

    planes = torch.einsum("pc,ncyx->npyx", to_chroma, pictures)
    chroma = rounded(functional.avg_pool2d(planes[:, 1:], 2), steps[1])
    planes = torch.cat(
        [rounded(planes[:, :1], steps[0]), functional.interpolate(chroma, scale_factor=2, mode="bilinear")], 1
    )
    return torch.einsum("cp,npyx->ncyx", back, planes)
