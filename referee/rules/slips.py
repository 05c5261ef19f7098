"""The ways a move goes wrong, and which of them explains a position."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from referee.rules.position import (
    NEIGHBOURS,
    SQUARES,
    TALLEST,
    TILES_EACH,
    Player,
    Position,
    Square,
    could_be,
    differences,
    tile_count,
    with_stack,
)
from referee.rules.rules import Rules, results


class Reason(StrEnum):
    OUT_OF_TURN = "out-of-turn"
    NOT_YOUR_STACK = "not-your-stack"
    DIAGONAL = "diagonal"
    JUMP = "jump"
    PARTIAL_WALK = "partial-walk"
    UNFINISHED_WALK = "unfinished-walk"
    WRONG_ORDER = "wrong-order"
    TOO_TALL = "too-tall"
    NO_TILES_LEFT = "no-tiles-left"
    TILE_REMOVED = "tile-removed"
    BACKTRACK = "backtrack"
    OTHER = "other"


# These may be a player who is still thinking.
PATIENT = (Reason.UNFINISHED_WALK, Reason.TILE_REMOVED)

_Path = tuple[Square, ...]


@dataclass(frozen=True, slots=True)
class Slip:
    """What went wrong, whose tiles it was done with, and where: a bad step's two ends, or the squares at fault."""

    reason: Reason
    player: Player
    where: _Path


def explain(rules: Rules, before: Position, after: Position, movers: tuple[Player, ...]) -> Slip:
    """The simplest slip that turns one position into the other, given that no legal move does."""
    known = slips(rules, before, movers)
    if slip := known.get(after) or next((slip for result, slip in known.items() if could_be(result, after)), None):
        return slip
    changed = differences(before, after)
    if tile_count(after) < tile_count(before):
        return Slip(Reason.TILE_REMOVED, movers[0], changed)
    if tall := tuple(square for square in changed if len(after[square]) > TALLEST):
        return Slip(Reason.TOO_TALL, movers[0], tall)
    for player in Player:
        if after.on_mat(player) > max(TILES_EACH, before.on_mat(player)):
            return Slip(Reason.NO_TILES_LEFT, player, changed)
    return Slip(Reason.OTHER, movers[0], changed)


@lru_cache(maxsize=4)
def slips(rules: Rules, before: Position, movers: tuple[Player, ...]) -> dict[Position, Slip]:
    """Every position that one slip leads to and no legal move does, with the simplest such slip."""
    tried = [found for mover in movers for found in _slips_by(rules, before, mover)]
    found: dict[Position, Slip] = {}
    for _, after, slip in sorted(tried, key=lambda entry: entry[0]):
        found.setdefault(after, slip)
    for innocent in (before, *(after for mover in movers for after in results(rules, before, mover))):
        found.pop(innocent, None)
    return found


def _slips_by(rules: Rules, before: Position, mover: Player) -> Iterator[tuple[int, Position, Slip]]:
    """Slips, each with a rank: the lower, the simpler as an explanation."""
    for after, move in results(rules, before, mover.opponent).items():
        if move.is_walk:
            yield 2, after, Slip(Reason.NOT_YOUR_STACK, mover, move.path[:1])
        else:
            yield 2, after, Slip(Reason.OUT_OF_TURN, mover.opponent, move.path)
    for square in SQUARES:
        stack = before[square]
        for player in (mover, mover.opponent):
            placed = with_stack(before, square, stack + player)
            if not before.in_hand(player):
                yield 1, placed, Slip(Reason.NO_TILES_LEFT, player, (square,))
            elif len(stack) >= TALLEST:
                yield 1, placed, Slip(Reason.TOO_TALL, player, (square,))
        for kept in range(len(stack)):
            yield 1, with_stack(before, square, stack[:kept]), Slip(Reason.TILE_REMOVED, mover, (square,))
        if stack.endswith(mover) and len(stack) <= TALLEST + 1:
            yield from _bad_walks(rules, before, square, mover)


def _bad_walks(rules: Rules, before: Position, origin: Square, mover: Player) -> Iterator[tuple[int, Position, Slip]]:
    stack, lifted = before[origin], with_stack(before, origin, "")
    for path in _paths((origin,), len(stack)):
        after = _strewn(lifted, path, stack)
        tall = tuple(square for square in SQUARES if len(after[square]) > TALLEST and square in path)
        if not tall and after not in results(Rules(height=rules.height), before, mover):
            tall = _overloaded(lifted, path, stack)
        yield 1, after, Slip(Reason.TOO_TALL, mover, tall) if tall else Slip(Reason.BACKTRACK, mover, path)
        yield 4, _strewn(lifted, path, stack[::-1]), Slip(Reason.WRONG_ORDER, mover, (origin,))
    for steps in range(1, len(stack)):
        for path in _paths((origin,), steps):
            held = _strewn(lifted, path, stack[:steps])
            end = path[-1]
            yield (
                0,
                with_stack(held, end, held[end] + stack[steps:]),
                Slip(Reason.UNFINISHED_WALK, mover, (origin, end)),
            )
            yield 1, held, Slip(Reason.TILE_REMOVED, mover, path)
            stayed = with_stack(before, origin, stack[:-steps])
            yield 3, _strewn(stayed, path, stack[-steps:]), Slip(Reason.PARTIAL_WALK, mover, (origin,))
    for good_steps in range(len(stack)):
        for start in _paths((origin,), good_steps):
            here = start[-1]
            for there in set(SQUARES) - {here, *NEIGHBOURS[here]}:
                diagonal = abs(here.file - there.file) == abs(here.rank - there.rank) == 1
                slip = Slip(Reason.DIAGONAL if diagonal else Reason.JUMP, mover, (here, there))
                rank = 5 if diagonal else 6 if here.file == there.file or here.rank == there.rank else 7
                for path in _paths((*start, there), len(stack) - good_steps - 1):
                    yield rank, _strewn(lifted, path, stack), slip


def _paths(start: _Path, steps: int) -> list[_Path]:
    paths = [start]
    for _ in range(steps):
        paths = [(*path, step) for path in paths for step in NEIGHBOURS[path[-1]]]
    return paths


def _strewn(position: Position, path: _Path, tiles: str) -> Position:
    """The position once a tile has been left at each step."""
    stacks = list(position.stacks)
    for step, tile in zip(path[1:], tiles, strict=True):
        stacks[step] += tile
    return Position(tuple(stacks))


def _overloaded(lifted: Position, path: _Path, stack: str) -> _Path:
    """The first step at which the carried stack and the one under it come to more than five."""
    for done, step in enumerate(path[1:]):
        if len(_strewn(lifted, path[: done + 1], stack[:done])[step]) + len(stack) - done > TALLEST:
            return (step,)
    return ()
