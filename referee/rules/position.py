"""Players, squares, positions and moves, and how they are written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum, StrEnum

from referee.common.errors import InputError
from referee.rules.arguments import described, one_of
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
        """Reads `A` or `B`, in either case."""
        return cls._missing_(letter)

    @classmethod
    def _missing_(cls, value: object) -> Player:
        if player := one_of(tuple(cls), value):
            return player
        raise InputError(f"A player is A or B, not {described(value)}.")

    @property
    def opponent(self) -> Player:
        return Player.B if self is Player.A else Player.A


class Square(IntEnum):
    a1, b1, c1, a2, b2, c2, a3, b3, c3 = range(9)

    @classmethod
    def parse(cls, name: Square | str) -> Square:
        """Reads `b2`, in either case."""
        return name if isinstance(name, Square) else cls._missing_(name)

    @classmethod
    def _missing_(cls, value: object) -> Square:
        if square := one_of(tuple(cls), value):
            return square
        raise InputError(f"A square runs from a1 to c3, and can't be {described(value)}.")

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)

    def __bool__(self) -> bool:
        return True  # or a1, which is number 0, would pass for no square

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


def _squeezed(text: str, what: str, example: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A {what} is text such as {example!r}, not {described(text)}.")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"That {what} is {len(text):,} characters long; the limit is {LONGEST_TEXT}.")
    return "".join(text.split())


class Position(Value):
    """What stands where: nine stacks from a1 to c3, each a string of players from the bottom up."""

    __slots__ = __match_args__ = ("stacks",)
    stacks: tuple[str, ...]

    # These three are written out, as the judge makes and compares millions.
    def __init__(self, stacks: tuple[str, ...] | Position | str = ("",) * 9) -> None:
        if type(stacks) is not tuple or len(stacks) != 9:
            stacks = self.parse(stacks).stacks  # type: ignore[arg-type]  # it refuses any other tuple
        _set_stacks(self, stacks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.stacks == other.stacks

    def __hash__(self) -> int:
        return hash(self.stacks)

    @classmethod
    def parse(cls, text: Position | str) -> Position:
        """Reads `.,AB,./.,.,B/A,.,.`, in either case and with any spaces."""
        if isinstance(text, Position):
            return text
        ranks = _squeezed(text, "position", ".,AB,./.,.,B/A,.,.").upper().split("/")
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

    def to_json(self) -> str:
        return str(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.stacks)

    def __getitem__(self, square: Square | str) -> str:
        try:
            return self.stacks[square]  # type: ignore[index]  # trying first costs a real square nothing
        except (TypeError, IndexError):
            return self.stacks[Square.parse(square)]

    def on_mat(self, player: Player | str) -> int:
        return "".join(self.stacks).count(player if type(player) is Player else Player.parse(player))

    def in_hand(self, player: Player | str) -> int:
        return max(0, min(TILES_EACH - self.on_mat(player), 2 * TILES_EACH - tile_count(self)))


_set_stacks = vars(Position)["stacks"].__set__  # the slot's own setter, which is quicker than `object.__setattr__`
EMPTY = Position()


def tile_count(position: Position) -> int:
    return len("".join(position.stacks))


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

    def __init__(self, path: tuple[Square, ...] | Move | str) -> None:
        if type(path) is not tuple or not path or type(path[-1]) is not Square:
            path = self.parse(path).path  # type: ignore[arg-type]  # it refuses any other tuple
        _set_path(self, path)

    @classmethod
    def parse(cls, text: Move | Square | str) -> Move:
        """Reads `b2` or `a1-a2-b2`, in either case and with any spaces. A square stands for placing a tile there."""
        if isinstance(text, Move):
            return text
        if isinstance(text, Square):
            return cls((text,))
        names = _squeezed(text, "move", "a1-a2-b2").lower().split("-")
        for name in names:
            if name not in Square.__members__:
                raise InputError(f"{name!r} in the move {text!r} is not a square; squares run from a1 to c3.")
        return cls(tuple(Square[name] for name in names))

    def __str__(self) -> str:
        return "-".join(square.name for square in self.path)

    def __repr__(self) -> str:
        return f"Move.parse({str(self)!r})"

    def to_json(self) -> str:
        return str(self)

    @property
    def is_walk(self) -> bool:
        return len(self.path) > 1


_set_path = vars(Move)["path"].__set__
