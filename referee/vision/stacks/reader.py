"""Asking the reader network what stands on a square."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.config import VisionConfig
from referee.vision.mat import light
from referee.vision.mat.crop import Crop
from referee.vision.mat.pose import carry
from referee.vision.networks import Networks
from referee.vision.networks.outputs import ReaderOutput
from referee.vision.stacks.portraits import Framing, zoom_for
from referee.vision.stacks.square_reading import Baseline, SquareReading
from referee.vision.tiles.thickness import Thickness
from referee.vision.tiles.tile_set import TileSet

_MOST_BARE_CHANCE = 0.05  # with more, the whole square is looked at again, as only that shows if it is bare
_LEAST_FACE_PX = 40  # of a top face that a close-up can be aimed at
_FURTHEST_AIM = 0.45  # spacings from the X


class _Variation(NamedTuple):
    """A slightly different way to frame a portrait."""

    stretch: float = 1.0  # of the thickness
    shift_px: float = 0.0
    mirrored: bool = False


_PLAIN = _Variation()
_SECOND_THOUGHTS = (
    _Variation(0.96, 0.8, mirrored=True),
    _Variation(1.04, -0.8),
    _Variation(mirrored=True),
    _Variation(0.96, -0.8),
    _Variation(1.04, 0.8, mirrored=True),
    _Variation(1.0, 0.4),
)


class _Aim(NamedTuple):
    """Where on its square a portrait is centred, and how closely it is cut."""

    offset: Array | float = 0.0  # from the X
    zoom: float = 1.0


_WHOLE_SQUARE = _Aim()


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
        output = self._ask(query)
        reading = SquareReading(
            crop,
            square,
            tiles,
            earlier,
            was_bare,
            portrait=Framing.of_square(crop.pose, square, tiles.thickness).cut(crop.picture),
            output=output,
            ask_unprompted=partial(self._measure, unprompted, output),
            config=self.config,
        )
        return self.reconsider(reading, self.config.second_thoughts) if self._is_in_doubt(reading) else reading

    def reconsider(self, reading: SquareReading, times: int = len(_SECOND_THOUGHTS)) -> SquareReading:
        """The reading averaged with those of so many other framings, which are close-ups if there is a stack."""
        tiles = reading.tiles
        output = reading.output
        query = _Query(reading.crop, reading.square, tiles.thickness, tiles.palette, reading.earlier, reading.was_bare)
        aim = _close_up(query, output)
        others = [self._ask(query, variation, aim or _WHOLE_SQUARE) for variation in _SECOND_THOUGHTS[:times]]
        mean = ReaderOutput.mean([output, *others])
        return replace(reading, output=output.with_stack_of(mean) if aim else mean)

    def _is_in_doubt(self, reading: SquareReading) -> bool:
        """Whether the height is unsure, and matters. A stack that is seen for the first time always is."""
        is_in_sight = reading.output.under_hand < 0
        is_untouched = reading.earlier is not None and reading.output.untouched > self.config.plainly_untouched
        is_unsure = reading.height_chance < self.config.think_again or (reading.height and not reading.earlier)
        return bool(is_in_sight and not is_untouched and is_unsure)

    def _measure(self, query: _Query, first: ReaderOutput) -> ReaderOutput:
        return self._ask(query, _PLAIN, _close_up(query, first) or _WHOLE_SQUARE)

    def _ask(self, query: _Query, variation: _Variation = _PLAIN, aim: _Aim = _WHOLE_SQUARE) -> ReaderOutput:
        """One run of the network. It is told everything as under the crop's own light."""
        crop = query.crop
        framing, now = _portrait(crop, query, variation, aim)
        then = None
        if query.earlier:
            _, then = _portrait(query.earlier, query, variation, aim)
            then = (then * (crop.light / query.earlier.light)).clip(max=255)
        palette = None if query.palette is None else light.relit(query.palette, crop.light)
        output = self._networks.run_reader(now, framing.hints, palette, then, was_bare=query.was_bare)
        return output.with_colour(light.relit(output.colour, 1 / crop.light)).stretched(variation.stretch)


def _close_up(query: _Query, first: ReaderOutput) -> _Aim | None:
    """The aim for a close-up of the stack that a first answer shows. None if no top face is plain to see."""
    if first.bare_chance > _MOST_BARE_CHANCE or first.face_area < _LEAST_FACE_PX:
        return None
    pose = query.crop.pose
    framing = Framing.of_square(pose, query.square, query.thickness)
    pile = math.exp(first.log_pile) * query.thickness.spacings
    offset = pose.beneath(carry(framing.to_picture, first.face_xy), pile) - pose.spots[query.square]
    if np.linalg.norm(offset) > _FURTHEST_AIM:
        return None
    return _Aim(offset, zoom_for(2 * math.sqrt(first.face_area * framing.pixel_area / math.pi)))


def _portrait(crop: Crop, query: _Query, variation: _Variation, aim: _Aim) -> tuple[Framing, Picture]:
    thickness = replace(query.thickness, spacings=query.thickness.spacings * variation.stretch)
    spot = crop.pose.spots[query.square] + aim.offset
    framing = Framing.of(crop.pose, spot, thickness, aim.zoom).shifted(variation.shift_px)
    portrait = framing.cut(crop.picture)
    return framing, portrait[:, ::-1] if variation.mirrored else portrait
