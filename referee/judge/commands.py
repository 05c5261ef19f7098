"""What the players can tell the judge. Positions are in the judge's frame: see `GameState.from_seats`."""

from __future__ import annotations

from dataclasses import dataclass

from referee.engine import Level
from referee.game.setup import Name
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules
from referee.rules.seats import Seat


@dataclass(frozen=True, kw_only=True)
class Command:
    moment: int | None = None  # `GameState.moment` when it was issued; if the game has moved on, it is refused


@dataclass(frozen=True)
class Allow(Command):
    """Takes the mat as it stands, foul and all."""


@dataclass(frozen=True)
class Undo(Command):
    """Goes back one turn, and guides the players there."""


@dataclass(frozen=True)
class Correct(Command):
    """Says what is really on the mat."""

    position: Position
    to_move: Player


@dataclass(frozen=True)
class Answer(Command):
    """Says which of a question's choices is on the mat."""

    position: Position


@dataclass(frozen=True)
class StartAgain(Command):
    """Closes the game, and waits for the mat to be cleared."""


@dataclass(frozen=True)
class Pause(Command):
    paused: bool = True


@dataclass(frozen=True)
class ChooseSeat(Command):
    seat: Seat | None  # A's edge, as the picture shows it now; None leaves it to be told from their hands


@dataclass(frozen=True)
class ChooseRules(Command):
    rules: Rules


@dataclass(frozen=True)
class Rename(Command):
    names: tuple[Name, Name]  # one with no colour is tied to that of A, or of B


@dataclass(frozen=True)
class ChooseOpponent(Command):
    """Has the referee play the colour that the person doesn't play first, or with no level stop playing."""

    level: Level | None
    starts: bool = False  # it makes the first move of each game


@dataclass(frozen=True)
class AskMove(Command):
    """The referee has chosen its move."""

    player: Player
    move: Move


@dataclass(frozen=True)
class Resume(Command):
    """A saved game has been taken up: says again whatever the players were being asked to do."""


@dataclass(frozen=True)
class LookAway(Command):
    """Anything may happen before the next sighting: the camera is being changed."""
