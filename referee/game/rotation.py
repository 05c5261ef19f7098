"""Naming a mat's squares from another of its edges."""

from __future__ import annotations

import dataclasses
from typing import Any, TypeVar

from msgspec import Struct, structs

from referee.rules.position import Position, Square, turned
from referee.rules.value import Value

_T = TypeVar("_T")


def rotated(value: _T, quarters: int) -> _T:
    """The value, with every square in it named from an edge so many sides anticlockwise."""
    found: _T = _rotated(value, quarters) if quarters % 4 else value
    return found


def _rotated(value: Any, quarters: int) -> Any:
    match value:
        case Square():
            return value.turned(quarters)
        case Position():
            return turned(value, quarters)
        case Value():
            return type(value)(*_rotated(value.parts, quarters))
        case tuple():
            return tuple(_rotated(part, quarters) for part in value)
        case Struct():
            return type(value)(**{name: _rotated(part, quarters) for name, part in structs.asdict(value).items()})
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        parts = {field.name: _rotated(getattr(value, field.name), quarters) for field in dataclasses.fields(value)}
        return type(value)(**parts)
    return value
