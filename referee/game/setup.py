"""What is settled around a game: the house rules, where the players sit, and who plays which colour."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from referee.engine.levels import Level
from referee.rules.position import Player, Position, turned
from referee.rules.rules import Outcome, Rules
from referee.rules.seats import Seat, quarters
from referee.rules.turn import Turn

LONGEST_NAME = 40
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"

Certainty = Literal["assumed", "guessed", "seen", "told"]  # from nothing, one player's hands, both's, or their word
NameText = Annotated[str, Meta(max_length=LONGEST_NAME)]
_Byte = Annotated[int, Meta(ge=0, le=255)]
Colour = tuple[_Byte, _Byte, _Byte]  # red, green and blue
Colours = tuple[Colour | None, Colour | None]


def tidied_name(text: str) -> str:
    """The name on one line, with nothing that a terminal would obey. Some scripts and emoji need the joiners."""
    words = ("".join(each for each in word if each.isprintable() or each in _JOINERS) for word in text.split())
    return " ".join(word for word in words if word.strip(_JOINERS))


@dataclass(frozen=True)
class Name:
    """What a player is called, and the colour that it belongs to. With no text, they go by that colour."""

    text: str = ""
    colour: Colour | None = None


@dataclass(frozen=True, kw_only=True)
class Setup:
    rules: Rules = field(default_factory=Rules)
    seat: Seat = "left"  # the edge of rank 1, in the mat's frame
    certainty: Certainty = "assumed"
    first_rank: Player | None = None  # who sits there, if known: colours can change ends while squares keep their names
    names: tuple[str, str] = ("", "")
    colours: Colours = (None, None)
    opponent: Level | None = None  # how well the referee plays, if it does
    referee_plays: Player | None = None  # known from a game's first move
    referee_starts: bool = False

    @property
    def person(self) -> Player | None:
        """The colour of someone who is playing against the referee."""
        return self.referee_plays and self.referee_plays.opponent

    @property
    def quarters(self) -> int:
        """The turn from the mat's frame to the players' notation."""
        return quarters(self.seat)

    @property
    def seats_sure(self) -> bool:
        return self.certainty in ("seen", "told")

    def colour_of(self, player: Player) -> Colour | None:
        return self.colours[0] if player is Player.A else self.colours[1]

    def outcome(self, position: Position, mover: Player, *, crosswise: bool = False) -> Outcome | None:
        """How the game stands for players in these seats or, if `crosswise`, at the other two edges."""
        turns = self.quarters + crosswise
        found = self.rules.outcome(turned(position, turns), mover)
        return found and Outcome(found.winner, found.reason, tuple(square.turned(-turns) for square in found.squares))

    def outcomes(self, turn: Turn) -> tuple[Outcome | None, Outcome | None]:
        """How a turn ends the game if the players sit as assumed, and if they sit the other way that they might."""
        mover = turn.to_move.opponent if turn.to_move else Player.A
        one = self.outcome(turn.position, mover)
        other = one if self.seats_sure else self.outcome(turn.position, mover, crosswise=True)
        # Where either may move, nobody is stuck.
        return (one, other) if turn.to_move else (_line_only(one), _line_only(other))

    def ending(self, turn: Turn) -> Outcome | None:
        """How a turn ends the game, whichever way the players sit."""
        one, other = self.outcomes(turn)
        return one if one and other and one.winner is other.winner else None


@dataclass(frozen=True)
class Tonight:
    """The table's own choices, which a resumed game's replace until it is put away."""

    rules: Rules
    names: tuple[Name, Name]
    opponent: Level | None
    referee_starts: bool


def _line_only(outcome: Outcome | None) -> Outcome | None:
    return outcome if outcome and outcome.reason == "line" else None
