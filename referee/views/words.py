"""The game in the players' words: names for players, and places that they can find on a bare mat."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from referee.game.setup import Setup, tidied_name
from referee.rules.notation import end_name
from referee.rules.position import UNKNOWN, Move, Player, Position, Square
from referee.rules.repair import Step
from referee.rules.rules import Outcome
from referee.rules.value import Value
from referee.views import landmarks
from referee.views.colour_names import colour_names
from referee.views.event import RepairStep

REFEREE = "Referee"  # its label as a player; in a sentence it is "I"
ON_SCREEN = "marked on screen"
_NAME_WORDS = 2  # in a headline or a step, so that each keeps to its length
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def listed(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{number(count)} {plural(noun, count)}"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def capitalised(text: str) -> str:
    """With the rest as it is, as it may hold names."""
    return text[:1].upper() + text[1:]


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
    unseen: tuple[Player, ...] = ()  # whose colours have no names yet
    mat: Position | None = None  # whose tiles name the squares while the seats are in doubt

    @classmethod
    def under(cls, setup: Setup) -> Words:
        names = map(tidied_name, setup.names)  # they may have come from a file
        a, b = (REFEREE if who is setup.referee_plays else name for who, name in zip(Player, names, strict=True))
        unseen = tuple(player for player in Player if not setup.colour_of(player))
        return cls(*colour_names(*setup.colours), (a, b), setup.first_rank, setup.person, unseen)

    def at(self, mat: Position | None) -> Words:
        return replace(self, mat=mat)

    def colour(self, player: str) -> str:
        return self.a if player == Player.A else self.b

    def name(self, player: str) -> str:
        one, other = self.names[0] or self.a, self.names[1] or self.b
        return self._unless_alike(player, one, other)

    def is_nameless(self, player: str) -> bool:
        return player in self.unseen and not self.names[player == Player.B]

    def subject(self, player: str, *, short: bool = False) -> str:
        """A player at the head of a sentence."""
        if self.person:
            return "You" if player == self.person else "I"
        return self.short(player) if short else self.name(player)

    def who(self, player: str) -> str:
        """A player as the subject of a later clause."""
        return "you" if player == self.person else self.subject(player)

    def whom(self, player: str) -> str:
        return "me" if self.person and player != self.person else self.who(player)

    def whose(self, player: str) -> str:
        if self.person:
            return "your" if player == self.person else "my"
        return "the other player's" if self.is_nameless(player) and len(self.unseen) == 1 else f"{self.name(player)}'s"

    def verb(self, after_name: str, after_pronoun: str) -> str:
        return after_pronoun if self.person else after_name

    def short(self, player: str) -> str:
        if self.is_nameless(player):  # the first colour that is played is A
            return "First player" if player == Player.A else "Second player"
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
            return "a corner" if landmarks.kind(square) == "corner" else "an edge square"
        viewer = self.person or viewer or self.first_rank
        seen = square if viewer is self.first_rank else square.turned(2)
        owner = whose or f"{self.short(viewer)}'s"
        return f"{owner} {('near', 'middle', 'far')[seen.rank]} {('left', 'middle', 'right')[seen.file]}"

    def places(self, squares: Iterable[Square], viewer: Player | None = None, whose: str = "") -> str:
        """Places that can be found: by the seats, or else by the tiles, or else on the screen."""
        squares = list(dict.fromkeys(squares))
        found = [place for square in squares if (place := self._found(square, viewer, whose))]
        return listed(found) if len(found) == len(squares) else f"the {plural('square', len(squares))} {ON_SCREEN}"

    def _found(self, square: Square, viewer: Player | None, whose: str) -> str | None:
        if self.first_rank or square is Square.b2:
            return self.place(square, viewer, whose)
        colours = {player.value: self.colour(player) for player in Player if player not in self.unseen}
        return landmarks.place(square, self.mat, colours) if self.mat else None

    def _onwards(self, start: Square | None, end: Square, viewer: Player | None, whose: str) -> str:
        """A place, for a hand that is at `start`."""
        if self.first_rank or start is None or Square.b2 in (start, end) or not self.mat:
            return self.places([end], viewer, whose)
        return landmarks.counted_from(start, end)

    def _after(self, step: Step) -> Words:
        return self.at(self.mat and step.applied(self.mat))

    def turn(self, to_move: Player | None) -> str:
        return f"It is {self.whose(to_move)} turn." if to_move else "Either player may move."

    def move(self, player: Player, move: Move) -> str:
        whose = "your" if self.person else "their"
        start, end = (self.place(square, player, whose) for square in (move.path[0], move.path[-1]))
        if not move.is_walk:
            return f"{self.subject(player)} placed a tile on {start}."
        steps = f" in {len(move.path) - 1} steps" if len(move.path) > 2 else ""
        onwards = "to another" if start == end else f"to {end}"
        if move.path[0] is move.path[-1]:
            onwards = "and back"
        return f"{self.subject(player)} walked from {start} {onwards}{steps}."

    def outcome(self, outcome: Outcome) -> str:
        if outcome.winner is None:
            return "Both players have a line: it's a draw."
        wins = f"{self.subject(outcome.winner)} {self.verb('wins', 'win')}"
        if outcome.reason == "no-move":
            return f"{wins}: {self.who(outcome.winner.opponent)} {self.verb('has', 'have')} no move left."
        return f"{wins} with a line that joins the two players!"

    def path(self, steps: Sequence[Step], viewer: Player | None, whose: str) -> list[str]:
        """The place of each tile that a walk leaves."""
        places = []
        words = self
        here = steps[0].source
        for step in steps:
            assert step.target is not None
            places.append(words._onwards(here, step.target, viewer, whose))
            words = words._after(step)
            here = step.target
        return places

    def step(self, step: Step, viewer: Player | None) -> str:
        """The words for a placement or a step of a repair: at most 14, unless tiles name the squares."""
        viewer = viewer or self.first_rank or Player.A
        top = _top(len(step.tiles))
        source = "" if step.source is None else self.places([step.source], viewer, "your")
        target = "" if step.target is None else self._onwards(step.source, step.target, viewer, "your")
        if not source:
            deed = f"put {self._from_hand(step.tiles, viewer)} on {target}"
        elif not target:
            deed = f"take {top} off {source}"
        elif ON_SCREEN in source + target:
            deed = f"move {top} along the arrow {ON_SCREEN}"
        else:
            deed = f"move {top} from {source} to {target}"
        return self.addressed(deed, viewer)

    def _from_hand(self, tiles: str, viewer: Player) -> str:
        count = number(len(tiles))
        noun = plural("tile", len(tiles))
        if UNKNOWN in tiles:
            return f"{count} {noun}"
        if self.person and tiles[0] != self.person:
            return f"{count} of my tiles"
        if tiles[0] in self.unseen:
            return f"{count} of {'your' if tiles[0] == (self.person or viewer) else 'their'} tiles"
        return f"{count} {self.colour(tiles[0])} {noun}"

    def _walk(self, steps: Sequence[Step], viewer: Player | None) -> list[str]:
        """A walk as the game teaches it. The carried tiles stay in the hand, so that no stack of six ever stands."""
        viewer = viewer or self.first_rank or Player.A
        first = steps[0]
        start, *later = self.path(steps, viewer, "your")
        if first.source is None:
            deed = f"leave the {'bottom' if later else 'last'} tile on {start}"
        else:
            source = self.places([first.source], viewer, "your")
            if first.number > 1:
                leaving = "the bottom one of them" if later else "it"
                deed = f"lift {_top(len(first.tiles))} off {source}, and leave {leaving} on {start}"
            elif later:
                deed = f"lift the whole stack on {source}, and leave the bottom tile on {start}"
            else:
                deed = f"walk the single tile on {source} to {start}"
        rest = (f"Leave the {'last' if n == len(later) else 'next'} on {place}." for n, place in enumerate(later, 1))
        return [self.addressed(deed, viewer), *rest]

    def addressed(self, deed: str, viewer: Player) -> str:
        return f"{capitalised(deed)}." if self.person else f"{self.short(viewer)}: {deed}."

    def instructions(self, steps: Sequence[Step], viewer: Player | None) -> tuple[Instruction, ...]:
        if steps and steps[0].number:
            return tuple(map(Instruction, self._walk(steps, viewer), steps))
        said = []
        words = self
        for step in steps:
            said.append(Instruction(words.step(step, viewer), step))
            words = words._after(step)
        return tuple(said)


def _top(count: int) -> str:
    return "the top tile" if count == 1 else f"the top {number(count)}"
