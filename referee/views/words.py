"""The game in the players' words: names for players, and places that they can find on a bare mat."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.game.setup import Setup, tidied_name
from referee.rules.notation import end_name
from referee.rules.position import UNKNOWN, Move, Player, Square
from referee.rules.repair import Step
from referee.rules.rules import Outcome
from referee.rules.value import Value
from referee.views.colour_names import colour_names
from referee.views.event import RepairStep

REFEREE = "Referee"  # its name as a player
_NAME_WORDS = 2  # in a headline or a step, so that each keeps to its length
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def listed(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


class Instruction(Value):
    """A step, with the words for it."""

    __slots__ = ("message", "step")
    message: str
    step: Step

    def __init__(self, message: str, step: Step) -> None:
        super().__init__(message, step)

    @property
    def public(self) -> RepairStep:
        step = self.step
        return {
            "from": end_name(step.source),
            "to": end_name(step.target),
            "tiles": step.tiles,
            "message": self.message,
        }


@dataclass(frozen=True)
class Words:
    """Squares are in the players' notation. Each sentence keeps to the view of one player, the `viewer`."""

    a: str = "A"  # the colours' names
    b: str = "B"
    names: tuple[str, str] = ("", "")  # an empty one stands for the colour
    first_rank: Player | None = Player.A  # who sits there; while that is in doubt, nobody's left is known
    person: Player | None = None  # who is playing against the referee; every sentence then takes their view

    @classmethod
    def under(cls, setup: Setup) -> Words:
        names = map(tidied_name, setup.names)  # they may have come from a file
        a, b = (REFEREE if who is setup.referee_plays else name for who, name in zip(Player, names, strict=True))
        return cls(*colour_names(*setup.colours), (a, b), setup.first_rank, setup.person)

    def colour(self, player: str) -> str:
        return self.a if player == Player.A else self.b

    def name(self, player: str) -> str:
        one, other = self.names[0] or self.a, self.names[1] or self.b
        return self._unless_alike(player, one, other)

    def short(self, player: str) -> str:
        one, other = (" ".join(self.name(each).split()[:_NAME_WORDS]) for each in Player)
        return self._unless_alike(player, one, other)

    def _unless_alike(self, player: str, a: str, b: str) -> str:
        """The player's own of these two names, or their colour if the names can't be told apart."""
        if a.casefold() == b.casefold():
            return self.colour(player)
        return a if player == Player.A else b

    def place(self, square: Square, viewer: Player | None = None, whose: str = "") -> str:
        """A square's place. `whose` stands for the viewer's name, as "your" or "their"."""
        if square is Square.b2:
            return "the centre"
        if self.first_rank is None:
            return "an edge square" if 1 in (square.file, square.rank) else "a corner"
        viewer = self.person or viewer or self.first_rank
        seen = square if viewer is self.first_rank else square.turned(2)
        owner = whose or f"{self.short(viewer)}'s"
        return f"{owner} {('near', 'middle', 'far')[seen.rank]} {('left', 'middle', 'right')[seen.file]}"

    def places(self, squares: Iterable[Square], viewer: Player | None = None, whose: str = "") -> str:
        """The places of squares that the screen marks."""
        squares = list(dict.fromkeys(squares))
        if self.first_rank is None and squares != [Square.b2]:
            return f"the {plural('square', len(squares))} marked on screen"
        return listed([self.place(square, viewer, whose) for square in squares])

    def turn(self, to_move: Player | None) -> str:
        if self.person and to_move:
            return f"It is {'your' if to_move is self.person else 'my'} turn."
        return f"It is {self.name(to_move)}'s turn." if to_move else "Either player may move."

    def move(self, player: Player, move: Move) -> str:
        whose = "your" if self.person else "their"
        start, end = (self.place(square, player, whose) for square in (move.path[0], move.path[-1]))
        if not move.is_walk:
            return f"{self.name(player)} placed a tile on {start}."
        steps = f" in {len(move.path) - 1} steps" if len(move.path) > 2 else ""
        onwards = "to another" if start == end else f"to {end}"
        if move.path[0] is move.path[-1]:
            onwards = "and back"
        return f"{self.name(player)} walked from {start} {onwards}{steps}."

    def outcome(self, outcome: Outcome) -> str:
        if outcome.winner is None:
            return "Both players have a line: it's a draw."
        if outcome.reason == "no-move":
            return f"{self.name(outcome.winner)} wins: {self.name(outcome.winner.opponent)} has no move left."
        return f"{self.name(outcome.winner)} wins with a line that joins the two players!"

    def step(self, step: Step, viewer: Player | None) -> str:
        """The words for a step: at most 14."""
        viewer = viewer or self.first_rank or Player.A
        top = "the top tile" if len(step.tiles) == 1 else f"the top {number(len(step.tiles))}"
        source, target = (
            "" if square is None else self.places([square], viewer, "your") for square in (step.source, step.target)
        )
        if not source and self.person and step.tiles[0] == self.person.opponent:
            deed = f"put {number(len(step.tiles))} of my tiles on {target}"
        elif not source:
            colour = "" if UNKNOWN in step.tiles else f" {self.colour(step.tiles[0])}"
            deed = f"put {number(len(step.tiles))}{colour} {plural('tile', len(step.tiles))} on {target}"
        elif not target:
            deed = f"take {top} off {source}"
        elif self.first_rank is None:
            deed = f"move {top} along the arrow on screen"
        else:
            deed = f"move {top} from {source} to {target}"
        return f"{deed[0].upper()}{deed[1:]}." if self.person else f"{self.short(viewer)}: {deed}."

    def instructions(self, steps: Sequence[Step], viewer: Player | None) -> tuple[Instruction, ...]:
        return tuple(Instruction(self.step(step, viewer), step) for step in steps)
