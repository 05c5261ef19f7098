"""The mat finder: a picture in, and maps of a mat's nine places, of piles of tiles and of hands out."""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional

from referee.vision.networks import outputs
from referee.vision.networks.inputs import DARK_OFFSET
from training.layers import Residual, layer

_WIDTHS = (32, 64, 96, 128)  # at a quarter of the picture's size, an eighth, and so on
_DEPTHS = (1, 1, 2, 3)


class MatFinder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = layer(3, 16, 2, 4)
        self.down = nn.ModuleList(
            nn.Sequential(layer(inputs, width, 2), Residual(width, depth))
            for inputs, width, depth in zip((16, *_WIDTHS), _WIDTHS, _DEPTHS, strict=False)
        )
        self.across = nn.ModuleList(nn.Conv2d(wide, narrow, 1) for narrow, wide in itertools.pairwise(_WIDTHS))
        self.up = nn.ModuleList(Residual(width, 2 if width > 64 else 1) for width in _WIDTHS[:-1])
        self.answer = nn.Conv2d(_WIDTHS[0], outputs.MAPS, 1)
        self.answer.weight.data *= 0.1
        self.answer.get_parameter("bias").data[: outputs.HAND + 1] = -5  # nearly everywhere there is nothing

    def forward(self, pictures: Tensor) -> Tensor:
        """Both sides of the pictures must be multiples of 32."""
        x, levels = self.stem(torch.log(pictures + DARK_OFFSET) - 4.7), []
        for stage in self.down:
            levels.append(x := stage(x))
        for level in reversed(range(len(self.up))):
            x = self.up[level](levels[level] + functional.interpolate(self.across[level](x), scale_factor=2))
        return self.answer(x).float()  # type: ignore[no-any-return]
