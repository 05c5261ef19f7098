"""Reading earlier versions of the game record.

Version 1 kept the game's turns apart from a list of printed events. In it and in version 2, an amendment was a resync.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, structs

from referee.common.errors import InputError
from referee.common.files import checked
from referee.game import calls
from referee.game.game import Game
from referee.game.phases import ImpossibleCall
from referee.game.rotation import rotated
from referee.game.setup import Certainty, NameText, Setup
from referee.game.state import GameState
from referee.judge.draft import Draft
from referee.rules.position import Move, Player, Position
from referee.rules.repair import plan
from referee.rules.rules import Outcome, Rules, results
from referee.rules.seats import SEATS, Seat
from referee.rules.turn import Turn
from referee.storage import entries

# That version told these apart only by their wording.
_CAUSES: dict[str, calls.ResyncCause] = {
    "Allowed": "allowed",
    "Corrected": "corrected",
    "You've played on": "played-on",
    "The game is under way": "joined",
}
_MISREAD = "I misread"
_CERTAINTIES: dict[str, Certainty] = {"For now": "guessed", "Going by": "seen"}
_Pictures = dict[int, str]
_Play = Literal["move", "pending", "illegal", "restored", "takeback", "resync", "win", "draw", "new-game"]
_Other = Literal["ready", "seats", "unclear", "warning"]


class _Turn(Struct):
    move: str | None
    position: str
    to_move: Literal["A", "B", "a", "b"] | None


class _Document(Struct):
    rules: Rules
    names: tuple[NameText, NameText]
    turns: Annotated[list[_Turn], Meta(min_length=1)]
    calls: list[dict[str, Any]]
    seat: Seat | None = None
    finished: bool = False


class _Event(Struct):
    """What every event of version 1 had. One that differs is damaged, and not merely out of step with the turns."""

    event: Literal[_Play, _Other]
    t: Annotated[float, Meta(ge=-1e12, le=1e12)] = 0.0


class _Log(Struct):
    calls: list[_Event]


class _Misread(Struct):
    amended: str | None = None  # the move really made, in place of the last one called


def read_version_2(row: dict[str, Any], game: Game) -> tuple[calls.Call, str | None]:
    """A call and its picture, as from `entries.read`."""
    if (row.get("event"), row.get("paused")) == ("pause", False):
        return entries.read(row | {"afresh": True}, game)
    if (row.get("event"), row.get("cause")) != ("resync", "misread"):
        return entries.read(row, game)
    amended = msgspec.convert(row, _Misread).amended
    call, picture = entries.read({name: value for name, value in row.items() if name not in ("cause", "amended")}, game)
    assert isinstance(call, calls.Resynced)
    move = rotated(Move.parse(amended), -game.setup.quarters) if amended else None
    return _amendment(call, move, game), picture


def _amendment(call: calls.Resynced, move: Move | None, game: Game) -> calls.Amended:
    """The amendment that a resync was. A new move replaced the last turn. So did a reading, unless that was a move."""
    kept = max(1, len(game.turns) - 1) if move or not game.now.move else len(game.turns)
    to_move = None if call.guessed else call.player
    turn = Turn(call.position, to_move, move if to_move else None)
    return calls.Amended(call.position, call.player or Player.A, to_move is None, kept, (turn,), t=call.t)


def from_version_1(given: dict[str, Any], path: Path) -> tuple[Game, datetime, _Pictures]:
    """A game whose log is made from the events or, if those don't lead to its turns, from the turns."""
    document = checked(given, _Document, f"The record {path}")
    checked(given, _Log, f"The record {path}")
    turns = tuple(_turn(row, number, path) for number, row in enumerate(document.turns))
    seat = document.seat or "left"
    # The first event about the seats was never saved, so the squares may have had any names until the next.
    for first_seat in dict.fromkeys((seat, *SEATS)):
        game, pictures = _replayed(document, first_seat, document.calls)
        if rotated(game.turns, game.setup.quarters) == turns and game.setup.seat == seat:
            return game, _started(path), pictures
    game, pictures = _from_turns(document, turns)
    return game, _started(path), pictures


def ending_of_version_1(given: dict[str, Any], path: Path) -> tuple[Game, datetime, int, int] | None:
    """A game with only its setup and result, its date, and its counts of moves and fouls; None if it takes more."""
    document = checked(given, _Document, f"The record {path}")
    rows = [row for row in document.calls if row.get("event") in ("move", "resync", "takeback", "win", "draw")]
    last = rows[-1] if rows else {}
    result = None
    if last.get("event") == "win" and last.get("player") in tuple(Player) and last.get("reason") in ("line", "no-move"):
        result = Outcome(Player(last["player"]), last["reason"])
    elif last.get("event") not in ("move", "resync") or (
        document.finished and document.calls[-1].get("event") != "new-game"
    ):
        return None
    setup = Setup(
        rules=document.rules,
        names=document.names,
        seat=document.seat or "left",
        certainty="told" if document.seat else "assumed",
    )
    moves = sum(bool(turn.move) for turn in document.turns[1:])
    fouls = sum(row.get("event") == "illegal" for row in document.calls)
    return Game(setup=setup, result=result, closed=document.finished), _started(path), moves, fouls


def _turn(row: _Turn, number: int, path: Path) -> Turn:
    to_move = Player(row.to_move.upper()) if row.to_move else None
    try:
        move = Move.parse(row.move) if row.move and to_move and number else None
        return Turn(Position.parse(row.position), to_move, move)
    except InputError as error:
        raise InputError(f"The record {path} is damaged at turn {number}: {error}") from None


def _started(path: Path) -> datetime:
    try:
        return datetime.strptime(path.absolute().parent.name[:19], "%Y-%m-%d_%H-%M-%S").astimezone()
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(int(path.stat().st_mtime)).astimezone()


def _opening(document: _Document, seat: Seat) -> GameState:
    """The state before the first call. A seat that was guessed from one move looks the same as one that was told."""
    said = [_starting(row, _CERTAINTIES, "told") for row in document.calls if row.get("event") == "seats"]
    certainty: Certainty = "guessed" if said or len(document.turns) < 3 else "told"
    first_rank = Player.A if certainty == "told" and document.seat else None
    setup = Setup(rules=document.rules, seat=seat, names=document.names, first_rank=first_rank)
    return GameState.under(replace(setup, certainty=certainty) if document.seat else setup).logged(calls.Begun())


def _replayed(document: _Document, seat: Seat, rows: Iterable[dict[str, Any]]) -> tuple[Game, _Pictures]:
    state = _opening(document, seat)
    pictures: _Pictures = {}
    for row in rows:
        with suppress(msgspec.ValidationError, InputError, ImpossibleCall, UnicodeError):  # `turns` is the check
            call, picture = entries.read(row, state.game)
            state = state.logged(_completed(call, row, state.game))
            pictures |= {len((state.previous or state.game).log) - 1: picture} if picture else {}
        if state.previous:
            break
    return state.previous or state.game, pictures


def _completed(call: calls.Call, row: dict[str, Any], game: Game) -> calls.Call:
    """The call with the fields that it didn't have then."""
    message = str(row.get("message"))
    match call:
        case calls.FoulCalled(position=seen):
            return structs.replace(call, repair=plan(seen, game.now.position), to_move=game.now.to_move)
        case calls.TakenBack(position, player):
            back = enumerate(reversed(game.turns[:-1]), 1)
            return structs.replace(
                call, turns=next((n for n, t in back if (t.position, t.to_move) == (position, player)), 1)
            )
        case calls.Resynced(position, player):
            call = structs.replace(call, cause=_starting(row, _CAUSES, "unseen"), guessed="Either player" in message)
            if message.startswith(_MISREAD):
                return _amendment(call, _move_in_place_of_last(position, player, game), game)
        case calls.SeatsChanged():
            certainty = _starting(row, _CERTAINTIES, "told")
            return structs.replace(call, certainty=certainty, first_rank=None if certainty == "guessed" else Player.A)
        case calls.Unclear():
            return structs.replace(call, detail=message)
    return call


def _move_in_place_of_last(position: Position, to_move: Player | None, game: Game) -> Move | None:
    if not to_move or len(game.turns) < 2:
        return None
    return results(game.setup.rules, game.turns[-2].position, to_move.opponent).get(position)


def _starting(row: dict[str, Any], meanings: dict[str, Any], otherwise: str) -> Any:
    return next((meaning for lead, meaning in meanings.items() if str(row.get("message")).startswith(lead)), otherwise)


def _from_turns(document: _Document, turns: tuple[Turn, ...]) -> tuple[Game, _Pictures]:
    game, pictures = _replayed(document, document.seat or "left", _as_rows(document, turns))
    draft = Draft(GameState.replayed(game.log), 0.0)
    if document.finished:
        if game.now.to_move:
            draft.conclude()
        if not draft.state.game.result:
            draft.call(calls.NewGame())
    return draft.state.previous or draft.state.game, pictures


def _as_rows(document: _Document, turns: tuple[Turn, ...]) -> Iterator[dict[str, Any]]:
    pictures = {str(row.get("position")): row.get("picture") for row in document.calls if row.get("event") == "move"}
    for turn in turns[1:]:
        row = {"position": str(turn.position), "message": "" if turn.to_move else "Either player"}
        if turn.move:
            picture = pictures.get(row["position"])
            yield row | {"event": "move", "player": turn.mover, "move": str(turn.move), "picture": _safe(picture)}
        else:
            yield row | {"event": "resync", "player": turn.to_move}


def _safe(picture: Any) -> str | None:
    try:
        return str(msgspec.convert(picture, entries.PictureName))
    except (msgspec.ValidationError, UnicodeError):
        return None
