"""The public hint. Only a photo needs OpenCV."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

from referee import engine
from referee.api.arguments import AnyPath, as_position_or_none, as_rules
from referee.api.results import Result
from referee.common.errors import InputError
from referee.rules.arguments import argument, described
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules

if TYPE_CHECKING:
    from referee.api.calibration import AnyCalibration
    from referee.api.photos import Corners, Reading
    from referee.sources.photos import Photo

HINT_SECONDS = 2.0


@dataclass(frozen=True)
class Hint(Result):
    """A good move, and what is proved of it."""

    move: Move
    position: Position  # after it
    outcome: Literal["win", "loss", "unknown"]  # for the player to move, if it is proved
    plies: int | None  # to the end with best play, this move included
    reading: Reading | None = field(default=None, compare=False)  # of the photo, if one was given

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_json().items() if name != "reading" or value}


def hint(
    position: Position | Photo,
    player: Player | str,
    *,
    rules: Rules | None = None,
    seconds: float = HINT_SECONDS,
    calibration: AnyCalibration | None = None,
    seat: str | None = None,
    corners: Corners | str | None = None,
    debug: AnyPath | None = None,
) -> Hint:
    """The best move that it can find in that time, in a position or a photo. The rest is as for `read`."""
    mover = argument("player", Player.parse, player)
    house_rules = argument("rules", as_rules, rules)
    limit = argument("seconds", search_seconds, seconds)
    before = argument("position", as_position_or_none, position)
    reading = None
    if before is None or any(each is not None for each in (calibration, seat, corners, debug)):
        from referee.api import photos  # noqa: PLC0415 - it loads OpenCV

        options = photos.PhotoOptions.of(calibration, seat, corners, debug)
        if before is None:
            reading = photos.read_playable(argument("position", photos.as_still, position), options)
            before = reading.position
    return argument("position", lambda start: best_move(start, mover, house_rules, limit, reading), before)


def best_move(position: Position, player: Player, rules: Rules, seconds: float, reading: Reading | None) -> Hint:
    choice = engine.hint(position, player, rules, is_late=deadline(seconds))
    return Hint(choice.move, choice.position, choice.outcome, choice.plies, reading)


def search_seconds(value: object) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 < float(value) < math.inf:
        raise InputError(f"The time for a search must be a number of seconds above 0, not {described(value)}.")
    return float(value)


def deadline(seconds: float | None) -> Callable[[], bool]:
    """A function that says whether that long has passed since now. With None, it never has."""
    end = math.inf if seconds is None else time.monotonic() + search_seconds(seconds)
    return lambda: time.monotonic() >= end
