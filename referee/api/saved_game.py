"""The public saved game."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime
from os import PathLike
from pathlib import Path

from referee.api.arguments import AnyPath, as_folder, as_path
from referee.api.results import Result
from referee.common.errors import InputError
from referee.game.timeline import Entry, timeline
from referee.rules.arguments import argument, described, optional
from referee.rules.position import Player
from referee.rules.rules import Rules
from referee.storage.library import find_game
from referee.storage.record import Record
from referee.storage.store import games_folder
from referee.views.announcement import seated_event
from referee.views.event import Event
from referee.views.seating import SeatedCall, SeatedState, seated_game


@dataclass(frozen=True, kw_only=True)
class SavedGame(Result):
    started: datetime
    rules: Rules
    names: dict[str, str] = field(hash=False)
    winner: Player | None
    finished: bool  # won, drawn or cleared away
    moves: tuple[Event, ...]  # those that stood
    events: tuple[Event, ...]  # moves, fouls, repairs, take-backs, corrections and the result, as amended
    _path: Path = field(repr=False, compare=False)


def load_game(path: SavedGame | AnyPath, *, games: AnyPath | None = None) -> SavedGame:
    """The game in a folder or a record, or with that id in `games` or the usual library."""
    library = optional("games", as_folder, games)
    return argument("path", lambda given: _loaded(saved_path(given, library)), path)


def saved_path(game: object, library: Path | None) -> Path:
    """The folder or the record of a saved game, however that is given."""
    if isinstance(game, SavedGame):
        return game._path
    if not isinstance(game, str | PathLike):
        raise InputError(f"A saved game is given by its id, its folder or its record, not by {described(game)}.")
    return find_game(as_path(game), library or games_folder())


def _loaded(path: Path) -> SavedGame:
    record = Record.load(path)
    summary = record.summary
    entries = timeline(seated_game(record.game))

    def event(entry: Entry) -> Event:
        # With the seats and names that the game ended with, so that all its events agree.
        return seated_event(SeatedCall(entry.call), SeatedState(replace(entry.state, setup=record.game.setup)))

    return SavedGame(
        started=summary.started,
        rules=summary.rules,
        names={player.value: name for player, name in summary.players.items()},
        winner=summary.result.winner if summary.result else None,
        finished=summary.finished,
        moves=tuple(map(event, entries.moves)),
        events=tuple(event(entry) for entry in entries.standing if entry.listed),
        _path=path.absolute(),
    )
