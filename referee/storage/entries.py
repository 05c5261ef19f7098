"""How a call is written in a record: its tag and its fields, in the players' notation, and its picture's name."""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from referee.game import calls
from referee.game.game import Game
from referee.game.rotation import rotated
from referee.rules import notation

PictureName = Annotated[str, Meta(pattern=r"\A\d{1,9}\.jpg\Z")]

_AnyCall: Any = reduce(or_, calls.Call.__subclasses__())


class _Pictured(Struct):
    picture: PictureName | None = None


def read(row: dict[str, Any], game: Game) -> tuple[calls.Call, str | None]:
    """The call that comes next in this game, in the mat's frame, and the name of its picture."""
    call: calls.Call = rotated(msgspec.convert(row, _AnyCall, dec_hook=notation.parsed), -game.setup.quarters)
    if isinstance(call, calls.Amended):
        _check_amendment(call, game)
    if isinstance(call, calls.NewGame) and not 0 <= (call.packed_from or 0) <= len(game.log):
        raise msgspec.ValidationError(f"`packed_from` must be an earlier call's place, not {call.packed_from}")
    return call, msgspec.convert(row, _Pictured).picture


def written(call: calls.Call, quarters: int) -> dict[str, Any]:
    """The row for a call, with its squares named from an edge so many quarters round."""
    row: dict[str, Any] = msgspec.to_builtins(rotated(call, quarters), enc_hook=notation.written)
    return {"event": row.pop("event"), "t": round(row.pop("t"), 3)} | row


def _check_amendment(call: calls.Amended, game: Game) -> None:
    if not 1 <= call.kept <= len(game.turns):
        raise msgspec.ValidationError(f"`kept` must be from 1 to {len(game.turns)}, not {call.kept}")
    for index in call.withdrawn:
        if not (0 <= index < len(game.log) and isinstance(game.log[index], calls.FoulCalled)):
            raise msgspec.ValidationError(f"`withdrawn` has {index}, which is not an earlier foul")
    if any(turn.move and not turn.to_move for turn in call.turns):
        raise msgspec.ValidationError("a turn with a `move` needs a player `to_move`")
    if call.position != game.after(call).now.position:
        raise msgspec.ValidationError("the amended turns don't lead to its `position`")
