"""What has been learned of a set's tiles, from stacks that are known to be right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Array
from referee.vision import portraits
from referee.vision.config import CONFIG
from referee.vision.inference import chances
from referee.vision.observation import Colour
from referee.vision.portraits import DARK_OFFSET, Thickness

_SEEN_WELL = 0.15  # the doubt in a colour
_VEIL, _VEILED_SCALE = 0.5, 1.8  # of the brightest channel, added to all; and what gives the contrast back
_THICKNESSES = np.linspace(math.log(portraits.THINNEST), math.log(portraits.THICKEST), 150)
_SHARED_ERROR = 0.03  # the network errs alike on all stacks of one set, however many it measures
_ROUNDED_EDGE = 0.2  # of a tile, by which a stack may look lower than it is
_REPEATS = 0.6  # from 0, if their errors were independent, to 1


@dataclass(frozen=True)
class Sample:
    """One stack, as it really was and as the network measured it."""

    stack: str
    colour: tuple[float, float, float]  # the top tile's, as logarithms under the standard light
    colour_doubt: float
    roundness: float  # log odds
    sides_show: float = 0.0  # log odds that this set shows its colours from the side
    thickness: Thickness | None = None  # if it was measured


class TileSet:
    """A pure function of its samples: to unlearn something, leave its samples out."""

    def __init__(self, samples: Sequence[Sample] = ()) -> None:
        self.samples = tuple(samples)
        self.thickness = _pooled([(len(each.stack), each.thickness) for each in self.samples if each.thickness])
        self.colours: dict[str, Array] = {}
        for player in "AB":
            if own := self._seen_well(player)[-CONFIG.recent_samples :]:
                weights = [(0.02 + each.colour_doubt) ** -2 for each in own]
                self.colours[player] = np.average([each.colour for each in own], axis=0, weights=weights)
        self.palette = np.array(list(self.colours.values())) if len(self.colours) == 2 else None

    @property
    def is_known(self) -> bool:
        return self.palette is not None and self.thickness.doubt < portraits.UNKNOWN_THICKNESS

    @property
    def is_round(self) -> bool:
        return sum(each.roundness for each in self.samples) >= 0

    @property
    def colours_apart(self) -> float:
        """Infinite until both are known."""
        return math.inf if self.palette is None else float(apart(*self.palette))

    def is_like(self, other: TileSet) -> bool:
        """Whether the reader would answer much the same if told of the other."""
        if self.palette is None or other.palette is None:
            same_colours = self.palette is other.palette
        else:
            same_colours = bool(abs(self.palette - other.palette).max() < CONFIG.refit_colour)
        stretch = abs(math.log(self.thickness.spacings / other.thickness.spacings))
        return same_colours and stretch < CONFIG.refit_thickness and self.thickness.doubt == other.thickness.doubt

    def first_sample(self, player: str) -> Sample | None:
        return next(iter(self._seen_well(player)), None)

    def first_colours(self) -> tuple[Colour | None, Colour | None]:
        """A's and B's as first seen, so that their names don't change."""
        a, b = (_rgb(first.colour) if first else None for first in map(self.first_sample, "AB"))
        return a, b

    def _seen_well(self, player: str) -> list[Sample]:
        own = [each for each in self.samples if each.stack.endswith(player)]
        return [each for each in own if each.colour_doubt < _SEEN_WELL] or own


def plain(colours: Array, brightest: Array) -> Array:
    """Colours without much of what shadows and gloss change: the brightness, and the ratios of dim channels."""
    veiled = _VEILED_SCALE * np.log(np.exp(colours) + _VEIL * np.exp(brightest))
    return np.asarray(veiled - veiled.mean(-1, keepdims=True) / 2)


def apart(one: Array, other: Array) -> Array:
    brightest = np.maximum(one, other).max(-1, keepdims=True)
    return np.asarray(np.linalg.norm(plain(one, brightest) - plain(other, brightest), axis=-1))


def _rgb(logs: Sequence[float]) -> Colour:
    blue, green, red = np.clip(np.exp(logs) - DARK_OFFSET, 0, 255).astype(int).tolist()
    return red, green, blue


def _pooled(measured: list[tuple[int, Thickness]]) -> Thickness:
    """From stacks' heights and measurements. The network errs alike on stacks of one height, so repeats add little."""
    if not measured:
        return Thickness()
    rows = [(height, math.log(each.spacings), each.doubt) for height, each in measured[-CONFIG.measured_stacks :]]
    heights, logs, doubts = np.array(rows).T[:, :, None]
    # Student's t, as a stack may have been agreed at the wrong height.
    misfits = 2.5 * np.log1p(((_THICKNESSES - logs) / np.hypot(doubts, _ROUNDED_EDGE / heights)) ** 2 / 4)
    weights = chances(-(misfits / (heights == heights.T).sum(1, keepdims=True) ** _REPEATS).sum(0))
    mean = float(weights @ _THICKNESSES)
    doubt = math.hypot(math.sqrt(weights @ (_THICKNESSES - mean) ** 2), _SHARED_ERROR)
    told = next(
        (each for each in (portraits.KNOWN, portraits.ROUGH) if doubt < 1.6 * each), portraits.UNKNOWN_THICKNESS
    )
    return Thickness(math.exp(mean), told)
