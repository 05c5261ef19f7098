"""What the referee says."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, TypedDict

from referee.rules.position import Move, Player, Position, Square

# Lifts `tiles` (bottom first) off a square, or takes them from "hand", and sets them on a square or into "hand".
RepairStep = TypedDict("RepairStep", {"from": str, "to": str, "tiles": str, "message": str})


class AmendedMove(TypedDict):
    player: Player
    move: Move
    position: Position


@dataclass(frozen=True, kw_only=True)
class Event:
    """One call. `event` names its kind, and `t` is seconds since the source began. See docs/programmers/events.md."""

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
    guessed: bool | None = None
    headline: str | None = None
    repair: list[RepairStep] | None = field(default=None, hash=False)
    colours: dict[str, str] | None = field(default=None, hash=False)
    names: dict[str, str] | None = field(default=None, hash=False)
    score: dict[str, int] | None = field(default=None, hash=False)
    ply: int | None = None
    moves: list[AmendedMove] | None = field(default=None, hash=False)
    choices: tuple[Position, ...] | None = None
    lead: str = field(default="", repr=False, compare=False)  # the message without the steps of its repair
    spoken: str = field(default="", repr=False, compare=False)  # for players who don't look up; most moves need none

    def to_json(self) -> dict[str, Any]:
        """The fields that this kind of event has, as `--json` prints them."""
        found = {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not None}
        del found["lead"], found["spoken"]
        found |= {name: str(found[name]) for name in ("player", "move", "position", "reason") if name in found}
        if self.squares is not None:
            found["squares"] = [square.name for square in self.squares]
        if self.moves is not None:
            found["moves"] = [{name: str(value) for name, value in move.items()} for move in self.moves]
        if self.choices is not None:
            found["choices"] = [str(choice) for choice in self.choices]
        return found | {"t": round(self.t, 3)}
