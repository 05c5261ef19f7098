"""What is settled around a game: the house rules, where the players sit, and who plays which colour."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal

from referee.observation import Colour
from referee.rules.position import Player, Position, turned
from referee.rules.rules import Outcome, Rules
from referee.search import Level
from referee.seats import Seat, quarters

LONGEST_NAME = 40
_BLACK_LEVEL = 20  # of 255; below it, ratios are noise

Certainty = Literal["assumed", "guessed", "seen", "told"]  # from nothing, one player's hands, both's, or their word
Colours = tuple[Colour | None, Colour | None]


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


def colour_distance(one: Colour, other: Colour) -> float:
    """By ratios, so that dark colours in dim light are as far apart as they look."""
    return math.dist(*([math.log(part + _BLACK_LEVEL) for part in colour] for colour in (one, other)))


def matched(names: tuple[Name, Name], colours: Colours) -> tuple[Name, Name]:
    """The names in the order of A and B. Which colour is A depends on who starts, so they follow their colours."""

    def distance(order: tuple[Name, Name]) -> float:
        pairs = zip(order, colours, strict=True)
        return sum(colour_distance(name.colour, colour) for name, colour in pairs if name.colour and colour)

    tied = all(name.colour for name in names) or all(colours)
    one, other = min(names, (names[1], names[0]), key=distance) if tied else names
    return Name(one.text, one.colour or colours[0]), Name(other.text, other.colour or colours[1])
