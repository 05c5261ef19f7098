"""Asking the reader network what stands on a square."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat import light
from referee.vision.mat.crop import Crop
from referee.vision.networks import Networks
from referee.vision.networks.outputs import ReaderOutput
from referee.vision.stacks.portraits import Framing
from referee.vision.stacks.square_reading import Baseline, SquareReading
from referee.vision.tiles.thickness import Thickness
from referee.vision.tiles.tile_set import TileSet


class _Variation(NamedTuple):
    """A slightly different way to frame a portrait."""

    stretch: float = 1.0  # of the thickness
    shift_px: float = 0.0
    mirrored: bool = False


_PLAIN = _Variation()
_SECOND_THOUGHTS = (
    _Variation(0.96, 0.8, mirrored=True),
    _Variation(1.04, -0.8, mirrored=True),
    _Variation(mirrored=True),
    _Variation(0.96, -0.8),
    _Variation(1.04, 0.8),
)


@dataclass(frozen=True, eq=False)
class _Query:
    """A square of a crop, and all that the network is told about it."""

    crop: Crop
    square: int
    thickness: Thickness
    palette: Array | None
    earlier: Crop | None
    was_bare: bool


class Reader:
    """The reader network, and the cutting of portraits for it."""

    def __init__(self, networks: Networks, config: VisionConfig) -> None:
        self._networks = networks
        self.config = config

    def read(self, crop: Crop, square: int, tiles: TileSet, baseline: Baseline | None = None) -> SquareReading:
        """A fresh reading, against the baseline if that was seen from the same direction."""
        if baseline and not baseline.crop.is_comparable(crop, self.config.same_view_deg):
            baseline = None
        earlier = baseline.crop if baseline else None
        was_bare = baseline is not None and baseline.is_bare
        query = _Query(crop, square, tiles.thickness, tiles.palette, earlier, was_bare)
        unprompted = replace(
            query, thickness=Thickness(tiles.thickness.spacings), earlier=earlier if was_bare else None
        )
        reading = SquareReading(
            crop,
            square,
            tiles,
            earlier,
            was_bare,
            portrait=Framing.of_square(crop.pose, square, tiles.thickness).cut(crop.picture),
            output=self._ask(query),
            ask_unprompted=partial(self._ask, unprompted),
            config=self.config,
        )
        return self.reconsider(reading, self.config.second_thoughts) if self._is_in_doubt(reading) else reading

    def reconsider(self, reading: SquareReading, times: int = len(_SECOND_THOUGHTS)) -> SquareReading:
        """The reading averaged with those of so many other framings, which is surer than any one of them."""
        tiles = reading.tiles
        query = _Query(reading.crop, reading.square, tiles.thickness, tiles.palette, reading.earlier, reading.was_bare)
        others = [self._ask(query, variation) for variation in _SECOND_THOUGHTS[:times]]
        return replace(reading, output=ReaderOutput.mean([reading.output, *others]))

    def _is_in_doubt(self, reading: SquareReading) -> bool:
        """Whether the height is unsure, and matters."""
        is_in_sight = reading.output.under_hand < 0
        is_untouched = reading.earlier is not None and reading.output.untouched > self.config.plainly_untouched
        return bool(is_in_sight and not is_untouched and reading.height_chance < self.config.think_again)

    def _ask(self, query: _Query, variation: _Variation = _PLAIN) -> ReaderOutput:
        """One run of the network. It is told everything as under the crop's own light."""
        crop = query.crop
        framing, now = _portrait(crop, query, variation)
        then = None
        if query.earlier:
            _, then = _portrait(query.earlier, query, variation)
            then = (then * (crop.light / query.earlier.light)).clip(max=255)
        palette = None if query.palette is None else light.relit(query.palette, crop.light)
        output = self._networks.run_reader(now, framing.hints, palette, then, was_bare=query.was_bare)
        return output.with_colour(light.relit(output.colour, 1 / crop.light))


def _portrait(crop: Crop, query: _Query, variation: _Variation) -> tuple[Framing, Picture]:
    thickness = replace(query.thickness, spacings=query.thickness.spacings * variation.stretch)
    framing = Framing.of_square(crop.pose, query.square, thickness, variation.shift_px)
    portrait = framing.cut(crop.picture)
    return framing, portrait[:, ::-1] if variation.mirrored else portrait
