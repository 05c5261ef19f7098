"""A move as the steps that a hand takes to make it."""

from __future__ import annotations

from itertools import pairwise

from referee.rules.position import Move, Player, Position, could_be
from referee.rules.repair import Step


def steps_of(before: Position, player: Player, move: Move) -> tuple[Step, ...]:
    return walk_steps(before[move.path[0]], move) if move.is_walk else (Step(None, move.path[0], player.value),)


def walk_steps(stack: str, move: Move) -> tuple[Step, ...]:
    """Each step carries on what the last one didn't leave behind."""
    return tuple(Step(source, target, stack[n:], n + 1) for n, (source, target) in enumerate(pairwise(move.path)))


def steps_left(before: Position, steps: tuple[Step, ...], seen: Position) -> tuple[Step, ...] | None:
    """The rest of a move that is still to be finished, or None if what is seen is not on its way.

    Someone who stops in a walk either sets the carried tiles down, or keeps them in the hand.
    """
    position = before
    for done, step in enumerate(steps):
        if could_be(position, seen):
            return steps[done:]
        if could_be(Step(step.source, None, step.tiles).applied(position), seen):
            return tuple(Step(None, each.target, each.tiles[0], each.number) for each in steps[done:])
        position = step.applied(position)
    return None
