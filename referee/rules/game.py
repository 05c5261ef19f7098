"""A point in a game, and the points that can follow it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from referee.rules.position import EMPTY, Move, Player, Position, turned
from referee.rules.rules import Rules, results


@dataclass(frozen=True)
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

    def following(self, rules: Rules) -> Iterator[Turn]:
        """Each result of a legal move, by one of its paths."""
        for mover in self.movers:
            for after, move in results(rules, self.position, mover).items():
                yield Turn(after, mover.opponent, move)

    def turned(self, quarters: int) -> Turn:
        move = self.move and Move(tuple(square.turned(quarters) for square in self.move.path))
        return Turn(turned(self.position, quarters), self.to_move, move)
