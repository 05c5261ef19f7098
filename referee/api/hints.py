"""The public hint. It needs no OpenCV."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from referee import engine
from referee.engine.search import HINT_SECONDS
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules


@dataclass(frozen=True)
class Hint:
    move: Move
    position: Position  # after it
    outcome: Literal["win", "loss", "unknown"]  # for the player to move, if it is proved
    plies: int | None  # to the end with best play, this move included


def hint(
    position: Position | str, player: Player, *, rules: Rules | None = None, seconds: float = HINT_SECONDS
) -> Hint:
    """The best move that it can find in that time."""
    answer = engine.hint(Position.parse(str(position)), Player.parse(player), rules, seconds=seconds)
    return Hint(answer.move, answer.position, answer.outcome, answer.plies)
