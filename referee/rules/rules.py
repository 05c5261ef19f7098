"""Which moves are legal, and when the game is over."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, Literal, get_args

from referee.common.errors import InputError
from referee.rules.arguments import argument, described, one_of
from referee.rules.position import NEIGHBOURS, SQUARES, TALLEST, UNKNOWN, Move, Player, Position, Square, with_stack

Backtrack = Literal["yes", "no-reverse", "no-revisit"]
Height = Literal["resting", "carried"]
Line = Literal["straight", "bent"]
BothLines = Literal["mover", "opponent", "draw"]
CHOICES: dict[str, tuple[str, ...]] = {
    "backtrack": get_args(Backtrack),
    "height": get_args(Height),
    "line": get_args(Line),
    "both_lines": get_args(BothLines),
}


@dataclass(frozen=True)
class Outcome:
    """How a game ended. There is no winner in a draw."""

    winner: Player | None
    reason: Literal["line", "no-move"]
    squares: tuple[Square, ...] = ()

    def to_json(self) -> dict[str, Any]:
        winner = self.winner and str(self.winner)
        return {"winner": winner, "reason": self.reason, "squares": [square.name for square in self.squares]}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The rules, with an answer to each case that the printed ones leave open."""

    backtrack: Backtrack = "yes"
    height: Height = "resting"
    line: Line = "straight"
    both_lines: BothLines = "mover"

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if not (choice := one_of(choices, value)):
                raise InputError(f"The house rule {name} can be {', '.join(choices)}, but not {described(value)}.")
            object.__setattr__(self, name, choice)

    def to_json(self) -> dict[str, str]:
        return asdict(self)

    def moves(self, position: Position | str, player: Player | str) -> Iterator[tuple[Move, Position]]:
        """Every legal move, each path of a walk apart, with the position that it leads to."""
        if not isinstance(position, Position):
            position = argument("position", Position.parse, position)
        if type(player) is not Player:
            player = argument("player", Player.parse, player)
        return self._moves(position, player)

    def outcome(self, position: Position | str, mover: Player | str) -> Outcome | None:
        """How the game stands once `mover` has moved: None if it goes on."""
        if not isinstance(position, Position):
            position = argument("position", Position.parse, position)
        if type(mover) is not Player:
            mover = argument("mover", Player.parse, mover)
        own, other = self._line(position, mover), self._line(position, mover.opponent)
        if own and other and self.both_lines == "draw":
            return Outcome(None, "line", own + other)
        if own and not (other and self.both_lines == "opponent"):
            return Outcome(mover, "line", own)
        if other:
            return Outcome(mover.opponent, "line", other)
        tops_known = not any(stack.endswith(UNKNOWN) for stack in position.stacks)
        if tops_known and next(self._moves(position, mover.opponent), None) is None:
            return Outcome(mover, "no-move")
        return None

    def _moves(self, position: Position, player: Player) -> Iterator[tuple[Move, Position]]:
        for square in SQUARES if position.in_hand(player) else ():
            if len(position[square]) < TALLEST:
                yield Move((square,)), with_stack(position, square, position[square] + player)
        for square in SQUARES:
            if position[square].endswith(player):
                yield from self._walks(with_stack(position, square, ""), (square,), position[square])

    def _walks(self, position: Position, path: tuple[Square, ...], carried: str) -> Iterator[tuple[Move, Position]]:
        if not carried:
            yield Move(path), position
            return
        closed = barred(self, path)
        added = load(self, len(carried))
        for step in NEIGHBOURS[path[-1]]:
            if step not in closed and len(position[step]) + added <= TALLEST:
                yield from self._walks(
                    with_stack(position, step, position[step] + carried[0]), (*path, step), carried[1:]
                )

    def _line(self, position: Position, player: Player) -> tuple[Square, ...]:
        paths: list[tuple[Square, ...]] = [(square,) for square in SQUARES[:3] if position[square].endswith(player)]
        for path in paths:  # grows as it goes, so the shortest line is found first
            if path[-1].rank == 2:
                return path
            for step in NEIGHBOURS[path[-1]]:
                if (
                    position[step].endswith(player)
                    and step not in path
                    and (self.line == "bent" or step.file == path[0].file)
                ):
                    paths.append((*path, step))
        return ()


def barred(rules: Rules, path: tuple[Square, ...]) -> tuple[Square, ...]:
    """The squares that a walk may not step to, once it has come this way."""
    if rules.backtrack == "yes":
        return ()
    return path[-2:-1] if rules.backtrack == "no-reverse" else path


def load(rules: Rules, carried: int) -> int:
    """How many of the tiles that a walk carries count towards the height of the stack that it steps on."""
    return carried if rules.height == "carried" else 1


@lru_cache(maxsize=256)
def results(rules: Rules, position: Position, player: Player) -> dict[Position, Move]:
    """Each position that one legal move can reach, with one path to it. A top of unknown colour may be the player's."""
    found: dict[Position, Move] = {}
    for move, after in rules.moves(position, player):
        found.setdefault(after, move)
    for square in (square for square in SQUARES if position[square].endswith(UNKNOWN)):
        for move, after in rules.moves(with_stack(position, square, position[square][:-1] + player), player):
            if move.is_walk and move.path[0] is square:
                found.setdefault(after, move)
    return found
