"""Learning a set: for good from positions that the judge has agreed, and for now from the picture alone."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from referee.common.arrays import Picture
from referee.rules.position import UNKNOWN
from referee.vision import outputs
from referee.vision.colours import top_odds
from referee.vision.config import CONFIG
from referee.vision.portraits import KNOWN
from referee.vision.pose import Pose
from referee.vision.spares import read_spares
from referee.vision.stacks import Look, SquareReading, StackReader
from referee.vision.tile_set import Sample, TileSet
from referee.vision.view import View

_ROUNDS = 4  # knowing the colours helps with the thickness, and the other way round
_CLEAR_TOP = 1.0  # nats


class Learner:
    """Keeps what was learned by turn, so that it can be unlearned."""

    def __init__(self, earlier: Sequence[Sample] = ()) -> None:
        self._earlier = list(earlier)  # from a calibration, or from games that are over
        self._by_turn: dict[int, list[Sample]] = {}
        self._spares: list[Sample] | None = None
        self.known = TileSet(earlier)
        self.guess = self.known  # with what the latest picture suggests

    def look(self, reader: StackReader, view: View, reached: Collection[int] = ()) -> Look:
        """While the set is not known, it is guessed from this very picture, which is then read again."""
        look = reader.look(view, self.guess, reached)
        for _ in range(0 if self.known.is_known or look.under_hand.any() else _ROUNDS - 1):
            tops = top_odds(look, self.known)
            seen = [
                _sample(look.readings[n], UNKNOWN * (look.readings[n].height - 1) + "BA"[int(tops[n] > 0)], None)
                for n in np.flatnonzero(look.occupied & (abs(tops) > _CLEAR_TOP))
            ]
            before, self.guess = self.guess, TileSet([*self.known.samples, *seen])
            if self.guess.is_like(before):
                break
            look = reader.look(view, self.guess, reached)
        return look

    def measure_spares(self, picture: Picture, pose: Pose) -> None:
        """Once, and only while the thickness is in doubt."""
        if self._spares is None and self.known.thickness.doubt > KNOWN:
            self._spares = []
            for _ in range(2):  # the second time, framed for about the right thickness
                piles = read_spares(picture, pose, self.guess)
                self._spares = [_sample(pile, UNKNOWN * pile.height, None) for pile in piles]
                self._fit()

    def learn(self, turn: int, look: Look, stacks: Sequence[str], changed: Collection[int], *, counted: bool) -> None:
        learned = samples(look, stacks, changed, counted=counted)
        self._by_turn.setdefault(turn, []).extend(learned)  # a take-back returns to a turn
        self._fit()

    def unlearn_from(self, turn: int) -> None:
        if any(number >= turn for number in self._by_turn):
            self._by_turn = {number: learned for number, learned in self._by_turn.items() if number < turn}
            self._fit()

    def end_game(self) -> None:
        self._earlier, self._by_turn, self._spares = list(self.known.samples), {}, []

    def _fit(self) -> None:
        everything = [*(self._spares or ()), *self._earlier, *chain(*self._by_turn.values())]
        # The first of each colour stay, as they gave the players their names.
        firsts = filter(None, map(TileSet(everything[: -CONFIG.most_samples]).first_sample, "AB"))
        self.guess = self.known = TileSet([*firsts, *everything[-CONFIG.most_samples :]])


def samples(look: Look, stacks: Sequence[str], squares: Collection[int], *, counted: bool = True) -> list[Sample]:
    """One for each of these squares' stacks that is in sight. Only heights that were `counted` teach anything."""
    return [
        _sample(look.readings[n], stacks[n], len(stacks[n]) if counted else None)
        for n in squares
        if stacks[n][-1:] in ("A", "B") and not look.hidden[n]
    ]


def _sample(reading: SquareReading, stack: str, height: int | None) -> Sample:
    blue, green, red = reading.answers[outputs.COLOUR].round(3).tolist()
    doubt, roundness, sides = reading.answers[[outputs.COLOUR_DOUBT, outputs.ROUND, outputs.SIDES_SHOW]].tolist()
    return Sample(stack, (blue, green, red), math.exp(doubt), roundness, sides, reading.thickness(height))
