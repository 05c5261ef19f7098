"""What a table can be told. The tags are the names by which the page sends them.

Squares are in the players' notation. The table turns them to the mat's frame as it hands a command to the judge.
"""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from referee.engine.levels import Level
from referee.game.setup import Name
from referee.judge.hands import Hands
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules
from referee.rules.seats import Seat

_Share = Annotated[float, Meta(ge=0, le=1)]


class Command(Struct, frozen=True, kw_only=True, tag_field="command"):
    moment: int | None = None  # `GameState.moment` when it was issued; if the game has moved on, it is refused


class PlayersCommand(Command, frozen=True):
    """One that a player may give."""


class Allow(PlayersCommand, frozen=True, tag="allow"):
    """Takes the mat as it stands, foul and all."""


class Undo(PlayersCommand, frozen=True, tag="undo"):
    """Takes back the last move, correction or Allow, and guides the players there."""


class Correct(PlayersCommand, frozen=True, tag="correct"):
    """Says what is really on the mat."""

    position: Position
    to_move: Player


class Answer(PlayersCommand, frozen=True, tag="answer"):
    """Says which of a question's choices is on the mat."""

    position: Position


class StartAgain(PlayersCommand, frozen=True, tag="start-again"):
    """Closes the game, and waits for the mat to be cleared."""


class StartGame(StartAgain, frozen=True, tag="start-game"):
    """Also says what kind of game the next is, so that it is announced once and rightly."""

    opponent: Level | None = None
    starts: bool = False  # the referee does
    coached: bool = False


class StopCoaching(PlayersCommand, frozen=True, tag="stop-coaching"):
    """The game goes on."""


class CheckSet(PlayersCommand, frozen=True, tag="check-set"):
    """Starts Check my set, between games."""


class StopChecking(PlayersCommand, frozen=True, tag="stop-checking"):
    """Leaves Check my set."""


class Pause(PlayersCommand, frozen=True, tag="pause-game"):
    paused: bool = True


class ChooseSeat(PlayersCommand, frozen=True, tag="choose-seat"):
    seat: Seat | None  # A's edge, as the picture shows it now; None leaves it to be told from their hands


class ChooseRules(PlayersCommand, frozen=True, tag="choose-rules"):
    rules: Rules


class Rename(PlayersCommand, frozen=True, tag="rename"):
    names: tuple[Name, Name]  # one with no colour is tied to that of A, or of B


class ChooseOpponent(PlayersCommand, frozen=True, tag="choose-opponent"):
    """Has the referee play the colour that the person doesn't play first, or with no level stop playing."""

    level: Level | None
    starts: bool = False  # it makes the first move of each game


class AskHint(PlayersCommand, frozen=True, tag="hint"):
    """Live, the hint comes with a later step."""


class AllowHints(PlayersCommand, frozen=True, tag="allow-hints"):
    allowed: bool


class MarkCorners(PlayersCommand, frozen=True, tag="corners"):
    """Gives the four corner X's in order round the mat, as shares of the picture's width and height."""

    corners: Annotated[list[tuple[_Share, _Share]], Meta(min_length=4, max_length=4)]


class AskMove(Command, frozen=True):
    """The referee has chosen its move."""

    player: Player
    move: Move


class Resume(Command, frozen=True):
    """Takes up the saved game that the judge was started with."""

    quarters: int = 0  # from the camera's frame to the mat's, if the mat is where it was
    seat: Seat | None = None  # A's edge, as the picture shows it
    hands: Hands = Hands()


class ChangeCamera(Command, frozen=True):
    """Anything may happen before the next sighting."""


class Collect(Command, frozen=True):
    """Asks only for the events of any search that has finished."""
