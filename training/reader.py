"""The stack reader: one square's portrait in, and what stands there out. See referee/vision/networks/."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from referee.vision.networks import outputs
from referee.vision.networks.inputs import COLUMNS, DARK_OFFSET, HINT_COLUMN, HINTS, ROWS
from training.layers import Residual, layer
from training.reader_scenes import FACE, PARTS

_CELL = (4, 8)  # a portrait's pixels to one of the middle layers'
_LABELS_IN_CELL = 8  # pixels are labelled in every row and every fourth column
_GROUND_ROWS = 8  # at a portrait's foot
_CHANGES = 3  # of detail, of brightness and of hue


class StackReader(nn.Module):
    def __init__(self, fine: int) -> None:
        """`fine` is the number of channels in the first layers, which sets the width of the rest."""
        super().__init__()
        middle, coarse, flat = 2 * fine, 3 * fine, 8 * fine
        self.fine = nn.Sequential(layer(11, 24, 2, 4), layer(24, fine, (1, 2)), Residual(fine), layer(fine, middle, 2))
        self.view = nn.Sequential(nn.Linear(HINTS, 64), nn.ReLU())
        self.given = nn.Linear(3, 64, bias=False)
        self.view_by_row = nn.Linear(64, middle * ROWS // 4)
        self.place = nn.Parameter(torch.randn(1, middle, ROWS // 4, COLUMNS // 8) * 0.2)
        self.middle = Residual(middle, 2)
        self.face = nn.Conv2d(middle, 1, 1)
        self.unlike = nn.Sequential(nn.Conv2d(5, middle, _CELL, _CELL, bias=False), nn.BatchNorm2d(middle), nn.ReLU())
        self.changed = nn.Conv2d(_CHANGES, middle, 1, bias=False)
        self.coarse = nn.Sequential(layer(middle, coarse, 2), Residual(coarse, 3))
        self.context = nn.Conv2d(coarse, middle, 1)
        self.pixels = nn.Conv2d(middle, (PARTS + 1) * _LABELS_IN_CELL, 1)
        self.gather = nn.Linear(coarse * ROWS // 8 + 64 + 2 * PARTS + 12 + 3 * _CHANGES, flat)
        self.think = nn.Sequential(nn.ReLU(), nn.Linear(flat, flat), nn.ReLU(), nn.Linear(flat, flat))
        self.answer = nn.Linear(flat, outputs.LEARNED)
        nn.init.zeros_(self.answer.weight)
        self.untouched = _small_head(3 * _CHANGES + 2)
        self.suits = _small_head(18)
        # Some measurements also go straight to the answers that they bear on.
        direct = torch.zeros(3 + PARTS + 4, outputs.LEARNED)
        direct[:3, outputs.COLOUR] = torch.eye(3)
        direct[3 + FACE + 2 : -4, outputs.DIFFERS] = 0.7 * torch.eye(outputs.BURIED).repeat(1, outputs.TALLEST + 1)
        direct[-4, outputs.PILE] = 0.4
        direct[-3:, [outputs.UNTOUCHED, outputs.TOP.start, outputs.TOP.start + 1]] = 4 * torch.eye(3)
        self.direct = nn.Buffer(direct)
        self.temper = nn.Buffer(torch.ones(outputs.LEARNED))  # these two are set by calibration
        self.shift = nn.Buffer(torch.zeros(outputs.LEARNED))
        rows, columns = torch.meshgrid(torch.arange(1.0 * ROWS), torch.arange(1.75, COLUMNS, 4), indexing="ij")
        self.label_xy = nn.Buffer(in_cell_order(torch.stack([columns, rows])).T.contiguous())

    def forward(self, now: Tensor, earlier: Tensor, hints: Tensor, palette: Tensor) -> Tensor:
        answers, _, pixels = self.study(now, earlier, hints, palette)
        on_face = torch.sigmoid(12 * pixels[:, :PARTS].softmax(1)[:, FACE] - 6)
        weights = on_face * on_face + 1e-9
        face_xy = weights @ self.label_xy / weights.sum(1, keepdim=True)
        face_area = 4 * on_face.sum(1, keepdim=True)
        return torch.cat([answers * self.temper + self.shift, face_xy, face_area], 1)

    def study(self, now: Tensor, earlier: Tensor, hints: Tensor, palette: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The answers; where it looked for the top face; and for each pixel, logits of its part and of its differing.

        `earlier` is the same square before, and `palette` the logarithms of the two colours. Three more hints say,
        as 0 or 1, whether each is given, and whether the earlier square was bare.
        """
        has_earlier, has_palette, was_bare = (hints[:, n : n + 1, None, None] for n in range(HINTS, HINTS + 3))
        logs, then = torch.log(now + DARK_OFFSET), torch.log(earlier + DARK_OFFSET)
        level, hues = logs.mean((1, 2, 3), keepdim=True), _hues(logs)
        colours = [palette[:, first : first + 3, None, None] for first in (0, 3)]
        one, other = (_likeness(hues, _hues(colour - 0.15)) * has_palette for colour in colours)  # sides are darker
        ground = then * was_bare + logs[:, :, -_GROUND_ROWS:].mean((2, 3), keepdim=True) * (1 - was_bare)
        view = self.view(hints[:, :HINTS]) + self.given(hints[:, HINTS:])
        middle = self.fine(torch.cat([logs - level, logs - ground, one, other, 2 * (logs - then) * has_earlier], 1))
        rows = self.view_by_row(view).reshape(-1, self.place.shape[1], ROWS // 4, 1)
        changes = _changes(logs, then) * has_earlier
        middle = self.middle(middle + self.place.to(middle.dtype) + rows + self.changed(3 * changes))
        # Finding the top's colour first lets the rest see at once which edges share it.
        face = self.face(middle).flatten(2).float()
        pooled = (functional.avg_pool2d(torch.cat([logs, one, other], 1), _CELL).flatten(2) * face.softmax(2)).sum(2)
        found, alike = pooled[:, :3, None, None].detach(), pooled[:, 3:, None, None].detach()
        nearer = alike[:, :1] - alike[:, 1:]
        unlike, sides = (hues - _hues(found)).abs(), torch.tanh(8 * nearer) * (one - other)
        middle = middle + self.unlike(torch.cat([unlike / (unlike + 0.4), sides, one + other], 1))
        coarse = self.coarse(middle)
        context = functional.interpolate(self.context(coarse), scale_factor=2)
        pixels = self.pixels(functional.relu(middle + context)).reshape(-1, PARTS + 1, ROWS * COLUMNS // 4).float()
        # How much of each tile's edge shows, and whether those pixels differ.
        shares = pixels[:, :PARTS].softmax(1)
        areas = shares.sum(2) + 1
        differs = (shares * pixels[:, PARTS:]).sum(2) / areas
        change = _change_by_region(changes, shares.detach()) * has_earlier[:, 0, 0]
        misses = [_hues(found - colour).abs() * has_palette for colour in colours]
        measured = torch.cat([found - level, 2 * nearer, level - 4.7, *(torch.tanh(3 * each) for each in misses)], 1)
        pile = _tiles_tall(shares, hints)
        tally = [areas.log() / 2 - 1, differs / 2, measured.flatten(1), change, 2 * pile - 1.5]
        x = self.gather(torch.cat([coarse.mean(3).flatten(1), view, *tally], 1))
        x = functional.relu(x + self.think(x))
        with torch.autocast(now.device.type, enabled=False):
            answers = self.answer(x.float())
            body = (pooled[:, :3] + answers[:, outputs.COLOUR]).detach()[:, :, None, None]
            doubt = answers[:, outputs.COLOUR_DOUBT, None].detach() + 2.5
            side, shown = _top_edge(logs, shares.detach()), tally[0][:, FACE + 1, None].detach()
            suits = [self._suits((body, found, side), colours[n], alike[:, n : n + 1], (doubt, shown)) for n in (0, 1)]
            untouched = self.untouched(torch.cat([change, tally[0][:, FACE : FACE + 2].detach()], 1))
            return answers + torch.cat([pooled[:, :3], differs, pile, untouched, *suits], 1) @ self.direct, face, pixels

    def _suits(
        self, seen: tuple[Tensor, Tensor, Tensor], colour: Tensor, alike: Tensor, more: tuple[Tensor, Tensor]
    ) -> Tensor:
        """How well a player's colour suits a tile: its body, its face, and its edge, which glare spares."""
        (body, face, side), (doubt, shown) = seen, more
        misses = _hues(body - colour)
        cues = [3 * misses, 3 * _hues(face - colour), (face.exp() - colour.exp()) / 50, 2 * _hues(body - 4.7), alike]
        learned: Tensor = self.suits(
            torch.cat([torch.cat(cues, 1).flatten(1), doubt, 3 * _hues(side - colour).flatten(1), shown], 1)
        )
        return learned + 1 - 1.5 * misses.abs().sum(1).flatten(1)


def _small_head(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 48), nn.ReLU(), nn.Linear(48, 24), nn.ReLU(), nn.Linear(24, 1))


def _top_edge(logs: Tensor, shares: Tensor) -> Tensor:
    """The mean colour of the top tile's edge."""
    labelled = in_cell_order(functional.avg_pool2d(logs, (1, 4))).reshape(-1, 3, ROWS * COLUMNS // 4)
    weights = shares[:, FACE + 1 : FACE + 2] ** 2 + 1e-5
    return ((labelled * weights).sum(2) / weights.sum(2))[:, :, None, None]


def _tiles_tall(shares: Tensor, hints: Tensor) -> Tensor:
    """The logarithm of the rows of edge under the middle of the face, in tiles of the thickness told."""
    columns = shares.reshape(-1, PARTS, 4, 2, ROWS // 4, COLUMNS // 8).sum(4).sum(2).flatten(2)
    weights, edges = columns[:, FACE].detach() ** 2, columns[:, FACE + 1 :].sum(1)
    rows = (edges * weights).sum(1, keepdim=True) / (weights.sum(1, keepdim=True) + 1)
    return (rows / (4 * hints[:, HINT_COLUMN["rows_per_tile"], None] + 6) + 0.2).log()


def _changes(logs: Tensor, then: Tensor) -> Tensor:
    """For each cell, how far two portraits differ. Shade changes the brightness, but hardly the detail or the hue."""
    now, before = functional.avg_pool2d(logs, 2), functional.avg_pool2d(then, 2)
    fine, fine_before = (each - functional.avg_pool2d(each, 3, 1, 1, count_include_pad=False) for each in (now, before))
    hues = _hues(now - before).abs()
    maps = [(fine - fine_before).abs(), fine.abs() + fine_before.abs(), hues[:, :1], hues[:, 1:]]
    cells = functional.avg_pool2d(torch.cat([each.sum(1, keepdim=True) for each in maps], 1), (2, 4))
    return torch.cat([cells[:, :1] / (cells[:, 1:2] + 0.1), cells[:, 2:]], 1)


def _change_by_region(changes: Tensor, shares: Tensor) -> Tensor:
    """The logarithms of the mean changes over the ground, the stack's face and its edges."""
    cells = shares.reshape(-1, PARTS, _LABELS_IN_CELL, ROWS * COLUMNS // (_CELL[0] * _CELL[1])).mean(2)
    regions = torch.cat([cells[:, :1], cells[:, FACE : FACE + 1], cells[:, FACE + 1 :].sum(1, keepdim=True)], 1)
    means = (regions[:, :, None] * changes.flatten(2)[:, None]).sum(3) / (regions.sum(2, keepdim=True) + 0.1)
    return (means.flatten(1) + 0.02).log() + 2


def _hues(logs: Tensor) -> Tensor:
    """Brightness, and two differences that shade leaves alone."""
    blue, green, red = logs[:, :1], logs[:, 1:2], logs[:, 2:]
    return torch.cat([(blue + green + red) / 4, blue - green, red - green], 1)


def _likeness(hues: Tensor, colour: Tensor) -> Tensor:
    return 2 / (1 + (2.5 * (hues - colour).abs().sum(1, keepdim=True)) ** 2)


def in_cell_order(parts: Tensor) -> Tensor:
    """Pixel labels, ordered as the network gives them: by place within a cell, then by cell."""
    return parts.reshape(-1, ROWS // 4, 4, COLUMNS // 8, 2).permute(0, 2, 4, 1, 3).flatten(1)
