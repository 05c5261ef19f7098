"""Which rule a written move breaks. `slips.py` answers the same for a position that was seen."""

from __future__ import annotations

from itertools import pairwise

from referee.rules.position import NEIGHBOURS, TALLEST, Move, Player, Position, Square
from referee.rules.rules import Rules, barred, load
from referee.rules.slips import Reason, Slip


def broken_rule(rules: Rules, position: Position, player: Player, move: Move) -> Slip | None:
    """The first thing that is wrong with the move, or None if it is legal."""
    origin = move.path[0]
    stack = position[origin]
    if not move.is_walk:
        if not position.in_hand(player):
            return Slip(Reason.NO_TILES_LEFT, player, (origin,))
        return Slip(Reason.TOO_TALL, player, (origin,)) if len(stack) >= TALLEST else None
    if not stack.endswith(player):
        return Slip(Reason.NOT_YOUR_STACK, player, (origin,))
    steps = len(move.path) - 1
    if steps != len(stack):
        return Slip(Reason.UNFINISHED_WALK if steps < len(stack) else Reason.NOTHING_LEFT, player, (origin,), steps)
    return _bad_step(rules, position, player, move.path)


def _bad_step(rules: Rules, position: Position, player: Player, path: tuple[Square, ...]) -> Slip | None:
    heights = [0 if square == path[0] else len(stack) for square, stack in enumerate(position.stacks)]
    for done, (here, there) in enumerate(pairwise(path)):
        if there not in NEIGHBOURS[here]:
            is_diagonal = abs(here.file - there.file) == abs(here.rank - there.rank) != 0
            return Slip(Reason.DIAGONAL if is_diagonal else Reason.JUMP, player, (here, there))
        if there in barred(rules, path[: done + 1]):
            return Slip(Reason.BACKTRACK, player, (here, there))
        if heights[there] + load(rules, len(path) - 1 - done) > TALLEST:
            return Slip(Reason.TOO_TALL, player, (there,))
        heights[there] += 1
    return None
