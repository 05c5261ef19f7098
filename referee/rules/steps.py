"""A move as the steps that a hand takes to make it."""

from __future__ import annotations

from itertools import accumulate, pairwise

from referee.rules.position import Move, Player, Position, could_be
from referee.rules.repair import Step


def steps_of(before: Position, player: Player, move: Move) -> tuple[Step, ...]:
    """Each step of a walk carries on what the last one didn't leave behind."""
    if not move.is_walk:
        return (Step(None, move.path[0], player.value),)
    stack = before[move.path[0]]
    return tuple(Step(source, target, stack[n:]) for n, (source, target) in enumerate(pairwise(move.path)))


def steps_done(before: Position, steps: tuple[Step, ...], seen: Position) -> int:
    """How many of these steps lead to what is seen; 0 if it is not on their way."""
    way = accumulate(steps, lambda position, step: step.applied(position), initial=before)
    return next((n for n, position in enumerate(way) if could_be(position, seen)), 0)
