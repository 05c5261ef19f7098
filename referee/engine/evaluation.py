"""A guess at how good a position is. It orders moves, and picks among the unproved ones; no proof rests on it."""

from __future__ import annotations

from referee.engine.packed import HAND, MAT, ONE_IN_HAND, TOPS_SHIFT
from referee.rules.position import NEIGHBOURS, SQUARES

_IN_HAND = 1
_TWO_IN_A_FILE = 2


def _worth(tops: int) -> int:
    """A square is worth more the more neighbours it has."""
    held = [square for square in SQUARES if tops >> square & 1]
    pairs = sum(sum(square.file == file for square in held) >= 2 for file in range(3))
    return sum(len(NEIGHBOURS[square]) for square in held) + _TWO_IN_A_FILE * pairs


_WORTH = [_worth(tops) for tops in range(MAT + 1)]


def promise(summary: int, side: int) -> int:
    """Higher is better for `side`."""
    own, theirs = summary >> TOPS_SHIFT[side] & MAT, summary >> TOPS_SHIFT[1 - side] & MAT
    return _WORTH[own] - _WORTH[theirs] + _IN_HAND * ((summary & HAND[side]) // ONE_IN_HAND[side])
