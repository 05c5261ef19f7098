"""The public saved game."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime
from os import PathLike
from pathlib import Path

from referee.game.timeline import Entry, timeline
from referee.rules.position import Player
from referee.rules.rules import Rules
from referee.storage.record import Record
from referee.views.announcement import seated_event
from referee.views.event import Event
from referee.views.seating import SeatedCall, SeatedState, seated_game


@dataclass(frozen=True, kw_only=True)
class SavedGame:
    started: datetime
    rules: Rules
    names: dict[str, str] = field(hash=False)
    winner: Player | None
    finished: bool  # won, drawn or cleared away
    moves: tuple[Event, ...]  # those that stood
    events: tuple[Event, ...]  # moves, fouls, repairs, take-backs, corrections and the result, as amended


def load_game(path: str | PathLike[str]) -> SavedGame:
    """The game in a folder, or in a record."""
    record = Record.load(Path(path))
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
    )
