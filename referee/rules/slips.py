"""The ways a move goes wrong, and which of them explain a position."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import combinations_with_replacement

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
    """Of two slips with as many steps, the one listed first is named."""

    UNFINISHED_WALK = "unfinished-walk"
    TILE_REMOVED = "tile-removed"
    TOO_TALL = "too-tall"
    NO_TILES_LEFT = "no-tiles-left"
    BACKTRACK = "backtrack"
    NOT_YOUR_STACK = "not-your-stack"
    OUT_OF_TURN = "out-of-turn"
    TWO_TILES = "two-tiles"
    PARTIAL_WALK = "partial-walk"
    WRONG_ORDER = "wrong-order"
    DIAGONAL = "diagonal"
    JUMP = "jump"
    NOTHING_LEFT = "nothing-left"
    UNDERNEATH = "underneath"
    OTHER = "other"


# These may be a player who is still thinking.
PATIENT = (Reason.UNFINISHED_WALK, Reason.TILE_REMOVED)

_ORDER = {reason: rank for rank, reason in enumerate(Reason)}
_Path = tuple[Square, ...]


@dataclass(frozen=True, slots=True)
class Slip:
    reason: Reason
    player: Player | None  # who did it, going by the tiles' colours; None if anyone could have
    where: _Path  # a bad step's two ends, or the squares at fault
    steps: int = 1


_Found = Iterator[tuple[Position, Slip]]


def simplest_first(found: Iterable[Slip]) -> tuple[Slip, ...]:
    return tuple(sorted(found, key=lambda slip: (slip.steps, _ORDER[slip.reason])))


def blamed(found: Sequence[Slip], hand: Player | None) -> Slip:
    """The slip to name, of those that fit (simplest first). Its player is the right one, or nobody."""
    if hand:
        own = next((slip for slip in found if slip.player in (hand, None)), None)
        return replace(own, player=hand) if own else replace(found[0], player=None)
    suspects = {slip.player for slip in found if slip.steps == found[0].steps}
    return found[0] if len(suspects) == 1 else replace(found[0], player=None)


def explain(rules: Rules, before: Position, after: Position, movers: tuple[Player, ...]) -> tuple[Slip, ...]:
    """The slips that turn one position into the other, given that no legal move does. There is at least one."""
    known = slips(rules, before, movers)
    if found := known.get(after) or [slip for result in known if could_be(result, after) for slip in known[result]]:
        return simplest_first(found)
    changed = differences(before, after)
    if tile_count(after) < tile_count(before):
        lower = tuple(square for square in changed if len(after[square]) < len(before[square]))
        return (Slip(Reason.TILE_REMOVED, None, lower),)
    if tall := tuple(square for square in changed if len(after[square]) > TALLEST):
        return (Slip(Reason.TOO_TALL, None, tall),)
    for player in Player:
        if after.on_mat(player) > max(TILES_EACH, before.on_mat(player)):
            return (Slip(Reason.NO_TILES_LEFT, player, changed),)
    return (Slip(Reason.OTHER, None, changed),)


@lru_cache(maxsize=8)
def slips(rules: Rules, before: Position, movers: tuple[Player, ...]) -> dict[Position, list[Slip]]:
    """Every position that one slip leads to and no legal move does, with those slips."""
    found: dict[Position, list[Slip]] = {}
    for mover in movers:
        for family in (_by_the_wrong_player, _bad_placements, _removals, _bad_walks):
            for after, slip in family(rules, before, mover):
                found.setdefault(after, []).append(slip)
    for innocent in (before, *(after for mover in movers for after in results(rules, before, mover))):
        found.pop(innocent, None)
    return found


def _by_the_wrong_player(rules: Rules, before: Position, mover: Player) -> _Found:
    for after, move in results(rules, before, mover.opponent).items():
        steps = max(1, len(move.path) - 1)
        yield after, Slip(Reason.OUT_OF_TURN, mover.opponent, move.path[:1], steps)
        if move.is_walk:
            yield after, Slip(Reason.NOT_YOUR_STACK, mover, move.path[:1], steps)


def _bad_placements(_: Rules, before: Position, mover: Player) -> _Found:
    for square, stack in zip(SQUARES, before.stacks, strict=True):
        for player in (mover, mover.opponent):
            if not before.in_hand(player):
                yield _added(before, square, player), Slip(Reason.NO_TILES_LEFT, player, (square,))
            elif len(stack) >= TALLEST:
                yield _added(before, square, player), Slip(Reason.TOO_TALL, player, (square,))
        # From the hand, or by a single tile's step.
        starts = [with_stack(before, origin, "") for origin in NEIGHBOURS[square] if before[origin] == mover]
        for start in [before, *starts] if before.in_hand(mover) else starts:
            for depth in range(len(stack)):
                inside = stack[:depth] + mover + stack[depth:]
                yield with_stack(start, square, inside), Slip(Reason.UNDERNEATH, mover, (square,))
    for one, other in combinations_with_replacement(SQUARES, 2) if before.in_hand(mover) >= 2 else ():
        yield _added(_added(before, one, mover), other, mover), Slip(Reason.TWO_TILES, mover, (one, other), 2)


def _removals(rules: Rules, before: Position, mover: Player) -> _Found:
    for square, stack in zip(SQUARES, before.stacks, strict=True):
        for kept in range(len(stack)):
            yield with_stack(before, square, stack[:kept]), Slip(Reason.TILE_REMOVED, None, (square,), 0)
    # As in draughts or chess: the opponent's tile that a walk lands on is taken.
    for after, move in results(rules, before, mover).items():
        end = move.path[-1]
        if move.is_walk and end is not move.path[0] and before[end].endswith(mover.opponent):
            for kept in {0, len(before[end]) - 1}:
                taken = with_stack(after, end, before[end][:kept] + after[end][len(before[end]) :])
                yield taken, Slip(Reason.TILE_REMOVED, mover, (end,), len(move.path))


def _bad_walks(rules: Rules, before: Position, mover: Player) -> _Found:
    for origin, stack in zip(SQUARES, before.stacks, strict=True):
        if stack.endswith(mover) and len(stack) <= TALLEST + 1:
            yield from _whole_walks(rules, before, origin, mover)
            yield from _short_walks(before, origin, mover)
            yield from _long_steps(before, origin, mover)


def _whole_walks(rules: Rules, before: Position, origin: Square, mover: Player) -> _Found:
    stack, lifted = before[origin], with_stack(before, origin, "")
    with_backtracking = results(Rules(height=rules.height), before, mover)
    for path in _paths((origin,), steps := len(stack)):
        after = _strewn(lifted, path, stack)
        tall = tuple(square for square in SQUARES if len(after[square]) > TALLEST and square in path)
        if not tall and after not in with_backtracking:
            tall = _overloaded(lifted, path, stack)
        yield after, Slip(Reason.TOO_TALL if tall else Reason.BACKTRACK, mover, tall or path, steps)
        yield _strewn(lifted, path, stack[::-1]), Slip(Reason.WRONG_ORDER, mover, (origin,), steps)


def _short_walks(before: Position, origin: Square, mover: Player) -> _Found:
    stack, lifted = before[origin], with_stack(before, origin, "")
    for steps in range(1, len(stack)):
        stayed = with_stack(before, origin, stack[:-steps])
        for path in _paths((origin,), steps):
            begun, end = _strewn(lifted, path, stack[:steps]), path[-1]
            yield _added(begun, end, stack[steps:]), Slip(Reason.UNFINISHED_WALK, mover, (origin, end), steps)
            yield begun, Slip(Reason.TILE_REMOVED, mover, (origin,), steps)
            yield _strewn(stayed, path, stack[-steps:]), Slip(Reason.PARTIAL_WALK, mover, (origin,), steps)


def _long_steps(before: Position, origin: Square, mover: Player) -> _Found:
    stack, lifted = before[origin], with_stack(before, origin, "")
    for there in SQUARES if len(stack) > 1 else ():
        if (steps := _distance(origin, there)) > 1:
            yield _added(lifted, there, stack), Slip(Reason.NOTHING_LEFT, mover, (origin, there), steps)
    for good_steps in range(len(stack)):
        for start in _paths((origin,), good_steps):
            here = start[-1]
            for there in (square for square in SQUARES if _distance(here, square) > 1):
                diagonal = abs(here.file - there.file) == abs(here.rank - there.rank) == 1
                steps = len(stack) + _distance(here, there) - 2  # a knight's move is a step too many
                slip = Slip(Reason.DIAGONAL if diagonal else Reason.JUMP, mover, (here, there), steps)
                for path in _paths((*start, there), len(stack) - good_steps - 1):
                    yield _strewn(lifted, path, stack), slip


def _distance(one: Square, other: Square) -> int:
    return abs(one.file - other.file) + abs(one.rank - other.rank)


def _added(position: Position, square: Square, tiles: str) -> Position:
    return with_stack(position, square, position[square] + tiles)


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
