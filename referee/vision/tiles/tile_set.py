"""What has been learned of a set's tiles, from stacks that are known to be right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Array
from referee.vision.config import VisionConfig
from referee.vision.networks.inputs import DARK_OFFSET
from referee.vision.observation import Colour
from referee.vision.tiles.thickness import UNKNOWN_DOUBT, Thickness, pooled

_SEEN_WELL = 0.15  # the doubt in a colour
_VEIL = 0.5  # of the brightest channel, added to all
_VEILED_SCALE = 1.8  # gives the contrast back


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
    """A set's colours and thickness. They follow from its samples alone: to unlearn something, leave those out."""

    def __init__(self, samples: Sequence[Sample], config: VisionConfig) -> None:
        self._config = config
        self.samples = tuple(samples)
        measured = [(len(each.stack), each.thickness) for each in self.samples if each.thickness]
        self.thickness = pooled(measured[-config.measured_stacks :])
        self.colours: dict[str, Array] = {}  # of each player whose colour has been seen
        for player in "AB":
            if own := self._seen_well(player)[-config.recent_samples :]:
                weights = [(0.02 + each.colour_doubt) ** -2 for each in own]
                self.colours[player] = np.average([each.colour for each in own], axis=0, weights=weights)
        self.palette = np.array(list(self.colours.values())) if len(self.colours) == 2 else None

    @property
    def is_known(self) -> bool:
        """Whether both colours have been seen, and the thickness is known at least roughly."""
        return self.palette is not None and self.thickness.doubt < UNKNOWN_DOUBT

    @property
    def is_round(self) -> bool:
        return sum(each.roundness for each in self.samples) >= 0

    @property
    def colours_apart(self) -> float:
        """How unlike the two colours are; infinite until both are known."""
        return math.inf if self.palette is None else float(apart(*self.palette))

    def is_like(self, other: TileSet) -> bool:
        """Whether the reader would answer much the same if told of the other."""
        if self.palette is None or other.palette is None:
            same_colours = self.palette is other.palette
        else:
            same_colours = bool(abs(self.palette - other.palette).max() < self._config.refit_colour)
        stretch = abs(math.log(self.thickness.spacings / other.thickness.spacings))
        return same_colours and stretch < self._config.refit_thickness and self.thickness.doubt == other.thickness.doubt

    def could_have(self, samples: Sequence[Sample]) -> bool:
        """Whether each of these samples' tops is nearer its own player's colour than the other's, and not strange."""

        def distance(sample: Sample, player: str) -> float:
            return float(apart(np.array(sample.colour), self.colours[player])) if player in self.colours else math.inf

        return all(
            distance(each, each.stack[-1]) <= min(distance(each, "A"), distance(each, "B"), self._config.strange_colour)
            for each in samples
        )

    def first_sample(self, player: str) -> Sample | None:
        return next(iter(self._seen_well(player)), None)

    def first_colours(self) -> tuple[Colour | None, Colour | None]:
        """A's and B's colours as first seen, so that their names don't change."""
        return self._first_colour("A"), self._first_colour("B")

    def _first_colour(self, player: str) -> Colour | None:
        first = self.first_sample(player)
        if first is None:
            return None
        blue, green, red = np.clip(np.exp(first.colour) - DARK_OFFSET, 0, 255).astype(int).tolist()
        return red, green, blue

    def _seen_well(self, player: str) -> list[Sample]:
        """The samples with this player on top, without the doubtful ones unless they all are."""
        own = [each for each in self.samples if each.stack.endswith(player)]
        return [each for each in own if each.colour_doubt < _SEEN_WELL] or own


def sample_of(player: str, colour: Colour) -> Sample:
    """A tile that is known only by its colour, as `first_colours` gave it."""
    blue, green, red = (math.log(part + 0.5 + DARK_OFFSET) for part in reversed(colour))
    return Sample(player, (blue, green, red), colour_doubt=_SEEN_WELL / 2, roundness=0.0)


def plain(colours: Array, brightest: Array) -> Array:
    """Colours without much of what shadows and gloss change: the brightness, and the ratios of dim channels."""
    veiled = _VEILED_SCALE * np.log(np.exp(colours) + _VEIL * np.exp(brightest))
    return np.asarray(veiled - veiled.mean(-1, keepdims=True) / 2)


def apart(one: Array, other: Array) -> Array:
    """The distance between two colours, as logarithms."""
    brightest = np.maximum(one, other).max(-1, keepdims=True)
    return np.asarray(np.linalg.norm(plain(one, brightest) - plain(other, brightest), axis=-1))
