"""A guess at how good a position is. It orders moves, and picks among the unproved ones; no proof rests on it."""

from __future__ import annotations

from referee.engine.packed_position import HAND, MAT, ONE_IN_HAND, TOPS_SHIFT
from referee.rules.position import NEIGHBOURS, SQUARES

_IN_HAND = 1
_TWO_IN_A_FILE = 2


def _worth(tops: int) -> int:
    """The worth of topping these squares. A square is worth more the more neighbours it has."""
    held = [square for square in SQUARES if tops >> square & 1]
    files = [square.file for square in held]
    shared_files = {file for file in files if files.count(file) >= 2}
    return sum(len(NEIGHBOURS[square]) for square in held) + _TWO_IN_A_FILE * len(shared_files)


_WORTH = [_worth(tops) for tops in range(MAT + 1)]


def promise(summary: int, side: int) -> int:
    """How good the position looks for `side`; higher is better."""
    own = summary >> TOPS_SHIFT[side] & MAT
    theirs = summary >> TOPS_SHIFT[1 - side] & MAT
    in_hand = (summary & HAND[side]) // ONE_IN_HAND[side]
    return _WORTH[own] - _WORTH[theirs] + _IN_HAND * in_hand
