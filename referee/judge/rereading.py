"""A position that was read off the mat has no history behind it, so later moves may show that it was misread."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from referee.judge.config import CONFIG
from referee.observation import Sighting
from referee.rules.game import Turn
from referee.rules.position import SQUARES, UNKNOWN, Position, with_stack
from referee.rules.rules import Rules
from referee.rules.ruling import is_possible


@lru_cache(maxsize=2)
def rereadings(rules: Rules, turns: tuple[Turn, ...], sighting: Sighting) -> tuple[tuple[float, Turn], ...]:
    """Where the game would be now had one stack of the first turn been another, with how much worse that looked."""
    found = ((cost, _replayed(rules, other, turns)) for cost, other in _others(turns[0].position, sighting))
    return tuple((cost, Turn(now, turns[-1].to_move)) for cost, now in found if now and now != turns[-1].position)


def _others(read: Position, sighting: Sighting) -> Iterator[tuple[float, Position]]:
    for square, stack, seen in zip(SQUARES, read.stacks, sighting.squares, strict=True):
        for cost, other in seen.options(guess=False) if not seen.covered else ():
            # Buried colours are never sure enough to accuse on.
            position = with_stack(read, square, UNKNOWN * (len(other) - 1) + other[-1:])
            if (worse := max(0.0, cost - seen.cost(stack))) < CONFIG.poor_fit and is_possible(position):
                yield worse, position


def _replayed(rules: Rules, position: Position, turns: tuple[Turn, ...]) -> Position | None:
    for turn in turns[1:]:
        after = dict(rules.moves(position, turn.mover)).get(turn.move) if turn.mover and turn.move else None
        if after is None:
            return None
        pairs = zip(after.stacks, turn.position.stacks, strict=True)
        position = Position(tuple(a[:-1] + b[-1] if a.endswith(UNKNOWN) and b else a for a, b in pairs))
    return position
