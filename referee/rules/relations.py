"""Whether a position is possible, and how two positions are related."""

from __future__ import annotations

from dataclasses import replace

from referee.rules.position import (
    SQUARES,
    TALLEST,
    TILES_EACH,
    UNKNOWN,
    Player,
    Position,
    could_be,
    tile_count,
    tiles_in_common,
)
from referee.rules.rules import Rules
from referee.rules.turn import Turn


def why_impossible(position: Position, *, count_unknown: bool = True) -> str | None:
    """Nothing, if the set has these tiles and the rules allow stacks this tall."""
    for square in SQUARES:
        if len(position[square]) > TALLEST:
            return f"the stack on {square.name} is taller than {TALLEST}"
    for player in Player:
        if position.on_mat(player) > TILES_EACH:
            return f"{player} has more than {TILES_EACH} tiles"
    too_many = count_unknown and tile_count(position) > 2 * TILES_EACH
    return f"there are more than {2 * TILES_EACH} tiles" if too_many else None


def is_possible(position: Position) -> bool:
    return not why_impossible(position)


def only_lifted(before: Position, after: Position) -> bool:
    """Whether tiles have been taken off the tops of stacks, and nothing else has happened."""
    pairs = zip(before.stacks, after.stacks, strict=True)
    return tile_count(after) < tile_count(before) and all(tiles_in_common(a, b) == len(b) for a, b in pairs)


def filled_in(position: Position, other: Position) -> Position:
    """The position, with its unknown tiles taken from another account of the same stacks."""
    return Position(
        tuple(
            "".join(b if a == UNKNOWN else a for a, b in zip(one, two, strict=True)) if len(one) == len(two) else one
            for one, two in zip(position.stacks, other.stacks, strict=True)
        )
    )


def reachable(rules: Rules, start: Turn, goal: Position, plies: int) -> bool:
    """Whether some line of play of at most this length ends at the goal."""
    level = {start}
    for left in range(plies - 1, -1, -1):
        level = {
            replace(after, move=None)
            for turn in level
            if not (turn is not start and turn.to_move and rules.outcome(turn.position, turn.to_move.opponent))
            for after in turn.following(rules)
            if 0 <= tile_count(goal) - tile_count(after.position) <= left
        }
        if any(could_be(turn.position, goal) for turn in level):
            return True
    return False
