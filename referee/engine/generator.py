"""The rules on packed positions. Each move is worked out once, as a few masks that apply it to any position."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

from referee.engine.packed import (
    HAND,
    MAT,
    ONE_IN_HAND,
    SIDES,
    STACK,
    STACK_BITS,
    TOPS,
    TOPS_SHIFT,
    Packed,
    pack_stack,
    top_bit,
    unpack_stack,
)
from referee.rules.position import EMPTY, SQUARES, TALLEST, Move, Player, Position, with_stack
from referee.rules.rules import Rules

GOES_ON, WON, LOST, DRAWN = range(4)  # what the lines on the mat mean for the side that has just moved

_Value = TypeVar("_Value")
# For each set of squares: each one's shift in `stacks`, and its part of the key to the tables of walks.
_ORIGINS = [[(STACK_BITS * s, s << STACK_BITS) for s in SQUARES if squares >> s & 1] for squares in range(MAT + 1)]


class Memo(dict[int, _Value]):
    """A table that fills as it is read. A hit costs half as much as one through `functools.cache`."""

    def __init__(self, make: Callable[[int], _Value]) -> None:
        self._make = make

    def __missing__(self, key: int) -> _Value:
        value = self[key] = self._make(key)
        return value


class Effect(NamedTuple):
    """What a move does. Doubling a square's bits makes room for one more tile on top."""

    barred: int  # a stack that reaches any of these bits is too tall for the move
    doubled: int  # the squares that gain a tile
    doubled_again: tuple[int, ...]  # those that gain a second, and a third
    added: int  # the new tiles' colours, less the lifted stack
    kept: int  # the bits of the summary that stay
    put: int  # the new tops, less a tile from the hand


class Generator:
    """Moves and endings under one set of house rules. Get one from `generator_for`, to share its tables."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._has_line = [self._is_line(squares) for squares in range(MAT + 1)]
        self.endings = [self._endings(side) for side in range(2)]  # by side, then by `summary & TOPS`
        self._placements = [[_placement(square, side) for square in SQUARES] for side in range(2)]
        self._paths = Memo(self._every_path)  # by origin and stack
        self._walks = Memo(lambda key: list(dict.fromkeys(self._paths[key])))
        # These two are by the squares that a side tops, then origin and stack.
        self._line_walks = Memo(lambda key: self._walks_leaving(key, key & 1, self._has_line.__getitem__))
        self._covering_walks = Memo(lambda key: self._walks_leaving(key, 1 - (key & 1), lambda tops: not tops))
        self._line_placements = [
            [[_placement(s, side) for s in SQUARES if self._has_line[tops | 1 << s]] for tops in range(MAT + 1)]
            for side in range(2)
        ]

    def children(self, stacks: int, summary: int, side: int, every_path: bool = False) -> Iterator[Packed]:
        """Where each legal move leads. Paths that do the same count once, unless `every_path`."""
        walks = self._paths if every_path else self._walks
        groups = [self._placements[side]] if summary & HAND[side] else []
        for shift, origin in _ORIGINS[summary >> TOPS_SHIFT[side] & MAT]:
            groups.append(walks[origin | stacks >> shift & STACK])
        for group in groups:
            for barred, doubled, doubled_again, added, kept, put in group:
                if not stacks & barred:
                    after = stacks + (stacks & doubled)
                    for squares in doubled_again:
                        after += after & squares
                    yield after + added, (summary & kept) + put

    def can_move(self, stacks: int, summary: int, side: int) -> bool:
        return bool(summary & HAND[side]) or any(self.children(stacks, summary, side))

    def wins_at_once(self, stacks: int, summary: int, side: int) -> bool:
        """Tries only the moves that could win, as most of a search is spent here."""
        endings = self.endings[side]
        own = summary >> TOPS_SHIFT[side] & MAT
        if summary & HAND[side]:
            for placement in self._line_placements[side][own]:
                if not stacks & placement[0]:
                    return True
        tops = own << 10
        for shift, origin in _ORIGINS[own]:
            for barred, _, _, _, kept, put in self._line_walks[tops | origin | stacks >> shift & STACK]:
                if not stacks & barred and endings[(summary & kept | put) & TOPS] == WON:
                    return True
        return not summary & HAND[1 - side] and self._leaves_no_move(stacks, summary, side)

    def _leaves_no_move(self, stacks: int, summary: int, side: int) -> bool:
        if self._rules.height == "carried":
            return any(
                self.endings[side][child[1] & TOPS] == GOES_ON and not self.can_move(*child, 1 - side)
                for child in self.children(stacks, summary, side)
            )
        # Ten resting tiles are too few to wall a stack in, so all the opponent's must be covered.
        theirs = summary >> TOPS_SHIFT[1 - side] & MAT
        if summary & HAND[side] and theirs.bit_count() <= 1:
            cover = self._placements[side][theirs.bit_length() - 1]
            if not theirs or not stacks & cover.barred:
                return True
        for shift, origin in _ORIGINS[summary >> TOPS_SHIFT[side] & MAT]:
            for walk in self._covering_walks[theirs << 10 | origin | stacks >> shift & STACK]:
                if not stacks & walk.barred:
                    return True
        return False

    def _walks_leaving(self, key: int, side: int, wanted: Callable[[int], bool]) -> tuple[Effect, ...]:
        """The walks after which the squares that `side` tops are as wanted."""
        tops, shift = key >> 10, TOPS_SHIFT[side]
        return tuple(w for w in self._walks[key & 1023] if wanted((tops & w.kept >> shift | w.put >> shift) & MAT))

    def _every_path(self, key: int) -> list[Effect]:
        """On a mat that is otherwise bare, heights bar no path."""
        stack = unpack_stack(key & STACK)
        alone = with_stack(EMPTY, SQUARES[key >> STACK_BITS], stack)
        moves = self._rules.moves(alone, Player(stack[-1]))
        return [self._walk(move, stack, after) for move, after in moves if move.is_walk]

    def _walk(self, move: Move, stack: str, left: Position) -> Effect:
        origin, *steps = move.path
        barred = kept = put = 0
        doubled = [0] * max(len(left[square]) for square in steps)
        added = pack_stack(left[origin]) - pack_stack(stack) << STACK_BITS * origin
        for taken, square in enumerate(steps):
            if square != origin:
                load = len(stack) - taken if self._rules.height == "carried" else 1
                earlier = steps[:taken].count(square)
                barred |= _taller_than(TALLEST - load - earlier, square)
                doubled[earlier] |= STACK << STACK_BITS * square
        for square in set(move.path):
            kept |= _tops_of(square)
            put |= top_bit(square, left[square][-1]) if left[square] else 0
            if square != origin:
                added += pack_stack(left[square]) - (1 << len(left[square])) << STACK_BITS * square
        return Effect(barred, doubled[0], tuple(filter(None, doubled[1:])), added, ~kept, put)

    def _is_line(self, squares: int) -> bool:
        position = Position(tuple("A" if squares >> square & 1 else "" for square in SQUARES))
        outcome = self._rules.outcome(position, Player.A)
        return outcome is not None and outcome.reason == "line"

    def _endings(self, side: int) -> bytes:
        both = {"mover": WON, "opponent": LOST, "draw": DRAWN}[self._rules.both_lines]
        only_a, only_b = (LOST, WON) if side else (WON, LOST)
        without_b = bytes(only_a if line else GOES_ON for line in self._has_line)
        with_b = bytes(both if line else only_b for line in self._has_line)
        return b"".join(with_b if line else without_b for line in self._has_line)


@cache
def generator_for(rules: Rules) -> Generator:
    return Generator(rules)


def _placement(square: int, side: int) -> Effect:
    shift, put = STACK_BITS * square, top_bit(square, SIDES[side]) - ONE_IN_HAND[side]
    return Effect(_taller_than(TALLEST - 1, square), STACK << shift, (), side << shift, ~_tops_of(square), put)


def _taller_than(height: int, square: int) -> int:
    return (STACK & -2 << height) << STACK_BITS * square


def _tops_of(square: int) -> int:
    return top_bit(square, Player.A) | top_bit(square, Player.B)
