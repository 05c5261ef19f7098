"""Each square's latest and settled readings, so that it is read again only when its picture has changed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from referee.common.arrays import Array
from referee.vision.mat.crop import Crop
from referee.vision.stacks.look import Look
from referee.vision.stacks.reader import Reader
from referee.vision.stacks.square_reading import NO_BASELINES, Baseline, SquareReading
from referee.vision.tiles.tile_set import TileSet


class Album:
    """How each square last looked to one camera, and how it looked when the mat last settled."""

    def __init__(self, reader: Reader, baselines: Sequence[Baseline | None] = NO_BASELINES) -> None:
        self._reader = reader
        self._config = reader.config
        self._baselines = list(baselines)
        self._latest: list[SquareReading | None] = [None] * 9
        self._last_scene = tuple(self._latest)
        self._were_glared: Array = np.zeros(9, bool)

    def unchanged_squares(self, crop: Crop) -> int:
        return sum(1 for reading in self._latest if reading and reading.still_holds(crop))

    def look(self, crop: Crop, tiles: TileSet, reached: Collection[int] = ()) -> Look:
        """A reading of every square. Where a hand has `reached`, a faint change is enough for a fresh one."""
        readings = tuple(self.read(crop, square, tiles, reached=square in reached) for square in range(9))
        return Look(crop, readings, tuple(self._baselines), self._last_scene, self._were_glared, self._config)

    def read(self, crop: Crop, square: int, tiles: TileSet, *, reached: bool = False) -> SquareReading:
        """The square's latest or settled reading if that still holds, or else a fresh one."""
        holding = (each for each in self._reusable(square, tiles) if each.still_holds(crop, reached=reached))
        reading = next(holding, None) or self._reader.read(crop, square, tiles, self._baselines[square])
        self._latest[square] = reading
        return reading

    def settle(self, look: Look | None, shown: Sequence[bool]) -> None:
        """Ends a scene in which the judge was `shown` these squares, by this look or by another camera's."""
        for square in range(9):
            if shown[square]:
                self._baselines[square] = self._next_baseline(look, square)
        self._last_scene = look.readings if look else (None,) * 9
        self._latest = list(self._last_scene)
        self._were_glared = look.glared if look else self._were_glared

    def renewed(self, look: Look) -> Look:
        """The same look, against the pictures that are now settled."""
        return replace(look, baselines=tuple(self._baselines), last_scene=self._last_scene)

    def _reusable(self, square: int, tiles: TileSet) -> list[SquareReading]:
        readings = []
        latest = self._latest[square]
        if latest and (latest.tiles.is_like(tiles) or latest.is_plainly_bare):
            readings.append(latest)
        baseline = self._baselines[square]
        if baseline and baseline.reading:
            readings.append(baseline.reading)
        return readings

    def _next_baseline(self, look: Look | None, square: int) -> Baseline | None:
        baseline = self._baselines[square]
        if look is None or look.hidden[square]:  # the judge saw it through the other camera
            return replace(baseline, reading=None) if baseline else None
        if baseline and baseline.reading and self._is_spoiled(look, square):
            return baseline
        reading = look.readings[square]
        return Baseline(reading.crop, not look.occupied[square], reading)

    def _is_spoiled(self, look: Look, square: int) -> bool:
        """Whether an untouched stack's portrait has a finger in it, which would mislead every later comparison."""
        has_finger = look.output.under_hand[square] > self._config.near_hand
        return bool(has_finger and look.untouched[square] > self._config.untouched)
