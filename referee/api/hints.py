"""The public hint. It needs no OpenCV."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from referee import engine
from referee.common.errors import InputError
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules

HINT_SECONDS = 2.0


@dataclass(frozen=True)
class Hint:
    """A good move, and what is proved of it."""

    move: Move
    position: Position  # after it
    outcome: Literal["win", "loss", "unknown"]  # for the player to move, if it is proved
    plies: int | None  # to the end with best play, this move included


def hint(
    position: Position | str, player: Player, *, rules: Rules | None = None, seconds: float = HINT_SECONDS
) -> Hint:
    """The best move that it can find in that time."""
    choice = engine.hint(Position.parse(str(position)), Player.parse(player), rules, is_late=deadline(seconds))
    return Hint(choice.move, choice.position, choice.outcome, choice.plies)


def deadline(seconds: float | None) -> Callable[[], bool]:
    """A function that says whether that long has passed since now. With None, it never has."""
    if seconds is None:
        return lambda: False
    if not 0 < seconds < math.inf:
        raise InputError(f"The time for a search must be a number of seconds above 0, not {seconds:g}.")
    end = time.monotonic() + seconds
    return lambda: time.monotonic() >= end
