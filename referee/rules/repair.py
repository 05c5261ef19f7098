"""The steps that turn what is on the mat back into another position."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from referee.rules.position import SQUARES, Position, Square, same_stack, tiles_in_common, with_stack
from referee.rules.value import Value


class Step(Value):
    """Lifts `tiles` (bottom first) off one square and sets them on another. None stands for the hand."""

    __slots__ = ("source", "target", "tiles", "number")  # noqa: RUF023 (in the order of the arguments)
    __match_args__ = ("source", "target", "tiles")
    source: Square | None
    target: Square | None
    tiles: str
    number: int  # in a walk, from 1; otherwise 0. It only chooses the words, and is not saved.

    def __init__(self, source: Square | None, target: Square | None, tiles: str, number: int = 0) -> None:
        super().__init__(source, target, tiles, number)

    def applied(self, position: Position) -> Position:
        if self.source is not None:
            position = with_stack(position, self.source, position[self.source][: -len(self.tiles)])
        if self.target is not None:
            position = with_stack(position, self.target, position[self.target] + self.tiles)
        return position


def plan(seen: Position, wanted: Position) -> tuple[Step, ...]:
    """Straight from square to square where it can be. No tile is lifted once it is in its place."""
    steps: list[Step] = []
    while step := _straight(seen, wanted) or _into_hand(seen, wanted) or _from_hand(seen, wanted):
        steps.append(step)
        seen = step.applied(seen)
    return tuple(steps)


def misplaced(seen: Position, wanted: Position) -> int:
    """How many tiles must be lifted, plus how many must be set down."""
    return sum(len(a) + len(b) - 2 * tiles_in_common(a, b) for a, b in zip(seen.stacks, wanted.stacks, strict=True))


def _surplus(seen: Position, wanted: Position) -> Iterator[tuple[Square, str]]:
    for square in SQUARES:
        if tiles := seen[square][tiles_in_common(seen[square], wanted[square]) :]:
            yield square, tiles


def _lacking(seen: Position, wanted: Position) -> Iterator[tuple[Square, str]]:
    """Squares that are right as far as they go, with the tiles that they lack."""
    for square in SQUARES:
        if tiles_in_common(seen[square], wanted[square]) == len(seen[square]) < len(wanted[square]):
            yield square, wanted[square][len(seen[square]) :]


def _straight(seen: Position, wanted: Position) -> Step | None:
    steps = (
        Step(source, target, surplus[-count:])
        for source, surplus in _surplus(seen, wanted)
        for target, lacking in _lacking(seen, wanted)
        for count in range(1, min(len(surplus), len(lacking)) + 1)
        if same_stack(surplus[-count:], lacking[:count])
    )
    return max(steps, key=lambda step: len(step.tiles), default=None)


def _into_hand(seen: Position, wanted: Position) -> Step | None:
    """As few tiles as make a straight step possible, or else a square's whole surplus."""
    surplus = dict(_surplus(seen, wanted))
    lifts = [Step(square, None, tiles[-n:]) for square, tiles in surplus.items() for n in range(1, len(tiles) + 1)]
    freeing = [step for step in lifts if _straight(step.applied(seen), wanted)]
    whole = (Step(square, None, tiles) for square, tiles in surplus.items())
    return min(freeing, key=lambda step: len(step.tiles), default=None) or next(whole, None)


def _from_hand(seen: Position, wanted: Position) -> Step | None:
    """One colour at a time, so that there is no order to remember."""
    for square, tiles in _lacking(seen, wanted):
        return Step(None, square, "".join(next(groupby(tiles))[1]))
    return None
