"""A game's record: the judge's log with each call's picture, under a summary that is derived from it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from referee.common.errors import InputError
from referee.common.files import check_version, checked, read_json
from referee.game import calls
from referee.game.game import Game, setup_after
from referee.game.phases import ImpossibleCall
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.game.timeline import timeline
from referee.judge.hands import Hands
from referee.rules import notation
from referee.rules.position import Player
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.storage import entries, migration
from referee.views.replay import Replay, replay
from referee.views.seating import SeatedCall, seated_game
from referee.views.sentences import summary
from referee.views.words import Words
from referee.views.written_moves import written_game

VERSION = 3
MOST_MEGABYTES = 10
FILE, SET_FILE = "game.json", "set.json"


class Result(Struct, frozen=True):
    winner: Player | None
    reason: Literal["line", "no-move"]


class Summary(Struct, frozen=True):
    """The head of a record. It is enough to list a game by."""

    started: Annotated[datetime, Meta(tz=True)]
    players: Annotated[dict[Player, str], Meta(min_length=len(Player))]
    result: Result | None
    finished: bool  # won, drawn or cleared away
    moves: int
    fouls: int
    rules: Rules
    names: tuple[str, str]
    seat: Seat | None


class _Hand(Struct, frozen=True):
    """Where a player's hand has come from, as in `Hands`."""

    total: tuple[float, float]
    recent: tuple[float, float]
    weight: Annotated[float, Meta(ge=0)]


class _Document(Summary, frozen=True):
    calls: list[dict[str, Any]]
    live: bool = True
    hands: dict[Player, _Hand] = {}


@dataclass(frozen=True)
class Record:
    game: Game
    started: datetime
    pictures: Mapping[int, str] = field(default_factory=dict)  # file names, by place in the log
    live: bool = True  # it was played at the table, and is not a recording's
    hands: Hands = field(default_factory=Hands)  # so that a resumed game's fouls are blamed as before
    version: int = VERSION  # of the file that it was read from

    @property
    def summary(self) -> Summary:
        game = self.game
        setup = game.setup
        words = Words.under(setup)
        return Summary(
            self.started,
            {player: words.name(player) for player in Player},
            Result(game.result.winner, game.result.reason) if game.result else None,
            game.closed or game.result is not None,
            sum(turn.move is not None for turn in game.played),
            sum(isinstance(entry.call, calls.FoulCalled) for entry in timeline(game).standing),
            setup.rules,
            setup.names,
            None if setup.certainty == "assumed" else setup.seat,
        )

    @property
    def replay(self) -> Replay:
        return replay(seated_game(self.game), self.started, self.pictures)

    def to_bytes(self) -> bytes:
        """The record as JSON, with a line for each turn and each call."""
        head = {"format": "walkabout-game", "version": VERSION} | msgspec.to_builtins(self.summary)
        head |= {} if self.live else {"live": False}
        head |= {"hands": msgspec.to_builtins(_written_hands(self.hands))} if self.hands.recent else {}
        turns = msgspec.to_builtins(seated_game(self.game).turns, enc_hook=notation.written)
        parts = [f' "{key}": {_json(value)}' for key, value in head.items()]
        for key, lines in (("turns", turns), ("calls", self._rows())):
            parts.append(f' "{key}": [' + ",".join(f"\n  {_json(line)}" for line in lines) + "\n ]")
        return ("{\n" + ",\n".join(parts) + "\n}\n").encode(errors="replace")

    @classmethod
    def of_moves(cls, text: str, rules: Rules, started: datetime) -> Record:
        """The record of a list of moves. It reads no file and no clock; `started` needs a time zone."""
        return cls(written_game(text, rules), started, live=False)

    @classmethod
    def load(cls, path: Path) -> Record:
        """The record in a game's folder, or in a file of its own."""
        path = path / FILE if path.is_dir() else path
        document = _document(path)
        version = int(document["version"])
        if version == 1:
            return cls(*migration.from_version_1(document, path), version=1)
        whole = checked(document, _Document, f"The record {path}")
        state = GameState(game=Game())
        read = migration.read_version_2 if version == 2 else entries.read
        pictures: dict[int, str] = {}
        for index, row in enumerate(whole.calls):
            try:
                call, picture = read(row, state.game)
                if state.previous:
                    raise ImpossibleCall("it comes after the end of the game")
                state = state.logged(call)
            except (msgspec.ValidationError, InputError, ImpossibleCall, UnicodeError) as error:
                raise InputError(f"The record {path} is damaged at call {index}: {str(error).rstrip('.')}.") from None
            pictures |= {index: picture} if picture else {}
        return cls(state.previous or state.game, whole.started, pictures, whole.live, _read_hands(whole.hands), version)

    def _rows(self) -> Iterator[dict[str, Any]]:
        game = seated_game(self.game)
        words = Words.under(game.setup)
        listed = {entry.index: entry for entry in timeline(game).logged if entry.listed}
        setup = Setup()
        for index, call in enumerate(self.game.log):
            setup = setup_after(setup, call)
            row = entries.written(call, setup.quarters)
            if entry := listed.get(index):
                row["message"] = summary(SeatedCall(entry.call), words, None, entry.replaced)
            yield row | ({"picture": self.pictures[index]} if index in self.pictures else {})


def load_summary(path: Path) -> Summary:
    """A record's head. It is quicker than loading the record, as the log is not replayed."""
    document = _document(path)
    if document["version"] > 1:
        whole = checked(document, _Document, f"The record {path}")
        return Summary(*(getattr(whole, name) for name in Summary.__struct_fields__))
    if not (ending := migration.ending_of_version_1(document, path)):
        return Record.load(path).summary
    game, started, moves, fouls = ending
    return msgspec.structs.replace(Record(game, started).summary, moves=moves, fouls=fouls)


def _written_hands(hands: Hands) -> dict[Player, _Hand]:
    def point(bearing: complex) -> tuple[float, float]:
        return round(bearing.real, 2), round(bearing.imag, 2)

    return {
        player: _Hand(point(hands.totals[player]), point(recent), round(weight, 2))
        for player, (recent, weight) in hands.recent.items()
    }


def _read_hands(written: dict[Player, _Hand]) -> Hands:
    totals = {player: complex(*hand.total) for player, hand in written.items()}
    return Hands(totals, {player: (complex(*hand.recent), hand.weight) for player, hand in written.items()})


def _document(path: Path) -> dict[str, Any]:
    document: dict[str, Any] = read_json(path, MOST_MEGABYTES)
    check_version(document, "game", VERSION, path)
    return document


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
