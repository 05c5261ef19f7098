"""The stack network: a portrait of one square, and of the same square empty, in; what stands there, out."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from referee.vision import outputs
from referee.vision.portraits import COLUMNS, DARK_OFFSET, ROWS
from training.lessons import FACE, PARTS


def _layer(inputs: int, width: int, stride: tuple[int, int] = (1, 1), size: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, width, size, stride, 1, bias=False), nn.BatchNorm2d(width), nn.ReLU(inplace=True)
    )


class StackNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(8, 24, (2, 2), 4), _layer(24, 32, (1, 2)))
        self.fine = _layer(32, 32)
        self.halve = _layer(32, 64, (2, 2))
        self.middle = nn.ModuleList([_layer(64, 64), _layer(64, 64)])
        self.face = nn.Conv2d(64, 1, 1)
        self.unlike = nn.Sequential(
            nn.Conv2d(5, 64, (4, 8), (4, 8), bias=False), nn.BatchNorm2d(64), nn.ReLU(inplace=True)
        )
        self.tally = nn.Linear(2 * PARTS + 3, 256)
        self.knowing = nn.Linear(1, 64, bias=False)
        self.trust = nn.Parameter(torch.tensor(0.7))
        self.quarter = _layer(64, 96, (2, 2))
        self.coarse = nn.ModuleList([_layer(96, 96) for _ in range(3)])
        self.view = nn.Sequential(nn.Linear(8, 64), nn.ReLU())
        self.view_by_row = nn.Linear(64, 64 * ROWS // 4)
        self.place = nn.Parameter(torch.randn(1, 64, ROWS // 4, COLUMNS // 8) * 0.2)
        self.gather = nn.Linear(96 * ROWS // 8, 256)
        self.view_at_end = nn.Linear(64, 256)
        self.think = nn.Sequential(nn.ReLU(), nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, 256))
        self.answer = nn.Linear(256, outputs.LEARNED)
        # Labelling every pixel teaches far faster than one height can.
        self.context = nn.Conv2d(96, 64, 1)
        self.pixels = nn.Conv2d(64, (PARTS + 1) * 8, 1)
        to_colours = torch.zeros(3, outputs.LEARNED)
        to_colours[:, outputs.COLOURS] = torch.eye(3).repeat(1, 2)
        self.to_colours = nn.Buffer(to_colours)
        self.opponents = nn.Buffer(torch.tensor([[0.25, 0.25, 0.25], [1, -1, 0], [0, -1, 1]]).reshape(3, 3, 1, 1))
        to_differs = torch.zeros(PARTS, outputs.LEARNED)
        to_differs[FACE + 2 :, outputs.DIFFERS] = torch.eye(outputs.BURIED).repeat(1, outputs.TALLEST + 1)
        self.to_differs = nn.Buffer(to_differs)
        self.strictness = nn.Buffer(torch.full((1, 3, 1, 1), 2.5))
        for layer in (self.answer, self.knowing):
            nn.init.zeros_(layer.weight)

    def forward(self, pictures: Tensor, hints: Tensor, palette: Tensor) -> Tensor:
        answers, _, pixels = self.study(pictures, hints, palette)
        on_face = pixels[:, :PARTS].softmax(1)[:, FACE] ** 2
        rows = in_cell_order(torch.arange(float(ROWS)).repeat_interleave(COLUMNS // 4))
        return torch.cat([answers, (on_face * rows).sum(1, keepdim=True) / (on_face.sum(1, keepdim=True) + 1e-6)], 1)

    def study(self, pictures: Tensor, hints: Tensor, palette: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The answers; where it looked for the top face; and for each pixel, logits of its part and of its differing.

        `palette` is the logarithms of the two players' colours, in either order, or zeros until they are known.
        """
        logs = torch.log(pictures + DARK_OFFSET)
        now, empty = logs[:, :3], logs[:, 3:]
        level = now.mean((1, 2, 3), keepdim=True)
        known = palette[:, :1].clamp(max=1).reshape(-1, 1, 1, 1)
        hues = functional.conv2d(now, self.opponents)
        one, other = (self._likeness(hues, palette[:, first : first + 3]) * known for first in (0, 3))
        x = self.stem(torch.cat([now - level, now - empty, one, other], 1))
        view = self.view(hints) + self.knowing(known.reshape(-1, 1))
        middle = self.halve(x + self.fine(x)) + self.place + self.view_by_row(view).reshape(-1, 64, ROWS // 4, 1)
        for layer in self.middle:
            middle = middle + layer(middle)
        # Finding the top's colour first lets the rest see at once which edges share it.
        face = self.face(middle).flatten(2)
        top = (functional.avg_pool2d(now, (4, 8)).flatten(2) * face.softmax(2)).sum(2)
        found = top.detach()
        unlike = (hues - functional.conv2d(found.reshape(-1, 3, 1, 1), self.opponents)).abs()
        nearer = (functional.avg_pool2d(one - other, (4, 8)).flatten(2) * face.detach().softmax(2)).sum(2)
        sides = torch.tanh(8 * nearer).reshape(-1, 1, 1, 1) * (one - other)
        middle = middle + self.unlike(torch.cat([unlike / (unlike + 0.4), sides, one + other], 1))
        coarse = self.quarter(middle)
        for layer in self.coarse:
            coarse = coarse + layer(coarse)
        cells = self.pixels(functional.relu(middle + functional.interpolate(self.context(coarse), scale_factor=2)))
        pixels = cells.reshape(-1, PARTS + 1, 8 * (ROWS // 4) * (COLUMNS // 8))
        # How much of each tile's edge shows, and whether those pixels differ, speak directly to the answers.
        shares = pixels[:, :PARTS].softmax(1)
        areas = shares.sum(2) + 1
        differs = (shares * pixels[:, PARTS:]).sum(2) / areas
        tally = self.tally(torch.cat([areas.log() / 2 - 1, differs / 2, found - level.reshape(-1, 1)], 1))
        x = self.gather(coarse.mean(3).flatten(1)) + self.view_at_end(view) + tally
        answers = self.answer(functional.relu(x + self.think(x)))
        return answers + top @ self.to_colours + (differs * self.trust) @ self.to_differs, face, pixels

    def _likeness(self, hues: Tensor, colour: Tensor) -> Tensor:
        """Near 1 where a pixel has this colour, allowing for a tile's side being darker than its top."""
        miss = (hues - functional.conv2d(colour.reshape(-1, 3, 1, 1) - 0.15, self.opponents)).abs()
        return 2 / (1 + functional.conv2d(miss, self.strictness) ** 2)


def in_cell_order(parts: Tensor) -> Tensor:
    """Pixel labels, ordered as the network gives them: by place within a cell, then by cell."""
    return parts.reshape(-1, ROWS // 4, 4, COLUMNS // 8, 2).permute(0, 2, 4, 1, 3).flatten(1)
