"""A game's calls as rows: the list of what has happened, and the replay. Neither gives a review away."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct, structs

from referee.game import calls
from referee.game.setup import Colour
from referee.game.timeline import Entry, timeline
from referee.rules.position import SQUARES, Move, Player, Position, Squares
from referee.rules.repair import Step
from referee.rules.rules import Rules
from referee.rules.steps import steps_of
from referee.views import sentences
from referee.views.announcement import public_kind
from referee.views.seating import SeatedCall, SeatedGame
from referee.views.words import Instruction, Words


class Row(Struct, frozen=True):
    """One line of the list."""

    index: int  # in the game's log
    part: int  # which of an amendment's turns it is, from 1; otherwise 0
    event: str
    player: Player | None  # who moved, fouled or won
    message: str


class ReplayRow(Row, frozen=True):
    t: float
    move: Move | None
    ply: int | None  # of a move that stands
    position: Position  # as on the mat
    squares: Squares
    steps: tuple[Instruction, ...]
    picture: str | None


class Identity(Struct, frozen=True):
    """What a player is known by."""

    name: str
    colour: str
    rgb: Colour | None


class Replay(Struct, frozen=True):
    started: str
    players: dict[Player, Identity]
    rules: Rules
    finished: bool
    result: str | None
    squares: Squares  # in the camera's order
    calls: tuple[ReplayRow, ...]


def rows(game: SeatedGame) -> list[Row]:
    """Moves, fouls, repairs, take-backs, corrections and the result, as amended."""
    words = Words.under(game.setup)
    return [_row(entry, words) for entry in timeline(game).standing if entry.listed]


def replay(game: SeatedGame, started: datetime, pictures: Mapping[int, str]) -> Replay:
    """`pictures` has their file names, by place in the log."""
    setup = game.setup
    words = Words.under(setup)
    entries = timeline(game)
    plies = {entry: ply for ply, entry in enumerate(entries.moves, 1)}
    shown = (
        entry for entry in entries.standing if not isinstance(entry.call, calls.RepairChanged) or entry.call.repair
    )
    return Replay(
        started.isoformat(),
        {player: Identity(words.name(player), words.colour(player), setup.colour_of(player)) for player in Player},
        setup.rules,
        game.closed or game.result is not None,
        words.outcome(game.result) if game.result else None,
        Squares(square.turned(setup.quarters) for square in SQUARES),
        tuple(_replay_row(entry, words, plies.get(entry), pictures) for entry in shown),
    )


def _row(entry: Entry, words: Words) -> Row:
    call = entry.call
    player = call.player if isinstance(call, calls.MovePlayed | calls.FoulCalled | calls.Won) else None
    if isinstance(call, calls.Restored) and entry.listed:
        message = "The foul was put right."
    elif isinstance(call, calls.RepairChanged) and call.cause == "done":
        message = "A step was done."
    else:
        message = sentences.summary(
            SeatedCall(call), words, None if entry.listed else entry.state.viewer, entry.replaced
        )
    return Row(entry.index, entry.part, public_kind(call), player, message)


def _replay_row(entry: Entry, words: Words, ply: int | None, pictures: Mapping[int, str]) -> ReplayRow:
    call = entry.call
    return ReplayRow(
        **structs.asdict(_row(entry, words)),
        t=round(call.t, 3),
        move=call.move if isinstance(call, calls.MovePlayed) else None,
        ply=ply,
        position=entry.state.on_mat,
        squares=Squares(call.line if isinstance(call, calls.Drawn) else getattr(call, "squares", ())),
        steps=words.instructions(_steps(entry), getattr(call, "player", None) or entry.state.viewer),
        picture=None if entry.pictured is None else pictures.get(entry.pictured),
    )


def _steps(entry: Entry) -> tuple[Step, ...]:
    call = entry.call
    if not isinstance(call, calls.MovePlayed):
        return getattr(call, "repair", ())
    before = entry.state.game.turns[-2].position
    origin, *path = call.move.path
    fits = not path or len(before[origin]) == len(path)  # a record may have been edited
    return steps_of(before, call.player, call.move) if fits else ()
