"""What a camera has learned of the set, kept by turn so that it can be unlearned."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import chain

from referee.rules.position import Position
from referee.vision.stacks import Look
from referee.vision.tile_set import Sample, TileSet, first_seen, samples

_MOST_SAMPLES = 120


class Lessons:
    def __init__(self, earlier: Sequence[Sample] = ()) -> None:
        self._earlier = list(earlier)  # from a calibration, or from games that are over
        self._by_turn: dict[int, list[Sample]] = {}
        self._fit()

    def learn(self, turn: int, look: Look, position: Position, changed: Collection[int]) -> None:
        self._by_turn[turn] = samples(look, position, self.tiles.worth_measuring(position, changed))
        self._fit()

    def unlearn_from(self, turn: int) -> None:
        if any(number >= turn for number in self._by_turn):
            self._by_turn = {number: lesson for number, lesson in self._by_turn.items() if number < turn}
            self._fit()

    def end_game(self) -> None:
        self._earlier, self._by_turn = list(self.tiles.samples), {}

    def _fit(self) -> None:
        everything = [*self._earlier, *chain(*self._by_turn.values())]
        # The first of each colour stay, as they gave the players their names.
        firsts = [first for player in "AB" if (first := first_seen(everything[:-_MOST_SAMPLES], player))]
        self.tiles = TileSet([*firsts, *everything[-_MOST_SAMPLES:]])
