"""A position as two integers, for speed.

`stacks` gives each square six bits: a leading 1, then a bit for each tile (A is 0, B is 1) with the top tile lowest.
`summary` holds what follows from it and is asked for often: the squares that each side tops, and the tiles in hand.
"""

from __future__ import annotations

from referee.rules.position import SQUARES, Player, Position

PackedPosition = tuple[int, int]  # stacks, summary; a named tuple is too slow to make for every move

SIDES = (Player.A, Player.B)  # a side is an index into this
STACK_BITS = 6
STACK = (1 << STACK_BITS) - 1  # the bits of one stack
MAT = (1 << len(SQUARES)) - 1  # a bit for each square

# The parts of a summary. The pairs are by side.
TOPS_SHIFT = (0, 9)
TOPS = (1 << 18) - 1
ONE_IN_HAND = (1 << 18, 1 << 21)
HAND = (7 * ONE_IN_HAND[0], 7 * ONE_IN_HAND[1])

_FILE_A, _FILE_B, _FILE_C = (sum(STACK << STACK_BITS * s for s in SQUARES if s.file == file) for file in range(3))
_RANK_1, _RANK_2 = (sum(STACK << STACK_BITS * s for s in SQUARES if s.rank == rank) for rank in range(2))


def pack_stack(stack: str) -> int:
    return int("1" + stack.replace("A", "0").replace("B", "1"), 2)


def unpack_stack(code: int) -> str:
    return f"{code:b}"[1:].replace("0", "A").replace("1", "B")


def top_bit(square: int, tile: str) -> int:
    """The bit of a summary that says that this tile tops this square."""
    return 1 << square + TOPS_SHIFT[SIDES.index(Player(tile))]


def pack(position: Position) -> PackedPosition:
    """The position as two integers. Every tile's colour must be known, and no stack taller than five."""
    stacks = sum(pack_stack(position[square]) << STACK_BITS * square for square in SQUARES)
    tops = sum(top_bit(square, position[square][-1]) for square in SQUARES if position[square])
    hands = sum(position.in_hand(player) * ONE_IN_HAND[side] for side, player in enumerate(SIDES))
    return stacks, tops + hands


def canonical(stacks: int) -> int:
    """The same number for all four mirror images. A quarter turn is no symmetry, as lines run one way."""
    # Outer files lie 12 bits apart, and outer ranks 36. The flips are written out, as calls would be slow here.
    mirrored = (stacks & _FILE_A) << 12 | stacks & _FILE_B | (stacks & _FILE_C) >> 12
    return min(
        stacks,
        mirrored,
        (stacks & _RANK_1) << 36 | stacks & _RANK_2 | stacks >> 36,
        (mirrored & _RANK_1) << 36 | mirrored & _RANK_2 | mirrored >> 36,
    )
