"""Naming a square by the tiles on the mat, for when nobody's left is known. Clockwise is the same from every seat."""

from __future__ import annotations

from collections.abc import Mapping

from referee.rules.position import UNSEEN, Position, Square

_CLOCKWISE = tuple(Square[name] for name in ("a1", "a2", "a3", "b3", "c3", "c2", "c1", "b1"))


def kind(square: Square) -> str:
    return "edge square" if 1 in (square.file, square.rank) else "corner"


def place(square: Square, mat: Position, colours: Mapping[str, str]) -> str | None:
    """An outer square's place, unless no square stands out to count from. `colours` has those that have names."""
    if own := _by_its_tiles(square, mat, colours):
        return own
    found = {other: name for other in _CLOCKWISE if mat[other] and (name := _by_its_tiles(other, mat, colours))}
    if not found:
        return None
    nearest = min(found, key=lambda other: abs(_places_clockwise(other, square)))
    return counted_from(nearest, square, found[nearest])


def counted_from(start: Square, square: Square, start_name: str = "there") -> str:
    """One outer square's place, going round the mat from another."""
    places = _places_clockwise(start, square)
    if abs(places) == len(_CLOCKWISE) // 2:
        return f"the {kind(square)} across the mat from {start_name}"
    way = "clockwise" if places > 0 else "anticlockwise"
    distance = "next square" if abs(places) == 1 else f"square {abs(places)} places"
    return f"the {distance} {way} from {start_name}"


def _places_clockwise(start: Square, square: Square) -> int:
    """By the shorter way round, so anticlockwise is negative."""
    places = (_CLOCKWISE.index(square) - _CLOCKWISE.index(start)) % len(_CLOCKWISE)
    return places if places <= len(_CLOCKWISE) // 2 else places - len(_CLOCKWISE)


def _by_its_tiles(square: Square, mat: Position, colours: Mapping[str, str]) -> str | None:
    stack = mat[square]
    others = [mat[other] for other in _CLOCKWISE if other is not square and kind(other) == kind(square)]
    if UNSEEN in (stack, *others):
        return None
    tops = {other[-1:] for other in others if len(other) == len(stack)}
    if not stack:
        return None if tops else f"the only empty {kind(square)}"
    colour = colours.get(stack[-1])
    if tops and not (colour and all(top != stack[-1] and top in colours for top in tops)):
        return None
    if len(stack) == 1:
        return f"the {kind(square)} that has one {f'{colour} ' if colour else ''}tile"
    return f"the {kind(square)} that has {len(stack)} tiles{f' with {colour} on top' if tops else ''}"
