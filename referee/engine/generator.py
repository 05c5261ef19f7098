"""The rules on packed positions. Each move is worked out once, as a few masks that apply it to any position.

A search spends its time in `children` and `wins_at_once`, so they shift bits and unpack tuples in place of calls.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

from referee.engine.packed_position import (
    HAND,
    MAT,
    ONE_IN_HAND,
    SIDES,
    STACK,
    STACK_BITS,
    TOPS,
    TOPS_SHIFT,
    PackedPosition,
    pack_stack,
    top_bit,
    unpack_stack,
)
from referee.rules.position import EMPTY, SQUARES, TALLEST, Move, Player, Position, with_stack
from referee.rules.rules import Rules

GOES_ON, WON, LOST, DRAWN = range(4)  # what the lines on the mat mean for the side that has just moved

_Value = TypeVar("_Value")
# The key to a table of walks holds, from its lowest bit: a stack, its square and, in two tables, a side's tops.
_WALK_BITS = STACK_BITS + 4
_WALK = (1 << _WALK_BITS) - 1
# For each set of squares: each one's shift in `stacks`, and its part of that key.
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


class MoveGenerator:
    """Moves and endings under one set of house rules. Get one from `generator_for`, to share its tables."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._has_line = [self._is_line(squares) for squares in range(MAT + 1)]
        self.endings = [self._endings(side) for side in range(2)]  # by side, then by `summary & TOPS`
        self._placements = [[_placement(square, side) for square in SQUARES] for side in range(2)]
        self._paths = Memo(self._every_path)
        self._walks = Memo(self._distinct_walks)
        self._line_walks = Memo(self._walks_making_a_line)
        self._covering_walks = Memo(self._walks_covering_all)
        self._line_placements = [  # by side, then by the squares that it tops
            [self._placements_making_a_line(side, tops) for tops in range(MAT + 1)] for side in range(2)
        ]

    def children(self, stacks: int, summary: int, side: int, every_path: bool = False) -> Iterator[PackedPosition]:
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
        """Whether `side` has a move that wins. It tries only those that could, as most of a search is spent here."""
        endings = self.endings[side]
        own = summary >> TOPS_SHIFT[side] & MAT
        if summary & HAND[side]:
            for placement in self._line_placements[side][own]:
                if not stacks & placement.barred:
                    return True
        tops = own << _WALK_BITS
        for shift, origin in _ORIGINS[own]:
            for barred, _, _, _, kept, put in self._line_walks[tops | origin | stacks >> shift & STACK]:
                if not stacks & barred and endings[(summary & kept | put) & TOPS] == WON:
                    return True
        return not summary & HAND[1 - side] and self._leaves_no_move(stacks, summary, side)

    def _leaves_no_move(self, stacks: int, summary: int, side: int) -> bool:
        """Whether `side` can leave the opponent, who has no tile in hand, without a move."""
        if self._rules.height == "carried":
            return any(
                self.endings[side][new_summary & TOPS] == GOES_ON
                and not self.can_move(new_stacks, new_summary, 1 - side)
                for new_stacks, new_summary in self.children(stacks, summary, side)
            )
        # Ten resting tiles are too few to wall a stack in, so all the opponent's must be covered.
        theirs = summary >> TOPS_SHIFT[1 - side] & MAT
        if summary & HAND[side] and theirs.bit_count() <= 1:
            cover = self._placements[side][theirs.bit_length() - 1]
            if not theirs or not stacks & cover.barred:
                return True
        for shift, origin in _ORIGINS[summary >> TOPS_SHIFT[side] & MAT]:
            for walk in self._covering_walks[theirs << _WALK_BITS | origin | stacks >> shift & STACK]:
                if not stacks & walk.barred:
                    return True
        return False

    def _placements_making_a_line(self, side: int, tops: int) -> list[Effect]:
        return [self._placements[side][square] for square in SQUARES if self._has_line[tops | 1 << square]]

    def _walks_making_a_line(self, key: int) -> tuple[Effect, ...]:
        """The walks that give the mover a line. The key holds the mover's tops."""
        mover = key & 1  # the stack's top tile
        return tuple(walk for walk, tops in self._tops_after_walks(key, mover) if self._has_line[tops])

    def _walks_covering_all(self, key: int) -> tuple[Effect, ...]:
        """The walks that leave the opponent no top. The key holds the opponent's tops."""
        mover = key & 1
        return tuple(walk for walk, tops in self._tops_after_walks(key, 1 - mover) if not tops)

    def _tops_after_walks(self, key: int, side: int) -> Iterator[tuple[Effect, int]]:
        """Each walk, with the squares that `side` tops after it."""
        shift = TOPS_SHIFT[side]
        summary = key >> _WALK_BITS << shift
        for walk in self._walks[key & _WALK]:
            yield walk, (summary & walk.kept | walk.put) >> shift & MAT

    def _distinct_walks(self, key: int) -> list[Effect]:
        return list(dict.fromkeys(self._paths[key]))

    def _every_path(self, key: int) -> list[Effect]:
        """Each walk of this stack from this square. They are found on a bare mat, where heights bar none."""
        stack = unpack_stack(key & STACK)
        alone = with_stack(EMPTY, SQUARES[key >> STACK_BITS], stack)
        moves = self._rules.moves(alone, Player(stack[-1]))
        return [self._walk(move, stack, after) for move, after in moves if move.is_walk]

    def _walk(self, move: Move, stack: str, left: Position) -> Effect:
        """The effect of a walk, from what it leaves on a mat that was otherwise bare."""
        origin, *steps = move.path
        barred = 0
        doubled = [0] * max(len(left[square]) for square in steps)  # the squares that gain a first tile, a second...
        for taken, square in enumerate(steps):
            if square != origin:
                load = len(stack) - taken if self._rules.height == "carried" else 1
                earlier = steps[:taken].count(square)
                barred |= _taller_than(TALLEST - load - earlier, square)
                doubled[earlier] |= STACK << STACK_BITS * square
        added = (pack_stack(left[origin]) - pack_stack(stack)) << STACK_BITS * origin
        touched = 0
        put = 0
        for square in set(move.path):
            tiles = left[square]
            touched |= _tops_of(square)
            if tiles:
                put |= top_bit(square, tiles[-1])
            if square != origin:
                colours = pack_stack(tiles) - (1 << len(tiles))  # without the leading 1
                added += colours << STACK_BITS * square
        doubled_again = tuple(squares for squares in doubled[1:] if squares)
        return Effect(barred, doubled[0], doubled_again, added, ~touched, put)

    def _is_line(self, squares: int) -> bool:
        position = Position(tuple("A" if squares >> square & 1 else "" for square in SQUARES))
        outcome = self._rules.outcome(position, Player.A)
        return outcome is not None and outcome.reason == "line"

    def _endings(self, side: int) -> bytes:
        """What the lines mean for `side` when it has just moved: a row for each set of B's tops, indexed by A's."""
        both = {"mover": WON, "opponent": LOST, "draw": DRAWN}[self._rules.both_lines]
        only_a, only_b = (LOST, WON) if side else (WON, LOST)
        without_b = bytes(only_a if line else GOES_ON for line in self._has_line)
        with_b = bytes(both if line else only_b for line in self._has_line)
        return b"".join(with_b if line else without_b for line in self._has_line)


@cache
def generator_for(rules: Rules) -> MoveGenerator:
    return MoveGenerator(rules)


def _placement(square: int, side: int) -> Effect:
    shift = STACK_BITS * square
    return Effect(
        barred=_taller_than(TALLEST - 1, square),
        doubled=STACK << shift,
        doubled_again=(),
        added=side << shift,
        kept=~_tops_of(square),
        put=top_bit(square, SIDES[side]) - ONE_IN_HAND[side],
    )


def _taller_than(height: int, square: int) -> int:
    """The bits of `stacks` that only a taller stack on that square reaches."""
    return (STACK & -2 << height) << STACK_BITS * square


def _tops_of(square: int) -> int:
    return top_bit(square, Player.A) | top_bit(square, Player.B)
