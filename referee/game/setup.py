"""What is settled around a game: the house rules, where the players sit, and who plays which colour."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from referee.engine import Level
from referee.rules.position import Player, Position, turned
from referee.rules.rules import Outcome, Rules
from referee.rules.seats import Seat, quarters
from referee.rules.turn import Turn
from referee.vision.observation import Colour

LONGEST_NAME = 40
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"

Certainty = Literal["assumed", "guessed", "seen", "told"]  # from nothing, one player's hands, both's, or their word
Colours = tuple[Colour | None, Colour | None]


def tidied_name(text: str) -> str:
    """On one line, with nothing that a terminal would obey. Joiners stay, as some scripts and emoji need them."""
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
    seat: Seat = "left"  # the edge of rank 1, in the judge's frame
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
        """The turn from the judge's frame to the players' notation."""
        return quarters(self.seat)

    @property
    def seats_sure(self) -> bool:
        return self.certainty in ("seen", "told")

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
        one, other = (each if turn.to_move or (each and each.reason == "line") else None for each in (one, other))
        return one, other

    def ending(self, turn: Turn) -> Outcome | None:
        """How a turn ends the game, whichever way the players sit."""
        one, other = self.outcomes(turn)
        return one if one and other and one.winner is other.winner else None
