"""What every result of the API shares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from enum import Enum
from typing import Any

from referee.views import verdict


class Result:
    """The base of a dataclass that a program may want as JSON."""

    def to_json(self) -> dict[str, Any]:
        """Its public fields as plain data, with positions, moves, squares and players as they are printed."""
        names = [field.name for field in fields(self) if not field.name.startswith("_")]  # type: ignore[arg-type]
        return {name: _plain(getattr(self, name)) for name in names}


@dataclass(frozen=True)
class Verdict(verdict.Verdict, Result):
    """Whether one legal move leads from one position to another."""


def _plain(value: Any) -> Any:
    match value:
        case Enum():
            return str(value)
        case datetime():
            return value.isoformat()
        case Mapping():
            return {str(key): _plain(each) for key, each in value.items()}
        case tuple() | list():
            return [_plain(each) for each in value]
    return _plain(value.to_json()) if hasattr(value, "to_json") else value
