"""A point in a game, and the points that can follow it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from referee.rules.position import EMPTY, Move, Player, Position
from referee.rules.rules import Rules, results


@dataclass(frozen=True, slots=True)
class Turn:
    """A point in a game. It has no move if the game began here, or the mat was taken as it stood."""

    position: Position = EMPTY
    to_move: Player | None = None  # None while either may move
    move: Move | None = None

    @property
    def movers(self) -> tuple[Player, ...]:
        return (self.to_move,) if self.to_move else tuple(Player)

    @property
    def mover(self) -> Player | None:
        """Who made the move that led here."""
        return self.to_move.opponent if self.move and self.to_move else None

    def following(self, rules: Rules) -> tuple[Turn, ...]:
        """Each result of a legal move, by one of its paths."""
        return _following(rules, self.position, self.movers)


@lru_cache(maxsize=512)
def _following(rules: Rules, position: Position, movers: tuple[Player, ...]) -> tuple[Turn, ...]:
    found = ((mover, results(rules, position, mover)) for mover in movers)
    return tuple(Turn(after, mover.opponent, move) for mover, moves in found for after, move in moves.items())


def common_prefix_length(turns: Sequence[Turn], others: Sequence[Turn]) -> int:
    """How many turns two lines of play share, from the start."""
    pairs = zip(turns, others, strict=False)
    return next((index for index, (one, other) in enumerate(pairs) if one != other), min(len(turns), len(others)))
