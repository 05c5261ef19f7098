"""Everything that the judge can conclude. The state is these events, applied in order.

`kind` and the fields' names are those of the public `Event` and of saved games, so they can't change.
"""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Literal, TypeVar

from referee.engine import Level
from referee.game.setup import Certainty, Colours
from referee.rules.position import EMPTY, Move, Player, Position, Square, turned
from referee.rules.repair import Step
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.rules.slips import Reason
from referee.rules.turn import Turn
from referee.vision.observation import Advice, Obstacle


@dataclass(frozen=True, kw_only=True)
class Call:
    kind: ClassVar[str]
    t: float = 0.0


@dataclass(frozen=True)
class MovePlayed(Call):
    kind = "move"
    player: Player
    move: Move
    position: Position
    repeated: bool = False  # the position has come about for the third time


PromptReason = Literal["unfinished-walk", "tile-removed", "untidy"]


@dataclass(frozen=True)
class Prompted(Call):
    kind = "pending"
    reason: PromptReason
    squares: tuple[Square, ...]  # the place at fault comes first
    player: Player | None = None
    seen: Position | None = None


@dataclass(frozen=True)
class FoulCalled(Call):
    kind = "illegal"
    reason: Reason
    squares: tuple[Square, ...]  # the place at fault comes first
    position: Position  # as seen
    player: Player | None = None
    repair: tuple[Step, ...] = ()
    to_move: Player | None = None


@dataclass(frozen=True)
class RepairChanged(Call):
    """The steps that are left, once one has been done or the players have done something else."""

    kind = "repair"
    repair: tuple[Step, ...]
    seen: Position
    cause: Literal["done", "replanned", "reminder", "resumed", "other-move"]


@dataclass(frozen=True)
class Restored(Call):
    kind = "restored"
    position: Position


@dataclass(frozen=True)
class TakenBack(Call):
    kind = "takeback"
    position: Position
    player: Player | None = None  # to move
    turns: int = 1
    seen: Position | None = None  # after the Undo command: what is still on the mat
    repair: tuple[Step, ...] = ()


ResyncCause = Literal["joined", "unseen", "paused", "played-on", "allowed", "corrected"]


@dataclass(frozen=True)
class Resynced(Call):
    kind = "resync"
    position: Position
    player: Player | None = None  # to move
    cause: ResyncCause = "unseen"
    guessed: bool = False  # either may move


@dataclass(frozen=True)
class Amended(Call):
    """Later play has shown that what was called was wrong, or that a move was missed."""

    kind = "amendment"
    position: Position  # that the game is now at
    player: Player  # to move
    guessed: bool = False  # either may move
    kept: int = 1  # how many of the game's turns stand, the empty mat included
    turns: tuple[Turn, ...] = ()  # in place of the rest
    withdrawn: tuple[int, ...] = ()  # fouls that were none, by their place in the log


@dataclass(frozen=True)
class NewGame(Call):
    kind = "new-game"
    seen: Position = EMPTY  # what is still to be cleared away


@dataclass(frozen=True)
class Won(Call):
    kind = "win"
    player: Player
    reason: Literal["line", "no-move"]
    squares: tuple[Square, ...] = ()


@dataclass(frozen=True)
class Drawn(Call):
    kind = "draw"
    line: tuple[Square, ...] = ()


@dataclass(frozen=True)
class SeatsMatter(Call):
    """The game is over if the players sit one way, and that isn't known. Results are a winner or "draw"."""

    kind = "seats-matter"
    as_assumed: str | None
    crosswise: str | None


@dataclass(frozen=True)
class Unclear(Call):
    kind = "unclear"
    reason: Obstacle = Obstacle.UNSURE
    squares: tuple[Square, ...] = ()
    cause: Literal["hand", "strange", "impossible"] | None = None
    advice: Advice | None = None
    detail: str = ""
    choices: tuple[Position, ...] = ()  # two or three, the likeliest first, one of which must be on the mat


@dataclass(frozen=True)
class SeatsChanged(Call):
    kind = "seats"
    seat: Seat
    certainty: Certainty = "told"
    first_rank: Player | None = Player.A


@dataclass(frozen=True)
class PlayersChanged(Call):
    kind = "players"
    names: tuple[str, str]
    colours: Colours


@dataclass(frozen=True)
class RulesChanged(Call):
    kind = "rules"
    rules: Rules


@dataclass(frozen=True)
class PauseChanged(Call):
    kind = "pause"
    paused: bool


@dataclass(frozen=True)
class OpponentChanged(Call):
    kind = "opponent-level"
    level: Level | None
    player: Player | None = None  # the referee's colour
    starts: bool = False


@dataclass(frozen=True)
class MoveAsked(Call):
    """The referee's own move, for the person to make."""

    kind = "opponent"
    player: Player
    move: Move
    position: Position


# The players are not told of the rest.


@dataclass(frozen=True)
class Begun(Call):
    """The mat is bare, and ready for the first move."""

    kind = "begun"


@dataclass(frozen=True)
class MatChanged(Call):
    """The mat has gone from one position that isn't the game's to another."""

    kind = "mat-changed"
    seen: Position
    to_move: Player | None = None


@dataclass(frozen=True)
class ClearingBegan(Call):
    kind = "clearing"
    seen: Position


SILENT = (Begun, MatChanged, ClearingBegan)
KINDS: dict[str, type[Call]] = {kind.kind: kind for kind in Call.__subclasses__()}

_Call = TypeVar("_Call", bound=Call)


def renamed(call: _Call, quarters: int) -> _Call:
    """The same call, with its squares named from an edge so many sides anticlockwise."""
    return replace(call, **{field.name: _renamed(getattr(call, field.name), quarters) for field in fields(call)})


def _renamed(value: Any, quarters: int) -> Any:
    match value:
        case Square() | Step() | Turn():
            return value.turned(quarters)
        case Position():
            return turned(value, quarters)
        case Move(path):
            return Move(_renamed(path, quarters))
        case tuple():
            return tuple(_renamed(each, quarters) for each in value)
    return value
