"""Everything that the judge can conclude. A game's state is these calls, applied in order.

Their tags and their fields' names are those of the public `Event` and of saved games, so they can't change.
"""

from __future__ import annotations

from enum import IntEnum, auto
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from referee.engine.levels import Level
from referee.game.setup import Certainty, Colours, NameText
from referee.rules.position import EMPTY, NO_SQUARES, Move, Player, Position, Squares
from referee.rules.repair import Step
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.rules.slips import Reason
from referee.rules.turn import Turn
from referee.vision.observation import Advice, Obstacle


class Prominence(IntEnum):
    """What is done with a call besides logging it. Each includes those before it."""

    SILENT = auto()
    SAID = auto()  # it is an event
    PICTURED = auto()  # and in the replay, with its picture
    LISTED = auto()  # and in the list of what has happened


class Call(Struct, frozen=True, kw_only=True, tag_field="event"):
    prominence: ClassVar[Prominence] = Prominence.SAID
    t: Annotated[float, Meta(ge=0, le=1e12)] = 0.0

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def is_pictured(self) -> bool:
        return self.prominence >= Prominence.PICTURED


class MovePlayed(Call, frozen=True, tag="move"):
    prominence = Prominence.LISTED
    player: Player
    move: Move
    position: Position
    repeated: bool = False  # the position has come about for the third time


PromptReason = Literal["unfinished-walk", "tile-removed", "untidy"]


class Prompted(Call, frozen=True, tag="pending"):
    prominence = Prominence.PICTURED
    reason: PromptReason
    squares: Squares  # the place at fault comes first
    player: Player | None = None
    seen: Position | None = None


class FoulCalled(Call, frozen=True, tag="illegal"):
    prominence = Prominence.LISTED
    reason: Reason
    squares: Squares  # the place at fault comes first
    position: Position  # as seen
    player: Player | None = None
    repair: tuple[Step, ...] = ()
    to_move: Player | None = None


class RepairChanged(Call, frozen=True, tag="repair"):
    """The steps that are left, once one has been done or the players have done something else."""

    repair: tuple[Step, ...]
    seen: Position
    cause: Literal["done", "replanned", "reminder", "resumed", "other-move"]

    @property
    def is_pictured(self) -> bool:
        return self.cause in ("done", "other-move")


class Restored(Call, frozen=True, tag="restored"):
    prominence = Prominence.PICTURED
    position: Position


ResyncCause = Literal["joined", "unseen", "paused", "played-on", "allowed", "corrected"]


class TakenBack(Call, frozen=True, tag="takeback"):
    prominence = Prominence.LISTED
    position: Position
    player: Player | None = None  # to move
    turns: int = 1
    seen: Position | None = None  # after the Undo command: what is still on the mat
    repair: tuple[Step, ...] = ()
    undone: Literal["move"] | ResyncCause | None = None  # what the Undo command took back
    stands: FoulCalled | Prompted | None = None  # again, now that its Allow is undone


class Resynced(Call, frozen=True, tag="resync"):
    prominence = Prominence.LISTED
    position: Position
    player: Player | None = None  # to move
    cause: ResyncCause = "unseen"
    guessed: bool = False  # either may move


class Amended(Call, frozen=True, tag="amendment"):
    """Later play has shown that what was called was wrong, or that a move was missed."""

    prominence = Prominence.LISTED
    position: Position  # that the game is now at
    player: Player  # to move
    guessed: bool = False  # either may move
    kept: int = 1  # how many of the game's turns stand, the empty mat included
    turns: tuple[Turn, ...] = ()  # in place of the rest
    withdrawn: tuple[int, ...] = ()  # fouls that were none, by their place in the log


class NewGame(Call, frozen=True, tag="new-game"):
    seen: Position = EMPTY  # what is still to be cleared away
    packed_from: int | None = None  # the place in the log from which the calls were only of tiles being put away


class Won(Call, frozen=True, tag="win"):
    prominence = Prominence.LISTED
    player: Player
    reason: Literal["line", "no-move"]
    squares: Squares = NO_SQUARES


class Drawn(Call, frozen=True, tag="draw"):
    prominence = Prominence.LISTED
    line: Squares = NO_SQUARES


class SeatsMatter(Call, frozen=True, tag="seats-matter"):
    """The game is over if the players sit one way, and that isn't known. Results are a winner or "draw"."""

    as_assumed: str | None
    crosswise: str | None


class Unclear(Call, frozen=True, tag="unclear"):
    reason: Obstacle = Obstacle.UNSURE
    squares: Squares = NO_SQUARES
    cause: Literal["hand", "strange", "impossible", "other-tiles"] | None = None
    advice: Advice | None = None
    detail: str = ""
    choices: Annotated[tuple[Position, ...], Meta(max_length=3)] = ()  # the likeliest first; one must be on the mat


class SeatsChanged(Call, frozen=True, tag="seats"):
    seat: Seat
    certainty: Certainty = "told"
    first_rank: Player | None = Player.A


class PlayersChanged(Call, frozen=True, tag="players"):
    names: tuple[NameText, NameText]
    colours: Colours


class RulesChanged(Call, frozen=True, tag="rules"):
    rules: Rules


class PauseChanged(Call, frozen=True, tag="pause"):
    paused: bool
    afresh: bool = False  # a foul or a request that stood was dropped, as records of version 2 have it


class OpponentChanged(Call, frozen=True, tag="opponent-level"):
    level: Level | None
    player: Player | None = None  # the referee's colour
    starts: bool = False


class MoveAsked(Call, frozen=True, tag="opponent"):
    """The referee's own move, for the person to make."""

    player: Player
    move: Move
    position: Position


class Begun(Call, frozen=True, tag="begun"):
    """The mat is bare, and ready for the first move."""

    prominence = Prominence.SILENT


class MatChanged(Call, frozen=True, tag="mat-changed"):
    """The mat has gone from one position that isn't the game's to another."""

    prominence = Prominence.SILENT
    seen: Position
    to_move: Player | None = None


class ClearingBegan(Call, frozen=True, tag="clearing"):
    prominence = Prominence.SILENT
    seen: Position
