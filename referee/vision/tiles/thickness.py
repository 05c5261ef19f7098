"""A tile's thickness, and pooling its measurements."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.vision.networks.outputs import chances

# What the reader was trained with.
THINNEST, THICKEST = 0.033, 0.62  # spacings: a coin and a cube
USUAL_THICKNESS = 0.11
KNOWN_DOUBT = 0.08
ROUGH_DOUBT = 0.2
UNKNOWN_DOUBT = 0.5

_TRIED = np.linspace(math.log(THINNEST), math.log(THICKEST), 150)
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
