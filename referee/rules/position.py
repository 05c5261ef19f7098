"""Players, squares, positions and moves, and how they are written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum, StrEnum

from referee.common.errors import InputError
from referee.rules.value import Value

TILES_EACH = 5
TALLEST = 5
UNKNOWN = "?"  # a tile whose colour can't be seen
UNSEEN = "*"  # a square that can't be seen at all
LONGEST_TEXT = 500  # characters in a written position or move


class Player(StrEnum):
    A = "A"
    B = "B"

    @classmethod
    def parse(cls, letter: str) -> Player:
        if letter not in tuple(cls):
            raise InputError(f"A player is A or B, not {letter!r}.")
        return cls(letter)

    @property
    def opponent(self) -> Player:
        return Player.B if self is Player.A else Player.A


class Square(IntEnum):
    a1, b1, c1, a2, b2, c2, a3, b3, c3 = range(9)

    @property
    def file(self) -> int:
        return self % 3

    @property
    def rank(self) -> int:
        return self // 3

    def turned(self, quarters: int) -> Square:
        """This square's name once A has moved that many sides anticlockwise round the mat."""
        file, rank = self.file, self.rank
        for _ in range(quarters % 4):
            file, rank = rank, 2 - file
        return Square(3 * rank + file)


SQUARES = tuple(Square)
NEIGHBOURS = tuple(tuple(b for b in SQUARES if abs(a.file - b.file) + abs(a.rank - b.rank) == 1) for a in SQUARES)


class Squares(Value):
    """Some squares, in order."""

    __slots__ = ("members",)
    members: tuple[Square, ...]

    def __init__(self, members: Iterable[Square] = ()) -> None:
        super().__init__(tuple(members))

    def __iter__(self) -> Iterator[Square]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)


NO_SQUARES = Squares()


def _squeezed(text: str, what: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"That {what} is {len(text):,} characters long; the limit is {LONGEST_TEXT}.")
    return "".join(text.split())


class Position(Value):
    """What stands where: nine stacks from a1 to c3, each a string of players from the bottom up."""

    __slots__ = __match_args__ = ("stacks",)
    stacks: tuple[str, ...]

    # These three are written out, as the judge makes and compares millions.
    def __init__(self, stacks: tuple[str, ...] = ("",) * 9) -> None:
        object.__setattr__(self, "stacks", stacks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.stacks == other.stacks

    def __hash__(self) -> int:
        return hash(self.stacks)

    @classmethod
    def parse(cls, text: str) -> Position:
        """Reads `.,AB,./.,.,B/A,.,.`, in either case and with any spaces."""
        ranks = _squeezed(text, "position").upper().split("/")
        if len(ranks) != 3:
            raise InputError(
                f"A position has three ranks between '/', as in .,AB,./.,.,B/A,.,. but {text!r} has {len(ranks)}."
            )
        stacks: list[str] = []
        for number, rank in enumerate(reversed(ranks), 1):
            if rank.count(",") != 2:
                raise InputError(
                    f"Rank {number} of {text!r} needs three squares between ',' but has {rank.count(',') + 1}."
                )
            stacks += rank.split(",")
        for square, stack in zip(SQUARES, stacks, strict=True):
            if not re.fullmatch(r"[AB?]+|\.|\*", stack):
                raise InputError(
                    f"Square {square.name} of {text!r} is {stack!r}; write A and B for tiles, or '.' for an empty X."
                )
        return cls(tuple(stack.strip(".") for stack in stacks))

    def __str__(self) -> str:
        return "/".join(",".join(stack or "." for stack in self.stacks[first : first + 3]) for first in (6, 3, 0))

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r})"

    def __getitem__(self, square: Square) -> str:
        return self.stacks[square]

    def on_mat(self, player: Player) -> int:
        return "".join(self.stacks).count(player)

    def in_hand(self, player: Player) -> int:
        return max(0, min(TILES_EACH - self.on_mat(player), 2 * TILES_EACH - tile_count(self)))


EMPTY = Position()


def tile_count(position: Position) -> int:
    return sum(map(len, position.stacks))


def with_stack(position: Position, square: Square, stack: str) -> Position:
    return Position((*position.stacks[:square], stack, *position.stacks[square + 1 :]))


def turned(position: Position, quarters: int) -> Position:
    return Position(tuple(position[square.turned(-quarters)] for square in SQUARES))


def swapped(position: Position) -> Position:
    """With the two colours exchanged."""
    return Position(tuple(stack.translate(str.maketrans("AB", "BA")) for stack in position.stacks))


def differences(one: Position, other: Position) -> tuple[Square, ...]:
    return tuple(square for square in SQUARES if not same_stack(one[square], other[square]))


def tiles_in_common(one: str, other: str) -> int:
    """How many tiles, from the bottom up, two stacks share."""
    pairs = zip(one, other, strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if a != b and UNKNOWN not in (a, b)), min(len(one), len(other)))


def same_stack(one: str, other: str) -> bool:
    """Whether two stacks agree wherever both can be seen."""
    return one == other or UNSEEN in (one, other) or len(one) == len(other) == tiles_in_common(one, other)


def could_be(one: Position, other: Position) -> bool:
    """Whether two positions agree wherever both can be seen."""
    return all(map(same_stack, one.stacks, other.stacks))


class Move(Value):
    """A placement (one square) or a walk (the origin, then every step)."""

    __slots__ = __match_args__ = ("path",)
    path: tuple[Square, ...]

    def __init__(self, path: tuple[Square, ...]) -> None:
        object.__setattr__(self, "path", path)

    @classmethod
    def parse(cls, text: str) -> Move:
        """Reads `b2` or `a1-a2-b2`, in either case and with any spaces."""
        names = _squeezed(text, "move").lower().split("-")
        for name in names:
            if name not in Square.__members__:
                raise InputError(f"{name!r} in the move {text!r} is not a square; squares run from a1 to c3.")
        return cls(tuple(Square[name] for name in names))

    def __str__(self) -> str:
        return "-".join(square.name for square in self.path)

    def __repr__(self) -> str:
        return f"Move.parse({str(self)!r})"

    @property
    def is_walk(self) -> bool:
        return len(self.path) > 1
