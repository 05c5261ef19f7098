"""Learning a set: for good from positions that the judge has agreed, and for now from the picture alone."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from referee.common.arrays import Picture
from referee.rules.position import UNKNOWN
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import Crop
from referee.vision.mat.pose import Pose
from referee.vision.stacks.album import Album
from referee.vision.stacks.look import Look
from referee.vision.stacks.square_reading import SquareReading
from referee.vision.tiles.colours import top_odds
from referee.vision.tiles.spares import SpareReader
from referee.vision.tiles.thickness import Measurement, reconciled
from referee.vision.tiles.tile_set import Sample, TileSet

_GUESSES = 3  # knowing the colours helps with the thickness, and the other way round
_CLEAR_TOP = 1.0  # nats


class Learner:
    """What is known of one set, and what is guessed. It is kept by turn, so that it can be unlearned."""

    def __init__(self, spare_reader: SpareReader, config: VisionConfig, earlier: Sequence[Sample] = ()) -> None:
        self._spare_reader = spare_reader
        self._config = config
        self._earlier = list(earlier)  # from a calibration, or from games that are over
        self._by_turn: dict[int, list[Sample]] = {}
        self._spares: list[Sample] | None = None  # until they have been looked for
        self.known = TileSet(earlier, config)
        self.guess = self.known  # with what the latest picture suggests

    def look(self, album: Album, crop: Crop, reached: Collection[int] = ()) -> Look:
        """A look at the crop. While the set is not known, it is guessed from this picture, which is then read again."""
        look = album.look(crop, self.guess, reached)
        if self.known.is_known or look.under_hand.any():
            return look
        for _ in range(_GUESSES):
            before = self.guess
            self.guess = TileSet([*self.known.samples, *self._guessed_samples(look)], self._config)
            if self.guess.is_like(before):
                break
            look = album.look(crop, self.guess, reached)
        return look

    def measure_spares(self, picture: Picture, pose: Pose) -> None:
        """Learns from the piles beside the mat: once, and only while the thickness is in doubt."""
        if self._spares is not None or self.known.thickness.is_sure:
            return
        self._spares = []
        for _ in range(2):  # the second time, framed for about the right thickness
            piles = self._spare_reader.read(picture, pose, self.guess)
            self._spares = _uncounted(piles, UNKNOWN * len(piles), self._config)
            self._fit()

    def learn(self, turn: int, look: Look, stacks: Sequence[str], changed: Collection[int], *, counted: bool) -> None:
        learned = samples(look, stacks, changed, counted=counted)
        # Two names for one colour would leave none for the tiles once they have been given stickers.
        if TileSet([*self.known.samples, *learned], self._config).colours_apart < self._config.alike_colour:
            return
        self._by_turn.setdefault(turn, []).extend(learned)  # a take-back returns to a turn
        self._fit()

    def unlearn_from(self, turn: int) -> None:
        if any(number >= turn for number in self._by_turn):
            self._by_turn = {number: learned for number, learned in self._by_turn.items() if number < turn}
            self._fit()

    def end_game(self) -> None:
        self._earlier = list(self.known.samples)
        self._by_turn = {}
        self._spares = []

    def _guessed_samples(self, look: Look) -> list[Sample]:
        """One for each stack. Its top is given if that is plainly one player's."""
        squares = np.flatnonzero(look.occupied)
        odds = top_odds(look, self.known)[squares]
        tops = np.select([odds > _CLEAR_TOP, odds < -_CLEAR_TOP], ["A", "B"], UNKNOWN).tolist()
        return _uncounted([look.readings[square] for square in squares], tops, self._config)

    def _fit(self) -> None:
        everything = [*(self._spares or ()), *self._earlier, *chain(*self._by_turn.values())]
        too_old = TileSet(everything[: -self._config.most_samples], self._config)
        # The first of each colour stay, as they gave the players their names.
        firsts = filter(None, (too_old.first_sample("A"), too_old.first_sample("B")))
        self.known = TileSet([*firsts, *everything[-self._config.most_samples :]], self._config)
        self.guess = self.known


def samples(look: Look, stacks: Sequence[str], squares: Collection[int], *, counted: bool = True) -> list[Sample]:
    """A sample of each of these squares' stacks that is in sight. Their heights are trusted only if `counted`."""
    seen = [square for square in squares if stacks[square].endswith(("A", "B")) and not look.hidden[square]]
    measured = [look.readings[square].measurement for square in seen]
    if counted:
        pairs = zip(seen, measured, strict=True)
        measured = [each.favouring(len(stacks[square]), look.config.known_height) for square, each in pairs]
    else:
        measured = reconciled(measured, look.config.each_tile)
    return [_sample(look.readings[square], stacks[square], each) for square, each in zip(seen, measured, strict=True)]


def _uncounted(readings: Sequence[SquareReading], tops: Sequence[str], config: VisionConfig) -> list[Sample]:
    """Samples of stacks of which only the picture knows."""
    measured = reconciled([each.measurement for each in readings], config.each_tile)
    return [
        _sample(reading, UNKNOWN * int(each.counts.argmax()) + top, each)
        for reading, top, each in zip(readings, tops, measured, strict=True)
    ]


def _sample(reading: SquareReading, stack: str, measured: Measurement) -> Sample:
    output = reading.output
    blue, green, red = output.colour.round(3).tolist()
    return Sample(
        stack,
        colour=(blue, green, red),
        colour_doubt=math.exp(output.log_colour_doubt),
        roundness=float(output.roundness),
        sides_show=float(output.sides_show),
        thickness=measured.thickness,
    )
