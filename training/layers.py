"""The building blocks of both networks."""

from torch import Tensor, nn


def layer(inputs: int, width: int, stride: int | tuple[int, int] = 1, size: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, width, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int, depth: int = 1) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layer(width, width) for _ in range(depth))

    def forward(self, x: Tensor) -> Tensor:
        for each in self.layers:
            x = x + each(x)
        return x
