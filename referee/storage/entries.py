"""How each of the judge's calls is written in a record: its kind and its fields, in the players' notation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from referee.game import calls as ev
from referee.game.game import Game
from referee.rules.position import Move, Player, Position, Square
from referee.rules.repair import Step
from referee.rules.rules import Rules
from referee.rules.turn import Turn
from referee.storage.settings import NameText, Rgb

_SquareName = Literal["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"]
Seconds = Annotated[float, Meta(ge=0, le=1e12)]
PictureName = Annotated[str, Meta(pattern=r"\A\d{1,9}\.jpg\Z")]


class _Step(Struct):
    source: _SquareName | Literal["hand"] = msgspec.field(name="from")
    target: _SquareName | Literal["hand"] = msgspec.field(name="to")
    tiles: Annotated[str, Meta(pattern=r"\A[AB?]+\Z")]


class _Turn(Struct):
    move: str | None
    position: str
    to_move: Player | None


class Entry(Struct):
    """The fields that have a notation or a limit. The rest are as the call's own class declares them."""

    event: str
    t: Seconds = 0.0
    picture: PictureName | None = None
    position: str | None = None
    seen: str | None = None
    move: str | None = None
    turns: int | list[_Turn] | None = None  # how many were taken back, or an amendment's own
    choices: Annotated[list[str], Meta(max_length=3)] | None = None
    squares: list[_SquareName] | None = None
    line: list[_SquareName] | None = None
    repair: list[_Step] | None = None
    names: tuple[NameText, NameText] | None = None
    colours: tuple[Rgb | None, Rgb | None] | None = None


def squares(names: list[_SquareName]) -> tuple[Square, ...]:
    return tuple(Square[name] for name in names)


def _steps(steps: list[_Step]) -> tuple[Step, ...]:
    named = Square.__members__
    return tuple(Step(named.get(step.source), named.get(step.target), step.tiles) for step in steps)


def _turns(rows: int | list[_Turn]) -> int | tuple[Turn, ...]:
    if isinstance(rows, int):
        return rows
    return tuple(
        Turn(Position.parse(row.position), row.to_move, Move.parse(row.move) if row.move else None) for row in rows
    )


def _positions(texts: list[str]) -> tuple[Position, ...]:
    return tuple(map(Position.parse, texts))


_READERS: dict[str, Callable[[Any], Any]] = {
    "position": Position.parse,
    "seen": Position.parse,
    "move": Move.parse,
    "turns": _turns,
    "choices": _positions,
    "squares": squares,
    "line": squares,
    "repair": _steps,
}


def read(row: dict[str, Any], game: Game) -> tuple[ev.Call, str | None]:
    """The call that comes next in this game, in the judge's frame, and the name of its picture."""
    entry = msgspec.convert(row, Entry)
    if entry.event not in ev.KINDS:
        raise msgspec.ValidationError(f"there is no event {entry.event!r}")
    parsed = {name: parse(value) for name, parse in _READERS.items() if (value := getattr(entry, name)) is not None}
    call = ev.renamed(msgspec.convert(row | parsed, ev.KINDS[entry.event]), -game.setup.quarters)
    if isinstance(call, ev.Amended):
        _check_amendment(call, game)
    return call, entry.picture


def _check_amendment(call: ev.Amended, game: Game) -> None:
    if not 1 <= call.kept <= len(game.turns):
        raise msgspec.ValidationError(f"`kept` must be from 1 to {len(game.turns)}, not {call.kept}")
    for index in call.withdrawn:
        if not (0 <= index < len(game.log) and isinstance(game.log[index], ev.FoulCalled)):
            raise msgspec.ValidationError(f"`withdrawn` has {index}, which is not an earlier foul")
    if any(turn.move and not turn.to_move for turn in call.turns):
        raise msgspec.ValidationError("a turn with a `move` needs a player `to_move`")
    if call.position != game.after(call).now.position:
        raise msgspec.ValidationError("the amended turns don't lead to its `position`")


def written(call: ev.Call) -> dict[str, Any]:
    return {"event": call.kind} | {field.name: plain(getattr(call, field.name)) for field in fields(call)}


def plain(value: Any) -> Any:
    """As JSON holds it."""
    match value:
        case Square():
            return value.name
        case Position() | Move():
            return str(value)
        case Step(source, target, tiles):
            ends = ("hand" if end is None else end.name for end in (source, target))
            return dict(zip(("from", "to"), ends, strict=True), tiles=tiles)
        case Turn(position, to_move, move):
            return {"move": plain(move), "position": plain(position), "to_move": to_move}
        case Rules():
            return asdict(value)
        case tuple():
            return [plain(each) for each in value]
        case float():
            return round(value, 3)
    return value
