"""A tile's thickness, and pooling its measurements."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.common.arrays import Array
from referee.vision.networks.outputs import TALLEST, chances

# What the reader was trained with.
THINNEST, THICKEST = 0.033, 0.62  # spacings: a coin and a cube
USUAL_THICKNESS = 0.11
KNOWN_DOUBT = 0.08
ROUGH_DOUBT = 0.2
UNKNOWN_DOUBT = 0.5

_TRIED = np.linspace(math.log(THINNEST), math.log(THICKEST), 150)
_HEIGHTS = np.arange(1, TALLEST + 1)
_MOST_PULL = 2.5  # nats by which a told thickness sways the reader's count
_SHARED_ERROR = 0.03  # the network errs alike on all stacks of one set, however many it measures
_ROUNDED_EDGE = 0.2  # of a tile, by which a stack may look lower than it is
_REPEATS = 0.6  # from 0, if the errors on stacks of one height were independent, to 1


@dataclass(frozen=True)
class Thickness:
    """A tile's thickness in spacings, and the doubt in its logarithm."""

    spacings: float = USUAL_THICKNESS
    doubt: float = UNKNOWN_DOUBT

    @property
    def is_sure(self) -> bool:
        return self.doubt <= KNOWN_DOUBT


@dataclass(frozen=True, eq=False)
class Measurement:
    """One stack's height in spacings, the doubt in its logarithm, and the log odds of its having each count from 1."""

    pile: float
    doubt: float
    counts: Array

    @classmethod
    def of(cls, pile: float, doubt: float, counts: Array, told: Thickness) -> Measurement:
        """Without the reader's lean towards the thickness that it was told, or a first guess would confirm itself."""
        pull = np.log(pile / _HEIGHTS / told.spacings) ** 2 / (2 * UNKNOWN_DOUBT**2)
        return cls(pile, doubt, counts + pull.clip(max=_MOST_PULL))

    def favouring(self, height: int, by: float) -> Measurement:
        return replace(self, counts=self.counts + by * (height == _HEIGHTS))

    @property
    def thickness(self) -> Thickness:
        weights = chances(self.counts)
        logs = np.log(self.pile / _HEIGHTS)
        mean = float(weights @ logs)
        return Thickness(math.exp(mean), math.sqrt(weights @ (self.doubt**2 + (logs - mean) ** 2)))

    def fits(self) -> Array:
        """For each count, how well each thickness that is tried suits it."""
        scatter = np.hypot(self.doubt, _ROUNDED_EDGE / _HEIGHTS / 2)[:, None]
        misses = (_TRIED - np.log(self.pile / _HEIGHTS)[:, None]) / scatter
        return np.asarray((1 + misses**2 / 4) ** -2.5 / scatter)


def reconciled(stacks: Sequence[Measurement], each_tile: float) -> list[Measurement]:
    """The stacks, each counted in the light of the others, as all have tiles of one thickness."""
    stacks = [replace(each, counts=each.counts - each_tile * _HEIGHTS) for each in stacks]
    fits = [each.fits() for each in stacks]
    by_thickness = [np.log(chances(each.counts) @ fit) for each, fit in zip(stacks, fits, strict=True)]
    together = np.sum(by_thickness, 0)
    return [
        replace(each, counts=each.counts + np.log(fit @ chances(together - own)))
        for each, fit, own in zip(stacks, fits, by_thickness, strict=True)
    ]


def pooled(measured: Sequence[tuple[int, Thickness]]) -> Thickness:
    """One thickness from some stacks' heights and measurements, with a doubt that the reader was trained with."""
    if not measured:
        return Thickness()
    heights = np.array([[height] for height, _ in measured])
    logs = np.array([[math.log(each.spacings)] for _, each in measured])
    doubts = np.array([[each.doubt] for _, each in measured])
    # Student's t, as a stack may have been agreed at the wrong height.
    misfits = 2.5 * np.log1p(((_TRIED - logs) / np.hypot(doubts, _ROUNDED_EDGE / heights)) ** 2 / 4)
    repeats = (heights == heights.T).sum(1, keepdims=True)
    weights = chances(-(misfits / repeats**_REPEATS).sum(0))
    mean = float(weights @ _TRIED)
    doubt = math.hypot(math.sqrt(weights @ (_TRIED - mean) ** 2), _SHARED_ERROR)
    told = next((each for each in (KNOWN_DOUBT, ROUGH_DOUBT) if doubt < 1.6 * each), UNKNOWN_DOUBT)
    return Thickness(math.exp(mean), told)
