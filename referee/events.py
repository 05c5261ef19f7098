"""What the referee says."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

from referee.rules.position import Move, Player, Position, Square


@dataclass(frozen=True, kw_only=True)
class Event:
    """One call. `event` names its kind, and `t` is seconds since the source began. See docs/commands.md."""

    event: str
    t: float
    message: str
    player: Player | None = None
    move: Move | None = None
    position: Position | None = None
    reason: str | None = None
    squares: tuple[Square, ...] | None = None
    seat: str | None = None
    marks: dict[str, tuple[float, float]] | None = None

    def to_json(self) -> dict[str, Any]:
        """The fields that this kind of event has, as `--json` prints them."""
        found = {field.name: value for field in fields(self) if (value := getattr(self, field.name)) is not None}
        found |= {name: str(found[name]) for name in ("player", "move", "position", "reason") if name in found}
        if self.squares is not None:
            found["squares"] = [square.name for square in self.squares]
        return found | {"t": round(self.t, 3)}
