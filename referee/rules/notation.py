"""msgspec's hooks for the values that have a notation: as records, replays and events write them."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from referee.rules.position import Move, Position, Square, Squares
from referee.rules.repair import Step

HAND = "hand"

SquareName = Literal["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"]


class _WrittenStep(Struct):
    source: SquareName | Literal["hand"] = field(name="from")
    target: SquareName | Literal["hand"] = field(name="to")
    tiles: Annotated[str, Meta(pattern=r"\A[AB?]+\Z")]


def end_name(end: Square | None) -> str:
    """The name of where a step starts or ends."""
    return HAND if end is None else end.name


def written(value: object) -> Any:
    match value:
        case Position() | Move():
            return str(value)
        case Squares():
            return [square.name for square in value]
        case Step(source, target, tiles):
            return {"from": end_name(source), "to": end_name(target), "tiles": tiles}
        case complex():
            return round(value.real, 3), round(value.imag, 3)
    raise NotImplementedError(f"{type(value).__name__} has no notation")


def parsed(kind: type, value: object) -> Any:
    """Raises InputError or ValidationError for what is not in that notation."""
    if kind is Position or kind is Move:
        return kind.parse(msgspec.convert(value, str))
    if kind is Squares:
        return Squares(Square[name] for name in msgspec.convert(value, list[SquareName]))
    if kind is Step:
        step = msgspec.convert(value, _WrittenStep)
        return Step(Square.__members__.get(step.source), Square.__members__.get(step.target), step.tiles)
    if kind is complex:
        return complex(*msgspec.convert(value, tuple[float, float]))
    raise NotImplementedError(f"{kind.__name__} has no notation")
